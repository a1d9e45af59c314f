//! Who is expected in a booked match, and who has come.

use std::time::Duration;

use flank::modes::MatchState;
use flank_online::Problem;

use super::ticket_checker::refuse;
use crate::protocol::{Attendance, Booking, MatchId, Place, PlayerId, Report, Ticket};

/// A server that misses its ticks, or hears none of its players, for this long has an outage. It is half of their time-out.
const OUTAGE: Duration = Duration::from_secs(5);
/// Packets that waited through an outage are read within this time of its end. Only later ones show that a player is still there.
const BACKLOG: Duration = Duration::from_secs(2);

struct Line {
    place: Place,
    /// When the last ticket that they used was issued.
    spent: u64,
    has_come: bool,
    /// When their latest packet came, while they are in the match.
    heard: Option<Duration>,
    /// Whether an outage of the server put them out of the match.
    was_dropped: bool,
}

pub struct Roster {
    id: MatchId,
    teams: usize,
    lines: Vec<Line>,
    /// When everyone has to be there.
    pub due: Duration,
    /// How long the match stays open with nobody in it.
    pub grace: Duration,
    last_tick: Duration,
    /// When the latest outage ended.
    outage: Option<Duration>,
}

impl Roster {
    pub fn new(booking: Booking, teams: usize, arrival: Duration, now: Duration) -> Self {
        let line = |place| Line {
            place,
            spent: 0,
            has_come: false,
            heard: None,
            was_dropped: false,
        };
        Self {
            id: booking.id,
            teams,
            lines: booking.places.into_iter().map(line).collect(),
            due: now + arrival,
            grace: arrival,
            last_tick: now,
            outage: None,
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
        let now = self.last_tick;
        if let Some(line) = self.line(player) {
            line.has_come = true;
            line.heard = Some(now);
        }
    }

    /// Call it at the start of each tick, before any player can be found to have gone.
    pub fn watch_for_outage(&mut self, now: Duration) {
        let last_tick = std::mem::replace(&mut self.last_tick, now);
        let has_stalled = now >= last_tick + OUTAGE;
        let mut heard = self.lines.iter().filter_map(|line| line.heard);
        // The silence of a single player says nothing about the server.
        let is_cut_off = heard.clone().count() > 1 && heard.all(|heard| now >= heard + OUTAGE);
        if has_stalled || is_cut_off {
            self.outage = Some(now);
            if last_tick < self.due {
                self.due = now + self.grace;
            }
        }
    }

    pub fn hear(&mut self, player: PlayerId, now: Duration) {
        if let Some(heard) = self.line(player).and_then(|line| line.heard.as_mut()) {
            *heard = now;
        }
    }

    /// A player is out of the match, for whatever reason.
    pub fn lose(&mut self, player: PlayerId) {
        let outage = self.outage;
        if let Some(line) = self.line(player)
            && let Some(heard) = line.heard.take()
        {
            line.was_dropped = outage.is_some_and(|end| heard < end + BACKLOG);
        }
    }

    /// The winner first, and the rest by their rounds and then their score. In a draw with two teams, both are first.
    fn ranks(&self, game: &MatchState) -> Vec<usize> {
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
        played: Option<&MatchState>,
        is_here: impl Fn(PlayerId) -> bool,
        now: Duration,
    ) -> Report {
        // When nobody at all came, the fault is likelier the server's than theirs.
        let was_missed = now >= self.due && self.lines.iter().any(|line| line.has_come);
        let was_stood_up = played.is_none() && self.lines.iter().any(|line| !line.has_come);
        let attendance = |line: &Line| match line.has_come {
            true if is_here(line.place.player) => Attendance::Stayed,
            true if was_stood_up || line.was_dropped => Attendance::Excused,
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

#[cfg(test)]
mod tests {
    use super::*;

    const ARRIVAL: Duration = Duration::from_secs(45);

    /// A duel that player 1 has come to.
    fn duel() -> Roster {
        let place = |team| Place {
            player: team as PlayerId + 1,
            name: String::new(),
            team,
        };
        let booking = Booking {
            id: 1,
            mode: String::new(),
            places: vec![place(0), place(1)],
        };
        let mut roster = Roster::new(booking, 2, ARRIVAL, Duration::ZERO);
        roster.tick_off(1);
        roster
    }

    /// Runs a tick in each of these seconds, and hears everyone who is there.
    fn run(roster: &mut Roster, seconds: std::ops::RangeInclusive<u64>) {
        for now in seconds.map(Duration::from_secs) {
            roster.watch_for_outage(now);
            [1, 2]
                .into_iter()
                .for_each(|player| roster.hear(player, now));
        }
    }

    fn attendance_of_second(roster: &Roster) -> Attendance {
        roster
            .report(None, |player| player == 1, roster.last_tick)
            .players[1]
            .1
    }

    #[test]
    fn a_stall_excuses_only_a_player_who_is_not_heard_after_it() {
        for (last_heard, expected) in [(13, Attendance::Excused), (20, Attendance::Left)] {
            let mut roster = duel();
            roster.tick_off(2);
            run(&mut roster, 13..=last_heard);
            roster.lose(2);
            assert_eq!(attendance_of_second(&roster), expected);
        }
    }

    #[test]
    fn after_a_stall_a_player_has_the_whole_time_to_arrive_again() {
        let mut roster = duel();
        run(&mut roster, 50..=94);
        assert_eq!(attendance_of_second(&roster), Attendance::Excused);
        run(&mut roster, 95..=95);
        assert_eq!(attendance_of_second(&roster), Attendance::Absent);
    }
}
