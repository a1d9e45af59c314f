//! A short loss of the service, which puts a player out of their room while their match goes on.
//!
//! The player joins again. Meanwhile the others go on seeing them, and the owner holds their seat.

use std::time::Duration;

use super::Membership;
use crate::lobby::backoff::Backoff;
use crate::lobby::plan::Destination;
use crate::problem::ensure;
use crate::rooms::{Request, Room, Service};
use crate::{Problem, Reason};

/// How long a player tries to get back in.
const PATIENCE: Duration = Duration::from_secs(60);
const FIRST_WAIT: Duration = Duration::from_secs(1);

pub struct Rejoin {
    deadline: Duration,
    joins: Backoff,
}

impl Membership {
    pub fn is_rejoining(&self) -> bool {
        self.rejoin.is_some()
    }

    /// Tries to get back into a room that can no longer be read. Fails when that is of no use.
    pub(super) fn try_to_rejoin(
        &mut self,
        service: &mut dyn Service,
        now: Duration,
    ) -> Result<(), Problem> {
        let lost = || Reason::Gone.because("the connection to the lobby was lost");
        if self.rejoin.is_none() {
            // A room ends with its last member, and quick match rather searches on.
            let is_worth_it =
                self.has_seat && self.room.members.len() > 1 && !self.plan.is_gathering;
            ensure(service.limits().can_rejoin && is_worth_it, lost())?;
            // The client must not take its old copy of the room for a new one.
            let _ = service.ask(Request::Leave(self.id));
            self.office = None;
            self.written_card = None;
        }
        let rejoin = self.rejoin.get_or_insert(Rejoin {
            deadline: now + PATIENCE,
            joins: Backoff::default(),
        });
        ensure(now < rejoin.deadline, lost())?;
        if rejoin.joins.is_due(now) {
            rejoin.joins.record(now, FIRST_WAIT);
            // It fails while the service is still away.
            let _ = service.ask(Request::Join(self.id));
        }
        Ok(())
    }

    /// Puts those into a new copy of the room who are gone from it, but whose seats may be held.
    pub(super) fn keep_absent(&mut self, room: &mut Room) {
        self.absent.clear();
        if !self.plan.is_playing() && !matches!(self.plan.destination, Destination::Follow(_)) {
            return;
        }
        let seated = self
            .room
            .members
            .iter()
            .filter(|old| self.plan.seat(old.id).is_some());
        for old in seated {
            match room.members.iter_mut().find(|new| new.id == old.id) {
                // One who has just come back has yet to write their card.
                Some(new) if new.card.is_empty() => new.card.clone_from(&old.card),
                Some(_) => {}
                None => {
                    room.members.push(old.clone());
                    self.absent.insert(old.id);
                }
            }
        }
    }

    /// The owner lets go of the absent who are out of the match too.
    pub(super) fn release_absent(&mut self) {
        for player in self
            .absent
            .extract_if(.., |player| !self.connected.contains(player))
        {
            self.room.members.retain(|member| member.id != player);
            self.cards.retain(|(id, _)| *id != player);
        }
    }
}
