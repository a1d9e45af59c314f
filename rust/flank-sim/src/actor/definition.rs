//! Tuning of an actor.

use flank_combat::{AimDefinition, CoverDefinition, WeaponDefinition};
use flank_core::{
    AbilityDefinition, AttributeDefinition, Checked, Invalid, Name, Repertoire, Validate, Value,
    check_fields, check_slots, limits,
};
use flank_world::{Hitbox, MotorDefinition, RootMotion};
use serde::{Deserialize, Serialize};

use super::components::Tunings;
use crate::attribute::*;
use crate::genre;

/// What an actor is made of. The default stands where it is put, and can be shot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ActorDefinition {
    /// Its side.
    pub team: i32,
    /// Its health at spawn, and the most that it can have.
    pub max_health: f32,
    /// Its armor at spawn.
    pub armor: f32,
    /// The genres whose attributes it has and whose abilities it can use.
    pub genres: Vec<Name>,
    /// A game's own attributes. One with a built-in name replaces that attribute.
    pub attributes: Vec<AttributeDefinition>,
    /// A game's own abilities, and the terms of built-in actions.
    pub abilities: Vec<Checked<AbilityDefinition>>,
    /// The state that its hooks keep, each with its initial value, which fixes its type.
    pub slots: Vec<(Name, Value)>,
    /// The game's own controls, each with its initial value: a bool, an int, a float or a vector.
    /// They have up to 12 numbers in all. See [`Kernel::set_intent_field`](crate::Kernel::set_intent_field).
    pub intent_fields: Vec<(Name, Value)>,
    /// The paths that abilities, by their names, drive it along.
    pub root_motions: Vec<(Name, Checked<RootMotion>)>,
    /// The name of the rig that has its body's hitboxes. See [`Command::SetRig`](crate::Command::SetRig).
    pub rig: Option<Name>,
    /// Beside its rig's. With neither it has a human's.
    pub hitboxes: Vec<Hitbox>,
    /// With none it is moved from outside, by [`Change::Follow`](crate::Change::Follow).
    pub motor: Option<MotorDefinition>,
    /// With none it cannot raise sights.
    pub aim: Option<AimDefinition>,
    /// With none it cannot take cover or lean.
    pub cover: Option<CoverDefinition>,
    /// Its weapons by name. It starts with the first in hand.
    pub weapons: Vec<(Name, Checked<WeaponDefinition>)>,
    /// The name of the scene that draws it, if it was spawned from one.
    pub prefab: Option<Name>,
    /// The tuning of its components. See [`ActorDefinition::with`].
    pub(crate) components: Tunings,
    /// Set once pickups have changed its weapons. Whoever shows it then follows this list, and not a scene's.
    pub is_rearmed: bool,
}

impl Default for ActorDefinition {
    fn default() -> Self {
        Self {
            team: 0,
            max_health: 100.0,
            armor: 0.0,
            genres: vec![genre::TACTICAL],
            attributes: Vec::new(),
            abilities: Vec::new(),
            slots: Vec::new(),
            intent_fields: Vec::new(),
            root_motions: Vec::new(),
            rig: None,
            hitboxes: Vec::new(),
            motor: None,
            aim: None,
            cover: None,
            weapons: Vec::new(),
            prefab: None,
            components: Tunings::default(),
            is_rearmed: false,
        }
    }
}

impl ActorDefinition {
    /// The measures of its body, which it has with or without a motor.
    #[inline]
    #[doc(hidden)]
    pub fn body(&self) -> &MotorDefinition {
        self.motor.as_ref().unwrap_or(&MotorDefinition::HUMAN)
    }

