//! Keeps the simulation's lamps, zones, routes and crowds in step with their nodes, and shows them.

use flank::ai::Light;
use flank::gear::{Panel, Pickup};
use flank::prelude::*;
use flank::stealth::{CrowdDefinition, Route, Schedule};
use flank::{Command, Fixture, Kernel, Key};
use godot::prelude::*;

use super::movers::{Carrier, MoverLinks};
use super::riders::{self, Displacement};
use super::signals::emit;
use super::tree::{Keys, same_bits};
use super::{Stage, stages};
use crate::convert::{ToEngine, split};
use crate::events::Handle;
use crate::gear::FlankBreakable;
use crate::report;
use crate::stealth::events::FlankIncident;
use crate::stealth::{FlankCrowd, FlankLight, entry_of};

/// Finds the key of another fixture's node.
pub type FixtureKeys<'a> = &'a dyn Fn(&Gd<Node3D>) -> Option<Key>;
pub type Build = fn(&Gd<Node3D>, FixtureKeys) -> Fixture;

struct FixtureLink {
    node: Gd<Node3D>,
    build: Build,
    key: Option<Key>,
    /// `None` when it must be built again.
    seen: Option<Transform3D>,
    /// Whether a lamp was last shown to shine, or a pickup to be there.
    is_lit: Option<bool>,
    /// Whether a lamp's light was visible when it was last built.
    is_shown: Option<bool>,
    /// Why it was last refused, so that this is said once.
    problem: Option<flank::CommandError>,
    /// The mover that a breakable or a pickup rides.
    carrier: Option<Carrier>,
    displacement: Option<Displacement>,
}

impl FixtureLink {
    /// Where its node is, in the space of its mover if it has one.
    fn transform(&self) -> Transform3D {
        self.carrier.as_ref().map_or_else(
            || self.node.get_global_transform(),
            |carrier| carrier.offset_of(&self.node),
        )
    }

    fn lamp_is_shown(&self) -> Option<bool> {
        Some(
            self.node
                .clone()
                .try_cast::<FlankLight>()
                .ok()?
                .bind()
                .is_shown(),
        )
    }

    fn send(&mut self, mut fixture: Fixture, sim: &mut Kernel, movers: &MoverLinks) {
        self.is_shown = self.lamp_is_shown();
        self.carrier = riders::can_ride(&fixture)
            .then(|| movers.carrier(&self.node))
            .flatten();
        let transform = self.transform();
        self.seen = Some(transform);
        self.displacement = self
            .displacement
            .filter(|shown| self.carrier.is_none() && shown.written == transform.origin);
        if let Some((pickup, shown)) = fixture.get_mut::<Pickup>().zip(self.displacement) {
            pickup.position = shown.home;
        }
        let Some(key) = &self.key else { return };
        let mount = self
            .carrier
            .as_ref()
            .map(|carrier| carrier.mount(split(transform).0));
        let problem = riders::send(sim, key, fixture, mount).err();
        if let Some(new) = problem.as_ref().filter(|_| problem != self.problem) {
            report::error(&self.node, new);
        }
        self.problem = problem;
    }
}

#[derive(Default)]
pub struct FixtureLinks {
    links: Vec<FixtureLink>,
    keys: Keys,
    /// Godot does not say when a light's range or energy changes, so each poll builds one fixture again.
    turn: usize,
}

impl FixtureLinks {
    pub fn nodes(&self) -> impl Iterator<Item = Gd<Node>> {
        self.links.iter().map(|link| link.node.clone().upcast())
    }

    pub fn add(&mut self, node: Gd<Node3D>, build: Build) {
        self.links.push(FixtureLink {
            node,
            build,
            key: None,
            seen: None,
            is_lit: None,
            is_shown: None,
            problem: None,
            carrier: None,
            displacement: None,
        });
    }

    pub fn remove(&mut self, node: &Gd<Node3D>, sim: &mut Kernel) {
        let place = self.links.iter().position(|link| link.node == *node);
        if let Some(key) = place.and_then(|place| self.links.remove(place).key) {
            self.keys.release(&key);
            let _ = sim.apply(Command::SetFixture(key, None));
        }
    }

    pub fn touch(&mut self, node: Option<&Gd<Node3D>>) {
        self.links
            .iter_mut()
            .filter(|link| node.is_none_or(|node| link.node == *node))
            .for_each(|link| link.seen = None);
    }

    pub fn key(&self, node: &Gd<Node3D>) -> Option<Key> {
        self.links
            .iter()
            .find(|link| link.node == *node)?
            .key
            .clone()
    }

    pub fn node(&self, key: &Key) -> Option<Gd<Node3D>> {
        self.keys.node(key)
    }

    /// Gives new nodes their keys. Says whether one of them is a route or a schedule, which guards may be waiting for.
    pub fn take_in(
        &mut self,
        sim: &mut Kernel,
        level_root: Option<&Gd<Node>>,
        movers: &MoverLinks,
    ) -> bool {
        let mut has_list = false;
        for link in self.links.iter_mut().filter(|link| link.key.is_none()) {
            link.key = Some(self.keys.claim(&link.node, level_root, None));
            let fixture = (link.build)(&link.node, &|_| None);
            has_list |= fixture.is::<Route>() || fixture.is::<Schedule>();
        }
        if has_list {
            self.touch(None);
        }
        self.update(sim, false, movers);
        has_list
    }

    pub fn poll(&mut self, sim: &mut Kernel, everything: bool, movers: &MoverLinks) {
        self.turn = (self.turn + 1) % self.links.len().max(1);
        if everything {
            self.touch(None);
        } else if let Some(link) = self.links.get_mut(self.turn) {
            link.seen = None;
        }
        self.update(sim, true, movers);
    }

