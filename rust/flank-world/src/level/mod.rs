//! The level: bodies, and the trees that find them.

mod body;
mod cast;
mod changes;
mod clarity;
mod faces;
mod shape;

pub use body::{Body, BodyDefinition, Mount, Part};
pub use cast::LevelHit;
pub use faces::WallFace;
pub use shape::Shape;

use flank_core::{Invalid, Key, Keyed, Name};

use crate::tree::Tree;
use crate::{Bounds, Pose, Ray, Surface};

slotmap::new_key_type! {
    /// A body in one level. Files and packets use its key instead.
    pub struct BodyId;
}

/// This many new or changed bodies are searched one by one before a tree is built again.
const LOOSE: usize = 8;

#[derive(Clone, Default)]
struct Group {
    tree: Tree,
    ids: Vec<BodyId>,
}

/// Every body. Queries are right at all times, and [`Level::settle`] keeps them fast.
#[derive(Clone, Default)]
pub struct Level {
    bodies: Keyed<BodyId, Body>,
    still: Group,
    /// Bodies that have moved. Their tree is refitted as they move on.
    moving: Group,
    loose: Vec<BodyId>,
    mounted: Vec<BodyId>,
    changes: changes::Changes,
}

impl Level {
    /// Adds a body, or replaces the one with this key.
    pub fn insert(&mut self, key: Key, definition: BodyDefinition) -> Result<BodyId, Invalid> {
        let mut body = Body::new(&key, definition)?;
        let is_mounted = body.definition().mount.is_some();
        body.has_moved = is_mounted;
        body.is_loose = self
            .id(&key)
            .is_some_and(|id| self.bodies.get(id).is_some_and(|old| old.is_loose));
        self.note(self.id(&key));
        let id = self.bodies.insert(key, body);
        self.note(Some(id));
        self.loosen(id);
        self.mounted.retain(|other| *other != id);
        self.mounted.extend(is_mounted.then_some(id));
        Ok(id)
    }

    /// Takes a body out. Returns whether it existed.
    pub fn remove(&mut self, key: &Key) -> bool {
        let id = self.id(key);
        self.note(id);
        self.mounted.retain(|other| Some(*other) != id);
        self.bodies.remove(key).is_some()
    }

    /// Takes a body off its layers, or puts it back on them.
    pub fn set_solid(&mut self, key: &Key, is_solid: bool) {
        let id = self.id(key);
        if let Some(body) = id.and_then(|id| self.bodies.get_mut(id)) {
            let layers = if is_solid {
                body.definition().layers
            } else {
                0
            };
            if std::mem::replace(&mut body.layers, layers) != layers {
                self.note(id);
            }
        }
    }

    /// Moves a body.
    pub fn place(&mut self, id: BodyId, pose: Pose) {
        if let Some(body) = self.bodies.get_mut(id).filter(|body| body.pose != pose) {
            if body.definition().mount.is_none() {
                self.changes.add(body);
            }
            body.place(pose);
            if body.definition().mount.is_none() {
                self.changes.add(body);
            }
            body.has_moved = true;
            self.loosen(id);
        }
    }

    /// Moves every mounted body to where its mover is.
    pub fn place_mounted(&mut self, pose_of: impl Fn(&Key) -> Option<Pose>) {
        for at in 0..self.mounted.len() {
            let id = self.mounted[at];
            let mount = self
                .bodies
                .get(id)
                .and_then(|body| body.definition().mount.as_ref());
            if let Some(pose) =
                mount.and_then(|mount| Some(pose_of(&mount.mover)?.then(&mount.offset)))
            {
                self.place(id, pose);
            }
        }
    }

    /// The bodies that movers carry.
    pub fn mounted(&self) -> impl Iterator<Item = (BodyId, &Body)> {
        self.mounted
            .iter()
            .filter_map(|id| Some((*id, self.bodies.get(*id)?)))
    }

    fn loosen(&mut self, id: BodyId) {
        if let Some(body) = self.bodies.get_mut(id).filter(|body| !body.is_loose) {
            body.is_loose = true;
            self.loose.push(id);
        }
    }

