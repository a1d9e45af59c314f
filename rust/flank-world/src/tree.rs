//! A bounding-volume tree whose nodes test four children at once.

use glam::Vec3;
use wide::f32x4;

use crate::{Bounds, Ray};

/// Marks a child that is an item, not a node.
const LEAF: u32 = 1 << 31;
const BINS: usize = 12;
/// Below this depth nodes split in the middle, which bounds the recursion for any input.
const DEEPEST_BY_AREA: u32 = 20;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Node {
    /// Lowest x, y, z and highest x, y, z of the four children.
    sides: [[f32; 4]; 6],
    children: [u32; 4],
    count: usize,
}

impl Node {
    fn empty() -> Self {
        let mut node = Self {
            sides: [[0.0; 4]; 6],
            children: [0; 4],
            count: 0,
        };
        (0..4).for_each(|slot| node.set_bounds(slot, Bounds::EMPTY));
        node
    }

    fn set_bounds(&mut self, slot: usize, bounds: Bounds) {
        for axis in 0..3 {
            self.sides[axis][slot] = bounds.min[axis];
            self.sides[axis + 3][slot] = bounds.max[axis];
        }
    }

    fn bounds(&self) -> Bounds {
        let corner =
            |first: usize, slot| Vec3::from([0, 1, 2].map(|axis| self.sides[first + axis][slot]));
        let slots = (0..self.count).map(|slot| Bounds {
            min: corner(0, slot),
            max: corner(3, slot),
        });
        slots.fold(Bounds::EMPTY, Bounds::union)
    }
}

/// Finds items, which are indices into the caller's list, by their boxes.
#[derive(Clone, Default)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
}

/// A ray, laid out for four boxes at a time.
struct Probe {
    /// For the sides that it enters by, and for those that it leaves by.
    origins: [[f32x4; 3]; 2],
    inverse: [f32x4; 3],
    /// Per axis, the side of a box that the ray enters by, and the side that it leaves by.
    sides: [(usize, usize); 3],
}

impl Tree {
    pub fn new(boxes: impl Iterator<Item = Bounds>) -> Self {
        let mut items: Vec<(u32, Bounds)> = (0..).zip(boxes).collect();
        let mut tree = Self {
            nodes: Vec::with_capacity(items.len() / 2),
        };
        if !items.is_empty() {
            tree.build(&mut items, 0);
        }
        tree
    }

    fn build(&mut self, items: &mut [(u32, Bounds)], depth: u32) -> u32 {
        let index = self.nodes.len();
        self.nodes.push(Node::empty());
        // The ends of up to four groups. The group of the largest area is split until there are four.
        let mut ends = vec![0, items.len()];
        while ends.len() < 5 {
            let splittable = (1..ends.len()).filter(|&at| ends[at] - ends[at - 1] > 1);
            let weight = |at: usize| match &items[ends[at - 1]..ends[at]] {
                group if depth > DEEPEST_BY_AREA => group.len() as f32,
                group => enclose(group).area() * group.len() as f32,
            };
            let Some((at, _)) = splittable
                .map(|at| (at, weight(at)))
                .max_by(|a, b| a.1.total_cmp(&b.1))
            else {
                break;
            };
            let group = &mut items[ends[at - 1]..ends[at]];
            let first = (depth <= DEEPEST_BY_AREA)
                .then(|| split_by_area(group))
                .flatten();
            ends.insert(at, ends[at - 1] + first.unwrap_or(group.len() / 2));
        }
        for (slot, range) in ends.windows(2).enumerate() {
            let group = &mut items[range[0]..range[1]];
            let child = if let [(item, _)] = group {
                *item | LEAF
            } else {
                self.build(group, depth + 1)
            };
            let node = &mut self.nodes[index];
            node.set_bounds(slot, enclose(group));
            node.children[slot] = child;
            node.count += 1;
        }
        index as u32
    }

    /// Takes new boxes for the same items.
    pub fn refit(&mut self, bounds_of: impl Fn(usize) -> Bounds) {
        // A child always comes after its parent.
        for index in (0..self.nodes.len()).rev() {
            for slot in 0..self.nodes[index].count {
                let bounds = match self.nodes[index].children[slot] {
                    child if child & LEAF != 0 => bounds_of((child ^ LEAF) as usize),
                    child => self.nodes[child as usize].bounds(),
                };
                self.nodes[index].set_bounds(slot, bounds);
            }
        }
    }

    /// Visits the items whose boxes overlap `region`.
    #[inline]
    pub fn overlapping(&self, region: &Bounds, mut visit: impl FnMut(usize)) {
        if !self.nodes.is_empty() {
            let corners =
                [region.min, region.max].map(|corner| corner.to_array().map(f32x4::splat));
            self.overlap_node(0, &corners, &mut visit);
        }
    }

