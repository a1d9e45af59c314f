//! How guards, bots, squads and specialists turn to a target, raise their sights and fire.

use flank_combat::Trigger;
use flank_core::Clock;
use flank_sim::Actor;
use flank_world::wrap_degrees;
use glam::{Vec2, Vec3};

/// How high up a body the middle of the chest is, as a share of its height.
pub const CHEST: f32 = 0.68;

/// The middle of an actor's chest.
pub fn chest(actor: &Actor) -> Vec3 {
    actor.position() + Vec3::Y * (actor.figure().height * CHEST)
}

/// How an actor turns to where it means to look.
#[derive(Clone, Copy)]
pub struct AimSkill {
    /// The fastest that it turns.
    pub degrees_per_second: f32,
    /// The share of the remaining angle that it tries to close in one tick.
    pub easing: f32,
    /// The share of the recoil that it pulls down.
    pub recoil_control: f32,
}

impl AimSkill {
    /// As fast as a trained person turns, with no regard for recoil.
    pub const BRISK: Self = Self {
        degrees_per_second: 900.0,
        easing: 1.0,
        recoil_control: 0.0,
    };
    /// All the way in one tick.
    pub const INSTANT: Self = Self {
        degrees_per_second: f32::INFINITY,
        ..Self::BRISK
    };
}

/// Turns the look toward a direction, plus an error in degrees. Returns how far off it was before the turn.
#[inline]
pub fn aim_along(
    actor: &mut Actor,
    direction: Vec3,
    error: Vec2,
    skill: AimSkill,
    dt: f32,
) -> Vec2 {
    let mut wanted = actor.intent;
    if direction == Vec3::ZERO || wanted.look_along(direction).is_err() {
        return Vec2::ZERO;
    }
    let gap = wanted.look() - actor.intent.look() + (error - actor.recoil() * skill.recoil_control);
    let gap = gap.with_x(wrap_degrees(gap.x));
    let turn = (gap * skill.easing).clamp_length_max(skill.degrees_per_second * dt);
    actor.intent.turn(turn);
    gap
}

/// The same with no error, for one who only has to look somewhere.
#[inline]
pub fn face(actor: &mut Actor, direction: Vec3, skill: AimSkill, dt: f32) {
    aim_along(actor, direction, Vec2::ZERO, skill, dt);
}

/// Raises the sights with a zoom if the actor has any, or with `None` lowers them.
#[inline]
pub fn use_sights(actor: &mut Actor, zoom: Option<f32>) {
    match zoom.filter(|_| actor.definition().aim.is_some()) {
        // A weapon's zoom has been validated.
        Some(zoom) => _ = actor.intent.begin_aim(zoom),
        None => actor.intent.end_aim(),
    }
}

/// The rhythm in which an actor fires.
#[derive(Clone, Copy)]
pub struct Cadence {
    /// With an automatic weapon.
    pub bursts_per_second: f32,
    /// For how much of each burst's period the trigger is held. With 0 it is held for one tick.
    pub held_share: f32,
    /// With any other weapon.
    pub pulls_per_second: f32,
}

impl Cadence {
    /// Holds or releases the trigger for this tick. `phase` shifts the rhythm by some ticks, so that allies do not fire as one.
    #[inline]
    pub fn work_trigger(self, actor: &mut Actor, wants_to_fire: bool, clock: Clock, phase: u64) {
        if wants_to_fire && self.is_on_beat(actor, clock, phase) {
            actor.intent.pull_trigger();
        } else {
            actor.intent.release_trigger();
        }
    }

    fn is_on_beat(self, actor: &Actor, clock: Clock, phase: u64) -> bool {
        let trigger = actor
            .weapon()
            .map(|weapon| weapon.definition().primary.trigger);
        let (per_second, held_share) = if trigger == Some(Trigger::Auto) {
            (self.bursts_per_second, self.held_share)
        } else {
            (self.pulls_per_second, 0.5)
        };
        // With a period of one tick the trigger would never be released.
        let period = clock.interval(per_second).max(2);
        let held = ((period as f32 * held_share) as u64).min(period - 2);
        clock.tick.wrapping_add(phase) % period <= held
    }
}

/// Whether a bullet's way, from one point to another, was near enough to an actor's head to be noticed.
#[inline]
pub fn passes_near([from, to]: [Vec3; 2], feet: Vec3) -> bool {
    /// In metres, from the height of a standing chest.
    const NEAR: f32 = 1.2;
    let offset = feet + Vec3::Y * NEAR - from;
    let way = to - from;
    let share = (offset.dot(way) / way.length_squared().max(1e-6)).min(1.0);
    // One who stands beside the shooter is not being shot at.
    share * way.length() > 2.0 * NEAR && offset.distance_squared(way * share) < NEAR * NEAR
}
