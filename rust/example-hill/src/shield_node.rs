//! The node that gives an actor the shield.

use flank::{AnyEvent, Invalid, Value};
use flank_godot::game::{ActorChild, ComponentNode, Membership};
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use crate::shield::{RAISE, Shield, ShieldEvent, ShieldTuning};

/// Make it a child of a `FlankActor`.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
struct ExampleShield {
    base: Base<Node>,
    /// How long it can be held up.
    #[export(range = (0.1, 60.0, suffix = "s"))]
    #[var(set = set_seconds)]
    #[init(val = ShieldTuning::default().seconds)]
    seconds: f32,
    membership: Membership,
}

#[godot_api]
impl ExampleShield {
    /// The shield went up.
    #[signal]
    fn raised();

    /// It stopped so much damage.
    #[signal]
    fn blocked(amount: f32);

    #[func]
    fn set_seconds(&mut self, seconds: f32) {
        self.seconds = seconds;
        self.retune();
    }

    /// Holds the shield up, or lets it down.
    #[func]
    fn hold(&mut self, is_held: bool) {
        self.set_input(RAISE, Value::Bool(is_held));
    }

    /// Whether it blocks now.
    #[func]
    fn is_up(&mut self) -> bool {
        let is_up = |actor: &flank::Actor| actor.component().is_some_and(Shield::is_up);
        self.read_actor(is_up)
    }
}

#[godot_api]
impl INode for ExampleShield {
    fn on_notification(&mut self, what: NodeNotification) {
        self.follow_tree(what);
    }
}

impl ActorChild for ExampleShield {
    fn membership(&mut self) -> &mut Membership {
        &mut self.membership
    }
}

impl ComponentNode for ExampleShield {
    type Component = Shield;

    fn tuning(&self) -> Result<ShieldTuning, Invalid> {
        Ok(ShieldTuning {
            seconds: self.seconds,
            ..ShieldTuning::default()
        })
    }

    fn on_event(this: Gd<Self>, event: &AnyEvent) {
        match event.get() {
            Some(ShieldEvent::Raised) => this.signals().raised().emit(),
            Some(ShieldEvent::Blocked(amount)) => this.signals().blocked().emit(*amount),
            None => {}
        }
    }
}

flank_godot::register_component_node!(ExampleShield);
