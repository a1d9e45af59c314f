//! What a game sees of a lobby, and the events between two such views.

use std::collections::BTreeMap;

use super::membership::Membership;
use super::plan::{Seat, card_of};
use super::{Settings, keys};
use crate::rooms::{MOST_MEMBERS, Room, RoomId, Service};
use crate::{PlayerId, Problem, text};

/// What a player is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    /// They are in no lobby.
    #[default]
    Idle,
    /// They are making or joining one.
    Joining,
    /// Quick match is looking for one, or filling one.
    Searching,
    /// They are in one.
    InLobby,
    /// Its match is about to start.
    Starting,
    /// They are in its match.
    Playing,
}

/// Someone who has a seat.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Member {
    /// Who.
    pub id: PlayerId,
    /// One short line.
    pub name: String,
    /// From 0.
    pub team: u8,
    /// Those who came together have the same.
    pub party: PlayerId,
    /// The owner always is.
    pub is_ready: bool,
    /// Whether the lobby is theirs.
    pub is_owner: bool,
    /// Their id in the match, or 0.
    pub peer: i32,
    /// What they have set about themselves.
    pub data: BTreeMap<String, String>,
}

/// A lobby from the outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Listing {
    /// What joins it.
    pub code: String,
    /// One short line.
    pub title: String,
    /// What is played.
    pub mode: String,
    /// The seats that are taken.
    pub players: u32,
    /// All its seats.
    pub max_players: u32,
    /// Its players' mean.
    pub skill: i32,
    /// Whether its match is under way.
    pub is_playing: bool,
    /// Whether it has this game's version.
    pub is_compatible: bool,
    /// The game's own keys.
    pub data: BTreeMap<String, String>,
}

fn own_data(data: &BTreeMap<String, String>) -> BTreeMap<String, String> {
    let own = data
        .iter()
        .filter(|(key, _)| !key.starts_with(keys::PREFIX));
    own.map(|(key, value)| (key.replace('\0', ""), value.replace('\0', "")))
        .collect()
}

impl Listing {
    pub(super) fn of(room: &Room, service: &dyn Service, settings: &Settings) -> Self {
        let count = |key| room.number(key).unwrap_or(0).clamp(0, MOST_MEMBERS as i32) as u32;
        Self {
            code: service.code_of(room.id),
            title: text::line(room.get(keys::TITLE), text::NAME_BYTES + 8),
            mode: text::line(room.get(keys::MODE), text::NAME_BYTES),
            players: count(keys::TAKEN),
            max_players: count(keys::SEATS),
            skill: room.number(keys::SKILL).unwrap_or(0),
            is_playing: !room.get(keys::PLAYING).is_empty(),
            is_compatible: settings.suit(room).is_ok(),
            data: own_data(&room.data),
        }
    }
}

/// A player's state, and the lobby that they are in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    /// What they are doing.
    pub state: State,
    /// The lobby, or 0.
    pub id: RoomId,
    /// As a search would find it.
    pub listing: Listing,
    /// How many teams it has.
    pub teams: u8,
    /// In the order that they got their seats.
    pub members: Vec<Member>,
}

impl View {
    pub(super) fn of(membership: &Membership, service: &dyn Service, settings: &Settings) -> Self {
        let member = |seat: &Seat| {
            let card = card_of(&membership.cards, seat.player)?;
            let is_owner = seat.player == membership.room.owner;
            let name = membership.name_of(seat.player);
            let data = own_data(&card.data);
            Some(Member {
                id: seat.player,
                name,
                team: seat.team,
                party: seat.leader,
                is_ready: card.is_ready || is_owner,
                is_owner,
                peer: card.peer,
                data,
            })
        };
        let room = Room {
            id: membership.id,
            data: membership.data().clone(),
            ..Room::default()
        };
        Self {
            state: State::InLobby,
            id: membership.id,
            listing: Listing {
                is_playing: membership.plan.is_playing(),
                max_players: membership.plan.size.into(),
                ..Listing::of(&room, service, settings)
            },
            teams: membership.plan.teams,
            members: membership.plan.seats.iter().filter_map(member).collect(),
        }
    }

    /// The member with an id.
    pub fn member(&self, id: PlayerId) -> Option<&Member> {
        self.members.iter().find(|member| member.id == id)
    }

    /// Who came, went or took over since an earlier view of the same lobby.
    pub(super) fn changes_since(&self, old: &Self) -> Vec<Event> {
        let mut events = Vec::new();
        if self.id == old.id {
            events.extend(
                old.members
                    .iter()
                    .filter(|member| self.member(member.id).is_none())
                    .cloned()
                    .map(Event::MemberLeft),
            );
            events.extend(
                self.members
                    .iter()
                    .filter(|member| old.member(member.id).is_none())
                    .cloned()
                    .map(Event::MemberJoined),
            );
            let is_heir = |member: &&Member| {
                member.is_owner && old.member(member.id).is_none_or(|before| !before.is_owner)
            };
            events.extend(
                self.members
                    .iter()
                    .find(is_heir)
                    .cloned()
                    .map(Event::OwnerChanged),
            );
        }
        events
    }
}

/// Something for the game to show or do.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The answer to a search.
    Listed(Vec<Listing>),
    /// The player is in a lobby: one that they made, joined, were matched into or came back to.
    Entered,
    /// They are no longer in it.
    Left(Problem),
    /// Something that was asked for did not work.
    Failed(Problem),
    /// The view is different.
    Changed,
    /// Someone got a seat.
    MemberJoined(Member),
    /// Someone gave theirs up, or lost it.
    MemberLeft(Member),
    /// The lobby has a new owner.
    OwnerChanged(Member),
    /// A line of chat.
    Said(Member, String),
    /// There is a peer to play over.
    MatchStarted,
    /// It has closed.
    MatchEnded(Problem),
}
