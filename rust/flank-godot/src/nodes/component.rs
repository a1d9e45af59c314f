//! What every component of an actor does alike.

use std::rc::{Rc, Weak};

use godot::prelude::*;

use super::FlankActor;
use crate::report;
use crate::stage::{ActorLink, Seat, tree};

const NO_ACTOR: &str = "it does nothing here: make it a child of a FlankActor";

/// The actor that a component last belonged to, who has to hear when it leaves.
#[derive(Default)]
pub struct Membership(Weak<ActorLink>);

fn link_above(node: &Gd<Node>) -> Option<Rc<ActorLink>> {
    Some(tree::above::<FlankActor>(node)?.bind().link())
}

impl Membership {
    /// Has the old actor and the new one read their components again.
    pub fn changed(&mut self, node: &Gd<Node>) {
        let new = link_above(node);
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

    pub fn entered(&mut self, node: &Gd<Node>) {
        self.changed(node);
        if self.0.strong_count() == 0 && !crate::in_editor() {
            report::warn(node, NO_ACTOR);
        }
    }
}

/// The actor of a component, for reading. Without one, readings are their defaults.
pub fn seat<T: Inherits<Node>>(node: &Gd<T>) -> Option<Seat> {
    link_above(&node.clone().upcast())?.seat()
}

/// The actor of a component, for a request. Without one there is an error.
pub fn seat_or_report<T: Inherits<Node>>(node: &Gd<T>) -> Option<Seat> {
    let seat = seat(node);
    if seat.is_none() {
        report::error(&node.clone().upcast::<Node>(), NO_ACTOR);
    }
    seat
}

/// Reads the actor of a component.
pub fn read<T: Inherits<Node>, R: Default>(
    node: &Gd<T>,
    read: impl FnOnce(&flank::Actor) -> R,
) -> R {
    seat(node).map(|seat| seat.read(read)).unwrap_or_default()
}

/// Works the controls of a component's actor.
pub fn control<T: Inherits<Node>>(
    node: &Gd<T>,
    work: impl FnOnce(&mut flank::Intent) -> Result<(), flank::Invalid>,
) {
    let error = seat_or_report(node).and_then(|seat| seat.control(|intent| work(intent).err()));
    error
        .into_iter()
        .for_each(|error| report::error(&node.clone().upcast::<Node>(), error));
}

/// Presses something on the controls of a component's actor.
pub fn press<T: Inherits<Node>>(node: &Gd<T>, work: impl FnOnce(&mut flank::Intent)) {
    seat_or_report(node)
        .into_iter()
        .zip([work])
        .for_each(|(seat, work)| seat.control(work));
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
        #[godot_api]
        impl $interface for $class {
            fn on_notification(&mut self, what: godot::classes::notify::$notification) {
                use godot::classes::notify::$notification as Kind;
                if [Kind::READY, Kind::ENTER_TREE, Kind::PARENTED, Kind::UNPARENTED, Kind::EXIT_TREE $(, Kind::$extra)*].contains(&what) {
                    let node = self.to_gd().upcast();
                    match what {
                        Kind::READY => self.membership.entered(&node),
                        _ => self.membership.changed(&node),
                    }
                    $(if what == Kind::$extra {
                        let handle: fn(&mut Self) = $handle;
                        handle(self);
                    })*
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                $crate::report::warnings([$crate::nodes::component::orphan_warning(&self.to_gd().upcast()), self.problem()])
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
