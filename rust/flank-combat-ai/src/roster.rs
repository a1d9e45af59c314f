//! A packed list of everyone in a fight, which is how allies know what the others are doing.

use flank_ai::is_machine;
use flank_gear::PeopleQueries;
use flank_sim::{Actor, ActorId, Kernel, Status};
use glam::Vec3;

use crate::{CombatAiState, CombatQueries, Combatant, Tactic};

/// One living actor.
#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub id: ActorId,
    pub team: i32,
    pub feet: Vec3,
    pub height: f32,
    /// Whether its enemies would fight it.
    pub is_threat: bool,
    pub is_downed: bool,
    pub tactic: Tactic,
    /// The digest of its enemy's key.
    pub enemy: u64,
    pub sees_enemy: bool,
    /// Where it is going or hiding.
    pub claim: Option<Vec3>,
}

impl Row {
    fn of(id: ActorId, actor: &Actor) -> Self {
        let is_harmless = actor.status().contains(Status::NEUTRAL)
            || actor.is_captive()
            || (actor.weapon().is_none() && is_machine(actor));
        let mut row = Self {
            id,
            team: actor.definition().team,
            feet: actor.position(),
            height: actor.definition().body().height(actor.stance().posture()),
            is_threat: !actor.is_down() && !is_harmless && actor.is_target(),
            is_downed: actor.is_downed(),
            tactic: Tactic::Idle,
            enemy: 0,
            sees_enemy: false,
            claim: None,
        };
        if let Some(state) = actor.combatant().filter(|_| row.is_threat) {
            row.follow(state);
        }
        row
    }

    fn follow(&mut self, state: &Combatant) {
        self.tactic = state.tactic;
        self.enemy = state.enemy().map_or(0, |key| key.digest());
        self.sees_enemy = state.sees_enemy();
        self.claim = state.cover_position().or(state.destination);
    }
}

/// A cache, and no part of the state.
#[derive(Default)]
pub(crate) struct Roster {
    /// The tick and the revision that it is of.
    stamp: Option<(u64, u64)>,
    rows: Vec<Row>,
}

/// Brings the roster up to date, unless that was done in this tick.
pub(crate) fn refresh(sim: &mut Kernel) {
    let stamp = Some((sim.tick, sim.revision()));
    let roster = &mut *sim.plugins.state_mut::<CombatAiState>().roster;
    if std::mem::replace(&mut roster.stamp, stamp) != stamp {
        roster.rows.clear();
        let living = sim.actors.iter().filter(|(.., actor)| actor.is_alive());
        roster
            .rows
            .extend(living.map(|(id, _, actor)| Row::of(id, actor)));
    }
}

pub(crate) fn rows(sim: &Kernel) -> &[Row] {
    &sim.state::<CombatAiState>().roster.rows
}

/// Shows the others what a fighter has just decided.
pub(crate) fn update(sim: &mut Kernel, id: ActorId, state: &Combatant) {
    let rows = &mut sim.state_mut::<CombatAiState>().roster.rows;
    if let Some(row) = rows.iter_mut().find(|row| row.id == id) {
        row.follow(state);
    }
}

/// The others who are not hostile to a team.
pub(crate) fn allies(sim: &Kernel, id: ActorId, team: i32) -> impl Iterator<Item = &Row> + Clone {
    rows(sim)
        .iter()
        .filter(move |row| !sim.settings.is_hostile(team, row.team) && row.id != id)
}

/// Those whom a team would fight.
pub(crate) fn enemies(sim: &Kernel, id: ActorId, team: i32) -> impl Iterator<Item = &Row> + Clone {
    rows(sim)
        .iter()
        .filter(move |row| row.is_threat && sim.settings.is_hostile(team, row.team) && row.id != id)
}
