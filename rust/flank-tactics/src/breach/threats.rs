//! A member of a squad sees a hostile, shouts at him, and fires if that does not do.

use flank_ai::{Awareness, ConditionQueries, WatcherQueries, face, halt};
use flank_combat::WeaponPhase;
use flank_gear::{Captive, PeopleQueries};
use flank_sim::{Act, Actor, ActorId};
use flank_stealth::Guard;
use glam::Vec3;

use super::Kernel;
use crate::breach::plugin::SquadMember;

const SIGHT: f32 = 25.0;
/// One who is this near is noticed from behind too.
const TOUCHING: f32 = 5.0;
/// The cosine of the angle within which a member fires.
pub(super) const ON_TARGET: f32 = 0.998;
/// How long a hostile who is not fighting gets to give up.
const WARNING_SECONDS: f32 = 1.5;
const PULLS_PER_SECOND: f32 = 7.0;

pub(super) fn chest(actor: &Actor) -> Vec3 {
    actor.position() + Vec3::Y * (actor.figure().height * 0.72)
}

/// Whether someone can still fight a team.
pub(super) fn is_threat(sim: &Kernel, team: i32, actor: &Actor) -> bool {
    let definition = actor.definition();
    (definition.has::<Captive>() || definition.has::<Guard>() || actor.weapon().is_some())
        && !actor.is_down()
        && !actor.is_captive()
        && flank_ai::is_hostile_to(sim, team, actor)
}

pub(super) fn has_in_view(sim: &Kernel, viewer: &Actor, other: &Actor) -> bool {
    let (eye, point) = (viewer.figure().eye(), chest(other));
    let is_ahead =
        (point - eye).dot(viewer.look_direction()) > 0.0 || eye.distance(point) < TOUCHING;
    is_ahead
        && eye.distance(point) < SIGHT
        && !viewer.is_dazzled()
        && other.is_target()
        && flank_ai::scene(sim).clarity(eye, point) > 0.0
}

/// The nearest threat that a member sees, and has nobody else in the way of.
pub(super) fn threat_to(sim: &Kernel, id: ActorId, team: i32) -> Option<(ActorId, &Actor)> {
    let actor = sim.actors.get(id)?;
    let threats = sim
        .actors
        .iter()
        .filter(|(.., other)| is_threat(sim, team, other) && has_in_view(sim, actor, other));
    let is_open = |other: &Actor| {
        let first = sim
            .actor_in_line(id, actor.figure().eye(), chest(other), 0.0)
            .and_then(|(first, _)| sim.actors.get(first));
        first.is_none_or(|first| is_threat(sim, team, first))
    };
    threats
        .filter(|(.., other)| is_open(other))
        .min_by_key(|(.., other)| other.position().distance(actor.position()).to_bits())
        .map(|(id, _, other)| (id, other))
}

/// Stops a member, and has them deal with a threat. `None` if there is none, and they are free to move.
pub(super) fn meet_threats(sim: &mut Kernel, id: ActorId, team: i32) -> Option<()> {
    let threat = threat_to(sim, id, team).map(|(other, hostile)| {
        let is_fighting = hostile
            .perception()
            .is_some_and(|mind| mind.awareness() == Awareness::Hostile && mind.has_contact());
        (
            other,
            chest(hostile),
            is_fighting || hostile.weapon_phase() == WeaponPhase::Firing,
        )
    });
    let (clock, actor) = (sim.clock(), sim.actors.get_mut(id)?);
    halt(actor);
    actor.intent.release_trigger();
    let mut intent = actor.intent;
    actor.keep_loaded(true, &mut intent);
    actor.intent = intent;
    let Some((other, point, is_fighting)) = threat else {
        actor.intent.end_aim();
        actor.component_mut::<SquadMember>().facing = 0;
        return None;
    };
    let (toward, gear) = (
        (point - actor.figure().eye()).normalize_or(Vec3::NEG_Z),
        actor.component_mut::<SquadMember>(),
    );
    gear.facing = gear.facing.saturating_add(1);
    let (facing, drift) = (
        gear.facing,
        actor.look_direction() - actor.intent.direction(),
    );
    face(actor, toward - drift, clock.rate.dt(), false);
    if actor.definition().aim.is_some() {
        actor.intent.begin_aim(1.0).ok()?;
    }
    if actor.look_direction().dot(toward) < ON_TARGET {
        return Some(());
    }
    // A shout that comes too soon is refused, and comes later.
    let _ = sim.act_on_order(id, Act::Suppress, Some(other));
    let must_fire = (is_fighting || facing as f32 * clock.rate.dt() > WARNING_SECONDS)
        && !sim.actors.get(other)?.is_captive();
    let actor = sim.actors.get_mut(id)?;
    if must_fire
        && clock.is_turn(0, clock.interval(PULLS_PER_SECOND))
        && actor.weapon().is_some_and(|weapon| weapon.ammo() > 0)
    {
        actor.intent.pull_trigger();
    }
    Some(())
}
