//! Takedowns, bodies, clothes, gadgets and marks.

use super::*;

/// Presses a control, and returns why it was refused.
pub(super) fn act(scene: &mut Scenario, id: ActorId, act: Act) -> Option<Refusal> {
    let before = scene.refusals(id).len();
    scene.intent(id).act(act);
    scene.step(1);
    scene.refusals(id).get(before).copied()
}

pub(super) fn knock_out(scene: &mut Scenario, id: ActorId) {
    let key = scene.key(id);
    direct(scene, Directive::KnockOut(key, 0.0));
}

fn closet(scene: &mut Scenario, at: [f32; 3]) {
    place(
        scene,
        "closet",
        Fixture::new(tuned(|closet: &mut Container| {
            (closet.position, closet.capacity) = (at.into(), 1)
        })),
    );
}

fn equipped(scene: &mut Scenario, name: &str, at: [f32; 3]) -> ActorId {
    let thief = scene.spawn(ActorDefinition::spy().with_gadgets(&[name]).unwrap(), at);
    scene.retune(thief, |thief| {
        thief.tuning_mut::<Infiltrator>().starting_marks = 1
    });
    thief
}

#[test]
fn a_takedown_has_a_reach_an_angle_a_duration_and_two_poses() {
    let mut scene = Scenario::new();
    let (guard, thief) = (
        sentry(&mut scene, [0.0; 3], |_| {}),
        spy(&mut scene, [0.0, 0.0, 1.7]),
    );
    assert_eq!(
        act(&mut scene, thief, Act::Takedown(0)),
        Some(refusal::NO_TARGET)
    );
    scene.change(thief, Change::Teleport(Vec3::new(1.4, 0.0, 0.3)));
    assert_eq!(
        act(&mut scene, thief, Act::Takedown(0)),
        Some(refusal::WRONG_ANGLE)
    );
    scene.change(thief, Change::Teleport(Vec3::Z * 1.4));
    assert_eq!(act(&mut scene, thief, Act::Takedown(0)), None);
    let poses = incidents(&scene)
        .find_map(|incident| {
            if let StealthEvent::TakedownBegan(.., poses) = incident {
                Some(*poses)
            } else {
                None
            }
        })
        .unwrap();

    scene.steer(thief, [1.0, 0.0]);
    close(
        until(&mut scene, 3.0, |scene| scene[guard].is_down()),
        2.0,
        0.02,
    );
    assert!(
        scene[thief].position().distance(poses[0].position) < 0.05
            && scene[guard].position().distance(poses[1].position) < 0.05
    );
    assert!(
        scene[guard].is_unconscious() && scene[thief].marks() == 1 && scene.sim.alarm(1).is_none()
    );
}

#[test]
fn a_knife_kills_and_is_heard_and_a_fallen_attacker_lets_go() {
    let mut scene = Scenario::new();
    let (guard, other, thief) = (
        watcher(&mut scene, [0.0; 3]),
        watcher(&mut scene, [0.0, 0.0, -3.0]),
        spy(&mut scene, [0.0, 0.0, 1.0]),
    );
    act(&mut scene, thief, Act::Takedown(2));
    scene.run(0.8);
    assert!(!scene[guard].is_alive() && mind(&scene, other).awareness() == Awareness::Curious);

    scene.change(thief, Change::Teleport(Vec3::NEG_Z * 2.0));
    assert_eq!(act(&mut scene, thief, Act::Takedown(0)), None);
    knock_out(&mut scene, thief);
    scene.run(3.0);
    assert!(!scene[other].is_down() && !scene[other].is_helpless());
}

