//! What gadgets must leave alone, and what they must not leave behind.

use super::*;

#[test]
fn a_trap_spares_a_hostage_and_without_friendly_fire_its_own_team() {
    let mut scene = Scenario::from(Sim::new(checked(tuned(|settings: &mut Settings| {
        settings.friendly_fire = false
    }))));
    scene.wall([-50.0, -1.0, -50.0], [50.0, 0.0, 50.0], "concrete");
    plant(&mut scene, "claymore", 0, [0.0; 3]);
    let (ally, hostage) = (
        enlist(&mut scene, 0, &[], [0.5, 0.0, -1.5]),
        enlist(&mut scene, 1, &[], [-0.5, 0.0, -1.5]),
    );
    scene.retune(hostage, |actor| {
        actor.set::<Captive>(Some(tuned(|occupant: &mut Occupant| {
            occupant.is_hostage = true
        })))
    });
    scene.run(3.0);
    assert_eq!(scene.sim.devices().count(), 1);
    let enemy = enlist(&mut scene, 1, &[], [0.0, 0.0, -2.4]);
    assert!(!scene[enemy].is_alive() && scene[ally].health() == 100.0);
}

#[test]
fn a_charge_that_is_fixed_from_above_cuts_down_to_the_floor() {
    let mut scene = Scenario::new();
    weak_wall(&mut scene, "drywall");
    scene.wall([-0.5, 0.0, 0.8], [0.5, 0.6, 1.6], "wood");
    let id = enlist(&mut scene, 0, &["soft_breach"], [0.0, 0.61, 1.2]);
    use_on(&mut scene, id, [0.0, 1.6, 0.0]);
    scene.run(3.0);
    assert!(
        scene
            .sim
            .is_line_clear(Vec3::new(0.0, 0.1, 0.5), Vec3::new(0.0, 0.1, -0.5))
    );
}

#[test]
fn a_wall_that_stands_shields_the_panel_and_the_door_behind_it() {
    let mut scene = Scenario::new();
    panel(&mut scene, "drywall");
    let front = place(
        &mut scene,
        "front",
        Fixture::new(tuned(|panel: &mut Panel| {
            panel.pose = Pose::at([0.0, 0.0, 0.35])
        })),
    );
    let id = enlist(&mut scene, 0, &["soft_breach"], [0.0, 0.0, 1.5]);
    use_on(&mut scene, id, [0.0, 1.2, 0.0]);
    scene.apply(Command::SetFixture(
        front,
        Some(Fixture::new(tuned(|panel: &mut Panel| {
            (panel.pose, panel.surface) = (Pose::at([0.0, 0.0, 0.35]), "brick".into())
        }))),
    ));
    scene.run(3.0);
    assert_eq!(lost(&scene), 0);

    let mut scene = Scenario::new();
    partition(&mut scene);
    door(&mut scene);
    scene.wall([-3.0, 0.0, 0.4], [3.0, 3.0, 0.6], "concrete");
    plant(&mut scene, "frag", 0, [0.0, 0.0, 0.8]);
    scene.run(5.0);
    assert!(scene.sim.movers().all(|(_, door)| door.progress() == 0.0));
}

#[test]
fn a_hard_breach_takes_its_barricade_with_it() {
    let mut scene = Scenario::new();
    plant(&mut scene, "barricade", 1, [0.0; 3]);
    let id = enlist(&mut scene, 0, &["hard_breach"], [0.0, 0.0, 1.2]);
    use_on(&mut scene, id, [0.0, 1.2, 0.0]);
    scene.run(5.0);
    assert_eq!(scene.sim.devices().count(), 0);
}

#[test]
fn no_shield_or_weapon_stays_in_the_air_when_its_floor_is_gone() {
    let mut scene = Scenario::new();
    let pose = Pose {
        position: Vec3::new(0.0, 3.0, 3.0),
        rotation: Quat::from_rotation_x(-90_f32.to_radians()),
    };
    let floor = place(
        &mut scene,
        "panel",
        Fixture::new(tuned(|floor: &mut Panel| {
            (floor.pose, floor.width, floor.height) = (pose, 6.0, 6.0)
        })),
    );
    let id = enlist(&mut scene, 0, &[], [0.0, 3.07, 1.0]);
    plant(&mut scene, "shield", 0, [2.0, 3.06, 0.0]);
    press(&mut scene, id, Act::DropWeapon);
    let state = |scene: &Scenario| {
        (
            scene.sim.devices().count(),
            scene.sim.dropped_weapons()[0].position.y.round(),
        )
    };
    scene.run(1.0);
    assert_eq!(state(&scene), (1, 3.0));
    scene.apply(Command::from(Directive::Cut(floor, Vec3::Y * 3.0, 10.0)));
    scene.run(1.0);
    assert_eq!(state(&scene), (0, 0.0));
}

#[test]
fn a_reset_leaves_no_cloud_and_no_fuse() {
    let mut scene = Scenario::new();
    plant(&mut scene, "smoke", 0, [0.0, 0.0, -9.0]);
    let id = enlist(&mut scene, 0, &["frag"], [0.0; 3]);
    press(&mut scene, id, Act::Cook(0));
    scene.run(1.0);
    assert_eq!(scene.sim.clouds().len(), 1);
    scene.apply(Command::from(Directive::Reset));
    scene.run(4.0);
    assert!(scene[id].is_alive() && scene.sim.clouds().is_empty());
}
