//! The parts of a walk that are not on foot: leaps, crossings, and rides on lifts.

use flank_core::Clock;
use flank_world::Passage;
use glam::Vec3;

use super::{Footing, Paths, Walk, Walker};

/// How far from the edge of a lift one rides, who is about to step off there, in radii.
const FROM_EDGE: f32 = 4.0;

/// One who hangs on a ladder or swims for this long, and comes no nearer, has had a setback.
const CROSSING_SECONDS: f32 = 4.0;

/// A link that is crossed by pressing on, and not by a leap.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Crossing {
    /// Where it ends.
    pub to: Vec3,
    /// The digest of the name of its [action](flank_world::PathLink::action).
    pub action: u64,
}

/// Where a path starts. For one on a lift that is its landing, which comes with the way to it.
/// `None` while the lift is between its ends.
pub(super) fn start_of_path(feet: Vec3, paths: &Paths) -> Option<(Vec3, Option<Passage>)> {
    let Footing::Lift(lift) = paths.support else {
        return Some((feet, None));
    };
    let Some(state) = paths
        .ways
        .lift(lift)
        .filter(|_| paths.ways.has_landings(lift))
    else {
        return Some((feet, None));
    };
    let at_far_end = state.stop?;
    let (landing, decks) = paths.ways.landing(lift, at_far_end, feet)?;
    Some((
        landing,
        Some(Passage::Alight {
            lift,
            at_far_end,
            decks,
        }),
    ))
}

impl Walker {
    /// How the next corner is reached, or the one so many after it.
    pub(super) fn passage(&self, ahead: usize) -> Option<Passage> {
        let index = self.corners.len().checked_sub(1 + ahead)?;
        let mut last_two = self.passages.iter().rev().take(2);
        last_two
            .find(|(at, _)| *at as usize == index)
            .map(|(_, passage)| *passage)
    }

    /// Where the link or the ride that he is on ends.
    pub(super) fn link_end(&self) -> Option<Vec3> {
        let ahead = usize::from(matches!(self.passage(0)?, Passage::Board { .. }));
        self.corners.iter().rev().nth(ahead).copied()
    }

    /// Where he must land, while he is leaping.
    pub fn leap(&self) -> Option<Vec3> {
        let is_leaping = self.is_leaping && self.passage(0) == Some(Passage::Leap);
        self.corners.last().copied().filter(|_| is_leaping)
    }

    /// What he climbs, vaults or swims to reach his next corner.
    pub fn crossing(&self) -> Option<Crossing> {
        let Some(Passage::Cross(action)) = self.passage(0).filter(|_| self.is_leaping) else {
            return None;
        };
        let to = *self.corners.last()?;
        Some(Crossing { to, action })
    }

    /// Whether he is getting on or off a lift, which does not wait for him.
    pub fn is_hurried(&self) -> bool {
        matches!(
            self.passage(0),
            Some(Passage::Board { .. } | Passage::Alight { .. })
        )
    }

    /// The move toward a corner, if that is not a plain walk now.
    pub(super) fn take_passage(
        &mut self,
        corner: Vec3,
        is_passed: bool,
        feet: Vec3,
        paths: &Paths,
        clock: Clock,
    ) -> Option<Walk> {
        match self.passage(0)? {
            Passage::Leap if !is_passed || paths.support == Footing::Air => {
                self.is_leaping |= paths.support != Footing::Air;
                if paths.support == Footing::Air {
                    self.wait(super::PATIENCE_SECONDS, clock);
                }
                Some(self.approach(corner, feet, paths, clock))
            }
            Passage::Cross(_) if !is_passed || paths.support == Footing::Air => {
                self.is_leaping = true;
                if paths.support == Footing::Air {
                    self.wait(CROSSING_SECONDS, clock);
                }
                Some(self.approach(corner, feet, paths, clock))
            }
            Passage::Board { lift, .. } if paths.support == Footing::Lift(lift) => None,
            Passage::Board { lift, at_far_end } => {
                let state = paths.ways.lift(lift);
                if state.is_some_and(|state| state.stop == Some(at_far_end)) {
                    return Some(self.approach(corner, feet, paths, clock));
                }
                self.wait(state.map_or(0.0, |state| state.round_seconds * 2.0), clock);
                Some(Walk::Waiting)
            }
            Passage::Alight {
                lift,
                at_far_end,
                decks,
            } if paths.support == Footing::Lift(lift) => {
                let state = paths
                    .ways
                    .lift(lift)
                    .filter(|state| state.stop != Some(at_far_end))?;
                self.wait(state.round_seconds * 2.0, clock);
                let share = if at_far_end {
                    state.progress
                } else {
                    1.0 - state.progress
                };
                let outward = (corner - decks[1]).with_y(0.0);
                let room = (outward.length() - paths.ways.agent().radius() * FROM_EDGE).max(0.0);
                let place = decks[0].lerp(decks[1], share) + outward.clamp_length_max(room);
                let is_there = place.with_y(feet.y).distance(feet) < paths.ways.agent().radius();
                Some(if is_there {
                    Walk::Waiting
                } else {
                    Walk::Toward(place)
                })
            }
            _ => None,
        }
    }
}
