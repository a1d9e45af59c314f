//! Asks where a capsule or a ball would fit, without moving anyone.

use glam::Vec3;

use super::obstacle::{Capsule, Overlap};
use super::{Contacts, MotorDefinition, Stance, Surroundings};
use crate::{BodyId, Level, LevelHit, Ray};

/// A shallower overlap is only a touch, in metres.
const TOUCH: f32 = 5e-3;
/// A sweep gathers the level for so many metres at a time.
const STRETCH: f32 = 2.0;
/// A smaller ball is swept as a ray.
const SMALLEST_BALL: f32 = 0.01;

/// Where a ball that moves first touches the level.
#[derive(Clone, Copy, Debug)]
pub struct SweptHit {
    /// How far its middle has come.
    pub distance: f32,
    /// Of the surface, toward the ball.
    pub normal: Vec3,
    /// The body that it touches.
    pub body: BodyId,
    /// The index of the part, in the body's definition.
    pub part: u32,
}

/// The level, as one body meets it.
pub struct Probe<'a> {
    pub(super) motor: &'a MotorDefinition,
    around: Surroundings<'a>,
    contacts: Contacts,
}

impl<'a> Probe<'a> {
    /// One for a body, among the layers of `mask`.
    pub fn new(motor: &'a MotorDefinition, level: &'a Level, mask: u32) -> Self {
        Self {
            motor,
            around: Surroundings {
                level,
                mask,
                crowd: None,
            },
            contacts: Contacts::default(),
        }
    }

    pub(super) fn cast(&self, from: Vec3, direction: Vec3, reach: f32) -> Option<LevelHit> {
        let Surroundings { level, mask, .. } = self.around;
        level.cast(&Ray::new(from, direction), reach, mask)
    }

    /// The height of the floor that is at most `drop` under a point, if that can be stood on.
    pub fn floor_under(&self, point: Vec3, drop: f32) -> Option<f32> {
        let flattest = libm::cosf(self.motor.max_slope_degrees.to_radians());
        self.cast(point, Vec3::NEG_Y, drop)
            .filter(|hit| !hit.from_inside && hit.normal.y >= flattest)
            .map(|hit| point.y - hit.distance)
    }

    /// Whether the body has room in a stance all along the straight lines between some places of its feet.
    pub fn has_way(&mut self, places: &[Vec3], stance: Stance) -> bool {
        let radius = self.motor.radius;
        let capsule = Capsule {
            low: Vec3::Y * radius,
            length: (self.motor.height(stance.posture()) - 2.0 * radius).max(0.0),
            radius,
        };
        places.windows(2).all(|leg| {
            let (direction, length) = (leg[1] - leg[0]).normalize_and_length();
            let ray = Ray::new(leg[0], direction);
            first_touch(&mut self.contacts, &self.around, capsule, &ray, length).is_none()
        })
    }
}

/// Moves a capsule along a ray in steps of a quarter of its radius, and narrows down the first step that overlaps.
fn first_touch(
    contacts: &mut Contacts,
    around: &Surroundings,
    capsule: Capsule,
    ray: &Ray,
    reach: f32,
) -> Option<SweptHit> {
    let stretches = (reach / STRETCH) as u32 + 1;
    let length = reach / stretches as f32;
    let steps = (length / (capsule.radius * 0.25)) as u32 + 1;
    (0..stretches).find_map(|stretch| {
        let start = stretch as f32 * length;
        let half = ray.direction().abs() * length * 0.5;
        let middle = ray.at(start + length * 0.5);
        contacts.gather(around, middle, &capsule, half + TOUCH);
        if contacts.nearby.is_empty() {
            return None;
        }
        let touch_at = |along: f32| {
            let low = capsule.low + ray.direction() * (along - length * 0.5);
            deep_overlap(contacts, &Capsule { low, ..capsule })
        };
        let places = (0..=steps).map(|step| length * step as f32 / steps as f32);
        let (mut inside, mut touch) = places
            .into_iter()
            .find_map(|along| Some((along, touch_at(along)?)))?;
        let mut free = (inside - length / steps as f32).max(0.0);
        for _ in 0..8 {
            let along = free.midpoint(inside);
            match touch_at(along) {
                Some(nearer) => (inside, touch) = (along, nearer),
                None => free = along,
            }
        }
        let (overlap, (body, part)) = touch;
        Some(SweptHit {
            distance: start + free,
            normal: overlap.normal,
            body,
            part,
        })
    })
}

fn deep_overlap(contacts: &Contacts, capsule: &Capsule) -> Option<(Overlap, (BodyId, u32))> {
    contacts.nearby.iter().find_map(|nearby| {
        let overlap = nearby.obstacle.overlap(capsule)?;
        Some((overlap, nearby.source?)).filter(|_| overlap.depth > TOUCH)
    })
}

/// Where a ball that moves along a ray first touches the level.
pub fn sweep_ball(
    level: &Level,
    ray: &Ray,
    reach: f32,
    radius: f32,
    mask: u32,
) -> Option<SweptHit> {
    let middle = level.cast(ray, reach, mask).map(|hit| SweptHit {
        distance: hit.distance,
        normal: hit.normal,
        body: hit.body,
        part: hit.part,
    });
    if radius < SMALLEST_BALL {
        return middle;
    }
    let ball = Capsule {
        low: Vec3::ZERO,
        length: 0.0,
        radius,
    };
    let around = Surroundings {
        level,
        mask,
        crowd: None,
    };
    let reach = middle.map_or(reach, |hit| hit.distance);
    first_touch(&mut Contacts::default(), &around, ball, ray, reach).or(middle)
}
