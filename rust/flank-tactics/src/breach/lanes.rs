//! Finds lanes of fire that cross, or that have a friend in them.

use flank_ai::chest;
use flank_core::limits::push_bounded;
use flank_gear::PeopleQueries;
use flank_sim::ActorId;
use glam::{Vec3, Vec3Swizzles};

use super::threats::{self, ON_TARGET};
use super::{Kernel, plugin};
use crate::breach::mission::Drill;
use crate::breach::plugin::SquadMember;
use crate::breach::{BreachEvent, Hazard, HazardKind, Mission, Squad};

const LOOKS_PER_SECOND: f32 = 10.0;
const LENGTH: f32 = 20.0;
/// Someone this near to a lane is in it.
const WIDTH: f32 = 0.45;
/// One of the same squad who is this near is being fired past, as they have drilled.
const ALONGSIDE: f32 = 2.0;
/// Lanes that pass further above each other are on different storeys.
const STOREY: f32 = 1.2;

struct Lane {
    squad: Squad,
    member: ActorId,
    ends: [Vec3; 2],
    has_target: bool,
}

/// Where two lanes cross, seen from above.
fn crossing([a, b]: [Vec3; 2], [c, d]: [Vec3; 2]) -> Option<Vec3> {
    let first = (b - a).xz();
    let second = (d - c).xz();
    let gap = (c - a).xz();
    let [along, across] = [second, first].map(|line| gap.perp_dot(line) / first.perp_dot(second));
    let point = a.lerp(b, along);
    ([along, across]
        .iter()
        .all(|share| (0.0..=1.0).contains(share))
        && (point.y - c.lerp(d, across).y).abs() < STOREY)
        .then_some(point)
}

/// A member has a lane while aiming at a threat or going into a room.
fn lanes_of(sim: &Kernel, mission: &Mission, squad: Squad) -> impl Iterator<Item = Lane> {
    let enters = mission.progress[squad as usize].drill == Drill::Enter;
    plugin::crew(sim, mission, squad).filter_map(move |member| {
        let actor = sim.actors.get(member)?;
        let has_target = actor
            .component::<SquadMember>()
            .is_some_and(|gear| gear.facing > 0)
            && threats::threat_to(sim, member, mission.team).is_some_and(|(_, threat)| {
                (chest(threat) - actor.figure().eye())
                    .normalize_or_zero()
                    .dot(actor.look_direction())
                    >= ON_TARGET
            });
        let eye = actor.figure().eye();
        let far = actor.figure().eye() + actor.look_direction() * LENGTH;
        let end = sim
            .cast_ray(eye, far, sim.settings.bullet_mask)
            .map_or(far, |wall| wall.position);
        (has_target || enters).then_some(Lane {
            squad,
            member,
            ends: [eye, end],
            has_target,
        })
    })
}

/// Those of one squad follow each other in, so they count only when there is something to shoot at, as hostages do.
fn friend_in(sim: &Kernel, mission: &Mission, lane: &Lane) -> Option<Vec3> {
    let own = &mission.plan.squad(lane.squad).members;
    let friends = sim.actors().filter(|(id, key, actor)| {
        let is_member = mission.plan.members().any(|member| member == *key);
        let is_alongside = own.contains(key) && chest(actor).distance(lane.ends[0]) < ALONGSIDE;
        *id != lane.member
            && !actor.is_down()
            && !is_alongside
            && ((is_member && !own.contains(key))
                || (lane.has_target && (is_member || actor.is_hostage())))
    });
    let ([from, to], line) = (lane.ends, lane.ends[1] - lane.ends[0]);
    friends.map(|(.., actor)| chest(actor)).find(|point| {
        let share = (*point - from).dot(line) / line.length_squared();
        (0.0..=1.0).contains(&share) && from.lerp(to, share).distance(*point) < WIDTH
    })
}

pub(super) fn watch_lanes(sim: &mut Kernel, mission: &mut Mission) {
    if !sim
        .clock()
        .is_turn(0, sim.clock().interval(LOOKS_PER_SECOND))
    {
        return;
    }
    let lanes: Vec<_> = Squad::ALL
        .into_iter()
        .flat_map(|squad| lanes_of(sim, mission, squad))
        .collect();
    for lane in &lanes {
        let crossed = lanes
            .iter()
            .filter(|other| other.squad != lane.squad)
            .find_map(|other| crossing(lane.ends, other.ends));
        for (kind, place) in [
            (HazardKind::Crossfire, crossed),
            (HazardKind::FriendlyFire, friend_in(sim, mission, lane)),
        ] {
            let waypoint = mission.waypoint(lane.squad);
            let is_same =
                |old: &Hazard| (old.kind, old.squad, old.waypoint) == (kind, lane.squad, waypoint);
            if let Some(hazard) = place
                .filter(|_| !mission.hazards.iter().any(is_same))
                .map(|place| kind.on(lane.squad, waypoint, lane.ends, place))
            {
                push_bounded(&mut mission.hazards, hazard.clone());
                sim.raise(BreachEvent::Hazard(hazard));
            }
        }
    }
}
