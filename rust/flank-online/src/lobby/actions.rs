//! What a player can ask of a lobby. Each answers at once whether it has begun, and events tell the rest.

use std::collections::BTreeMap;

use super::membership::Membership;
use super::plan::{Phase, Plan};
use super::quick::{SEARCH_PATIENCE, Search};
use super::{Event, Lobby, State, keys};
use crate::problem::ensure;
use crate::rooms::{Edit, KEY_BYTES, Query, Request, VALUE_BYTES, Visibility, entry_bytes};
use crate::{PlayerId, Problem, Reason, text};

/// The most keys of a game's own in a lobby.
pub const MOST_DATA_KEYS: usize = 64;
/// The most bytes in all the keys and values of a member, with four more for each pair.
pub const MEMBER_DATA_BYTES: usize = 2048;

fn check_entry(key: &str, value: &str) -> Result<(), Problem> {
    text::exact("the key", key, 1, KEY_BYTES)?;
    text::exact("the value", value, 0, VALUE_BYTES)?;
    // Steam takes keys that differ only in case for the same.
    ensure(
        !key.chars().any(char::is_uppercase),
        Reason::Invalid.because("the key must be in lower case"),
    )?;
    ensure(
        !key.starts_with(keys::PREFIX),
        Reason::Invalid.because(format!("the key must not start with {}", keys::PREFIX)),
    )
}

/// Sets a key of a member's data if the limits allow it, or with an empty value removes it.
pub fn edit_member_data(
    data: &mut BTreeMap<String, String>,
    key: &str,
    value: &str,
) -> Result<(), Problem> {
    check_entry(key, value)?;
    let mut edited = data.clone();
    edited.insert(key.into(), value.into());
    edited.retain(|_, value| !value.is_empty());
    let bytes: usize = edited
        .iter()
        .map(|(key, value)| key.len() + value.len() + 4)
        .sum();
    ensure(
        bytes <= MEMBER_DATA_BYTES,
        Reason::Invalid.because(format!(
            "the member's data would have {bytes} bytes, and the most is {MEMBER_DATA_BYTES}"
        )),
    )?;
    *data = edited;
    Ok(())
}

impl Lobby {
    fn current(&mut self) -> Result<&mut Membership, Problem> {
        let mut stays = [&mut self.away, &mut self.home].into_iter().flatten();
        stays
            .find(|membership| membership.has_seat)
            .ok_or_else(|| Reason::NoLobby.into())
    }

    fn owned(&mut self) -> Result<&mut Membership, Problem> {
        let now = self.now;
        let membership = self.current()?;
        ensure(membership.can_decide(now), Reason::NotOwner).map(|()| membership)
    }

    fn ensure_idle(&self) -> Result<(), Problem> {
        ensure(
            self.state() == State::Idle,
            Reason::Busy.because("leave the present lobby or search first"),
        )
    }

    /// Looks for lobbies of this game and mode that also pass some filters. [`Event::Listed`] follows.
    pub fn browse(&mut self, filters: Query) -> Result<(), Problem> {
        ensure(
            self.search.is_none(),
            Reason::Busy.because("quick match is searching"),
        )?;
        filters.check()?;
        let mut query = self.settings.query();
        let request = self.next_request();
        query.equal.extend(filters.equal);
        query.between = filters.between;
        self.service.ask(Request::Search(request, query))?;
        self.browsing = Some((request, self.now + SEARCH_PATIENCE));
        Ok(())
    }

    /// Makes a lobby.
    pub fn host(&mut self) -> Result<(), Problem> {
        self.ensure_idle()?;
        self.home = Some(self.create(Plan::new(&self.settings, false), self.new_card())?);
        Ok(())
    }

    /// Joins the lobby of a code, and leaves any other for it.
    pub fn join(&mut self, code: &str) -> Result<(), Problem> {
        let room = self.service.room_of(code)?;
        if [&self.home, &self.away]
            .into_iter()
            .flatten()
            .all(|membership| membership.id != room)
        {
            self.leave_all();
            self.home = Some(self.enter(room, self.new_card())?);
        }
        Ok(())
    }

