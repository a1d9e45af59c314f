//! A peer that runs the host's bundles.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use flank_core::{Invalid, envelope, limits};

use super::message::{PROTOCOL, ToGuest, ToHost, plain, plain_text};
use super::stream::{Packet, Stream};
use super::{
    Core, Difference, Game, HOST, Input, Notice, Status, TIMEOUT, WAITING_BYTES, Wish, state,
    weight,
};
use crate::{Channel, Content};

const STATE_BYTES: usize = 64 << 20;
/// The most bundles that are held back against jitter.
const CUSHION: usize = 12;
/// After this long without running dry, one bundle fewer is held back.
const CALM: Duration = Duration::from_secs(8);
/// The most ticks that one update catches up on.
const CATCH_UP: usize = 24;
/// The time between two hellos to a host who does not listen yet.
const KNOCK: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Guest {
    stream: Stream,
    /// Until it is answered, with the time since it was last sent.
    hello: Option<(ToHost, Duration)>,
    pub token: Option<u64>,
    /// The weight of its inputs that no bundle has had yet.
    waiting: usize,
    /// The latest tick that `after_tick` has had. A healed state runs some again.
    shown: u32,
    /// Why it closes, once it has run the bundles that it has.
    ending: Option<String>,
    bundles: VecDeque<Vec<Input>>,
    incoming: Vec<u8>,
    has_state: bool,
    /// After a load: the tick to catch up to, and how the old state differed.
    owed: Option<(u32, Difference)>,
    /// Its own state at the tick of its latest desync.
    evidence: Option<(u32, Vec<u8>)>,
    cushion: usize,
    calm: Duration,
    is_dry: bool,
}

fn close<G: Game>(core: &mut Core<G>, reason: String) {
    if core.set_status(Status::Closed) {
        core.notices.push(Notice::Closed(reason));
    }
}

impl Guest {
    pub fn new(content: Content, name: &str, wish: Wish) -> Self {
        static CALLS: AtomicU32 = AtomicU32::new(0);
        let hello = ToHost::Hello(content.with(PROTOCOL.0, PROTOCOL.1), plain(name), wish);
        let mut stream = Stream::new(CALLS.fetch_add(1, Relaxed));
        stream.push(&hello);
        Self {
            stream,
            hello: Some((hello, Duration::ZERO)),
            ..Self::default()
        }
    }

    pub fn submit(&mut self, seen: u32, bytes: Vec<u8>) -> Result<(), Invalid> {
        let waiting = self.waiting + weight(&bytes);
        limits::count("the input that is waiting", waiting, 0..=WAITING_BYTES)?;
        self.waiting = waiting;
        self.tell(&ToHost::Input(seen, bytes.into()));
        Ok(())
    }

    pub fn end(&mut self, reason: &str) {
        self.ending.get_or_insert_with(|| plain_text(reason, 400));
    }

    pub fn tell(&mut self, message: &ToHost) {
        self.stream.push(message);
    }

    pub fn leave<G>(&mut self, core: &mut Core<G>) {
        core.packets.push((
            HOST,
            Channel::Reliable,
            self.stream.farewell(&ToHost::Leave),
        ));
    }

    pub fn receive<G: Game>(&mut self, core: &mut Core<G>, packet: Packet) {
        for message in self.stream.receive(packet) {
            let outcome =
                envelope::decode("message", &message).and_then(|message| self.obey(core, message));
            if let Err(error) = outcome {
                self.leave(core);
                close(core, format!("what the host sent cannot be used: {error}"));
            }
            if core.status == Status::Closed {
                return;
            }
        }
    }

    fn obey<G: Game>(
        &mut self,
        core: &mut Core<G>,
        message: ToGuest,
    ) -> Result<(), envelope::FileError> {
        match message {
            _ if self.ending.is_some() => {}
            ToGuest::Farewell(reason) => self.end(&reason),
            ToGuest::Welcome(player, token) => {
                (core.player, self.token, self.hello) = (player, player.and(Some(token)), None)
            }
            ToGuest::Bundle(bundle) => {
                let own = bundle
                    .iter()
                    .filter(|input| Some(input.player) == core.player);
                self.waiting = self
                    .waiting
                    .saturating_sub(own.map(|input| weight(&input.bytes)).sum());
                self.bundles.push_back(bundle);
            }
            ToGuest::Chunk(_) if self.incoming.len() > STATE_BYTES => {
                return Err(envelope::FileError::TooLarge(self.incoming.len()));
            }
            ToGuest::Chunk(chunk) => self.incoming.extend(chunk),
            ToGuest::Load(tick, head) => self.load(core, tick, head)?,
            ToGuest::Status(status, delay, is_flagged) => {
                (core.input_delay, core.is_flagged) = (delay, is_flagged);
                core.set_status(status);
            }
            ToGuest::Roster(roster) => {
                core.roster = roster
                    .into_iter()
                    .take(256)
                    .map(|(player, name)| (player, plain(&name)))
                    .collect()
            }
            ToGuest::Joined(player, name) => {
                core.notices.push(Notice::Joined(player, plain(&name)))
            }
            ToGuest::Left(player, name, reason) => {
                core.notices
                    .push(Notice::Left(player, plain(&name), plain_text(&reason, 400)))
            }
            ToGuest::Desync(mut report) => {
                let evidence = self
                    .evidence
                    .clone()
                    .filter(|(tick, _)| *tick == report.tick)
                    .map(|(_, state)| state);
                report.state = evidence
                    .or_else(|| Some(state::save(&core.checkpoint(report.tick)?.2)))
                    .unwrap_or_default();
                core.notices.push(Notice::Desync(report.into()));
            }
        }
        Ok(())
    }

