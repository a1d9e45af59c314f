//! Conditions and actions.

use ActionKind::*;
use flank_testing::stealth::{door, partition};

use super::*;

fn fired(scene: &Scenario, key: &str) -> u32 {
    scene.sim.operation().times_fired(&key.into())
}

fn count_up(flag: &str) -> Vec<Action> {
    vec![action(AddToFlag, "", |it| it.flag = Some(flag.into()))]
}

#[test]
fn an_area_fires_once_or_at_each_entry_and_only_for_players() {
    let (mut scene, hero) = with_player();
    scene.target([10.0, 0.0, 1.0]);
    for (key, repeats) in [("Once", false), ("Each", true)] {
        trigger(&mut scene, key, Condition::Area, vec![], |it| {
            (it.position, it.repeats) = (Vec3::X * 10.0, repeats)
        });
    }
    for x in [0.0, 10.0, 11.0, 0.0, 10.0] {
        go(&mut scene, hero, [x, 0.0, 0.0]);
    }
    assert_eq!([fired(&scene, "Once"), fired(&scene, "Each")], [1, 2]);
}

#[test]
fn a_clock_counts_a_flag_up_to_one_that_wins_after_its_delay() {
    let (mut scene, _) = with_player();
    trigger(
        &mut scene,
        "Clock",
        Condition::Time,
        count_up("bells"),
        |it| (it.seconds, it.repeats) = (1.0, true),
    );
    trigger(
        &mut scene,
        "Three",
        Condition::Flag,
        vec![action(Win, "", |_| {})],
        |it| (it.flag, it.flag_value, it.delay_seconds) = (Some("bells".into()), 3, 0.5),
    );
    close(
        until(&mut scene, 5.0, |it| {
            it.sim.operation().status() == Status::Done
        }),
        3.5,
        0.06,
    );
    scene.run(2.0);
    assert_eq!(scene.sim.operation().flag("bells"), 3);
}

#[test]
fn a_death_opens_a_locked_door_and_starts_an_objective_and_the_dead_say_nothing() {
    let (mut scene, hero) = with_player();
    go(&mut scene, hero, [0.0, 0.0, 5.0]);
    partition(&mut scene);
    let door = door(&mut scene);
    scene.apply(Command::LockMover(door.clone(), true));
    let boss = scene.target([4.0, 0.0, 4.0]);
    let [boss_key, hero_key] = [boss, hero].map(|id| scene.key(id));
    objective(&mut scene, "Leave", Kind::Custom, |it| {
        it.starts_by_itself = false
    });
    let say = |key: &Key| action(Say, key.as_str(), |it| it.text = "Go.".into());
    let actions = vec![
        action(Open, "door", |_| {}),
        action(Start, "Leave", |_| {}),
        say(&boss_key),
        say(&hero_key),
    ];
    trigger(&mut scene, "Fall", Condition::Death, actions, |it| {
        it.target = Some(boss_key)
    });
    scene.run(1.0);
    assert_eq!(status(&scene, "Leave"), Status::Waiting);
    kill(&mut scene, boss, Some(hero));
    scene.run(1.0);
    assert_eq!(
        (
            status(&scene, "Leave"),
            scene.sim.mover(&door).unwrap().progress()
        ),
        (Status::Active, 1.0)
    );
    let speakers: Vec<_> = news(&scene)
        .filter_map(|it| {
            if let MissionEvent::Said(key, ..) = it {
                key.clone()
            } else {
                None
            }
        })
        .collect();
    assert_eq!(speakers, [hero_key]);
}

