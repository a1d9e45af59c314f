//! The thread that talks to the matchmaker: heartbeats, and results until they are acknowledged.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use parking_lot::Mutex;
use serde::Deserialize;

use super::config::Matchmaker;
use super::file_writer::FileWriter;
use super::metrics::Metrics;
use crate::protocol::{Answer, Heartbeat, MatchId, Report};
use crate::signed::Signer;

const BEAT: Duration = Duration::from_millis(500);
const PATIENCE: Duration = Duration::from_secs(3);
/// How long a server that is stopping tries to deliver its results.
const LAST_CALL: Duration = Duration::from_secs(5);
/// The most results between two heartbeats.
const RESULTS: usize = 16;
/// The matchmaker's words for a result that it will never take.
const FINAL: [&str; 4] = ["forged", "expired", "no-match", "invalid"];

enum Request {
    /// The heartbeat has changed.
    Beat,
    /// A signed report, and its file.
    Deliver(Vec<u8>, PathBuf),
}

#[derive(Default, Deserialize)]
struct Refusal {
    error: String,
    message: String,
}

struct Line {
    matchmaker: Matchmaker,
    signer: Arc<Signer>,
    beat: Arc<Mutex<Heartbeat>>,
    answers: Sender<Answer>,
    results: VecDeque<(Vec<u8>, PathBuf)>,
    metrics: Metrics,
    /// What was last logged of the heartbeats, so that an outage is one line.
    condition: Option<Result<(), String>>,
}

impl Line {
    fn post(&self, route: &str, body: &[u8]) -> Result<Vec<u8>, Refusal> {
        let bearer = format!("Bearer {}", self.matchmaker.secret);
        let failure = |message| Refusal {
            message,
            ..Refusal::default()
        };
        match self.matchmaker.site.post(
            route,
            &[("Authorization", &bearer), ("Content-Type", "text/plain")],
            body,
            PATIENCE,
        ) {
            Ok((200, answer)) => Ok(answer),
            Ok((status, answer)) => Err(serde_json::from_slice(&answer)
                .unwrap_or(failure(format!("it answered with the status {status}")))),
            Err(problem) => Err(failure(problem.message)),
        }
    }

    fn send_beat(&mut self) {
        let beat = self.beat.lock().clone();
        let condition = self
            .post("/v1/servers/heartbeat", self.signer.sign(&beat).as_bytes())
            .map_err(|refusal| refusal.message)
            .and_then(|answer| {
                serde_json::from_slice(&answer)
                    .map_err(|error| format!("its answer cannot be read ({error})"))
            })
            .map(|answer| _ = self.answers.send(answer));
        self.metrics.matchmaker_up.set(condition.is_ok().into());
        if self.condition.as_ref() != Some(&condition) {
            match &condition {
                Ok(()) => tracing::info!("registered with the matchmaker"),
                Err(why) => tracing::warn!("cannot register with the matchmaker: {why:?}"),
            }
        }
        self.condition = Some(condition);
    }

    fn deliver(&mut self) {
        for _ in 0..RESULTS {
            let Some((text, path)) = self.results.front() else {
                break;
            };
            match self.post("/v1/servers/results", text) {
                Err(refusal) if FINAL.contains(&refusal.error.as_str()) => {
                    // The server may only have been pointed at the wrong matchmaker.
                    let kept = path.with_extension("refused");
                    _ = fs::rename(path, &kept);
                    tracing::warn!(
                        "the matchmaker refused {}: {:?}",
                        kept.display(),
                        refusal.message
                    );
                }
                // `reused` says that an earlier try arrived, and its answer did not.
                Err(refusal) if refusal.error != "reused" => break,
                _ => _ = fs::remove_file(path),
            }
            self.results.pop_front();
        }
        self.metrics.results_waiting.set(self.results.len() as i64);
    }

