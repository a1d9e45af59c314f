//! A game's state: its hashes, its snapshot, and where two differ.

use std::fmt;

use flank_core::envelope::{self, FileError, Format, Reader, Writer};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Input;

const STATE: Format = Format {
    title: "lockstep state",
    kind: *b"STAT",
    migrations: &[],
};
const REPORT: Format = Format {
    title: "desync report",
    kind: *b"DSYN",
    migrations: &[],
};

/// A game whose ticks depend on nothing but its state and their inputs.
pub trait Game: Clone {
    /// The length of a tick.
    const TICKS_PER_SECOND: u32;

    /// Runs one tick.
    fn step(&mut self, inputs: &[Input]);

    /// Lists all state, in named parts. Each is hashed by itself.
    fn write(&self, parts: &mut impl Parts);

    /// Takes on the state that another peer wrote. It is untrusted, and after an error nothing may have changed.
    fn read(&mut self, snapshot: &Snapshot) -> Result<(), FileError>;
}

/// Takes the parts of a state.
pub trait Parts {
    /// Adds one.
    fn part(&mut self, name: &'static str, value: &impl Serialize);
}

impl Parts for Writer {
    fn part(&mut self, name: &'static str, value: &impl Serialize) {
        *self = std::mem::take(self).section(name, value);
    }
}

impl Parts for Vec<u64> {
    fn part(&mut self, _: &'static str, value: &impl Serialize) {
        self.push(envelope::hash(value));
    }
}

/// The parts that a game wrote.
pub struct Snapshot<'a>(Reader<'a>);

impl Snapshot<'_> {
    /// Reads one.
    pub fn part<T: Serialize + DeserializeOwned>(&self, name: &str) -> Result<T, FileError> {
        self.0.section(name)
    }
}

pub(super) fn hashes(game: &impl Game) -> Vec<u64> {
    let mut hashes = Vec::new();
    game.write(&mut hashes);
    hashes
}

/// One hash of all parts.
pub fn state_hash(game: &impl Game) -> u64 {
    envelope::hash(&hashes(game))
}

/// The state, compressed.
pub(super) fn save(game: &impl Game) -> Vec<u8> {
    let mut writer = Writer::default();
    game.write(&mut writer);
    envelope::deflate(&writer.seal(STATE))
}

pub(super) fn load(game: &mut impl Game, packed: &[u8]) -> Result<(), FileError> {
    game.read(&Snapshot(Reader::open(&envelope::inflate(packed)?, STATE)?))
}

/// The first field in which two states differ.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Difference {
    /// Its path, which starts with the part: `units[3].health`.
    pub field: String,
    /// Its value in each.
    pub values: [String; 2],
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} is {} against {}",
            self.field, self.values[0], self.values[1]
        )
    }
}

pub(super) fn compare(first: &[u8], second: &[u8]) -> Result<Option<Difference>, FileError> {
    let first = envelope::inflate(first)?;
    let second = envelope::inflate(second)?;
    let found = Reader::open(&first, STATE)?.difference(&Reader::open(&second, STATE)?);
    Ok(found.map(|(field, values)| Difference { field, values }))
}

/// Runs each tick twice: once on `game`, and once on a game that has only just read the state before it.
///
/// It finds state that is not written, caches that matter, and dependence on anything outside. An error has the number of the tick.
pub fn self_check<G: Game>(
    game: &mut G,
    bundles: impl IntoIterator<Item = Vec<Input>>,
) -> Result<(), (usize, String)> {
    let fresh = game.clone();
    for (tick, bundle) in bundles.into_iter().enumerate() {
        let mut restored = fresh.clone();
        let failed = |error: FileError| (tick, error.to_string());
        load(&mut restored, &save(game)).map_err(failed)?;
        game.step(&bundle);
        restored.step(&bundle);
        if hashes(game) != hashes(&restored) {
            return Err((
                tick,
                compare(&save(game), &save(&restored))
                    .map_err(failed)?
                    .unwrap_or_default()
                    .to_string(),
            ));
        }
    }
    Ok(())
}

/// A report of a state that differed from the host's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Desync {
    /// The compared tick at which it showed.
    pub tick: u32,
    /// Whose state it was. With `None` a spectator's.
    pub player: Option<u8>,
    /// The host's value, and then theirs. It is empty if they did not answer.
    pub difference: Difference,
    /// Whether they had the host's state within 3 s.
    pub is_healed: bool,
    /// The reporting peer's own state at that tick.
    #[serde(with = "serde_bytes")]
    pub(super) state: Vec<u8>,
}

impl Desync {
    /// The report as a file.
    pub fn save(&self) -> Vec<u8> {
        Writer::default().section("report", self).seal(REPORT)
    }

    /// Reads such a file.
    pub fn load(bytes: &[u8]) -> Result<Self, FileError> {
        Reader::open(bytes, REPORT)?.section("report")
    }

    /// Where the states of two peers' reports first differ.
    pub fn compare(&self, other: &Self) -> Result<Option<Difference>, FileError> {
        compare(&self.state, &other.state)
    }
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let who = self
            .player
            .map_or("a spectator".into(), |player| format!("player {player}"));
        write!(f, "at tick {}, {who} differed from the host", self.tick)?;
        if !self.difference.field.is_empty() {
            write!(f, ": {}", self.difference)?;
        }
        f.write_str(if self.is_healed {
            " (healed)"
        } else {
            " (not healed)"
        })
    }
}
