//! Each gadget of the attack, with its counter.

use super::*;

/// The cells that a charge takes out of a wall, with something done in its window.
fn breach(gadget: &str, surface: &str, meddle: impl FnOnce(&mut Scenario)) -> (Scenario, u32) {
    let mut scene = Scenario::new();
    weak_wall(&mut scene, surface);
    let id = enlist(&mut scene, 0, &[gadget], [0.0, 0.0, 1.2]);
    use_on(&mut scene, id, [0.0, 1.1, 0.0]);
    assert_eq!(lost(&scene), 0);
    meddle(&mut scene);
    scene.run(5.0);
    assert_eq!(scene[id].health(), 100.0);
    let cells = lost(&scene);
    (scene, cells)
}

#[test]
fn a_hard_breach_opens_concrete_unless_it_is_jammed_or_shot() {
    let (mut scene, cells) = breach("hard_breach", "concrete", |_| {});
    assert_eq!(cells, 6 * 9);
    assert!(
        scene
            .sim
            .find_path(Vec3::Z * 3.0, Vec3::Z * -3.0)
            .unwrap()
            .unwrap()
            .iter()
            .all(|corner| corner.x.abs() < 1.0)
    );
    let (mut jammed, cells) = breach("hard_breach", "concrete", |scene| {
        plant(scene, "jammer", 1, [0.0, 0.0, -2.0])
    });
    assert_eq!(cells, 0);
    plant(&mut jammed, "emp", 0, [0.0, 0.0, -9.5]);
    until(&mut jammed, 1.5, |scene| lost(scene) > 0);
    assert_eq!(
        breach("hard_breach", "concrete", |scene| shoot_down(
            scene,
            [5.0, 0.0, 5.0]
        ))
        .1,
        0
    );
}

#[test]
fn a_soft_breach_opens_drywall_and_plywood_and_nothing_harder() {
    for (surface, yields) in [
        ("drywall", true),
        ("plywood", true),
        ("brick", false),
        ("concrete", false),
    ] {
        if yields {
            assert!(breach("soft_breach", surface, |_| {}).1 > 0, "{surface}");
        } else {
            let mut scene = Scenario::new();
            weak_wall(&mut scene, surface);
            let id = enlist(&mut scene, 0, &["soft_breach"], [0.0, 0.0, 1.2]);
            assert_eq!(press(&mut scene, id, Act::Gadget(0)), Some("no-wall"));
        }
        assert!(breach("thermite", surface, |_| {}).1 > 0, "{surface}");
    }
}

#[test]
fn a_kick_cannot_open_a_locked_door_and_thermite_can_loudly() {
    let mut scene = Scenario::new();
    partition(&mut scene);
    let (key, id) = (
        door(&mut scene),
        enlist(&mut scene, 0, &["thermite", "soft_breach"], [0.0, 0.0, 1.0]),
    );
    let guard = sentry(&mut scene, [10.0, 0.0, -10.0], |guard| {
        guard.holds_post = true
    });
    let mut unlocked = scene.clone();
    assert_eq!(press(&mut unlocked, id, Act::Kick), None);
    unlocked.run(0.15);
    assert_eq!(unlocked.sim.mover(&key).unwrap().progress(), 1.0);

    scene.apply(Command::LockMover(key.clone(), true));
    assert_eq!(
        [Act::Kick, Act::UseDoor].map(|act| press(&mut scene, id, act)),
        [Some("locked"); 2]
    );
    let mut soft = scene.clone();
    press(&mut soft, id, Act::Gadget(1));
    soft.run(5.0);
    assert_eq!(
        (
            occurred(&soft.events, GearEventKind::WentOff).len(),
            soft.sim.mover(&key).unwrap().progress()
        ),
        (1, 0.0)
    );
    use_on(&mut scene, id, [0.3, 1.0, 0.0]);
    assert_eq!(mind(&scene, guard).suspicion(), 0.0);
    scene.run(3.5);
    assert!(
        scene
            .sim
            .mover(&key)
            .is_some_and(|door| door.progress() == 1.0 && !door.is_locked())
    );
    assert!(mind(&scene, guard).suspicion() > 0.0);
}

#[test]
fn a_drone_is_driven_round_a_corner_and_shows_enemies_until_it_is_shot_or_jammed() {
    let mut scene = Scenario::new();
    partition(&mut scene);
    let (id, enemy) = (
        enlist(&mut scene, 0, &["drone"], [0.0, 0.0, 5.0]),
        scene.target([4.0, 0.0, -1.5]),
    );
    use_on(&mut scene, id, [0.0, 0.0, 3.0]);
    until(&mut scene, 3.0, |scene| scene[id].remote_view().is_some());
    assert!(!is_shown(&scene, enemy, 0));
    head(&mut scene, id, 0.0);
    scene.run(2.0);
    assert!(scene[id].remote_view().unwrap().z < -1.0 && scene[id].position().z == 5.0);
    assert!(is_shown(&scene, enemy, 0) && !is_shown(&scene, id, 1));
    head(&mut scene, id, 135.0);
    scene.run(4.0);
    assert!(
        scene[id].remote_view().unwrap().z < -0.15,
        "it slides along the wall"
    );
    scene.steer(id, [0.0; 2]);
    let (mut jammed, at) = (scene.clone(), device_place(&scene, 0).to_array());
    plant(&mut jammed, "jammer", 1, at);
    shoot_down(&mut scene, [-3.0, 0.0, -6.0]);
    for mut scene in [scene, jammed] {
        scene.run(1.5);
        assert_eq!(
            (scene[id].remote_view(), press(&mut scene, id, Act::Watch)),
            (None, Some("no-view"))
        );
    }
}

