//! Each objective, and its edges.

use super::*;

const BESIDE: Vec3 = Vec3::X;
const AWAY: Vec3 = Vec3::new(0.0, 0.0, -30.0);

#[test]
fn an_enemy_scores_a_tag_a_friend_denies_it_and_time_takes_it() {
    for (taker, scores, words) in [
        (3, [1, 0], &["confirmed"][..]),
        (4, [0, 0], &["denied"]),
        (0, [0, 0], &[]),
    ] {
        let mut scene = started("kill_confirmed", 4, |_| {});
        scene.put(2, B);
        scene.kill(1, 2);
        scene.run(29.0);
        assert_eq!((scene.scores(), scene.game().goals.len()), (vec![0, 0], 1));
        (taker > 0).then(|| scene.put(taker, B));
        scene.run(1.1);
        assert_eq!(
            (
                scene.scores(),
                scene.words(MatchEventKind::Objective),
                scene.game().goals.len()
            ),
            (scores.into(), words.into(), 0)
        );
    }
}

#[test]
fn a_point_is_captured_in_its_time_and_pays_after_its_captor_has_gone() {
    let mut scene = started("domination", 2, |_| {});
    scene.put(1, A);
    scene.step(479);
    assert_eq!(scene.game().goals[0].owner, None);
    scene.step(1);
    assert_eq!(scene.game().goals[0].owner, Some(0));
    scene.put(1, AWAY);
    let before = scene.scores()[0];
    scene.run(20.0);
    assert_eq!(scene.scores(), [before + 10, 0]);
}

#[test]
fn a_contested_point_neither_turns_nor_pays_however_many_are_on_it() {
    let mut scene = started("domination", 4, |_| {});
    scene.put(1, A);
    scene.run(9.0);
    scene.put(1, AWAY);
    scene.put(2, A);
    scene.put(4, A + BESIDE);
    scene.run(2.0);
    assert_near!(scene.game().goals[0].progress, 2.0 * 1.5 / 8.0, 0.01);
    scene.put(1, A - BESIDE);
    let before = (scene.game().goals[0].progress, scene.scores());
    scene.run(20.0);
    assert!(scene.game().goals[0].is_contested);
    assert_eq!((scene.game().goals[0].progress, scene.scores()), before);
}

#[test]
fn the_hill_pays_only_who_has_it_alone_and_moves_on_its_timer() {
    let mut scene = started("hardpoint", 2, |rules| rules.hill_seconds = 10.0);
    scene.put(1, A);
    scene.put(2, B);
    scene.run(4.0);
    assert_eq!(scene.scores(), [4, 0]);
    scene.put(2, A + BESIDE);
    scene.run(4.0);
    assert_eq!(
        (scene.scores(), scene.game().goals[0].is_contested),
        (vec![4, 0], true)
    );
    scene.run(2.0);
    scene.put(2, B);
    scene.run(5.0);
    assert_eq!(scene.scores(), [4, 5]);
    scene.run(5.1);
    assert!(scene.game().goals[0].is_active && !scene.game().goals[1].is_active);
}

fn planted(name: &str) -> Scenario {
    let mut scene = started(name, 4, |_| {});
    scene.work(1, A, true);
    scene.step(300);
    assert_eq!(scene.words(MatchEventKind::Objective), ["planted"]);
    scene.work(1, AWAY, false);
    scene
}

#[test]
fn a_defuse_that_ends_in_the_last_tick_wins_and_one_tick_later_loses() {
    for (late, outcome) in [(0, (Some(1), "defused")), (1, (Some(0), "exploded"))] {
        let mut scene = planted("search_and_destroy");
        scene.step((45 - 7) * 60 + late);
        scene.work(2, A + BESIDE, true);
        scene.run(7.1);
        assert_eq!(scene.outcome(), Some(outcome));
    }
}

#[test]
fn a_plant_that_ends_in_the_last_tick_counts_and_one_tick_later_does_not() {
    for (late, outcome) in [(0, None), (1, Some((Some(1), "time")))] {
        let mut scene = started("search_and_destroy", 2, |rules| rules.round_seconds = 10.0);
        scene.step(300 + late);
        scene.work(1, A, true);
        scene.run(5.5);
        assert_eq!(scene.outcome(), outcome);
    }
}