    fn update(&mut self, sim: &mut Kernel, looks_for_moves: bool, movers: &MoverLinks) {
        for place in 0..self.links.len() {
            let link = &self.links[place];
            let is_same = |seen| {
                !looks_for_moves
                    || (same_bits(seen, link.transform())
                        && link
                            .is_shown
                            .is_none_or(|was| link.lamp_is_shown() == Some(was)))
            };
            if link.key.is_none() || link.seen.is_some_and(is_same) {
                continue;
            }
            let fixture = (link.build)(&link.node, &|other| self.key(other));
            self.links[place].send(fixture, sim, movers);
        }
    }

    fn note_displacement(&mut self, node: &Gd<Node3D>, displacement: Displacement) {
        if let Some(link) = self.links.iter_mut().find(|link| link.node == *node) {
            link.displacement = Some(displacement);
        }
    }
}

impl Stage {
    /// The key of a route or a schedule, in whichever world has it.
    pub fn fixture_key(node: &Gd<Node3D>) -> Option<Key> {
        stages()
            .iter()
            .find_map(|stage| stage.fixtures.borrow().key(node))
    }

    /// Shows lamps, panels and pickups as they are, and with a delay draws the crowds.
    pub fn show_fixtures(&self, delay: Option<f32>) {
        let (mut switched, mut canvases) = (Vec::new(), Vec::new());
        let (mut panels, mut pickups) = (Vec::new(), Vec::new());
        let mut displaced = Vec::new();
        {
            let (sim, mut fixtures) = (self.sim.borrow(), self.fixtures.borrow_mut());
            for FixtureLink {
                node,
                key,
                is_lit,
                displacement,
                ..
            } in &mut fixtures.links
            {
                let Some(key) = key else { continue };
                match (sim.fixture(key), delay) {
                    (Some(fixture), _) if fixture.is::<Light>() => {
                        let now = sim.is_light_on(key);
                        let before = std::mem::replace(is_lit, now);
                        switched.extend((before != now).then(|| {
                            (
                                Handle::of(Some(&*node)),
                                now == Some(true),
                                before.is_some(),
                            )
                        }));
                    }
                    (Some(fixture), _) if fixture.is::<Panel>() => {
                        let both = node
                            .clone()
                            .try_cast::<FlankBreakable>()
                            .ok()
                            .zip(sim.panel(key));
                        let stale = both.filter(|(node, (panel, ruin))| {
                            node.bind().place_solid(panel.pose);
                            !node.bind().shows(panel, ruin)
                        });
                        panels.extend(
                            stale.map(|(node, (panel, ruin))| (node, panel.clone(), ruin.clone())),
                        );
                    }
                    (Some(fixture), _) if fixture.is::<Pickup>() => {
                        let delay = delay.unwrap_or(self.view_delay());
                        let next = Displacement::next(*displacement, node, &sim, key, delay);
                        displaced.extend(next.map(|next| (node.clone(), next)));
                        let is_there = sim.pickup(key).is_some();
                        pickups.extend(
                            (is_lit.replace(is_there).unwrap_or(true) != is_there)
                                .then(|| (node.clone(), is_there)),
                        );
                    }
                    (Some(fixture), Some(delay)) if fixture.is::<CrowdDefinition>() => {
                        let crowd = node.clone().try_cast::<FlankCrowd>().ok();
                        canvases.extend(crowd.and_then(|crowd| {
                            Some((crowd.clone(), crowd.bind().draw(&sim, key, delay)?))
                        }));
                    }
                    _ => {}
                }
            }
        }
        for (node, panel, ruin) in panels
            .into_iter()
            .filter(|(node, ..)| node.is_instance_valid())
        {
            FlankBreakable::show(node, panel, ruin);
        }
        for (mut node, is_there) in pickups
            .into_iter()
            .filter(|(node, _)| node.is_instance_valid())
        {
            node.set_visible(is_there);
        }
        for (mut node, mut displacement) in displaced
            .into_iter()
            .filter(|(node, _)| node.is_instance_valid() && node.is_inside_tree())
        {
            node.set_global_position(displacement.target.engine());
            displacement.written = node.get_global_position();
            self.fixtures
                .borrow_mut()
                .note_displacement(&node, displacement);
        }
        canvases
            .iter()
            .for_each(|(crowd, canvas)| FlankCrowd::attach(crowd, canvas));
        for (lamp, is_on, is_news) in switched {
            if let Some(lamp) = lamp.get() {
                FlankLight::show_source(&lamp, is_on, is_news);
            }
            if let Some(node) = lamp
                .get::<Node3D>()
                .filter(|node| is_news && node.is_inside_tree())
            {
                emit(lamp, "switched", || {
                    [FlankIncident::of(
                        (StringName::default(), node.get_global_position(), 0, is_on),
                        (Handle::default(), lamp),
                    )
                    .to_variant()]
                });
            }
        }
    }

    /// What cannot work in the stealth of this level, with the node that it is about.
    pub fn concerns(&self) -> Vec<(Gd<Node3D>, &'static str)> {
        let concerns = self.sim.borrow_mut().review();
        let nodes = concerns.into_iter().filter_map(|concern| {
            let node = self
                .fixtures
                .borrow()
                .node(&concern.key)
                .or_else(|| self.keyed_actor(Some(&concern.key)).get())
                .or_else(|| self.mirror.borrow().node(&concern.key))?;
            Some((
                concern
                    .entry
                    .and_then(|entry| entry_of(&node, entry))
                    .unwrap_or(node),
                concern.problem,
            ))
        });
        nodes.collect()
    }

    pub(super) fn warn_of_concerns(&self) {
        self.concerns()
            .iter()
            .for_each(|(node, problem)| report::warn(node, problem));
    }
}
