//! Going down, reviving, healing and custody.

use super::*;

fn wounded(rate: u32) -> (Scenario, ActorId, ActorId) {
    let mut scene = Scenario::at_rate(rate);
    let (victim, medic) = (
        enlist(&mut scene, 0, &["medkit"], [0.0; 3]),
        enlist(&mut scene, 0, &[], [0.0, 0.0, 1.2]),
    );
    scene.retune(victim, |actor| {
        actor.set::<Revivable>(Some(Revival::default()))
    });
    scene.change(victim, Change::Damage(Damage::new(500.0)));
    (scene, victim, medic)
}

#[test]
fn the_downed_cannot_fight_and_bleed_out_or_are_finished() {
    for rate in RATES {
        let (mut scene, victim, _) = wounded(rate);
        let mut finished = scene.clone();
        finished.change(victim, Change::Damage(Damage::new(40.0)));
        assert!(
            !finished[victim].is_alive()
                && count(&scene, |event| matches!(event, Event::Downed(..))) == 1
        );
        tap(&mut scene, victim);
        assert_eq!(
            (
                scene.refusals(victim),
                scene[victim].has_tag("state.downed")
            ),
            (vec![refusal::DOWNED], true)
        );
        assert_near!(
            time_until(&mut scene, |scene| !scene[victim].is_alive()),
            30.0,
            1.01 / rate as f32
        );
    }
}

#[test]
fn a_revive_stops_the_bleeding_can_be_cancelled_and_restores_25() {
    let (mut scene, victim, medic) = wounded(60);
    press(&mut scene, medic, Act::Revive);
    scene.run(3.0);
    assert!(scene[victim].is_being_revived() && scene[victim].bleed_seconds().unwrap() > 29.9);
    let mut deserted = scene.clone();
    deserted.apply(Command::Despawn(deserted.key(medic)));
    press(&mut scene, medic, Act::Cancel);
    for scene in [&mut scene, &mut deserted] {
        scene.run(3.0);
        assert_near!(scene[victim].bleed_seconds().unwrap(), 27.0, 0.1);
    }
    press(&mut scene, medic, Act::Revive);
    assert_near!(
        time_until(&mut scene, |scene| scene[victim].can_act()),
        4.0,
        0.02
    );
    let healed = [0.1, 4.0, 4.0].map(|seconds| {
        press(&mut scene, victim, Act::Gadget(0));
        scene.run(seconds);
        scene[victim].health()
    });
    assert_eq!(
        (healed, scene[victim].stance()),
        ([25.0, 75.0, 100.0], Stance::Standing)
    );
}

#[test]
fn the_downed_can_be_dragged_and_no_enemy_revives_them() {
    let (mut scene, victim, medic) = wounded(60);
    let enemy = enlist(&mut scene, 1, &[], [1.0, 0.0, 0.0]);
    assert_eq!(
        [
            press(&mut scene, enemy, Act::Revive),
            press(&mut scene, medic, Act::Drag)
        ],
        [Some("no-target"), None]
    );
    scene.steer(medic, [0.0, 1.0]);
    scene.run(3.0);
    assert!(scene[victim].position().z > 3.0 && scene[victim].is_downed());
}

#[test]
fn only_hostiles_are_suppressed_and_only_those_who_gave_up_are_cuffed() {
    let mut scene = Scenario::new();
    let id = enlist(&mut scene, 0, &[], [0.0; 3]);
    let [hostile, hostage] = [-1.5, 1.5].map(|z| {
        sentry(&mut scene, [0.0, 0.0, z], |guard| {
            guard.is_autonomous = false
        })
    });
    scene.retune(hostile, |actor| {
        actor.set::<Captive>(Some(Occupant::default()))
    });
    scene.retune(hostage, |actor| {
        actor.set::<Captive>(Some(tuned(|occupant: &mut Occupant| {
            occupant.is_hostage = true
        })))
    });
    face(&mut scene, id, 180.0);
    assert_eq!(
        [Act::Suppress, Act::Cuff, Act::Secure].map(|act| press(&mut scene, id, act)),
        [Some("not-hostile"), Some("not-surrendered"), None]
    );
    face(&mut scene, id, 0.0);
    let custody = [(); 3].map(|()| {
        assert_eq!(
            [Act::Suppress; 2].map(|act| press(&mut scene, id, act))[0],
            None
        );
        scene.run(0.5);
        scene[hostile].custody()
    });
    assert_eq!(
        custody,
        [Custody::Free, Custody::Free, Custody::Surrendered]
    );
    let mut left = scene.clone();
    assert_eq!(press(&mut scene, id, Act::Cuff), None);
    [&mut scene, &mut left]
        .into_iter()
        .for_each(|scene| scene.run(31.0));
    assert_eq!(
        [
            scene[hostile].custody(),
            left[hostile].custody(),
            scene[hostage].custody()
        ],
        [Custody::Cuffed, Custody::Free, Custody::Secured]
    );
    assert!(!scene[hostile].can_act() && left[hostile].can_act());
}

#[test]
fn a_medkit_is_kept_unless_it_heals() {
    let mut scene = Scenario::new();
    let medic = enlist(&mut scene, 0, &["medkit"], [0.0; 3]);
    let used = |scene: &Scenario| occurred(&scene.events, GearEventKind::Used).len();
    assert_eq!(press(&mut scene, medic, Act::Gadget(0)), Some("not-needed"));

    // Something else heals him while he unpacks it.
    scene.change(medic, Change::Damage(Damage::new(30.0)));
    assert_eq!(press(&mut scene, medic, Act::Gadget(0)), None);
    scene.change(medic, Change::SetAttribute(attribute::HEALTH, 100.0));
    scene.run(3.0);
    assert_eq!(used(&scene), 0);

    scene.change(medic, Change::Damage(Damage::new(70.0)));
    assert_eq!(press(&mut scene, medic, Act::Gadget(0)), None);
    scene.run(3.0);
    assert_eq!((used(&scene), scene[medic].health()), (1, 80.0));
}
