//! A specialist's verb.

use crate::enums::Choice;
use flank::tactics::{OrderKind, Verb, VerbEffect};
use flank::{Checked, Invalid};
use godot::prelude::*;

use crate::convert::Property;
use crate::report::Report;
use crate::resources::{FlankAbility, Usage};

flank_class! {
    /// Something that a specialist can be ordered to do, for [member FlankSpecialist.verbs]. There is a preset of each effect.
    ///
    /// For a verb of your own, give it an [member ability] whose hooks do the work.
    class FlankVerb: Resource {
        rules: Verb,
        script_ability: Option<Gd<FlankAbility>>,
        #[init(val = OrderKind::Custom(0))]
        kind: OrderKind,
        usage: Usage,
    }
    tuning {
        /// What orders call it.
        #[export]
        verb_name: StringName => rules.name;
        /// What it does by itself.
        #[export]
        effect: Choice<VerbEffect> => rules.effect;
        /// Whether it is aimed at an actor, and not at a place.
        #[export]
        needs_target: bool => rules.needs_target;
        /// How far it can be aimed. With 0 it is used on the spot.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        max_range: f32 => rules.range;
        /// How far its effect reaches.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        radius: f32 => rules.radius;
        /// How long its effect lasts. A lasso with 0 binds for good.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        seconds: f32 => rules.seconds;
        /// The speed of its flight. With 0 it acts at once.
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m/s"))]
        throw_speed: f32 => rules.throw_speed;
        /// How often it can be used. With 0 there is no limit.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        charges: i64 => rules.charges;
        /// The time between uses.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        cooldown_seconds: f32 => rules.cooldown_seconds;
        /// Used as the specialist strikes, with its costs. Its hooks read [member FlankContext.order_position] and
        /// [method FlankContext.get_order_target].
        #[export_group(name = "Your own")]
        #[export]
        ability: Option<Gd<FlankAbility>> => script_ability;
        /// An order of this kind that names no verb uses this one. It is [constant FlankOrder.KIND_CUSTOM] or more, and without an
        /// ability only more counts.
        #[export(range = (5.0, 1000.0, 1.0))]
        order_kind: i64 => kind;
    }
    enums {
        VerbEffect {
            /// Nothing. The ability does the work.
            EFFECT_NONE = 0 => None;
            /// Pulls the target over, and leaves him bound on the ground.
            EFFECT_LASSO = 1 => Lasso;
            /// Guards who hear it land turn to look, and stay where they are.
            EFFECT_COIN = 2 => Coin;
            /// Guards near where it lands can hardly see.
            EFFECT_PERFUME = 3 => Perfume;
            /// The target stops watching, and takes orders.
            EFFECT_MIND_CONTROL = 4 => MindControl;
            /// Guards who hear it walk to where it was made.
            EFFECT_WHISTLE = 5 => Whistle;
            /// The target is stunned and blind, and then looks for the thrower.
            EFFECT_STONE = 6 => Stone;
            /// The first guard who sees it walks over, stares at it, and takes it away.
            EFFECT_DECOY_BOOT = 7 => DecoyBoot;
            /// Each guard who sees it is alerted and searches there. It raises no alarm.
            EFFECT_BODY_DECOY = 8 => BodyDecoy;
        }
    }
}

#[flank_api(secondary)]
impl FlankVerb {
    /// A new verb with the usual tuning of an effect, such as [constant EFFECT_COIN].
    #[func]
    fn create(effect: i64) -> Option<Gd<FlankVerb>> {
        Some(Self::of(
            VerbEffect::read("effect", effect).or_report(&Self::new_gd())?,
        ))
    }
}

impl FlankVerb {
    pub fn of(effect: VerbEffect) -> Gd<Self> {
        let mut verb = Self::new_gd();
        verb.bind_mut().rules = Verb::of(effect);
        verb
    }

    pub fn own_ability(&self) -> Option<Gd<FlankAbility>> {
        self.script_ability.clone()
    }

    pub fn build(&self) -> Result<Checked<Verb>, Invalid> {
        let mut verb = self.usage.read(&self.rules).clone();
        let OrderKind::Custom(kind) = self.kind else {
            return Err(Invalid::new(
                "order_kind",
                Property::<i64>::show(&self.kind),
                "FlankOrder.KIND_CUSTOM or more",
            ));
        };
        let ability = self
            .script_ability
            .as_ref()
            .map(|ability| ability.bind().build())
            .transpose()?;
        (verb.custom_kind, verb.ability) = (kind, ability.map(|ability| ability.name.clone()));
        Checked::new(verb)
    }
}

tuned_resource!(FlankVerb);
