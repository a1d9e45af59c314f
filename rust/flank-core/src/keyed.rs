//! A table of entities, found by id or by key, and visited in key order.

use rustc_hash::FxHashMap;
use slotmap::{SecondaryMap, SlotMap};

use crate::Key;

/// Visiting in key order makes results independent of the order in which entities were added.
#[derive(Clone, Debug)]
pub struct Keyed<I: slotmap::Key, T> {
    rows: SlotMap<I, (Key, T)>,
    order: Vec<I>,
    /// Keys are equal when their digests are, so finding one compares no text.
    by_digest: FxHashMap<u64, I>,
    edits: u64,
}

impl<I: slotmap::Key, T> Default for Keyed<I, T> {
    fn default() -> Self {
        Self {
            rows: SlotMap::with_key(),
            order: Vec::new(),
            by_digest: FxHashMap::default(),
            edits: 0,
        }
    }
}

impl<I: slotmap::Key, T> Keyed<I, T> {
    fn search(&self, key: &Key) -> Result<usize, usize> {
        self.order.binary_search_by(|&id| self.rows[id].0.cmp(key))
    }

    /// Adds an entity, or replaces the one with this key, which keeps its id.
    pub fn insert(&mut self, key: Key, value: T) -> I {
        self.edits += 1;
        match self.search(&key) {
            Ok(at) => {
                self.rows[self.order[at]].1 = value;
                self.order[at]
            }
            Err(at) => {
                let digest = key.digest();
                let id = self.rows.insert((key, value));
                self.by_digest.insert(digest, id);
                self.order.insert(at, id);
                id
            }
        }
    }

    /// Takes an entity out.
    pub fn remove(&mut self, key: &Key) -> Option<T> {
        self.edits += 1;
        let id = self.order.remove(self.search(key).ok()?);
        self.by_digest.remove(&key.digest());
        self.rows.remove(id).map(|(_, value)| value)
    }

    /// Replaces the whole content. Keys that stay keep their ids.
    pub fn replace(&mut self, mut rows: Vec<(Key, T)>) {
        self.edits += 1;
        rows.sort_by(|a, b| a.0.cmp(&b.0));
        self.rows
            .retain(|_, (key, _)| rows.binary_search_by(|row| row.0.cmp(key)).is_ok());
        self.order.retain(|&id| self.rows.contains_key(id));
        self.by_digest.retain(|_, id| self.rows.contains_key(*id));
        for (key, value) in rows {
            self.insert(key, value);
        }
    }

    /// The id for a key.
    #[inline]
    pub fn id(&self, key: &Key) -> Option<I> {
        self.by_digest.get(&key.digest()).copied()
    }

    /// The key for an id.
    #[inline]
    pub fn key(&self, id: I) -> Option<&Key> {
        self.rows.get(id).map(|(key, _)| key)
    }

    /// The entity for an id.
    #[inline]
    pub fn get(&self, id: I) -> Option<&T> {
        self.rows.get(id).map(|(_, value)| value)
    }

    /// The entity for an id.
    #[inline]
    pub fn get_mut(&mut self, id: I) -> Option<&mut T> {
        self.edits += 1;
        self.rows.get_mut(id).map(|(_, value)| value)
    }

    /// The entity for an id, for a change that is not to count among the [`edits`](Self::edits).
    #[inline]
    pub fn get_mut_uncounted(&mut self, id: I) -> Option<&mut T> {
        self.rows.get_mut(id).map(|(_, value)| value)
    }

    /// A count that grows whenever the table may have changed. A cache of it holds while this stays the same.
    #[inline]
    pub fn edits(&self) -> u64 {
        self.edits
    }

    /// Every id, in key order.
    #[inline]
    pub fn ids(&self) -> &[I] {
        &self.order
    }

    /// Where an entity comes in key order.
    #[inline]
    pub fn place(&self, id: I) -> Option<usize> {
        self.order.iter().position(|other| *other == id)
    }

    /// The entity at a place in key order, which must exist.
    #[inline]
    pub fn at_mut(&mut self, place: usize) -> (I, &Key, &mut T) {
        self.edits += 1;
        let id = self.order[place];
        let (key, value) = &mut self.rows[id];
        (id, key, value)
    }

    /// Every entity, in key order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (I, &Key, &T)> + Clone {
        self.order.iter().map(|&id| {
            let (key, value) = &self.rows[id];
            (id, key, value)
        })
    }

    /// Every entity at once, in key order.
    pub fn all_mut(&mut self) -> Vec<(I, &Key, &mut T)> {
        self.edits += 1;
        let mut rows = SecondaryMap::with_capacity(self.rows.capacity());
        rows.extend(self.rows.iter_mut());
        let take = |&id: &I| rows.remove(id).map(|(key, value)| (id, &*key, value));
        let mut all = Vec::with_capacity(self.order.len());
        all.extend(self.order.iter().filter_map(take));
        all
    }

    /// Changes every entity, in key order.
    #[inline]
    pub fn for_each(&mut self, mut visit: impl FnMut(I, &Key, &mut T)) {
        self.edits += 1;
        for &id in &self.order {
            let (key, value) = &mut self.rows[id];
            visit(id, key, value);
        }
    }
}
