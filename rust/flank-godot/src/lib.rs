//! Flank's Godot extension: nodes and resources that are thin handles on a [`flank::Kernel`].
//!
//! A Rust game builds on it through [`game`].
//!
//! Scripts can call back into any node from a signal handler. So a signal is emitted, and the scene
//! tree is changed, only while no node is bound and the simulation is not borrowed.

#[macro_use]
extern crate flank_macros;

#[macro_use]
mod class;
mod convert;
#[macro_use]
mod enums;
#[cfg(feature = "editor")]
mod editor;
#[macro_use]
mod events;
#[macro_use]
mod nodes;
mod animator;
mod context;
pub mod game;
mod input;
mod lists;
mod lookup;
mod mirror;
mod names;
mod online;
mod report;
#[macro_use]
mod resources;
mod rts;
mod script;
#[cfg(feature = "editor")]
mod spelling;
#[macro_use]
mod bridge;
mod combat_ai;
mod gear;
mod missions;
mod modes;
mod paths;
mod stealth;
mod tactics;
mod threads;
mod traversal;

#[doc(hidden)]
pub use inventory;

/// A game that has an entry point of its own turns this feature off.
#[cfg(feature = "entry-point")]
mod entry_point {
    use godot::prelude::*;

    struct Extension;

    // SAFETY: gdext marks the entry point unsafe because it cannot vouch for the engine that loads it.
    #[gdextension(entry_symbol = flank_start)]
    unsafe impl ExtensionLibrary for Extension {
        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::MainLoop {
                crate::online::release_steam_handlers();
            }
        }
    }

    flank_entry::entry_point!(flank_start);
}

fn in_editor() -> bool {
    godot::init::is_editor_hint()
}
