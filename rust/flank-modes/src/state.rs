//! How a match stands.

use flank_core::check_slots;
use flank_core::{Invalid, Key, Name, Value, limits};
use flank_sim::net::PeerId;
use flank_sim::{PlayerId, Side, Support};
use flank_world::check_point;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Picks, RewardKind, Ruleset, Skill};
use crate::GoalKind;

/// Where a match is in its flow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Phase {
    /// For the first player.
    #[default]
    Waiting,
    /// For the others. Nobody has an actor yet.
    WarmUp,
    /// A round has begun, and nobody can be hurt.
    Setup,
    /// The round itself.
    Play,
    /// Between rounds. Everyone is frozen.
    Break,
    /// For good. Everyone is frozen.
    Over,
}

/// Who is behind a player.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PlayerKind {
    /// A person.
    #[default]
    Human,
    /// A bot in a person's seat.
    Bot,
    /// One of a wave.
    Invader,
    /// The hostage.
    Hostage,
}

/// Someone in a match. They outlast their lives, and their connection.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Player {
    /// What tells them from the others.
    pub id: PlayerId,
    /// Their own text, of up to 64 bytes.
    pub name: String,
    /// Who is behind them.
    pub kind: PlayerKind,
    /// The peer that drives their actor.
    pub peer: Option<PeerId>,
    /// A spectator and the hostage have none.
    pub team: Option<i32>,
    /// A person who has left stays in the list, with their score.
    pub has_left: bool,
    /// Of enemies.
    pub kills: u32,
    /// In the whole match.
    pub deaths: u32,
    /// 100 for a kill, and more for objectives.
    pub points: i32,
    /// The kills of this life.
    pub streak: u32,
    /// What they have earned and not used, oldest first.
    pub rewards: Vec<RewardKind>,
    /// The tick at which they begin their next life.
    pub respawn: Option<u64>,
    /// The loadout that they asked for.
    pub choice: Option<Name>,
    /// Their own loadout, which counts before that.
    pub picks: Option<Picks>,
    /// The loadout of their latest life.
    pub loadout: Option<Name>,
    /// How far their torch shines.
    pub torch_range: f32,
    /// Whether they have asked to give up.
    pub wants_out: bool,
    pub(crate) skill: Skill,
    /// The lives that they have lost in this round or wave.
    pub(crate) spent: u32,
    pub(crate) key: Option<Key>,
}

impl Player {
    /// The key of their actor, from their first life on.
    pub fn actor(&self) -> Option<&Key> {
        self.key.as_ref()
    }

    /// Whether they are a person or a bot who is in a team now.
    pub fn is_seated(&self) -> bool {
        self.team.is_some()
            && !self.has_left
            && matches!(self.kind, PlayerKind::Human | PlayerKind::Bot)
    }
}

/// A team's standing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Team {
    /// In this round.
    pub score: i32,
    /// The rounds that it has won.
    pub wins: u32,
    /// The tick at which its radar goes off.
    pub radar_until: u64,
}

/// A site in play, a tag or a crate.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Goal {
    /// What tells it from the others of the match.
    pub id: u64,
    /// What it is.
    pub kind: GoalKind,
    /// A site's label.
    pub label: Option<Name>,
    /// The middle of its floor.
    pub position: Vec3,
    /// Its size.
    pub radius: f32,
    /// How far it reaches up.
    pub height: f32,
    /// Whether it counts now. A hill that is not the present one does not, nor a terminal that was hacked.
    pub is_active: bool,
    /// Who has it: the holder of a point or the hill, the planter of a bomb, the team of a tag's fallen.
    pub owner: Option<i32>,
    /// The team whose work `progress` is.
    pub claimant: Option<i32>,
    /// From 0 to 1.
    pub progress: f32,
    /// Whether enemies are in it together.
    pub is_contested: bool,
    /// Who is at work on it, or leads the hostage.
    pub worker: Option<PlayerId>,
    /// The tick at which a tag or a crate is gone, or the hill moves.
    pub until: Option<u64>,
    /// Who has had their share of a crate.
    pub(crate) served: Vec<PlayerId>,
    /// The floor that a tag, a crate or a planted bomb rides.
    #[serde(default)]
    pub(crate) support: Option<Support>,
}

impl Goal {
    /// Whether it is a thing that lies on the floor, and not a place.
    pub(crate) fn is_loose(&self) -> bool {
        matches!(self.kind, GoalKind::Tag | GoalKind::Supply)
            || (self.kind == GoalKind::Bomb && self.owner.is_some())
    }

