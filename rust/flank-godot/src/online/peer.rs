//! What Flank's two multiplayer peers share.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use flank_online::peer::{Change, Mode, Packet, Peer};
use flank_online::{Problem, Reason};
use godot::classes::multiplayer_peer::{ConnectionStatus, TransferMode};

use super::player_key::PlayerKey;
use super::{now, within};

pub type Shared = Rc<RefCell<Peer>>;

const MODES: [(TransferMode, Mode); 3] = [
    (TransferMode::UNRELIABLE, Mode::Unreliable),
    (TransferMode::UNRELIABLE_ORDERED, Mode::Ordered),
    (TransferMode::RELIABLE, Mode::Reliable),
];

pub struct PeerState {
    peer: Option<Shared>,
    /// The peers that Godot has been told of. It can hear of one that left a moment after it did.
    known: BTreeSet<i32>,
    /// The stored key that a client has dialled with. The next client can have it once this one has closed.
    pub key: Option<PlayerKey>,
    pub target: i32,
    pub channel: i32,
    pub mode: TransferMode,
    pub is_refusing: bool,
}

impl Default for PeerState {
    fn default() -> Self {
        Self {
            peer: None,
            known: BTreeSet::new(),
            key: None,
            target: 0,
            channel: 0,
            mode: TransferMode::RELIABLE,
            is_refusing: false,
        }
    }
}

impl PeerState {
    pub fn of(peer: Shared) -> Self {
        Self {
            peer: Some(peer),
            ..Self::default()
        }
    }

    pub fn with<R: Default>(&self, work: impl FnOnce(&mut Peer) -> R) -> R {
        self.peer
            .as_ref()
            .map(|peer| work(&mut peer.borrow_mut()))
            .unwrap_or_default()
    }

    /// Takes on the peer that `make` gives, unless there is an open one.
    pub fn open(&mut self, make: impl FnOnce() -> Result<Peer, Problem>) -> Result<(), Problem> {
        if self.status() != ConnectionStatus::DISCONNECTED {
            return Err(Reason::Busy.because("it is open already. Call close first"));
        }
        self.key = None;
        (self.peer, self.known) = (Some(Rc::new(make()?.into())), BTreeSet::new());
        Ok(())
    }

    pub fn status(&self) -> ConnectionStatus {
        match self.with(|peer| (peer.is_connected(), peer.ending().is_none())) {
            (true, _) => ConnectionStatus::CONNECTED,
            (_, true) => ConnectionStatus::CONNECTING,
            _ => ConnectionStatus::DISCONNECTED,
        }
    }

    pub fn next<R: Default>(&self, read: impl FnOnce(&Packet) -> R) -> R {
        self.with(|peer| peer.inbox().front().map(read).unwrap_or_default())
    }

    pub fn next_mode(&self) -> TransferMode {
        let found = self.next(|packet| MODES.iter().find(|(_, mode)| *mode == packet.mode));
        found.map_or(TransferMode::RELIABLE, |(mode, _)| *mode)
    }

    pub fn put(&mut self, bytes: &[u8]) -> Result<(), Problem> {
        let channel = within("transfer_channel", self.channel.into(), 0, 255)?;
        let mode = MODES
            .iter()
            .find(|(mode, _)| *mode == self.mode)
            .map_or(Mode::Reliable, |(_, mode)| *mode);
        let mut peer = self
            .peer
            .as_ref()
            .ok_or(Reason::Offline.because("it is not open"))?
            .borrow_mut();
        if self.known.contains(&self.target) && peer.others().all(|(id, ..)| id != self.target) {
            return Ok(());
        }
        peer.send(self.target, channel, mode, bytes)
    }

    pub fn poll(&mut self) -> Vec<Change> {
        let changes = self.with(|peer| {
            peer.is_refusing = self.is_refusing;
            peer.poll(now())
        });
        self.release_key();
        changes
    }

    pub fn close(&mut self) {
        self.with(Peer::close);
        self.release_key();
    }

    fn release_key(&mut self) {
        if self.status() == ConnectionStatus::DISCONNECTED {
            self.key = None;
        }
    }

    /// Notes a change, and gives its signal.
    pub fn announce(&mut self, change: Change) -> Option<(&'static str, i32)> {
        match change {
            // A handler of an earlier signal may have closed the peer.
            Change::Connected(id) => (self.status() == ConnectionStatus::CONNECTED
                && self.known.insert(id))
            .then_some(("peer_connected", id)),
            Change::Disconnected(id) => self.known.remove(&id).then_some(("peer_disconnected", id)),
        }
    }

