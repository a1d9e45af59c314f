//! A match, as facts.

use flank_core::envelope::{self, FileError};
use flank_net::FactKey;

use super::facts::{CONTEST, RULESET};
use crate::modes::{Contest, Ruleset};
use crate::sim::Referee;
use crate::{Checked, Sim};

/// How often progress is told. Anything that is news is told at once.
const PER_SECOND: f32 = 10.0;

/// What clients have been told.
#[derive(Default)]
pub(super) struct Standings {
    rules: Option<Checked<Ruleset>>,
    game: Option<Contest>,
    pub has_news: bool,
}

impl Standings {
    pub fn publish(&mut self, sim: &Sim, mut post: impl FnMut(FactKey, &[u8])) {
        let (clock, has_new_rules) = (sim.clock(), self.rules.as_ref() != sim.ruleset());
        if has_new_rules {
            self.rules = sim.ruleset().cloned();
            post(RULESET, &envelope::encode(&self.rules));
        }
        let is_due =
            std::mem::take(&mut self.has_news) || clock.is_turn(0, clock.interval(PER_SECOND));
        // Clients work out for themselves where a floor takes a goal.
        if let Some((told, game)) = self.game.as_mut().zip(sim.contest()) {
            for (told, goal) in told.goals.iter_mut().zip(&game.goals) {
                if told.support.is_some() && told.support == goal.support {
                    told.position = goal.position;
                }
            }
        }
        if has_new_rules || (is_due && self.game.as_ref() != sim.contest()) {
            self.game = sim.contest().cloned();
            post(CONTEST, &envelope::encode(&self.game));
        }
    }

    /// On a client, takes in either fact.
    pub fn read(&mut self, sim: &mut Sim, key: FactKey, bytes: &[u8]) -> Result<(), FileError> {
        if key == RULESET {
            self.rules = envelope::decode("ruleset", bytes)?;
        } else {
            self.game = envelope::decode("match", bytes)?;
            self.game.iter().try_for_each(Contest::check_stored)?;
        }
        sim.set_referee(
            self.rules
                .clone()
                .zip(self.game.clone())
                .map(|(rules, game)| Referee::told(rules, game)),
        );
        Ok(())
    }
}
