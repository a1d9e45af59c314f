//! Presets, attachments, projectiles and pickups.

use proptest::prelude::*;

use super::*;

fn attachment(slot: AttachmentSlot, change: impl FnOnce(&mut Attachment)) -> Attachment {
    let mut part = tuned(change);
    part.slot = slot;
    part
}

fn pickup(scene: &mut Scenario, at: [f32; 3], change: impl FnOnce(&mut Pickup)) -> Key {
    let mut pickup = tuned(change);
    pickup.position = at.into();
    place(scene, &format!("{at:?}"), Fixture::new(pickup))
}

fn ids(scene: &Scenario, id: ActorId) -> Vec<&str> {
    scene[id]
        .weapons()
        .iter()
        .map(|weapon| weapon.definition().id.as_str())
        .collect()
}

#[test]
fn there_is_a_sound_preset_of_each_category_and_no_two_play_alike() {
    let presets = table::presets();
    assert_eq!(
        (
            presets
                .iter()
                .map(|entry| entry.weapon.category as usize)
                .collect::<Vec<_>>(),
            table::lint(&presets)
        ),
        ((0..10).collect(), vec![])
    );
    let mut feels: Vec<_> = presets
        .iter()
        .map(|entry| {
            let mut scene = Scenario::new();
            let id = enlist(&mut scene, 0, &[], [0.0; 3]);
            arm(&mut scene, id, entry.weapon.id.as_str());
            (0..120).for_each(|_| tap(&mut scene, id));
            (
                scene.shots(id).count(),
                (scene[id].weapon().unwrap().definition().primary.damage) as u32,
            )
        })
        .collect();
    feels.sort_unstable();
    assert!(feels.windows(2).all(|pair| pair[0] != pair[1]), "{feels:?}");
}

