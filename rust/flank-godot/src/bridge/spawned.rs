//! Nodes for the actors that the simulation makes by itself, as a match or a spawner does, and in a replay for all actors.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use flank::{ActorDefinition, Key, Name};
use godot::prelude::Gd;

use super::pose::upright;
use super::{ActorLink, Bridge};
use crate::nodes::FlankActor;
use crate::report::Report;

#[derive(Default)]
pub struct Spawned {
    is_following: Cell<bool>,
    /// Whether it made or kept any node the last time. Those are to be freed even when what spawned them is gone.
    has_nodes: Cell<bool>,
    /// The actors that could not be given a node, so that this is said once.
    failed: RefCell<Vec<Key>>,
}

impl Bridge {
    /// Frees, makes and retunes their nodes.
    pub fn follow_spawned(self: &Rc<Self>) {
        let is_replaying = self.sim.borrow().is_replaying();
        let prefab = self.player_prefab();
        let spawns_others = || {
            self.plugins()
                .any(|plugin| plugin.spawns_others(&self.sim.borrow()))
        };
        if !(prefab.is_some() || is_replaying || self.spawned.has_nodes.get() || spawns_others())
            || self.sim.borrow().is_client()
            || self.screening.is_away()
            || self.spawned.is_following.replace(true)
        {
            return;
        }
        let is_followed = |own: &Option<Name>| {
            let is_spawned = |own: &Name| {
                Some(own) == prefab.as_ref() || self.plugins().any(|plugin| plugin.is_spawned(own))
            };
            is_replaying || own.as_ref().is_some_and(is_spawned)
        };
        let links = self.actors.borrow().clone();
        for link in links
            .iter()
            .filter(|link| is_followed(&link.prefab.borrow()))
        {
            if link
                .id
                .get()
                .is_some_and(|id| self.sim.borrow().actor(id).is_none())
            {
                if let Some(node) = link.node() {
                    self.actor_keys
                        .borrow_mut()
                        .release_node(node.instance_id());
                }
                link.discard();
            }
        }
        let followed: Vec<_> = self
            .sim
            .borrow()
            .actors()
            .filter(|(.., actor)| is_followed(&actor.definition().prefab))
            .map(|(id, key, _)| (id, key.clone()))
            .collect();
        self.spawned.has_nodes.set(!followed.is_empty());
        for (id, key) in followed {
            match self.link(id) {
                Some(link) => self.retune_node(&link, &key),
                None => self.make_node(key),
            }
        }
        self.spawned.is_following.set(false);
    }

    /// Gives a node the player and the tuning that the simulation has for its actor.
    fn retune_node(&self, link: &Rc<ActorLink>, key: &Key) {
        let sim = self.sim.borrow();
        let Some(((_, actor), mut node)) = sim.find_actor(key).zip(link.node().cloned()) else {
            return;
        };
        let definition = actor.definition().clone();
        let peer = self.plugins().find_map(|plugin| plugin.peer_of(&sim, key));
        drop(sim);
        if let Some(peer) =
            peer.filter(|peer| link.followed_peer.replace(Some(*peer)) != Some(*peer))
        {
            node.bind_mut().give_to(peer);
            link.touch();
        }
        if link.worn.replace(Some(definition.clone())).as_ref() != Some(&definition) {
            node.bind_mut().adopt(&definition);
            self.match_nodes(&node, &definition);
            link.touch();
        }
    }

    fn make_node(self: &Rc<Self>, key: Key) {
        let found = self.sim.borrow().find_actor(&key).and_then(|(_, actor)| {
            let pose = upright(actor.position(), actor.figure().yaw);
            Some((actor.definition().prefab.clone()?, pose))
        });
        let found = found.filter(|_| !self.spawned.failed.borrow().contains(&key));
        let Some((world, (scene, pose))) = self.world().zip(found) else {
            return;
        };
        let made = self.spawn(&world, &scene, Some(key.clone()), pose, |node| {
            let link = node.bind().link();
            self.retune_node(&link, &key);
        });
        if made.or_report(&world).is_none() {
            self.spawned.failed.borrow_mut().push(key);
        }
    }
}

impl Bridge {
    /// Gives an actor's nodes the weapons and the plug-ins' tuning that the simulation has for it.
    pub(super) fn match_nodes(&self, actor: &Gd<FlankActor>, definition: &ActorDefinition) {
        self.plugins()
            .for_each(|plugin| plugin.adopt(self, actor, definition));
        self.match_weapons(actor, definition);
    }
}
