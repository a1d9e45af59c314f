//! What the squads know of people, how far each room has got, and when the mission is over.

use flank_ai::is_machine;
use flank_core::Name;
use flank_core::limits::push_bounded;
use flank_gear::PeopleQueries;
use flank_missions::{Clearing, Status as Outcome, awaits_cuffs, awaits_rescue, level_outcome};
use flank_sim::{Actor, ActorId};
use flank_stealth::StealthQueries;

use super::{Kernel, threats};
use crate::breach::{BreachEvent, Mark, Mission, RoomPhase, Squad, Status};

const LOOKS_PER_SECOND: f32 = 10.0;

pub(crate) fn true_mark(sim: &Kernel, team: i32, actor: &Actor) -> Mark {
    match () {
        () if actor.is_hostage() => Mark::Hostage,
        () if sim.settings.is_hostile(team, actor.definition().team) => Mark::Hostile,
        () => Mark::Friendly,
    }
}

fn standing<'a>(sim: &'a Kernel, mission: &'a Mission) -> impl Iterator<Item = &'a Actor> {
    mission
        .plan
        .members()
        .filter_map(|key| Some(sim.find_actor(key)?.1))
        .filter(|actor| !actor.is_down())
}

pub(super) fn mark_people(sim: &mut Kernel, mission: &mut Mission) {
    if !sim
        .clock()
        .is_turn(0, sim.clock().interval(LOOKS_PER_SECOND))
    {
        return;
    }
    let strangers = sim.actors().filter(|(_, key, actor)| {
        true_mark(sim, mission.team, actor) != Mark::Friendly
            && !is_machine(actor)
            && !mission.known.contains(key)
    });
    let seen = strangers.filter(|(_, key, actor)| {
        sim.is_revealed(key, mission.team)
            || standing(sim, mission).any(|member| threats::has_in_view(sim, member, actor))
    });
    for (key, mark) in seen
        .map(|(_, key, actor)| (key.clone(), true_mark(sim, mission.team, actor)))
        .collect::<Vec<_>>()
    {
        push_bounded(&mut mission.known, key.clone());
        sim.raise(BreachEvent::Marked(key, mark));
    }
}

fn needs(sim: &Kernel, team: i32, actor: &Actor, phase: RoomPhase) -> bool {
    match phase {
        RoomPhase::Assess => threats::is_threat(sim, team, actor),
        RoomPhase::Secure => awaits_rescue(actor),
        RoomPhase::Cuff => awaits_cuffs(actor),
        _ => false,
    }
}

/// The people in a room who keep it in a phase.
pub(super) fn pending<'a>(
    sim: &'a Kernel,
    team: i32,
    room: &'a Name,
    phase: RoomPhase,
) -> impl Iterator<Item = (ActorId, &'a Actor)> {
    let people = sim.actors().map(|(id, _, actor)| (id, actor));
    people.filter(move |(_, actor)| {
        needs(sim, team, actor, phase) && sim.zones_at(actor.position()).any(|zone| zone == room)
    })
}

pub(super) fn enter_room(sim: &mut Kernel, mission: &mut Mission, room: &Name) {
    if mission.room(room).is_none() {
        push_bounded(&mut mission.rooms, (room.clone(), RoomPhase::Breach));
        sim.raise(BreachEvent::Room(room.clone(), RoomPhase::Breach));
    }
}

/// A room with a member in it goes on by one phase in a tick, or back to the first that has work again.
pub(super) fn step_rooms(sim: &mut Kernel, mission: &mut Mission) {
    let mut entered: Vec<Name> = standing(sim, mission)
        .flat_map(|member| sim.zones_at(member.position()))
        .cloned()
        .collect();
    entered.sort();
    entered.dedup();
    for room in entered {
        enter_room(sim, mission, &room);
        let (team, Some((_, phase))) = (
            mission.team,
            mission.rooms.iter_mut().find(|row| row.0 == room),
        ) else {
            continue;
        };
        let mut phases = [RoomPhase::Assess, RoomPhase::Secure, RoomPhase::Cuff].into_iter();
        let next = phases
            .find(|next| *next > *phase || pending(sim, team, &room, *next).next().is_some())
            .unwrap_or(RoomPhase::Cleared);
        if std::mem::replace(phase, next) != next {
            sim.raise(BreachEvent::Room(room, next));
        }
    }
}

/// The level's objectives decide. A level that has none is to be cleared.
pub(super) fn judge(sim: &Kernel, mission: &Mission) -> Status {
    let outcome = level_outcome(sim).unwrap_or_else(|| outcome_of_clearing(sim, mission));
    match outcome {
        _ if standing(sim, mission).next().is_none() => Status::Failed,
        Outcome::Failed => Status::Failed,
        Outcome::Done => Status::Cleared,
        _ => Status::Running,
    }
}

/// The squads first finish the room that they are in. With nobody to deal with, they walk their plan to its end.
fn outcome_of_clearing(sim: &Kernel, mission: &Mission) -> Outcome {
    let clearing = Clearing::of(sim, mission.team);
    let is_mid_room = standing(sim, mission)
        .flat_map(|member| sim.zones_at(member.position()))
        .any(|room| mission.room(room) != Some(RoomPhase::Cleared));
    let has_anyone = sim
        .actors()
        .any(|(.., actor)| true_mark(sim, mission.team, actor) != Mark::Friendly);
    let has_waypoints = || {
        Squad::ALL
            .into_iter()
            .any(|squad| mission.waypoint(squad) < mission.plan.squad(squad).waypoints.len())
    };
    if clearing.has_failed {
        Outcome::Failed
    } else if clearing.pending > 0 || is_mid_room || (!has_anyone && has_waypoints()) {
        Outcome::Active
    } else {
        Outcome::Done
    }
}
