//! Finds an object's part in a running game without binding the object.
//!
//! gdext's `bind` takes locks, and makes a system call as its guard is dropped. That is more than most
//! methods cost. So those that scripts call in every frame look their object up here instead.

use std::any::Any;
use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::prelude::*;
use rustc_hash::FxHashMap;

thread_local! {
    /// Only the main thread lists anything, so any other finds nothing.
    static LISTED: RefCell<FxHashMap<InstanceId, Weak<dyn Any>>> = RefCell::default();
}

/// An object is listed for as long as this lasts. It can have one listing at a time.
pub struct Listing(InstanceId);

impl Listing {
    pub fn new<T: Any>(object: &Gd<impl GodotClass>, part: &Rc<T>) -> Self {
        let id = object.instance_id_unchecked();
        let part = Rc::downgrade(part);
        LISTED.with_borrow_mut(|listed| listed.insert(id, part));
        Self(id)
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        // At the very end of the program, the list may be gone first.
        _ = LISTED.try_with(|listed| listed.borrow_mut().remove(&self.0));
    }
}

#[inline]
pub fn find<T: Any>(object: &Gd<impl GodotClass>) -> Option<Rc<T>> {
    let id = object.instance_id_unchecked();
    let part = LISTED.with_borrow(|listed| listed.get(&id)?.upgrade())?;
    part.downcast().ok()
}
