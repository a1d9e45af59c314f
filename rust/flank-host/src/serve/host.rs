//! All the matches of a server, behind one port.

use std::collections::{BTreeMap, HashMap};
use std::net::SocketAddr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result};
use flank::modes::Ruleset;
use flank::net::{Farewell, PeerId};
use flank_online::peer::{Change, Peer};
use flank_online::quic::{self, Identity, JoinCode};
use flank_online::{Problem, Reason};
use parking_lot::Mutex;

use super::file_writer::FileWriter;
use super::game::{Fate, Game};
use super::matchmaker_client::MatchmakerClient;
use super::metrics::Metrics;
use super::roster::Roster;
use super::ticket_checker::{TicketChecker, refuse};
use super::{Config, wire};
use crate::protocol::{Booking, Heartbeat, MatchId, Mode, PlayerId};
use crate::secret;
use crate::signed::Signer;

/// A poll stops at a connection that has closed. So many a tick keep a crowd that leaves from delaying those who stay.
const POLLS: usize = 32;
/// Connections beyond the seats, so that a full server can still tell who is coming back.
const SPARE: usize = 64;
/// Fewer matches than this are not worth the start of a thread.
const MATCHES_A_THREAD: usize = 8;
/// The time for clients to hear how a match ended, when the server has to stop.
const PARTING: Duration = Duration::from_millis(300);

fn mode(rules: &Ruleset) -> Mode {
    let (teams, team_size) = rules.seating();
    Mode {
        name: rules.name.to_string(),
        teams: teams as usize,
        team_size: team_size as usize,
        fills_with_bots: rules.fills_with_bots,
    }
}

/// A fault in one match must not end the others. Nothing of that match is used again.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

/// The matches, and where each client belongs.
struct Floor {
    config: Config,
    games: BTreeMap<MatchId, Game>,
    homes: HashMap<PeerId, MatchId>,
    /// With a matchmaker.
    ticket_checker: Option<TicketChecker>,
    /// When the matches that still run are cut short.
    deadline: Option<Duration>,
    metrics: Metrics,
}

impl Floor {
    fn room(&self) -> usize {
        match self.deadline {
            Some(_) => 0,
            None => self.config.max_matches.saturating_sub(self.games.len()),
        }
    }

    fn open(
        &mut self,
        id: MatchId,
        turn: usize,
        roster: Option<Roster>,
        now: Duration,
    ) -> Result<()> {
        self.games.insert(
            id,
            Game::open(&self.config, turn, roster, &self.metrics, now)?,
        );
        tracing::info!(
            "match {id} has opened, with {}",
            self.config.rulesets[turn].name
        );
        Ok(())
    }

    /// One that cannot be opened is left unanswered, and the matchmaker takes it back.
    fn book(&mut self, booking: Booking, arrival: Duration, now: Duration) {
        let id = booking.id;
        let rulesets = &self.config.rulesets;
        let turn = rulesets
            .iter()
            .position(|rules| rules.name.as_str() == booking.mode);
        if let Some(turn) = turn.filter(|_| self.room() > 0 && !self.games.contains_key(&id)) {
            let roster = Roster::new(booking, rulesets[turn].seating().0 as usize, arrival, now);
            if let Err(error) = self.open(id, turn, Some(roster), now) {
                tracing::error!("cannot open a match ({error:#})");
            }
        }
    }

    /// The match that a player was in, or else the fullest that has a seat, or else a new one.
    fn find_seat(&mut self, player: PlayerId, now: Duration) -> Result<MatchId, Problem> {
        let is_open =
            |game: &Game| game.free_seats() > 0 && (self.deadline.is_none() || game.knows(player));
        let open = self.games.iter().filter(|(_, game)| is_open(game));
        match open.min_by_key(|(_, game)| (!game.knows(player), game.free_seats())) {
            Some((id, _)) => Ok(*id),
            None if self.deadline.is_some() => {
                Err(Reason::NotAllowed.because("the server is shutting down"))
            }
            None if self.room() == 0 => Err(Reason::Full.into()),
            None => secret::number()
                .and_then(|id| self.open(id, 0, None, now).map(|()| id))
                .map_err(|error| {
                    tracing::error!("cannot open a match ({error:#})");
                    Reason::Busy.because("the server could not open a match")
                }),
        }
    }

