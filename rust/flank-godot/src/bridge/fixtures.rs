//! Links the nodes of fixtures, such as lamps and spawn points, to the fixtures in a simulation.

use flank::{Command, CommandError, Fixture, Kernel, Key, Mount};
use godot::obj::{Bounds, bounds};
use godot::prelude::*;

use super::links::{Link, LinkTable, Row};
use super::{Bridge, Carrier, MoverLinks, bridges};
use crate::convert::split;
use crate::report;

/// Finds the key of another fixture's node.
pub type FixtureKeys<'a> = &'a dyn Fn(&Gd<Node3D>) -> Option<Key>;

/// A node that stands for a fixture.
#[allow(unused_variables)]
pub trait FixtureNode: Inherits<Node3D> + Bounds<Declarer = bounds::DeclUser> {
    /// Whether the tuning of other nodes has its key, as a guard's has that of his route.
    const IS_NAMED_BY_OTHERS: bool = false;
    /// Whether a mover above it carries it.
    const CAN_RIDE: bool = false;
    /// Whether it has a [`show`](Self::show).
    const IS_SHOWN: bool = false;
    /// Whether it depends on something of which Godot gives no notice. One such node is built again in each tick,
    /// and each is asked whether it [is visible](Self::is_visible).
    const IS_POLLED: bool = false;

    /// What it must do before it is built, with nothing borrowed.
    const PREPARE: Option<Prepare> = None;

    fn fixture(&self, keys: FixtureKeys) -> Fixture;

    fn is_visible(&self) -> bool {
        true
    }

    /// Whether the simulation has a fixture as it was built, apart from where riding has taken it.
    fn is_known(sim: &Kernel, key: &Key, built: &Fixture, is_mounted: bool) -> bool {
        sim.fixture(key) == Some(built)
    }

    /// Has the node show its state, with nothing borrowed. A frame gives the ticks by which it trails the simulation.
    fn show(this: Gd<Self>, bridge: &Bridge, key: &Key, delay: Option<f32>) {}

    /// Forgets what it has shown, as it leaves the tree.
    fn forget(&mut self) {}
}

pub type Prepare = fn(Gd<Node3D>, &Bridge);
type Show = fn(Gd<Node3D>, &Bridge, &Key, Option<f32>);

/// A [`FixtureNode`]'s functions, for a node whose class is not known.
struct FixtureClass {
    is_named_by_others: bool,
    can_ride: bool,
    fixture: fn(&Gd<Node3D>, FixtureKeys) -> Fixture,
    is_known: fn(&Kernel, &Key, &Fixture, bool) -> bool,
    is_visible: Option<fn(&Gd<Node3D>) -> bool>,
    show: Option<Show>,
    prepare: Option<Prepare>,
}

impl FixtureClass {
    const fn of<N: FixtureNode>() -> Self {
        let is_visible: fn(&Gd<Node3D>) -> bool =
            |node| node.clone().cast::<N>().bind().is_visible();
        let show: Show = |node, bridge, key, delay| N::show(node.cast(), bridge, key, delay);
        Self {
            is_named_by_others: N::IS_NAMED_BY_OTHERS,
            can_ride: N::CAN_RIDE,
            prepare: N::PREPARE,
            fixture: |node, keys| node.clone().cast::<N>().bind().fixture(keys),
            is_known: N::is_known,
            is_visible: if N::IS_POLLED { Some(is_visible) } else { None },
            show: if N::IS_SHOWN { Some(show) } else { None },
        }
    }
}

pub struct FixtureState {
    class: &'static FixtureClass,
    /// Whether a node that is polled was visible when it was last built.
    was_visible: Option<bool>,
    /// Why it was last refused, so that this is said once.
    problem: Option<CommandError>,
    carrier: Option<Carrier>,
}

impl Link<Node3D, FixtureState> {
    /// Where its node is, in the space of its mover if it has one.
    fn transform(&self) -> Transform3D {
        match &self.state.carrier {
            Some(carrier) => carrier.offset_of(&self.node),
            None => self.node.get_global_transform(),
        }
    }

    fn is_visible(&self) -> Option<bool> {
        self.state
            .class
            .is_visible
            .map(|is_visible| is_visible(&self.node))
    }

