//! Flank's packets, as Godot's `SceneMultiplayer` carries them.

use flank::net::Channel;
use flank_online::peer::Mode;

/// Its command for raw bytes.
const RAW: u8 = 3;

/// How a packet travels, and its bytes on the way.
pub fn wrap(channel: Channel, packet: &[u8]) -> (Mode, Vec<u8>) {
    let mode = match channel {
        Channel::Reliable => Mode::Reliable,
        Channel::Unreliable => Mode::Unreliable,
    };
    (mode, [&[RAW], packet].concat())
}

/// The packet in some bytes, unless they are another of Godot's commands.
pub fn unwrap(bytes: &[u8]) -> Option<&[u8]> {
    bytes.strip_prefix(&[RAW])
}
