//! Who the players are: the actors whom no part of Flank's AI drives, and whom no objective is about.

use flank_ai::{Awareness, Perception, WatcherQueries};
use flank_combat_ai::{CombatQueries, Combatant, Unclaimed};
use flank_core::Key;
use flank_gear::{Captive, Gear};
use flank_sim::{Actor, ActorId, Kernel};
use glam::Vec3;

use crate::layout::Layout;
use crate::{Mission, Objective, ObjectiveKind, Operation};

#[derive(Clone, Copy)]
pub(crate) struct Player {
    pub id: ActorId,
    pub team: i32,
    pub feet: Vec3,
    pub stands: bool,
}

#[derive(Default)]
pub(crate) struct Players {
    revision: Option<u64>,
    rows: Vec<Player>,
}

/// The team of the level's operation.
pub(crate) fn players_team(sim: &Kernel) -> i32 {
    let operation = sim.fixtures.all::<Operation>().next();
    sim.state::<Mission>()
        .real_team(operation.map_or(0, |(_, operation)| operation.team))
}

impl Players {
    /// Says whether actors may have come or gone.
    pub fn refresh(&mut self, sim: &Kernel, layout: &Layout, is_forced: bool) -> bool {
        self.follow(sim, layout.objectives.iter(), is_forced)
    }

    pub fn follow<'a>(
        &mut self,
        sim: &Kernel,
        objectives: impl Iterator<Item = &'a Objective>,
        is_forced: bool,
    ) -> bool {
        let is_stale = self.revision.replace(sim.revision()) != Some(sim.revision()) || is_forced;
        if is_stale {
            self.find(sim, objectives);
        }
        for row in &mut self.rows {
            if let Some(actor) = sim.actor(row.id) {
                (row.feet, row.stands) = (actor.position(), !actor.is_down());
            }
        }
        is_stale
    }

    fn find<'a>(&mut self, sim: &Kernel, objectives: impl Iterator<Item = &'a Objective>) {
        let wardens = objectives
            .filter(|it| matches!(it.kind, ObjectiveKind::Protect | ObjectiveKind::Escort));
        let wards: std::collections::BTreeSet<&Key> = wardens.flat_map(|it| &it.targets).collect();
        let fighters = sim
            .actors()
            .filter(|(.., actor)| actor.definition().has::<Combatant>());
        let Unclaimed(mut fighters) = sim.ask(Unclaimed(fighters.map(|(id, ..)| id).collect()));
        fighters.sort();
        let players = sim.actors().filter(|(id, key, actor)| {
            let definition = actor.definition();
            let is_ai = definition.has::<Perception>()
                || definition.has::<Captive>()
                || fighters.binary_search(id).is_ok();
            !is_ai && !wards.contains(key)
        });
        // Beside one who can walk or shoot, one who can do neither is a bystander.
        let players: Vec<_> = players.collect();
        let can_act =
            |actor: &Actor| actor.definition().motor.is_some() || actor.weapon().is_some();
        let teams: std::collections::BTreeSet<_> = players
            .iter()
            .filter(|(.., actor)| can_act(actor))
            .map(|(.., actor)| actor.definition().team)
            .collect();
        let players = players
            .into_iter()
            .filter(|(.., actor)| can_act(actor) || !teams.contains(&actor.definition().team));
        self.rows.clear();
        self.rows.extend(players.map(|(id, _, actor)| Player {
            id,
            team: actor.definition().team,
            feet: Vec3::ZERO,
            stands: false,
        }));
    }

    pub fn all(&self) -> &[Player] {
        &self.rows
    }

    #[inline]
    pub fn of(&self, team: i32) -> impl Iterator<Item = &Player> + Clone {
        self.rows.iter().filter(move |player| player.team == team)
    }

    #[inline]
    pub fn standing(&self, team: i32) -> impl Iterator<Item = &Player> + Clone {
        self.of(team).filter(|player| player.stands)
    }

    /// Whether one of a team's players is downed, while a fighter of the team stands who could revive them.
    pub fn can_be_revived(&self, sim: &Kernel, team: i32) -> bool {
        let can_help = |actor: &Actor| {
            let definition = actor.definition();
            let has_means = definition.has::<Combatant>()
                && definition.has::<Gear>()
                && definition.motor.is_some();
            has_means && definition.team == team && !actor.is_down()
        };
        self.of(team)
            .any(|it| sim.actor(it.id).is_some_and(Actor::is_downed))
            && sim.actors().any(|(.., actor)| can_help(actor))
    }

    /// Whether an enemy has one of a team's players in view, and knows them for an enemy.
    pub fn are_seen(&self, sim: &Kernel, team: i32) -> bool {
        sim.actors()
            .filter(|(.., actor)| !actor.is_down())
            .any(|(.., actor)| {
                let senses = actor
                    .perception()
                    .filter(|it| it.awareness() == Awareness::Hostile && it.has_contact());
                let fight = || actor.combatant().filter(|it| it.sees_enemy())?.enemy();
                let seen = senses
                    .and_then(Perception::target)
                    .or_else(fight)
                    .and_then(|key| sim.actor_id(key));
                seen.is_some_and(|id| self.of(team).any(|player| player.id == id))
            })
    }
}
