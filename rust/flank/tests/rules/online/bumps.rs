//! Players who jostle each other.

use super::*;
use flank_testing::skirmish::random_bits;

/// How far each correction moved a player, in metres and in order, while eight push toward one spot for a minute.
fn corrections_in_a_crowd(seed: u64, link: Conditions) -> Vec<f32> {
    let mut game = Match::new(Scenario::new());
    for place in 0..8_u8 {
        let at = Quat::from_rotation_y(f32::from(place) * 0.785) * Vec3::X * 3.0;
        game.join(link, marksman(0), at);
    }
    game.run(2.0);
    let (mut counts, mut distances) = ([0; 8], Vec::new());
    for tick in 0..3600 {
        for (place, player) in game.players.iter_mut().enumerate() {
            let (random_bits, feet) = (random_bits(seed, tick, place), player.actor().position());
            let share = |shift: u32| (random_bits >> shift & 0xff) as f32 / 128.0 - 1.0;
            if random_bits % 32 == 0 {
                let way = Vec2::new(share(8) - feet.x, share(16) - feet.z).normalize_or_zero();
                player.intent().moves_in_world_space = true;
                player.intent().set_movement(way).unwrap();
            }
        }
        game.step(1);
        for (player, count) in game.players.iter().zip(&mut counts) {
            let stats = player.client.stats(&player.scene.sim);
            if std::mem::replace(count, stats.corrections) != stats.corrections {
                distances.push(stats.correction_distance);
            }
        }
    }
    distances.sort_by(f32::total_cmp);
    distances
}

#[test]
fn a_bump_in_a_crowd_is_corrected_by_little() {
    for seed in 0..4 {
        let distances = corrections_in_a_crowd(seed, steady(0.1));
        let rank = |share: f32| distances[((distances.len() - 1) as f32 * share) as usize];
        println!(
            "{} corrections: median {:.3} m, 99% {:.3} m, most {:.3} m, {} over 10 cm, sum {:.1} m",
            distances.len(),
            rank(0.5),
            rank(0.99),
            rank(1.0),
            distances.iter().filter(|distance| **distance > 0.1).count(),
            distances.iter().sum::<f32>(),
        );
        // In the time that news takes, one who turns round can end up a metre from where they were bound.
        assert!(rank(0.99) < 0.15 && rank(1.0) < 0.65);
    }
}
