//! The functions that a game's own Rust classes have events given to.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use flank::Event;

type Callback = dyn Fn(&Event);

/// A function that is given a simulation's events for as long as this is kept.
#[must_use = "it stops listening when it is dropped"]
pub struct Listener {
    _callback: Rc<Callback>,
}

/// The listeners that a game has added to one bridge, in the order of adding.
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