    fn admit(
        &mut self,
        peer: PeerId,
        key: u64,
        shown: &[u8],
        now: Duration,
    ) -> Result<(), Problem> {
        let ticket = self
            .ticket_checker
            .as_ref()
            .map(|ticket_checker| ticket_checker.check(shown, now))
            .transpose()?;
        let player = ticket
            .as_ref()
            .map_or((key as PlayerId).max(1), |ticket| ticket.player);
        let id = match &ticket {
            Some(ticket) => ticket.match_id,
            None => self.find_seat(player, now)?,
        };
        let Some(game) = self
            .games
            .get_mut(&id)
            .filter(|game| ticket.is_none() || !game.has_ended())
        else {
            return refuse("the ticket's match is over");
        };
        let place = game
            .roster
            .as_mut()
            .zip(ticket)
            .map(|(roster, ticket)| roster.punch(&ticket))
            .transpose()?;
        game.admit(peer, player, place, now);
        self.homes.insert(peer, id);
        Ok(())
    }

    fn is_cut(&self, now: Duration) -> bool {
        self.deadline.is_some_and(|deadline| now >= deadline)
    }

    /// Matches share nothing, so each thread takes the next that is left.
    fn step_all(&self, games: &mut BTreeMap<MatchId, Game>, now: Duration) {
        let is_draining = self.deadline.is_some();
        let is_cut = self.is_cut(now);
        let threads = self.config.threads.min(games.len() / MATCHES_A_THREAD);
        let left = Mutex::new(games.values_mut());
        let work = || {
            for game in std::iter::from_fn(|| left.lock().next()) {
                // Nobody else will come to a match that is still waiting for newcomers.
                if is_cut || (is_draining && game.roster.is_none() && !game.has_begun()) {
                    game.cancel("shutdown");
                }
                game.has_failed = guarded(|| game.step(now)).is_none();
            }
        };
        thread::scope(|scope| {
            // The work of a thread that cannot start falls to the others.
            (1..threads).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, work));
            work();
        });
    }

    fn home(&mut self, peer: i32) -> Option<&mut Game> {
        self.games.get_mut(self.homes.get(&peer.cast_unsigned())?)
    }
}

/// A server without its clock. The caller runs each tick, and says what time it is.
pub struct Host {
    peer: Peer,
    code: JoinCode,
    /// Where it listens, which behind NAT is not where the code leads.
    pub(super) address: SocketAddr,
    floor: Floor,
    matchmaker_client: Option<MatchmakerClient>,
    file_writer: FileWriter,
}

