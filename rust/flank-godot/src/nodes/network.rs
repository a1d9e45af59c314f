//! The network node.

use crate::enums::Choice;
use std::rc::Rc;

use flank::net::Farewell;
use flank::{Invalid, Validate};
use godot::classes::notify::NodeNotification;
use godot::global::Error;
use godot::prelude::*;

use super::{Connection, FlankActor, NetworkTuning};
use crate::bridge::{Bridge, tree};
use crate::class::Tuned;
use crate::events::{FlankNetworkStats, FlankPeerEvent, FlankRefusedChange, Handle};
use crate::lists::List;
use crate::report::{self, Report};

flank_class! {
    /// Makes its level a multiplayer game in which the server decides.
    ///
    /// It runs the world as a server or a client over whatever [member MultiplayerAPI.multiplayer_peer]
    /// is. [method host] and [method join] make an ENet peer, or you can set any other yourself. Each
    /// player gets an actor, which their machine predicts, and shots are traced against what the
    /// shooter saw. Your own RPCs work beside it, and so do your own
    /// [method SceneMultiplayer.send_bytes] packets whose first byte is below 248. It turns
    /// [member SceneMultiplayer.server_relay] off as it enters the tree, so clients cannot send to each other.
    ///
    /// It can be anywhere in the level's scene, and must be there from the start.
    class FlankNetwork: Node {
        pub(crate) rules: NetworkTuning,
        bridge: Option<(Rc<Bridge>, Rc<Handle>)>,
    }
    tuning {
        /// The name that the server gets, in up to 64 bytes. Left as it is, a player who comes from a [FlankLobby] has their name of that.
        #[export]
        player_name: GString => rules.player_name;
        /// Whether each player gets an actor on joining, which is freed when they leave. Without it, spawn one in
        /// [signal peer_joined] and set its [member FlankActor.controller_peer]. Beside a [FlankMatch], that makes the actors.
        #[export_group(name = "Players")]
        #[export]
        spawns_players: bool => rules.spawns_players;
        /// A scene whose root is a [FlankActor]. When it is empty, the player that is placed in the level is
        /// copied. A host keeps a placed player as their own.
        #[export]
        player_scene: Option<Gd<PackedScene>> => rules.player_scene;
        /// Its [Node3D] children are where players start: the one that is furthest from the living. Without
        /// it they start around the placed player, or the origin.
        #[export]
        spawn_points: Option<Gd<Node3D>> => rules.spawn_points;
        /// With [member spawns_players], how long a player stays dead. With 0, that is up to the game.
        #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "s"))]
        respawn_seconds: f32 => rules.respawn_seconds;
        /// Properties that the server copies to every client when they change, such as `../Score:points`.
        /// A value can be anything that holds no object, in up to 64 KiB. What a client writes to one stays
        /// until the server's value next changes.
        #[export]
        replicated_properties: List<NodePath> => rules.properties;
        /// The UDP port of [method host] and [method join]. With 0, [method host] takes a free one and sets this.
        #[export_group(name = "Connection")]
        #[export(range = (0.0, 65535.0, 1.0))]
        port: i64 => rules.port;
        /// Where [method host] listens. At first only this machine can join. `*` lets in any other.
        #[export]
        bind_address: GString => rules.bind_address;
        /// Whether the server has no player of its own.
        #[export]
        dedicated: bool => rules.is_dedicated;
        /// The most clients at one time.
        #[export(range = (1.0, 100.0, 1.0, or_greater))]
        max_clients: i64 => rules.server.max_clients;
        /// The silence after which either side gives up.
        #[export(range = (1.0, 120.0, 0.5, suffix = "s"))]
        timeout_seconds: f32 => rules.server.timeout_seconds;
        /// A client with another is refused. So is one with another level, tick rate or list of spawnable scenes.
        #[export]
        game_version: GString => rules.version;
        /// Whether it obeys these arguments after `--`: `--server`, `--host`, `--join`, `--join=ADDRESS`,
        /// `--port=N`, `--bind=ADDRESS`, `--name=TEXT` and `--link=good`, `average` or `poor`.
        #[export]
        reads_command_line: bool => rules.reads_arguments;
        /// What snapshots to one client may take. Past it, far actors are updated less often.
        #[export_group(name = "Relevance")]
        #[export(range = (4000.0, 150_000.0, 1000.0, or_greater, suffix = "B/s"))]
        bytes_per_second: i64 => rules.server.bytes_per_second;
        /// Every actor within this of a player is sent to them.
        #[export(range = (0.0, 1000.0, 1.0, or_greater, suffix = "m"))]
        actor_range: f32 => rules.server.actor_range;
        /// Every other player within this is sent.
        #[export(range = (0.0, 2000.0, 1.0, or_greater, suffix = "m"))]
        player_range: f32 => rules.server.player_range;
        /// Up to here, other players are [constant FlankActor.PRESENCE_PING].
        #[export(range = (0.0, 5000.0, 1.0, or_greater, suffix = "m"))]
        ping_range: f32 => rules.server.ping_range;
        /// Whether enemies, their gadgets and dropped weapons are left out while a player can neither see nor hear them, nor is about to.
        /// A cheat then has little to show through walls. Turn it off for a camera of your own that is not tied to the player's eye.
        #[export]
        hides_unseen: bool => rules.server.hides_unseen;
        /// How far from the eye a player's camera can swing. The default covers the prefabs. With 0 more is hidden, which suits a game that is first person only.
        #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "m"))]
        camera_orbit: f32 => rules.server.camera_orbit;
        /// Whether one who looks on is sent everything, as a flying camera needs: a spectator of a match, or without a match a player who never had an actor.
        #[export]
        spectators_see_all: bool => rules.server.spectators_see_all;
        /// How far back a shot can be traced. A player whose view is older has to lead their targets.
        #[export_group(name = "Fairness")]
        #[export(range = (0.0, 1.0, 0.01, suffix = "s"))]
        max_rewind_seconds: f32 => rules.rewind_seconds;
        /// A shot after a turn of more than this in one tick is flagged as `aim`.
        #[export(range = (1.0, 360.0, 1.0, suffix = "°"))]
        max_snap_degrees: f32 => rules.server.max_snap_degrees;
        /// A shot whose [member FlankActor.view_offset] is longer than this is flagged as `origin`.
        #[export(range = (0.0, 50.0, 0.1, suffix = "m"))]
        max_camera_distance: f32 => rules.server.max_camera_distance;
        /// On a client, adds the delay and loss of a preset to Flank's own packets, in both directions.
        #[export_group(name = "Debug")]
        #[export]
        simulated_link: Choice<SimulatedLink> => rules.link;
        /// Shows the round trip, loss, bytes, corrections and replayed ticks over the game.
        #[export]
        show_overlay: bool => rules.shows_overlay;
        /// On a client, draws the hitboxes near its latest shot: in blue as they were on screen, and in
        /// red as the server traced them, if it has [member sends_shot_traces].
        #[export]
        draws_shots: bool => rules.draws_shots;
        /// Whether the server tells each shooter what it traced against. This can show them a hidden enemy.
        #[export]
        sends_shot_traces: bool => rules.server.traces_shots;
    }
    readings {
        /// What this machine is, such as [constant ROLE_SERVER].
        role: i64 => |this| this.bind().bridge().map_or(0, |bridge| bridge.online.role());
        /// The first actor of this machine's player, or null.
        local_actor: Option<Gd<FlankActor>> => |this| this.bind().bridge().and_then(|bridge| bridge.player_of(bridge.online.own_peer()));
    }
    constants {
        /// There is no connection, and this machine decides.
        ROLE_OFFLINE = 0;
        /// This machine decides for its clients.
        ROLE_SERVER = 1;
        /// It has asked to join. Its world runs offline until the server answers.
        ROLE_JOINING = 2;
        /// A server decides.
        ROLE_CLIENT = 3;
    }
    enums {
        #[declare] SimulatedLink {
            /// The connection as it is.
            LINK_REAL = 0 => Real;
            /// 40 ms there and back, 6 ms of jitter and 0.2% loss.
            LINK_GOOD = 1 => Good;
            /// 100 ms, 15 ms of jitter and 2% loss.
            LINK_AVERAGE = 2 => Average;
            /// 200 ms, 30 ms of jitter and 10% loss.
            LINK_POOR = 3 => Poor;
        }
    }
    signals {
        /// This machine has begun to serve, or a server has let it in. A client's actor can come a moment later.
        session_started(player: Gd<FlankPeerEvent>);
        /// This machine is offline again, or could not join. The actors that the session made are freed,
        /// its own player's too. Those that are placed in the level stay, and are peer 1's again.
        session_ended(player: Gd<FlankPeerEvent>);
        /// On the server, a player has joined. A host is the first.
        peer_joined(player: Gd<FlankPeerEvent>);
        /// On the server, a player is gone. Their actor is freed after this.
        peer_left(player: Gd<FlankPeerEvent>);
        /// On the server, a client was not let in.
        peer_refused(player: Gd<FlankPeerEvent>);
        /// On the server, a player did what an honest one seldom does. It proves nothing by itself.
        peer_flagged(player: Gd<FlankPeerEvent>);
        /// On a client, a call such as [method FlankWorld.place_gadget] or [method FlankMover.open] has changed nothing, since the server decides. It comes at the end of the frame.
        change_refused(change: Gd<FlankRefusedChange>);
    }
}

