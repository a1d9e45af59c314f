//! Swimming and diving.

use super::*;

fn afloat() -> (Scenario, ActorId) {
    let mut scene = lane(Swimming, 60);
    let id = scene.spawn(athlete(), [0.0, 15.0, -7.0]);
    scene.run(8.0);
    (scene, id)
}

#[test]
fn deep_water_breaks_a_fall_and_one_who_does_nothing_floats() {
    let (scene, id) = afloat();
    assert_eq!(
        (
            scene[id].traversal_mode(),
            scene[id].health(),
            scene[id].breath()
        ),
        (Swimming, 100.0, 1.0)
    );
    assert!(scene[id].eye_position().y > -0.3);
}

#[test]
fn a_diver_drowns_once_his_breath_is_gone_and_gets_it_back_at_the_surface() {
    let (mut scene, id) = afloat();
    let dive = |scene: &mut Scenario, seconds: u32| {
        for _ in 0..seconds * 2 {
            scene.intent(id).request_stance(Stance::Crouched);
            scene.run(0.5);
        }
    };
    dive(&mut scene, 10);
    assert_eq!(
        (scene[id].traversal_mode(), scene[id].health()),
        (Diving, 100.0)
    );
    assert_near!(scene[id].breath(), 0.5, 0.05);
    dive(&mut scene, 12);
    assert_eq!((scene[id].breath(), scene[id].health()), (0.0, 70.0));
    scene.intent(id).jump();
    scene.run(9.0);
    assert_eq!((scene[id].is_alive(), scene[id].breath()), (true, 1.0));
}

#[test]
fn shallow_water_slows_a_run() {
    let speeds = [0.01, 0.9].map(|depth| {
        let mut scene = Scenario::new();
        let water = tuned(|water: &mut Water| {
            (water.pose, water.size) = (Pose::at([0.0, depth, 0.0]), Vec3::splat(50.0))
        });
        scene.apply(Command::SetFixture(
            "Water".into(),
            Some(Fixture::new(water)),
        ));
        let id = scene.spawn(athlete(), [0.0; 3]);
        head(&mut scene, id, 0.0);
        scene.run(1.0);
        assert_eq!(scene[id].traversal_mode(), Free);
        flat(scene[id].velocity())
    });
    assert_near!(speeds[1] / speeds[0], 0.67, 0.03);
}
