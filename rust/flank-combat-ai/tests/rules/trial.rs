//! Whether the tactics are worth anything.

use super::*;

/// Four against four in a yard that is the same from both ends. Says whether those with tactics are left.
fn tactics_win(seed: i64) -> bool {
    let mut scene = Scenario::new();
    configure(&mut scene, |settings| settings.seed = seed);
    let mut random = Random::keyed(seed as u64, &[]);
    for _ in 0..7 {
        let place = Vec2::new(random.unit() * 36.0 - 18.0, 3.0 + random.unit() * 14.0);
        low_wall(&mut scene, place.into());
        low_wall(&mut scene, (-place).into());
    }
    // Each side starts behind a building, and comes round it.
    for z in [-20.5, 20.5] {
        scene.wall([-9.0, 0.0, z - 0.5], [9.0, 3.0, z + 0.5], "concrete");
    }
    let skilled = (seed % 2) as i32;
    let sides = [0, 1].map(|team| {
        let mut rifleman = Enemy::Rifleman.definition();
        rifleman.team = team;
        let tuning = rifleman.tuning_mut::<Combatant>();
        tuning.hunts = true;
        if team != skilled {
            let style = &mut tuning.style;
            (
                style.takes_cover,
                style.cover_radius,
                style.flanks,
                style.throws_grenades,
            ) = (false, 0.0, false, false);
        }
        let z = if team == 0 { 24.0 } else { -24.0 };
        [-6.0, -2.0, 2.0, 6.0].map(|x| {
            let id = scene.spawn(rifleman.clone(), [x, 0.0, z]);
            face(&mut scene, id, team as f32 * 180.0);
            id
        })
    });
    let standing = |scene: &Scenario| {
        sides.map(|side| side.iter().filter(|id| !scene[**id].is_down()).count())
    };
    while !standing(&scene).contains(&0) && scene.sim.tick() < 60 * 120 {
        scene.sim.step().for_each(drop);
    }
    standing(&scene)[1 - skilled as usize] == 0 && standing(&scene)[skilled as usize] > 0
}

#[test]
fn four_riflemen_with_cover_flanking_and_grenades_beat_four_without_in_70_percent_of_fights() {
    let wins = (0..100).filter(|seed| tactics_win(*seed)).count();
    println!("{wins} wins of 100");
    assert!(wins >= 70, "{wins} wins of 100");
}
