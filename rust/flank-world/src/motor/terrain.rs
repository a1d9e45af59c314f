//! The level as the motor feels it, for trying where a walker could stand and go.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::contacts::Nearby;
use super::obstacle::{Capsule, Obstacle};
use super::sweep::{STRIDE, Slope, Sweep};
use super::{Contacts, MotorDefinition};
use crate::solid::{Plane, Solid};
use crate::{Body, BodyId, Bounds, Pose};

/// The solids of one region of the level, relative to an origin.
#[derive(Default)]
pub(crate) struct Terrain {
    pub obstacles: Vec<(Obstacle, Bounds)>,
    /// Convex solids, whose faces alone do not say that a point is inside.
    volumes: Vec<(Vec<Plane>, Bounds)>,
    parts: Vec<u32>,
}

impl Terrain {
    /// Takes in what a body has within a region of the world, with the body at a pose.
    pub fn add(&mut self, body: &Body, pose: &Pose, region: &Bounds, origin: Vec3) {
        let local = Bounds {
            min: region.min - origin,
            max: region.max - origin,
        };
        // No solid has this capsule inside it, so each gives its faces.
        let nowhere = Capsule {
            low: Vec3::NAN,
            length: 0.0,
            radius: 0.0,
        };
        body.overlapping(pose, region, origin, &mut self.parts, |frame, solid, _| {
            let whole = || {
                let own = solid.bounds();
                Bounds::around(frame.point(own.centre()), frame.axes.abs() * own.half())
            };
            let mut is_block = false;
            frame.obstacles(solid, &nowhere, &local, |obstacle| {
                let bounds = match obstacle {
                    Obstacle::Triangle { corners, .. } => Bounds::of(corners),
                    _ => whole(),
                };
                is_block = matches!(obstacle, Obstacle::Block { .. });
                self.obstacles.push((obstacle, bounds));
            });
            let planes = match solid {
                Solid::Hull(hull) => hull.planes.iter().map(|plane| frame.plane(plane)).collect(),
                Solid::Aligned { .. } | Solid::Cuboid { .. } if !is_block => solid
                    .box_planes()
                    .map(|plane| frame.plane(&plane))
                    .collect(),
                _ => return,
            };
            self.volumes.push((planes, whole()));
        });
    }

    /// Whether a point is inside a convex solid that is given by its faces.
    #[inline]
    pub fn is_inside(&self, point: Vec3) -> bool {
        let spot = Bounds::around(point, Vec3::ZERO);
        self.volumes.iter().any(|(planes, bounds)| {
            bounds.overlaps(&spot) && planes.iter().all(|plane| plane.height_of(point) < 0.0)
        })
    }
}

/// A motor at rest on the ground.
#[derive(Clone, Copy)]
pub(crate) struct Foothold {
    pub feet: Vec3,
    /// The height of the firm ground.
    pub footing: f32,
    pub on_edge: bool,
}

/// Moves the real motor among chosen obstacles.
pub(crate) struct Trial {
    pub definition: MotorDefinition,
    pub slope: Slope,
    contacts: Contacts,
}

impl Trial {
    pub fn new(definition: MotorDefinition) -> Self {
        Self {
            slope: Slope::new(definition.max_slope_degrees),
            definition,
            contacts: Contacts::default(),
        }
    }

    /// Chooses the obstacles that a walk between two places can touch.
    pub fn select<'a>(
        &mut self,
        among: impl Iterator<Item = &'a (Obstacle, Bounds)>,
        ends: [Vec3; 2],
    ) {
        let MotorDefinition {
            radius,
            step_height,
            standing_height,
            ..
        } = self.definition;
        // Walls can push it aside by nearly its radius.
        let aside = radius * 1.9;
        let span = Bounds::of(ends);
        let region = Bounds {
            min: span.min - Vec3::new(aside, step_height + radius, aside),
            max: span.max + Vec3::new(aside, standing_height + step_height, aside),
        };
        let near = among.filter(|(_, bounds)| bounds.overlaps(&region));
        self.contacts.nearby.clear();
        self.contacts
            .nearby
            .extend(near.map(|(obstacle, _)| Nearby {
                obstacle: *obstacle,
                source: Some((BodyId::default(), 0)),
            }));
    }

    pub fn capsule(&self, feet: Vec3, height: f32) -> Capsule {
        let radius = self.definition.radius;
        Capsule {
            low: feet + Vec3::Y * radius,
            length: (height - 2.0 * radius).max(0.0),
            radius,
        }
    }

    /// How deep in the obstacles a body of some height is.
    pub fn depth(&self, feet: Vec3, height: f32) -> f32 {
        let deepest = self.contacts.deepest(&self.capsule(feet, height));
        deepest.map_or(0.0, |overlap| overlap.depth)
    }

    /// Whether something lies on a point of the ground, or up to a step above it.
    pub fn is_covered(&self, ground: Vec3) -> bool {
        let needle = Capsule {
            low: ground + Vec3::Y * 0.03,
            length: self.definition.step_height,
            radius: 0.005,
        };
        self.contacts.deepest(&needle).is_some()
    }

    fn sweep(&self, from: Foothold, height: f32) -> Sweep<'_> {
        Sweep {
            contacts: &self.contacts,
            definition: &self.definition,
            capsule: self.capsule(Vec3::ZERO, height),
            slope: self.slope,
            reach: Vec3::MAX,
            feet: from.feet,
            velocity: Vec3::ZERO,
            footing: Some(from.footing),
            support: None,
            on_edge: from.on_edge,
            stepped: 0.0,
            touched_wall: false,
            collided: false,
            is_cradled: false,
            landed: None,
        }
    }

    /// Where a body comes to stand that is put on a point of the ground.
    pub fn settle(&self, ground: Vec3, height: f32) -> Option<Foothold> {
        let start = Foothold {
            feet: ground,
            footing: ground.y,
            on_edge: false,
        };
        let mut sweep = self.sweep(start, height);
        sweep.walk(Vec2::ZERO, ground.y).then_some(())?;
        let support = sweep.support?;
        Some(Foothold {
            feet: sweep.feet,
            footing: support.footing,
            on_edge: support.on_edge,
        })
    }

    /// Where the feet are after a straight walk to above or below a point, and whether they left
    /// the ground on the way. In the air it goes on at its height. `None` if it is held up.
    pub fn walk(&self, from: Foothold, to: Vec2, height: f32) -> Option<(Vec3, bool)> {
        let stride = self.definition.radius * STRIDE;
        let mut sweep = self.sweep(from, height);
        let mut footing = from.footing;
        let mut has_left = false;
        // A few more steps than it needs allow for sliding round a corner.
        for _ in 0..(from.feet.xz().distance(to) / stride) as u32 + 3 {
            let before = sweep.feet.xz();
            let left = to - sweep.feet.xz();
            sweep
                .walk(left.clamp_length_max(stride), footing)
                .then_some(())?;
            has_left |= sweep.footing.is_none();
            footing = sweep.footing.unwrap_or(footing);
            if sweep.feet.xz().distance(to) < stride * 0.1 {
                return Some((sweep.feet, has_left));
            }
            if sweep.feet.xz().distance(before) < stride * 0.05 {
                return None;
            }
        }
        None
    }
}
