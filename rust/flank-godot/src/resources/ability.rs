//! A game's own attributes and abilities.

use flank::{AbilityDefinition, AttributeDefinition, Checked, Invalid, Name, Validate};
use godot::prelude::*;

use super::{FlankEffect, Slots, Usage, build_all};
use crate::context::FlankContext;
use crate::convert::{ToSim, names};
use crate::lists::{AnyTable, Resources, Table};

/// The numbers of an attribute. Each is checked alone, since a file sets them in any order.
struct Numbers {
    initial: f32,
    minimum: f32,
    maximum: f32,
}

impl Validate for Numbers {
    fn validate(&self) -> Result<(), Invalid> {
        [
            ("initial", self.initial),
            ("minimum", self.minimum),
            ("maximum", self.maximum),
        ]
        .into_iter()
        .try_for_each(|(field, value)| {
            AttributeDefinition::new("any", value, 0.0)
                .validate()
                .map_err(|error| error.renamed(field))
        })
    }
}

flank_class! {
    /// A named number with bounds, for [member FlankActor.attributes].
    ///
    /// Every actor has `health`, `armor` and `move_speed` (a factor). The genre `tactical` adds
    /// `stamina`, `suppression` and `aim_time` (a factor), and each weapon adds `ammo.` and its
    /// ammo type. `stealth` adds `detection`, `disguise` and `noise` (a factor on footsteps).
    /// `tactics` adds `action_points` and `vision`.
    class FlankAttribute: Resource {
        #[init(val = Numbers { initial: 100.0, minimum: 0.0, maximum: 100.0 })]
        rules: Numbers,
        name: StringName,
        usage: Usage,
    }
    tuning {
        /// Words of letters, digits, `_` and `-`, joined by dots. A built-in name replaces that attribute.
        #[export]
        attribute_name: StringName => name;
        /// The value at spawn and respawn.
        #[export]
        initial: f32 => rules.initial;
        /// The lowest value.
        #[export]
        minimum: f32 => rules.minimum;
        /// The highest value.
        #[export]
        maximum: f32 => rules.maximum;
    }
}

impl FlankAttribute {
    pub fn build(&self) -> Result<AttributeDefinition, Invalid> {
        let numbers = self.usage.read(&self.rules);
        let mut attribute =
            AttributeDefinition::new(self.name.sim(), numbers.initial, numbers.maximum);
        attribute.minimum = numbers.minimum;
        attribute.validate().map(|()| attribute)
    }
}

flank_class! {
    /// Something that an actor can do, with a cost, a cooldown and conditions.
    ///
    /// List it in [member FlankActor.abilities], and use it with
    /// [method FlankActor.activate_ability]. One that is named `fire`, `reload`, `switch`, `aim`,
    /// `cover`, `lean`, `jump`, `sprint`, `stand`, `crouch` or `prone` sets the terms of that
    /// built-in action instead.
    ///
    /// A script on it can have the hooks `_can_activate`, `_activate`, `_tick` and `_end`. See [FlankContext].
    class FlankAbility: Resource {
        #[init(val = AbilityDefinition::new("ability"))]
        rules: AbilityDefinition,
        name: StringName,
        genre_name: StringName,
        prices: Dictionary<StringName, f32>,
        effect_slots: Slots<FlankEffect>,
        required: PackedStringArray,
        blocking: PackedStringArray,
        granted: PackedStringArray,
        declared: Dictionary<StringName, Variant>,
        motion: Option<Gd<super::FlankRootMotion>>,
        usage: Usage,
    }
    tuning {
        /// What it is activated by.
        #[export]
        ability_name: StringName => name;
        /// An actor without this genre is refused. Leave it empty to allow any.
        #[export]
        genre: StringName => genre_name;
        /// What each use takes from which attribute.
        #[export]
        costs: Table<f32> => prices;
        /// The time from one use to the next.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        cooldown_seconds: f32 => rules.cooldown_seconds;
        /// Whether it begins by itself whenever it is not under way and its terms are met. No refusal is reported.
        /// With `_can_activate` that makes a way of moving, such as a wall run.
        #[export]
        is_automatic: bool => rules.is_automatic;
        /// Applied to the actor at each use.
        #[export]
        effects: Resources<FlankEffect> => effect_slots;
        /// A path that each use drives the actor along.
        #[export]
        root_motion: Option<Gd<super::FlankRootMotion>> => motion;
        /// The state that its hooks keep. These join [member FlankActor.slots].
        #[export]
        slots: AnyTable => declared;
        /// The actor needs all of these.
        #[export_group(name = "Tags")]
        #[export]
        required_tags: PackedStringArray => required;
        /// The actor may have none of these.
        #[export]
        blocking_tags: PackedStringArray => blocking;
        /// The actor has these for [member duration_seconds] after each use.
        #[export]
        granted_tags: PackedStringArray => granted;
        /// How long the actor has the granted tags, and the hook `_tick` runs.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        duration_seconds: f32 => rules.duration_seconds;
    }
}