    /// Looks for a match. The owner of a lobby takes everyone in it along, as a party.
    pub fn quick_match(&mut self) -> Result<(), Problem> {
        if self.state() != State::Idle {
            ensure(
                self.state() == State::InLobby && self.away.is_none(),
                Reason::Busy.because("leave the present match or search first"),
            )?;
            if self.current()?.plan.seats.len() > 1 {
                let size = self.owned()?.plan.seats.len();
                ensure(
                    size <= self.settings.max_players as usize,
                    Reason::Full.because("the party is larger than a match"),
                )?;
                ensure(
                    self.is_party_home(),
                    Reason::Busy.because("a member of the party is still in a match"),
                )?;
            } else {
                self.leave();
            }
        }
        (self.search, self.browsing) = (Some(Search::new(self.now)), None);
        Ok(())
    }

    /// Stops a search, or leaves the lobby and its match. A party's members come back to their own lobby first.
    pub fn leave(&mut self) {
        let is_led = self.state() == State::Searching && self.search.is_none();
        self.finish(Reason::Left.into());
        self.declined = self.away.as_ref().map(|away| away.id);
        let was_out = self.search.take().is_some() || self.away.is_some();
        self.quit_away();
        if is_led || !was_out {
            let home = self.home.take();
            self.quit(home);
        }
        self.report_leaving(Reason::Left.into());
    }

    /// Leaves everything.
    pub fn leave_all(&mut self) {
        self.leave();
        self.leave();
    }

    /// Says whether the player is ready. During a match that allows it, that joins the match.
    pub fn set_ready(&mut self, is_ready: bool) -> Result<(), Problem> {
        self.current()
            .map(|membership| membership.card.is_ready = is_ready)
    }

    /// Asks for a place on a team.
    pub fn choose_team(&mut self, team: i64) -> Result<(), Problem> {
        let me = self.me();
        let membership = self.current()?;
        let teams = membership.plan.teams;
        let team = u8::try_from(team)
            .ok()
            .filter(|team| *team < teams)
            .ok_or_else(|| {
                Reason::Invalid.because(format!(
                    "the team is {team}, and must be from 0 to {}",
                    teams - 1
                ))
            })?;
        ensure(
            membership.plan.phase == Phase::Waiting && !membership.plan.is_gathering,
            Reason::Busy.because("the teams are fixed right now"),
        )?;
        ensure(
            membership.plan.has_room_on(team)
                || membership
                    .plan
                    .seat(me)
                    .is_some_and(|seat| seat.team == team),
            Reason::Full.because("that team is full"),
        )?;
        membership.card.team = Some(team);
        Ok(())
    }

    /// Sets something about the player, here and in every later lobby. An empty value removes it.
    pub fn set_member_data(&mut self, key: &str, value: &str) -> Result<(), Problem> {
        edit_member_data(&mut self.member_data, key, value)
    }

    /// The owner sets something about the lobby. An empty value removes it.
    pub fn set_data(&mut self, key: &str, value: &str) -> Result<(), Problem> {
        check_entry(key, value)?;
        let limit = self.service.limits().data_bytes;
        let membership = self.owned()?;
        let others = membership
            .data()
            .keys()
            .filter(|other| *other != key && !other.starts_with(keys::PREFIX))
            .count();
        ensure(
            others < MOST_DATA_KEYS || value.is_empty(),
            Reason::Invalid.because(format!("a lobby has at most {MOST_DATA_KEYS} keys")),
        )?;
        let bytes = entry_bytes(key, value);
        let left = membership.bytes_left_for(key, limit);
        ensure(
            bytes <= left,
            Reason::Invalid.because(format!(
                "the key and the value take {bytes} bytes, and the lobby has room for {left}"
            )),
        )?;
        membership.set_data(key, value);
        Ok(())
    }

