//! Which `FlankWorld` speaks for a bridge: one that the designer placed, or a stand-in.

use std::rc::Rc;

use godot::classes::Viewport;
use godot::prelude::*;

use super::{Bridge, tree};
use crate::events::Handle;
use crate::nodes::FlankWorld;
use crate::report;

impl Bridge {
    /// The first of its actors, movers, anchors, props and guests that passes a test.
    fn find_member(&self, test: impl Fn(&Gd<Node>) -> bool) -> Option<Gd<Node>> {
        let actors = self.actors.borrow();
        let movers = self.movers.borrow();
        let anchors = self.anchors.borrow();
        let fixtures = self.fixtures.borrow();
        let props = self.props.borrow();
        let guests = self.members.borrow();
        let actors = actors
            .iter()
            .filter_map(|link| Some(link.node()?.clone().upcast()));
        actors
            .chain(movers.nodes())
            .chain(anchors.nodes())
            .chain(fixtures.nodes())
            .chain(props.nodes())
            .chain(
                guests
                    .iter()
                    .filter_map(|world_link| world_link.upgrade()?.get()),
            )
            .find(test)
    }

    /// Counts a game's own node as a member, for as long as the result is kept.
    pub fn add_member(&self, node: &Gd<impl Inherits<Node>>) -> Rc<Handle> {
        let world_link = Rc::new(Handle::of(Some(node)));
        let mut guests = self.members.borrow_mut();
        guests.retain(|world_link| world_link.strong_count() > 0);
        guests.push(Rc::downgrade(&world_link));
        world_link
    }

    /// Whether it outlives this frame. A level that replaces one that is being freed gets a new bridge.
    pub(super) fn has_future(&self) -> bool {
        self.placed_world()
            .is_some_and(|world| !tree::is_doomed(&world.upcast()))
            || self.find_member(|node| !tree::is_doomed(node)).is_some()
    }

    pub fn add_world(&self, world: &Gd<FlankWorld>) {
        self.placed
            .borrow_mut()
            .retain(|other| other.get().is_some_and(|other| !tree::is_doomed(&other)));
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
        if self.made.get().get().as_ref() == Some(world) {
            self.dismiss_stand_in();
        }
        self.retune();
    }

    fn dismiss_stand_in(&self) {
        if let Some(mut made) = self.made.take().get::<Node>() {
            made.queue_free();
        }
    }

    fn placed_world(&self) -> Option<Gd<FlankWorld>> {
        self.placed.borrow().first()?.get()
    }

    pub fn existing_world(&self) -> Option<Gd<FlankWorld>> {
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
    pub fn level_root(&self) -> Option<Gd<Node>> {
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

    /// Where a stand-in world and the actors that it spawns go: the scene of a member.
    pub(super) fn home(&self) -> Option<Gd<Node>> {
        let member = self.find_member(|node| !tree::is_doomed(node))?;
        Some(tree::scene_root(&member))
            .filter(|scene| *scene != member)
            .or_else(|| member.get_parent())
    }

    /// The world, if it is to step by itself now. A pause does not stop a game that others play in.
    pub(super) fn running_world(self: &Rc<Self>) -> Option<Gd<FlankWorld>> {
        if let Some(world) = self.placed_world() {
            return ((world.can_process() || self.online.is_active())
                && world.bind().steps_by_itself())
            .then_some(world);
        }
        if self.find_member(|_| true).is_none() {
            self.dismiss_stand_in();
            return None;
        }
        let world = self.world()?;
        if world.get_parent().is_none() {
            self.home()?.add_child(&world);
        }
        // A stand-in may hang above the branch that pauses, so its members decide.
        (world.is_instance_valid()
            && (self.online.is_active() || self.find_member(|node| node.can_process()).is_some())
            && world.bind().steps_by_itself())
        .then_some(world)
    }
}
