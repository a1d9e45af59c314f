//! Ties anchor nodes to the anchors in a simulation.

use flank::{Command, Kernel, Key};
use godot::prelude::*;

use super::tree::{Keys, same_bits};
use crate::nodes::FlankCoverAnchor;
use crate::report::Report;

struct AnchorLink {
    node: Gd<FlankCoverAnchor>,
    key: Option<Key>,
    /// The transform that the simulation has. `None` when it has to be told again.
    seen: Option<Transform3D>,
}

#[derive(Default)]
pub struct AnchorLinks {
    links: Vec<AnchorLink>,
    keys: Keys,
}

impl AnchorLinks {
    pub fn nodes(&self) -> impl Iterator<Item = Gd<Node>> {
        self.links.iter().map(|link| link.node.clone().upcast())
    }

    pub fn add(&mut self, node: Gd<FlankCoverAnchor>) {
        self.links.push(AnchorLink {
            node,
            key: None,
            seen: None,
        });
    }

    pub fn remove(&mut self, node: &Gd<FlankCoverAnchor>, sim: &mut Kernel) {
        let place = self.links.iter().position(|link| link.node == *node);
        if let Some(key) = place.and_then(|place| self.links.remove(place).key) {
            self.keys.release(&key);
            // It is gone already if the simulation refused it.
            let _ = sim.apply(Command::SetAnchor(key, None));
        }
    }

    /// Has one anchor's tuning read again, or everyone's.
    pub fn touch(&mut self, node: Option<&Gd<FlankCoverAnchor>>) {
        self.links
            .iter_mut()
            .filter(|link| node.is_none_or(|node| link.node == *node))
            .for_each(|link| link.seen = None);
    }

    pub fn node(&self, key: &Key) -> Option<Gd<FlankCoverAnchor>> {
        self.keys.node(key)
    }

    /// Tells the simulation of anchors that are new, retuned or moved.
    pub fn take_in(&mut self, sim: &mut Kernel, level_root: Option<&Gd<Node>>) {
        if self.links.iter().any(|link| link.key.is_none()) {
            for link in &mut self.links {
                link.key.get_or_insert_with(|| {
                    self.keys
                        .claim(&link.node.clone().upcast(), level_root, None)
                });
                // Any of them may link to the newcomer.
                link.seen = None;
            }
        }
        for place in 0..self.links.len() {
            let transform = self.links[place].node.get_global_transform();
            if self.links[place]
                .seen
                .replace(transform)
                .is_some_and(|seen| same_bits(seen, transform))
            {
                continue;
            }
            let AnchorLink {
                node,
                key: Some(key),
                ..
            } = &self.links[place]
            else {
                continue;
            };
            let anchor = node.bind().build(transform, |other| {
                self.links
                    .iter()
                    .find(|link| link.node == *other)?
                    .key
                    .clone()
            });
            sim.apply(Command::SetAnchor(key.clone(), Some(anchor)))
                .or_report(node);
        }
    }
}