    /// The owner changes the title, and who finds a lobby that quick match did not make.
    pub fn present(&mut self, visibility: Visibility, title: &str) -> Result<(), Problem> {
        let membership = self.owned()?;
        if membership.plan.visibility != Visibility::Unlisted {
            membership.plan.visibility = visibility;
        }
        membership.set_data(keys::TITLE, &text::line(title, text::NAME_BYTES));
        Ok(())
    }

    /// Sends a line of chat.
    pub fn say(&mut self, line: &str) -> Result<(), Problem> {
        let room = self.current()?.id;
        let line = text::line(line, text::CHAT_BYTES);
        if line.is_empty() {
            return Ok(());
        }
        ensure(
            self.chat_limit.allows(None, self.now),
            Reason::Busy.because("you are writing too fast"),
        )?;
        self.service.ask(Request::Edit(room, Edit::Say(line)))
    }

    /// Invites a friend, or lets the player pick some.
    pub fn invite(&mut self, friend: Option<PlayerId>) -> Result<(), Problem> {
        let room = self.current()?.id;
        self.service.ask(Request::Invite(room, friend))
    }

    fn other_member(&mut self, player: PlayerId) -> Result<&mut Membership, Problem> {
        let me = self.me();
        let membership = self.owned()?;
        ensure(
            player != me && membership.plan.seat(player).is_some(),
            Reason::Invalid.because(format!("{player} is no other member of the lobby")),
        )
        .map(|()| membership)
    }

    /// The owner sends a member away, from the match too, and keeps them out.
    pub fn kick(&mut self, player: PlayerId) -> Result<(), Problem> {
        let plan = &mut self.other_member(player)?.plan;
        plan.refuse(player, Reason::Kicked);
        plan.phase = if plan.is_playing() {
            plan.phase.clone()
        } else {
            Phase::Waiting
        };
        if let Some(mut peer) = self.game.as_ref().map(|peer| peer.borrow_mut()) {
            let id = peer
                .others()
                .find(|(_, who, _)| *who == player)
                .map_or(0, |(id, ..)| id);
            peer.disconnect(id, Reason::Kicked.into(), false);
        }
        Ok(())
    }

    /// The owner hands the lobby to another member.
    pub fn hand_over(&mut self, player: PlayerId) -> Result<(), Problem> {
        let now = self.now;
        let membership = self.other_member(player)?;
        ensure(
            !membership.plan.is_playing(),
            Reason::Busy.because("the owner serves the match"),
        )?;
        membership.hand_over(player, now);
        Ok(())
    }

    /// The owner starts the match, once everyone is ready.
    pub fn start_match(&mut self) -> Result<(), Problem> {
        self.owned()?;
        ensure(self.state() == State::InLobby, Reason::Busy)?;
        let me = self.me();
        let membership = self.owned()?;
        ensure(
            membership.plan.has_enough(),
            Reason::TooFew.because(format!("a match needs {} players", membership.plan.least)),
        )?;
        let is_ready = |player| {
            player == me
                || super::plan::card_of(&membership.cards, player)
                    .is_some_and(|card| card.is_ready && card.peer == 0)
        };
        ensure(
            membership
                .plan
                .seats
                .iter()
                .all(|seat| is_ready(seat.player)),
            Reason::NotReady,
        )?;
        membership.plan.call_roll();
        Ok(())
    }

    /// Leaves the match and stays in the lobby. When the host does, it ends for all.
    pub fn end_match(&mut self) {
        self.finish(Reason::Left.because("you left the match"));
    }

    /// Says that the lobby that the game knows of is left, if it is.
    pub(super) fn report_leaving(&mut self, why: Problem) {
        let is_still_in = self
            .away
            .as_ref()
            .filter(|away| away.has_seat && !away.plan.is_gathering)
            .or(self.home.as_ref())
            .map(|membership| membership.id);
        if self
            .announced
            .take_if(|room| Some(*room) != is_still_in)
            .is_some()
        {
            self.events.push(Event::Left(why));
        }
    }
}
