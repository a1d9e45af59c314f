//! Short questions about the mesh, which need no search.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::tile::middle_of;
use super::{CELL, Ways, cell_of, tile_of};

impl Ways<'_> {
    /// The closest place to stand: within `reach` to the side, a metre above and `drop` below.
    pub fn nearest(&mut self, point: Vec3, reach: f32, drop: f32) -> Option<Vec3> {
        let mut best: Option<(f32, Vec3)> = None;
        for ring in 0..=(reach / CELL) as i32 {
            if best.is_some_and(|(gap, _)| gap <= (ring - 1).max(0) as f32 * CELL + 1e-3) {
                break;
            }
            for z in -ring..=ring {
                let stride = if z.abs() == ring {
                    1
                } else {
                    2 * ring as usize
                };
                for x in (-ring..=ring).step_by(stride) {
                    let cell = cell_of(point) + IVec2::new(x, z);
                    let flat = if ring == 0 {
                        point.xz()
                    } else {
                        middle_of(cell)
                    };
                    for floor in self.tile(tile_of(cell)).floors(cell) {
                        let rise = floor.height - point.y;
                        // Climbing counts for more than dropping, so that a point beside a table is not put on it.
                        let gap = flat.distance(point.xz())
                            + (rise - 0.4).max(0.0) * 8.0
                            + (-rise - 0.4).max(0.0) * 0.25;
                        if (-drop..=1.0).contains(&rise) && best.is_none_or(|(best, _)| gap < best)
                        {
                            best = Some((gap, Vec3::new(flat.x, floor.height, flat.y)));
                        }
                    }
                }
            }
        }
        best.map(|(_, place)| place)
    }

    /// The height at which a straight walk ends, unless it leaves the mesh.
    #[inline]
    fn trace(&mut self, from: Vec3, to: Vec3) -> Option<f32> {
        let (mut cell, end) = (cell_of(from), cell_of(to));
        let mut height = from.y;
        let (step, span) = (
            (end - cell).signum(),
            (to - from).xz().abs().max(Vec2::splat(1e-9)),
        );
        let border = (cell + step.max(IVec2::ZERO)).as_vec2() * CELL;
        let mut next = (border - from.xz()).abs() / span;
        while cell != end {
            let axis = usize::from(cell.x == end.x || (cell.y != end.y && next.y < next.x));
            cell[axis] += step[axis];
            next[axis] += CELL / span[axis];
            height = self.floor(cell, height)?.height;
        }
        Some(height)
    }

    /// Whether one can walk from a place to another in a straight line.
    pub fn is_straight(&mut self, from: Vec3, to: Vec3) -> bool {
        self.trace(from, to)
            .is_some_and(|height| (height - to.y).abs() < 1.0)
    }

    /// Where a short step ends for one who keeps to the mesh, and slides along its edges.
    #[inline]
    pub fn slide(&mut self, from: Vec3, step: Vec2) -> Vec3 {
        let (along_x, along_z) = (step.with_y(0.0), step.with_x(0.0));
        let tries = if step.x.abs() > step.y.abs() {
            [step, along_x, along_z]
        } else {
            [step, along_z, along_x]
        };
        let mut ends = tries
            .into_iter()
            .map(|step| from + Vec3::new(step.x, 0.0, step.y));
        ends.find_map(|to| Some(to.with_y(self.trace(from, to)?)))
            .unwrap_or(from)
    }
}
