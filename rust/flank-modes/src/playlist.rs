//! What a level file carries for a server that has no engine.

use flank_core::Checked;
use flank_core::envelope::{FileError, Reader};
use flank_sim::ActorDefinition;
use flank_sim::net::NetworkOptions;
use serde::{Deserialize, Serialize};

use super::Ruleset;

/// The matches that a level offers. See [`Kernel::save_level_with`](crate::Kernel::save_level_with).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Playlist {
    /// What players are made from.
    pub fighter: Checked<ActorDefinition>,
    /// In the order in which they are played.
    pub rulesets: Vec<Checked<Ruleset>>,
    /// What a client must have alike, beside the level. See [`Content::with`](crate::net::Content::with).
    pub content: Vec<(String, String)>,
    /// How it is served, if the level says.
    #[serde(default)]
    pub network: Option<Checked<NetworkOptions>>,
}

/// Soldiers, and no rulesets.
impl Default for Playlist {
    fn default() -> Self {
        Self {
            fighter: Checked::new(ActorDefinition::soldier()).unwrap_or_default(),
            rulesets: Vec::new(),
            content: Vec::new(),
            network: None,
        }
    }
}

impl Playlist {
    /// That of a level file.
    pub fn read(level: &[u8]) -> Result<Self, FileError> {
        Ok(Reader::open(level, flank_sim::formats::LEVEL)?
            .optional_section::<Option<Self>>("playlist")?
            .flatten()
            .unwrap_or_default())
    }
}
