//! Keeps the simulation's level the same as Godot's collision.
//!
//! Godot signals nodes that come and go, and shapes that change. It has no signal for a pose, a
//! layer, a disabled shape or a grid's cell, so those are polled: lively bodies each tick, and the rest in turns.

mod ancestry;
mod collider;
mod colliders;
mod entry;
mod grid;
mod heights;
mod links;
mod server;
mod server_body;
mod shapes;
mod terrain;
mod touch;
mod watcher;

use std::fmt::Display;

use flank::{Command, Kernel, Key};
use godot::classes::{PhysicsServer3D, Shape3D, SoftBody3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::bridge::MoverLinks;
use crate::bridge::tree::{self, Keys};
use crate::report;
use ancestry::Ancestry;
use collider::Collider;
use entry::Look;
use shapes::{Converted, ShapeCache};
use terrain::Terrain;

/// How the key of a shape begins that a script has handed over. No node's path has a colon in it.
pub const SCRIPT_PREFIX: &str = "shape:";

/// What the mirror needs to know of its bridge.
pub struct Context<'a> {
    pub sim: &'a mut Kernel,
    pub world: InstanceId,
    pub level_root: Option<Gd<Node>>,
    pub movers: &'a MoverLinks,
    /// The bodies that actors live under.
    pub hosts: &'a [InstanceId],
}

#[derive(Default)]
pub struct Mirror {
    colliders: colliders::Colliders,
    terrains: Vec<Terrain>,
    server: server::ServerBodies,
    links: links::Links,
    keys: Keys,
    cache: ShapeCache,
}

fn leave_out<T: Inherits<Object>>(blamed: &Gd<T>, what: &str, problem: impl Display) {
    report::warn(
        blamed,
        format!("Flank leaves this {what} out of the level, because {problem}"),
    );
}

/// Whether a body's scale or shear has changed, so that its shapes must be made anew.
fn is_rescaled(old: Transform3D, new: Transform3D) -> bool {
    (0..3).any(|row| (new.basis.rows[row] - old.basis.rows[row]).length() > 1e-3)
}

fn look<'a>(
    sim: &'a mut Kernel,
    cache: &'a mut ShapeCache,
    level_root: Option<Gd<Node>>,
) -> Look<'a> {
    Look {
        sim,
        cache,
        ancestry: Ancestry::new(level_root),
        server: PhysicsServer3D::singleton(),
        attached: Vec::new(),
    }
}

impl Mirror {
    /// Takes in all of a tree, and follows it from now on.
    pub fn watch(&self, tree: &mut Gd<SceneTree>) {
        self.cache.watcher.watch(tree);
        if let Some(root) = tree.get_root() {
            self.refresh(&root.upcast());
        }
    }

    /// A mirror that starts over, in a level from which it has cleared all that mirrors put there.
    pub fn replacing(sim: &mut Kernel, tree: &mut Gd<SceneTree>) -> Self {
        let keys = sim.bodies().map(|(key, ..)| key);
        let mirrored = keys
            .filter(|key| !sim.is_made_in_play(key) && !key.as_str().starts_with(SCRIPT_PREFIX));
        for key in mirrored.cloned().collect::<Vec<_>>() {
            // Each is there, so this cannot fail.
            let _ = sim.apply(Command::SetBody(key, None));
        }
        let mirror = Self::default();
        mirror.watch(tree);
        mirror
    }

    /// Has the colliders at and under a node read again.
    pub fn refresh(&self, root: &Gd<Node>) {
        let mut inbox = self.cache.watcher.inbox.borrow_mut();
        tree::walk(root, &mut |node| {
            // One that has yet to enter is heard of when it does.
            let is_inside = node.is_inside_tree();
            if is_inside {
                inbox.note(node, true);
            }
            is_inside
        });
    }

    pub fn key(&self, node: InstanceId) -> Option<Key> {
        self.colliders.key(node)
    }

    pub fn node(&self, key: &Key) -> Option<Gd<Node3D>> {
        let terrain = || self.terrains.iter().find(|terrain| terrain.has(key));
        let owner = || {
            terrain()
                .map(|terrain| terrain.node.instance_id_unchecked())
                .or_else(|| self.server.owner(key))
        };
        (self.keys.node(key)).or_else(|| Gd::try_from_instance_id(owner()?).ok())
    }

    /// A shape resource as it is now. Bodies that use the same one share it.
    pub fn shape(&mut self, shape: &Gd<Shape3D>) -> Result<Converted, String> {
        self.cache.get(shape)
    }

    /// Every viewport of the tree, of which it hears along with the colliders.
    pub fn viewports(&self) -> Vec<InstanceId> {
        self.cache.watcher.inbox.borrow().viewports.clone()
    }

    pub fn has_changes(&self) -> bool {
        self.cache.watcher.has_changes()
    }

