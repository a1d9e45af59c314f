//! `flank replay`, for the replay of a match.

use flank::modes::{MatchState, Phase, Player, PlayerKind};
use flank::prelude::*;
use flank::replay::{Playback, Replay, SIMULATION_VERSION};
use flank::{FileError, Sim};

use crate::replay::{Finding, plain};

/// A replay that was played to its end.
pub struct Viewing {
    playback: Playback,
    sim: Sim,
}

fn outcome(game: &MatchState) -> String {
    match game.outcome.as_ref().filter(|_| game.phase == Phase::Over) {
        None => "not finished".into(),
        Some(outcome) => {
            let winner = outcome
                .winner
                .map_or("nobody".into(), |team| format!("team {team}"));
            format!("{winner} won ({})", plain(&outcome.reason))
        }
    }
}

fn line_of(player: &Player) -> String {
    format!(
        "Player {:?}: {}, {}{}; kills {}; deaths {}; points {}",
        player.name,
        player
            .team
            .map_or("spectator".into(), |team| format!("team {team}")),
        if player.kind == PlayerKind::Bot {
            "bot"
        } else {
            "person"
        },
        if player.has_left { ", left" } else { "" },
        player.kills,
        player.deaths,
        player.points
    )
}

impl Viewing {
    pub fn of(replay: Replay) -> Result<Self, FileError> {
        let mut sim = Sim::default();
        let mut playback = Playback::new(replay, &mut sim)?;
        while !playback.is_over() {
            playback.step(&mut sim)?;
            sim.drain_events().for_each(drop);
        }
        Ok(Self { playback, sim })
    }

    fn clock(&self, ticks: u64) -> String {
        let seconds = ticks / u64::from(self.playback.replay().tick_rate().per_second());
        format!("{}:{:02}", seconds / 60, seconds % 60)
    }

    pub fn verify(&self) -> Finding {
        let replay = self.playback.replay();
        let has_same_rules = self.playback.has_same_rules();
        let line = match self.playback.parted_at() {
            _ if !replay.has_inputs() => {
                "Cannot be checked: a client has recorded it, so it has no inputs.".into()
            }
            parted_at if !has_same_rules => format!(
                "Cannot be checked: the rules have changed. It was recorded with simulation version {}, and this Flank has version {SIMULATION_VERSION}, so the result is that of its keyframes.{}",
                replay.simulation_version,
                parted_at.map_or(String::new(), |tick| format!(
                    " Today's rules part from it by tick {tick} ({}).",
                    self.clock(tick)
                ))
            ),
            Some(tick) => format!(
                "Differs from the recording by tick {tick} ({}). It was made with other rules, or with a game's own system.",
                self.clock(tick)
            ),
            None => format!(
                "Agrees with the recording up to tick {}, and ends with the hash {:016x}.",
                replay.ticks(),
                self.sim.state_hash()
            ),
        };
        (
            vec![line],
            has_same_rules && replay.has_inputs() && self.playback.parted_at().is_none(),
        )
    }

    pub fn describe(&self) -> Finding {
        let replay = self.playback.replay();
        let mut lines = vec![
            format!("Level: {:?}", replay.label.level),
            format!("Length: {}", self.clock(replay.ticks())),
        ];
        if let Some((rules, game)) = self.sim.ruleset().zip(self.sim.contest()) {
            lines.push(format!("Ruleset: {}", plain(&rules.name)));
            lines.push(format!("Outcome: {}", outcome(game)));
            let teams = game.teams.iter().enumerate();
            lines.extend(teams.map(|(number, team)| {
                format!(
                    "Team {number}: score {}; rounds won {}",
                    team.score, team.wins
                )
            }));
            let players = game
                .players
                .iter()
                .filter(|player| matches!(player.kind, PlayerKind::Human | PlayerKind::Bot));
            lines.extend(players.map(line_of));
        }
        let (verdict, agrees) = self.verify();
        ([lines, verdict].concat(), agrees)
    }
}