    /// Brings the trees up to date. It allocates only after bodies were added or first moved.
    pub fn settle(&mut self) {
        if self.loose.is_empty() {
            return;
        }
        let bodies = &mut self.bodies;
        self.loose.retain(|id| bodies.get(*id).is_some());
        let has_moved = |id: &&BodyId| bodies.get(**id).is_some_and(|body| body.has_moved);
        let moved = self.loose.iter().filter(has_moved).count();
        // `ids` is sorted.
        let joined = self
            .loose
            .iter()
            .filter(has_moved)
            .any(|id| self.moving.ids.binary_search(id).is_err());
        let rebuild_still = self.loose.len() - moved > LOOSE;
        if joined {
            self.moving = Group::of(bodies, true);
        } else if moved > 0 {
            let Group { tree, ids } = &mut self.moving;
            tree.refit(|index| bodies.get(ids[index]).map_or(Bounds::EMPTY, Body::bounds));
        }
        if rebuild_still {
            self.still = Group::of(bodies, false);
        }
        self.loose.retain(|id| {
            bodies.get_mut(*id).is_some_and(|body| {
                body.is_loose = !body.has_moved && !rebuild_still;
                body.is_loose
            })
        });
    }

    /// The id for a key.
    pub fn id(&self, key: &Key) -> Option<BodyId> {
        self.bodies.id(key)
    }

    /// The key for an id.
    pub fn key(&self, id: BodyId) -> Option<&Key> {
        self.bodies.key(id)
    }

    /// The body for an id.
    #[inline]
    pub fn body(&self, id: BodyId) -> Option<&Body> {
        self.bodies.get(id)
    }

    /// Every body, in key order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (BodyId, &Key, &Body)> {
        self.bodies.iter()
    }

    /// What a part of a body is made of.
    pub fn surface(&self, body: BodyId, part: u32) -> Name {
        let part = self
            .body(body)
            .and_then(|body| body.definition().parts.get(part as usize));
        part.map_or(Surface::DEFAULT_NAME, |part| part.surface.clone())
    }

    /// A body of a group, unless it has left that group or is on other layers.
    #[inline]
    fn member(&self, id: BodyId, moving: bool, mask: u32) -> Option<&Body> {
        self.bodies
            .get(id)
            .filter(|body| body.layers & mask != 0 && !body.is_loose && body.has_moved == moving)
    }

    #[inline]
    fn loose(&self, mask: u32) -> impl Iterator<Item = (BodyId, &Body)> {
        let bodies = self
            .loose
            .iter()
            .filter_map(|id| Some((*id, self.bodies.get(*id)?)));
        bodies.filter(move |(_, body)| body.layers & mask != 0)
    }

    /// Visits the bodies whose boxes overlap `region`, in no particular order.
    #[inline]
    pub(crate) fn overlapping(
        &self,
        region: &Bounds,
        mask: u32,
        mut visit: impl FnMut(BodyId, &Body),
    ) {
        for (group, moving) in [(&self.still, false), (&self.moving, true)] {
            group.tree.overlapping(region, |index| {
                if let Some(body) = self.member(group.ids[index], moving, mask) {
                    visit(group.ids[index], body);
                }
            });
        }
        self.loose(mask)
            .filter(|(_, body)| body.bounds.overlaps(region))
            .for_each(|(id, body)| visit(id, body));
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
        for (group, moving) in [(&self.still, false), (&self.moving, true)] {
            group
                .tree
                .along_band(ray, spread, &mut reach, |index, reach| {
                    if let Some(body) = self.member(group.ids[index], moving, mask) {
                        visit(group.ids[index], body, reach);
                    }
                });
        }
        self.loose(mask)
            .for_each(|(id, body)| visit(id, body, &mut reach));
    }
}

impl Group {
    fn of(bodies: &Keyed<BodyId, Body>, moving: bool) -> Self {
        let members = bodies
            .iter()
            .filter(|(_, _, body)| body.has_moved == moving);
        let mut ids: Vec<BodyId> = members.map(|(id, ..)| id).collect();
        ids.sort_unstable();
        Self {
            tree: Tree::new(
                ids.iter()
                    .filter_map(|id| bodies.get(*id))
                    .map(Body::bounds),
            ),
            ids,
        }
    }
}
