//! The objects that the signals and queries of a match carry.

use flank::Kernel;
use flank::modes::{Goal, MatchEvent, Player, PlayerId};
use flank::prelude::*;
use godot::prelude::*;

use crate::bridge::Bridge;
use crate::convert::{Property, ToEngine};
use crate::events::Handle;
use crate::nodes::FlankActor;

event! {
    /// Someone in a [FlankMatch], as they were when this was asked for. They outlast their lives and their connection.
    FlankMatchPlayer {
        /// What tells them from the others. Those of people are positive.
        id: i64,
        /// Their own text: show it in a [Label], and never as markup.
        player_name: GString,
        /// Who is behind them, such as [constant FlankMatch.PLAYER_BOT].
        kind: i64,
        /// A spectator and the hostage have -1.
        team: i64,
        /// The multiplayer peer that drives them, or 0.
        peer_id: i64,
        /// A person who has left stays in the list, with their score.
        has_left: bool,
        /// Of enemies.
        kills: i64,
        /// In the whole match.
        deaths: i64,
        /// 100 for a kill, and more for objectives.
        points: i64,
        /// The kills of this life.
        streak: i64,
        /// What they have earned and not used, oldest first, such as [constant FlankReward.KIND_RADAR].
        rewards: PackedInt32Array,
        /// The time until their next life, or -1 while none is due.
        respawn_seconds: f32,
        /// The name of the loadout of their latest life. Their own is `own`.
        loadout: StringName,
        /// That of the one that they have asked for, or an empty name.
        choice: StringName,
        /// How far their torch shines.
        torch_range: f32,
        /// Whether they have asked to give up.
        wants_out: bool,
    }
    nodes {
        /// Their actor, from their first life on.
        actor: FlankActor,
    }
}

event! {
    /// A site in play, a tag or a crate, as it was when this was asked for.
    FlankGoal {
        /// What tells it from the others of the match.
        id: i64,
        /// Such as [constant FlankSite.KIND_POINT].
        kind: i64,
        /// A site's label.
        label: StringName,
        /// The middle of its floor. That of the hostage moves, and that of a planted bomb is the bomb's.
        position: Vector3,
        /// Its size.
        radius: f32,
        /// Whether it counts now. A hill that is not the present one does not, nor a terminal that was hacked.
        is_active: bool,
        /// Who has it, or -1: the holder of a point or the hill, the planter of a bomb, the team of a tag's fallen.
        owning_team: i64,
        /// The team whose work [member progress] is, or -1.
        claiming_team: i64,
        /// From 0 to 1.
        progress: f32,
        /// Whether enemies are in it together.
        is_contested: bool,
        /// The player who is at work on it or leads the hostage, or 0.
        worker_id: i64,
        /// The time until a tag or a crate is gone or the hill moves, or -1.
        seconds_left: f32,
    }
    nodes {}
}

event! {
    /// Something that happened in a [FlankMatch]. Each signal says which members it fills in.
    FlankMatchEvent {
        /// A word.
        what: StringName,
        /// A name.
        label: StringName,
        /// A player, or null.
        player: Option<Gd<FlankMatchPlayer>>,
        /// Another, or null.
        other: Option<Gd<FlankMatchPlayer>>,
        /// A team, or -1.
        team: i64,
        /// A place.
        position: Vector3,
    }
    nodes {}
}

pub fn team(team: Option<i32>) -> i64 {
    team.map_or(-1, i64::from)
}

fn seconds_to(sim: &Kernel, tick: Option<u64>) -> f32 {
    tick.map_or(-1.0, |tick| {
        tick.saturating_sub(sim.tick()) as f32 * sim.settings().tick_rate.dt()
    })
}

impl FlankMatchPlayer {
    pub fn read(bridge: &Bridge, sim: &Kernel, player: &Player) -> Gd<Self> {
        let choice = player
            .picks
            .as_ref()
            .map_or_else(|| player.choice.show(), |_| "own".into());
        let fields = (
            player.id,
            player.name.as_str().into(),
            player.kind.show(),
            team(player.team),
            player.peer.unwrap_or(0).into(),
            player.has_left,
            player.kills.into(),
            player.deaths.into(),
            player.points.into(),
            player.streak.into(),
            player
                .rewards
                .iter()
                .map(|kind| Property::<i64>::show(kind) as i32)
                .collect(),
            seconds_to(sim, player.respawn),
            player.loadout.show(),
            choice,
            player.torch_range,
            player.wants_out,
        );
        Self::of(fields, (bridge.keyed_actor(player.actor()),))
    }

    pub fn find(bridge: &Bridge, sim: &Kernel, id: PlayerId) -> Option<Gd<Self>> {
        Some(Self::read(bridge, sim, sim.contest()?.player(id)?))
    }

    pub fn all(bridge: &Bridge, sim: &Kernel) -> Array<Gd<Self>> {
        sim.contest()
            .into_iter()
            .flat_map(|game| &game.players)
            .map(|player| Self::read(bridge, sim, player))
            .collect()
    }
}

impl FlankGoal {
    pub fn read(sim: &Kernel, goal: &Goal) -> Gd<Self> {
        let fields = (
            goal.id as i64,
            goal.kind.show(),
            goal.label.show(),
            goal.position.engine(),
            goal.radius,
            goal.is_active,
            team(goal.owner),
            team(goal.claimant),
            goal.progress,
            goal.is_contested,
            goal.worker.unwrap_or(0),
            seconds_to(sim, goal.until),
        );
        Self::of(fields, ())
    }

    pub fn all(sim: &Kernel) -> Array<Gd<Self>> {
        sim.contest()
            .into_iter()
            .flat_map(|game| &game.goals)
            .map(|goal| Self::read(sim, goal))
            .collect()
    }
}

impl FlankMatchEvent {
    pub fn read(bridge: &Bridge, sim: &Kernel, news: &MatchEvent) -> Gd<Self> {
        let [player, other] =
            [news.player, news.other].map(|id| FlankMatchPlayer::find(bridge, sim, id?));
        Self::of(
            (
                news.what.show(),
                news.label.show(),
                player,
                other,
                team(news.team),
                news.position.engine(),
            ),
            (),
        )
    }
}

/// The score of a team, or 0.
pub fn standing(sim: &Kernel, team: i64) -> flank::modes::Team {
    i32::try_from(team)
        .ok()
        .and_then(|team| sim.contest()?.team(team).cloned())
        .unwrap_or_default()
}

/// The value of a ruleset's slot.
pub fn slot(sim: &Kernel, name: &StringName) -> Result<Variant, String> {
    let mut slots = sim.contest().into_iter().flat_map(|game| &game.slots);
    slots
        .find(|slot| slot.0.engine() == *name)
        .map(|slot| crate::convert::value::to_variant(&slot.1))
        .ok_or_else(|| format!("the ruleset has no slot \"{name}\""))
}
