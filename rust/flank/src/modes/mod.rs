//! Whole matches: rulesets, players, bots, loadouts and rewards.
//!
//! A level needs [`SpawnPoint`]s, and the [`Site`]s of its objective, as [fixtures](crate::Fixture).
//! [`Directive::Start`] opens a match, and [`Sim::contest`](crate::Sim::contest) says how it stands.

mod contest;
mod loadout;
mod playlist;
mod presets;
mod ruleset;

pub use contest::{Contest, Goal, Interlude, Outcome, Phase, Player, PlayerKind, Team};
pub use flank_combat::{GoalKind, Side, Site, SpawnPoint};
pub use loadout::{Loadout, Perk, Picks};
pub use playlist::Playlist;
pub use ruleset::{Objective, Reward, RewardKind, Ruleset, Skill};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::net::PeerId;
use crate::{ActorDefinition, Checked, Name, Value};

/// What tells a player from the others. Those of people are positive, and the match numbers the rest from -1 down.
pub type PlayerId = i64;

/// Where a newcomer wants to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Seat {
    /// In the team with the fewest people.
    #[default]
    Any,
    /// In this team.
    Team(i32),
    /// In none.
    Spectator,
}

/// What a player can ask for. A client sends one with [`Client::ask`](crate::net::Client::ask).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Request {
    /// The loadout or operator of this name, from their next life on.
    Loadout(Name),
    /// A loadout of their own, likewise.
    Picks(Picks),
    /// To use their oldest reward, where they look.
    Reward,
    /// To give up. A team does so once all its people have asked.
    Forfeit,
    /// To change seats. They cannot while they are alive in a round that has a limit of lives.
    Seat(Seat),
}

/// A change to the match from outside, or from a ruleset's hooks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Directive {
    /// Opens a match, whose players are made from this tuning. The people of the last one stay.
    Start(Checked<Ruleset>, Checked<ActorDefinition>),
    /// Takes the match and its actors away.
    Stop,
    /// Ends the wait and the warm-up.
    Begin,
    /// Adds a person, with a name and the peer that drives them. One who has left gets their score back.
    Join(PlayerId, String, Option<PeerId>, Seat),
    /// Adds a bot.
    AddBot(Seat, Skill),
    /// Takes a person or a bot out.
    Leave(PlayerId),
    /// Gives a player, as they are, to a person at a peer, or with `None` to a bot.
    HandOver(PlayerId, Option<PeerId>),
    /// Carries out what a player asks for.
    Ask(PlayerId, Request),
    /// Adds to a team's score.
    AddScore(i32, i32),
    /// Adds to a player's own points.
    AddPoints(PlayerId, i32),
    /// Gives a player the loadout of this name at once, and for their later lives.
    Equip(PlayerId, Name),
    /// Sets one of the ruleset's slots.
    SetSlot(Name, Value),
    /// Enters a state of the ruleset's own for some seconds, in which the clock stands. With `true` everyone is frozen.
    EnterState(Name, f32, bool),
    /// Ends the round, with a winning team or none, for a reason.
    EndRound(Option<i32>, Name),
    /// Ends the whole match likewise.
    End(Option<i32>, Name),
    /// Gives a player another name.
    Rename(PlayerId, String),
}

/// What some [`News`] is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum NewsKind {
    /// Another phase, or with a `label` another state of the ruleset's own, has begun.
    PhaseChanged,
    /// `player` joined.
    Joined,
    /// `player` left.
    Left,
    /// `player` began a life.
    Spawned,
    /// `player` died, by the hand of `other` if by anyone's. `label` is the weapon, and `what` may be `headshot`.
    Killed,
    /// `what` happened at the goal `label`, for `team` and by `player`: `captured`, `moved`, `confirmed`, `denied`,
    /// `planted`, `defused`, `exploded`, `escorted`, `rescued`, `secured`, `hacked`, `wave`, `cleared` or `supplied`.
    Objective,
    /// `player` earned the reward `label`.
    RewardEarned,
    /// `player` used the reward `label`.
    RewardUsed,
    /// `team` won a round, or nobody did, because of `what`.
    RoundEnded,
    /// `team` won the match, or nobody did, because of `what`.
    Ended,
    /// What a distant `player` asked for was refused, because of `what`.
    Refused,
}

/// Something that happened in a match. Its kind says which other fields count.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct News {
    /// What it is of.
    pub kind: NewsKind,
    /// A word.
    pub what: Option<Name>,
    /// A name.
    pub label: Option<Name>,
    /// A player.
    pub player: Option<PlayerId>,
    /// Another.
    pub other: Option<PlayerId>,
    /// A team.
    pub team: Option<i32>,
    /// A place.
    pub position: Vec3,
}

impl NewsKind {
    pub(crate) fn news(self) -> News {
        News {
            kind: self,
            what: None,
            label: None,
            player: None,
            other: None,
            team: None,
            position: Vec3::ZERO,
        }
    }

    pub(crate) fn of(self, player: &Player) -> News {
        News {
            player: Some(player.id),
            team: player.team,
            ..self.news()
        }
    }
}

impl From<Directive> for crate::Command {
    fn from(directive: Directive) -> Self {
        Self::Match(directive)
    }
}
