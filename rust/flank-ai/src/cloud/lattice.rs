//! The grid of points over which a cloud spreads.

use glam::{IVec3, Vec3};

/// The distance between neighbours, in metres, so that a doorway has at least one. A large cloud has more.
const SPACING: f32 = 0.5;
/// The most points from the middle to the rim. It bounds the work and the size of a large cloud.
const MOST_STEPS: i32 = 10;
const FEWEST_STEPS: i32 = 2;
/// Keeps the points out of the planes and seams of a level that was built on round numbers.
const SHIFT: Vec3 = Vec3::new(0.0131, 0.0173, 0.0109);

/// The most points in a lattice.
pub const MOST_POINTS: usize = (2 * MOST_STEPS as usize + 1).pow(3);

/// A cube of points around a ball. Each has whole coordinates, counted from the middle.
#[derive(Clone, Copy)]
pub struct Lattice {
    middle: Vec3,
    pub spacing: f32,
    steps: i32,
}

impl Lattice {
    pub fn around(middle: Vec3, radius: f32) -> Self {
        let steps = ((radius / SPACING).ceil() as i32).clamp(FEWEST_STEPS, MOST_STEPS);
        Self {
            middle: middle + SHIFT,
            spacing: (radius / steps as f32).max(0.01),
            steps,
        }
    }

    fn side(&self) -> i32 {
        2 * self.steps + 1
    }

    pub fn point_count(&self) -> usize {
        self.side().pow(3) as usize
    }

    /// The number of a point, if it is in the ball.
    #[inline]
    pub fn index(&self, node: IVec3) -> Option<usize> {
        let IVec3 { x, y, z } = node + self.steps;
        (node.length_squared() <= self.steps * self.steps)
            .then(|| ((y * self.side() + z) * self.side() + x) as usize)
    }

    #[inline]
    pub fn position(&self, node: IVec3) -> Vec3 {
        self.middle + node.as_vec3() * self.spacing
    }

    /// Every point in the ball.
    pub fn nodes(self) -> impl Iterator<Item = IVec3> {
        let side = self.side();
        (0..side.pow(3))
            .map(move |at| IVec3::new(at % side, at / (side * side), at / side % side) - self.steps)
            .filter(move |node| self.index(*node).is_some())
    }

    /// The corners of the cell that a place is in.
    #[inline]
    pub fn corners(&self, place: Vec3) -> impl Iterator<Item = IVec3> + use<> {
        let limit = Vec3::splat(self.side() as f32);
        let cell = ((place - self.middle) / self.spacing).clamp(-limit, limit);
        let low = cell.floor().as_ivec3();
        (0..8).map(move |corner| low + IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2))
    }
}

/// The six points next to one.
pub fn neighbours(node: IVec3) -> impl Iterator<Item = IVec3> {
    IVec3::AXES
        .into_iter()
        .flat_map(move |axis| [node + axis, node - axis])
}