#[test]
fn a_planted_bomb_outlives_its_team_but_not_the_defenders() {
    let mut scene = planted("search_and_destroy");
    let mut other = scene.clone();
    _ = [1, 3].map(|victim| scene.kill(2, victim));
    _ = [2, 4].map(|victim| other.kill(1, victim));
    scene.run(44.0);
    other.step(1);
    assert_eq!(
        (scene.outcome(), other.outcome()),
        (None, Some((Some(0), "eliminated")))
    );
    scene.run(1.1);
    assert_eq!(scene.outcome(), Some((Some(0), "exploded")));
}

#[test]
fn when_the_last_two_kill_each_other_the_defenders_have_held() {
    let mut scene = started("search_and_destroy", 2, |_| {});
    scene.kill(1, 2);
    scene.kill(2, 1);
    scene.step(1);
    assert_eq!(scene.outcome(), Some((Some(1), "eliminated")));
}

#[test]
fn only_the_right_side_works_and_nobody_through_a_wall() {
    let mut scene = started("search_and_destroy", 2, |_| {});
    scene.work(2, A, true);
    scene.run(6.0);
    assert!(
        scene.words(MatchEventKind::Objective).is_empty() && scene.sim.goal_in_reach(2).is_none()
    );
    let mut scene = planted("search_and_destroy");
    scene.wall(
        A + Vec3::new(0.5, 0.0, -3.0),
        A + Vec3::new(0.6, 3.0, 3.0),
        "concrete",
    );
    scene.work(2, A + BESIDE * 1.5, true);
    scene.run(8.0);
    assert_eq!(scene.outcome(), None);
}

#[test]
fn a_siege_keeps_partial_progress_and_search_and_destroy_does_not() {
    for (name, kept) in [
        ("siege_bomb", 0.6),
        ("siege_hostage", 0.6),
        ("siege_area", 0.3),
        ("spies_and_mercs", 0.1),
        ("search_and_destroy", 0.0),
    ] {
        let mut scene = started(name, 2, |_| {});
        scene.work(1, A + BESIDE, true);
        scene.run(3.0);
        scene.work(1, AWAY, false);
        scene.run(10.0);
        assert_near!(
            scene
                .game()
                .goals
                .iter()
                .map(|goal| goal.progress)
                .sum::<f32>(),
            kept,
            0.01,
            "{name}"
        );
    }
}

#[test]
fn sides_swap_and_a_match_takes_its_number_of_rounds() {
    for (name, needed, attackers) in [
        ("siege_ranked", 5, "000011110"),
        ("siege_bomb", 4, "0001110"),
        ("search_and_destroy", 4, "0001110"),
    ] {
        let (mut scene, mut seen) = (started(name, 2, |_| {}), String::new());
        for round in 0..2 * needed - 1 {
            assert_eq!(
                scene[scene.of(1)].position().x < 0.0,
                scene.game().attackers == 0
            );
            seen += &scene.game().attackers.to_string();
            scene.kill(1 + round % 2, 2 - round % 2);
            scene.run(6.2);
        }
        assert_eq!(
            (seen.as_str(), scene.outcome(), scene.game().teams[0].wins),
            (attackers, Some((Some(0), "rounds")), needed as u32)
        );
    }
}

#[test]
fn setup_holds_the_attackers_for_a_minute_with_a_drone_and_nobody_is_hurt() {
    let mut scene = started("siege_bomb", 2, |rules| {
        rules.setup_seconds = Ruleset::preset("siege_bomb").unwrap().setup_seconds
    });
    let (ids, before) = (
        [1, 2].map(|id| scene.of(id)),
        [1, 2].map(|id| scene[scene.of(id)].position()),
    );
    _ = ids.map(|id| scene.steer(id, [0.0, -1.0]));
    scene.kill(2, 1);
    scene.run(59.9);
    assert_eq!(
        (scene.game().phase, scene[ids[0]].health()),
        (Phase::Setup, 100.0)
    );
    assert!(
        scene[ids[0]].position().distance(before[0]) < 0.01
            && scene[ids[1]].position().distance(before[1]) > 100.0
    );
    assert!(
        scene[ids[0]].remote_view().unwrap().distance(before[0]) > 100.0
            && scene.sim.setup_seconds() > 0.0
    );
    scene.run(1.0);
    assert!(
        scene.game().phase == Phase::Play && scene[ids[0]].position().distance(before[0]) > 1.0
    );
}

