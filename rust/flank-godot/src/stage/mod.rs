//! A stage is one simulation, with the nodes that take part in it. Each `World3D` has one.

mod actor;
mod anchors;
mod debug;
mod driver;
mod movers;
mod pose;
mod proxy;
mod signals;
mod storage;
mod tick;
pub mod tree;

pub use actor::{ActorLink, Components, Seat};
pub use debug::hitbox_lines;
pub use movers::{Carrier, MoverLinks};
pub use tick::opt_out_of_interpolation;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap, VecDeque};
use std::rc::{Rc, Weak};

use flank::{ActorId, Command, Event, Sim};
use godot::classes::Viewport;
use godot::prelude::*;

use crate::events::Handle;
use crate::mirror::{Context, Mirror};
use crate::nodes::FlankWorld;
use crate::report::{self, Report};
use crate::resources;
use anchors::AnchorLinks;
use tree::Keys;

thread_local! {
    static STAGES: RefCell<Vec<Weak<Stage>>> = RefCell::default();
}

/// Nodes own their stage, and it ends with the last of them. Its parts are borrowed one by one,
/// and never across a call that can run a script.
#[derive(Default)]
pub struct Stage {
    pub sim: RefCell<Sim>,
    /// The `World3D`. A node outside the tree, or in the editor, has a stage of its own with none.
    space: Option<InstanceId>,
    /// The worlds that the designer placed. The first one counts.
    placed: RefCell<Vec<Handle>>,
    /// The world that stands in when there is none.
    made: Cell<Handle>,
    /// The actors, in the order in which they joined.
    actors: RefCell<Vec<Rc<ActorLink>>>,
    seated: RefCell<HashMap<ActorId, Rc<ActorLink>>>,
    actor_keys: RefCell<Keys>,
    hosts: RefCell<BTreeSet<InstanceId>>,
    pub movers: RefCell<MoverLinks>,
    pub anchors: RefCell<AnchorLinks>,
    pub mirror: RefCell<Mirror>,
    /// Whether a node has joined or been retuned since the last flush, and whether the world has.
    is_stale: Cell<bool>,
    settings_are_stale: Cell<bool>,
    epoch: Cell<u64>,
    queue: RefCell<VecDeque<Event>>,
    is_delivering: Cell<bool>,
    clock: tick::Clock,
    drawing: debug::Drawing,
}

fn stages() -> Vec<Rc<Stage>> {
    STAGES.with_borrow_mut(|stages| {
        stages.retain(|stage| stage.strong_count() > 0);
        stages.iter().filter_map(Weak::upgrade).collect()
    })
}

impl Stage {
    /// The stage of a node that is in a running game's tree.
    pub fn of(node: &Gd<Node3D>) -> Option<Rc<Self>> {
        let space = tree::world_of(node).filter(|_| !crate::in_editor())?;
        let existing = stages()
            .into_iter()
            .find(|stage| stage.space == Some(space) && stage.is_in_use());
        existing.or_else(|| {
            let (mut stage, mut tree) = (Self::default(), node.get_tree());
            stage.space = Some(space);
            stage.is_stale.set(true);
            stage.settings_are_stale.set(true);
            stage.mirror.borrow().watch(&mut tree);
            stage.mirror.borrow().refresh(&tree.get_root()?.upcast());
            driver::ensure(&tree);
            let stage = Rc::new(stage);
            STAGES.with_borrow_mut(|stages| stages.push(Rc::downgrade(&stage)));
            Some(stage)
        })
    }

    /// The collision at and under a node that stays where it is.
    pub fn snapshot_of(root: &Gd<Node>) -> Option<Sim> {
        let (mut sim, mut mirror) = (Sim::default(), Mirror::default());
        let world = root
            .is_inside_tree()
            .then(|| root.get_viewport())??
            .find_world_3d()?
            .instance_id();
        mirror.refresh(root);
        mirror.take_in(&mut Context {
            sim: &mut sim,
            world,
            level_root: Some(root.clone()),
            movers: &MoverLinks::default(),
            hosts: &BTreeSet::new(),
        });
        mirror.withdraw_moving(&mut sim);
        sim.settle_level();
        Some(sim)
    }

