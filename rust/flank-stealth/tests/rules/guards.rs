//! What guards do.

use super::*;

fn duty(scene: &Scenario, id: ActorId) -> Duty {
    scene[id].guard().map(Guard::duty).unwrap_or_default()
}

fn duties(scene: &Scenario) -> Vec<Duty> {
    incidents(scene)
        .filter_map(|incident| {
            if let StealthEvent::DutyChanged(_, duty) = incident {
                Some(*duty)
            } else {
                None
            }
        })
        .collect()
}

fn is_at(id: ActorId, place: [f32; 3]) -> impl Fn(&Scenario) -> bool {
    move |scene| scene[id].position().distance(place.into()) < 0.8
}

#[test]
fn a_patrol_goes_through_a_door_which_shuts_behind() {
    let mut scene = Scenario::new();
    partition(&mut scene);
    let (door, stops) = (door(&mut scene), [[4.0, 0.0, 6.0], [4.0, 0.0, -6.0]]);
    let route = route(&mut scene, "route", &stops);
    let guard = sentry(&mut scene, stops[0], |guard| guard.route = Some(route));
    for stop in [1, 0, 1, 0] {
        until(&mut scene, 16.0, is_at(guard, stops[stop]));
        assert_eq!(scene.sim.mover(&door).unwrap().progress(), 0.0);
    }
}

#[test]
fn two_guards_who_meet_in_a_doorway_both_get_through() {
    for (offset, runs) in [(0.0, false), (0.0, true), (0.1, false), (2.0, true)] {
        let mut scene = Scenario::new();
        partition(&mut scene);
        scene.wall([-2.0, 0.0, -1.5], [-0.5, 3.0, 1.5], "concrete");
        scene.wall([0.5, 0.0, -1.5], [2.0, 3.0, 1.5], "concrete");
        let ends = [[offset, 0.0, 5.0], [offset, 0.0, -5.0]];
        let guards = ends.map(|at| sentry(&mut scene, at, |guard| guard.is_autonomous = false));
        for (guard, to) in guards.into_iter().zip([ends[1], ends[0]]) {
            let key = scene.key(guard);
            direct(&mut scene, Directive::Send(key, Some(to.into()), runs));
        }
        until(&mut scene, 8.0, |scene| {
            is_at(guards[0], ends[1])(scene) && is_at(guards[1], ends[0])(scene)
        });
    }
}

#[test]
fn a_coin_draws_a_guard_off_his_post_and_he_goes_back() {
    let mut scene = Scenario::new();
    let guard = sentry(&mut scene, [0.0; 3], |_| {});
    scene.step(6);
    scene.apply(Command::MakeNoise(Vec3::X * 6.0, 10.0));
    until(&mut scene, 5.0, |scene| scene[guard].position().x > 4.5);
    until(&mut scene, 15.0, |scene| {
        duty(scene, guard) == Duty::Routine
    });
    scene.run(1.5);
    assert_eq!(
        duties(&scene),
        [Duty::Investigate, Duty::Return, Duty::Routine]
    );
    assert!(is_at(guard, [0.0; 3])(&scene));
    close(scene[guard].figure().yaw, 0.0, 1.0);
}

#[test]
fn a_guard_raises_the_alarm_fights_searches_and_returns() {
    let mut scene = Scenario::new();
    let (guard, far) = (
        sentry(&mut scene, [0.0; 3], |_| {}),
        watcher(&mut scene, [80.0, 0.0, 0.0]),
    );
    let thief = spy(&mut scene, [0.0, 0.0, -8.0]);
    until(&mut scene, 10.0, |scene| scene[thief].health() < 100.0);
    assert!(scene.sim.alarm(1).is_some());
    assert_eq!(mind(&scene, far).awareness(), Awareness::Alert);

    scene.change(thief, Change::Teleport(Vec3::Z * 200.0));
    until(&mut scene, 10.0, |scene| scene[guard].position().z < -6.0);
    until(&mut scene, 50.0, |scene| {
        duty(scene, guard) == Duty::Routine && scene.sim.alarm(1).is_none()
    });
    assert!(duties(&scene).ends_with(&[
        Duty::Alarm,
        Duty::Fight,
        Duty::Search,
        Duty::Return,
        Duty::Routine
    ]));
}

