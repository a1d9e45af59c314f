//! Items, weapons that are given and taken, and things that are used.

use super::*;

pub fn keycard(scene: &mut Scenario, position: [f32; 3]) -> Key {
    let pickup = tuned(|pickup: &mut Pickup| {
        (pickup.kind, pickup.item, pickup.position) =
            (PickupKind::Item, Some("keycard".into()), position.into());
        pickup.is_taken_by_touch = true;
    });
    place(scene, "keycard", Fixture::new(pickup))
}

/// One metre ahead of the origin.
pub fn switch(scene: &mut Scenario, change: impl FnOnce(&mut Usable)) -> Key {
    let mut usable = tuned(|usable: &mut Usable| usable.position = Vec3::new(0.0, 1.2, -1.0));
    change(&mut usable);
    place(scene, "switch", Fixture::new(usable))
}

fn give(scene: &mut Scenario, id: ActorId, count: i64) -> Result<(), CommandError> {
    scene
        .sim
        .apply(Directive::GiveItem(scene.key(id), "keycard".into(), count).into())
}

fn uses(scene: &Scenario) -> usize {
    occurred(&scene.events, GearEventKind::UsedThing).len()
}

#[test]
fn items_are_given_counted_and_taken_and_one_who_has_too_few_keeps_all() {
    let mut scene = Scenario::new();
    let id = scene.shooter([0.0; 3]);
    give(&mut scene, id, 3).unwrap();
    give(&mut scene, id, -1).unwrap();
    assert_eq!(give(&mut scene, id, -3), Err(refusal::MISSING_ITEM.into()));
    assert_eq!(give(&mut scene, id, i64::MAX), Err(refusal::NO_ROOM.into()));
    scene.change(id, Change::Damage(Damage::new(1e4)));
    scene.change(id, Change::Respawn(Vec3::ZERO));
    assert_eq!(scene[id].items(), [("keycard".into(), 2)]);
}

#[test]
fn an_item_is_picked_up_dropped_saved_and_taken_by_another() {
    let mut scene = Scenario::new();
    keycard(&mut scene, [0.0; 3]);
    let level = scene.clone();
    let first = enlist(&mut scene, 0, &[], [0.0; 3]);
    assert_eq!(scene[first].item_count("keycard"), 1);
    assert_eq!(press(&mut scene, first, Act::DropItem(0)), None);
    assert_eq!(
        press(&mut scene, first, Act::DropItem(0)),
        Some("missing-item")
    );
    let (saved, mut scene) = (scene.sim.save(), level);
    scene.sim.load(&saved).unwrap();
    let heap = scene.sim.dropped_items().next().unwrap().position;
    let second = enlist(&mut scene, 0, &[], (heap + Vec3::X * 0.8).into());
    assert_eq!(press(&mut scene, second, Act::PickUp), None);
    assert_eq!(
        (
            scene[second].item_count("keycard"),
            scene.sim.dropped_items().count()
        ),
        (1, 0)
    );
}

#[test]
fn the_dead_drop_their_items_if_they_are_tuned_to() {
    let mut scene = Scenario::new();
    let id = enlist(&mut scene, 1, &[], [0.0; 3]);
    scene.retune(id, |actor| {
        let items = actor.tuning_mut::<Items>();
        (items.starting_items, items.drops_on_death) = (vec![("keycard".into(), 2)], true);
    });
    scene.change(id, Change::Damage(Damage::new(1e4)));
    scene.step(2);
    let heaps: Vec<_> = scene
        .sim
        .dropped_items()
        .map(|heap| (heap.item.as_str(), heap.count))
        .collect();
    assert_eq!(
        (heaps, scene[id].item_count("keycard")),
        (vec![("keycard", 2)], 0)
    );
}

