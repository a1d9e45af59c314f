//! Whether matches of bots are fair, and whether skill counts.

use super::*;

/// Plays the first round. Returns who has won it, and the team that attacked.
fn first_round(mut scene: Scenario) -> (Option<i32>, i32) {
    scene.direct(Directive::Begin).unwrap();
    while scene.outcome().is_none() {
        scene.sim.step().for_each(drop);
    }
    (scene.outcome().unwrap().0, scene.game().attackers)
}

/// The share of 200 rounds that the attackers win, in percent. Each round has its own seed.
fn attackers_share(name: &str) -> usize {
    let mut level = docks(name, 0, |rules| {
        rules.setup_seconds = rules.setup_seconds.min(20.0)
    });
    // Its navigation is baked once for all the rounds.
    level.sim.find_path(Vec3::ZERO, Vec3::X * 20.0).unwrap();
    let wins = (0..200).filter(|seed| {
        let mut scene = level.clone();
        flank_testing::support::configure(&mut scene, |settings| settings.seed = *seed);
        let (winner, attackers) = first_round(scene);
        winner == Some(attackers)
    });
    wins.count() / 2
}

macro_rules! fair {
    ($($name:ident),+) => {$(
        #[test]
        fn $name() {
            let share = attackers_share(stringify!($name));
            println!("{}: the attackers win {share}%", stringify!($name));
            assert!((35..=65).contains(&share), "the attackers win {share}%");
        }
    )+};
}

mod neither_side_wins_more_than_65_percent_of_200_rounds {
    use super::*;

    fair!(
        search_and_destroy,
        siege_bomb,
        siege_ranked,
        siege_hostage,
        siege_area,
        spies_and_mercs
    );
}

#[test]
fn each_level_of_skill_beats_the_one_below_in_70_percent_of_matches() {
    for (weaker, stronger) in [(Skill::Easy, Skill::Normal), (Skill::Normal, Skill::Hard)] {
        let wins = (0..20).filter(|seed| {
            let mut scene = docks("team_deathmatch", *seed, |rules| {
                (rules.fills_with_bots, rules.score_limit) = (false, 15)
            });
            let team = (seed % 2) as i32;
            for (team, skill) in [(1 - team, weaker), (team, stronger)].repeat(4) {
                scene
                    .direct(Directive::AddBot(Seat::Team(team), skill))
                    .unwrap();
            }
            first_round(scene).0 == Some(team)
        });
        let wins = wins.count();
        println!("{stronger:?} wins {wins} of 20");
        assert!(wins >= 14, "{stronger:?} wins {wins} of 20");
    }
}
