//! The rulesets that come with Flank.

use flank_combat::Gadget;
use flank_core::{Checked, Name};

use super::{Objective, Reward, RewardKind, Ruleset};

fn with_streaks() -> Ruleset {
    let reward = |kind, kills, seconds| Reward {
        kind,
        kills,
        seconds,
        gadget: None,
    };
    Ruleset {
        rewards: vec![
            reward(RewardKind::Radar, 3, 20.0),
            reward(RewardKind::SupplyDrop, 5, 60.0),
            reward(RewardKind::AirStrike, 7, 20.0),
        ],
        ..Ruleset::default()
    }
}

fn one_life() -> Ruleset {
    Ruleset {
        lives: 1,
        score_limit: 0,
        points_per_kill: 0,
        overtime_seconds: 0.0,
        rounds_to_win: 4,
        swap_rounds: 3,
        work_seconds: 5.0,
        ..Ruleset::default()
    }
}

fn siege() -> Ruleset {
    Ruleset {
        team_size: 5,
        setup_seconds: 60.0,
        round_seconds: 180.0,
        keeps_progress: true,
        has_operators: true,
        setup_gadget: Gadget::preset("drone").and_then(|drone| Checked::new(drone).ok()),
        ..one_life()
    }
}

macro_rules! presets {
    ($($name:ident: $base:ident $objective:ident { $($field:ident: $value:expr),* })+) => {
        impl Ruleset {
            /// The names of the presets.
            pub const PRESETS: &[&str] = &[$(stringify!($name)),+];

            /// The preset of this name. It has no loadouts, so its players keep the weapons of their tuning.
            pub fn preset(name: &str) -> Option<Self> {
                match name {
                    $(stringify!($name) => Some(Self {
                        name: Name::fixed(stringify!($name)),
                        objective: Objective::$objective,
                        $($field: $value,)*
                        ..$base()
                    }),)+
                    _ => None,
                }
            }
        }
    };
}

presets! {
    free_for_all: with_streaks Kills { team_count: 0, team_size: 8, score_limit: 20 }
    team_deathmatch: with_streaks Kills {}
    kill_confirmed: with_streaks Tags { score_limit: 40, points_per_kill: 0 }
    domination: with_streaks Points { score_limit: 200, points_per_kill: 0 }
    hardpoint: with_streaks Hill { score_limit: 150, points_per_kill: 0, payout_seconds: 1.0 }
    search_and_destroy: one_life Bomb { setup_seconds: 3.0, round_seconds: 120.0 }
    siege_bomb: siege Bomb {}
    siege_hostage: siege Hostage {}
    siege_area: siege Area { work_seconds: 10.0 }
    siege_ranked: siege Bomb { rounds_to_win: 5, swap_rounds: 4, friendly_fire: true }
    spies_and_mercs: one_life Terminals { team_size: 2, lives: 0, respawn_seconds: 15.0, rounds_to_win: 2, swap_rounds: 1, round_seconds: 180.0, score_limit: 2, work_seconds: 30.0, keeps_progress: true, is_night: true }
    horde: one_life Waves { team_count: 1, team_size: 4, rounds_to_win: 1, swap_rounds: 0, round_seconds: 0.0, break_seconds: 12.0, points_per_kill: 1 }
}
