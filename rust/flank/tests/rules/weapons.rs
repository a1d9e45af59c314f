//! Fire modes, magazines and switching.

use flank::kit::{Scenario, checked, tuned};
use flank::*;

use flank_testing::support::*;

fn rounds(scene: &Scenario, id: ActorId) -> (u32, u32) {
    let weapon = scene[id].weapon().unwrap();
    (weapon.ammo(), scene[id].reserve(weapon))
}

fn set_rounds(scene: &mut Scenario, id: ActorId, loaded: u32, reserve: f32) {
    scene.change(id, Change::SetAmmo("rifle".into(), loaded));
    scene.change(id, Change::SetAttribute("ammo.rifle".into(), reserve));
}

fn changes(scene: &Scenario) -> Vec<WeaponChange> {
    let change = |event: &Event| match event {
        Event::Weapon(.., change) => Some(*change),
        _ => None,
    };
    scene.events.iter().filter_map(change).collect()
}

fn with_pistol(rate: u32) -> (Scenario, ActorId) {
    let (mut scene, id) = marksman(rate, |weapon| {
        (weapon.primary.trigger, weapon.primary.delay_seconds) = (Trigger::Single, 2.0);
    });
    let pistol = tuned(|weapon: &mut WeaponDefinition| {
        (
            weapon.magazine_size,
            weapon.ammo_type,
            weapon.starting_reserve,
        ) = (12, "pistol".into(), 24);
    });
    scene.retune(id, |actor| {
        actor.weapons.push(("pistol".into(), checked(pistol)))
    });
    (scene, id)
}

#[test]
fn the_first_shot_leaves_at_once_and_thirty_take_their_time_at_every_rate() {
    for rate in RATES {
        let (mut scene, id) = marksman(rate, |_| {});
        assert_eq!(rounds(&scene, id), (30, 90));
        scene.intent(id).pull_trigger();
        scene.step(1);
        assert_eq!(
            (scene.shots(id).count(), scene[id].weapon_phase()),
            (1, WeaponPhase::Firing)
        );
        let took = time_until(&mut scene, |scene| scene.shots(id).count() == 30);
        assert_near!(took, 29.0 * 60.0 / 650.0, dt(&scene));
        scene.run(1.0);
        assert_eq!(
            (rounds(&scene, id), scene[id].weapon_phase()),
            ((0, 90), WeaponPhase::Idle)
        );
        assert_eq!(
            changes(&scene),
            [WeaponChange::FiringStopped, WeaponChange::DryFired]
        );
        assert_eq!(scene.refusals(id), [refusal::NO_AMMO]);
    }
}

#[test]
fn a_weapon_faster_than_the_tick_keeps_its_rate() {
    let (mut scene, id) = marksman(30, |weapon| {
        (weapon.magazine_size, weapon.primary.rounds_per_minute) = (500, 6000.0);
    });
    scene.intent(id).pull_trigger();
    scene.step(31);
    assert_eq!(scene.shots(id).count(), 101);
}

#[test]
fn a_held_trigger_fires_one_round_one_burst_or_on_and_on() {
    for (trigger, tapped, held) in [
        (Trigger::Single, 1, 1),
        (Trigger::Burst, 3, 3),
        (Trigger::Auto, 1, 11),
    ] {
        let (mut scene, id) = marksman(60, |weapon| weapon.primary.trigger = trigger);
        tap(&mut scene, id);
        scene.run(1.0);
        assert_eq!(scene.shots(id).count(), tapped);
        scene.intent(id).pull_trigger();
        scene.run(1.0);
        assert_eq!(scene.shots(id).count(), tapped + held);
    }
}

#[test]
fn mashing_neither_shortens_nor_restarts_the_delay() {
    for rate in RATES {
        for (trigger, shots, seconds) in [
            (Trigger::Single, 10, 10.0 * 0.25),
            (Trigger::Burst, 12, 4.0 * (0.25 + 2.0 * 60.0 / 650.0)),
            (Trigger::Auto, 10, 10.0 * 60.0 / 650.0),
        ] {
            let (mut scene, id) = marksman(rate, |weapon| weapon.primary.trigger = trigger);
            tap(&mut scene, id);
            let mut ticks = 0.0;
            while scene.shots(id).count() <= shots {
                tap(&mut scene, id);
                ticks += 1.0;
            }
            assert_near!(
                ticks * dt(&scene),
                seconds,
                dt(&scene),
                "{rate} Hz {trigger:?}"
            );
        }
    }
}

#[test]
fn a_burst_ends_with_the_magazine() {
    let (mut scene, id) = marksman(60, |weapon| weapon.primary.trigger = Trigger::Burst);
    set_rounds(&mut scene, id, 2, 90.0);
    tap(&mut scene, id);
    scene.run(1.0);
    scene.intent(id).reload();
    scene.run(3.0);
    assert_eq!((scene.shots(id).count(), rounds(&scene, id)), (2, (30, 60)));
}

