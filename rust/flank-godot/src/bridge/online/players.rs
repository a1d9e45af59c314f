//! The actors that a session makes: one for each player, and on a client one for each of the server's.

use crate::nodes::spawn_poses;
use flank::{Pose, RespawnerDefinition};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use flank::net::PeerId;
use flank::{ActorId, Key, Name, Presence};
use flank_sim::PlayerId;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use super::{Bridge, Online};
use crate::bridge::{ActorLink, pose::upright};
use crate::convert::split;
use crate::events::Handle;
use crate::nodes::{FlankActor, FlankWorld, NetworkTuning};
use crate::report::Report;

/// What saves and packets call the scene of the players.
pub const PLAYER: Name = Name::fixed("@player");
/// What a copy of the placed player takes from that instance.
const COPIED: [&str; 11] = [
    "script",
    "max_health",
    "armor",
    "team",
    "genres",
    "attributes",
    "abilities",
    "slots",
    "intent_fields",
    "replicated_properties",
    "moves_in_world_space",
];
/// How long a game has to add the node of an actor that came without a scene.
const PATIENCE: Duration = Duration::from_secs(3);

/// The key of the actor that a session makes for a player. A save finds them by it, whatever their peer is by then.
pub fn key_of(player: PlayerId) -> Key {
    format!("Player{player}").into()
}

/// The player that is placed in the level, as it was at the start.
#[derive(Clone)]
struct Placed {
    scene: Option<Gd<PackedScene>>,
    properties: Vec<(StringName, Variant)>,
    /// Its script's exported nodes that lie within it.
    parts: Vec<(StringName, NodePath)>,
    at: Transform3D,
}

impl Placed {
    fn of(node: &Gd<FlankActor>) -> Self {
        let exported =
            PropertyUsageFlags::SCRIPT_VARIABLE.ord() | PropertyUsageFlags::STORAGE.ord();
        let list = node.get_property_list();
        let variables = list
            .iter_shared()
            .filter(|entry| {
                entry
                    .at("usage")
                    .try_to::<i64>()
                    .is_ok_and(|usage| usage as u64 & exported == exported)
            })
            .map(|entry| StringName::from(&entry.at("name").stringify()));
        let mut properties = Vec::new();
        let mut parts = Vec::new();
        for name in COPIED.map(StringName::from).into_iter().chain(variables) {
            let value = node.get(&name);
            match value.try_to::<Gd<Node>>() {
                Ok(part) if node.is_ancestor_of(&part) => {
                    parts.push((name, node.get_path_to(&part)))
                }
                _ => properties.push((name, unshared(&value))),
            }
        }
        Self {
            scene: try_load(&node.get_scene_file_path()).ok(),
            properties,
            parts,
            at: node.get_global_transform(),
        }
    }
}

fn unshared(value: &Variant) -> Variant {
    match value.get_type() {
        VariantType::ARRAY | VariantType::DICTIONARY => value.call("duplicate", &[]),
        _ => value.clone(),
    }
}

/// A player's actor, on a server.
struct Seat {
    node: Handle,
    /// Whether the session made it, and so frees it.
    is_spawned: bool,
}

impl Seat {
    fn vacate(self) {
        if self.is_spawned {
            discard(self.node);
        } else if let Some(node) = self.node.get::<FlankActor>() {
            node.bind().link().touch();
        }
    }
}

#[derive(Default)]
pub struct Players {
    placed: RefCell<Option<Placed>>,
    seats: RefCell<BTreeMap<PeerId, Seat>>,
    /// On a client.
    replicas: RefCell<Vec<Handle>>,
    awaited: RefCell<Vec<(ActorId, Duration)>>,
}

impl Players {
    pub fn note_replica(&self, made: Result<Gd<FlankActor>, String>, world: &Gd<FlankWorld>) {
        let mut replicas = self.replicas.borrow_mut();
        replicas.retain(|node| node.get::<Node>().is_some());
        replicas.push(Handle::of(made.or_report(world).as_ref()));
    }

