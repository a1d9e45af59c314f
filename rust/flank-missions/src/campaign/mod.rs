//! A campaign is a graph of missions. It is plain data beside the simulation, which it briefs before each mission and hears from after.

mod modes;
mod progress;

use flank_core::limits::SECONDS;
use flank_core::{Invalid, Name, Validate};
use flank_world::tuning::{Any, Sound};

use crate::Difficulty;

pub use modes::{Mode, week_of};
pub use progress::{Briefing, Played, Progress};

flank_world::tuning! {
    /// A way on from a mission.
    Branch {
        /// The mission that it leads to. With `None` it ends the campaign.
        to: Option<Name> = None, Sound;
        /// The flag that opens it. With `None` it is always open.
        flag: Option<Name> = None, Sound;
        /// What that flag must be at least.
        flag_value: i64 = 1, Any;
    }
}

flank_world::tuning! {
    /// One mission of a campaign.
    Chapter {
        /// What branches and saves call it.
        name: Name = Name::fixed("mission"), Sound;
        /// The first of these that is open is taken. When none is, the next mission of the list follows.
        branches: Vec<Branch> = Vec::new(), Sound;
    }
}

flank_world::tuning! {
    /// The missions of a campaign, what carries over between them, and the ways to play it.
    Campaign {
        /// What saves call it.
        name: Name = Name::fixed("campaign"), Sound;
        /// The first is where it begins.
        missions: Vec<Chapter> = Vec::new(), Sound;
        /// The flags that last from one mission to the next, beside those that branches name.
        flags: Vec<Name> = Vec::new(), Sound;
        /// Whether weapons, rounds, charges and items carry over.
        carries_inventory: bool = true, Any;
        /// Whether health does. Everyone begins a mission with at least half.
        carries_health: bool = true, Any;
        /// Whether a companion who has died stays out of later missions.
        carries_party: bool = true, Any;
        /// From the easiest to the hardest. A run begins with the one in the middle.
        difficulties: Vec<Difficulty> = Vec::new(), Sound;
        /// The deck that a run's modifiers are drawn from.
        modifiers: Vec<Difficulty> = Vec::new(), Sound;
        /// The time in which a marathon must be done. With 0 there is no limit.
        marathon_seconds: f32 = 0.0, SECONDS;
        /// Where endurance is played. With `None` that is the last mission.
        endurance_mission: Option<Name> = None, Sound;
        /// How many missions a week's slate has.
        weekly_missions: u32 = 2, 1..=256;
        /// How many modifiers it has.
        weekly_modifiers: u32 = 2, 0..=256;
    }
}

/// Why a campaign cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CampaignError {
    /// A value is out of bounds.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// It has no missions.
    #[error("the campaign has no missions")]
    Empty,
    /// Two missions, difficulties or modifiers have one name.
    #[error("the campaign has two {0} that are named {1:?}")]
    Twice(&'static str, String),
    /// Something names a mission, a difficulty or a modifier that it does not have.
    #[error("{0} names the {1} {2:?}, which the campaign does not have")]
    Unknown(String, &'static str, String),
    /// These missions lead round in a circle.
    #[error("the missions make a cycle: {}", .0.join(" > "))]
    Cycle(Vec<String>),
    /// No branch leads to a mission.
    #[error("nothing leads to the mission {0:?}")]
    Unreachable(String),
    /// A save is of another campaign.
    #[error("the save is of the campaign {0:?}, and this is {1:?}")]
    Foreign(String, String),
}

fn check_distinct<'a>(
    what: &'static str,
    names: impl Iterator<Item = &'a Name>,
) -> Result<(), CampaignError> {
    let mut seen = std::collections::BTreeSet::new();
    let twice = names.into_iter().find(|name| !seen.insert(*name));
    twice.map_or(Ok(()), |name| {
        Err(CampaignError::Twice(what, name.to_string()))
    })
}

impl Campaign {
    /// The place of a mission in the list.
    pub fn place_of(&self, mission: &Name) -> Option<usize> {
        self.missions.iter().position(|it| it.name == *mission)
    }

