//! The ways to play a campaign, and what a seed draws for them.

use flank_core::{Name, Random};
use serde::{Deserialize, Serialize};

use super::{Campaign, CampaignError};

const DAY: i64 = 86_400;

/// A way to play a campaign.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mode {
    /// From the first mission, along the branches that the flags choose.
    #[default]
    Story,
    /// Every mission in one run, against one clock.
    Marathon,
    /// Endless waves in one level, with supplies that dwindle.
    Endurance,
    /// A few missions and modifiers that the seed picks.
    Weekly,
}

/// The number of the week of a Unix time. It changes on Monday at 00:00 UTC.
pub fn week_of(unix_seconds: i64) -> i64 {
    // 1 January 1970 was a Thursday.
    (unix_seconds.div_euclid(DAY) + 3).div_euclid(7)
}

/// Draws some of a deck, and leaves them in its order.
fn draw<T>(mut deck: Vec<T>, count: u32, seed: i64, purpose: &'static str) -> Vec<T> {
    let mut random = Random::keyed(seed as u64, &[Name::fixed(purpose).digest()]);
    while deck.len() > count as usize {
        deck.remove(random.between(0, deck.len() as i64 - 1) as usize);
    }
    deck
}

impl Campaign {
    /// The missions of a run, in order. For the story that is only the first, since flags choose the rest.
    pub fn slate(&self, mode: Mode, seed: i64) -> Result<Vec<Name>, CampaignError> {
        let order = self.in_order()?.into_iter();
        let all: Vec<_> = order.map(|at| self.missions[at].name.clone()).collect();
        Ok(match mode {
            Mode::Story => all.into_iter().take(1).collect(),
            Mode::Marathon => all,
            Mode::Endurance => {
                Vec::from_iter(self.endurance_mission.as_ref().or(all.last()).cloned())
            }
            Mode::Weekly => draw(all, self.weekly_missions, seed, "missions"),
        })
    }

    /// The modifiers that a seed draws from the deck.
    pub fn draw_modifiers(&self, count: u32, seed: i64) -> Vec<Name> {
        draw(
            self.modifiers.iter().map(|it| it.name.clone()).collect(),
            count,
            seed,
            "modifiers",
        )
    }
}
