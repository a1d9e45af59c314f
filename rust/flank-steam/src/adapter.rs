//! The real Steam client as an [`Api`].

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use flank_online::rooms::RoomEvent;
use flank_online::steam::{self, Api, Call, Notice, Person, Reply};
use flank_online::{Problem, Reason};
use steamworks::{
    AuthTicket, CallbackHandle, Client, Friend, FriendFlags, SteamAPIInitError, SteamId, sys,
};

use crate::callbacks::{self, Heard, Queue};
use crate::sockets::Sockets;
use crate::{lobbies, stats};

/// Dropping a client shuts Steam down for the whole process, so there is only ever one.
static IS_RUNNING: AtomicBool = AtomicBool::new(false);

/// Its fields are dropped in this order, the client last.
pub struct Adapter {
    sockets: Sockets,
    tickets: BTreeMap<u32, AuthTicket>,
    last_ticket: u32,
    /// Why lobbies last refused the player.
    refusals: BTreeMap<u64, Problem>,
    queue: Queue,
    _callbacks: Vec<CallbackHandle>,
    client: Client,
}

pub fn done(is_done: bool, what: &str) -> Result<Reply, Problem> {
    is_done
        .then_some(Reply::Done)
        .ok_or_else(|| Reason::Steam.because(format!("Steam refused to {what}")))
}

pub fn failure(error: impl std::fmt::Display) -> Problem {
    Reason::Steam.because(format!("Steam failed: {error}"))
}

/// It is empty until Steam has fetched it.
pub fn name_of(player: &Friend) -> String {
    Some(player.name())
        .filter(|name| name != "[unknown]")
        .unwrap_or_default()
}

impl Adapter {
    pub fn start(app_id: u32) -> Result<Self, String> {
        if IS_RUNNING.load(Ordering::Relaxed) {
            return Err("a lobby or a peer still uses the Steam that was stopped".into());
        }
        let client = Client::init_app(app_id).map_err(|error| match error {
            SteamAPIInitError::NoSteamClient(_) => "the Steam client is not running".to_string(),
            SteamAPIInitError::VersionMismatch(_) => "the Steam client is out of date".into(),
            // Steam's library prints the details, which have paths in them.
            SteamAPIInitError::FailedGeneric(_) => {
                "no Steam client is running, or its user does not own the game".into()
            }
        })?;
        IS_RUNNING.store(true, Ordering::Relaxed);
        // Finding the relays takes seconds, which are better spent now than when a match starts.
        client.networking_utils().init_relay_network_access();
        let queue = Queue::default();
        Ok(Self {
            sockets: Sockets::new(&client),
            tickets: BTreeMap::new(),
            last_ticket: 0,
            refusals: BTreeMap::new(),
            _callbacks: callbacks::register(&client, &queue),
            queue,
            client,
        })
    }

    pub fn person(client: &Client, friend: &Friend) -> Person {
        let game = friend
            .game_played()
            .filter(|game| game.game.app_id() == client.utils().app_id());
        // SAFETY: the client is running. The crate's own call panics on a state that it does not know.
        let state = unsafe {
            sys::SteamAPI_ISteamFriends_GetFriendPersonaState(
                sys::SteamAPI_SteamFriends_v018(),
                friend.id().raw(),
            )
        };
        let is_online = state != sys::EPersonaState::k_EPersonaStateOffline;
        Person {
            id: friend.id().raw(),
            name: name_of(friend),
            is_online,
            room: game
                .map(|game| game.lobby.raw())
                .filter(|lobby| *lobby != 0),
        }
    }

    fn ticket(&mut self, host: u64) -> Result<Reply, Problem> {
        let (ticket, bytes) = self
            .client
            .user()
            .authentication_session_ticket_with_steam_id(SteamId::from_raw(host));
        done(!bytes.is_empty(), "give a ticket")?;
        self.last_ticket += 1;
        self.tickets.insert(self.last_ticket, ticket);
        Ok(Reply::Ticket(self.last_ticket, bytes))
    }

