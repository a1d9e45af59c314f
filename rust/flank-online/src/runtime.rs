//! The threads that do all UDP work. They start when they are first needed.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::watch;

use crate::Problem;

/// The longest that quitting waits for last packets to arrive.
const GRACE: Duration = Duration::from_secs(1);

static RUNNING: Mutex<Option<(Runtime, watch::Sender<()>)>> = Mutex::new(None);

static THREADS: AtomicUsize = AtomicUsize::new(1);

/// Spreads connections over so many threads, in place of one. It counts only before the first connection.
pub fn use_threads(count: usize) {
    THREADS.store(count.max(1), Relaxed);
}

/// Tells a task that the program is quitting. Quitting waits for the tasks that hold one.
pub type Quit = watch::Receiver<()>;

pub fn handle() -> Result<(Handle, Quit), Problem> {
    let mut running = RUNNING.lock();
    let (runtime, quit) = match running.take() {
        Some(both) => both,
        None => {
            let runtime = Builder::new_multi_thread()
                .worker_threads(THREADS.load(Relaxed))
                .thread_name("flank-online")
                .enable_all()
                .build()?;
            (runtime, watch::Sender::new(()))
        }
    };
    let (runtime, quit) = running.insert((runtime, quit));
    Ok((runtime.handle().clone(), quit.subscribe()))
}

/// Closes every connection, waits up to a second for their last packets, and joins the threads.
pub fn shut_down() {
    let running = RUNNING.lock().take();
    if let Some((runtime, quit)) = running {
        quit.send_replace(());
        let _ = runtime.block_on(async { tokio::time::timeout(GRACE, quit.closed()).await });
    }
}

/// Bytes that nobody can guess.
pub fn random<const N: usize>() -> Result<[u8; N], Problem> {
    use ring::rand::{SecureRandom, SystemRandom};
    let mut bytes = [0; N];
    SystemRandom::new()
        .fill(&mut bytes)
        .map_err(|_| std::io::Error::other("the system has no random numbers"))?;
    Ok(bytes)
}

/// The SHA-256 of some bytes.
pub fn sha256(bytes: &[u8]) -> [u8; 32] {
    let digest = ring::digest::digest(&ring::digest::SHA256, bytes);
    std::array::from_fn(|i| digest.as_ref()[i])
}
