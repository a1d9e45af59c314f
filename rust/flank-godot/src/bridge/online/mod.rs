//! Runs a bridge as a server or a client, over Godot's multiplayer.

mod checkpoint;
mod client;
mod gauges;
mod identity;
mod players;
mod properties;
mod server;
pub mod wire;

pub use gauges::MONITORS;
pub use identity::{HOST, Member, NAMELESS};
pub use players::{PLAYER, key_of};

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use flank::net::{Client, Content, Farewell, NetworkOptions, PeerId, content_of};
use flank::{Checked, Command};
use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::classes::{Engine, MultiplayerPeer, SceneMultiplayer};
use godot::prelude::*;

use super::{Bridge, signals::emit};
use crate::events::{FlankPeerEvent, FlankRefusedChange, Handle};
use crate::nodes::{FlankNetwork, NetworkTuning};
use crate::online::player_key::PlayerKey;
use crate::report;
use wire::{SERVER, Wire};

/// Metadata of a transport that has carried a session.
const USED: &str = "_flank_used";

#[derive(Default)]
enum Role {
    #[default]
    Offline,
    /// The transport is on its way, since this time.
    Dialling(Duration),
    Server(Box<server::Hosting>),
    Client(Box<Client>),
}

/// Like the rest of a bridge, it is borrowed part by part, and never across a call that can run a script.
#[derive(Default)]
pub struct Online {
    node: Cell<Handle>,
    tuning: RefCell<Option<Rc<NetworkTuning>>>,
    wire: RefCell<Option<Wire>>,
    role: RefCell<Role>,
    /// The transport of this session or the last. An ended session does not start again on the same one.
    transport: Cell<Handle>,
    /// The transport that the node made, and so closes.
    made: Cell<Handle>,
    own_peer: Cell<Option<PeerId>>,
    /// What this machine's player is known by, from the first time that a transport needs it.
    key: RefCell<Option<PlayerKey>>,
    wants_to_leave: Cell<bool>,
    /// Whether it is asking a server that has closed to let it in again. Failing at that is no news.
    is_returning: Cell<bool>,
    /// The time of the latest physics frame, its length, and the time of the latest frame of either kind.
    base: Cell<Duration>,
    step: Cell<f64>,
    now: Cell<Duration>,
    /// When the last frame was, and its `base`.
    last_frame: Cell<Option<(Instant, Duration)>>,
    /// The level, as it was before play changed it.
    level: OnceCell<Content>,
    players: players::Players,
    properties: properties::Properties,
    gauges: gauges::Gauges,
}

