//! The tie of a node that is no entity to its stage.

use std::rc::Rc;

use godot::prelude::*;

use super::Stage;
use crate::events::Handle;
use crate::report::Report;

/// While it is in a running game's tree, the stage counts the node as one of its own.
#[derive(Default)]
pub struct Guest(Option<(Rc<Stage>, Rc<Handle>)>);

impl Guest {
    pub fn enter(&mut self, node: &Gd<Node>) -> Option<Rc<Stage>> {
        self.0 = Stage::of(node).map(|stage| (stage.clone(), stage.add_guest(node)));
        self.stage()
    }

    pub fn exit(&mut self) -> Option<Rc<Stage>> {
        self.0.take().map(|(stage, _)| stage)
    }

    pub fn stage(&self) -> Option<Rc<Stage>> {
        self.0.as_ref().map(|(stage, _)| stage.clone())
    }

    pub fn stage_or_report(&self, node: &Gd<impl Inherits<Object>>) -> Option<Rc<Stage>> {
        self.stage()
            .ok_or("it works only inside the scene tree of a running game")
            .or_report(node)
    }

    /// Reads the simulation, or outside a game gives the default.
    pub fn read<R: Default>(&self, read: impl FnOnce(&Stage, &flank::Kernel) -> R) -> R {
        self.0
            .as_ref()
            .map(|(stage, _)| read(stage, &stage.sim.borrow()))
            .unwrap_or_default()
    }
}
