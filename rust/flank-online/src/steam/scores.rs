//! Scores on their way to Steam, which takes one at a time and only so many.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Api, Call, Notice, UploadLimit};
use crate::problem::ensure;
use crate::{Problem, Reason, text};

/// The most leaderboards that scores wait for.
const MOST_BOARDS: usize = 256;
/// After this, Steam's limit no longer counts the uploads that came before a failure.
const RETRY: Duration = Duration::from_secs(600);

/// All the scores that wait for one leaderboard.
#[derive(Serialize, Deserialize)]
struct Upload {
    board: String,
    is_less_better: bool,
    // A leaderboard that exists keeps its own order, whatever the game says, so either of these can be the best.
    lowest: i32,
    highest: i32,
    /// How many calls it has to answer.
    #[serde(skip)]
    callers: usize,
    #[serde(skip)]
    due: Duration,
}

impl Upload {
    /// The one that the game calls the best, and then the other.
    fn scores(&self) -> [i32; 2] {
        match self.is_less_better {
            true => [self.lowest, self.highest],
            false => [self.highest, self.lowest],
        }
    }
}

type Store = Box<dyn FnMut(&[u8])>;

#[derive(Default)]
pub struct Scores {
    waiting: Vec<Upload>,
    sent: Option<Upload>,
    limit: UploadLimit,
    store: Option<Store>,
}

impl Scores {
    fn all(&self) -> impl Iterator<Item = &Upload> {
        self.sent.iter().chain(&self.waiting)
    }

    /// How many calls have no answer yet.
    pub fn unanswered(&self) -> usize {
        self.all().map(|upload| upload.callers).sum()
    }

    pub fn keep(&mut self, stored: &[u8], store: Store) {
        let uploads: Vec<Upload> = text::decode(stored).unwrap_or_default();
        let is_sound =
            |upload: &Upload| Call::Score(upload.board.clone(), 0, false).check().is_ok();
        uploads
            .into_iter()
            .filter(is_sound)
            .for_each(|upload| self.merge(upload));
        self.store = Some(store);
    }

    fn save(&mut self) {
        let bytes = text::encode(&self.all().collect::<Vec<_>>());
        self.store.iter_mut().for_each(|store| store(&bytes));
    }

    fn merge(&mut self, new: Upload) {
        let Some(old) = self.waiting.iter_mut().find(|old| old.board == new.board) else {
            return self.waiting.push(new);
        };
        old.lowest = old.lowest.min(new.lowest);
        old.highest = old.highest.max(new.highest);
        old.callers += new.callers;
        old.due = old.due.min(new.due);
    }

    pub fn add(&mut self, board: String, score: i32, is_less_better: bool) -> Result<(), Problem> {
        ensure(
            self.waiting.len() < MOST_BOARDS || self.waiting.iter().any(|old| old.board == board),
            Reason::Busy.because(format!(
                "scores for {MOST_BOARDS} leaderboards are waiting already"
            )),
        )?;
        self.merge(Upload {
            board,
            is_less_better,
            lowest: score,
            highest: score,
            callers: 1,
            due: Duration::ZERO,
        });
        self.save();
        Ok(())
    }

    /// Sends the next if Steam would take it. One that a call waits for goes first.
    pub fn send(&mut self, api: &mut dyn Api, now: Duration) -> Vec<Notice> {
        let due = self
            .waiting
            .iter()
            .enumerate()
            .filter(|(_, upload)| now >= upload.due);
        let next = due.min_by_key(|(_, upload)| upload.callers == 0);
        let Some((index, _)) = next.filter(|_| self.sent.is_none() && self.limit.allows(now))
        else {
            return Vec::new();
        };
        let upload = self.sent.insert(self.waiting.remove(index));
        let call = Call::Score(
            upload.board.clone(),
            upload.scores()[0],
            upload.is_less_better,
        );
        match api.call(call) {
            Ok(_) => Vec::new(),
            Err(why) => self.finish(Err(why), now),
        }
    }

    /// Takes in Steam's answer, and gives one for each call that waited for it.
    pub fn finish(&mut self, rank: Result<i32, Problem>, now: Duration) -> Vec<Notice> {
        let Some(mut upload) = self.sent.take() else {
            return Vec::new();
        };
        // Steam counted it at some time before now.
        self.limit.record(now);
        let board = upload.board.clone();
        let callers = std::mem::take(&mut upload.callers);
        let [sent, other] = upload.scores();
        if rank.is_err() {
            upload.due = now + RETRY;
            self.merge(upload);
        } else if other != sent {
            (upload.lowest, upload.highest) = (other, other);
            self.merge(upload);
        }
        self.save();
        vec![Notice::Scored(board, rank); callers]
    }
}
