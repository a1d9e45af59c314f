//! The nodes of ladders, water, ledges, slides and falls.

mod places;
mod plugin;
mod traversal_node;
