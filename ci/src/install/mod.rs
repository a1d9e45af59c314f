//! Installing Godot, its export templates and gdtoolkit when the machine lacks them.

mod debian;
mod download;
pub mod gdtoolkit;
mod official;
pub mod python;

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use self::download::Unreachable;
use self::official::Release;
use crate::files;
use crate::godot::Godot;

/// The release that is installed.
const VERSION: &str = "4.6.3.stable";

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Any,
    Official,
    Debian,
}

/// Returns the editor in the cache, after installing it if need be.
pub fn editor() -> Result<PathBuf> {
    let source = source()?;
    let cache = files::cache()?;
    let _lock = lock(&cache)?;
    let release = Release::new(VERSION);
    let folder = cache.join(format!("godot-{VERSION}"));
    let prefix = debian_prefix(&cache);
    if source == Source::Any && !folder.exists() && debian::is_installed(&prefix) {
        return Ok(debian::editor(&prefix));
    }
    first_reachable(
        source,
        || release.install_editor(&folder),
        || debian::install(&prefix).map(|()| debian::editor(&prefix)),
    )
}

/// Installs the export templates that `godot` needs. If they are not in Godot's own folder,
/// returns the `XDG_DATA_HOME` under which it finds them.
pub fn templates(godot: &Godot) -> Result<Option<PathBuf>> {
    let name = if cfg!(target_os = "linux") {
        "godot"
    } else {
        "Godot"
    };
    let folder = |data: &Path| {
        data.join(name)
            .join("export_templates")
            .join(&godot.version)
    };
    let usual = folder(&dirs::data_dir().context("this user has no data folder")?);
    if usual.join(official::release_template()).exists() {
        return Ok(None);
    }

    let cache = files::cache()?;
    let _lock = lock(&cache)?;
    // Debian's templates make games that run on this machine only, so they are kept apart.
    let private = cache.join("debian-templates");
    let copy = |editor: &Path| {
        debian::copy_templates(editor, &folder(&private)).map(|()| Some(private.clone()))
    };
    if debian::has_templates(&godot.program) {
        return copy(&godot.program);
    }
    first_reachable(
        source()?,
        || {
            Release::new(&godot.version)
                .install_templates(&usual)
                .map(|()| None)
        },
        || {
            let prefix = debian_prefix(&cache);
            debian::install(&prefix)?;
            copy(&debian::editor(&prefix))
        },
    )
}

/// Only a release that cannot be reached leads to Debian. A wrong checksum is an error.
fn first_reachable<T>(
    source: Source,
    official: impl FnOnce() -> Result<T>,
    debian: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let advice = "cannot install Godot (to use your own, set GODOT)";
    match source {
        Source::Official => official(),
        Source::Debian => debian(),
        Source::Any => official().or_else(|error| {
            if !(error.is::<Unreachable>() && cfg!(target_os = "linux")) {
                return Err(error);
            }
            eprintln!("{error:#}\nTrying Debian's packages instead.");
            debian()
        }),
    }
    .context(advice)
}

fn source() -> Result<Source> {
    match env::var("FLANK_GODOT_SOURCE").unwrap_or_default().as_str() {
        "" => Ok(Source::Any),
        "official" => Ok(Source::Official),
        "debian" => Ok(Source::Debian),
        other => bail!("FLANK_GODOT_SOURCE is `{other}`, but must be `official` or `debian`"),
    }
}

fn debian_prefix(cache: &Path) -> PathBuf {
    cache.join("godot-debian")
}

/// Keeps two runs from installing into the cache at once.
fn lock(cache: &Path) -> Result<std::fs::File> {
    let file = std::fs::File::create(cache.join("lock"))
        .with_context(|| format!("cannot write to {}", cache.display()))?;
    file.lock()?;
    Ok(file)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use anyhow::anyhow;

    use super::*;

    #[test]
    fn debian_stands_in_for_an_unreachable_release_but_not_for_a_damaged_one() {
        let unreachable = || Err(anyhow!("timeout").context(Unreachable("a file".into())));
        let damaged = || Err(anyhow!("wrong checksum"));
        assert!(first_reachable(Source::Any, unreachable, || Ok(())).is_ok());
        assert!(first_reachable(Source::Any, damaged, || Ok(())).is_err());
        assert!(first_reachable(Source::Official, unreachable, || Ok(())).is_err());
    }
}
