//! Prepares the level on other threads, so that no tick has to.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use flank::paths::Preparation;

use super::Bridge;

/// The first frame waits this long, so that all but large levels are ready in it.
const FIRST_WAIT: Duration = Duration::from_millis(500);

/// Dropping it ends its threads.
struct Crew {
    work: Arc<Preparation>,
    threads: Vec<JoinHandle<()>>,
}

impl Crew {
    /// Where threads cannot be had, nothing is prepared, and ticks make what they need.
    fn start(work: Preparation, count: usize) -> Self {
        let work = Arc::new(work);
        let spawn = |_| {
            let work = work.clone();
            thread::Builder::new()
                .name("flank-prepare".into())
                .spawn(move || work.run())
                .ok()
        };
        Self {
            threads: (0..count).filter_map(spawn).collect(),
            work,
        }
    }

    fn is_done(&self) -> bool {
        self.threads.iter().all(JoinHandle::is_finished)
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.work.cancel();
        // A panic has been logged by its own thread.
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}

#[derive(Default)]
pub struct Workers {
    crew: RefCell<Option<Crew>>,
    has_begun: Cell<bool>,
}

impl Bridge {
    /// Has whatever is new in the level prepared. Says whether nothing is under way.
    pub(super) fn prepare(&self, may_wait: bool) -> bool {
        let mut crew = self.workers.crew.borrow_mut();
        crew.take_if(|crew| crew.is_done());
        if crew.is_some() || self.screening.is_away() {
            return crew.is_none();
        }
        let is_first = !self.workers.has_begun.replace(true);
        if is_first {
            self.search_for_bodies();
        } else if !self.sim.borrow().needs_preparation() {
            return true;
        }
        // Once the game runs, it keeps a core to itself.
        let cores = thread::available_parallelism().map_or(1, usize::from);
        *crew = (self.sim.borrow_mut().preparation())
            .map(|work| Crew::start(work, (cores - usize::from(!is_first)).max(1)));
        let start = Instant::now();
        while is_first
            && may_wait
            && start.elapsed() < FIRST_WAIT
            && crew.as_ref().is_some_and(|crew| !crew.is_done())
        {
            thread::sleep(Duration::from_micros(200));
        }
        crew.as_ref().is_none_or(Crew::is_done)
    }
}