#[flank_api(secondary)]
impl FlankNetwork {
    /// Starts a server over ENet, on [member bind_address] and [member port].
    #[func(gd_self)]
    fn host(this: Gd<Self>) -> Error {
        Self::open(this, &Connection::Host)
    }

    /// Connects to a server over ENet, on [member port]. [signal session_started] or [signal session_ended] follows.
    #[func(gd_self)]
    fn join(this: Gd<Self>, #[opt(default = "127.0.0.1")] address: GString) -> Error {
        Self::open(this, &Connection::Join(address))
    }

    /// Ends the session. A peer that [method host] or [method join] made is closed, and one of your own stays open.
    #[func(gd_self)]
    fn leave(this: Gd<Self>) {
        let bridge = this.bind().bridge();
        bridge.inspect(|bridge| bridge.online.ask_to_leave());
    }

    /// On the server, sends a player away, with a message for them.
    #[func]
    fn kick(&self, peer_id: i64, #[opt(default = "the server sent you away")] message: GString) {
        let reason = Farewell::Kicked(message.to_string());
        let is_done = self
            .bridge()
            .zip(u32::try_from(peer_id).ok())
            .is_some_and(|(bridge, peer)| bridge.online.kick(peer, reason));
        if !is_done {
            report::error(
                &self.to_gd(),
                format!("kick needs a client of this server, and peer {peer_id} is none"),
            );
        }
    }

