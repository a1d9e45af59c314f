//! Reading TOML files, so that each mistake is told with its line and its key.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow};
use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer};
use serde_path_to_error::Segment;

/// A file of settings. The default stands for none, and has its paths in the working folder.
#[derive(Default)]
pub struct Source {
    path: PathBuf,
    text: String,
}

impl Source {
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path else {
            return Ok(Self::default());
        };
        let text = std::fs::read_to_string(path)
            .with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self {
            path: path.into(),
            text: text.trim_start_matches('\u{feff}').into(),
        })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let place = |error: &toml::de::Error| error.span().map_or(0, |span| span.start);
        let document = toml::Deserializer::parse(&self.text).map_err(|error| {
            // No key was understood, so the start of the line has to stand for it.
            let line = self
                .text
                .lines()
                .nth(self.line(place(&error)) - 1)
                .unwrap_or_default();
            let key = line.split('=').next().unwrap_or_default().trim();
            self.blame(place(&error), key, error.message())
        })?;
        serde_path_to_error::deserialize(document).map_err(|error| {
            let keys = error.path().iter().filter_map(|segment| match segment {
                // `toml::Spanned` has fields of its own.
                Segment::Map { key } if !key.starts_with("$__") => Some(key.as_str()),
                _ => None,
            });
            let key = keys.collect::<Vec<_>>().join(".");
            self.blame(place(error.inner()), &key, error.inner().message())
        })
    }

    fn line(&self, offset: usize) -> usize {
        self.text
            .bytes()
            .take(offset)
            .filter(|byte| *byte == b'\n')
            .count()
            + 1
    }

    /// A mistake at a byte of the file.
    pub fn blame(&self, offset: usize, key: &str, mistake: impl Display) -> Error {
        anyhow!(
            "{}, line {}, key `{key}`: {mistake}",
            self.path.display(),
            self.line(offset)
        )
    }

    /// Where a path in the file leads.
    pub fn locate(&self, path: impl AsRef<Path>) -> PathBuf {
        self.path.parent().unwrap_or(Path::new("")).join(path)
    }
}

/// A whole number in a range.
#[derive(Clone, Copy)]
pub struct Within<const LEAST: u32, const MOST: u32>(pub u32);

impl<'de, const LEAST: u32, const MOST: u32> Deserialize<'de> for Within<LEAST, MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = i64::deserialize(deserializer)?;
        let kept = u32::try_from(number)
            .ok()
            .filter(|number| (LEAST..=MOST).contains(number));
        kept.map(Self).ok_or_else(|| {
            de::Error::custom(format!(
                "it is {number}, but must be from {LEAST} to {MOST}"
            ))
        })
    }
}

impl<const LEAST: u32, const MOST: u32> Within<LEAST, MOST> {
    pub fn seconds(self) -> std::time::Duration {
        std::time::Duration::from_secs(self.0.into())
    }
}
