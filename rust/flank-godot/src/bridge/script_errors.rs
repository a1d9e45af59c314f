//! Notices a script error. Godot logs one, and then returns from the call as if all were well.

// The arguments of `log_error` are Godot's.
#![allow(clippy::too_many_arguments)]

use std::cell::Cell;

use godot::classes::{ILogger, Os, ScriptBacktrace, logger::ErrorType};
use godot::prelude::*;

thread_local! {
    static COUNT: Cell<u64> = Cell::default();
}

#[derive(GodotClass)]
#[class(init, internal, base = Logger)]
struct FlankErrorCounter;

#[godot_api]
impl ILogger for FlankErrorCounter {
    #[func(gd_self)]
    fn log_error(
        _: Gd<Self>,
        _: GString,
        _: GString,
        _: i32,
        _: GString,
        _: GString,
        _: bool,
        kind: i32,
        _: Array<Gd<ScriptBacktrace>>,
    ) {
        COUNT.set(COUNT.get() + u64::from(kind == ErrorType::SCRIPT.ord()));
    }
}

/// Listens for as long as it is kept.
pub struct ScriptErrors(Gd<FlankErrorCounter>);

impl ScriptErrors {
    pub fn listen() -> Self {
        // gdext panics if it first meets this class as the element type of an array.
        ScriptBacktrace::class_id();
        let counter = FlankErrorCounter::new_gd();
        Os::singleton().add_logger(&counter);
        Self(counter)
    }

    /// Runs `work`, and says whether a script on this thread had an error meanwhile.
    pub fn during<R>(&self, work: impl FnOnce() -> R) -> (R, bool) {
        let before = COUNT.get();
        (work(), COUNT.get() != before)
    }
}

impl Drop for ScriptErrors {
    fn drop(&mut self) {
        Os::singleton().remove_logger(&self.0);
    }
}
