//! Each gadget of the defence, with its counter.

use super::*;

#[test]
fn only_defenders_reinforce_only_in_setup_and_only_a_hard_breach_opens_that() {
    let mut scene = Scenario::new();
    let key = weak_wall(&mut scene, "drywall");
    let defender = enlist(&mut scene, 1, &["reinforcement"], [0.0, 0.0, 1.2]);
    let attacker = enlist(
        &mut scene,
        0,
        &["soft_breach", "hard_breach", "reinforcement"],
        [0.0, 0.0, -1.2],
    );
    face(&mut scene, attacker, 180.0);
    assert_eq!(
        press(&mut scene, defender, Act::Gadget(0)),
        Some("setup-only")
    );
    scene.apply(Command::from(Directive::SetSetup(10.0)));
    assert_eq!(
        press(&mut scene, attacker, Act::Gadget(2)),
        Some("defenders-only")
    );
    use_on(&mut scene, defender, [0.0, 1.0, 0.0]);
    scene.run(1.1);
    assert!(scene.sim.panel(&key).unwrap().1.is_reinforced());
    assert_eq!(press(&mut scene, defender, Act::Gadget(0)), Some("no-wall"));
    tap(&mut scene, attacker);
    let opened = [0, 1].map(|index| {
        press(&mut scene, attacker, Act::Gadget(index));
        scene.run(6.0);
        lost(&scene) > 0
    });
    assert_eq!((opened, scene[defender].health()), ([false, true], 100.0));
}

#[test]
fn a_barricade_shuts_a_doorway_until_it_is_kicked_or_shot_down() {
    let mut scene = Scenario::new();
    partition(&mut scene);
    let (builder, attacker) = (
        enlist(&mut scene, 1, &["barricade"], [0.0, 0.0, 1.0]),
        enlist(&mut scene, 0, &[], [0.0, 0.0, -3.0]),
    );
    use_on(&mut scene, builder, [0.0, 1.0, -9.0]);
    scene.change(builder, Change::Teleport(Vec3::new(9.0, 0.0, 9.0)));
    head(&mut scene, attacker, 180.0);
    scene.run(2.0);
    assert!(
        scene[attacker].position().z < 0.0
            && !scene
                .sim
                .is_line_clear(Vec3::ONE.with_x(0.0), Vec3::new(0.0, 1.0, -1.0))
    );
    let mut shot = scene.clone();
    shot.intent(attacker).pull_trigger();
    shot.run(2.0);
    for _ in 0..3 {
        assert_eq!(press(&mut scene, attacker, Act::Kick), None);
        scene.run(0.7);
    }
    assert!(scene[attacker].position().z > 1.0 && shot[attacker].position().z > 1.0);
}

#[test]
fn barbed_wire_slows_enemies_and_takes_a_blast_to_clear() {
    let mut scene = Scenario::new();
    plant(&mut scene, "barbed_wire", 0, [0.0, 0.0, -8.0]);
    shoot_down(&mut scene, [9.0, 0.0, -8.0]);
    let crossing = |scene: &Scenario, team| {
        let mut scene = scene.clone();
        let id = enlist(&mut scene, team, &[], [0.0; 3]);
        head(&mut scene, id, 0.0);
        until(&mut scene, 9.0, |scene| scene[id].position().z < -12.0)
    };
    let (friend, enemy) = (crossing(&scene, 0), crossing(&scene, 1));
    assert!(enemy > friend + 0.7, "{enemy} against {friend}");
    plant(&mut scene, "frag", 1, [1.0, 0.0, -8.0]);
    scene.run(3.1);
    assert_eq!(crossing(&scene, 1), friend);
}

#[test]
fn a_shield_stops_bullets_and_one_frag_and_needs_room() {
    let mut scene = Scenario::new();
    let (defender, attacker) = (
        enlist(&mut scene, 1, &["shield"], [0.0; 3]),
        enlist(&mut scene, 0, &[], [0.0, 0.0, -1.0]),
    );
    assert_eq!(press(&mut scene, defender, Act::Gadget(0)), Some("no-room"));
    scene.change(attacker, Change::Teleport(Vec3::Z * -12.0));
    use_on(&mut scene, defender, [0.0, 1.0, -9.0]);
    take_stance(&mut scene, defender, Stance::Crouched);
    scene.aim_at(attacker, [0.0, 0.6, 0.0]);
    for _ in 0..10 {
        tap(&mut scene, attacker);
        scene.run(0.6);
    }
    plant(&mut scene, "frag", 0, [0.0, 0.0, -2.5]);
    scene.run(3.1);
    assert_eq!(
        (scene[defender].health(), scene.sim.devices().count()),
        (100.0, 0)
    );
    tap(&mut scene, attacker);
    assert!(scene[defender].health() < 100.0);
}