#[test]
fn an_emp_stops_electronics_through_a_wall_for_a_while_unless_it_is_shot() {
    let mut scene = Scenario::new();
    scene.wall([-9.0, 0.0, -0.1], [9.0, 3.0, 0.1], "concrete");
    let id = enlist(&mut scene, 0, &["emp_grenade"], [0.0, 0.0, 4.0]);
    use_on(&mut scene, id, [0.0, 1.5, 0.0]);
    [("camera", -2.0), ("barbed_wire", -3.0), ("camera", -9.0)]
        .into_iter()
        .for_each(|(name, z)| plant(&mut scene, name, 1, [0.0, 0.0, z]));
    scene.run(0.5);
    let mut shot = scene.clone();
    shoot_down(&mut shot, [4.0, 0.0, 4.0]);
    let disabled = |scene: &mut Scenario, seconds| {
        scene.run(seconds);
        scene
            .sim
            .devices()
            .map(|device| device.is_disabled(scene.sim.tick()))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        [
            disabled(&mut scene, 2.0),
            disabled(&mut scene, 15.0),
            disabled(&mut shot, 2.0)
        ],
        [[true, false, false], [false; 3], [false; 3]]
    );
}

#[test]
fn smoke_hides_from_a_guard_and_a_frag_blows_it_away() {
    let mut scene = Scenario::new();
    let id = enlist(&mut scene, 0, &["smoke"], [0.0; 3]);
    use_on(&mut scene, id, [0.0, 0.8, -5.0]);
    scene.run(1.5);
    let guard = sentry(&mut scene, [0.0, 0.0, -11.0], |guard| {
        guard.is_autonomous = false
    });
    face(&mut scene, guard, 180.0);
    scene.step(2);
    assert!(scene.sim.sighting(guard, id).is_none());
    plant(&mut scene, "frag", 1, [2.0, 0.0, -5.5]);
    scene.run(3.1);
    assert!(scene.sim.sighting(guard, id).is_some());
}

#[test]
fn a_flash_stuns_a_guard_who_faces_it_and_less_one_who_looks_away_and_not_through_a_wall() {
    let mut scene = Scenario::new();
    scene.wall([2.0, 0.0, -2.0], [2.2, 3.0, 2.0], "concrete");
    let guards = [[0.0, 0.0, 3.0], [0.0, 0.0, -3.0], [3.0, 0.0, 0.5]]
        .map(|at| sentry(&mut scene, at, |guard| guard.holds_post = true));
    plant(&mut scene, "flash", 0, [0.0; 3]);
    let states = [1.7, 1.0, 3.5].map(|seconds| {
        scene.run(seconds);
        guards.map(|id| scene[id].is_dazzled() && !scene[id].can_act())
    });
    assert_eq!(
        states,
        [[true, true, false], [true, false, false], [false; 3]]
    );
}

#[test]
fn a_frag_hurts_less_with_distance_and_a_wall_blocks_it() {
    let mut scene = Scenario::new();
    scene.wall([-2.0, 0.0, 1.0], [2.0, 3.0, 1.2], "concrete");
    let crate_key = scene.wall([1.0, 0.0, -0.5], [2.0, 1.0, 0.5], "wood");
    scene.apply(Command::SetProp(
        crate_key.clone(),
        Some(Checked::default()),
    ));
    let victims = [-2.0, -4.5, -6.5, 1.8].map(|z| scene.target([0.0, 0.0, z]));
    plant(&mut scene, "frag", 0, [0.0; 3]);
    scene.run(2.9);
    assert!(victims.iter().all(|id| scene[*id].health() == 100.0));
    scene.run(0.2);
    assert_eq!(
        victims.map(|id| scene[id].health().round()),
        [0.0, 50.0, 100.0, 100.0]
    );
    assert_eq!(scene.sim.prop(&crate_key).unwrap().health(), 0.0);
}

