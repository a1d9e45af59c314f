//! Abilities, and the gate that every action passes through.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::{Checked, EffectDefinition, Invalid, Name, Stats, Validate, limits};

/// Why an action did not happen. A refused action changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Refusal(&'static str);

impl Refusal {
    /// A reason, in lower case with hyphens.
    pub const fn new(reason: &'static str) -> Self {
        Self(reason)
    }

    /// The reason, such as `no-ammo`.
    pub fn as_str(self) -> &'static str {
        self.0
    }
}

/// The text of each distinct reason is kept for the life of the process, so both are bounded.
impl<'de> Deserialize<'de> for Refusal {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const MOST: usize = 1024;
        const LONGEST: usize = 256;
        static KNOWN: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
        let reason = String::deserialize(deserializer)?;
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(reason) = known.get(reason.as_str()) {
            return Ok(Self(reason));
        }
        if known.len() >= MOST || reason.len() > LONGEST {
            return Ok(Self("unknown"));
        }
        let reason: &str = reason.leak();
        known.insert(reason);
        Ok(Self(reason))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

/// Reasons that any ability or effect can be refused for.
pub mod refusal {
    use super::Refusal;

    /// The actor does not have the ability's genre.
    pub const WRONG_GENRE: Refusal = Refusal("wrong-genre");
    /// The ability was used too recently.
    pub const COOLDOWN: Refusal = Refusal("cooldown");
    /// An attribute is lower than the cost.
    pub const CANNOT_AFFORD: Refusal = Refusal("cannot-afford");
    /// The actor lacks a required tag.
    pub const MISSING_TAG: Refusal = Refusal("missing-tag");
    /// The actor has a blocking tag.
    pub const BLOCKED_BY_TAG: Refusal = Refusal("blocked-by-tag");
    /// The actor has no ability of that name.
    pub const UNKNOWN_ABILITY: Refusal = Refusal("unknown-ability");
    /// A cost or a modifier names an attribute that the actor does not have.
    pub const UNKNOWN_ATTRIBUTE: Refusal = Refusal("unknown-attribute");
    /// The effect is active, and does not stack.
    pub const ALREADY_ACTIVE: Refusal = Refusal("already-active");
    /// The actor has 64 active effects.
    pub const TOO_MANY_EFFECTS: Refusal = Refusal("too-many-effects");
}

/// Tuning of an ability. One that is named like a built-in action sets the terms of that action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AbilityDefinition {
    /// What it is activated by.
    pub name: Name,
    /// The genre that an actor needs. With `None` any actor can use it, unless it is a built-in
    /// action that has a genre of its own.
    pub genre: Option<Name>,
    /// What each use takes from which attribute.
    pub costs: Vec<(Name, f32)>,
    /// The time from one use to the next.
    pub cooldown_seconds: f32,
    /// How long the actor has the granted tags.
    pub duration_seconds: f32,
    /// The actor needs all of these.
    pub required_tags: Vec<Name>,
    /// The actor may have none of these.
    pub blocking_tags: Vec<Name>,
    /// Tags that the actor has for the duration.
    pub granted_tags: Vec<Name>,
    /// Applied to the actor at each use.
    pub effects: Vec<Checked<EffectDefinition>>,
    /// Whether a tick stops for the game's own code at each of its [`Hook`](crate::Hook)s.
    pub has_hooks: bool,
    /// Whether it is asked for in every tick in which it is not under way, and its terms are met. No refusal is reported.
    #[serde(default, deserialize_with = "crate::envelope::added")]
    pub is_automatic: bool,
}

impl AbilityDefinition {
    /// A free ability that does nothing yet.
    pub fn new(name: impl Into<Name>) -> Self {
        Self {
            name: name.into(),
            genre: None,
            costs: Vec::new(),
            cooldown_seconds: 0.0,
            duration_seconds: 0.0,
            required_tags: Vec::new(),
            blocking_tags: Vec::new(),
            granted_tags: Vec::new(),
            effects: Vec::new(),
            has_hooks: false,
            is_automatic: false,
        }
    }
}

impl Validate for AbilityDefinition {
    fn validate(&self) -> Result<(), Invalid> {
        self.name.validate("name")?;
        self.genre
            .iter()
            .try_for_each(|genre| genre.validate("genre"))?;
        limits::list("costs", &self.costs)?;
        limits::distinct("costs", self.costs.iter().map(|(name, _)| name))?;
        for (attribute, cost) in &self.costs {
            attribute.validate("costs")?;
            limits::range(attribute.as_str(), *cost, 0.0..=*limits::AMOUNT.end())
                .map_err(|e| e.within("costs"))?;
        }
        limits::range("cooldown_seconds", self.cooldown_seconds, limits::SECONDS)?;
        limits::range("duration_seconds", self.duration_seconds, limits::SECONDS)?;
        limits::names("required_tags", &self.required_tags)?;
        limits::names("blocking_tags", &self.blocking_tags)?;
        limits::names("granted_tags", &self.granted_tags)?;
        limits::list("effects", &self.effects)
    }
}

