//! The objects that lobbies and Steam give to scripts. Each is a copy, as things were when it was made.

use std::collections::BTreeMap;

use flank_online::lobby::{Listing, Member};
use flank_online::steam::{Person, Row};
use flank_online::{PlayerId, Problem, text};
use godot::prelude::*;

pub type Texts = Dictionary<GString, GString>;

event! {
    /// Someone in a [FlankLobby], as they were when this was made.
    FlankLobbyMember {
        /// Their Steam id, or on a LAN a number that lasts while their lobby node is open.
        id: i64,
        /// One line of at most 64 bytes. It is their own text: show it in a [Label], and never as markup.
        player_name: GString,
        /// From 0.
        team: i64,
        /// The same for those who came together by quick match.
        party: i64,
        /// The owner always is.
        is_ready: bool,
        /// Whether they start the match, and serve it.
        is_owner: bool,
        /// Whether this is the player at this machine.
        is_local: bool,
        /// Their multiplayer peer in the match, or 0 while they are not in it. Only the host's is proved.
        peer_id: i64,
        /// What they have set with [method FlankLobby.set_member_data]. Check it before you use it.
        data: Texts,
    }
    nodes {}
}

event! {
    /// A lobby that [method FlankLobby.search] found.
    FlankLobbyListing {
        /// For [method FlankLobby.join].
        join_code: GString,
        /// One short line. It is a player's own text: show it in a [Label], and never as markup.
        title: GString,
        /// Its [member FlankLobby.mode].
        mode: GString,
        /// The seats that are taken.
        player_count: i64,
        /// All its seats.
        max_players: i64,
        /// Its players' mean.
        skill: i64,
        /// Whether its match is under way.
        is_playing: bool,
        /// Whether it has this game's version. Otherwise joining it fails.
        is_compatible: bool,
        /// What its owner has set with [method FlankLobby.set_lobby_data]. On a LAN, only the shortest entries that fit in about 800 bytes.
        data: Texts,
    }
    nodes {}
}

event! {
    /// Something that happened to a [FlankLobby].
    FlankLobbyEvent {
        /// Whom it is about, or null.
        member: Option<Gd<FlankLobbyMember>>,
        /// A word for why something ended or failed, such as `left`, `closed`, `full`, `version`, `kicked`, `ticket`, `gone` or `unreachable`.
        reason: StringName,
        /// The reason in a sentence, or a line of chat. Show it in a [Label], and never as markup.
        text: GString,
    }
    nodes {}
}

event! {
    /// A friend, or a row of a leaderboard.
    FlankSteamPlayer {
        /// Their Steam id.
        id: i64,
        /// One line of at most 64 bytes. It is their own text: show it in a [Label], and never as markup.
        player_name: GString,
        /// Whether a friend is signed in.
        is_online: bool,
        /// For [method FlankLobby.join], if a friend is in a lobby of this game.
        join_code: GString,
        /// On a leaderboard, from 1.
        rank: i64,
        /// On a leaderboard.
        score: i64,
    }
    nodes {}
}

event! {
    /// An answer from [FlankSteam].
    FlankSteamEvent {
        /// The leaderboard's name.
        leaderboard: GString,
        /// The player's place after an upload, or 0 if Steam gave none.
        rank: i64,
        /// The rows that were fetched, the best first.
        rows: Array<Gd<FlankSteamPlayer>>,
        /// Why it failed, or nothing.
        error: GString,
    }
    nodes {}
}

pub fn texts(data: &BTreeMap<String, String>) -> Texts {
    let mut texts = Texts::new();
    data.iter()
        .for_each(|(key, value)| texts.set(&GString::from(key), &GString::from(value)));
    texts
}

pub fn member(member: &Member, me: PlayerId) -> Gd<FlankLobbyMember> {
    let Member {
        id,
        name,
        team,
        party,
        is_ready,
        is_owner,
        peer,
        data,
    } = member;
    FlankLobbyMember::of(
        (
            *id as i64,
            name.into(),
            (*team).into(),
            *party as i64,
            *is_ready,
            *is_owner,
            *id == me,
            (*peer).into(),
            texts(data),
        ),
        (),
    )
}

pub fn listing(listing: &Listing) -> Gd<FlankLobbyListing> {
    let Listing {
        code,
        title,
        mode,
        players,
        max_players,
        skill,
        is_playing,
        is_compatible,
        data,
    } = listing;
    FlankLobbyListing::of(
        (
            code.into(),
            title.into(),
            mode.into(),
            (*players).into(),
            (*max_players).into(),
            (*skill).into(),
            *is_playing,
            *is_compatible,
            texts(data),
        ),
        (),
    )
}

pub fn lobby_event(
    member: Option<Gd<FlankLobbyMember>>,
    problem: Option<&Problem>,
    line: &str,
) -> Gd<FlankLobbyEvent> {
    let (reason, text) = problem.map_or(("", line), |problem| {
        (problem.reason.word(), &problem.message)
    });
    FlankLobbyEvent::of((member, reason.into(), text.into()), ())
}

pub fn player(
    Row {
        person,
        rank,
        score,
    }: Row,
) -> Gd<FlankSteamPlayer> {
    let Person {
        id,
        name,
        is_online,
        room,
    } = person;
    let code = room.map(|room| room.to_string()).unwrap_or_default();
    FlankSteamPlayer::of(
        (
            id as i64,
            (&text::name(&name)).into(),
            is_online,
            (&code).into(),
            rank.into(),
            score.into(),
        ),
        (),
    )
}

pub fn steam_event(board: &str, outcome: Result<(i32, Vec<Row>), Problem>) -> Gd<FlankSteamEvent> {
    let ((rank, rows), error) = outcome.map_or_else(
        |problem| (Default::default(), problem.message),
        |found| (found, String::new()),
    );
    FlankSteamEvent::of(
        (
            board.into(),
            rank.into(),
            rows.into_iter().map(player).collect(),
            (&error).into(),
        ),
        (),
    )
}
