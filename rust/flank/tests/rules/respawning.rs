//! Coming back from the dead.

use flank::kit::{Scenario, tuned};
use flank::*;

fn mortal(scene: &mut Scenario, at: [f32; 3], seconds: f32, points: &[[f32; 3]]) -> ActorId {
    let id = scene.target(at);
    let tuning = tuned(|tuning: &mut RespawnerDefinition| {
        tuning.seconds = seconds;
        tuning.points = points.iter().map(|at| Pose::at(Vec3::from(*at))).collect();
    });
    scene.retune(id, |actor| {
        actor.set::<Respawner>(Some(tuning));
    });
    id
}

fn kill(scene: &mut Scenario, id: ActorId) {
    scene.change(id, Change::Damage(Damage::new(500.0)));
    assert!(!scene[id].is_alive());
}

#[test]
fn each_death_takes_the_whole_time_and_zero_is_for_ever() {
    let mut scene = Scenario::new();
    let back = mortal(&mut scene, [4.0, 0.0, 0.0], 2.0, &[]);
    let gone = mortal(&mut scene, [8.0, 0.0, 0.0], 0.0, &[]);
    kill(&mut scene, gone);
    for _ in 0..2 {
        kill(&mut scene, back);
        scene.run(1.9);
        assert!(!scene[back].is_alive());
        scene.run(0.2);
        assert_eq!(scene[back].health(), 100.0);
        assert!(scene[back].position().distance(Vec3::X * 4.0) < 0.05);
    }
    assert!(!scene[gone].is_alive());
}

#[test]
fn the_dead_come_back_far_from_the_living_and_never_on_each_other() {
    let mut scene = Scenario::new();
    scene.target([-9.0, 0.0, 0.0]);
    let far = [10.0, 0.0, 0.0];
    let first = mortal(&mut scene, [0.0; 3], 1.0, &[[-10.0, 0.0, 0.0], far]);
    let second = mortal(&mut scene, [0.0, 0.0, 3.0], 1.5, &[far]);
    kill(&mut scene, first);
    kill(&mut scene, second);
    scene.run(2.0);
    let [first, second] = [first, second].map(|id| scene[id].position());
    assert!(first.distance(far.into()) < 0.05, "{first}");
    assert!((1.0..3.0).contains(&first.distance(second)), "{second}");
}

#[test]
fn a_save_has_the_time_that_is_left() {
    let mut scene = Scenario::new();
    let id = mortal(&mut scene, [0.0; 3], 2.0, &[]);
    let key = scene.key(id);
    kill(&mut scene, id);
    scene.run(1.5);
    let mut loaded = Scenario::new();
    loaded.sim.load(&scene.sim.save()).unwrap();
    let id = loaded.sim.actor_id(&key).unwrap();
    loaded.run(0.4);
    assert!(!loaded[id].is_alive());
    loaded.run(0.2);
    assert!(loaded[id].is_alive());
}

#[test]
fn an_actor_with_no_motor_faces_as_its_point_does() {
    let mut scene = Scenario::new();
    let id = scene.target([0.0; 3]);
    let point = Pose::at(Vec3::X * 6.0).turned(60.0);
    let tuning = tuned(|tuning: &mut RespawnerDefinition| {
        tuning.seconds = 1.0;
        tuning.points = vec![point];
    });
    scene.retune(id, |actor| {
        actor.motor = None;
        actor.set::<Respawner>(Some(tuning));
    });
    kill(&mut scene, id);
    scene.run(1.1);
    let figure = scene[id].figure();
    assert!(figure.feet.distance(point.position) < 0.01);
    assert!((figure.yaw - 60.0).abs() < 0.1, "{}", figure.yaw);
}

#[test]
fn nobody_comes_back_inside_one_who_stands_on_the_body() {
    let mut scene = Scenario::new();
    let id = mortal(&mut scene, [0.0; 3], 1.0, &[]);
    scene.retune(id, |actor| actor.motor = Some(Default::default()));
    kill(&mut scene, id);
    let squatter = scene.target([0.0; 3]);
    while !scene[id].is_alive() {
        scene.step(1);
    }
    let apart = scene[id].position().distance(scene[squatter].position());
    assert!((0.6..3.0).contains(&apart), "{apart}");
}
