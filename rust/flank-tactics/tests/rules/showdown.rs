//! Plans, their previews and their recordings.

use super::*;

/// Four guards in a ring who face its middle, each with a specialist at his back and out of the others' sight.
pub fn ring() -> (Scenario, [(ActorId, ActorId); 4]) {
    let mut scene = Scenario::new();
    let pairs = [0.0, 90.0, 180.0, 270.0].map(|yaw: f32| {
        let out = Quat::from_rotation_y(yaw.to_radians()) * Vec3::Z;
        let (id, guard) = (
            specialist(&mut scene, (out * 19.0).into()),
            guard(&mut scene, (out * 4.0).into()),
        );
        scene.intent(guard).set_look([yaw, 0.0]).unwrap();
        scene.apply(Command::from(Directive::Join(scene.key(id), 0)));
        (id, guard)
    });
    scene.run(0.2);
    (scene, pairs)
}

pub fn plan(scene: &mut Scenario, order: Order) -> OrderId {
    scene.sim.plan_order(order).unwrap()
}

fn fire(scene: &mut Scenario) -> f32 {
    direct(scene, Directive::Trigger);
    until(scene, 20.0, |scene| {
        reports(scene).any(|report| *report == TacticsEvent::ShowdownFinished)
    })
}

fn attacks(scene: &Scenario, pairs: [(ActorId, ActorId); 4]) -> [Order; 4] {
    pairs.map(|(id, guard)| against(scene, id, Attack, guard))
}

#[test]
fn four_orders_in_position_resolve_within_a_second_and_a_fifth_is_refused() {
    let (mut scene, pairs) = ring();
    direct(&mut scene, Directive::SetPlanning(true));
    for order in attacks(&scene, pairs) {
        plan(&mut scene, order);
    }
    let fifth = Directive::Plan(order(&scene, pairs[0].0, Move));
    assert_eq!(refusal_of(&mut scene, fifth), "plan-full");
    scene.run(1.0);
    assert!(
        pairs.iter().all(|(_, guard)| scene[*guard].is_alive()),
        "a plan waits"
    );
    assert!(fire(&mut scene) < 1.0 && !scene.sim.party().is_planning);
    scene.run(3.0);
    assert!(
        pairs.iter().all(|(_, guard)| !scene[*guard].is_alive()) && scene.sim.alarm(1).is_none()
    );
}

#[test]
fn a_shot_queued_before_the_coin_that_it_waits_for_runs_after_it() {
    let (mut scene, pairs) = ring();
    let [shot, ..] = attacks(&scene, pairs);
    let coin = order(&scene, pairs[1].0, Distraction)
        .verb("coin")
        .at([8.0, 0.0, 0.0]);
    let [shot, coin] = [shot, coin].map(|order| plan(&mut scene, order));
    direct(&mut scene, Directive::SetDependencies(shot, vec![coin]));
    assert_eq!(scene.sim.resolve_plan().ordered, [coin, shot]);
    fire(&mut scene);
    let when = |test: fn(&Event) -> bool| scene.events.iter().position(test).unwrap();
    assert!(
        when(|event| matches!(event.get(), Some(TacticsEvent::VerbLanded(..))))
            < when(|event| matches!(event, Event::Fired(_)))
    );
}

#[test]
fn two_orders_that_wait_for_each_other_are_blocked_with_what_is_downstream_and_the_rest_run() {
    let (mut scene, pairs) = ring();
    let ids = attacks(&scene, pairs).map(|order| plan(&mut scene, order));
    for (order, other) in [(0, 1), (1, 0), (2, 1)] {
        direct(
            &mut scene,
            Directive::SetDependencies(ids[order], vec![ids[other]]),
        );
    }
    let foreseen = scene.sim.preview().outcome().resolution.clone();
    assert_eq!(
        foreseen.blocked,
        [
            (ids[0], refusal::CYCLE),
            (ids[1], refusal::CYCLE),
            (ids[2], refusal::BLOCKED_DEPENDENCY)
        ]
    );
    fire(&mut scene);
    assert_eq!(
        ids.map(|id| ending(&scene, id).unwrap()),
        ["cycle", "cycle", "blocked-dependency", ""]
    );
    assert_eq!(
        pairs.map(|(_, guard)| scene[guard].is_alive()),
        [true, true, true, false]
    );
}

