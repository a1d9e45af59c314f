//! Finds the resource behind some tuning of the simulation, for its scenes.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use godot::obj::bounds::DeclUser;
use godot::prelude::*;

/// Resources are loaded on any thread.
static TUNED: Mutex<BTreeSet<i64>> = Mutex::new(BTreeSet::new());

pub fn note(resource: InstanceId) {
    TUNED
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .insert(resource.to_i64());
}

/// For a class that only the editor looks for, and that a game may make many of.
pub fn note_in_editor(resource: InstanceId) {
    if crate::in_editor() {
        note(resource);
    }
}

/// The noted resources of a class that are still loaded.
pub fn all<T: Inherits<Resource>>() -> Vec<Gd<T>> {
    let mut tuned = TUNED.lock().unwrap_or_else(PoisonError::into_inner);
    tuned.retain(|id| InstanceId::from_i64(*id).lookup_validity());
    tuned
        .iter()
        .filter_map(|id| Gd::<T>::try_from_instance_id(InstanceId::from_i64(*id)).ok())
        .collect()
}

/// A resource that is loaded and passes a test. One from a file comes first.
pub fn find<T: Inherits<Resource> + godot::obj::Bounds<Declarer = DeclUser>>(
    is_it: impl Fn(&T) -> bool,
) -> Option<Gd<T>> {
    all::<T>()
        .into_iter()
        .filter(|resource| is_it(&resource.bind()))
        .min_by_key(|resource| resource.upcast_ref::<Resource>().get_path().is_empty())
}
