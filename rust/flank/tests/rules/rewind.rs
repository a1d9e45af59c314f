//! Shots that are traced against the past.

use flank::kit::Scenario;
use flank::*;

use flank_testing::support::{configure, face, settled, tap};

/// A runner who sprints along X, 10 m in front of a shooter, and where his head was after each tick.
fn sprint_past(rate: u32) -> (Scenario, ActorId, ActorId, Vec<Vec3>) {
    let mut scene = Scenario::at_rate(rate);
    configure(&mut scene, |settings| settings.rewind_seconds = 0.3);
    let (shooter, runner) = (
        settled(&mut scene, [0.0; 3]),
        settled(&mut scene, [-7.0, 0.0, -10.0]),
    );
    face(&mut scene, runner, -90.0);
    scene.intent(runner).gait = Gait::Sprint;
    scene.steer(runner, [0.0, -1.0]);
    let mut heads: Vec<_> = (0..rate)
        .map(|_| {
            scene.step(1);
            scene[runner].figure().eye()
        })
        .collect();
    heads.reverse();
    (scene, shooter, runner, heads)
}

/// Whether one shot at a point, from a picture that is `delay` ticks old, hits an actor.
fn hits(scene: &Scenario, shooter: ActorId, point: Vec3, delay: f32) -> bool {
    let mut scene = scene.clone();
    scene.aim_at(shooter, point);
    scene.intent(shooter).set_others_delay(delay).unwrap();
    tap(&mut scene, shooter);
    scene.step(1);
    scene
        .hits(shooter)
        .any(|hit| matches!(hit.struck, Struck::Actor(..)))
}

#[test]
fn the_edge_of_a_sprinting_head_is_hit_exactly_when_it_was_on_screen() {
    for rate in [30, 60, 128] {
        let (scene, shooter, _, heads) = sprint_past(rate);
        for delay in [0.5_f32, 2.0, 5.25, 7.75] {
            let seen = heads[delay as usize].lerp(heads[delay as usize + 1], delay.fract());
            for side in [-1.0, 1.0] {
                let at = |metres: f32| seen + Vec3::X * side * metres;
                assert!(
                    hits(&scene, shooter, at(0.135), delay),
                    "{rate} {delay} {side}"
                );
                assert!(
                    !hits(&scene, shooter, at(0.145), delay),
                    "{rate} {delay} {side}"
                );
            }
            assert!(
                !hits(&scene, shooter, seen + Vec3::X * 0.135, delay + 1.0),
                "one tick late"
            );
        }
    }
}

#[test]
fn a_shot_is_traced_no_further_back_than_the_limit() {
    let (scene, shooter, _, heads) = sprint_past(60);
    assert!(!hits(&scene, shooter, heads[30], 30.0));
    assert!(hits(&scene, shooter, heads[18], 30.0));
}

#[test]
fn rewinding_never_crosses_a_teleport_a_death_a_respawn_or_a_removal() {
    let away = Vec3::new(20.0, 0.0, -10.0);
    let kill = Change::Damage(Damage::new(500.0));
    for changes in [
        vec![Change::Teleport(away)],
        vec![kill.clone()],
        vec![kill, Change::Respawn(away)],
        vec![],
    ] {
        let (mut scene, shooter, runner, heads) = sprint_past(60);
        if changes.is_empty() {
            let key = scene.key(runner);
            scene.apply(Command::Despawn(key.clone()));
            scene.apply(Command::Spawn(key, Checked::default(), Pose::at(away)));
        }
        changes
            .iter()
            .for_each(|change| scene.change(runner, change.clone()));
        scene.step(2);
        let saved = scene.sim.save();
        scene.sim.load(&saved).unwrap();
        for point in [heads[8], away + Vec3::Y * 1.2] {
            assert!(!hits(&scene, shooter, point, 10.0), "{changes:?} {point}");
        }
    }
}

#[test]
fn the_past_is_saved_and_others_coming_and_going_do_not_disturb_it() {
    let (mut scene, shooter, _, heads) = sprint_past(60);
    scene.apply(Command::Spawn(
        "!first".into(),
        Checked::default(),
        Pose::at([50.0, 0.0, 0.0]),
    ));
    scene.step(1);
    let (key, mut fresh) = (scene.key(shooter), Scenario::new());
    fresh.sim.load(&scene.sim.save()).unwrap();
    assert_eq!(fresh.sim.state_hash(), scene.sim.state_hash());
    let shooter = fresh.sim.actor_id(&key).unwrap();
    assert!(hits(&fresh, shooter, heads[9], 10.0));
    assert!(!hits(&fresh, shooter, heads[9], 0.0));
}
