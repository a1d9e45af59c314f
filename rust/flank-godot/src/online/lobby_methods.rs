//! What scripts ask of the lobby node.

use crate::convert::Property;
use flank_online::lobby::{Lobby, edit_member_data};
use flank_online::rooms::Query;
use flank_online::{Problem, Reason};
use godot::global::Error;
use godot::prelude::*;

use super::lobby::{FlankLobby, Service};
use super::results::FlankLobbyMember;
use super::{error_of, invalid};
use crate::report;

fn query(filters: &AnyDictionary) -> Result<Query, Problem> {
    let mut query = Query::default();
    for (key, value) in filters.iter_shared() {
        match (value.try_to::<Vector2i>(), value.get_type()) {
            (Ok(range), _) => query.between.push((key.to_string(), range.x, range.y)),
            (_, VariantType::STRING | VariantType::STRING_NAME | VariantType::INT) => {
                query.equal.push((key.to_string(), value.to_string()))
            }
            _ => {
                return Err(Reason::Invalid.because(format!(
                    "the filter {key} must be a String, an int or a Vector2i"
                )));
            }
        }
    }
    Ok(query)
}

#[flank_api(secondary)]
impl FlankLobby {
    /// Switches to a service, such as [constant SERVICE_LAN], and leaves any lobby of another. It fails if that is Steam and Steam is off.
    #[func]
    fn open(&mut self, service: i64) -> Error {
        let outcome = Service::read("service", service)
            .map_err(invalid)
            .and_then(|service| self.switch_to(service));
        let error = outcome.as_ref().map_or_else(error_of, |()| Error::OK);
        self.answer(outcome, true);
        error
    }

    /// Looks for lobbies that have a free seat. [signal search_finished] or [signal failed] follows.
    #[func]
    fn search(&mut self) -> StringName {
        self.act(|lobby| lobby.browse(Query::default()))
    }

    /// The same, for those whose data passes every filter. A text or an int must be equal, and a [Vector2i] is the least and the
    /// most of a number: `{"map": "yard", "level": Vector2i(10, 20)}`.
    #[func]
    fn search_where(&mut self, filters: AnyDictionary) -> StringName {
        self.act(|lobby| lobby.browse(query(&filters)?))
    }

    /// Makes a lobby. [signal entered] or [signal failed] follows.
    #[func]
    fn host(&mut self) -> StringName {
        self.act(Lobby::host)
    }

    /// Joins a lobby of the open service by its code, and leaves any other for it. [signal entered] or [signal failed] follows.
    #[func]
    fn join(&mut self, join_code: GString) -> StringName {
        let outcome = self
            .opened()
            .and_then(|lobby| lobby.join(&join_code.to_string()));
        // A player may have typed it, so a bad one is not logged.
        self.answer(outcome, false)
    }

    /// Finds the lobby that is closest in skill and distance, or makes one, and starts its match once it has enough players.
    /// The owner of a lobby takes its members along as a party, and they stay on one team if they fit.
    #[func]
    fn quick_match(&mut self) -> StringName {
        self.act(Lobby::quick_match)
    }

    /// Stops a search, or leaves the lobby and its match. After a quick match, a party's members come back to their own lobby.
    #[func]
    fn leave(&mut self) {
        self.lobby.iter_mut().for_each(Lobby::leave);
    }

    /// Invites a Steam friend, or with 0 opens Steam's own dialog for that. On a LAN, pass on the join code of [member current] instead.
    #[func]
    fn invite(&mut self, #[opt(default = 0)] steam_id: i64) -> StringName {
        self.act(|lobby| lobby.invite((steam_id != 0).then_some(steam_id as u64)))
    }

    /// Moves the player to a team that has room.
    #[func]
    fn choose_team(&mut self, team: i64) -> StringName {
        self.act(|lobby| lobby.choose_team(team))
    }

    /// Sends a line of chat, cut to 512 bytes. A player can send five at once, and then two a second.
    #[func]
    fn send_chat(&mut self, text: GString) -> StringName {
        self.act(|lobby| lobby.say(&text.to_string()))
    }

    /// Sets something about the player, such as a loadout, for this lobby and every later one. Keys are in lower case,
    /// all of it fits in 2,048 bytes, and an empty value removes its key.
    #[func]
    fn set_member_data(&mut self, key: GString, value: GString) -> StringName {
        let key = key.to_string();
        let value = value.to_string();
        let outcome = edit_member_data(&mut self.own_data, &key, &value).and_then(|()| {
            self.lobby
                .iter_mut()
                .try_for_each(|lobby| lobby.set_member_data(&key, &value))
        });
        self.answer(outcome, true)
    }

    /// As the owner, sets something about the lobby, such as its map. It has up to 64 keys in lower case, with values of up to
    /// 8,191 bytes. An empty value removes its key.
    #[func]
    fn set_lobby_data(&mut self, key: GString, value: GString) -> StringName {
        self.act(|lobby| lobby.set_data(&key.to_string(), &value.to_string()))
    }

    /// As the owner, sends a member away, from the match too, and keeps them out. A LAN lobby ends if that is the one who made it.
    #[func]
    fn kick(&mut self, member_id: i64) -> StringName {
        self.act(|lobby| lobby.kick(member_id as u64))
    }

    /// As the owner, gives the lobby to another member, who then serves its matches.
    #[func]
    fn hand_over(&mut self, member_id: i64) -> StringName {
        self.act(|lobby| lobby.hand_over(member_id as u64))
    }

    /// As the owner, starts the match. It is refused as `not-ready` or `too-few` until it can. [signal match_started] or [signal failed] follows.
    #[func]
    fn start_match(&mut self) -> StringName {
        self.act(Lobby::start_match)
    }

    /// Leaves the match, and stays in the lobby. When the host does, the match ends for everyone.
    #[func]
    fn end_match(&mut self) {
        self.lobby.iter_mut().for_each(Lobby::end_match);
    }

    /// The member behind a multiplayer peer of the match, or null. The host has them as soon as they connect.
    #[func]
    fn get_member_of_peer(&self, peer_id: i64) -> Option<Gd<FlankLobbyMember>> {
        let peer = self
            .lobby
            .as_ref()
            .and_then(Lobby::peer)
            .and_then(|peer| peer.try_borrow().ok());
        let live = peer.and_then(|peer| {
            peer.others()
                .find(|(id, ..)| *id > 1 && i64::from(*id) == peer_id)
        });
        self.members_where(|member| {
            peer_id != 0
                && live.map_or(i64::from(member.peer) == peer_id, |(_, player, _)| {
                    member.id == player
                })
        })
        .next()
    }

    fn opened(&mut self) -> Result<&mut Lobby, Problem> {
        self.lobby.as_mut().ok_or_else(|| Reason::Offline.into())
    }

    pub(super) fn act(
        &mut self,
        action: impl FnOnce(&mut Lobby) -> Result<(), Problem>,
    ) -> StringName {
        let outcome = self.opened().and_then(action);
        self.answer(outcome, true)
    }

    fn answer(&mut self, outcome: Result<(), Problem>, logs_mistakes: bool) -> StringName {
        let Err(problem) = outcome else {
            return StringName::default();
        };
        if logs_mistakes && problem.reason == Reason::Invalid {
            report::error(&self.to_gd(), &problem);
        }
        self.error = GString::from(&problem.message);
        problem.reason.word().into()
    }
}
