//! Shares independent pieces of a large job between threads. They start when they are first needed.

use std::num::NonZero;
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::thread::{self, JoinHandle};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::{Invalid, limits};

/// The most threads that can be asked for.
const MOST: i64 = 64;
/// Jobs last under a millisecond, so more threads than this would mostly wake too late to help.
pub const MOST_BY_DEFAULT: usize = 4;

static THREADS: Mutex<Threads> = Mutex::new(Threads {
    wanted: 0,
    workers: None,
});

struct Threads {
    wanted: usize,
    /// `None` until the first large job.
    workers: Option<Workers>,
}

/// The threads beside the caller's.
struct Workers {
    /// `None` if one thread is wanted, or the platform has no others.
    pool: Option<ThreadPool>,
    threads: Vec<JoinHandle<()>>,
}

impl Workers {
    fn start(wanted: usize) -> Self {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let count = NonZero::new(wanted).map_or_else(|| cores().min(MOST_BY_DEFAULT), NonZero::get);
        let mut threads = Vec::new();
        let builder = ThreadPoolBuilder::new().num_threads(count - 1);
        let builder = builder.spawn_handler(|worker| {
            let named = thread::Builder::new().name("flank-worker".into());
            threads.push(named.spawn(|| worker.run())?);
            Ok(())
        });
        let pool = (count > 1).then(|| builder.build().ok()).flatten();
        Self { pool, threads }
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.pool = None;
        for thread in self.threads.drain(..) {
            _ = thread.join();
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Sets how many threads share the largest jobs of a tick, the caller's among them. It holds for the whole program.
///
/// With 0, which is the default, there is one for each core, up to four. No result depends on the count.
pub fn set_thread_count(count: usize) -> Result<(), Invalid> {
    set_signed_count(count.try_into().unwrap_or(i64::MAX))
}

/// [`set_thread_count`] for a script, whose integers can be negative.
pub fn set_signed_count(count: i64) -> Result<(), Invalid> {
    limits::range("the number of threads", count, 0..=MOST)?;
    *lock(&THREADS) = Threads {
        wanted: count as usize,
        workers: None,
    };
    Ok(())
}

/// Joins the threads, as a library must before it is unloaded.
pub fn shut_down() {
    lock(&THREADS).workers = None;
}

/// Does the work for each piece, in any order. With fewer than `least_shared`, or while another
/// simulation has the threads, the caller does all of it.
pub fn for_each<P>(pieces: P, least_shared: usize, work: impl Fn(P::Item) + Sync)
where
    P: DoubleEndedIterator + ExactSizeIterator + Send,
{
    if pieces.len() < least_shared {
        return pieces.for_each(work);
    }
    let mut threads = match THREADS.try_lock() {
        Ok(threads) => threads,
        Err(TryLockError::Poisoned(threads)) => threads.into_inner(),
        Err(TryLockError::WouldBlock) => return pieces.for_each(work),
    };
    let wanted = threads.wanted;
    let workers = threads
        .workers
        .get_or_insert_with(|| Workers::start(wanted));
    let Some(pool) = &workers.pool else {
        drop(threads);
        return pieces.for_each(work);
    };
    let pieces = Mutex::new(pieces);
    let work_from = |end: fn(&mut P) -> Option<P::Item>| {
        std::iter::from_fn(|| end(&mut lock(&pieces))).for_each(&work);
    };
    // Starting from opposite ends keeps most pieces in the same core's cache from tick to tick.
    pool.in_place_scope(|scope| {
        for _ in 0..pool.current_num_threads() {
            scope.spawn(|_| work_from(P::next_back));
        }
        work_from(P::next);
    });
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Barrier;

    use super::*;

    /// One test, because the count is the whole program's.
    #[test]
    fn as_many_threads_as_are_set_share_a_large_job_and_outlive_a_panic() {
        for count in [1, 2, 5] {
            set_thread_count(count).unwrap();
            let panicking = || for_each(0..100, 2, |piece| assert_ne!(piece, 99));
            assert!(std::panic::catch_unwind(panicking).is_err());
            let meeting = Barrier::new(count);
            let mut done_by = vec![None; count * 3];
            for_each(done_by.iter_mut(), 2, |piece| {
                meeting.wait();
                assert_eq!(piece.replace(thread::current().id()), None);
            });
            let threads: Option<HashSet<_>> = done_by.into_iter().collect();
            assert_eq!(threads.unwrap().len(), count);
            shut_down();
        }
        let caller = thread::current().id();
        for_each(0..99, 100, |_| assert_eq!(thread::current().id(), caller));
        assert!(set_thread_count(65).is_err() && set_signed_count(-1).is_err());
    }
}
