//! Difficulty, endurance and intensity.

use flank::ai::Awareness;
use flank::combat_ai::{Enemy, Spawner, WaveEntry};
use flank::kit::checked;
use flank_testing::stealth::{mind, sentry, spy};

use super::*;

fn at(change: impl FnOnce(&mut Difficulty)) -> Scenario {
    let mut scene = Scenario::new();
    place(
        &mut scene,
        "Operation",
        Fixture::new(tuned(|it: &mut Operation| change(&mut it.difficulty))),
    );
    scene
}

#[test]
fn damage_is_scaled_between_the_players_and_their_enemies_only() {
    let wound = |mut scene: Scenario, [from, to]: [i32; 2]| {
        let ids =
            [(from, 0.0), (to, -5.0)].map(|(team, z)| enlist(&mut scene, team, &[], [0.0, 0.0, z]));
        scene.aim_at(ids[0], [0.0, 1.1, -5.0]);
        scene.intent(ids[0]).pull_trigger();
        until(&mut scene, 2.0, |scene| scene[ids[1]].health() < 100.0);
        100.0 - scene[ids[1]].health()
    };
    let usual = wound(at(|_| {}), [0, 1]);
    for (teams, scale) in [([1, 0], 0.5), ([0, 1], 2.0), ([0, 0], 1.0), ([1, 2], 1.0)] {
        close(
            wound(
                at(|it| (it.taken_damage_scale, it.dealt_damage_scale) = (0.5, 2.0)),
                teams,
            ),
            usual * scale,
            1e-3,
        );
    }
}

#[test]
fn perception_scales_a_guards_notice_and_a_fighters_reaction() {
    let seconds = |scale: f32| {
        let mut scene = at(|it| it.perception_scale = scale);
        let guard = sentry(&mut scene, [0.0; 3], |_| {});
        spy(&mut scene, [0.0, 0.0, -8.0]);
        let notice = until(&mut scene, 30.0, |scene| {
            mind(scene, guard).awareness() == Awareness::Hostile
        });
        let mut scene = at(|it| it.perception_scale = scale);
        let sniper = scene.spawn(Enemy::Sniper.definition(), [0.0; 3]);
        enlist(&mut scene, 0, &[], [0.0, 0.0, -30.0]);
        (
            notice,
            until(&mut scene, 30.0, |scene| scene.shots(sniper).count() > 0),
        )
    };
    let (usual, dull) = (seconds(1.0), seconds(0.5));
    close(dull.0 / usual.0, 2.0, 0.3);
    let reaction = Enemy::Sniper.style().reaction_seconds;
    assert!(
        [reaction, usual.1, 2.0 * reaction, dull.1].is_sorted(),
        "{usual:?} {dull:?}"
    );
}

#[test]
fn enemies_hit_less_often_with_a_wider_aim() {
    let harm = |scale: f32, seed| {
        let mut scene = at(|it| it.aim_error_scale = scale);
        configure(&mut scene, |it| it.seed = seed);
        scene.spawn(Enemy::Rifleman.definition(), [0.0; 3]);
        let mut sturdy = ActorDefinition::soldier();
        sturdy.max_health = 1e5;
        let id = scene.spawn(sturdy, [0.0, 0.0, -20.0]);
        scene.run(10.0);
        1e5 - scene[id].health()
    };
    let [sharp, wide] = [0.3, 3.0].map(|scale| (0..5).map(|seed| harm(scale, seed)).sum::<f32>());
    assert!(sharp > 3.0 * wide, "{sharp} {wide}");
}

/// What a medkit of 50 gives now.
fn healing(scene: &Scenario, id: ActorId) -> f32 {
    let mut scene = scene.clone();
    scene.change(id, Change::SetAttribute(flank::attribute::HEALTH, 10.0));
    let position = scene[id].position();
    place(
        &mut scene,
        "Medkit",
        Fixture::new(tuned(|it: &mut Pickup| it.position = position)),
    );
    scene.run(0.3);
    scene[id].health() - 10.0
}

