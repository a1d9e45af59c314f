//! A lobby's match: the owner serves it, and every other member connects.
//!
//! A match lasts as long as its peer does, so it outlives a lobby that Steam has lost.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use super::plan::Phase;
use super::{Event, Lobby};
use crate::peer::SERVER;
use crate::{Problem, Reason};

/// How far apart the news of a match's end can be, by its peer and by the plan.
const LAG: Duration = Duration::from_secs(3);

impl Lobby {
    /// Starts and ends this player's match.
    pub(super) fn play(&mut self) {
        if let Some(why) = self
            .game
            .as_ref()
            .and_then(|peer| peer.borrow().ending().cloned())
        {
            self.finish(why);
        }
        let (me, now) = (self.me(), self.now);
        let Some(membership) = self
            .away
            .as_mut()
            .or(self.home.as_mut())
            .filter(|membership| membership.plan.seat(me).is_some())
        else {
            return;
        };
        membership.connected = match self.game.as_ref().map(|peer| peer.borrow()) {
            Some(peer) if peer.id() == SERVER => {
                peer.others().map(|(_, player, _)| player).collect()
            }
            // Only the host can tell who has left the match.
            Some(_) => membership
                .plan
                .seats
                .iter()
                .map(|seat| seat.player)
                .collect(),
            None => Default::default(),
        };
        let opened = match (&self.game, &membership.plan.phase) {
            (Some(peer), Phase::Playing(host, _)) if *host == me => {
                peer.borrow_mut().guests = Some(
                    membership
                        .plan
                        .seats
                        .iter()
                        .map(|seat| seat.player)
                        .collect(),
                );
                return;
            }
            (None, Phase::Calling)
                if membership.can_decide(now)
                    && membership.plan.silent(&membership.cards).is_empty() =>
            {
                membership.plan.phase = Phase::Waiting;
                self.service.serve().map(|(mut peer, address)| {
                    (membership.plan.phase, membership.plan.is_gathering) =
                        (Phase::Playing(me, address), false);
                    membership.serving = Some(membership.plan.phase.clone());
                    peer.guests = Some(
                        membership
                            .plan
                            .seats
                            .iter()
                            .map(|seat| seat.player)
                            .collect(),
                    );
                    peer
                })
            }
            (Some(_), _) => {
                let Some((host, seen)) = &mut membership.hosted else {
                    return;
                };
                // Only the host's own plan can say that the match is over.
                if membership.room.owner != *host || membership.plan.host() == Some(*host) {
                    *seen = now;
                } else if now > *seen + LAG {
                    self.finish(Reason::Closed.because("the host ended the match"));
                }
                return;
            }
            (None, Phase::Playing(..))
                if membership.ended.is_some_and(|(round, until)| {
                    round == membership.plan.round && now < until
                }) =>
            {
                return;
            }
            // The host hears of their own lobby like anyone else, and must not dial themselves.
            (None, Phase::Playing(host, address))
                if *host != me
                    && (membership.card.is_ready
                        || membership.card.answer == membership.plan.round) =>
            {
                (membership.card.answer, membership.hosted) = (0, Some((*host, now)));
                self.service.dial(membership.id, *host, address)
            }
            _ => return,
        };
        membership.card.is_ready = opened.is_ok();
        match opened {
            Ok(peer) => {
                membership.card.peer = peer.id();
                self.game = Some(Rc::new(RefCell::new(peer)));
                self.events.push(Event::MatchStarted);
            }
            Err(why) => self.events.push(Event::Failed(why)),
        }
    }

    /// Closes the match's peer, if there is one. The host's lobby goes back to waiting.
    pub(super) fn finish(&mut self, why: Problem) {
        let Some(peer) = self.game.take() else { return };
        let mut peer = peer.borrow_mut();
        if peer.id() == SERVER {
            for (guest, ..) in peer.others().collect::<Vec<_>>() {
                peer.disconnect(
                    guest,
                    Reason::Closed.because("the host ended the match"),
                    true,
                );
            }
        }
        peer.close();
        if let Some(membership) = self.away.as_mut().or(self.home.as_mut()) {
            (
                membership.card.is_ready,
                membership.card.peer,
                membership.card.answer,
            ) = (false, 0, 0);
            membership.serving = None;
            let is_over = membership.hosted.take().is_some()
                && why.reason == Reason::Closed
                && membership.plan.is_playing();
            membership.ended = is_over.then_some((membership.plan.round, self.now + LAG));
            if membership.is_owner() {
                membership.plan.phase = Phase::Waiting;
            }
        }
        self.events.push(Event::MatchEnded(why));
    }
}
