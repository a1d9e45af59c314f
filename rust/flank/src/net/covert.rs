//! The stealth that belongs to no actor, as facts: lamps and affairs, and each crowd.

use std::borrow::Cow;

use flank_core::envelope::{self, FileError};
use flank_stealth::{Activity, Affairs, Fixture, Lamp, PEOPLE, Throng};
use glam::Vec3;

use crate::Sim;

/// A person's place is in these parts of a metre, from the middle of their crowd.
const METRE: f32 = 32.0;
const DEGREE: f32 = 256.0 / 360.0;
/// A person has a record of one length, so that only those who changed are sent.
const RECORD: usize = 8;

/// The lamps that are not as they were placed, by the digest of their key.
type Shared = (Vec<(u64, Lamp)>, Affairs);

pub(super) fn write_affairs(sim: &Sim) -> Vec<u8> {
    let stealth = sim.stealth();
    let lamps = stealth
        .fixtures
        .rows()
        .iter()
        .filter(|(.., row)| row.1 != Lamp::default());
    // Clients work out for themselves where a floor takes a cloud.
    let mut affairs = Cow::Borrowed(&stealth.affairs);
    for (at, cloud) in stealth.affairs.clouds.iter().enumerate() {
        if let Some(origin) = cloud.origin() {
            affairs.to_mut().clouds[at].position = origin;
        }
    }
    envelope::encode(&(
        lamps
            .map(|(_, key, row)| (key.digest(), row.1))
            .collect::<Vec<_>>(),
        &*affairs,
    ))
}

pub(super) fn read_affairs(sim: &mut Sim, bytes: &[u8]) -> Result<(), FileError> {
    let (lamps, affairs): Shared = envelope::decode("stealth", bytes)?;
    affairs.check_stored()?;
    let stealth = sim.stealth_mut();
    stealth.affairs = affairs;
    stealth.fixtures.for_each_lamp(|key, _, lamp| {
        *lamp = lamps
            .iter()
            .find(|row| row.0 == key.digest())
            .map(|row| row.1)
            .unwrap_or_default()
    });
    Ok(())
}

pub(super) fn write_people(throng: &Throng, middle: Vec3) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(throng.strides().len() * RECORD);
    for stride in throng.strides() {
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
pub(super) fn read_people(sim: &mut Sim, digest: u64, bytes: &[u8]) {
    let (clock, stealth) = (sim.clock(), sim.stealth_mut());
    stealth.throngs.for_each(|_, key, throng| {
        let Some(Fixture::Crowd(crowd)) =
            stealth.fixtures.get(key).filter(|_| key.digest() == digest)
        else {
            return;
        };
        throng.truncate(bytes.len() / RECORD);
        for (seat, record) in bytes.chunks_exact(RECORD).take(PEOPLE).enumerate() {
            let place = Vec3::from(
                [0, 2, 4].map(|at| f32::from(i16::from_le_bytes([record[at], record[at + 1]]))),
            );
            let activity = Activity::ALL
                .get(usize::from(record[7]))
                .copied()
                .unwrap_or_default();
            throng.mimic(
                seat,
                (
                    crowd.position + place / METRE,
                    f32::from(record[6] as i8) / DEGREE,
                ),
                activity,
                clock,
            );
        }
    });
}
