//! The table that links nodes to what they stand for in a simulation. Anchors, fixtures, movers and props each have one.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};

use flank::Key;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::tree::{Keys, same_bits};

/// The number of a link. Those who entered the tree earlier have lower ones.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Row(u64);

pub struct Link<N: GodotClass, S> {
    pub node: Gd<N>,
    /// `None` until the simulation has been told of it.
    pub key: Option<Key>,
    /// What its kind keeps beside that.
    pub state: S,
    /// The transform that the simulation has. It is `None` when the node has to be read again.
    seen: Option<Transform3D>,
}

impl<N: GodotClass, S> Link<N, S> {
    /// Whether the simulation has the node as it is, given its transform.
    pub fn is_current(&self, transform: Transform3D) -> bool {
        self.seen.is_some_and(|seen| same_bits(seen, transform))
    }

    pub fn mark_current(&mut self, transform: Transform3D) {
        self.seen = Some(transform);
    }
}

/// A node notifies its table when it is retuned or moved, so one that is left alone costs a tick nothing.
pub struct LinkTable<N: GodotClass, S> {
    links: BTreeMap<Row, Link<N, S>>,
    rows: FxHashMap<InstanceId, Row>,
    keys: Keys,
    /// The links that have been notified since they were last taken.
    due: BTreeSet<Row>,
    latest: Row,
}

impl<N: GodotClass, S> Default for LinkTable<N, S> {
    fn default() -> Self {
        Self {
            links: BTreeMap::new(),
            rows: FxHashMap::default(),
            keys: Keys::default(),
            due: BTreeSet::new(),
            latest: Row::default(),
        }
    }
}

impl<N: Inherits<Node>, S> LinkTable<N, S> {
    pub fn insert(&mut self, node: Gd<N>, state: S) -> Row {
        self.latest.0 += 1;
        self.rows.insert(node.instance_id(), self.latest);
        self.due.insert(self.latest);
        let link = Link {
            node,
            key: None,
            state,
            seen: None,
        };
        self.links.insert(self.latest, link);
        self.latest
    }

    /// Takes a node out, and frees its key.
    pub fn unlink(&mut self, node: &Gd<N>) -> Option<Link<N, S>> {
        let row = self.rows.remove(&node.instance_id_unchecked())?;
        self.due.remove(&row);
        let link = self.links.remove(&row)?;
        if let Some(key) = &link.key {
            self.keys.release(key);
        }
        Some(link)
    }

    pub fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    pub fn row(&self, node: &Gd<N>) -> Option<Row> {
        self.rows.get(&node.instance_id_unchecked()).copied()
    }

    pub fn key(&self, node: &Gd<N>) -> Option<Key> {
        self[self.row(node)?].key.clone()
    }

    pub fn node(&self, key: &Key) -> Option<Gd<N>> {
        self.keys.node(key)
    }

    pub fn links(&self) -> impl Iterator<Item = &Link<N, S>> {
        self.links.values()
    }

    pub fn nodes(&self) -> impl Iterator<Item = Gd<Node>> {
        self.links().map(|link| link.node.clone().upcast())
    }

    /// Changes each link. One for which `visit` returns true is due.
    pub fn update_each(&mut self, mut visit: impl FnMut(&mut Link<N, S>) -> bool) {
        for (row, link) in &mut self.links {
            if visit(link) {
                self.due.insert(*row);
            }
        }
    }

    /// Has a node read again, since its tuning has changed.
    pub fn touch(&mut self, node: &Gd<N>) {
        if let Some(row) = self.row(node) {
            self.touch_row(row);
        }
    }

    pub fn touch_row(&mut self, row: Row) {
        self[row].seen = None;
        self.due.insert(row);
    }

    pub fn touch_all(&mut self) {
        self.update_each(|link| {
            link.seen = None;
            true
        });
    }

    /// Has a node's transform compared with the one that the simulation has.
    pub fn note_move(&mut self, node: &Gd<N>) {
        self.due.extend(self.row(node));
    }

    pub fn has_due(&self) -> bool {
        !self.due.is_empty()
    }

    /// The links that are due, in the order in which their nodes entered the tree.
    pub fn take_due(&mut self) -> BTreeSet<Row> {
        std::mem::take(&mut self.due)
    }

    /// Gives a link the key of something else, such as its body.
    pub fn assign_key(&mut self, row: Row, key: Key) {
        if let Some(old) = self[row].key.replace(key.clone()) {
            self.keys.release(&old);
        }
        self.keys.assign(key, self[row].node.instance_id());
    }
}

impl<N: Inherits<Node> + Inherits<Node3D>, S> LinkTable<N, S> {
    /// Gives each new link its path from the level's root as its key. Returns their rows.
    pub fn claim_keys(&mut self, level_root: Option<&Gd<Node>>) -> Vec<Row> {
        let is_new = |row: &Row| self[*row].key.is_none();
        let new: Vec<Row> = self.due.iter().copied().filter(is_new).collect();
        for &row in &new {
            let node = self[row].node.clone().upcast::<Node3D>();
            self[row].key = Some(self.keys.claim(&node, level_root, None));
        }
        new
    }
}

impl<N: GodotClass, S> Index<Row> for LinkTable<N, S> {
    type Output = Link<N, S>;

    fn index(&self, row: Row) -> &Link<N, S> {
        &self.links[&row]
    }
}

impl<N: GodotClass, S> IndexMut<Row> for LinkTable<N, S> {
    fn index_mut(&mut self, row: Row) -> &mut Link<N, S> {
        self.links
            .get_mut(&row)
            .expect("a row is used only while its link is there")
    }
}