#[test]
fn range_sight_and_stock_are_checked_when_an_order_is_planned_and_again_when_it_fires() {
    type Spoil = fn(&mut Scenario, ActorId, ActorId);
    let spoilers: [(Spoil, &str); 5] = [
        (
            |scene, id, _| scene.change(id, Change::Teleport(Vec3::Z * 40.0)),
            "out-of-range",
        ),
        (
            |scene, _, _| drop(scene.wall([-2.0, 0.0, 9.0], [2.0, 3.0, 10.0], "concrete")),
            "no-line-of-sight",
        ),
        (
            |scene, id, _| scene.change(id, Change::SetAmmo("rifle".into(), 0)),
            "empty-magazine",
        ),
        (
            |scene, _, guard| scene.change(guard, Change::Damage(Damage::new(1e3))),
            "no-target",
        ),
        (
            |scene, _, guard| scene.apply(Command::Despawn(scene.key(guard))),
            "no-target",
        ),
    ];
    for (spoil, reason) in spoilers {
        let (mut scene, pairs) = ring();
        let ([shot, ..], (id, guard)) = (attacks(&scene, pairs), pairs[0]);
        let mut early = scene.clone();
        spoil(&mut early, id, guard);
        assert_eq!(
            refusal_of(&mut early, Directive::Plan(shot.clone())),
            reason
        );

        let [shot, wait] = [shot, order(&scene, pairs[1].0, Move).at([19.0, 0.0, 3.0])]
            .map(|order| plan(&mut scene, order));
        direct(&mut scene, Directive::SetDependencies(shot, vec![wait]));
        let mut late = scene.clone();
        spoil(&mut scene, id, guard);
        fire(&mut scene);
        direct(&mut late, Directive::Trigger);
        late.step(2);
        spoil(&mut late, id, guard);
        late.run(3.0);
        assert_eq!(
            [&scene, &late].map(|scene| [shot, wait].map(|id| ending(scene, id))),
            [[Some(reason), Some("")]; 2]
        );
    }
}

#[test]
fn an_order_is_planned_from_where_the_move_before_it_ends() {
    let (mut scene, [(id, guard), ..]) = ring();
    let knife = against(&scene, id, Takedown, guard);
    assert_eq!(
        refusal_of(&mut scene, Directive::Plan(knife.clone())),
        "out-of-range"
    );
    for order in [order(&scene, id, Move).at([0.0, 0.0, 9.0]), knife] {
        plan(&mut scene, order);
    }
    let foreseen = scene.sim.preview().finish().clone();
    let trail = foreseen
        .trails
        .iter()
        .find(|trail| trail.actor == scene.key(id))
        .unwrap();
    assert!(trail.points[0].0.z > 18.9 && trail.points.iter().any(|(feet, _)| feet.z < 6.0));
    assert!(
        foreseen
            .notices
            .iter()
            .any(|notice| notice.subject == Some(scene.key(id)))
    );
}

#[test]
fn leaving_or_losing_a_specialist_discards_the_plan() {
    let endings: [fn(&mut Scenario, ActorId); 3] = [
        |scene, _| direct(scene, Directive::SetPlanning(false)),
        |scene, id| scene.change(id, Change::Damage(Damage::new(1e3))),
        |scene, id| scene.apply(Command::Despawn(scene.key(id))),
    ];
    for end in endings {
        let (mut scene, pairs) = ring();
        direct(&mut scene, Directive::SetPlanning(true));
        let ids = attacks(&scene, pairs).map(|order| plan(&mut scene, order));
        end(&mut scene, pairs[2].0);
        scene.step(1);
        assert!(!scene.sim.party().is_planning);
        assert_eq!(ids.map(|id| ending(&scene, id)), [Some("cancelled"); 4]);
    }
}

