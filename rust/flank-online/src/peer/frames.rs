//! Packets as frames: a kind, a channel, and for an ordered datagram its number.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{BACKLOG_BYTES, FRAME_BYTES, Mode, PACKET_BYTES};
use crate::{Problem, Reason, text};

const CONTROL: u8 = 0;
const RELIABLE: u8 = 1;
/// A piece of a reliable packet that goes on in the next frame of its channel.
const PIECE: u8 = 2;
const UNRELIABLE: u8 = 3;
const ORDERED: u8 = 4;
const PIECE_BYTES: usize = FRAME_BYTES - 4;

/// What peers say to each other.
#[derive(Serialize, Deserialize)]
pub enum Control {
    Hello {
        protocol: u32,
        id: i32,
        ticket: Vec<u8>,
    },
    Welcome,
    Goodbye(Problem),
}

impl Control {
    pub fn frame(&self) -> Vec<u8> {
        [&[CONTROL, 0], text::encode(self).as_slice()].concat()
    }
}

pub enum Heard {
    Control(Control),
    Packet(u8, Mode, Vec<u8>),
    /// A piece, or a datagram that was overtaken.
    Nothing,
}

/// The state of one link's channels.
#[derive(Default)]
pub struct Framer {
    sent: BTreeMap<u8, u16>,
    newest: BTreeMap<u8, u16>,
    pieces: BTreeMap<u8, Vec<u8>>,
}

impl Framer {
    /// Calls `send` with the lane and the bytes of each frame. A datagram that needs several travels reliably.
    pub fn write(
        &mut self,
        channel: u8,
        mode: Mode,
        mut bytes: &[u8],
        mut send: impl FnMut(Option<u8>, Vec<u8>),
    ) {
        match mode {
            Mode::Unreliable if bytes.len() <= PIECE_BYTES => {
                send(None, [&[UNRELIABLE, channel], bytes].concat())
            }
            Mode::Ordered if bytes.len() <= PIECE_BYTES => {
                let number = self.sent.entry(channel).or_default();
                *number = number.wrapping_add(1);
                send(
                    None,
                    [&[ORDERED, channel], &number.to_le_bytes(), bytes].concat(),
                );
            }
            _ => {
                while bytes.len() > PIECE_BYTES {
                    send(
                        Some(channel),
                        [&[PIECE, channel], &bytes[..PIECE_BYTES]].concat(),
                    );
                    bytes = &bytes[PIECE_BYTES..];
                }
                send(Some(channel), [&[RELIABLE, channel], bytes].concat());
            }
        }
    }

    pub fn read(&mut self, frame: &[u8]) -> Result<Heard, Reason> {
        match *frame {
            [CONTROL, _, ref rest @ ..] => text::decode(rest)
                .map(Heard::Control)
                .ok_or(Reason::Rubbish),
            [UNRELIABLE, channel, ref rest @ ..] => {
                Ok(Heard::Packet(channel, Mode::Unreliable, rest.into()))
            }
            [ORDERED, channel, low, high, ref rest @ ..] => {
                let number = u16::from_le_bytes([low, high]);
                let newest = self.newest.entry(channel).or_default();
                if number.wrapping_sub(*newest).cast_signed() <= 0 {
                    return Ok(Heard::Nothing);
                }
                *newest = number;
                Ok(Heard::Packet(channel, Mode::Ordered, rest.into()))
            }
            [kind @ (RELIABLE | PIECE), channel, ref rest @ ..] => {
                // All that a sender may have waiting can be under way, on different channels.
                let held: usize = self.pieces.values().map(Vec::len).sum();
                let mut whole = self.pieces.remove(&channel).unwrap_or_default();
                if whole.len() + rest.len() > PACKET_BYTES || held > BACKLOG_BYTES {
                    return Err(Reason::Rubbish);
                }
                whole.extend(rest);
                if kind == RELIABLE {
                    return Ok(Heard::Packet(channel, Mode::Reliable, whole));
                }
                self.pieces.insert(channel, whole);
                Ok(Heard::Nothing)
            }
            _ => Err(Reason::Rubbish),
        }
    }
}
