//! Runs the tests of the one module that needs no engine, without a second build of the whole crate.

#[path = "../src/input/stick.rs"]
#[allow(dead_code, reason = "the extension uses the rest")]
mod stick;
