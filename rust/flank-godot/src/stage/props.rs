//! Ties prop nodes to the props in a simulation.

use flank::{Checked, Command, Kernel, Key};
use godot::prelude::*;

use crate::mirror::Mirror;
use crate::nodes::FlankProp;
use crate::report::{self, Report};

struct PropLink {
    node: Gd<FlankProp>,
    key: Option<Key>,
    is_stale: bool,
    /// Whether its body has been hidden or shown since the simulation last read it.
    is_shown: bool,
    /// The health that it brought along, until the simulation has it.
    carried: Option<f32>,
}

#[derive(Default)]
pub struct PropLinks(Vec<PropLink>);

impl PropLinks {
    pub fn nodes(&self) -> impl Iterator<Item = Gd<FlankProp>> {
        self.0.iter().map(|link| link.node.clone())
    }

    pub fn add(&mut self, node: Gd<FlankProp>, carried: Option<f32>) {
        self.0.push(PropLink {
            node,
            key: None,
            is_stale: true,
            is_shown: true,
            carried,
        });
    }

    /// Returns its health.
    pub fn remove(&mut self, node: &Gd<FlankProp>, sim: &mut Kernel) -> Option<f32> {
        let link = self
            .0
            .remove(self.0.iter().position(|link| link.node == *node)?);
        let Some(key) = link.key else {
            return link.carried;
        };
        let health = sim.prop(&key)?.health();
        sim.apply(Command::SetProp(key, None))
            .ok()
            .and(Some(health))
    }

    /// Has one prop's tuning read again, or everyone's.
    pub fn touch(&mut self, node: Option<&Gd<FlankProp>>) {
        self.0
            .iter_mut()
            .filter(|link| node.is_none_or(|node| link.node == *node))
            .for_each(|link| link.is_stale = true);
    }

    pub fn is_stale(&self) -> bool {
        self.0.iter().any(|link| link.is_stale)
    }

    pub fn key(&self, node: &Gd<FlankProp>) -> Option<Key> {
        self.0.iter().find(|link| link.node == *node)?.key.clone()
    }

    pub fn node(&self, key: &Key) -> Option<Gd<FlankProp>> {
        Some(
            self.0
                .iter()
                .find(|link| link.key.as_ref() == Some(key))?
                .node
                .clone(),
        )
    }

    pub fn take_in(&mut self, sim: &mut Kernel, mirror: &Mirror) {
        for place in 0..self.0.len() {
            if !std::mem::take(&mut self.0[place].is_stale) {
                continue;
            }
            let node = self.0[place].node.clone();
            let key = node
                .get_parent()
                .and_then(|body| mirror.key(body.instance_id()));
            let Some(key) = key.filter(|key| self.node(key).is_none_or(|holder| holder == node))
            else {
                report::warn(
                    &node,
                    "it does nothing here: make it the only FlankProp under a body, a CSG root or a GridMap of the level",
                );
                continue;
            };
            let definition = Checked::new(node.bind().build()).unwrap_or_default();
            let health = self.0[place]
                .carried
                .take()
                .map(|health| Command::SetPropHealth(key.clone(), health));
            for command in [Command::SetProp(key.clone(), Some(definition))]
                .into_iter()
                .chain(health)
            {
                sim.apply(command).or_report(&node);
            }
            (self.0[place].key, self.0[place].is_shown) = (Some(key), false);
        }
    }
}

impl super::Stage {
    /// Hides or shows the bodies of the props that were taken in. A flush cannot, as it changes no node.
    pub(super) fn show_props(&self) {
        let due: Vec<_> = self
            .props
            .borrow_mut()
            .0
            .iter_mut()
            .filter_map(|link| {
                (!std::mem::replace(&mut link.is_shown, true)).then(|| link.node.clone())
            })
            .collect();
        due.iter()
            .filter(|prop| prop.is_instance_valid())
            .for_each(FlankProp::show);
    }
}
