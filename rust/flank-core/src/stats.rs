//! An actor's attributes, tags, effects and ability timers.

use serde::{Deserialize, Serialize};

use crate::effect::ActiveEffect;
use crate::hook::{Due, Hook};
use crate::{
    AbilityDefinition, AttributeDefinition, Checked, EffectDefinition, EffectKind, Invalid, Name,
    Operation, Refusal, Stacking, TickRate, Timer, Validate, limits, refusal,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Attribute {
    definition: AttributeDefinition,
    /// The value before timed effects.
    base: f32,
}

/// An ability that was used lately.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Use {
    ability: Checked<AbilityDefinition>,
    cooldown: Timer,
    active: Timer,
}

impl Use {
    fn cut_short(&mut self, due: &mut Due) {
        let was_active = std::mem::take(&mut self.active).is_running();
        due.add(
            self.ability.has_hooks && was_active,
            Hook::AbilityEnd,
            &self.ability.name,
        );
    }
}

/// What a save, a snapshot or a rollback holds of an actor's numbers and tags.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stats {
    attributes: Vec<Attribute>,
    /// Sorted, so that the order of adding them leaves no trace in the hash.
    tags: Vec<Name>,
    effects: Vec<ActiveEffect>,
    uses: Vec<Use>,
    due: Due,
}

impl Clone for Stats {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        let Self {
            attributes,
            tags,
            effects,
            uses,
            due,
        } = source;
        self.due.0.clone_from(&due.0);
        self.attributes.clone_from(attributes);
        self.tags.clone_from(tags);
        self.effects.clone_from(effects);
        self.uses.clone_from(uses);
    }
}

impl Stats {
    /// Takes on a set of attributes. Those that it had keep their values, within the new bounds.
    pub fn declare(&mut self, definitions: impl IntoIterator<Item = AttributeDefinition>) {
        let declare = |definition: AttributeDefinition| {
            let base = definition.clamp(self.base(&definition.name).unwrap_or(definition.initial));
            Attribute { definition, base }
        };
        self.attributes = definitions.into_iter().map(declare).collect();
    }

    /// Returns to the initial values, with no effects and no cooldowns. Loose tags stay.
    pub fn reset(&mut self) {
        for Attribute { definition, base } in &mut self.attributes {
            *base = definition.clamp(definition.initial);
        }
        self.end_effects();
        self.uses.clear();
    }

    #[inline]
    fn find(&self, name: &Name) -> Option<&Attribute> {
        self.attributes
            .iter()
            .find(|attribute| attribute.definition.name == *name)
    }

    /// The attributes that exist.
    pub fn attributes(&self) -> impl Iterator<Item = &AttributeDefinition> {
        self.attributes
            .iter()
            .map(|attribute| &attribute.definition)
    }

    /// The value before timed effects.
    #[inline]
    pub fn base(&self, name: &Name) -> Option<f32> {
        self.find(name).map(|attribute| attribute.base)
    }

    /// The value under timed effects: sums first, then products, and the latest override wins.
    #[inline]
    pub fn value(&self, name: &Name) -> Option<f32> {
        let attribute = self.find(name)?;
        Some(if self.effects.is_empty() {
            attribute.base
        } else {
            self.modified(attribute)
        })
    }

    fn modified(&self, attribute: &Attribute) -> f32 {
        let timed = self
            .effects
            .iter()
            .filter(|effect| effect.definition.kind == EffectKind::Timed);
        let modifiers = timed.flat_map(|effect| &effect.definition.modifiers);
        let mut value = attribute.base;
        for operation in [Operation::Add, Operation::Multiply, Operation::Override] {
            value = modifiers
                .clone()
                .filter(|m| m.operation == operation && m.attribute == attribute.definition.name)
                .fold(value, |value, modifier| modifier.apply(value));
        }
        attribute.definition.clamp(value)
    }

