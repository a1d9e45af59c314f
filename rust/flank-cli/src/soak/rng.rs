//! The soak's random choices.

use flank::Random;
use flank::net::Conditions;

pub struct Rng(Random);

impl Rng {
    pub fn new(seed: u64, purpose: u64) -> Self {
        Self(Random::keyed(seed, &[purpose]))
    }

    /// From 0 up to `count`, which is at least 1.
    pub fn below(&mut self, count: usize) -> usize {
        self.0.between(0, count as i64 - 1) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        least + self.0.unit() * (most - least)
    }

    /// One of a list that is never empty.
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// One of what there is.
    pub fn any<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let mut choices: Vec<T> = choices.into_iter().collect();
        (!choices.is_empty()).then(|| choices.swap_remove(self.below(choices.len())))
    }

    pub fn link(&mut self) -> Conditions {
        self.pick(&[Conditions::GOOD, Conditions::AVERAGE, Conditions::POOR])
    }
}
