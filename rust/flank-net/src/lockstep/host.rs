//! The peer that seals the bundles, and whose state counts.

use std::collections::BTreeMap;
use std::time::Duration;

use flank_core::envelope;

use super::message::{PROTOCOL, ToGuest, ToHost, plain, plain_text};
use super::stream::{Packet, Stream};
use super::{
    Core, Desync, Difference, Game, Hosting, INPUT_BYTES, Input, Notice, Status, WAITING_BYTES,
    Wish, state, weight,
};
use crate::{Channel, Content, PeerId};

const GUESTS: usize = 32;
/// A player who is this far behind is waited for.
const STALL_SECONDS: u32 = 2;
const HEAL: Duration = Duration::from_secs(3);
/// A guest whose state differs more often is dropped.
const HEALS: u32 = 5;
const CHUNK: usize = 12 << 10;
/// The weight of a guest's input that bundles take in a second, and at once. The rest waits.
const ALLOWANCE: usize = 128 << 10;
/// The most ticks that one update catches up on, with guests and without.
const CATCH_UP: (u32, u32) = (8, 32);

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
}

pub(super) struct Host {
    content: Content,
    hosting: Hosting,
    guests: BTreeMap<PeerId, Guest>,
    /// The players whom someone has been.
    claimed: Vec<u8>,
    /// Inputs with the ticks at which they are due.
    pending: Vec<(u32, Input)>,
    /// What each guest's player has used of the allowance.
    spent: BTreeMap<u8, usize>,
    pub has_started: bool,
    pub pauser: Option<u8>,
}