#[test]
fn the_secondary_mode_has_its_own_terms_and_shares_the_magazine() {
    let (mut scene, id) = marksman(60, |_| {});
    scene.intent(id).secondary = true;
    assert_refused(&scene, id, "no-fire-mode", Intent::pull_trigger);
    tune_weapon(&mut scene, id, |weapon| {
        weapon.secondary = Some(tuned(|mode: &mut FireMode| mode.trigger = Trigger::Burst));
    });
    tap(&mut scene, id);
    scene.intent(id).secondary = false;
    scene.run(1.0);
    assert!(scene.shots(id).all(|shot| shot.secondary));
    assert_eq!(rounds(&scene, id), (27, 90));
}

#[test]
fn a_reload_moves_what_is_needed_or_what_is_left_on_time_at_every_rate() {
    for rate in RATES {
        for (loaded, reserve, after) in [
            (25, 3.0, (28, 0)),
            (25, 90.0, (30, 85)),
            (0, 90.0, (30, 60)),
        ] {
            let (mut scene, id) = marksman(rate, |_| {});
            set_rounds(&mut scene, id, loaded, reserve);
            scene.intent(id).reload();
            scene.step(1);
            scene.run(1.0);
            assert_near!(scene[id].weapon_progress(), 0.5, 1e-3);
            assert_eq!(rounds(&scene, id).0, loaded);
            let took = time_until(&mut scene, |scene| {
                scene[id].weapon_phase() == WeaponPhase::Idle
            });
            assert_near!(took, 1.0, dt(&scene));
            assert_eq!(rounds(&scene, id), after);
            assert_eq!(
                changes(&scene),
                [WeaponChange::ReloadStarted, WeaponChange::ReloadFinished]
            );
        }
    }
}

#[test]
fn a_refused_weapon_gives_its_reason_and_changes_nothing() {
    let (mut scene, id) = with_pistol(60);
    assert_refused(&scene, id, "magazine-full", Intent::reload);
    assert_refused(&scene, id, "no-weapon", |intent| intent.equip(2));
    set_rounds(&mut scene, id, 0, 0.0);
    assert_refused(&scene, id, "no-ammo", Intent::pull_trigger);
    assert_refused(&scene, id, "reload-empty", Intent::reload);
    set_rounds(&mut scene, id, 5, 5.0);
    tap(&mut scene, id);
    assert_refused(&scene, id, "cooldown", Intent::pull_trigger);
    scene.intent(id).reload();
    scene.step(1);
    assert_refused(&scene, id, "reloading", Intent::pull_trigger);
    assert_refused(&scene, id, "reloading", Intent::reload);
    scene.intent(id).equip(1);
    scene.step(1);
    assert_refused(&scene, id, "equipping", Intent::pull_trigger);
    let unarmed = scene.target([5.0, 0.0, 0.0]);
    assert_refused(&scene, unarmed, "no-weapon", Intent::pull_trigger);
}

#[test]
fn a_held_trigger_fires_on_through_automatic_reloads() {
    let (mut scene, id) = marksman(60, |weapon| weapon.auto_reload = true);
    scene.intent(id).pull_trigger();
    scene.run(20.0);
    assert_eq!((scene.shots(id).count(), rounds(&scene, id)), (120, (0, 0)));
}

#[test]
fn switching_takes_the_equip_time_at_every_rate_and_cancels_a_reload() {
    for rate in RATES {
        let (mut scene, id) = with_pistol(rate);
        set_rounds(&mut scene, id, 5, 90.0);
        scene.intent(id).reload();
        scene.run(1.0);
        scene.intent(id).equip(1);
        scene.intent(id).pull_trigger();
        scene.step(1);
        assert_eq!(scene[id].weapon_phase(), WeaponPhase::Equipping);
        assert_near!(
            time_until(&mut scene, |scene| scene.shots(id).count() == 1),
            0.4,
            dt(&scene)
        );
        assert_eq!(rounds(&scene, id), (11, 24));
        scene.intent(id).equip(0);
        scene.run(3.0);
        assert_eq!(rounds(&scene, id), (5, 90));
    }
}

#[test]
fn switching_away_and_back_does_not_skip_the_delay() {
    let (mut scene, id) = with_pistol(60);
    tap(&mut scene, id);
    for slot in [1, 0] {
        scene.intent(id).equip(slot);
        scene.run(0.5);
    }
    assert_refused(&scene, id, "cooldown", Intent::pull_trigger);
}

#[test]
fn retuning_keeps_the_rounds_that_were_spent() {
    let (mut scene, id) = marksman(60, |_| {});
    tap(&mut scene, id);
    tune_weapon(&mut scene, id, |weapon| weapon.magazine_size = 40);
    assert_eq!(rounds(&scene, id), (29, 90));
    tune_weapon(&mut scene, id, |weapon| weapon.magazine_size = 10);
    assert_eq!(rounds(&scene, id), (10, 90));
}
