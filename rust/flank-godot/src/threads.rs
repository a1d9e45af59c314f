//! Keeps other threads away from a running game, whose state belongs to the main one.
//!
//! `#[flank_api]` puts the check at the start of every method, getter and setter.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;

/// What a call returns that answers with a reason.
pub const WRONG_THREAD: &str = "wrong-thread";

/// Whether a check applies, and this is not the main thread.
#[inline]
pub fn is_elsewhere(applies: bool) -> bool {
    thread_local!(static IS_MAIN: bool = godot::init::is_main_thread());
    applies && !IS_MAIN.with(|is_main| *is_main)
}

/// Whether a notification is one of those that a thread group gets on its own thread.
pub fn is_frame(what: i32) -> bool {
    [NodeNotification::PROCESS, NodeNotification::PHYSICS_PROCESS].contains(&what.into())
}

/// Whether a call that is not on the main thread must do nothing. It then logs why.
///
/// Resources, and nodes outside the tree, are no part of a game yet. So Godot can load and instantiate scenes on any thread.
#[cold]
pub fn refuses(object: Gd<Object>, method: &str) -> bool {
    let is_in_game = match_class! { object.clone(),
        node @ Node => node.is_inside_tree(),
        _resource @ Resource => false,
        _ => true,
    };
    if is_in_game {
        // A node's path cannot be read from here.
        godot_error!(
            "{}: {method} works only on the main thread. Use call_deferred or set_deferred",
            object.get_class()
        );
    }
    is_in_game
}