#[test]
fn a_guard_who_is_stopped_at_his_radio_raises_no_alarm() {
    let mut scene = Scenario::new();
    let guard = sentry(&mut scene, [0.0; 3], |_| {});
    spy(&mut scene, [0.0, 0.0, -8.0]);
    until(&mut scene, 10.0, |scene| duty(scene, guard) == Duty::Alarm);
    scene.run(1.0);
    scene.change(guard, Change::Damage(Damage::new(500.0)));
    scene.run(3.0);
    assert!(scene.sim.alarm(1).is_none());
}

#[test]
fn a_guard_fights_from_cover() {
    let mut scene = Scenario::new();
    scene.wall([2.0, 0.0, -2.0], [5.0, 1.1, -1.5], "concrete");
    scene.sim.settle_level();
    scene
        .sim
        .generate_anchors()
        .into_iter()
        .for_each(|(key, anchor)| scene.apply(Command::SetAnchor(key, Some(anchor))));
    let (guard, thief) = (
        sentry(&mut scene, [0.0; 3], |_| {}),
        spy(&mut scene, [3.0, 0.0, -9.0]),
    );
    scene.retune(thief, |thief| thief.max_health = 1e6);

    scene.change(guard, Change::Damage(scratch_from(scene.key(thief))));
    until(&mut scene, 8.0, |scene| scene[guard].anchor().is_some());
    let (health, mut stances) = (scene[thief].health(), Vec::new());
    for _ in 0..600 {
        scene.step(1);
        stances.extend(scene[guard].anchor().map(|_| scene[guard].stance()));
    }
    assert!(
        stances.len() > 500
            && stances.contains(&Stance::Crouched)
            && stances.contains(&Stance::Standing)
    );
    assert!(scene[thief].health() < health - 50.0);
}

fn scratch_from(source: Key) -> Damage {
    let mut damage = Damage::new(1.0);
    damage.source = Some(source);
    damage
}

#[test]
fn a_guard_who_is_not_autonomous_leaves_the_intent_to_the_game() {
    let mut scene = Scenario::new();
    let guard = sentry(&mut scene, [0.0; 3], |guard| guard.is_autonomous = false);
    spy(&mut scene, [0.0, 0.0, -8.0]);
    scene.steer(guard, [0.1, 0.0]);
    scene.run(6.0);
    assert_eq!(mind(&scene, guard).awareness(), Awareness::Hostile);
    assert!(
        scene[guard].position().x > 2.0
            && scene.shots(guard).count() == 0
            && scene.sim.alarm(1).is_none()
    );
}

#[test]
fn a_schedule_follows_the_clock_through_an_interruption_and_a_branch() {
    let mut scene = Scenario::new();
    let places = [[0.0; 3], [8.0, 0.0, 0.0], [0.0, 0.0, 8.0]];
    let mut entries = vec![
        appointment(Task::Stand, places[0], 0.0, 10.0),
        appointment(Task::Sit, places[1], 0.0, 30.0),
        appointment(Task::Talk, places[2], 0.0, 12.0),
    ];
    entries[2].branch = Some("toast".into());
    let day = schedule(&mut scene, "day", entries);
    let guard = sentry(&mut scene, places[0], |guard| guard.schedule = Some(day));
    scene.run(7.0);
    scene.apply(Command::MakeNoise(Vec3::NEG_X * 4.0, 10.0));
    scene.run(18.0);
    assert!(is_at(guard, places[1])(&scene) && scene[guard].guard().unwrap().task() == Task::Sit);

    direct(&mut scene, Directive::Announce("toast".into()));
    scene.run(11.0);
    assert!(is_at(guard, places[2])(&scene));
    scene.run(13.0);
    assert!(is_at(guard, places[0])(&scene));
}