    fn load<G: Game>(
        &mut self,
        core: &mut Core<G>,
        tick: u32,
        head: u32,
    ) -> Result<(), envelope::FileError> {
        let theirs = std::mem::take(&mut self.incoming);
        self.evidence = core
            .checkpoint(tick)
            .map(|kept| (tick, state::save(&kept.2)));
        let difference = self
            .evidence
            .as_ref()
            .map(|(_, ours)| state::compare(&theirs, ours))
            .transpose()?;
        state::load(&mut core.game, &theirs)?;
        if std::mem::replace(&mut self.has_state, true) {
            core.tape.rewind(tick, &state::hashes(&core.game));
        } else {
            core.tape.start_at(tick, theirs);
        }
        (core.tick, self.owed) = (tick, Some((head, difference.flatten().unwrap_or_default())));
        core.checkpoints.clear();
        core.past.rewind(tick);
        core.notices.push(Notice::Loaded);
        self.bundles.clear();
        Ok(())
    }

    pub fn update<G: Game>(
        &mut self,
        core: &mut Core<G>,
        now: Duration,
        after_tick: &mut impl FnMut(&G),
    ) {
        let passed = core.pass_time(now).min(Duration::from_millis(500));
        self.stream.silence += passed;
        if self.stream.silence > TIMEOUT {
            self.end("the host does not answer");
        }
        if let Some(reason) = self.ending.take_if(|_| self.bundles.is_empty()) {
            return close(core, reason);
        }
        if let Some((hello, since)) = &mut self.hello {
            *since += passed;
            if *since >= KNOCK {
                *since = Duration::ZERO;
                self.stream.repeat_first(hello);
            }
        }
        for _ in 0..self.due(core, passed) {
            let Some(bundle) = self.bundles.pop_front() else {
                break;
            };
            if let Some(hashes) = core.step(&bundle) {
                self.tell(&ToHost::Hashes(core.tick, hashes));
            }
            if core.tick > self.shown {
                self.shown = core.tick;
                after_tick(&core.game);
            }
        }
        if let Some((_, difference)) = self
            .owed
            .take_if(|(head, _)| core.tick >= *head && self.bundles.len() <= CUSHION)
        {
            self.tell(&ToHost::Ready(
                core.tick,
                state::hashes(&core.game),
                difference,
            ));
        }
        self.stream.flush(now, core.tick, |channel, bytes| {
            core.packets.push((HOST, channel, bytes))
        });
    }

    /// How many ticks to run. The clock runs a little fast or slow, to keep a few bundles in hand.
    fn due<G: Game>(&mut self, core: &mut Core<G>, passed: Duration) -> usize {
        let tick = Core::<G>::TICK;
        let held = self.bundles.len();
        let hurries = self.owed.is_some() || self.ending.is_some();
        if hurries || held > self.cushion + CUSHION {
            core.earned = Duration::ZERO;
            return held
                .saturating_sub(if hurries { 0 } else { self.cushion })
                .min(CATCH_UP);
        }
        core.earned += passed * (19 + held).saturating_sub(self.cushion).clamp(17, 30) as u32 / 20;
        let earned = (core.earned.as_nanos() / tick.as_nanos()) as usize;
        let runs_dry = earned > held && core.status == Status::Running;
        self.calm += passed;
        if runs_dry && !self.is_dry {
            (self.cushion, self.calm) = ((self.cushion + 1).min(CUSHION), Duration::ZERO);
        } else if self.calm > CALM {
            (self.cushion, self.calm) = (self.cushion.saturating_sub(1), Duration::ZERO);
        }
        self.is_dry = earned > held;
        core.earned = (core.earned - tick * earned.min(held) as u32).min(tick);
        earned.min(held)
    }
}