fn dogs(scene: &mut Scenario) {
    let entry = tuned(|it: &mut WaveEntry| {
        (it.enemy, it.count, it.growth) = (checked(Enemy::Dog.definition()), 2, 0.0)
    });
    let spawner = tuned(|it: &mut Spawner| {
        (
            it.entries,
            it.waves,
            it.break_seconds,
            it.interval_seconds,
            it.hunts,
        ) = (vec![entry], 1, 0.5, 0.1, false);
        it.pose.position = Vec3::X * 200.0;
    });
    place(scene, "Kennel", Fixture::new(spawner));
}

fn enemies(scene: &Scenario) -> Vec<ActorId> {
    scene
        .sim
        .actors()
        .filter(|(.., it)| it.definition().team == 1 && it.is_alive())
        .map(|(id, ..)| id)
        .collect()
}

#[test]
fn supplies_and_waves_are_scaled_by_the_level_and_the_campaign_together() {
    let mut scene = at(|it| (it.supply_scale, it.wave_scale) = (0.5, 2.0));
    let id = enlist(&mut scene, 0, &[], [0.0; 3]);
    direct(
        &mut scene,
        Directive::SetDifficulty(tuned(|it: &mut Difficulty| {
            (it.supply_scale, it.wave_scale) = (0.5, 1.5)
        })),
    );
    dogs(&mut scene);
    scene.run(3.0);
    assert_eq!((healing(&scene, id), enemies(&scene).len()), (12.5, 6));
}

fn endure(scene: &mut Scenario) {
    direct(
        scene,
        Directive::Brief(Box::new(tuned(|it: &mut Briefing| it.is_endurance = true))),
    );
}

#[test]
fn endurance_has_no_last_wave_and_its_supplies_dwindle() {
    let (mut scene, id) = with_player();
    objective(&mut scene, "Here", Kind::Reach, |_| {});
    dogs(&mut scene);
    endure(&mut scene);
    for wave in 1..=12 {
        scene.run(1.5);
        assert_eq!(scene.sim.operation().report().waves, wave);
        close(
            healing(&scene, id),
            50.0 * (1..wave).fold(1.0_f32, |share, _| share * 0.85).max(0.2),
            0.01,
        );
        enemies(&scene)
            .into_iter()
            .for_each(|dog| kill(&mut scene, dog, Some(id)));
    }
    assert_eq!(
        (scene.sim.operation().status(), status(&scene, "Here")),
        (Status::Active, Status::Waiting)
    );
    kill(&mut scene, id, None);
    assert_eq!(
        (
            scene.sim.operation().status(),
            scene.sim.operation().report().kills
        ),
        (Status::Failed, 24)
    );
}

#[test]
fn a_director_takes_players_who_are_never_stressed_to_the_next_endless_wave() {
    let mut scene = Scenario::new();
    place(&mut scene, "Operation", Fixture::new(Operation::default()));
    town(&mut scene, |it| {
        (it.starts_by_itself, it.entries) = (false, Vec::new())
    });
    endure(&mut scene);
    enlist(&mut scene, 0, &[], [0.0; 3]);
    let seconds = until(&mut scene, 120.0, |scene| {
        scene.sim.operation().report().waves == 2
    });
    assert!((93.0..=111.0).contains(&seconds), "{seconds}");
}

#[test]
fn intensity_rises_with_suspicion_and_then_with_a_fight() {
    let mut scene = at(|_| {});
    let guard = sentry(&mut scene, [0.0; 3], |_| {});
    let id = spy(&mut scene, [0.0, 0.0, 30.0]);
    scene.run(1.0);
    let mut seen = vec![scene.sim.mission_intensity()];
    go(&mut scene, id, [0.0, 0.0, -9.0]);
    for _ in 0..2 {
        until(&mut scene, 20.0, |scene| {
            Some(&scene.sim.mission_intensity()) != seen.last()
        });
        seen.push(scene.sim.mission_intensity());
    }
    kill(&mut scene, guard, Some(id));
    scene.run(0.2);
    assert_eq!(
        (seen, scene.sim.mission_intensity()),
        (vec![0.0, 0.3, 0.6], 0.0)
    );
}
