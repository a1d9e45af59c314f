//! The collider nodes of a level, and whose turn it is to be looked at.

use flank::{Kernel, Key};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::collider::Collider;
use super::entry::{Entry, Look};
use super::touch;
use crate::bridge::MoverLinks;
use crate::bridge::tree::{self, Keys};
use crate::nodes::FlankMover;

/// How many plain still bodies are looked at in each tick.
const BUDGET: usize = 64;
/// A grid's cells are compared once in as many ticks as it has thousands of them.
const CELLS_A_TICK: usize = 1000;

#[derive(Default)]
pub struct Colliders {
    entries: Vec<Entry>,
    places: FxHashMap<InstanceId, usize>,
    /// Those that are looked at in every tick, and the grids. Either list can hold nodes that are gone.
    lively: Vec<InstanceId>,
    grids: Vec<InstanceId>,
    /// The rigid bodies whose sleep is listened to.
    heard: FxHashSet<InstanceId>,
    /// The still body whose turn is next, and the cost of earlier turns that is not yet paid off.
    turn: usize,
    debt: usize,
    polls: usize,
}

impl Colliders {
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn key(&self, node: InstanceId) -> Option<Key> {
        Some(self.entries[*self.places.get(&node)?].key.clone())
    }

    /// The bodies of the physics server that nodes stand for.
    pub fn rids(&self) -> impl Iterator<Item = Rid> {
        self.entries
            .iter()
            .filter_map(|entry| match entry.collider {
                Collider::Body(_, rid) => Some(rid),
                _ => None,
            })
    }

    /// For a node that is a grid, a point on each of its octants.
    pub fn octant_points(&self, node: InstanceId, sim: &Kernel) -> Vec<flank::Vec3> {
        let entry = self.places.get(&node).map(|place| &self.entries[*place]);
        let points = entry.and_then(|entry| {
            let (Collider::Grid(grid), body) = (&entry.collider, sim.body(&entry.key)?) else {
                return None;
            };
            let parts = entry.cells.as_ref()?.samples(grid).into_iter();
            let points = parts.filter_map(|part| touch::point_on(body.parts.get(part)?));
            Some(points.map(|point| body.pose.to_world(point)).collect())
        });
        points.unwrap_or_default()
    }

    pub fn remove(&mut self, id: InstanceId, keys: &mut Keys, sim: &mut Kernel) {
        let Some(place) = self.places.remove(&id) else {
            return;
        };
        let mut entry = self.entries.swap_remove(place);
        entry.withdraw(sim);
        keys.release(&entry.key);
        if let Some(moved) = self.entries.get(place) {
            self.places
                .insert(moved.node.instance_id_unchecked(), place);
        }
        self.lively.retain(|other| !entry.is_lively || *other != id);
        self.grids.retain(|other| *other != id);
    }

    /// Adds a collider or reads it again. Says whether it is new.
    pub fn admit(
        &mut self,
        collider: Collider,
        keys: &mut Keys,
        movers: &MoverLinks,
        look: &mut Look,
    ) -> bool {
        let node = collider.node();
        let id = node.instance_id_unchecked();
        let place = *self.places.entry(id).or_insert(self.entries.len());
        let is_new = place == self.entries.len();
        if is_new {
            let path = look.ancestry.path(&node.clone().upcast());
            let key = keys.claim_path(&node, look.ancestry.level_root(), path);
            self.grids
                .extend(matches!(collider, Collider::Grid(_)).then_some(id));
            let is_lively = collider.is_made_to_move();
            if is_lively {
                self.listen(&collider, look);
            }
            self.entries.push(Entry::new(collider, key));
            self.set_lively(place, is_lively);
        }
        let entry = &mut self.entries[place];
        entry.carrier = movers
            .carrier(&entry.node)
            .filter(|_| !entry.collider.is_free());
        if entry.carrier.is_some() {
            entry.collider.follow_parent();
        }
        entry.reread(look);
        is_new
    }

    fn listen(&mut self, collider: &Collider, look: &Look) {
        let Some(mut rigid) = collider.rigid() else {
            return;
        };
        if self.heard.len() == self.heard.capacity() {
            self.heard.retain(|id| id.lookup_validity());
            self.heard.reserve(self.heard.len());
        }
        let id = rigid.instance_id_unchecked();
        if self.heard.insert(id) {
            (look.cache.watcher).listen(
                rigid.upcast_mut(),
                "sleeping_state_changed",
                move |inbox, _| inbox.stirred.push(id),
            );
        }
    }

    fn set_lively(&mut self, place: usize, is_lively: bool) {
        let entry = &mut self.entries[place];
        if is_lively && !std::mem::replace(&mut entry.is_lively, true) {
            self.lively.push(entry.node.instance_id_unchecked());
        }
    }

    pub fn reshape(&mut self, shape: InstanceId, look: &mut Look) {
        self.entries
            .iter_mut()
            .for_each(|entry| entry.reshape(shape, look));
    }

    /// Takes out the bodies that are made to move, and with `with_carried` those on movers too.
    pub fn withdraw_moving(&mut self, sim: &mut Kernel, with_carried: bool) {
        let moves =
            |entry: &&mut Entry| match tree::above::<FlankMover>(&entry.node.clone().upcast()) {
                Some(_) if !entry.collider.is_free() => with_carried,
                _ => entry.is_lively,
            };
        self.entries
            .iter_mut()
            .filter(moves)
            .for_each(|entry| entry.withdraw(sim));
    }

    /// Looks for changes that Godot does not signal: in every body, or in those whose turn it is.
    pub fn poll(&mut self, look: &mut Look, all: bool) {
        let stirred = std::mem::take(&mut look.cache.watcher.inbox.borrow_mut().stirred);
        for id in stirred {
            if let Some(place) = self.places.get(&id) {
                self.set_lively(*place, true);
            }
        }
        // A rigid body that sleeps waits for its turn like a still one, until it wakes.
        self.lively.retain(|id| {
            let entry = &mut self.entries[self.places[id]];
            let has_changed = entry.poll(look).1;
            let rigid = entry
                .node
                .is_instance_valid()
                .then(|| entry.collider.rigid())
                .flatten();
            entry.is_lively = has_changed || !rigid.is_some_and(|rigid| rigid.is_sleeping());
            entry.is_lively
        });
        self.debt = self.debt.saturating_sub(BUDGET);
        for _ in 0..self.entries.len() {
            if self.debt >= BUDGET && !all {
                break;
            }
            self.turn = (self.turn + 1) % self.entries.len();
            if !self.entries[self.turn].is_lively {
                let (cost, has_changed) = self.entries[self.turn].poll(look);
                self.debt += if all { 0 } else { cost };
                self.set_lively(self.turn, has_changed && cost < BUDGET);
            }
        }
        self.polls = self.polls.wrapping_add(1);
        for (number, id) in self.grids.iter().enumerate() {
            let entry = &mut self.entries[self.places[id]];
            let interval = 1 + entry
                .cells
                .as_ref()
                .map_or(0, |cells| cells.count() / CELLS_A_TICK);
            if all || self.polls.wrapping_add(number).is_multiple_of(interval) {
                entry.poll_cells(look);
            }
        }
    }
}
