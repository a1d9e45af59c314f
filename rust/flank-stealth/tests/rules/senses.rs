//! Sight, hearing, the other senses, and suspicion.

use super::*;

fn is_hostile(id: ActorId) -> impl Fn(&Scenario) -> bool {
    move |scene| mind(scene, id).awareness() == Awareness::Hostile
}

#[test]
fn weight_is_closeness_to_the_axis_and_nearness() {
    let mut scene = Scenario::new();
    let guard = watcher(&mut scene, [0.0; 3]);
    let weight = |degrees: f32, distance: f32| {
        let feet = Quat::from_rotation_y(degrees.to_radians()) * Vec3::NEG_Z * distance;
        scene
            .sim
            .sighting_at(guard, feet, 1.8)
            .map(|sighting| sighting.weight)
    };
    close(weight(0.0, 6.0).unwrap(), 0.825, 2e-3);
    close(weight(30.0, 3.0).unwrap(), 0.65 * 0.5 + 0.35 * 0.75, 2e-3);
    assert!(weight(59.0, 11.9).is_some());
    assert_eq!([weight(61.0, 6.0), weight(0.0, 12.1)], [None; 2]);
}

#[test]
fn a_head_over_a_crate_counts_for_less_and_surfaces_can_be_clear() {
    for (surface, top, exposure) in [
        ("concrete", 1.45, Some(0.25)),
        ("concrete", 3.0, None),
        ("glass", 3.0, Some(1.0)),
        ("foliage", 3.0, Some(0.25)),
    ] {
        let mut scene = Scenario::new();
        let guard = watcher(&mut scene, [0.0; 3]);
        scene.wall([-1.0, 0.0, -5.5], [1.0, top, -5.0], surface);
        assert_eq!(
            scene
                .sim
                .sighting_at(guard, Vec3::NEG_Z * 6.0, 1.8)
                .map(|sighting| sighting.exposure),
            exposure,
            "{surface}"
        );
    }
}

#[test]
fn smoke_and_closed_doors_block_sight() {
    let mut scene = Scenario::new();
    partition(&mut scene);
    let (door, guard, thief) = (
        door(&mut scene),
        watcher(&mut scene, [0.2, 0.0, 4.0]),
        spy(&mut scene, [0.2, 0.0, -4.0]),
    );
    assert!(scene.sim.sighting(guard, thief).is_none());
    scene.apply(Command::SendMover(door, true));
    scene.run(0.6);
    assert!(scene.sim.sighting(guard, thief).is_some());
    direct(
        &mut scene,
        Directive::MakeSmoke(Vec3::new(0.0, 1.0, -2.0), 1.5, 1.0),
    );
    assert!(scene.sim.sighting(guard, thief).is_none());
    scene.run(1.1);
    assert!(scene.sim.sighting(guard, thief).is_some());
}

#[test]
fn a_target_is_lost_further_out_than_it_is_gained_and_fog_shortens_both() {
    let mut scene = Scenario::new();
    let (guard, thief) = (watcher(&mut scene, [0.0; 3]), spy(&mut scene, [0.0; 3]));
    let is_seen_at = |scene: &mut Scenario, distance: f32| {
        scene.change(thief, Change::Teleport(Vec3::NEG_Z * distance));
        scene.run(0.6);
        mind(scene, guard).has_contact()
    };
    assert_eq!(
        [12.5, 11.5, 12.5, 14.0, 12.5].map(|distance| is_seen_at(&mut scene, distance)),
        [false, true, true, false, false]
    );
    configure(&mut scene, |rules| rules.weather_sight_scale = 0.9);
    assert_eq!(
        [10.9, 10.7].map(|distance| is_seen_at(&mut scene, distance)),
        [false, true]
    );
}

