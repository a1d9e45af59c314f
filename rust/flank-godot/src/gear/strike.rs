//! The nodes of close combat: a blow, and a shield that is carried.

use flank::gear::{CarriedShield, CarriedShieldDefinition, StrikeDefinition, Striker};
use flank::{Act, Actor};
use godot::prelude::*;

use crate::nodes::FlankActor;
use crate::nodes::OfActor;
use crate::nodes::component::Membership;
use crate::nodes::component_table::ComponentNode;

flank_class! {
    /// Tunes the blow of [method FlankActor.strike]. An actor without this node strikes with these defaults.
    ///
    /// With a [member damage] of 0 the actor cannot strike. Online, a blow meets others where its player saw them.
    class FlankStrike: Node { rules: StrikeDefinition, membership: Membership, }
    tuning {
        /// What it does to each whom it meets.
        #[export(range = (0.0, 500.0, 0.01, or_greater))]
        damage: f32 => rules.damage;
        /// What hits report as their kind of damage.
        #[export]
        damage_type: StringName => rules.damage_type;
        /// Armor that it ignores.
        #[export(range = (0.0, 500.0, 0.01, or_greater))]
        armor_piercing: f32 => rules.armor_piercing;
        /// From the striker's middle to the other's body.
        #[export(range = (0.1, 20.0, 0.01, suffix = "m"))]
        reach: f32 => rules.reach;
        /// From one end of the arc to the other.
        #[export(range = (1.0, 360.0, 0.01, suffix = "°"))]
        arc_degrees: f32 => rules.arc_degrees;
        /// The most whom one blow meets, the nearest first.
        #[export(range = (1.0, 64.0, 1.0))]
        max_targets: i64 => rules.max_targets;
        /// Whether it passes over those who are not hostile.
        #[export]
        spares_allies: bool => rules.spares_allies;
        /// From the press to the blow.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        windup_seconds: f32 => rules.windup_seconds;
        /// From the blow until the hands are free.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        recovery_seconds: f32 => rules.recovery_seconds;
        /// The speed at which it throws the other back.
        #[export(range = (0.0, 100.0, 0.01, suffix = "m/s"))]
        knockback: f32 => rules.knockback;
        /// How far a blow that meets something is heard.
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
        noise_radius: f32 => rules.noise_radius;
    }
}

#[flank_api(secondary)]
impl FlankActor {
    /// Strikes in the next tick at whoever is in an arc ahead. A [FlankStrike] tunes the blow.
    #[func(gd_self)]
    fn strike(this: Gd<Self>) {
        this.request(Act::Strike);
    }
}

flank_class! {
    /// Gives a [FlankActor] a shield that stops bullets, blows and blasts from ahead.
    ///
    /// It is lowered while the actor fires, reloads, sprints or has its hands full. While it is up, the actor has the tag `state.shielded`.
    class FlankCarriedShield: Node { rules: CarriedShieldDefinition, membership: Membership, }
    tuning {
        /// From one edge of what it covers to the other.
        #[export(range = (1.0, 360.0, 0.01, suffix = "°"))]
        arc_degrees: f32 => rules.arc_degrees;
        /// The damage that it stops before it breaks. With 0 it never does.
        #[export(range = (0.0, 500.0, 0.01, or_greater))]
        durability: f32 => rules.durability;
        /// How much of its bearer's legs shows under it.
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
        gap: f32 => rules.gap;
    }
    readings {
        /// Whether it has taken all that it can.
        is_broken: bool => |this| this.read(|actor: &Actor| actor.component().is_some_and(CarriedShield::is_broken));
    }
}

impl FlankStrike {
    fn problem(&self) -> Option<String> {
        None
    }
}

impl ComponentNode for FlankStrike {
    type Component = Striker;

    fn tuning(&self) -> Result<StrikeDefinition, flank::Invalid> {
        Ok(self.rules.clone())
    }
}

crate::register_component_node!(FlankStrike);
component!(FlankStrike: INode, NodeNotification);

impl FlankCarriedShield {
    fn problem(&self) -> Option<String> {
        None
    }
}

impl ComponentNode for FlankCarriedShield {
    type Component = CarriedShield;

    fn tuning(&self) -> Result<CarriedShieldDefinition, flank::Invalid> {
        Ok(self.rules.clone())
    }
}

crate::register_component_node!(FlankCarriedShield);
component!(FlankCarriedShield: INode, NodeNotification);