    /// Whether someone who stands at a place is in it.
    pub fn contains(&self, feet: Vec3) -> bool {
        flank_missions::is_in_cylinder(self.position, self.radius, [0.6, self.height], feet)
    }
}

/// A state of a ruleset's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Interlude {
    /// What the ruleset calls it.
    pub name: Name,
    /// The tick at which it ends.
    pub until: u64,
    /// Whether everyone is frozen in it.
    pub freezes: bool,
}

/// How a round or a match ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// `None` for a draw. Waves win as team 1.
    pub winner: Option<i32>,
    /// `score`, `time`, `overtime`, `eliminated`, `exploded`, `defused`, `rescued`, `hostage-killed`, `secured`,
    /// `hacked`, `survived`, `rounds`, `forfeit`, `abandoned`, or a game's own word.
    pub reason: Name,
}

/// A match, as every player may know it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatchState {
    /// Where it is in its flow.
    pub phase: Phase,
    /// The tick at which that phase ends, or a planted bomb goes off.
    pub until: Option<u64>,
    /// Whether a tie is being broken.
    pub is_overtime: bool,
    /// The state of the ruleset's own that it is in.
    pub interlude: Option<Interlude>,
    /// From 1.
    pub round: u32,
    /// The team that attacks.
    pub attackers: i32,
    /// The latest wave, from 1.
    pub wave: u32,
    /// Those of it who have yet to fall.
    pub invaders_left: u32,
    /// The tick at which the next wave comes.
    pub next_wave: Option<u64>,
    /// By their numbers.
    pub teams: Vec<Team>,
    /// In the order of joining.
    pub players: Vec<Player>,
    /// What the round is about.
    pub goals: Vec<Goal>,
    /// The ruleset's slots.
    pub slots: Vec<(Name, Value)>,
    /// Of the latest round, or once it is over of the match.
    pub outcome: Option<Outcome>,
}

impl MatchState {
    /// The most goals, and the most players with spectators and those who have left.
    pub(crate) const ROOM: usize = 256;

    /// A player.
    pub fn player(&self, id: PlayerId) -> Option<&Player> {
        self.players.iter().find(|player| player.id == id)
    }

    /// The player of an actor.
    pub fn player_of(&self, actor: &Key) -> Option<&Player> {
        self.players
            .iter()
            .find(|player| player.actor() == Some(actor))
    }

    /// A team.
    pub fn team(&self, team: i32) -> Option<&Team> {
        self.teams.get(usize::try_from(team).ok()?)
    }

    /// The part that a team has now. With more than two teams, none has one.
    pub fn side(&self, team: i32) -> Side {
        match () {
            () if self.teams.len() != 2 => Side::Any,
            () if team == self.attackers => Side::Attack,
            () => Side::Defence,
        }
    }

    /// The part that a team chooses loadouts for: in a break, that of the next round.
    #[doc(hidden)]
    pub fn next_side(&self, rules: &super::Ruleset, team: i32) -> Side {
        let swaps =
            self.phase == Phase::Break && rules.attackers_after(self.round) != self.attackers;
        self.side(if swaps { 1 - team } else { team })
    }

    /// Whether people can be hurt, and objectives played.
    pub fn is_live(&self) -> bool {
        self.phase == Phase::Play && self.interlude.as_ref().is_none_or(|state| !state.freezes)
    }

    /// The tick that a clock on screen counts down to.
    pub fn deadline(&self) -> Option<u64> {
        self.interlude
            .as_ref()
            .map(|state| state.until)
            .or(self.next_wave)
            .or(self.until)
    }

    /// Checks one that came from a file or a packet.
    pub(crate) fn check_stored(&self) -> Result<(), Invalid> {
        limits::count(
            "the number of teams",
            self.teams.len(),
            2..=Ruleset::SEATS as usize,
        )?;
        limits::count("the number of players", self.players.len(), 0..=Self::ROOM)?;
        limits::count("the number of goals", self.goals.len(), 0..=Self::ROOM)?;
        limits::range("attackers", self.attackers, 0..=1)?;
        limits::range("round", self.round.max(self.wave), 0..=1_000_000)?;
        check_slots(&self.slots)?;
        for player in &self.players {
            limits::range(
                "team",
                player.team.unwrap_or(0),
                0..=self.teams.len() as i32 - 1,
            )?;
            limits::count("the length of a name", player.name.len(), 0..=64)?;
            limits::list("rewards", &player.rewards)?;
        }
        self.goals.iter().try_for_each(|goal| {
            limits::range("radius", goal.radius, 0.0..=1000.0)?;
            goal.support.iter().try_for_each(Support::check_stored)?;
            check_point("position", goal.position)
        })
    }
}
