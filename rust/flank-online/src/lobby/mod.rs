//! The rules of lobbies, the same over Steam and the LAN.
//!
//! A service only lets people into a room. Its owner gives out the seats, and only those with a seat are members.

mod actions;
mod backoff;
mod chat_limit;
mod game;
pub(crate) mod keys;
mod membership;
mod plan;
mod quick;
mod settings;
mod teams;
mod view;

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

pub use actions::edit_member_data;
use membership::Membership;
use plan::{Card, Destination, Plan};
pub use settings::Settings;
pub use view::{Event, Listing, Member, State, View};

use crate::peer::Peer;
use crate::rate_limit::RateLimit;
use crate::rooms::{Request, RoomEvent, RoomId, Service};
use crate::{PlayerId, Problem, Reason, text};

/// How many rooms that were left are watched, in case a join was still under way.
const MOST_ABANDONED: usize = 16;

/// One player's way into matches.
pub struct Lobby {
    /// They keep their [`Settings::limits`].
    pub settings: Settings,
    service: Box<dyn Service>,
    now: Duration,
    /// The lobby that the player made or joined. During a quick match it is their party.
    home: Option<Membership>,
    /// The lobby that quick match has put them in.
    away: Option<Membership>,
    search: Option<quick::Search>,
    /// A lobby that they have left, while their leader is still there.
    declined: Option<RoomId>,
    /// The lobby of the party's leader that the player has failed to get into.
    failed_follow: Option<(RoomId, backoff::Backoff)>,
    /// Steam limits joins, so those that Flank decides on must leave some for the player's own.
    joins: RateLimit<15, 60>,
    game: Option<Rc<RefCell<Peer>>>,
    /// The number of a search, and when it is given up.
    browsing: Option<(u32, Duration)>,
    first_request: u32,
    requests: u32,
    abandoned: VecDeque<RoomId>,
    member_data: BTreeMap<String, String>,
    chat_limit: chat_limit::ChatLimit,
    /// The lobby that the game was last told that it entered.
    announced: Option<RoomId>,
    view: View,
    events: Vec<Event>,
}

impl Lobby {
    /// It asks nothing of the service yet.
    pub fn new(service: impl Service + 'static, settings: Settings, now: Duration) -> Self {
        // An answer for a lobby that was dropped must not pass for one to its successor.
        static LOBBIES: AtomicU32 = AtomicU32::new(0);
        Self {
            settings,
            service: Box::new(service),
            now,
            home: None,
            away: None,
            search: None,
            declined: None,
            failed_follow: None,
            joins: RateLimit::default(),
            game: None,
            browsing: None,
            first_request: LOBBIES.fetch_add(1 << 20, Ordering::Relaxed),
            requests: 0,
            abandoned: VecDeque::new(),
            member_data: BTreeMap::new(),
            chat_limit: chat_limit::ChatLimit::default(),
            announced: None,
            view: View::default(),
            events: Vec::new(),
        }
    }

    /// The player.
    pub fn me(&self) -> PlayerId {
        self.service.me()
    }

    /// The lobby as of the latest update.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// The peer of the player's match. Whoever plays over it polls it.
    pub fn peer(&self) -> Option<&Rc<RefCell<Peer>>> {
        self.game.as_ref()
    }

    /// Whether the player has said that they are ready.
    pub fn is_ready(&self) -> bool {
        self.seated()
            .is_some_and(|membership| membership.card.is_ready)
    }

    fn seated(&self) -> Option<&Membership> {
        [&self.away, &self.home]
            .into_iter()
            .flatten()
            .find(|membership| membership.has_seat)
    }

    /// What the player is doing.
    pub fn state(&self) -> State {
        let is_led = self
            .home
            .as_ref()
            .is_some_and(|home| !home.is_owner() && home.plan.destination != Destination::None)
            && self.declined.is_none();
        let is_out = self.away.as_ref().is_some_and(|away| away.has_seat);
        match self.seated() {
            _ if self.game.is_some() => State::Playing,
            Some(membership) if membership.plan.is_gathering => State::Searching,
            _ if !is_out && (self.search.is_some() || is_led) => State::Searching,
            Some(membership) if membership.plan.phase == plan::Phase::Calling => State::Starting,
            Some(_) => State::InLobby,
            None if self.home.is_some() => State::Joining,
            None => State::Idle,
        }
    }

