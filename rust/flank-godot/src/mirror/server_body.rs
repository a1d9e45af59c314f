//! One body that has no node, and the shapes of such bodies.

use std::sync::{Arc, Weak};

use flank::{Affine3A, BodyDefinition, Command, Kernel, Key, Name, Part, Pose, Shape, Vec3};
use godot::classes::physics_server_3d::BodyState;
use godot::classes::{PhysicsDirectSpaceState3D, PhysicsServer3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::entry::Look;
use super::shapes::{self, Converted};
use super::touch::{self, Probe, Touched};
use super::{heights, leave_out};
use crate::convert::{ToSim, split};

/// The most results of a query at one point.
const RESULTS: usize = 128;
/// No body travels this many metres between two looks.
const TELEPORT_DISTANCE: f32 = 7.5;

/// Spheres that find a body where it was: exactly, or after a tick's move.
pub struct Probes {
    pub near: Probe,
    wide: Probe,
}

impl Probes {
    pub fn new() -> Self {
        Self {
            near: Probe::new(0.15),
            wide: Probe::new(1.2),
        }
    }
}

/// What a shape was last converted from.
struct Known {
    data: Variant,
    shape: Weak<Shape>,
    offset: Affine3A,
    /// Goes up whenever the data changes.
    version: u32,
}

/// Converts each shape once, however many bodies use it.
#[derive(Default)]
pub struct ServerShapes(FxHashMap<u64, Known>);

fn heights_in(data: &Variant) -> Option<(i32, PackedFloat32Array)> {
    let entries = data.try_to::<VarDictionary>().ok()?;
    Some((
        entries.get("width")?.try_to().ok()?,
        entries.get("heights")?.try_to().ok()?,
    ))
}

/// The server hands out its own arrays, which are copied when they are written to. So an array at the same address is the same.
fn is_same_data(a: &Variant, b: &Variant) -> bool {
    let address = |data: &Variant| {
        let faces = || {
            data.try_to::<VarDictionary>()
                .ok()?
                .get("faces")?
                .try_to::<PackedVector3Array>()
                .ok()
        };
        let heights = heights_in(data).map(|(_, heights)| heights.as_slice().as_ptr().addr());
        heights.or_else(|| Some(faces()?.as_slice().as_ptr().addr()))
    };
    (address(a).is_some() && address(a) == address(b)) || a == b
}

impl ServerShapes {
    fn version(&mut self, shape: Rid, server: &PhysicsServer3D) -> u32 {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, known| known.shape.strong_count() > 0);
            self.0.reserve(self.0.len());
        }
        let data = server.shape_get_data(shape);
        let known = self.0.entry(shape.to_u64()).or_insert_with(|| Known {
            data: data.clone(),
            shape: Weak::new(),
            offset: Affine3A::IDENTITY,
            version: 0,
        });
        if !is_same_data(&known.data, &data) {
            (known.shape, known.version) = (Weak::new(), known.version.wrapping_add(1));
        }
        known.data = data;
        known.version
    }

    fn get(&mut self, shape: Rid, server: &PhysicsServer3D) -> Result<Converted, String> {
        self.version(shape, server);
        let known = self.0.get_mut(&shape.to_u64()).ok_or("it is gone")?;
        if let Some(converted) = known.shape.upgrade() {
            return Ok((converted, known.offset));
        }
        let (converted, offset) = shapes::convert_data(server.shape_get_type(shape), &known.data)?;
        (known.shape, known.offset) = (Arc::downgrade(&converted), offset);
        Ok((converted, offset))
    }
}

/// One shape of a body, as it was last seen.
struct Slot {
    rid: Rid,
    transform: Transform3D,
    version: u32,
    /// Where a query meets it, in the body's space. `None` if it cannot be mirrored.
    point: Option<Vec3>,
    is_on: bool,
}

pub struct ServerBody {
    pub rid: Rid,
    pub key: Key,
    pub owner: Option<InstanceId>,
    /// Whether it has moved, and so is looked at in every tick.
    pub is_lively: bool,
    surface: Name,
    slots: Vec<Slot>,
    layers: u32,
    pose: Pose,
    inner: Transform3D,
    /// Which of its slots is next checked for having been switched on or off.
    turn: usize,
}

impl ServerBody {
    pub fn new(touched: &Touched, look: &mut Look) -> Self {
        let place = transform_of(touched.body, &look.server)
            .origin
            .sim()
            .round();
        Self {
            rid: touched.body,
            key: super::server::free_key(&format!("{}{place}", flank::net::LOCAL_PREFIX), look.sim),
            owner: touched.owner.as_ref().map(Gd::instance_id),
            is_lively: false,
            surface: flank::Surface::DEFAULT_NAME,
            slots: Vec::new(),
            layers: 0,
            pose: Pose::default(),
            inner: Transform3D::IDENTITY,
            turn: 0,
        }
    }

    /// Whether a query meets it where it was. Only then is it safe to read.
    pub fn is_there(&self, probes: &mut Probes, space: &mut Gd<PhysicsDirectSpaceState3D>) -> bool {
        let point = self
            .slots
            .iter()
            .filter(|slot| slot.is_on)
            .find_map(|slot| slot.point);
        let point = self.pose.to_world(point.unwrap_or_default());
        [&mut probes.near, &mut probes.wide]
            .into_iter()
            .any(|probe| {
                let touched = probe.touch(space, point, RESULTS);
                touched.iter().any(|touched| touched.body == self.rid)
            })
    }

