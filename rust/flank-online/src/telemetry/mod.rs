//! Carries batches of telemetry to a file or a URL, on a thread of its own.

mod spool;

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use spool::Spool;

use crate::web::Site;
use crate::{Problem, Reason, runtime};

/// The most batches that wait on disk.
pub const SPOOL_BATCHES: usize = 256;
/// The most bytes that wait on disk, and likewise in memory on their way there.
pub const SPOOL_BYTES: usize = 16 << 20;
/// The longest that a request takes, and so the longest that dropping a uploader waits.
const PATIENCE: Duration = Duration::from_secs(4);
/// How long a uploader that is being dropped goes on posting.
const LAST_CALL: Duration = Duration::from_millis(500);
/// The wait after a failure doubles from the first of these to the second.
const PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(60)];
const OVERFLOW: &str = "too much telemetry was waiting, and the oldest was dropped";

/// Where batches go.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// Onto the end of this file.
    File(PathBuf),
    /// In a POST each, as `application/x-ndjson`.
    Url(String),
}

enum Route {
    File(PathBuf),
    Site(Site),
}

enum Failure {
    /// Worth another try.
    Passing(String),
    /// This batch will never be taken, and must not hold up the rest.
    Lasting(String),
}

fn append(path: &Path, batch: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = File::options().create(true).append(true).open(path)?;
    let length = file.metadata()?.len();
    // A full disk must not leave half a line, since the batch is written again later.
    file.write_all(batch)
        .inspect_err(|_| _ = file.set_len(length))
}

impl Route {
    fn deliver(&self, batch: &[u8], patience: Duration) -> Result<(), Failure> {
        let headers = [("Content-Type", "application/x-ndjson")];
        match self {
            Self::File(path) => append(path, batch).map_err(|error| {
                Failure::Passing(format!("cannot write to {} ({error})", path.display()))
            }),
            Self::Site(site) => match site.post("", &headers, batch, patience) {
                Ok((200..300, _)) => Ok(()),
                Ok((status @ (400 | 413 | 422), _)) => Err(Failure::Lasting(format!(
                    "the telemetry server refused a batch with the status {status}, so it was dropped"
                ))),
                Ok((status, _)) => Err(Failure::Passing(format!(
                    "the telemetry server answered with the status {status}"
                ))),
                Err(problem) => Err(Failure::Passing(problem.message)),
            },
        }
    }
}

/// What the game and the thread share. Neither does I/O while it holds the lock.
#[derive(Default)]
struct Tray {
    batches: VecDeque<Vec<u8>>,
    bytes: usize,
    problem: Option<String>,
    waiting: usize,
    closed: Option<Instant>,
}

type Shared = Arc<(Mutex<Tray>, Condvar)>;

struct Round {
    shared: Shared,
    route: Route,
    spool: Spool,
    /// After a failure, when to try again, and how long that wait was.
    retry: Option<(Instant, Duration)>,
}

impl Round {
    fn report(&self, problem: Option<String>) {
        let mut tray = self.shared.0.lock();
        tray.waiting = self.spool.len();
        tray.problem = problem.or(tray.problem.take());
    }

    /// Waits until there is something to do. Returns new batches, and when the uploader was dropped.
    fn wait(&self) -> (VecDeque<Vec<u8>>, Option<Instant>) {
        let mut tray = self.shared.0.lock();
        let bell = &self.shared.1;
        if tray.batches.is_empty() && tray.closed.is_none() {
            match self.retry {
                _ if self.spool.len() == 0 => bell.wait(&mut tray),
                Some((due, _)) => _ = bell.wait_until(&mut tray, due),
                None => {}
            }
        }
        tray.bytes = 0;
        (std::mem::take(&mut tray.batches), tray.closed)
    }

