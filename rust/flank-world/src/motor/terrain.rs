//! The level as the motor feels it, for asking where a walker could stand.

use glam::{Vec2, Vec3};

use super::contacts::Frame;
use super::obstacle::{Capsule, Obstacle};
use crate::solid::Solid;
use crate::{Body, Bounds, Pose, Ray};

/// The cosine of the steepest ground that a route crosses.
const STEEPEST: f32 = 0.7;

/// The solids of one column of the level.
#[derive(Default)]
pub(crate) struct Terrain {
    obstacles: Vec<(Obstacle, Bounds)>,
    /// Convex solids, whose faces alone do not say that a point is inside.
    volumes: Vec<(Solid, Pose, Bounds)>,
    /// The obstacles that are near the strip being sampled.
    near: Vec<u32>,
}

impl Terrain {
    /// Takes in what a body has within a region, with the body at a pose.
    pub fn add(&mut self, body: &Body, pose: Pose, region: &Bounds) {
        let mut body = body.clone();
        body.pose = pose;
        let frame = Frame::new(&body, Vec3::ZERO);
        let far_away = Capsule {
            low: Vec3::NAN,
            length: 0.0,
            radius: 0.0,
        };
        body.overlapping(region, |solid, _| {
            let whole = solid.bounds().posed(&pose);
            let mut has_faces = false;
            frame.obstacles(solid, &far_away, region, |obstacle| {
                let bounds = match obstacle {
                    Obstacle::Triangle { corners, .. } => {
                        has_faces = true;
                        Bounds::of(corners)
                    }
                    _ => whole,
                };
                self.obstacles.push((obstacle, bounds));
            });
            if has_faces && !matches!(solid, Solid::Triangle(..)) {
                self.volumes.push((solid.clone(), pose, whole));
            }
        });
    }

    /// Narrows the next calls of `floors` to a region.
    pub fn select(&mut self, region: &Bounds) {
        self.near.clear();
        let near = (0..)
            .zip(&self.obstacles)
            .filter(|(_, (_, bounds))| bounds.overlaps(region));
        self.near.extend(near.map(|(index, _)| index));
    }

    /// The heights at which a walker can stand over a point, lowest first. What is under `climb` is stepped over.
    pub fn floors(&self, at: Vec2, radius: f32, height: f32, climb: f32, floors: &mut Vec<f32>) {
        // A foot this wide bridges the cracks between boards.
        const FOOT: f32 = 0.05;
        let column = Bounds::around(Vec3::new(at.x, 0.0, at.y), Vec3::new(radius, 1e9, radius));
        let near = self
            .near
            .iter()
            .map(|index| &self.obstacles[*index as usize]);
        let near = near
            .filter(|(_, bounds)| bounds.overlaps(&column))
            .map(|(obstacle, _)| obstacle);
        floors.clear();
        let rests = near.clone().filter_map(|obstacle| obstacle.rest(at, FOOT));
        floors.extend(
            rests
                .filter(|rest| rest.flatness >= STEEPEST)
                .map(|rest| rest.point.y),
        );
        floors.sort_unstable_by(f32::total_cmp);
        floors.dedup_by(|upper, lower| {
            let is_covered = *upper - *lower <= climb;
            if is_covered {
                *lower = *upper;
            }
            is_covered
        });
        floors.retain(|floor| {
            let low = Vec3::new(at.x, floor + climb + radius, at.y);
            let capsule = Capsule {
                low,
                length: (height - climb - 2.0 * radius).max(0.0),
                radius,
            };
            near.clone()
                .all(|obstacle| obstacle.overlap(&capsule).is_none())
                && !self.is_inside(low)
        });
    }

    fn is_inside(&self, point: Vec3) -> bool {
        let (spot, ray) = (Bounds::around(point, Vec3::ZERO), Ray::new(point, Vec3::Y));
        self.volumes.iter().any(|(solid, pose, bounds)| {
            bounds.overlaps(&spot)
                && solid
                    .span(&ray.seen_from(pose))
                    .is_some_and(|span| span.enter < 0.0)
        })
    }
}
