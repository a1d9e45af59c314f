//! `ISteamMatchmaking`.

use std::ffi::{CStr, CString};

use flank_online::Problem;
use flank_online::rooms::{
    Distance, Door, Edit, MESSAGE_BYTES, MOST_RESULTS, Occupant, Query, Request, Room, RoomEvent,
    Visibility,
};
use flank_online::steam::Reply;
use steamworks::{
    Client, ComparisonFilter, DistanceFilter, LobbyChatMsg, LobbyId, LobbyKey, LobbyType,
    NearFilter, NumberFilter, SteamId, StringFilter, StringFilterKind, sys,
};

use crate::adapter::{done, failure, name_of};
use crate::callbacks::{Heard, Queue, room_events};

/// The key of the one value that each member writes.
const CARD: &CStr = c"flank";

/// For what the crate lacks or gets wrong. Every caller has a running client.
fn raw() -> *mut sys::ISteamMatchmaking {
    // SAFETY: it only looks the interface up.
    unsafe { sys::SteamAPI_SteamMatchmaking_v009() }
}

fn kind(visibility: Visibility) -> (LobbyType, sys::ELobbyType) {
    match visibility {
        Visibility::Public => (LobbyType::Public, sys::ELobbyType::k_ELobbyTypePublic),
        Visibility::Friends => (
            LobbyType::FriendsOnly,
            sys::ELobbyType::k_ELobbyTypeFriendsOnly,
        ),
        Visibility::Private => (LobbyType::Private, sys::ELobbyType::k_ELobbyTypePrivate),
        Visibility::Unlisted => (LobbyType::Invisible, sys::ELobbyType::k_ELobbyTypeInvisible),
    }
}

pub fn ask(client: &Client, queue: &Queue, request: Request) -> Result<Reply, Problem> {
    let lobbies = client.matchmaking();
    let queue = queue.clone();
    match request {
        Request::Create(number, door) => {
            lobbies.create_lobby(kind(door.visibility).0, door.limit as u32, move |created| {
                queue.push(room_events(RoomEvent::Created(
                    number,
                    created.map(|lobby| lobby.raw()).map_err(failure),
                )));
            })
        }
        Request::Search(number, query) => {
            filter(client, &query)?;
            lobbies.request_lobby_list(move |found| {
                queue.push(found.map_or_else(
                    |error| room_events(RoomEvent::Found(number, Err(failure(error)))),
                    |found| Heard::Found(number, found),
                ))
            });
        }
        Request::Join(lobby) => lobbies.join_lobby(LobbyId::from_raw(lobby), move |joined| {
            queue.push(joined.map_or(Heard::JoinFailed(lobby), |_| {
                room_events(RoomEvent::Entered(lobby))
            }))
        }),
        Request::Leave(lobby) => lobbies.leave_lobby(LobbyId::from_raw(lobby)),
        Request::Edit(lobby, change) => return edit(client, lobby, change),
        Request::Invite(lobby, None) => {
            done(
                client.utils().is_overlay_enabled(),
                "show its overlay, which needs a game that Steam has started",
            )?;
            client
                .friends()
                .activate_invite_dialog(LobbyId::from_raw(lobby));
        }
        // SAFETY: it takes only numbers.
        Request::Invite(lobby, Some(friend)) => {
            return done(
                unsafe { sys::SteamAPI_ISteamMatchmaking_InviteUserToLobby(raw(), lobby, friend) },
                "send the invitation",
            );
        }
    }
    Ok(Reply::Done)
}

/// Steam forgets its filters with each search.
fn filter(client: &Client, query: &Query) -> Result<(), Problem> {
    let lobbies = client.matchmaking();
    let key = |key| LobbyKey::try_new(key).map_err(failure);
    for (name, value) in &query.equal {
        lobbies.add_request_lobby_list_string_filter(StringFilter(
            key(name)?,
            value,
            StringFilterKind::Equal,
        ));
    }
    for (name, least, most) in &query.between {
        lobbies.add_request_lobby_list_numerical_filter(NumberFilter(
            key(name)?,
            *least,
            ComparisonFilter::GreaterThanEqualTo,
        ));
        lobbies.add_request_lobby_list_numerical_filter(NumberFilter(
            key(name)?,
            *most,
            ComparisonFilter::LessThanEqualTo,
        ));
    }
    if let Some((name, aim)) = &query.near {
        lobbies.add_request_lobby_list_near_value_filter(NearFilter(key(name)?, *aim));
    }
    lobbies
        .set_request_lobby_list_result_count_filter(MOST_RESULTS as u64)
        .set_request_lobby_list_distance_filter(match query.distance {
            Distance::Close => DistanceFilter::Close,
            Distance::Near => DistanceFilter::Default,
            Distance::Far => DistanceFilter::Far,
            Distance::Worldwide => DistanceFilter::Worldwide,
        });
    Ok(())
}

