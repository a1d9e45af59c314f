//! The places that matches are played over.

use flank_core::{Invalid, Name};
use flank_sim::{CustomFixture, register};
use flank_world::tuning::{METRES, Rule, Sound};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// What a site or a goal is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GoalKind {
    /// A point that is captured, and then kept.
    #[default]
    Point,
    /// One of the stops of a zone that moves.
    Hill,
    /// Where a bomb can be planted.
    Bomb,
    /// Where the hostage is.
    Hostage,
    /// Where the hostage is safe.
    Exit,
    /// An area to secure.
    Area,
    /// A terminal to hack.
    Terminal,
    /// What a kill leaves. It is never a site.
    Tag,
    /// A crate of supplies. It is never a site.
    Supply,
}

struct Placed;

impl Rule<GoalKind> for Placed {
    fn check(&self, field: &str, kind: &GoalKind) -> Result<(), Invalid> {
        match kind {
            GoalKind::Tag | GoalKind::Supply => Err(Invalid::new(
                field,
                format!("{kind:?}"),
                "one that a level can have",
            )),
            _ => Ok(()),
        }
    }
}

flank_world::tuning! {
    /// An upright cylinder that an objective is about.
    Site {
        /// What it is for.
        kind: GoalKind = GoalKind::Point, Placed;
        /// What players call it. Sites are taken in the order of their labels.
        label: Name = Name::fixed("A"), Sound;
        /// The middle of its floor.
        position: Vec3 = Vec3::ZERO, Sound;
        /// Its size.
        radius: f32 = 4.0, METRES;
        /// How far it reaches up.
        height: f32 = 2.5, METRES;
    }
}

impl CustomFixture for Site {
    const NAME: &'static str = "site";
}

register!(fixture Site);
