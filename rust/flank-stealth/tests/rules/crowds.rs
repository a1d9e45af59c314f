//! Crowds and panic.

use super::*;

fn people(scene: &Scenario) -> Vec<Bystander> {
    scene.sim.people(&"crowd".into(), 0.0).collect()
}

fn exit(scene: &mut Scenario, key: &str, at: [f32; 3], capacity: u32) -> Key {
    place(
        scene,
        key,
        Fixture::new(tuned(|exit: &mut Exit| {
            (exit.position, exit.capacity) = (at.into(), capacity)
        })),
    )
}

/// Sends people through a doorway of 1.2 m, both ways. Returns the pairs that overlap, on average.
fn overlaps_at_a_doorway(count: usize) -> f32 {
    let mut scene = Scenario::new();
    partition(&mut scene);
    let day = schedule(
        &mut scene,
        "day",
        vec![
            appointment(Task::Talk, [3.0, 0.0, 8.0], 5.0, 40.0),
            appointment(Task::Stand, [-3.0, 0.0, -8.0], 5.0, 40.0),
        ],
    );
    crowd(&mut scene, |crowd| {
        (crowd.count, crowd.schedules) = (count as u32, vec![day])
    });
    let (mut sides, mut overlaps) = (vec![[false; 2]; count], 0);
    for _ in 0..1000 {
        scene.step(8);
        let all = people(&scene);
        for (seat, person) in all.iter().enumerate() {
            assert!(
                person.position.z.abs() > 0.3 || person.position.x.abs() < 0.5,
                "{} is in the wall",
                person.position
            );
            sides[seat][usize::from(person.position.z > 0.0)] = true;
            overlaps += all[..seat]
                .iter()
                .filter(|other| other.position.distance(person.position) < 0.3)
                .count();
        }
    }
    assert_eq!(
        sides.iter().filter(|sides| **sides == [true; 2]).count(),
        count
    );
    overlaps as f32 / 1000.0
}

#[test]
fn people_pass_a_doorway_both_ways_and_keep_out_of_walls_and_each_other() {
    let overlaps = overlaps_at_a_doorway(30);
    assert!(overlaps < 0.05, "{overlaps}");
}

#[test]
fn more_people_than_a_doorway_takes_all_squeeze_through() {
    // Those who are wedged squeeze past each other.
    let overlaps = overlaps_at_a_doorway(80);
    assert!(overlaps < 8.0, "{overlaps}");
}

#[test]
fn nobody_starts_beyond_a_wall_with_no_way_round() {
    let mut scene = Scenario::new();
    for (from, to) in [(-5.5, -5.0), (5.0, 5.5)] {
        scene.wall([from, 0.0, -5.5], [to, 3.0, 5.5], "concrete");
        scene.wall([-5.5, 0.0, from], [5.5, 3.0, to], "concrete");
    }
    crowd(&mut scene, |crowd| (crowd.count, crowd.radius) = (40, 6.5));
    scene.step(1);
    let all = people(&scene);
    assert_eq!(all.len(), 40);
    for person in all {
        assert!(
            person.position.abs().max_element() < 5.0,
            "{}",
            person.position
        );
    }
}

#[test]
fn tiers_follow_distance_and_the_budget() {
    let mut scene = Scenario::new();
    crowd(&mut scene, |crowd| {
        (crowd.count, crowd.radius, crowd.work_budget) = (300, 120.0, 10_000)
    });
    spy(&mut scene, [0.0; 3]);
    scene.step(1);
    for person in people(&scene) {
        let distance = person.position.length();
        assert_eq!(
            person.tier,
            if distance <= 50.0 {
                Tier::Hero
            } else if distance <= 100.0 {
                Tier::Medium
            } else {
                Tier::Background
            }
        );
    }
    crowd(&mut scene, |crowd| {
        (crowd.count, crowd.radius, crowd.work_budget) = (300, 120.0, 100)
    });
    scene.run(0.6);
    let mut all = people(&scene);
    all.sort_by(|a, b| a.position.length().total_cmp(&b.position.length()));
    assert_eq!(
        all.iter().map(|person| person.tier).collect::<Vec<_>>(),
        [
            vec![Tier::Hero; 5],
            vec![Tier::Medium; 50],
            vec![Tier::Background; 245]
        ]
        .concat()
    );
}

#[test]
fn panic_spreads_at_four_metres_a_second_and_exits_fill_up() {
    let mut scene = Scenario::new();
    crowd(&mut scene, |crowd| {
        (crowd.count, crowd.radius) = (100, 20.0)
    });
    let exits = [
        exit(&mut scene, "near", [0.0, 0.0, 22.0], 30),
        exit(&mut scene, "far", [0.0, 0.0, 70.0], 60),
    ];
    scene.step(1);
    let before = people(&scene);
    direct(&mut scene, Directive::StartPanic(Vec3::ZERO));
    scene.run(3.0);
    for (then, now) in before.iter().zip(people(&scene)) {
        let distance = then.position.length();
        assert!(
            (distance - 12.0).abs() < 0.8
                || (now.activity != Activity::Standing) == (distance < 12.0),
            "at {distance} m"
        );
    }
    scene.run(35.0);
    let count = |activity| {
        people(&scene)
            .iter()
            .filter(|person| person.activity == activity)
            .count()
    };
    assert_eq!((count(Activity::Gone), count(Activity::Cowering)), (90, 10));
    assert_eq!(
        exits.each_ref().map(|exit| scene.sim.departures(exit)),
        [30, 60]
    );
}

