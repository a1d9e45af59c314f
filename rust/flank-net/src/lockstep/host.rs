//! The peer that seals the bundles, and whose state counts.

use std::collections::BTreeMap;
use std::time::Duration;

use flank_core::envelope;

use super::message::{PROTOCOL, ToGuest, ToHost, plain, plain_text};
use super::stream::Stream;
use super::{
    Core, Desync, Difference, Game, Hosting, INPUT_BYTES, Input, Notice, Status, Wish, state,
};
use crate::{Channel, Content, PeerId};

const GUESTS: usize = 32;
/// A player who is this far behind is waited for.
const STALL_SECONDS: u32 = 2;
const HEAL: Duration = Duration::from_secs(3);
/// A guest whose state differs more often is dropped.
const HEALS: u32 = 5;
const CHUNK: usize = 12 << 10;
/// The input that a player can send in a second, and at once. Each costs 256 bytes more.
const ALLOWANCE: (usize, usize) = (32 << 10, 192 << 10);
/// The most ticks that one update catches up on.
const CATCH_UP: u32 = 8;

#[derive(Default)]
struct Guest {
    stream: Stream,
    /// `None` until its hello is accepted.
    name: Option<String>,
    player: Option<u8>,
    /// Whether it has the state, and has caught up.
    is_ready: bool,
    /// The tick at which its state differed, and how long ago that was found.
    healing: Option<(u32, Duration)>,
    heals: u32,
    /// How long it has been a stranger, or has held everyone up.
    waited: Duration,
    /// The ticks from a bundle's sealing to the news that it was run, smoothed, in 16ths.
    lag: u32,
    spent: usize,
}

pub(super) struct Host {
    content: Content,
    hosting: Hosting,
    guests: BTreeMap<PeerId, Guest>,
    /// The players whom someone has been.
    claimed: Vec<u8>,
    /// Inputs with the ticks at which they are due.
    pending: Vec<(u32, Input)>,
    pub has_started: bool,
    pub pauser: Option<u8>,
}

impl Host {
    pub fn new(content: Content, hosting: Hosting) -> Self {
        let (content, claimed) = (
            content.with(PROTOCOL.0, PROTOCOL.1),
            hosting.players.iter().take(1).copied().collect(),
        );
        Self {
            content,
            hosting,
            guests: BTreeMap::new(),
            claimed,
            pending: Vec::new(),
            has_started: false,
            pauser: None,
        }
    }

    fn broadcast(&mut self, message: &ToGuest) {
        self.guests
            .values_mut()
            .filter(|guest| guest.name.is_some())
            .for_each(|guest| guest.stream.push(message));
    }

    /// An input takes effect the same time after its player gave it, whatever their link. One player's keep their order.
    pub fn schedule<G>(&mut self, core: &Core<G>, seen: u32, input: Input) {
        let earlier = self
            .pending
            .iter()
            .filter(|(_, other)| other.player == input.player)
            .map(|(due, _)| *due);
        let due = earlier.fold(
            seen.min(core.tick).saturating_add(core.input_delay),
            u32::max,
        );
        self.pending.push((due, input));
    }

    pub fn step<G: Game>(&mut self, core: &mut Core<G>) {
        let mut bundle: Vec<_> = self
            .pending
            .extract_if(.., |(due, _)| *due <= core.tick)
            .map(|(_, input)| input)
            .collect();
        bundle.sort_by_key(|input| input.player);
        core.step(&bundle);
        self.broadcast(&ToGuest::Bundle(bundle));
        for guest in self.guests.values_mut() {
            guest.spent = guest
                .spent
                .saturating_sub(ALLOWANCE.0 / G::TICKS_PER_SECOND as usize);
            if guest.is_ready {
                guest.lag = guest.lag - guest.lag / 16
                    + core
                        .tick
                        .saturating_sub(guest.stream.tick)
                        .min(G::TICKS_PER_SECOND);
            }
        }
    }

    pub fn update<G: Game>(
        &mut self,
        core: &mut Core<G>,
        now: Duration,
        after_tick: &mut impl FnMut(&G),
    ) {
        let passed = core.pass_time(now);
        self.watch_guests(core, passed);
        self.review(core);
        if core.status == Status::Running {
            core.earned = (core.earned + passed).min(Core::<G>::TICK * CATCH_UP);
        }
        while core.status == Status::Running
            && let Some(left) = core.earned.checked_sub(Core::<G>::TICK)
        {
            core.earned = left;
            self.step(core);
            after_tick(&core.game);
        }
        for (peer, guest) in &mut self.guests {
            guest.stream.flush(now, core.tick, |channel, bytes| {
                core.packets.push((*peer, channel, bytes))
            });
        }
    }

