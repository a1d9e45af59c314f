//! The benchmark of enemies in a fight.

use flank::combat_ai::{Combatant, Enemy, Tactic};
use flank::prelude::*;

use super::*;

/// Half are riflemen, and the rest are the other kinds that walk.
const MIX: [Enemy; 10] = {
    use Enemy::*;
    [
        Rifleman,
        Rusher,
        Rifleman,
        Sniper,
        Rifleman,
        ShieldBearer,
        Rifleman,
        Heavy,
        Rifleman,
        Dog,
    ]
};

/// Two sides of the same size start 50 m apart, and fight for 20 s. Nobody can be killed, so all are in the fight to its end.
pub fn fight(load: &Workload, count: u16) -> Value {
    let mut scene = load.level();
    for number in 0..count {
        let (team, rank) = (number % 2, number / 2);
        let mut enemy = MIX[usize::from(rank) % MIX.len()].definition();
        (enemy.team, enemy.max_health) = (team.into(), 1e6);
        enemy.tuning_mut::<Combatant>().hunts = true;
        let side = f32::from(team) * 2.0 - 1.0;
        let place = Vec3::new(
            f32::from(rank % 50) * 3.0 - 75.0,
            0.0,
            side * (25.0 + f32::from(rank / 50) * 4.0),
        );
        let feet = scene.sim.nearest_floor(place).unwrap_or(place);
        scene.spawn(enemy, feet);
    }

    let (mut ticks, mut shots, mut fighting) = (Vec::new(), 0, 0);
    for tick in 0..2 * TICKS {
        timed(&mut ticks, || {
            let fired = scene
                .sim
                .step()
                .filter(|event| matches!(event, Event::Fired(_)));
            shots += black_box(fired.count()) * usize::from(tick >= TICKS);
        });
        let fighters = scene
            .sim
            .actors()
            .filter_map(|(.., actor)| actor.combatant());
        fighting += fighters
            .filter(|it| it.tactic() != Tactic::Idle && tick >= TICKS)
            .count();
    }
    let worst = ticks[WARM_UP..].iter().copied().fold(0.0, f64::max);
    json!({"tick_ms": summary(&ticks, 1e3), "worst_tick_ms": rounded(worst * 1e3, 3), "shots": shots, "fighting": fighting / TICKS})
}
