//! A sparse grid of values that are each made when first asked for.
//!
//! A clone shares every value, also those that either of them makes later, on any thread. Forgetting
//! a rectangle ends the sharing there and nowhere else.

use std::sync::{Arc, OnceLock};

use glam::IVec2;

/// Each level of the tree is 8 by 8, and takes three bits of each coordinate.
const LEVELS: u32 = 6;
/// Makes coordinates positive, and keeps the places around the origin in one branch.
const OFFSET: i32 = 0o344_440;

enum Node<T> {
    Branch([OnceLock<Arc<Node<T>>>; 64]),
    Leaf([OnceLock<Arc<T>>; 64]),
}

impl<T> Clone for Node<T> {
    fn clone(&self) -> Self {
        match self {
            Self::Branch(children) => Self::Branch(children.clone()),
            Self::Leaf(values) => Self::Leaf(values.clone()),
        }
    }
}

pub(super) struct Atlas<T>(Arc<Node<T>>);

impl<T> Clone for Atlas<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Default for Atlas<T> {
    fn default() -> Self {
        Self(Node::at_level(LEVELS - 1))
    }
}

#[inline]
fn slot(at: IVec2, level: u32) -> usize {
    let digits = ((at + OFFSET) >> (3 * level)) & 7;
    (digits.y * 8 + digits.x) as usize
}

impl<T> Node<T> {
    fn at_level(level: u32) -> Arc<Self> {
        Arc::new(if level == 0 {
            Self::Leaf([const { OnceLock::new() }; 64])
        } else {
            Self::Branch([const { OnceLock::new() }; 64])
        })
    }

    /// `first` and `last` count from the node's own corner.
    fn forget(&mut self, level: u32, first: IVec2, last: IVec2) {
        let side = 1 << (3 * level);
        let [least, most] =
            [first, last].map(|at| (at >> (3 * level)).clamp(IVec2::ZERO, IVec2::splat(7)));
        for z in least.y..=most.y {
            for x in least.x..=most.x {
                let corner = IVec2::new(x, z) * side;
                let at = (z * 8 + x) as usize;
                let is_covered = first.cmple(corner).all() && last.cmpge(corner + side - 1).all();
                match self {
                    Self::Leaf(values) => drop(values[at].take()),
                    Self::Branch(children) if is_covered => drop(children[at].take()),
                    Self::Branch(children) => {
                        if let Some(child) = children[at].get_mut() {
                            Arc::make_mut(child).forget(level - 1, first - corner, last - corner);
                        }
                    }
                }
            }
        }
    }
}

impl<T> Atlas<T> {
    /// Makes the nodes that lead to a place, so that they stay shared when others are forgotten.
    #[inline]
    pub fn reserve(&self, at: IVec2) -> &OnceLock<Arc<T>> {
        let mut node = &*self.0;
        let mut level = LEVELS - 1;
        loop {
            match node {
                Node::Leaf(values) => return &values[slot(at, 0)],
                Node::Branch(children) => {
                    node = children[slot(at, level)].get_or_init(|| Node::at_level(level - 1));
                    level -= 1;
                }
            }
        }
    }

    #[inline]
    pub fn get(&self, at: IVec2, make: impl FnOnce() -> T) -> &T {
        self.reserve(at).get_or_init(|| Arc::new(make()))
    }

    /// Drops the values from one corner of a rectangle to the other, both included.
    pub fn forget(&mut self, first: IVec2, last: IVec2) {
        Arc::make_mut(&mut self.0).forget(LEVELS - 1, first + OFFSET, last + OFFSET);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_shares_later_values_until_it_forgets_their_place() {
        let near = IVec2::new(-1, 3);
        let far = IVec2::new(700, -90);
        let original = Atlas::default();
        original.reserve(far);
        let mut copy = original.clone();
        copy.forget(near, near + 1);
        assert_eq!([near, far].map(|at| *original.get(at, || 1)), [1, 1]);
        assert_eq!([near, far].map(|at| *copy.get(at, || 2)), [2, 1]);
        copy.forget(IVec2::splat(-100_000), IVec2::splat(100_000));
        assert_eq!([near, far].map(|at| *copy.get(at, || 3)), [3, 3]);
        assert_eq!([near, far].map(|at| *original.get(at, || 4)), [1, 1]);
    }
}
