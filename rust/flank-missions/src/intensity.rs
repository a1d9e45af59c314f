//! How tense a mission is, for its music.

use flank_ai::{Awareness, WatcherQueries};
use flank_combat_ai::CombatQueries;
use flank_sim::Kernel;

use crate::clearing::{is_enemy, is_out};
use crate::{Directors, Mission, Status};

/// The threat of an enemy who suspects something, of one who fights, and the most, in tenths. Each further fighter adds one.
const SUSPICION: u8 = 3;
const FIGHT: u8 = 6;
const MOST: u8 = 10;

/// How hard a team's enemies press it, in tenths.
pub(crate) fn threat(sim: &Kernel, team: i32) -> u8 {
    let mut threat = 0;
    for (.., actor) in sim.actors().filter(|(.., actor)| !is_out(actor)) {
        let awareness = actor.perception().map(|it| it.awareness());
        let fights = awareness == Some(Awareness::Hostile)
            || actor.combatant().is_some_and(|it| it.sees_enemy());
        let is_wary = awareness.is_some_and(|it| it != Awareness::default())
            || actor
                .combatant()
                .is_some_and(|it| it.enemy_position().is_some());
        if is_wary && is_enemy(sim, team, actor) {
            threat = if fights {
                (threat + 1).clamp(FIGHT, MOST)
            } else {
                threat.max(SUSPICION)
            };
        }
    }
    threat
}

/// That, or a director's highest stress if it is more.
pub(crate) fn intensity(sim: &Kernel) -> f32 {
    let mission = sim.state::<Mission>();
    let directors = sim
        .state::<Directors>()
        .states
        .values()
        .map(|it| it.intensity());
    let threat = f32::from(mission.threat.min(MOST)) / f32::from(MOST);
    if mission.status == Status::Active {
        directors.fold(threat, f32::max)
    } else {
        0.0
    }
}
