//! Takes a squad through its waypoints, by filling in its members' intents.

use flank_ai::AimSkill;
use flank_ai::{face, halt};
use flank_core::{Key, Name, Refusal};
use flank_gear::{Custody, DeviceQueries, GearQueries, PeopleQueries};
use flank_sim::{Act, Actor, ActorId, Noise, NoiseKind};
use flank_stealth::StealthQueries;
use flank_world::Gait;
use glam::Vec3;

use super::entries::{self, Entry, flashes, opens};
use super::{Kernel, check, plugin, rooms, threats};
use crate::breach::mission::{Drill, Progress};
use crate::breach::plugin::SquadMember;
use crate::breach::{
    BreachEvent, BreachState, Mission, RoomPhase, Squad, Tile, Waypoint, WaypointKind,
};
use crate::party::lob;
use crate::refusal;

/// A way in that is not open after this long will not be.
const PATIENCE_SECONDS: f32 = 15.0;
/// Between members on their way in.
const STAGGER_SECONDS: f32 = 0.35;
/// How far a member leaves the squad to cuff someone.
const STRAY_RANGE: f32 = 15.0;
const NOT_OPEN: Refusal = Refusal::new("not-open");

/// The members whom the plan moves, the point man first, and those of them who face no threat in this tick.
struct Crew<'a> {
    all: &'a [ActorId],
    free: &'a [ActorId],
}

pub(super) fn step_squad(sim: &mut Kernel, mission: &mut Mission, squad: Squad) {
    let all: Vec<_> = plugin::crew(sim, mission, squad).collect();
    let mut free: Vec<_> = all
        .iter()
        .copied()
        .filter(|id| !threats::meet_threats(sim, *id, mission.team))
        .collect();
    let step = mission
        .plan
        .squad(squad)
        .waypoints
        .get(mission.waypoint(squad));
    if step.is_none_or(|step| step.kind != WaypointKind::Breach) {
        cuff_strays(sim, mission, &mut free);
    }
    let at = mission.waypoint(squad);
    let crew = Crew {
        all: &all,
        free: &free,
    };
    let Some(waypoint) = mission
        .plan
        .squad(squad)
        .waypoints
        .get(at)
        .cloned()
        .filter(|_| !all.is_empty() && !mission.progress[squad as usize].is_stuck)
    else {
        return;
    };
    let outcome = match waypoint.kind {
        WaypointKind::Move => file(sim, &crew, Gait::Run, |rank| {
            (waypoint.position, 0.3 + 0.9 * rank as f32)
        }),
        WaypointKind::Stack => entries::entry_near(sim, waypoint.position)
            .ok_or(refusal::NO_DOOR)
            .and_then(|entry| stack(sim, &crew, &entry, entry.sill)),
        WaypointKind::Breach => drill(sim, mission, squad, &waypoint, &crew),
        WaypointKind::WaitSeconds => {
            Ok(sim.clock().since(mission.progress[squad as usize].since) >= waypoint.seconds)
        }
        WaypointKind::WaitSound => Ok(mission.progress[squad as usize].has_heard),
        WaypointKind::WaitHostage => Ok(sim
            .actors()
            .any(|(.., actor)| actor.custody() == Custody::Secured)),
        _ => Ok(mission.codes.contains(&waypoint.code)),
    };
    match outcome {
        Ok(false) => return,
        Ok(true) => {
            mission.progress[squad as usize] = Progress {
                waypoint: at + 1,
                since: sim.tick,
                ..Progress::default()
            };
            sim.raise(BreachEvent::Passed(squad, at));
        }
        Err(reason) => {
            mission.progress[squad as usize].is_stuck = true;
            sim.raise(BreachEvent::Stuck(squad, at, Name::fixed(reason.as_str())));
        }
    }
    all.iter().for_each(|id| {
        _ = sim
            .actors
            .get_mut(*id)
            .map(|actor| actor.component_mut::<SquadMember>().walker.stop())
    });
}

/// Tells each squad that waits for a sound of a noise that is not its own.
pub(crate) fn hear_in_mission(sim: &mut Kernel, noise: &Noise) -> Option<()> {
    let mut mission = sim
        .state_mut::<BreachState>()
        .mission
        .take_if(|_| noise.kind != NoiseKind::Footstep)?;
    for squad in Squad::ALL {
        let waits = mission
            .plan
            .squad(squad)
            .waypoints
            .get(mission.waypoint(squad))
            .is_some_and(|waypoint| waypoint.kind == WaypointKind::WaitSound);
        let ear = plugin::crew(sim, &mission, squad)
            .next()
            .and_then(|id| sim.actors.get(id))
            .map(|actor| actor.figure().eye());
        let is_foreign = plugin::crew(sim, &mission, squad).all(|id| Some(id) != noise.source);
        mission.progress[squad as usize].has_heard |= waits
            && is_foreign
            && ear.is_some_and(|ear| {
                flank_ai::scene(sim).loudness(noise.position, noise.radius, ear) > 0.0
            });
    }
    sim.state_mut::<BreachState>().mission = Some(mission);
    Some(())
}

