//! The nodes and the methods of navigation.

mod area;
mod probe;
mod results;
mod world;

pub use area::FlankPathArea;