#[test]
fn attachments_change_recoil_aim_time_mobility_and_magazine_size() {
    let measure = |parts: Vec<Attachment>| {
        let mut scene = Scenario::new();
        let id = settled(&mut scene, [0.0; 3]);
        tune_weapon(&mut scene, id, |weapon| {
            parts.into_iter().for_each(|part| weapon.fit(part))
        });
        let (ammo, [mut kicked, mut aimed]) = (
            scene[id].weapon().unwrap().ammo(),
            [scene.clone(), scene.clone()],
        );
        kicked.intent(id).pull_trigger();
        kicked.run(0.5);
        aimed.intent(id).begin_aim(1.0).unwrap();
        aimed.step(3);
        scene.steer(id, [0.0, -1.0]);
        scene.run(1.0);
        [
            kicked[id].recoil().y,
            aimed[id].aim_alpha(),
            scene[id].velocity().length(),
            ammo as f32,
        ]
    };
    let fitted = measure(vec![
        attachment(AttachmentSlot::Grip, |part| part.recoil_scale = 0.8),
        attachment(AttachmentSlot::Stock, |part| {
            (part.recoil_scale, part.mobility_scale) = (0.5, 0.9)
        }),
        attachment(AttachmentSlot::Sight, |part| part.aim_time_scale = 9.0),
        attachment(AttachmentSlot::Sight, |part| part.aim_time_scale = 2.0),
        attachment(AttachmentSlot::Magazine, |part| part.magazine_scale = 1.5),
    ]);
    for ((fitted, bare), ratio) in fitted
        .into_iter()
        .zip(measure(vec![]))
        .zip([0.4, 0.5, 0.9, 1.5])
    {
        assert_near!(fitted / bare, ratio, 1e-3);
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_order_of_fitting_makes_no_difference(scales in prop::array::uniform6(0.0_f32..10.0), order in Just([0, 1, 2, 3, 4, 5]).prop_shuffle()) {
        use AttachmentSlot::*;
        let fit = |order: [usize; 6]| {
            let mut weapon = WeaponDefinition::default();
            for at in order {
                weapon.fit(attachment([Sight, Barrel, Underbarrel, Magazine, Grip, Stock][at], |part| (part.recoil_scale, part.magazine_scale, part.zoom_scale) = (scales[at], scales[at], scales[at])));
            }
            WeaponDefinition::fitted(&checked(weapon))
        };
        prop_assert!(fit(order) == fit([0, 1, 2, 3, 4, 5]) && fit(order).attachments.is_empty());
    }

    #[test]
    fn a_projectile_never_tunnels(speed in 20.0_f32..5000.0, distance in 2.0_f32..8.0, rate in prop::sample::select(&RATES[..])) {
        let (mut scene, id) = marksman(rate, |weapon| weapon.primary.projectile_speed = speed);
        let (sheet, target) = (scene.wall([-9.0, 0.0, -distance], [9.0, 9.0, -distance - 0.001], "metal"), scene.target([0.0, 0.0, -9.0]));
        tap(&mut scene, id);
        scene.run(1.0);
        let struck: Vec<_> = scene.hits(id).map(|hit| hit.struck.clone()).collect();
        prop_assert_eq!((struck, scene[target].health()), (vec![Struck::Body(sheet, "metal".into())], 100.0));
    }
}

#[test]
fn a_projectile_takes_time_and_falls() {
    for rate in RATES {
        let (mut scene, id) = marksman(rate, |weapon| weapon.primary.projectile_speed = 100.0);
        scene.wall([-9.0, 0.0, -50.0], [9.0, 9.0, -51.0], "concrete");
        tap(&mut scene, id);
        assert_near!(
            time_until(&mut scene, |scene| scene.hits(id).count() == 1),
            0.5,
            1.01 / rate as f32
        );
        assert_near!(
            scene[id].figure().eye().y - scene.hits(id).next().unwrap().position.y,
            1.225,
            0.01
        );
    }
}

#[test]
fn a_rocket_explodes_with_falloff_and_walls_block_the_blast() {
    let mut scene = Scenario::new();
    let id = enlist(&mut scene, 0, &[], [0.0; 3]);
    arm(&mut scene, id, "launcher");
    scene.wall([-9.0, 0.0, -20.0], [9.0, 9.0, -20.2], "concrete");
    let victims =
        [[1.5, 0.0, -19.5], [4.0, 0.0, -19.5], [0.0, 0.0, -21.0]].map(|at| scene.target(at));
    tap(&mut scene, id);
    scene.run(1.0);
    assert_eq!(
        victims.map(|id| (scene[id].health() / 10.0).round()),
        [0.0, 7.0, 10.0]
    );
    assert!(scene.events.iter().any(
        |event| matches!(event, Event::Died(_, damage) if damage.source == Some(scene.key(id)))
    ));
}

#[test]
fn weapons_are_picked_up_swapped_and_dropped_with_their_rounds_and_attachments() {
    let mut scene = Scenario::new();
    let id = enlist(&mut scene, 0, &[], [0.0; 3]);
    for (x, name) in [(-1.0, "shotgun"), (1.0, "pistol")] {
        pickup(&mut scene, [x, 1.0, -1.0], |pickup| {
            (pickup.kind, pickup.weapon) =
                (PickupKind::Weapon, WeaponDefinition::preset(name).unwrap())
        });
    }
    pickup(&mut scene, [0.0, 1.5, 1.0], |pickup| {
        (pickup.kind, pickup.attachment.magazine_scale) = (PickupKind::Attachment, 2.0)
    });
    let take = |scene: &mut Scenario, id, at: [f32; 3]| {
        scene.aim_at(id, at);
        assert_eq!(press(scene, id, Act::PickUp), None);
        assert_eq!(scene[id].weapon_phase(), WeaponPhase::Equipping);
        scene.run(1.0);
    };
    take(&mut scene, id, [-1.0, 1.0, -1.0]);
    take(&mut scene, id, [0.0, 1.5, 1.0]);
    tap(&mut scene, id);
    assert_eq!(ids(&scene, id), ["rifle", "shotgun"]);
    take(&mut scene, id, [1.0, 1.0, -1.0]);
    assert_eq!(ids(&scene, id), ["rifle", "pistol"]);

    let (other, lying) = (
        enlist(&mut scene, 1, &[], [1.5, 0.0, 0.0]),
        scene.sim.dropped_weapons()[0].position,
    );
    take(&mut scene, other, lying.into());
    let held = scene[other].weapon().unwrap();
    assert_eq!(
        (
            held.ammo(),
            held.definition().magazine_size,
            scene[other].reserve(held)
        ),
        (5, 12, 0)
    );
    assert_eq!(
        [
            Act::PickUp,
            Act::DropWeapon,
            Act::DropWeapon,
            Act::DropWeapon
        ]
        .map(|act| {
            scene.run(0.3);
            press(&mut scene, id, act)
        }),
        [Some("no-pickup"), None, None, Some("no-weapon")]
    );
    scene.run(61.0);
    assert!(scene.sim.dropped_weapons().is_empty());
}

#[test]
fn pickups_go_to_one_who_needs_them_and_come_back() {
    let mut scene = Scenario::new();
    let id = enlist(&mut scene, 0, &["smoke"], [0.0; 3]);
    let keys = [
        PickupKind::Health,
        PickupKind::Armor,
        PickupKind::Ammo,
        PickupKind::Charges,
    ]
    .map(|kind| {
        pickup(&mut scene, [0.1 * kind as u8 as f32, 0.2, 0.0], |pickup| {
            pickup.kind = kind
        })
    });
    let state = |scene: &mut Scenario, seconds| {
        scene.run(seconds);
        let actor = &scene[id];
        (
            keys.each_ref().map(|key| scene.sim.pickup(key).is_some()),
            [
                actor.health(),
                actor.attribute("armor").unwrap(),
                actor.attribute("ammo.rifle").unwrap(),
            ],
            actor.charges("smoke"),
        )
    };
    assert_eq!(
        state(&mut scene, 0.2),
        ([true, false, true, true], [100.0, 50.0, 90.0], Some(2))
    );
    scene.change(id, Change::SetAttribute("health".into(), 30.0));
    scene.change(id, Change::SetAttribute("ammo.rifle".into(), 60.0));
    press(&mut scene, id, Act::Gadget(0));
    assert_eq!(
        state(&mut scene, 0.2),
        ([false; 4], [80.0, 50.0, 90.0], Some(2))
    );
    assert_eq!(
        state(&mut scene, 20.2),
        ([false, true, true, true], [100.0, 50.0, 90.0], Some(2))
    );
}

#[test]
fn a_dropped_weapon_keeps_its_delay_its_heat_and_its_count_of_shots() {
    for (rate, changes_hands) in RATES.into_iter().zip([false, true, false]) {
        let mut scene = Scenario::at_rate(rate);
        let first = enlist(&mut scene, 0, &[], [0.0; 3]);
        let second = enlist(&mut scene, 0, &[], [0.8, 0.0, 0.0]);
        scene.retune(second, |actor| actor.weapons.clear());
        tune_weapon(&mut scene, first, |weapon| {
            (weapon.primary.trigger, weapon.primary.delay_seconds) = (Trigger::Single, 3.0);
            (
                weapon.spread.heat_per_shot,
                weapon.spread.cooling_per_second,
            ) = (0.5, 0.05);
        });
        tap(&mut scene, first);
        let mut kept = scene.clone();
        assert_eq!(press(&mut scene, first, Act::DropWeapon), None);
        scene.run(0.5);
        let taker = if changes_hands { second } else { first };
        assert_eq!(press(&mut scene, taker, Act::PickUp), None);
        let second_shot = |scene: &mut Scenario, id| {
            scene.events.clear();
            while scene.shots(id).count() == 0 {
                tap(scene, id);
            }
            let number = scene.shots(id).next().unwrap().number;
            (scene.sim.tick(), number, scene[id].weapon().unwrap().heat())
        };
        let (honest, juggled) = (
            second_shot(&mut kept, first),
            second_shot(&mut scene, taker),
        );
        assert_eq!((juggled.0, juggled.1), (honest.0, honest.1), "{rate}");
        assert_near!(juggled.2, honest.2, 0.01);
    }
}
