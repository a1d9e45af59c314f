//! Roughly where the distant players are, as the bytes of one entity.

use glam::{I16Vec3, Vec3};

/// No actor has the number 0.
pub(super) const ENTITY: u32 = 0;
/// The most in a list, which then still fits a datagram.
pub(super) const MOST: usize = 100;
pub(super) const PER_SECOND: u32 = 2;
const METRES: f32 = 4.0;

/// Every ping has the same length, so one that moves changes a byte or two.
pub(super) fn write(number: u32, position: Vec3, bytes: &mut Vec<u8>) {
    bytes.extend(number.to_le_bytes());
    bytes.extend(
        (position / METRES)
            .round()
            .as_i16vec3()
            .to_array()
            .map(i16::to_le_bytes)
            .as_flattened(),
    );
}

/// The ping of an actor. The list is in the order of their numbers.
pub(super) fn find(bytes: &[u8], number: u32) -> Option<Vec3> {
    let (pings, _) = bytes.as_chunks::<10>();
    let place = pings
        .binary_search_by_key(&number, |[a, b, c, d, ..]| {
            u32::from_le_bytes([*a, *b, *c, *d])
        })
        .ok()?;
    let axis = |at: usize| i16::from_le_bytes([pings[place][at], pings[place][at + 1]]);
    Some(I16Vec3::from([4, 6, 8].map(axis)).as_vec3() * METRES)
}
