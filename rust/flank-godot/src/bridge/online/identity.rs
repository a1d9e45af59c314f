//! Who the players of a session are, from one connection to the next.

use flank::net::{PeerId, Token};
use flank_sim::PlayerId;
use godot::classes::{ENetMultiplayerPeer, MultiplayerPeer};
use godot::prelude::*;

use super::Online;
use super::wire::SERVER;
use crate::online::player_key::{PlayerKey, digest};
use crate::online::{LOBBY_NAME, proven_player};

/// The name of one who has given none.
pub const NAMELESS: &str = "Player";
/// The host's id. Those of guests are far above the ids that a game gives out.
pub const HOST: PlayerId = 1;
const FIRST_GUEST: PlayerId = 1 << 62;

/// A player who has joined.
#[derive(Clone, Default)]
pub struct Member {
    pub id: PlayerId,
    pub name: String,
}

/// Where an ENet client is connected to. No other transport says.
fn server_address(transport: &Gd<MultiplayerPeer>) -> Option<String> {
    let enet = transport.clone().try_cast::<ENetMultiplayerPeer>().ok()?;
    let server = enet.get_peer(SERVER as i32)?;
    Some(format!(
        "{} {}",
        server.get_remote_address(),
        server.get_remote_port()
    ))
}

impl Online {
    /// The name of this machine's player: the network's, or if that has none the lobby's.
    pub fn own_name(&self) -> String {
        let given = self.tuning().map(|tuning| tuning.player_name.to_string());
        let transport = self.transport.get().get::<MultiplayerPeer>();
        match (
            given,
            transport.filter(|transport| transport.has_meta(LOBBY_NAME)),
        ) {
            (Some(name), Some(transport)) if name == NAMELESS => {
                transport.get_meta(LOBBY_NAME).to_string()
            }
            (name, _) => name.unwrap_or_default(),
        }
    }

    /// What a client shows its server, on a transport that does not prove who it is.
    pub(super) fn token_for(&self, transport: &Gd<MultiplayerPeer>) -> Option<Token> {
        if proven_player(transport, SERVER as i32).is_some() {
            return None;
        }
        let mut key = self.key.borrow_mut();
        if key.is_none() {
            *key = PlayerKey::claim("token").ok();
        }
        let server = server_address(transport).unwrap_or_default();
        key.as_ref()?
            .secret_for(server.as_bytes())
            .first_chunk()
            .copied()
    }

    /// The id of the player behind a connection. Every client is told it, and cannot work out from it what to show to get it.
    pub(super) fn identify(&self, peer: PeerId) -> PlayerId {
        if peer == SERVER {
            return HOST;
        }
        let transport = self.transport.get().get::<MultiplayerPeer>();
        let proven = transport.and_then(|transport| proven_player(&transport, peer as i32));
        let token = self.hosting(|hosting| hosting.server.token(peer)).flatten();
        let digest = match (proven, token) {
            (Some(player), _) => digest(&[b"proven", &player.to_le_bytes()]),
            (None, Some(token)) => digest(&[b"token", &token]),
            // A client picks its own peer id, so that must not lead to the seat of one who has left.
            (None, None) => digest(&[
                &peer.to_le_bytes(),
                &self.now.get().as_nanos().to_le_bytes(),
            ]),
        };
        FIRST_GUEST
            | PlayerId::from_le_bytes(std::array::from_fn(|i| digest[i])) & (FIRST_GUEST - 1)
    }
}