fn hostage(scene: &Scenario) -> PlayerId {
    scene
        .game()
        .players
        .iter()
        .find(|player| player.kind == PlayerKind::Hostage)
        .unwrap()
        .id
}

#[test]
fn the_hostage_follows_who_freed_him_stops_when_they_fall_and_is_rescued_at_an_exit() {
    let mut scene = started("siege_hostage", 4, |_| {});
    let him = scene.of(hostage(&scene));
    scene.work(1, A + BESIDE, true);
    scene.run(5.1);
    scene.put(1, A + Vec3::Z * 8.0);
    scene.run(3.0);
    assert_near!(scene[him].position().z, A.z + 6.5, 0.6);
    scene.put(1, EXIT);
    scene.kill(2, 1);
    scene.run(5.0);
    assert_eq!(
        (
            scene.outcome(),
            scene.game().goals.iter().find_map(|goal| goal.owner)
        ),
        (None, None)
    );
    scene.work(3, scene[him].position() + BESIDE, true);
    scene.run(5.1);
    scene.put(3, EXIT + BESIDE);
    scene.run(3.0);
    assert_eq!(scene.outcome(), Some((Some(0), "rescued")));
}

#[test]
fn whoever_kills_the_hostage_loses_the_round() {
    for killer in [1, 2] {
        let mut scene = started("siege_hostage", 2, |_| {});
        scene.kill(killer, hostage(&scene));
        scene.step(1);
        assert_eq!(
            scene.outcome(),
            Some((Some(2 - killer as i32), "hostage-killed"))
        );
        scene.run(6.1);
        assert_near!(scene[scene.of(hostage(&scene))].position(), B, 0.1);
    }
}

#[test]
fn a_defender_in_the_area_stops_it_being_secured() {
    let mut scene = started("siege_area", 2, |_| {});
    scene.put(1, A);
    scene.run(6.0);
    scene.put(2, A + BESIDE);
    scene.run(30.0);
    assert_eq!(scene.outcome(), None);
    scene.put(2, AWAY);
    scene.run(4.05);
    assert_eq!(scene.outcome(), Some((Some(0), "secured")));
}

#[test]
fn spies_win_by_two_terminals_and_mercs_by_the_clock() {
    let mut scene = started("spies_and_mercs", 4, |_| {});
    scene.work(1, A + BESIDE, true);
    scene.run(31.0);
    assert_eq!((scene.scores(), scene.outcome()), (vec![1, 0], None));
    let mut waited = scene.clone();
    waited.run(150.0);
    scene.work(1, B + BESIDE, true);
    scene.run(30.1);
    assert_eq!(
        (scene.outcome(), waited.outcome()),
        (Some((Some(0), "hacked")), Some((Some(1), "time")))
    );
}

/// Kills each of a wave as it comes. Returns how many there were.
fn clear_wave(scene: &mut Scenario, by: PlayerId) -> usize {
    let (mut count, wave) = (
        0,
        scene.game().wave + u32::from(scene.game().next_wave.is_some()),
    );
    while scene.outcome().is_none()
        && (scene.game().wave < wave || scene.game().next_wave.is_none())
    {
        let alive = scene.game().players.iter().find(|player| {
            player.kind == PlayerKind::Invader && scene[scene.of(player.id)].is_alive()
        });
        count += alive
            .map(|invader| invader.id)
            .map(|invader| scene.kill(by, invader))
            .iter()
            .count();
        scene.step(1);
    }
    count
}

#[test]
fn waves_grow_with_their_number_and_the_players_and_the_last_one_wins() {
    let mut scene = started("horde", 1, |rules| {
        (rules.waves, rules.break_seconds) = (3, 1.0)
    });
    let first = [clear_wave(&mut scene, 1), clear_wave(&mut scene, 1)];
    scene.join(2, Seat::Any).unwrap();
    scene.join(3, Seat::Any).unwrap();
    scene.step(1);
    assert!(scene[scene.of(3)].is_alive(), "they drop in at once");
    assert_eq!(
        (first, clear_wave(&mut scene, 1), scene.outcome()),
        ([2, 3], 8, Some((Some(0), "survived")))
    );
}

