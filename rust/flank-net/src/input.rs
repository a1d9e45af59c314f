//! A client's datagram: what it has received, and its latest inputs.

use crate::bits::{Malformed, Reader, Writer, ensure, widen};
use crate::message::INPUT;
use crate::{DATAGRAM_BYTES, delta};

/// The most numbers in one tick's input. However they change, they fit in a datagram.
pub const INPUT_WORDS: usize = 160;
/// The most ticks of input in one datagram.
pub(crate) const INPUTS: usize = 64;

/// The snapshots that a client has decoded.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Acks {
    pub newest: u64,
    /// Bit `n` stands for the tick `n + 1` before the newest.
    pub earlier: u32,
}

impl Acks {
    pub fn has(self, tick: u64) -> bool {
        match self.newest.checked_sub(tick) {
            Some(0) => true,
            Some(age @ 1..=32) => self.earlier >> (age - 1) & 1 == 1,
            _ => false,
        }
    }

    pub fn add(&mut self, tick: u64) {
        if tick > self.newest {
            let moved = (u64::from(self.earlier) << 1 | 1) << (tick - self.newest - 1).min(32);
            *self = Self {
                newest: tick,
                earlier: moved as u32,
            };
        } else if let age @ 1..=32 = self.newest - tick {
            self.earlier |= 1 << (age - 1);
        }
    }
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct InputHeader {
    pub session: u8,
    /// Counts the client's datagrams. Only its low 16 bits travel.
    pub number: u64,
    /// With `None` the client asks for a snapshot that needs no earlier one.
    pub acks: Option<Acks>,
    /// Milliseconds since the newest snapshot came.
    pub held: u32,
}

impl InputHeader {
    /// Writes it, and as many inputs as fit. They are given newest first.
    pub fn write<'a>(&self, inputs: impl Iterator<Item = (u64, &'a [i32])>) -> Vec<u8> {
        let mut writer = Writer::with_capacity(64);
        writer.bytes(&[INPUT, self.session]);
        writer.bits(self.number as u32, 16);
        writer.flag(self.acks.is_some());
        if let Some(acks) = self.acks {
            writer.bits(acks.newest as u32, 16);
            writer.wide(!acks.earlier);
            writer.golomb(self.held, 4);
        }
        let mut later: Option<(u64, &[i32])> = None;
        for (tick, words) in inputs.take(INPUTS) {
            let mark = writer.mark();
            writer.flag(true);
            match later {
                Some((later, _)) => writer.count((later - tick - 1) as usize),
                None => writer.bits(tick as u32, 16),
            }
            let mut old = later.map_or(&[][..], |(_, words)| words);
            if writer.flag(old.len() != words.len()) {
                writer.count(words.len());
                old = &[0; INPUT_WORDS][..words.len()];
            }
            delta::write_words(&mut writer, old, words);
            if writer.bit_length() >= DATAGRAM_BYTES * 8 {
                writer.rewind(mark);
                break;
            }
            later = Some((tick, words));
        }
        writer.flag(false);
        writer.finish()
    }

    /// Reads a datagram less its first byte, and hands over each input. Counts are taken to be near
    /// the last `number` and the server's `tick`.
    pub fn read(
        body: &[u8],
        number: u64,
        tick: u64,
        mut take: impl FnMut(&Self, u64, &[i32]),
    ) -> Result<Self, Malformed> {
        ensure(body.len() < DATAGRAM_BYTES, "a datagram is too long")?;
        let mut reader = Reader::new(body);
        let mut header = Self {
            session: reader.bits(8)? as u8,
            number: widen(reader.bits(16)?, number),
            ..Self::default()
        };
        if reader.flag()? {
            header.acks = Some(Acks {
                newest: widen(reader.bits(16)?, tick),
                earlier: !reader.wide()?,
            });
            header.held = reader.golomb(4)?;
        }
        let mut words = [0; INPUT_WORDS];
        let mut length = 0;
        let mut later = None::<u64>;
        for count in 0.. {
            if !reader.flag()? {
                break;
            }
            ensure(count < INPUTS, "a datagram has too many inputs")?;
            let at = match later {
                Some(later) => later.wrapping_sub(reader.count(1 << 15)? as u64 + 1),
                None => widen(reader.bits(16)?, tick),
            };
            if reader.flag()? {
                (words, length) = ([0; INPUT_WORDS], reader.count(INPUT_WORDS)?);
            }
            delta::read_words(&mut reader, &mut words[..length])?;
            take(&header, at, &words[..length]);
            later = Some(at);
        }
        reader.finish().map(|()| header)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_newest_inputs_read_back_from_one_datagram(inputs in prop::collection::vec(prop::collection::vec(any::<i32>(), 150..=INPUT_WORDS), 1..4)) {
            let header = InputHeader { session: 3, number: 70_000, acks: Some(Acks { newest: 99_990, earlier: 5 }), held: 9 };
            let sent: Vec<_> = inputs.into_iter().zip(0..).map(|(words, age)| (100_004 - 2 * age, words)).collect();
            let bytes = header.write(sent.iter().map(|(tick, words)| (*tick, &words[..])));
            let mut got = Vec::new();
            prop_assert_eq!(InputHeader::read(&bytes[1..], 69_990, 100_000, |_, tick, words| got.push((tick, words.to_vec()))), Ok(header));
            prop_assert!(!got.is_empty() && sent.starts_with(&got));
        }

        #[test]
        fn acks_have_exactly_the_recent_ticks_that_were_added(ticks in prop::collection::vec(100..180_u64, 1..30)) {
            let mut acks = Acks::default();
            ticks.iter().for_each(|tick| acks.add(*tick));
            for tick in 90..190 {
                prop_assert_eq!(acks.has(tick), ticks.contains(&tick) && tick + 32 >= acks.newest);
            }
        }
    }
}
