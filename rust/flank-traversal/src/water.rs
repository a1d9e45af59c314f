//! Wading, swimming, diving and breath.

use flank_core::Timer;
use flank_sim::{CustomFixture, Fixtures, register};
use flank_world::tuning::Sound;
use flank_world::{PathLink, Pose, Stance, turn};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::TraversalDefinition;
use crate::traversal::Mover;

/// The shares of its standing height at which an actor begins to swim, and at which it floats.
const SWIMS_FROM: f32 = 0.68;
const FLOATS_AT: f32 = 0.75;
/// The share of its speed that is left in water just too shallow to swim in.
const WADING: f32 = 0.55;
/// How fast a swimmer takes on the velocity that it wants, per second.
const DRAG: f32 = 6.0;
/// How fast one who does nothing rises, in metres a second.
const BUOYANCY: f32 = 0.8;
/// At the surface, one who looks down further than this, in degrees, dives by swimming forward.
const LOOKING_DOWN: f32 = -25.0;
/// How long a press of jump or crouch takes a swimmer up or down.
const STROKE_SECONDS: f32 = 0.6;
/// Breath comes back this many times as fast as it goes.
const RECOVERY: f32 = 5.0;
/// The metres between the lanes in which walkers swim across, and the most lanes each way.
const LANE: f32 = 4.0;
const MOST_LANES: f32 = 16.0;
/// How far from the water those begin and end.
const BANK: f32 = 0.7;
/// The metres of walking that one metre of swimming is worth.
const SWIMMING_COST: f32 = 2.5;

flank_world::tuning! {
    /// A box of water. It stays level however it is tilted.
    Water {
        /// Of the middle of its surface.
        pose: Pose = Pose::default(), Sound;
        /// Its sides. It reaches down from the surface.
        size: Vec3 = Vec3::new(8.0, 3.0, 8.0), Sound;
    }
}

impl Water {
    /// The height of the highest surface over a point that is in some water.
    #[inline]
    pub fn surface_over(fixtures: &Fixtures, point: Vec3) -> Option<f32> {
        let around = fixtures
            .all::<Self>()
            .filter(|(_, water)| water.contains(point));
        around
            .map(|(_, water)| water.pose.position.y)
            .reduce(f32::max)
    }

    #[inline]
    fn contains(&self, point: Vec3) -> bool {
        let offset = point - self.pose.position;
        let size = self.size.abs();
        // The margin takes in feet that stand on its very bottom.
        (-size.y - 0.1..0.0).contains(&offset.y) && {
            let local = turn(offset, -self.pose.yaw()).abs();
            local.x <= size.x * 0.5 && local.z <= size.z * 0.5
        }
    }

    /// The places beside it at which a swimmer could try to get out, if a point is in it. The first four are straight across from that.
    pub fn banks(&self, point: Vec3) -> Vec<Vec3> {
        let mut lanes = Vec::new();
        if self.contains(point) {
            self.links(&mut lanes);
        }
        let local = turn(point - self.pose.position, -self.pose.yaw()).with_y(0.0);
        let half = self.size.abs() * 0.5 + BANK;
        let across = [
            local.with_x(half.x),
            local.with_x(-half.x),
            local.with_z(half.z),
            local.with_z(-half.z),
        ];
        let across = across.map(|place| self.pose.position + turn(place, self.pose.yaw()));
        let ends = lanes.iter().flat_map(|lane| [lane.from, lane.to]);
        across
            .into_iter()
            .filter(|_| !lanes.is_empty())
            .chain(ends)
            .collect()
    }

    /// Lanes from each bank to the opposite one.
    fn links(&self, links: &mut Vec<PathLink>) {
        let size = self.size.abs();
        for (across, along) in [(Vec3::X, Vec3::Z), (Vec3::Z, Vec3::X)] {
            let half = across * (size.dot(across) * 0.5 + BANK);
            let lanes = (size.dot(along) / LANE).ceil().min(MOST_LANES);
            for lane in 0..lanes as u8 {
                let middle = along * size.dot(along) * ((f32::from(lane) + 0.5) / lanes - 0.5);
                let mut link = PathLink::default();
                [link.from, link.to] = [middle - half, middle + half]
                    .map(|end| self.pose.position + turn(end, self.pose.yaw()));
                link.travel_cost = SWIMMING_COST;
                link.action = Some(PathLink::TRAVERSE);
                links.push(link);
            }
        }
    }
}

