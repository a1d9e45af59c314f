//! The thread that writes files, so that no tick waits for the disk.

use std::io;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

type Job = Box<dyn FnOnce() + Send>;

pub struct FileWriter {
    jobs: Sender<Job>,
    thread: JoinHandle<()>,
}

impl FileWriter {
    pub fn start() -> io::Result<Self> {
        let (jobs, waiting) = mpsc::channel::<Job>();
        let thread = thread::Builder::new()
            .name("flank-file_writer".into())
            .spawn(|| waiting.into_iter().for_each(|job| job()))?;
        Ok(Self { jobs, thread })
    }

    pub fn add(&self, job: impl FnOnce() + Send + 'static) {
        _ = self.jobs.send(Box::new(job));
    }

    /// Waits for all that was added.
    pub fn finish(self) {
        drop(self.jobs);
        _ = self.thread.join();
    }
}
