//! Phases, seats, spawns, and how a match ends.

use super::*;

#[test]
fn the_warm_up_starts_with_the_first_player_who_has_no_actor_until_it_ends() {
    let mut scene = field();
    let rules = rules("team_deathmatch", |rules| {
        (rules.warm_up_seconds, rules.fills_with_bots) = (10.0, true)
    });
    scene.apply(Directive::Start(rules, fighter()).into());
    scene.run(30.0);
    assert_eq!(scene.game().phase, Phase::Waiting);
    scene.join(1, Seat::Any).unwrap();
    scene.run(10.0);
    assert_eq!(
        (scene.game().phase, scene.sim.actors().len()),
        (Phase::WarmUp, 0)
    );
    scene.step(1);
    assert_eq!(
        (scene.game().phase, scene.sim.actors().len()),
        (Phase::Play, 12)
    );
    assert_near!(scene.sim.match_seconds().unwrap(), 600.0, 0.02);
}

#[test]
fn a_lone_player_without_bots_waits_for_an_opponent() {
    let mut scene = started("team_deathmatch", 1, |_| {});
    scene.run(20.0);
    assert_eq!(scene.game().phase, Phase::WarmUp);
    scene.join(2, Seat::Any).unwrap();
    scene.run(1.1);
    assert_eq!(scene.game().phase, Phase::Play);
}

#[test]
fn the_score_limit_ends_the_match_and_freezes_everyone() {
    let mut scene = started("team_deathmatch", 4, |rules| rules.score_limit = 2);
    scene.kill(1, 2);
    scene.run(3.9);
    assert_eq!(
        (scene.scores(), scene[scene.of(2)].is_alive()),
        (vec![1, 0], false)
    );
    scene.run(0.2);
    scene.kill(3, 2);
    scene.step(1);
    assert_eq!(
        (scene.game().phase, scene.outcome()),
        (Phase::Over, Some((Some(0), "score")))
    );
    let (id, feet) = (scene.of(4), scene[scene.of(4)].position());
    scene.steer(id, [0.0, -1.0]);
    scene.intent(id).pull_trigger();
    scene.kill(1, 4);
    scene.run(10.0);
    assert_near!(scene[id].position(), feet, 0.01);
    assert_eq!(
        (
            scene.refusals(id),
            scene[id].health(),
            scene[scene.of(2)].is_alive()
        ),
        (vec![refusal::FROZEN], 100.0, false)
    );
}

#[test]
fn friendly_fire_is_the_rulesets_choice_and_scores_nothing() {
    for hurts in [false, true] {
        let mut scene = started("team_deathmatch", 4, |rules| rules.friendly_fire = hurts);
        scene.kill(1, 3);
        scene.step(1);
        assert_eq!(
            (
                scene[scene.of(3)].is_alive(),
                scene.scores(),
                scene.player(1).kills
            ),
            (!hurts, vec![0, 0], 0)
        );
    }
}

#[test]
fn a_tie_goes_to_overtime_and_then_to_the_first_lead_or_a_draw() {
    for name in [
        "free_for_all",
        "team_deathmatch",
        "kill_confirmed",
        "domination",
        "hardpoint",
    ] {
        let mut scene = started(name, 2, |rules| {
            (rules.round_seconds, rules.overtime_seconds) = (2.0, 3.0)
        });
        scene.run(2.1);
        assert!(
            scene.game().is_overtime && scene.outcome().is_none(),
            "{name}"
        );
        let mut decided = scene.clone();
        decided.direct(Directive::AddScore(1, 1)).unwrap();
        decided.step(1);
        scene.run(3.0);
        assert_eq!(
            (scene.outcome(), decided.outcome()),
            (Some((None, "time")), Some((Some(1), "overtime"))),
            "{name}"
        );
    }
}

#[test]
fn two_who_reach_the_limit_in_one_tick_play_on() {
    let mut scene = started("free_for_all", 3, |rules| rules.score_limit = 1);
    scene.kill(1, 2);
    scene.kill(2, 1);
    scene.step(1);
    assert_eq!(
        (&scene.scores()[..3], scene.outcome()),
        (&[1, 1, 0][..], None)
    );
    scene.kill(2, 3);
    scene.step(1);
    assert_eq!(scene.outcome(), Some((Some(1), "score")));
}

#[test]
fn a_team_that_leaves_loses_under_every_ruleset() {
    for name in Ruleset::PRESETS {
        let mut scene = started(name, 2, |_| {});
        scene.direct(Directive::Leave(1)).unwrap();
        scene.step(1);
        if *name == "horde" {
            assert_eq!(scene.game().phase, Phase::Play);
            scene.direct(Directive::Leave(2)).unwrap();
            scene.step(1);
        }
        assert_eq!(
            scene.outcome(),
            Some(((*name != "horde").then_some(1), "abandoned")),
            "{name}"
        );
    }
}