#[test]
fn the_time_to_be_spotted_does_not_depend_on_the_rate_of_thought() {
    for (ticks, thoughts) in [(60, 60.0), (60, 10.0), (60, 2.0), (20, 10.0), (240, 4.0)] {
        // The mean over every phase of the watcher's thoughts.
        let phases = (ticks as f32 / thoughts) as u32;
        let total = (0..phases).map(|phase| {
            let mut scene = Scenario::at_rate(ticks);
            configure(&mut scene, |rules| {
                (rules.thoughts_per_second, rules.distant_thoughts_per_second) =
                    (thoughts, thoughts)
            });
            let guard = watcher(&mut scene, [0.0; 3]);
            scene.step(phase);
            spy(&mut scene, [0.0, 0.0, -6.0]);
            until(&mut scene, 5.0, is_hostile(guard))
        });
        close(total.sum::<f32>() / phases as f32, 2.0 / 0.825, 0.06);
    }
}

#[test]
fn suspicion_falls_in_eight_seconds_and_no_level_flickers() {
    let mut scene = Scenario::new();
    let (guard, thief) = (
        watcher(&mut scene, [0.0; 3]),
        spy(&mut scene, [0.0, 0.0, -6.0]),
    );
    until(&mut scene, 5.0, is_hostile(guard));
    let causes = mind(&scene, guard).causes().to_vec();
    assert_eq!(
        (
            causes.len(),
            causes[0].stimulus.sense,
            causes[0].stimulus.source.clone()
        ),
        (1, Sense::Sight, Some(scene.key(thief)))
    );
    close(causes[0].stimulus.strength, 1.0, 1e-4);

    scene.change(thief, Change::Teleport(Vec3::Z * 30.0));
    close(
        until(&mut scene, 10.0, |scene| {
            mind(scene, guard).suspicion() == 0.0
        }),
        8.0,
        0.12,
    );
    let levels: Vec<_> = incidents(&scene)
        .filter_map(|incident| {
            if let StealthEvent::AwarenessChanged(.., now) = incident {
                Some(*now as u8)
            } else {
                None
            }
        })
        .collect();
    assert_eq!(levels, [1, 2, 3, 2, 1, 0]);
    assert_eq!(
        mind(&scene, guard).last_known_position().map(Vec3::round),
        Some(Vec3::NEG_Z * 6.0)
    );
}

#[test]
fn allies_within_four_metres_are_told_and_all_calm_down() {
    let mut scene = Scenario::new();
    let guards = [0.0, 3.9, 7.0].map(|x| watcher(&mut scene, [x, 0.0, 0.0]));
    let key = scene.key(guards[0]);
    direct(
        &mut scene,
        Directive::Stimulate(
            key,
            Stimulus::new(Sense::Hearing, "scream", Vec3::Z * 5.0, 0.9),
        ),
    );
    scene.step(3);
    assert_eq!(
        guards.map(|id| mind(&scene, id).awareness()),
        [Awareness::Alert, Awareness::Alert, Awareness::Calm]
    );
    assert_eq!(
        mind(&scene, guards[1]).last_known_position(),
        Some(Vec3::Z * 5.0)
    );
    until(&mut scene, 8.0, |scene| {
        guards.iter().all(|id| mind(scene, *id).suspicion() == 0.0)
    });
}

#[test]
fn footsteps_carry_by_gait_and_surface() {
    for (surface, stance, radius) in [
        ("metal", Stance::Standing, 12.15),
        ("carpet", Stance::Crouched, 1.375),
    ] {
        let mut scene = Scenario::new();
        scene.wall([-50.0, -0.5, -50.0], [50.0, 0.1, 50.0], surface);
        let thief = spy(&mut scene, [0.0, 0.1, 0.0]);
        scene.intent(thief).request_stance(stance);
        scene.steer(thief, [0.0, -1.0]);
        scene.run(2.0);
        close(
            scene
                .events
                .iter()
                .rev()
                .find_map(|event| {
                    if let Event::Noise(noise) = event {
                        Some(noise.radius)
                    } else {
                        None
                    }
                })
                .unwrap(),
            radius,
            1e-4,
        );
    }
}

