//! Each kind of objective, and the report.

use flank::gear;
use flank_testing::stealth::sentry;

use super::*;

#[test]
fn a_place_is_reached_only_on_its_own_storey_and_after_its_seconds_at_every_rate() {
    for rate in RATES {
        let mut scene = Scenario::at_rate(rate);
        let id = scene.shooter([0.0; 3]);
        objective(&mut scene, "Roof", Kind::Reach, |it| {
            it.position = Vec3::Y * 4.0
        });
        objective(&mut scene, "Yard", Kind::Reach, |it| {
            (it.position, it.seconds) = (Vec3::X * 10.0, 2.0)
        });
        go(&mut scene, id, [10.0, 0.0, 1.5]);
        scene.run(1.5);
        go(&mut scene, id, [0.0; 3]);
        go(&mut scene, id, [10.0, 0.0, 1.5]);
        close(
            until(&mut scene, 3.0, |it| status(it, "Yard") == Status::Done),
            2.0,
            0.07,
        );
        assert_eq!(status(&scene, "Roof"), Status::Active);
    }
}

#[test]
fn an_extraction_waits_for_everyone_who_stands() {
    let (mut scene, first) = with_player();
    let [second, third] = [3.0, 6.0].map(|x| scene.shooter([x, 0.0, 0.0]));
    objective(&mut scene, "Out", Kind::Extract, |it| {
        it.position = Vec3::Z * 20.0
    });
    go(&mut scene, first, [0.0, 0.0, 20.0]);
    go(&mut scene, second, [1.0, 0.0, 20.0]);
    let state = scene.sim.operation().objective(&"Out".into()).unwrap();
    assert_eq!(
        (state.status, state.count, state.needed),
        (Status::Active, 2, 3)
    );
    kill(&mut scene, third, None);
    assert_eq!(
        (
            scene.sim.operation().status(),
            scene.sim.operation().report().deaths
        ),
        (Status::Done, 1)
    );
}

#[test]
fn an_elimination_counts_a_target_who_died_and_was_freed_before_it_began() {
    let (mut scene, hero) = with_player();
    let targets = [-5.0, -8.0].map(|z| scene.target([0.0, 0.0, z]));
    let keys = targets.map(|id| scene.key(id));
    objective(&mut scene, "Job", Kind::InOrder, |_| {});
    objective(&mut scene, "Job/First", Kind::Custom, |_| {});
    objective(&mut scene, "Job/Kill", Kind::Eliminate, |it| {
        it.targets = keys.to_vec()
    });
    scene.step(1);
    kill(&mut scene, targets[0], Some(hero));
    scene.apply(Command::Despawn(keys[0].clone()));
    direct(&mut scene, Directive::Finish("Job/First".into(), true));
    scene.step(2);
    assert_eq!(
        (
            status(&scene, "Job/Kill"),
            scene.sim.objective_places(&"Job/Kill".into()).len()
        ),
        (Status::Active, 1)
    );
    kill(&mut scene, targets[1], Some(hero));
    let mission = scene.sim.operation();
    assert_eq!(
        (
            mission.status(),
            mission.report().kills,
            mission.report().rating,
            faults(&scene)
        ),
        (Status::Done, 2, 5, vec![])
    );
}

#[test]
fn an_objective_whose_target_is_freed_or_that_has_no_parts_is_an_error_that_names_it() {
    let (mut scene, _) = with_player();
    let target = scene.target([0.0, 0.0, -5.0]);
    let key = scene.key(target);
    objective(&mut scene, "Boss", Kind::Eliminate, |it| {
        it.targets = vec![key.clone()]
    });
    objective(&mut scene, "Empty", Kind::All, |it| it.is_optional = true);
    scene.step(5);
    scene.apply(Command::Despawn(key.clone()));
    scene.step(1);
    let faults = faults(&scene);
    assert!(
        faults[0].starts_with("\"Empty\" has no parts"),
        "{faults:?}"
    );
    assert!(
        faults[1].starts_with(&format!("\"Boss\" has lost its target {:?}", key.as_str())),
        "{faults:?}"
    );
    assert_eq!(scene.sim.operation().status(), Status::Failed);
}

#[test]
fn protecting_holds_until_the_rest_is_done_and_fails_with_a_death() {
    for (dies, outcome) in [(false, Status::Done), (true, Status::Failed)] {
        let (mut scene, _) = with_player();
        let ward = scene.spawn(ActorDefinition::default(), [4.0, 0.0, 0.0]);
        let key = scene.key(ward);
        objective(&mut scene, "Keep", Kind::Protect, |it| {
            it.targets = vec![key]
        });
        objective(&mut scene, "Wait", Kind::Survive, |it| it.seconds = 2.0);
        scene.run(1.0);
        if dies {
            kill(&mut scene, ward, None);
        }
        scene.run(1.5);
        assert_eq!(
            [status(&scene, "Keep"), scene.sim.operation().status()],
            [outcome; 2]
        );
        assert_eq!(scene.sim.operation().report().deaths, 0);
    }
}

