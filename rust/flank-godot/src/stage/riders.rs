//! Breakables and pickups, whose place the simulation can decide: a mover carries them, or a pickup's floor does.

use flank::gear::{Panel, Pickup};
use flank::prelude::*;
use flank::{Command, CommandError, Fixture, Kernel, Key, Mount, Vec3};
use godot::prelude::*;

use crate::convert::ToEngine;

/// Where the stage has put the node of a pickup that follows its floor.
#[derive(Clone, Copy)]
pub struct Displacement {
    /// Where the scene has the pickup.
    pub home: Vec3,
    /// Where the simulation had it.
    pub target: Vec3,
    /// The node's position as it was read back. Any other is a script's doing.
    pub written: Vector3,
}

impl Displacement {
    /// The move that a pickup's node is due, if any. `last` is its latest.
    pub fn next(
        last: Option<Self>,
        node: &Gd<Node3D>,
        sim: &Kernel,
        key: &Key,
        delay: f32,
    ) -> Option<Self> {
        let home = sim.pickup_home(key);
        if home.is_none() && last.is_none() {
            return None;
        }
        let target = sim.pickup_position(key, delay)?;
        let home = home.unwrap_or(target);
        let written = last.map_or(home.engine(), |last| last.written);
        let is_due = last.is_none_or(|last| last.target != target);
        (is_due && node.get_global_position() == written).then_some(Self {
            home,
            target,
            written,
        })
    }
}

pub fn can_ride(fixture: &Fixture) -> bool {
    fixture.is::<Panel>() || fixture.is::<Pickup>()
}

/// Whether the simulation has a fixture as it was built, apart from where riding has taken it.
fn is_known(sim: &Kernel, key: &Key, built: &Fixture, is_mounted: bool) -> bool {
    let Some(known) = sim.fixture(key) else {
        return false;
    };
    if let Some((built, known)) = built.get::<Panel>().zip(known.get::<Panel>())
        && is_mounted
    {
        let mut built = built.clone();
        built.pose = known.pose;
        built == *known
    } else if let Some((built, known)) = built.get::<Pickup>().zip(known.get::<Pickup>()) {
        let mut known = known.clone();
        known.position = if is_mounted {
            built.position
        } else {
            sim.pickup_home(key).unwrap_or(known.position)
        };
        *built == known
    } else {
        built == known
    }
}

/// Gives the simulation whatever it lacks of a fixture and its mount.
pub fn send(
    sim: &mut Kernel,
    key: &Key,
    fixture: Fixture,
    mount: Option<Mount>,
) -> Result<(), CommandError> {
    if mount.is_none() && sim.fixture_mount(key).is_some() {
        sim.apply(Command::MountFixture(key.clone(), None))?;
    }
    if !is_known(sim, key, &fixture, mount.is_some()) {
        sim.apply(Command::SetFixture(key.clone(), Some(fixture)))?;
    }
    if sim.fixture_mount(key) != mount.as_ref() {
        sim.apply(Command::MountFixture(key.clone(), mount))?;
    }
    Ok(())
}
