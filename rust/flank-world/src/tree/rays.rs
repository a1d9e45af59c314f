//! Finds the items along a ray.

use glam::Vec3;
use wide::f32x4;

use super::{LEAF, Node, Tree};
use crate::Ray;

/// How many children the traversal stack holds. When it is nearly full, the walk recurses.
const STACK_SIZE: usize = 16;

/// A ray, laid out for four boxes at a time.
struct Probe {
    /// For the sides that it enters by, and for those that it leaves by.
    origins: [[f32x4; 3]; 2],
    inverse: [f32x4; 3],
    /// For each axis, whether it enters a box by the highest side.
    is_negative: [bool; 3],
}

impl Probe {
    #[inline]
    fn new(ray: &Ray, spread: f32) -> Self {
        let lanes = |of: Vec3| [f32x4::splat(of.x), f32x4::splat(of.y), f32x4::splat(of.z)];
        let rise = Vec3::new(0.0, spread.copysign(ray.inverse.y), 0.0);
        Self {
            origins: [lanes(ray.origin + rise), lanes(ray.origin - rise)],
            inverse: lanes(ray.inverse),
            is_negative: ray.inverse.cmplt(Vec3::ZERO).into(),
        }
    }

    /// Where it enters each child, and as bits those that it meets within `reach`.
    #[inline(always)]
    fn meet(&self, node: &Node, reach: f32) -> ([f32; 4], u32) {
        let mut enter = f32x4::splat(0.0);
        let mut leave = f32x4::splat(reach);
        for axis in 0..3 {
            let flip = 3 * usize::from(self.is_negative[axis]);
            let at = |side: usize, end: usize| {
                (f32x4::from(node.sides[side]) - self.origins[end][axis]) * self.inverse[axis]
            };
            enter = enter.fast_max(at(axis + flip, 0));
            leave = leave.fast_min(at(axis + 3 - flip, 1));
        }
        (enter.to_array(), enter.simd_le(leave).to_bitmask())
    }
}

impl Tree {
    /// Visits the items whose boxes the ray meets within `reach`, roughly the nearest first.
    /// `visit` can shorten the reach, and ends the search by making it negative.
    #[inline]
    pub fn along(&self, ray: &Ray, reach: &mut f32, visit: impl FnMut(usize, &mut f32)) {
        self.along_band(ray, 0.0, reach, visit);
    }

    /// The same for a band that extends `spread` above and below the ray.
    #[inline]
    pub fn along_band(
        &self,
        ray: &Ray,
        spread: f32,
        reach: &mut f32,
        mut visit: impl FnMut(usize, &mut f32),
    ) {
        if !self.nodes.is_empty() {
            self.walk(0, &Probe::new(ray, spread), reach, &mut visit);
        }
    }

    fn walk(
        &self,
        mut child: u32,
        probe: &Probe,
        reach: &mut f32,
        visit: &mut impl FnMut(usize, &mut f32),
    ) {
        // Each with the distance at which the ray enters it.
        let mut stack = [(0, 0.0); STACK_SIZE];
        let mut count = 0;
        loop {
            if child & LEAF != 0 {
                visit((child ^ LEAF) as usize, reach);
                if *reach < 0.0 {
                    return;
                }
            } else if count > STACK_SIZE - 4 {
                self.walk(child, probe, reach, visit);
            } else {
                let node = &self.nodes[child as usize];
                let (enter, mut hits) = probe.meet(node, *reach);
                if hits != 0 {
                    let mut nearest = hits.trailing_zeros() as usize & 3;
                    hits &= hits - 1;
                    while hits != 0 {
                        let slot = hits.trailing_zeros() as usize & 3;
                        let is_nearer = enter[slot] < enter[nearest];
                        let later = std::hint::select_unpredictable(is_nearer, nearest, slot);
                        nearest ^= slot ^ later;
                        stack[count % STACK_SIZE] = (node.children[later], enter[later]);
                        count += 1;
                        hits &= hits - 1;
                    }
                    child = node.children[nearest & 3];
                    continue;
                }
            }
            child = loop {
                let Some(last) = count.checked_sub(1) else {
                    return;
                };
                count = last;
                let (next, enter) = stack[last % STACK_SIZE];
                if enter <= *reach {
                    break next;
                }
            };
        }
    }
}