#[test]
fn one_who_is_escorted_waits_for_a_player_and_follows_round_a_wall() {
    let (mut scene, hero) = with_player();
    scene.wall([-5.0, 0.0, -15.0], [5.0, 3.0, -14.5], "concrete");
    let ward = scene.shooter([0.0, 0.0, -10.0]);
    let key = scene.key(ward);
    objective(&mut scene, "Lead", Kind::Escort, |it| {
        (it.targets, it.position) = (vec![key], Vec3::Z * -25.0)
    });
    scene.run(2.0);
    close(scene[ward].position().z, -10.0, 0.01);
    go(&mut scene, hero, [1.5, 0.0, -10.0]);
    go(&mut scene, hero, [1.5, 0.0, -25.0]);
    until(&mut scene, 10.0, |it| status(it, "Lead") == Status::Done);
}

#[test]
fn items_are_counted_over_the_whole_team() {
    let (mut scene, first) = with_player();
    let second = scene.shooter([3.0, 0.0, 0.0]);
    objective(&mut scene, "Cards", Kind::Collect, |it| {
        (it.item, it.count) = (Some("keycard".into()), 3)
    });
    let statuses = [(first, 2), (second, 1)].map(|(id, count)| {
        scene.run(0.5);
        scene.apply(gear::Directive::GiveItem(scene.key(id), "keycard".into(), count).into());
        scene.step(2);
        status(&scene, "Cards")
    });
    assert_eq!(statuses, [Status::Active, Status::Done]);
}

#[test]
fn a_terminal_can_be_used_only_while_its_objective_is_active() {
    let (mut scene, hero) = with_player();
    let terminal = switch(&mut scene, "Terminal", [0.0, 1.2, -1.0], |_| {});
    objective(&mut scene, "Job", Kind::InOrder, |_| {});
    objective(&mut scene, "Job/Wait", Kind::Survive, |it| it.seconds = 1.0);
    objective(&mut scene, "Job/Hack", Kind::Use, |it| {
        it.targets = vec![terminal.clone()]
    });
    scene.step(2);
    assert!(press(&mut scene, hero, Act::Use).is_some());
    scene.run(1.5);
    assert_eq!(press(&mut scene, hero, Act::Use), None);
    scene.step(2);
    assert_eq!(
        (status(&scene, "Job"), scene.sim.is_usable(&terminal)),
        (Status::Done, false)
    );
}

#[test]
fn being_seen_fails_the_stealth_and_costs_the_rating() {
    let ratings = [8.0, -8.0].map(|z| {
        let (mut scene, hero) = with_player();
        scene.retune(hero, |it| it.max_health = 1e6);
        place(
            &mut scene,
            "Operation",
            Fixture::new(tuned(|it: &mut Operation| it.is_stealthy = true)),
        );
        go(&mut scene, hero, [0.0, 0.0, z]);
        sentry(&mut scene, [0.0; 3], |_| {});
        objective(&mut scene, "Ghost", Kind::StayUnseen, |it| {
            it.is_optional = true
        });
        objective(&mut scene, "Wait", Kind::Survive, |it| it.seconds = 8.0);
        scene.run(8.5);
        let report = scene.sim.operation().report();
        (
            status(&scene, "Ghost"),
            report.alarms,
            report.times_seen > 0,
            report.rating,
        )
    });
    assert_eq!(
        ratings,
        [(Status::Done, 0, false, 5), (Status::Failed, 1, true, 3)]
    );
}

#[test]
fn a_time_limit_counts_down_and_fails() {
    let (mut scene, _) = with_player();
    let key = objective(&mut scene, "Hurry", Kind::Custom, |it| {
        it.time_limit_seconds = 3.0
    });
    scene.run(1.0);
    close(scene.sim.objective_seconds_left(&key).unwrap(), 2.0, 0.04);
    close(
        until(&mut scene, 3.0, |it| status(it, "Hurry") == Status::Failed),
        2.0,
        0.04,
    );
}

#[test]
fn a_wipe_fails_the_mission_and_one_death_does_not() {
    let (mut scene, first) = with_player();
    let second = scene.shooter([3.0, 0.0, 0.0]);
    objective(&mut scene, "Job", Kind::Custom, |_| {});
    let statuses = [first, second].map(|id| {
        kill(&mut scene, id, None);
        scene.sim.operation().status()
    });
    assert_eq!(
        (statuses, status(&scene, "Job")),
        ([Status::Active, Status::Failed], Status::Skipped)
    );
}

#[test]
fn one_switch_serves_two_objectives_with_a_press_for_each() {
    let (mut scene, hero) = with_player();
    let key = switch(&mut scene, "Switch", [0.0, 1.2, -1.0], |_| {});
    objective(&mut scene, "Job", Kind::InOrder, |_| {});
    for part in ["Job/On", "Job/Off"] {
        objective(&mut scene, part, Kind::Use, |it| {
            it.targets = vec![key.clone()]
        });
    }
    scene.step(2);
    trigger(&mut scene, "Late", Condition::Alarm, vec![], |_| {});
    let statuses = [(); 2].map(|()| {
        scene.run(1.0);
        assert_eq!(press(&mut scene, hero, Act::Use), None);
        scene.run(1.0);
        status(&scene, "Job")
    });
    assert_eq!(statuses, [Status::Active, Status::Done]);
}

