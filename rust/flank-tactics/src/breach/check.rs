//! Finds what keeps a plan from being carried out, on a copy in which its breaches are made.

use flank_combat::{Damage, Gadget};
use flank_core::Validate;
use flank_gear::{Gear, GearAccess, GearQueries, PeopleQueries};
use flank_sim::{ActorId, Command};
use flank_stealth::StealthQueries;
use glam::Vec3;

use super::Kernel;
use super::entries::{self, Entry, flashes, opens};
use crate::breach::mission::{Drill, Progress};
use crate::breach::{Fault, Plan, Squad, Tile, WaypointKind};

/// A path that ends further from a waypoint does not reach it.
const SHORT: f32 = 1.0;

pub(crate) fn check_from(sim: &Kernel, plan: &Plan, progress: Option<[Progress; 2]>) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (squad, other) in [(Squad::Red, Squad::Gold), (Squad::Gold, Squad::Red)] {
        let before = faults.len();
        faults.extend(
            check_members(sim, plan, squad, progress.is_some())
                .into_iter()
                .map(|problem| squad.fault(None, problem)),
        );
        if faults.len() > before {
            continue;
        }
        // The other squad may open a way for this one.
        let mut copy = sim.clone();
        let theirs = plan.squad(other);
        copy.is_client = false;
        let breaches = (0..theirs.waypoints.len()).filter(|at| {
            theirs.waypoints[*at].kind == WaypointKind::Breach && theirs.validate().is_ok()
        });
        let opened: Vec<_> = breaches
            .filter_map(|at| entries::entry_near(sim, theirs.stack_before(at)?.position))
            .collect();
        opened.iter().for_each(|entry| force(&mut copy, entry));
        let Progress {
            waypoint: first,
            drill,
            ..
        } = progress
            .as_ref()
            .map(|both| both[squad as usize].clone())
            .unwrap_or_default();
        let crew: Vec<_> = plan
            .squad(squad)
            .members
            .iter()
            .filter_map(|key| sim.find_actor(key))
            .filter(|(_, actor)| !actor.is_down())
            .map(|found| found.0)
            .collect();
        let Some(mut feet) = crew
            .first()
            .and_then(|id| sim.actor(*id))
            .map(|actor| actor.position())
        else {
            continue;
        };
        for at in first + usize::from(drill != Drill::Open)..plan.squad(squad).waypoints.len() {
            if let Some(problem) =
                check_waypoint(sim, &mut copy, plan, (squad, at), &crew, &mut feet)
            {
                faults.push(squad.fault(Some(at), problem));
            }
        }
    }
    if plan.members().next().is_none() && faults.is_empty() {
        faults.push(Squad::Red.fault(None, "it has no members. Give it one to three"));
    }
    faults
}

fn check_members(sim: &Kernel, plan: &Plan, squad: Squad, is_under_way: bool) -> Vec<String> {
    let part = plan.squad(squad);
    let mut problems = Vec::new();
    problems.extend(part.validate().err().map(|error| error.to_string()));
    if part.members.len() > Squad::SIZE {
        problems.push(format!(
            "it has {} members, and a stack holds {}",
            part.members.len(),
            Squad::SIZE
        ));
    } else if part.members.is_empty() && !part.waypoints.is_empty() {
        problems.push("it has waypoints and no members".into());
    }
    for key in &part.members {
        let problem = match sim
            .find_actor(key)
            .map(|(_, actor)| (actor, actor.definition()))
        {
            _ if plan.members().filter(|other| *other == key).count() > 1 => "is listed twice",
            None if !is_under_way => "is not in the level",
            Some((actor, _)) if actor.is_down() && !is_under_way => "is down",
            Some((_, definition)) if definition.motor.is_none() || !definition.has::<Gear>() => {
                "needs a motor and gear"
            }
            _ => continue,
        };
        problems.push(format!("{key:?} {problem}"));
    }
    problems
}

