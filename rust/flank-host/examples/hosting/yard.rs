//! A level for benchmarks and tests.

use flank::Fixture;
use flank::kit::{Scenario, tuned};
use flank::modes::{Playlist, SpawnPoint};
use flank::{Command, Pose, Quat, Sim, Vec3};

/// The file of a walled square, with a ring of twelve spawn points, and crates in a spiral that keeps off that ring.
pub fn level(half_width: f32, crates: usize, playlist: &Playlist) -> Vec<u8> {
    let (mut scene, edge) = (Scenario::from(Sim::default()), half_width);
    scene.wall([-edge, -1.0, -edge], [edge, 0.0, edge], "concrete");
    for side in [-edge - 1.0, edge] {
        scene.wall([side, 0.0, -edge], [side + 1.0, 4.0, edge], "concrete");
        scene.wall([-edge, 0.0, side], [edge, 4.0, side + 1.0], "concrete");
    }
    let around = |radians: f32, share: f32| Quat::from_rotation_y(radians) * Vec3::X * edge * share;
    for number in 0..crates {
        let corner = around(
            number as f32 * 2.4,
            0.75 * (number as f32 / crates as f32).sqrt(),
        );
        scene.wall(
            corner,
            corner + Vec3::new(1.5, [1.1, 2.4][number % 2], 1.5),
            "concrete",
        );
    }
    for number in 0..12 {
        let pose = Pose::at(around((number as f32 * 30.0).to_radians(), 0.9));
        let spawn = Fixture::Spawn(tuned(|spawn: &mut SpawnPoint| spawn.pose = pose));
        scene.apply(Command::SetFixture(
            format!("Spawn{number}").into(),
            Some(spawn),
        ));
    }
    scene.sim.save_level_with(playlist)
}
