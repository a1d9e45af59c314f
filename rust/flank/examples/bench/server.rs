//! A server's tick, with clients who fight on the average link.

use flank::kit::{Match, Scenario, checked, tuned};
use flank::net::{Conditions, ServerOptions};
use flank::*;
use serde_json::{Value, json};

use crate::{TICKS, Workload, bot, summary, timed};

/// More players than this are split into several fights, spread over 3 by 3 km.
const FIGHT: usize = 12;
/// Long enough for the fights to begin.
const WARM_UP: usize = 300;

/// The middle of a fight, which has a copy of the level around it.
fn middle(fight: usize) -> Vec3 {
    let step = |place: usize| [0.0, -1200.0, 1200.0][place % 3];
    Vec3::new(
        step(fight),
        0.0,
        step(fight / 3) + (fight / 9) as f32 * 210.0,
    )
}

pub fn serve(load: &Workload, players: usize) -> Value {
    let mut scene = Scenario::from(Sim::default());
    for fight in 0..players.div_ceil(FIGHT) {
        for (number, &[x, y, z, width, height, depth]) in load.boxes.iter().enumerate() {
            let body = BodyDefinition::new(
                Shape::Box(Vec3::new(width, height, depth)),
                Pose::at(middle(fight) + Vec3::new(x, y, z)),
            );
            scene.apply(Command::SetBody(
                format!("Box{fight}.{number}").into(),
                Some(body),
            ));
        }
    }
    scene.sim.settle_level();
    let mut game = Match::new(scene);
    game.server
        .set_options(checked(tuned(|options: &mut ServerOptions| {
            options.max_clients = 1000
        })));
    let start = |place: usize| {
        middle(place / FIGHT)
            + Quat::from_rotation_y(place as f32 * 2.4) * Vec3::new(10.0, 4.0, 0.0)
    };
    let mut soldier = ActorDefinition::soldier();
    let ids: Vec<_> = (0..players)
        .map(|place| {
            soldier.team = place as i32 % 2;
            game.join(Conditions::AVERAGE, soldier.clone(), start(place))
        })
        .collect();
    game.run(2.0);
    let (mut ticks, mut seconds, mut counts) = (Vec::new(), Vec::new(), [0; 3]);
    for tick in 0..WARM_UP + TICKS {
        for (place, player) in game.players.iter_mut().enumerate() {
            let whim = xxhash_rust::xxh3::xxh3_64_with_seed(&tick.to_le_bytes(), place as u64);
            bot::play(player, middle(place / FIGHT), whim);
            player.scene.events.clear();
            if (tick + place * 5).is_multiple_of(60) && !game.scene[ids[place]].is_alive() {
                game.scene.change(ids[place], Change::Respawn(start(place)));
            }
        }
        game.scene.events.clear();
        timed(&mut ticks, || _ = game.step_server());
        game.step_clients();
        for event in game.scene.events.iter().filter(|_| tick >= WARM_UP) {
            counts[0] += u32::from(matches!(event, Event::Fired(_)));
            counts[1] += u32::from(matches!(event, Event::Damaged(..)));
            counts[2] += u32::from(matches!(event, Event::Died(..)));
        }
        if tick + 1 >= WARM_UP && (tick + 1).is_multiple_of(60) {
            seconds.push(
                game.players
                    .iter()
                    .map(|player| player.down.traffic().bytes)
                    .collect::<Vec<_>>(),
            );
        }
    }
    let rates: Vec<u64> = seconds
        .windows(2)
        .flat_map(|pair| {
            pair[1]
                .iter()
                .zip(&pair[0])
                .map(|(now, before)| now - before)
        })
        .collect();
    json!({
        "tick_ms": summary(&ticks, 1e3),
        "shots": counts[0],
        "wounds": counts[1],
        "kills": counts[2],
        "bytes_per_s": rates.iter().sum::<u64>() / rates.len().max(1) as u64,
        "peak_bytes_per_s": rates.iter().max(),
    })
}
