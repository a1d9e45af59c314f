//! The folder in which batches wait.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::{fs, io};

use super::{SPOOL_BATCHES, SPOOL_BYTES};

/// Each batch is a file `NUMBER-RUN.batch`. Other files in the folder are left alone.
pub struct Spool {
    folder: PathBuf,
    /// Keeps two games that share the folder from writing the same file.
    run: u32,
    /// The number, the path and the size of each, oldest first.
    batches: VecDeque<(u64, PathBuf, u64)>,
}

impl Spool {
    pub fn open(folder: PathBuf, run: u32) -> io::Result<Self> {
        fs::create_dir_all(&folder)?;
        let batch = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let number = name
                .strip_suffix(".batch")?
                .split_once('-')?
                .0
                .parse()
                .ok()?;
            Some((number, entry.path(), entry.metadata().ok()?.len()))
        };
        let mut batches: Vec<_> = fs::read_dir(&folder)?.flatten().filter_map(batch).collect();
        batches.sort();
        Ok(Self {
            folder,
            run,
            batches: batches.into(),
        })
    }

    pub fn len(&self) -> usize {
        self.batches.len()
    }

    /// Returns whether older batches had to make way.
    pub fn push(&mut self, batch: &[u8]) -> io::Result<bool> {
        let number = self
            .batches
            .back()
            .map_or(0, |last| last.0.saturating_add(1));
        let path = self
            .folder
            .join(format!("{number:012}-{:08x}.batch", self.run));
        flank_core::files::write_file(&path, batch)?;
        self.batches.push_back((number, path, batch.len() as u64));
        let before = self.len();
        while self.len() > SPOOL_BATCHES
            || self.batches.iter().map(|batch| batch.2).sum::<u64>() > SPOOL_BYTES as u64
        {
            self.pop();
        }
        Ok(self.len() < before)
    }

    /// The oldest that can still be read.
    pub fn oldest(&mut self) -> Option<Vec<u8>> {
        loop {
            match fs::read(&self.batches.front()?.1) {
                Ok(batch) => return Some(batch),
                Err(_) => self.pop(),
            }
        }
    }

    pub fn pop(&mut self) {
        if let Some((_, path, _)) = self.batches.pop_front() {
            _ = fs::remove_file(path);
        }
    }
}
