//! A bridge joins one simulation to the nodes that take part in it. Each `World3D` has one.
//!
//! Nothing in this folder names a genre. Each genre joins it as a [`BridgePlugin`].

#[macro_use]
pub mod plugins;

mod links;
mod listeners;
mod spawned;
mod weapons;

mod actor;
mod anchors;
mod control;
pub mod debug;
mod debugger;
mod driver;
mod fixtures;

mod ghosts;
mod hooks;
mod movers;
pub mod online;
mod players;
pub mod pose;
mod preparation;
mod props;
mod proxy;
mod replays;
mod world_link;

mod roster;
mod scene_tuning;
mod screening;
mod script_errors;
mod signals;
mod simulated_actor;
mod snapshot;
mod storage;
mod surfaces;
mod tick;
pub mod tree;
mod views;
mod worlds;

pub use actor::{ActorLink, Components};
pub use control::is_local_peer;
pub use debug::hitbox_lines;
pub use fixtures::{FixtureKeys, FixtureNode, Prepare};
pub use listeners::Listener;
pub use movers::{Carrier, MoverLinks, Parked};
pub use plugins::{ActorTuning, BridgePlugin};
pub use replays::read_replay;
pub use scene_tuning::SceneTuning;
pub use signals::emit;
pub use simulated_actor::{INVALID, SimulatedActor};
pub use storage::{LevelMatch, LoadError};
pub use tick::{Scan, opt_out_of_interpolation};
pub use views::Visibility;
pub use world_link::WorldLink;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use anchors::AnchorLinks;
use flank::{ActorId, Command, Event};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use tree::Keys;

use crate::events::Handle;
use crate::mirror::{Context, Mirror};
use crate::report::Report;
use crate::resources;

thread_local! {
    static BRIDGES: RefCell<Vec<Weak<Bridge>>> = RefCell::default();
}

/// Nodes own their bridge, and it ends with the last of them. Its parts are borrowed one by one,
/// and never across a call that can run a script.
#[derive(Default)]
pub struct Bridge {
    pub sim: RefCell<flank::Sim>,
    /// The `World3D`. A node outside the tree, or in the editor, has a bridge of its own with none.
    space: Option<InstanceId>,
    /// The worlds that the designer placed. The first one counts.
    placed: RefCell<Vec<Handle>>,
    /// The world that stands in when there is none.
    made: Cell<Handle>,
    /// The actors, in the order in which they joined.
    pub actors: RefCell<Vec<Rc<ActorLink>>>,
    /// An actor that has left stays here until its last signals are out.
    links_by_id: RefCell<FxHashMap<ActorId, Rc<ActorLink>>>,
    has_leavers: Cell<bool>,
    /// Whether an actor has joined since the last gathering.
    has_joiners: Cell<bool>,
    /// The actors whose tuning is to be read again.
    stale_actors: RefCell<Vec<Rc<ActorLink>>>,
    /// The actors who have gained or lost a weapon's node, and have yet to say so.
    rearmed: RefCell<VecDeque<Handle>>,
    pub actor_keys: RefCell<Keys>,
    /// `None` until the first tick, save or load.
    roster: RefCell<Option<roster::Roster>>,
    /// The bodies that actors live under, once for each actor.
    hosts: RefCell<Vec<InstanceId>>,
    pub movers: RefCell<MoverLinks>,
    pub anchors: RefCell<AnchorLinks>,
    pub props: RefCell<props::PropLinks>,
    pub fixtures: RefCell<fixtures::FixtureLinks>,
    members: RefCell<Vec<Weak<Handle>>>,
    hooks: hooks::Hooks,
    pub spare_context: Cell<Option<Gd<crate::context::FlankContext>>>,
    pub listeners: listeners::Listeners,
    pub online: online::Online,
    plugins: plugins::Plugins,
    spawned: spawned::Spawned,
    pub screening: screening::Screening,
    pub replays: replays::Replays,
    pub mirror: RefCell<Mirror>,
    workers: preparation::Workers,
    /// Whether a node has joined or been retuned since the last flush, and whether the world has.
    is_stale: Cell<bool>,
    settings_are_stale: Cell<bool>,
    epoch: Cell<u64>,
    flushes: Cell<usize>,
    /// How many states it has loaded.
    pub loads: Cell<u32>,
    queue: RefCell<VecDeque<Event>>,
    is_delivering: Cell<bool>,
    /// Whether an event may have changed an actor's weapons.
    has_new_weapons: Cell<bool>,
    /// Weapons and attachments that may lie on the floor, whose nodes are gone.
    spare_weapons: RefCell<Vec<Gd<Resource>>>,
    clock: tick::Clock,
    drawing: debug::Drawing,
    views: views::Views,
}