#[test]
fn the_preview_is_what_happens_and_changes_nothing() {
    for count in 1..=4 {
        let (mut scene, pairs) = ring();
        for order in attacks(&scene, pairs).into_iter().take(count) {
            plan(&mut scene, order);
        }
        let (before, mut preview, mut slow) = (
            scene.sim.state_hash(),
            scene.sim.preview(),
            scene.sim.preview(),
        );
        let foreseen = preview.finish().clone();
        while !slow.is_finished() {
            slow.play(7);
        }
        assert_eq!(
            (scene.sim.state_hash(), slow.outcome()),
            (before, &foreseen)
        );

        let seconds = fire(&mut scene);
        scene.run(2.0);
        assert_eq!(scene.sim.state_hash(), preview.sim().state_hash());
        close(foreseen.finish_seconds.unwrap(), seconds, 1e-4);
        let fallen: Vec<_> = pairs
            .iter()
            .filter(|(_, guard)| !scene[*guard].is_alive())
            .map(|(id, guard)| (scene.key(*guard), Some(scene.key(*id))))
            .collect();
        assert_eq!(
            foreseen
                .falls
                .iter()
                .map(|fall| (fall.actor.clone(), fall.by.clone()))
                .collect::<Vec<_>>(),
            fallen
        );
        assert_eq!(
            (
                fallen.len(),
                foreseen.alarm_seconds.is_some(),
                scene.sim.alarm(1).is_some()
            ),
            (count, count < 4, count < 4)
        );
        for incident in incidents(&scene) {
            if let StealthEvent::BodyFound(body, Some(finder)) = incident {
                assert!(
                    foreseen.notices.iter().any(|notice| (
                        &notice.watcher,
                        notice.subject.as_ref(),
                        notice.awareness >= Awareness::Alert
                    ) == (finder, Some(body), true)),
                    "{:?}",
                    foreseen.notices
                );
            }
        }
    }
}

#[test]
fn a_preview_looks_no_further_than_thirty_seconds() {
    let (mut scene, [(id, _), ..]) = ring();
    let march = order(&scene, id, Move).verb("sneak").at([0.0, 0.0, 99.0]);
    plan(&mut scene, march);
    let foreseen = scene.sim.preview().finish().clone();
    close(foreseen.seconds, 30.0, 1e-3);
    assert_eq!(foreseen.finish_seconds, None);
}

#[test]
fn a_recording_shows_each_tick_as_it_was() {
    let (mut scene, pairs) = ring();
    for order in attacks(&scene, pairs) {
        plan(&mut scene, order);
    }
    direct(&mut scene, Directive::Trigger);
    let (mut recording, mut ticks) = (Recording::start(&scene.sim), Vec::new());
    for tick in 0..300 {
        if tick == 30 {
            scene.change(pairs[0].0, Change::Teleport(Vec3::Z * 50.0));
        }
        let events: Vec<_> = scene.sim.step().collect();
        recording.add(&scene.sim, &events);
        ticks.push((scene.sim.state_hash(), events));
    }
    close(recording.ticks() as f32, 130.0, 3.0);
    let mut copy = scene.sim.clone();
    for (tick, (hash, events)) in ticks[..recording.ticks()].iter().enumerate() {
        assert_eq!(recording.show(tick + 1, &mut copy), Some(&events[..]));
        assert_eq!(copy.state_hash(), *hash);
    }
}

#[test]
fn a_knife_a_lasso_and_two_shots_land_together_within_a_second() {
    let (mut scene, pairs) = ring();
    let [first, second, ..] = attacks(&scene, pairs);
    let [(knife, near), (rope, far)] = [pairs[2], pairs[3]];
    scene.change(knife, Change::Teleport(scene[near].position() * 1.5));
    scene.change(rope, Change::Teleport(scene[far].position() * 2.5));
    for order in [
        first,
        second,
        against(&scene, knife, Takedown, near),
        against(&scene, rope, Distraction, far).verb("lasso"),
    ] {
        plan(&mut scene, order);
    }
    let foreseen = scene.sim.preview().finish().clone();
    assert!(fire(&mut scene) < 1.0);
    scene.run(3.0);
    assert!(pairs.iter().all(|(_, guard)| scene[*guard].is_down()) && scene.sim.alarm(1).is_none());
    assert!(
        foreseen.falls[0].seconds > 0.3 && foreseen.falls[0].seconds == foreseen.falls[2].seconds
    );
}
