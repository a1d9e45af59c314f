//! Messages in order, without waiting for a lost packet to be sent again.
//!
//! Each datagram repeats every message that has not been acknowledged. What does not fit goes by the reliable channel.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use flank_core::envelope;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::message::LOCKSTEP;
use crate::{Channel, DATAGRAM_BYTES};

/// What a message costs beyond its bytes, at most, and the same for a packet.
const OVERHEAD: usize = 24;
/// The most bytes that one flush hands to the reliable channel, beyond a first message. A WebSocket's buffer is 64 KiB.
const BURST: usize = 24 << 10;
/// The most bytes that can wait for an earlier message.
const EARLY_BYTES: usize = 1 << 20;
const PULSE: Duration = Duration::from_millis(35);

#[derive(Serialize, Deserialize)]
pub(super) struct Packet {
    /// Tells a guest's attempts to join apart, when they share a transport. A later one has a higher number.
    pub call: u32,
    /// How many messages the sender has taken in.
    received: u32,
    /// The tick that the sender is at.
    tick: u32,
    messages: Vec<(u32, ByteBuf)>,
}

impl Packet {
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        envelope::decode("packet", bytes.strip_prefix(&[LOCKSTEP])?).ok()
    }
}

#[derive(Default)]
pub(super) struct Stream {
    pub call: u32,
    unsure: VecDeque<(u32, ByteBuf)>,
    sent: u32,
    has_news: bool,
    flushed: Duration,
    early: BTreeMap<u32, ByteBuf>,
    early_bytes: usize,
    received: u32,
    /// The other side's latest tick.
    pub tick: u32,
    /// The time since the other side's last packet.
    pub silence: Duration,
}

fn cost(message: &ByteBuf) -> usize {
    message.len() + OVERHEAD
}

impl Stream {
    pub fn new(call: u32) -> Self {
        Self {
            call,
            ..Self::default()
        }
    }

    pub fn push(&mut self, message: &impl Serialize) {
        self.unsure
            .push_back((self.sent, envelope::encode(message).into()));
        (self.sent, self.has_news) = (self.sent.wrapping_add(1), true);
    }

    /// Sends the first message again, if it has left the datagrams for the reliable channel.
    pub fn repeat_first(&mut self, message: &impl Serialize) {
        if self.unsure.front().is_none_or(|(number, _)| *number > 0) {
            self.unsure
                .push_front((0, envelope::encode(message).into()));
        }
    }

    fn pack(&self, tick: u32, messages: Vec<(u32, ByteBuf)>) -> Vec<u8> {
        let packet = Packet {
            call: self.call,
            received: self.received,
            tick,
            messages,
        };
        [&[LOCKSTEP], &envelope::encode(&packet)[..]].concat()
    }

    pub fn flush(&mut self, now: Duration, tick: u32, mut send: impl FnMut(Channel, Vec<u8>)) {
        let (mut size, mut burst, mut bytes): (usize, _, _) = (
            self.unsure.iter().map(|(_, message)| cost(message)).sum(),
            Vec::new(),
            0,
        );
        while size + OVERHEAD > DATAGRAM_BYTES
            && bytes < BURST
            && let Some(oldest) = self.unsure.pop_front()
        {
            (size, bytes) = (size - cost(&oldest.1), bytes + cost(&oldest.1));
            burst.push(oldest);
        }
        if !burst.is_empty() {
            send(Channel::Reliable, self.pack(tick, burst));
        }
        if size + OVERHEAD <= DATAGRAM_BYTES && (self.has_news || now >= self.flushed + PULSE) {
            (self.has_news, self.flushed) = (false, now);
            send(
                Channel::Unreliable,
                self.pack(tick, self.unsure.iter().cloned().collect()),
            );
        }
    }

    /// A last message, for the reliable channel. It follows what is still unsure, as far as one burst goes.
    pub fn farewell(&self, message: &impl Serialize) -> Vec<u8> {
        let mut bytes = 0;
        let unsure = self.unsure.iter().take_while(|(_, message)| {
            bytes += cost(message);
            bytes <= BURST
        });
        let last = (u32::MAX, envelope::encode(message).into());
        self.pack(0, unsure.cloned().chain([last]).collect())
    }

    /// The messages that a packet completes, in order. One of another call is ignored.
    pub fn receive(&mut self, packet: Packet) -> Vec<ByteBuf> {
        if packet.call != self.call {
            return Vec::new();
        }
        (self.tick, self.silence) = (self.tick.max(packet.tick), Duration::ZERO);
        self.unsure.retain(|(number, _)| *number >= packet.received);
        let mut ready = Vec::new();
        for (number, message) in packet.messages {
            if number == u32::MAX {
                ready.push(message);
            } else if number == self.received
                || (number > self.received && self.early_bytes + cost(&message) <= EARLY_BYTES)
            {
                self.early_bytes += cost(&message);
                self.early_bytes -= self.early.insert(number, message).as_ref().map_or(0, cost);
            }
            while let Some(next) = self.early.remove(&self.received) {
                (self.received, self.early_bytes) = (
                    self.received.wrapping_add(1),
                    self.early_bytes - cost(&next),
                );
                ready.push(next);
            }
        }
        ready
    }
}