fn check_waypoint(
    sim: &Kernel,
    copy: &mut Kernel,
    plan: &Plan,
    (squad, at): (Squad, usize),
    crew: &[ActorId],
    feet: &mut Vec3,
) -> Option<&'static str> {
    let part = plan.squad(squad);
    let mut problem = None;
    let waypoint = &part.waypoints[at];
    match waypoint.kind {
        WaypointKind::WaitSeconds if waypoint.seconds == 0.0 => {
            return Some("it waits for no time. Give it some seconds");
        }
        WaypointKind::WaitHostage
            if !sim
                .actors()
                .any(|(.., actor)| actor.is_hostage() && actor.is_alive()) =>
        {
            return Some("it waits for a hostage, and the level has none");
        }
        kind if kind.is_wait() => return None,
        WaypointKind::Stack if entries::entry_near(sim, waypoint.position).is_none() => {
            problem =
                Some("there is no door or breakable wall to stack on. Move it within 2 m of one")
        }
        WaypointKind::Breach => {
            let Some(stack) = part.stack_before(at) else {
                return Some("a breach must follow a stack");
            };
            let entry = entries::entry_near(sim, stack.position)?;
            problem = check_breach(sim, copy, &entry, waypoint.position, waypoint.flashes, crew);
            force(copy, &entry);
            if let Some((key, _)) = entries::barricade(copy, &entry, crew[0]) {
                flank_gear::hurt_barrier(copy, &key, || Damage::new(1e6));
            }
        }
        _ => {}
    }
    let path = copy.find_path(*feet, waypoint.position).ok().flatten();
    if path.is_none_or(|corners| corners.last().unwrap_or(feet).distance(waypoint.position) > SHORT)
    {
        return problem.or(Some("the squad cannot get there. Move it, or breach a way"));
    }
    *feet = waypoint.position;
    problem
}

fn check_breach(
    sim: &Kernel,
    copy: &mut Kernel,
    entry: &Entry,
    goal: Vec3,
    wants_flash: bool,
    crew: &[ActorId],
) -> Option<&'static str> {
    let mut take = |suits: &dyn Fn(&Gadget) -> Option<u8>| {
        let (id, index) = carrier(copy, crew, suits)?;
        let gadget = copy.actor(id)?.gadgets()[usize::from(index)].clone();
        flank_gear::spend(copy, id, &gadget)
    };
    let obstacle = entries::obstacle(sim, entry);
    let needs_charge = obstacle != Tile::Door && !entries::is_passable(sim, entry);
    match () {
        () if (goal - entry.sill).dot(entry.normal) > 0.0 => {
            Some("it is on the stack's side. Put it in the room beyond")
        }
        () if sim.zones_at(goal).next().is_none() => Some("it is in no room. Put it inside one"),
        () if needs_charge && take(&|gadget| opens(gadget, obstacle)).is_none() => {
            Some(match obstacle {
                Tile::LockedDoor => {
                    "the door is locked, and the squad has no thermite or hard breach left"
                }
                Tile::SoftWall => "the squad has no breaching charge left",
                _ => "the wall is hard, and the squad has no hard breach left",
            })
        }
        () if wants_flash && take(&flashes).is_none() => Some("the squad has no flash left"),
        () => None,
    }
}

/// The member with the gadget that suits best, and its index.
pub(super) fn carrier(
    sim: &Kernel,
    crew: &[ActorId],
    suits: &dyn Fn(&Gadget) -> Option<u8>,
) -> Option<(ActorId, u8)> {
    let members = crew
        .iter()
        .filter_map(|id| Some((*id, sim.actors.get(*id)?)));
    let gadgets = members.flat_map(|(id, actor)| {
        let left = (0..)
            .zip(actor.gadgets())
            .filter(|(_, gadget)| actor.stock(gadget).0 > 0);
        left.filter_map(move |(index, gadget)| Some((suits(gadget)?, id, index)))
    });
    gadgets
        .min_by_key(|found| found.0)
        .map(|(_, id, index)| (id, index))
}

/// Opens a way in, with no charge.
fn force(sim: &mut Kernel, entry: &Entry) {
    if entry.is_door {
        // The door was just found.
        let _ = sim.apply(Command::LockMover(entry.key.clone(), false));
    } else {
        flank_gear::cut_panel(sim, &entry.key, entry.sill, |cell| {
            cell.with_y(entry.sill.y).distance(entry.sill) <= 0.8
                && (0.0..2.15).contains(&(cell.y - entry.sill.y))
        });
    }
}
