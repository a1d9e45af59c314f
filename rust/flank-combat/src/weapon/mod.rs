//! One weapon: its magazine, its heat and its rate of fire.

mod attachment;
mod definition;
mod inventory;

pub use attachment::{Attachment, AttachmentSlot};
pub use definition::{Category, FireMode, Trigger, WeaponDefinition};
pub use inventory::{Hands, Inventory, WeaponEvent, WeaponPhase};

use flank_core::{Checked, Name, TickRate, Timer};
use serde::{Deserialize, Serialize};

/// A weapon that an actor carries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weapon {
    name: Name,
    definition: Checked<WeaponDefinition>,
    /// The attribute that holds its reserve.
    reserve: Name,
    ammo: u32,
    /// Until it can fire again. It runs while the weapon is put away too, so switching gains nothing.
    cycle: Timer,
    heat: f32,
    cooling: Timer,
    shots: u64,
    #[serde(default)]
    gauge: f32,
}

/// What firing has done to a weapon, beyond its magazine. It stays with a weapon that is dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FiringState {
    cycle: Timer,
    heat: f32,
    cooling: Timer,
    shots: u64,
}

impl Weapon {
    fn new(name: Name, definition: Checked<WeaponDefinition>) -> Self {
        Self {
            name,
            reserve: definition.reserve_attribute(),
            ammo: definition.magazine_size,
            definition,
            cycle: Timer::default(),
            heat: 0.0,
            cooling: Timer::default(),
            shots: 0,
            gauge: 0.0,
        }
    }

    /// What tells it from the actor's other weapons.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// Its tuning, with its attachments worked in.
    pub fn definition(&self) -> &Checked<WeaponDefinition> {
        &self.definition
    }

    /// The actor's attribute that holds its reserve.
    #[doc(hidden)]
    pub fn reserve_attribute(&self) -> &Name {
        &self.reserve
    }

    /// The rounds in its magazine.
    pub fn ammo(&self) -> u32 {
        self.ammo
    }

    /// From 0 to 1. Heat widens spread.
    pub fn heat(&self) -> f32 {
        self.heat
    }

    /// How many shots it has fired. Spread is drawn from this number.
    pub fn shots(&self) -> u64 {
        self.shots
    }

    /// From 0 to 1. Its hooks set it, and a HUD shows it, as a charge or a temperature.
    pub fn gauge(&self) -> f32 {
        self.gauge
    }

    /// What it takes along when it is dropped.
    #[doc(hidden)]
    pub fn firing_state(&self) -> FiringState {
        FiringState {
            cycle: self.cycle,
            heat: self.heat,
            cooling: self.cooling,
            shots: self.shots,
        }
    }

    fn resume(&mut self, state: FiringState, seconds: f32) {
        let later = |timer: Timer| Timer::new((timer.left() - seconds).max(0.0));
        let cooled = (seconds - state.cooling.left()).max(0.0);
        self.heat =
            (state.heat - self.definition.spread.cooling_per_second * cooled).clamp(0.0, 1.0);
        self.cycle = later(state.cycle);
        self.cooling = later(state.cooling);
        self.shots = state.shots;
    }

    fn step(&mut self, rate: TickRate) {
        self.cycle.step(rate);
        let cooled = (rate.dt() - self.cooling.left()).max(0.0);
        self.cooling.step(rate);
        self.heat = (self.heat - self.definition.spread.cooling_per_second * cooled).max(0.0);
    }

    fn discharge(&mut self, pause: f32) {
        let spread = &self.definition.spread;
        self.ammo -= 1;
        self.shots = self.shots.wrapping_add(1);
        self.heat = (self.heat + spread.heat_per_shot).min(1.0);
        self.cooling = Timer::new(spread.cooling_delay);
        self.cycle.extend(pause);
    }
}