    /// Takes in the service's news, acts on it, and says what has happened.
    pub fn update(&mut self, now: Duration) -> Vec<Event> {
        self.now = self.now.max(now);
        let mut said = Vec::new();
        for room_events in self.service.room_events(self.now) {
            match room_events {
                RoomEvent::Said(room, player, line) => said.push((room, player, line)),
                room_events => self.take_in(room_events),
            }
        }
        if self
            .browsing
            .take_if(|(_, deadline)| self.now > *deadline)
            .is_some()
        {
            self.events.push(Event::Failed(
                Reason::Unreachable.because("the search was not answered"),
            ));
        }
        for is_home in [true, false] {
            self.update_stay(is_home);
        }
        let first_of_match = self.events.len();
        self.play();
        let of_match = self.events.split_off(first_of_match);
        self.lead();
        self.follow();
        self.look();
        self.events.extend(of_match);
        for (room, player, line) in said {
            let line = text::line(&line, text::CHAT_BYTES);
            let member = self.view.member(player).filter(|_| room == self.view.id);
            if let Some(member) = member
                .filter(|_| !line.is_empty() && self.chat_limit.allows(Some(player), self.now))
            {
                self.events.push(Event::Said(member.clone(), line));
            }
        }
        std::mem::take(&mut self.events)
    }

    /// A stay, and whether it is the one at home.
    fn find(&mut self, is_wanted: impl Fn(&Membership) -> bool) -> Option<(bool, &mut Membership)> {
        [(true, &mut self.home), (false, &mut self.away)]
            .into_iter()
            .find_map(|(is_home, membership)| {
                Some((
                    is_home,
                    membership
                        .as_mut()
                        .filter(|membership| is_wanted(membership))?,
                ))
            })
    }

    fn take_in(&mut self, room_events: RoomEvent) {
        match room_events {
            RoomEvent::Created(request, created) => {
                match (
                    self.find(|membership| membership.request == request),
                    created,
                ) {
                    (Some((_, membership)), Ok(room)) => membership.id = room,
                    (Some((is_home, _)), Err(why)) => self.end_stay(is_home, why),
                    (None, Ok(room)) => _ = self.service.ask(Request::Leave(room)),
                    (None, Err(_)) => {}
                }
            }
            RoomEvent::Entered(room) if self.abandoned.contains(&room) => {
                _ = self.service.ask(Request::Leave(room))
            }
            RoomEvent::Entered(room) | RoomEvent::Changed(room) => {
                if let Some((_, membership)) = self.find(|membership| membership.id == room) {
                    membership.next_read = Duration::ZERO;
                }
            }
            RoomEvent::Barred(room, why) => {
                let is_final = |membership: &Membership| {
                    !membership.is_rejoining() || why.reason == Reason::Gone
                };
                if let Some((is_home, _)) =
                    self.find(|membership| membership.id == room && is_final(membership))
                {
                    self.end_stay(is_home, why);
                }
            }
            RoomEvent::Found(request, found)
                if self
                    .search
                    .as_ref()
                    .is_some_and(|search| search.request == request) =>
            {
                self.take_found(found)
            }
            RoomEvent::Found(request, found) => {
                if self.browsing.take_if(|(own, _)| *own == request).is_some() {
                    let list = |rooms: Vec<_>| {
                        Event::Listed(
                            rooms
                                .iter()
                                .map(|room| Listing::of(room, &*self.service, &self.settings))
                                .collect(),
                        )
                    };
                    self.events.push(found.map_or_else(Event::Failed, list));
                }
            }
            RoomEvent::Said(..) => {}
        }
    }