#[test]
fn what_cannot_work_is_named_and_nothing_hangs() {
    let mut scene = Scenario::new();
    scene.wall([8.0, 0.0, -5.0], [18.0, 9.0, 5.0], "concrete");
    let route = route(
        &mut scene,
        "route",
        &[[13.0, 0.0, 0.0], [0.0; 3], [0.0, 0.0, 4.0]],
    );
    let instant = schedule(
        &mut scene,
        "instant",
        vec![appointment(Task::Walk, [0.0; 3], 3.0, 0.0); 2],
    );
    let (idle, walker) = (
        sentry(&mut scene, [-9.0, 0.0, 0.0], |_| {}),
        sentry(&mut scene, [0.0; 3], |guard| guard.route = Some(route)),
    );
    sentry(&mut scene, [-5.0, 0.0, 0.0], |guard| {
        guard.holds_post = true
    });
    crowd(&mut scene, |crowd| {
        (crowd.count, crowd.schedules) = (5, vec![instant])
    });
    let concerns: Vec<_> = scene
        .sim
        .review()
        .into_iter()
        .map(|concern| (concern.key, concern.entry))
        .collect();
    assert_eq!(
        concerns,
        [
            (scene.key(idle), None),
            ("crowd".into(), None),
            ("instant".into(), None),
            ("route".into(), Some(0))
        ]
    );
    for stop in [[0.0, 0.0, 4.0], [0.0; 3], [0.0, 0.0, 4.0]] {
        until(&mut scene, 10.0, is_at(walker, stop));
    }
}

#[test]
fn a_guard_who_is_moved_off_his_post_walks_back() {
    let mut scene = Scenario::new();
    let id = sentry(&mut scene, [0.0; 3], |_| {});
    scene.run(1.0);
    scene.change(id, Change::Teleport(Vec3::X * 9.0));
    until(&mut scene, 12.0, |scene| {
        scene[id].position().length() < 0.5
    });
}

#[test]
fn a_second_noise_at_the_same_place_is_looked_into_too() {
    let mut scene = Scenario::new();
    let id = sentry(&mut scene, [0.0, 0.0, -4.0], |_| {});
    let duty = |scene: &Scenario| scene[id].guard().map(Guard::duty);
    for _ in 0..2 {
        scene.apply(Command::MakeNoise(Vec3::ZERO, 12.0));
        until(&mut scene, 0.5, |scene| {
            duty(scene) == Some(Duty::Investigate)
        });
        until(&mut scene, 20.0, |scene| duty(scene) == Some(Duty::Routine));
    }
}

#[test]
fn a_guard_with_only_an_alarm_branch_patrols_and_takes_his_station_in_an_alarm() {
    let mut scene = Scenario::new();
    let mut station = appointment(Task::Sit, [0.0, 0.0, 10.0], 0.0, 60.0);
    station.branch = Some(ALARM);
    let (day, beat) = (
        schedule(&mut scene, "day", vec![station]),
        route(&mut scene, "beat", &[[0.0; 3], [6.0, 0.0, 0.0]]),
    );
    let id = sentry(&mut scene, [0.0; 3], |guard| {
        (guard.schedule, guard.route) = (Some(day), Some(beat))
    });
    assert_eq!(scene.sim.review(), []);
    until(&mut scene, 12.0, |scene| scene[id].position().x > 5.0);
    direct(&mut scene, Directive::RaiseAlarm(1, Vec3::NEG_Z * 30.0));
    let task = |scene: &Scenario| scene[id].guard().unwrap().task();
    until(&mut scene, 15.0, |scene| task(scene) == Task::Sit);
    scene.shooter([0.0, 0.0, 5.0]);
    until(&mut scene, 2.0, |scene| task(scene) != Task::Sit);
}

#[test]
fn a_guard_who_is_calmed_or_knocked_out_gives_up_his_alarm() {
    for stop in [Directive::Calm, |key| Directive::KnockOut(key, 1.0)] {
        let mut scene = Scenario::new();
        let (id, enemy) = (
            sentry(&mut scene, [0.0; 3], |_| {}),
            spy(&mut scene, [0.0, 0.0, -4.0]),
        );
        until(&mut scene, 4.0, |scene| {
            scene[id]
                .guard()
                .is_some_and(|guard| guard.duty() == Duty::Alarm)
        });
        scene.apply(Command::Despawn(scene.key(enemy)));
        scene.apply(Command::from(stop(scene.key(id))));
        scene.run(4.0);
        assert_eq!(
            (scene[id].guard().unwrap().duty(), scene.sim.alarm(1)),
            (Duty::Routine, None)
        );
    }
}
