//! How a genre joins every bridge. The bridge knows its genres only through this trait.

use std::any::Any;
use std::rc::Rc;
use std::sync::LazyLock;

use flank::net::PeerId;
use flank::{Actor, ActorDefinition, ActorId, Event, Fixture, HookCall, Kernel, Key, Name, Vec3};
use godot::prelude::*;

use super::debug::Draw;
use super::online::Member;
use super::{ActorLink, Bridge};
use crate::context::Visit;
use crate::nodes::FlankActor;
use crate::resources::FlankAbility;

/// What the nodes under an actor make of its tuning, while that is being read.
pub struct ActorTuning<'a> {
    pub actor: &'a FlankActor,
    pub nodes: &'a [Gd<Node>],
    pub definition: &'a mut ActorDefinition,
    pub abilities: &'a mut Vec<Gd<FlankAbility>>,
    pub problems: &'a mut Vec<String>,
}

/// A genre's state in one bridge, and what it does there. Give the type to `register_bridge_plugin!`.
///
/// Unless a method is given the simulation, nothing is borrowed while it runs.
#[allow(unused_variables)]
pub trait BridgePlugin: Any {
    /// Adds the tuning that does not come from a [`ComponentNode`](crate::game::ComponentNode).
    fn tune_actor(tuning: &mut ActorTuning)
    where
        Self: Sized,
    {
    }

    /// The fixture of a node that makes its own collision. The mirror leaves its body alone.
    fn solid_fixture(node: &Gd<Node>) -> Option<Fixture>
    where
        Self: Sized,
    {
        None
    }

    /// The settings of the world, or of one of its own nodes, have changed.
    fn retune(&self, bridge: &Bridge) {}

    /// Warns of what cannot work in the level. It is called once, before the first tick.
    fn review_level(&self, bridge: &Bridge) {}

    /// The level is ready, and ticks may be about to run.
    fn before_play(&self, bridge: &Bridge) {}

    /// Tells the simulation what has changed in the nodes of these actors.
    fn gather(&self, bridge: &Bridge, actors: &[Rc<ActorLink>]) {}

    /// A tick of live play has run, and its signals are yet to come.
    fn after_tick(&self, bridge: &Bridge) {}

    /// Brings the engine in line with the state, as by slowing time.
    fn follow_state(&self, bridge: &Bridge) {}

    /// The actors' nodes have been placed for a frame.
    fn draw(&self, bridge: &Bridge) {}

    /// Adds to the debug drawing.
    fn debug_lines(&self, sim: &mut Kernel, camera: Option<Vec3>, draw: Draw) {}

    /// Is given each event, just before the kernel's own signals of it.
    fn signal(&self, bridge: &Bridge, event: &Event) {}

    /// Whether an event may have given an actor other weapons.
    fn changes_weapons(&self, event: &Event) -> bool {
        false
    }

    /// Has the nodes of an actor whom a load or the simulation has made take on the rest of its tuning.
    fn adopt(&self, bridge: &Bridge, actor: &Gd<FlankActor>, definition: &ActorDefinition) {}

    /// Has an actor's nodes take on the equipment of some tuning.
    fn rearm(&self, actor: &Gd<FlankActor>, definition: &ActorDefinition) {}

    /// Where an actor's player looks from, if that is not the eye.
    fn remote_view(&self, actor: &Actor) -> Option<Vec3> {
        None
    }

    /// Where the order that an actor is carrying out is aimed.
    fn order_position(&self, sim: &Kernel, id: ActorId) -> Option<Vec3> {
        None
    }

    /// The object and the method that answer one of its own hooks.
    fn hook_script(&self, bridge: &Bridge, call: &HookCall) -> Option<(Gd<Object>, &'static str)> {
        None
    }

    /// The arguments of one of its own hooks.
    fn hook_arguments(&self, visit: &Rc<Visit>, call: &HookCall) -> Option<Vec<Variant>> {
        None
    }

    /// Whether the game is lost, so that it is not worth saving.
    fn has_failed(&self, sim: &Kernel) -> bool {
        false
    }

    /// A save was loaded.
    fn loaded(&self, bridge: &Rc<Bridge>) {}

    /// Shows the next tick of what it has the bridge [screen](Bridge::begin_screening).
    fn screen_next(&self, bridge: &Rc<Bridge>) {}

    /// The game is back after that.
    fn screening_ended(&self) {}

    /// The prefab of the players' actors, while its part of the simulation spawns them. The network then spawns none.
    fn player_prefab(&self) -> Option<Name> {
        None
    }

    /// Whether its part of the simulation may now be spawning actors other than players.
    fn spawns_others(&self, sim: &Kernel) -> bool {
        false
    }

    /// Whether a prefab is that of such an actor.
    fn is_spawned(&self, prefab: &Name) -> bool {
        false
    }

