//! Seeded levels with what modelled ones have: noisy meshes, seams, slivers, props, and stairs,
//! doorways and mazes at any angle.

use std::sync::Arc;

use crate::{Affine3A, BodyDefinition, HeightField, Part, Pose, Quat, Random, Shape, Vec3};

/// How far walls and stairs reach below zero, so that they stand in uneven ground.
const SUNK: f32 = 0.6;

/// Makes rough levels, or plots of them to put into another level.
///
/// ```
/// use flank::kit::{RoughLevel, Scenario};
///
/// let mut scene = Scenario::from(flank::Sim::default());
/// for body in RoughLevel::new(7).level(3) {
///     scene.body(body);
/// }
/// ```
pub struct RoughLevel(Random);

impl RoughLevel {
    /// The side of a plot, in metres.
    pub const PLOT: f32 = 12.0;

    /// The same seed gives the same bodies on every machine.
    pub fn new(seed: u64) -> Self {
        Self(Random::keyed(seed, &[]))
    }

    /// A walled square of so many plots a side around the origin, on uneven ground near height 0.
    pub fn level(&mut self, plots: u8) -> Vec<BodyDefinition> {
        let half = f32::from(plots) * Self::PLOT * 0.5;
        let mut bodies = self.ground(half + 1.0);
        for side in [0.0, 90.0, 180.0, 270.0] {
            let mut wall =
                BodyDefinition::block([-half - 1.0, -2.0, half], [half + 1.0, 12.0, half + 1.0]);
            wall.pose = Pose::default().turned(side).then(&wall.pose);
            bodies.push(wall);
        }
        let middles = (0..plots).map(|at| (f32::from(at) + 0.5) * Self::PLOT - half);
        for z in middles.clone() {
            for x in middles.clone() {
                bodies.extend(self.plot(Vec3::new(x, 0.0, z)));
            }
        }
        bodies
    }

    /// One plot, for ground that is near the height of its middle.
    pub fn plot(&mut self, middle: Vec3) -> Vec<BodyDefinition> {
        let pose = Pose::at(middle).turned(self.between(0.0, 360.0));
        let mut bodies = match self.0.between(0, 6) {
            0 => vec![self.mound()],
            1 => self.storey(),
            2 => self.maze(2, 3.6),
            3 => self.maze(4, 1.9),
            4 => self.props(),
            5 => vec![self.crag()],
            _ => vec![self.bridge()],
        };
        bodies
            .iter_mut()
            .for_each(|body| body.pose = pose.then(&body.pose));
        bodies
    }

    fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.0.unit()
    }

    fn point(&mut self, half: impl Into<Vec3>) -> Vec3 {
        half.into() * Vec3::from([(); 3].map(|()| self.between(-1.0, 1.0)))
    }

    /// A height field, or strips of mesh whose seams are a few millimetres off.
    fn ground(&mut self, half: f32) -> Vec<BodyDefinition> {
        let side = 2 * half as usize + 1;
        let phase = self.between(0.0, 6.0);
        let corners = self.grid(side, 1.0, |this, at| {
            0.12 * libm::sinf(at.x * 0.4 + phase) * libm::cosf(at.z * 0.3)
                + this.between(-0.03, 0.03)
        });
        let heights: Vec<f32> = corners.iter().map(|corner| corner.y).collect();
        if self.0.unit() < 0.4
            && let Ok(field) = HeightField::new(side as u32, &heights)
        {
            return vec![BodyDefinition::new(
                Shape::HeightField(field),
                Pose::default(),
            )];
        }
        let triangles = triangles_of(&corners, side);
        let strips = triangles.chunks(2 * (side - 1) * 5);
        strips
            .map(|strip| {
                BodyDefinition::new(
                    Shape::Mesh(strip.to_vec()),
                    Pose::at(self.point([0.0, 0.003, 0.0])),
                )
            })
            .collect()
    }

    /// The corners of a square grid around the origin, row by row.
    fn grid(
        &mut self,
        side: usize,
        spacing: f32,
        height: impl Fn(&mut Self, Vec3) -> f32,
    ) -> Vec<Vec3> {
        let place = |at: usize| (at as f32 - (side - 1) as f32 * 0.5) * spacing;
        let flat = (0..side * side).map(|at| Vec3::new(place(at % side), 0.0, place(at / side)));
        flat.map(|at| at.with_y(height(self, at))).collect()
    }

    /// A hill of small crooked facets, with slivers that stick out of it.
    fn mound(&mut self) -> BodyDefinition {
        let top = self.between(0.3, 2.2);
        let noise = self.between(0.01, 0.07);
        let mut corners = self.grid(25, 0.33, |this, at| {
            let share = (at.length() / 4.0).min(1.0);
            (top + 0.2) * (1.0 - share * share * (3.0 - 2.0 * share)) - 0.2
                + this.between(-noise, noise)
        });
        corners
            .iter_mut()
            .for_each(|corner| *corner += self.point([0.14, 0.0, 0.14]));
        let mut triangles = triangles_of(&corners, 25);
        for _ in 0..40 {
            let [a, b, _] = triangles[self.0.between(0, 24 * 24 * 2 - 1) as usize];
            let lip = Vec3::Y * self.between(0.001, 0.04);
            triangles.push([
                a + lip,
                b + lip,
                a.midpoint(b) - Vec3::Y + self.point([0.2, 0.0, 0.2]),
            ]);
        }
        BodyDefinition::new(Shape::Mesh(triangles), Pose::default())
    }

    /// A hill of large facets, of which about half are too steep to stand on.
    fn crag(&mut self) -> BodyDefinition {
        let top = self.between(2.0, 3.4);
        let mut corners = self.grid(9, 0.95, |this, at| {
            let share = 1.0 - at.length() / 3.8;
            match share > 0.0 {
                true => top * share + this.between(-0.3, 0.3),
                false => -0.3,
            }
        });
        corners
            .iter_mut()
            .for_each(|corner| *corner += self.point([0.3, 0.0, 0.3]));
        BodyDefinition::new(Shape::Mesh(triangles_of(&corners, 9)), Pose::default())
    }

    /// A ramp, a deck and a ramp, with faces that poke through the seams.
    fn bridge(&mut self) -> BodyDefinition {
        let half = self.between(0.6, 1.6);
        let height = self.between(0.5, 1.8);
        let profile = [
            (-3.8, -0.2),
            (-1.0, height),
            (1.0, height + self.between(-0.3, 0.3)),
            (3.8, -0.2),
        ];
        let strip = |(near_z, near_y): (f32, f32), (far_z, far_y): (f32, f32)| {
            let [a, b] = [-half, half].map(|x| Vec3::new(x, near_y, near_z));
            let [c, d] = [-half, half].map(|x| Vec3::new(x, far_y, far_z));
            [[a, c, b], [b, c, d]]
        };
        let mut triangles: Vec<_> = profile
            .windows(2)
            .flat_map(|pair| strip(pair[0], pair[1]))
            .collect();
        for (z, y) in [profile[1], profile[2]] {
            let lean = if self.0.unit() < 0.5 {
                0.0
            } else {
                self.between(-0.3, 0.3)
            };
            triangles.extend(strip(
                (z + lean, y - 0.5),
                (z, y + self.between(0.0005, 0.02)),
            ));
        }
        BodyDefinition::new(Shape::Mesh(triangles), Pose::default())
    }

    /// Boxes by their opposite corners, as one body of boxes or as one mesh.
    fn blocks(&mut self, blocks: &[[[f32; 3]; 2]]) -> BodyDefinition {
        let cube = Arc::new(if self.0.unit() < 0.5 {
            Shape::Box(Vec3::ONE)
        } else {
            cube_mesh()
        });
        let parts = blocks.iter().map(|corners| {
            let [from, to] = corners.map(Vec3::from);
            let transform = Affine3A::from_scale_rotation_translation(
                (to - from).abs(),
                Quat::IDENTITY,
                from.midpoint(to),
            );
            Part::new(cube.clone(), transform)
        });
        BodyDefinition::of_parts(parts.collect(), Pose::default())
    }

    /// A deck on pillars, and stairs up to it.
    fn storey(&mut self) -> Vec<BodyDefinition> {
        let rise = self.between(0.17, 0.28);
        let tread = self.between(0.2, 0.3);
        let half = self.between(0.5, 1.0);
        let steps = (self.between(1.4, 2.6) / rise) as u8;
        let top = rise * f32::from(steps);
        let mut blocks = vec![[[-2.5, top - 0.15, -3.5], [2.5, top, 0.0]]];
        for x in [-2.4, 2.2] {
            blocks.push([[x, -SUNK, -3.4], [x + 0.2, top - 0.1, -3.2]]);
        }
        for step in (0..=steps).map(f32::from) {
            blocks.push([
                [-half, -SUNK, step * tread],
                [half, top - step * rise, (step + 1.0) * tread],
            ]);
        }
        vec![self.blocks(&blocks)]
    }

    /// Rooms in a square, with one way from each to any other. Some doorways are barely wide enough.
    fn maze(&mut self, rooms: u8, size: f32) -> Vec<BodyDefinition> {
        let thickness = self.between(0.02, 0.15);
        let line = |at: u8| (f32::from(at) - f32::from(rooms) * 0.5) * size;
        let mut blocks = Vec::new();
        let mut wall =
            |this: &mut Self, across: u8, along: u8, is_along_x: bool, has_door: bool| {
                let start = line(along) - thickness;
                let end = line(along + 1) + thickness;
                let at = line(across);
                let width = this.between(0.76, 1.1);
                let offset = this.between(0.25, size - 1.35);
                let door = [line(along) + offset, line(along) + offset + width];
                let spans = if has_door {
                    vec![
                        (start, door[0], -SUNK),
                        (door[0], door[1], 2.3),
                        (door[1], end, -SUNK),
                    ]
                } else {
                    vec![(start, end, -SUNK)]
                };
                for (from, to, bottom) in spans {
                    let corners = [[from, bottom, at - thickness], [to, 2.8, at + thickness]];
                    blocks.push(
                        corners.map(|[x, y, z]| if is_along_x { [x, y, z] } else { [z, y, x] }),
                    );
                }
            };
        for (x, z) in (0..rooms * rooms).map(|at| (at % rooms, at / rooms)) {
            // Each room opens to the north or to the west, and the first to the outside.
            let opens_north = x == 0 || (z > 0 && self.0.unit() < 0.5);
            wall(self, z, x, true, opens_north);
            wall(self, x, z, false, !opens_north);
        }
        for along in 0..rooms {
            wall(self, rooms, along, true, along + 1 == rooms);
            wall(self, rooms, along, false, false);
        }
        vec![self.blocks(&blocks)]
    }

    /// Rocks, logs, barrels and crates, tilted and scaled.
    fn props(&mut self) -> Vec<BodyDefinition> {
        let rock = Shape::Convex((0..12).map(|_| self.point(Vec3::splat(0.6))).collect());
        let (radius, height) = (0.3, 1.5);
        let shapes = [
            rock.clone(),
            rock,
            cube_mesh(),
            Shape::Capsule { radius, height },
            Shape::Cylinder { radius, height },
        ]
        .map(Arc::new);
        let prop = |_| {
            let shape = shapes[self.0.between(0, 4) as usize].clone();
            let scale = Vec3::splat(self.between(0.3, 1.2))
                + self.point(Vec3::splat(0.1)) * self.0.unit().round();
            let tilt = Quat::from_rotation_x(self.between(0.0, 1.6) * self.0.unit());
            let pose = Pose {
                position: self.point([3.5, 0.15, 3.5]),
                rotation: tilt,
            };
            BodyDefinition::of_parts(
                vec![Part::new(shape, Affine3A::from_scale(scale))],
                pose.turned(self.between(0.0, 360.0)),
            )
        };
        (0..14).map(prop).collect()
    }
}

/// Two for each cell of a grid, facing up.
fn triangles_of(corners: &[Vec3], side: usize) -> Vec<[Vec3; 3]> {
    let cells = (0..side * (side - 1)).filter(|at| at % side + 1 < side);
    let halves = cells.flat_map(|at| [[at, at + side, at + 1], [at + 1, at + side, at + side + 1]]);
    halves.map(|half| half.map(|at| corners[at])).collect()
}

/// A cube of side 1, facing outward.
fn cube_mesh() -> Shape {
    let faces = (0..6).flat_map(|face| {
        let sign = if face < 3 { 0.5 } else { -0.5 };
        let axis = |step: usize| Vec3::AXES[(face + step) % 3];
        let middle = axis(0) * sign;
        let u = axis(1) * sign;
        let v = axis(2) * 0.5;
        [
            [middle - u - v, middle + u - v, middle + u + v],
            [middle - u - v, middle + u + v, middle - u + v],
        ]
    });
    Shape::Mesh(faces.collect())
}