fn go(sim: &mut Kernel, id: ActorId, goal: Vec3, within: f32, gait: Gait) -> Result<bool, Refusal> {
    let mut walker = std::mem::take(
        &mut sim
            .actors
            .get_mut(id)
            .ok_or(refusal::NO_ACTOR)?
            .component_mut::<SquadMember>()
            .walker,
    );
    let outcome = flank_ai::walk_with(sim, &mut walker, id, flank_ai::Goal::at(goal, within), gait);
    sim.actors
        .get_mut(id)
        .ok_or(refusal::NO_ACTOR)?
        .component_mut::<SquadMember>()
        .walker = walker;
    outcome
}

fn look_toward(sim: &mut Kernel, id: ActorId, point: Vec3, skill: AimSkill) {
    let dt = sim.settings.tick_rate.dt();
    if let Some(actor) = sim.actors.get_mut(id) {
        face(actor, point - actor.figure().eye(), skill, dt);
    }
}

/// Walks each member to a place, or within a distance of it. Only the point man must have a way.
fn file(
    sim: &mut Kernel,
    crew: &Crew,
    gait: Gait,
    goal: impl Fn(usize) -> (Vec3, f32),
) -> Result<bool, Refusal> {
    let mut are_there = crew.free.len() == crew.all.len();
    for (rank, id) in crew
        .all
        .iter()
        .enumerate()
        .filter(|(_, id)| crew.free.contains(id))
    {
        let (place, within) = goal(rank);
        let outcome = go(sim, *id, place, within, gait);
        let is_held_up = sim
            .actors
            .get(*id)
            .and_then(Actor::component::<SquadMember>)
            .is_some_and(|gear| gear.walker.is_stuck());
        are_there &= if rank == 0 {
            outcome?
        } else {
            outcome.unwrap_or(true) || is_held_up
        };
    }
    Ok(are_there)
}

/// Lines the crew up. Those who are in place look toward a point.
fn stack(sim: &mut Kernel, crew: &Crew, entry: &Entry, watched: Vec3) -> Result<bool, Refusal> {
    let are_there = file(sim, crew, Gait::Walk, |rank| (entry.place(rank), 0.2))?;
    for id in crew.free {
        if sim
            .actors
            .get(*id)
            .is_some_and(|actor| actor.intent().movement() == glam::Vec2::ZERO)
        {
            look_toward(sim, *id, watched + Vec3::Y * 1.5, AimSkill::BRISK);
        }
    }
    Ok(are_there)
}

