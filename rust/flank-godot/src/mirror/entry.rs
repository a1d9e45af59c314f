//! One collider node, and the body that stands for it.

use flank::{BodyDefinition, Command, Kernel, Key, Mount, Name, Pose};
use godot::classes::{HeightMapShape3D, PhysicsServer3D};
use godot::prelude::*;

use super::ancestry::Ancestry;
use super::collider::{self, Attached, Collider};
use super::grid::{Cells, Reader};
use super::shapes::ShapeCache;
use super::{heights, leave_out};
use crate::bridge::{Carrier, tree};
use crate::convert::split;

/// What a body was last mirrored from, its pose aside.
#[derive(PartialEq)]
struct Form {
    layers: u32,
    fingerprint: u64,
    mount: Option<Mount>,
}

/// What looking at colliders takes.
pub struct Look<'a> {
    pub sim: &'a mut Kernel,
    pub cache: &'a mut ShapeCache,
    pub ancestry: Ancestry,
    pub server: Gd<PhysicsServer3D>,
    pub attached: Vec<Attached>,
}

pub struct Entry {
    pub collider: Collider,
    pub node: Gd<Node3D>,
    pub key: Key,
    pub carrier: Option<Carrier>,
    form: Option<Form>,
    /// The transform that was last seen, and the scale and shear that are baked into the shapes.
    seen: Transform3D,
    inner: Transform3D,
    surface: Name,
    /// The shape resources that it was made from. For a body, each part has its own at the same index.
    sources: Vec<InstanceId>,
    pub cells: Option<Box<Cells>>,
    /// Whether it is looked at in every tick.
    pub is_lively: bool,
    is_mirrored: bool,
}

impl Entry {
    pub fn new(collider: Collider, key: Key) -> Self {
        Self {
            node: collider.node(),
            key,
            carrier: None,
            form: None,
            seen: Transform3D::IDENTITY,
            inner: Transform3D::IDENTITY,
            surface: flank::Surface::DEFAULT_NAME,
            sources: Vec::new(),
            cells: matches!(collider, Collider::Grid(_)).then(Box::default),
            is_lively: false,
            is_mirrored: false,
            collider,
        }
    }

    /// Reads all of it again. A grid keeps the cells that are as they were.
    pub fn reread(&mut self, look: &mut Look) {
        let surface = look.ancestry.surface_of(&self.node.clone().upcast());
        let is_carried =
            self.carrier.is_some() || self.form.as_ref().is_some_and(|form| form.mount.is_some());
        if self.cells.is_none() || is_carried || surface != self.surface {
            self.form = None;
        }
        self.surface = surface;
        self.collider.catch_up(&look.server);
        self.poll(look);
        self.poll_cells(look);
    }

    /// Takes in a shape resource that has changed, if it uses that.
    pub fn reshape(&mut self, shape: InstanceId, look: &mut Look) {
        if !self.sources.contains(&shape) || !self.node.is_instance_valid() {
            return;
        }
        let map = Gd::<HeightMapShape3D>::try_from_instance_id(shape)
            .ok()
            .filter(|_| self.cells.is_none());
        let is_edited = map.is_some_and(|map| {
            let width = map.get_map_width();
            let heights = map.get_map_data();
            let mut parts = (0..self.sources.len()).filter(|part| self.sources[*part] == shape);
            parts.all(|part| heights::update(look.sim, &self.key, part, width, heights.as_slice()))
        });
        if !is_edited {
            self.form = None;
            self.poll(look);
        }
    }