impl CustomFixture for Water {
    const NAME: &'static str = "water";
    const LINKS: Option<fn(&Self, &mut Vec<PathLink>)> = Some(Self::links);
}

register!(fixture Water);

/// The surface over an actor's feet, and how deep they are as a share of its standing height.
#[inline]
fn immersion(mover: &Mover) -> Option<(f32, f32)> {
    let feet = mover.actor.position();
    let surface = Water::surface_over(mover.world.fixtures, feet)?;
    let height = mover.actor.definition().body().standing_height;
    Some((surface, (surface - feet.y) / height))
}

/// The surface of the water that an actor is too deep in to stand.
pub(crate) fn deep_surface(mover: &Mover) -> Option<f32> {
    let (surface, depth) = immersion(mover)?;
    (depth >= SWIMS_FROM).then_some(surface)
}

pub(crate) fn wading_pace(mover: &Mover) -> f32 {
    immersion(mover).map_or(1.0, |(_, depth)| {
        1.0 + (WADING - 1.0) * (depth / SWIMS_FROM).min(1.0)
    })
}

/// In deep water, jumping and crouching are strokes up and down.
pub(crate) fn take_presses(mover: &mut Mover, breath: &mut Breath) {
    let intent = &mut mover.actor.intent;
    let dives = intent
        .requested_stance()
        .is_some_and(|stance| stance != Stance::Standing);
    if dives || intent.is_jump_pressed() {
        (breath.stroke, breath.is_stroke_down) = (Timer::new(STROKE_SECONDS), dives);
    }
    intent.cancel_jump();
    intent.cancel_stance();
    if mover.actor.can_act() {
        mover.actor.set_kneeling(false);
    }
}

/// The velocity of a swimmer's next move.
pub(crate) fn swim(mover: &Mover, surface: f32, breath: &Breath) -> Vec3 {
    let actor = &*mover.actor;
    let speed = mover.tuning.swim_speed;
    let intent = actor.intent();
    let mut wish = if actor.can_act() {
        actor.move_direction()
    } else {
        Vec3::ZERO
    };
    let is_under = actor.eye_position().y < surface;
    if !intent.moves_in_world_space && (is_under || intent.look().y < LOOKING_DOWN) {
        let ahead = turn(Vec3::NEG_Z, intent.look().x);
        wish += (intent.direction() - ahead) * wish.dot(ahead);
    }
    let mut wanted = wish * speed;
    if breath.stroke.is_running() {
        wanted.y = if breath.is_stroke_down { -speed } else { speed };
    } else if wanted.y == 0.0 {
        wanted.y = BUOYANCY;
    }
    let velocity = actor
        .velocity()
        .lerp(wanted, 1.0 - libm::expf(-DRAG * mover.dt()));
    let afloat = surface - actor.definition().body().standing_height * FLOATS_AT;
    let most_rise = ((afloat - actor.position().y) / mover.dt()).max(-BUOYANCY);
    velocity.with_y(velocity.y.min(most_rise))
}

/// A swimmer's air, and the stroke that is under way.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Breath {
    /// The seconds of air that it has used.
    used: f32,
    /// Until drowning next hurts.
    gasp: Timer,
    stroke: Timer,
    is_stroke_down: bool,
}

impl Breath {
    pub fn left(&self, tuning: &TraversalDefinition) -> f32 {
        (1.0 - self.used / tuning.breath_seconds.max(1e-3)).clamp(0.0, 1.0)
    }

    /// Returns the damage of drowning in this tick.
    pub fn step(&mut self, mover: &Mover) -> f32 {
        let rate = mover.world.clock.rate;
        let limit = mover.tuning.breath_seconds;
        self.stroke.step(rate);
        self.gasp.step(rate);
        let is_under =
            Water::surface_over(mover.world.fixtures, mover.actor.eye_position()).is_some();
        let change = if is_under {
            rate.dt()
        } else {
            -RECOVERY * rate.dt()
        };
        self.used = (self.used + change).clamp(0.0, limit);
        if !is_under || limit == 0.0 || self.used < limit || self.gasp.is_running() {
            return 0.0;
        }
        self.gasp = Timer::new(1.0);
        mover.tuning.drowning_damage
    }
}