/// One tick of a breach. Says whether the room is cleared.
fn drill(
    sim: &mut Kernel,
    mission: &mut Mission,
    squad: Squad,
    waypoint: &Waypoint,
    crew: &Crew,
) -> Result<bool, Refusal> {
    let Progress {
        waypoint: at,
        drill,
        since,
        ..
    } = mission.progress[squad as usize];
    let entry = mission
        .plan
        .squad(squad)
        .stack_before(at)
        .and_then(|stack| entries::entry_near(sim, stack.position))
        .ok_or(refusal::NO_DOOR)?;
    let room = sim
        .zones_at(waypoint.position)
        .next()
        .cloned()
        .ok_or(refusal::NO_ROOM)?;
    let seconds = sim.clock().since(since);
    rooms::enter_room(sim, mission, &room);
    let inside = if waypoint.flashes {
        Drill::Flash
    } else {
        Drill::Enter
    };
    // One that is behind the door comes after it.
    let barricade = entries::barricade(sim, &entry, crew.all[0]).filter(|(key, place)| {
        let eye = entry.front() + Vec3::Y;
        let is_before = (*place - entry.sill).dot(entry.normal) > 0.0;
        is_before
            || sim
                .cast_ray(eye, *place + Vec3::Y, sim.settings.movement_mask)
                .is_none_or(|hit| hit.body == *key)
    });
    if let Some((_, place)) = barricade.filter(|_| matches!(drill, Drill::Open | Drill::Await)) {
        return kick_down(sim, crew, place, entry.normal).map(|()| false);
    }
    if matches!(drill, Drill::Flash | Drill::Avert) && entry.is_door {
        keep_open(sim, &entry.key);
    }
    let next = match drill {
        Drill::Open | Drill::Await if entries::is_passable(sim, &entry) => Some(inside),
        Drill::Open => open(sim, crew, &entry)?.then_some(Drill::Await),
        Drill::Await if seconds > PATIENCE_SECONDS => return Err(NOT_OPEN),
        Drill::Await => {
            let is_at_work = crew.all.iter().any(|id| {
                sim.actors
                    .get(*id)
                    .is_some_and(|actor| actor.work(sim.tick).is_some())
            });
            let is_lit = sim.devices().any(|device| {
                device.team() == mission.team
                    && sim.device_pose(device, 0.0).position.distance(entry.sill) < 2.0
            });
            let swings = sim
                .movers
                .find(&entry.key)
                .is_some_and(|door| entry.is_door && door.now.is_outward());
            (!is_at_work && !is_lit && !swings).then_some(Drill::Open)
        }
        Drill::Flash => toss_flash(sim, crew, &entry, waypoint.position)?.then_some(Drill::Avert),
        Drill::Avert => {
            stack(sim, crew, &entry, entry.sill + entry.normal * 50.0)?;
            let is_live = sim
                .devices()
                .any(|device| device.team() == mission.team && flashes(device.gadget()).is_some());
            (!is_live || seconds > PATIENCE_SECONDS).then_some(Drill::Enter)
        }
        Drill::Enter => {
            let started = crew.all.len().min((seconds / STAGGER_SECONDS) as usize + 1);
            let going: Vec<_> = crew
                .free
                .iter()
                .copied()
                .filter(|id| crew.all[..started].contains(id))
                .collect();
            let side = entry.normal.cross(Vec3::Y);
            let spread = |rank: usize| {
                (
                    waypoint.position
                        + side * [0.0, 0.9, -0.9][rank]
                        + entry.normal * [0.0, 0.5, 0.5][rank],
                    0.4,
                )
            };
            file(
                sim,
                &Crew {
                    all: crew.all,
                    free: &going,
                },
                Gait::Run,
                spread,
            )?
            .then_some(Drill::Clear)
        }
        Drill::Clear => {
            sweep(sim, mission, &room, crew)?;
            return Ok(mission.room(&room) == Some(RoomPhase::Cleared));
        }
    };
    if let Some(drill) = next {
        mission.progress[squad as usize] = Progress {
            waypoint: at,
            drill,
            since: sim.tick,
            ..Progress::default()
        };
    }
    Ok(false)
}

/// Keeps a door that a walker has opened from shutting on a throw.
fn keep_open(sim: &mut Kernel, key: &Key) {
    let movers = &mut sim.movers.0;
    let door = movers.id(key).and_then(|id| movers.get_mut(id));
    if let Some(door) = door.filter(|door| door.now.is_outward()) {
        door.now.hold_open(&door.definition);
    }
}

/// Brings a member before the way in, and says whether they are there.
fn step_up(sim: &mut Kernel, id: ActorId, crew: &Crew, entry: &Entry) -> Result<bool, Refusal> {
    let is_there = sim
        .actors
        .get(id)
        .is_some_and(|actor| actor.position().distance(entry.front()) < 0.3);
    Ok(crew.free.contains(&id) && (is_there || go(sim, id, entry.front(), 0.15, Gait::Run)?))
}

/// A press that is only too early is tried again.
fn try_act(
    sim: &mut Kernel,
    id: ActorId,
    act: Act,
    target: Option<ActorId>,
) -> Result<bool, Refusal> {
    sim.actors.get_mut(id).map(halt);
    match sim.act_on_order(id, act, target) {
        Err(refusal::COOLDOWN | refusal::BUSY) => Ok(false),
        outcome => outcome.map(|()| true),
    }
}

fn open(sim: &mut Kernel, crew: &Crew, entry: &Entry) -> Result<bool, Refusal> {
    let obstacle = entries::obstacle(sim, entry);
    let (id, act) = match obstacle {
        Tile::Door => (crew.all[0], Act::Kick),
        _ => check::carrier(sim, crew.all, &|gadget| opens(gadget, obstacle))
            .map(|(id, index)| (id, Act::Gadget(index)))
            .ok_or(refusal::NO_CHARGES)?,
    };
    let is_near = sim.actors.get(id).is_some_and(|actor| {
        crew.free.contains(&id) && actor.position().distance(entry.sill) < 1.5
    });
    if !(is_near || step_up(sim, id, crew, entry)?) {
        return Ok(false);
    }
    look_toward(sim, id, entry.sill + Vec3::Y * 1.1, AimSkill::INSTANT);
    match try_act(sim, id, act, None) {
        // Someone else has it swinging, or it is beyond a kick from the stack.
        Err(refusal::NO_DOOR) => step_up(sim, id, crew, entry),
        outcome => outcome,
    }
}

