//! Keeps the simulation's level the same as Godot's collision.
//!
//! Godot signals nodes that come and go, and shapes that change. It has no signal for a pose, a
//! layer or a disabled shape, so those are polled: lively bodies each tick, and the rest in turns.

mod collider;
mod shapes;
mod watcher;

use std::collections::HashMap;

use flank::{BodyDefinition, Command, Key, Mount, Pose, Sim};
use godot::prelude::*;

use crate::convert::split;
use crate::nodes::{FlankActor, FlankMover};
use crate::report;
use crate::stage::tree::{self, Keys};
use crate::stage::{Carrier, MoverLinks};
use collider::Collider;
use watcher::ShapeCache;

/// How many plain still bodies are looked at in each tick.
const BUDGET: usize = 64;

/// What a body was last mirrored from, its pose aside.
#[derive(PartialEq)]
struct Form {
    layers: u32,
    fingerprint: u64,
    mount: Option<Mount>,
}

struct Entry {
    collider: Collider,
    node: Gd<Node3D>,
    key: Key,
    carrier: Option<Carrier>,
    form: Option<Form>,
    /// The transform that was last seen, and the scale and shear that are baked into the shapes.
    seen: Transform3D,
    inner: Transform3D,
    shapes: Vec<InstanceId>,
    is_lively: bool,
    is_mirrored: bool,
}

/// What the mirror needs to know of its stage.
pub struct Context<'a> {
    pub sim: &'a mut Sim,
    pub world: InstanceId,
    pub level_root: Option<Gd<Node>>,
    pub movers: &'a MoverLinks,
    /// The bodies that actors live under.
    pub hosts: &'a [InstanceId],
}

#[derive(Default)]
pub struct Mirror {
    entries: Vec<Entry>,
    places: HashMap<InstanceId, usize>,
    keys: Keys,
    cache: ShapeCache,
    /// The still body whose turn is next, and the cost of earlier turns that is not yet paid off.
    turn: usize,
    debt: usize,
}

impl Mirror {
    /// Follows a tree from now on.
    pub fn watch(&self, tree: &mut Gd<SceneTree>) {
        tree.connect("node_added", &self.cache.watcher.callable("on_node"));
        tree.connect(
            "node_removed",
            &self.cache.watcher.callable("on_node_removed"),
        );
    }

    /// Has the colliders at and under a node read again.
    pub fn refresh(&self, root: &Gd<Node>) {
        let watcher = self.cache.watcher.bind();
        tree::walk(root, &mut |node| {
            watcher.on_node(node.clone());
            true
        });
    }

    pub fn key(&self, node: InstanceId) -> Option<Key> {
        Some(self.entries[*self.places.get(&node)?].key.clone())
    }

    pub fn node(&self, key: &Key) -> Option<Gd<Node3D>> {
        self.keys.node(key)
    }

    /// Takes in what Godot has signalled.
    pub fn take_in(&mut self, context: &mut Context) {
        let inbox = self.cache.watcher.bind().inbox.take();
        inbox
            .shapes
            .iter()
            .for_each(|shape| self.cache.forget(*shape));
        let reshaped = self.entries.iter().filter(|entry| {
            inbox
                .shapes
                .iter()
                .any(|shape| entry.shapes.contains(shape))
        });
        let mut news: Vec<_> = reshaped
            .map(|entry| (entry.node.instance_id_unchecked(), true))
            .chain(inbox.nodes)
            .collect();
        let mut latest: HashMap<InstanceId, bool> = news.iter().copied().collect();
        news.retain_mut(|(id, is_there)| latest.remove(id).map(|last| *is_there = last).is_some());
        // Removing first frees the keys of nodes that were replaced.
        let colliders: Vec<_> = news
            .into_iter()
            .filter_map(|(id, is_there)| self.belonging(id, is_there, context))
            .collect();
        colliders
            .into_iter()
            .for_each(|collider| self.admit(collider, context));
    }

    /// Takes out the bodies that are made to move.
    pub fn withdraw_moving(&mut self, sim: &mut Sim) {
        let moves = |entry: &&mut Entry| {
            entry.is_lively || tree::above::<FlankMover>(&entry.node.clone().upcast()).is_some()
        };
        self.entries
            .iter_mut()
            .filter(moves)
            .for_each(|entry| entry.withdraw(sim));
    }

    pub fn has_news(&self) -> bool {
        let watcher = self.cache.watcher.bind();
        let inbox = watcher.inbox.borrow();
        !inbox.nodes.is_empty() || !inbox.shapes.is_empty()
    }

