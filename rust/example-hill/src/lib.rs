//! A game that builds on Flank: a team scores by holding a hill alone, and an actor can have a shield.
//!
//! Its library has Flank's classes and entry point too, so the game loads it in place of Flank's.

mod node;
mod rule;
mod shield;
mod shield_node;
mod tithe;

pub use rule::{Hill, HillCommand};
pub use shield::{RAISE, Shield, ShieldEvent, ShieldTuning};
