//! What happens in a game, as batches of JSON lines. It does no I/O.

use std::time::Duration;

use flank_core::{Invalid, Name};
use flank_sim::{ActorId, Event, Kernel};
use glam::Vec3;
use serde_json::{Value, json};

use crate::{MatchEvent, MatchEventKind, MatchQueries, Phase};

/// The most bytes in a batch.
pub const BATCH_BYTES: usize = 256 << 10;
/// The longest that a line waits for its batch.
pub const FLUSH: Duration = Duration::from_secs(30);
/// The most bytes of a game's own event.
const OWN_BYTES: usize = 16 << 10;

/// Collects events. Lines name actors by their keys and players by their ids, and never carry a player's name.
pub struct Telemetry {
    session: String,
    lines: Vec<u8>,
    full: Vec<Vec<u8>>,
    flushed: Duration,
    is_in_match: bool,
}

/// To the centimetre.
fn place(point: Vec3) -> [f64; 3] {
    point
        .to_array()
        .map(|axis| (f64::from(axis) * 100.0).round() / 100.0)
}

impl Telemetry {
    /// Every line has `session`, which tells this run from others.
    pub fn new(session: &str, now: Duration) -> Self {
        Self {
            session: session.chars().take(64).collect(),
            lines: Vec::new(),
            full: Vec::new(),
            flushed: now,
            is_in_match: false,
        }
    }

    fn write(&mut self, sim: &Kernel, event: &str, data: Value) {
        let line = format!(
            "{}\n",
            json!({"session": self.session, "tick": sim.tick(), "event": event, "data": data})
        );
        if self.lines.len() + line.len() > BATCH_BYTES {
            self.full.push(std::mem::take(&mut self.lines));
        }
        self.lines.extend(line.as_bytes());
    }

    /// Takes in an event of the simulation, if it is of a kind that is kept.
    pub fn note(&mut self, sim: &Kernel, event: &Event) {
        let key = |id: &ActorId| sim.actor_key(*id);
        let game = sim.contest();
        let ruleset = sim.ruleset().map(|rules| &rules.name);
        let (name, data) = match (event, event.get::<MatchEvent>()) {
            (Event::Fired(shot), _) => (
                "fire",
                json!({"actor": key(&shot.shooter), "weapon": shot.weapon, "position": place(shot.origin)}),
            ),
            (Event::Died(id, damage), _) => {
                let position = sim.actor(*id).map(|actor| place(actor.position()));
                (
                    "death",
                    json!({"actor": key(id), "killer": damage.source, "cause": damage.kind, "position": position}),
                )
            }
            (_, Some(event)) => match event.kind {
                MatchEventKind::PhaseChanged => {
                    let is_on =
                        game.is_some_and(|game| game.round > 0 && game.phase != Phase::Over);
                    if std::mem::replace(&mut self.is_in_match, is_on) || !is_on {
                        return;
                    }
                    let players = game
                        .into_iter()
                        .flat_map(|game| &game.players)
                        .filter(|player| player.is_seated());
                    let players: Vec<_> = players.map(|player| json!({"id": player.id, "actor": player.actor(), "team": player.team, "kind": player.kind})).collect();
                    (
                        "match_start",
                        json!({"ruleset": ruleset, "players": players}),
                    )
                }
                MatchEventKind::Objective => (
                    "objective",
                    json!({"what": event.what, "goal": event.label, "team": event.team, "player": event.player, "position": place(event.position)}),
                ),
                MatchEventKind::Ended => {
                    let scores: Vec<_> = game
                        .into_iter()
                        .flat_map(|game| &game.teams)
                        .map(|team| json!({"score": team.score, "rounds": team.wins}))
                        .collect();
                    (
                        "match_end",
                        json!({"ruleset": ruleset, "winner": event.team, "reason": event.what, "teams": scores}),
                    )
                }
                _ => return,
            },
            _ => return,
        };
        self.write(sim, name, data);
    }

    /// Call it after each tick. Once a second it notes where everyone is who moves.
    #[doc(hidden)]
    pub fn note_moves(&mut self, sim: &Kernel) {
        if sim
            .tick()
            .is_multiple_of(sim.settings().tick_rate.per_second().into())
        {
            for (_, key, actor) in sim
                .actors()
                .filter(|(.., actor)| actor.is_alive() && actor.velocity().length() > 0.5)
            {
                self.write(
                    sim,
                    "move",
                    json!({"actor": key, "position": place(actor.position())}),
                );
            }
        }
    }

    /// Adds an event of the game's own, whose data is up to 16 KiB of JSON.
    #[doc(hidden)]
    pub fn note_own(&mut self, sim: &Kernel, event: &Name, data: &str) -> Result<(), Invalid> {
        event.validate("the name of an event")?;
        flank_core::limits::count("the length of an event's data", data.len(), 0..=OWN_BYTES)?;
        let data = serde_json::from_str(data).map_err(|error| {
            Invalid::new("an event's data", format!("refused ({error})"), "JSON")
        })?;
        self.write(sim, event.as_str(), data);
        Ok(())
    }

    /// The batches that are full, and every 30 s the rest.
    pub fn take_due(&mut self, now: Duration) -> Vec<Vec<u8>> {
        if now >= self.flushed + FLUSH {
            self.flushed = now;
            return self.take_all();
        }
        std::mem::take(&mut self.full)
    }

    /// All that it has.
    pub fn take_all(&mut self) -> Vec<Vec<u8>> {
        self.full
            .extend(Some(std::mem::take(&mut self.lines)).filter(|lines| !lines.is_empty()));
        std::mem::take(&mut self.full)
    }
}
