//! Paths on generated rough levels, against what the motor can really walk.

use flank::kit::RoughLevel;
use flank::modes::{self, PlayerKind};
use proptest::prelude::*;

use super::*;
use flank_testing::support::{head, seeded, void};

const PLOTS: u8 = 4;

fn rough(seed: u64, rate: u32) -> Scenario {
    let mut scene = void(rate);
    RoughLevel::new(seed)
        .level(PLOTS)
        .into_iter()
        .for_each(|body| _ = scene.body(body));
    scene
}

/// The top of whatever is at a random place, or the ground under it.
fn any_floor(scene: &mut Scenario, random: &mut Random) -> Vec3 {
    loop {
        let [x, z] =
            [(); 2].map(|()| (random.unit() - 0.5) * (f32::from(PLOTS) * RoughLevel::PLOT - 2.0));
        let from = Vec3::new(x, if random.unit() < 0.5 { 2.7 } else { 1.0 }, z);
        let hit = scene.sim.cast_ray(from, from.with_y(-1.0), u32::MAX);
        if let Some(floor) = hit.and_then(|hit| scene.sim.nearest_floor(hit.position)) {
            return floor;
        }
    }
}

fn rate() -> impl Strategy<Value = u32> {
    prop::sample::select(vec![20, 30, 60])
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn of_a_hundred_guards_who_have_a_path_99_arrive_and_the_last_says_so(seed: u64, rate in rate()) {
        let (mut scene, mut random, mut walks) = (rough(seed, rate), Random::keyed(seed, &[1]), Vec::new());
        while walks.len() < 100 {
            let [from, to] = [(); 2].map(|()| any_floor(&mut scene, &mut random));
            if !plan(&mut scene, from, to).is_partial {
                let id = runner(&mut scene, from);
                tune_motor(&mut scene, id, |motor| motor.blocks_actors = false);
                send(&mut scene, id, to);
                walks.push((id, from, to));
            }
        }
        for _ in 0..70 {
            scene.run(1.0);
            scene.events.retain(|event| matches!(event.get(), Some(StealthEvent::Arrived(..))));
        }
        let lost = walks.iter().filter(|(id, _, to)| scene[*id].position().distance(*to) > 1.0);
        let lost: Vec<_> = lost.map(|(id, from, to)| (verdict(&scene, *id), *from, *to, scene[*id].position())).collect();
        prop_assert!(matches!(lost[..], [] | [(Some(false), ..)]), "{lost:?}");
    }

    /// The motor wanders at random, and never leaves the ground in a stretch that counts.
    #[test]
    fn wherever_the_motor_walks_there_is_a_path(seed: u64) {
        let (mut scene, mut random, mut missed) = (rough(seed, 60), Random::keyed(seed, &[2]), Vec::new());
        let id = scene.shooter(Vec3::ZERO);
        let mut stretches = 0;
        while stretches < 200 {
            let start = any_floor(&mut scene, &mut random);
            scene.change(id, Change::Teleport(start));
            scene.steer(id, [0.0; 2]);
            scene.run(0.2);
            let from = scene[id].position();
            let mut stays_down = true;
            for _ in 0..4 {
                head(&mut scene, id, random.unit() * 360.0);
                stays_down &= (0..40).all(|_| {
                    scene.step(1);
                    scene[id].is_on_floor()
                });
            }
            scene.events.clear();
            let to = scene[id].position();
            if stays_down {
                stretches += 1;
                let path = plan(&mut scene, from, to);
                if path.corners.last().is_none_or(|end| end.distance(to) > 1.0) {
                    missed.push((from, to, path.corners.last().copied()));
                }
            }
        }
        prop_assert!(missed.is_empty(), "{missed:?}");
    }
}

