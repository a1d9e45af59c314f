//! Quick match. Each player or party takes the best lobby in reach or makes one, and moves on while a fuller one is found.
//!
//! A move is only ever to a lobby that ranks higher, so two lobbies that find each other merge and never swap.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use super::backoff::Backoff;
use super::membership::Membership;
use super::plan::{Card, Destination, Phase, Plan, card_of};
use super::{Event, Lobby, keys};
use crate::rooms::{Distance, Query, Request, Room, RoomId};
use crate::{PlayerId, Problem, Reason};

/// The least time between two searches. Each player adds up to as much again, so that they fall out of step.
const PACE: Duration = Duration::from_millis(1000);
/// How long an unanswered search is waited for.
pub const SEARCH_PATIENCE: Duration = Duration::from_secs(20);
/// How long a lobby that had no seat is passed over at first.
const SHUNNING: Duration = Duration::from_secs(6);
/// How often a player tries to get into one lobby, by their own search or after their leader.
const MOST_JOINS: u32 = 5;
/// Lobbies whose skill differs from ours by the same multiple of this count as equally close.
const SKILL_STEP: u32 = 50;
/// Quick match gives up after so many failures of the service in a row.
const MOST_FAILURES: u32 = 8;

/// The search of a lone player or of a party's leader.
#[derive(Default)]
pub struct Search {
    since: Duration,
    next: Duration,
    pub request: u32,
    shunned: BTreeMap<RoomId, Backoff>,
    failures: u32,
}

impl Search {
    pub fn new(now: Duration) -> Self {
        Self {
            since: now,
            ..Self::default()
        }
    }
}

impl Lobby {
    /// Who searches with this player, and the mean skill of all.
    fn party(&self) -> (Vec<PlayerId>, i32) {
        let others = |home: &Membership| {
            home.plan
                .seats
                .iter()
                .map(|seat| seat.player)
                .filter(|player| *player != self.me())
                .collect()
        };
        self.home
            .as_ref()
            .map_or((Vec::new(), self.settings.skill), |home| {
                (others(home), home.skill())
            })
    }

    fn quick_query(&self, waited: f32) -> Query {
        let (settings, (followers, skill)) = (&self.settings, self.party());
        let range =
            (settings.skill_range as f32 + settings.skill_range_per_second as f32 * waited) as i32;
        let steps = if settings.widen_seconds > 0.0 {
            (waited / settings.widen_seconds) as usize
        } else {
            usize::MAX
        };
        let distance = [Distance::Close, Distance::Near, Distance::Far]
            .get(steps)
            .copied()
            .unwrap_or(Distance::Worldwide);
        let mut query = settings.query();
        query
            .equal
            .push((keys::VERSION.into(), settings.version_key()));
        query
            .equal
            .extend((!followers.is_empty()).then(|| (keys::UNLISTED.into(), "1".into())));
        query.between.push((
            keys::SKILL.into(),
            skill.saturating_sub(range),
            skill.saturating_add(range),
        ));
        Query {
            near: Some((keys::SKILL.into(), skill)),
            distance: distance.min(settings.max_distance),
            ..query
        }
    }

    /// Whether the player may still go elsewhere.
    fn is_unbound(&self) -> bool {
        self.away.as_ref().is_none_or(|away| {
            away.has_seat && away.plan.is_gathering && away.plan.phase == Phase::Waiting
        })
    }

    /// Goes on with this player's own search.
    pub(super) fn lead(&mut self) {
        let (followers, skill) = self.party();
        if let Some(away) = self.away.as_mut().filter(|away| !away.card.is_following) {
            if self.search.is_some() {
                (away.card.followers, away.card.skill) = (followers, skill);
            } else {
                // A seat is held for a follower only until they have taken it.
                away.card
                    .followers
                    .retain(|follower| followers.contains(follower) && !away.room.has(*follower));
            }
        }
        if let (Some(home), Some(away)) = (&mut self.home, &self.away) {
            home.connected = away.room.members.iter().map(|member| member.id).collect();
        }
        let seated = self.away.as_ref().filter(|away| away.has_seat);
        if let Some(home) = self.home.as_mut().filter(|home| home.is_owner()) {
            home.plan.destination = match seated {
                Some(away) if !away.card.is_following => {
                    Destination::Follow(self.service.code_of(away.id))
                }
                _ if self.search.is_some() => Destination::Searching,
                _ => Destination::None,
            };
        }
        if seated.is_some_and(|away| !away.plan.is_gathering) {
            self.search = None;
            if self.home.is_none() {
                self.home = self.away.take();
            }
        }
        let Some(since) = self
            .search
            .as_ref()
            .filter(|search| self.now >= search.next && self.is_unbound())
            .map(|search| search.since)
        else {
            return;
        };
        let request = self.next_request();
        let query = self.quick_query((self.now - since).as_secs_f32());
        self.search.iter_mut().for_each(|search| {
            (search.request, search.next) = (request, self.now + SEARCH_PATIENCE)
        });
        if let Err(why) = self.service.ask(Request::Search(request, query)) {
            self.take_found(Err(why));
        }
    }

