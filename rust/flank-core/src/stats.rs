//! An actor's attributes, tags, effects and ability timers.

use serde::{Deserialize, Serialize};

use crate::effect::ActiveEffect;
use crate::hook::{Due, DueHook, Hook};
use crate::{
    AbilityDefinition, AttributeDefinition, Checked, EffectDefinition, EffectKind, Invalid, Key,
    Name, Operation, Refusal, Stacking, TickRate, Timer, Validate, limits, refusal,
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
        if std::mem::take(&mut self.active).is_running() {
            due.0
                .retain(|due| due.hook != Hook::AbilityTick || due.name != self.ability.name);
            due.of_ability(Hook::AbilityEnd, &self.ability);
        }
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

    /// Returns to the initial values, with no effects, cooldowns or hooks that are due. Loose tags stay.
    pub fn reset(&mut self) {
        for Attribute { definition, base } in &mut self.attributes {
            *base = definition.clamp(definition.initial);
        }
        self.end_effects();
        self.uses.clear();
        self.due.0.clear();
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

    /// Shows the tags that another machine has worked out, with nothing running here.
    pub fn mimic(&mut self, mut tags: Vec<Name>) {
        self.reset();
        tags.sort();
        tags.dedup();
        self.tags = tags;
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
    pub fn apply(
        &mut self,
        effect: &Checked<EffectDefinition>,
        source: Option<Key>,
    ) -> Result<(), Refusal> {
        self.check_effect(effect)?;
        if effect.kind == EffectKind::Instant {
            modify(&mut self.attributes, effect);
            self.due
                .of_effect(Hook::EffectStart, effect, source.as_ref());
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
                (active.definition, active.source) = (effect.clone(), source);
            }
            _ => {
                self.due
                    .of_effect(Hook::EffectStart, effect, source.as_ref());
                self.effects.push(ActiveEffect::new(effect.clone(), source));
            }
        }
        Ok(())
    }

    /// Ends every effect of this name.
    pub fn remove_effect(&mut self, name: &Name) {
        self.end_effects_if(|effect| effect.name == *name);
    }

    fn end_effects_if(&mut self, ends: impl Fn(&EffectDefinition) -> bool) {
        for ended in self
            .effects
            .extract_if(.., |effect| ends(&effect.definition))
        {
            self.due
                .of_effect(Hook::EffectEnd, &ended.definition, ended.source.as_ref());
        }
    }

    /// Ends every effect, and the duration of every ability. Cooldowns go on.
    pub fn end_effects(&mut self) {
        self.end_effects_if(|_| true);
        self.end_abilities_if(|_| true);
    }

    /// Ends the duration of the abilities whose names pass a test.
    pub fn end_abilities_if(&mut self, ends: impl Fn(&Name) -> bool) {
        self.uses
            .iter_mut()
            .filter(|used| ends(&used.ability.name))
            .for_each(|used| used.cut_short(&mut self.due));
    }

    /// Hands over the hooks that are due.
    #[inline]
    #[doc(hidden)]
    pub fn take_hooks(&mut self, take: impl FnMut(DueHook)) {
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

    /// Whether an ability's duration is under way.
    pub fn is_active(&self, ability: &Name) -> bool {
        let mut uses = self.uses.iter();
        uses.any(|used| used.ability.name == *ability && used.active.is_running())
    }

    pub(crate) fn start(&mut self, ability: &Checked<AbilityDefinition>) {
        for mut earlier in self
            .uses
            .extract_if(.., |used| used.ability.name == ability.name)
        {
            earlier.cut_short(&mut self.due);
        }
        self.due.of_ability(Hook::Activate, ability);
        if Timer::new(ability.duration_seconds).is_running() {
            self.due.of_ability(Hook::AbilityTick, ability);
        }
        let cooldown = Timer::new(ability.cooldown_seconds);
        let active = Timer::new(ability.duration_seconds);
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

    /// Advances effects and cooldowns one tick. Returns who applied the last effect that lowered `watched`.
    pub fn step(&mut self, rate: TickRate, watched: &Name) -> Option<Key> {
        let level = |attributes: &[Attribute]| {
            attributes
                .iter()
                .find(|attribute| attribute.definition.name == *watched)
                .map(|attribute| attribute.base)
        };
        let mut culprit = None;
        self.effects.retain_mut(|effect| {
            for _ in 0..effect.step(rate) {
                let before = level(&self.attributes);
                modify(&mut self.attributes, &effect.definition);
                if level(&self.attributes) < before {
                    culprit.clone_from(&effect.source);
                }
                self.due.of_effect(
                    Hook::EffectPeriod,
                    &effect.definition,
                    effect.source.as_ref(),
                );
            }
            if effect.is_over() {
                self.due
                    .of_effect(Hook::EffectEnd, &effect.definition, effect.source.as_ref());
            }
            !effect.is_over()
        });
        self.uses.retain_mut(|used| {
            used.cooldown.step(rate);
            if used.active.step(rate) {
                self.due.of_ability(Hook::AbilityEnd, &used.ability);
            } else if used.active.is_running() {
                self.due.of_ability(Hook::AbilityTick, &used.ability);
            }
            used.cooldown.is_running() || used.active.is_running()
        });
        culprit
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
