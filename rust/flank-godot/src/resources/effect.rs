//! Effects and their modifiers.

use crate::enums::Choice;
use flank::Stacking;
use flank::{Checked, EffectDefinition, EffectKind, Invalid, Modifier, Operation, Validate};
use godot::prelude::*;

use super::{Slots, Usage, build_all};
use crate::context::FlankContext;
use crate::convert::{ToSim, names};
use crate::lists::Resources;

flank_class! {
    /// One change that a [FlankEffect] makes to one attribute.
    class FlankModifier: Resource {
        #[init(val = Modifier::new("health", Operation::Add, 0.0))]
        rules: Modifier,
        #[init(val = "health".into())]
        name: StringName,
        usage: Usage,
    }
    tuning {
        /// The attribute that changes. [FlankAttribute] lists the built-in ones.
        #[export]
        attribute: StringName => name;
        /// How it changes.
        #[export]
        operation: Choice<Operation> => rules.operation;
        /// By how much.
        #[export]
        value: f32 => rules.value;
    }
    enums {
        Operation {
            /// Adds the value.
            OPERATION_ADD = 0 => Add;
            /// Multiplies by the value. Among timed effects, after every addition.
            OPERATION_MULTIPLY = 1 => Multiply;
            /// Replaces the attribute with the value. Among timed effects, the latest wins.
            OPERATION_OVERRIDE = 2 => Override;
        }
    }
}

impl FlankModifier {
    fn build(&self) -> Result<Modifier, Invalid> {
        let mut modifier = self.usage.read(&self.rules).clone();
        modifier.attribute = self.name.sim();
        modifier.validate().map(|()| modifier)
    }
}

flank_class! {
    /// A change to an actor's attributes and tags, at once or over time.
    ///
    /// Apply it with [method FlankActor.apply_effect], or list it in a [FlankAbility]. An attribute
    /// never leaves its bounds, so healing stops at the maximum.
    ///
    /// A script on it can have the hooks `_start`, `_period` and `_end`. See [FlankContext].
    class FlankEffect: Resource {
        #[init(val = EffectDefinition::new("effect", EffectKind::Instant))]
        rules: EffectDefinition,
        #[init(val = "effect".into())]
        name: StringName,
        slots: Slots<FlankModifier>,
        tags: PackedStringArray,
        usage: Usage,
    }
    tuning {
        /// Effects of one name stack with each other, so give each effect its own.
        #[export]
        effect_name: StringName => name;
        /// When the modifiers act.
        #[export]
        kind: Choice<EffectKind> => rules.kind;
        /// What changes.
        #[export]
        modifiers: Resources<FlankModifier> => slots;
        /// How long a timed or periodic effect lasts. With 0 it lasts until it is removed.
        #[export_group(name = "Over Time")]
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        duration_seconds: f32 => rules.duration_seconds;
        /// The period of a periodic effect.
        #[export(range = (0.01, 10.0, 0.01, or_greater, suffix = "s"))]
        period_seconds: f32 => rules.period_seconds;
        /// Tags that the actor has while the effect lasts.
        #[export]
        granted_tags: PackedStringArray => tags;
        /// What applying it does while an effect of the same name is active.
        #[export]
        stacking: Choice<Stacking> => rules.stacking;
        /// The most copies under [constant STACKING_STACK].
        #[export(range = (1.0, 64.0, 1.0))]
        max_stacks: i64 => rules.max_stacks;
    }
    enums {
        EffectKind {
            /// Acts once, for good.
            KIND_INSTANT = 0 => Instant;
            /// Acts while the effect lasts. The attribute then returns to what it would have been.
            KIND_TIMED = 1 => Timed;
            /// Acts at the end of each period, for good.
            KIND_PERIODIC = 2 => Periodic;
        }
        Stacking {
            /// The duration starts again.
            STACKING_REFRESH = 0 => Refresh;
            /// Both act, each for its own duration. Past [member max_stacks] the oldest starts again.
            STACKING_STACK = 1 => Stack;
            /// The durations add up.
            STACKING_EXTEND = 2 => Extend;
            /// The new one is refused, as `already-active`.
            STACKING_IGNORE = 3 => Ignore;
        }
    }
}

impl FlankEffect {
    pub fn build(&self) -> Result<Checked<EffectDefinition>, Invalid> {
        let mut effect = self.usage.read(&self.rules).clone();
        (effect.name, effect.granted_tags) = (self.name.sim(), names(&self.tags));
        effect.modifiers = build_all(&self.slots, FlankModifier::build)?;
        (effect.has_hooks, effect.variant) = self
            .identity()
            .map_or((false, 0), |(_, variant)| (true, variant));
        Checked::new(effect)
    }

    /// Its name and its variant, if its script has hooks.
    pub fn identity(&self) -> Option<(flank::Name, u64)> {
        super::has_hooks(&self.base(), &["_start", "_period", "_end"])
            .then(|| (self.name.sim(), crate::script::tuning(&self.base())))
    }
}

tuned_resource!(FlankModifier, FlankEffect then super::known::note_in_editor);

// Declared for the editor's help and completion. The bridge calls a script's own by name.
#[flank_api(secondary)]
#[allow(dead_code, unused_variables)]
impl FlankEffect {
    /// It was applied, other than to refresh or extend itself. Applied between ticks, this runs in the next one.
    #[func(virtual)]
    fn start(&self, context: Gd<FlankContext>) {}

    /// A period of a periodic effect ended, and its modifiers have acted.
    #[func(virtual)]
    fn period(&self, context: Gd<FlankContext>) {}

    /// It ran out or was removed, or its actor died or respawned. An instant effect has no end.
    #[func(virtual)]
    fn end(&self, context: Gd<FlankContext>) {}
}
