//! One simulation, and the clients who play in it.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use flank::modes::{Directive, Phase, Ruleset, Seat};
use flank::net::{Farewell, Notice, Packet, PeerId, Server};
use flank::prelude::*;
use flank::replay::{Recorder, Replay};
use flank::{Checked, Name, SaveLabel, Sim};

use super::Config;
use super::metrics::Metrics;
use super::roster::Roster;
use crate::protocol::{Place, PlayerId, Report};

/// How long a client may take from connecting to joining, in which it may be loading the level.
const JOINING: Duration = Duration::from_secs(60);

struct Guest {
    player: PlayerId,
    /// From their ticket.
    place: Option<Place>,
    connected: Duration,
    has_joined: bool,
}

/// What a match leaves behind.
pub struct Ending {
    pub ruleset: Name,
    pub reason: Name,
    pub report: Option<Report>,
    pub replay: Option<Replay>,
}

/// What is to become of a game.
#[derive(PartialEq)]
pub enum Fate {
    GoesOn,
    /// Its result has been shown for long enough.
    Finished,
    Deserted,
}

pub struct Game {
    sim: Sim,
    server: Server,
    guests: BTreeMap<PeerId, Guest>,
    /// With a matchmaker.
    pub roster: Option<Roster>,
    /// The place of its ruleset in the server's list.
    pub turn: usize,
    seats: usize,
    recorder: Option<Recorder>,
    /// The last time that it had a guest, or when it opened.
    attended: Duration,
    ended: Option<Duration>,
    is_cancelled: bool,
    /// Whether its last step panicked.
    pub has_failed: bool,
    /// The connections to close, once their last packets are sent.
    pub departures: Vec<(PeerId, Farewell)>,
    metrics: Metrics,
}

impl Game {
    pub fn open(
        config: &Config,
        turn: usize,
        roster: Option<Roster>,
        metrics: &Metrics,
        now: Duration,
    ) -> Result<Self> {
        let sim = config.level.stage();
        let mut options = config.level.network().server;
        // A booking has its own teams, and nobody in it may be turned away.
        if roster.is_some() {
            (options.max_clients, options.locks_teams) = (Ruleset::SEATS, true);
        }
        let mut game = Self {
            server: Server::new(&sim, config.level.content.clone(), Checked::new(options)?),
            sim,
            guests: BTreeMap::new(),
            roster,
            turn,
            seats: 0,
            recorder: None,
            attended: now,
            ended: None,
            is_cancelled: false,
            has_failed: false,
            departures: Vec::new(),
            metrics: metrics.clone(),
        };
        game.start(config, turn).map(|()| game)
    }

    /// Begins a match, with whoever is here.
    pub fn start(&mut self, config: &Config, turn: usize) -> Result<()> {
        let turn = turn % config.rulesets.len();
        let (teams, team_size) = config.rulesets[turn].seating();
        config.level.start(&mut self.sim, &config.rulesets[turn])?;
        let seats = (teams * team_size).min(config.level.network().server.max_clients);
        (self.turn, self.seats, self.ended) = (turn, seats as usize, None);
        let label = || SaveLabel::new(&config.level.name, Vec::new());
        self.recorder = config
            .replays
            .as_ref()
            .map(|_| Recorder::start(&mut self.sim, label()));
        Ok(())
    }

    pub fn free_seats(&self) -> usize {
        self.seats.saturating_sub(self.guests.len())
    }

    /// Whether a player has been in this match.
    pub fn knows(&self, player: PlayerId) -> bool {
        self.sim
            .contest()
            .is_some_and(|game| game.player(player).is_some())
    }

    pub fn has_begun(&self) -> bool {
        self.sim.contest().is_some_and(|game| game.round > 0)
    }

    pub fn has_ended(&self) -> bool {
        self.ended.is_some()
    }

    /// Expects a client, in place of any other of the same player.
    pub fn admit(&mut self, peer: PeerId, player: PlayerId, place: Option<Place>, now: Duration) {
        let old = self.guests.iter().find(|(_, guest)| guest.player == player);
        if let Some(old) = old.map(|(peer, _)| *peer) {
            self.dismiss(old, Farewell::Kicked("you connected again".into()));
        }
        self.guests.insert(
            peer,
            Guest {
                player,
                place,
                connected: now,
                has_joined: false,
            },
        );
    }

    pub fn receive(&mut self, peer: PeerId, now: Duration, packet: &[u8]) {
        if let Some(guest) = self.guests.get(&peer) {
            self.roster
                .iter_mut()
                .for_each(|roster| roster.hear(guest.player, now));
            self.server.receive(peer, now, packet);
        }
    }

    pub fn dismiss(&mut self, peer: PeerId, why: Farewell) {
        self.server.disconnect(peer, why.clone());
        self.take_notices();
        // The netcode knows nothing of one who has sent no packet.
        self.see_off(peer, why);
    }

    pub fn dismiss_all(&mut self, why: &str) {
        while let Some((&peer, _)) = self.guests.first_key_value() {
            self.dismiss(peer, Farewell::Kicked(why.into()));
        }
    }

