//! Loadouts, operators and rewards, with the showcase's own.

use super::*;

fn duel(name: &str) -> Scenario {
    let mut scene = docks(name, 1, |rules| {
        (
            rules.fills_with_bots,
            rules.warm_up_seconds,
            rules.setup_seconds,
            rules.respawn_seconds,
        ) = (false, 0.0, 0.0, 0.0)
    });
    (1..=4).for_each(|id| scene.join(id, Seat::Any).unwrap());
    scene.step(1);
    scene
}

fn picks(weapons: &[(&str, &[&str])], gadgets: &[&str], perks: &[&str]) -> Directive {
    let names = |names: &[&str]| {
        names
            .iter()
            .map(|name| Name::from(*name))
            .collect::<Vec<_>>()
    };
    Directive::Ask(
        1,
        Request::Picks(tuned(|picks: &mut Picks| {
            picks.weapons = weapons
                .iter()
                .map(|(id, parts)| ((*id).into(), names(parts)))
                .collect();
            (picks.gadgets, picks.perks) = (names(gadgets), names(perks));
        })),
    )
}

#[test]
fn the_showcases_rulesets_have_the_numbers_of_the_presets() {
    let rulesets = Playlist::read(DOCKS).unwrap().rulesets;
    assert_eq!(rulesets.len(), Ruleset::PRESETS.len());
    for shown in rulesets {
        let mut preset = Ruleset::preset(shown.name.as_str()).unwrap();
        (preset.loadouts, preset.enemies) = (shown.loadouts.clone(), shown.enemies.clone());
        preset
            .rewards
            .iter_mut()
            .zip(&shown.rewards)
            .for_each(|(ours, theirs)| ours.gadget = theirs.gadget.clone());
        assert_eq!(preset, *shown);
    }
}

#[test]
fn a_players_own_loadout_spends_at_most_ten_points_and_counts_from_their_next_life() {
    let mut scene = duel("team_deathmatch");
    let guns: &[(&str, &[&str])] = &[("sniper", &["scope", "suppressor"]), ("shotgun", &[])];
    for (request, refusal) in [
        (
            picks(guns, &["frag", "smoke"], &["fleet"]),
            refusal::OVER_BUDGET,
        ),
        (picks(guns, &["hard_breach"], &[]), refusal::NOT_OFFERED),
        (picks(&[], &[], &[]), refusal::BAD_LOADOUT),
        (picks(guns, &["smoke", "smoke"], &[]), refusal::BAD_LOADOUT),
    ] {
        assert_eq!(scene.direct(request), Err(refusal.into()));
    }
    scene.direct(picks(guns, &["frag"], &["fleet"])).unwrap();
    let held = |scene: &Scenario| {
        let actor = &scene[scene.of(1)];
        (
            actor.weapon().unwrap().name().to_string(),
            actor.definition().weapons[0].1.attachments.len(),
            actor.gadgets().len(),
            actor.attribute(attribute::MOVE_SPEED).unwrap(),
        )
    };
    assert_eq!(held(&scene), ("rifle".into(), 1, 2, 1.0));
    for _ in 0..2 {
        scene.intent(scene.of(1)).act(Act::DropWeapon);
        scene.step(1);
        scene.kill(2, 1);
        scene.step(1);
        assert_eq!(held(&scene), ("sniper".into(), 2, 1, 1.12));
    }
}

#[test]
fn a_ruleset_with_a_loadout_over_its_budget_is_refused_by_name() {
    let mut rules = Ruleset::clone(duel("team_deathmatch").sim.ruleset().unwrap());
    rules.budget = 9;
    assert_eq!(
        rules.validate().unwrap_err().to_string(),
        "scout.cost is 10, but must be from 0 to 9"
    );
}

#[test]
fn an_operator_is_of_one_side_and_in_a_team_once() {
    let mut scene = duel("siege_bomb");
    let ask = |id, name: &str| Directive::Ask(id, Request::Loadout(name.into()));
    assert_eq!(
        [1, 3, 2].map(|id| scene.player(id).loadout.clone().unwrap().to_string()),
        ["ram", "mole", "mason"]
    );
    let answers = [
        ask(1, "mason"),
        ask(1, "welder"),
        ask(3, "welder"),
        picks(&[("rifle", &[])], &[], &[]),
    ]
    .map(|request| scene.direct(request).err());
    assert_eq!(
        answers,
        [
            Some(refusal::NOT_OFFERED),
            None,
            Some(refusal::TAKEN),
            Some(refusal::NOT_OFFERED)
        ]
        .map(|refusal| refusal.map(Into::into))
    );
    scene
        .direct(Directive::EndRound(None, "test".into()))
        .unwrap();
    scene.run(6.1);
    assert_eq!(scene[scene.of(1)].charges("thermite"), Some(2));
}

