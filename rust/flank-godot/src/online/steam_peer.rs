//! The Steam peer.

use godot::classes::MultiplayerPeerExtension;
use godot::global::Error;
use godot::prelude::*;

use super::fake::FlankFakeSteam;
use super::peer::PeerState;
use super::{steam, within};

flank_class! {
    /// A [MultiplayerPeer] over Steam's networking sockets, which need no open port.
    ///
    /// A [FlankLobby] makes one for its match. To make your own, start [FlankSteam] first. The server has Steam check each
    /// client's auth ticket before it lets them in. It has channels 0 to 255, and packets of up to 16 MiB.
    class FlankSteamPeer: MultiplayerPeerExtension {
        state: PeerState,
        fake: Option<Gd<FlankFakeSteam>>,
    }
    tuning {
        /// A player of a fake Steam to be, instead of the player of [FlankSteam].
        fake_steam: Option<Gd<FlankFakeSteam>> => fake;
    }
    readings {
        /// A word for why it has closed: `left`, `closed`, `unreachable`, `timed-out`, `ticket`, `full`, `not-allowed`, `kicked`, `version` or `rubbish`.
        close_reason: StringName => |this| this.bind().state.with(|peer| peer.ending().map_or("", |why| why.reason.word())).into();
        /// The same in a sentence.
        close_message: GString => |this| this.bind().state.with(|peer| peer.ending().map(|why| GString::from(&why.message))).unwrap_or_default();
    }
}

multiplayer_peer!(FlankSteamPeer);

#[flank_api(secondary)]
impl FlankSteamPeer {
    /// Starts a server. Virtual ports, from 0 to 999, tell the servers of one player apart. Lobbies use 777. Another player can be connected to only
    /// one of them at a time, since Steam checks one ticket for each player.
    #[func]
    fn create_server(
        &mut self,
        #[opt(default = 0)] virtual_port: i64,
        #[opt(default = 32)] max_clients: i64,
    ) -> Error {
        let outcome = self.state.open(|| {
            steam::account(self.fake.as_ref())?.listen(
                within("virtual_port", virtual_port, 0, 999)?,
                within("max_clients", max_clients, 1, 4095)?,
            )
        });
        self.outcome(outcome)
    }

    /// Starts to connect to a player's server.
    #[func]
    fn create_client(&mut self, steam_id: i64, #[opt(default = 0)] virtual_port: i64) -> Error {
        let outcome = self.state.open(|| {
            steam::account(self.fake.as_ref())?.dial(
                within("steam_id", steam_id, 1, i64::MAX)?,
                within("virtual_port", virtual_port, 0, 999)?,
            )
        });
        self.outcome(outcome)
    }

    /// The Steam id behind a connected peer, or 0. A client knows only its server's.
    #[func]
    fn get_steam_id(&self, peer_id: i64) -> i64 {
        self.state.with(|peer| {
            peer.others()
                .find(|(id, ..)| i64::from(*id) == peer_id)
                .map_or(0, |(_, player, _)| player as i64)
        })
    }
}