    pub fn await_node(&self, id: ActorId, now: Duration) {
        self.stop_awaiting(id);
        self.awaited.borrow_mut().push((id, now + PATIENCE));
    }

    pub fn stop_awaiting(&self, id: ActorId) {
        self.awaited.borrow_mut().retain(|(other, _)| *other != id);
    }

    /// The actors that have no node, each with whether its time is up.
    pub fn awaited(&self, now: Duration) -> Vec<(ActorId, bool)> {
        self.awaited
            .borrow()
            .iter()
            .map(|(id, due)| (*id, *due < now))
            .collect()
    }
}

impl FlankActor {
    /// Whether it is an instance of a scene with a player's input in it.
    pub fn can_be_copied(this: &Gd<Self>) -> bool {
        !this.get_scene_file_path().is_empty()
            && !crate::nodes::assembly::components::<crate::input::FlankPlayerInput>(this)
                .is_empty()
    }
}

impl ActorLink {
    /// Takes the actor out at once, and frees its node with the body that it lives under.
    pub fn discard(&self) {
        let node = self
            .host
            .get()
            .get::<Node>()
            .or_else(|| Some(self.node()?.clone().upcast()));
        self.leave();
        if let Some(mut node) = node {
            // Its successor may need its name.
            let name = format!("{}_gone", node.get_name());
            node.set_name(&name);
            node.queue_free();
        }
    }
}

fn discard(node: Handle) {
    node.get::<FlankActor>()
        .map(|node| node.bind().link())
        .inspect(|link| link.discard());
}

impl Online {
    pub fn player_scene(&self, name: &Name) -> Option<Gd<PackedScene>> {
        let tuning = self.tuning().filter(|_| *name == PLAYER)?;
        tuning
            .player_scene
            .clone()
            .or_else(|| self.players.placed.borrow().as_ref()?.scene.clone())
    }

    /// Gives a copy of the placed player what the level has set on that one.
    pub fn outfit(&self, scene: &Name, actor: &mut Gd<FlankActor>) {
        if *scene == PLAYER
            && self
                .tuning()
                .is_some_and(|tuning| tuning.player_scene.is_none())
        {
            let Some(placed) = self.players.placed.borrow().clone() else {
                return;
            };
            for (name, value) in placed.properties {
                if actor.get(&name) != value {
                    actor.set(&name, &unshared(&value));
                }
            }
            for (name, path) in placed.parts {
                let part = actor.get_node_or_null(&path);
                actor.set(&name, &part.to_variant());
            }
        }
    }
}

impl Bridge {
    pub fn player_of(self: &Rc<Self>, peer: PeerId) -> Option<Gd<FlankActor>> {
        self.flush();
        let links = self.actors.borrow();
        let own = links
            .iter()
            .filter(|link| link.controller.get() == Some(peer));
        own.min_by_key(|link| *link.prefab.borrow() != Some(PLAYER))?
            .node()
            .cloned()
    }

    pub(super) fn find_placed_player(&self) {
        let nodes: Vec<_> = self
            .actors
            .borrow()
            .iter()
            .filter_map(|link| link.node().cloned())
            .collect();
        let placed = nodes
            .into_iter()
            .find(FlankActor::can_be_copied)
            .map(|node| Placed::of(&node));
        self.online.players.placed.replace(placed);
    }

    /// The network's spawn points, or without any the place of the level's own player.
    fn start_points(&self, tuning: &NetworkTuning) -> Vec<Pose> {
        let points = spawn_poses(tuning.spawn_points);
        if !points.is_empty() {
            return points;
        }
        let placed = self.online.players.placed.borrow();
        vec![
            placed
                .as_ref()
                .map(|placed| split(placed.at).0)
                .unwrap_or_default(),
        ]
    }

    /// Where a player would start now.
    pub fn start_for(&self, tuning: &NetworkTuning) -> Transform3D {
        let points = self.start_points(tuning);
        let pose = self
            .sim
            .borrow_mut()
            .choose_spawn(&points)
            .unwrap_or_default();
        upright(pose.position, pose.yaw())
    }

