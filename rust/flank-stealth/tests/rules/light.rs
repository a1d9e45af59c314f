//! Lamps and darkness.

use super::*;

fn brightness(scene: &Scenario, id: ActorId) -> Brightness {
    scene
        .sim
        .settings()
        .custom::<PerceptionSettings>()
        .brightness(scene.sim.light_on(id).unwrap())
}

#[test]
fn the_dark_hides_beyond_a_metre_and_a_half() {
    let mut scene = Scenario::new();
    let (guard, thief) = (
        watcher(&mut scene, [0.0; 3]),
        spy(&mut scene, [0.0, 0.0, -6.0]),
    );
    let light = lamp(&mut scene, "lamp", [0.0, 3.0, -6.0]);
    assert_eq!(brightness(&scene, thief), Brightness::Lit);
    assert!(scene.sim.sighting(guard, thief).is_some());

    direct(&mut scene, Directive::SwitchLight(light, false));
    assert_eq!(brightness(&scene, thief), Brightness::Dark);
    for (distance, is_seen) in [(6.0, false), (1.51, false), (1.5, true)] {
        scene.change(thief, Change::Teleport(Vec3::NEG_Z * distance));
        assert_eq!(
            scene.sim.sighting(guard, thief).is_some(),
            is_seen,
            "at {distance} m"
        );
    }
    scene.wall([-2.0, 0.0, -0.8], [2.0, 3.0, -0.7], "concrete");
    assert!(scene.sim.sighting(guard, thief).is_none());
}

#[test]
fn light_falls_with_the_square_and_walls_block_it() {
    let mut scene = Scenario::new();
    assert_eq!(scene.sim.light_at(Vec3::ZERO, 1.8), 1.0);
    lamp(&mut scene, "lamp", [0.0, 1.0, 0.0]);
    close(scene.sim.light_at(Vec3::X * 4.0, 1.8), 0.27, 1e-5);
    close(scene.sim.light_at(Vec3::X * 9.0, 1.8), 0.02, 1e-6);
    scene.wall([2.0, 0.0, -2.0], [2.2, 3.0, 2.0], "concrete");
    close(scene.sim.light_at(Vec3::X * 4.0, 1.8), 0.02, 1e-6);
}

#[test]
fn the_reach_of_a_lamp_is_where_it_still_gives_that_much() {
    let mut scene = Scenario::new();
    lamp(&mut scene, "lamp", [0.0, 1.0, 0.0]);
    let ambient = scene.sim.light_at(Vec3::X * 50.0, 1.8);
    for light in [0.05, 0.3, 0.7] {
        let reach = Light::default().reach(light);
        close(
            scene.sim.light_at(Vec3::X * reach, 1.8),
            ambient + light,
            1e-4,
        );
    }
}

#[test]
fn a_spot_lights_its_cone_and_the_sun_all_that_has_no_roof() {
    let mut scene = Scenario::new();
    let spot = tuned(|light: &mut Light| {
        (light.kind, light.position, light.half_angle_degrees) =
            (LightKind::Spot, Vec3::Y * 4.0, 20.0)
    });
    place(&mut scene, "light", Fixture::new(spot));
    assert!(scene.sim.light_at(Vec3::X * 0.5, 1.8) > 0.5);
    close(scene.sim.light_at(Vec3::X * 2.0, 1.8), 0.02, 1e-6);

    place(
        &mut scene,
        "light",
        Fixture::new(tuned(|light: &mut Light| {
            light.kind = LightKind::Directional
        })),
    );
    scene.wall([10.0, 5.0, -2.0], [14.0, 5.2, 2.0], "concrete");
    assert_eq!(scene.sim.light_at(Vec3::X * 40.0, 1.8), 1.0);
    close(scene.sim.light_at(Vec3::X * 12.0, 1.8), 0.02, 1e-6);
}

#[test]
fn dim_light_slows_and_the_strict_option_hides() {
    let mut scene = Scenario::new();
    let (guard, thief) = (
        watcher(&mut scene, [0.0; 3]),
        spy(&mut scene, [0.0, 0.0, -6.0]),
    );
    let full = scene.sim.sighting(guard, thief).unwrap().weight;
    configure(&mut scene, |rules| rules.is_low_light = true);
    close(
        scene.sim.sighting(guard, thief).unwrap().weight,
        full * 0.5,
        1e-5,
    );

    lamp(&mut scene, "lamp", [2.4, 1.0, -6.0]);
    assert_eq!(brightness(&scene, thief), Brightness::Dim);
    close(
        scene.sim.sighting(guard, thief).unwrap().weight,
        full * 0.51,
        1e-4,
    );
    configure(&mut scene, |rules| rules.dim_is_dark = true);
    assert!(scene.sim.sighting(guard, thief).is_none());
}

#[test]
fn one_shot_puts_a_lamp_out_with_a_noise() {
    let mut scene = Scenario::new();
    let (light, shooter) = (
        lamp(&mut scene, "lamp", [0.0, 3.0, -6.0]),
        spy(&mut scene, [0.0; 3]),
    );
    scene.aim_at(shooter, [0.0, 3.0, -6.0]);
    scene.run(1.0);
    scene.intent(shooter).pull_trigger();
    scene.intent(shooter).release_trigger();
    scene.step(1);
    assert_eq!(scene.sim.is_light_on(&light), Some(false));
    assert!(scene.events.iter().any(|event| matches!(event, Event::Noise(noise) if noise.position.y == 3.0 && noise.radius == 6.0)));
    direct(&mut scene, Directive::SwitchLight(light.clone(), true));
    assert_eq!(scene.sim.is_light_on(&light), Some(true));
}
