//! A match in a file.

use flank_core::envelope::{FileError, Format, Reader, Writer};
use flank_net::lockstep::{Keyframes, Playback, Session, Tape};
use serde_bytes::ByteBuf;

use crate::world::Revision;
use crate::{Battle, Rule, Setup, World};

const REPLAY: Format = Format {
    title: "replay",
    kind: *b"RPLY",
    migrations: &[],
};

/// The setup of a match, which holds its seed, its orders and some of its states.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Replay {
    /// What it started from.
    pub setup: Setup,
    /// The orders, and a hash for each 100 ticks.
    pub tape: Tape,
    keyframes: Keyframes,
    revision: Revision,
}

impl Replay {
    /// The match so far.
    pub fn of<R: Rule>(session: &Session<Battle<R>>) -> Self {
        Self {
            setup: session.game().world().setup().clone(),
            tape: session.tape().clone(),
            keyframes: session.keyframes(),
            revision: session.game().world().revision,
        }
    }

    /// The file.
    pub fn save(&self) -> Vec<u8> {
        Writer::default()
            .section("setup", &self.setup)
            .section("tape", &ByteBuf::from(self.tape.pack()))
            .section("revision", &self.revision)
            .section("keyframes", &self.keyframes)
            .seal(REPLAY)
    }

    /// Reads a file.
    pub fn load(bytes: &[u8]) -> Result<Self, FileError> {
        let file = Reader::open(bytes, REPLAY)?;
        Ok(Self {
            setup: file.section("setup")?,
            tape: Tape::unpack(&file.section::<ByteBuf>("tape")?)?,
            keyframes: file.optional_section("keyframes")?.unwrap_or_default(),
            revision: file
                .optional_section("revision")?
                .unwrap_or(Revision::First),
        })
    }

    /// At its start, with the game's own rule as it was then, or with `()`.
    pub fn play<R: Rule>(self, rule: R) -> Result<Playback<Battle<R>>, FileError> {
        let world = World::with_revision(self.setup, self.revision)?;
        Ok(Playback::new(Battle::of(world, rule), self.tape)?.with_keyframes(self.keyframes))
    }
}