#[test]
fn a_grenade_flies_through_the_sixteen_points_of_its_preview_with_its_bounces() {
    for rate in [30, 60, 120] {
        let mut scene = Scenario::at_rate(rate);
        scene.wall([-9.0, 0.0, -6.0], [9.0, 9.0, -5.0], "concrete");
        let id = enlist(&mut scene, 0, &["frag"], [0.0; 3]);
        assert_eq!(scene[id].charges("frag"), Some(2));
        scene.aim_at(id, [2.0, 2.0, -5.0]);
        scene.step(1);
        let points = scene.sim.throw_preview(id, 0).unwrap();
        assert_eq!(points[0], scene[id].figure().eye());
        scene.intent(id).act(Act::Gadget(0));
        for point in &points[1..] {
            scene.run(0.1);
            assert_near!(device_place(&scene, 0), *point, 1e-3);
        }
        assert!(occurred(&scene.events, GearEventKind::Bounced).len() >= 2 && points[15].z > -5.0);
    }
}

#[test]
fn cooking_shortens_the_fuse_and_held_too_long_it_goes_off_in_the_hand() {
    let mut scene = Scenario::new();
    let id = enlist(&mut scene, 0, &["frag", "smoke"], [0.0; 3]);
    assert_eq!(
        [Act::Cook(1), Act::Cook(0), Act::Cook(0)].map(|act| press(&mut scene, id, act)),
        [Some("no-fuse"), None, Some("busy")]
    );
    scene.run(2.0);
    let mut held = scene.clone();
    press(&mut scene, id, Act::Gadget(0));
    assert_near!(
        until(&mut scene, 3.0, |scene| scene.sim.devices().count() == 0),
        0.95,
        0.04
    );
    held.run(1.1);
    assert_eq!(
        (
            scene[id].health(),
            held[id].is_alive(),
            held[id].charges("frag")
        ),
        (100.0, false, Some(1))
    );
}

#[test]
fn a_claymore_kills_an_enemy_in_front_and_can_be_passed_from_behind() {
    let mut scene = Scenario::new();
    let id = enlist(&mut scene, 0, &["claymore"], [0.0; 3]);
    use_on(&mut scene, id, [0.0, 1.0, -9.0]);
    let (friend, behind) = (
        enlist(&mut scene, 0, &[], [0.5, 0.0, -3.0]),
        scene.target([0.8, 0.0, -0.2]),
    );
    scene.run(3.0);
    assert_eq!(scene.sim.devices().count(), 1);
    scene.change(friend, Change::Teleport(Vec3::X * 20.0));
    let enemy = enlist(&mut scene, 1, &[], [0.0, 0.0, -8.0]);
    head(&mut scene, enemy, 180.0);
    scene.run(2.0);
    assert_eq!(
        [id, behind, enemy].map(|id| scene[id].health()),
        [100.0, 100.0, 0.0]
    );
}

#[test]
fn a_heartbeat_scanner_shows_who_is_ahead_through_walls_unless_it_is_jammed() {
    let mut scene = Scenario::new();
    scene.wall([-9.0, 0.0, -2.0], [9.0, 3.0, -1.8], "concrete");
    let id = enlist(&mut scene, 0, &["heartbeat_scanner"], [0.0; 3]);
    let enemies = [-6.0, 6.0, -12.0].map(|z| scene.target([0.0, 0.0, z]));
    let mut jammed = scene.clone();
    plant(&mut jammed, "jammer", 1, [0.0, 0.0, -3.0]);
    let scan = |scene: &mut Scenario, seconds| {
        press(scene, id, Act::Gadget(0));
        scene.run(seconds);
        enemies.map(|enemy| is_shown(scene, enemy, 0))
    };
    assert_eq!(
        [
            scan(&mut scene, 2.0),
            scan(&mut scene, 7.0),
            scan(&mut jammed, 2.0)
        ],
        [[true, false, false], [false; 3], [false; 3]]
    );
}

#[test]
fn a_seventeenth_gadget_is_made_of_the_same_effects_and_a_loadout_has_a_budget() {
    let mut mine = Gadget::preset("proximity_alarm").unwrap();
    (mine.name, mine.repeat_seconds) = ("flash_mine".into(), 0.0);
    mine.effects.extend(
        ["flash", "smoke"]
            .into_iter()
            .flat_map(|name| Gadget::preset(name).unwrap().effects),
    );
    let mut scene = Scenario::new();
    scene.apply(Command::from(Directive::Place(
        checked(mine),
        0,
        Pose::default(),
    )));
    let enemy = scene.target([0.0, 0.0, 2.0]);
    scene.run(2.2);
    assert!(
        scene[enemy].is_dazzled() && is_shown(&scene, enemy, 0) && scene.sim.clouds().len() == 1
    );

    let mut heavy = operator(0, &["hard_breach", "frag"]);
    heavy.tuning_mut::<Gear>().budget = 4;
    assert_eq!(
        heavy.validate().unwrap_err().to_string(),
        "the cost of the gadgets is 5, but must be from 0 to 4"
    );
    assert!(
        operator(0, Gadget::PRESETS).validate().is_ok()
            && operator(0, &["frag", "frag"]).validate().is_err()
    );
}
