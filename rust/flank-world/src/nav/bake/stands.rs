//! Finds where in a cell the motor can stand.

use std::ops::Range;

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::Baker;
use super::raster::{bin_of, number_of};
use crate::motor::Foothold;

/// How far from its cell's middle a stand can be on each axis, in cells. The nearest point of a thin
/// passage that only clips a corner of the cell lies a little outside it.
const FURTHEST: f32 = 0.63;

/// A place where the motor was found to stand.
#[derive(Clone, Copy)]
pub(super) struct Stand {
    pub hold: Foothold,
    /// Of the ground. On a slope the feet are a little above it.
    pub height: f32,
    /// The index of its surface, if that is plain.
    pub plain: Option<usize>,
    pub is_low: bool,
    pub is_narrow: bool,
}

impl Baker<'_> {
    /// Which of `stands` are in a cell, lowest first.
    pub(super) fn stands_in(&mut self, cell: IVec2) -> Range<usize> {
        let number = number_of(cell);
        let first = self.stands.len();
        if let Some(known) = &self.tried[number] {
            return known.clone();
        }
        let middle = self.raster.middle(cell);
        for at in self.surfaces.range(number) {
            let surface = self.surfaces.all()[at];
            let ground = Vec3::new(middle.x, surface.height, middle.y);
            if self.is_plain[at] {
                let lift =
                    self.size.radius * ((1.0 + surface.gradient.length_squared()).sqrt() - 1.0);
                self.stands.push(Stand {
                    hold: Foothold {
                        feet: ground + Vec3::Y * lift,
                        footing: ground.y + lift,
                        on_edge: false,
                    },
                    height: ground.y,
                    plain: Some(at),
                    is_low: false,
                    is_narrow: false,
                });
            } else if surface.headroom > self.size.crouched - self.size.radius {
                self.try_stand(cell, ground, first, false);
            }
        }
        for at in self.fringes.range(number) {
            self.try_stand(cell, self.fringes.all()[at], first, true);
        }
        self.stands[first..].sort_by(|a, b| a.height.total_cmp(&b.height));
        self.tried[number] = Some(first..self.stands.len());
        first..self.stands.len()
    }

    /// Puts the motor on a point of the ground. `first` is where the cell's stands begin.
    fn try_stand(&mut self, cell: IVec2, ground: Vec3, first: usize, is_narrow: bool) {
        let size = self.size;
        let is_known = |stands: &[Stand], height: f32| {
            (stands[first..].iter())
                .any(|other| (other.height - height).abs() <= size.step.max(0.1))
        };
        if is_known(&self.stands, ground.y)
            || self.terrain.is_inside(ground + Vec3::Y * size.radius)
        {
            return;
        }
        let bin = self.bins.get(bin_of(cell)).iter();
        (self.trial).select(
            bin.map(|index| &self.terrain.obstacles[*index as usize]),
            [ground; 2],
        );
        // With its axis inside something, it would have to leave the cell.
        let above_steps = ground + Vec3::Y * size.step;
        if self.trial.depth(above_steps, size.crouched - size.step) >= size.radius {
            return;
        }
        let middle = self.raster.middle(cell);
        let settle = |height| {
            let hold = self.trial.settle(ground, height)?;
            ((hold.feet.xz() - middle).abs().max_element() <= FURTHEST * self.raster.cell)
                .then_some(hold)
        };
        let Some(crouched) = settle(size.crouched) else {
            return;
        };
        let upright = if self.trial.depth(crouched.feet, size.standing) == 0.0 {
            Some(crouched)
        } else {
            settle(size.standing)
        };
        let hold = upright.unwrap_or(crouched);
        let is_on_it =
            hold.feet.xz() == ground.xz() && (hold.feet.y - ground.y).abs() < size.radius * 0.5;
        let height = if is_on_it { ground.y } else { hold.feet.y };
        if !is_known(&self.stands, height) {
            // On something steep that covers the ground, such as a pointed rock, only this very spot is known to hold.
            let is_narrow = is_narrow || (!is_on_it && self.trial.is_covered(ground));
            self.stands.push(Stand {
                hold,
                height,
                plain: None,
                is_low: upright.is_none(),
                is_narrow,
            });
        }
    }
}