impl Host {
    pub fn new(content: Content, hosting: Hosting) -> Self {
        let content = content.with(PROTOCOL.0, PROTOCOL.1);
        let claimed = hosting.players.iter().take(1).copied().collect();
        Self {
            content,
            hosting,
            guests: BTreeMap::new(),
            claimed,
            pending: Vec::new(),
            spent: BTreeMap::new(),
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
        for spent in self.spent.values_mut() {
            *spent = spent.saturating_sub(ALLOWANCE / G::TICKS_PER_SECOND as usize);
        }
        let mut is_allowed = |input: &Input| {
            let spent = self.spent.entry(input.player).or_default();
            let is_allowed = *spent < ALLOWANCE;
            *spent += if is_allowed { weight(&input.bytes) } else { 0 };
            is_allowed
        };
        let mut bundle: Vec<_> = self
            .pending
            .extract_if(.., |(due, input)| {
                *due <= core.tick && (Some(input.player) == core.player || is_allowed(input))
            })
            .map(|(_, input)| input)
            .collect();
        bundle.sort_by_key(|input| input.player);
        core.step(&bundle);
        self.broadcast(&ToGuest::Bundle(bundle));
        for guest in self.guests.values_mut() {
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
            let most = if self.guests.is_empty() {
                CATCH_UP.1
            } else {
                CATCH_UP.0
            };
            core.earned = (core.earned + passed).min(Core::<G>::TICK * most);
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

    pub fn receive<G: Game>(&mut self, core: &mut Core<G>, peer: PeerId, packet: Packet) {
        if self
            .guests
            .get(&peer)
            .is_some_and(|guest| guest.stream.call < packet.call)
        {
            self.dismiss(core, peer, "connected anew");
        }
        if !self.guests.contains_key(&peer) && self.guests.len() >= GUESTS * 2 {
            return;
        }
        let guest = self.guests.entry(peer).or_insert_with(|| Guest {
            stream: Stream::new(packet.call),
            ..Guest::default()
        });
        for message in guest.stream.receive(packet) {
            match envelope::decode("message", &message) {
                Ok(message) => self.obey(core, peer, message),
                Err(_) => self.dismiss(core, peer, "it sent a message that makes no sense"),
            }
        }
    }

    fn obey<G: Game>(&mut self, core: &mut Core<G>, peer: PeerId, message: ToHost) {
        let Some(guest) = self.guests.get(&peer) else {
            return;
        };
        match (message, guest.player) {
            (ToHost::Hello(content, name, wish), _) if guest.name.is_none() => {
                let name = plain(&name);
                match self.seat(&content, wish) {
                    Ok(player) => self.welcome(core, peer, name, player),
                    Err(reason) => {
                        self.dismiss(core, peer, &reason);
                        core.notices.push(Notice::Refused(name, reason));
                    }
                }
            }
            (ToHost::Leave, _) => self.dismiss(core, peer, "left"),
            (ToHost::Input(seen, bytes), Some(player)) => {
                let bytes = bytes.into_vec();
                self.take_input(core, peer, seen, Input { player, bytes });
            }
            (ToHost::Pause(pauses), Some(player)) => self.pauser = pauses.then_some(player),
            (ToHost::Hashes(tick, hashes), _) if guest.is_ready => {
                self.compare_hashes(core, peer, tick, &hashes);
            }
            (ToHost::Ready(tick, hashes, difference), _) if guest.name.is_some() => {
                self.take_ready(core, peer, tick, &hashes, difference);
            }
            _ => {}
        }
    }

    fn take_input<G: Game>(&mut self, core: &mut Core<G>, peer: PeerId, seen: u32, input: Input) {
        let waiting = self.pending.iter().map(|(_, waiting)| waiting);
        let waiting: usize = waiting
            .filter(|waiting| waiting.player == input.player)
            .map(|waiting| weight(&waiting.bytes))
            .sum();
        // A guest keeps to half of this, and may have input from before it came back.
        if input.bytes.len() > INPUT_BYTES || waiting > 2 * WAITING_BYTES {
            self.dismiss(core, peer, "it sent too much input");
        } else {
            self.schedule(core, seen, input);
        }
    }

    /// A guest whose hashes differ from the host's is sent the host's state.
    fn compare_hashes<G: Game>(
        &mut self,
        core: &mut Core<G>,
        peer: PeerId,
        tick: u32,
        hashes: &[u64],
    ) {
        let Some(guest) = self.guests.get_mut(&peer) else {
            return;
        };
        let Some((.., state)) = core.checkpoint(tick).filter(|(_, own, _)| own != hashes) else {
            return;
        };
        guest.is_ready = false;
        guest.healing = Some((tick, Duration::ZERO));
        guest.heals += 1;
        if guest.heals > HEALS {
            self.conclude_healing(core, peer, Difference::default(), false);
            self.dismiss(core, peer, "its state keeps differing from the host's");
        } else {
            send_state(core, guest, tick, state);
        }
    }

    /// A guest has loaded the state that it was sent.
    fn take_ready<G: Game>(
        &mut self,
        core: &mut Core<G>,
        peer: PeerId,
        tick: u32,
        hashes: &[u64],
        difference: Difference,
    ) {
        let Some(guest) = self.guests.get_mut(&peer) else {
            return;
        };
        guest.is_ready = true;
        guest.stream.tick = guest.stream.tick.max(tick);
        // Only a spectator's game goes on meanwhile, and the next comparison will tell.
        let is_healed =
            guest.healing.is_some() && (tick != core.tick || hashes == state::hashes(&core.game));
        let difference = Difference {
            field: plain_text(&difference.field, 200),
            values: difference.values.map(|value| plain_text(&value, 200)),
        };
        self.conclude_healing(core, peer, difference, is_healed);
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
            Wish::PlayAs(wanted) => players
                .find(|player| *player == wanted && !self.claimed.contains(player))
                .map(Some)
                .ok_or("that player is taken, or is no person"),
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
            guest.stream.farewell(&ToGuest::Farewell(reason.into())),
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
        let farewell = ToGuest::Farewell("the host has left".into());
        core.packets.extend(
            std::mem::take(&mut self.guests)
                .into_iter()
                .map(|(peer, guest)| (peer, Channel::Reliable, guest.stream.farewell(&farewell))),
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

#[cfg(test)]
mod tests {
    use super::super::{Parts, Rig, Role, Session, Snapshot};
    use super::*;
    use crate::Conditions;

    #[derive(Clone)]
    struct Still;

    impl Game for Still {
        const TICKS_PER_SECOND: u32 = 10;

        fn step(&mut self, _: &[Input]) {}

        fn write(&self, _: &mut impl Parts) {}

        fn read(&mut self, _: &Snapshot) -> Result<(), envelope::FileError> {
            Ok(())
        }
    }

    #[test]
    fn a_guest_that_ignores_its_limit_is_dropped() {
        let mut rig = Rig::new(Session::host(
            Still,
            Content::default(),
            "",
            Hosting::new(vec![0, 1], 1),
        ));
        rig.add(
            Session::join(Still, Content::default(), "", Wish::Play),
            Conditions::PERFECT,
        )
        .unwrap();
        rig.run(Duration::from_secs(1), |_, _| {});
        let Role::Guest(guest) = &mut rig.peers[1].role else {
            panic!()
        };
        (0..700).for_each(|_| guest.tell(&ToHost::Input(0, vec![0; 900].into())));
        rig.run(Duration::from_secs(2), |_, _| {});
        assert_eq!(
            rig.notices[1].last().unwrap().1,
            Notice::Closed("it sent too much input".into())
        );
    }
}
