//! What the squads know of people, how far each room has got, and when the mission is over.

use flank_combat::Custody;
use flank_core::{Key, Name};
use flank_stealth::add;
use flank_tactics::{Bulletin, Mark, Mission, RoomPhase, Status};

use super::Sim;
use crate::sim::stealth::is_machine;
use crate::{Actor, ActorId};

const LOOKS_PER_SECOND: f32 = 10.0;

impl Sim {
    /// What a team knows of someone: from the mission so far, and from its gadgets now.
    pub fn mark_of(&self, key: &Key, team: i32) -> Mark {
        let is_known = self
            .mission()
            .is_some_and(|mission| mission.team == team && mission.known.contains(key))
            || self.is_revealed(key, team);
        match self
            .find_actor(key)
            .map(|(_, actor)| self.true_mark(team, actor))
        {
            Some(mark) if is_known || mark == Mark::Friendly => mark,
            _ => Mark::Unknown,
        }
    }

    fn true_mark(&self, team: i32, actor: &Actor) -> Mark {
        match () {
            () if actor.is_hostage() => Mark::Hostage,
            () if self.settings.is_hostile(team, actor.definition().team) => Mark::Hostile,
            () => Mark::Friendly,
        }
    }

    fn standing<'a>(&'a self, mission: &'a Mission) -> impl Iterator<Item = &'a Actor> {
        mission
            .plan
            .members()
            .filter_map(|key| Some(self.find_actor(key)?.1))
            .filter(|actor| !actor.is_down())
    }

    pub(super) fn mark_people(&mut self, mission: &mut Mission) {
        if !self
            .clock()
            .is_turn(0, self.clock().interval(LOOKS_PER_SECOND))
        {
            return;
        }
        let strangers = self.actors().filter(|(_, key, actor)| {
            self.true_mark(mission.team, actor) != Mark::Friendly
                && !is_machine(actor)
                && !mission.known.contains(key)
        });
        let seen = strangers.filter(|(_, key, actor)| {
            self.is_revealed(key, mission.team)
                || self
                    .standing(mission)
                    .any(|member| self.has_in_view(member, actor))
        });
        for (key, mark) in seen
            .map(|(_, key, actor)| (key.clone(), self.true_mark(mission.team, actor)))
            .collect::<Vec<_>>()
        {
            add(&mut mission.known, key.clone());
            self.bulletin(Bulletin::Marked(key, mark));
        }
    }

    fn needs(&self, team: i32, actor: &Actor, phase: RoomPhase) -> bool {
        match phase {
            RoomPhase::Assess => self.is_threat(team, actor),
            RoomPhase::Secure => {
                actor.is_hostage() && !actor.is_down() && actor.custody() == Custody::Free
            }
            RoomPhase::Cuff => actor.custody() == Custody::Surrendered && !actor.is_down(),
            _ => false,
        }
    }

    /// The people in a room who keep it in a phase.
    pub(super) fn pending<'a>(
        &'a self,
        team: i32,
        room: &'a Name,
        phase: RoomPhase,
    ) -> impl Iterator<Item = (ActorId, &'a Actor)> {
        let people = self.actors().map(|(id, _, actor)| (id, actor));
        people.filter(move |(_, actor)| {
            self.needs(team, actor, phase)
                && self.zones_at(actor.position()).any(|zone| zone == room)
        })
    }

    pub(super) fn enter_room(&mut self, mission: &mut Mission, room: &Name) {
        if mission.room(room).is_none() {
            add(&mut mission.rooms, (room.clone(), RoomPhase::Breach));
            self.bulletin(Bulletin::Room(room.clone(), RoomPhase::Breach));
        }
    }

    /// A room with a member in it goes on by one phase in a tick, or back to the first that has work again.
    pub(super) fn step_rooms(&mut self, mission: &mut Mission) {
        let mut entered: Vec<Name> = self
            .standing(mission)
            .flat_map(|member| self.zones_at(member.position()))
            .cloned()
            .collect();
        entered.sort();
        entered.dedup();
        for room in entered {
            self.enter_room(mission, &room);
            let (team, Some((_, phase))) = (
                mission.team,
                mission.rooms.iter_mut().find(|row| row.0 == room),
            ) else {
                continue;
            };
            let mut phases = [RoomPhase::Assess, RoomPhase::Secure, RoomPhase::Cuff].into_iter();
            let next = phases
                .find(|next| *next > *phase || self.pending(team, &room, *next).next().is_some())
                .unwrap_or(RoomPhase::Cleared);
            if std::mem::replace(phase, next) != next {
                self.bulletin(Bulletin::Room(room, next));
            }
        }
    }

    pub(super) fn judge(&self, mission: &Mission) -> Status {
        let people = || self.actors().map(|(.., actor)| actor);
        let has_work = people().any(|actor| {
            [RoomPhase::Assess, RoomPhase::Secure, RoomPhase::Cuff]
                .into_iter()
                .any(|phase| self.needs(mission.team, actor, phase))
        });
        let is_mid_room = self
            .standing(mission)
            .flat_map(|member| self.zones_at(member.position()))
            .any(|room| mission.room(room) != Some(RoomPhase::Cleared));
        let has_anyone =
            people().any(|actor| self.true_mark(mission.team, actor) != Mark::Friendly);
        let has_waypoints = || {
            flank_tactics::Squad::ALL
                .into_iter()
                .any(|squad| mission.waypoint(squad) < mission.plan.squad(squad).waypoints.len())
        };
        match () {
            () if self.standing(mission).next().is_none()
                || people().any(|actor| actor.is_hostage() && !actor.is_alive()) =>
            {
                Status::Failed
            }
            () if has_work || is_mid_room || (!has_anyone && has_waypoints()) => Status::Running,
            () => Status::Cleared,
        }
    }
}
