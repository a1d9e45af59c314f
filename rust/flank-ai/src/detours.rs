//! The ways by which a blast or a flash gets round a kerb or a stair's edge.

use flank_sim::Kernel;
use flank_world::Ray;
use glam::Vec3;

/// How high over its floor an effect climbs. It is more than a kerb or a step, and less than any cover.
const CLIMB: f32 = 0.55;
/// How far it goes on at that height, to get past the edge of a landing.
const OVERHANG: f32 = 1.0;
/// How far it stays from a ceiling.
const HEADROOM: f32 = 0.05;

/// The points over `from` that an effect gets to, and may go on to `to` from, when something low is
/// in the straight way. They are measured from the floor, so that a burst against cover gains nothing.
pub fn detours(sim: &Kernel, from: Vec3, to: Vec3, mask: u32) -> [Option<Vec3>; 2] {
    let distance = |from: Vec3, direction: Vec3, reach: f32| {
        let hit = sim.level.cast(&Ray::new(from, direction), reach, mask);
        hit.map(|hit| hit.distance)
    };
    let raised = || {
        let rise = CLIMB - distance(from, Vec3::NEG_Y, CLIMB)?;
        let direction = (to - from).try_normalize()?;
        let obstacle = direction * distance(from, direction, from.distance(to))?;
        let room = distance(from, Vec3::Y, rise + HEADROOM).map_or(rise, |up| up - HEADROOM);
        (obstacle.y < rise && room > 0.0).then(|| from + Vec3::Y * room)
    };
    let raised = raised();
    let onward = raised.and_then(|raised| {
        let step = (to - from).with_y(0.0).clamp_length_max(OVERHANG);
        // The margin keeps the point off the face of a wall.
        distance(raised, step.try_normalize()?, step.length() + HEADROOM)
            .is_none()
            .then_some(raised + step)
    });
    [raised, onward]
}

/// Whether an effect gets from one point to another, straight or round something low.
pub fn is_exposed(sim: &Kernel, from: Vec3, to: Vec3, mask: u32) -> bool {
    let is_clear = |start: Vec3| sim.level.is_line_clear(start, to, mask);
    is_clear(from)
        || detours(sim, from, to, mask)
            .into_iter()
            .flatten()
            .any(is_clear)
}
