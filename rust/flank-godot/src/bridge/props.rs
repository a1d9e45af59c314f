//! Links prop nodes to the props in a simulation.

use flank::{Checked, Command, Kernel};
use godot::prelude::*;

use super::links::LinkTable;
use crate::mirror::Mirror;
use crate::nodes::FlankProp;
use crate::report::{self, Report};

pub struct PropState {
    /// Whether its body has been hidden or shown since the simulation last read it.
    is_shown: bool,
    /// The health that it brought along, until the simulation has it.
    carried: Option<f32>,
}

pub type PropLinks = LinkTable<FlankProp, PropState>;

impl PropLinks {
    pub fn add(&mut self, node: Gd<FlankProp>, carried: Option<f32>) {
        self.insert(
            node,
            PropState {
                is_shown: true,
                carried,
            },
        );
    }

    /// Returns its health.
    pub fn remove(&mut self, node: &Gd<FlankProp>, sim: &mut Kernel) -> Option<f32> {
        let link = self.unlink(node)?;
        let Some(key) = link.key else {
            return link.state.carried;
        };
        let health = sim.prop(&key)?.health();
        sim.apply(Command::SetProp(key, None))
            .ok()
            .and(Some(health))
    }

    pub fn take_in(&mut self, sim: &mut Kernel, mirror: &Mirror) {
        for row in self.take_due() {
            let node = self[row].node.clone();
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
            sim.apply(Command::SetProp(key.clone(), Some(definition)))
                .or_report(&node);
            if let Some(health) = self[row].state.carried.take() {
                sim.apply(Command::SetPropHealth(key.clone(), health))
                    .or_report(&node);
            }
            self.assign_key(row, key);
            self[row].state.is_shown = false;
        }
    }
}

impl super::Bridge {
    /// Hides or shows the bodies of the props that were taken in. A flush cannot, as it changes no node.
    pub fn show_props(&self) {
        let mut unshown = Vec::new();
        self.props.borrow_mut().update_each(|link| {
            if !std::mem::replace(&mut link.state.is_shown, true) {
                unshown.push(link.node.clone());
            }
            false
        });
        show(&unshown);
    }

    /// The same for every prop, after their health has changed with no event.
    pub(super) fn show_all_props(&self) {
        let props: Vec<_> = self
            .props
            .borrow()
            .links()
            .map(|link| link.node.clone())
            .collect();
        show(&props);
    }
}

fn show(props: &[Gd<FlankProp>]) {
    props
        .iter()
        .filter(|prop| prop.is_instance_valid())
        .for_each(FlankProp::show);
}
