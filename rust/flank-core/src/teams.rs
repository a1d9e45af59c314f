//! Dealing players into teams, for a match, a lobby and the matchmaker alike.

/// The most placings that are tried before some groups are said not to fit.
const EFFORT: u32 = 2000;

/// A team, or a group that has to stay together. The one with fewer players is the lighter, and then the one with less skill.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Load {
    /// How many there are.
    pub players: usize,
    /// The sum of their skill.
    pub skill: i64,
}

impl Load {
    /// One player whose skill is not known.
    pub const ONE: Self = Self {
        players: 1,
        skill: 0,
    };
}

/// Adds each group to the lightest team that leaves room for the rest, and returns the team of each. With `None` they do not fit,
/// and `teams` is as it was.
pub fn deal(groups: &[Load], teams: &mut [Load], team_size: usize) -> Option<Vec<usize>> {
    let mut search = Search {
        teams,
        team_size,
        chosen: Vec::new(),
        effort: EFFORT,
    };
    search.place(groups).then_some(search.chosen)
}

struct Search<'a> {
    teams: &'a mut [Load],
    team_size: usize,
    chosen: Vec<usize>,
    effort: u32,
}

impl Search<'_> {
    fn place(&mut self, groups: &[Load]) -> bool {
        let Some((group, rest)) = groups.split_first() else {
            return true;
        };
        let has_room = |team: &usize| self.teams[*team].players + group.players <= self.team_size;
        let mut choices: Vec<_> = (0..self.teams.len()).filter(has_room).collect();
        choices.sort_by_key(|team| self.teams[*team]);
        // Teams with as many players leave the same room.
        choices.dedup_by_key(|team| self.teams[*team].players);
        for team in choices {
            if self.effort == 0 {
                return false;
            }
            self.effort -= 1;
            let before = self.teams[team];
            self.teams[team].players += group.players;
            self.teams[team].skill += group.skill;
            self.chosen.push(team);
            if self.place(rest) {
                return true;
            }
            self.chosen.pop();
            self.teams[team] = before;
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn groups<const N: usize>(sizes: [usize; N]) -> [Load; N] {
        sizes.map(|players| Load { players, skill: 0 })
    }

    #[test]
    fn a_choice_is_taken_back_when_the_rest_would_not_fit() {
        let mut teams = groups([0, 0]);
        assert_eq!(
            deal(&groups([3, 3, 2, 2, 2]), &mut teams, 6),
            Some(vec![0, 0, 1, 1, 1])
        );
        assert_eq!(teams, groups([6, 6]));
    }

    #[test]
    fn groups_that_do_not_fit_change_no_team() {
        let mut teams = groups([1, 0]);
        assert_eq!(deal(&groups([2, 2, 1, 1]), &mut teams, 3), None);
        assert_eq!(teams, groups([1, 0]));
    }
}
