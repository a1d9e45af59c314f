//! The formats of saves and level files, and where their older versions are read.

use std::sync::LazyLock;

use flank_core::envelope::{FileError, Format, Sections};

pub use crate::kernel::Input;

/// Reads version 1 of the formats. That had a fixed place for each genre, so the crate that knows them all submits this.
pub struct FirstVersion {
    /// Turns a save into version 2.
    pub save: fn(&mut Sections) -> Option<()>,
    /// Turns a level file into version 2.
    pub level: fn(&mut Sections) -> Option<()>,
    /// Reads the inputs of a replay.
    pub inputs: fn(&[u8]) -> Result<Vec<Input>, FileError>,
}

inventory::collect!(FirstVersion);

pub(crate) static FIRST_VERSION: LazyLock<Option<&FirstVersion>> =
    LazyLock::new(|| inventory::iter::<FirstVersion>().next());

pub(crate) const SAVE: Format = Format {
    title: "save",
    kind: *b"SAVE",
    migrations: &[|sections| (FIRST_VERSION.as_ref()?.save)(sections)],
};

/// The format of a level file.
pub const LEVEL: Format = Format {
    title: "level",
    kind: *b"LEVL",
    migrations: &[|sections| (FIRST_VERSION.as_ref()?.level)(sections)],
};

const PLUGIN_PREFIX: &str = "system.";

/// The name of the section of a save that has a plug-in's state.
pub fn plugin_section(name: &str, version: u32) -> String {
    format!("{PLUGIN_PREFIX}{name}.{version}")
}

/// The name and the version of the plug-in that a section is of.
pub(crate) fn plugin_of(section: &str) -> Option<(&str, u32)> {
    let (name, version) = section.strip_prefix(PLUGIN_PREFIX)?.rsplit_once('.')?;
    Some((name, version.parse().ok()?))
}
