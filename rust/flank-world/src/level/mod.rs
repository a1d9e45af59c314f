//! The level: bodies, and the tree that finds them.

mod body;
mod cast;
mod changes;
mod clarity;
mod definition;
mod faces;
mod frame;
mod height_field;
mod model;
mod piece;
mod shape;

pub use body::Body;
pub use cast::LevelHit;
pub use definition::{BodyDefinition, BodyEdit, Mount, Part};
pub use faces::WallFace;
pub(crate) use frame::Frame;
pub use height_field::HeightField;
pub(crate) use model::Model;
pub use shape::Shape;

use std::collections::BTreeMap;
use std::sync::Arc;

use flank_core::{Invalid, Key, Name};
use slotmap::{Key as _, SlotMap};

use crate::tree::Tree;
use crate::{Bounds, Pose, Ray, Surface};
use rustc_hash::FxHashMap;

slotmap::new_key_type! {
    /// A body in one level. Files and packets use its key instead.
    pub struct BodyId;
}

/// A body that moves has this much room in the tree, in metres, so that most moves leave the tree as it is.
const LEEWAY: f32 = 0.4;

/// Every body. Queries are right at all times, and [`Level::settle`] keeps them fast.
#[derive(Clone, Default)]
pub struct Level {
    bodies: SlotMap<BodyId, Body>,
    in_key_order: BTreeMap<Key, BodyId>,
    by_digest: FxHashMap<u64, BodyId>,
    tree: Tree,
    /// The body that each item of the tree stands for.
    items: Vec<BodyId>,
    /// Bodies that are not in the tree yet. Some may be gone again.
    loose: Vec<BodyId>,
    /// In the order of their digests.
    mounted: Vec<BodyId>,
    models: model::Models,
    changes: changes::Changes,
}

/// The index of a body's slot, which no other body has while it exists.
fn item_of(id: BodyId) -> u32 {
    id.data().as_ffi() as u32
}

impl Level {
    /// Adds a body, or replaces the one with this key, which keeps its id.
    pub fn insert(&mut self, key: Key, definition: BodyDefinition) -> Result<BodyId, Invalid> {
        let body = Body::new(key.clone(), definition, &mut self.models)?;
        let digest = body.digest;
        let is_mounted = body.definition().mount.is_some();
        self.changes.add(body.bounds, body.layers);
        let id = if let Some(id) = self.id(&key) {
            let old = std::mem::replace(&mut self.bodies[id], body);
            self.loose.extend(old.in_tree.map(|_| id));
            self.withdraw(id, &old);
            id
        } else {
            let id = self.bodies.insert(body);
            self.in_key_order.insert(key, id);
            self.by_digest.insert(digest, id);
            let item = item_of(id) as usize;
            self.items.resize(self.items.len().max(item + 1), id);
            self.items[item] = id;
            self.loose.push(id);
            id
        };
        if is_mounted {
            let at = (self.mounted).partition_point(|other| self.bodies[*other].digest < digest);
            self.mounted.insert(at, id);
        }
        Ok(id)
    }

    /// Takes a body out. Returns whether it existed.
    pub fn remove(&mut self, key: &Key) -> bool {
        let id = self.by_digest.remove(&key.digest());
        let Some((id, old)) = id.and_then(|id| Some((id, self.bodies.remove(id)?))) else {
            return false;
        };
        self.in_key_order.remove(&old.key);
        self.withdraw(id, &old);
        true
    }

    fn withdraw(&mut self, id: BodyId, old: &Body) {
        self.changes.add(old.bounds, old.layers);
        if let Some(bounds) = &old.in_tree {
            self.tree.remove(item_of(id), bounds);
        }
        if old.definition().mount.is_some() {
            self.mounted.retain(|other| *other != id);
        }
    }

    /// Changes a little of a body. After an error nothing has changed.
    pub fn edit(&mut self, id: BodyId, edit: BodyEdit) -> Result<(), Invalid> {
        if let Some(body) = self.bodies.get_mut(id) {
            let touched = body.edit(edit, &mut self.models)?;
            self.changes.add(touched, body.layers);
            self.follow(id);
        }
        Ok(())
    }

    /// Takes a body off its layers, or puts it back on them.
    pub fn set_solid(&mut self, key: &Key, is_solid: bool) {
        if let Some(body) = self.id(key).and_then(|id| self.bodies.get_mut(id)) {
            let own = body.definition().layers;
            let layers = if is_solid { own } else { 0 };
            if std::mem::replace(&mut body.layers, layers) != layers {
                self.changes.add(body.bounds, own);
            }
        }
    }

    /// Moves a body.
    pub fn place(&mut self, id: BodyId, pose: Pose) {
        if let Some(body) = self.bodies.get_mut(id).filter(|body| body.pose != pose) {
            let before = body.bounds;
            body.place(pose);
            body.has_moved = true;
            match body.definition().mount {
                Some(_) => {}
                None if before.overlaps(&body.bounds) => {
                    self.changes.add(before.union(body.bounds), body.layers)
                }
                None => {
                    self.changes.add(before, body.layers);
                    self.changes.add(body.bounds, body.layers);
                }
            }
            self.follow(id);
        }
    }

