//! Finds the bodies that are made through `PhysicsServer3D`, with no node, as terrain addons make them.
//!
//! The server lists none, and logs an error when it is asked about one that was freed. So new bodies are
//! found by a query that covers the world and ignores the known ones, and a known one is only read just
//! after a query has met it.

use flank::{Kernel, Key, Vec3};
use godot::classes::{
    CollisionObject3D, CsgShape3D, GridMap, PhysicsDirectSpaceState3D, SoftBody3D,
};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::colliders::Colliders;
use super::entry::Look;
use super::server_body::{Probes, ServerBody, ServerShapes};
use super::terrain;
use super::touch::{Probe, Touched};
use crate::bridge::plugins::solid_fixture;
use crate::nodes::FlankActor;

/// It holds the whole world, from its middle.
const EVERYWHERE: f32 = 180_000.0;
/// The most results of one query. Each triangle is one, so a single mesh can fill them.
const RESULTS: usize = 32;
/// A search takes about as long as looking at one collider for each of this many bodies.
const SEARCH_SHARE: usize = 32;
/// In a tick, the mirror spends about as much on this as on looking at so many colliders.
const BUDGET: usize = 32;
/// The ticks from one search to the next, in a small level. They are counted, so that every run finds a body in the same tick.
const INTERVAL: usize = 4;
/// The most known bodies that are looked at in a tick, besides those that have moved.
const TURNS: usize = 8;
/// The most queries of one search in a running game, times the bodies that each must ignore.
const LONGEST_SEARCH: usize = 30_000;

#[derive(Default)]
pub struct ServerBodies {
    bodies: Vec<ServerBody>,
    shapes: ServerShapes,
    /// The bodies that are no part of the level, or that nodes stand for, each with its owner.
    others: FxHashMap<u64, Option<InstanceId>>,
    /// What the search ignores, and whether it has yet to be told.
    ignored: Array<Rid>,
    is_told: bool,
    probes: Option<(Probe, Probes)>,
    /// Points on the bodies of grids, which are quicker to find one by one.
    hints: Vec<Vec3>,
    /// The ticks since the last search.
    waited: usize,
    is_due: bool,
    /// Whether nodes were taken in for this tick, which has then done enough.
    is_busy: bool,
    turn: usize,
}

/// Whether the mirror has a body from its node, or leaves it out on purpose.
fn is_accounted_for(touched: &Touched, look: &mut Look) -> bool {
    let Some(node) = touched
        .owner
        .clone()
        .and_then(|owner| owner.try_cast::<Node>().ok())
    else {
        return false;
    };
    match_class! { node.clone(),
        object @ CollisionObject3D => object.get_rid() == touched.body,
        _ @ GridMap => true,
        _ @ CsgShape3D => true,
        _ @ SoftBody3D => true,
        _ @ FlankActor => true,

        _ => terrain::is_terrain(&node) || solid_fixture(&node).is_some() || (node.is_inside_tree() && look.ancestry.above(&node).is_left_out),
    }
}

impl ServerBodies {
    /// The node that a body belongs to.
    pub fn owner(&self, key: &Key) -> Option<InstanceId> {
        self.bodies.iter().find(|body| body.key == *key)?.owner
    }

    /// Spares the search the body of a node, or those that are at some points.
    pub fn expect(&mut self, body: Option<Rid>, points: Vec<Vec3>) {
        body.inspect(|body| self.ignored.push(*body));
        self.hints.extend(points);
        (self.is_told, self.is_busy) = (false, true);
    }

