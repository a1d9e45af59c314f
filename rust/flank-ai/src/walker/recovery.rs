//! What a walker does when he makes no headway: he tries round, then plans without the spot, then gives up.

use flank_core::{Clock, Invalid, limits};
use flank_world::{Ways, check_point};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// He gives up after this many setbacks with no real progress between them.
const TRIES: u8 = 6;
/// Real progress is to have this many metres less to go than at any setback before.
const PROGRESS: f32 = 3.0;
/// Setbacks within this many of his radii are at the same obstacle.
const SAME_PLACE: f32 = 6.0;
const SIDESTEPS: u8 = 2;
const SIDESTEP_SECONDS: f32 = 0.7;
/// The most spots that he avoids. The oldest makes room.
const AVOIDED: usize = 4;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Recovery {
    /// Where the latest setback was, and how many there have been there.
    place: Vec3,
    count: u8,
    tries: u8,
    /// The least way that was left at a setback.
    least_left: Option<f32>,
    /// Where he steps aside to, and until when.
    sidestep: Option<(Vec3, u64)>,
    pub avoided: Vec<Vec3>,
}

/// Where and how a walker is held up.
pub(super) struct Setback {
    pub feet: Vec3,
    pub heading: Vec3,
    /// The metres that he still has to go.
    pub left: f32,
    /// The end of the link or the ride that he could not make, if it was one.
    pub link: Option<Vec3>,
}

impl Recovery {
    /// Chooses what to try next. Says whether anything is left to try.
    pub fn answer(&mut self, setback: Setback, ways: &Ways, clock: Clock) -> bool {
        let Setback {
            feet,
            heading,
            left,
            link,
        } = setback;
        let radius = ways.agent().radius();
        if self.least_left.is_none_or(|least| left < least - PROGRESS) {
            (self.least_left, self.tries) = (Some(left), 0);
        }
        if !self.is_near(feet, ways) {
            self.count = 0;
        }
        self.place = feet;
        (self.count, self.tries) = (self.count.saturating_add(1), self.tries.saturating_add(1));

        let right = heading.cross(Vec3::Y) * if self.count % 2 == 1 { 1.0 } else { -1.0 };
        let sides = [right, -right].map(|side| feet + (side * 2.4 - heading * 0.5) * radius);
        let beside = sides
            .into_iter()
            .find(|beside| ways.is_straight(feet, *beside));
        match beside.filter(|_| self.count <= SIDESTEPS && link.is_none()) {
            Some(beside) => self.sidestep = Some((beside, clock.after(SIDESTEP_SECONDS))),
            None => {
                if self.avoided.len() == AVOIDED {
                    self.avoided.remove(0);
                }
                self.avoided
                    .push(link.unwrap_or_else(|| ways.spot_ahead(feet, heading)));
            }
        }
        self.tries <= TRIES
    }

    /// Whether he is still at the obstacle of his latest setback.
    pub fn is_near(&self, feet: Vec3, ways: &Ways) -> bool {
        self.count > 0 && self.place.distance(feet) <= ways.agent().radius() * SAME_PLACE
    }

    /// Where he is stepping aside to, until he is there.
    pub fn sidestep(&mut self, feet: Vec3, stride: f32, clock: Clock) -> Option<Vec3> {
        let is_over = |(place, until): &mut (Vec3, u64)| {
            clock.tick >= *until || place.with_y(feet.y).distance(feet) <= stride
        };
        self.sidestep.take_if(is_over);
        self.sidestep.map(|(place, _)| place)
    }

    pub fn check_stored(&self) -> Result<(), Invalid> {
        limits::count(
            "the number of avoided spots",
            self.avoided.len(),
            0..=AVOIDED,
        )?;
        let places = self
            .avoided
            .iter()
            .chain(self.sidestep.iter().map(|(place, _)| place));
        places
            .chain([&self.place])
            .try_for_each(|place| check_point("a spot", *place))
    }
}
