//! Fixed-point numbers, points and cells. A cell is a metre wide.

use std::fmt;
use std::ops::{Add, AddAssign, Sub};

use serde::{Deserialize, Serialize};

/// The simulation compares distances in units of 1/1024 m.
pub(crate) const GRAIN: i32 = 1024;
const GRAIN_SHIFT: u32 = 22;
/// Scaling by a power of two is exact, so it is the same on every CPU.
const ONE: f64 = 4_294_967_296.0;

/// A number with 32 bits on each side of the point. Sums saturate.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Fixed(i64);

impl Fixed {
    /// Nothing.
    pub const ZERO: Self = Self(0);

    /// A whole number.
    pub const fn whole(number: i32) -> Self {
        Self((number as i64) << 32)
    }

    /// So many hundredths.
    pub const fn hundredths(number: i32) -> Self {
        Self(Self::whole(number).0 / 100)
    }

    /// A designer's number, converted once. `None` when it is not finite, or is too large.
    #[allow(clippy::float_arithmetic)]
    pub fn from_f32(number: f32) -> Option<Self> {
        (number.abs() < i32::MAX as f32).then(|| Self((f64::from(number) * ONE).round() as i64))
    }

    /// For drawing. Never feed the result back.
    #[allow(clippy::float_arithmetic)]
    #[inline]
    pub fn to_f32(self) -> f32 {
        (self.0 as f64 / ONE) as f32
    }

    /// Rounded down.
    pub const fn floor(self) -> i32 {
        (self.0 >> 32) as i32
    }

    #[inline]
    pub(crate) const fn grains(self) -> i32 {
        (self.0 >> GRAIN_SHIFT) as i32
    }

    #[inline]
    pub(crate) const fn from_grains(grains: i32) -> Self {
        Self((grains as i64) << GRAIN_SHIFT)
    }
}

impl Add for Fixed {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Fixed {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl fmt::Display for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3}", self.to_f32())
    }
}

impl fmt::Debug for Fixed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A place on the map. Its y is Godot's z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Point {
    /// East.
    pub x: Fixed,
    /// South.
    pub y: Fixed,
}

impl Point {
    /// The cell that it is in.
    #[inline]
    pub fn cell(self) -> Cell {
        Cell(self.x.floor(), self.y.floor())
    }

    /// The distance to another point of the map.
    pub fn distance(self, other: Self) -> Fixed {
        Fixed::from_grains(self.to(other).length())
    }

    #[inline]
    pub(crate) fn to(self, other: Self) -> Offset {
        Offset(
            other.x.grains().wrapping_sub(self.x.grains()),
            other.y.grains().wrapping_sub(self.y.grains()),
        )
    }

    #[inline]
    pub(crate) fn moved(self, by: Offset) -> Self {
        Self {
            x: self.x + Fixed::from_grains(by.0),
            y: self.y + Fixed::from_grains(by.1),
        }
    }

    /// The mean of some points.
    pub(crate) fn middle(points: impl ExactSizeIterator<Item = Self>) -> Self {
        let count = points.len().max(1) as i64;
        let (x, y) = points.fold((0, 0), |(x, y), point| {
            (
                x + i64::from(point.x.grains()),
                y + i64::from(point.y.grains()),
            )
        });
        Self::default().moved(Offset((x / count) as i32, (y / count) as i32))
    }
}

/// A difference of points, in grains.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Offset(pub i32, pub i32);

impl AddAssign for Offset {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
        self.1 += other.1;
    }
}

impl Offset {
    #[inline]
    pub fn squared(self) -> i64 {
        self.dot(self)
    }

    #[inline]
    pub fn dot(self, other: Self) -> i64 {
        i64::from(self.0) * i64::from(other.0) + i64::from(self.1) * i64::from(other.1)
    }

    pub fn length(self) -> i32 {
        (self.squared() as u64).isqrt() as i32
    }

    #[inline]
    pub fn is_within(self, grains: i32) -> bool {
        self.squared() <= i64::from(grains) * i64::from(grains)
    }

    /// Shortened to a length, within half a percent.
    #[inline]
    pub fn at_most(self, grains: i32) -> Self {
        if self.is_within(grains) {
            return self;
        }
        // A guess from the longer side, and one step of Heron's method folded into the division.
        let x = i64::from(self.0);
        let y = i64::from(self.1);
        let guess = x.abs().max(y.abs()) + x.abs().min(y.abs()) * 3 / 8;
        let scale = ((i64::from(grains) * guess * 2) << 20) / (guess * guess + self.squared());
        Self(
            (x * scale / (1 << 20)) as i32,
            (y * scale / (1 << 20)) as i32,
        )
    }
}

/// A square metre of the map, by its x and y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cell(pub i32, pub i32);

impl Cell {
    /// Its middle.
    #[inline]
    pub fn centre(self) -> Point {
        let half = |whole| Fixed::whole(whole) + Fixed::from_grains(GRAIN / 2);
        Point {
            x: half(self.0),
            y: half(self.1),
        }
    }

    #[inline]
    pub(crate) fn by(self, x: i32, y: i32) -> Self {
        Self(self.0 + x, self.1 + y)
    }

    /// The steps to another, when a step can be diagonal.
    #[inline]
    pub(crate) fn steps_to(self, other: Self) -> i32 {
        (self.0 - other.0).abs().max((self.1 - other.1).abs())
    }

    /// The cells that are so many steps away.
    pub(crate) fn ring(self, steps: i32) -> impl Iterator<Item = Self> {
        let sides = (-steps..steps).flat_map(move |at| {
            [
                self.by(at, -steps),
                self.by(steps, at),
                self.by(-at, steps),
                self.by(-steps, -at),
            ]
        });
        (steps == 0).then_some(self).into_iter().chain(sides)
    }

    /// The cells that share an edge with a square that has this one as its first corner.
    pub(crate) fn border(self, side: i32) -> impl Iterator<Item = Self> {
        (0..side).flat_map(move |at| {
            [
                self.by(at, -1),
                self.by(at, side),
                self.by(-1, at),
                self.by(side, at),
            ]
        })
    }

    /// The cells of a square that has this one as its first corner.
    pub(crate) fn square(self, side: i32) -> impl Iterator<Item = Self> {
        (0..side).flat_map(move |y| (0..side).map(move |x| self.by(x, y)))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.0, self.1)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_shortened_offset_has_the_length_asked_for(x in -20_000..20_000, y in -20_000..20_000, most in 20..2000) {
            let whole = Offset(x, y).length();
            let short = Offset(x, y).at_most(most).length();
            prop_assert!((short - whole.min(most)).abs() <= most / 200 + 2);
        }
    }
}
