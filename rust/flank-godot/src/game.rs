//! What a game's own Rust classes use to reach the simulation.
//!
//! Such a game depends on this crate, builds a `cdylib`, and loads that instead of Flank's library.
//! It has all of Flank's classes beside its own.

use std::rc::Rc;

use flank::plugin::Plugin;
use flank::rts::{Rule, World};
use flank::{ActorId, Command, CommandError, Event, Kernel, System};
use godot::prelude::*;

use crate::events::Handle;
use crate::nodes::FlankActor;
use crate::rts::FlankLockstep;
use crate::rts::rule::AnyRule;
use crate::stage::Stage;

pub use crate::nodes::component::{ActorChild, Membership};
pub use crate::nodes::component_table::{ComponentClass, ComponentNode};
pub use crate::stage::Listener;

/// Gives every RTS match and replay that starts from now on a rule of the game's own, in this first state. `()` is no rule.
///
/// Call it on the main thread, and not while a match runs.
pub fn set_battle_rule(rule: impl Rule + 'static) {
    AnyRule::install(rule);
}

/// Reads the match of a `FlankLockstep`, if it has one with a rule of that type.
pub fn read_battle<R: Rule + 'static, T>(
    lockstep: &Gd<Node>,
    read: impl FnOnce(&World, &R) -> T,
) -> Option<T> {
    let lockstep = lockstep.clone().try_cast::<FlankLockstep>().ok()?;
    let lockstep = lockstep.bind();
    let battle = lockstep.battle()?;
    Some(read(battle.world(), battle.rule().get()?))
}

/// The simulation of one `World3D`. Keep it from entering the tree until leaving it.
#[derive(Clone)]
pub struct Simulation {
    stage: Rc<Stage>,
    /// While this lasts, the stage counts the node as one of its own.
    _membership: Rc<Handle>,
}

impl Simulation {
    /// The simulation that a node is in. There is none outside the tree, or in the editor.
    pub fn of(node: &Gd<Node3D>) -> Option<Self> {
        Stage::of(&node.clone().upcast()).map(|stage| Self {
            _membership: stage.add_guest(node),
            stage,
        })
    }

    /// Reads the state, with every new node taken in. `read` must not call into Flank's nodes.
    pub fn read<R>(&self, read: impl FnOnce(&Kernel) -> R) -> R {
        self.stage.flush_level();
        read(&self.stage.sim.borrow())
    }

    /// Carries out a command at once. Its signals are emitted with the next frame's.
    pub fn apply(&self, command: Command) -> Result<(), CommandError> {
        self.stage.flush_level();
        self.stage.sim.borrow_mut().apply(command)
    }

    /// Adds a system, unless one of its name is there. Remove it as its node leaves the tree.
    pub fn add_system<T: System>(&self, system: T) -> Result<(), CommandError> {
        self.stage.sim.borrow_mut().add_system(system)
    }

    /// Takes a system out.
    pub fn remove_system<T: System>(&self) -> Option<T> {
        self.stage.sim.borrow_mut().remove_system()
    }

    /// Adds a plug-in, unless one of its name is there. Remove it as its node leaves the tree.
    pub fn add_plugin<P: Plugin>(&self, state: P) -> Result<(), CommandError> {
        self.stage.sim.borrow_mut().add_plugin(state)
    }

    /// Takes a plug-in out.
    pub fn remove_plugin<P: Plugin>(&self) -> Option<P> {
        self.stage.sim.borrow_mut().remove_plugin()
    }

    /// Gives each event to a function, just before Flank's own signals of it. The simulation is not
    /// borrowed then, so the function can emit a signal.
    pub fn listen(&self, callback: impl Fn(&Event) + 'static) -> Listener {
        self.stage.listeners.add(Rc::new(callback))
    }

    /// The id of a `FlankActor` in this simulation.
    pub fn actor_id(&self, node: &Gd<Node3D>) -> Option<ActorId> {
        let seat = FlankActor::seat_of(&node.clone().try_cast().ok()?)?;
        Rc::ptr_eq(&seat.stage, &self.stage).then_some(seat.id)
    }

    /// The `FlankActor` of an id.
    pub fn actor_node(&self, id: ActorId) -> Option<Gd<Node3D>> {
        Some(self.stage.seat_at(id)?.link.node()?.clone().upcast())
    }
}
