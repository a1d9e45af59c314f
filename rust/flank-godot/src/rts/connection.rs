//! A lockstep session over Godot's multiplayer.

use flank::lockstep::{Game, HOST, Session};
use flank::net::{Channel, PeerId};
use godot::classes::{ENetMultiplayerPeer, SceneMultiplayer};
use godot::global::Error;
use godot::prelude::*;

use crate::bridge::online::wire::{self, Wire};

/// Dropping it closes a peer that it made, which can emit signals. So no node may be bound then.
pub struct Connection {
    wire: Wire,
    made: Option<Gd<ENetMultiplayerPeer>>,
    is_host: bool,
    timeout_seconds: f32,
    peers: Vec<PeerId>,
    /// What a guest has to say before the transport has connected.
    held: Vec<(PeerId, Channel, Vec<u8>)>,
}

impl Connection {
    /// Uses the node's open peer, or has `create` open an ENet one.
    pub fn open(
        node: &Gd<Node>,
        is_host: bool,
        timeout_seconds: f32,
        create: impl FnOnce(&mut Gd<ENetMultiplayerPeer>) -> Error,
    ) -> Result<Self, (Error, String)> {
        let api = node
            .is_inside_tree()
            .then(|| node.get_multiplayer())
            .flatten()
            .and_then(|api| api.try_cast::<SceneMultiplayer>().ok());
        let api = api.ok_or((
            Error::ERR_UNCONFIGURED,
            "it needs to be in the scene tree, with a SceneMultiplayer".into(),
        ))?;
        let (wire, mut made) = (Wire::new(api), None);
        match wire.transport() {
            Some(peer) if (peer.get_unique_id() == HOST as i32) != is_host => {
                return Err((
                    Error::ERR_ALREADY_IN_USE,
                    format!(
                        "the multiplayer peer that is set is {}",
                        if is_host { "a client" } else { "a server" }
                    ),
                ));
            }
            Some(_) => {}
            None => match create(made.insert(ENetMultiplayerPeer::new_gd())) {
                Error::OK => wire.api().set_multiplayer_peer(made.as_ref()),
                error => {
                    return Err((
                        error,
                        godot::global::error_string(error.ord().into()).to_string(),
                    ));
                }
            },
        }
        Ok(Self {
            wire,
            made,
            is_host,
            timeout_seconds,
            peers: Vec::new(),
            held: Vec::new(),
        })
    }

    /// The port that it listens on, if it made the peer.
    pub fn port(&self) -> Option<u32> {
        Some(self.made.as_ref()?.get_host()?.get_local_port() as u32)
    }

    pub fn receive<G: Game>(&mut self, session: &mut Session<G>) {
        self.wire
            .take()
            .into_iter()
            .for_each(|(peer, bytes)| session.receive(peer, bytes.as_slice()));
        let mut peers = self.wire.peers();
        peers.retain(|peer| self.is_host || *peer == HOST);
        self.peers
            .iter()
            .filter(|peer| !peers.contains(peer))
            .for_each(|peer| session.disconnect(*peer));
        peers
            .iter()
            .filter(|peer| !self.peers.contains(peer))
            .for_each(|peer| self.wire.steady(*peer, self.timeout_seconds));
        if !self.is_host && self.wire.transport().is_none() {
            session.disconnect(HOST);
        }
        self.peers = peers;
    }

    pub fn send<G: Game>(&mut self, session: &mut Session<G>) {
        self.held.extend(session.take_packets());
        let peers = self.wire.peers();
        if !self.is_host && !peers.contains(&HOST) {
            return self
                .held
                .retain(|(_, channel, _)| *channel == Channel::Reliable);
        }
        for (peer, channel, bytes) in self
            .held
            .drain(..)
            .filter(|(peer, ..)| peers.contains(peer))
        {
            self.wire.send(peer, channel, &bytes);
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        if let Some(peer) = self.made.take() {
            wire::close(self.wire.api(), peer.upcast());
        }
    }
}
