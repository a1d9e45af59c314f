//! Bots, on the showcase's map.

use super::*;
use flank_testing::support::time_until;

/// Plays a match of bots to its end.
fn play_out(mut scene: Scenario) -> Scenario {
    scene.direct(Directive::Begin).unwrap();
    while scene.game().phase != Phase::Over {
        scene.events.extend(
            scene
                .sim
                .step()
                .filter(|event| event.get::<MatchEvent>().is_some()),
        );
        assert!(scene.sim.tick() < 60 * 3600, "an hour has passed");
    }
    scene
}

/// Plays the ruleset as it ships, but for a shorter setup. With one life a round can end with nobody left
/// standing, so the tests below have bots win by the objectives of those.
fn finishes(name: &str, endings: &[&str], deeds: &[&str]) {
    for seed in 1..=2 {
        let scene = docks(name, seed, |rules| {
            rules.setup_seconds = rules.setup_seconds.min(15.0)
        });
        let scene = play_out(scene);
        let (rounds, done) = (
            scene.words(MatchEventKind::RoundEnded),
            scene.words(MatchEventKind::Objective),
        );
        let case = format!("seed {seed}: {rounds:?}, {done:?}");
        assert!(scene.outcome().unwrap().0.is_some(), "a draw with {case}");
        assert!(
            rounds.iter().all(|reason| endings.contains(reason)),
            "{case}"
        );
        assert!(rounds.iter().any(|reason| *reason != "time"), "{case}");
        assert!(deeds.iter().all(|deed| done.contains(deed)), "{case}");
    }
}

macro_rules! finishes {
    ($($name:ident: $won_by:expr, $deeds:expr;)+) => {$(
        #[test]
        fn $name() {
            finishes(stringify!($name), &$won_by, &$deeds);
        }
    )+};
}

mod finish_a_match_with_a_winner {
    use super::*;

    finishes! {
        free_for_all: ["score"], [];
        team_deathmatch: ["score"], [];
        kill_confirmed: ["score"], ["confirmed", "denied"];
        domination: ["score"], ["captured"];
        hardpoint: ["score"], ["captured", "moved"];
        search_and_destroy: ["exploded", "defused", "eliminated", "time"], [];
        siege_bomb: ["exploded", "defused", "eliminated", "time"], [];
        siege_ranked: ["exploded", "defused", "eliminated", "time"], [];
        siege_hostage: ["rescued", "eliminated", "time"], [];
        siege_area: ["secured", "eliminated", "time"], [];
        spies_and_mercs: ["hacked", "eliminated", "time"], [];
    }
}

#[test]
fn with_lives_to_spare_every_round_of_a_siege_is_decided_by_its_objective() {
    let names = [
        "search_and_destroy",
        "siege_bomb",
        "siege_hostage",
        "siege_area",
    ];
    for name in names {
        let mut rounds = Vec::new();
        for seed in 1..=4 {
            let scene = play_out(docks(name, seed, |rules| {
                (rules.lives, rules.respawn_seconds) = (0, 20.0);
                (rules.setup_seconds, rules.rounds_to_win) = (15.0, 2);
            }));
            rounds.extend(
                scene
                    .words(MatchEventKind::RoundEnded)
                    .into_iter()
                    .map(String::from),
            );
        }
        let count = |reasons: &[&str]| {
            rounds
                .iter()
                .filter(|it| reasons.contains(&it.as_str()))
                .count()
        };
        let won = count(&["exploded", "defused", "rescued", "secured"]);
        assert!(
            won + count(&["time"]) == rounds.len() && won >= 4,
            "{name}: {rounds:?}"
        );
    }
}

#[test]
fn four_hard_bots_outlast_the_horde_more_often_than_not_and_four_easy_ones_do_not() {
    let [hard, easy] = [Skill::Hard, Skill::Easy].map(|skill| {
        let wins = (1..=10).filter(|seed| {
            let mut scene = docks("horde", *seed, |_| {});
            (0..4).for_each(|_| scene.direct(Directive::AddBot(Seat::Any, skill)).unwrap());
            let scene = play_out(scene);
            let has_won = scene.outcome() == Some((Some(0), "survived"));
            assert!(!has_won || scene.words(MatchEventKind::Objective).contains(&"supplied"));
            assert!(has_won || scene.outcome() == Some((Some(1), "eliminated")));
            has_won
        });
        wins.count()
    });
    assert!(hard > 5 && easy < 5, "{hard} and {easy} of 10");
}

#[test]
fn bots_win_each_objective_of_attack_against_a_defender_who_hides() {
    for (name, reason) in [
        ("search_and_destroy", "exploded"),
        ("siege_hostage", "rescued"),
        ("siege_area", "secured"),
        ("spies_and_mercs", "hacked"),
    ] {
        let mut scene = docks(name, 2, |rules| {
            (
                rules.fills_with_bots,
                rules.warm_up_seconds,
                rules.setup_seconds,
            ) = (false, 0.0, 0.0)
        });
        scene.join(1, Seat::Team(1)).unwrap();
        scene
            .direct(Directive::AddBot(Seat::Team(0), Skill::Easy))
            .unwrap();
        scene.step(1);
        scene.put(1, Vec3::new(0.0, 0.0, -30.0));
        (0..180).any(|_| {
            scene.run(1.0);
            scene.outcome().is_some()
        });
        assert_eq!(scene.outcome(), Some((Some(0), reason)), "{name}");
    }
}

