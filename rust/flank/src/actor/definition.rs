//! Tuning of an actor.

use std::sync::LazyLock;

use flank_combat::{
    AimDefinition, CoverDefinition, GearDefinition, Occupant, Revival, WeaponDefinition,
};
use flank_core::{
    AbilityDefinition, AttributeDefinition, Checked, Invalid, Name, Repertoire, Validate,
    check_fields, limits,
};
use flank_tactics::SpecialistDefinition;
use flank_world::{Hitbox, MotorDefinition};
use serde::{Deserialize, Serialize};

use crate::stealth::{Disguise, GuardDefinition, InfiltratorDefinition, PerceptionDefinition};
use crate::{RootMotion, Value, attribute::*, genre};

/// What an actor is made of. The default stands where it is put, and can be shot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// They have up to 12 numbers in all. See [`Sim::set_intent_field`](crate::Sim::set_intent_field).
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
    /// Its senses, with which it watches its enemies.
    pub perception: Option<PerceptionDefinition>,
    /// With this it patrols, searches and fights by itself.
    pub guard: Option<GuardDefinition>,
    /// Its takedowns and marks.
    pub infiltrator: Option<InfiltratorDefinition>,
    /// What it wears at first, which others can take.
    pub disguise: Option<Checked<Disguise>>,
    /// How it carries out orders. Without this it has the defaults.
    pub specialist: Option<Checked<SpecialistDefinition>>,
    /// Its gadgets. With this it also takes pickups, kicks doors, revives and cuffs.
    pub gear: Option<GearDefinition>,
    /// With this it goes down before it dies.
    pub revival: Option<Revival>,
    /// With this it can give up, or is a hostage.
    pub occupant: Option<Occupant>,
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
            perception: None,
            guard: None,
            infiltrator: None,
            disguise: None,
            specialist: None,
            gear: None,
            revival: None,
            occupant: None,
            is_rearmed: false,
        }
    }
}

impl ActorDefinition {
    /// An actor who moves, aims and takes cover, with the default rifle under the name `rifle`.
    pub fn soldier() -> Self {
        Self {
            motor: Some(MotorDefinition::HUMAN),
            aim: Some(AimDefinition::default()),
            cover: Some(CoverDefinition::default()),
            weapons: vec![("rifle".into(), Checked::default())],
            ..Self::default()
        }
    }

    /// A soldier of team 1, with senses and a mind of his own.
    pub fn sentry() -> Self {
        Self {
            team: 1,
            perception: Some(PerceptionDefinition::default()),
            guard: Some(GuardDefinition::default()),
            ..Self::soldier()
        }
    }

    /// A soldier with the footsteps, attributes and moves of stealth.
    pub fn spy() -> Self {
        let mut motor = MotorDefinition::HUMAN;
        motor.footsteps = flank_world::Footsteps::STEALTH;
        Self {
            genres: vec![genre::TACTICAL, genre::STEALTH],
            motor: Some(motor),
            infiltrator: Some(InfiltratorDefinition::default()),
            ..Self::soldier()
        }
    }

    /// Its takedowns and the like. One without its own can still be ordered to use the defaults.
    pub(crate) fn kit(&self) -> &InfiltratorDefinition {
        static USUAL: LazyLock<InfiltratorDefinition> = LazyLock::new(Default::default);
        self.infiltrator.as_ref().unwrap_or_else(|| &USUAL)
    }

    /// Adds the [presets](crate::gear::Gadget::preset) of these names to its gear, which it gets if it has none.
    pub fn with_gadgets(mut self, presets: &[&str]) -> Result<Self, Invalid> {
        let gadgets = &mut self.gear.get_or_insert_default().gadgets;
        for name in presets {
            let preset = crate::gear::Gadget::preset(name)
                .ok_or_else(|| Invalid::new("a gadget", name, "one of Gadget::PRESETS"))?;
            gadgets.push(Checked::new(preset)?);
        }
        Ok(self)
    }

    pub(crate) fn tools(&self) -> &GearDefinition {
        static USUAL: LazyLock<GearDefinition> = LazyLock::new(Default::default);
        self.gear.as_ref().unwrap_or_else(|| &USUAL)
    }

    pub(crate) fn skills(&self) -> &SpecialistDefinition {
        static USUAL: LazyLock<SpecialistDefinition> = LazyLock::new(Default::default);
        self.specialist.as_deref().unwrap_or_else(|| &USUAL)
    }

    /// The measures of its body, which it has with or without a motor.
    #[inline]
    pub(crate) fn body(&self) -> &MotorDefinition {
        self.motor.as_ref().unwrap_or(&MotorDefinition::HUMAN)
    }

    #[inline]
    pub(crate) fn repertoire(&self) -> Repertoire<'_> {
        Repertoire {
            genres: &self.genres,
            abilities: &self.abilities,
        }
    }

    /// Every attribute that it has, the most used first.
    pub(crate) fn all_attributes(&self) -> Vec<AttributeDefinition> {
        let new = |name: Name, initial, maximum| AttributeDefinition::new(name, initial, maximum);
        let mut all = vec![
            new(HEALTH, self.max_health, self.max_health),
            new(MOVE_SPEED, 1.0, 10.0),
            new(ARMOR, self.armor, *limits::AMOUNT.end()),
        ];
        let sets = [
            (
                genre::TACTICAL,
                vec![
                    new(SUPPRESSION, 0.0, 100.0),
                    new(STAMINA, 100.0, 100.0),
                    new(AIM_TIME, 1.0, 100.0),
                ],
            ),
            (
                genre::STEALTH,
                vec![
                    new(DETECTION, 1.0, 100.0),
                    new(DISGUISE, 0.0, 1.0),
                    new(NOISE, 1.0, 100.0),
                ],
            ),
            (
                genre::TACTICS,
                vec![new(ACTION_POINTS, 4.0, 4.0), new(VISION, 1.0, 100.0)],
            ),
        ];
        all.extend(
            sets.into_iter()
                .filter(|(genre, _)| self.genres.contains(genre))
                .flat_map(|(_, set)| set),
        );
        for (_, weapon) in &self.weapons {
            let (name, rounds) = (weapon.reserve_attribute(), weapon.starting_reserve as f32);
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

fn validate_each<'a, T: Validate + 'a>(
    field: &str,
    items: impl IntoIterator<Item = &'a T>,
) -> Result<(), Invalid> {
    items
        .into_iter()
        .try_for_each(T::validate)
        .map_err(|error| error.within(field))
}

pub(crate) fn check_slots(slots: &[(Name, Value)]) -> Result<(), Invalid> {
    limits::list("slots", slots)?;
    limits::distinct("slots", slots.iter().map(|(name, _)| name))?;
    slots.iter().try_for_each(|(name, value)| {
        name.validate("slots")?;
        value
            .validate()
            .map_err(|error| error.renamed(name.as_str()).within("slots"))
    })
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
        super::fields::validate(&self.intent_fields)?;
        validate_each("attributes", &self.attributes)?;
        validate_each("hitboxes", &self.hitboxes)?;
        validate_each("motor", &self.motor)?;
        validate_each("aim", &self.aim)?;
        validate_each("perception", &self.perception)?;
        validate_each("guard", &self.guard)?;
        validate_each("infiltrator", &self.infiltrator)?;
        validate_each("gear", &self.gear)?;
        self.gear
            .iter()
            .try_for_each(GearDefinition::check_budget)?;
        validate_each("revival", &self.revival)?;
        validate_each("occupant", &self.occupant)?;
        validate_each("cover", &self.cover)
    }
}