#[test]
fn a_hoist_kills_those_under_it_as_an_accident() {
    let (mut scene, hero) = with_player();
    let victims = [10.0, 13.0].map(|x| scene.target([x, 0.0, 0.0]));
    let winch = switch(&mut scene, "Winch", [0.0, 1.2, -1.0], |_| {});
    trigger(
        &mut scene,
        "Drop",
        Condition::Used,
        vec![action(Crush, "", |it| it.position = Vec3::X * 10.0)],
        |it| it.target = Some(winch),
    );
    scene.step(2);
    press(&mut scene, hero, Act::Use);
    scene.step(3);
    let report = scene.sim.operation().report();
    assert_eq!(
        (
            victims.map(|id| scene[id].is_alive()),
            report.accidents,
            report.kills
        ),
        ([false, true], 1, 0)
    );
}

#[test]
fn a_cutscene_holds_the_players_and_the_clocks_and_ends_the_same_when_skipped() {
    let ends = [false, true].map(|skips| {
        let (mut scene, hero) = with_player();
        let key = objective(&mut scene, "Hurry", Kind::Custom, |it| {
            it.time_limit_seconds = 2.0
        });
        let actions = [
            vec![action(Cutscene, "", |it| it.seconds = 3.0)],
            count_up("seen"),
        ]
        .concat();
        trigger(&mut scene, "Intro", Condition::Time, actions, |it| {
            it.seconds = 0.5
        });
        until(&mut scene, 1.0, |it| {
            it.sim.operation().cutscene().is_some()
        });
        scene.steer(hero, [1.0, 0.0]);
        scene.run(1.0);
        if skips {
            direct(&mut scene, Directive::SkipCutscene);
        }
        until(&mut scene, 3.0, |it| {
            it.sim.operation().cutscene().is_none()
        });
        let end = (
            scene[hero].position(),
            scene.sim.objective_seconds_left(&key),
            scene.sim.operation().flag("seen"),
        );
        scene.run(1.0);
        assert!(scene[hero].position().x > 1.0);
        end
    });
    assert_eq!((ends[0], ends[0].0.x, ends[0].2), (ends[1], 0.0, 1));
}

#[test]
fn an_action_that_cannot_be_done_is_named_and_the_rest_go_on() {
    let (mut scene, _) = with_player();
    trigger(
        &mut scene,
        "Intro",
        Condition::Time,
        [vec![action(Open, "Gate", |_| {})], count_up("after")].concat(),
        |_| {},
    );
    scene.step(2);
    let faults = faults(&scene);
    assert!(
        faults[0].starts_with("\"Intro\" cannot do its action 1") && faults[0].contains("Gate"),
        "{faults:?}"
    );
    assert_eq!(scene.sim.operation().flag("after"), 1);
}

#[test]
fn later_actions_another_cutscene_and_the_end_of_the_mission_wait_for_a_cutscene() {
    let (mut scene, _) = with_player();
    objective(&mut scene, "Wait", Kind::Survive, |it| it.seconds = 0.5);
    for key in ["First", "Second"] {
        let actions = [
            vec![action(Cutscene, "", |it| it.seconds = 1.0)],
            count_up("seen"),
        ]
        .concat();
        trigger(&mut scene, key, Condition::ObjectiveDone, actions, |it| {
            it.target = Some("Wait".into())
        });
    }
    let states = [(); 3].map(|()| {
        scene.run(1.0);
        (
            scene.sim.operation().flag("seen"),
            scene.sim.operation().status(),
        )
    });
    assert_eq!(
        states,
        [(0, Status::Active), (1, Status::Active), (2, Status::Done)]
    );
}

#[test]
fn a_time_that_has_passed_counts_as_soon_as_the_flag_is_set() {
    let (mut scene, _) = with_player();
    let key = trigger(&mut scene, "Late", Condition::Time, Vec::new(), |it| {
        (it.seconds, it.flag) = (2.0, Some("armed".into()))
    });
    scene.run(2.5);
    assert_eq!(scene.sim.operation().times_fired(&key), 0);
    direct(&mut scene, Directive::SetFlag("armed".into(), 1));
    scene.step(1);
    assert_eq!(scene.sim.operation().times_fired(&key), 1);
}
