//! What a game's own Rust classes use to reach the simulation.
//!
//! Such a game depends on this crate, builds a `cdylib`, and loads that instead of Flank's library.
//! It has all of Flank's classes beside its own.

use std::rc::Rc;

use flank::plugin::Plugin;
use flank::{ActorId, Command, CommandError, Event, Kernel, System};
use godot::prelude::*;

use crate::bridge::Bridge;
use crate::events::Handle;
use crate::nodes::FlankActor;
use crate::nodes::OfActor;

pub use crate::bridge::Listener;
pub use crate::nodes::component::{ActorChild, Membership};
pub use crate::nodes::component_table::{ComponentClass, ComponentNode};
pub use crate::rts::game::{read_battle, set_battle_rule};

/// The simulation of one `World3D`. Keep it from entering the tree until leaving it.
#[derive(Clone)]
pub struct Simulation {
    bridge: Rc<Bridge>,
    /// While this lasts, the bridge counts the node as one of its own.
    _membership: Rc<Handle>,
}

impl Simulation {
    /// The simulation that a node is in. There is none outside the tree, or in the editor.
    pub fn of(node: &Gd<Node3D>) -> Option<Self> {
        Bridge::of(&node.clone().upcast()).map(|bridge| Self {
            _membership: bridge.add_member(node),
            bridge,
        })
    }

    /// Reads the state, with every new node taken in. `read` must not call into Flank's nodes.
    pub fn read<R>(&self, read: impl FnOnce(&Kernel) -> R) -> R {
        self.bridge.flush_level();
        read(&self.bridge.sim.borrow())
    }

    /// Carries out a command at once. Its signals are emitted with the next frame's.
    pub fn apply(&self, command: Command) -> Result<(), CommandError> {
        self.bridge.flush_level();
        self.bridge.sim.borrow_mut().apply(command)
    }

    /// Adds a system, unless one of its name is there. Remove it as its node leaves the tree.
    pub fn add_system<T: System>(&self, system: T) -> Result<(), CommandError> {
        self.bridge.sim.borrow_mut().add_system(system)
    }

    /// Takes a system out.
    pub fn remove_system<T: System>(&self) -> Option<T> {
        self.bridge.sim.borrow_mut().remove_system()
    }

    /// Adds a plug-in, unless one of its name is there. Remove it as its node leaves the tree.
    pub fn add_plugin<P: Plugin>(&self, state: P) -> Result<(), CommandError> {
        self.bridge.sim.borrow_mut().add_plugin(state)
    }

    /// Takes a plug-in out.
    pub fn remove_plugin<P: Plugin>(&self) -> Option<P> {
        self.bridge.sim.borrow_mut().remove_plugin()
    }

    /// Gives each event to a function, just before Flank's own signals of it. The simulation is not
    /// borrowed then, so the function can emit a signal.
    pub fn listen(&self, callback: impl Fn(&Event) + 'static) -> Listener {
        self.bridge.listeners.add(Rc::new(callback))
    }

    /// The id of a `FlankActor` in this simulation.
    pub fn actor_id(&self, node: &Gd<Node3D>) -> Option<ActorId> {
        let actor = node.clone().try_cast::<FlankActor>().ok()?;
        Some(actor.simulated_in(&self.bridge)?.id)
    }

    /// The `FlankActor` of an id.
    pub fn actor_node(&self, id: ActorId) -> Option<Gd<Node3D>> {
        Some(self.bridge.simulated_at(id)?.link.node()?.clone().upcast())
    }
}
