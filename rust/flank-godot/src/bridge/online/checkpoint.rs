//! Keeps the players of a session playing when the server loads a state that has others.

use std::rc::Rc;

use flank::net::PeerId;
use flank::{Kernel, Key};

use super::identity::HOST;
use super::players::key_of;
use super::{Bridge, PLAYER};

use crate::bridge::ActorLink;

impl Bridge {
    /// Before a state is taken on: removes the players from it who are not here. Returns the actors that the game
    /// made for those who are and have none in it, which leave the bridge for the time of the load.
    pub(in crate::bridge) fn set_players_aside(&self, saved: &mut Kernel) -> Vec<Rc<ActorLink>> {
        let members = self.online.members();
        let ids = members.values().map(|member| member.id).chain([HOST]);
        let here: Vec<Key> = ids.map(key_of).collect();
        let absent = saved.actors().filter(|(_, key, actor)| {
            actor.definition().prefab == Some(PLAYER) && !here.contains(key)
        });
        for key in absent.map(|(_, key, _)| key.clone()).collect::<Vec<_>>() {
            // It is there, so this cannot fail.
            let _ = saved.apply(self.departure(saved, key));
        }

        let links = self.actors.borrow().clone();
        let is_saved = |link: &ActorLink| {
            let sim = self.sim.borrow();
            let key = link.id.get().and_then(|id| sim.actor_key(id));
            key.is_some_and(|key| saved.actor_id(key).is_some())
        };
        let would_have_none = |peer: PeerId| {
            members.contains_key(&peer)
                && !links
                    .iter()
                    .any(|link| link.controller.get() == Some(peer) && is_saved(link))
        };
        let is_kept = |link: &&Rc<ActorLink>| {
            let prefab = link.prefab.borrow();
            let is_spawned =
                prefab.is_some() && [Some(PLAYER), self.player_prefab()].contains(&prefab);
            !is_spawned && link.controller.get().is_some_and(would_have_none)
        };
        let kept: Vec<_> = links.iter().filter(is_kept).cloned().collect();
        kept.iter().for_each(|link| link.leave());
        kept
    }

    /// After the load: gives each player who is here a seat and an actor.
    pub(in crate::bridge) fn bring_players_back(self: &Rc<Self>, kept: Vec<Rc<ActorLink>>) {
        kept.iter().for_each(|link| link.join(self.clone()));
        if !self.online.is_serving() {
            return;
        }
        let members = self.online.members();
        self.tell_peers_left(|peer| peer != self.online.own_peer() && !members.contains_key(&peer));
        for (peer, member) in &members {
            self.welcome_player(*peer, member.id);
            self.tell_peer_joined(*peer, member);
        }
        self.follow_spawned();
    }
}