    fn overlap_node(&self, index: u32, corners: &[[f32x4; 3]; 2], visit: &mut impl FnMut(usize)) {
        let node = &self.nodes[index as usize];
        let along = |axis: usize| {
            f32x4::from(node.sides[axis]).simd_le(corners[1][axis])
                & corners[0][axis].simd_le(f32x4::from(node.sides[axis + 3]))
        };
        let mut hits = (along(0) & along(1) & along(2)).to_bitmask();
        while hits != 0 {
            match node.children[hits.trailing_zeros() as usize & 3] {
                child if child & LEAF != 0 => visit((child ^ LEAF) as usize),
                child => self.overlap_node(child, corners, visit),
            }
            hits &= hits - 1;
        }
    }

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
        if self.nodes.is_empty() {
            return;
        }
        let probe = Probe {
            origins: [1.0, -1.0].map(|side: f32| {
                (ray.origin + Vec3::Y * (side * spread.copysign(ray.inverse.y)))
                    .to_array()
                    .map(f32x4::splat)
            }),
            inverse: ray.inverse.to_array().map(f32x4::splat),
            sides: [0, 1, 2].map(|axis| {
                if ray.inverse[axis] < 0.0 {
                    (axis + 3, axis)
                } else {
                    (axis, axis + 3)
                }
            }),
        };
        self.along_node(0, &probe, reach, &mut visit);
    }

    fn along_node(
        &self,
        index: u32,
        probe: &Probe,
        reach: &mut f32,
        visit: &mut impl FnMut(usize, &mut f32),
    ) {
        let node = &self.nodes[index as usize];
        let (mut enter, mut leave) = (f32x4::splat(0.0), f32x4::splat(*reach));
        for axis in 0..3 {
            let at = |side: usize, end: usize| {
                (f32x4::from(node.sides[side]) - probe.origins[end][axis]) * probe.inverse[axis]
            };
            enter = enter.fast_max(at(probe.sides[axis].0, 0));
            leave = leave.fast_min(at(probe.sides[axis].1, 1));
        }
        let mut hits = enter.simd_le(leave).to_bitmask();
        let enter = enter.to_array();
        while hits != 0 {
            let mut slot = hits.trailing_zeros() as usize & 3;
            let mut others = hits & (hits - 1);
            while others != 0 {
                let other = others.trailing_zeros() as usize & 3;
                slot = if enter[other] < enter[slot] {
                    other
                } else {
                    slot
                };
                others &= others - 1;
            }
            if enter[slot] > *reach {
                return;
            }
            match node.children[slot] {
                child if child & LEAF != 0 => visit((child ^ LEAF) as usize, reach),
                child => self.along_node(child, probe, reach, visit),
            }
            hits &= !(1 << slot);
        }
    }
}

fn enclose(items: &[(u32, Bounds)]) -> Bounds {
    items
        .iter()
        .fold(Bounds::EMPTY, |all, item| all.union(item.1))
}

/// Reorders the items into the two groups of least area, and returns the size of the first.
fn split_by_area(items: &mut [(u32, Bounds)]) -> Option<usize> {
    if items.len() <= 2 {
        return None;
    }
    let centres = Bounds::of(items.iter().map(|item| item.1.centre()));
    let scale = BINS as f32 / (centres.max - centres.min).max(Vec3::splat(1e-6));
    let bin_of = |bounds: &Bounds, axis: usize| {
        (((bounds.centre()[axis] - centres.min[axis]) * scale[axis]) as usize).min(BINS - 1)
    };
    let merge = |a: (Bounds, usize), b: (Bounds, usize)| (a.0.union(b.0), a.1 + b.1);
    let mut best: Option<(f32, usize, usize)> = None;
    for axis in 0..3 {
        let mut bins = [(Bounds::EMPTY, 0); BINS];
        for (_, bounds) in items.iter() {
            let bin = &mut bins[bin_of(bounds, axis)];
            *bin = merge(*bin, (*bounds, 1));
        }
        let mut above = bins;
        for bin in (0..BINS - 1).rev() {
            above[bin] = merge(above[bin], above[bin + 1]);
        }
        let mut below = (Bounds::EMPTY, 0);
        for cut in 1..BINS {
            below = merge(below, bins[cut - 1]);
            let cost = below.0.area() * below.1 as f32 + above[cut].0.area() * above[cut].1 as f32;
            if below.1 > 0 && above[cut].1 > 0 && best.is_none_or(|best| cost < best.0) {
                best = Some((cost, axis, cut));
            }
        }
    }
    let (_, axis, cut) = best?;
    let mut first = 0;
    for at in 0..items.len() {
        if bin_of(&items[at].1, axis) < cut {
            items.swap(at, first);
            first += 1;
        }
    }
    Some(first)
}