    fn watch_guests<G: Game>(&mut self, core: &mut Core<G>, passed: Duration) {
        // A long frame of the host's own is nobody's silence.
        let (passed, peers): (_, Vec<_>) = (
            passed.min(Duration::from_millis(500)),
            self.guests.keys().copied().collect(),
        );
        for peer in peers {
            let Some(guest) = self.guests.get_mut(&peer) else {
                continue;
            };
            let is_awaited = guest.name.is_none()
                || guest
                    .player
                    .is_some_and(|player| core.status == Status::Stalled(player));
            guest.stream.silence += passed;
            guest.waited = if is_awaited {
                guest.waited + passed
            } else {
                guest.waited.saturating_sub(passed / 8)
            };
            guest
                .healing
                .iter_mut()
                .for_each(|(_, since)| *since += passed);
            if guest.stream.silence.max(guest.waited) > self.hosting.timeout {
                self.dismiss(core, peer, "timed out");
            } else if guest.healing.is_some_and(|(_, since)| since > HEAL) {
                self.conclude_healing(core, peer, Difference::default(), false);
            }
        }
    }

    /// Works out the status and the input delay, and tells the guests of a change.
    pub fn review<G: Game>(&mut self, core: &mut Core<G>) {
        let players = || {
            self.guests
                .values()
                .filter_map(|guest| Some((guest.player?, guest)))
        };
        let is_behind = |guest: &Guest| {
            guest.is_ready
                && core.tick.saturating_sub(guest.stream.tick) > STALL_SECONDS * G::TICKS_PER_SECOND
        };
        let status = (!self.has_started)
            .then_some(Status::Waiting)
            .or(players()
                .find(|(_, guest)| guest.healing.is_some())
                .map(|(player, _)| Status::Healing(player)))
            .or(players()
                .find(|(_, guest)| is_behind(guest))
                .map(|(player, _)| Status::Stalled(player)))
            .or(self.pauser.map(Status::Paused))
            .unwrap_or(Status::Running);
        let worst = players()
            .map(|(_, guest)| guest.lag / 16)
            .max()
            .unwrap_or(0);
        // It does not flutter between two values.
        let delay = if worst > core.input_delay || worst + 1 < core.input_delay || worst == 0 {
            worst
        } else {
            core.input_delay
        };
        if core.status != Status::Closed
            && (core.set_status(status)
                | (std::mem::replace(&mut core.input_delay, delay) != delay))
        {
            self.broadcast(&ToGuest::Status(status, delay, core.is_flagged));
        }
    }

    pub fn receive<G: Game>(&mut self, core: &mut Core<G>, peer: PeerId, bytes: &[u8]) {
        if !self.guests.contains_key(&peer) && self.guests.len() >= GUESTS * 2 {
            return;
        }
        for message in self
            .guests
            .entry(peer)
            .or_default()
            .stream
            .receive(bytes)
            .unwrap_or_default()
        {
            match envelope::decode("message", &message) {
                Ok(message) => _ = self.obey(core, peer, message),
                Err(_) => self.dismiss(core, peer, "it sent a message that makes no sense"),
            }
        }
    }

    fn obey<G: Game>(&mut self, core: &mut Core<G>, peer: PeerId, message: ToHost) -> Option<()> {
        let guest = self.guests.get_mut(&peer)?;
        match message {
            ToHost::Hello(content, name, wish) if guest.name.is_none() => {
                let name = plain(&name);
                match self.seat(&content, wish) {
                    Ok(player) => self.welcome(core, peer, name, player),
                    Err(reason) => {
                        self.dismiss(core, peer, &reason);
                        core.notices.push(Notice::Refused(name, reason));
                    }
                }
            }
            ToHost::Leave => self.dismiss(core, peer, "left"),
            ToHost::Input(seen, bytes) => {
                let player = guest.player?;
                guest.spent += bytes.len() + 256;
                if bytes.len() > INPUT_BYTES || guest.spent > ALLOWANCE.1 {
                    self.dismiss(core, peer, "it sent too much input");
                } else {
                    self.schedule(
                        core,
                        seen,
                        Input {
                            player,
                            bytes: bytes.into_vec(),
                        },
                    );
                }
            }
            ToHost::Pause(pauses) => self.pauser = pauses.then_some(guest.player?),
            ToHost::Hashes(tick, hashes) if guest.is_ready => {
                let (.., state) = core.checkpoint(tick).filter(|kept| kept.1 != hashes)?;
                (guest.is_ready, guest.healing, guest.heals) =
                    (false, Some((tick, Duration::ZERO)), guest.heals + 1);
                if guest.heals > HEALS {
                    self.conclude_healing(core, peer, Difference::default(), false);
                    self.dismiss(core, peer, "its state keeps differing from the host's");
                } else {
                    send_state(core, guest, tick, state);
                }
            }
            ToHost::Ready(tick, hashes, difference) if guest.name.is_some() => {
                (guest.is_ready, guest.stream.tick) = (true, guest.stream.tick.max(tick));
                // Only a spectator's game goes on meanwhile, and the next comparison will tell.
                let is_healed = guest.healing.is_some()
                    && (tick != core.tick || hashes == state::hashes(&core.game));
                let difference = Difference {
                    field: plain_text(&difference.field, 200),
                    values: difference.values.map(|value| plain_text(&value, 200)),
                };
                self.conclude_healing(core, peer, difference, is_healed);
            }
            _ => {}
        }
        Some(())
    }

