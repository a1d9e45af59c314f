//! What the tests of Flank's crates share. A game has `flank::kit` instead.

#![allow(missing_docs)]

pub mod bot;
pub mod course;
pub mod gear;
pub mod missions;
pub mod modes;
pub mod paths;
pub mod random_controls;
pub mod samples;
pub mod skirmish;
pub mod stealth;
pub mod support;
pub mod trace;
pub mod tracks;