    fn see_off(&mut self, peer: PeerId, why: Farewell) {
        let Some(guest) = self.guests.remove(&peer) else {
            return;
        };
        self.roster
            .iter_mut()
            .for_each(|roster| roster.lose(guest.player));
        if guest.has_joined {
            _ = self.sim.apply(Directive::Leave(guest.player).into());
        }
        let counter = if guest.has_joined {
            &self.metrics.departures
        } else {
            &self.metrics.refused
        };
        counter.with_label_values(&[why.code()]).inc();
        self.departures.push((peer, why));
    }

    fn seat(&mut self, peer: PeerId, given_name: String) {
        let Some(guest) = self.guests.get_mut(&peer) else {
            return;
        };
        let (name, seat) = match &guest.place {
            Some(place) => (place.name.clone(), Seat::Team(place.team as i32)),
            // The next ruleset can have fewer seats than there were when they connected.
            None => (flank_online::text::name(&given_name), Seat::AnyOrSpectator),
        };
        let join = Directive::Join(guest.player, name, Some(peer), seat);
        guest.has_joined = self.sim.apply(join.into()).is_ok();
        if guest.has_joined {
            self.roster
                .iter_mut()
                .for_each(|roster| roster.tick_off(guest.player));
        } else {
            self.dismiss(peer, Farewell::Full);
        }
    }

    fn take_notices(&mut self) {
        for notice in self.server.drain_notices().collect::<Vec<_>>() {
            match notice {
                Notice::Joined(peer, name) => self.seat(peer, name),
                Notice::Left(peer, why) | Notice::Refused(peer, why) => self.see_off(peer, why),
                Notice::Flagged(..) => self.metrics.flags.inc(),
                Notice::Unsent(what) => {
                    tracing::warn!("clients were not told of something: {what}")
                }
                _ => {}
            }
        }
    }

    /// Sends away who is too slow to join.
    fn keep_order(&mut self, now: Duration) {
        let slow = self
            .guests
            .iter()
            .filter(|(_, guest)| !guest.has_joined && now > guest.connected + JOINING);
        for peer in slow.map(|(peer, _)| *peer).collect::<Vec<_>>() {
            self.dismiss(peer, Farewell::TimedOut);
        }
    }

    pub fn step(&mut self, now: Duration) {
        self.take_notices();
        self.server.step(&mut self.sim, now, |_, _| {});
        self.take_notices();
        self.keep_order(now);
        self.recorder
            .iter_mut()
            .for_each(|recorder| recorder.add(&mut self.sim));
        if !self.guests.is_empty() {
            self.attended = now;
        }
        if self.is_stood_up(now) {
            self.cancel("cancelled");
        }
    }

    /// Whether a booked match that has no bots still lacks a second team, after everyone had to be there.
    fn is_stood_up(&self, now: Duration) -> bool {
        let is_late = self.roster.as_ref().is_some_and(|roster| now >= roster.due);
        let (Some(game), Some(rules), true) = (
            self.sim.contest(),
            self.sim.ruleset(),
            is_late && !self.has_begun(),
        ) else {
            return false;
        };
        let mut teams = game
            .players
            .iter()
            .filter(|player| player.is_seated())
            .map(|player| player.team);
        let needs_more = !rules.fills_with_bots && rules.seating().0 > 1;
        teams
            .next()
            .is_none_or(|first| needs_more && teams.all(|team| team == first))
    }

    /// Ends the match so that it does not count, unless it is over already.
    pub fn cancel(&mut self, reason: &'static str) {
        if self
            .sim
            .contest()
            .is_some_and(|game| game.phase != Phase::Over)
        {
            self.is_cancelled = true;
            _ = self
                .sim
                .apply(Directive::End(None, Name::fixed(reason)).into());
        }
    }

    /// Once, when a match is over.
    pub fn take_ending(&mut self, now: Duration) -> Option<Ending> {
        let game = self
            .sim
            .contest()
            .filter(|game| game.phase == Phase::Over && self.ended.is_none())?;
        self.ended = Some(now);
        let is_here = |player| self.guests.values().any(|guest| guest.player == player);
        let played = Some(game).filter(|_| !self.is_cancelled);
        Some(Ending {
            ruleset: self.sim.ruleset()?.name.clone(),
            reason: game.outcome.as_ref()?.reason.clone(),
            report: self
                .roster
                .as_ref()
                .map(|roster| roster.report(played, is_here, now)),
            replay: self
                .recorder
                .take()
                .filter(|_| self.has_begun())
                .inspect(|recorder| {
                    if recorder.is_full() {
                        tracing::warn!("the replay has reached 256 MiB, and lacks the match's end");
                    }
                })
                .map(|recorder| recorder.finish(&mut self.sim)),
        })
    }

    pub fn fate(&self, result_pause: Duration, now: Duration) -> Fate {
        let grace = self
            .roster
            .as_ref()
            .filter(|_| !self.has_ended())
            .map_or(Duration::ZERO, |roster| roster.grace);
        match self.ended {
            _ if self.guests.is_empty() && now >= self.attended + grace => Fate::Deserted,
            Some(ended) if now >= ended + result_pause => Fate::Finished,
            _ => Fate::GoesOn,
        }
    }

    /// Ends a match that everyone has left. If it had begun, they have all lost it.
    pub fn abandon(&mut self) {
        if self.has_begun() {
            _ = self
                .sim
                .apply(Directive::End(None, Name::fixed("abandoned")).into());
        }
        self.cancel("cancelled");
    }

    pub fn drain_packets(&mut self) -> impl Iterator<Item = Packet> {
        self.server.drain_packets()
    }
}