#[test]
fn dragging_halves_speed_and_a_container_fills_up() {
    let mut scene = Scenario::new();
    let (first, second, thief) = (
        sentry(&mut scene, [0.0; 3], |_| {}),
        watcher(&mut scene, [1.0, 0.0, -4.0]),
        spy(&mut scene, [0.0, 0.0, 1.0]),
    );
    closet(&mut scene, [0.0, 0.0, -4.0]);
    [first, second]
        .into_iter()
        .for_each(|id| knock_out(&mut scene, id));
    assert_eq!(act(&mut scene, thief, Act::Drag), None);
    assert_eq!(
        act(&mut scene, thief, Act::Hide),
        Some(refusal::NO_CONTAINER)
    );
    scene.steer(thief, [0.0, -1.0]);
    scene.run(2.0);
    close(scene[thief].velocity().length(), 2.3, 1e-3);
    close(
        scene[first].position().distance(scene[thief].position()),
        1.0,
        0.05,
    );
    scene.steer(thief, [0.0; 2]);
    assert_eq!(
        [Act::Hide, Act::Drag, Act::Hide].map(|press| act(&mut scene, thief, press)),
        [None, None, Some(refusal::CONTAINER_FULL)]
    );
}

#[test]
fn a_body_that_is_found_raises_the_alarm_and_a_hidden_one_does_not() {
    for hides in [false, true] {
        let mut scene = Scenario::new();
        let (body, thief) = (
            sentry(&mut scene, [0.0; 3], |_| {}),
            spy(&mut scene, [0.0, 0.0, 1.0]),
        );
        closet(&mut scene, [0.0; 3]);
        knock_out(&mut scene, body);
        act(&mut scene, thief, Act::Drag);
        act(&mut scene, thief, if hides { Act::Hide } else { Act::Drop });
        scene.change(thief, Change::Teleport(Vec3::X * 90.0));
        watcher(&mut scene, [0.0, 0.0, 6.0]);
        scene.run(2.0);
        assert_eq!(scene.sim.alarm(1).is_none(), hides);
        assert_eq!(
            incidents(&scene)
                .filter(|incident| matches!(incident, StealthEvent::BodyFound(..)))
                .count(),
            usize::from(!hides)
        );
    }
}

#[test]
fn each_unmet_condition_of_a_disguise_has_its_own_reason() {
    let mut scene = Scenario::new();
    let (guard, thief) = (
        watcher(&mut scene, [0.0; 3]),
        spy(&mut scene, [0.0, 0.0, 1.2]),
    );
    closet(&mut scene, [0.0; 3]);
    assert_eq!(
        act(&mut scene, thief, Act::TakeDisguise),
        Some(refusal::NO_DISGUISE)
    );
    scene.retune(guard, |guard| {
        guard.set::<Clothes>(Some(Checked::default()))
    });
    assert_eq!(
        act(&mut scene, thief, Act::TakeDisguise),
        Some(refusal::NOT_DOWN)
    );
    knock_out(&mut scene, guard);
    let presses = [
        Act::TakeDisguise,
        Act::Drag,
        Act::TakeDisguise,
        Act::Hide,
        Act::TakeDisguise,
    ];
    assert_eq!(
        presses.map(|press| act(&mut scene, thief, press)),
        [
            Some(refusal::NOT_DRAGGED),
            None,
            Some(refusal::NOT_HIDDEN),
            None,
            None
        ]
    );
    close(
        until(&mut scene, 3.0, |scene| scene[thief].disguise().is_some()),
        2.0,
        0.02,
    );
    assert!(scene[guard].disguise().is_none());

    let hasty = tuned(|kit: &mut InfiltratorDefinition| kit.swap_seconds = 1.9);
    assert!(
        hasty
            .validate()
            .unwrap_err()
            .to_string()
            .starts_with("swap_seconds is 1.9")
    );
}