#[test]
fn a_hook_can_equip_a_living_player_at_once() {
    let mut scene = duel("free_for_all");
    scene.direct(Directive::Equip(1, "support".into())).unwrap();
    scene.run(2.0);
    let weapon = scene[scene.of(1)].weapon().unwrap();
    assert_eq!(
        (weapon.name().as_str(), weapon.ammo()),
        ("machine_gun", weapon.definition().magazine_size)
    );
}

fn streak(kills: u32) -> Scenario {
    let mut scene = started("team_deathmatch", 4, |rules| rules.respawn_seconds = 0.0);
    for _ in 0..kills {
        scene.kill(1, 2);
        scene.step(1);
    }
    scene.put(1, Vec3::ZERO);
    scene.aim_at(scene.of(1), B);
    scene
}

const USE: Directive = Directive::Ask(1, Request::Reward);

#[test]
fn a_streak_earns_rewards_and_death_ends_it_but_leaves_them() {
    let mut scene = streak(2);
    assert_eq!(scene.direct(USE), Err(refusal::NO_REWARD.into()));
    let mut scene = streak(6);
    scene.kill(2, 1);
    scene.step(1);
    scene.kill(1, 2);
    scene.step(1);
    assert_eq!(
        (scene.player(1).streak, &scene.player(1).rewards[..]),
        (1, &[RewardKind::Radar, RewardKind::SupplyDrop][..])
    );
}

#[test]
fn a_radar_shows_the_enemies_to_the_team_for_its_time() {
    let mut scene = streak(3);
    let shown = |scene: &Scenario| {
        [(4, 0), (1, 1), (3, 0)].map(|(id, team)| {
            scene
                .sim
                .is_revealed(scene.player(id).actor().unwrap(), team)
        })
    };
    scene.direct(USE).unwrap();
    scene.run(19.9);
    assert_eq!(shown(&scene), [true, false, false]);
    scene.run(0.2);
    assert_eq!(shown(&scene), [false; 3]);
}

#[test]
fn a_supply_drop_lands_where_the_player_looks_and_refills_who_gets_there() {
    let mut scene = streak(5);
    _ = [USE, USE].map(|reward| scene.direct(reward).unwrap());
    let id = scene.of(4);
    scene.change(id, Change::SetAttribute(attribute::HEALTH, 5.0));
    scene.change(id, Change::SetAttribute("ammo.rifle".into(), 0.0));
    scene.put(4, B);
    scene.step(1);
    assert_eq!(
        (
            scene[id].health(),
            scene[id].attribute("ammo.rifle"),
            scene.game().goals.len()
        ),
        (100.0, Some(90.0), 0)
    );
}

#[test]
fn an_air_strike_gives_warning_kills_in_the_open_and_spares_who_has_a_roof() {
    let mut scene = streak(7);
    scene.wall(
        B + Vec3::new(1.0, 3.0, -9.0),
        B + Vec3::new(19.0, 3.2, 9.0),
        "concrete",
    );
    scene.put(2, B - Vec3::X * 6.0);
    scene.put(4, B + Vec3::X * 9.0);
    _ = [USE, USE, USE].map(|reward| scene.direct(reward).unwrap());
    scene.run(2.9);
    assert_eq!(scene.player(1).kills, 7);
    scene.run(1.5);
    assert_eq!(
        (
            scene.player(1).kills,
            scene.player(2).deaths,
            scene[scene.of(4)].health()
        ),
        (8, 8, 100.0)
    );
}

#[test]
fn the_operator_that_is_chosen_in_a_break_is_for_the_side_of_the_next_round() {
    let mut scene = docks("siege_bomb", 1, |rules| {
        (
            rules.warm_up_seconds,
            rules.setup_seconds,
            rules.swap_rounds,
        ) = (0.0, 0.0, 1)
    });
    scene.join(1, Seat::Team(0)).unwrap();
    scene.step(1);
    scene
        .direct(Directive::EndRound(None, "test".into()))
        .unwrap();
    let [attacker, defender] = ["spark", "trapper"]
        .map(|name| scene.direct(Directive::Ask(1, Request::Loadout(name.into()))));
    assert_eq!(
        [attacker, defender],
        [Err(refusal::NOT_OFFERED.into()), Ok(())]
    );
    scene.run(6.2);
    assert_eq!(scene.player(1).loadout, Some("trapper".into()));
}