    /// On the server, the peers of the players who have joined.
    #[func]
    fn get_players(&self) -> PackedInt32Array {
        self.bridge()
            .map(|bridge| bridge.online.players())
            .into_iter()
            .flatten()
            .map(|peer| peer as i32)
            .collect()
    }

    /// The first actor of a peer's player, or null. Every actor is peer 1's at first, so the host's is
    /// one that has a [FlankPlayerInput] or that this node has spawned.
    #[func]
    fn get_player_actor(&self, peer_id: i64) -> Option<Gd<FlankActor>> {
        self.bridge()?.player_of(u32::try_from(peer_id).ok()?)
    }

    /// Where a player would start now. See [member spawn_points].
    #[func]
    fn find_spawn_point(&self) -> Transform3D {
        self.bridge()
            .inspect(|bridge| bridge.flush_level())
            .map(|bridge| bridge.start_for(&self.rules))
            .unwrap_or_default()
    }

    /// On a client, its connection. On the server that of one peer, or with 0 the sum of the bytes and the worst of the rest.
    #[func]
    fn get_stats(&self, #[opt(default = 0)] peer_id: i64) -> Gd<FlankNetworkStats> {
        self.bridge()
            .map(|bridge| bridge.online.reading(peer_id as u32))
            .unwrap_or_default()
            .object()
    }
}