    /// The collider of a node that is part of the level. Any other is removed.
    fn belonging(
        &mut self,
        id: InstanceId,
        is_there: bool,
        context: &mut Context,
    ) -> Option<Collider> {
        let node = Gd::<Node3D>::try_from_instance_id(id)
            .ok()
            .filter(|node| is_there && tree::world_of(node) == Some(context.world))
            .map(Gd::upcast::<Node>);
        let node = node.filter(|node| {
            !context.hosts.contains(&id)
                && !tree::is_doomed(node)
                && tree::above::<FlankActor>(node).is_none()
        });
        if let Some(soft) = node.as_ref().filter(|node| node.is_class("SoftBody3D")) {
            report::warn(soft, "Flank leaves soft bodies out of the level");
        }
        let collider = node.as_ref().and_then(Collider::of);
        if collider.is_none()
            && let Some(place) = self.places.remove(&id)
        {
            let mut entry = self.entries.swap_remove(place);
            entry.withdraw(context.sim);
            self.keys.release(&entry.key);
            if let Some(moved) = self.entries.get(place) {
                self.places
                    .insert(moved.node.instance_id_unchecked(), place);
            }
        }
        collider
    }

    fn admit(&mut self, collider: Collider, context: &mut Context) {
        let node = collider.node();
        let place = *self
            .places
            .entry(node.instance_id())
            .or_insert(self.entries.len());
        if place == self.entries.len() {
            self.entries.push(Entry {
                key: self.keys.claim(&node, context.level_root.as_ref(), None),
                is_lively: collider.is_lively(),
                collider,
                node,
                carrier: None,
                form: None,
                seen: Transform3D::IDENTITY,
                inner: Transform3D::IDENTITY,
                shapes: Vec::new(),
                is_mirrored: false,
            });
        }
        let entry = &mut self.entries[place];
        entry.carrier = context
            .movers
            .carrier(&entry.node)
            .filter(|_| !entry.collider.is_free());
        if entry.carrier.is_some() {
            entry.collider.follow_parent();
        }
        entry.form = None;
        entry.collider.catch_up();
        entry.poll(context.sim, &mut self.cache);
    }

    /// Looks for changes that Godot does not signal: in every body, or in those whose turn it is.
    pub fn poll(&mut self, sim: &mut Sim, all: bool) {
        for entry in self
            .entries
            .iter_mut()
            .filter(|entry| all || entry.is_lively)
        {
            entry.poll(sim, &mut self.cache);
        }
        self.debt = self.debt.saturating_sub(BUDGET);
        for _ in 0..self.entries.len() {
            if all || self.debt >= BUDGET {
                break;
            }
            self.turn = (self.turn + 1) % self.entries.len();
            let entry = &mut self.entries[self.turn];
            if !entry.is_lively {
                self.debt += entry.poll(sim, &mut self.cache);
            }
        }
    }
}

impl Entry {
    /// Returns what looking cost.
    fn poll(&mut self, sim: &mut Sim, cache: &mut ShapeCache) -> usize {
        if !self.node.is_instance_valid() {
            self.withdraw(sim);
            return 1;
        }
        let layers = self.collider.layers();
        let (fingerprint, cost) = if layers == 0 {
            (0, 1)
        } else {
            self.collider.fingerprint()
        };
        let transform = self.carrier.as_ref().map_or_else(
            || self.node.get_global_transform(),
            |carrier| carrier.offset_of(&self.node),
        );
        let is_same = |form: &Form| form.layers == layers && form.fingerprint == fingerprint;
        if self.form.as_ref().is_some_and(is_same) && tree::same_bits(transform, self.seen) {
            return cost;
        }
        self.is_lively |= self.form.is_some() && cost < BUDGET;
        let (pose, inner) = split(transform);
        let form = Form {
            layers,
            fingerprint,
            mount: self.carrier.as_ref().map(|carrier| carrier.mount(pose)),
        };
        let is_rescaled =
            (0..3).any(|row| (inner.basis.rows[row] - self.inner.basis.rows[row]).length() > 1e-3);
        let command = if self.is_mirrored && self.form.as_ref() == Some(&form) && !is_rescaled {
            Some(Command::PlaceBody(self.key.clone(), pose))
        } else {
            self.inner = inner;
            self.rebuild(&form, pose, cache)
        };
        let was_refused = !self.is_mirrored && self.form.as_ref() == Some(&form);
        (self.seen, self.form) = (transform, Some(form));
        match command.map(|command| sim.apply(command)) {
            Some(Ok(())) => self.is_mirrored = true,
            outcome => {
                if let Some(Err(error)) = outcome.filter(|_| !was_refused) {
                    report::warn(
                        &self.node,
                        format!("Flank leaves this collider out of the level, because {error}"),
                    );
                }
                self.withdraw(sim);
            }
        }
        cost
    }

    fn rebuild(&mut self, form: &Form, pose: Pose, cache: &mut ShapeCache) -> Option<Command> {
        let parts = if form.layers == 0 {
            Vec::new()
        } else {
            self.collider.parts(self.inner, cache)
        };
        self.shapes = std::mem::take(&mut cache.asked);
        let mut body = BodyDefinition::of_parts(parts, pose);
        (body.layers, body.mount) = (form.layers, form.mount.clone());
        (!body.parts.is_empty()).then(|| Command::SetBody(self.key.clone(), Some(body)))
    }

    fn withdraw(&mut self, sim: &mut Sim) {
        if std::mem::take(&mut self.is_mirrored) {
            // It is there, so this cannot fail.
            let _ = sim.apply(Command::SetBody(self.key.clone(), None));
        }
    }
}
