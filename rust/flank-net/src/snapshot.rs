//! The entities of one tick, written as changes to those of an earlier one.

use std::sync::Arc;

use crate::bits::{Malformed, Reader, Writer, ensure, fold, unfold};
use crate::delta::{self, BLOB_BYTES};

/// How many numbers an entity has.
pub const WORDS: usize = 24;
/// The most entities in one snapshot.
pub const ENTITIES: usize = 1024;

/// An entity at one moment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sample {
    /// Quantized numbers.
    pub words: [i32; WORDS],
    /// Whatever else it has, without loss.
    pub blob: Arc<[u8]>,
}

/// How a game uses the words, which lets a snapshot guess them.
#[derive(Clone, Copy)]
pub struct Layout {
    /// This many of the first words change in most ticks.
    pub busy: usize,
    /// Pairs of a busy word and an earlier one that is its rate of change.
    pub rates: &'static [(usize, usize)],
    /// What a rate of 1 adds in a second.
    pub rate_scale: i64,
}

/// An entity in a [`Frame`].
#[derive(Clone, Debug)]
pub struct Entry {
    /// The game's number for it.
    pub id: u32,
    /// The tick that the sample is of. It is before the frame's if the packet had no room.
    pub tick: u64,
    /// Its state.
    pub sample: Arc<Sample>,
}

/// What one client knows from one snapshot.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// The server's tick.
    pub tick: u64,
    /// In the order of their ids.
    pub entries: Vec<Entry>,
}

impl Frame {
    /// An entity.
    pub fn find(&self, id: u32) -> Option<&Entry> {
        let place = self.entries.binary_search_by_key(&id, |entry| entry.id);
        place.ok().map(|place| &self.entries[place])
    }
}

/// An entity that a client should have.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    /// The game's number for it.
    pub id: u32,
    /// Its state. One that has not changed is best the same `Arc` as before.
    pub sample: &'a Arc<Sample>,
    /// Its claim to a full packet, for each tick that it has waited. Infinity always gets in.
    pub priority: f32,
}

/// Writes or reads the entities of one packet. It learns the usual size of each busy word as it goes.
pub(crate) struct Coder {
    busy: usize,
    /// For each word, the one that is its rate.
    rates: [Option<u8>; WORDS],
    /// What a rate of 1 adds in half a tick, in 65,536ths.
    half_step: i64,
    rate: u32,
    tick: u64,
    sizes: [u32; WORDS],
    room: usize,
}

impl Coder {
    pub fn new(layout: Layout, rate: u32, tick: u64) -> Self {
        let mut rates = [None; WORDS];
        layout
            .rates
            .iter()
            .for_each(|(word, rate)| rates[*word] = Some(*rate as u8));
        Self {
            busy: layout.busy,
            rates,
            half_step: (layout.rate_scale << 15) / i64::from(rate),
            rate,
            tick,
            sizes: [8; WORDS],
            room: 16 * BLOB_BYTES,
        }
    }

    #[inline]
    fn guess(&self, place: usize, old: &Entry, new: &[i32; WORDS]) -> i32 {
        let words = &old.sample.words;
        let Some(rate) = self.rates[place].map(usize::from) else {
            return words[place];
        };
        let age = self.tick.saturating_sub(old.tick).min(self.rate.into()) as i64;
        let travel = (i64::from(words[rate]) + i64::from(new[rate])) * age * self.half_step;
        words[place].wrapping_add(((travel + (1 << 15)) >> 16) as i32)
    }

    #[inline]
    fn order(&self, place: usize) -> u32 {
        (self.sizes[place] / 4).max(1).ilog2()
    }

    #[inline]
    fn learn(&mut self, place: usize, folded: u32) {
        self.sizes[place] = self.sizes[place] * 3 / 4 + folded.min(1 << 12);
    }

    fn write_change(&mut self, writer: &mut Writer, old: &Entry, new: &Sample) {
        let busy = self.busy;
        let differences = old
            .sample
            .words
            .iter()
            .zip(&new.words)
            .fold(0, |all, (old, new)| all | (old ^ new));
        if writer.flag(differences != 0) {
            for place in 0..busy {
                let folded =
                    fold(new.words[place].wrapping_sub(self.guess(place, old, &new.words)));
                writer.golomb(folded, self.order(place));
                self.learn(place, folded);
            }
            delta::write_words(writer, &old.sample.words[busy..], &new.words[busy..]);
        }
        if writer.flag(!Arc::ptr_eq(&old.sample.blob, &new.blob)) {
            delta::write_bytes(writer, &old.sample.blob, &new.blob);
        }
    }