    #[inline]
    pub(crate) fn repertoire(&self) -> Repertoire<'_> {
        Repertoire {
            genres: &self.genres,
            abilities: &self.abilities,
        }
    }

    /// Its own slots, and then those that its weapons add.
    #[inline]
    pub(crate) fn all_slots(&self) -> impl Iterator<Item = &(Name, Value)> {
        let added = || self.weapons.iter().flat_map(|(_, weapon)| &weapon.slots);
        let new = added().enumerate().filter(move |(place, (name, _))| {
            let mut earlier = self.slots.iter().chain(added().take(*place));
            earlier.all(|(other, _)| other != name)
        });
        self.slots.iter().chain(new.map(|(_, slot)| slot))
    }

    /// Refuses a slot that a weapon declares with another type than it already has.
    fn check_weapon_slots(&self) -> Result<(), Invalid> {
        for (name, value) in self.weapons.iter().flat_map(|(_, weapon)| &weapon.slots) {
            let first = self.all_slots().find(|(other, _)| other == name);
            if let Some((_, first)) = first.filter(|(_, first)| first.kind() != value.kind()) {
                return Err(Invalid::new(name.as_str(), value.kind(), first.kind()).within("slots"));
            }
        }
        Ok(())
    }

    /// The names of the attributes of every genre.
    #[doc(hidden)]
    pub fn built_in_attributes() -> Vec<Name> {
        let genres = inventory::iter::<AttributeSet>().map(|set| set.genre.clone());
        let actor = Self {
            genres: genres.chain([genre::TACTICAL]).collect(),
            ..Self::default()
        };
        let attributes = actor.all_attributes().into_iter();
        attributes.map(|attribute| attribute.name).collect()
    }

    /// Every attribute that it has, the most used first.
    pub(crate) fn all_attributes(&self) -> Vec<AttributeDefinition> {
        let new = |name: Name, initial, maximum| AttributeDefinition::new(name, initial, maximum);
        let mut all = vec![
            new(HEALTH, self.max_health, self.max_health),
            new(MOVE_SPEED, 1.0, 10.0),
            new(ARMOR, self.armor, *limits::AMOUNT.end()),
        ];
        if self.genres.contains(&genre::TACTICAL) {
            all.extend([
                new(SUPPRESSION, 0.0, 100.0),
                new(STAMINA, 100.0, 100.0),
                new(AIM_TIME, 1.0, 100.0),
            ]);
        }
        let sets = inventory::iter::<AttributeSet>();
        let mut sets: Vec<_> = sets
            .filter(|set| self.genres.contains(&set.genre))
            .collect();
        sets.sort_by_key(|set| &set.genre);
        all.extend(sets.iter().flat_map(|set| (set.attributes)()));
        for (_, weapon) in &self.weapons {
            let name = weapon.reserve_attribute();
            let rounds = weapon.starting_reserve as f32;
            match all.iter_mut().find(|known| known.name == name) {
                Some(known) => known.initial = known.initial.max(rounds),
                None => all.push(new(name, rounds, WeaponDefinition::ROUNDS as f32)),
            }
        }
        for own in &self.attributes {
            match all.iter_mut().find(|known| known.name == own.name) {
                Some(known) => *known = own.clone(),
                None => all.push(own.clone()),
            }
        }
        all
    }
}

/// The attributes that actors of a [genre](ActorDefinition::genres) have. A genre's crate submits one to `inventory`.
#[doc(hidden)]
pub struct AttributeSet {
    pub genre: Name,
    pub attributes: fn() -> Vec<AttributeDefinition>,
}

inventory::collect!(AttributeSet);

fn validate_each<'a, T: Validate + 'a>(
    field: &str,
    items: impl IntoIterator<Item = &'a T>,
) -> Result<(), Invalid> {
    items
        .into_iter()
        .try_for_each(T::validate)
        .map_err(|error| error.within(field))
}

impl Validate for ActorDefinition {
    fn validate(&self) -> Result<(), Invalid> {
        check_fields!(self, 0.001..=*limits::AMOUNT.end() => max_health);
        check_fields!(self, 0.0..=*limits::AMOUNT.end() => armor);
        limits::names("genres", &self.genres)?;
        limits::list("attributes", &self.attributes)?;
        limits::list("abilities", &self.abilities)?;
        limits::list("hitboxes", &self.hitboxes)?;
        limits::list("weapons", &self.weapons)?;
        limits::distinct("attributes", self.attributes.iter().map(|own| &own.name))?;
        limits::distinct("abilities", self.abilities.iter().map(|own| &own.name))?;
        limits::distinct("weapons", self.weapons.iter().map(|(name, _)| name))?;
        limits::list("root_motions", &self.root_motions)?;
        check_slots(&self.slots)?;
        self.check_weapon_slots()?;
        super::fields::validate(&self.intent_fields)?;
        validate_each("attributes", &self.attributes)?;
        validate_each("hitboxes", &self.hitboxes)?;
        validate_each("motor", &self.motor)?;
        validate_each("aim", &self.aim)?;
        self.components.check()?;
        validate_each("cover", &self.cover)
    }
}