    /// The difficulty that a run begins with.
    pub fn usual_difficulty(&self) -> Option<Name> {
        let middle = self.difficulties.len().saturating_sub(1) / 2;
        Some(self.difficulties.get(middle)?.name.clone())
    }

    fn require(&self, user: impl ToString, mission: &Name) -> Result<usize, CampaignError> {
        self.place_of(mission)
            .ok_or_else(|| CampaignError::Unknown(user.to_string(), "mission", mission.to_string()))
    }

    /// Says what keeps it from being played: a cycle, a branch that leads nowhere, or a mission that nothing leads to.
    pub fn check(&self) -> Result<(), CampaignError> {
        self.validate()?;
        check_distinct("missions", self.missions.iter().map(|it| &it.name))?;
        check_distinct("difficulties", self.difficulties.iter().map(|it| &it.name))?;
        check_distinct("modifiers", self.modifiers.iter().map(|it| &it.name))?;
        for mission in &self.missions {
            for to in mission.branches.iter().filter_map(|it| it.to.as_ref()) {
                self.require(format!("a branch of {:?}", mission.name.as_str()), to)?;
            }
        }
        if let Some(mission) = &self.endurance_mission {
            self.require("endurance_mission", mission)?;
        }
        let order = self.in_order()?;
        match (0..self.missions.len()).find(|at| !order.contains(at)) {
            Some(at) => Err(CampaignError::Unreachable(
                self.missions[at].name.to_string(),
            )),
            None => Ok(()),
        }
    }

    /// The missions that can follow one.
    pub fn ways_on(&self, at: usize) -> Vec<usize> {
        let mut ways = Vec::new();
        for branch in &self.missions[at].branches {
            ways.extend(branch.to.as_ref().and_then(|to| self.place_of(to)));
            if branch.flag.is_none() {
                return ways;
            }
        }
        ways.extend(Some(at + 1).filter(|next| *next < self.missions.len()));
        ways
    }

    /// The mission that follows one, by the values of the flags.
    fn after(&self, at: usize, flag: impl Fn(&Name) -> i64) -> Option<Name> {
        let is_open = |it: &&Branch| {
            it.flag
                .as_ref()
                .is_none_or(|name| flag(name) >= it.flag_value)
        };
        match self.missions[at].branches.iter().find(is_open) {
            Some(branch) => branch.to.clone(),
            None => Some(self.missions.get(at + 1)?.name.clone()),
        }
    }

    /// Each mission that can be reached, before all that can follow it.
    fn in_order(&self) -> Result<Vec<usize>, CampaignError> {
        if self.missions.is_empty() {
            return Err(CampaignError::Empty);
        }
        let mut order = Vec::new();
        self.visit(0, &mut Vec::new(), &mut order)?;
        order.reverse();
        Ok(order)
    }

    fn visit(
        &self,
        at: usize,
        trail: &mut Vec<usize>,
        done: &mut Vec<usize>,
    ) -> Result<(), CampaignError> {
        if let Some(first) = trail.iter().position(|other| *other == at) {
            let cycle = trail[first..].iter().chain([&at]);
            return Err(CampaignError::Cycle(
                cycle
                    .map(|at| self.missions[*at].name.to_string())
                    .collect(),
            ));
        }
        if !done.contains(&at) {
            let mut ways = self.ways_on(at);
            // The order is reversed in the end, and should then be that of the list wherever it can.
            ways.sort_by_key(|next| std::cmp::Reverse(*next));
            trail.push(at);
            ways.into_iter()
                .try_for_each(|next| self.visit(next, trail, done))?;
            done.extend(trail.pop());
        }
        Ok(())
    }

    /// Each flag that lasts from one mission to the next.
    fn lasting_flags(&self) -> impl Iterator<Item = &Name> {
        let branches = self.missions.iter().flat_map(|it| &it.branches);
        branches
            .filter_map(|it| it.flag.as_ref())
            .chain(&self.flags)
    }
}