    fn run(mut self, requests: Receiver<Request>) {
        loop {
            // Results go first, so that a player whom a heartbeat frees has their new rating.
            self.deliver();
            self.send_beat();
            let first = requests.recv_timeout(BEAT);
            if matches!(first, Err(RecvTimeoutError::Disconnected)) {
                break;
            }
            for request in first.into_iter().chain(requests.try_iter()) {
                if let Request::Deliver(text, path) = request {
                    self.results.push_back((text, path));
                }
            }
        }
        let stopped = Instant::now();
        while !self.results.is_empty() && stopped.elapsed() < LAST_CALL {
            thread::sleep(BEAT / 5);
            self.deliver();
        }
        if !self.results.is_empty() {
            let folder = self.matchmaker.results.display();
            tracing::warn!(
                "{} results stay in {folder} for the next run",
                self.results.len()
            );
        }
    }
}

/// What earlier runs left, oldest first.
fn leftovers(folder: &Path) -> std::io::Result<VecDeque<(Vec<u8>, PathBuf)>> {
    fs::create_dir_all(folder)?;
    let paths = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    let mut paths: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|kind| kind == "result"))
        .collect();
    paths.sort_by_cached_key(|path| path.metadata().and_then(|file| file.modified()).ok());
    Ok(paths
        .into_iter()
        .filter_map(|path| Some((fs::read(&path).ok()?, path)))
        .collect())
}

/// The tick's end of that thread. No call waits for it but [`MatchmakerClient::finish`].
pub struct MatchmakerClient {
    pub arrival: Duration,
    folder: PathBuf,
    signer: Arc<Signer>,
    beat: Arc<Mutex<Heartbeat>>,
    requests: Sender<Request>,
    answers: Receiver<Answer>,
    thread: JoinHandle<()>,
}

impl MatchmakerClient {
    pub fn start(
        matchmaker: Matchmaker,
        signer: Signer,
        beat: Heartbeat,
        metrics: Metrics,
    ) -> Result<Self> {
        let folder = matchmaker.results.clone();
        let arrival = matchmaker.arrival;
        let results = leftovers(&folder)
            .with_context(|| format!("cannot use the folder {}", folder.display()))?;
        let signer = Arc::new(signer);
        let beat = Arc::new(Mutex::new(beat));
        let ((requests, waiting), (answerer, answers)) = (mpsc::channel(), mpsc::channel());
        let line = Line {
            matchmaker,
            signer: signer.clone(),
            beat: beat.clone(),
            answers: answerer,
            results,
            metrics,
            condition: None,
        };
        let thread = thread::Builder::new()
            .name("flank-matchmaker_client".into())
            .spawn(|| line.run(waiting))?;
        Ok(Self {
            arrival,
            folder,
            signer,
            beat,
            requests,
            answers,
            thread,
        })
    }

    pub fn next_answer(&self) -> Option<Answer> {
        self.answers.try_recv().ok()
    }

    /// A change goes out at once.
    pub fn tell(&self, matches: Vec<MatchId>, free: usize, is_draining: bool) {
        let mut beat = self.beat.lock();
        if (&beat.matches, beat.free, beat.is_draining) != (&matches, free, is_draining) {
            (beat.matches, beat.free, beat.is_draining) = (matches, free, is_draining);
            _ = self.requests.send(Request::Beat);
        }
    }

    /// Signs a report, keeps it on disk, and then sends it.
    pub fn report(&self, report: Report, file_writer: &FileWriter) {
        let signer = self.signer.clone();
        let requests = self.requests.clone();
        let path = self.folder.join(format!("{}.result", report.match_id));
        file_writer.add(move || {
            let text = signer.sign(&report).into_bytes();
            if let Err(error) = flank::write_file(&path, &text) {
                tracing::error!(
                    "cannot write {}, so that result waits in memory only ({error})",
                    path.display()
                );
            }
            _ = requests.send(Request::Deliver(text, path));
        });
    }

    /// Call it once the file writer has finished.
    pub fn finish(self) {
        drop(self.requests);
        _ = self.thread.join();
    }
}