    fn send(&mut self, fixture: Fixture, sim: &mut Kernel, movers: &MoverLinks) {
        self.state.was_visible = self.is_visible();
        if self.state.class.can_ride {
            self.state.carrier = movers.carrier(&self.node);
        }
        let transform = self.transform();
        self.mark_current(transform);
        let mount = self
            .state
            .carrier
            .as_ref()
            .map(|carrier| carrier.mount(split(transform).0));
        let problem = self.send_changes(fixture, mount, sim).err();
        if let Some(new) = problem.as_ref().filter(|_| problem != self.state.problem) {
            report::error(&self.node, new);
        }
        self.state.problem = problem;
    }

    /// Gives the simulation whatever it lacks of a fixture and its mount.
    fn send_changes(
        &self,
        fixture: Fixture,
        mount: Option<Mount>,
        sim: &mut Kernel,
    ) -> Result<(), CommandError> {
        let Some(key) = &self.key else { return Ok(()) };
        if mount.is_none() && sim.fixture_mount(key).is_some() {
            sim.apply(Command::MountFixture(key.clone(), None))?;
        }
        if !(self.state.class.is_known)(sim, key, &fixture, mount.is_some()) {
            sim.apply(Command::SetFixture(key.clone(), Some(fixture)))?;
        }
        if sim.fixture_mount(key) != mount.as_ref() {
            sim.apply(Command::MountFixture(key.clone(), mount))?;
        }
        Ok(())
    }
}

pub type FixtureLinks = LinkTable<Node3D, FixtureState>;

impl FixtureLinks {
    pub fn add<N: FixtureNode>(&mut self, node: Gd<N>) {
        let state = FixtureState {
            class: &const { FixtureClass::of::<N>() },
            was_visible: None,
            problem: None,
            carrier: None,
        };
        self.insert(node.upcast(), state);
    }

    pub fn remove(&mut self, node: &Gd<Node3D>, sim: &mut Kernel) {
        let Some(link) = self.unlink(node) else {
            return;
        };
        if link.state.class.is_named_by_others {
            self.touch_all();
        }
        if let Some(key) = link.key {
            // It is gone already if the simulation refused it.
            let _ = sim.apply(Command::SetFixture(key, None));
        }
    }

    /// Tells the simulation of fixtures that are new, retuned or moved. Says whether a new one is named by other nodes.
    pub fn take_in(
        &mut self,
        sim: &mut Kernel,
        level_root: Option<&Gd<Node>>,
        movers: &MoverLinks,
    ) -> bool {
        let new = self.claim_keys(level_root);
        let has_new_names = new
            .into_iter()
            .any(|row: Row| self[row].state.class.is_named_by_others);
        if has_new_names {
            self.touch_all();
        }
        for row in self.take_due() {
            let link = &self[row];
            if !link.is_current(link.transform()) {
                let fixture = (link.state.class.fixture)(&link.node, &|other| self.key(other));
                self[row].send(fixture, sim, movers);
            }
        }
        has_new_names
    }

    /// Has the polled nodes built again that were hidden or shown, and the one whose turn it is.
    pub fn poll(&mut self, turn: usize) {
        let polled = || self.links().filter(|link| link.state.was_visible.is_some());
        let turn = turn % polled().count().max(1);
        let outdated = polled()
            .enumerate()
            .filter(|(place, link)| *place == turn || link.is_visible() != link.state.was_visible);
        for node in outdated
            .map(|(_, link)| link.node.clone())
            .collect::<Vec<_>>()
        {
            self.touch(&node);
        }
    }
}

impl Bridge {
    /// The key of a fixture's node, in whichever world has it.
    pub fn fixture_key(node: &Gd<Node3D>) -> Option<Key> {
        bridges()
            .iter()
            .find_map(|bridge| bridge.fixtures.borrow().key(node))
    }

    pub(super) fn prepare_fixtures(&self) {
        let fixtures = self.fixtures.borrow();
        let links = fixtures.links().take_while(|_| fixtures.has_due());
        let due: Vec<_> = links
            .filter_map(|link| Some((link.state.class.prepare?, link.node.clone())))
            .collect();
        drop(fixtures);
        for (prepare, node) in due {
            prepare(node, self);
        }
    }

    /// Has the fixtures' nodes show their state. A frame gives the ticks by which it trails the simulation.
    pub fn show_fixtures(&self, delay: Option<f32>) {
        let shown = |link: &Link<Node3D, FixtureState>| {
            Some((link.state.class.show?, link.node.clone(), link.key.clone()?))
        };
        let shown: Vec<_> = self.fixtures.borrow().links().filter_map(shown).collect();
        for (show, node, key) in shown {
            // A signal's handler can have freed it meanwhile.
            if node.is_instance_valid() && node.is_inside_tree() {
                show(node, self, &key, delay);
            }
        }
    }
}