#[test]
fn a_team_forfeits_once_all_its_people_ask() {
    let mut scene = started("domination", 4, |rules| rules.fills_with_bots = true);
    for (id, outcome) in [(1, None), (2, None), (3, Some((Some(1), "forfeit")))] {
        scene.direct(Directive::Ask(id, Request::Forfeit)).unwrap();
        scene.step(1);
        assert_eq!(scene.outcome(), outcome);
    }
}

#[test]
fn a_siege_refuses_a_sixth_player_and_a_repeated_id() {
    let mut scene = started("siege_bomb", 9, |_| {});
    assert_eq!(scene.join(10, Seat::Team(0)), Err(refusal::FULL.into()));
    assert_eq!(
        scene.join(4, Seat::Team(1)),
        Err(refusal::REPEATED_ID.into())
    );
    assert!(
        scene
            .join(10, Seat::Team(2))
            .unwrap_err()
            .to_string()
            .contains("team is 2")
    );
    assert_eq!(
        (
            scene.join(10, Seat::Any),
            scene.join(11, Seat::Any),
            scene.join(11, Seat::Spectator)
        ),
        (Ok(()), Err(refusal::FULL.into()), Ok(()))
    );
    scene.run(5.0);
    assert_eq!(
        [10, 11].map(|id| scene.player(id).actor()),
        [None, None],
        "one waits for the next round, and one looks on"
    );
}

#[test]
fn a_person_takes_a_bots_seat_and_a_bot_theirs_and_they_get_their_score_back() {
    let mut scene = started("team_deathmatch", 1, |rules| {
        (rules.fills_with_bots, rules.team_size) = (true, 2)
    });
    let count = |scene: &Scenario| {
        (
            scene
                .game()
                .players
                .iter()
                .filter(|player| player.kind == PlayerKind::Bot)
                .count(),
            scene.sim.actors().len(),
        )
    };
    scene
        .direct(Directive::Join(2, " Bo\n[b]".into(), None, Seat::Any))
        .unwrap();
    scene.step(1);
    assert_eq!(
        (
            count(&scene),
            scene.player(2).team,
            scene.player(2).name.as_str()
        ),
        ((2, 4), Some(1), "Bo[b]")
    );
    scene.kill(2, 1);
    scene.step(1);
    scene.direct(Directive::Leave(2)).unwrap();
    scene.step(1);
    assert_eq!(count(&scene), (3, 4));
    scene.join(2, Seat::Any).unwrap();
    scene.run(4.1);
    assert_eq!(
        (count(&scene), scene.player(2).kills, scene.player(2).team),
        ((2, 4), 1, Some(1))
    );
}

#[test]
fn leaving_and_joining_gives_no_second_life() {
    let mut scene = started("search_and_destroy", 2, |rules| {
        (rules.fills_with_bots, rules.team_size) = (true, 2)
    });
    scene.kill(2, 1);
    scene.step(1);
    scene.direct(Directive::Leave(1)).unwrap();
    scene.join(1, Seat::Any).unwrap();
    scene.step(2);
    assert_eq!(scene.player(1).actor(), None);
}

#[test]
fn a_spawn_avoids_the_sight_of_enemies_even_when_that_is_nearer_to_them() {
    for seed in 0..10 {
        let mut scene = started("team_deathmatch", 2, |rules| rules.respawn_seconds = 0.0);
        flank_testing::support::configure(&mut scene, |settings| settings.seed = seed);
        scene.wall([36.0, 0.0, -5.0], [37.0, 3.0, 5.0], "concrete");
        scene.put(2, Vec3::new(30.0, 0.0, 0.0));
        scene.kill(2, 1);
        scene.step(1);
        assert_near!(
            scene[scene.of(1)].position(),
            Vec3::new(40.0, 0.0, 0.0),
            0.1
        );
    }
}

#[test]
fn a_whole_team_finds_room_around_one_spawn_point() {
    let scene = started("team_deathmatch", 12, |_| {});
    for (id, _, actor) in scene.sim.actors() {
        assert_eq!(actor.position().x < 0.0, actor.definition().team == 0);
        assert!(scene.sim.actors().all(
            |(other, _, near)| other == id || near.position().distance(actor.position()) > 0.9
        ));
    }
}

#[test]
fn the_death_camera_takes_the_first_spot_with_a_clear_view() {
    let mut scene = Scenario::new();
    let body = scene.target([0.0, 0.0, 0.0]);
    assert!(
        scene.sim.death_view(&scene[body]).z > 3.0,
        "behind the body"
    );
    scene.wall([-9.0, 0.0, 1.0], [9.0, 9.0, 2.0], "concrete");
    scene.wall([1.0, 0.0, -9.0], [2.0, 9.0, 9.0], "concrete");
    let view = scene.sim.death_view(&scene[body]);
    assert!(
        view.x < -3.0 && scene.sim.is_line_clear(view, Vec3::Y * 0.6),
        "{view}"
    );
}

