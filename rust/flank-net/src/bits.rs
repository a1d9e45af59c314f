//! Numbers packed into as few bits as their size needs.

/// A packet that no honest sender writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(pub &'static str);

/// Fails unless something holds.
pub(crate) fn ensure(holds: bool, problem: &'static str) -> Result<(), Malformed> {
    if holds {
        Ok(())
    } else {
        Err(Malformed(problem))
    }
}

/// Small numbers of either sign become small unsigned ones.
#[inline]
pub(crate) fn fold(value: i32) -> u32 {
    ((value << 1) ^ (value >> 31)) as u32
}

#[inline]
pub(crate) fn unfold(value: u32) -> i32 {
    (value >> 1) as i32 ^ -((value & 1) as i32)
}

#[derive(Default)]
pub(crate) struct Writer {
    bytes: Vec<u8>,
    waiting: u64,
    count: u32,
}

/// A place in a [`Writer`] to go back to.
#[derive(Clone, Copy)]
pub(crate) struct Mark(usize, u64, u32);

impl Writer {
    pub fn with_capacity(bytes: usize) -> Self {
        Self {
            bytes: Vec::with_capacity(bytes),
            ..Self::default()
        }
    }

    /// The low `count` bits of a value, up to 32.
    #[inline]
    pub fn bits(&mut self, value: u32, count: u32) {
        self.waiting |= (u64::from(value) & ((1 << count) - 1)) << self.count;
        self.count += count;
        if self.count >= 32 {
            self.bytes
                .extend_from_slice(&(self.waiting as u32).to_le_bytes());
            (self.waiting, self.count) = (self.waiting >> 32, self.count - 32);
        }
    }

    /// Writes a flag, and returns it.
    #[inline]
    pub fn flag(&mut self, flag: bool) -> bool {
        self.bits(flag.into(), 1);
        flag
    }

    /// An exponential Golomb code, which is shortest for values below `2^order`.
    #[inline]
    pub fn golomb(&mut self, value: u32, order: u32) {
        let shifted = u64::from(value) + (1 << order);
        let width = shifted.ilog2();
        let zeros = width - order;
        if zeros + width < 32 {
            return self.bits(((shifted as u32) << 1 | 1) << zeros, zeros + 1 + width);
        }
        self.bits(0, zeros);
        self.bits(1, 1);
        self.bits(shifted as u32, width);
    }

    #[inline]
    pub fn count(&mut self, value: usize) {
        self.golomb(value as u32, 0);
    }

    /// A value that can be of any size: its width, then its bits. It takes at most 38 bits.
    #[inline]
    pub fn wide(&mut self, value: u32) {
        let width = u32::BITS - value.leading_zeros();
        self.golomb(width, 3);
        self.bits(value, width.saturating_sub(1));
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words
            .iter()
            .for_each(|word| self.bits(u32::from_le_bytes(*word), 32));
        rest.iter().for_each(|byte| self.bits((*byte).into(), 8));
    }

    pub fn bit_length(&self) -> usize {
        self.bytes.len() * 8 + self.count as usize
    }

    pub fn mark(&self) -> Mark {
        Mark(self.bytes.len(), self.waiting, self.count)
    }

    pub fn rewind(&mut self, mark: Mark) {
        self.bytes.truncate(mark.0);
        (self.waiting, self.count) = (mark.1, mark.2);
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes
            .extend_from_slice(&self.waiting.to_le_bytes()[..self.count.div_ceil(8) as usize]);
        self.bytes
    }
}

pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    waiting: u64,
    count: u32,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            waiting: 0,
            count: 0,
        }
    }

    fn refill(&mut self) {
        while self.count <= 56
            && let Some((byte, rest)) = self.bytes.split_first()
        {
            self.waiting |= u64::from(*byte) << self.count;
            (self.bytes, self.count) = (rest, self.count + 8);
        }
    }

    #[inline]
    pub fn bits(&mut self, count: u32) -> Result<u32, Malformed> {
        if self.count < count {
            self.refill();
            ensure(self.count >= count, "a packet is cut short")?;
        }
        let value = self.waiting & ((1 << count) - 1);
        (self.waiting, self.count) = (self.waiting >> count, self.count - count);
        Ok(value as u32)
    }

    #[inline]
    pub fn flag(&mut self) -> Result<bool, Malformed> {
        Ok(self.bits(1)? == 1)
    }

    #[inline]
    pub fn golomb(&mut self, order: u32) -> Result<u32, Malformed> {
        if self.waiting == 0 {
            self.refill();
            ensure(self.waiting != 0, "a packet is cut short")?;
        }
        let zeros = self.waiting.trailing_zeros();
        let width = order + zeros;
        ensure(width <= 32, "a number is too large")?;
        (self.waiting, self.count) = (self.waiting >> (zeros + 1), self.count - zeros - 1);
        let value = (1 << width | u64::from(self.bits(width)?)) - (1 << order);
        u32::try_from(value).map_err(|_| Malformed("a number is too large"))
    }

    /// A count, of at most `most`.
    #[inline]
    pub fn count(&mut self, most: usize) -> Result<usize, Malformed> {
        let count = self.golomb(0)? as usize;
        ensure(count <= most, "a count is over its limit").map(|()| count)
    }

    pub fn wide(&mut self) -> Result<u32, Malformed> {
        match self.golomb(3)? {
            0 => Ok(0),
            width @ 1..=32 => Ok(1 << (width - 1) | self.bits(width - 1)?),
            _ => Err(Malformed("a number is too large")),
        }
    }

    /// Appends `count` bytes.
    pub fn bytes(&mut self, count: usize, into: &mut Vec<u8>) -> Result<(), Malformed> {
        (0..count).try_for_each(|_| self.bits(8).map(|byte| into.push(byte as u8)))
    }

    pub fn finish(self) -> Result<(), Malformed> {
        ensure(
            self.bytes.is_empty() && self.count < 8 && self.waiting == 0,
            "a packet goes on after its end",
        )
    }
}

/// The number nearest to `near` that has these low 16 bits.
pub(crate) fn widen(low: u32, near: u64) -> u64 {
    near.wrapping_add_signed((low as u16).wrapping_sub(near as u16).cast_signed().into())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn every_code_reads_back(values in prop::collection::vec((any::<i32>(), 0..32_u32, 0..20_u32), 0..40)) {
            let values: Vec<_> = values.into_iter().map(|(value, shift, order)| (value >> shift, order)).chain([(i32::MIN, 0)]).collect();
            let mut writer = Writer::default();
            for (value, order) in &values {
                writer.golomb(fold(*value), *order);
                writer.wide(fold(*value));
            }
            let bytes = writer.finish();
            let mut reader = Reader::new(&bytes);
            for (value, order) in values {
                prop_assert_eq!(reader.golomb(order).map(unfold), Ok(value));
                prop_assert_eq!(reader.wide().map(unfold), Ok(value));
            }
            prop_assert_eq!(reader.finish(), Ok(()));
        }
    }
}