    /// How the actor of a player whom the session has seated comes back, if the node is one.
    pub(in crate::bridge) fn player_respawner(
        &self,
        node: &Gd<FlankActor>,
    ) -> Option<RespawnerDefinition> {
        let seats = self.online.players.seats.borrow();
        seats
            .values()
            .find(|seat| seat.node == Handle::of(Some(node)))?;
        let tuning = self.online.tuning()?;
        let mut respawner = RespawnerDefinition::default();
        respawner.seconds = tuning.respawn_seconds;
        respawner.points = self.start_points(&tuning);
        Some(respawner)
    }

    pub(super) fn welcome_player(self: &Rc<Self>, peer: PeerId, player: PlayerId) {
        let Some((tuning, world)) = self
            .online
            .tuning()
            .filter(|tuning| tuning.spawns_players && self.player_prefab().is_none())
            .zip(self.world())
        else {
            return;
        };
        let seat = |actor: &Gd<FlankActor>, is_spawned| {
            let seat = Seat {
                node: Handle::of(Some(actor)),
                is_spawned,
            };
            self.online.players.seats.borrow_mut().insert(peer, seat);
            actor.bind().link().touch();
        };
        let key = key_of(player);
        let loaded = self.keyed_actor(Some(&key)).get::<FlankActor>();
        if let Some(mut loaded) =
            loaded.filter(|node| *node.bind().link().prefab.borrow() == Some(PLAYER))
        {
            loaded.bind_mut().give_to(peer);
            loaded.bind().link().touch();
            return seat(&loaded, true);
        }
        if let Some(placed) = self.player_of(peer) {
            return seat(&placed, false);
        }
        if self.online.player_scene(&PLAYER).is_none() {
            return self.online.complain(
                "players get no actor: set player_scene, or turn spawns_players off".into(),
            );
        }

        match self.spawn(
            &world,
            &PLAYER,
            Some(key),
            self.start_for(&tuning),
            |actor| actor.bind_mut().give_to(peer),
        ) {
            Ok(actor) => seat(&actor, true),
            Err(problem) => self
                .online
                .complain(format!("player_scene cannot be spawned: {problem}")),
        }
    }

    pub(super) fn dismiss_player(&self, peer: PeerId) {
        let seat = self.online.players.seats.borrow_mut().remove(&peer);
        let made = seat
            .as_ref()
            .filter(|seat| seat.is_spawned)
            .and_then(|seat| seat.node.get::<FlankActor>());
        if let Some(key) = made.and_then(|node| node.bind().link().key()) {
            self.actor_keys.borrow_mut().release(&key);
            let command = self.departure(&self.sim.borrow(), key);
            // It is there, so this cannot fail.
            let _ = self.sim.borrow_mut().apply(command);
        }
        seat.into_iter().for_each(Seat::vacate);
    }

    pub(super) fn departure(&self, sim: &flank::Kernel, key: Key) -> flank::Command {
        let own = self
            .plugins()
            .find_map(|plugin| plugin.departure(sim, &key));
        own.unwrap_or(flank::Command::Despawn(key))
    }

    /// Leaves the level as a game for one.
    pub(super) fn dismiss_players(&self) {
        let players = &self.online.players;
        players.seats.take().into_values().for_each(Seat::vacate);
        players.replicas.take().into_iter().for_each(discard);
        let orphans = players
            .awaited
            .take()
            .into_iter()
            .filter(|(id, _)| self.link(*id).is_none());
        for key in orphans
            .filter_map(|(id, _)| self.sim.borrow().actor_key(id).cloned())
            .collect::<Vec<_>>()
        {
            // It is there, so this cannot fail.
            let _ = self.sim.borrow_mut().apply(flank::Command::Despawn(key));
        }
        let links = self.actors.borrow().clone();
        for link in links {
            if link.presence.get().is_some() {
                link.present(Presence::Here);
                link.presence.take();
            }
            if let Some(mut node) = link.node().cloned() {
                node.bind_mut().give_to(super::SERVER);
            }
            link.touch();
        }
    }
}