    fn pause(&self) -> Duration {
        let mixed = (self.me() ^ u64::from(self.requests)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        PACE + PACE * (mixed >> 56) as u32 / 256
    }

    /// The search has its answer.
    pub(super) fn take_found(&mut self, found: Result<Vec<Room>, Problem>) {
        let next = self.now + self.pause();
        self.search
            .iter_mut()
            .for_each(|search| (search.request, search.next) = (0, next));
        match found {
            Ok(rooms) if self.is_unbound() => {
                if let Err(why) = self.move_on(&rooms) {
                    self.retry(0, why);
                }
            }
            Ok(_) => {}
            Err(why) => self.retry(0, why),
        }
    }

    fn move_on(&mut self, rooms: &[Room]) -> Result<(), Problem> {
        let ((followers, skill), best) = (self.party(), self.choose(rooms));
        let best = best.filter(|_| self.joins.allows(self.now));
        if let Some(search) = self.search.as_mut().filter(|_| self.away.is_some()) {
            search.failures = 0;
            if best.is_none() {
                return Ok(());
            }
        }
        self.quit_away();
        let card = Card {
            is_ready: true,
            followers,
            skill,
            ..self.new_card()
        };
        self.away = Some(match best {
            Some(room) => self.enter(room, card)?,
            None => self.create(Plan::new(&self.settings, true), card)?,
        });
        Ok(())
    }

    /// The closest in skill of the lobbies that are better than the present one. Then the fullest, then the nearest.
    fn choose(&self, rooms: &[Room]) -> Option<RoomId> {
        let ((followers, skill), search) = (self.party(), self.search.as_ref()?);
        let size = followers.len() as i64 + 1;
        let present = self
            .away
            .as_ref()
            .map(|away| (away.plan.seats.len() as i64, Reverse(away.id)));
        let rate = |room: &Room| {
            let taken = i64::from(room.number(keys::TAKEN)?);
            let seats = i64::from(room.number(keys::SEATS)?);
            let is_better = present.is_none_or(|present| match room.get(keys::GATHERING) {
                "" => present.0 == size,
                _ => (taken, Reverse(room.id)) > present || taken + size == seats,
            });
            let is_own = [&self.home, &self.away]
                .into_iter()
                .flatten()
                .any(|membership| membership.id == room.id);
            let is_shunned = search
                .shunned
                .get(&room.id)
                .is_some_and(|joins| !joins.is_due(self.now));
            let fits = taken + size <= seats && room.get(keys::MODE) == self.settings.mode;
            (fits && is_better && !is_own && !is_shunned).then_some((
                room.number(keys::SKILL)?.abs_diff(skill) / SKILL_STEP,
                -taken,
            ))
        };
        rooms
            .iter()
            .filter_map(|room| Some((rate(room)?, room.id)))
            .min_by_key(|(rating, _)| *rating)
            .map(|(_, room)| room)
    }

    /// A lobby had no seat after all, or the service failed.
    pub(super) fn retry(&mut self, room: RoomId, why: Problem) {
        let now = self.now;
        let soon = self.now + self.pause() / 4;
        let Some(search) = &mut self.search else {
            return;
        };
        let joins = search.shunned.entry(room).or_default();
        joins.record(now, SHUNNING);
        if why.reason == Reason::Kicked || joins.attempts() >= MOST_JOINS {
            joins.give_up();
        }
        if !matches!(why.reason, Reason::Steam | Reason::Network) {
            search.next = search.next.min(soon);
            return;
        }
        search.failures += 1;
        if search.failures >= MOST_FAILURES {
            self.search = None;
            self.quit_away();
            self.events.push(Event::Failed(why));
        }
    }

    /// Goes where the party's leader has got seats, and comes back when they do.
    pub(super) fn follow(&mut self) {
        let Some(home) = self.home.as_mut().filter(|home| home.has_seat) else {
            return;
        };
        home.card.is_away = self.away.is_some();
        let is_following = self.away.as_ref().is_none_or(|away| away.card.is_following);
        let wanted = match &home.plan.destination {
            Destination::Follow(code) if !home.is_owner() => self.service.room_of(code).ok(),
            _ => None,
        };
        self.declined = self.declined.filter(|room| Some(*room) == wanted);
        let wanted = wanted.filter(|_| self.declined.is_none());
        if !is_following || self.game.is_some() || wanted == self.away.as_ref().map(|away| away.id)
        {
            return;
        }
        self.quit_away();
        if let Some(room) = wanted.filter(|room| self.may_follow(*room)) {
            let card = Card {
                is_ready: true,
                is_following: true,
                ..self.new_card()
            };
            match self.enter(room, card) {
                Ok(membership) => self.away = Some(membership),
                Err(why) => self.retry_following(room, why),
            }
        }
    }

    fn may_follow(&self, room: RoomId) -> bool {
        let failed = self
            .failed_follow
            .as_ref()
            .filter(|(other, _)| *other == room);
        failed.is_none_or(|(_, joins)| joins.is_due(self.now) && self.joins.allows(self.now))
    }

    /// The leader's lobby did not take the player, who tries again or stays at home.
    pub(super) fn retry_following(&mut self, room: RoomId, why: Problem) {
        self.failed_follow.take_if(|(other, _)| *other != room);
        let (_, joins) = self.failed_follow.get_or_insert((room, Backoff::default()));
        joins.record(self.now, PACE / 2);
        if joins.attempts() >= MOST_JOINS {
            self.declined = Some(room);
            self.events.push(Event::Failed(why));
        }
    }

    /// Whether everyone in the player's own lobby is free to search.
    pub(super) fn is_party_home(&self) -> bool {
        self.home.as_ref().is_none_or(|home| {
            home.plan
                .seats
                .iter()
                .all(|seat| card_of(&home.cards, seat.player).is_none_or(|card| !card.is_away))
        })
    }
}