/// A bot at the origin who has nowhere to go, and a person 20 m ahead of it who cannot die.
fn sentry(change: impl FnOnce(&mut Ruleset)) -> (Scenario, ActorId, ActorId) {
    let mut scene = field();
    let rules = rules("hardpoint", |rules| {
        (rules.hill_seconds, rules.score_limit) = (600.0, 0);
        change(rules);
    });
    let hill = tuned(|site: &mut Site| (site.kind, site.radius) = (GoalKind::Hill, 0.5));
    scene.apply(Command::SetFixture(
        "HillA".into(),
        Some(Fixture::new(hill)),
    ));
    scene.apply(Directive::Start(rules, fighter()).into());
    scene.join(1, Seat::Team(0)).unwrap();
    scene
        .direct(Directive::AddBot(Seat::Team(1), Skill::Normal))
        .unwrap();
    scene.step(1);
    let (bot, person) = (scene.game().players[1].id, scene.of(1));
    scene.put(bot, Vec3::ZERO);
    scene.put(1, Vec3::NEG_Z * 20.0);
    scene.retune(person, |person| person.max_health = 1e6);
    (scene.clone(), scene.of(bot), person)
}

#[test]
fn a_bot_fires_only_at_whom_it_can_see() {
    let (open, bot, _) = sentry(|_| {});
    let (mut walled, mut smoked, (dark, ..)) = (
        open.clone(),
        open.clone(),
        sentry(|rules| rules.is_night = true),
    );
    walled.wall([-30.0, 0.0, -10.0], [30.0, 3.0, -11.0], "concrete");
    smoked.apply(Command::from(stealth::Directive::MakeSmoke(
        Vec3::new(0.0, 1.0, -18.0),
        4.0,
        60.0,
    )));
    let fired = [open, walled, smoked, dark].map(|mut scene| {
        scene.run(12.0);
        scene.shots(bot).count() > 0
    });
    assert_eq!(fired, [true, false, false, false]);
}

#[test]
fn a_torch_shows_who_is_in_its_beam_and_who_holds_it() {
    let (mut scene, bot, person) = sentry(|rules| {
        (rules.is_night, rules.loadouts) = (
            true,
            vec![tuned(|merc: &mut Loadout| {
                (merc.side, merc.torch_range) = (Side::Defence, 30.0)
            })],
        );
    });
    scene.put(1, Vec3::Z * 20.0);
    assert_eq!(
        [person, bot].map(|id| scene.sim.light_on(id).unwrap()),
        [0.05, 1.0]
    );
    time_until(&mut scene, |scene| scene.shots(bot).count() > 0);
    assert!(scene.sim.light_on(person).unwrap() > 0.3);
}

#[test]
fn a_bot_turns_to_a_shot_from_behind() {
    let (mut scene, bot, person) = sentry(|_| {});
    scene.put(1, Vec3::Z * 20.0);
    scene.aim_at(person, [0.0, 50.0, 0.0]);
    scene.run(0.3);
    let mut quiet = scene.clone();
    scene.intent(person).pull_trigger();
    _ = [&mut scene, &mut quiet].map(|scene| scene.run(1.5));
    assert_eq!(
        [scene, quiet].map(|scene| scene.shots(bot).count() > 0),
        [true, false]
    );
}

#[test]
fn a_bot_reloads_in_cover() {
    let (mut scene, bot, person) = sentry(|_| {});
    scene.wall([2.5, 0.0, -1.5], [7.0, 3.0, -2.0], "concrete");
    time_until(&mut scene, |scene| {
        scene[bot].weapon_phase() == WeaponPhase::Reloading
    });
    scene.run(1.8);
    assert!(
        !scene
            .sim
            .is_line_clear(scene[person].figure().eye(), scene[bot].figure().eye())
    );
}

#[test]
fn a_match_that_is_saved_and_loaded_goes_on_the_same() {
    for name in ["kill_confirmed", "siege_hostage", "horde"] {
        let mut scene = docks(name, 4, |rules| {
            rules.setup_seconds = rules.setup_seconds.min(2.0)
        });
        scene.direct(Directive::Begin).unwrap();
        scene.run(18.0);
        let mut loaded = Scenario::from(Sim::from_level(DOCKS).unwrap());
        loaded.sim.load(&scene.sim.save()).unwrap();
        _ = [&mut scene, &mut loaded].map(|scene| scene.run(12.0));
        assert_eq!(loaded.sim.state_hash(), scene.sim.state_hash(), "{name}");
    }
}

/// Among bots the fight is nearly always over before the ten seconds are.
#[test]
fn attackers_secure_the_area_when_its_defender_stays_away() {
    for seed in 1..=4 {
        let mut scene = docks("siege_area", seed, |rules| {
            (rules.fills_with_bots, rules.setup_seconds) = (false, 1.0)
        });
        let attackers = scene.game().attackers;
        scene.join(1, Seat::Team(1 - attackers)).unwrap();
        for _ in 0..3 {
            scene
                .direct(Directive::AddBot(Seat::Team(attackers), Skill::Normal))
                .unwrap();
        }
        scene.direct(Directive::Begin).unwrap();
        scene.run(2.0);
        let hideout = Vec3::new(400.0, 0.0, 400.0);
        scene.wall(
            hideout - Vec3::new(2.0, 1.0, 2.0),
            hideout + Vec3::new(2.0, 0.0, 2.0),
            "concrete",
        );
        scene.put(1, hideout);
        scene.run(45.0);
        assert_eq!(
            scene.words(MatchEventKind::RoundEnded).first(),
            Some(&"secured"),
            "{seed}"
        );
    }
}
