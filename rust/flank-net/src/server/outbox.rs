//! What one client has been sent and has acknowledged.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use super::{PeerStats, inbox::Inbox};
use crate::bits::Writer;
use crate::input::InputHeader;
use crate::message::{self, BATCH, SNAPSHOT};
use crate::snapshot::{Choice, Coder};
use crate::{Channel, DATAGRAM_BYTES, Frame, Layout, Wanted};

/// A client that has been silent for this long gets no passing events, so none pile up for it.
pub(super) const SILENCE: Duration = Duration::from_millis(500);
/// A datagram counts as lost once one that is this many ticks newer has arrived. Its events are then
/// repeated this many ticks apart.
const PATIENCE: u64 = 3;

/// The events of one tick, for one client.
#[derive(Clone, Copy, Default)]
pub struct Batch<'a> {
    /// As the game wrote them.
    pub bytes: &'a [u8],
    /// Whether they must arrive however long that takes, and in order with others of their like.
    pub is_lasting: bool,
}

/// The moment of sending.
pub(super) struct Post {
    pub tick: u64,
    pub now: Duration,
    pub layout: Layout,
    pub budget: usize,
    pub is_heard: bool,
}

struct Parcel {
    tick: u64,
    /// Its place among the lasting batches, from 1, or 0.
    turn: u32,
    bytes: Vec<u8>,
    /// The first snapshot that it went with, and the latest. They are 0 until it has.
    carriers: [u64; 4],
}

pub(super) struct Outbox {
    rate: u32,
    /// The newest snapshot that the client is known to have.
    base: Option<Frame>,
    flying: VecDeque<(Frame, Duration)>,
    /// A snapshot that was too large for a datagram. No other is sent until it has arrived.
    awaited: Option<u64>,
    parcels: VecDeque<Parcel>,
    turns: u32,
    choices: Vec<Choice>,
    /// The tick since which each entity has been left out.
    waiting: BTreeMap<u32, u64>,
}

impl Outbox {
    pub fn new(rate: u32) -> Self {
        Self {
            rate,
            base: None,
            flying: VecDeque::new(),
            awaited: None,
            parcels: VecDeque::new(),
            turns: 0,
            choices: Vec::new(),
            waiting: BTreeMap::new(),
        }
    }

    pub fn acknowledge(&mut self, header: &InputHeader, now: Duration, stats: &mut PeerStats) {
        let Some(acks) = header.acks else {
            (self.base, self.awaited) = (None, self.awaited.filter(|_| self.base.is_none()));
            return;
        };
        self.parcels
            .retain(|parcel| !parcel.carriers.iter().any(|tick| acks.has(*tick)));
        let Some(place) = self
            .flying
            .iter()
            .position(|(frame, _)| frame.tick == acks.newest)
        else {
            return;
        };
        if let Some((frame, sent)) = self.flying.drain(..=place).next_back() {
            let trip = now
                .saturating_sub(sent)
                .saturating_sub(Duration::from_millis(header.held.into()));
            stats.round_trip += (trip.as_secs_f32() - stats.round_trip)
                * if self.base.is_some() { 0.05 } else { 1.0 };
            (self.awaited, self.base) =
                (self.awaited.filter(|tick| *tick > frame.tick), Some(frame));
        }
    }

    /// Keeps a batch for the snapshots to carry. One that lasts is also returned as a message, which is
    /// surer, but slower after a loss.
    pub fn queue(&mut self, post: &Post, batch: Batch) -> Option<Vec<u8>> {
        self.parcels
            .retain(|parcel| post.is_heard && post.tick - parcel.tick < self.rate.into());
        if batch.bytes.is_empty() || !(post.is_heard || batch.is_lasting) {
            return None;
        }
        let fits = batch.bytes.len() <= post.budget / 2;
        let needs_message = batch.is_lasting || !fits;
        self.turns += u32::from(needs_message);
        let turn = if needs_message { self.turns } else { 0 };
        if fits && post.is_heard {
            self.parcels.push_back(Parcel {
                tick: post.tick,
                turn,
                bytes: batch.bytes.to_vec(),
                carriers: [0; 4],
            });
        }
        needs_message.then(|| message::write(BATCH, &(post.tick as u32, turn, batch.bytes)))
    }

