//! What a game can ask about its mission. None of it changes state.

use easy_ext::ext;
use flank_combat_ai::{Spawner, SpawnerQueries};
use flank_core::Key;
use flank_gear::{DeviceQueries, Pickup, Usable};
use flank_sim::Kernel;
use glam::Vec3;

use crate::clearing::{is_enemy, is_out};
use crate::{
    DirectorState, Directors, Fault, Mission, Objective, ObjectiveKind as Kind, Status, check,
};

/// A level's mission.
#[ext(MissionQueries)]
pub impl Kernel {
    /// How far it has got.
    fn operation(&self) -> &Mission {
        self.state()
    }

    /// The time that it has run, without its cutscenes.
    fn mission_seconds(&self) -> f32 {
        let mission = self.operation();
        match mission.status {
            Status::Active => mission.ticks(self) as f32 * self.settings.tick_rate.dt(),
            _ => mission.report.seconds,
        }
    }

    /// How tense it is, from 0 to 1: 0.3 while an enemy suspects something, from 0.6 in a fight, or a director's highest stress if that is more.
    fn mission_intensity(&self) -> f32 {
        crate::intensity::intensity(self)
    }

    /// Where an objective stands.
    fn objective_status(&self, key: &Key) -> Status {
        self.operation()
            .objective(key)
            .map(|state| state.status)
            .unwrap_or_default()
    }

    /// The seconds until an active objective fails, or else until its time is served. `None` if no clock runs for it.
    fn objective_seconds_left(&self, key: &Key) -> Option<f32> {
        let objective = self.fixtures.find::<Objective>(key)?;
        let state = self
            .operation()
            .objective(key)
            .filter(|it| it.status == Status::Active)?;
        let left = |seconds: f32, since: u64| {
            let spent = self.operation().ticks(self).saturating_sub(since) as f32
                * self.settings.tick_rate.dt();
            (seconds > 0.0).then(|| (seconds - spent).max(0.0))
        };
        let serving_since = match objective.kind {
            Kind::Survive | Kind::Protect | Kind::StayUnseen => Some(state.since),
            _ => state.held_since,
        };
        let captured = (state.claim.progress > 0.0)
            .then_some(objective.seconds * (1.0 - state.claim.progress));
        let served = captured.or(serving_since.and_then(|since| left(objective.seconds, since)));
        let limit = left(objective.time_limit_seconds, state.since);
        served.into_iter().chain(limit).reduce(f32::min)
    }

    /// The places that a HUD marks for an objective: its area, or those of its targets and items that are left.
    fn objective_places(&self, key: &Key) -> Vec<Vec3> {
        let Some(objective) = self.fixtures.find::<Objective>(key) else {
            return Vec::new();
        };
        let actors = objective
            .targets
            .iter()
            .filter_map(|key| self.find_actor(key))
            .map(|(_, actor)| actor);
        let heads = actors
            .filter(|actor| actor.is_target() && !is_out(actor))
            .map(|actor| actor.position() + Vec3::Y * actor.figure().height);
        match objective.kind {
            Kind::Reach | Kind::Extract | Kind::Capture => vec![objective.position],
            Kind::Escort => heads.chain([objective.position]).collect(),
            Kind::Eliminate if objective.targets.is_empty() => {
                last_enemies(self, self.operation().real_team(objective.team))
            }
            Kind::Eliminate | Kind::Protect => {
                let sends = |key: &&Key| self.spawner(key).is_some_and(|it| !it.is_finished());
                let spawners = objective
                    .targets
                    .iter()
                    .filter(sends)
                    .filter_map(|key| self.fixtures.find::<Spawner>(key));
                let whole = objective
                    .targets
                    .iter()
                    .filter(|key| self.prop(key).is_some_and(|it| it.health() > 0.0));
                let props = whole.filter_map(|key| {
                    self.level
                        .body(self.level.id(key)?)
                        .map(|it| (it.bounds().min + it.bounds().max) * 0.5)
                });
                heads
                    .chain(spawners.map(|it| it.pose.position))
                    .chain(props)
                    .collect()
            }
            Kind::Use => {
                let own = self.operation().place_of(key);
                let unused = objective
                    .targets
                    .iter()
                    .filter(|key| own.is_none_or(|at| !self.operation().has_used(at, key)));
                unused
                    .filter_map(|key| Some(self.fixtures.find::<Usable>(key)?.position))
                    .collect()
            }
            Kind::Collect => {
                let pickups = self.fixtures.all::<Pickup>().filter(|(key, it)| {
                    check::item_of(it) == objective.item.as_ref() && self.pickup(key).is_some()
                });
                let heaps = self
                    .dropped_items()
                    .filter(|heap| Some(&heap.item) == objective.item.as_ref());
                pickups
                    .map(|(_, it)| it.position)
                    .chain(heaps.map(|heap| heap.position))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// The places of all the objectives that are active.
    fn active_objective_places(&self) -> Vec<Vec3> {
        let active = self
            .operation()
            .objectives
            .iter()
            .filter(|(_, it)| it.status == Status::Active);
        active
            .flat_map(|(key, _)| self.objective_places(key))
            .collect()
    }

    /// How far a director has got.
    fn director(&self, key: &Key) -> Option<&DirectorState> {
        self.state::<Directors>().states.get(key)
    }

    /// All that keeps the mission from being finished, as far as that can be told without playing it.
    /// It works out on a copy where the players can walk, with each key that they can get to.
    fn check_mission(&self) -> Vec<Fault> {
        check::check(self)
    }
}

/// Enemies are marked once there are so few left that finding them is a chore.
fn last_enemies(sim: &Kernel, team: i32) -> Vec<Vec3> {
    const FEW: usize = 3;
    let left = sim
        .actors()
        .filter(|(.., actor)| actor.is_target() && is_enemy(sim, team, actor) && !is_out(actor));
    let heads: Vec<_> = left
        .map(|(.., actor)| actor.eye_position())
        .take(FEW + 1)
        .collect();
    if heads.len() > FEW { Vec::new() } else { heads }
}
