//! Ladders.

use flank_core::Key;
use flank_sim::{CustomFixture, register};
use flank_world::tuning::Sound;
use flank_world::{PathLink, Pose, Stance, turn};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::TraversalMode;
use crate::ledge::Mantle;
use crate::traversal::{Move, Mover};

/// The room between a climber's body and the ladder, in metres.
const GAP: f32 = 0.08;
/// One who heads for a ladder takes hold of it from this much further out.
const GRAB: f32 = 0.15;
/// One who is pushed further than this from their place on it falls off.
const STRAY: f32 = 0.6;
/// The feet rise this far over the top, to step off there. One who gets on from above starts as far under it.
const OVER_TOP: f32 = 0.05;
/// The floor at its top can be this far over or under its end.
const MISFIT: f32 = 1.2;
/// The cosine of the widest angle at which one walks into a ladder.
const HEAD_ON: f32 = 0.5;
/// One who looks down further than this, in degrees, goes down by walking forward.
const LOOKING_DOWN: f32 = -40.0;
/// The speed of a jump off it, outward and upward.
const JUMP_OFF: (f32, f32) = (3.5, 3.0);
/// How far from a ladder walkers set out and arrive.
const APPROACH: f32 = 0.8;
/// The metres of walking that one metre of it is worth.
const CLIMBING_COST: f32 = 2.0;

flank_world::tuning! {
    /// A ladder. It is not solid itself, and stands upright however it is tilted.
    Ladder {
        /// Of its foot. Its +Z points at the climber.
        pose: Pose = Pose::default(), Sound;
        /// From its foot to the floor at its top.
        height: f32 = 3.0, 0.5..=1000.0;
        /// From one side to the other.
        width: f32 = 0.6, 0.1..=100.0;
    }
}

impl Ladder {
    fn to_local(&self, point: Vec3) -> Vec3 {
        turn(point - self.pose.position, -self.pose.yaw())
    }

    fn to_world(&self, local: Vec3) -> Vec3 {
        self.pose.position + turn(local, self.pose.yaw())
    }

    fn outward(&self) -> Vec3 {
        turn(Vec3::Z, self.pose.yaw())
    }

    /// How far from its middle a climber's axis can be.
    fn leeway(&self, radius: f32) -> f32 {
        (self.width * 0.5 - radius * 0.5).max(0.0)
    }

    /// Whether feet are near enough to take hold of it. This spares most ladders the trigonometry.
    #[inline]
    fn is_near(&self, feet: Vec3, radius: f32) -> bool {
        let reach = self.width * 0.5 + 2.0 * radius + STRAY;
        (feet - self.pose.position).with_y(0.0).length_squared() < reach * reach
    }

    fn links(&self, links: &mut Vec<PathLink>) {
        let mut link = PathLink::default();
        link.from = self.to_world(Vec3::Z * APPROACH);
        link.to = self.to_world(Vec3::new(0.0, self.height, -APPROACH));
        link.travel_cost = CLIMBING_COST;
        link.action = Some(PathLink::TRAVERSE);
        links.push(link);
    }
}

impl CustomFixture for Ladder {
    const NAME: &'static str = "ladder";
    const LINKS: Option<fn(&Self, &mut Vec<PathLink>)> = Some(Self::links);
}

register!(fixture Ladder);

/// An actor's hold on a ladder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Climb {
    ladder: Key,
}

/// How fast an actor wants to go up, from -1 to 1.
fn urge(mover: &Mover, ladder: &Ladder) -> f32 {
    let inward = -mover.actor.move_direction().dot(ladder.outward());
    let intent = mover.actor.intent();
    let looks_down = !intent.moves_in_world_space && intent.look().y < LOOKING_DOWN;
    // One who heads for it at a slant still climbs at full speed.
    let urge = (inward / HEAD_ON).clamp(-1.0, 1.0);
    if looks_down { -urge.abs() } else { urge }
}

impl Climb {
    /// Takes hold of the ladder that an actor walks into, or walks off the top of.
    pub fn begin(mover: &mut Mover) -> Option<Move> {
        let mut ladders = mover.world.fixtures.all::<Ladder>();
        let feet = mover.actor.position();
        let radius = mover.actor.definition().body().radius;
        let next = ladders.find_map(|(key, ladder)| {
            let is_open = ladder.is_near(feet, radius) && mover.tuning.climbs_ladders;
            is_open.then(|| Self::take_hold(mover, key, ladder))?
        })?;
        if mover.actor.stance() == Stance::Prone {
            mover.actor.set_lying(false);
        }
        Some(next)
    }