#[test]
fn a_shot_or_a_body_starts_a_panic() {
    for shoots in [true, false] {
        let mut scene = Scenario::new();
        crowd(&mut scene, |crowd| crowd.count = 30);
        let (thief, body) = (
            spy(&mut scene, [0.0, 0.0, 20.0]),
            watcher(&mut scene, [0.0; 3]),
        );
        scene.run(1.0);
        assert_eq!(incidents(&scene).count(), 0);
        if shoots {
            scene.aim_at(thief, [9.0, 30.0, 20.0]);
            scene.intent(thief).pull_trigger();
        } else {
            scene.change(body, Change::Damage(Damage::new(500.0)));
        }
        until(&mut scene, 8.0, |scene| {
            people(scene)
                .iter()
                .all(|person| person.activity == Activity::Cowering)
        });
    }
}

#[test]
fn a_crowd_leaves_by_a_door_that_is_unlocked_during_its_panic() {
    let mut scene = Scenario::new();
    partition(&mut scene);
    for (from, to) in [
        ([-6.0, 0.0], [-5.7, 9.0]),
        ([5.7, 0.0], [6.0, 9.0]),
        ([-6.0, 8.7], [6.0, 9.0]),
    ] {
        scene.wall([from[0], 0.0, from[1]], [to[0], 3.0, to[1]], "concrete");
    }
    let gate = door(&mut scene);
    scene.apply(Command::LockMover(gate.clone(), true));
    let exit = place(
        &mut scene,
        "exit",
        Fixture::new(tuned(|exit: &mut Exit| exit.position = Vec3::NEG_Z * 8.0)),
    );
    let day = schedule(
        &mut scene,
        "day",
        vec![appointment(Task::Stand, [0.0, 0.0, 4.0], 2.0, 9.0)],
    );
    let key = crowd(&mut scene, |crowd| {
        (crowd.count, crowd.schedules) = (5, vec![day])
    });
    direct(&mut scene, Directive::StartPanic(Vec3::Z * 4.0));
    scene.run(8.0);
    assert_eq!(scene.sim.departures(&exit), 0);
    scene.apply(Command::LockMover(gate, false));
    until(&mut scene, 20.0, |scene| {
        scene
            .sim
            .people(&key, 0.0)
            .all(|person| person.activity == Activity::Gone)
    });
}

/// One person, who stands still about 6 m ahead of a spy.
fn bystander(is_invulnerable: bool) -> (Scenario, ActorId) {
    let mut scene = Scenario::new();
    crowd(&mut scene, |crowd| {
        (crowd.count, crowd.radius, crowd.is_invulnerable) = (1, 0.1, is_invulnerable)
    });
    let id = scene.shooter([0.0, 0.0, 6.0]);
    scene.run(0.5);
    (scene, id)
}

#[test]
fn one_of_a_crowd_can_be_shot_dead_and_stays_so_in_a_save() {
    for is_invulnerable in [false, true] {
        let (mut scene, id) = bystander(is_invulnerable);
        let level = scene.clone();
        let head = people(&scene)[0].position + Vec3::Y * 1.62;
        scene.aim_at(id, head);
        flank_testing::support::tap(&mut scene, id);
        let deaths = incidents(&scene).filter(|it| {
            matches!(
                it,
                StealthEvent::BystanderHurt {
                    is_killed: true,
                    ..
                }
            )
        });
        assert_eq!(deaths.count(), usize::from(!is_invulnerable));
        let (saved, mut scene) = (scene.sim.save(), level);
        scene.sim.load(&saved).unwrap();
        scene.run(5.0);
        assert_eq!(
            people(&scene)
                .iter()
                .any(|it| it.activity == Activity::Dead),
            !is_invulnerable
        );
    }
}

#[test]
fn a_blast_kills_those_of_a_crowd_who_are_near_and_the_rest_panic() {
    let mut scene = Scenario::new();
    crowd(&mut scene, |crowd| (crowd.count, crowd.radius) = (60, 10.0));
    scene.run(0.5);
    flank_testing::gear::plant(&mut scene, "frag", 0, [0.0; 3]);
    scene.run(4.0);
    let (dead, living): (Vec<_>, Vec<_>) = people(&scene)
        .into_iter()
        .partition(|it| it.activity == Activity::Dead);
    assert!(
        !dead.is_empty() && !living.is_empty() && dead.iter().all(|it| it.position.length() < 6.0)
    );
    assert!(incidents(&scene).any(|it| matches!(it, StealthEvent::PanicStarted(_))));
}