#[test]
fn a_condition_at_the_end_of_a_list_covers_all_of_it() {
    let (mut scene, _) = with_player();
    let ward = scene.shooter([4.0, 0.0, 0.0]);
    let key = scene.key(ward);
    objective(&mut scene, "Job", Kind::InOrder, |_| {});
    objective(&mut scene, "Job/Work", Kind::Custom, |_| {});
    objective(&mut scene, "Job/Keep", Kind::Protect, |it| {
        it.targets = vec![key]
    });
    kill(&mut scene, ward, None);
    assert_eq!(status(&scene, "Job"), Status::Failed);
}

#[test]
fn an_extraction_does_not_wait_for_a_bystander() {
    let (mut scene, _) = with_player();
    scene.spawn(ActorDefinition::default(), [9.0, 0.0, 0.0]);
    objective(&mut scene, "Out", Kind::Extract, |_| {});
    scene.step(2);
    assert_eq!(status(&scene, "Out"), Status::Done);
}

#[test]
fn an_elimination_waits_for_the_ambush_that_its_start_sets_off() {
    use flank::combat_ai::{Enemy, Spawner, WaveEntry};
    let (mut scene, _) = with_player();
    let dogs = tuned(|it: &mut WaveEntry| it.enemy = flank::kit::checked(Enemy::Dog.definition()));
    let spawner = tuned(|it: &mut Spawner| {
        (it.entries, it.starts_by_itself, it.pose) =
            (vec![dogs], false, flank::Pose::at([0.0, 0.0, -40.0]))
    });
    place(&mut scene, "Kennel", Fixture::new(spawner));
    objective(&mut scene, "Job", Kind::InOrder, |_| {});
    objective(&mut scene, "Job/Arrive", Kind::Reach, |_| {});
    let fight = objective(&mut scene, "Job/Fight", Kind::Eliminate, |_| {});
    trigger(
        &mut scene,
        "Ambush",
        Condition::ObjectiveStarted,
        vec![action(ActionKind::Start, "Kennel", |_| {})],
        |it| it.target = Some(fight),
    );
    scene.run(2.0);
    assert_eq!(status(&scene, "Job/Fight"), Status::Active);
}

#[test]
fn capturing_stops_while_an_enemy_is_there_and_is_undone_when_they_have_it_alone() {
    let (mut scene, id) = with_player();
    let key = objective(&mut scene, "Take", Kind::Capture, |it| it.seconds = 4.0);
    let left = |scene: &Scenario| scene.sim.objective_seconds_left(&key).unwrap();
    scene.run(2.0);
    let enemy = enlist(&mut scene, 1, &[], [1.0, 0.0, 0.0]);
    scene.run(5.0);
    close(left(&scene), 2.0, 0.1);
    go(&mut scene, id, [20.0, 0.0, 0.0]);
    scene.run(1.0);
    close(left(&scene), 3.0, 0.15);
    kill(&mut scene, enemy, None);
    go(&mut scene, id, [0.0; 3]);
    enlist(&mut scene, 0, &[], [-1.0, 0.0, 0.0]);
    close(
        until(&mut scene, 4.0, |scene| {
            status(scene, "Take") == Status::Done
        }),
        3.0 / 1.5,
        0.15,
    );
}

#[test]
fn clearing_needs_each_enemy_down_and_the_hostage_secured_and_fails_with_the_hostage() {
    use flank::gear::{Captive, Occupant};
    let (mut scene, id) = with_player();
    objective(&mut scene, "Clear", Kind::Clear, |_| {});
    let enemy = enlist(&mut scene, 1, &[], [30.0, 0.0, 0.0]);
    let mut person = ActorDefinition::default();
    person.set::<Captive>(Some(tuned(|it: &mut Occupant| it.is_hostage = true)));
    let hostage = scene.spawn(person, [0.0, 0.0, -1.0]);
    kill(&mut scene, enemy, Some(id));
    scene.run(1.0);
    assert_eq!(status(&scene, "Clear"), Status::Active);
    let mut other = scene.clone();
    kill(&mut other, hostage, None);
    assert_eq!(press(&mut scene, id, Act::Secure), None);
    until(&mut scene, 5.0, |scene| {
        status(scene, "Clear") == Status::Done
    });
    assert_eq!(status(&other, "Clear"), Status::Failed);
}

#[test]
fn a_count_with_no_targets_is_so_many_kills() {
    let (mut scene, id) = with_player();
    let enemies = [10.0, 20.0, 30.0].map(|x| enlist(&mut scene, 1, &[], [x, 0.0, 0.0]));
    objective(&mut scene, "Two", Kind::Eliminate, |it| it.count = 2);
    scene.step(2);
    for (enemy, expected) in enemies.into_iter().zip([Status::Active, Status::Done]) {
        kill(&mut scene, enemy, Some(id));
        assert_eq!(status(&scene, "Two"), expected);
    }
}
