//! How the events of plug-ins reach the code that makes signals of them.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use flank::{AnyEvent, Event};

use super::Stage;

/// A function that every stage gives the events of all plug-ins to.
pub struct EventRoute(pub fn(&Stage, &AnyEvent));

inventory::collect!(EventRoute);

/// Sends each event of a type to a function of the stage and the event.
macro_rules! route_events {
    ($event:ty => $handle:expr) => {
        inventory::submit!($crate::stage::EventRoute(|stage, event| {
            if let Some(event) = event.get::<$event>() {
                $handle(stage, event);
            }
        }));
    };
}

type Callback = dyn Fn(&Event);

/// A function that is given a simulation's events for as long as this is kept.
#[must_use = "it stops listening when it is dropped"]
pub struct Listener {
    _callback: Rc<Callback>,
}

/// The listeners that a game has added to one stage, in the order of adding.
#[derive(Default)]
pub struct Listeners(RefCell<Vec<Weak<Callback>>>);

impl Listeners {
    pub fn add(&self, callback: Rc<Callback>) -> Listener {
        let mut listeners = self.0.borrow_mut();
        listeners.retain(|listener| listener.strong_count() > 0);
        listeners.push(Rc::downgrade(&callback));
        Listener {
            _callback: callback,
        }
    }

    pub(super) fn tell(&self, event: &Event) {
        // A listener can add and drop others.
        let listeners = self.0.borrow().clone();
        for listener in listeners.iter().filter_map(Weak::upgrade) {
            listener(event);
        }
    }
}

impl Stage {
    pub(super) fn route(&self, event: &AnyEvent) {
        for EventRoute(route) in inventory::iter::<EventRoute> {
            route(self, event);
        }
    }
}
