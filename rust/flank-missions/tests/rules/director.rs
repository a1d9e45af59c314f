//! The director.

use super::*;

fn pace(scene: &Scenario) -> Pace {
    scene.sim.director(&"Director".into()).unwrap().pace()
}

fn directions(scene: &Scenario) -> impl Iterator<Item = &DirectorEvent> {
    scene.events.iter().filter_map(Event::get)
}

/// Two players stand in the streets, and beat each enemy who has fought them for 2 s. It gives the seconds of each pace, up to the second build-up.
fn first_cycle(mut scene: Scenario, seed: i64) -> Vec<(Pace, f32)> {
    configure(&mut scene, |it| it.seed = seed);
    let mut sturdy = ActorDefinition::soldier();
    sturdy.max_health = 400.0;
    let players = [[-17.0, 0.0, 0.0], [0.0, 0.0, (seed % 30 - 25) as f32]]
        .map(|at| scene.spawn(sturdy.clone(), at));
    let (mut paces, mut fought) = (Vec::<(Pace, f32)>::new(), std::collections::BTreeMap::new());
    while paces.len() < 5 {
        scene.events.clear();
        scene.step(1);
        assert!(
            scene.sim.tick() < 30 * 400,
            "seed {seed} is stuck in {paces:?}"
        );
        for event in directions(&scene) {
            match event {
                DirectorEvent::PaceChanged(_, pace) => paces.push((*pace, 0.0)),
                DirectorEvent::Spawned(_, key) => {
                    let feet = scene.sim.find_actor(key).unwrap().1.position();
                    let sees = |id: &ActorId| {
                        [0.1, 0.9, 1.7].iter().any(|up| {
                            scene
                                .sim
                                .is_line_clear(scene[*id].eye_position(), feet + Vec3::Y * *up)
                        })
                    };
                    assert!(
                        !players.iter().any(sees)
                            && matches!(pace(&scene), Pace::BuildUp | Pace::Peak),
                        "seed {seed}: {feet}"
                    );
                }
                _ => {}
            }
        }
        paces
            .last_mut()
            .into_iter()
            .for_each(|(_, seconds)| *seconds += dt(&scene));
        let fighters = scene
            .sim
            .actors()
            .filter(|(.., it)| it.is_alive() && it.combatant().is_some_and(|it| it.sees_enemy()));
        for (id, key) in fighters
            .map(|(id, key, _)| (id, key.clone()))
            .collect::<Vec<_>>()
        {
            let seconds: &mut f32 = fought.entry(key).or_default();
            *seconds += dt(&scene);
            if *seconds > 2.0 {
                scene.change(id, Change::Damage(Damage::new(1e5)));
            }
        }
        for id in players {
            scene.change(id, Change::SetAttribute("health".into(), 400.0));
        }
    }
    paces
}

#[test]
fn over_a_hundred_runs_nobody_sees_a_spawn_and_every_peak_is_followed_by_a_rest() {
    let mut scene = Scenario::at_rate(30);
    town(&mut scene, |_| {});
    // The copies share the navigation that this builds.
    scene.sim.nearest_floor(Vec3::ZERO);
    for seed in 0..100 {
        let (paces, seconds): (Vec<_>, Vec<_>) =
            first_cycle(scene.clone(), seed).into_iter().unzip();
        assert_eq!(
            paces,
            [
                Pace::BuildUp,
                Pace::Peak,
                Pace::Fade,
                Pace::Rest,
                Pace::BuildUp
            ],
            "seed {seed}"
        );
        assert!(
            (2.99..5.01).contains(&seconds[1]) && (29.99..45.01).contains(&seconds[3]),
            "seed {seed}: {seconds:?}"
        );
    }
}

#[test]
fn in_a_rest_it_puts_out_only_what_is_needed() {
    let (mut scene, hero) = with_player();
    let supplies = [
        ("Ammo", PickupKind::Ammo, 5.0),
        ("Far", PickupKind::Health, 30.0),
        ("Near", PickupKind::Health, 8.0),
    ]
    .map(|(key, kind, z)| {
        place(
            &mut scene,
            key,
            Fixture::new(tuned(|it: &mut Pickup| {
                (it.kind, it.position) = (kind, Vec3::Z * z)
            })),
        )
    });
    town(&mut scene, |it| {
        (it.entries, it.supplies) = (vec![], supplies.to_vec())
    });
    let offered = |scene: &Scenario| {
        supplies
            .each_ref()
            .map(|key| scene.sim.pickup(key).is_some())
    };
    scene.run(0.5);
    scene.change(hero, Change::Damage(Damage::new(70.0)));
    scene.run(1.0);
    assert_eq!((pace(&scene), offered(&scene)), (Pace::Peak, [false; 3]));
    until(&mut scene, 30.0, |it| pace(it) == Pace::Rest);
    assert_eq!(offered(&scene), [false, false, true]);
}

#[test]
fn it_refuses_to_run_between_players() {
    let (mut scene, _) = with_player();
    town(&mut scene, |_| {});
    enlist(&mut scene, 1, &[], [0.0, 0.0, 30.0]);
    scene.run(5.0);
    assert_eq!(
        (directions(&scene).last(), scene.sim.actors().len()),
        (Some(&DirectorEvent::Refused("Director".into())), 2)
    );
}
