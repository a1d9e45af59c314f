//! Which actors this machine controls.

use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::prelude::*;

use super::{ActorLink, Bridge, emit};
use crate::events::Handle;

/// This machine's peer, as a node's multiplayer has it. Offline it is 1.
pub fn local_peer(node: &Node3D) -> i64 {
    let network = node.is_inside_tree().then(|| node.get_multiplayer());
    let peer = network
        .flatten()
        .and_then(|network| network.get_multiplayer_peer());
    peer.filter(|peer| peer.get_connection_status() != ConnectionStatus::DISCONNECTED)
        .map_or(1, |peer| peer.get_unique_id().into())
}

impl ActorLink {
    pub fn set_peer(&self, peer: u32) {
        self.peer.set(peer);
        self.is_input_idle.set(false);
    }
}

impl Bridge {
    /// Tells the actors whose controller, or whose machine's peer, has changed.
    pub(super) fn follow_control(&self) {
        let first = self.each_actor().find_map(|link| link.node().cloned());
        let Some(local) = first.map(|node| local_peer(node.upcast_ref())) else {
            return;
        };
        for link in self.each_actor() {
            let is_local = Some(i64::from(link.peer.get()) == local);
            if link.is_local.replace(is_local) != is_local {
                link.is_input_idle.set(false);
                emit(Handle::of(link.node()), "control_changed", || []);
            }
        }
    }
}
