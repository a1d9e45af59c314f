//! Finds cover in level geometry.

use std::collections::BTreeMap;

use flank_core::Key;
use flank_world::{Level, Ray, WallFace};
use glam::Vec3;

use super::anchor::KNEE;
use super::{Anchor, CoverHeight};

/// Lengths in metres: the spacing of probes along a wall, and their distance from it.
const SPACING: f32 = 0.1;
const STANDOFF: f32 = 0.4;
/// A wall is low cover if it reaches the first height, and high cover if it reaches the second.
const LOW: f32 = 0.85;
const HIGH: f32 = 1.6;
const NARROWEST: f32 = 0.75;
const LONGEST_SCOOT: f32 = 3.0;

/// Faces in one plane that touch each other.
#[derive(Clone, Copy)]
struct Wall {
    normal: Vec3,
    depth: f32,
    /// Along the wall, to the right of someone who faces it.
    span: [f32; 2],
    heights: [f32; 2],
}

/// A stretch of a wall with the same floor and the same height of cover.
struct Run {
    span: [f32; 2],
    floor: f32,
    height: CoverHeight,
}

struct Survey<'a> {
    level: &'a Level,
    mask: u32,
}

/// Anchors along every upright face that hides a crouched human who has room to be there.
/// They are keyed `Anchor1`, `Anchor2` and so on, and linked across gaps of up to 3 m.
pub fn generate_anchors(level: &Level, mask: u32) -> Vec<(Key, Anchor)> {
    let survey = Survey { level, mask };
    let walls = walls(&level.wall_faces(mask));
    let found = walls.iter().flat_map(|wall| {
        survey
            .runs(wall)
            .into_iter()
            .map(|run| survey.anchor(wall, &run))
    });
    let unlinked: Vec<(Key, Anchor)> = (1..)
        .map(|number| Key::from(format!("Anchor{number}")))
        .zip(found)
        .collect();
    let link = |(key, anchor): &(Key, Anchor)| {
        let neighbours = unlinked
            .iter()
            .filter(|(other_key, other)| other_key != key && survey.can_scoot(anchor, other));
        (
            key.clone(),
            Anchor {
                links: neighbours.map(|(key, _)| key.clone()).take(8).collect(),
                ..*anchor
            },
        )
    };
    unlinked.iter().map(link).collect()
}

impl Wall {
    fn right(&self) -> Vec3 {
        Vec3::Y.cross(self.normal)
    }

    fn point(&self, along: f32, y: f32, out: f32) -> Vec3 {
        self.right() * along + self.normal * (self.depth + out) + Vec3::Y * y
    }
}

fn walls(faces: &[WallFace]) -> Vec<Wall> {
    let mut planes: BTreeMap<[i32; 3], Vec<Wall>> = BTreeMap::new();
    for &WallFace { normal, corners } in faces {
        let extent = |axis: Vec3| {
            let along = Vec3::from(corners.map(|corner| corner.dot(axis)));
            [along.min_element(), along.max_element()]
        };
        let wall = Wall {
            normal,
            depth: extent(normal)[1],
            span: extent(Vec3::Y.cross(normal)),
            heights: extent(Vec3::Y),
        };
        // The odd offset keeps round coordinates away from the borders between planes.
        let plane = [normal.x * 200.0, normal.z * 200.0, wall.depth * 20.0]
            .map(|value| (value + 0.371).floor() as i32);
        planes.entry(plane).or_default().push(wall);
    }
    let mut walls = Vec::new();
    for mut pieces in planes.into_values() {
        pieces.sort_by(|a, b| a.span[0].total_cmp(&b.span[0]));
        pieces.dedup_by(|next, wall| {
            let touches = next.span[0] <= wall.span[1] + 0.02;
            if touches {
                wall.span[1] = wall.span[1].max(next.span[1]);
                wall.heights = [
                    wall.heights[0].min(next.heights[0]),
                    wall.heights[1].max(next.heights[1]),
                ];
            }
            touches
        });
        walls.extend(
            pieces
                .into_iter()
                .filter(|wall| wall.span[1] - wall.span[0] >= NARROWEST),
        );
    }
    walls
}