    /// Looks at its pose, its layers and its shapes. Returns what that cost, where a plain body costs 1, and whether anything had changed.
    pub fn poll(&mut self, look: &mut Look) -> (usize, bool) {
        if !self.node.is_instance_valid() {
            self.withdraw(look.sim);
            return (1, false);
        }
        look.attached.clear();
        let layers = self.collider.layers(&look.server);
        let fingerprint = if layers == 0 {
            0
        } else {
            self.collider.fingerprint(&look.server, &mut look.attached)
        };
        let cost = look.attached.len().max(1);
        let transform = self.carrier.as_ref().map_or_else(
            || self.node.get_global_transform(),
            |carrier| carrier.offset_of(&self.node),
        );
        let is_same = |form: &Form| form.layers == layers && form.fingerprint == fingerprint;
        if self.form.as_ref().is_some_and(is_same) && tree::same_bits(transform, self.seen) {
            return (cost, false);
        }
        let (pose, inner) = split(transform);
        let form = Form {
            layers,
            fingerprint,
            mount: self.carrier.as_ref().map(|carrier| carrier.mount(pose)),
        };
        let is_rescaled = super::is_rescaled(self.inner, inner);
        let command = if self.is_mirrored && self.form.as_ref() == Some(&form) && !is_rescaled {
            Some(Command::PlaceBody(self.key.clone(), pose))
        } else {
            self.inner = inner;
            self.rebuild(&form, pose, look)
        };
        let was_known = self.form.is_some();
        let was_refused = !self.is_mirrored && self.form.as_ref() == Some(&form);
        (self.seen, self.form) = (transform, Some(form));
        // Godot makes a CSG shape's mesh anew whenever it gets a child, and most often it is the same.
        if let Some(Command::SetBody(key, body)) = &command
            && self.is_mirrored
            && look.sim.body(key) == body.as_ref()
        {
            return (cost, false);
        }
        match command.map(|command| look.sim.apply(command)) {
            Some(Ok(())) => self.is_mirrored = true,
            outcome => {
                if let Some(Err(error)) = outcome.filter(|_| !was_refused) {
                    leave_out(&self.node, "collider", error);
                }
                self.withdraw(look.sim);
            }
        }
        (cost, was_known)
    }

    /// Looks at the cells of a grid.
    pub fn poll_cells(&mut self, look: &mut Look) {
        let is_on = self.form.as_ref().is_some_and(|form| form.layers != 0);
        let (Collider::Grid(grid), Some(cells)) = (&self.collider, &mut self.cells) else {
            return;
        };
        if !is_on || !grid.is_instance_valid() {
            return;
        }
        let edits = cells.read_changes(&mut Reader {
            grid,
            inner: self.inner,
            surface: self.surface.clone(),
            cache: look.cache,
            sources: &mut self.sources,
        });
        // Most of a map is quicker to make anew.
        let are_few = self.is_mirrored && edits.len() <= 64 + cells.count() / 4;
        let is_done = edits.is_empty()
            || (are_few
                && (edits.into_iter()).all(|edit| {
                    look.sim
                        .apply(Command::EditBody(self.key.clone(), edit))
                        .is_ok()
                }));
        if !is_done {
            self.form = None;
            self.poll(look);
        }
    }

    fn rebuild(&mut self, form: &Form, pose: Pose, look: &mut Look) -> Option<Command> {
        self.sources.clear();
        let parts = match &self.collider {
            _ if form.layers == 0 => Vec::new(),
            Collider::Body(body, _) => {
                let parts = collider::body_parts(
                    body,
                    &look.attached,
                    self.inner,
                    &self.surface,
                    &mut look.ancestry,
                    look.cache,
                );
                // A part that has no resource takes the node's id, to keep the indices. Shapes that were left out come last.
                let own = self.node.instance_id_unchecked();
                self.sources
                    .extend(parts.iter().map(|(_, source)| source.unwrap_or(own)));
                if parts.len() < look.attached.len() {
                    self.sources
                        .extend(look.attached.iter().filter_map(Attached::source));
                }
                parts.into_iter().map(|(part, _)| part).collect()
            }
            Collider::Csg(csg) => vec![collider::csg_part(csg, self.inner, self.surface.clone())],
            Collider::Grid(grid) => self.cells.get_or_insert_default().read_all(&mut Reader {
                grid,
                inner: self.inner,
                surface: self.surface.clone(),
                cache: look.cache,
                sources: &mut self.sources,
            }),
        };
        let mut body = BodyDefinition::of_parts(parts, pose);
        (body.layers, body.mount) = (form.layers, form.mount.clone());
        (!body.parts.is_empty()).then(|| Command::SetBody(self.key.clone(), Some(body)))
    }

    pub fn withdraw(&mut self, sim: &mut Kernel) {
        if std::mem::take(&mut self.is_mirrored) {
            // It is there, so this cannot fail.
            let _ = sim.apply(Command::SetBody(self.key.clone(), None));
        }
    }
}