impl FlankAbility {
    pub fn build(&self) -> Result<Checked<AbilityDefinition>, Invalid> {
        let mut ability = self.usage.read(&self.rules).clone();
        ability.name = self.name.sim();
        ability.genre =
            Some(self.genre_name.sim()).filter(|genre: &Name| !genre.as_str().is_empty());
        ability.costs = self
            .prices
            .iter_shared()
            .map(|(attribute, cost)| (attribute.sim(), cost))
            .collect();
        ability.effects = build_all(&self.effect_slots, FlankEffect::build)?;
        [
            ability.required_tags,
            ability.blocking_tags,
            ability.granted_tags,
        ] = [&self.required, &self.blocking, &self.granted].map(names);
        ability.has_hooks = super::has_hooks(
            &self.base(),
            &["_can_activate", "_activate", "_tick", "_end"],
        );
        Checked::new(ability)
    }

    /// Adds itself, its slots and its root motion to an actor.
    pub fn equip(&self, actor: &mut flank::ActorDefinition) -> Result<Name, Invalid> {
        let ability = self.build()?;
        let motion = self
            .motion
            .as_ref()
            .map(|motion| motion.bind().build())
            .transpose()
            .map_err(|error| error.within("root_motion"))?;
        self.declare_slots(actor)?;
        actor
            .root_motions
            .extend(motion.map(|motion| (ability.name.clone(), motion)));
        actor.abilities.push(ability.clone());
        Ok(ability.name.clone())
    }

    pub fn declare_slots(&self, actor: &mut flank::ActorDefinition) -> Result<(), Invalid> {
        let slots = crate::convert::value::slots(&self.declared)?;
        // Abilities can share a slot. One that is declared with two types stays twice, and is refused.
        let is_new = |(name, value): &(Name, flank::Value)| {
            !actor
                .slots
                .iter()
                .any(|(other, known)| other == name && known.kind() == value.kind())
        };
        let new: Vec<_> = slots.into_iter().filter(is_new).collect();
        actor.slots.extend(new);
        Ok(())
    }

    pub fn effects(&self) -> impl Iterator<Item = Gd<FlankEffect>> {
        self.effect_slots.iter_shared().flatten()
    }
}

tuned_resource!(FlankAttribute then super::known::note_in_editor, FlankAbility then super::known::note_in_editor);

// Declared for the editor's help and completion. The bridge calls a script's own by name.
#[flank_api(secondary)]
#[allow(dead_code, unused_variables)]
impl FlankAbility {
    /// It was asked for and meets its terms, and nothing is paid yet. Return a reason to refuse it, or
    /// an empty name. It is not asked for a built-in action.
    #[func(virtual)]
    fn can_activate(&self, context: Gd<FlankContext>) -> StringName {
        StringName::default()
    }

    /// It was paid for, and its effects are applied.
    #[func(virtual)]
    fn activate(&self, context: Gd<FlankContext>) {}

    /// One tick of [member duration_seconds], the first included, before the actor moves.
    #[func(virtual)]
    fn tick(&self, context: Gd<FlankContext>) {}

    /// Its duration ran out, or was cut short by death, a respawn or another use.
    #[func(virtual)]
    fn end(&self, context: Gd<FlankContext>) {}
}
