//! The fake's rich presence and leaderboards.

use super::{Notice, World, no_connection};
use crate::problem::ensure;
use crate::steam::{PRESENCE_KEYS, Row, Rows};
use crate::{PlayerId, Problem, Reason};

pub struct Board {
    is_less_better: bool,
    /// The best first. Among equals, the earliest.
    scores: Vec<(PlayerId, i32)>,
}

impl Board {
    fn place(&self, player: PlayerId) -> Option<usize> {
        self.scores.iter().position(|(id, _)| *id == player)
    }

    /// Keeps the player's best, and gives its rank.
    fn enter(&mut self, player: PlayerId, score: i32) -> i32 {
        self.scores.push((player, score));
        let sign = if self.is_less_better { 1 } else { -1 };
        self.scores
            .sort_by_key(|(_, score)| i64::from(*score) * sign);
        let mut is_first = true;
        self.scores
            .retain(|(id, _)| *id != player || std::mem::take(&mut is_first));
        self.place(player).map_or(0, |place| place as i32 + 1)
    }
}

impl World {
    pub(super) fn set_presence(
        &mut self,
        me: PlayerId,
        key: String,
        value: String,
    ) -> Result<(), Problem> {
        let presence = &mut self.player(me).presence;
        presence.remove(&key);
        if !value.is_empty() {
            ensure(
                presence.len() < PRESENCE_KEYS,
                Reason::Steam.because(format!("rich presence has at most {PRESENCE_KEYS} keys")),
            )?;
            presence.insert(key, value);
        }
        Ok(())
    }

    pub(super) fn score(&mut self, me: PlayerId, name: String, score: i32, is_less_better: bool) {
        let is_alone = !std::mem::replace(&mut self.player(me).is_uploading, true);
        self.on_servers(me, move |world| {
            let now = world.now;
            let allowed = ensure(
                is_alone && world.player(me).uploads.admit(now),
                Reason::Steam,
            );
            let rank = allowed
                .and(ensure(!world.fails(), no_connection()))
                .map(|()| {
                    world
                        .boards
                        .entry(name.clone())
                        .or_insert(Board {
                            is_less_better,
                            scores: Vec::new(),
                        })
                        .enter(me, score)
                });
            world.on_client(me, move |world| world.player(me).is_uploading &= !is_alone);
            world.tell(me, Notice::Scored(name, rank));
        });
    }

    pub(super) fn fetch_rows(&mut self, me: PlayerId, name: String, rows: Rows, count: usize) {
        self.on_servers(me, move |world| {
            let found = ensure(!world.fails(), no_connection()).and_then(|()| {
                let board = world
                    .boards
                    .get(&name)
                    .ok_or_else(|| Reason::Steam.because("there is no such leaderboard"))?;
                let first = match (rows, board.place(me)) {
                    (Rows::Around, None) => board.scores.len(),
                    (Rows::Around, Some(own)) => own
                        .saturating_sub(count / 2)
                        .min(board.scores.len().saturating_sub(count)),
                    _ => 0,
                };
                let is_wanted =
                    |id| rows != Rows::Friends || id == me || world.are_friends([me, id]);
                let ranked = board.scores.iter().zip(1..);
                let ranked = ranked
                    .filter(|((id, _), _)| is_wanted(*id))
                    .skip(first)
                    .take(count);
                Ok(ranked
                    .map(|(&(id, score), rank)| Row {
                        person: world.person(me, id),
                        rank,
                        score,
                    })
                    .collect())
            });
            world.tell(me, Notice::Rows(name, found));
        });
    }
}
