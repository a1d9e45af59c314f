//! Links anchor nodes to the anchors in a simulation.

use flank::{Command, Kernel};
use godot::prelude::*;

use super::links::LinkTable;
use crate::nodes::FlankCoverAnchor;
use crate::report::Report;

pub type AnchorLinks = LinkTable<FlankCoverAnchor, ()>;

impl AnchorLinks {
    pub fn remove(&mut self, node: &Gd<FlankCoverAnchor>, sim: &mut Kernel) {
        if let Some(key) = self.unlink(node).and_then(|link| link.key) {
            // It is gone already if the simulation refused it.
            let _ = sim.apply(Command::SetAnchor(key, None));
        }
    }

    /// Tells the simulation of anchors that are new, retuned or moved.
    pub fn take_in(&mut self, sim: &mut Kernel, level_root: Option<&Gd<Node>>) {
        if !self.claim_keys(level_root).is_empty() {
            // Any of them may link to a newcomer.
            self.touch_all();
        }
        for row in self.take_due() {
            let link = &self[row];
            let transform = link.node.get_global_transform();
            if let Some(key) = link.key.clone().filter(|_| !link.is_current(transform)) {
                let anchor = link.node.bind().build(transform, |other| self.key(other));
                sim.apply(Command::SetAnchor(key, Some(anchor)))
                    .or_report(&link.node);
                self[row].mark_current(transform);
            }
        }
    }
}