    /// A stand-in world keeps its stage only while that has other nodes.
    fn is_in_use(&self) -> bool {
        !self.placed.borrow().is_empty()
            || !self.actors.borrow().is_empty()
            || !self.movers.borrow().is_empty()
            || !self.anchors.borrow().is_empty()
    }

    pub fn add_world(&self, world: &Gd<FlankWorld>) {
        if let Some(first) = self.placed_world() {
            report::warn(
                world,
                format!(
                    "{} already runs this World3D, so this one's settings have no effect",
                    first.get_path()
                ),
            );
        }
        self.placed.borrow_mut().push(Handle::of(Some(world)));
        self.dismiss_stand_in();
        self.retune();
    }

    pub fn remove_world(&self, world: &Gd<FlankWorld>) {
        self.placed
            .borrow_mut()
            .retain(|other| other.get().is_some_and(|other| other != *world));
        self.retune();
    }

    fn dismiss_stand_in(&self) {
        if let Some(mut made) = self.made.take().get::<FlankWorld>() {
            made.queue_free();
        }
    }

    fn placed_world(&self) -> Option<Gd<FlankWorld>> {
        self.placed.borrow().first()?.get()
    }

    fn existing_world(&self) -> Option<Gd<FlankWorld>> {
        self.placed_world().or_else(|| self.made.get().get())
    }

    /// The world node. One is made if need be, and joins the scene with the next frame.
    pub fn world(self: &Rc<Self>) -> Option<Gd<FlankWorld>> {
        self.space?;
        self.existing_world().or_else(|| {
            let world = FlankWorld::stand_in(self);
            self.made.set(Handle::of(Some(&world)));
            Some(world)
        })
    }

    /// The node that keys are paths from: the parent of a placed world, or that world if it is a scene's root.
    fn level_root(&self) -> Option<Gd<Node>> {
        let world = self.placed_world()?;
        let is_root = |parent: &Gd<Node>| {
            parent.clone().try_cast::<Viewport>().is_ok()
                || (world.get_owner().is_none() && world.get_child_count() > 0)
        };
        Some(
            world
                .get_parent()
                .filter(|parent| !is_root(parent))
                .unwrap_or_else(|| world.upcast()),
        )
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
        self.is_stale.set(false);
        let everything = self.epoch.replace(resources::epoch()) != resources::epoch();
        if (self.settings_are_stale.take() || everything)
            && let Some(world) = self.existing_world()
            && let Some(settings) = world.bind().build().or_report(&world)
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
        for link in self.actors.borrow().iter() {
            link.take_in(self, root.as_ref(), everything);
        }
    }

    /// Flushes, and takes in the colliders that have come, gone or been reshaped.
    pub fn flush_level(self: &Rc<Self>) {
        self.flush();
        let Some(world) = self.space.filter(|_| self.mirror.borrow().has_news()) else {
            return;
        };
        let (sim, movers, hosts) = (
            &mut *self.sim.borrow_mut(),
            &*self.movers.borrow(),
            &*self.hosts.borrow(),
        );
        self.mirror.borrow_mut().take_in(&mut Context {
            sim,
            world,
            level_root: self.level_root(),
            movers,
            hosts,
        });
        sim.settle_level();
    }

    /// Carries out a command, or logs why not against a node.
    pub fn apply<T: Inherits<Object>>(&self, blamed: &Gd<T>, command: Command) -> bool {
        let outcome = self.sim.borrow_mut().apply(command);
        outcome.or_report(blamed).is_some()
    }

    fn link(&self, id: ActorId) -> Option<Rc<ActorLink>> {
        self.seated.borrow().get(&id).cloned()
    }
}
