use flank::kit::{Match, Scenario};
use flank::net::Conditions;
use flank::replay::{Playback, Recorder, Replay};
use flank::{ActorDefinition, ActorId, Event, Sim};

use super::*;

fn bearer() -> ActorDefinition {
    let mut bearer = ActorDefinition::soldier().with::<Shield>(ShieldTuning::default());
    bearer.team = 1;
    bearer
}

fn hold(scene: &mut Scenario, id: ActorId, is_held: bool) {
    let held = Value::Bool(is_held);
    scene.sim.set_intent_field(id, RAISE, held).unwrap();
}

fn shield_events(scene: &Scenario) -> Vec<ShieldEvent> {
    let own = |event: &Event| event.get::<ShieldEvent>().cloned();
    scene.events.iter().filter_map(own).collect()
}

/// A bearer with the shield held up, and a shooter who has begun to fire at them.
fn under_fire() -> (Scenario, ActorId) {
    let mut scene = Scenario::new();
    let bearer = scene.spawn(bearer(), [0.0, 0.0, -5.0]);
    let shooter = scene.shooter([0.0, 0.0, 0.0]);
    hold(&mut scene, bearer, true);
    scene.aim_at(shooter, [0.0, 1.0, -5.0]);
    scene.intent(shooter).pull_trigger();
    (scene, bearer)
}

#[test]
fn it_blocks_until_it_gives_out() {
    let (mut scene, bearer) = under_fire();
    scene.run(2.0);
    assert_eq!(scene[bearer].health(), 100.0);
    assert!(matches!(
        shield_events(&scene)[..],
        [ShieldEvent::Raised, ShieldEvent::Blocked(amount), ..] if amount > 0.0
    ));
    scene.change(bearer, flank::Change::Damage(Damage::new(10.0)));
    assert_eq!(scene[bearer].health(), 100.0);

    scene.step(1);
    scene.change(bearer, flank::Change::Damage(Damage::new(10.0)));
    assert!(scene[bearer].health() <= 90.0);
}

#[test]
fn it_slows_its_bearer() {
    let walked = [false, true].map(|is_held| {
        let mut scene = Scenario::new();
        let bearer = scene.spawn(bearer(), [0.0, 0.0, 0.0]);
        hold(&mut scene, bearer, is_held);
        scene.steer(bearer, [0.0, -1.0]);
        scene.run(1.5);
        scene[bearer].velocity().length()
    });
    assert!((walked[1] / walked[0] - 0.5).abs() < 0.01, "{walked:?}");
}

#[test]
fn a_save_has_its_strain() {
    let (mut scene, _) = under_fire();
    scene.run(1.5);
    let mut loaded = Scenario::new();
    loaded.sim.load(&scene.sim.save()).unwrap();
    scene.run(0.75);
    loaded.run(0.75);
    assert_eq!(loaded.sim.state_hash(), scene.sim.state_hash());
    let is_up = |(.., actor): (_, _, &flank::Actor)| actor.component().is_some_and(Shield::is_up);
    assert!(!loaded.sim.actors().any(is_up));
}

#[test]
fn a_replay_repeats_it() {
    let (mut scene, bearer) = under_fire();
    let mut recorder = Recorder::start(&mut scene.sim, Default::default());
    for tick in 0..120 {
        hold(&mut scene, bearer, tick % 50 < 45);
        scene.step(1);
        recorder.add(&mut scene.sim);
    }
    let file = recorder.finish(&mut scene.sim).save();

    let mut watched = Scenario::from(Sim::default());
    let mut playback = Playback::new(Replay::load(&file).unwrap(), &mut watched.sim).unwrap();
    while !playback.is_over() {
        playback.step(&mut watched.sim).unwrap();
        watched.events.extend(watched.sim.drain_events());
    }
    assert_eq!(playback.parted_at(), None);
    assert_eq!(watched.sim.state_hash(), scene.sim.state_hash());
    assert_eq!(shield_events(&watched), shield_events(&scene));
}

#[test]
fn it_is_predicted_and_never_corrected_on_the_average_link() {
    let mut game = Match::new(Scenario::new());
    let id = game.join(Conditions::AVERAGE, bearer(), [0.0, 0.0, -5.0]);
    game.join(Conditions::AVERAGE, ActorDefinition::soldier(), [0.0; 3]);
    game.run(2.0);
    let own = game.players[0].id();
    let key = game.scene.key(id);
    let is_up = |actor: &flank::Actor| actor.component().is_some_and(Shield::is_up);
    let corrections = |game: &Match| {
        let player = &game.players[0];
        player.client.stats(&player.scene.sim).corrections
    };
    let before = corrections(&game);

    for round in 0..20 {
        let player = &mut game.players[0].scene;
        player.steer(own, [if round % 2 == 0 { 1.0 } else { -1.0 }, 0.0]);
        hold(player, own, true);
        game.step(2);
        assert!(is_up(game.players[0].actor()) && !is_up(&game.scene[id]));

        game.run(0.5);
        assert!(is_up(game.players[1].sees(&key)));
        game.scene
            .change(id, flank::Change::Damage(Damage::new(30.0)));
        hold(&mut game.players[0].scene, own, false);
        game.run(0.7);
    }

    assert_eq!(corrections(&game), before);
    assert_eq!(game.scene[id].health(), 100.0);
    let expected = vec![[ShieldEvent::Raised, ShieldEvent::Blocked(30.0)]; 20].concat();
    for player in &game.players {
        assert_eq!(shield_events(&player.scene), expected);
    }
}
