//! Carries packets over Godot's multiplayer, and over the simulated link when one is switched on.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use flank::net::{Channel, Conditions, Link, PeerId, is_flank_packet};
use godot::classes::enet_packet_peer::PeerState;
use godot::classes::multiplayer_peer::{ConnectionStatus, TransferMode};
use godot::classes::{
    ENetMultiplayerPeer, MultiplayerApi, MultiplayerPeer, OfflineMultiplayerPeer, SceneMultiplayer,
};
use godot::prelude::*;

pub const SERVER: PeerId = 1;

/// The longest that closing waits for the others to take the last packets.
const LINGER: Duration = Duration::from_millis(250);
/// Metadata of a multiplayer whose relay Flank has turned off.
const RELAY_STOPPED: &str = "_flank_relay_stopped";

/// Godot passes packets from one client to another, past all of Flank's limits. This turns that off, but only
/// once, so that a game can turn it on again.
pub fn stop_relaying(api: Option<Gd<MultiplayerApi>>) {
    let api = api.and_then(|api| api.try_cast::<SceneMultiplayer>().ok());
    if let Some(mut api) = api.filter(|api| !api.has_meta(RELAY_STOPPED)) {
        api.set_meta(RELAY_STOPPED, &true.to_variant());
        api.set_server_relay_enabled(false);
    }
}

/// By itself ENet hangs up at once, and the other side then throws away what it has not read.
fn linger(transport: &Gd<ENetMultiplayerPeer>) -> Option<()> {
    let is_open = transport.get_connection_status() == ConnectionStatus::CONNECTED;
    let mut host = is_open.then(|| transport.get_host())??;
    let start = Instant::now();
    let mut peers: Vec<_> = host
        .get_peers()
        .iter_shared()
        .filter(|peer| peer.get_state() == PeerState::CONNECTED)
        .collect();
    peers
        .iter_mut()
        .for_each(|peer| peer.peer_disconnect_later());
    while start.elapsed() < LINGER
        && peers
            .iter()
            .any(|peer| peer.get_state() == PeerState::DISCONNECT_LATER)
    {
        host.service_ex().timeout(5).done();
    }
    // Closing would drop the disconnect packet, and the other side would wait for its time-out.
    host.flush();
    Some(())
}

/// Closes a transport that Flank made, once its last packets are out. That can emit signals.
pub fn close(mut api: Gd<SceneMultiplayer>, mut transport: Gd<MultiplayerPeer>) {
    if let Ok(enet) = transport.clone().try_cast() {
        linger(&enet);
    }
    transport.close();
    if api.get_multiplayer_peer() == Some(transport) {
        api.set_multiplayer_peer(&OfflineMultiplayerPeer::new_gd());
    }
}

/// The transport, unless there is none or it has closed.
pub fn transport_of(api: &Gd<SceneMultiplayer>) -> Option<Gd<MultiplayerPeer>> {
    let peer = api.get_multiplayer_peer()?;
    let is_real = peer.clone().try_cast::<OfflineMultiplayerPeer>().is_err();
    (is_real && peer.get_connection_status() != ConnectionStatus::DISCONNECTED).then_some(peer)
}

/// The peers that can be sent to.
pub fn peers_of(api: &Gd<SceneMultiplayer>) -> PackedInt32Array {
    let is_open = transport_of(api)
        .is_some_and(|peer| peer.get_connection_status() == ConnectionStatus::CONNECTED);
    if is_open {
        api.get_peers()
    } else {
        PackedInt32Array::new()
    }
}

type Inbox = Vec<(PeerId, PackedByteArray)>;

pub struct Wire {
    api: Gd<SceneMultiplayer>,
    listener: Callable,
    inbox: Rc<RefCell<Inbox>>,
    /// To the server and from it. They stay once they were used, so that nothing on them is lost.
    links: Option<[Link; 2]>,
}

