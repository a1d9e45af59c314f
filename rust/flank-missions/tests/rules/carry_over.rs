//! What the party takes from one level to the next, and what a player has who comes back.

use flank::combat_ai::Enemy;
use flank::gear::Directive::{GiveItem, GiveWeapon, SetCharges};
use flank::kit::checked;
use flank::{Pose, WeaponDefinition};
use flank_testing::gear::operator;

use super::*;

fn add(scene: &mut Scenario, key: &str, definition: ActorDefinition) -> ActorId {
    let at = Pose::at(Vec3::X * 2.0 * scene.sim.actors().count() as f32);
    scene.apply(Command::Spawn(key.into(), checked(definition), at));
    scene.sim.actor_id(&key.into()).unwrap()
}

/// A level with a lead of some key, and two companions in a folder.
fn level(lead: &str, folder: &str) -> (Scenario, ActorId) {
    let mut scene = Scenario::new();
    place(&mut scene, "Operation", Fixture::new(Operation::default()));
    let id = add(&mut scene, lead, operator(0, &["frag"]));
    for name in ["Ada", "Bo"] {
        let mut companion = Enemy::Rifleman.definition();
        companion.team = 0;
        companion.tuning_mut::<flank::combat_ai::Combatant>().leader = Some(lead.into());
        add(&mut scene, &format!("{folder}/{name}"), companion);
    }
    (scene, id)
}

/// The second level, after a first in which the lead has found and spent things and Bo has died.
fn second_level(change: impl FnOnce(&mut Campaign)) -> (Scenario, ActorId) {
    let mut campaign = tuned(|it: &mut Campaign| {
        it.missions = ["a", "b"]
            .map(|name| tuned(|it: &mut Chapter| it.name = name.into()))
            .into()
    });
    change(&mut campaign);
    let mut progress = Progress::start(&campaign, Mode::Story, 0, 0).unwrap();
    let (mut first, id) = level("Hero", "Friends");
    let (lead, rifle) = (first.key(id), first[id].weapons()[0].name().clone());
    let found = tuned(|it: &mut WeaponDefinition| (it.id, it.magazine_size) = ("found".into(), 11));
    for directive in [
        GiveWeapon(lead.clone(), checked(found)),
        GiveItem(lead.clone(), "gold".into(), 3),
        SetCharges(lead.clone(), "frag".into(), 0),
    ] {
        first.apply(directive.into());
    }
    first.change(id, Change::SetAmmo(rifle, 4));
    first.change(id, Change::Damage(Damage::new(30.0)));
    for (key, amount) in [("Friends/Ada", 90.0), ("Friends/Bo", 1e5)] {
        first.apply(Command::Actor(
            key.into(),
            Change::Damage(Damage::new(amount)),
        ));
    }
    first.step(2);
    progress.finish(&campaign, &first.sim, &lead);
    let progress = Progress::load(&progress.save(None)).unwrap().0;

    let (mut second, id) = level("Cast/Player", "Cast");
    objective(&mut second, "Stay", Kind::Custom, |_| {});
    objective(&mut second, "Guard", Kind::Protect, |it| {
        it.targets = vec!["Cast/Bo".into()]
    });
    let words = vec![action(ActionKind::Say, "Cast/Bo", |_| {})];
    trigger(&mut second, "Greeting", Condition::Time, words, |_| {});
    direct(
        &mut second,
        Directive::Brief(Box::new(
            progress.briefing(&campaign, &"Cast/Player".into()),
        )),
    );
    second.step(2);
    (second, id)
}

fn health(scene: &Scenario, key: &str) -> Option<f32> {
    Some(scene.sim.find_actor(&key.into())?.1.health())
}

#[test]
fn inventory_health_and_the_party_carry_over() {
    let (scene, id) = second_level(|_| {});
    let hero = &scene[id];
    assert_eq!(
        (
            hero.item_count("gold"),
            hero.charges("frag"),
            hero.weapons()[0].ammo()
        ),
        (3, Some(0), 4)
    );
    assert_eq!(
        hero.weapon()
            .map(|it| (it.definition().id.as_str(), it.ammo())),
        Some(("found", 11))
    );
    assert_eq!(
        ["Cast/Player", "Cast/Ada", "Cast/Bo"].map(|key| health(&scene, key)),
        [Some(70.0), Some(50.0), None]
    );
}

#[test]
fn each_of_them_can_be_left_behind() {
    let (scene, id) = second_level(|it| {
        (it.carries_inventory, it.carries_health, it.carries_party) = (false, false, false)
    });
    let (fresh, same) = level("Hero", "Cast");
    assert_eq!(
        flank::gear::Belongings::of(&scene[id]),
        flank::gear::Belongings::of(&fresh[same])
    );
    assert_eq!(
        ["Cast/Player", "Cast/Ada", "Cast/Bo"].map(|key| health(&scene, key)),
        [Some(100.0); 3]
    );
}

