//! Checking tickets.

use std::time::Duration;

use flank_online::{Problem, Reason};

use crate::protocol::{Answer, Ticket};
use crate::signed;

/// Far more than a true ticket has.
const TICKET_BYTES: usize = 1024;

pub fn refuse<T>(why: &str) -> Result<T, Problem> {
    Err(Reason::Ticket.because(why))
}

pub struct TicketChecker {
    run: u64,
    /// The matchmaker's key, and a reading of its clock with ours at that moment.
    matchmaker: Option<(String, u64, Duration)>,
}

impl TicketChecker {
    pub fn new(run: u64) -> Self {
        Self {
            run,
            matchmaker: None,
        }
    }

    pub fn learn(&mut self, answer: &Answer, now: Duration) {
        self.matchmaker = Some((answer.ticket_key.clone(), answer.now, now));
    }

    /// Whether it was used before is for the match's [`Roster`](super::roll::Roster) to say.
    pub fn check(&self, shown: &[u8], now: Duration) -> Result<Ticket, Problem> {
        if shown.is_empty() {
            return refuse("this server takes only players with a ticket from its matchmaker");
        }
        let Some((key, theirs, ours)) = &self.matchmaker else {
            return refuse("this server has not reached its matchmaker yet");
        };
        let clock = theirs.saturating_add(now.saturating_sub(*ours).as_micros() as u64);
        let opened = (shown.len() <= TICKET_BYTES)
            .then(|| signed::open::<Ticket>(shown))
            .flatten();
        match opened.filter(|(signer, _)| signer == key) {
            None => refuse("the ticket was not signed by this server's matchmaker"),
            Some((_, ticket)) if ticket.run != self.run => {
                refuse("the ticket is for another server, or an earlier run of this one")
            }
            Some((_, ticket)) if clock > ticket.expires => refuse("the ticket has expired"),
            Some((_, ticket)) => Ok(ticket),
        }
    }
}
