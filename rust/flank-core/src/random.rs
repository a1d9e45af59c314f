//! Random numbers that depend only on what they are drawn for.

use rand_core::RngCore;
use rand_pcg::Pcg32;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A stream of random numbers.
pub struct Random(Pcg32);

impl Random {
    /// The stream for a seed and a purpose, such as an entity's key and a counter.
    pub fn keyed(seed: u64, purpose: &[u64]) -> Self {
        let mix = |state, word: &u64| xxh3_64_with_seed(&word.to_le_bytes(), state);
        Self(Pcg32::new(purpose.iter().fold(seed, mix), 0))
    }

    /// A whole number from `least` to `most`, both included and in either order.
    pub fn between(&mut self, least: i64, most: i64) -> i64 {
        let span = u128::from(least.abs_diff(most)) + 1;
        least
            .min(most)
            .wrapping_add(((u128::from(self.0.next_u64()) * span) >> 64) as i64)
    }

    /// A number from 0 up to, but not including, 1.
    pub fn unit(&mut self) -> f32 {
        (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }
}