    /// Changes the base value, within its bounds. Returns whether the attribute exists.
    #[inline]
    pub fn update(&mut self, name: &Name, change: impl FnOnce(f32) -> f32) -> bool {
        update(&mut self.attributes, name, change)
    }

    /// Whether a loose tag, an effect or an ability gives a tag that matches `query`.
    pub fn has_tag(&self, query: &Name) -> bool {
        self.tags().any(|tag| tag.matches(query))
    }

    /// Loose tags, then those of effects and active abilities. A tag can occur twice.
    pub fn tags(&self) -> impl Iterator<Item = &Name> {
        let of_effects = self
            .effects
            .iter()
            .flat_map(|effect| &effect.definition.granted_tags);
        let active = self.uses.iter().filter(|used| used.active.is_running());
        self.tags
            .iter()
            .chain(of_effects)
            .chain(active.flat_map(|used| &used.ability.granted_tags))
    }

    /// Adds or removes a loose tag.
    pub fn set_tag(&mut self, tag: &Name, present: bool) -> Result<(), Invalid> {
        tag.validate("tag")?;
        match (self.tags.binary_search(tag), present) {
            (Err(at), true) => {
                limits::count("the number of tags", self.tags.len() + 1, 0..=limits::LIST)?;
                self.tags.insert(at, tag.clone());
            }
            (Ok(at), false) => drop(self.tags.remove(at)),
            _ => {}
        }
        Ok(())
    }

    /// Why an effect would be refused.
    pub fn check_effect(&self, effect: &EffectDefinition) -> Result<(), Refusal> {
        let active = self.effects().any(|(other, _)| other.name == effect.name);
        if effect
            .modifiers
            .iter()
            .any(|modifier| self.find(&modifier.attribute).is_none())
        {
            Err(refusal::UNKNOWN_ATTRIBUTE)
        } else if effect.kind == EffectKind::Instant {
            Ok(())
        } else if active && effect.stacking == Stacking::Ignore {
            Err(refusal::ALREADY_ACTIVE)
        } else if self.effects.len() >= limits::LIST
            && (!active || effect.stacking == Stacking::Stack)
        {
            Err(refusal::TOO_MANY_EFFECTS)
        } else {
            Ok(())
        }
    }

    /// Applies an effect by its stacking rule.
    pub fn apply(&mut self, effect: &Checked<EffectDefinition>) -> Result<(), Refusal> {
        self.check_effect(effect)?;
        if effect.kind == EffectKind::Instant {
            modify(&mut self.attributes, effect);
            self.due
                .add(effect.has_hooks, Hook::EffectStart, &effect.name);
            return Ok(());
        }
        let copies = self
            .effects()
            .filter(|(other, _)| other.name == effect.name)
            .count();
        let same = self
            .effects
            .iter_mut()
            .filter(|active| active.definition.name == effect.name);
        let oldest = same.min_by(|a, b| a.life.left().total_cmp(&b.life.left()));
        match oldest {
            Some(active)
                if effect.stacking != Stacking::Stack || copies >= effect.max_stacks as usize =>
            {
                if effect.stacking != Stacking::Extend {
                    active.life = Timer::default();
                }
                active.life.extend(effect.duration_seconds);
                active.definition = effect.clone();
            }
            _ => {
                self.effects.push(ActiveEffect::new(effect.clone()));
                self.due
                    .add(effect.has_hooks, Hook::EffectStart, &effect.name);
            }
        }
        Ok(())
    }

    /// Ends every effect of this name.
    pub fn remove_effect(&mut self, name: &Name) {
        for ended in self
            .effects
            .extract_if(.., |effect| effect.definition.name == *name)
        {
            self.due
                .add(ended.definition.has_hooks, Hook::EffectEnd, name);
        }
    }