fn bridges() -> Vec<Rc<Bridge>> {
    BRIDGES.with_borrow_mut(|bridges| {
        bridges.retain(|bridge| bridge.strong_count() > 0);
        bridges.iter().filter_map(Weak::upgrade).collect()
    })
}

impl Bridge {
    /// The bridge of a node that is in a running game's tree.
    pub fn of(node: &Gd<Node>) -> Option<Rc<Self>> {
        if !godot::init::is_main_thread() {
            crate::threads::refuses(node.clone().upcast(), "finding its world");
            return None;
        }
        let space = tree::world_of(node).filter(|_| !crate::in_editor())?;
        let existing = bridges()
            .into_iter()
            .find(|bridge| bridge.space == Some(space) && bridge.has_future());
        existing.or_else(|| {
            let mut bridge = Self::default();
            let mut tree = node.get_tree();
            bridge.space = Some(space);
            bridge.is_stale.set(true);
            bridge.settings_are_stale.set(true);
            bridge.mirror.borrow().watch(&mut tree);
            driver::ensure(&tree);
            let bridge = Rc::new(bridge);
            BRIDGES.with_borrow_mut(|bridges| bridges.push(Rc::downgrade(&bridge)));
            Some(bridge)
        })
    }

    /// Has the next flush look at the nodes again.
    pub fn touch(&self) {
        self.is_stale.set(true);
    }

    /// Has the next flush read the world's settings again.
    pub fn retune(&self) {
        self.settings_are_stale.set(true);
        self.touch();
    }

    /// Takes in the nodes that have joined or been retuned. It changes no node and emits nothing.
    #[inline]
    pub fn flush(self: &Rc<Self>) {
        if self.is_stale.get() || self.epoch.get() != resources::epoch() {
            self.flush_now();
        }
    }

    fn flush_now(self: &Rc<Self>) {
        if self.screening.is_away() {
            return;
        }
        self.is_stale.set(false);
        self.flushes.set(self.flushes.get().wrapping_add(1));
        let everything = self.epoch.replace(resources::epoch()) != resources::epoch();
        let retunes = self.settings_are_stale.take() || everything;
        if retunes {
            self.plugins().for_each(|plugin| plugin.retune(self));
            let world = self.existing_world();
            let are_checked = world.is_some_and(|world| world.bind().checks_hooks());
            self.hooks.are_checked.set(are_checked);
        }
        if retunes
            && let Some(world) = self.existing_world()
            && let Some(settings) = world
                .bind()
                .build(self.online.rewind_seconds(), self.online.spread_secret())
                .or_report(&world)
        {
            self.apply(&world, Command::Configure(settings));
        }
        let root = self.level_root();
        self.movers.borrow_mut().take_in(
            &mut self.sim.borrow_mut(),
            root.as_ref(),
            &self.mirror.borrow(),
        );
        self.anchors
            .borrow_mut()
            .take_in(&mut self.sim.borrow_mut(), root.as_ref());
        if everything {
            self.fixtures.borrow_mut().touch_all();
        }
        self.prepare_fixtures();
        let has_new_names = self.fixtures.borrow_mut().take_in(
            &mut self.sim.borrow_mut(),
            root.as_ref(),
            &self.movers.borrow(),
        );
        self.take_in_actors(root.as_ref(), everything || has_new_names);
        // One that names an actor who has only just got a key asks to be read again.
        self.take_in_actors(root.as_ref(), false);
    }