    /// Gives a body a new place in the tree, if it has left its box there.
    fn follow(&mut self, id: BodyId) {
        let body = &mut self.bodies[id];
        if let Some(room) = body
            .in_tree
            .as_mut()
            .filter(|room| !room.contains(&body.bounds))
        {
            self.tree.remove(item_of(id), room);
            *room = body.bounds.grown(LEEWAY);
            self.tree.insert(item_of(id), *room);
        }
    }

    /// Moves every mounted body to where its mover is.
    pub fn place_mounted(&mut self, pose_of: impl Fn(&Key) -> Option<Pose>) {
        for at in 0..self.mounted.len() {
            let id = self.mounted[at];
            let mount = self.bodies[id].definition().mount.as_ref();
            if let Some(pose) =
                mount.and_then(|mount| Some(pose_of(&mount.mover)?.then(&mount.offset)))
            {
                self.place(id, pose);
            }
        }
    }

    /// The bodies that movers carry.
    pub fn mounted(&self) -> impl Iterator<Item = (BodyId, &Body)> {
        self.mounted.iter().map(|id| (*id, &self.bodies[*id]))
    }

    /// Puts new bodies into the tree, at a cost in proportion to their number.
    pub fn settle(&mut self) {
        if self.loose.is_empty() {
            return;
        }
        if self.loose.len() > self.tree.len() / 2 {
            self.loose.clear();
            let bodies = self.bodies.iter_mut();
            self.tree = Tree::new(
                bodies.map(|(id, body)| (item_of(id), *body.in_tree.insert(body.bounds))),
            );
        }
        for id in self.loose.drain(..) {
            if let Some(body) = self.bodies.get_mut(id) {
                self.tree
                    .insert(item_of(id), *body.in_tree.insert(body.bounds));
            }
        }
    }

    pub(crate) fn has_unprepared(&self) -> bool {
        self.models.has_fresh()
    }

    /// The large meshes that are new since the last call, and that no query has needed yet.
    pub(crate) fn take_unprepared(&mut self) -> Vec<Arc<Model>> {
        self.models.take_unprepared()
    }

    /// The id for a key.
    pub fn id(&self, key: &Key) -> Option<BodyId> {
        self.id_of_digest(key.digest())
    }

    pub(crate) fn id_of_digest(&self, digest: u64) -> Option<BodyId> {
        self.by_digest.get(&digest).copied()
    }

    /// The key for an id.
    pub fn key(&self, id: BodyId) -> Option<&Key> {
        self.bodies.get(id).map(|body| &body.key)
    }

    /// The body for an id.
    #[inline]
    pub fn body(&self, id: BodyId) -> Option<&Body> {
        self.bodies.get(id)
    }

    /// Every body, in key order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (BodyId, &Key, &Body)> {
        let rows = self.in_key_order.iter();
        rows.map(|(key, id)| (*id, key, &self.bodies[*id]))
    }

    /// What a part of a body is made of.
    pub fn surface(&self, body: BodyId, part: u32) -> Name {
        let part = self
            .body(body)
            .and_then(|body| body.definition().parts.get(part as usize));
        part.map_or(Surface::DEFAULT_NAME, |part| part.surface.clone())
    }

    /// A body, unless it is gone or on other layers.
    #[inline]
    fn solid_body(&self, id: BodyId, mask: u32) -> Option<(BodyId, &Body)> {
        Some((id, self.bodies.get(id).filter(|body| body.is_in(mask))?))
    }

    /// Visits the bodies whose boxes overlap `region`, in no particular order.
    #[inline]
    pub(crate) fn overlapping(
        &self,
        region: &Bounds,
        mask: u32,
        mut visit: impl FnMut(BodyId, &Body),
    ) {
        let mut test = |id: BodyId| {
            if let Some((id, body)) = self.solid_body(id, mask)
                && body.bounds.overlaps(region)
            {
                visit(id, body);
            }
        };
        self.tree.overlapping(region, |item| test(self.items[item]));
        self.loose.iter().copied().for_each(test);
    }

    /// Whether the box of a body that `counts` accepts overlaps `region`.
    pub(crate) fn any_in(
        &self,
        region: &Bounds,
        mask: u32,
        counts: impl Fn(&Body) -> bool,
    ) -> bool {
        let test = |id: BodyId| {
            (self.solid_body(id, mask))
                .is_some_and(|(_, body)| body.bounds.overlaps(region) && counts(body))
        };
        self.tree.any(region, &|item| test(self.items[item]))
            || self.loose.iter().copied().any(test)
    }

    /// Visits the bodies that a ray may meet, as [`Tree::along`] does.
    #[inline]
    fn along(&self, ray: &Ray, reach: f32, mask: u32, visit: impl FnMut(BodyId, &Body, &mut f32)) {
        self.along_band(ray, 0.0, reach, mask, visit);
    }

    #[inline]
    fn along_band(
        &self,
        ray: &Ray,
        spread: f32,
        mut reach: f32,
        mask: u32,
        mut visit: impl FnMut(BodyId, &Body, &mut f32),
    ) {
        self.tree
            .along_band(ray, spread, &mut reach, |item, reach| {
                if let Some((id, body)) = self.solid_body(self.items[item], mask) {
                    visit(id, body, reach);
                }
            });
        for (id, body) in self
            .loose
            .iter()
            .filter_map(|id| self.solid_body(*id, mask))
        {
            if reach >= 0.0 {
                visit(id, body, &mut reach);
            }
        }
    }
}
