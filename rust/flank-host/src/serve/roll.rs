//! Who is expected in a booked match, and who has come.

use std::time::Duration;

use flank::modes::Contest;
use flank_online::Problem;

use super::door::refuse;
use crate::protocol::{Attendance, Booking, MatchId, Place, PlayerId, Report, Ticket};

struct Line {
    place: Place,
    /// When the last ticket that they used was issued.
    spent: u64,
    has_come: bool,
}

pub struct Roll {
    id: MatchId,
    teams: usize,
    lines: Vec<Line>,
    /// When everyone has to be there.
    pub due: Duration,
    /// How long the match stays open with nobody in it.
    pub grace: Duration,
}

impl Roll {
    pub fn new(booking: Booking, teams: usize, arrival: Duration, now: Duration) -> Self {
        let line = |place| Line {
            place,
            spent: 0,
            has_come: false,
        };
        Self {
            id: booking.id,
            teams,
            lines: booking.places.into_iter().map(line).collect(),
            due: now + arrival,
            grace: arrival,
        }
    }

    fn line(&mut self, player: PlayerId) -> Option<&mut Line> {
        self.lines
            .iter_mut()
            .find(|line| line.place.player == player)
    }

    /// Uses a ticket up.
    pub fn punch(&mut self, ticket: &Ticket) -> Result<Place, Problem> {
        match self.line(ticket.player) {
            None => refuse("the ticket's player has no place in this match"),
            Some(line) if ticket.issued <= line.spent => {
                refuse("the ticket has been used, or a later one has")
            }
            Some(line) => {
                line.spent = ticket.issued;
                Ok(line.place.clone())
            }
        }
    }

    pub fn tick_off(&mut self, player: PlayerId) {
        self.line(player)
            .into_iter()
            .for_each(|line| line.has_come = true);
    }

    /// The winner first, and the rest by their rounds and then their score. In a draw with two teams, both are first.
    fn ranks(&self, game: &Contest) -> Vec<usize> {
        let winner = game.outcome.as_ref().and_then(|outcome| outcome.winner);
        let merit = |team: usize| {
            let standing = game.teams.get(team).filter(|_| self.teams > 2);
            (
                winner == Some(team as i32),
                standing.map(|team| (team.wins, team.score)),
            )
        };
        (0..self.teams)
            .map(|team| {
                (0..self.teams)
                    .filter(|other| merit(*other) > merit(team))
                    .count()
            })
            .collect()
    }

    /// `played` is how the match stands, unless it was cancelled.
    pub fn report(
        &self,
        played: Option<&Contest>,
        is_here: impl Fn(PlayerId) -> bool,
        now: Duration,
    ) -> Report {
        // When nobody at all came, the fault is likelier the server's than theirs.
        let was_missed = now >= self.due && self.lines.iter().any(|line| line.has_come);
        let was_stood_up = played.is_none() && self.lines.iter().any(|line| !line.has_come);
        let attendance = |line: &Line| match line.has_come {
            true if is_here(line.place.player) => Attendance::Stayed,
            true if was_stood_up => Attendance::Excused,
            true => Attendance::Left,
            false if was_missed => Attendance::Absent,
            false => Attendance::Excused,
        };
        Report {
            match_id: self.id,
            ranks: played.map(|game| self.ranks(game)),
            players: self
                .lines
                .iter()
                .map(|line| (line.place.player, attendance(line)))
                .collect(),
        }
    }
}
