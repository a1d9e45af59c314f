//! `ISteamUserStats`. The client has the player's stats from before the game starts, so none are requested.

use flank_online::steam::{Notice, Reply, Row, Rows};
use flank_online::{Problem, Reason};
use steamworks::{
    Client, Leaderboard, LeaderboardDataRequest, LeaderboardDisplayType, LeaderboardEntry,
    LeaderboardSortMethod, SteamError, UploadScoreMethod,
};

use crate::adapter::{Adapter, done, failure};
use crate::callbacks::{Heard, Queue};

/// What to do with a leaderboard once Steam has found it.
#[derive(Clone, Copy)]
pub enum BoardRequest {
    /// A score, and whether less is better.
    Upload(i32, bool),
    Fetch(Rows, usize),
}

impl BoardRequest {
    fn failed(self, name: String, why: Problem) -> Heard {
        Heard::Notice(match self {
            Self::Upload(..) => Notice::Scored(name, Err(why)),
            Self::Fetch(..) => Notice::Rows(name, Err(why)),
        })
    }
}

pub fn achieve(client: &Client, name: &str, is_unlocked: bool) -> Result<Reply, Problem> {
    let stats = client.user_stats();
    let achievement = stats.achievement(name);
    done(
        if is_unlocked {
            achievement.set()
        } else {
            achievement.clear()
        }
        .is_ok(),
        "change that achievement, which it may not know",
    )?;
    done(stats.store_stats().is_ok(), "store the achievement")
}

pub fn find(client: &Client, queue: &Queue, name: String, board_request: BoardRequest) {
    let (stats, queue, own_name) = (client.user_stats(), queue.clone(), name.clone());
    let then = move |found: Result<Option<Leaderboard>, SteamError>| {
        queue.push(match found {
            Ok(Some(board)) => Heard::Board(own_name, board, board_request),
            Ok(None) => board_request.failed(
                own_name,
                Reason::Steam.because("there is no such leaderboard"),
            ),
            Err(error) => board_request.failed(own_name, failure(error)),
        });
    };
    match board_request {
        BoardRequest::Upload(_, true) => stats.find_or_create_leaderboard(
            &name,
            LeaderboardSortMethod::Ascending,
            LeaderboardDisplayType::Numeric,
            then,
        ),
        BoardRequest::Upload(_, false) => stats.find_or_create_leaderboard(
            &name,
            LeaderboardSortMethod::Descending,
            LeaderboardDisplayType::Numeric,
            then,
        ),
        BoardRequest::Fetch(..) => stats.find_leaderboard(&name, then),
    }
}

/// This cannot be done in the callback of [`find`], which holds the lock that a new call needs.
pub fn run(
    client: &Client,
    queue: &Queue,
    name: String,
    board: &Leaderboard,
    board_request: BoardRequest,
) {
    let (stats, queue) = (client.user_stats(), queue.clone());
    match board_request {
        BoardRequest::Upload(score, _) => stats.upload_leaderboard_score(
            board,
            UploadScoreMethod::KeepBest,
            score,
            &[],
            move |uploaded| {
                let rank = uploaded.map_err(failure).and_then(|uploaded| {
                    uploaded
                        .map(|uploaded| uploaded.global_rank_new)
                        .ok_or(Reason::Steam.into())
                });
                queue.push(Heard::Notice(Notice::Scored(name, rank)));
            },
        ),
        BoardRequest::Fetch(rows, count) => {
            // Rows around the player start at a negative number. The crate takes a `usize`, and casts it back.
            let (request, first, last) = match rows {
                Rows::Top => (LeaderboardDataRequest::Global, 1, count),
                Rows::Around => (
                    LeaderboardDataRequest::GlobalAroundUser,
                    (count / 2).wrapping_neg(),
                    (count - 1) / 2,
                ),
                Rows::Friends => (LeaderboardDataRequest::Friends, 0, 0),
            };
            stats.download_leaderboard_entries(board, request, first, last, 0, move |entries| {
                queue.push(match entries {
                    Ok(entries) => Heard::Rows(name, entries, count),
                    Err(error) => board_request.failed(name, failure(error)),
                });
            });
        }
    }
}

pub fn rows(client: &Client, entries: &[LeaderboardEntry], count: usize) -> Vec<Row> {
    let row = |entry: &LeaderboardEntry| Row {
        person: Adapter::person(client, &client.friends().get_friend(entry.user)),
        rank: entry.global_rank,
        score: entry.score,
    };
    entries.iter().take(count).map(row).collect()
}