#[test]
fn a_sticky_camera_marks_what_its_owner_cannot_see() {
    let mut scene = Scenario::new();
    partition(&mut scene);
    scene.wall([-9.0, 0.0, -7.0], [9.0, 4.0, -6.0], "concrete");
    let (guard, thief) = (
        watcher(&mut scene, [8.0, 0.0, -3.0]),
        equipped(&mut scene, "sticky_camera", [0.0, 0.0, 2.0]),
    );
    act(&mut scene, thief, Act::Gadget(0));
    until(&mut scene, 1.0, |scene| {
        scene[thief].remote_view().is_some()
    });
    let toward = scene[guard].eyes().0 - scene[thief].remote_view().unwrap();
    scene.intent(thief).look_along(toward).unwrap();
    assert_eq!(
        [Act::Mark, Act::Execute, Act::Gadget(0), Act::Execute]
            .map(|press| act(&mut scene, thief, press)),
        [None, Some(refusal::BUSY), None, Some(refusal::NO_TARGET)]
    );
    assert_eq!(
        (scene[thief].marked(), scene[thief].charges("sticky_camera")),
        (&[scene.key(guard)][..], Some(1))
    );
}

#[test]
fn an_optic_cable_looks_under_a_door_and_no_wall() {
    let mut scene = Scenario::new();
    partition(&mut scene);
    let (door, thief) = (
        door(&mut scene),
        equipped(&mut scene, "optic_cable", [3.0, 0.0, 1.0]),
    );
    assert_eq!(
        act(&mut scene, thief, Act::Gadget(0)),
        Some(refusal::NO_DOOR)
    );
    scene.change(thief, Change::Teleport(Vec3::Z));
    assert_eq!(act(&mut scene, thief, Act::Gadget(0)), None);
    assert!(scene[thief].remote_view().unwrap().z < -0.03);
    act(&mut scene, thief, Act::Gadget(0));
    scene.apply(Command::LockMover(door.clone(), true));
    assert_eq!(act(&mut scene, thief, Act::UseDoor), Some(refusal::LOCKED));
    scene.apply(Command::LockMover(door.clone(), false));
    act(&mut scene, thief, Act::UseDoor);
    scene.run(5.0);
    assert_eq!(scene.sim.mover(&door).unwrap().progress(), 1.0);
}

#[test]
fn an_emp_puts_out_lamps_and_cameras_for_a_while_and_runs_out() {
    let mut scene = Scenario::new();
    let lamps = [
        lamp(&mut scene, "near", [0.0, 3.0, 0.0]),
        lamp(&mut scene, "far", [20.0, 3.0, 0.0]),
    ];
    let (camera, thief) = (
        watcher(&mut scene, [0.0, 0.0, 5.0]),
        equipped(&mut scene, "emp", [0.0; 3]),
    );
    scene.retune(camera, |camera| {
        camera.set::<Perception>(Some(tuned(|senses: &mut PerceptionDefinition| {
            (senses.is_electronic, senses.sees_in_dark) = (true, true)
        })))
    });
    assert_eq!(
        [0; 2].map(|_| act(&mut scene, thief, Act::Gadget(0))),
        [None, Some(refusal::COOLDOWN)]
    );
    scene.run(9.0);
    assert_eq!(
        lamps.each_ref().map(|lamp| scene.sim.is_light_on(lamp)),
        [Some(false), Some(true)]
    );
    assert_eq!(mind(&scene, camera).suspicion(), 0.0);
    until(&mut scene, 5.0, |scene| scene.sim.alarm(1).is_some());
    assert_eq!(scene.sim.is_light_on(&lamps[0]), Some(true));
    act(&mut scene, thief, Act::Gadget(0));
    assert_eq!(
        act(&mut scene, thief, Act::Gadget(0)),
        Some(refusal::NO_CHARGES)
    );
}

#[test]
fn gas_and_shockers_knock_out_and_sleepers_wake() {
    for (kind, floor, aim, felled) in [
        ("sleeping_gas", "concrete", [0.0, 0.6, -8.0], [true, true]),
        (
            "sticky_shocker",
            "concrete",
            [0.0, 1.4, -8.0],
            [true, false],
        ),
        (
            "sticky_shocker",
            "concrete",
            [0.9, 0.0, -8.0],
            [false, false],
        ),
        ("sticky_shocker", "water", [0.9, 0.0, -8.0], [true, true]),
    ] {
        let mut scene = Scenario::new();
        scene.wall([-5.0, -0.5, -12.0], [5.0, 0.02, -3.0], floor);
        let guards = [0.0, 1.8].map(|x| watcher(&mut scene, [x, 0.02, -7.5]));
        let thief = equipped(&mut scene, kind, [0.0; 3]);
        scene.aim_at(thief, aim);
        act(&mut scene, thief, Act::Gadget(0));
        scene.run(1.5);
        assert_eq!(
            guards.map(|id| scene[id].is_unconscious()),
            felled,
            "{kind:?} on {floor}"
        );
        scene.run(61.0);
        assert_eq!(guards.map(|id| scene[id].is_down()), [false; 2]);
    }
}

