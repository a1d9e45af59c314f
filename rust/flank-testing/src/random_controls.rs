//! Random controls that are the same on every platform. `rust/golden` uses them too.

use flank::kit::Scenario;
use flank::*;

/// Works the controls of an actor, by a number that stands for a player's whim.
pub fn fidget(intent: &mut Intent, random_bits: u64) {
    let share = (random_bits >> 8 & 0xff) as f32 / 128.0 - 1.0;
    match random_bits % 64 {
        0..3 => intent.set_movement([share, -1.0]).unwrap(),
        3..9 => intent
            .set_look([intent.look().x + share * 60.0, share * 8.0])
            .unwrap(),
        9 => intent.jump(),
        10 => intent.request_stance(
            [Stance::Standing, Stance::Crouched, Stance::Prone][((random_bits >> 8) % 3) as usize],
        ),
        11 => {
            intent.gait = if share < 0.0 {
                Gait::Walk
            } else {
                Gait::Sprint
            }
        }
        12 | 13 => intent.pull_trigger_as_seen(),
        14 | 15 => intent.release_trigger(),
        16 if share > 0.5 => intent.reload(),
        16 if share < -0.5 => intent.equip((random_bits >> 16) as usize % 2),
        17 => intent.begin_aim(2.0).unwrap(),
        18 => intent.end_aim(),
        19 => intent.enter_cover(),
        20 => intent.lean = if share < 0.0 { Lean::None } else { Lean::Left },
        21 => intent.activate(0).unwrap(),
        22 => intent.set_view_delay(share.abs()).unwrap(),
        _ => {}
    }
}

pub fn random_bits(seed: u64, tick: u64, seat: usize) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(&(tick * 64 + seat as u64).to_le_bytes(), seed)
}

/// Plays on, with controls that depend only on the seed and the tick.
pub fn play(scene: &mut Scenario, seed: u64, ticks: u32) {
    let ids: Vec<_> = scene.sim.actors().map(|(id, ..)| id).collect();
    for _ in 0..ticks {
        for (seat, id) in ids.iter().enumerate() {
            let random_bits = random_bits(seed, scene.sim.tick() % (1 << 32), seat);
            fidget(scene.intent(*id), random_bits);
        }
        scene.step(1);
    }
}
