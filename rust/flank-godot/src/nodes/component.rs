//! What every component of an actor does alike.

use std::rc::{Rc, Weak};

use godot::obj::WithBaseField;
use godot::prelude::*;

use super::FlankActor;
use crate::report::{self, Report};
use crate::stage::{ActorLink, Seat, tree};

const NO_ACTOR: &str = "it does nothing here: make it a child of a FlankActor";

/// The actor that a component last belonged to, who has to hear when it leaves.
#[derive(Default)]
pub struct Membership(Weak<ActorLink>, bool);

/// The tuning of a component that has no numbers of its own.
#[derive(Default)]
pub struct Unchecked;

impl flank::Validate for Unchecked {
    fn validate(&self) -> Result<(), flank::Invalid> {
        Ok(())
    }
}

fn link_above(node: &Gd<Node>) -> Option<Rc<ActorLink>> {
    Some(tree::above::<FlankActor>(node)?.bind().link())
}

impl Membership {
    /// Has the old actor and the new one read their components again.
    pub fn changed(&mut self, node: &Gd<Node>) {
        let new = link_above(node);
        self.1 = true;
        self.0
            .upgrade()
            .iter()
            .chain(&new)
            .for_each(|link| link.touch());
        self.0 = new.as_ref().map(Rc::downgrade).unwrap_or_default();
        if crate::in_editor() && node.is_inside_tree() {
            node.clone()
                .call_deferred("update_configuration_warnings", &[]);
        }
    }

    /// Forgets its actor, since the node is about to be taken away, perhaps with a branch above it.
    pub fn exited(&mut self) {
        std::mem::take(&mut self.0)
            .upgrade()
            .inspect(|link| link.touch());
    }

    /// Whether the component was retuned or moved since this was last asked.
    pub fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.1)
    }

    pub fn link(&self) -> Option<Rc<ActorLink>> {
        self.0.upgrade()
    }

    pub fn entered(&mut self, node: &Gd<Node>) {
        self.changed(node);
        if self.0.strong_count() == 0 && !crate::in_editor() {
            report::warn(node, NO_ACTOR);
        }
    }
}

/// A node that belongs to an actor. It must not be bound mutably while these run.
pub trait Component: WithBaseField + Inherits<Node> {
    fn membership(&self) -> &Membership;

    /// Its actor, for reading. Without one, readings are their defaults.
    fn seat(&self) -> Option<Seat> {
        // Outside the tree nothing says when a node above it has moved.
        let known = self
            .membership()
            .0
            .upgrade()
            .filter(|link| link.is_playing());
        known.or_else(|| link_above(&self.to_gd().upcast()))?.seat()
    }

    /// Its actor, for a request. Without one there is an error.
    fn seat_or_report(&self) -> Option<Seat> {
        self.seat()
            .or_else(|| Err(NO_ACTOR).or_report(&self.to_gd().upcast::<Node>()))
    }

    /// Reads its actor.
    fn read<R: Default>(&self, read: impl FnOnce(&flank::Actor) -> R) -> R {
        self.seat().map(|seat| seat.read(read)).unwrap_or_default()
    }

    /// Works its actor's controls with a value that may be refused.
    fn control(&self, work: impl FnOnce(&mut flank::Intent) -> Result<(), flank::Invalid>) {
        if let Some(error) = self
            .seat_or_report()
            .and_then(|seat| seat.control(|intent| work(intent).err()))
        {
            report::error(&self.to_gd().upcast::<Node>(), error);
        }
    }

    /// Presses a control for its actor's hands.
    fn request(&self, act: flank::Act) {
        match self.seat_or_report() {
            Some(seat) if seat.read(flank::Actor::is_replica) => {
                seat.refuse("act", flank::refusal::NOT_AUTHORITY)
            }
            Some(seat) => seat.control(|intent| intent.act(act)),
            None => {}
        }
    }

    /// Why that would be refused now, or an empty name.
    fn check_act(&self, act: Result<flank::Act, flank::Invalid>) -> StringName {
        let both = self
            .seat()
            .zip(act.or_report(&self.to_gd().upcast::<Node>()));
        let outcome = both.map_or(Err(flank::refusal::NO_COMPONENT), |(seat, act)| {
            seat.look(|sim, id| sim.check_act(id, act))
        });
        outcome
            .err()
            .map(|reason| reason.as_str().into())
            .unwrap_or_default()
    }

    /// Presses something on its actor's controls.
    fn press(&self, work: impl FnOnce(&mut flank::Intent)) {
        if let Some(seat) = self.seat_or_report() {
            seat.control(work);
        }
    }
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
                use godot::classes::notify::$notification as Kind;
                if [Kind::READY, Kind::ENTER_TREE, Kind::PARENTED, Kind::UNPARENTED, Kind::EXIT_TREE $(, Kind::$extra)*].contains(&what) {
                    let node = self.to_gd().upcast();
                    $(if what == Kind::$extra {
                        let handle: fn(&mut Self) = $handle;
                        handle(self);
                    })*
                    match what {
                        Kind::READY => self.membership.entered(&node),
                        Kind::EXIT_TREE => self.membership.exited(),
                        Kind::ENTER_TREE | Kind::PARENTED | Kind::UNPARENTED => self.membership.changed(&node),
                        _ => {}
                    }
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                $crate::report::warnings([$crate::nodes::component::orphan_warning(&self.to_gd().upcast()), self.problem()])
            }
        }

        impl $crate::nodes::component::Component for $class {
            fn membership(&self) -> &Membership {
                &self.membership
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
