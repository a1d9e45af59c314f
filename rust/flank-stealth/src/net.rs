//! What clients are told of alarms and crowds, and whom stealth shows through walls.

use flank_ai::{Perception, WatcherQueries};
use flank_core::Key;
use flank_core::envelope::{self, FileError};
use flank_sim::net::{Fact, Memory, Onlooker, Publisher};
use flank_sim::{Actor, Kernel};
use glam::Vec3;

use crate::alerts::Alerts;
use crate::crowd::{CrowdState, PEOPLE, STRIDES_PER_SECOND};
use crate::{Activity, CrowdDefinition, InfiltratorQueries, StealthState};

/// The kinds of fact. A crowd's id is the digest of its key.
const ALERTS: u8 = 0;
const CROWD: u8 = 1;

/// A person's place is in these parts of a metre, from the middle of their crowd.
const METRE: f32 = 32.0;
const DEGREE: f32 = 256.0 / 360.0;
/// A person has a record of one length, so that only those who changed are sent.
const RECORD: usize = 8;

fn write_people(people: &CrowdState, middle: Vec3) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(people.strides().len() * RECORD);
    for stride in people.strides() {
        let place = ((stride.to.0 - middle) * METRE)
            .round()
            .as_i16vec3()
            .to_array();
        bytes.extend(place.into_iter().flat_map(i16::to_le_bytes));
        bytes.extend([
            (stride.to.1 * DEGREE).round() as i32 as u8,
            stride.activity as u8,
        ]);
    }
    bytes
}

/// A crowd that the client's level lacks is ignored.
fn read_people(sim: &mut Kernel, digest: u64, bytes: &[u8]) {
    let clock = sim.clock();
    for (key, people) in &mut sim.plugins.state_mut::<StealthState>().crowds {
        let Some(crowd) = sim
            .fixtures
            .find::<CrowdDefinition>(key)
            .filter(|_| key.digest() == digest)
        else {
            continue;
        };
        people.truncate(bytes.len() / RECORD);
        for (seat, record) in bytes.chunks_exact(RECORD).take(PEOPLE).enumerate() {
            let place = Vec3::from(
                [0, 2, 4].map(|at| f32::from(i16::from_le_bytes([record[at], record[at + 1]]))),
            );
            let activity = Activity::ALL
                .get(usize::from(record[7]))
                .copied()
                .unwrap_or_default();
            people.mimic(
                seat,
                (
                    crowd.position + place / METRE,
                    f32::from(record[6] as i8) / DEGREE,
                ),
                activity,
                clock,
            );
        }
    }
}

pub(crate) fn publish(sim: &Kernel, _: &mut Memory, publisher: &mut Publisher) {
    let state = sim.state::<StealthState>();
    let clock = sim.clock();
    publisher.write(ALERTS, 0, &state.alerts);
    if !clock.is_turn(0, clock.interval(STRIDES_PER_SECOND)) {
        return;
    }
    for (key, people) in &state.crowds {
        if let Some(crowd) = sim.fixtures.find::<CrowdDefinition>(key) {
            publisher.set(
                CROWD,
                key.digest(),
                Some(&write_people(people, crowd.position)),
            );
        }
    }
}

pub(crate) fn receive(sim: &mut Kernel, fact: Fact) -> Result<(), FileError> {
    let bytes = fact.bytes.unwrap_or_default();
    match fact.kind {
        ALERTS => {
            let alerts: Alerts = envelope::decode("stealth", bytes)?;
            alerts.check_stored()?;
            sim.state_mut::<StealthState>().alerts = alerts;
        }
        CROWD => read_people(sim, fact.id, bytes),
        other => {
            return Err(FileError::Damaged(format!(
                "stealth has no fact of kind {other}"
            )));
        }
    }
    Ok(())
}

/// The HUD shows through walls those whom a player has marked, and watchers who are after them.
pub(crate) fn revealed(sim: &Kernel, onlooker: Onlooker, visit: &mut dyn FnMut(&Key)) {
    for &id in onlooker.own {
        sim.actor(id)
            .into_iter()
            .flat_map(Actor::marked)
            .for_each(&mut *visit);
        for (_, key, watcher) in sim.actors() {
            let quarry = watcher.perception().and_then(Perception::target);
            if quarry.is_some() && quarry == sim.actor_key(id) {
                visit(key);
            }
        }
    }
}