    /// Whether it was put somewhere else, as a chunk from a pool is. It is then a new body, named for its
    /// new place, so that what rested on it stays behind, and a save finds it in a level that was built anew.
    pub fn has_teleported(&self, look: &Look) -> bool {
        let place = transform_of(self.rid, &look.server).origin.sim();
        place.distance(self.pose.position) > TELEPORT_DISTANCE
    }

    /// The server does not say whether a shape is disabled, so a query must. Among too many others it counts as on.
    fn is_on(
        &self,
        index: usize,
        probes: &mut Probes,
        space: &mut Gd<PhysicsDirectSpaceState3D>,
    ) -> bool {
        self.slots[index].point.is_some_and(|point| {
            self.slots.len() == 1 || {
                let touched = probes.near.touch(space, self.pose.to_world(point), RESULTS);
                touched.len() == RESULTS
                    || touched
                        .iter()
                        .any(|it| it.body == self.rid && it.shape == index as i32)
            }
        })
    }

    /// Makes the simulation's body match.
    pub fn read(
        &mut self,
        shapes: &mut ServerShapes,
        probes: &mut Probes,
        space: &mut Gd<PhysicsDirectSpaceState3D>,
        look: &mut Look,
    ) {
        let node = (self.owner).and_then(|id| Gd::<Node>::try_from_instance_id(id).ok());
        let surface = node.map_or(self.surface.clone(), |node| look.ancestry.surface_of(&node));
        let is_resurfaced = std::mem::replace(&mut self.surface, surface) != self.surface;
        let server = &look.server;
        let ((pose, inner), layers) = (
            split(transform_of(self.rid, server)),
            server.body_get_collision_layer(self.rid),
        );
        let has_moved = std::mem::replace(&mut self.pose, pose) != pose;
        self.is_lively |= has_moved && !self.slots.is_empty();
        let is_rescaled = super::is_rescaled(self.inner, inner);
        let count = server.body_get_shape_count(self.rid) as usize;
        let mut is_same =
            layers == self.layers && count == self.slots.len() && !is_rescaled && !is_resurfaced;
        let mut part = 0;
        let mut versions = FxHashMap::default();
        for (index, slot) in (0..).zip(&mut self.slots) {
            is_same = is_same
                && slot.rid == server.body_get_shape(self.rid, index)
                && slot.transform == server.body_get_shape_transform(self.rid, index);
            if !is_same {
                break;
            }
            let version = *versions
                .entry(slot.rid.to_u64())
                .or_insert_with(|| shapes.version(slot.rid, server));
            if std::mem::replace(&mut slot.version, version) != version {
                let new = heights_in(&server.shape_get_data(slot.rid)).filter(|_| slot.is_on);
                is_same = new.is_some_and(|(width, new)| {
                    heights::update(look.sim, &self.key, part, width, new.as_slice())
                });
                slot.point = look
                    .sim
                    .body(&self.key)
                    .and_then(|body| touch::point_on(body.parts.get(part)?));
            }
            part += usize::from(slot.is_on);
        }
        self.turn = (self.turn + 1) % self.slots.len().max(1);
        if !is_same
            || self
                .slots
                .get(self.turn)
                .is_some_and(|slot| slot.is_on != self.is_on(self.turn, probes, space))
        {
            (self.layers, self.inner) = (layers, inner);
            self.rebuild(count, shapes, probes, space, look);
        } else if has_moved {
            // A body that was refused has been named already.
            let _ = look.sim.apply(Command::PlaceBody(self.key.clone(), pose));
        }
    }

    fn rebuild(
        &mut self,
        count: usize,
        shapes: &mut ServerShapes,
        probes: &mut Probes,
        space: &mut Gd<PhysicsDirectSpaceState3D>,
        look: &mut Look,
    ) {
        let server = &look.server;
        let mut parts = Vec::new();
        self.slots.clear();
        for index in 0..count as i32 {
            let rid = server.body_get_shape(self.rid, index);
            let transform = server.body_get_shape_transform(self.rid, index);
            let part = shapes
                .get(rid, server)
                .inspect_err(|problem| self.warn("shape", problem));
            let part = part
                .ok()
                .map(|(shape, offset)| Part::new(shape, (self.inner * transform).sim() * offset));
            self.slots.push(Slot {
                rid,
                transform,
                version: shapes.version(rid, server),
                point: part.as_ref().and_then(touch::point_on),
                is_on: false,
            });
            parts.push(part);
        }
        for index in 0..count {
            self.slots[index].is_on = self.is_on(index, probes, space);
        }
        let on = parts
            .into_iter()
            .zip(&self.slots)
            .filter_map(|(part, slot)| part.filter(|_| slot.is_on));
        let mut body = BodyDefinition::of_parts(on.collect(), self.pose).made_of(&self.surface);
        body.layers = self.layers;
        if let Err(error) = look
            .sim
            .apply(Command::SetBody(self.key.clone(), Some(body)))
        {
            self.warn("collider", error);
            self.withdraw(look.sim);
        }
    }

    fn warn(&self, what: &str, problem: impl std::fmt::Display) {
        let what = format!("{what} of PhysicsServer3D, at {},", self.pose.position);
        match self
            .owner
            .and_then(|owner| Gd::<Object>::try_from_instance_id(owner).ok())
        {
            Some(owner) => leave_out(&owner, &what, problem),
            None => leave_out(&PhysicsServer3D::singleton(), &what, problem),
        }
    }

    pub fn withdraw(&self, sim: &mut Kernel) {
        // It is not there if it was refused.
        let _ = sim.apply(Command::SetBody(self.key.clone(), None));
    }
}

fn transform_of(body: Rid, server: &PhysicsServer3D) -> Transform3D {
    server
        .body_get_state(body, BodyState::TRANSFORM)
        .try_to()
        .unwrap_or_default()
}