#[test]
fn a_locked_door_opens_for_one_who_has_its_key_and_takes_that() {
    let mut scene = Scenario::new();
    let door = door(&mut scene);
    switch(&mut scene, |usable| {
        (usable.position, usable.mover) = (Vec3::new(10.0, 1.2, 9.0), Some(door.clone()));
        (usable.required_item, usable.consumes_item) = (Some("keycard".into()), true);
    });
    let id = enlist(&mut scene, 0, &[], [10.0, 0.0, 10.0]);
    assert_eq!(press(&mut scene, id, Act::Use), Some("missing-item"));
    give(&mut scene, id, 1).unwrap();
    assert_eq!(press(&mut scene, id, Act::Use), None);
    scene.run(0.5);
    assert!(scene.sim.mover(&door).unwrap().progress() > 0.0);
    assert_eq!((uses(&scene), scene[id].item_count("keycard")), (1, 0));
}

#[test]
fn a_use_takes_its_hold_time_and_is_broken_off_by_letting_go() {
    let mut scene = Scenario::new();
    switch(&mut scene, |usable| {
        (usable.hold_seconds, usable.is_once) = (2.0, true)
    });
    let id = enlist(&mut scene, 0, &[], [0.0; 3]);
    let counts = [1.5, 2.2].map(|seconds| {
        scene.intent(id).interacts = true;
        assert_eq!(press(&mut scene, id, Act::Use), None);
        scene.run(seconds);
        scene.intent(id).interacts = false;
        scene.run(1.0);
        uses(&scene)
    });
    assert_eq!(
        (counts, press(&mut scene, id, Act::Use)),
        ([0, 1], Some("nothing-to-use"))
    );
}

#[test]
fn nothing_is_used_through_a_wall_from_behind_or_by_the_wrong_team() {
    let mut scene = Scenario::new();
    switch(&mut scene, |usable| {
        (usable.team, usable.radius) = (Some(1), 0.1)
    });
    let id = enlist(&mut scene, 0, &[], [0.0; 3]);
    assert_eq!(press(&mut scene, id, Act::Use), Some("wrong-team"));
    let mut turned = scene.clone();
    face(&mut turned, id, 180.0);
    scene.wall([-2.0, 0.0, -0.5], [2.0, 3.0, -0.6], "concrete");
    for mut scene in [scene, turned] {
        assert_eq!(press(&mut scene, id, Act::Use), Some("nothing-to-use"));
    }
}

#[test]
fn a_hook_is_asked_before_a_use_and_told_after_it() {
    for refuses in [false, true] {
        let mut scene = Scenario::new();
        let key = switch(&mut scene, |usable| usable.has_hooks = true);
        let id = enlist(&mut scene, 0, &[], [0.0; 3]);
        let veto = Command::Actor(scene.key(id), Change::Veto("use".into(), "no-power".into()));
        scene.intent(id).act(Act::Use);
        let mut calls = Vec::new();
        for _ in 0..5 {
            scene.events.extend(scene.sim.step_with(None, |sim, call| {
                calls.push((call.hook, call.source.clone()));
                if refuses {
                    sim.apply(veto.clone()).unwrap();
                }
            }));
        }
        let all = [Hook::CanUse, Hook::Used].map(|hook| (hook, Some(key.clone())));
        assert_eq!(
            (&calls[..], uses(&scene)),
            (&all[..2 - usize::from(refuses)], usize::from(!refuses))
        );
    }
}

#[test]
fn a_door_that_starts_locked_is_locked_again_when_a_use_shuts_it() {
    let mut scene = Scenario::new();
    let door = tuned(|door: &mut MoverDefinition| {
        (door.mode, door.starts_locked) = (MoverMode::Door, true)
    });
    scene.apply(Command::SetMover(
        "door".into(),
        Some(checked(door.clone())),
    ));
    switch(&mut scene, |usable| usable.mover = Some("door".into()));
    let id = enlist(&mut scene, 0, &[], [0.0; 3]);
    let states = [0; 2].map(|_| {
        assert_eq!(press(&mut scene, id, Act::Use), None);
        scene.run(door.travel_seconds + 0.5);
        let state = scene.sim.movers.find(&"door".into()).unwrap().now;
        (state.progress(), state.is_locked(&door))
    });
    assert_eq!(states, [(1.0, false), (0.0, true)]);
}