    /// With `all` it finds every new body, and looks at every known one.
    pub fn poll(&mut self, world: InstanceId, colliders: &Colliders, look: &mut Look, all: bool) {
        let pause = self.ignored.len() / (SEARCH_SHARE * BUDGET);
        let is_busy = std::mem::take(&mut self.is_busy) && pause > 0;
        self.waited += 1;
        self.is_due |= all || self.waited >= (pause + INTERVAL) * if is_busy { 2 } else { 1 };
        if !self.is_due && self.bodies.is_empty() {
            return;
        }
        let Some(mut space) = super::touch::space_of(world) else {
            return;
        };
        let (mut everywhere, mut probes) = self
            .probes
            .take()
            .unwrap_or_else(|| (Probe::new(EVERYWHERE), Probes::new()));
        let lost = self.look_at_known(&mut probes, &mut space, look, all);
        if !lost.is_empty()
            || self.ignored.len()
                > 2 * (colliders.count() + self.bodies.len() + self.others.len()) + 64
        {
            self.list_ignored(colliders);
        }
        if self.is_due || !lost.is_empty() {
            for point in std::mem::take(&mut self.hints) {
                let touched = probes.near.touch(&mut space, point, 4);
                let owned = touched
                    .iter()
                    .filter(|touched| is_accounted_for(touched, look));
                owned.for_each(|touched| self.note_other(touched));
            }
            self.search(&mut everywhere, &mut probes, &mut space, lost, look, all);
            self.waited = 0;
        }
        self.probes = Some((everywhere, probes));
    }

    /// Returns the bodies that are no longer where they were.
    fn look_at_known(
        &mut self,
        probes: &mut Probes,
        space: &mut Gd<PhysicsDirectSpaceState3D>,
        look: &mut Look,
        all: bool,
    ) -> Vec<ServerBody> {
        let count = self.bodies.len().max(1);
        self.turn = (self.turn + TURNS) % count;
        let mut turns = (self.turn..).map(|at| all || at % count < TURNS);
        let is_lost = |body: &mut ServerBody| {
            let is_due = turns.next() == Some(true) || body.is_lively;
            let is_there = is_due && body.is_there(probes, space) && !body.has_teleported(look);
            if is_there {
                body.read(&mut self.shapes, probes, space, look);
            }
            is_due && !is_there
        };
        self.bodies.extract_if(.., is_lost).collect()
    }

    fn list_ignored(&mut self, colliders: &Colliders) {
        self.others
            .retain(|_, owner| owner.is_some_and(InstanceId::lookup_validity));
        let others = self.others.keys().map(|id| Rid::new(*id));
        self.ignored = colliders
            .rids()
            .chain(others)
            .chain(self.bodies.iter().map(|body| body.rid))
            .collect();
        self.is_told = false;
    }

    fn note_other(&mut self, touched: &Touched) {
        let owner = touched.owner.as_ref().map(Gd::instance_id);
        if self.others.insert(touched.body.to_u64(), owner).is_none() {
            self.ignored.push(touched.body);
            self.is_told = false;
        }
    }

    /// A body that was lost keeps its key if it is found again nearby, and is otherwise gone.
    fn search(
        &mut self,
        everywhere: &mut Probe,
        probes: &mut Probes,
        space: &mut Gd<PhysicsDirectSpaceState3D>,
        mut lost: Vec<ServerBody>,
        look: &mut Look,
        all: bool,
    ) {
        let mut spent = 0;
        self.is_due = true;
        while self.is_due && (all || !lost.is_empty() || spent < LONGEST_SEARCH) {
            if !std::mem::replace(&mut self.is_told, true) {
                everywhere.ignore(&self.ignored);
            }
            let mut touched = everywhere.touch(space, Vec3::ZERO, RESULTS);
            let is_full = touched.len() == RESULTS;
            let known = self.ignored.len();
            spent += known + 1000;
            touched.sort_by_key(|touched| touched.body.to_u64());
            touched.dedup_by_key(|touched| touched.body);
            for touched in &touched {
                if is_accounted_for(touched, look) {
                    self.note_other(touched);
                    continue;
                }
                let again = lost.iter().position(|body| body.rid == touched.body);
                let mut known = again.map(|at| lost.swap_remove(at));
                if let Some(body) = known.take_if(|body| body.has_teleported(look)) {
                    body.withdraw(look.sim);
                }
                let mut body = known.unwrap_or_else(|| ServerBody::new(touched, look));
                body.read(&mut self.shapes, probes, space, look);
                self.ignored.push(body.rid);
                self.is_told = false;
                self.bodies.push(body);
            }
            self.is_due = is_full && self.ignored.len() > known;
        }
        lost.iter().for_each(|body| body.withdraw(look.sim));
    }
}

/// A key that no body has.
pub fn free_key(name: &str, sim: &Kernel) -> Key {
    crate::bridge::tree::first_free(name, 1, |key| sim.body(&key.into()).is_some())
        .0
        .into()
}