#[test]
fn one_who_leaves_hands_over_the_key_and_has_the_rest_on_coming_back_even_after_a_save() {
    let (mut scene, host) = with_player();
    switch(&mut scene, "Reader", [9.0, 1.0, 0.0], |it| {
        it.required_item = Some("keycard".into())
    });
    let guest = add(&mut scene, "Guest", operator(0, &[]));
    for item in ["keycard", "gold"] {
        scene.apply(GiveItem("Guest".into(), item.into(), 1).into());
    }
    scene.change(guest, Change::Damage(Damage::new(75.0)));
    direct(&mut scene, Directive::Leave("Guest".into()));
    assert_eq!(
        (scene[host].items(), health(&scene, "Guest")),
        (&[("keycard".into(), 1)][..], None)
    );
    let saved = scene.sim.save();
    scene.sim.load(&saved).unwrap();
    let guest = add(&mut scene, "Guest", operator(0, &[]));
    scene.step(1);
    assert_eq!(
        (scene[guest].items(), scene[guest].health()),
        (&[("gold".into(), 1)][..], 25.0)
    );
}

#[test]
fn a_mission_that_has_begun_takes_no_briefing() {
    let (mut scene, _) = with_player();
    scene.step(1);
    let refusal = scene.sim.apply(Directive::Brief(Box::default()).into());
    assert!(
        refusal
            .unwrap_err()
            .to_string()
            .contains("has yet to start")
    );
}

#[test]
fn rounds_wait_through_a_mission_that_has_another_weapon_of_the_same_name() {
    let campaign = tuned(|it: &mut Campaign| {
        it.missions = ["a", "b", "c"]
            .map(|name| tuned(|it: &mut Chapter| it.name = name.into()))
            .into()
    });
    let mut progress = Progress::start(&campaign, Mode::Story, 0, 0).unwrap();
    let found = ["loud", "quiet", "loud"].map(|id| {
        let (mut scene, mut hero) = (Scenario::new(), ActorDefinition::soldier());
        hero.weapons = vec![(
            "Gun".into(),
            checked(tuned(|it: &mut WeaponDefinition| {
                (it.id, it.magazine_size) = (id.into(), 20)
            })),
        )];
        let hero = add(&mut scene, "Hero", hero);
        direct(
            &mut scene,
            Directive::Brief(Box::new(progress.briefing(&campaign, &"Hero".into()))),
        );
        let ammo = scene[hero].weapons()[0].ammo();
        scene.change(hero, Change::SetAmmo("Gun".into(), id.len() as u32));
        progress.finish(&campaign, &scene.sim, &"Hero".into());
        ammo
    });
    assert_eq!(found, [20, 20, 4]);
}

#[test]
fn a_companion_who_is_lost_says_nothing_and_need_not_be_protected() {
    for (carries, guard) in [(true, Status::Done), (false, Status::Active)] {
        let (scene, _) = second_level(|it| it.carries_party = carries);
        assert_eq!(
            (
                status(&scene, "Guard"),
                scene.sim.operation().status(),
                faults(&scene)
            ),
            (guard, Status::Active, vec![])
        );
        assert_eq!(
            news(&scene).any(|it| matches!(it, MissionEvent::Said(..))),
            !carries
        );
    }
}

#[test]
fn a_key_that_an_absent_guest_has_from_an_earlier_mission_goes_to_someone_who_is_there() {
    let (mut first, _) = with_player();
    add(&mut first, "Guest", operator(0, &[]));
    first.apply(GiveItem("Guest".into(), "keycard".into(), 1).into());
    let campaign = tuned(|it: &mut Campaign| it.missions = vec![Chapter::default()]);
    let mut progress = Progress::start(&campaign, Mode::Story, 0, 0).unwrap();
    progress.finish(&campaign, &first.sim, &"Hero".into());

    let (mut scene, host) = level("Hero", "Cast");
    objective(&mut scene, "Card", Kind::Collect, |it| {
        it.item = Some("keycard".into())
    });
    direct(
        &mut scene,
        Directive::Brief(Box::new(progress.briefing(&campaign, &"Hero".into()))),
    );
    close(
        until(&mut scene, 5.0, |scene| {
            status(scene, "Card") == Status::Done
        }),
        3.5,
        0.6,
    );
    let guest = add(&mut scene, "Guest", operator(0, &[]));
    scene.step(1);
    assert_eq!(
        [host, guest].map(|id| scene[id].item_count("keycard")),
        [1, 0]
    );
}

#[test]
fn a_player_who_is_down_has_not_lost_while_a_companion_can_revive_them() {
    use flank::gear::{Revivable, Revival};
    let (mut scene, id) = level("Hero", "Cast");
    scene.retune(id, |it| it.set::<Revivable>(Some(Revival::default())));
    scene.step(1);
    kill(&mut scene, id, None);
    let mut alone = scene.clone();
    until(&mut scene, 15.0, |scene| !scene[id].is_down());
    for name in ["Cast/Ada", "Cast/Bo"] {
        let companion = alone.sim.actor_id(&name.into()).unwrap();
        kill(&mut alone, companion, None);
    }
    assert_eq!(
        [&scene, &alone].map(|it| it.sim.operation().status()),
        [Status::Active, Status::Failed]
    );
}
