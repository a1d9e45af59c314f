//! The tie of a node that is no entity to its bridge.

use std::rc::Rc;

use godot::prelude::*;

use super::Bridge;
use crate::events::Handle;
use crate::report::Report;

/// While it is in a running game's tree, the bridge counts the node as one of its own.
#[derive(Default)]
pub struct WorldLink(Option<(Rc<Bridge>, Rc<Handle>)>);

impl WorldLink {
    pub fn enter(&mut self, node: &Gd<Node>) -> Option<Rc<Bridge>> {
        self.0 = Bridge::of(node).map(|bridge| (bridge.clone(), bridge.add_member(node)));
        self.bridge()
    }

    pub fn exit(&mut self) -> Option<Rc<Bridge>> {
        self.0.take().map(|(bridge, _)| bridge)
    }

    pub fn bridge(&self) -> Option<Rc<Bridge>> {
        self.0.as_ref().map(|(bridge, _)| bridge.clone())
    }

    pub fn bridge_or_report(&self, node: &Gd<impl Inherits<Object>>) -> Option<Rc<Bridge>> {
        self.bridge()
            .ok_or("it works only inside the scene tree of a running game")
            .or_report(node)
    }

    /// Reads the simulation, or outside a game gives the default.
    pub fn read<R: Default>(&self, read: impl FnOnce(&Bridge, &flank::Kernel) -> R) -> R {
        self.0
            .as_ref()
            .map(|(bridge, _)| read(bridge, &bridge.sim.borrow()))
            .unwrap_or_default()
    }
}
