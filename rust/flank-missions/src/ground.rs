//! Who has a piece of ground. Objectives and the rulesets of matches both go by these rules.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// Work that has got this far is done. It absorbs the rounding of a sum of ticks.
pub const DONE: f32 = 1.0 - 1e-4;

/// Whether feet are in an upright cylinder, which reaches so far below and above its middle.
#[inline]
pub fn is_in_cylinder(middle: Vec3, radius: f32, [below, above]: [f32; 2], feet: Vec3) -> bool {
    feet.xz().distance_squared(middle.xz()) <= radius * radius
        && (-below..=above).contains(&(feet.y - middle.y))
}

/// Who stands in an area.
#[derive(Clone, Copy, Debug, Default)]
pub struct Occupancy {
    /// The team that has it alone, and how many of that are there.
    pub holders: Option<(i32, usize)>,
    /// Whether several teams are in it.
    pub is_contested: bool,
}

impl Occupancy {
    /// From the team of each who stands in it.
    pub fn of(teams: impl Iterator<Item = i32>) -> Self {
        let mut holders: Option<(i32, usize)> = None;
        for team in teams {
            let (first, count) = holders.get_or_insert((team, 0));
            *count += 1;
            if *first != team {
                return Self {
                    holders: None,
                    is_contested: true,
                };
            }
        }
        Self {
            holders,
            is_contested: false,
        }
    }
}

/// How far a team has got with taking an area.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    /// Who has it.
    pub owner: Option<i32>,
    /// The team whose work `progress` is.
    pub claimant: Option<i32>,
    /// From 0 to 1.
    pub progress: f32,
}

impl Claim {
    /// One tick, in which one player does `pace` of the work. A second and a third each add half. Another team's work has to be undone first.
    /// Says whether the area has changed hands.
    pub fn step(&mut self, occupancy: Occupancy, pace: f32, keeps_progress: bool) -> bool {
        let work = occupancy.holders.map_or(pace, |(_, count)| {
            pace * (1.0 + 0.5 * (count.min(3) - 1) as f32)
        });
        match occupancy.holders.map(|(team, _)| team) {
            Some(team)
                if self.owner != Some(team)
                    && self.claimant.is_none_or(|claimant| claimant == team) =>
            {
                (self.claimant, self.progress) = (Some(team), self.progress + work);
            }
            None if occupancy.is_contested || keeps_progress => {}
            _ => self.progress = (self.progress - work).max(0.0),
        }
        self.claimant = self.claimant.filter(|_| self.progress > 0.0);
        let is_taken = self.progress >= DONE;
        if is_taken {
            (self.owner, self.progress) = (self.claimant.take(), 0.0);
        }
        is_taken
    }
}
