//! The one way in which Flank writes a file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

/// Replaces a file as a whole, or not at all. It writes beside the file, flushes that to the disk, renames it
/// and flushes the folder, so neither a crash nor a full disk costs the earlier one.
///
/// The file keeps its permissions, and a link to it stays a link.
pub fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write(path, bytes, File::options())
}

/// The same for a secret. On Unix, only its owner can read a new file.
pub fn write_private_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    write(path, bytes, options)
}

fn write(path: &Path, bytes: &[u8], mut options: fs::OpenOptions) -> io::Result<()> {
    static WRITES: AtomicU32 = AtomicU32::new(0);
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let old = fs::metadata(&path).ok();
    // Renaming would put a file in the place of a device or a pipe, such as /dev/stdout.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    let number = WRITES.fetch_add(1, Ordering::Relaxed);
    let temporary = path.with_added_extension(format!("{}-{number}.tmp", std::process::id()));
    let mut fill = || {
        let mut file = options
            .write(true)
            .create(true)
            .truncate(true)
            .open(&temporary)?;
        if let Some(old) = &old {
            // Some file systems have no permissions to set.
            let _ = file.set_permissions(old.permissions());
        }
        file.write_all(bytes)?;
        file.sync_all()
    };
    let written = fill().and_then(|()| rename_file(&temporary, &path));
    if written.is_err() {
        // The first failure is the one to report.
        let _ = fs::remove_file(&temporary);
    }
    written
}

/// Renames a file, and flushes the folder so that a loss of power does not undo that.
pub fn rename_file(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)?;
    // Windows cannot open a folder, and some file systems cannot flush one. The file is whole all the same.
    if let Some(folder) = to.parent().and_then(|folder| File::open(folder).ok()) {
        let _ = folder.sync_all();
    }
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_file_keeps_its_permissions_and_its_links_and_nothing_is_left_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("file");
        let link = folder.path().join("link");
        write_private_file(&file, b"first").unwrap();
        symlink(&file, &link).unwrap();
        write_file(&link, b"second").unwrap();
        assert_eq!(fs::read(&file).unwrap(), b"second");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        assert!(link.is_symlink());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[test]
    fn threads_that_write_one_file_leave_one_of_their_versions_whole() {
        let folder = tempfile::tempdir().unwrap();
        let file = &folder.path().join("file");
        std::thread::scope(|threads| {
            for byte in 1..=4_u8 {
                let bytes = vec![byte; usize::from(byte) << 16];
                threads.spawn(move || (0..5).for_each(|_| write_file(file, &bytes).unwrap()));
            }
        });
        let bytes = fs::read(file).unwrap();
        assert_eq!(bytes, vec![bytes[0]; usize::from(bytes[0]) << 16]);
    }
}
