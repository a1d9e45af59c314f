//! Keeps an actor's weapon nodes in step with the weapons that play has given it.

use flank::ActorDefinition;
use godot::prelude::*;

use super::{Bridge, tree};
use crate::events::Handle;
use crate::nodes::{FlankActor, FlankWeapon, assembly};

impl Bridge {
    pub(super) fn follow_weapons(&self) {
        let links = self.actors.borrow().clone();
        for link in links {
            let definition = link
                .id
                .get()
                .and_then(|id| Some(self.sim.borrow().actor(id)?.definition().clone()));
            if let Some((node, definition)) = link
                .node()
                .zip(definition.filter(|definition| definition.is_rearmed))
            {
                self.match_weapons(node, &definition);
            }
        }
    }

    /// Frees, makes and retunes an actor's weapon nodes and its gadgets, once pickups or a match have changed its weapons or a load has taken that back.
    pub fn match_weapons(&self, actor: &Gd<FlankActor>, definition: &ActorDefinition) {
        if actor.clone().bind_mut().note_trade(definition.is_rearmed) {
            self.rearm(actor, definition);
        }
    }

    /// Makes an actor's weapon nodes and its gadgets those of some tuning.
    pub fn rearm(&self, actor: &Gd<FlankActor>, definition: &ActorDefinition) {
        let (mut actor, link) = (actor.clone(), actor.bind().link());
        self.plugins()
            .for_each(|plugin| plugin.rearm(&actor, definition));
        let mut spare = assembly::components::<FlankWeapon>(&actor);
        let known = link.components.borrow().clone();
        let mut take = |name: &flank::Name| {
            let is_it = |node: &Gd<FlankWeapon>| match known
                .weapons
                .iter()
                .find(|(_, known)| known.get().as_ref() == Some(node))
            {
                Some((known, _)) => known == name,
                None => tree::steady_name(&node.get_name().to_string()) == name.as_str(),
            };
            Some(spare.remove(spare.iter().position(is_it)?))
        };
        let nodes: Vec<_> = definition
            .weapons
            .iter()
            .map(|(name, _)| take(name).unwrap_or_else(FlankWeapon::new_alloc))
            .collect();
        let weapons: Vec<_> = definition
            .weapons
            .iter()
            .zip(&nodes)
            .map(|((name, _), node)| (name.clone(), Handle::of(Some(node))))
            .collect();
        let is_reordered = weapons != known.weapons;
        link.components.borrow_mut().weapons = weapons;
        // The nodes are not to be read before all of them are there.
        link.is_being_rearmed.set(true);
        for mut node in spare {
            let mut spare_weapons = self.spare_weapons.borrow_mut();
            let unseen: Vec<_> = node
                .bind()
                .resources()
                .filter(|resource| !spare_weapons.contains(resource))
                .collect();
            spare_weapons.extend(unseen);
            drop(spare_weapons);
            node.get_parent()
                .into_iter()
                .for_each(|mut parent| parent.remove_child(&node));
            node.queue_free();
        }
        for (mut node, (name, weapon)) in nodes.into_iter().zip(&definition.weapons) {
            node.bind_mut().adopt(weapon);
            if node.get_parent().is_none() {
                node.set_name(name.as_str());
                actor.add_child(&node);
            } else if is_reordered && node.get_parent() == Some(actor.clone().upcast()) {
                actor.move_child(&node, -1);
            }
        }
        link.is_being_rearmed.set(false);
        if is_reordered {
            self.rearmed
                .borrow_mut()
                .push_back(Handle::of(Some(&actor)));
        }
        link.touch();
    }
}
