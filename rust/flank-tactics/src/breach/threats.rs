//! A member of a squad sees a hostile, shouts at him, and fires if that does not do.

use flank_ai::{AimSkill, Awareness, CHEST, ConditionQueries, WatcherQueries, chest, halt};
use flank_combat::WeaponPhase;
use flank_combat_ai::{CombatQueries, CombatStyle, Contact, Orders};
use flank_gear::PeopleQueries;
pub(super) use flank_missions::is_threat;
use flank_sim::{Act, Actor, ActorId};
use glam::Vec3;

use super::Kernel;
use crate::breach::plugin::SquadMember;

const SIGHT: f32 = 25.0;
/// One who is this near is noticed from behind too.
const TOUCHING: f32 = 5.0;
/// The cosine of the angle within which a member is on target.
pub(super) const ON_TARGET: f32 = 0.998;
/// How long a hostile who is not fighting gets to give up.
const WARNING_SECONDS: f32 = 1.5;

/// A member's own style, or else that of one who is drilled: single shots, at once and on the mark.
fn style_of(actor: &Actor) -> CombatStyle {
    actor.combat_style().cloned().unwrap_or_else(|| {
        let mut style = CombatStyle::default();
        (
            style.reaction_seconds,
            style.aim_error_degrees,
            style.recoil_control,
        ) = (0.0, 0.0, 1.0);
        style.turn_degrees_per_second = AimSkill::BRISK.degrees_per_second;
        (
            style.bursts_per_second,
            style.burst_share,
            style.pulls_per_second,
        ) = (7.0, 0.0, 7.0);
        (style.sights_from, style.attackers_at_once, style.strikes) = (0.0, 0, false);
        style
    })
}

pub(super) fn has_in_view(sim: &Kernel, viewer: &Actor, other: &Actor) -> bool {
    let eye = viewer.figure().eye();
    let point = chest(other);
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

/// Stops a member, and has them deal with a threat. Says whether there is one. If not, they are free to move.
pub(super) fn meet_threats(sim: &mut Kernel, id: ActorId, team: i32) -> bool {
    let threat = threat_to(sim, id, team).map(|(other, _)| other);
    if threat
        .and_then(|threat| confront(sim, id, threat))
        .is_none()
    {
        flank_combat_ai::stand_down(sim, id);
    }
    let Some(actor) = sim.actors.get_mut(id) else {
        return false;
    };
    halt(actor);
    if threat.is_none() {
        let mut intent = actor.intent;
        actor.keep_loaded(true, &mut intent);
        intent.end_aim();
        intent.release_trigger();
        actor.intent = intent;
        actor.component_mut::<SquadMember>().facing = 0;
    }
    threat.is_some()
}

/// Turns to a hostile and shouts at him. A member fires only if he fights, or has had his time to give up.
fn confront(sim: &mut Kernel, id: ActorId, threat: ActorId) -> Option<()> {
    let dt = sim.clock().rate.dt();
    let hostile = sim.actors.get(threat)?;
    let point = chest(hostile);
    let has_found_enemy = hostile
        .perception()
        .is_some_and(|senses| senses.awareness() == Awareness::Hostile && senses.has_contact());
    let is_fighting = has_found_enemy || hostile.weapon_phase() == WeaponPhase::Firing;
    let contact = Contact {
        visible_height: Some(CHEST),
        ..Contact::unseen(sim.actor_key(threat).cloned(), hostile.position(), sim.tick)
    };

    let actor = sim.actors.get_mut(id)?;
    let member = actor.component_mut::<SquadMember>();
    member.facing = member.facing.saturating_add(1);
    let has_warned = member.facing as f32 * dt > WARNING_SECONDS;
    let style = style_of(actor);
    let toward = (point - actor.figure().eye()).normalize_or(Vec3::NEG_Z);
    if actor.look_direction().dot(toward) >= ON_TARGET {
        // A shout that comes too soon is refused, and comes later.
        let _ = sim.act_on_order(id, Act::Suppress, Some(threat));
    }

    let has_given_up = sim.actors.get(threat)?.is_captive();
    let orders = Orders {
        holds_fire: has_given_up || !(is_fighting || has_warned),
        minds_allies: false,
        ..Orders::only_shooting(&style)
    };
    flank_combat_ai::think(sim, id, orders, Some(contact));
    flank_combat_ai::act(sim, id, orders);
    Some(())
}
