//! What every component of an actor does alike.

use std::rc::{Rc, Weak};

use godot::classes::notify::NodeNotification;
use godot::obj::WithBaseField;
use godot::prelude::*;

use super::FlankActor;
use crate::bridge::{ActorLink, SimulatedActor, tree};
use crate::lookup::{self, Registration};
use crate::report;

pub(super) const NO_ACTOR: &str = "it does nothing here: make it a child of a FlankActor";

/// The tie of a component's node to the `FlankActor` above it.
#[derive(Default)]
pub struct Membership {
    /// The actor that it last belonged to, who has to hear when it leaves.
    actor: Weak<ActorLink>,
    has_changed: bool,
    registration: Option<Registration>,
}

/// The tuning of a component that has no numbers of its own.
#[derive(Default)]
pub struct Unchecked;

impl flank::Validate for Unchecked {
    fn validate(&self) -> Result<(), flank::Invalid> {
        Ok(())
    }
}

fn link_above(node: &Gd<Node>) -> Option<Rc<ActorLink>> {
    let actor = tree::above::<FlankActor>(node)?;
    lookup::find(&actor).or_else(|| Some(actor.bind().link()))
}

impl Membership {
    /// Follows the node through the tree.
    pub(crate) fn notify<T: WithBaseField + Inherits<Node>>(
        owner: &mut T,
        membership: fn(&mut T) -> &mut Self,
        what: i32,
    ) {
        let follow = match NodeNotification::from(what) {
            NodeNotification::READY => Self::entered,
            NodeNotification::EXIT_TREE => |this: &mut Self, _: &Gd<Node>| this.exited(),
            NodeNotification::ENTER_TREE
            | NodeNotification::PARENTED
            | NodeNotification::UNPARENTED => Self::changed,
            _ => return,
        };
        let node = owner.to_gd().upcast();
        follow(membership(owner), &node);
    }

    pub(crate) fn find_link(&self, node: impl FnOnce() -> Gd<Node>) -> Option<Rc<ActorLink>> {
        // Outside the tree nothing says when a node above it has moved.
        let known = self.actor.upgrade().filter(|link| link.is_playing());
        known.or_else(|| link_above(&node()))
    }

    /// Has the old actor and the new one read their components again.
    pub(crate) fn changed(&mut self, node: &Gd<Node>) {
        let new = link_above(node);
        self.has_changed = true;
        self.actor
            .upgrade()
            .iter()
            .chain(&new)
            .for_each(|link| link.touch());
        self.actor = new.as_ref().map(Rc::downgrade).unwrap_or_default();
        self.registration = None;
        // Outside the tree nothing says when a node above it has moved.
        if let Some(link) = new.filter(|_| node.is_inside_tree() && !crate::in_editor()) {
            self.registration = Some(Registration::new(node, &link));
        }
        if crate::in_editor() && node.is_inside_tree() {
            node.clone()
                .call_deferred("update_configuration_warnings", &[]);
        }
    }

    /// Forgets its actor, since the node is about to be taken away, perhaps with a branch above it.
    fn exited(&mut self) {
        self.registration = None;
        std::mem::take(&mut self.actor)
            .upgrade()
            .inspect(|link| link.touch());
    }

    /// Whether the component was retuned or moved since this was last asked.
    pub(crate) fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    pub(crate) fn link(&self) -> Option<Rc<ActorLink>> {
        self.actor.upgrade()
    }

    fn entered(&mut self, node: &Gd<Node>) {
        self.changed(node);
        if self.actor.strong_count() == 0 && !crate::in_editor() {
            report::warn(node, NO_ACTOR);
        }
    }
}

/// What a game's own node does with the `FlankActor` above it. Write only `membership`.
///
/// The methods take `&mut self` so that they can lend the node to the actor, who may read its tuning first.
pub trait ActorChild: WithBaseField + Inherits<Node> {
    /// A field of the node.
    fn membership(&mut self) -> &mut Membership;

    /// Follows the node through the tree. Give it every notification.
    fn follow_tree(&mut self, notification: impl Into<i32>) {
        Membership::notify(self, Self::membership, notification.into());
    }

    /// Has the actor read the node's tuning again. Call it when a property has changed.
    fn retune(&mut self) {
        let node = self.to_gd().upcast();
        self.membership().changed(&node);
    }

    /// Reads the actor, or without one gives the default.
    fn read_actor<R: Default>(&mut self, read: impl FnOnce(&flank::Actor) -> R) -> R {
        simulated_of(self)
            .map(|simulated| simulated.read(read))
            .unwrap_or_default()
    }

    /// Works one of the actor's [inputs](flank::plugin::Component::inputs). A bad name or value is logged, as is having no actor.
    fn set_input(&mut self, name: flank::Name, value: flank::Value) {
        match simulated_of(self) {
            Some(simulated) => simulated.set_input(name, value),
            None => report::error(&self.to_gd().upcast::<Node>(), NO_ACTOR),
        }
    }
}

fn simulated_of(child: &mut impl ActorChild) -> Option<SimulatedActor> {
    let node = child.to_gd().upcast();
    let link = child.membership().find_link(|| node)?;
    // While this lasts, the node can be bound again.
    let _lent = child.base_mut();
    link.simulated()
}

/// The warning for a component that has no actor.
pub fn orphan_warning(node: &Gd<Node>) -> Option<String> {
    tree::above::<FlankActor>(node).is_none().then(|| {
        format!(
            "Make this {} a child of a FlankActor. It does nothing here.",
            node.get_class()
        )
    })
}

/// Implements the callbacks of a component that has the fields `membership` and, for its tuning,
/// `rules`. Its method `problem` gives a configuration warning of its own.
macro_rules! component {
    ($class:ident: $interface:ident, $notification:ident $(, $extra:ident => $handle:expr)*) => {
        #[flank_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: godot::classes::notify::$notification) {
                $(if what == godot::classes::notify::$notification::$extra {
                    let handle: fn(&mut Self) = $handle;
                    handle(self);
                })*
                Membership::notify(self, |this| &mut this.membership, what.into());
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                $crate::report::warnings([$crate::nodes::component::orphan_warning(&self.to_gd().upcast()), self.problem()])
            }
        }

        impl $crate::nodes::OfActor for $class {
            fn actor_link(&self) -> Option<std::rc::Rc<$crate::bridge::ActorLink>> {
                self.membership.find_link(|| self.to_gd().upcast())
            }

            fn node_for_errors(&self) -> Gd<Node> {
                self.to_gd().upcast()
            }
        }

        impl $crate::class::Tuned for $class {
            fn check(&self) -> Result<(), flank::Invalid> {
                flank::Validate::validate(&self.rules)
            }

            fn retuned(&mut self) {
                let node = self.to_gd().upcast();
                self.membership.changed(&node);
            }
        }
    };
}

/// The warning for a component of gunplay whose actor may not use it.
pub fn genre_warning(node: &Gd<Node>) -> Option<String> {
    let genres = crate::convert::names(&tree::above::<FlankActor>(node)?.bind().genre_names);
    (!genres.contains(&flank::genre::TACTICAL)).then(|| {
        "Add \"tactical\" to the actor's genres. Without it, using this is refused.".into()
    })
}