fn edit(client: &Client, id: u64, edit: Edit) -> Result<Reply, Problem> {
    let lobbies = client.matchmaking();
    let lobby = LobbyId::from_raw(id);
    let is_done = match edit {
        // An empty value resets the key.
        Edit::Data(key, value) => lobbies.set_lobby_data(lobby, &key, &value),
        Edit::Door(Door {
            visibility,
            limit,
            is_shut,
        }) => {
            // SAFETY: they take only numbers.
            let is_set = unsafe {
                sys::SteamAPI_ISteamMatchmaking_SetLobbyType(raw(), id, kind(visibility).1)
                    && sys::SteamAPI_ISteamMatchmaking_SetLobbyMemberLimit(raw(), id, limit as i32)
            };
            is_set && lobbies.set_lobby_joinable(lobby, !is_shut)
        }
        // SAFETY: it takes only numbers.
        Edit::Owner(heir) => unsafe {
            sys::SteamAPI_ISteamMatchmaking_SetLobbyOwner(raw(), id, heir)
        },
        Edit::Card(card) => {
            let card = CString::new(card).map_err(failure)?;
            // SAFETY: both strings end in a NUL, and Steam copies them.
            unsafe {
                sys::SteamAPI_ISteamMatchmaking_SetLobbyMemberData(
                    raw(),
                    id,
                    CARD.as_ptr(),
                    card.as_ptr(),
                )
            };
            true
        }
        Edit::Say(line) => lobbies
            .send_lobby_chat_message(lobby, line.as_bytes())
            .is_ok(),
    };
    done(is_done, "change the lobby")
}

/// A lobby's data, which Steam has for those that a search found too.
pub fn listing(client: &Client, lobby: LobbyId) -> Room {
    let lobbies = client.matchmaking();
    let entries = (0..lobbies.lobby_data_count(lobby) as i32)
        .filter_map(|index| lobbies.lobby_data_by_index(lobby, index as u32));
    // Steam takes keys that differ only in case for the same, and may give back either.
    let data = entries
        .filter(|(_, value)| !value.is_empty())
        .map(|(key, value)| (key.to_ascii_lowercase(), value))
        .collect();
    Room {
        id: lobby.raw(),
        data,
        ..Room::default()
    }
}

fn card(lobby: u64, member: SteamId) -> String {
    // SAFETY: the string lasts until the next callbacks. It is null for someone who is not in the lobby, which the crate does not check.
    unsafe {
        let card = sys::SteamAPI_ISteamMatchmaking_GetLobbyMemberData(
            raw(),
            lobby,
            member.raw(),
            CARD.as_ptr(),
        );
        if card.is_null() {
            String::new()
        } else {
            CStr::from_ptr(card).to_string_lossy().into()
        }
    }
}

/// A lobby that the player is in. Steam names the owner of no other.
pub fn read(client: &Client, id: u64) -> Option<Room> {
    let lobbies = client.matchmaking();
    let lobby = LobbyId::from_raw(id);
    // A player who has lost Steam's servers is out of every lobby, whatever the client still has of it.
    client.user().logged_on().then_some(())?;
    let owner = Some(lobbies.lobby_owner(lobby).raw()).filter(|owner| *owner != 0)?;
    let occupant = |member: SteamId| Occupant {
        id: member.raw(),
        // Until Steam has fetched a name, the card's is used.
        name: name_of(&client.friends().get_friend(member)),
        card: card(id, member),
    };
    Some(Room {
        owner,
        members: lobbies
            .lobby_members(lobby)
            .into_iter()
            .map(occupant)
            .collect(),
        ..listing(client, lobby)
    })
}

/// The crate's own call slices its buffer by a length that it does not check.
pub fn chat(chat: &LobbyChatMsg) -> Option<RoomEvent> {
    let mut bytes = vec![0u8; MESSAGE_BYTES];
    // SAFETY: the buffer is as long as Steam is told, and the two other results are optional.
    let length = unsafe {
        sys::SteamAPI_ISteamMatchmaking_GetLobbyChatEntry(
            raw(),
            chat.lobby.raw(),
            chat.chat_id,
            std::ptr::null_mut(),
            bytes.as_mut_ptr().cast(),
            bytes.len() as i32,
            std::ptr::null_mut(),
        )
    };
    Some(RoomEvent::Said(
        chat.lobby.raw(),
        chat.user.raw(),
        String::from_utf8_lossy(bytes.get(..usize::try_from(length).ok()?)?).into(),
    ))
}