#[test]
fn a_noise_fades_to_its_radius_and_walls_muffle_it() {
    let heard = |distance: f32, has_wall: bool| {
        let mut scene = Scenario::new();
        let guard = watcher(&mut scene, [0.0; 3]);
        if has_wall {
            scene.wall([-9.0, 0.0, 1.0], [9.0, 4.0, 1.2], "concrete");
        }
        scene.apply(Command::MakeNoise(Vec3::Z * distance, 10.0));
        mind(&scene, guard).suspicion()
    };
    close(heard(8.0, false), 0.3, 1e-4);
    close(heard(4.0, true), 0.3, 1e-4);
    assert_eq!(
        [heard(10.0, false), heard(5.0, true), heard(0.5, false)],
        [0.0, 0.0, 0.5]
    );
}

#[test]
fn a_guard_hears_enemies_and_not_his_friends_and_is_never_hostile_from_sound() {
    for (team, awareness) in [(0, Awareness::Alert), (1, Awareness::Calm)] {
        let mut scene = Scenario::new();
        let (guard, runner) = (
            watcher(&mut scene, [0.0; 3]),
            spy(&mut scene, [-7.0, 0.0, 2.0]),
        );
        scene.retune(runner, |runner| runner.team = team);
        scene.steer(runner, [1.0, 0.0]);
        scene.run(2.5);
        assert_eq!(mind(&scene, guard).awareness(), awareness);
    }
}

#[test]
fn a_wound_or_a_touch_gives_an_enemy_away_from_behind() {
    let mut scene = Scenario::new();
    let (guard, thief) = (
        watcher(&mut scene, [0.0; 3]),
        spy(&mut scene, [0.0, 0.0, 0.75]),
    );
    assert!(until(&mut scene, 1.0, is_hostile(guard)) > 0.4);
    assert_eq!(mind(&scene, guard).causes()[0].stimulus.sense, Sense::Touch);

    let other = watcher(&mut scene, [0.0, 0.0, -30.0]);
    let mut damage = Damage::new(5.0);
    damage.source = Some(scene.key(thief));
    scene.change(other, Change::Damage(damage));
    scene.step(1);
    assert!(is_hostile(other)(&scene));
    assert_eq!(mind(&scene, other).target(), Some(&scene.key(thief)));
}

#[test]
fn a_disguise_scales_suspicion() {
    let mut scene = Scenario::new();
    let thief = spy(&mut scene, [0.0; 3]);
    let key = scene.key(thief);
    direct(&mut scene, Directive::Wear(key, Some(Checked::default())));
    close(scene.sim.suspicion_scale(thief), 0.1725, 1e-6);

    place(&mut scene, "wing", Fixture::new(Area::default()));
    scene.intent(thief).request_stance(Stance::Crouched);
    scene.intent(thief).act(Act::Draw);
    scene.step(1);
    close(scene.sim.suspicion_scale(thief), 5.25, 1e-6);
    assert!(scene.sim.is_trespassing(thief));
}

#[test]
fn an_enforcer_sees_through_a_disguise_in_half_the_time_and_only_from_near() {
    let time = |kind: &str, distance: f32| {
        let mut scene = Scenario::new();
        let (guard, thief) = (
            watcher(&mut scene, [0.0; 3]),
            spy(&mut scene, [0.0, 0.0, -distance]),
        );
        scene.retune(guard, |guard| {
            guard.set::<Perception>(Some(tuned(|senses: &mut PerceptionDefinition| {
                (senses.kind, senses.detection_seconds) = (kind.into(), 4.0)
            })))
        });
        scene.retune(thief, |thief| {
            thief.set::<Clothes>(Some(checked(tuned(|worn: &mut Disguise| {
                worn.enforcers = vec!["captain".into()]
            }))))
        });
        until(&mut scene, 60.0, is_hostile(guard))
    };
    close(time("captain", 5.0), 2.0, 0.06);
    close(time("guard", 6.0), 4.0 / 0.825 / 0.1725, 0.2);
    assert!(time("captain", 7.0) > 25.0);
}