    fn token(&self, player: u8) -> u64 {
        envelope::hash(&(self.hosting.secret, player))
    }

    fn seat(&self, content: &Content, wish: Wish) -> Result<Option<u8>, String> {
        self.content.difference(content).map_or(Ok(()), Err)?;
        let mut players = self.hosting.players.iter().skip(1).copied();
        let watchers = self
            .guests
            .values()
            .filter(|guest| guest.name.is_some() && guest.player.is_none());
        match wish {
            Wish::Play => players
                .find(|player| !self.claimed.contains(player))
                .map(Some)
                .ok_or("the match has no place for another player"),
            Wish::Return(token) => players
                .find(|player| self.token(*player) == token)
                .map(Some)
                .ok_or("the token is of another match"),
            Wish::Watch => (watchers.count() < GUESTS)
                .then_some(None)
                .ok_or("the match has no place for another spectator"),
        }
        .map_err(String::from)
    }

    fn welcome<G: Game>(
        &mut self,
        core: &mut Core<G>,
        peer: PeerId,
        name: String,
        player: Option<u8>,
    ) {
        // One who comes back may be quicker than the time-out of their old connection.
        if let Some((old, _)) = self
            .guests
            .iter()
            .find(|(_, guest)| player.is_some() && guest.player == player)
        {
            self.dismiss(core, *old, "connected anew");
        }
        self.claimed
            .extend(player.filter(|player| !self.claimed.contains(player)));
        core.roster
            .extend(player.map(|player| (player, name.clone())));
        let token = player.map_or(0, |player| self.token(player));
        let guest = self.guests.entry(peer).or_default();
        (guest.name, guest.player, guest.waited) = (Some(name.clone()), player, Duration::ZERO);
        guest.stream.push(&ToGuest::Welcome(player, token));
        send_state(core, guest, core.tick, &core.game);
        guest.stream.push(&ToGuest::Status(
            core.status,
            core.input_delay,
            core.is_flagged,
        ));
        self.broadcast(&ToGuest::Roster(core.roster.clone()));
        self.broadcast(&ToGuest::Joined(player, name.clone()));
        core.notices.push(Notice::Joined(player, name));
    }

    fn conclude_healing<G: Game>(
        &mut self,
        core: &mut Core<G>,
        peer: PeerId,
        difference: Difference,
        is_healed: bool,
    ) -> Option<()> {
        let guest = self.guests.get_mut(&peer)?;
        let ((tick, _), player) = (guest.healing.take()?, guest.player);
        let mut report = Desync {
            tick,
            player,
            difference,
            is_healed,
            state: Vec::new(),
        };
        core.is_flagged |= !is_healed && player.is_some();
        self.broadcast(&ToGuest::Desync(report.clone()));
        self.broadcast(&ToGuest::Status(
            core.status,
            core.input_delay,
            core.is_flagged,
        ));
        report.state = core
            .checkpoint(tick)
            .map(|kept| state::save(&kept.2))
            .unwrap_or_default();
        core.notices.push(Notice::Desync(report.into()));
        Some(())
    }

    pub fn dismiss<G: Game>(&mut self, core: &mut Core<G>, peer: PeerId, reason: &str) {
        self.conclude_healing(core, peer, Difference::default(), false);
        let Some(guest) = self.guests.remove(&peer) else {
            return;
        };
        core.packets.push((
            peer,
            Channel::Reliable,
            Stream::farewell(&ToGuest::Farewell(reason.into())),
        ));
        let Some(name) = guest.name else { return };
        core.roster
            .retain(|(player, _)| Some(*player) != guest.player);
        self.claimed
            .retain(|player| self.has_started || Some(*player) != guest.player);
        self.pauser.take_if(|pauser| Some(*pauser) == guest.player);
        self.broadcast(&ToGuest::Roster(core.roster.clone()));
        self.broadcast(&ToGuest::Left(guest.player, name.clone(), reason.into()));
        core.notices
            .push(Notice::Left(guest.player, name, reason.into()));
    }

    pub fn close<G>(&mut self, core: &mut Core<G>) {
        let farewell = Stream::farewell(&ToGuest::Farewell("the host has left".into()));
        core.packets.extend(
            std::mem::take(&mut self.guests)
                .into_keys()
                .map(|peer| (peer, Channel::Reliable, farewell.clone())),
        );
    }
}

/// Sends the state of a tick, and the bundles since.
fn send_state<G: Game>(core: &Core<G>, guest: &mut Guest, tick: u32, game: &G) {
    for chunk in state::save(game).chunks(CHUNK) {
        guest.stream.push(&ToGuest::Chunk(chunk.to_vec().into()));
    }
    guest.stream.push(&ToGuest::Load(tick, core.tick));
    for tick in tick..core.tick {
        guest.stream.push(&ToGuest::Bundle(core.tape.bundle(tick)));
    }
}