    fn store(&mut self, batch: &[u8]) {
        let problem = match self.spool.push(batch) {
            Ok(has_dropped) => has_dropped.then(|| OVERFLOW.into()),
            Err(error) => Some(format!(
                "a batch could not be kept on disk, and was dropped ({error})"
            )),
        };
        self.report(problem);
    }

    /// Returns whether a batch has left the spool.
    fn deliver_oldest(&mut self, patience: Duration) -> bool {
        let outcome = self
            .spool
            .oldest()
            .map(|batch| self.route.deliver(&batch, patience));
        let (has_left, problem) = match outcome {
            None => (false, None),
            Some(Ok(())) => (true, None),
            Some(Err(Failure::Lasting(problem))) => (true, Some(problem)),
            Some(Err(Failure::Passing(problem))) => (false, Some(problem)),
        };
        if has_left {
            self.spool.pop();
        }
        let pause = self
            .retry
            .map_or(PAUSES[0], |(_, last)| (last * 2).min(PAUSES[1]));
        self.retry = (self.spool.len() > 0 && !has_left).then(|| (Instant::now() + pause, pause));
        self.report(problem);
        has_left
    }

    fn run(mut self) {
        let closed = loop {
            let (batches, closed) = self.wait();
            batches.iter().for_each(|batch| self.store(batch));
            if let Some(closed) = closed {
                break closed;
            }
            if self.retry.is_none_or(|(due, _)| Instant::now() >= due) {
                self.deliver_oldest(PATIENCE);
            }
        };
        loop {
            let left = LAST_CALL.saturating_sub(closed.elapsed());
            let is_too_late = left.is_zero() && matches!(self.route, Route::Site(_));
            if is_too_late || !self.deliver_oldest(left) {
                break;
            }
        }
    }
}

/// Delivers batches in order, each at least once. Those that cannot go yet wait on disk, also across runs.
///
/// Dropping it stores what is left, posts for half a second more, and joins its thread.
pub struct Uploader {
    shared: Shared,
    thread: Option<JoinHandle<()>>,
}

impl Uploader {
    /// Starts with what an earlier run left in the folder `spool`, which it makes if need be.
    pub fn start(destination: Destination, spool: PathBuf) -> Result<Self, Problem> {
        let route = match destination {
            Destination::File(path) => Route::File(path),
            Destination::Url(url) => Route::Site(Site::new(&url)?),
        };
        let run = u32::from_le_bytes(runtime::random()?);
        let spool = Spool::open(spool.clone(), run).map_err(|error| {
            Reason::Invalid.because(format!(
                "cannot use the folder {} ({error})",
                spool.display()
            ))
        })?;
        let shared = Shared::default();
        let round = Round {
            shared: shared.clone(),
            route,
            spool,
            retry: None,
        };
        round.report(None);
        let thread = thread::Builder::new()
            .name("flank-uploader".into())
            .spawn(|| round.run())?;
        Ok(Self {
            shared,
            thread: Some(thread),
        })
    }

    /// Hands over a batch of whole lines. It never waits for the disk or the network.
    pub fn send(&self, batch: Vec<u8>) {
        if batch.is_empty() {
            return;
        }
        let mut tray = self.shared.0.lock();
        tray.bytes += batch.len();
        tray.batches.push_back(batch);
        while tray.bytes > SPOOL_BYTES
            && let Some(oldest) = tray.batches.pop_front()
        {
            tray.bytes -= oldest.len();
            tray.problem = Some(OVERFLOW.into());
        }
        self.shared.1.notify_one();
    }

    /// The latest thing that went wrong since the last call.
    pub fn take_problem(&self) -> Option<String> {
        self.shared.0.lock().problem.take()
    }

    /// How many batches are on disk.
    pub fn waiting(&self) -> usize {
        self.shared.0.lock().waiting
    }
}

impl Drop for Uploader {
    fn drop(&mut self) {
        self.shared.0.lock().closed = Some(Instant::now());
        self.shared.1.notify_one();
        _ = self.thread.take().map(JoinHandle::join);
    }
}
