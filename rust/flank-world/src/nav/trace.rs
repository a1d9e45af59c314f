//! Straight walks over a mesh, which need no search.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::View;
use super::place::Place;

/// How far a straight walk may cut into a wall, in cells. The motor slides along it.
const GRAZE: f32 = 0.12;

/// How a straight walk is judged.
#[derive(Clone, Copy)]
pub(super) enum Care {
    /// It keeps off walls and brinks, and off floors that cost more than this.
    Strict(u8),
    /// It only goes from floor to floor, upright.
    Loose,
    /// It only goes from floor to floor.
    Careless,
}

impl<'a> View<'a> {
    /// The floor on which a straight walk ends, unless it leaves the mesh. `cells` counts those that it crossed.
    #[inline]
    pub(super) fn trace(
        &self,
        start: Place<'a>,
        from: Vec3,
        to: Vec3,
        end: IVec2,
        care: Care,
        cells: &mut u32,
    ) -> Option<Place<'a>> {
        // In cells, from the middle of the present one.
        let mut origin = self.offset(&start, from);
        let travel = (to - from).xz() / self.mesh.size.cell();
        let sign = (end - start.cell).signum();
        let pace = travel.abs().max(Vec2::splat(1e-9)).recip();
        let mut next = (0.5 - origin * sign.as_vec2()) * pace;
        let (mut place, mut entered) = (start, 0.0);
        // One who stands against a wall may walk along it, or away.
        let mut allowed = GRAZE
            + start
                .outline()
                .map_or(0.0, |outline| outline.excess(origin));
        loop {
            let axis =
                usize::from(place.cell.x == end.x || (place.cell.y != end.y && next.y < next.x));
            let left = if place.cell == end {
                1.0
            } else {
                next[axis].clamp(entered, 1.0)
            };
            if let (Care::Strict(_), Some(outline)) = (care, place.outline())
                && [entered, left]
                    .iter()
                    .any(|share| outline.excess(origin + travel * *share) > allowed)
            {
                return None;
            }
            if place.cell == end {
                return Some(place);
            }
            *cells += 1;
            place = self.step(&place, axis + if sign[axis] < 0 { 2 } else { 0 })?;
            let is_barred = match care {
                Care::Strict(cost) => {
                    place.floor.going.cost > cost || (place.floor.is_narrow && place.cell != end)
                }
                Care::Loose => place.floor.going.is_low,
                Care::Careless => false,
            };
            if is_barred {
                return None;
            }
            origin[axis] -= sign[axis] as f32;
            next[axis] += pace[axis];
            (entered, allowed) = (left, GRAZE);
        }
    }

    /// Whether one floor can be walked to from another in a straight line, over nothing costlier than the first.
    #[inline]
    pub(super) fn sees(
        &self,
        from: &(Place<'a>, Vec3),
        to: &(Place<'a>, Vec3),
        cells: &mut u32,
    ) -> bool {
        let care = Care::Strict(from.0.floor.going.cost);
        let end = self.trace(from.0, from.1, to.1, to.0.cell, care, cells);
        end.is_some_and(|end| end.is(&to.0))
    }

    /// Where a short step ends for one who keeps to the mesh, and slides along its edges.
    #[inline]
    pub(super) fn slide(&self, start: Place<'a>, from: Vec3, step: Vec2) -> Vec3 {
        let along_x = step.with_y(0.0);
        let along_z = step.with_x(0.0);
        let tries = if step.x.abs() > step.y.abs() {
            [step, along_x, along_z]
        } else {
            [step, along_z, along_x]
        };
        let mut ends = tries
            .into_iter()
            .map(|step| from + Vec3::new(step.x, 0.0, step.y));
        let end = ends.find_map(|to| {
            let place = self.trace(
                start,
                from,
                to,
                self.mesh.size.cell_of(to),
                Care::Loose,
                &mut 0,
            )?;
            // On a narrow floor a short step must still count, or he would never leave its point.
            Some(if place.floor.is_narrow {
                to.with_y(place.floor.height)
            } else {
                self.confine(&place, to)
            })
        });
        end.unwrap_or_else(|| self.confine(&start, from + Vec3::new(step.x, 0.0, step.y)))
    }
}
