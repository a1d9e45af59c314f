//! Builds a tree, or a branch of one, from all of its items at once.

use glam::Vec3;

use super::{LEAF, Node, Tree};
use crate::Bounds;

const BINS: usize = 12;
/// Below this depth nodes split in the middle, which bounds the recursion for any input.
const DEEPEST_BY_AREA: u32 = 20;

pub(super) type Item = (u32, Bounds);

impl Tree {
    pub fn new(items: impl Iterator<Item = (u32, Bounds)>) -> Self {
        let mut items: Vec<Item> = items.collect();
        let mut tree = Self {
            nodes: Vec::with_capacity(items.len() / 2),
            free: Vec::new(),
        };
        if !items.is_empty() {
            let root = tree.allocate();
            tree.build(root, &mut items, 0);
        }
        tree
    }

    pub(super) fn allocate(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.nodes.push(Node::empty());
            self.nodes.len() as u32 - 1
        })
    }

    /// Makes the node at `index` the top of a branch of these items.
    pub(super) fn build(&mut self, index: u32, items: &mut [Item], depth: u32) {
        let mut node = Node::empty();
        node.size = items.len() as u32;
        // The group of the largest area is split until there are four.
        let mut groups = [(0, items.len(), Bounds::EMPTY); 4];
        let mut count = 1;
        while items.len() > 4 && count < 4 {
            let weight = |(start, end, bounds): &(usize, usize, Bounds)| match end - start {
                1 => -1.0,
                size if depth > DEEPEST_BY_AREA => size as f32,
                size => bounds.area() * size as f32,
            };
            let widest =
                (0..count).max_by(|a, b| weight(&groups[*a]).total_cmp(&weight(&groups[*b])));
            let at = widest.unwrap_or_default();
            let (start, end, _) = groups[at];
            let group = &mut items[start..end];
            let first = (depth <= DEEPEST_BY_AREA)
                .then(|| split_by_area(group))
                .flatten();
            let cut = start + first.unwrap_or(group.len() / 2);
            groups[at] = (start, cut, enclose(&items[start..cut]));
            groups[count] = (cut, end, enclose(&items[cut..end]));
            count += 1;
        }
        if items.len() <= 4 {
            items
                .iter()
                .for_each(|(item, bounds)| node.push(item | LEAF, *bounds));
        } else {
            for (start, end, bounds) in groups {
                let child = if let [(item, _)] = items[start..end] {
                    item | LEAF
                } else {
                    let child = self.allocate();
                    self.build(child, &mut items[start..end], depth + 1);
                    child
                };
                node.push(child, bounds);
            }
        }
        self.nodes[index as usize] = node;
    }
}

fn enclose(items: &[Item]) -> Bounds {
    items
        .iter()
        .fold(Bounds::EMPTY, |all, item| all.union(item.1))
}

/// Reorders the items into the two groups of least area, and returns the size of the first.
fn split_by_area(items: &mut [Item]) -> Option<usize> {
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
    let longest = centres.half().max_element();
    // A cut across a much shorter side is seldom the best, and trying it takes a third of the time.
    for axis in (0..3).filter(|axis| centres.half()[*axis] * 2.0 >= longest) {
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
