//! The QUIC peer.

use std::net::{IpAddr, Ipv4Addr};

use flank::Invalid;
use flank_online::Problem;
use flank_online::quic::{self, Identity, JoinCode};
use godot::classes::MultiplayerPeerExtension;
use godot::global::Error;
use godot::prelude::*;

use super::peer::PeerState;
use super::player_key::PlayerKey;
use super::{invalid, within};
use crate::report::Report;

flank_class! {
    /// An encrypted [MultiplayerPeer] over QUIC, for direct and dedicated play.
    ///
    /// A server's join code holds its address and the fingerprint of its certificate, and a client trusts no other.
    /// It has channels 0 to 255, and packets of up to 16 MiB. All its networking is on another thread.
    class FlankQuicPeer: MultiplayerPeerExtension {
        state: PeerState,
        code: Option<JoinCode>,
        seed: PackedByteArray,
    }
    tuning {
        /// Empty, or 32 bytes from [method Crypto.generate_random_bytes] that you keep secret. A server with the same key, address and port
        /// has the same join code. Without a key, a server makes up another at each start. Clients are told apart by their keys too, so give
        /// no two the same. A client without one uses a key that Flank keeps in `user://`, so a server knows the player again.
        private_key: PackedByteArray => seed;
    }
    readings {
        /// The UDP port that the server listens on, or 0.
        port: i64 => |this| this.bind().code.map_or(0, |code| code.address.port().into());
        /// A word for why it has closed: `left`, `closed`, `unreachable`, `timed-out`, `certificate`, `full`, `not-allowed`, `kicked`, `ticket`, `version` or `rubbish`.
        close_reason: StringName => |this| this.bind().state.with(|peer| peer.ending().map_or("", |why| why.reason.word())).into();
        /// The same in a sentence.
        close_message: GString => |this| this.bind().state.with(|peer| peer.ending().map(|why| GString::from(&why.message))).unwrap_or_default();
    }
}

multiplayer_peer!(FlankQuicPeer);

fn ip_address(field: &str, text: &GString) -> Result<IpAddr, Problem> {
    let text = text.to_string();
    text.parse()
        .map_err(|_| invalid(Invalid::new(field, format!("{text:?}"), "an IP address")))
}

fn identity(key: &PackedByteArray) -> Result<Identity, Problem> {
    match key.as_slice() {
        [] => Identity::random(),
        seed => Identity::from_seed(seed.try_into().map_err(|_| {
            invalid(Invalid::new(
                "the length of private_key",
                seed.len(),
                "0 or 32",
            ))
        })?),
    }
}

#[flank_api(secondary)]
impl FlankQuicPeer {
    /// Starts a server. Port 0 takes a free one. At first only this machine can join: bind to `*` to let in any other over IPv4.
    #[func]
    fn create_server(
        &mut self,
        #[opt(default = 0)] port: i64,
        #[opt(default = 32)] max_clients: i64,
        #[opt(default = "127.0.0.1")] bind_address: GString,
    ) -> Error {
        let outcome = self.state.open(|| {
            let ip = if bind_address == "*" {
                Ipv4Addr::UNSPECIFIED.into()
            } else {
                ip_address("bind_address", &bind_address)?
            };
            let address = (ip, within("port", port, 0, 65_535)?).into();
            let (peer, code) = quic::listen(
                address,
                &identity(&self.seed)?,
                within("max_clients", max_clients, 1, 4095)?,
            )?;
            self.code = Some(code);
            Ok(peer)
        });
        self.outcome(outcome)
    }

    /// Starts to connect to the server of a join code. Letter case, spaces and dashes do not matter.
    /// `ticket` is what a matchmaker gave, for a server that asks for one.
    #[func]
    fn create_client(&mut self, join_code: GString, #[opt(default = "")] ticket: GString) -> Error {
        let mut stored = None;
        let outcome = self.state.open(|| {
            self.code = None;
            let code: JoinCode = join_code.to_string().parse()?;
            let identity = if self.seed.is_empty() {
                let key = stored.insert(PlayerKey::claim("quic")?);
                Identity::from_seed(key.secret_for(&code.fingerprint.0))?
            } else {
                identity(&self.seed)?
            };
            let mut peer = quic::dial(code, &identity)?;
            peer.ticket = ticket.to_string().into_bytes();
            Ok(peer)
        });
        if outcome.is_ok() {
            self.state.key = stored;
        }
        self.outcome(outcome)
    }

    /// The server's join code. It has this machine's address on its network, unless you give the IP address that players reach it by,
    /// and the port too if a router changes it.
    #[func]
    fn get_join_code(
        &self,
        #[opt(default = "")] address: GString,
        #[opt(default = 0)] public_port: i64,
    ) -> GString {
        let Some(mut code) = self
            .code
            .ok_or("get_join_code needs a server. Call create_server first")
            .or_report(&self.to_gd())
        else {
            return GString::new();
        };
        let ip = if address.is_empty() {
            Ok(code.address.ip())
        } else {
            ip_address("address", &address)
        };
        let port = if public_port == 0 {
            Ok(code.address.port())
        } else {
            within("public_port", public_port, 1, 65_535)
        };
        let Some(address) = ip
            .and_then(|ip| Ok((ip, port?).into()))
            .or_report(&self.to_gd())
        else {
            return GString::new();
        };
        code.address = address;
        GString::from(&code.to_string())
    }
}
