//! Passing a room to another member.
//!
//! Steam sends data late, and drops what a former owner wrote. So the plan names the heir first, and the room
//! changes hands once their card shows that they have read it.

use std::time::Duration;

use super::{CALL_PATIENCE, Membership, Office};
use crate::lobby::plan::{Destination, Phase, card_of};
use crate::peer::SERVER;
use crate::rooms::{Edit, Request, Room, Service};
use crate::{PlayerId, Reason};

impl Membership {
    pub fn hand_over(&mut self, heir: PlayerId, now: Duration) {
        if let Some(office) = &mut self.office {
            office.handover = now + CALL_PATIENCE;
            office.has_handed_over = false;
            self.plan.heir = Some(heir);
        }
    }

    /// Makes the heir the owner, whether or not they have read everything.
    pub fn complete_handover(&mut self, service: &mut dyn Service) {
        if let (Some(office), Some(heir)) = (&mut self.office, self.plan.heir)
            && !office.has_handed_over
        {
            let request = Request::Edit(self.id, Edit::Owner(heir));
            office.has_handed_over = service.ask(request).is_ok();
        }
    }

    pub(super) fn update_handover(&mut self, service: &mut dyn Service, now: Duration) {
        self.card.is_heir = self.plan.heir == Some(self.me);
        let Some(office) = &mut self.office else {
            return;
        };
        let Some(heir) = self.plan.heir else {
            return self.return_to_host(now);
        };
        if now >= office.handover || !self.room.has(heir) {
            office.handover = now;
            self.plan.heir = None;
            self.failure =
                Some(Reason::Unreachable.because("the lobby's next owner did not answer"));
        } else if card_of(&self.cards, heir).is_some_and(|card| card.is_heir) {
            self.complete_handover(service);
        }
    }

    /// A host who lost the room during their match gets it back when they return.
    fn return_to_host(&mut self, now: Duration) {
        let is_back = |host: &PlayerId| {
            self.plan.seat(*host).is_some()
                && !self.absent.contains(host)
                && card_of(&self.cards, *host).is_some_and(|card| card.peer == SERVER)
        };
        let host = self.office.as_ref().and_then(|office| office.lost_host);
        if let Some(host) = host.filter(is_back).filter(|_| self.serving.is_none()) {
            self.hand_over(host, now);
        }
    }

    /// Goes on from what the last owner wrote. A match that this player is in goes on too.
    pub(super) fn inherit(&mut self, room: &Room, now: Duration) {
        let own_host = self.hosted.map(|(host, _)| host);
        self.office = Some(Office {
            data: room.data.clone(),
            written: room.data.clone(),
            changed: now,
            lost_host: own_host
                .or(self.plan.host())
                .filter(|host| *host != self.me),
            ..Office::default()
        });
        if own_host.is_none() || own_host != self.plan.host() {
            self.plan.phase = self.serving.clone().unwrap_or(Phase::Waiting);
        }
        self.plan.destination = Destination::None;
        self.plan.heir = None;
    }
}
