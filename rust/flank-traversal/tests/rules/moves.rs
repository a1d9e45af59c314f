//! What holds for every way of moving, and for slides and falls.

use flank::kit::Match;
use flank::net::Conditions;

use super::*;

#[test]
fn each_obstacle_is_passed_in_its_own_way_at_every_rate() {
    for (mode, rate) in MODES
        .into_iter()
        .flat_map(|mode| RATES.map(|rate| (mode, rate)))
    {
        let (mut scene, id) = on_lane(mode, rate);
        play_until(&mut scene, id, mode, |actor| actor.position().z <= -14.0);
        let height = match mode {
            Climbing => 3.0,
            Mantling => 1.8,
            _ => 0.0,
        };
        assert!(
            modes(&scene.events).contains(&mode),
            "{mode:?} at {rate}: {:?}",
            modes(&scene.events)
        );
        assert_eq!(
            (scene[id].traversal_mode(), scene[id].health()),
            (Free, 100.0)
        );
        assert_near!(scene[id].position().y, height, 0.05);
    }
}

#[test]
fn each_move_is_predicted_with_no_correction_on_the_average_link() {
    for mode in MODES {
        let mut game = Match::new(lane(mode, 60));
        let id = game.join(Conditions::AVERAGE, athlete(), [0.0; 3]);
        game.join(Conditions::AVERAGE, athlete(), [3.0, 0.0, 4.0]);
        game.run(3.0);
        let corrections = |game: &Match| {
            game.players[0]
                .client
                .stats(&game.players[0].scene.sim)
                .corrections
        };
        let (before, key) = (corrections(&game), game.scene.key(id));
        let (mut is_ahead, mut is_seen) = (false, false);
        for _ in 0..720 {
            let player = &mut game.players[0];
            let mut intent = *player.intent();
            tackle(mode, player.actor(), &mut intent);
            *player.intent() = intent;
            game.step(1);
            is_ahead |= game.players[0].actor().traversal_mode() == mode
                && !modes(&game.scene.events).contains(&mode);
            is_seen |= game.players[1].sees(&key).traversal_mode() == mode;
        }
        assert_eq!(
            (is_ahead, is_seen, corrections(&game)),
            (true, true, before),
            "{mode:?}"
        );
        assert!(
            game.scene[id].position().z < -13.0 || mode == Sliding,
            "{mode:?}"
        );
    }
}

#[test]
fn each_move_survives_a_save_in_its_middle() {
    for (mode, ticks) in MODES
        .into_iter()
        .flat_map(|mode| [0, 4, 11].map(|ticks| (mode, ticks)))
    {
        let (mut scene, id) = on_lane(mode, 60);
        play_until(&mut scene, id, mode, |actor| actor.traversal_mode() == mode);
        (0..ticks).for_each(|_| play(&mut scene, id, mode));
        let mut loaded = lane(mode, 60);
        loaded.sim.load(&scene.sim.save()).unwrap();
        let twin = loaded.sim.actor_id(&scene.key(id)).unwrap();
        assert_eq!(loaded[twin].traversal_mode(), scene[id].traversal_mode());
        assert_ne!(loaded[twin].traversal_mode(), Free);
        for _ in 0..240 {
            play(&mut scene, id, mode);
            play(&mut loaded, twin, mode);
        }
        assert_eq!(loaded.sim.state_hash(), scene.sim.state_hash(), "{mode:?}");
    }
}

#[test]
fn only_a_slide_leaves_the_hands_free() {
    for mode in MODES {
        let (mut scene, id) = on_lane(mode, 60);
        play_until(&mut scene, id, mode, |actor| actor.traversal_mode() == mode);
        scene.intent(id).pull_trigger();
        play(&mut scene, id, mode);
        assert_eq!(
            scene.shots(id).count(),
            usize::from(mode == Sliding),
            "{mode:?}"
        );
    }
}

#[test]
fn a_slide_is_faster_than_a_sprint_and_goes_under_a_beam() {
    let (mut scene, id) = on_lane(Sliding, 60);
    scene.wall([-4.0, 1.4, -6.0], [4.0, 3.0, -6.5], "concrete");
    play_until(&mut scene, id, Sliding, |actor| {
        actor.traversal_mode() == Sliding
    });
    scene.step(1);
    assert!(flat(scene[id].velocity()) > MotorDefinition::HUMAN.sprint_speed);
    play_until(&mut scene, id, Sliding, |actor| {
        actor.traversal_mode() == Free
    });
    assert!(scene[id].position().z < -7.0, "{}", scene[id].position());
}

fn health_after_fall(actor: ActorDefinition, height: f32, rate: u32) -> f32 {
    let mut scene = Scenario::at_rate(rate);
    let id = scene.spawn(actor, [0.0, height, 0.0]);
    scene.run(3.0);
    scene[id].health()
}

#[test]
fn a_fall_hurts_evenly_from_the_safe_height_to_the_lethal_one() {
    for rate in RATES {
        for (height, health) in [(3.5, 100.0), (6.0, 75.0), (8.0, 50.0), (13.0, 0.0)] {
            assert_near!(health_after_fall(athlete(), height, rate), health, 4.0);
        }
    }
    assert_eq!(
        health_after_fall(ActorDefinition::soldier(), 13.0, 60),
        100.0
    );
}

#[test]
fn the_course_keeps_its_traces() {
    let is_player = |actor: &Actor| actor.definition().team == 0;
    flank_testing::trace::trace_offline("course", course(), is_player);
    flank_testing::trace::trace_online("course_online", course(), is_player);
}