impl Host {
    /// Listens, and begins to register if there is a matchmaker.
    pub fn open(mut config: Config) -> Result<Self> {
        let key = config
            .key_file
            .as_deref()
            .map_or_else(secret::fresh, secret::read_or_make)?;
        if let Some(folder) = &config.replays {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("cannot use the folder {}", folder.display()))?;
        }
        let modes: Vec<_> = config.rulesets.iter().map(|rules| mode(rules)).collect();
        let seats = modes
            .iter()
            .map(|mode| mode.teams * mode.team_size)
            .max()
            .unwrap_or(0);
        let identity = Identity::from_seed(secret::hash("quic", &key))?;
        flank_online::use_threads(config.threads);
        flank::set_thread_count(config.threads.min(flank_core::threads::MOST_BY_DEFAULT))?;
        let (mut peer, mut code) = quic::listen(
            config.address,
            &identity,
            config.max_matches * seats + SPARE,
        )?;
        peer.judges_tickets = true;
        let address = SocketAddr::new(config.address.ip(), code.address.port());
        if let Some(public) = config.public_address {
            let port = Some(public.port()).filter(|port| *port != 0);
            code.address = (public.ip(), port.unwrap_or(code.address.port())).into();
        }
        let run = secret::number()?;
        let metrics = Metrics::new()?;
        metrics.max_matches.set(config.max_matches as i64);
        let matchmaker_client = config.matchmaker.take().map(|matchmaker| {
            let beat = Heartbeat {
                run,
                join_code: code.to_string(),
                region: matchmaker.region.clone(),
                level: config.level.name.clone(),
                modes,
                free: config.max_matches,
                ..Heartbeat::default()
            };
            MatchmakerClient::start(matchmaker, Signer::new(&key)?, beat, metrics.clone())
        });
        let floor = Floor {
            config,
            games: BTreeMap::new(),
            homes: HashMap::new(),
            ticket_checker: matchmaker_client.as_ref().map(|_| TicketChecker::new(run)),
            deadline: None,
            metrics,
        };
        Ok(Self {
            peer,
            code,
            address,
            floor,
            matchmaker_client: matchmaker_client.transpose()?,
            file_writer: FileWriter::start()?,
        })
    }

    /// What clients dial.
    pub fn join_code(&self) -> JoinCode {
        self.code
    }

    /// The time from one tick to the next.
    pub fn tick_length(&self) -> Duration {
        self.floor.config.level.tick_length()
    }

    /// How many matches are open, and how many clients they have.
    pub fn census(&self) -> (usize, usize) {
        (self.floor.games.len(), self.floor.homes.len())
    }

    pub(super) fn metrics(&self) -> &Metrics {
        &self.floor.metrics
    }

    /// Opens no more matches, and cuts short those that still run at the deadline.
    pub fn drain(&mut self, deadline: Duration) {
        tracing::info!("draining, with {} matches open", self.floor.games.len());
        self.floor.deadline = Some(
            self.floor
                .deadline
                .map_or(deadline, |earlier| earlier.min(deadline)),
        );
        self.floor.metrics.draining.set(1);
    }

    /// Whether it was draining, and its last match has closed.
    pub fn is_drained(&self) -> bool {
        self.floor.deadline.is_some() && self.floor.games.is_empty()
    }

    /// Waits for the files to be written, and for a few seconds for the results to be delivered.
    pub fn close(mut self) {
        self.peer.close();
        self.file_writer.finish();
        self.matchmaker_client
            .into_iter()
            .for_each(MatchmakerClient::finish);
    }

    /// Runs one tick of every match.
    pub fn tick(&mut self, now: Duration) {
        let start = Instant::now();
        let rolls = self
            .floor
            .games
            .values_mut()
            .filter_map(|game| game.roster.as_mut());
        rolls.for_each(|roster| roster.watch_for_outage(now));
        self.take_bookings(now);
        self.take_packets(now);
        let mut games = std::mem::take(&mut self.floor.games);
        self.floor.step_all(&mut games, now);
        games.retain(|id, game| self.run_game(*id, game, now));
        self.floor.games = games;
        let floor = &self.floor;
        if let Some(matchmaker_client) = &self.matchmaker_client {
            matchmaker_client.tell(
                floor.games.keys().copied().collect(),
                floor.room(),
                floor.deadline.is_some(),
            );
        }
        floor.metrics.matches.set(floor.games.len() as i64);
        floor.metrics.players.set(floor.homes.len() as i64);
        floor
            .metrics
            .tick_seconds
            .observe(start.elapsed().as_secs_f64());
    }

    fn take_bookings(&mut self, now: Duration) {
        while let Some(matchmaker_client) = &self.matchmaker_client
            && let Some(answer) = matchmaker_client.next_answer()
        {
            self.floor
                .ticket_checker
                .iter_mut()
                .for_each(|ticket_checker| ticket_checker.learn(&answer, now));
            answer
                .bookings
                .into_iter()
                .for_each(|booking| self.floor.book(booking, matchmaker_client.arrival, now));
        }
    }

    fn take_packets(&mut self, now: Duration) {
        let floor = &mut self.floor;
        for _ in 0..POLLS {
            let changes = self.peer.poll(now);
            let is_quiet = changes.is_empty() && self.peer.inbox().is_empty();
            for change in changes {
                if let Change::Disconnected(peer) = change
                    && let Some(game) = floor.home(peer)
                {
                    game.dismiss(peer.cast_unsigned(), Farewell::Closed);
                }
            }
            for packet in self.peer.inbox().drain(..) {
                floor
                    .metrics
                    .received_bytes
                    .inc_by(packet.bytes.len() as u64);
                if let Some((game, bytes)) =
                    floor.home(packet.from).zip(wire::unwrap(&packet.bytes))
                {
                    game.receive(packet.from.cast_unsigned(), now, bytes);
                }
            }
            if is_quiet {
                break;
            }
        }
        self.peer.judge_tickets(|peer, key, shown| {
            let peer = peer.cast_unsigned();
            // Clients pick their own ids, and a match may have yet to see the last holder of this one off.
            let verdict = match floor.homes.contains_key(&peer) {
                true => Err(Reason::Busy.into()),
                false => floor.admit(peer, key, shown, now),
            };
            verdict.inspect_err(|why| {
                floor
                    .metrics
                    .refused
                    .with_label_values(&[why.reason.word()])
                    .inc()
            })
        });
    }

    /// Returns whether the game goes on.
    fn run_game(&mut self, id: MatchId, game: &mut Game, now: Duration) -> bool {
        let outcome = match game.has_failed {
            true => None,
            false => guarded(|| self.follow_up(id, game, now)),
        };
        outcome.unwrap_or_else(|| {
            tracing::error!("match {id} has failed, and has no result");
            self.floor
                .metrics
                .ended
                .with_label_values(&["failed"])
                .inc();
            for (peer, _) in self.floor.homes.extract_if(|_, home| *home == id) {
                self.peer.disconnect(
                    peer.cast_signed(),
                    Reason::Closed.because("the match has failed on the server"),
                    true,
                );
            }
            false
        })
    }

    fn follow_up(&mut self, id: MatchId, game: &mut Game, now: Duration) -> bool {
        let is_draining = self.floor.deadline.is_some();
        let is_booked = game.roster.is_some();
        let pause = if self.floor.is_cut(now) {
            PARTING
        } else {
            self.floor.config.result_pause.max(PARTING)
        };
        let fate = game.fate(pause, now);
        if fate == Fate::Deserted {
            game.abandon();
        }
        self.record_ending(id, game, now);
        let goes_on = match fate {
            Fate::GoesOn => true,
            Fate::Finished if !is_booked && !is_draining => {
                let next = game.start(&self.floor.config, game.turn + 1);
                next.inspect_err(|error| tracing::error!("cannot open the next match ({error:#})"))
                    .is_ok()
            }
            Fate::Finished | Fate::Deserted => false,
        };
        if !goes_on {
            game.dismiss_all(if is_draining {
                "the server is shutting down"
            } else {
                "the match is over"
            });
        }
        self.send(game);
        goes_on
    }

    fn record_ending(&mut self, id: MatchId, game: &mut Game, now: Duration) {
        let Some(ending) = game.take_ending(now) else {
            return;
        };
        tracing::info!(
            "match {id} of {} has ended: {}",
            ending.ruleset,
            ending.reason
        );
        self.floor
            .metrics
            .ended
            .with_label_values(&[ending.reason.as_str()])
            .inc();
        if let Some((matchmaker_client, report)) =
            self.matchmaker_client.as_ref().zip(ending.report)
        {
            matchmaker_client.report(report, &self.file_writer);
        }
        if let Some((folder, replay)) = self.floor.config.replays.as_ref().zip(ending.replay) {
            let time = SystemTime::UNIX_EPOCH
                .elapsed()
                .unwrap_or_default()
                .as_millis();
            let path = folder.join(format!("{time}-{}-{id}.replay", ending.ruleset));
            self.file_writer.add(move || {
                if let Err(error) = flank::write_file(&path, &replay.save()) {
                    tracing::error!("cannot write {} ({error})", path.display());
                }
            });
        }
    }

    fn send(&mut self, game: &mut Game) {
        for packet in game.drain_packets() {
            let (mode, bytes) = wire::wrap(packet.channel, &packet.bytes);
            // One whose connection has just closed is seen off in the next tick.
            if self
                .peer
                .send(packet.peer.cast_signed(), 0, mode, &bytes)
                .is_ok()
            {
                self.floor.metrics.sent_bytes.inc_by(bytes.len() as u64);
            }
        }
        for (peer, why) in game.departures.drain(..) {
            let reason = match why {
                Farewell::Mismatch(_) => Reason::Version,
                Farewell::Full => Reason::Full,
                Farewell::TimedOut => Reason::TimedOut,
                Farewell::Rubbish(_) | Farewell::Flood => Reason::Rubbish,
                _ => Reason::Closed,
            };
            self.floor.homes.remove(&peer);
            self.peer
                .disconnect(peer.cast_signed(), reason.because(why.to_string()), true);
        }
    }
}
