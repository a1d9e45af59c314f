//! Steam's callbacks, on their way into a queue.
//!
//! The crate's own types for three of them panic on what Steam can really send: several flags of a member's change at once,
//! a `connect` string that is not UTF-8, and a reason for a closed connection that it does not know. Those are read here.

use std::ffi::c_void;
use std::sync::Arc;

use flank_online::rooms::RoomEvent;
use flank_online::steam::{self, Notice};
use flank_online::{Problem, Reason};
use parking_lot::Mutex;
use steamworks::{
    AuthSessionTicketResponse, AuthTicket, Callback, CallbackHandle, ChatEntryType,
    ChatRoomEnterResponse, Client, GameLobbyJoinRequested, Leaderboard, LobbyChatMsg,
    LobbyDataUpdate, LobbyEnter, NewUrlLaunchParameters, PersonaStateChange,
    ValidateAuthTicketResponse, sys,
};

use crate::stats::BoardRequest;

/// What a callback leaves for the adapter.
pub enum Heard {
    Notice(Notice),
    /// A lobby, and why it did not let the player in.
    Refusal(u64, Problem),
    /// The call to join a lobby has failed. A refusal may say why.
    JoinFailed(u64),
    Found(u32, Vec<steamworks::LobbyId>),
    Chat(LobbyChatMsg),
    Launched,
    Ticket(AuthTicket, bool),
    Status(Status),
    Board(String, Leaderboard, BoardRequest),
    Rows(String, Vec<steamworks::LeaderboardEntry>, usize),
}

#[derive(Clone, Default)]
pub struct Queue(Arc<Mutex<Vec<Heard>>>);

impl Queue {
    pub fn push(&self, heard: Heard) {
        self.0.lock().push(heard);
    }

    pub fn take(&self) -> Vec<Heard> {
        std::mem::take(&mut self.0.lock())
    }
}

pub fn room_events(room_events: RoomEvent) -> Heard {
    Heard::Notice(Notice::Lobby(room_events))
}

/// Someone came into a lobby, or went.
struct Membership(u64);

// SAFETY: the id is that of the struct that is read, and Steam packs its structs.
unsafe impl Callback for Membership {
    const ID: i32 = sys::LobbyChatUpdate_t_k_iCallback as i32;

    unsafe fn from_raw(raw: *mut c_void) -> Self {
        // SAFETY: as above.
        Self(unsafe { raw.cast::<sys::LobbyChatUpdate_t>().read_unaligned() }.m_ulSteamIDLobby)
    }
}

/// The player chose to join a friend, who has this `connect` in their rich presence.
struct JoinFriend(String);

// SAFETY: as for `Membership`.
unsafe impl Callback for JoinFriend {
    const ID: i32 = sys::GameRichPresenceJoinRequested_t_k_iCallback as i32;

    unsafe fn from_raw(raw: *mut c_void) -> Self {
        // SAFETY: as above.
        let connect = unsafe {
            raw.cast::<sys::GameRichPresenceJoinRequested_t>()
                .read_unaligned()
        }
        .m_rgchConnect;
        Self(
            connect
                .iter()
                .take_while(|byte| **byte != 0)
                .map(|byte| char::from(*byte as u8))
                .collect(),
        )
    }
}

/// A connection's new state. The crate's own sockets would register for this too, so none of them is used.
pub struct Status {
    pub connection: u32,
    pub state: i32,
    /// It is 0 for a connection that this player made.
    pub listener: u32,
    pub player: u64,
}

// SAFETY: as for `Membership`.
unsafe impl Callback for Status {
    const ID: i32 = sys::SteamNetConnectionStatusChangedCallback_t_k_iCallback as i32;

    unsafe fn from_raw(raw: *mut c_void) -> Self {
        let raw = raw.cast::<sys::SteamNetConnectionStatusChangedCallback_t>();
        // SAFETY: as above. Fields are read one by one, and the state as a number, since Steam may have states that the enum lacks.
        unsafe {
            Self {
                connection: (&raw const (*raw).m_hConn).read_unaligned(),
                state: (&raw const (*raw).m_info.m_eState)
                    .cast::<i32>()
                    .read_unaligned(),
                listener: (&raw const (*raw).m_info.m_hListenSocket).read_unaligned(),
                player: sys::SteamAPI_SteamNetworkingIdentity_GetSteamID64(
                    &raw mut (*raw).m_info.m_identityRemote,
                ),
            }
        }
    }
}

fn entry(entered: LobbyEnter) -> Heard {
    let why = match entered.chat_room_enter_response {
        ChatRoomEnterResponse::Success => {
            return room_events(RoomEvent::Entered(entered.lobby.raw()));
        }
        ChatRoomEnterResponse::DoesntExist => Reason::Gone.into(),
        ChatRoomEnterResponse::Full => Reason::Full.into(),
        ChatRoomEnterResponse::Error => Reason::Steam.into(),
        ChatRoomEnterResponse::RatelimitExceeded => Reason::Steam
            .because("Steam says that you have joined too many lobbies in a short time"),
        other => Reason::NotAllowed.because(format!(
            "Steam does not let you into that lobby ({other:?})"
        )),
    };
    Heard::Refusal(entered.lobby.raw(), why)
}

fn on<C: Callback + 'static>(
    client: &Client,
    queue: &Queue,
    read: fn(C) -> Option<Heard>,
) -> CallbackHandle {
    let queue = queue.clone();
    client.register_callback(move |callback| {
        read(callback)
            .into_iter()
            .for_each(|heard| queue.push(heard))
    })
}

/// The crate keeps one handler for each kind, until its handle is dropped.
pub fn register(client: &Client, queue: &Queue) -> Vec<CallbackHandle> {
    vec![
        on(client, queue, |entered| Some(entry(entered))),
        on(client, queue, |Membership(lobby)| {
            Some(room_events(RoomEvent::Changed(lobby)))
        }),
        on(client, queue, |update: LobbyDataUpdate| {
            Some(room_events(RoomEvent::Changed(update.lobby.raw())))
        }),
        on(client, queue, |chat: LobbyChatMsg| {
            matches!(chat.chat_entry_type, ChatEntryType::ChatMsg).then_some(Heard::Chat(chat))
        }),
        on(client, queue, |asked: GameLobbyJoinRequested| {
            Some(Heard::Notice(Notice::Invited(asked.lobby_steam_id.raw())))
        }),
        on(client, queue, |JoinFriend(connect)| {
            Some(Heard::Notice(Notice::Invited(steam::invitation([
                connect.as_str(),
            ])?)))
        }),
        on(client, queue, |change: PersonaStateChange| {
            Some(Heard::Notice(Notice::Named(change.steam_id.raw())))
        }),
        on(client, queue, |_: NewUrlLaunchParameters| {
            Some(Heard::Launched)
        }),
        on(client, queue, |issued: AuthSessionTicketResponse| {
            Some(Heard::Ticket(issued.ticket, issued.result.is_ok()))
        }),
        on(client, queue, |checked: ValidateAuthTicketResponse| {
            let verdict = checked.response.map_err(|error| {
                Reason::Ticket.because(format!(
                    "Steam did not accept the player's ticket ({error})"
                ))
            });
            Some(Heard::Notice(Notice::Verdict(
                checked.steam_id.raw(),
                verdict,
            )))
        }),
        on(client, queue, |status| Some(Heard::Status(status))),
    ]
}
