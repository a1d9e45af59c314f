//! Turns the cells that a team looks from into the cells that it sees.

use crate::Cell;

/// The words of a row of the widest map.
const WORDS: usize = 16;

/// A bit for each cell.
type Row = [u64; WORDS];

/// Working memory. A copy starts without it.
#[derive(Default)]
pub(super) struct Lookouts {
    /// By range of sight, the rows of the map. A range that nobody has takes no memory.
    by_sight: Vec<Vec<Row>>,
}

impl Clone for Lookouts {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Lookouts {
    pub fn clear(&mut self) {
        self.by_sight.iter_mut().for_each(Vec::clear);
    }

    #[inline]
    pub fn add(&mut self, sight: u32, Cell(x, y): Cell, height: i32) {
        let sight = sight as usize;
        if self.by_sight.len() <= sight {
            self.by_sight.resize(sight + 1, Vec::new());
        }
        let rows = &mut self.by_sight[sight];
        if rows.is_empty() {
            rows.resize(height as usize, [0; WORDS]);
        }
        rows[y as usize][x as usize / 64] |= 1 << (x % 64);
    }

    /// Sets the bits of a disc around each. All in one row are widened together, so the time does not grow with their number.
    pub fn light(&self, visible: &mut [u64], width: i32, height: i32) {
        let words = (width as usize).div_ceil(64);
        for (sight, rows) in (0_i32..).zip(&self.by_sight) {
            for (y, row) in (0..).zip(rows).filter(|(_, row)| **row != [0; WORDS]) {
                let mut row = *row;
                let mut span = 0;
                for down in (0..=sight).rev() {
                    while (span + 1) * (span + 1) <= sight * (sight + 1) - down * down {
                        widen(&mut row[..words]);
                        span += 1;
                    }
                    for y in [y - down, y + down]
                        .into_iter()
                        .filter(|y| (0..height).contains(y))
                    {
                        let lit = visible[y as usize * words..].iter_mut();
                        lit.zip(&row[..words])
                            .for_each(|(word, bits)| *word |= bits);
                    }
                }
            }
        }
        let on_map = u64::MAX >> (words as i32 * 64 - width);
        (visible.chunks_mut(words)).for_each(|row| row[words - 1] &= on_map);
    }
}

/// Sets the neighbours of each bit that is set.
#[inline]
fn widen(row: &mut [u64]) {
    let mut before = 0;
    for at in 0..row.len() {
        let word = row[at];
        let after = row.get(at + 1).copied().unwrap_or(0);
        row[at] = word | word << 1 | word >> 1 | before >> 63 | after << 63;
        before = word;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_cell_is_lit_when_it_is_in_a_lookouts_disc(width in 8..200, eyes in prop::collection::vec((0..33, 0..200, 0..40), 1..6)) {
            let words = (width as usize).div_ceil(64);
            let mut lookouts = Lookouts::default();
            let mut visible = vec![0; words * 40];
            eyes.iter().for_each(|(sight, x, y)| lookouts.add(*sight as u32, Cell(x % width, *y), 40));
            lookouts.light(&mut visible, width, 40);
            for at in 0..visible.len() * 64 {
                let (x, y) = ((at % (words * 64)) as i32, (at / (words * 64)) as i32);
                let sees = |(sight, from_x, from_y): &(i32, i32, i32)| (x - from_x % width).pow(2) + (y - from_y).pow(2) <= sight * (sight + 1);
                prop_assert_eq!(visible[at / 64] >> (at % 64) & 1 == 1, x < width && eyes.iter().any(sees));
            }
        }
    }
}