    fn update_stay(&mut self, is_home: bool) {
        let Some(membership) = (if is_home {
            &mut self.home
        } else {
            &mut self.away
        }) else {
            return;
        };
        membership.card.name = text::name(&self.settings.player_name);
        membership.card.data.clone_from(&self.member_data);
        if membership.card.followers.is_empty() {
            membership.card.skill = self.settings.skill;
        }
        let outcome = membership.update(&mut *self.service, &self.settings, self.now);
        self.events
            .extend(membership.failure.take().map(Event::Failed));
        if let Err(why) = outcome {
            self.end_stay(is_home, why);
        }
    }

    fn end_stay(&mut self, is_home: bool, why: Problem) {
        let Some(membership) = (if is_home {
            &mut self.home
        } else {
            &mut self.away
        })
        .take() else {
            return;
        };
        let room = membership.id;
        let had_seat = membership.has_seat;
        if membership.card.is_following {
            self.retry_following(room, why.clone());
        }
        self.quit(Some(membership));
        if why.reason == Reason::Kicked && (!is_home || self.away.is_none()) {
            self.finish(why.clone());
            self.declined = Some(room);
        }
        if !is_home {
            self.retry(room, why.clone());
        } else if self
            .away
            .as_ref()
            .is_some_and(|away| away.plan.is_gathering || !away.has_seat)
            && self.search.is_none()
        {
            self.quit_away();
        }
        if is_home && (!had_seat || self.announced.is_none()) {
            self.events.push(Event::Failed(why));
        } else {
            self.report_leaving(why);
        }
    }

    /// Makes a new view, and tells the game how it differs.
    fn look(&mut self) {
        let mut view = self
            .seated()
            .map(|membership| match membership.plan.seat(self.me()) {
                // The player has rejoined, and the owner has yet to seat them again.
                None if membership.id == self.view.id => self.view.clone(),
                _ => View::of(membership, &*self.service, &self.settings),
            })
            .unwrap_or_default();
        view.state = self.state();
        if let Some(peer) = self.game.as_ref().map(|peer| peer.borrow()) {
            for member in &mut view.members {
                if member.id == self.me() {
                    member.peer = peer.id();
                } else if peer.id() == crate::peer::SERVER {
                    // The host knows who is behind each peer, and need not take a member's word.
                    member.peer = peer
                        .others()
                        .find(|(_, player, _)| *player == member.id)
                        .map_or(0, |(id, ..)| id);
                }
            }
        }
        if view.id != 0
            && view.state != State::Searching
            && self.announced.replace(view.id) != Some(view.id)
        {
            self.events.push(Event::Entered);
        }
        if view != self.view {
            self.events.extend(view.changes_since(&self.view));
            self.events.push(Event::Changed);
            self.view = view;
        }
    }

    fn next_request(&mut self) -> u32 {
        self.requests += 1;
        self.first_request.wrapping_add(self.requests)
    }

    fn new_card(&self) -> Card {
        Card {
            version: self.settings.version_key(),
            skill: self.settings.skill,
            ..Card::default()
        }
    }

    fn create(&mut self, plan: Plan, card: Card) -> Result<Membership, Problem> {
        let request = self.next_request();
        Membership::create(
            &mut *self.service,
            request,
            plan,
            card,
            &self.settings,
            self.now,
        )
    }

    fn enter(&mut self, room: RoomId, card: Card) -> Result<Membership, Problem> {
        self.abandoned.retain(|other| *other != room);
        self.joins.record(self.now);
        Membership::join(&mut *self.service, room, card, self.now)
    }

    fn quit(&mut self, membership: Option<Membership>) {
        if let Some(mut membership) = membership.filter(|membership| membership.id != 0) {
            let room = membership.id;
            membership.complete_handover(&mut *self.service);
            // It fails only where the service has lost the room already.
            let _ = self.service.ask(Request::Leave(room));
            self.abandoned.truncate(MOST_ABANDONED);
            self.abandoned.push_front(room);
        }
    }

    fn quit_away(&mut self) {
        let away = self.away.take();
        let was_announced = away
            .as_ref()
            .is_some_and(|away| self.announced == Some(away.id));
        self.quit(away);
        if was_announced {
            self.report_leaving(Reason::Left.into());
        }
    }
}

impl Drop for Lobby {
    fn drop(&mut self) {
        self.leave_all();
    }
}