#[test]
fn no_bot_stalls_for_15_seconds_in_a_match_of_ten_minutes() {
    let (mut scene, mut random) = (rough(1, 30), Random::keyed(1, &[3]));
    for number in 0..12 {
        let pose = Pose::at(any_floor(&mut scene, &mut random));
        place(
            &mut scene,
            &format!("spawn{number}"),
            Fixture::Spawn(tuned(|point: &mut modes::SpawnPoint| point.pose = pose)),
        );
    }
    flank_testing::modes::start_bots(&mut scene, 6);
    let mut anchors = std::collections::BTreeMap::new();
    for second in 0..600 {
        scene.run(1.0);
        for player in scene
            .sim
            .contest()
            .unwrap()
            .players
            .iter()
            .filter(|player| player.kind == PlayerKind::Bot)
        {
            let Some(id) = player.actor().and_then(|key| scene.sim.actor_id(key)) else {
                continue;
            };
            let (place, since) = anchors
                .entry(player.id)
                .or_insert((scene[id].position(), second));
            if scene[id].position().distance(*place) > 1.5
                || !scene[id].is_alive()
                || scene.shots(id).count() > 0
            {
                (*place, *since) = (scene[id].position(), second);
            }
            assert!(
                second - *since < 15,
                "bot {} stands at {place} since second {since}",
                player.id
            );
        }
        scene.events.clear();
    }
    assert!(scene.sim.contest().unwrap().is_live());
    assert!(
        scene
            .sim
            .contest()
            .unwrap()
            .players
            .iter()
            .all(|player| player.deaths > 3)
    );
}

#[test]
fn a_bot_who_is_cut_off_from_every_other_spawn_point_keeps_moving() {
    let mut scene = Scenario::at_rate(30);
    for (number, x) in [-40.0, 40.0].into_iter().enumerate() {
        yard(&mut scene, [x, 0.0, 0.0], 5.0);
        // At the wall that is nearest to the other, so that every errand ends where it began.
        let pose = Pose::at([x * 0.89, 0.0, 0.0]);
        let point = tuned(|point: &mut modes::SpawnPoint| point.pose = pose);
        place(&mut scene, &format!("spawn{number}"), Fixture::Spawn(point));
    }
    flank_testing::modes::start_bots(&mut scene, 1);
    scene.run(5.0);
    let ids: Vec<_> = scene.sim.actors().map(|(id, ..)| id).collect();
    assert_eq!(ids.len(), 2);
    for _ in 0..8 {
        let from = scene[ids[0]].position();
        until(&mut scene, 14.0, |scene| {
            scene[ids[0]].position().distance(from) > 1.5
        });
    }
}

#[test]
fn a_bot_keeps_moving_when_the_medkit_that_it_needs_and_the_fight_that_it_hears_are_out_of_reach() {
    let mut scene = Scenario::at_rate(30);
    for (number, x) in [-15.0, 15.0].into_iter().enumerate() {
        yard(&mut scene, [x, 0.0, 0.0], 5.0);
        let point = tuned(|point: &mut modes::SpawnPoint| point.pose = Pose::at([x, 0.0, 0.0]));
        place(&mut scene, &format!("spawn{number}"), Fixture::Spawn(point));
        let kit = tuned(|kit: &mut gear::Pickup| kit.position = Vec3::new(x * 0.55, 0.2, 0.0));
        place(&mut scene, &format!("kit{number}"), Fixture::new(kit));
    }
    flank_testing::modes::start_bots(&mut scene, 1);
    scene.run(5.0);
    let gunman = scene.shooter([0.0, 0.0, 0.0]);
    scene.retune(gunman, |actor| actor.team = 9);
    scene.aim_at(gunman, [0.0, 50.0, 1.0]);
    let is_bot = |(id, ..): &(ActorId, &Key, &Actor)| *id != gunman;
    let bot = scene.sim.actors().find(is_bot).unwrap().0;
    scene.change(bot, Change::Damage(Damage::new(60.0)));
    let (mut anchor, mut since) = (scene[bot].position(), 0);
    for tenth in 0..600 {
        if tenth % 10 == 0 {
            flank_testing::support::tap(&mut scene, gunman);
        }
        scene.run(0.1);
        if scene[bot].position().distance(anchor) > 1.5 {
            (anchor, since) = (scene[bot].position(), tenth);
        }
        assert!(tenth - since < 80, "it stands at {anchor}");
    }
    assert_eq!(scene[bot].health(), 40.0);
}