    /// Takes in what Godot has signalled.
    pub fn take_in(&mut self, context: &mut Context) {
        let watcher = &self.cache.watcher;
        let mut nodes = std::mem::take(&mut watcher.inbox.borrow_mut().nodes);
        let edits = std::mem::take(&mut watcher.inbox.borrow_mut().terrains);
        let shapes = watcher.take_shapes();
        shapes.iter().for_each(|shape| self.cache.forget(*shape));
        let mut latest: FxHashMap<InstanceId, bool> = nodes.iter().copied().collect();
        nodes.retain_mut(|(id, is_there)| latest.remove(id).map(|last| *is_there = last).is_some());
        let look = &mut look(context.sim, &mut self.cache, context.level_root.clone());

        // Removing first frees the keys of nodes that were replaced.
        let mut present = Vec::with_capacity(nodes.len());
        for (id, is_there) in nodes {
            let node = Gd::<Node>::try_from_instance_id(id).ok().filter(|node| {
                is_there
                    && node.is_inside_tree()
                    && !node.is_queued_for_deletion()
                    && !context.hosts.contains(&id)
                    && {
                        let above = look.ancestry.above(node);
                        above.world == Some(context.world) && !above.is_left_out
                    }
            });
            if let Some(node) = node {
                present.push(node);
                continue;
            }
            self.colliders.remove(id, &mut self.keys, look.sim);
            self.links.remove(id, &mut self.keys, look.sim);
            for mut terrain in
                (self.terrains).extract_if(.., |terrain| terrain.node.instance_id_unchecked() == id)
            {
                terrain.withdraw(look.sim);
                self.keys.release(&terrain.key);
            }
        }
        for node in present {
            if let Some(collider) = Collider::of(&node) {
                let rid = if let Collider::Body(_, rid) = collider {
                    Some(rid)
                } else {
                    None
                };
                if self
                    .colliders
                    .admit(collider, &mut self.keys, context.movers, look)
                {
                    let octants = rid
                        .is_none()
                        .then(|| self.colliders.octant_points(node.instance_id(), look.sim));
                    self.server.expect(rid, octants.unwrap_or_default());
                }
            } else {
                admit_other(
                    node,
                    &mut self.terrains,
                    &mut self.links,
                    &mut self.keys,
                    look,
                );
            }
        }
        shapes
            .into_iter()
            .for_each(|shape| self.colliders.reshape(shape, look));
        for terrain in self
            .terrains
            .iter_mut()
            .filter(|terrain| terrain.node.is_instance_valid())
        {
            let own = edits
                .iter()
                .filter(|(id, _)| *id == terrain.node.instance_id_unchecked());
            let areas: Vec<Option<Aabb>> = own.map(|(_, area)| *area).collect();
            // An edit also says that its maps have changed. Only a change that names no area takes reading everything.
            match areas.iter().flatten().copied().collect::<Vec<_>>()[..] {
                [] if areas.is_empty() => {}
                [] => terrain.read(None, look.sim),
                ref named => named
                    .iter()
                    .for_each(|area| terrain.read(Some(*area), look.sim)),
            }
        }
    }

    /// Takes out the bodies that are made to move, and with `with_carried` those on movers too.
    pub fn withdraw_moving(&mut self, sim: &mut Kernel, with_carried: bool) {
        self.colliders.withdraw_moving(sim, with_carried);
    }

    /// Looks for changes that Godot does not signal: everywhere, or where it is the turn.
    pub fn poll(&mut self, sim: &mut Kernel, world: InstanceId, all: bool) {
        self.cache.poll(all);
        let look = &mut look(sim, &mut self.cache, None);
        self.colliders.poll(look, all);
        for terrain in self
            .terrains
            .iter_mut()
            .filter(|terrain| terrain.node.is_instance_valid())
        {
            terrain.poll(&look.cache.watcher, look.sim);
        }
        self.links.poll(look.sim, all);
        self.server.poll(world, &self.colliders, look, all);
    }

    /// Finds all bodies that have no node.
    pub fn search(&mut self, sim: &mut Kernel, world: InstanceId) {
        self.server.poll(
            world,
            &self.colliders,
            &mut look(sim, &mut self.cache, None),
            true,
        );
    }
}

/// Takes in a node that is no collider.
fn admit_other(
    node: Gd<Node>,
    terrains: &mut Vec<Terrain>,
    links: &mut links::Links,
    keys: &mut Keys,
    look: &mut Look,
) {
    match_class! { node.clone(),
        soft @ SoftBody3D => report::warn(&soft, "Flank leaves soft bodies out of the level"),
        spatial @ Node3D => if links::is_link(&node) {
            links.admit(spatial, keys, look.ancestry.level_root(), look.sim);
        } else if terrain::is_terrain(&node) {
            let surface = look.ancestry.surface_of(&node);
            let place = terrains.iter().position(|terrain| terrain.node == spatial).unwrap_or_else(|| {
                let key = keys.claim(&spatial, look.ancestry.level_root(), None);
                terrains.push(Terrain::new(spatial, key, surface.clone()));
                terrains.len() - 1
            });
            terrains[place].reread(surface, &look.cache.watcher, look.sim);
        },
        _ => {},
    }
}
