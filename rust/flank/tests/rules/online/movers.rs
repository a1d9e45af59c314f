//! Lifts and doors on a client's screen.

use flank::gear::GearEvent;
use flank::kit::Player;
use flank_testing::gear::operator;
use flank_testing::support::mover;

use super::*;

fn drawn(player: &Player, key: &str) -> Vec3 {
    let mover = player.scene.sim.mover(&key.into()).unwrap();
    mover.local_pose_on_screen(player.view_delay).position
}

/// How far the first player's picture of a mover goes along an axis in each of some frames.
fn steps(game: &mut Match, key: &str, axis: Vec3, frames: u32) -> Vec<f32> {
    let step = |_| {
        let before = drawn(&game.players[0], key);
        game.step(1);
        (drawn(&game.players[0], key) - before).dot(axis)
    };
    (0..frames).map(step).collect()
}

fn longest(steps: &[f32]) -> f32 {
    steps.iter().fold(0.0, |most, step| step.abs().max(most))
}

/// A lift at the origin that goes 3 m a second, which is 5 cm a tick.
fn lift(mode: MoverMode) -> Scenario {
    let mut scene = Scenario::new();
    let lift = tuned(|lift: &mut MoverDefinition| {
        (lift.mode, lift.travel, lift.travel_seconds) = (mode, Vec3::Y * 9.0, 3.0)
    });
    let deck = [[-2.0, 0.0, -2.0], [2.0, 1.0, 2.0]];
    mover(&mut scene, "lift", lift, deck);
    scene
}

#[test]
fn a_lift_moves_evenly_while_another_player_rides_it() {
    for link in [steady(0.1), steady(0.2), Conditions::AVERAGE] {
        let mut game = Match::new(lift(MoverMode::PingPong));
        game.join(link, marksman(0), [8.0, 0.0, 0.0]);
        let rider = game.join(link, marksman(0), [0.0, 1.05, 0.0]);
        game.run(2.0);
        assert!(game.scene[rider].position().y > 5.0);
        let longest = longest(&steps(&mut game, "lift", Vec3::Y, 1200));
        println!("{longest:.3} m in a frame");
        assert!((0.045..0.06).contains(&longest), "{longest}");
    }
}

#[test]
fn a_lift_that_the_server_sends_catches_up_on_screen_with_its_rider() {
    let mut game = Match::new(lift(MoverMode::Manual));
    game.join(steady(0.2), marksman(0), [0.0, 1.05, 0.0]);
    game.run(2.0);
    game.scene.apply(Command::SendMover("lift".into(), true));
    let mut all = Vec::new();
    for _ in 0..90 {
        all.extend(steps(&mut game, "lift", Vec3::Y, 1));
        let player = &game.players[0];
        let feet = player.actor().figure_on_screen(player.view_delay).feet;
        let gap = feet.y - drawn(player, "lift").y - 1.0;
        assert!(gap.abs() < 0.02, "the rider is {gap} m off the deck");
    }
    // The news is 14 ticks late, which is 70 cm. A fifth of that is made up in the first frame.
    assert!(longest(&all) < 0.25, "{}", longest(&all));
    assert!((all[89] - 0.05).abs() < 0.005);
}

#[test]
fn a_door_opens_at_once_for_the_player_who_uses_or_kicks_it_and_never_swings_back() {
    for (seed, act) in (0..12).flat_map(|seed| [(seed, Act::UseDoor), (seed, Act::Kick)]) {
        let mut scene = Scenario::new();
        flank_testing::support::configure(&mut scene, |settings| settings.seed = seed);
        let door = tuned(|door: &mut MoverDefinition| {
            (door.mode, door.travel, door.travel_seconds) = (MoverMode::Door, Vec3::X * 2.0, 2.0)
        });
        let leaf = [[-1.0, 0.0, -1.1], [1.0, 2.2, -1.0]];
        mover(&mut scene, "door", door, leaf);
        let mut game = Match::new(scene);
        game.join(steady(0.2), operator(0, &[]), [0.0; 3]);
        game.run(2.0);
        game.players[0].intent().act(act);
        let first = steps(&mut game, "door", Vec3::X, 4);
        assert!(longest(&first) > 0.01, "{act:?} waits for the server");
        // When the message about the door is lost, snapshots overtake it.
        let mut lossy = steady(0.2);
        lossy.loss = 0.3;
        game.players[0].down.set_conditions(lossy).unwrap();
        let rest = steps(&mut game, "door", Vec3::X, 180);
        assert!(rest.iter().all(|step| *step > -1e-4), "{seed} {rest:?}");
        let player = &game.players[0];
        assert_eq!(drawn(player, "door").x, 2.0);
        assert_eq!(player.client.stats(&player.scene.sim).corrections, 0);
        let kicks = count(&player.scene.events, |event| {
            event.get::<GearEvent>().is_some()
        });
        assert_eq!(kicks, usize::from(act == Act::Kick));
    }
}
