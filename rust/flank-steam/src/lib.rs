//! Flank's second Godot extension. It turns the messages of [`flank_online::steam`] into Steamworks calls, and decides nothing.
//!
//! Everything runs on the main thread. The `steamworks` crate runs callbacks under a lock, so they only fill a queue.

mod adapter;
mod callbacks;
mod lobbies;
mod sockets;
mod stats;

use std::time::Duration;

use adapter::Adapter;
use flank_online::steam::{Api, Call, PROTOCOL};
use flank_online::{Problem, Reason, text};
use godot::prelude::*;

struct Extension;

// SAFETY: gdext marks the entry point unsafe because it cannot vouch for the engine that loads it.
#[gdextension(entry_symbol = flank_steam_start)]
unsafe impl ExtensionLibrary for Extension {}

flank_entry::entry_point!(flank_steam_start);

/// Internal to Flank: what [FlankSteam] reaches the Steam client through. Its methods can change in any release.
#[derive(GodotClass)]
#[class(init)]
struct FlankSteamBackend {
    adapter: Option<Adapter>,
}

#[godot_api]
impl FlankSteamBackend {
    #[func]
    fn protocol(&self) -> i64 {
        PROTOCOL
    }

    /// Gives why it failed, or nothing.
    #[func]
    fn start(&mut self, app_id: u32) -> GString {
        match Adapter::start(app_id) {
            Ok(adapter) => self.adapter = Some(adapter),
            Err(why) => return GString::from(&why),
        }
        GString::new()
    }

    #[func]
    fn request(&mut self, bytes: PackedByteArray) -> PackedByteArray {
        let mut answer = || -> Result<_, Problem> {
            let call: Call = text::decode(bytes.as_slice()).ok_or(Reason::Version)?;
            // The crate panics on a NUL, and on some values that are out of range.
            call.check()?;
            self.adapter.as_mut().ok_or(Reason::Offline)?.call(call)
        };
        text::encode(&answer()).into()
    }

    #[func]
    fn notices(&mut self) -> PackedByteArray {
        text::encode(
            &self
                .adapter
                .as_mut()
                .map(|adapter| adapter.notices(Duration::ZERO))
                .unwrap_or_default(),
        )
        .into()
    }
}