    fn notice(&mut self, heard: Heard, notices: &mut Vec<Notice>) -> Option<Notice> {
        let client = &self.client;
        Some(match heard {
            Heard::Notice(notice) => notice,
            Heard::Refusal(..) => return None,
            Heard::JoinFailed(lobby) => Notice::Lobby(RoomEvent::Barred(
                lobby,
                self.refusals.remove(&lobby).unwrap_or_else(|| {
                    Reason::Steam.because("Steam did not let you into that lobby")
                }),
            )),
            Heard::Found(number, found) => Notice::Lobby(RoomEvent::Found(
                number,
                Ok(found
                    .into_iter()
                    .map(|lobby| lobbies::listing(client, lobby))
                    .collect()),
            )),
            Heard::Chat(chat) => Notice::Lobby(lobbies::chat(&chat)?),
            Heard::Launched => Notice::Invited(steam::invitation([client
                .apps()
                .launch_command_line()
                .as_str()])?),
            Heard::Ticket(ticket, is_good) => Notice::TicketReady(
                *self.tickets.iter().find(|(_, own)| **own == ticket)?.0,
                is_good,
            ),
            Heard::Status(status) => self.sockets.follow(&status, notices)?,
            Heard::Board(name, board, request) => {
                stats::run(client, &self.queue, name, &board, request);
                return None;
            }
            Heard::Rows(name, entries, count) => {
                Notice::Rows(name, Ok(stats::rows(client, &entries, count)))
            }
        })
    }
}

impl Api for Adapter {
    fn call(&mut self, call: Call) -> Result<Reply, Problem> {
        let client = &self.client;
        match call {
            Call::Me => {
                return Ok(Reply::People(vec![Person {
                    id: client.user().steam_id().raw(),
                    name: client.friends().name(),
                    is_online: true,
                    room: None,
                }]));
            }
            Call::Friends => {
                return Ok(Reply::People(
                    client
                        .friends()
                        .get_friends(FriendFlags::IMMEDIATE)
                        .iter()
                        .map(|friend| Self::person(client, friend))
                        .collect(),
                ));
            }
            Call::Name(player) => {
                let friends = client.friends();
                let player = SteamId::from_raw(player);
                return Ok(match friends.request_user_information(player, true) {
                    true => Reply::No,
                    false => Reply::Text(name_of(&friends.get_friend(player))),
                });
            }
            Call::LaunchArguments => return Ok(Reply::Text(client.apps().launch_command_line())),
            Call::Lobby(request) => return lobbies::ask(client, &self.queue, request),
            Call::Read(lobby) => {
                return Ok(lobbies::read(client, lobby).map_or(Reply::No, Reply::Room));
            }
            Call::Listen(port) => return self.sockets.listen(port),
            Call::Connect(player, port) => return self.sockets.connect(player, port),
            Call::Accept(connection) => return self.sockets.accept(connection),
            Call::Send(connection, is_reliable, bytes) => {
                return self.sockets.send(connection, is_reliable, &bytes);
            }
            Call::Ticket(host) => return self.ticket(host),
            Call::Presence(key, value) => {
                return done(
                    client.friends().set_rich_presence(&key, Some(&value)),
                    "set that rich presence",
                );
            }
            Call::Achieve(name, is_unlocked) => return stats::achieve(client, &name, is_unlocked),
            Call::HasAchieved(name) if client.user_stats().achievement(&name).get() != Ok(true) => {
                return Ok(Reply::No);
            }
            Call::HasAchieved(_) => {}
            Call::Close(connection) => self.sockets.close(connection),
            Call::CancelTicket(number) => self
                .tickets
                .remove(&number)
                .into_iter()
                .for_each(|ticket| client.user().cancel_authentication_ticket(ticket)),
            Call::BeginCheck(player, ticket) => {
                let begun = client
                    .user()
                    .begin_authentication_session(SteamId::from_raw(player), &ticket);
                begun.map_err(|error| {
                    Reason::Ticket.because(format!(
                        "Steam did not accept the player's ticket ({error})"
                    ))
                })?;
            }
            Call::EndCheck(player) => client
                .user()
                .end_authentication_session(SteamId::from_raw(player)),
            Call::Score(name, score, is_less_better) => stats::find(
                client,
                &self.queue,
                name,
                stats::BoardRequest::Upload(score, is_less_better),
            ),
            Call::Leaderboard(name, rows, count) => stats::find(
                client,
                &self.queue,
                name,
                stats::BoardRequest::Fetch(rows, count as usize),
            ),
        }
        Ok(Reply::Done)
    }

    fn notices(&mut self, _: Duration) -> Vec<Notice> {
        self.client.run_callbacks();
        let all = self.queue.take();
        let mut notices = Vec::new();
        // The reason for a refusal is a callback of its own, which can come before or after the call's result.
        for heard in &all {
            if let Heard::Refusal(lobby, why) = heard {
                self.refusals.insert(*lobby, why.clone());
            }
        }
        for heard in all {
            let notice = self.notice(heard, &mut notices);
            notices.extend(notice);
        }
        self.sockets.receive_all(&mut notices);
        notices
    }
}

impl Drop for Adapter {
    fn drop(&mut self) {
        self.tickets
            .values()
            .for_each(|ticket| self.client.user().cancel_authentication_ticket(*ticket));
        IS_RUNNING.store(false, Ordering::Relaxed);
    }
}
