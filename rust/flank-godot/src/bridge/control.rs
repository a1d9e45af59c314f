//! Which actors this machine controls.

use std::rc::Rc;

use godot::classes::Engine;
use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::prelude::*;

use super::{ActorLink, Bridge, emit};
use crate::events::Handle;

/// This machine's peer, as a node's multiplayer has it. Offline it is 1.
fn local_peer(node: &Node3D) -> i64 {
    let network = node.is_inside_tree().then(|| node.get_multiplayer());
    let peer = network
        .flatten()
        .and_then(|network| network.get_multiplayer_peer());
    peer.filter(|peer| peer.get_connection_status() != ConnectionStatus::DISCONNECTED)
        .map_or(1, |peer| peer.get_unique_id().into())
}

fn is_same_peer(controller: u32, local: i64) -> bool {
    controller != 0 && i64::from(controller) == local
}

/// Whether a peer is this machine, as a node's multiplayer has it.
pub fn is_local_peer(peer: u32, node: &Node3D) -> bool {
    is_same_peer(peer, local_peer(node))
}

impl ActorLink {
    pub fn set_peer(&self, peer: u32) {
        self.peer.set(peer);
        self.is_input_idle.set(false);
        // A script may act on this change at once. So the signal has to come, even if the change is undone within the frame.
        if self.is_local.get() != self.is_local_now() {
            self.is_local.take();
        }
    }

    fn is_local_now(&self) -> Option<bool> {
        Some(is_same_peer(self.peer.get(), self.local_peer.get()?))
    }

    /// Asks Godot for this machine's peer, and returns whether that has changed.
    fn poll_local_peer(&self) -> bool {
        let peer = self.node().map(|node| local_peer(node.upcast_ref()));
        self.local_peer.replace(peer) != peer
    }
}

impl Bridge {
    /// Tells the actors whose controller, or whose machine's peer, has changed.
    pub(super) fn follow_control(&self) {
        let actors = self.actors.borrow();
        if actors.is_empty() {
            return;
        }
        // Godot has no signal for a new peer, and polling is slow. So one actor polls in each frame, and the rest only if its peer has changed.
        let turn = Engine::singleton().get_process_frames() as usize % actors.len();
        let has_new_peer = actors[turn].poll_local_peer();
        let has_changed = |link: &&Rc<ActorLink>| {
            if has_new_peer || link.local_peer.get().is_none() {
                link.poll_local_peer();
            }
            link.is_local.replace(link.is_local_now()) != link.is_local_now()
        };
        let changed: Vec<_> = actors.iter().filter(has_changed).cloned().collect();
        drop(actors);
        for link in changed {
            link.is_input_idle.set(false);
            emit(Handle::of(link.node()), "control_changed", || []);
        }
    }
}
