//! Changes to attributes and tags, at once or over time.

use serde::{Deserialize, Serialize};

use crate::{Checked, Invalid, Name, TickRate, Timer, Validate, limits};

/// How a modifier changes an attribute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Operation {
    /// Adds the value.
    #[default]
    Add,
    /// Multiplies by the value.
    Multiply,
    /// Replaces the attribute with the value.
    Override,
}

/// One change to one attribute.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Modifier {
    /// The attribute that changes.
    pub attribute: Name,
    /// How it changes.
    pub operation: Operation,
    /// By how much.
    pub value: f32,
}

impl Modifier {
    /// A modifier of `attribute`.
    pub fn new(attribute: impl Into<Name>, operation: Operation, value: f32) -> Self {
        Self {
            attribute: attribute.into(),
            operation,
            value,
        }
    }

    pub(crate) fn apply(&self, to: f32) -> f32 {
        match self.operation {
            Operation::Add => to + self.value,
            Operation::Multiply => to * self.value,
            Operation::Override => self.value,
        }
    }
}

impl Validate for Modifier {
    fn validate(&self) -> Result<(), Invalid> {
        self.attribute.validate("attribute")?;
        limits::range("value", self.value, limits::AMOUNT)
    }
}

/// When an effect's modifiers act.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EffectKind {
    /// Once, for good.
    #[default]
    Instant,
    /// While the effect lasts. The attribute then returns to what it would have been.
    Timed,
    /// At the end of each period, for good.
    Periodic,
}

/// What applying an effect does while one of the same name is active.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Stacking {
    /// The duration starts again.
    #[default]
    Refresh,
    /// Both act, each for its own duration. Past `max_stacks` the oldest starts again.
    Stack,
    /// The durations add up.
    Extend,
    /// The new one is refused.
    Ignore,
}

/// Tuning of an effect.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EffectDefinition {
    /// Effects of one name stack with each other.
    pub name: Name,
    /// When the modifiers act.
    pub kind: EffectKind,
    /// How long a timed or periodic effect lasts. With 0 it lasts until it is removed.
    pub duration_seconds: f32,
    /// The period of a periodic effect.
    pub period_seconds: f32,
    /// What changes.
    pub modifiers: Vec<Modifier>,
    /// Tags that the actor has while the effect lasts.
    pub granted_tags: Vec<Name>,
    /// What a second application does.
    pub stacking: Stacking,
    /// The most copies under [`Stacking::Stack`].
    pub max_stacks: u32,
    /// Whether a tick stops for the game's own code at each of its [`Hook`](crate::Hook)s.
    pub has_hooks: bool,
    /// Passed to its hooks, to tell it from other effects of its name that the game tunes differently.
    pub variant: u64,
}

impl EffectDefinition {
    /// An effect with no modifiers that lasts 5 s, with a period of 1 s.
    pub fn new(name: impl Into<Name>, kind: EffectKind) -> Self {
        Self {
            name: name.into(),
            kind,
            duration_seconds: 5.0,
            period_seconds: 1.0,
            modifiers: Vec::new(),
            granted_tags: Vec::new(),
            stacking: Stacking::Refresh,
            max_stacks: 5,
            has_hooks: false,
            variant: 0,
        }
    }
}

impl Validate for EffectDefinition {
    fn validate(&self) -> Result<(), Invalid> {
        self.name.validate("name")?;
        limits::range("duration_seconds", self.duration_seconds, limits::SECONDS)?;
        limits::range(
            "period_seconds",
            self.period_seconds,
            0.01..=*limits::SECONDS.end(),
        )?;
        limits::range("max_stacks", self.max_stacks, 1..=limits::LIST as u32)?;
        limits::names("granted_tags", &self.granted_tags)?;
        limits::list("modifiers", &self.modifiers)?;
        self.modifiers
            .iter()
            .try_for_each(|modifier| modifier.validate().map_err(|e| e.within("modifiers")))
    }
}

/// A timed or periodic effect on an actor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ActiveEffect {
    pub definition: Checked<EffectDefinition>,
    pub source: Option<crate::Key>,
    pub life: Timer,
    period: Timer,
}

impl ActiveEffect {
    pub fn new(definition: Checked<EffectDefinition>, source: Option<crate::Key>) -> Self {
        let life = definition.duration_seconds;
        let period = definition.period_seconds;
        Self {
            definition,
            source,
            life: Timer::new(life),
            period: Timer::new(period),
        }
    }

    pub fn is_over(&self) -> bool {
        self.definition.duration_seconds > 0.0 && !self.life.is_running()
    }

    /// Advances one tick. Returns how many periods ended in it.
    pub fn step(&mut self, rate: TickRate) -> u32 {
        // A period that ends after the effect does, but in the same tick, must not count.
        let life = self.life.left();
        let mut next = self.period.left();
        self.life.step(rate);
        if self.definition.kind != EffectKind::Periodic {
            return 0;
        }
        self.period.step(rate);
        let mut periods = 0;
        while !self.period.is_running() {
            periods += u32::from(!self.is_over() || next <= life + 1e-4);
            self.period.extend(self.definition.period_seconds);
            next += self.definition.period_seconds;
        }
        periods
    }
}