    fn take_in_actors(self: &Rc<Self>, root: Option<&Gd<Node>>, everyone: bool) {
        let mut links = self.stale_actors.take();
        if everyone {
            links.clone_from(&self.actors.borrow());
        }
        // Those who joined first get their keys first.
        links.sort_by_key(|link| link.joined.get());
        for link in links {
            if link.is_in(self) && link.id.get().is_none() && link.wants_key_of_doomed(self, root) {
                self.evict_doomed();
            }
            if link.is_in(self) {
                link.take_in(self, root, everyone);
            }
        }
    }

    /// Lets go of actors that are about to be freed, so that those who replace them get their keys.
    pub(super) fn evict_doomed(&self) {
        let is_doomed = |link: &&Rc<ActorLink>| {
            self.space.is_some()
                && link
                    .node()
                    .is_some_and(|node| tree::is_doomed(&node.clone().upcast()))
        };
        let doomed: Vec<_> = self
            .actors
            .borrow()
            .iter()
            .filter(is_doomed)
            .cloned()
            .collect();
        doomed.iter().for_each(|link| link.leave());
    }

    /// Flushes, and takes in the colliders that have come, gone or been reshaped.
    pub fn flush_level(self: &Rc<Self>) {
        self.flush();
        let Some(world) = self
            .space
            .filter(|_| !self.screening.is_away())
            .filter(|_| self.mirror.borrow().has_changes() || self.props.borrow().has_due())
        else {
            return;
        };
        let sim = &mut *self.sim.borrow_mut();
        let movers = &*self.movers.borrow();
        let hosts = &*self.hosts.borrow();
        self.mirror.borrow_mut().take_in(&mut Context {
            sim,
            world,
            level_root: self.level_root(),
            movers,
            hosts,
        });
        self.props.borrow_mut().take_in(sim, &self.mirror.borrow());
        sim.settle_level();
    }

    /// Finds the bodies that were made through `PhysicsServer3D`, and looks at all that are known.
    pub fn search_for_bodies(&self) {
        if let Some(world) = self.space.filter(|_| !self.screening.is_away()) {
            self.mirror
                .borrow_mut()
                .search(&mut self.sim.borrow_mut(), world);
        }
    }

    /// Carries out a command, or logs why not against a node. A client runs the same scripts as its
    /// server, so what only the server may do is no error there, and the network tells of it.
    pub fn apply<T: Inherits<Object>>(&self, blamed: &Gd<T>, command: Command) -> bool {
        if self.sim.borrow().is_client() && !self.sim.borrow().is_mid_tick() {
            self.refuse_change(Handle::of(Some(blamed)), &command);
        }
        let outcome = self.sim.borrow_mut().apply(command);
        outcome != Err(flank::refusal::NOT_AUTHORITY.into()) && outcome.or_report(blamed).is_some()
    }

    /// The seat of an actor, as it is now, with nothing taken in first.
    pub fn simulated_at(self: &Rc<Self>, id: ActorId) -> Option<SimulatedActor> {
        Some(SimulatedActor {
            link: self.link(id)?,
            bridge: self.clone(),
            id,
        })
    }

    /// The actors, with nothing borrowed in between. Changing a node can run a script, and that can add or remove actors.
    #[inline]
    pub fn each_actor(&self) -> impl Iterator<Item = Rc<ActorLink>> {
        (0..).map_while(|place| self.actors.borrow().get(place).cloned())
    }

    pub fn link(&self, id: ActorId) -> Option<Rc<ActorLink>> {
        self.links_by_id.borrow().get(&id).cloned()
    }
}
