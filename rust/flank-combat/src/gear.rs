//! The gadgets that an actor carries.

use flank_core::limits::{self, SECONDS};
use flank_core::{Checked, Invalid};
use flank_world::tuning::{Any, Rule, Sound};

use crate::Gadget;

struct Distinct;

impl Rule<Vec<Checked<Gadget>>> for Distinct {
    fn check(&self, field: &str, gadgets: &Vec<Checked<Gadget>>) -> Result<(), Invalid> {
        Sound.check(field, gadgets)?;
        limits::distinct(field, gadgets.iter().map(|gadget| &gadget.name))
    }
}

flank_world::tuning! {
    /// What an actor can do with gadgets, doors, pickups and other people.
    GearDefinition {
        /// Its gadgets.
        gadgets: Vec<Checked<Gadget>> = Vec::new(), Distinct;
        /// The most that its gadgets may cost together. With 0 there is no limit.
        budget: u32 = 0, Any;
        /// With this many weapons, picking one up drops the one in hand.
        max_weapons: u32 = 2, 1..=64;
        /// How near a wall, a door, a pickup or a person must be.
        reach: f32 = 2.0, 0.0..=20.0;
        /// The damage of a kick to a barrier.
        kick_damage: f32 = 60.0, 0.0..=1e6;
        /// The time to cuff someone.
        cuff_seconds: f32 = 1.5, SECONDS;
    }
}

impl GearDefinition {
    /// Checks the gadgets against the budget.
    #[doc(hidden)]
    pub fn check_budget(&self) -> Result<(), Invalid> {
        let cost = self
            .gadgets
            .iter()
            .map(|gadget| u64::from(gadget.loadout_cost))
            .sum();
        let most = if self.budget == 0 {
            u64::MAX
        } else {
            self.budget.into()
        };
        limits::range("the cost of the gadgets", cost, 0..=most)
    }
}