/// Why a session or a player's part in it has ended, as a word and a sentence.
type Reason = (&'static str, String);

fn reason_of(farewell: &Farewell) -> Reason {
    (farewell.code(), farewell.to_string())
}

impl Online {
    /// Returns whether the node is the one that counts.
    pub fn attach(&self, node: &Gd<FlankNetwork>) -> bool {
        if let Some(first) = self.node.get().get::<Node>() {
            report::warn(
                node,
                format!(
                    "{} already runs this world, so this one does nothing",
                    first.get_path()
                ),
            );
            return false;
        }
        let Some(Ok(api)) = node.get_multiplayer().map(Gd::try_cast::<SceneMultiplayer>) else {
            report::error(
                node,
                "it needs the tree's multiplayer to be a SceneMultiplayer",
            );
            return false;
        };
        self.node.set(Handle::of(Some(node)));
        self.wire.replace(Some(Wire::new(api)));
        true
    }

    pub fn retune(&self, tuning: NetworkTuning) {
        if let Role::Server(hosting) = &mut *self.role.borrow_mut() {
            hosting.retune(&tuning);
        }
        self.tuning.replace(Some(Rc::new(tuning)));
    }

    fn tuning(&self) -> Option<Rc<NetworkTuning>> {
        self.tuning.borrow().clone()
    }

    fn with_wire<R: Default>(&self, work: impl FnOnce(&mut Wire) -> R) -> R {
        self.wire
            .borrow_mut()
            .as_mut()
            .map(work)
            .unwrap_or_default()
    }

    /// One of the node's `ROLE` constants.
    pub fn role(&self) -> i64 {
        match &*self.role.borrow() {
            Role::Offline => 0,
            Role::Server(_) => 1,
            Role::Client(client) if client.is_joined() => 3,
            _ => 2,
        }
    }

    /// Whether a server has let this machine in.
    pub fn has_joined(&self) -> bool {
        matches!(&*self.role.borrow(), Role::Client(client) if client.is_joined())
    }

    pub fn is_active(&self) -> bool {
        !matches!(*self.role.borrow(), Role::Offline)
    }

    /// Whether a new connection would replace none.
    pub fn is_free(&self) -> bool {
        !self.is_active() && self.with_wire(|wire| wire.transport()).is_none()
    }

    pub fn own_peer(&self) -> PeerId {
        self.own_peer.get().unwrap_or(SERVER)
    }

    pub fn rewind_seconds(&self) -> f32 {
        let is_server = matches!(*self.role.borrow(), Role::Server(_));
        self.tuning()
            .filter(|_| is_server)
            .map_or(0.0, |tuning| tuning.rewind_seconds)
    }

    /// On a server, the secret that takes the place of any that a scene or a script has.
    pub fn spread_secret(&self) -> Option<i64> {
        match &*self.role.borrow() {
            Role::Server(hosting) => Some(hosting.spread_secret),
            _ => None,
        }
    }

    /// What a level file says of the network, if the level has one.
    pub fn options(&self) -> Option<Checked<NetworkOptions>> {
        let tuning = self.tuning()?;
        let mut options = NetworkOptions::default();
        (options.server, options.rewind_seconds) = (tuning.server.clone(), tuning.rewind_seconds);
        Checked::new(options).ok()
    }

    pub fn adopt(&self, transport: Gd<MultiplayerPeer>) {
        self.made.set(Handle::of(Some(&transport)));
        self.wants_to_leave.set(false);
        self.with_wire(|wire| Some(wire.api()))
            .into_iter()
            .for_each(|mut api| api.set_multiplayer_peer(&transport));
    }

    /// Gives up the transport that the node has made, so that it outlives the level.
    pub fn release(&self) -> Option<Gd<MultiplayerPeer>> {
        self.made.take().get()
    }

    /// Puts another key in the place of its player's, so that they are the same player in the next level.
    pub fn swap_key(&self, key: Option<PlayerKey>) -> Option<PlayerKey> {
        self.key.replace(key)
    }

    /// A handler can ask in the middle of a tick, so it happens with the next frame.
    pub fn ask_to_leave(&self) {
        self.wants_to_leave.set(!self.is_free());
    }

    /// Godot drops the time that a slow frame has no physics frames left for. The other side does not.
    fn make_up_lost_time(&self) {
        let most = self.step.get()
            * (f64::from(Engine::singleton().get_max_physics_steps_per_frame()) - 0.5);
        let last = self.last_frame.get().filter(|(_, base)| {
            (self.base.get() - *base).as_secs_f64() > most.max(1.5 * self.step.get())
        });
        if let Some((then, base)) = last {
            self.base.set(self.base.get().max(base + then.elapsed()));
        }
        self.last_frame.set(Some((Instant::now(), self.base.get())));
    }

    /// Says goodbye to the other side, and closes a transport that the node made.
    fn hang_up(&self, bridge: &Bridge) {
        let role = self.role.take();
        self.with_wire(|wire| match role {
            Role::Server(mut hosting) => hosting.close(wire),
            Role::Client(mut client) => {
                client.close();
                client.update(&mut bridge.sim.borrow_mut(), self.now.get());
                wire.reset_links();
                wire.send_to_server(self.now.get(), client.drain_packets().collect());
            }
            _ => {}
        });
        self.own_peer.take();
        bridge.retune();
        if let Some((transport, api)) = self
            .made
            .take()
            .get::<MultiplayerPeer>()
            .zip(self.with_wire(|wire| Some(wire.api())))
        {
            wire::close(api, transport);
        }
    }
}

impl Bridge {
    /// Tells the game that a node has asked for something that only the server may do.
    pub(super) fn refuse_change(&self, node: Handle, command: &Command) {
        let action = match command {
            Command::System(name, _) => self.plugins().find_map(|plugin| plugin.command_name(name)),
            Command::SendMover(..) | Command::LockMover(..) => Some("mover"),
            Command::DamageProp(..) | Command::SetPropHealth(..) => Some("prop"),
            // A world offers its settings by itself.
            _ => None,
        };
        if let Some((action, mut network)) = action.zip(self.online.node.get().get::<Node>()) {
            let reason = flank::refusal::NOT_AUTHORITY.as_str();
            let event = FlankRefusedChange::of((action.into(), reason.into()), (node,));
            // The node that asked may be bound.
            network.call_deferred("emit_signal", vslice!["change_refused", event]);
        }
    }

    pub fn detach_network(&self) {
        self.online.hang_up(self);
        self.online.node.take();
        self.online.wire.take();
        self.online.tuning.take();
        self.online.key.take();
        self.online.transport.take();
        self.online.is_returning.take();
    }

    fn tell(
        self: &Rc<Self>,
        signal: &'static str,
        peer: PeerId,
        member: &Member,
        (reason, message): Reason,
    ) {
        emit(self.online.node.get(), signal, || {
            let fields = (
                peer.into(),
                member.id,
                member.name.as_str().into(),
                reason.into(),
                message.as_str().into(),
            );
            [
                FlankPeerEvent::of(fields, (Handle::of(self.player_of(peer).as_ref()),))
                    .to_variant(),
            ]
        });
    }

    fn tell_of_self(self: &Rc<Self>, signal: &'static str, peer: PeerId, reason: Reason) {
        let member = Member {
            id: if peer == SERVER { identity::HOST } else { 0 },
            name: self.online.own_name(),
        };
        self.tell(signal, peer, &member, reason);
    }

    /// What a server and its clients must have alike, beside the level.
    pub fn own_content(&self) -> Vec<(String, String)> {
        let mut scenes = self
            .existing_world()
            .map(|world| world.bind().scene_names())
            .unwrap_or_default();
        scenes.sort();
        let scenes: Vec<_> = scenes.iter().map(flank::Name::as_str).collect();
        let version = self
            .online
            .tuning()
            .map(|tuning| tuning.version.to_string());
        vec![
            ("game_version".into(), version.unwrap_or_default()),
            ("spawnable_scenes".into(), scenes.join(", ")),
        ]
    }

    fn content(&self) -> Content {
        let level = self.online.level.get().cloned().unwrap_or_default().with(
            "the tick rate",
            self.sim.borrow().settings().tick_rate.per_second(),
        );
        self.own_content()
            .iter()
            .fold(level, |content, (part, value)| content.with(part, value))
    }

    /// A physics frame of `delta` seconds has begun, and the level is mirrored.
    pub(super) fn pass_time(self: &Rc<Self>, delta: f64) {
        let online = &self.online;
        if online.node.get().id().is_none() {
            return;
        }
        online.level.get_or_init(|| {
            self.find_placed_player();
            content_of(&self.sim.borrow())
        });
        online
            .base
            .set(online.base.get() + Duration::try_from_secs_f64(delta).unwrap_or_default());
        online.step.set(delta);
        online.now.set(online.now.get().max(online.base.get()));
        self.follow_transport();
        self.serve();
    }

    /// Sends and receives, in a frame that lies `fraction` of a physics frame after the latest one.
    pub(super) fn exchange(self: &Rc<Self>, fraction: f64) {
        let online = &self.online;
        if online.node.get().id().is_none() || online.level.get().is_none() {
            return;
        }
        online.make_up_lost_time();
        let since = Duration::try_from_secs_f64(online.step.get() * fraction.clamp(0.0, 1.0))
            .unwrap_or_default();
        online
            .now
            .set(online.now.get().max(online.base.get() + since));
        self.serve();
        self.follow_server();
        self.follow_transport();
        self.update_gauges();
    }

    /// Starts and ends the session as the transport comes and goes.
    fn follow_transport(self: &Rc<Self>) {
        let online = &self.online;
        let transport = self.online.with_wire(|wire| wire.transport());
        let Some(tuning) = online.tuning() else {
            return;
        };
        let is_same = Handle::of(transport.as_ref()) == online.transport.get();
        let now = online.now.get();
        let dialled = if let Role::Dialling(since) = *online.role.borrow() {
            Some(now - since)
        } else {
            None
        };
        let is_lost = online.is_active() && !is_same;
        if online.wants_to_leave.take() || (is_lost && dialled.is_none()) {
            // What has changed since the last tick, such as the final score, goes out before the farewell.
            self.end_serving();
            online.transport.set(if is_lost {
                Handle::default()
            } else {
                Handle::of(transport.as_ref())
            });
            return self.end_session(reason_of(&Farewell::Closed));
        }
        if dialled
            .is_some_and(|dialled| is_lost || dialled.as_secs_f32() > tuning.server.timeout_seconds)
        {
            return self.end_session(("unreachable", "no server answered".into()));
        }
        if !online.is_active() && !is_same && transport.is_some() {
            online.transport.set(Handle::of(transport.as_ref()));
            online.role.replace(Role::Dialling(now));
        } else if dialled.is_none() {
            online.with_wire(|wire| (!online.is_active()).then(|| wire.take()));
            return;
        }
        let Some(mut transport) = transport
            .filter(|transport| transport.get_connection_status() == ConnectionStatus::CONNECTED)
        else {
            return;
        };
        let peer = transport.get_unique_id() as PeerId;
        self.flush();
        if peer == SERVER {
            self.start_serving(&tuning);
        } else if online.with_wire(|wire| wire.peers().contains(&SERVER)) {
            online.with_wire(|wire| wire.steady(SERVER, tuning.server.timeout_seconds));
            let mut client =
                Client::new(&self.sim.borrow(), self.content(), &online.own_name(), now);
            if let Some(token) = online.token_for(&transport) {
                client = client.with_token(token);
            }
            if transport.has_meta(USED) {
                client.wait_for_level();
            }
            transport.set_meta(USED, &true.to_variant());
            online.role.replace(Role::Client(Box::new(client)));
            online.own_peer.set(Some(peer));
        }
    }

    /// A server that closes over a game's own transport may only be loading this level again.
    fn lose_server(self: &Rc<Self>, reason: &Farewell) {
        let online = &self.online;
        let transport = self.online.transport.get();
        let may_return = *reason == Farewell::Closed && online.made.get().id().is_none();
        self.end_session(reason_of(reason));
        if may_return && online.transport.get() == transport {
            online.is_returning.set(true);
            online.role.replace(Role::Dialling(online.now.get()));
        }
    }

    fn end_session(self: &Rc<Self>, reason: Reason) {
        let peer = self.online.own_peer();
        self.online.hang_up(self);
        self.dismiss_players();
        self.tell_peers_left(|peer| peer != SERVER);
        self.online.properties.clear();
        self.online.gauges.clear();
        if !self.online.is_returning.take() {
            self.tell_of_self("session_ended", peer, reason);
        }
    }
}
