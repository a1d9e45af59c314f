//! A game that builds on Flank: a team scores by holding a hill alone.
//!
//! Its library has Flank's classes and entry point too, so the game loads it in place of Flank's.

mod node;
mod rule;
mod tithe;

pub use rule::{Hill, HillCommand};