    pub fn disconnect(&mut self, id: i32, is_quiet: bool) -> bool {
        let was_known = if is_quiet {
            self.known.remove(&id)
        } else {
            self.known.contains(&id)
        };
        self.with(|peer| {
            peer.disconnect(
                id,
                if id == 1 {
                    Reason::Left
                } else {
                    Reason::Kicked
                }
                .into(),
                is_quiet,
            )
        }) || was_known
    }
}

/// Makes a class with a `state: PeerState` a `MultiplayerPeer`.
macro_rules! multiplayer_peer {
    ($class:ident) => {
        impl $crate::class::Tuned for $class {
            fn retuned(&mut self) {}
        }

        impl $class {
            fn outcome(&self, outcome: Result<(), flank_online::Problem>) -> godot::global::Error {
                outcome.map_or_else(
                    |problem| {
                        $crate::report::error(&self.to_gd(), &problem);
                        super::error_of(&problem)
                    },
                    |()| godot::global::Error::OK,
                )
            }

            pub fn player_behind(&self, id: i32) -> Option<u64> {
                self.state
                    .with(|peer| Some(peer.others().find(|other| other.0 == id)?.1))
            }

            /// One that a lobby has opened.
            pub fn around(peer: super::peer::Shared) -> Gd<godot::classes::MultiplayerPeer> {
                let mut this = Self::new_gd();
                this.bind_mut().state = PeerState::of(peer);
                this.upcast()
            }
        }

        #[flank_api]
        impl godot::classes::IMultiplayerPeerExtension for $class {
            fn poll(&mut self) {
                let changes = self.state.poll();
                if !changes.is_empty() {
                    // A handler can drop the last reference, and the object has to outlive this call.
                    let this = self.to_gd();
                    Callable::from_fn("release_peer", move |_| _ = &this).call_deferred(&[]);
                }
                for change in changes {
                    if let Some((signal, id)) = self.state.announce(change) {
                        self.base_mut().emit_signal(signal, &[id.to_variant()]);
                    }
                }
            }

            fn get_available_packet_count(&self) -> i32 {
                self.state.with(|peer| peer.inbox().len() as i32)
            }

            fn get_max_packet_size(&self) -> i32 {
                flank_online::peer::PACKET_BYTES as i32
            }

            fn get_packet_script(&mut self) -> PackedByteArray {
                self.state
                    .with(|peer| peer.inbox().pop_front())
                    .map(|packet| packet.bytes.into())
                    .unwrap_or_default()
            }

            fn put_packet_script(&mut self, bytes: PackedByteArray) -> godot::global::Error {
                let outcome = self.state.put(bytes.as_slice());
                self.outcome(outcome)
            }

            fn get_packet_channel(&self) -> i32 {
                self.state.next(|packet| packet.channel.into())
            }

            fn get_packet_mode(&self) -> godot::classes::multiplayer_peer::TransferMode {
                self.state.next_mode()
            }

            fn get_packet_peer(&self) -> i32 {
                self.state.next(|packet| packet.from)
            }

            fn set_transfer_channel(&mut self, channel: i32) {
                self.state.channel = channel;
            }

            fn get_transfer_channel(&self) -> i32 {
                self.state.channel
            }

            fn set_transfer_mode(&mut self, mode: godot::classes::multiplayer_peer::TransferMode) {
                self.state.mode = mode;
            }

            fn get_transfer_mode(&self) -> godot::classes::multiplayer_peer::TransferMode {
                self.state.mode
            }

            fn set_target_peer(&mut self, peer: i32) {
                self.state.target = peer;
            }

            fn is_server(&self) -> bool {
                self.get_unique_id() == flank_online::peer::SERVER
            }

            fn close(&mut self) {
                self.state.close();
            }

            fn disconnect_peer(&mut self, peer: i32, force: bool) {
                if !self.state.disconnect(peer, force) {
                    $crate::report::error(&self.to_gd(), format!("peer {peer} is not connected"));
                }
            }

            fn get_unique_id(&self) -> i32 {
                self.state.with(|peer| peer.id())
            }

            fn set_refuse_new_connections(&mut self, is_refusing: bool) {
                self.state.is_refusing = is_refusing;
            }

            fn is_refusing_new_connections(&self) -> bool {
                self.state.is_refusing
            }

            fn is_server_relay_supported(&self) -> bool {
                true
            }

            fn get_connection_status(&self) -> godot::classes::multiplayer_peer::ConnectionStatus {
                self.state.status()
            }
        }
    };
}