impl FlankNetwork {
    fn bridge(&self) -> Option<Rc<Bridge>> {
        self.bridge.as_ref().map(|(bridge, _)| bridge.clone())
    }

    fn open(mut this: Gd<Self>, connection: &Connection) -> Error {
        let bridge = this.bind().bridge();
        let Some(bridge) = bridge
            .ok_or("it works only inside the scene tree of a running game")
            .or_report(&this)
        else {
            return Error::ERR_UNCONFIGURED;
        };
        let mut rules = this.bind().rules.clone();
        match rules.open(&this.clone().upcast(), connection, bridge.online.is_free()) {
            Ok(peer) => {
                this.bind_mut().rules.port = rules.port;
                bridge.online.adopt(peer.upcast());
                Error::OK
            }
            Err(error) => error,
        }
    }

    fn obey_arguments(mut this: Gd<Self>) {
        let mut rules = this.bind().rules.clone();
        let Some(connection) = rules.read_arguments().or_report(&this) else {
            return;
        };
        this.bind_mut().rules = rules;
        this.bind_mut().retuned();
        if let Some(connection) = connection {
            _ = Self::open(this, &connection);
        }
    }

    fn problems(&self) -> [Option<String>; 3] {
        let this = self.to_gd().upcast::<Node>();
        let rules = &self.rules;
        let (mut networks, mut has_player) = (0, false);
        tree::walk(
            &this.get_owner().unwrap_or_else(|| this.clone()),
            &mut |node| {
                networks += usize::from(node.clone().try_cast::<Self>().is_ok());
                has_player |= node
                    .clone()
                    .try_cast::<FlankActor>()
                    .is_ok_and(|actor| FlankActor::can_be_copied(&actor))
                    || node.is_class("FlankMatch");
                true
            },
        );
        let lost = rules.properties.iter_shared().find(|path| {
            !path.is_empty() && (path.get_subname_count() == 0 || !this.has_node(path))
        });
        [
            (networks > 1).then(|| "Keep one FlankNetwork in the scene. Only the first counts.".into()),
            (rules.spawns_players && rules.player_scene.is_none() && !has_player).then(|| "Set player_scene, or place an instance of a player scene in the level. Players get no actor without one.".into()),
            lost.map(|path| format!("Write \"{path}\" in replicated_properties as a node and a property, such as ../Score:points.")),
        ]
    }
}

impl Tuned for FlankNetwork {
    fn check(&self) -> Result<(), Invalid> {
        let rules = &self.rules;
        let within = |field, value: f32, most: f32| {
            (0.0..=most)
                .contains(&value)
                .then_some(())
                .ok_or_else(|| Invalid::new(field, value, format!("from 0 to {most}")))
        };
        within("port", rules.port as f32, 65_535.0)?;
        within("max_rewind_seconds", rules.rewind_seconds, 1.0)?;
        within("respawn_seconds", rules.respawn_seconds, 86_400.0)?;
        within(
            "the length of game_version",
            rules.version.len() as f32,
            100.0,
        )?;

        rules.server.validate()
    }

    fn retuned(&mut self) {
        if let Some(bridge) = self.bridge() {
            bridge.online.retune(self.rules.clone());
            bridge.retune();
        } else if crate::in_editor() {
            self.base_mut().update_configuration_warnings();
        }
    }
}

#[flank_api]
impl INode for FlankNetwork {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => {
                let this = self.to_gd();
                let bridge =
                    Bridge::of(&this.clone().upcast()).filter(|bridge| bridge.online.attach(&this));
                self.bridge = bridge.map(|bridge| (bridge.clone(), bridge.add_member(&this)));
                self.retuned();
            }
            NodeNotification::READY if self.bridge.is_some() && self.rules.reads_arguments => {
                let this = self.to_gd();
                let _unbound = self.base_mut();
                Self::obey_arguments(this);
            }
            NodeNotification::EXIT_TREE => {
                if let Some((bridge, _)) = self.bridge.take() {
                    let _unbound = self.base_mut();
                    bridge.detach_network();
                }
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings(self.problems())
    }
}