impl Survey<'_> {
    fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.level.is_line_clear(from, to, self.mask)
    }

    /// The heights of the floors in front of one point of a wall, on every storey.
    fn floors(&self, wall: &Wall, along: f32) -> Vec<f32> {
        let mut floors = Vec::new();
        let mut y = wall.heights[1] - LOW + 0.05;
        for _ in 0..64 {
            let ray = Ray::new(wall.point(along, y, STANDOFF), Vec3::NEG_Y);
            let Some(hit) = self.level.cast(&ray, y - wall.heights[0] + KNEE, self.mask) else {
                break;
            };
            if !hit.from_inside && hit.normal.y > 0.9 {
                floors.push(y - hit.distance);
            }
            y -= hit.distance + self.level.thickness(&ray, &hit).min(1e4) + 0.01;
        }
        floors
    }

    fn height_at(&self, wall: &Wall, along: f32, floor: f32) -> Option<CoverHeight> {
        let at = |y: f32, out: f32| wall.point(along, floor + y, out);
        let hides = |y: f32| {
            let hit = self.level.cast(
                &Ray::new(at(y, STANDOFF), -wall.normal),
                STANDOFF + 0.2,
                self.mask,
            );
            hit.is_some_and(|hit| !hit.from_inside && hit.distance > STANDOFF - 0.1)
        };
        let above = self
            .level
            .cast(&Ray::new(at(0.05, STANDOFF), Vec3::Y), 1e4, self.mask);
        let head_room = above.map_or(
            f32::MAX,
            |hit| if hit.from_inside { 0.0 } else { hit.distance },
        );
        let has_room =
            head_room > 1.2 && self.is_clear(at(KNEE, STANDOFF), at(KNEE, 2.0 * STANDOFF));
        let height = if hides(HIGH) {
            CoverHeight::High
        } else {
            CoverHeight::Low
        };
        (has_room && hides(KNEE) && hides(LOW)).then_some(height)
    }

    fn runs(&self, wall: &Wall) -> Vec<Run> {
        let length = wall.span[1] - wall.span[0];
        let probes = (length / SPACING).ceil().min(20_000.0);
        let edge = |probe: u32| wall.span[0] + length * probe as f32 / probes;
        let mut runs: Vec<Run> = Vec::new();
        for probe in 0..probes as u32 {
            let span = [edge(probe), edge(probe + 1)];
            let along = (span[0] + span[1]) * 0.5;
            for floor in self.floors(wall, along) {
                let Some(height) = self.height_at(wall, along, floor) else {
                    continue;
                };
                let continues = |run: &&mut Run| {
                    run.span[1] == span[0]
                        && run.height == height
                        && (run.floor - floor).abs() < 0.15
                };
                match runs.iter_mut().find(continues) {
                    Some(run) => run.span[1] = span[1],
                    None => runs.push(Run {
                        span,
                        floor,
                        height,
                    }),
                }
            }
        }
        runs.retain(|run| run.span[1] - run.span[0] >= NARROWEST);
        runs
    }

    fn anchor(&self, wall: &Wall, run: &Run) -> Anchor {
        let eye = run.floor
            + if run.height == CoverHeight::Low {
                LOW
            } else {
                HIGH
            };
        let can_peek = |end: f32, side: f32| {
            let leaning = wall.point(end + side * 0.45, eye, STANDOFF);
            self.is_clear(wall.point(end - side * 0.1, eye, STANDOFF), leaning)
                && self.is_clear(leaning, leaning - wall.normal * 1.2)
        };
        Anchor {
            position: wall.point((run.span[0] + run.span[1]) * 0.5, run.floor, 0.0),
            yaw_degrees: libm::atan2f(wall.normal.x, wall.normal.z).to_degrees(),
            // The actor stops a little short of each end, with its head still hidden.
            width: (run.span[1] - run.span[0] - 0.4).min(10_000.0),
            height: run.height,
            peek_left: can_peek(run.span[0], -1.0),
            peek_right: can_peek(run.span[1], 1.0),
            links: Vec::new(),
        }
    }

    fn can_scoot(&self, from: &Anchor, to: &Anchor) -> bool {
        if from.position.distance(to.position) > (from.width + to.width) * 0.5 + LONGEST_SCOOT + 0.4
        {
            return false;
        }
        let start = from.nearest(to.position);
        let gap = to.nearest(start) - start;
        let lift = from.normal() * STANDOFF + Vec3::Y * KNEE;
        from.normal().dot(to.normal()) > 0.9
            && gap.length() <= LONGEST_SCOOT + 0.4
            && gap.y.abs() < 0.4
            && gap.dot(from.right()).abs() > gap.length() * 0.7
            && self.is_clear(start + lift, start + gap + lift)
    }
}