    fn write_parcels(&mut self, writer: &mut Writer, post: &Post) {
        let acked = self.base.as_ref().map_or(0, |base| base.tick);
        let mut room = post.budget / 2;
        for parcel in self.parcels.iter_mut().rev() {
            let [first, _, earlier, last] = parcel.carriers;
            let is_due = first == 0 || (acked >= first + PATIENCE && post.tick >= last + PATIENCE);
            if is_due && parcel.bytes.len() <= room {
                room = room.saturating_sub(parcel.bytes.len() + 6);
                writer.flag(true);
                writer.count((post.tick - parcel.tick) as usize);
                writer.golomb(parcel.turn, 0);
                writer.golomb(parcel.bytes.len() as u32, 5);
                writer.bytes(&parcel.bytes);
                parcel.carriers = [
                    if first == 0 { post.tick } else { first },
                    earlier,
                    last,
                    post.tick,
                ];
            }
        }
        writer.flag(false);
    }

    /// Leaves out the least urgent entities, to save `bits`. Returns whether it found any.
    fn trim(&mut self, wanted: &[Wanted], tick: u64, bits: usize) -> bool {
        let last = self.flying.back().map(|(frame, _)| frame);
        let urgency = |place: usize| {
            let Wanted { id, priority, .. } = wanted[place];
            // Left out now, one that the client has only just met would vanish again.
            let is_new =
                !self.choices[place].is_known && last.is_some_and(|last| last.find(id).is_some());
            let waited = self.waiting.get(&id).map_or(0, |since| tick - since);
            priority * (waited + 1) as f32 * if is_new { 1e9 } else { 1.0 }
        };
        let is_sent =
            |place: &usize| !self.choices[*place].is_left_out && self.choices[*place].bits > 0;
        let mut order: Vec<_> = (0..wanted.len())
            .filter(is_sent)
            .map(|place| (urgency(place), place))
            .filter(|(urgency, _)| urgency.is_finite())
            .collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        // The most urgent always goes, or one that is larger than the budget would wait for ever.
        order.pop();
        let mut saved = 0;
        for (_, place) in &order {
            if saved < bits {
                saved += self.choices[*place].bits.saturating_sub(3);
                self.choices[*place].is_left_out = true;
            }
        }
        !order.is_empty()
    }

    pub fn snapshot(
        &mut self,
        post: &Post,
        inbox: &mut Inbox,
        wanted: &[Wanted],
    ) -> Option<(Channel, Vec<u8>)> {
        if self.awaited.is_some() {
            return None;
        }
        let mut writer = Writer::with_capacity(256);
        writer.bits(SNAPSHOT.into(), 8);
        inbox.write_receipt(&mut writer, post.tick, post.now);
        writer.golomb(
            self.base
                .as_ref()
                .map_or(0, |base| (post.tick - base.tick) as u32),
            2,
        );
        self.write_parcels(&mut writer, post);
        self.choices.clear();
        self.choices.resize(wanted.len(), Choice::default());
        let mark = writer.mark();
        let nothing = Frame::default();
        let frame = loop {
            let coder = Coder::new(post.layout, self.rate, post.tick);
            let frame = coder.write(
                &mut writer,
                self.base.as_ref().unwrap_or(&nothing),
                wanted,
                &mut self.choices,
            );
            let excess = writer.bit_length().saturating_sub(post.budget * 8);
            if excess == 0 || !self.trim(wanted, post.tick, excess + 32) {
                break frame;
            }
            writer.rewind(mark);
        };
        let left_out = wanted
            .iter()
            .zip(&self.choices)
            .filter(|(_, choice)| choice.is_left_out);
        self.waiting = left_out
            .map(|(wanted, _)| {
                (
                    wanted.id,
                    self.waiting.get(&wanted.id).copied().unwrap_or(post.tick),
                )
            })
            .collect();
        self.flying.push_back((frame, post.now));
        self.flying
            .drain(..self.flying.len().saturating_sub(2 * self.rate as usize));
        let bytes = writer.finish();
        self.awaited = (bytes.len() > DATAGRAM_BYTES).then_some(post.tick);
        Some((
            if self.awaited.is_some() {
                Channel::Reliable
            } else {
                Channel::Unreliable
            },
            bytes,
        ))
    }
}
