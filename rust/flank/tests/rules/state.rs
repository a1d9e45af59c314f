//! Restoring and stepping again repeats the hash.

use flank::kit::Scenario;
use flank::*;
use proptest::prelude::*;

use flank_testing::skirmish::*;

fn rate() -> impl Strategy<Value = u32> {
    prop::sample::select(flank_testing::support::RATES.to_vec())
}

fn hashes(scene: &mut Scenario, seed: u64) -> Vec<u64> {
    let next = |_| {
        play(scene, seed, 10);
        scene.sim.state_hash()
    };
    (0..12).map(next).collect()
}

#[test]
fn the_opening_has_every_kind_of_state_in_motion() {
    let scene = started();
    let [climber, hider, jumper, rider, shooter, target] =
        NAMES.map(|name| &scene[id(&scene, name)]);
    assert!(climber.position().y > 0.1 && climber.figure().eye_height < 1.6);
    assert!(hider.has_tag("state.cover") && hider.has_tag("state.leaning"));
    assert!(jumper.has_tag("state.airborne") && shooter.has_tag("state.weapon.reloading"));
    assert!(
        rider.position().y > 0.5 && rider.has_tag("status.healing") && rider.cooldown("mend") > 0.0
    );
    assert!(shooter.recoil() != Vec2::ZERO && target.health() < 100.0);
}

proptest! {
    #![proptest_config(flank_testing::support::seeded(48))]

    #[test]
    fn a_clone_and_a_loaded_save_go_on_as_the_original_does(rate in rate(), seed: u64, ticks in prop_oneof![Just(0), 0..400_u32]) {
        let mut scene = opening(rate, [0, 1, 2, 3, 4, 5]);
        play(&mut scene, seed, ticks);
        let (bytes, copy) = (scene.sim.save(), scene.clone());
        let mut fresh = Scenario::from(Sim::from_level(&level(60).sim.save_level()).unwrap());
        fresh.sim.load(&bytes).unwrap();
        prop_assert_eq!(fresh.sim.save(), bytes.clone());
        let expected = hashes(&mut scene, seed);
        scene.sim.load(&bytes).unwrap();
        for mut other in [copy, fresh, scene] {
            prop_assert_eq!(&hashes(&mut other, seed), &expected);
        }
    }

    #[test]
    fn the_order_of_spawning_makes_no_difference(rate in rate(), seed: u64, order in Just([0, 1, 2, 3, 4, 5]).prop_shuffle()) {
        prop_assert_eq!(hashes(&mut opening(rate, order), seed), hashes(&mut opening(rate, [0, 1, 2, 3, 4, 5]), seed));
    }

    #[test]
    fn an_actor_that_is_restored_and_stepped_alone_repeats_itself(rate in rate(), seed: u64, ticks in 0..200_u32, seat in 0..5_usize) {
        let mut scene = opening(rate, [0, 1, 2, 3, 4, 5]);
        play(&mut scene, seed, ticks);
        let id = id(&scene, NAMES[seat]);
        let (snapshot, before) = (scene[id].clone(), scene.sim.state_hash());
        let mut replay = || {
            let mut events = Vec::new();
            for tick in 0..60 {
                fidget(scene.intent(id), random_bits(seed, tick, seat));
                events.extend(scene.sim.step_actor(id));
            }
            let after = scene.sim.state_hash();
            assert!(scene.sim.restore_actor(id, &snapshot));
            assert_eq!(scene.sim.state_hash(), before);
            (after, events)
        };
        prop_assert_eq!(replay(), replay());
    }

    #[test]
    fn a_lone_actor_is_predicted_exactly(rate in rate(), seed: u64) {
        let mut server = level(rate);
        server.apply(Command::SetMover("lift".into(), None));
        let id = server.spawn(soldier(), [3.0, 0.0, 1.0]);
        let mut client = server.clone();
        for tick in 0..300 {
            [&mut server, &mut client].into_iter().for_each(|side| fidget(side.intent(id), random_bits(seed, tick, 0)));
            prop_assert!(server.sim.step().eq(client.sim.step_actor(id)));
            prop_assert_eq!(server[id].figure(), client[id].figure());
        }
    }
}

#[test]
fn looking_changes_nothing() {
    let (mut watched, mut alone) = (started(), started());
    for _ in 0..60 {
        let (sim, id) = (&watched.sim, id(&watched, "hider"));
        std::hint::black_box((
            sim.has_room(id, Stance::Standing),
            sim.can_enter_cover(id),
            sim.peek_position(id),
        ));
        std::hint::black_box((
            sim.best_cover(id, Vec3::NEG_Z * 9.0, 9.0).unwrap(),
            watched[id].check_ability("mend").is_ok(),
        ));
        play(&mut watched, 1, 1);
    }
    play(&mut alone, 1, 60);
    assert_eq!(watched.sim.save(), alone.sim.save());
}

#[test]
fn loading_keeps_the_ids_of_actors_that_stay_and_ends_the_others() {
    let mut scene = started();
    let (bytes, stays) = (scene.sim.save(), id(&scene, "hider"));
    scene.apply(Command::Despawn("rider".into()));
    let extra = scene.shooter([9.0; 3]);
    let snapshot = scene[extra].clone();
    scene.sim.load(&bytes).unwrap();
    assert!(scene.sim.actors().map(|(_, key, _)| key.as_str()).eq(NAMES));
    assert_eq!(id(&scene, "hider"), stays);
    assert!(!scene.sim.restore_actor(extra, &snapshot) && scene.sim.step_actor(extra).len() == 0);
}
