//! A bounding-volume tree whose nodes test four children at once.

mod build;
mod edit;
mod rays;

use glam::Vec3;
use wide::f32x4;

use crate::Bounds;

/// Marks a child that is an item, not a node.
const LEAF: u32 = 1 << 31;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Node {
    /// Lowest x, y, z and highest x, y, z of the four children.
    sides: [[f32; 4]; 6],
    children: [u32; 4],
    count: u8,
    /// The items below it, and how many have been inserted since it was built.
    size: u32,
    inserted: u32,
}

impl Node {
    fn empty() -> Self {
        let mut node = Self {
            sides: [[0.0; 4]; 6],
            children: [0; 4],
            count: 0,
            size: 0,
            inserted: 0,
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

    fn slots(&self) -> std::ops::Range<usize> {
        0..usize::from(self.count)
    }

    fn bounds_of(&self, slot: usize) -> Bounds {
        let corner =
            |first: usize| Vec3::from([0, 1, 2].map(|axis| self.sides[first + axis][slot]));
        Bounds {
            min: corner(0),
            max: corner(3),
        }
    }

    fn bounds(&self) -> Bounds {
        let slots = self.slots().map(|slot| self.bounds_of(slot));
        slots.fold(Bounds::EMPTY, Bounds::union)
    }

    fn push(&mut self, child: u32, bounds: Bounds) {
        let slot = usize::from(self.count);
        self.set_bounds(slot, bounds);
        self.children[slot] = child;
        self.count += 1;
    }
}

/// Finds items, which are indices into the caller's list, by their boxes.
#[derive(Clone, Default)]
pub(crate) struct Tree {
    /// The first is the root.
    nodes: Vec<Node>,
    /// Nodes that are no longer in use.
    free: Vec<u32>,
}

impl Tree {
    /// The number of items.
    pub fn len(&self) -> usize {
        self.nodes.first().map_or(0, |root| root.size as usize)
    }

    /// A box around all items.
    pub fn bounds(&self) -> Bounds {
        self.nodes.first().map_or(Bounds::EMPTY, Node::bounds)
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

    /// Whether `test` accepts an item whose box overlaps `region`.
    pub fn any(&self, region: &Bounds, test: &impl Fn(usize) -> bool) -> bool {
        !self.nodes.is_empty() && self.any_under(0, region, test)
    }

    fn any_under(&self, index: u32, region: &Bounds, test: &impl Fn(usize) -> bool) -> bool {
        let node = &self.nodes[index as usize];
        let mut slots = node
            .slots()
            .filter(|slot| node.bounds_of(*slot).overlaps(region));
        slots.any(|slot| match node.children[slot] {
            child if child & LEAF != 0 => test((child ^ LEAF) as usize),
            child => self.any_under(child, region, test),
        })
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
}
