//! One client's inputs, from their arrival to their tick.

use std::time::Duration;

use super::PeerStats;
use crate::bits::{Malformed, Writer, fold};
use crate::input::InputHeader;

/// How many seconds early and late an input can be.
const EARLIEST: f32 = 1.0;
const LATEST: f32 = 0.3;

#[derive(Clone, Default)]
struct Slot {
    tick: u64,
    /// The datagram that brought it.
    number: u64,
    words: Vec<i32>,
    is_used: bool,
}

pub(super) struct Inbox {
    session: u8,
    early: u64,
    late: u64,
    /// By tick, round and round.
    slots: Vec<Slot>,
    /// The oldest tick whose input may be waiting.
    oldest: u64,
    /// The number of the newest datagram, when it came, and its newest tick.
    number: u64,
    came: Duration,
    newest: Option<u64>,
    /// Since the last snapshot: the input that was least early, and by how many ticks.
    tightest: Option<(u64, i64)>,
}

impl Inbox {
    pub fn new(session: u8, rate: u32) -> Self {
        let [early, late] = [EARLIEST, LATEST].map(|seconds| (seconds * rate as f32) as u64);
        Self {
            session,
            early,
            late,
            slots: vec![Slot::default(); (early + late + 1) as usize],
            oldest: 0,
            number: 0,
            came: Duration::ZERO,
            newest: None,
            tightest: None,
        }
    }

    /// Returns the datagram's header, if it is the newest so far.
    pub fn receive(
        &mut self,
        body: &[u8],
        tick: u64,
        now: Duration,
        stats: &mut PeerStats,
    ) -> Result<Option<InputHeader>, Malformed> {
        if body.first().is_some_and(|session| *session != self.session) {
            return Ok(None);
        }
        let (mut newest, mut first_new) = (None, None);
        let header = InputHeader::read(body, self.number, tick, |header, at, words| {
            let is_next = first_new.is_none_or(|later: u64| later.wrapping_sub(at) == 1);
            if newest.is_none() || (is_next && self.newest.is_some_and(|known| at > known)) {
                first_new = Some(at);
            }
            newest = newest.or(Some(at));
            if at > tick + self.early {
                stats.refused_inputs += 1;
            } else if at >= tick - self.late {
                self.keep(at, header.number, words);
            }
        })?;
        let skipped = header.number.wrapping_sub(self.number).cast_signed() - 1;
        if skipped < 0 {
            // It was counted as lost, unless it is a copy.
            stats.loss = (stats.loss - 0.01).max(0.0);
            return Ok(None);
        }
        stats.loss = (stats.loss + 0.01 * skipped.min(100) as f32).min(1.0)
            * (1.0 - 0.01 * (skipped + 1).min(50) as f32);
        (self.number, self.came, self.newest) = (header.number, now, newest.or(self.newest));
        let margins = first_new.map(|at| (at, at.wrapping_sub(tick).cast_signed()));
        self.tightest = self
            .tightest
            .into_iter()
            .chain(margins)
            .min_by_key(|(_, margin)| *margin);
        Ok(Some(header))
    }

    fn slot(&mut self, tick: u64) -> &mut Slot {
        let place = tick % self.slots.len() as u64;
        &mut self.slots[place as usize]
    }

    /// A client whose clock was set back sends a tick again, and the later input counts.
    fn keep(&mut self, tick: u64, number: u64, words: &[i32]) {
        let slot = self.slot(tick);
        if slot.tick != tick || (!slot.is_used && number > slot.number) {
            (slot.tick, slot.number, slot.is_used) = (tick, number, false);
            words.clone_into(&mut slot.words);
            self.oldest = self.oldest.min(tick);
        }
    }

    pub fn take(&mut self, tick: u64, stats: &mut PeerStats, mut take: impl FnMut(u32, &[i32])) {
        stats.missed_inputs += u64::from(self.newest.is_some() && self.slot(tick).tick != tick);
        stats.buffered_inputs = self
            .newest
            .unwrap_or(0)
            .saturating_sub(tick)
            .min(self.early) as u32;
        for at in self.oldest.max(tick - self.late)..=tick {
            let slot = self.slot(at);
            if slot.tick == at && !std::mem::replace(&mut slot.is_used, true) {
                take((tick - at) as u32, &slot.words);
            }
        }
        self.oldest = tick + 1;
    }

    /// Writes what a snapshot says about the client's own datagrams.
    pub fn write_receipt(&mut self, writer: &mut Writer, tick: u64, now: Duration) {
        writer.bits(self.session.into(), 8);
        writer.bits(tick as u32, 16);
        writer.flag(self.tightest.is_some());
        if let Some((at, margin)) = self.tightest.take() {
            writer.bits(self.number as u32, 10);
            writer.golomb(
                now.saturating_sub(self.came).as_millis().min(60_000) as u32,
                3,
            );
            writer.golomb(fold(margin as i32), 2);
            writer.golomb(
                fold(tick.wrapping_sub(at).wrapping_add_signed(margin) as i32),
                1,
            );
        }
    }
}
