//! What a result does to ratings and to trust.

use skillratings::MultiTeamOutcome;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, weng_lin_multi_team};

use crate::protocol::Attendance;

/// Weng and Lin's usual numbers, times 60.
pub const NEWCOMER: WengLinRating = WengLinRating {
    rating: 1500.0,
    uncertainty: 500.0,
};
const MODEL: WengLinConfig = WengLinConfig {
    beta: 250.0,
    uncertainty_tolerance: 1e-6,
};
/// So that a veteran's rating still follows their play.
const LEAST_UNCERTAINTY: f64 = 80.0;
/// Below the most, which is 100, so that a new account is not as good as an earned one.
pub const FIRST_TRUST: i64 = 70;

/// Someone who had a place in a match.
pub struct Part {
    pub team: usize,
    pub rating: WengLinRating,
    pub attendance: Attendance,
}

pub fn trust_change(attendance: Attendance, was_played: bool) -> i64 {
    match attendance {
        Attendance::Stayed if was_played => 2,
        Attendance::Stayed | Attendance::Excused => 0,
        Attendance::Left | Attendance::Absent => -15,
    }
}

/// The new rating of each, or `None` where the match does not count.
///
/// It counts only between people, so beating bots earns nothing. One who left or never came has lost it, whatever their team did.
pub fn rate(parts: &[Part], ranks: &[usize]) -> Vec<Option<WengLinRating>> {
    let counts = |part: &&Part| part.attendance != Attendance::Excused;
    let mut teams = vec![Vec::new(); ranks.len()];
    let mut seats = Vec::new();
    for part in parts {
        seats.push(counts(&part).then(|| teams[part.team].len()));
        teams[part.team].extend(counts(&part).then_some(part.rating));
    }
    let present: Vec<_> = (0..teams.len())
        .filter(|team| !teams[*team].is_empty())
        .collect();
    if present.len() < 2 {
        return vec![None; parts.len()];
    }
    // The model adds up a team's ratings, so the bots of a smaller team stand in as average players of this match.
    let people = teams.concat();
    let stand_in = WengLinRating {
        rating: people.iter().map(|one| one.rating).sum::<f64>() / people.len() as f64,
        uncertainty: LEAST_UNCERTAINTY,
    };
    let size = teams.iter().map(Vec::len).max().unwrap_or(0);
    teams
        .iter_mut()
        .for_each(|team| team.resize(size, stand_in));
    let outcome = |last: Option<usize>| {
        let rank = |team: usize| {
            if Some(team) == last {
                ranks.len()
            } else {
                ranks[team]
            }
        };
        let ranked = present.iter().map(|team| {
            (
                teams[*team].as_slice(),
                MultiTeamOutcome::new(rank(*team) + 1),
            )
        });
        weng_lin_multi_team(&ranked.collect::<Vec<_>>(), &MODEL)
    };
    let usual = outcome(None);
    let rated = parts.iter().zip(seats).map(|(part, seat)| {
        let team = present.binary_search(&part.team).ok()?;
        let seat = seat?;
        let rating = match part.attendance {
            Attendance::Stayed => usual[team][seat],
            _ => outcome(Some(part.team))[team][seat],
        };
        Some(WengLinRating {
            uncertainty: rating.uncertainty.max(LEAST_UNCERTAINTY),
            ..rating
        })
    });
    rated.collect()
}
