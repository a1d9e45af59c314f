//! The secret by which a player is known again after a crash.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use flank_online::Problem;
use godot::classes::ProjectSettings;
use godot::prelude::*;

const FOLDER: &str = "user://flank/keys";
/// How many programs of one user can play at once, each as a player of its own.
const SLOTS: usize = 256;

/// The SHA-256 of some parts, each with its length.
pub fn digest(parts: &[&[u8]]) -> [u8; 32] {
    let framed = parts
        .iter()
        .map(|part| [&(part.len() as u64).to_le_bytes(), *part].concat());
    flank_online::sha256(&framed.collect::<Vec<_>>().concat())
}

/// A key in the user's folder. Nothing else gets the same one until this is dropped, or its program ends.
pub struct PlayerKey {
    secret: [u8; 32],
    _lock: Option<File>,
}

impl PlayerKey {
    /// The first key for a purpose that is not in use. If none can be kept, it warns and makes one up.
    pub fn claim(purpose: &str) -> Result<Self, Problem> {
        let folder = PathBuf::from(
            ProjectSettings::singleton()
                .globalize_path(FOLDER)
                .to_string(),
        );
        let fresh = flank_online::random()?;
        Ok(Self::stored(&folder, purpose, fresh).unwrap_or_else(|error| {
            godot_warn!("Flank cannot keep a key in {FOLDER} ({error}), so a server will not know this player again");
            Self { secret: fresh, _lock: None }
        }))
    }

    fn stored(folder: &Path, purpose: &str, fresh: [u8; 32]) -> io::Result<Self> {
        std::fs::create_dir_all(folder)?;
        for slot in 0..SLOTS {
            let path = folder.join(format!("{purpose}_{slot}.key"));
            let lock = File::create(path.with_extension("lock"))?;
            match lock.try_lock() {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => continue,
                Err(TryLockError::Error(error)) => return Err(error),
            }
            let secret = match std::fs::read(&path).map(<[u8; 32]>::try_from) {
                Ok(Ok(secret)) => secret,
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                // It is new, or damaged.
                _ => flank_core::files::write_private_file(&path, &fresh).map(|()| fresh)?,
            };
            return Ok(Self {
                secret,
                _lock: Some(lock),
            });
        }
        Err(io::Error::other("all are in use"))
    }

    /// A secret for one server, which tells nothing of those for others.
    pub fn secret_for(&self, server: &[u8]) -> [u8; 32] {
        digest(&[&self.secret, server])
    }
}