    /// Ends every effect, and the duration of every ability. Cooldowns go on.
    pub fn end_effects(&mut self) {
        for ended in self.effects.drain(..) {
            self.due.add(
                ended.definition.has_hooks,
                Hook::EffectEnd,
                &ended.definition.name,
            );
        }
        self.uses
            .iter_mut()
            .for_each(|used| used.cut_short(&mut self.due));
    }

    /// Hands over the hooks that are due.
    #[inline]
    pub fn take_hooks(&mut self, take: impl FnMut((Hook, Name))) {
        if !self.due.0.is_empty() {
            self.due.0.drain(..).for_each(take);
        }
    }

    /// The active effects, each with the seconds that it has left.
    pub fn effects(&self) -> impl Iterator<Item = (&EffectDefinition, f32)> {
        self.effects
            .iter()
            .map(|effect| (&*effect.definition, effect.life.left()))
    }

    /// Seconds until an ability can be used again.
    pub fn cooldown(&self, ability: &Name) -> f32 {
        let used = self.uses.iter().find(|used| used.ability.name == *ability);
        used.map_or(0.0, |used| used.cooldown.left())
    }

    pub(crate) fn start(&mut self, ability: &Checked<AbilityDefinition>) {
        for mut earlier in self
            .uses
            .extract_if(.., |used| used.ability.name == ability.name)
        {
            earlier.cut_short(&mut self.due);
        }
        self.due
            .add(ability.has_hooks, Hook::Activate, &ability.name);
        self.due.add(
            ability.has_hooks && Timer::new(ability.duration_seconds).is_running(),
            Hook::AbilityTick,
            &ability.name,
        );
        let (cooldown, active) = (
            Timer::new(ability.cooldown_seconds),
            Timer::new(ability.duration_seconds),
        );
        self.uses.push(Use {
            ability: ability.clone(),
            cooldown,
            active,
        });
    }

    /// Whether no effect and no cooldown is running, so that a tick changes nothing.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.effects.is_empty() && self.uses.is_empty()
    }

    /// Advances effects and cooldowns one tick.
    pub fn step(&mut self, rate: TickRate) {
        self.effects.retain_mut(|effect| {
            for _ in 0..effect.step(rate) {
                modify(&mut self.attributes, &effect.definition);
                self.due.add(
                    effect.definition.has_hooks,
                    Hook::EffectPeriod,
                    &effect.definition.name,
                );
            }
            self.due.add(
                effect.definition.has_hooks && effect.is_over(),
                Hook::EffectEnd,
                &effect.definition.name,
            );
            !effect.is_over()
        });
        self.uses.retain_mut(|used| {
            used.cooldown.step(rate);
            let (has_ended, ability) = (used.active.step(rate), &used.ability);
            self.due.add(
                ability.has_hooks && used.active.is_running(),
                Hook::AbilityTick,
                &ability.name,
            );
            self.due.add(
                ability.has_hooks && has_ended,
                Hook::AbilityEnd,
                &ability.name,
            );
            used.cooldown.is_running() || used.active.is_running()
        });
    }
}

#[inline]
fn update(attributes: &mut [Attribute], name: &Name, change: impl FnOnce(f32) -> f32) -> bool {
    let found = attributes
        .iter_mut()
        .find(|attribute| attribute.definition.name == *name);
    found
        .map(|Attribute { definition, base }| *base = definition.clamp(change(*base)))
        .is_some()
}

fn modify(attributes: &mut [Attribute], effect: &EffectDefinition) {
    for modifier in &effect.modifiers {
        update(attributes, &modifier.attribute, |value| {
            modifier.apply(value)
        });
    }
}

impl Validate for Stats {
    fn validate(&self) -> Result<(), Invalid> {
        limits::names("tags", &self.tags)?;
        limits::list("effects", &self.effects)?;
        self.attributes
            .iter()
            .try_for_each(|Attribute { definition, base }| {
                definition.validate()?;
                limits::range(
                    definition.name.as_str(),
                    *base,
                    definition.minimum..=definition.maximum,
                )
            })
    }
}
