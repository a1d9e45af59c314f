//! Bodies of the level that take damage and break.

use flank_combat::Damage;
use flank_core::{Checked, Invalid, Key, Keyed, Validate, check_fields, limits};
use serde::{Deserialize, Serialize};

use super::Kernel;
use crate::{CommandError, Event};

slotmap::new_key_type! {
    pub(super) struct PropId;
}

pub(super) type Props = Keyed<PropId, Prop>;

/// Tuning of a prop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PropDefinition {
    /// Its health when whole.
    pub max_health: f32,
    /// Taken off each hit, less the hit's piercing.
    pub armor: f32,
    /// Whether its body stops nothing once it is broken.
    pub vanishes: bool,
}

impl Default for PropDefinition {
    fn default() -> Self {
        Self {
            max_health: 100.0,
            armor: 0.0,
            vanishes: true,
        }
    }
}

impl Validate for PropDefinition {
    fn validate(&self) -> Result<(), Invalid> {
        check_fields!(self, 0.001..=*limits::AMOUNT.end() => max_health);
        check_fields!(self, 0.0..=*limits::AMOUNT.end() => armor);
        Ok(())
    }
}

/// The health of the body that has the same key.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Prop {
    #[doc(hidden)]
    pub definition: Checked<PropDefinition>,
    health: f32,
}

impl Prop {
    pub(super) fn new(definition: Checked<PropDefinition>) -> Self {
        Self {
            health: definition.max_health,
            definition,
        }
    }

    /// It is broken at 0.
    pub fn health(&self) -> f32 {
        self.health
    }

    pub(super) fn check_stored(&self) -> Result<(), Invalid> {
        limits::range("health", self.health, 0.0..=self.definition.max_health)
    }
}

impl Kernel {
    /// A prop.
    pub fn prop(&self, key: &Key) -> Option<&Prop> {
        self.props.get(self.props.id(key)?)
    }

    /// Every prop, in key order.
    pub fn props(&self) -> impl ExactSizeIterator<Item = (&Key, &Prop)> {
        self.props.iter().map(|(_, key, prop)| (key, prop))
    }

    /// Makes a body solid or not, as its prop says.
    pub(super) fn match_prop(&mut self, key: &Key) {
        let is_gone = self
            .prop(key)
            .is_some_and(|prop| prop.health <= 0.0 && prop.definition.vanishes);
        self.level.set_solid(key, !is_gone);
    }

    pub(super) fn set_prop(
        &mut self,
        key: Key,
        definition: Option<Checked<PropDefinition>>,
    ) -> Result<(), CommandError> {
        if let Some(definition) = definition {
            super::commands::check_room("the number of props", &key, self.props.ids().len())?;
            let mut prop = Prop::new(definition);
            let hurt = self
                .prop(&key)
                .filter(|old| old.health < old.definition.max_health);
            prop.health = hurt.map_or(prop.health, |old| old.health.min(prop.health));
            self.props.insert(key.clone(), prop);
        } else {
            self.props
                .remove(&key)
                .ok_or_else(|| CommandError::unknown("prop", &key))?;
        }
        self.match_prop(&key);
        Ok(())
    }

    #[doc(hidden)]
    pub fn set_prop_health(&mut self, key: &Key, health: f32) -> Result<(), CommandError> {
        limits::range("health", health, 0.0..=*limits::AMOUNT.end())?;
        let prop = self
            .props
            .id(key)
            .and_then(|id| self.props.get_mut(id))
            .ok_or_else(|| CommandError::unknown("prop", key))?;
        prop.health = health.min(prop.definition.max_health);
        self.match_prop(key);
        Ok(())
    }

    /// Returns what the prop took and whether that broke it, or `None` if the body is no whole prop.
    #[doc(hidden)]
    pub fn hurt_prop(&mut self, key: &Key, damage: impl FnOnce() -> Damage) -> Option<(f32, bool)> {
        let prop = self
            .props
            .id(key)
            .and_then(|id| self.props.get_mut(id))
            .filter(|prop| prop.health > 0.0)?;
        let mut damage = damage();
        damage.amount = damage.after_armor(prop.definition.armor);
        prop.health = (prop.health - damage.amount).max(0.0);
        let outcome = (damage.amount, prop.health <= 0.0);
        self.events
            .push(Event::PropDamaged(key.clone(), damage.clone()));
        if outcome.1 {
            self.events.push(Event::PropBroken(key.clone(), damage));
            self.match_prop(key);
        }
        Some(outcome)
    }
}