impl Wire {
    pub fn new(mut api: Gd<SceneMultiplayer>) -> Self {
        stop_relaying(Some(api.clone().upcast()));
        let inbox = Rc::<RefCell<Inbox>>::default();
        let target = inbox.clone();
        let listener = Callable::from_fn("take_flank_packet", move |arguments| {
            if let [peer, bytes] = arguments
                && let (Ok(peer), Ok(bytes)) = (peer.try_to(), bytes.try_to::<PackedByteArray>())
                && is_flank_packet(bytes.as_slice())
            {
                target.borrow_mut().push((peer, bytes));
            }
        });
        api.connect("peer_packet", &listener);
        Self {
            api,
            listener,
            inbox,
            links: None,
        }
    }

    pub fn api(&self) -> Gd<SceneMultiplayer> {
        self.api.clone()
    }

    pub fn transport(&self) -> Option<Gd<MultiplayerPeer>> {
        transport_of(&self.api)
    }

    pub fn peers(&self) -> Vec<PeerId> {
        peers_of(&self.api)
            .as_slice()
            .iter()
            .map(|peer| *peer as PeerId)
            .collect()
    }

    /// By itself ENet drops datagrams when the round trip varies, and gives up after five seconds.
    pub fn steady(&self, peer: PeerId, timeout_seconds: f32) {
        let enet = self
            .transport()
            .and_then(|transport| transport.try_cast::<ENetMultiplayerPeer>().ok());
        if let Some(mut peer) = enet.and_then(|enet| enet.get_peer(peer as i32)) {
            let milliseconds = (timeout_seconds * 1000.0) as i32 + 2000;
            peer.throttle_configure(5000, 32, 0);
            peer.set_timeout(32, milliseconds, milliseconds);
        }
    }

    pub fn send(&mut self, peer: PeerId, channel: Channel, bytes: &[u8]) {
        let mode = if channel == Channel::Reliable {
            TransferMode::RELIABLE
        } else {
            TransferMode::UNRELIABLE
        };
        self.api
            .send_bytes_ex(&bytes.into())
            .id(peer as i32)
            .mode(mode)
            .done();
    }

    pub fn take(&mut self) -> Inbox {
        self.inbox.take()
    }

    pub fn reset_links(&mut self) {
        self.links = None;
    }

    pub fn simulate(&mut self, conditions: Option<Conditions>) {
        if conditions.is_some() && self.links.is_none() {
            let link = |seed| {
                Link::new(
                    Conditions::PERFECT,
                    self.api.get_unique_id() as u64 * 2 + seed,
                )
                .ok()
            };
            self.links = link(0).zip(link(1)).map(Into::into);
        }
        // Every preset is sound.
        self.links
            .iter_mut()
            .flatten()
            .for_each(|link| _ = link.set_conditions(conditions.unwrap_or_default()));
    }

    /// What a client has from its server. Where a game relays, other clients can send to it too, and are not heard.
    pub fn take_from_server(&mut self, now: Duration) -> Vec<Vec<u8>> {
        let packets = self
            .take()
            .into_iter()
            .filter(|(peer, _)| *peer == SERVER)
            .map(|(_, bytes)| bytes.to_vec());
        let Some([_, down]) = &mut self.links else {
            return packets.collect();
        };
        packets.for_each(|bytes| _ = down.send(now, Channel::of(&bytes), &bytes));
        std::iter::from_fn(|| down.receive(now))
            .map(|(_, bytes)| bytes)
            .collect()
    }

    pub fn send_to_server(&mut self, now: Duration, mut packets: Vec<(Channel, Vec<u8>)>) {
        if let Some([up, _]) = &mut self.links {
            packets
                .drain(..)
                .for_each(|(channel, bytes)| _ = up.send(now, channel, &bytes));
            packets.extend(std::iter::from_fn(|| up.receive(now)));
        }
        if !packets.is_empty() && self.peers().contains(&SERVER) {
            packets
                .iter()
                .for_each(|(channel, bytes)| self.send(SERVER, *channel, bytes));
        }
    }
}

impl Drop for Wire {
    fn drop(&mut self) {
        self.api.disconnect("peer_packet", &self.listener);
    }
}