    fn take_hold(mover: &Mover, key: &Key, ladder: &Ladder) -> Option<Move> {
        let actor = &*mover.actor;
        let radius = actor.definition().body().radius;
        let local = ladder.to_local(actor.position());
        let outward = actor
            .move_direction()
            .try_normalize()?
            .dot(ladder.outward());
        if local.x.abs() > ladder.width * 0.5 + radius * 0.5 {
            return None;
        }
        let climb = Self {
            ladder: key.clone(),
        };
        let is_before = (0.0..=radius + GAP + GRAB).contains(&local.z);
        let is_beside = (-actor.figure().height * 0.8..ladder.height - OVER_TOP).contains(&local.y);
        let has_rungs_left = urge(mover, ladder) > 0.0 || !actor.is_on_floor();
        if outward < -HEAD_ON && is_before && is_beside && has_rungs_left {
            return Some(Move::Climb(climb));
        }
        let is_above =
            (local.y - ladder.height).abs() < STRAY && (-radius..radius).contains(&local.z);
        (outward > HEAD_ON && is_above && actor.is_on_floor()).then(|| {
            let leeway = ladder.leeway(radius);
            let out = Vec3::new(
                local.x.clamp(-leeway, leeway),
                local.y + OVER_TOP,
                radius + GAP,
            );
            let down = out.with_y(local.y.min(ladder.height) - 2.0 * OVER_TOP);
            let way = [out, down].map(|place| ladder.to_world(place));
            Move::Mantle(Mantle::along(mover, way, TraversalMode::Climbing).ending_in(climb))
        })
    }

    /// Holds on, unless the actor jumps, or has come to an end of the ladder.
    pub fn go_on(self, mover: &mut Mover) -> Move {
        let Some(ladder) = mover.world.fixtures.find::<Ladder>(&self.ladder) else {
            return Move::Free;
        };
        let radius = mover.actor.definition().body().radius;
        let local = ladder.to_local(mover.actor.position());
        if mover.actor.intent().is_jump_pressed() {
            mover.actor.intent.cancel_jump();
            let outward = ladder.outward() * JUMP_OFF.0;
            mover
                .actor
                .drive_once(glam::Vec2::new(outward.x, outward.z));
            mover.actor.launch(JUMP_OFF.1);
            return Move::Free;
        }
        let urge = urge(mover, ladder);
        let is_torn_off =
            (local.z - radius - GAP).abs() > STRAY || local.x.abs() > ladder.width * 0.5 + STRAY;
        let is_down = urge < 0.0
            && (mover.actor.is_on_floor() || local.y < -mover.actor.figure().height * 0.8);
        if is_torn_off || is_down {
            return Move::Free;
        }
        let is_up = urge > 0.0 && local.y > ladder.height - STRAY;
        let off = is_up
            .then(|| Self::step_off(mover, ladder, local))
            .flatten();
        off.unwrap_or(Move::Climb(self))
    }

    /// The way from the top rungs to the floor behind them, if there is one.
    fn step_off(mover: &mut Mover, ladder: &Ladder, local: Vec3) -> Option<Move> {
        let radius = mover.actor.definition().body().radius;
        let behind = ladder.to_world(Vec3::new(local.x, ladder.height + MISFIT, -radius - GAP));
        let mut probe = mover.probe();
        let floor = probe.floor_under(behind, 2.0 * MISFIT)?;
        let height = floor.max(ladder.pose.position.y + ladder.height) + OVER_TOP;
        let way = [mover.actor.position(), behind].map(|place| place.with_y(height));
        let stance = [Stance::Standing, Stance::Crouched]
            .into_iter()
            .find(|stance| probe.has_way(&way, *stance))?;
        let mantle = Mantle::along(mover, way, TraversalMode::Climbing);
        Some(Move::Mantle(
            mantle.ducking(mover, stance == Stance::Crouched),
        ))
    }

    /// Up or down as the actor wishes, and held before the ladder and between its sides.
    pub fn velocity(&self, mover: &Mover) -> Vec3 {
        let Some(ladder) = mover.world.fixtures.find::<Ladder>(&self.ladder) else {
            return Vec3::ZERO;
        };
        let radius = mover.actor.definition().body().radius;
        let speed = mover.tuning.ladder_speed;
        let stride = speed * mover.dt();
        let local = ladder.to_local(mover.actor.position());
        let sideways = turn(mover.actor.move_direction(), -ladder.pose.yaw()).x;
        let leeway = ladder.leeway(radius);
        let place = Vec3::new(
            (local.x + sideways * stride * 0.5).clamp(-leeway, leeway),
            (local.y + urge(mover, ladder) * stride).min(ladder.height.max(local.y)),
            radius + GAP,
        );
        let velocity =
            ((place - local) / mover.dt()).clamp(Vec3::splat(-speed), Vec3::splat(speed));
        turn(velocity, ladder.pose.yaw())
    }
}
