//! What must hold, and how a failure is told.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Invariant {
    NoPanic,
    InBounds,
    OutOfWalls,
    NoLeaps,
    Walkers,
    Health,
    Rounds,
    DeadAreStill,
    Saves,
    Replays,
    Connections,
    Agreement,
    Stock,
}

impl Invariant {
    fn rule(self) -> &'static str {
        match self {
            Self::NoPanic => "nothing panics",
            Self::InBounds => "everyone stays in the level",
            Self::OutOfWalls => "nobody is inside a wall",
            Self::NoLeaps => "nobody leaps across the level",
            Self::Walkers => "a walker arrives or says why not",
            Self::Health => "health is lost only to damage",
            Self::Rounds => "rounds leave a magazine only in shots",
            Self::DeadAreStill => "the dead do not shoot",
            Self::Saves => "a save plays on as the original does",
            Self::Replays => "a replay ends as the match did, and its track shows the same",
            Self::Connections => "nobody is dropped without cause",
            Self::Agreement => "every peer comes to the host's state",
            Self::Stock => "nobody has more than they gathered",
        }
    }

    pub fn broken(self, detail: impl fmt::Display) -> Verdict {
        Err(Failure {
            invariant: self,
            tick: None,
            detail: detail.to_string(),
        })
    }

    pub fn check(self, holds: bool, detail: impl FnOnce() -> String) -> Verdict {
        if holds { Ok(()) } else { self.broken(detail()) }
    }
}

#[derive(Debug)]
pub struct Failure {
    pub invariant: Invariant,
    tick: Option<u64>,
    detail: String,
}

pub type Verdict = Result<(), Failure>;

impl Failure {
    /// Counted from the start of the match, whatever was restored since.
    pub fn at(self, tick: u64) -> Self {
        Self {
            tick: Some(tick),
            ..self
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "\"{}\" does not hold", self.invariant.rule())?;
        if let Some(tick) = self.tick {
            write!(formatter, " at tick {tick}")?;
        }
        write!(formatter, ": {}", self.detail)
    }
}
