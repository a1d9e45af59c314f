//! The node that lets an actor vault, mantle, slide and be hurt by falls.

use flank::prelude::*;
use flank::traversal::{Traversal, TraversalDefinition, TraversalEvent, TraversalMode};
use flank::{Actor, AnyEvent};
use godot::prelude::*;

use crate::bridge::{emit, tree};
use crate::convert::Property;
use crate::events::{FlankStateChange, Handle};
use crate::nodes::OfActor;
use crate::nodes::component::Membership;
use crate::nodes::component_table::ComponentNode;
use crate::nodes::{FlankActor, FlankMotor, assembly};

flank_class! {
    /// Lets a [FlankActor] with a [FlankMotor] vault, mantle and slide, and has falls hurt it.
    ///
    /// A jump at a ledge vaults or mantles it, and a crouch out of a sprint slides. An actor without this node still
    /// uses each [FlankLadder] and [FlankWater], with these defaults. Only a slide leaves its hands free.
    class FlankTraversal: Node { rules: TraversalDefinition, membership: Membership, }
    tuning {
        /// Whether it climbs ladders.
        #[export]
        climbs_ladders: bool => rules.climbs_ladders;
        /// Its speed on a ladder.
        #[export(range = (0.1, 50.0, 0.01, suffix = "m/s"))]
        ladder_speed: f32 => rules.ladder_speed;
        /// The highest obstacle that it vaults. With 0 it vaults none.
        #[export(range = (0.0, 20.0, 0.01, suffix = "m"))]
        vault_height: f32 => rules.vault_height;
        /// The deepest obstacle that it vaults. It mantles onto a deeper one.
        #[export(range = (0.0, 5.0, 0.01, suffix = "m"))]
        vault_depth: f32 => rules.vault_depth;
        /// Its speed in a vault.
        #[export(range = (0.1, 50.0, 0.01, suffix = "m/s"))]
        vault_speed: f32 => rules.vault_speed;
        /// The highest ledge that it mantles, over the floor that it last stood on. With 0 it mantles none.
        #[export(range = (0.0, 20.0, 0.01, suffix = "m"))]
        mantle_height: f32 => rules.mantle_height;
        /// Its speed in a mantle.
        #[export(range = (0.1, 50.0, 0.01, suffix = "m/s"))]
        mantle_speed: f32 => rules.mantle_speed;
        /// How far a ledge can be from its body.
        #[export(range = (0.05, 5.0, 0.01, suffix = "m"))]
        ledge_reach: f32 => rules.ledge_reach;
        /// The widest angle at which it can face a ledge.
        #[export(range = (0.0, 80.0, 0.01, suffix = "°"))]
        ledge_angle_degrees: f32 => rules.ledge_angle_degrees;
        /// The speed at which a slide starts. With 0 it does not slide.
        #[export(range = (0.0, 50.0, 0.01, suffix = "m/s"))]
        slide_speed: f32 => rules.slide_speed;
        /// How fast a slide slows on level ground, in metres a second, each second.
        #[export(range = (0.1, 200.0, 0.01))]
        slide_friction: f32 => rules.slide_friction;
        /// Whether it swims. If not, it sinks.
        #[export]
        swims: bool => rules.swims;
        /// Its speed in deep water.
        #[export(range = (0.1, 50.0, 0.01, suffix = "m/s"))]
        swim_speed: f32 => rules.swim_speed;
        /// How long it can keep its head under water. With 0 there is no limit.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        breath_seconds: f32 => rules.breath_seconds;
        /// The damage of each further second.
        #[export(range = (0.0, 500.0, 0.01, or_greater))]
        drowning_damage: f32 => rules.drowning_damage;
        /// Whether falls hurt it.
        #[export]
        falls_hurt: bool => rules.falls_hurt;
        /// The highest fall that does not hurt.
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
        safe_fall_height: f32 => rules.safe_fall_height;
        /// The fall that takes all of its maximum health. The damage grows evenly from the safe height to this.
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
        lethal_fall_height: f32 => rules.lethal_fall_height;
    }
    readings {
        /// How the actor is moving, such as [constant STATE_CLIMBING].
        state: i64 => |this| this.read(Actor::traversal_mode).show();
        /// The share of its breath that is left, from 0 to 1.
        breath: f32 => |this| this.read(|actor| Some(actor.breath())).unwrap_or(1.0);
    }
    enums {
        TraversalMode {
            /// On foot or in the air.
            STATE_FREE = 0 => Free;
            /// On a ladder, or getting on or off at its top.
            STATE_CLIMBING = 1 => Climbing;
            /// Going over a low obstacle.
            STATE_VAULTING = 2 => Vaulting;
            /// Getting up onto a ledge.
            STATE_MANTLING = 3 => Mantling;
            /// Sliding along the ground.
            STATE_SLIDING = 4 => Sliding;
            /// At the surface of deep water.
            STATE_SWIMMING = 5 => Swimming;
            /// Under it.
            STATE_DIVING = 6 => Diving;
        }
    }
    signals {
        /// The actor has gone into another way of moving.
        state_changed(change: Gd<FlankStateChange>);
    }
}

impl FlankTraversal {
    fn problem(&self) -> Option<String> {
        let actor = tree::above::<FlankActor>(&self.to_gd().upcast())?;
        assembly::components::<FlankMotor>(&actor)
            .is_empty()
            .then(|| "Give the actor a FlankMotor. This does nothing without one.".into())
    }
}

impl ComponentNode for FlankTraversal {
    type Component = Traversal;

    fn tuning(&self) -> Result<TraversalDefinition, flank::Invalid> {
        Ok(self.rules.clone())
    }

    fn on_event(this: Gd<Self>, event: &AnyEvent) {
        if let Some(event) = event.get::<TraversalEvent>() {
            let actor = tree::above::<FlankActor>(&this.clone().upcast());
            emit(Handle::of(Some(&this)), "state_changed", || {
                [
                    FlankStateChange::of((event.now.show(),), (Handle::of(actor.as_ref()),))
                        .to_variant(),
                ]
            });
        }
    }
}

crate::register_component_node!(FlankTraversal);
component!(FlankTraversal: INode, NodeNotification);