#[test]
fn another_ruleset_starts_without_a_restart_and_keeps_the_people() {
    let mut scene = started("team_deathmatch", 6, |_| {});
    scene.kill(1, 2);
    scene.direct(Directive::End(None, "bored".into())).unwrap();
    scene
        .direct(Directive::Start(
            rules("spies_and_mercs", |_| {}),
            fighter(),
        ))
        .unwrap();
    scene.step(1);
    let teams: Vec<_> = scene
        .game()
        .players
        .iter()
        .map(|player| (player.team, player.kills))
        .collect();
    assert_eq!(
        teams,
        [Some(0), Some(1), Some(0), Some(1), None, None].map(|team| (team, 0))
    );
    assert!(scene.sim.actors().len() == 4 && scene.sim.actors().all(|(.., actor)| actor.can_act()));
}

#[test]
fn a_level_that_lacks_a_site_is_named_and_the_match_goes_on() {
    let mut scene = started("team_deathmatch", 2, |_| {});
    scene.apply(Command::SetFixture("ExitA".into(), None));
    let before = scene.sim.state_hash();
    let error = scene
        .direct(Directive::Start(rules("siege_hostage", |_| {}), fighter()))
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("Exit") && error.contains("siege_hostage"),
        "{error}"
    );
    assert_eq!(scene.sim.state_hash(), before);
}

#[test]
fn hooks_add_a_state_in_which_the_clock_stands_and_decide_the_round() {
    let mut scene = started("team_deathmatch", 2, |rules| {
        (rules.has_hooks, rules.round_seconds) = (true, 1.0)
    });
    let (mut calls, feet) = (Vec::new(), scene[scene.of(1)].position());
    scene.run(0.5);
    scene.kill(1, 2);
    for tick in 0..400 {
        scene.steer(
            scene.of(1),
            [0.0, if (40..140).contains(&tick) { -1.0 } else { 0.0 }],
        );
        let events: Vec<_> = scene
            .sim
            .step_with(None, |sim, call| {
                calls.extend((call.hook != Hook::RoundTick).then_some((call.hook, call.players)));
                let directive = match call.hook {
                    Hook::TimeUp if calls.len() == 2 => {
                        Directive::EnterState("standoff".into(), 2.0, true)
                    }
                    Hook::StateEnd => Directive::EndRound(Some(1), call.name.clone()),
                    _ => return,
                };
                sim.apply(directive.into()).unwrap();
            })
            .collect();
        scene.events.extend(events);
    }
    assert_eq!(
        calls[..3],
        [
            (Hook::PlayerDeath, [Some(2), Some(1)]),
            (Hook::TimeUp, [None; 2]),
            (Hook::StateEnd, [None; 2])
        ]
    );
    assert_eq!(scene.outcome(), Some((Some(1), "standoff")));
    assert_near!(scene[scene.of(1)].position(), feet, 0.01);
}

#[test]
fn one_who_looks_on_and_comes_back_waits_as_the_dead_do() {
    let mut scene = started("team_deathmatch", 4, |rules| rules.respawn_seconds = 5.0);
    for seat in [Seat::Spectator, Seat::Any] {
        scene
            .direct(Directive::Ask(1, Request::Seat(seat)))
            .unwrap();
    }
    scene.run(4.9);
    assert!(scene.player(1).actor().is_none());
    scene.run(0.2);
    assert!(scene[scene.of(1)].is_alive());
}

#[test]
fn one_who_is_out_takes_no_life_from_any_team_by_changing_seats() {
    let mut scene = started("search_and_destroy", 1, |rules| {
        (rules.fills_with_bots, rules.team_size) = (true, 2)
    });
    scene.kill(1, 1);
    scene.step(1);
    for seat in [
        Seat::Spectator,
        Seat::Team(0),
        Seat::Team(1),
        Seat::Spectator,
        Seat::Team(1),
    ] {
        scene
            .direct(Directive::Ask(1, Request::Seat(seat)))
            .unwrap();
        scene.step(1);
        assert_eq!(
            scene
                .sim
                .actors()
                .filter(|(.., actor)| actor.is_alive())
                .count(),
            3
        );
    }
    scene
        .direct(Directive::EndRound(None, "test".into()))
        .unwrap();
    scene.run(6.2);
    assert_eq!(
        [0, 1].map(|team| scene
            .game()
            .players
            .iter()
            .filter(|player| player.team == Some(team))
            .count()),
        [2, 2]
    );
}

#[test]
fn the_people_of_a_horde_are_shared_out_between_two_teams() {
    let mut scene = started("horde", 4, |_| {});
    scene.apply(Directive::Start(rules("team_deathmatch", |_| {}), fighter()).into());
    assert_eq!(
        [1, 2, 3, 4].map(|id| scene.player(id).team.unwrap()),
        [0, 1, 0, 1]
    );
}

#[test]
fn one_who_falls_off_the_map_dies() {
    let mut scene = started("team_deathmatch", 2, |_| {});
    scene.put(1, Vec3::new(600.0, 0.0, 0.0));
    scene.put(2, Vec3::new(0.0, 12.0, 0.0));
    scene.run(3.0);
    assert_eq!([1, 2].map(|id| scene.player(id).deaths), [1, 0]);
    scene.run(10.0);
    assert!(scene[scene.of(1)].is_alive() && scene[scene.of(1)].position().y > -1.0);
}