    fn read_change(&mut self, reader: &mut Reader, old: &Entry) -> Result<Sample, Malformed> {
        let mut new = Sample::clone(&old.sample);
        let busy = self.busy;
        if reader.flag()? {
            for place in 0..busy {
                let folded = reader.golomb(self.order(place))?;
                new.words[place] = self
                    .guess(place, old, &new.words)
                    .wrapping_add(unfold(folded));
                self.learn(place, folded);
            }
            delta::read_words(reader, &mut new.words[busy..])?;
        }
        if reader.flag()? {
            new.blob = delta::read_bytes(reader, &new.blob, &mut self.room)?.into();
        }
        Ok(new)
    }

    /// Writes those of `wanted` that are chosen, and notes the bits that each takes. One that is not
    /// chosen stays as the base has it. Returns what the reader then has.
    pub fn write(
        mut self,
        writer: &mut Writer,
        base: &Frame,
        wanted: &[Wanted],
        choices: &mut [Choice],
    ) -> Frame {
        let mut entries = Vec::with_capacity(wanted.len());
        let mut next = 0;
        let tick = self.tick;
        let fresh = |wanted: &Wanted| Entry {
            id: wanted.id,
            tick,
            sample: wanted.sample.clone(),
        };
        // Old samples have left the cache. Asking for all of them at once is quicker than one by one.
        let touch = |all: i32, old: &Entry| {
            all ^ old.sample.words[0] ^ old.sample.words[WORDS / 2] ^ old.sample.words[WORDS - 1]
        };
        std::hint::black_box(base.entries.iter().fold(0, touch));
        for old in &base.entries {
            next += wanted[next..]
                .iter()
                .take_while(|wanted| wanted.id < old.id)
                .count();
            let Some(new) = wanted.get(next).filter(|wanted| wanted.id == old.id) else {
                writer.bits(0, 3);
                continue;
            };
            let choice = &mut choices[next];
            choice.is_known = true;
            if Arc::ptr_eq(&old.sample, new.sample) {
                writer.bits(0b10, 2);
                entries.push(fresh(new));
            } else if choice.is_left_out {
                writer.bits(0b100, 3);
                entries.push(old.clone());
            } else {
                let start = writer.bit_length();
                writer.flag(true);
                self.write_change(writer, old, new.sample);
                choice.bits = writer.bit_length() - start;
                entries.push(fresh(new));
            }
        }
        let known = entries.len();
        let nothing = Sample::default();
        let mut before = (0, &nothing);
        for (new, choice) in wanted
            .iter()
            .zip(choices)
            .filter(|(_, choice)| !choice.is_known && !choice.is_left_out)
        {
            let start = writer.bit_length();
            writer.flag(true);
            writer.golomb(new.id - before.0, 2);
            delta::write_words(writer, &before.1.words, &new.sample.words);
            delta::write_bytes(writer, &before.1.blob, &new.sample.blob);
            (choice.bits, before) = (writer.bit_length() - start, (new.id, &**new.sample));
            entries.push(fresh(new));
        }
        writer.flag(false);
        if entries.len() > known {
            entries.sort_by_key(|entry| entry.id);
        }
        Frame { tick, entries }
    }

    pub fn read(mut self, reader: &mut Reader, base: &Frame) -> Result<Frame, Malformed> {
        let tick = self.tick;
        let mut entries = Vec::with_capacity(base.entries.len());
        for old in &base.entries {
            if reader.flag()? {
                entries.push(Entry {
                    id: old.id,
                    tick,
                    sample: self.read_change(reader, old)?.into(),
                });
            } else if reader.flag()? {
                entries.push(Entry {
                    tick,
                    ..old.clone()
                });
            } else if reader.flag()? {
                entries.push(old.clone());
            }
        }
        let mut id = 0_u32;
        let mut before = Arc::<Sample>::default();
        while reader.flag()? {
            ensure(entries.len() < ENTITIES, "a snapshot has too many entities")?;
            id = id.wrapping_add(reader.golomb(2)?);
            let mut words = before.words;
            delta::read_words(reader, &mut words)?;
            let blob = delta::read_bytes(reader, &before.blob, &mut self.room)?.into();
            before = Arc::new(Sample { words, blob });
            entries.push(Entry {
                id,
                tick,
                sample: before.clone(),
            });
        }
        entries.sort_by_key(|entry| entry.id);
        ensure(
            entries.is_sorted_by(|a, b| a.id < b.id),
            "a snapshot has an entity twice",
        )?;
        Ok(Frame { tick, entries })
    }
}

/// Whether a wanted entity goes into a packet, and what that costs.
#[derive(Clone, Copy, Default)]
pub(crate) struct Choice {
    pub is_left_out: bool,
    /// The base has it.
    pub is_known: bool,
    pub bits: usize,
}
