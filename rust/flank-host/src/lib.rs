//! Internal to Flank: the dedicated server and the matchmaker.
//!
//! - [`serve`] hosts the built-in rulesets on a saved level, many matches to a process.
//! - [`matchmaker`] queues players, books matches on those servers, and keeps ratings.
//! - [`protocol`] is what the two say to each other, and [`signed`] proves who said it.
//!
//! In both, the part that decides is told the time, so that tests and benchmarks can run on a virtual clock.

mod config;
mod http;
pub mod matchmaker;
pub mod protocol;
mod secret;
pub mod serve;
mod signals;
pub mod signed;