#[test]
fn the_fallen_return_between_waves_and_supplies_shrink() {
    let mut scene = started("horde", 2, |rules| {
        (rules.break_seconds, rules.scarcity, rules.friendly_fire) = (1.0, 0.5, true)
    });
    let mut healed = Vec::new();
    for _ in 0..3 {
        scene.kill(1, 2);
        clear_wave(&mut scene, 1);
        let id = scene.of(1);
        scene.change(id, Change::SetAttribute(attribute::HEALTH, 1.0));
        scene.put(1, scene.game().goals.last().unwrap().position);
        scene.step(5);
        healed.push(scene[id].health());
        assert!(scene[scene.of(2)].is_alive());
        scene.put(1, AWAY + BESIDE * 10.0 * healed.len() as f32);
    }
    assert_eq!(healed, [100.0, 51.0, 26.0]);
    scene.kill(1, 2);
    scene.kill(2, 1);
    scene.step(1);
    assert_eq!(scene.outcome(), Some((Some(1), "eliminated")));
}

/// A round in which the attackers have to reach A within 20 s.
fn mission_round(change: impl FnOnce(&mut Ruleset)) -> Scenario {
    let mut scene = field();
    let ruleset = rules("search_and_destroy", |it| {
        (
            it.objective,
            it.swap_rounds,
            it.setup_seconds,
            it.break_seconds,
        ) = (Objective::Level, 1, 0.0, 1.0);
        change(it);
    });
    let refusal = scene
        .direct(Directive::Start(ruleset.clone(), fighter()))
        .unwrap_err();
    assert!(refusal.to_string().contains("an objective"), "{refusal}");
    flank_testing::missions::objective(&mut scene, "Reach", missions::ObjectiveKind::Reach, |it| {
        (it.position, it.time_limit_seconds) = (A, 20.0)
    });
    scene.apply(Directive::Start(ruleset, fighter()).into());
    scene
}

#[test]
fn the_levels_objectives_decide_each_round_for_whoever_attacks() {
    let mut scene = mission_round(|_| {});
    (1..=2).for_each(|id| scene.join(id, Seat::Any).unwrap());
    scene.step(2);
    for (attacker, defender) in [(1, 2), (2, 1)] {
        scene.put(defender, A);
        scene.step(5);
        assert_eq!(scene.outcome(), None);
        scene.put(attacker, A + Vec3::X);
        scene.step(2);
        assert_eq!(
            scene.outcome(),
            Some((scene.player(attacker).team, "completed"))
        );
        scene.run(1.2);
    }
    scene.run(20.0);
    assert_eq!(scene.outcome(), Some((scene.player(2).team, "failed")));
}

#[test]
fn bots_reach_take_and_use_what_the_levels_objectives_ask_for() {
    use flank_testing::{missions::objective, stealth::place};
    let mut scene = mission_round(|it| it.team_size = 1);
    let terminal = tuned(|it: &mut gear::Usable| {
        (it.position, it.hold_seconds) = (A + Vec3::new(5.0, 1.2, 0.0), 2.0)
    });
    let terminal = place(&mut scene, "Terminal", Fixture::new(terminal));
    objective(&mut scene, "Hack", missions::ObjectiveKind::Use, |it| {
        it.targets = vec![terminal]
    });
    let papers = tuned(|it: &mut gear::Pickup| {
        (it.kind, it.item, it.position) = (gear::PickupKind::Item, Some("papers".into()), A * 1.2)
    });
    place(&mut scene, "Papers", Fixture::new(papers));
    objective(
        &mut scene,
        "Steal",
        missions::ObjectiveKind::Collect,
        |it| it.item = Some("papers".into()),
    );
    scene.join(1, Seat::Team(1)).unwrap();
    scene.apply(Directive::AddBot(Seat::Team(0), Skill::Normal).into());
    scene.step(2);
    scene.put(1, Vec3::X * 400.0);
    flank_testing::stealth::until(&mut scene, 19.0, |scene| {
        scene.outcome() == Some((Some(0), "completed"))
    });
}