#[test]
fn executing_fires_at_each_marked_enemy_in_sight_and_clears_the_marks() {
    let mut scene = Scenario::new();
    let (guards, thief) = (
        [-6.0, -3.0, 0.0, 3.0, 6.0].map(|x| watcher(&mut scene, [x, 0.0, -10.0])),
        spy(&mut scene, [0.0; 3]),
    );
    scene.retune(thief, |thief| {
        thief.tuning_mut::<Infiltrator>().starting_marks = 9
    });
    let refusals = guards.map(|id| {
        scene.aim_at(thief, scene[id].eyes().0);
        act(&mut scene, thief, Act::Mark)
    });
    assert_eq!(refusals, [None, None, None, None, Some(refusal::NO_MARKS)]);
    scene.wall([-0.5, 0.0, -9.0], [0.5, 3.0, -8.0], "concrete");
    assert_eq!(act(&mut scene, thief, Act::Execute), None);
    assert_eq!(
        guards.map(|id| scene[id].is_alive()),
        [false, false, true, false, true]
    );
    assert_eq!(
        (
            scene.shots(thief).count(),
            scene[thief].marks(),
            scene[thief].marked().len()
        ),
        (3, 0, 0)
    );
}

#[test]
fn a_wall_keeps_a_door_and_a_container_out_of_reach_and_a_container_that_goes_leaves_its_body() {
    let mut scene = Scenario::new();
    door(&mut scene);
    let (id, body) = (
        spy(&mut scene, [0.0, 0.0, 1.5]),
        scene.target([0.0, 0.0, 2.5]),
    );
    let chest = place(
        &mut scene,
        "chest",
        Fixture::new(tuned(|chest: &mut Container| {
            chest.position = [1.0, 0.0, 0.3].into()
        })),
    );
    scene.wall([0.7, 0.0, 0.0], [1.3, 2.0, 0.6], "wood");
    let wall = scene.wall([-5.0, 0.0, 0.8], [5.0, 3.0, 1.0], "concrete");
    scene.change(body, Change::Damage(Damage::new(1e3)));
    scene.intent(id).act(Act::Drag);
    scene.step(2);
    let checks =
        |scene: &Scenario| [Act::UseDoor, Act::Hide].map(|act| scene.sim.check_act(id, act).err());
    assert_eq!(
        checks(&scene),
        [Some(refusal::NO_DOOR), Some(refusal::NO_CONTAINER)]
    );
    scene.apply(Command::SetBody(wall, None));
    assert_eq!(checks(&scene), [None; 2]);
    scene.intent(id).act(Act::Hide);
    scene.step(2);
    assert_eq!(scene[body].hidden_in(), Some(&chest));
    scene.apply(Command::SetFixture(chest, None));
    assert_eq!(scene[body].hidden_in(), None);
}

#[test]
fn a_takedown_that_is_pulled_apart_leaves_its_victim_alert() {
    let mut scene = Scenario::new();
    let (id, victim) = (
        spy(&mut scene, [0.0, 0.0, 1.2]),
        watcher(&mut scene, [0.0; 3]),
    );
    scene.intent(id).act(Act::Takedown(0));
    scene.run(0.5);
    scene.change(id, Change::Teleport(Vec3::Z * 20.0));
    scene.run(0.2);
    assert_eq!(mind(&scene, victim).awareness(), Awareness::Alert);
    scene.run(2.0);
    assert!(!scene[victim].is_down());
}