    /// What the debugger's tab says of an actor's mind, as pairs of a label and a text.
    fn describe(&self, sim: &Kernel, actor: &Actor, rows: &mut Vec<[String; 2]>) {}

    /// What the debugger's tab plots over time. Each row has a name, the seconds of the game, a phase, and a table of values from 0 to 1.
    fn plot(&self, sim: &Kernel, rows: &mut VarArray) {}

    /// The scene of a prefab of its own.
    fn scene(&self, prefab: &Name) -> Option<Gd<PackedScene>> {
        None
    }

    /// The node under which an actor goes, if that is not the level.
    fn parent_of(&self, bridge: &Bridge, key: &Key) -> Option<Gd<Node>> {
        None
    }

    /// The peer who drives an actor that it has spawned, or 0 for none.
    fn peer_of(&self, sim: &Kernel, key: &Key) -> Option<PeerId> {
        None
    }

    /// What scripts call the commands of a plug-in of the kernel, for the signal that refuses one on a client.
    fn command_name(&self, plugin: &Name) -> Option<&'static str> {
        None
    }

    /// This machine has begun to serve.
    fn serving_began(&self, bridge: &Bridge) {}

    /// On the server, a player has joined, or is still there after a load.
    fn peer_joined(&self, bridge: &Bridge, peer: PeerId, member: &Member) {}

    /// On the server, the command that takes a player's actor out of a simulation, if that is more than a despawn.
    fn departure(&self, sim: &Kernel, key: &Key) -> Option<flank::Command> {
        None
    }

    /// On the server, the players of some peers are gone.
    fn peers_left(&self, bridge: &Bridge, is_gone: &dyn Fn(PeerId) -> bool) {}
}

/// What `register_bridge_plugin!` lists of a type.
pub struct BridgePluginType {
    name: fn() -> &'static str,
    create: fn() -> Box<dyn BridgePlugin>,
    tune_actor: fn(&mut ActorTuning),
    solid_fixture: fn(&Gd<Node>) -> Option<Fixture>,
}

inventory::collect!(BridgePluginType);

impl BridgePluginType {
    pub const fn of<P: BridgePlugin + Default>() -> Self {
        Self {
            name: std::any::type_name::<P>,
            create: || Box::new(P::default()),
            tune_actor: P::tune_actor,
            solid_fixture: P::solid_fixture,
        }
    }
}

/// Adds a [`BridgePlugin`] to every bridge.
macro_rules! register_bridge_plugin {
    ($plugin:ty) => {
        inventory::submit!($crate::bridge::plugins::BridgePluginType::of::<$plugin>());
    };
}

/// In the order of the names, since that of the linker differs between builds.
static TYPES: LazyLock<Vec<&BridgePluginType>> = LazyLock::new(|| {
    let mut types: Vec<_> = inventory::iter::<BridgePluginType>().collect();
    types.sort_by_key(|kind| (kind.name)());
    types
});

pub fn tune_actor(mut tuning: ActorTuning) {
    for kind in TYPES.iter() {
        (kind.tune_actor)(&mut tuning);
    }
}

pub fn solid_fixture(node: &Gd<Node>) -> Option<Fixture> {
    TYPES.iter().find_map(|kind| (kind.solid_fixture)(node))
}

/// One of each registered type.
pub struct Plugins(Vec<Box<dyn BridgePlugin>>);

impl Default for Plugins {
    fn default() -> Self {
        Self(TYPES.iter().map(|kind| (kind.create)()).collect())
    }
}

impl Bridge {
    #[inline]
    pub fn plugins(&self) -> impl Iterator<Item = &dyn BridgePlugin> {
        self.plugins.0.iter().map(|plugin| &**plugin)
    }

    /// A plug-in's own state.
    #[inline]
    pub fn plugin<P: BridgePlugin>(&self) -> &P {
        self.plugins()
            .find_map(|plugin| (plugin as &dyn Any).downcast_ref())
            .expect("only a registered plug-in asks for its state")
    }

    /// Has each plug-in bring the engine in line with the state.
    pub(super) fn follow_state(&self) {
        self.plugins().for_each(|plugin| plugin.follow_state(self));
    }

    pub(super) fn player_prefab(&self) -> Option<Name> {
        self.plugins().find_map(BridgePlugin::player_prefab)
    }

    pub(super) fn tell_peer_joined(&self, peer: PeerId, member: &Member) {
        for plugin in self.plugins() {
            plugin.peer_joined(self, peer, member);
        }
    }

    pub(super) fn tell_peers_left(&self, is_gone: impl Fn(PeerId) -> bool) {
        for plugin in self.plugins() {
            plugin.peers_left(self, &is_gone);
        }
    }
}
