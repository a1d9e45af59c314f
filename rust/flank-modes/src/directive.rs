//! What can be asked of a match, and what it reports.

use flank_core::{Checked, Name, Value};
use flank_sim::net::PeerId;
use flank_sim::{
    ActorDefinition, Audience, Command, CustomEvent, Kernel, PlayerId, Plugin, register,
};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{Matches, Picks, Player, RewardKind, Ruleset, Skill};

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
    /// As [`Seat::Any`], or in none when every team is full.
    AnyOrSpectator,
}

/// What a player can ask for. A client sends one with [`Client::ask`](flank_sim::net::Client::ask).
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

/// What some [`MatchEvent`] is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MatchEventKind {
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
pub struct MatchEvent {
    /// What it is of.
    pub kind: MatchEventKind,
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

impl MatchEventKind {
    pub(crate) fn event(self) -> MatchEvent {
        MatchEvent {
            kind: self,
            what: None,
            label: None,
            player: None,
            other: None,
            team: None,
            position: Vec3::ZERO,
        }
    }

    pub(crate) fn of(self, player: &Player) -> MatchEvent {
        MatchEvent {
            player: Some(player.id),
            team: player.team,
            ..self.event()
        }
    }
}

impl From<Directive> for Command {
    fn from(directive: Directive) -> Self {
        Self::for_plugin::<Matches>(directive)
    }
}

impl flank_sim::net::Request for Request {
    const PLUGIN: &'static str = Matches::NAME;
}

impl MatchEvent {
    /// Where an enemy has spawned, or stands with a radar, is not for everyone to know.
    fn has_secret_place(&self) -> bool {
        let is_radar =
            self.kind == MatchEventKind::RewardUsed && self.label == Some(RewardKind::Radar.name());
        self.kind == MatchEventKind::Spawned || is_radar
    }
}

impl CustomEvent for MatchEvent {
    const NAME: &'static str = "match";

    fn audience(&self, _: &Kernel) -> Audience<'_> {
        if self.has_secret_place() {
            Audience::Nobody
        } else {
            Audience::Usual
        }
    }

    fn redacted(&self, _: &Kernel) -> Option<Self> {
        self.has_secret_place().then(|| Self {
            position: Vec3::ZERO,
            ..self.clone()
        })
    }

    fn is_lasting(&self) -> bool {
        true
    }
}

register!(event MatchEvent);
