//! The places that a walker can get to with no search.

use flank_world::{Ways, turn};
use glam::Vec3;

const PLACES: u8 = 20;
/// Turning by this much from each place to the next spreads them evenly.
const GOLDEN_ANGLE: f32 = 137.5;

/// Places within a radius that he can walk straight to, the nearest first. They lie on a spiral, which `degrees` turns.
pub fn floors_around(
    feet: Vec3,
    radius: f32,
    degrees: f32,
    ways: &Ways,
) -> impl Iterator<Item = Vec3> {
    (1..=PLACES).map(f32::from).filter_map(move |step| {
        let distance = radius * (step / f32::from(PLACES)).sqrt();
        let place = feet + turn(Vec3::X, degrees + step * GOLDEN_ANGLE) * distance;
        ways.nearest(place, 0.5, 1.0)
            .filter(|floor| ways.is_straight(feet, *floor))
    })
}