#[test]
fn a_camera_can_be_watched_and_shows_enemies_unless_smoked_or_shot() {
    let mut scene = Scenario::new();
    scene.wall([-9.0, 0.0, -1.2], [9.0, 3.0, -1.0], "concrete");
    let id = enlist(&mut scene, 0, &["camera"], [0.0; 3]);
    use_on(&mut scene, id, [0.0, 2.3, -1.0]);
    let enemies = [8.0, -4.0].map(|z| scene.target([2.0, 0.0, z]));
    scene.run(1.5);
    assert_eq!(
        enemies.map(|enemy| is_shown(&scene, enemy, 0)),
        [true, false]
    );
    press(&mut scene, id, Act::Watch);
    assert_near!(scene[id].remote_view().unwrap(), [0.0, 2.3, -0.9], 0.01);
    let mut smoked = scene.clone();
    plant(&mut smoked, "smoke", 1, [1.0, 0.0, 4.0]);
    shoot_down(&mut scene, [-5.0, 0.0, 5.0]);
    for scene in [&mut scene, &mut smoked] {
        scene.run(2.0);
        assert!(!is_shown(scene, enemies[0], 0));
    }
    assert_eq!(scene[id].remote_view(), None);
}

#[test]
fn a_proximity_alarm_brings_a_guard_again_and_again_unless_an_emp_stops_it() {
    let mut scene = Scenario::new();
    partition(&mut scene);
    plant(&mut scene, "proximity_alarm", 1, [6.0, 0.0, 3.0]);
    let guard = sentry(&mut scene, [6.0, 0.0, -9.0], |guard| {
        guard.holds_post = true
    });
    scene.run(3.0);
    let mut stopped = scene.clone();
    plant(&mut stopped, "emp", 0, [6.0, 0.0, 3.0]);
    stopped.step(2);
    let heard = [scene, stopped].map(|mut scene| {
        scene.events.clear();
        enlist(&mut scene, 0, &[], [7.0, 0.0, 3.0]);
        scene.run(4.0);
        (
            occurred(&scene.events, GearEventKind::WentOff).len(),
            scene[guard].position().z > -7.0,
        )
    });
    assert_eq!(heard, [(2, true), (0, false)]);
}

#[test]
fn a_jammer_stops_only_the_enemys_electronics_until_it_is_shot() {
    let mut scene = Scenario::new();
    [("jammer", 0), ("camera", 0), ("camera", 1)]
        .into_iter()
        .zip([0.0, 2.0, -2.0])
        .for_each(|((name, team), x)| plant(&mut scene, name, team, [x, 0.0, 0.0]));
    let armed = |scene: &mut Scenario| {
        scene.run(2.0);
        scene
            .sim
            .devices()
            .map(|device| device.is_armed(scene.sim.tick()))
            .collect::<Vec<_>>()
    };
    assert_eq!(armed(&mut scene), [true, true, false]);
    shoot_down(&mut scene, [0.0, 0.0, 6.0]);
    assert_eq!(armed(&mut scene), [true, true]);
}

#[test]
fn placing_is_broken_off_by_moving_and_costs_nothing_then() {
    let mut scene = Scenario::new();
    let id = enlist(
        &mut scene,
        0,
        &["jammer", "camera", "soft_breach"],
        [0.0; 3],
    );
    assert_eq!(
        [Act::Gadget(1), Act::Cancel, Act::Gadget(0), Act::Gadget(0)]
            .map(|act| press(&mut scene, id, act)),
        [Some("no-surface"), Some("idle"), None, Some("busy")]
    );
    scene.steer(id, [1.0, 0.0]);
    scene.run(2.0);
    assert_eq!(
        (
            scene.sim.devices().count(),
            scene[id].charges("jammer"),
            occurred(&scene.events, GearEventKind::Interrupted).len()
        ),
        (0, Some(2), 1)
    );
}
