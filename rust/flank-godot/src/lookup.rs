//! Finds an object's part in a running game without binding the object.
//!
//! gdext's `bind` takes locks, and makes a system call as its guard is dropped. That costs more than most
//! methods do. So the methods that scripts call in every frame look their object up here instead.

use std::any::Any;
use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::prelude::*;
use rustc_hash::FxHashMap;

thread_local! {
    /// Only the main thread registers objects, so any other thread finds nothing.
    static REGISTERED: RefCell<FxHashMap<InstanceId, Weak<dyn Any>>> = RefCell::default();
}

/// [`find`] knows an object for as long as this lasts. Drop an object's registration before making its next one.
pub struct Registration(InstanceId);

impl Registration {
    pub fn new<T: Any>(object: &Gd<impl GodotClass>, part: &Rc<T>) -> Self {
        let id = object.instance_id_unchecked();
        let part = Rc::downgrade(part);
        REGISTERED.with_borrow_mut(|table| table.insert(id, part));
        Self(id)
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        // At the very end of the program, the table may be gone first.
        _ = REGISTERED.try_with(|table| table.borrow_mut().remove(&self.0));
    }
}

#[inline]
pub fn find<T: Any>(object: &Gd<impl GodotClass>) -> Option<Rc<T>> {
    let id = object.instance_id_unchecked();
    let part = REGISTERED.with_borrow(|table| table.get(&id)?.upgrade())?;
    part.downcast().ok()
}
