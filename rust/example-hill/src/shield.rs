//! A component of the game's own: a shield that blocks every hit while it is held up. It knows no engine.

use flank::plugin::{Component, CustomEvent, Guarding, Movement, Turn, TurnWorld};
use flank::{Damage, Invalid, Name, Validate, Value};
use serde::{Deserialize, Serialize};

/// The control that holds the shield up.
pub const RAISE: Name = Name::fixed("shield.raise");

/// What a designer sets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ShieldTuning {
    /// How long it can be held up. It takes as long to recover.
    pub seconds: f32,
    /// The share of their speed that its bearer has meanwhile.
    pub speed_scale: f32,
}

impl Default for ShieldTuning {
    fn default() -> Self {
        Self {
            seconds: 2.0,
            speed_scale: 0.5,
        }
    }
}

impl Validate for ShieldTuning {
    fn validate(&self) -> Result<(), Invalid> {
        if !(0.1..=60.0).contains(&self.seconds) {
            return Err(Invalid::new("seconds", self.seconds, "from 0.1 to 60"));
        }
        if !(0.0..=1.0).contains(&self.speed_scale) {
            return Err(Invalid::new("speed_scale", self.speed_scale, "from 0 to 1"));
        }
        Ok(())
    }
}

/// The state that an actor has for it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Shield {
    is_up: bool,
    /// The ticks of use that it has not recovered from.
    strain: u32,
    /// Once it has given out, it stays down until the control is let go.
    has_given_out: bool,
}

impl Shield {
    /// Whether it blocks now.
    pub fn is_up(&self) -> bool {
        self.is_up
    }
}

/// What happens to a shield.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ShieldEvent {
    /// It went up. Its bearer's client predicts this.
    Raised,
    /// It stopped so much damage. The server decides this.
    Blocked(f32),
}

impl CustomEvent for ShieldEvent {
    const NAME: &'static str = "shield";
}

impl Component for Shield {
    const NAME: &'static str = "shield";
    type Tuning = ShieldTuning;
    /// Other players learn whether it is up, and not how long it will last.
    type Visible = bool;

    fn inputs() -> Vec<(Name, Value)> {
        vec![(RAISE, Value::Bool(false))]
    }

    fn step(&mut self, tuning: &ShieldTuning, turn: &mut Turn, world: TurnWorld) {
        let is_held = turn.actor.intent_field(RAISE) == Some(Value::Bool(true));
        let ticks = (tuning.seconds / world.settings.tick_rate.dt()).round() as u32;
        self.has_given_out = is_held && (self.has_given_out || self.strain >= ticks);

        let was_up = self.is_up;
        self.is_up = is_held && !self.has_given_out && turn.actor.is_alive();
        self.strain = self
            .strain
            .saturating_add_signed(if self.is_up { 1 } else { -1 });
        if self.is_up && !was_up {
            turn.raise(ShieldEvent::Raised);
        }
    }

    fn movement(&mut self, tuning: &ShieldTuning, _: &mut Turn, _: TurnWorld) -> Movement {
        Movement::scaled(if self.is_up { tuning.speed_scale } else { 1.0 })
    }

    fn guard(&mut self, _: &ShieldTuning, turn: &mut Turn, damage: &mut Damage) -> Guarding {
        if !self.is_up {
            return Guarding::Pass;
        }
        turn.raise(ShieldEvent::Blocked(damage.amount));
        Guarding::Block
    }

    fn visible(&self) -> bool {
        self.is_up
    }

    fn mimic(&mut self, is_up: bool) {
        self.is_up = is_up;
    }
}

flank::register!(component Shield);
flank::register!(event ShieldEvent);

#[cfg(test)]
mod tests;
