//! Zones, containers and exits.

use flank::Fixture;
use flank::prelude::*;
use flank::stealth::{Area, Container, Exit};
use godot::prelude::*;

use crate::bridge::{FixtureKeys, tree};
use crate::convert::ToSim;
use crate::nodes::fixture::FixtureLink;

flank_class! {
    /// A box in which only the disguises that list its name belong. Its origin is the middle of its floor.
    class FlankZone: Node3D { rules: Area, fixture_link: FixtureLink, }
    tuning {
        /// What disguises call it. Several boxes can share a name.
        #[export]
        zone_name: StringName => rules.name;
        /// Its sides.
        #[export]
        size: Vector3 => rules.size;
    }
}

impl FlankZone {
    fn build(&self, _: FixtureKeys) -> Fixture {
        let mut area = self.rules.clone();
        area.pose = self.pose();
        area.size *= tree::placement(&self.node()).basis.get_scale().abs().sim();
        Fixture::new(area)
    }

    fn problems(&self) -> [Option<String>; 1] {
        [(self.rules.size.min_element() <= 0.0).then(|| {
            "Give it a size above 0 on each axis. As it is, nobody is ever inside.".into()
        })]
    }
}

flank_class! {
    /// A place in which a [FlankInfiltrator] hides bodies. A hidden actor is invisible, and is never found.
    ///
    /// It has no collision of its own. Put it on the floor in front of a cupboard or a crate.
    class FlankHidingPlace: Node3D { rules: Container, fixture_link: FixtureLink, }
    tuning {
        /// The bodies that it holds.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        capacity: i64 => rules.capacity;
    }
    readings {
        /// The bodies that are in it.
        body_count: i64 => |this| this.bind().fixture_link.read(&this.bind().node(), |sim, key| sim.bodies_in(key).count() as i64).unwrap_or_default();
    }
}

impl FlankHidingPlace {
    fn build(&self, _: FixtureKeys) -> Fixture {
        let mut container = self.rules.clone();
        container.position = self.pose().position;
        Fixture::new(container)
    }

    fn problems(&self) -> [Option<String>; 1] {
        [(self.rules.capacity == 0)
            .then(|| "Give it a capacity above 0. As it is, it holds nobody.".into())]
    }
}

flank_class! {
    /// Where a [FlankCrowd] runs in a panic. Each person takes the nearest exit that has capacity left.
    class FlankExit: Node3D { rules: Exit, fixture_link: FixtureLink, }
    tuning {
        /// How near one must come to be out.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        radius: f32 => rules.radius;
        /// The people who can leave by it.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        capacity: i64 => rules.capacity;
    }
    readings {
        /// How many people have left by it, or are running to it.
        departures: i64 => |this| this.bind().fixture_link.read(&this.bind().node(), flank::Kernel::departures).unwrap_or_default().into();
    }
}

impl FlankExit {
    fn build(&self, _: FixtureKeys) -> Fixture {
        let mut exit = self.rules.clone();
        exit.position = self.pose().position;
        Fixture::new(exit)
    }

    fn problems(&self) -> [Option<String>; 1] {
        [(self.rules.capacity == 0)
            .then(|| "Give it a capacity above 0. As it is, nobody uses it.".into())]
    }
}

fixture!(FlankZone, FlankHidingPlace, FlankExit);
