//! The rules of a match, as data.

use flank_combat::Gadget;
use flank_combat_ai::WaveEntry;
use flank_core::limits::{self, SECONDS};
use flank_core::{Checked, Invalid, Name, Validate, Value, check_fields, check_slots};
use flank_world::tuning::{Any, Rule, Sound};
use serde::{Deserialize, Serialize};

use super::Loadout;
use crate::GoalKind;

/// What a round is won by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Objective {
    /// Kills alone, or whatever hooks give points for.
    #[default]
    Kills,
    /// A kill leaves a tag. An enemy of the fallen scores it, and a friend denies it.
    Tags,
    /// Points are captured, and pay for as long as they are owned.
    Points,
    /// One zone moves on a timer, and pays the team that has it alone.
    Hill,
    /// Attackers plant a bomb, and defenders defuse it.
    Bomb,
    /// Attackers free a hostage and lead him to an exit.
    Hostage,
    /// Attackers hold an area with no defender in it.
    Area,
    /// Attackers hack terminals.
    Terminals,
    /// One team outlasts waves.
    Waves,
    /// Attackers do the objectives that the level has for team 0, and lose when one of those fails.
    Level,
}

impl Objective {
    /// Whether one team attacks and the other defends.
    #[doc(hidden)]
    pub fn has_sides(self) -> bool {
        matches!(
            self,
            Self::Bomb | Self::Hostage | Self::Area | Self::Terminals | Self::Level
        )
    }

    /// The kinds of site that a level needs for it.
    pub fn sites(self) -> &'static [GoalKind] {
        match self {
            Self::Kills | Self::Tags | Self::Waves | Self::Level => &[],
            Self::Points => &[GoalKind::Point],
            Self::Hill => &[GoalKind::Hill],
            Self::Bomb => &[GoalKind::Bomb],
            Self::Hostage => &[GoalKind::Hostage, GoalKind::Exit],
            Self::Area => &[GoalKind::Area],
            Self::Terminals => &[GoalKind::Terminal],
        }
    }
}

/// How well a bot plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Skill {
    /// Slow and wide of the mark. It fires from the hip and stands still.
    Easy,
    /// It uses its sights, side-steps and throws grenades.
    #[default]
    Normal,
    /// Quick and exact.
    Hard,
}

/// What a reward does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum RewardKind {
    /// Shows the team all its enemies.
    #[default]
    Radar,
    /// Drops a crate of health, rounds and charges, for whoever gets there first.
    SupplyDrop,
    /// Drops five of a gadget in a row, from the sky.
    AirStrike,
}

impl RewardKind {
    /// Its name in news.
    pub fn name(self) -> Name {
        Name::fixed(["radar", "supply_drop", "air_strike"][self as usize])
    }
}

flank_world::tuning! {
    /// What some kills in one life earn.
    Reward {
        /// What it does.
        kind: RewardKind = RewardKind::Radar, Any;
        /// The kills.
        kills: u32 = 3, 1..=1000;
        /// How long the radar works, or the crate stays.
        seconds: f32 = 20.0, SECONDS;
        /// What a strike drops. With `None` it is a shell that goes off after 3 s.
        gadget: Option<Checked<Gadget>> = None, Sound;
    }
}

/// The rules of a match. The default is team deathmatch, and [`Ruleset::preset`] has the others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ruleset {
    /// What menus, servers and queues call it.
    pub name: Name,
    /// What a round is won by.
    pub objective: Objective,
    /// With 0, everyone is a team of their own.
    pub team_count: u32,
    /// The seats in a team, or without teams in all.
    pub team_size: u32,
    /// Whether allies can hurt each other.
    pub friendly_fire: bool,
    /// Whether bots take the seats that are empty.
    pub fills_with_bots: bool,
    /// How well those play, and waves of bots.
    pub bot_skill: Skill,
    /// From the first player to the first round.
    pub warm_up_seconds: f32,
    /// The start of each round, in which nobody is hurt, and attackers are frozen. Without sides everyone is.
    pub setup_seconds: f32,
    /// The length of a round. With 0 it has no limit.
    pub round_seconds: f32,
    /// After a tie, the time in which the first to lead wins.
    pub overtime_seconds: f32,
    /// Between rounds, and between waves.
    pub break_seconds: f32,
    /// The rounds that win the match. It has at most twice as many, less one.
    pub rounds_to_win: u32,
    /// Sides swap after each so many rounds. With 0 they never do.
    pub swap_rounds: u32,
    /// The score that wins a round, or the terminals to hack. With 0 there is none.
    pub score_limit: i32,
    /// What a kill adds to a team's score.
    pub points_per_kill: i32,
    /// What a tag, or a payout of a point or the hill, adds.
    pub points_per_goal: i32,
    /// How long the dead wait.
    pub respawn_seconds: f32,
    /// Each player's lives in a round or a wave. With 0 there is no limit.
    pub lives: u32,
    /// The time to capture a point, plant, free the hostage, secure the area or hack a terminal.
    pub work_seconds: f32,
    /// Whether work that is broken off counts toward the next try.
    pub keeps_progress: bool,
    /// The time between payouts of points and the hill.
    pub payout_seconds: f32,
    /// How long a tag lies.
    pub tag_seconds: f32,
    /// How long the hill stays.
    pub hill_seconds: f32,
    /// From planting to the blast.
    pub fuse_seconds: f32,
    /// The time to defuse.
    pub defuse_seconds: f32,
    /// The waves to outlast.
    pub waves: u32,
    /// The size of the first wave of bots against one player. Each further player adds half.
    pub first_wave: u32,
    /// What each later wave adds to that.
    pub wave_growth: u32,
    /// The share of supplies and pickups that each wave leaves.
    pub scarcity: f32,
    /// Whether only lamps and torches give light. Bots then see nobody in the dark.
    pub is_night: bool,
    /// What players choose from. With none they keep the weapons of their tuning.
    pub loadouts: Vec<Loadout>,
    /// Whether those are operators: each is in a team once, and players cannot make their own.
    pub has_operators: bool,
    /// The most that a loadout may cost.
    pub budget: u32,
    /// What a weapon costs.
    pub weapon_cost: u32,
    /// What an attachment costs.
    pub attachment_cost: u32,
    /// What each attacker throws as setup begins, such as a drone.
    pub setup_gadget: Option<Checked<Gadget>>,
    /// What streaks earn.
    pub rewards: Vec<Reward>,
    /// The state that its hooks keep, each with its value at the start of a round, which fixes its type.
    pub slots: Vec<(Name, Value)>,
    /// Whether a game's own code is called. See [`Hook::RoundStart`](crate::Hook::RoundStart) and those after it.
    pub has_hooks: bool,
    /// What the waves are made of, against one player. Each further player adds half. With none, they are bots in the defenders' loadouts.
    #[serde(default, deserialize_with = "flank_core::envelope::added")]
    pub enemies: Vec<WaveEntry>,
}

