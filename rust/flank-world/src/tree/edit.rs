//! Adds and removes single items, at a cost that hardly grows with the tree.

use super::build::Item;
use super::{LEAF, Node, Tree};
use crate::Bounds;

impl Tree {
    pub fn insert(&mut self, item: u32, bounds: Bounds) {
        if self.nodes.is_empty() {
            self.allocate();
        }
        self.insert_under(0, item | LEAF, bounds);
    }

    /// Returns how many levels down the item went.
    fn insert_under(&mut self, index: u32, leaf: u32, bounds: Bounds) -> u32 {
        let node = &mut self.nodes[index as usize];
        node.size += 1;
        node.inserted = node.inserted.saturating_add(1);
        if node.count < 4 {
            node.push(leaf, bounds);
            return 1;
        }
        let growth = |slot: &usize| {
            let old = node.bounds_of(*slot);
            let is_leaf = node.children[*slot] & LEAF != 0;
            old.union(bounds).area() - if is_leaf { 0.0 } else { old.area() }
        };
        let least = node.slots().min_by(|a, b| growth(a).total_cmp(&growth(b)));
        let slot = least.unwrap_or_default();
        let mut child = node.children[slot];
        let old = node.bounds_of(slot);
        node.set_bounds(slot, old.union(bounds));
        if child & LEAF != 0 {
            let mut pair = Node::empty();
            pair.push(child, old);
            pair.size = 1;
            child = self.allocate();
            self.nodes[child as usize] = pair;
            self.nodes[index as usize].children[slot] = child;
        }
        let depth = 1 + self.insert_under(child, leaf, bounds);

        // Items that come in order would make a chain. A branch is built again only after a share of
        // it is new, so the insertions have paid for that.
        let Node { size, inserted, .. } = self.nodes[index as usize];
        if depth <= size.ilog2() + 2 || inserted < size / 4 {
            return depth;
        }
        let mut items = Vec::with_capacity(size as usize);
        self.dismantle(index, &mut items);
        self.build(index, &mut items, 0);
        size.ilog2() / 2
    }

    /// Lists the items under a node, and frees the nodes between.
    fn dismantle(&mut self, index: u32, items: &mut Vec<Item>) {
        let node = self.nodes[index as usize];
        for slot in node.slots() {
            match node.children[slot] {
                child if child & LEAF != 0 => items.push((child ^ LEAF, node.bounds_of(slot))),
                child => {
                    self.dismantle(child, items);
                    self.free.push(child);
                }
            }
        }
    }

    /// Takes out an item, given the box that it was added with.
    pub fn remove(&mut self, item: u32, bounds: &Bounds) {
        let was_there = !self.nodes.is_empty() && self.remove_under(0, item | LEAF, bounds);
        debug_assert!(was_there);
    }

    fn remove_under(&mut self, index: u32, leaf: u32, bounds: &Bounds) -> bool {
        let mut node = self.nodes[index as usize];
        let found = node.slots().find(|slot| match node.children[*slot] {
            child if child & LEAF != 0 => child == leaf,
            child => {
                node.bounds_of(*slot).contains(bounds) && self.remove_under(child, leaf, bounds)
            }
        });
        let Some(slot) = found else {
            return false;
        };
        node.size -= 1;
        let child = node.children[slot];
        if child == leaf {
            node.count -= 1;
            let last = usize::from(node.count);
            node.children[slot] = node.children[last];
            node.set_bounds(slot, node.bounds_of(last));
            node.set_bounds(last, Bounds::EMPTY);
        } else {
            let below = &self.nodes[child as usize];
            node.set_bounds(slot, below.bounds());
            if below.count == 1 {
                node.children[slot] = below.children[0];
                self.free.push(child);
            }
        }
        self.nodes[index as usize] = node;
        true
    }
}

#[cfg(test)]
mod tests {
    use flank_core::Random;
    use glam::Vec3;

    use super::*;

    fn depth(tree: &Tree, index: u32) -> u32 {
        let node = &tree.nodes[index as usize];
        let branches = node.slots().map(|slot| node.children[slot]);
        let below = branches.filter(|child| child & LEAF == 0);
        1 + below.map(|child| depth(tree, child)).max().unwrap_or(0)
    }

    #[test]
    fn after_any_edits_it_finds_what_a_scan_finds() {
        let mut random = Random::keyed(1, &[]);
        let any_box = |random: &mut Random| {
            let mut point = || Vec3::from([(); 3].map(|()| random.unit()));
            Bounds::around(point() * 100.0, point() * 8.0)
        };
        let mut tree = Tree::default();
        let mut items = Vec::<Item>::new();
        for number in 0..4000 {
            // It grows, and then shrinks to nothing.
            if items.is_empty() || random.unit() < if number < 2000 { 0.7 } else { 0.2 } {
                items.push((number, any_box(&mut random)));
                tree.insert(number, items[items.len() - 1].1);
            } else {
                let (item, bounds) =
                    items.remove(random.between(0, items.len() as i64 - 1) as usize);
                tree.remove(item, &bounds);
            }
            let region = any_box(&mut random);
            let mut found = Vec::new();
            tree.overlapping(&region, |item| found.push(item as u32));
            found.sort_unstable();
            let inside = items.iter().filter(|item| item.1.overlaps(&region));
            assert_eq!(found, inside.map(|item| item.0).collect::<Vec<_>>());
            assert_eq!(tree.len(), items.len());
        }
    }

    #[test]
    fn items_that_come_in_a_row_do_not_make_a_chain() {
        let mut tree = Tree::default();
        for number in 0..20_000 {
            tree.insert(number, Bounds::around(Vec3::X * number as f32, Vec3::ONE));
        }
        assert!(depth(&tree, 0) <= 20, "{}", depth(&tree, 0));
    }
}
