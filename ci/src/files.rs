//! Where things are, and how they are copied.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use walkdir::WalkDir;

/// The repository, which is also the showcase project.
pub fn root() -> PathBuf {
    // The value at run time wins, because checkouts may share a target directory.
    let manifest = env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    let mut root = PathBuf::from(manifest);
    root.pop();
    root
}

/// Where tools are installed.
pub fn cache() -> Result<PathBuf> {
    let cache = match env::var_os("FLANK_CACHE") {
        Some(folder) => std::path::absolute(folder).context("FLANK_CACHE is not a path")?,
        None => dirs::cache_dir()
            .context("this user has no cache folder: set FLANK_CACHE")?
            .join("flank"),
    };
    create_folder(&cache)?;
    Ok(cache)
}

/// An empty folder under `build/`, which git and Godot both ignore.
pub fn fresh_output(name: &str) -> Result<PathBuf> {
    let build = root().join("build");
    write(&build.join(".gdignore"), "")?;
    let folder = build.join(name);
    remove_folder(&folder)?;
    create_folder(&folder)?;
    Ok(folder)
}

pub fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))
}

pub fn remove_folder(folder: &Path) -> Result<()> {
    if !folder.exists() {
        return Ok(());
    }
    fs::remove_dir_all(folder).with_context(|| format!("cannot remove {}", folder.display()))
}

pub fn read(file: &Path) -> Result<String> {
    fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))
}

/// Writes a file, and the folders above it.
pub fn write(file: &Path, text: &str) -> Result<()> {
    create_folder(file.parent().context("a file needs a folder")?)?;
    fs::write(file, text).with_context(|| format!("cannot write {}", file.display()))
}

/// Copies and then renames, so that a program that has `to` loaded keeps its old contents.
pub fn replace(from: &Path, to: &Path) -> Result<()> {
    let folder = to.parent().context("a file needs a folder")?;
    create_folder(folder)?;
    let copy = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
    fs::copy(from, &copy).with_context(|| format!("cannot copy {}", from.display()))?;
    if cfg!(windows) && to.exists() && fs::remove_file(to).is_err() {
        // Windows lets a loaded library be renamed, but not removed or overwritten.
        fs::rename(to, to.with_extension("old"))
            .with_context(|| format!("{} is in use: close Godot", to.display()))?;
    }
    copy.persist(to)
        .with_context(|| format!("cannot replace {}", to.display()))
}

/// Makes `to` a copy of `from`.
pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    remove_folder(to)?;
    for file in under(from)? {
        replace(&file, &to.join(file.strip_prefix(from)?))?;
    }
    Ok(())
}

/// Every file under `folder`, sorted, outside hidden folders.
pub fn under(folder: &Path) -> Result<Vec<PathBuf>> {
    let hidden = |entry: &walkdir::DirEntry| {
        entry.depth() > 0
            && entry.file_type().is_dir()
            && entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| !hidden(entry)) {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// The files with that extension in those folders of `project`, relative to it and with slashes.
pub fn sources(project: &Path, folders: &[&str], extension: &str) -> Result<Vec<String>> {
    let mut sources = Vec::new();
    for folder in folders.iter().map(|folder| project.join(folder)) {
        if !folder.exists() {
            continue;
        }
        for file in under(&folder)? {
            if file.extension().is_some_and(|found| found == extension) {
                let relative = file.strip_prefix(project)?.to_string_lossy();
                sources.push(relative.replace('\\', "/"));
            }
        }
    }
    Ok(sources)
}

#[cfg(test)]
mod tests {
    use std::io::read_to_string;

    use super::*;

    #[test]
    fn a_reader_of_a_replaced_file_keeps_the_old_contents() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let new = folder.path().join("new");
        let library = folder.path().join("bin/library");
        write(&library, "old")?;
        write(&new, "new")?;
        let reader = fs::File::open(&library)?;

        replace(&new, &library)?;

        assert_eq!(read_to_string(reader)?, "old");
        assert_eq!(read(&library)?, "new");
        Ok(())
    }
}