impl Default for Ruleset {
    fn default() -> Self {
        Self {
            name: Name::fixed("team_deathmatch"),
            objective: Objective::Kills,
            team_count: 2,
            team_size: 6,
            friendly_fire: false,
            fills_with_bots: true,
            bot_skill: Skill::Normal,
            warm_up_seconds: 10.0,
            setup_seconds: 0.0,
            round_seconds: 600.0,
            overtime_seconds: 60.0,
            break_seconds: 6.0,
            rounds_to_win: 1,
            swap_rounds: 0,
            score_limit: 50,
            points_per_kill: 1,
            points_per_goal: 1,
            respawn_seconds: 4.0,
            lives: 0,
            work_seconds: 8.0,
            keeps_progress: false,
            payout_seconds: 2.0,
            tag_seconds: 30.0,
            hill_seconds: 60.0,
            fuse_seconds: 45.0,
            defuse_seconds: 7.0,
            waves: 8,
            first_wave: 2,
            wave_growth: 1,
            scarcity: 0.85,
            is_night: false,
            loadouts: Vec::new(),
            has_operators: false,
            budget: 10,
            weapon_cost: 2,
            attachment_cost: 1,
            setup_gadget: None,
            rewards: Vec::new(),
            slots: Vec::new(),
            has_hooks: false,
            enemies: Vec::new(),
        }
    }
}

impl Ruleset {
    /// The most people and bots in a match.
    pub const SEATS: u32 = 128;

    /// The team that attacks once so many rounds have been played.
    pub(crate) fn attackers_after(&self, rounds: u32) -> i32 {
        let swaps = rounds
            .checked_div(self.swap_rounds)
            .filter(|_| self.objective != Objective::Waves);
        (swaps.unwrap_or(0) % 2) as i32
    }

    /// The teams that people can join, and the seats of each.
    #[doc(hidden)]
    pub fn seating(&self) -> (u32, u32) {
        match self.team_count {
            0 => (self.team_size, 1),
            count => (count, self.team_size),
        }
    }

    fn check_teams(&self) -> Result<(), Invalid> {
        let (teams, seats) = self.seating();
        limits::range("the number of seats", teams * seats, 1..=Self::SEATS)?;
        let allowed = match self.objective {
            Objective::Waves if self.team_count != 1 => "1 against waves",
            objective if objective.has_sides() && self.team_count != 2 => {
                "2 for attack and defence"
            }
            objective if objective != Objective::Waves && teams < 2 => "enough for two teams",
            _ => return Ok(()),
        };
        Err(Invalid::new("team_count", self.team_count, allowed))
    }
}

impl Validate for Ruleset {
    fn validate(&self) -> Result<(), Invalid> {
        self.name.validate("name")?;
        check_fields!(self, 0..=Self::SEATS => team_count);
        check_fields!(self, 1..=Self::SEATS => team_size);
        check_fields!(self, SECONDS => warm_up_seconds, setup_seconds, round_seconds, overtime_seconds, break_seconds, respawn_seconds);
        check_fields!(self, 0.1..=*SECONDS.end() => work_seconds, payout_seconds, tag_seconds, hill_seconds, fuse_seconds, defuse_seconds);
        check_fields!(self, 1..=1000 => rounds_to_win, waves, first_wave);
        check_fields!(self, 0..=1000 => swap_rounds, lives, wave_growth, budget, weapon_cost, attachment_cost);
        check_fields!(self, 0..=1_000_000 => score_limit, points_per_kill, points_per_goal);
        check_fields!(self, 0.0..=1.0 => scarcity);
        self.check_teams()?;
        Sound.check("enemies", &self.enemies)?;
        Sound.check("rewards", &self.rewards)?;
        Sound.check("loadouts", &self.loadouts)?;
        limits::distinct(
            "loadouts",
            self.loadouts.iter().map(|loadout| &loadout.name),
        )?;
        self.loadouts.iter().try_for_each(|loadout| {
            self.check_loadout(loadout)
                .map_err(|error| error.within(&loadout.name))
        })?;
        check_slots(&self.slots)
    }
}
