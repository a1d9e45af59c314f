//! Forming matches.

use std::collections::BTreeSet;
use std::time::Duration;

use flank_host::matchmaker::queue::{Entry, Lineup, Patience, Queue, Venue};
use flank_host::protocol::Mode;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const REGIONS: [&str; 2] = ["east", "west"];

fn mode(teams: usize, team_size: usize, fills_with_bots: bool) -> Mode {
    Mode {
        name: "mode".into(),
        teams,
        team_size,
        fills_with_bots,
    }
}

fn party(number: usize, size: usize, rating: f64) -> Entry {
    Entry {
        members: (0..size)
            .map(|member| (number * 100 + member) as i64)
            .collect(),
        mode: "mode".into(),
        region: "east".into(),
        rating,
        trust: 70.0,
        since: Duration::ZERO,
    }
}

fn queue_of(entries: impl IntoIterator<Item = Entry>) -> Queue {
    let mut queue = Queue::default();
    entries
        .into_iter()
        .for_each(|entry| queue.add(entry, Duration::ZERO));
    queue
}

fn form(queue: &mut Queue, mode: &Mode, free: usize, second: u64) -> Vec<Lineup> {
    let mut venues = REGIONS.map(|region| Venue {
        region,
        modes: std::slice::from_ref(mode),
        free,
    });
    queue.form(
        &mut venues,
        Patience::default(),
        Duration::from_secs(second),
    )
}

/// When two people who differ like this are matched for a duel.
fn second_of_meeting(differ: impl FnOnce(&mut Entry)) -> Option<u64> {
    let mut other = party(1, 1, 1500.0);
    differ(&mut other);
    let mut queue = queue_of([party(0, 1, 1500.0), other]);
    (0..100).find(|second| !form(&mut queue, &mode(2, 1, false), 1, *second).is_empty())
}

fn heads(team: &[Entry]) -> usize {
    team.iter().map(|entry| entry.members.len()).sum()
}

/// Tries every way to put the parties into these gaps.
fn can_fill(sizes: &[usize], gaps: [usize; 2]) -> bool {
    let Some((size, rest)) = sizes.split_first() else {
        return gaps == [0, 0];
    };
    can_fill(rest, gaps)
        || (gaps[0] >= *size && can_fill(rest, [gaps[0] - size, gaps[1]]))
        || (gaps[1] >= *size && can_fill(rest, [gaps[0], gaps[1] - size]))
}

#[test]
fn the_search_widens_with_time_but_never_to_another_mode() {
    assert_eq!(second_of_meeting(|_| {}), Some(0));
    assert_eq!(second_of_meeting(|other| other.rating = 1800.0), Some(15));
    assert_eq!(second_of_meeting(|other| other.rating = 9000.0), Some(28));
    assert_eq!(second_of_meeting(|other| other.trust = 25.0), Some(13));
    assert_eq!(
        second_of_meeting(|other| other.region = "west".into()),
        Some(20)
    );
    assert_eq!(second_of_meeting(|other| other.mode = "other".into()), None);
}

#[test]
fn the_best_and_the_worst_play_against_the_middle() {
    let ratings = [1500.0, 1510.0, 1580.0, 1590.0];
    let mut queue = queue_of((0..4).map(|number| party(number, 1, ratings[number])));
    for team in &form(&mut queue, &mode(2, 2, false), 1, 0)[0].teams {
        assert_eq!(team[0].rating + team[1].rating, 3090.0);
    }
}

#[test]
fn lopsided_teams_wait_for_better_ones() {
    let mut queue = queue_of([party(0, 2, 1500.0), party(1, 2, 1590.0)]);
    assert!(form(&mut queue, &mode(2, 2, false), 1, 16).is_empty());
    assert_eq!(form(&mut queue, &mode(2, 2, false), 1, 17).len(), 1);
}

#[test]
fn the_last_server_goes_to_who_has_waited_longest() {
    let since = |number: usize| Entry {
        since: Duration::from_secs(9 - number as u64),
        ..party(number, 1, 1000.0 * (number / 2) as f64)
    };
    let lineups = form(&mut queue_of((0..4).map(since)), &mode(2, 1, false), 1, 10);
    assert_eq!(lineups.len(), 1);
    assert!(
        lineups[0]
            .teams
            .concat()
            .iter()
            .all(|entry| entry.members[0] >= 200)
    );
}

#[test]
fn bots_fill_in_only_after_the_wait_and_where_the_mode_has_them() {
    let mut queue = queue_of([
        party(0, 1, 1500.0),
        party(1, 1, 1500.0),
        party(2, 2, 1500.0),
    ]);
    assert!(form(&mut queue, &mode(2, 6, true), 1, 29).is_empty());
    assert!(form(&mut queue, &mode(2, 6, false), 1, 99).is_empty());
    let lineups = form(&mut queue, &mode(2, 6, true), 1, 30);
    assert!(lineups[0].teams.iter().map(|team| heads(team)).eq([2, 2]));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn parties_stay_together_and_nobody_is_lost_or_in_two_matches(
        drawn in vec((1..6_usize, 500.0..2500.0, 0.0..100.0, 0..2_usize, 0..20_u64), 0..60),
        (teams, team_size, has_bots, free) in (1..5_usize, 1..7_usize, any::<bool>(), 0..4_usize),
    ) {
        let entry = |(number, (size, rating, trust, region, since)): (usize, (_, _, _, usize, _))| Entry {
            trust,
            region: REGIONS[region].into(),
            since: Duration::from_secs(since),
            ..party(number, size, rating)
        };
        let entries: Vec<_> = drawn.into_iter().enumerate().map(entry).collect();
        let (mut queue, mut seated) = (queue_of(entries.clone()), BTreeSet::new());
        for second in (20..60).step_by(4) {
            let lineups = form(&mut queue, &mode(teams, team_size, has_bots), free, second);
            prop_assert!((0..2).all(|venue| lineups.iter().filter(|lineup| lineup.venue == venue).count() <= free));
            for lineup in lineups {
                prop_assert_eq!(lineup.teams.len(), teams);
                prop_assert!(lineup.teams.iter().all(|team| heads(team) == team_size || (has_bots && heads(team) < team_size)));
                for entry in lineup.teams.concat() {
                    prop_assert!(entries.contains(&entry));
                    prop_assert!(entry.region == REGIONS[lineup.venue] || second >= entry.since.as_secs() + 20);
                    prop_assert!(entry.members.iter().all(|member| seated.insert(*member)));
                }
            }
        }
        for member in entries.iter().flat_map(|entry| &entry.members) {
            prop_assert_ne!(queue.ask(*member, Duration::ZERO).is_some(), seated.contains(member));
        }
    }

    #[test]
    fn a_match_forms_exactly_when_the_parties_can_fill_it(sizes in vec(1..6_usize, 0..9), team_size in 2..7_usize) {
        let mut queue = queue_of(sizes.iter().enumerate().map(|(number, size)| party(number, *size, 1500.0)));
        let lineups = form(&mut queue, &mode(2, team_size, false), 1, 0);
        prop_assert_eq!(!lineups.is_empty(), can_fill(&sizes, [team_size; 2]));
    }
}