/// A built-in action. It is free, unless the actor has an ability of the same name.
pub struct Action {
    /// What refusals and abilities call it.
    pub name: Name,
    /// The genre that it belongs to.
    pub genre: Option<Name>,
}

/// What an actor is allowed to do.
#[derive(Clone, Copy)]
pub struct Repertoire<'a> {
    /// The genres that it takes part in.
    pub genres: &'a [Name],
    /// Its abilities.
    pub abilities: &'a [Checked<AbilityDefinition>],
}

/// Tags that follow from other state, such as being crouched, and so are never stored.
#[derive(Clone, Copy)]
pub struct DerivedTags {
    /// Every such tag.
    pub table: &'static [Name],
    /// Bit `n` says that the actor has `table[n]`.
    pub bits: u128,
}

impl DerivedTags {
    /// The tags that hold.
    pub fn tags(self) -> impl Iterator<Item = &'static Name> {
        let mut bits = self.bits;
        std::iter::from_fn(move || {
            let tag = self.table.get(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(tag)
        })
    }
}

impl Repertoire<'_> {
    /// The ability of this name.
    #[inline]
    pub fn find(&self, name: &Name) -> Option<&Checked<AbilityDefinition>> {
        self.abilities.iter().find(|ability| ability.name == *name)
    }
}

/// Decides whether one actor may act, and makes it pay.
pub struct Gate<'a> {
    /// The actor's attributes, tags and cooldowns.
    pub stats: &'a mut Stats,
    /// Its genres and abilities.
    pub repertoire: Repertoire<'a>,
    /// Its derived tags.
    pub status: DerivedTags,
}

impl Gate<'_> {
    /// Whether the actor has a tag that matches `query`.
    pub fn has_tag(&self, query: &Name) -> bool {
        self.stats.has_tag(query) || self.status.tags().any(|tag| tag.matches(query))
    }

    /// Whether an action that has begun may go on: its genre and tags still allow it.
    #[inline]
    pub fn sustain(&self, action: &Action) -> Result<(), Refusal> {
        let ability = self.repertoire.find(&action.name);
        let genre = ability
            .and_then(|ability| ability.genre.as_ref())
            .or(action.genre.as_ref());
        if genre.is_some_and(|genre| !self.repertoire.genres.contains(genre)) {
            return Err(refusal::WRONG_GENRE);
        }
        let Some(ability) = ability else {
            return Ok(());
        };
        if ability.blocking_tags.iter().any(|tag| self.has_tag(tag)) {
            Err(refusal::BLOCKED_BY_TAG)
        } else if !ability.required_tags.iter().all(|tag| self.has_tag(tag)) {
            Err(refusal::MISSING_TAG)
        } else {
            Ok(())
        }
    }

    /// Whether an action may begin.
    pub fn check(&self, action: &Action) -> Result<(), Refusal> {
        self.sustain(action)?;
        let Some(ability) = self.repertoire.find(&action.name) else {
            return Ok(());
        };
        if self.stats.cooldown(&ability.name) > 0.0 {
            return Err(refusal::COOLDOWN);
        }
        for (attribute, cost) in &ability.costs {
            let definition = self
                .stats
                .attributes()
                .find(|known| known.name == *attribute);
            let (definition, base) = definition
                .zip(self.stats.base(attribute))
                .ok_or(refusal::UNKNOWN_ATTRIBUTE)?;
            if base - cost < definition.minimum {
                return Err(refusal::CANNOT_AFFORD);
            }
        }
        ability
            .effects
            .iter()
            .try_for_each(|effect| self.stats.check_effect(effect))
    }

    /// Begins an action: takes its costs, starts its cooldown and applies its effects.
    pub fn begin(&mut self, action: &Action) -> Result<(), Refusal> {
        self.check(action)?;
        let Some(ability) = self.repertoire.find(&action.name) else {
            return Ok(());
        };
        for (attribute, cost) in &ability.costs {
            self.stats.update(attribute, |value| value - cost);
        }
        self.stats.start(ability);
        for effect in &ability.effects {
            // Each passed alone above. One can only fail now by repeating an earlier one of the list.
            let _ = self.stats.apply(effect, None);
        }
        Ok(())
    }
}
