//! Smoke and gas spread and end, and gas knocks out.

use flank_core::Key;
use flank_core::limits::push_bounded;
use flank_sim::{Actor, Kernel, Support};
use flank_world::{Pose, Ray};
use glam::Vec3;

use crate::condition::waking_tick;
use crate::{AiState, Cloud, is_exposed, knock_out};

/// How often in a second a cloud looks for new space, such as behind a door that has opened.
const SPREADS: f32 = 4.0;
/// How far the middle of a cloud stays from a floor or a ceiling.
const MARGIN: f32 = 0.05;

/// The point of an upright body that is nearest to another, clear of its floor and its ceiling.
fn nearest_of(feet: Vec3, height: f32, to: Vec3) -> Vec3 {
    feet.with_y(to.y.max(feet.y + height * 0.1).min(feet.y + height * 0.9))
}

/// A point some way over another, or else just under the ceiling.
pub fn risen(sim: &Kernel, from: Vec3, rise: f32) -> Vec3 {
    let ray = Ray::new(from, Vec3::Y);
    let ceiling = sim
        .level
        .cast(&ray, rise + MARGIN, sim.settings.movement_mask);
    ray.at(ceiling.map_or(rise, |ceiling| (ceiling.distance - MARGIN).max(0.0)))
}

/// Adds smoke, or with `knockout_seconds` gas.
pub fn release_cloud(
    sim: &mut Kernel,
    position: Vec3,
    radius: f32,
    until: u64,
    knockout_seconds: Option<f32>,
    source: Option<Key>,
) {
    // One that is released in the very surface of a floor belongs above it.
    let mask = sim.settings.movement_mask;
    let ray = Ray::new(position + Vec3::Y * (MARGIN * 0.5), Vec3::NEG_Y);
    let floor = sim.level.cast(&ray, MARGIN, mask);
    let position = floor
        .filter(|floor| floor.distance > 0.0)
        .map_or(position, |floor| {
            risen(sim, ray.at(floor.distance - 0.01), MARGIN)
        });
    let mut cloud = Cloud::new(position, radius, until, knockout_seconds, source);
    cloud.support = sim.floor_under(position, radius).map(|floor| Support {
        pose: Pose::at(position),
        ..floor
    });
    let state = sim.plugins.state_mut::<AiState>();
    cloud.spread(&sim.level, mask, &mut state.flood);
    push_bounded(&mut state.clouds, cloud);
}

/// Brings each cloud to where its floor is.
pub(crate) fn carry_clouds(sim: &mut Kernel) {
    for at in 0..sim.state::<AiState>().clouds.len() {
        let support = sim.state::<AiState>().clouds[at].support.as_ref();
        if let Some(pose) = support.and_then(|support| sim.carried(support)) {
            sim.state_mut::<AiState>().clouds[at].position = pose.position;
        }
    }
}

pub(crate) fn step_clouds(sim: &mut Kernel) {
    let clock = sim.clock();
    let mask = sim.settings.movement_mask;
    let mut clouds = std::mem::take(&mut sim.state_mut::<AiState>().clouds);
    clouds.retain(|cloud| clock.tick < cloud.until);
    for (seat, cloud) in clouds.iter_mut().enumerate() {
        if clock.is_turn(seat, clock.interval(SPREADS)) {
            cloud.spread(
                &sim.level,
                mask,
                &mut sim.plugins.state_mut::<AiState>().flood,
            );
        }
        if let Some(seconds) = cloud.knockout_seconds {
            // It is lent to the message, since a copy would allocate in every tick.
            let gas = std::mem::replace(cloud, Cloud::new(Vec3::ZERO, 0.0, 0, None, None));
            let by = gas.source.clone();
            if let Reach::Gas(gas) = sedate(sim, Reach::Gas(gas), seconds, &by) {
                *cloud = gas;
            }
        }
    }
    sim.state_mut::<AiState>().clouds = clouds;
}

enum Reach {
    Gas(Cloud),
    /// Its middle and its radius.
    Ball(Vec3, f32),
}

/// [Broadcast](Kernel::broadcast) when everyone in some space is knocked out, for those who are not actors.
pub struct Sedation {
    reach: Reach,
    /// The tick at which they come round.
    pub until: u64,
}

impl Sedation {
    /// Whether it reaches someone of a height who stands there.
    pub fn reaches(&self, sim: &Kernel, feet: Vec3, height: f32) -> bool {
        let chest = feet + Vec3::Y * (height * 0.65);
        match &self.reach {
            Reach::Gas(cloud) => {
                cloud.fills(&sim.level, nearest_of(feet, height, cloud.position))
                    || cloud.fills(&sim.level, chest)
            }
            &Reach::Ball(middle, radius) => {
                nearest_of(feet, height, middle).distance(middle) <= radius
                    && is_exposed(sim, middle, chest, sim.settings.movement_mask)
            }
        }
    }
}

/// Knocks out all who are near a point and have no wall between.
pub fn knock_out_around(
    sim: &mut Kernel,
    middle: Vec3,
    radius: f32,
    seconds: f32,
    by: &Option<Key>,
) {
    sedate(sim, Reach::Ball(middle, radius), seconds, by);
}

/// Gives `reach` back.
fn sedate(sim: &mut Kernel, reach: Reach, seconds: f32, by: &Option<Key>) -> Reach {
    let until = waking_tick(sim, seconds);
    let sedation = Sedation { reach, until };
    for seat in 0..sim.actors.ids().len() {
        let id = sim.actors.ids()[seat];
        let is_reached = |actor: &Actor| {
            !actor.is_down() && sedation.reaches(sim, actor.position(), actor.figure().height)
        };
        if sim.actors.get(id).is_some_and(is_reached) {
            knock_out(sim, id, seconds, by.clone());
        }
    }
    sim.broadcast(&sedation);
    sedation.reach
}
