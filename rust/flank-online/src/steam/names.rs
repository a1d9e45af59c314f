//! Rows of leaderboards, which wait until Steam has fetched the names of the strangers in them.

use std::collections::VecDeque;
use std::time::Duration;

use super::{Api, Call, Notice, Reply, Row};
use crate::PlayerId;

/// After this long, rows go on without the names that are still missing.
const PATIENCE: Duration = Duration::from_secs(5);

struct Page {
    board: String,
    rows: Vec<Row>,
    deadline: Duration,
}

#[derive(Default)]
pub struct NameLookups {
    /// In the order in which Steam answered.
    pages: VecDeque<Page>,
}

fn is_nameless(row: &Row) -> bool {
    row.person.name.is_empty()
}

fn look_up(api: &mut dyn Api, row: &mut Row) {
    if is_nameless(row)
        && let Ok(Reply::Text(name)) = api.call(Call::Name(row.person.id))
    {
        row.person.name = name;
    }
}

impl NameLookups {
    pub fn add(&mut self, api: &mut dyn Api, board: String, mut rows: Vec<Row>, now: Duration) {
        rows.iter_mut().for_each(|row| look_up(api, row));
        self.pages.push_back(Page {
            board,
            rows,
            deadline: now + PATIENCE,
        });
    }

    /// Steam has news of a player.
    pub fn refresh(&mut self, api: &mut dyn Api, player: PlayerId) {
        let rows = self.pages.iter_mut().flat_map(|page| &mut page.rows);
        rows.filter(|row| row.person.id == player)
            .for_each(|row| look_up(api, row));
    }

    pub fn take_ready(&mut self, now: Duration) -> Option<Notice> {
        let is_ready = |page: &mut Page| now >= page.deadline || !page.rows.iter().any(is_nameless);
        let page = self.pages.pop_front_if(is_ready)?;
        Some(Notice::Rows(page.board, Ok(page.rows)))
    }
}