fn kick_down(sim: &mut Kernel, crew: &Crew, barricade: Vec3, normal: Vec3) -> Result<(), Refusal> {
    let id = crew.all[0];
    if crew.free.contains(&id) && go(sim, id, barricade + normal * 0.9, 0.3, Gait::Run)? {
        look_toward(sim, id, barricade + Vec3::Y, AimSkill::INSTANT);
        try_act(sim, id, Act::Kick, None)?;
    }
    Ok(())
}

/// Without a flash left, they go in all the same.
fn toss_flash(sim: &mut Kernel, crew: &Crew, entry: &Entry, goal: Vec3) -> Result<bool, Refusal> {
    let Some((id, index)) = check::carrier(sim, crew.all, &flashes) else {
        return Ok(true);
    };
    if !step_up(sim, id, crew, entry)? {
        return Ok(false);
    }
    let actor = sim.actors.get(id).ok_or(refusal::NO_ACTOR)?;
    let eye = actor.figure().eye();
    let gadget = actor.gadgets()[usize::from(index)].clone();
    // It must pass the frame, so it goes nearly straight in.
    let depth = (entry.sill - goal).dot(entry.normal);
    let aside = (goal - entry.sill).reject_from_normalized(entry.normal);
    let mark = entry.sill - entry.normal * (depth * 0.7) + aside.clamp_length_max(depth * 0.15);
    let speed = gadget.throw_speed.min(2.5 + eye.distance(mark));
    look_toward(sim, id, mark, AimSkill::INSTANT);
    flank_gear::spend(sim, id, &gadget);
    flank_gear::throw_gadget(
        sim,
        id,
        gadget,
        lob(eye, mark, speed).unwrap_or(-entry.normal) * speed,
        None,
    );
    Ok(true)
}

/// Between rooms, those who gave up nearby are cuffed too. Whoever is sent is no longer free.
fn cuff_strays(sim: &mut Kernel, mission: &Mission, free: &mut Vec<ActorId>) {
    let is_near = |captive: &Actor| {
        free.iter()
            .filter_map(|id| sim.actors.get(*id))
            .any(|member| {
                let eye = member.figure().eye();
                let head = captive.figure().eye();
                eye.distance(head) < STRAY_RANGE && sim.is_line_clear(eye, head)
            })
    };
    let strays = sim.actors().filter(|(.., actor)| {
        actor.custody() == Custody::Surrendered && !actor.is_down() && is_near(actor)
    });
    // One who cannot be reached is left where he kneels.
    let _ = attend(
        sim,
        mission,
        strays.map(|(id, ..)| id).collect(),
        Some(Act::Cuff),
        free,
    );
}

/// Sends members to the people whom the room's phase is about.
fn sweep(sim: &mut Kernel, mission: &Mission, room: &Name, crew: &Crew) -> Result<(), Refusal> {
    let phase = mission.room(room).unwrap_or(RoomPhase::Assess);
    let act = match phase {
        RoomPhase::Secure => Some(Act::Secure),
        RoomPhase::Cuff => Some(Act::Cuff),
        _ => None,
    };
    attend(
        sim,
        mission,
        rooms::pending(sim, mission.team, room, phase)
            .map(|(id, _)| id)
            .collect(),
        act,
        &mut crew.free.to_vec(),
    )
}

/// Has the nearest of some hands walk up to each person, and do something there. Those at work or sent are taken off the list.
fn attend(
    sim: &mut Kernel,
    mission: &Mission,
    people: Vec<ActorId>,
    act: Option<Act>,
    hands: &mut Vec<ActorId>,
) -> Result<(), Refusal> {
    hands.retain(|id| {
        sim.actors
            .get(*id)
            .is_some_and(|actor| actor.work(sim.tick).is_none())
    });
    for person in people {
        let Some(place) = sim.actors.get(person).map(Actor::position) else {
            continue;
        };
        let gap = |id: &ActorId| {
            sim.actors
                .get(*id)
                .map_or(f32::MAX, |actor| actor.position().distance(place))
        };
        let is_handled = mission
            .plan
            .members()
            .filter_map(|key| sim.find_actor(key))
            .any(|(id, actor)| actor.work(sim.tick).is_some() && gap(&id) < 2.0);
        let Some(id) = hands
            .iter()
            .copied()
            .min_by_key(|id| gap(id).to_bits())
            .filter(|_| !is_handled)
        else {
            continue;
        };
        let is_near = gap(&id) < 1.4;
        if act
            .filter(|_| is_near)
            .is_none_or(|act| try_act(sim, id, act, Some(person)).is_err())
        {
            go(sim, id, place, 0.8, Gait::Walk)?;
        }
        hands.retain(|other| *other != id);
    }
    Ok(())
}
