//! The client's side of a connection.

mod batches;
mod pace;
mod sender;

pub use pace::View;

use std::collections::BTreeMap;
use std::time::Duration;

use flank_core::TickRate;

use crate::bits::{Malformed, Reader, ensure, unfold, widen};
use crate::facts::{FactKey, Facts};
use crate::input::{Acks, InputHeader};
use crate::message::{self, BATCH, FACTS, FAREWELL, Hello, SNAPSHOT, WELCOME, Welcome};
use crate::snapshot::Coder;
use crate::{Channel, Content, DATAGRAM_BYTES, Farewell, Frame, Layout, Token};
use pace::Pace;
use sender::Sender;

/// The seconds of snapshots that it keeps. The server builds on none that is older, but for its base.
const KEPT: u64 = 3;

/// How a client's connection is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ClientStats {
    /// There and back, in seconds.
    pub round_trip: f32,
    /// The share of the latest snapshots that was lost.
    pub loss: f32,
    /// Without the transport's headers.
    pub bytes_sent: u64,
    /// Without the transport's headers.
    pub bytes_received: u64,
}

/// One connection to a [`Server`](crate::Server). The caller brings packets and the time, and takes packets away.
pub struct Client {
    /// The silence after which it gives up.
    pub timeout: Duration,
    /// Whether it keeps asking a server that has other content, until the time-out.
    pub is_patient: bool,
    /// What such a server last said.
    refusal: Option<Farewell>,
    rate: u32,
    layout: Layout,
    welcome: Option<Welcome>,
    ended: Option<Farewell>,
    /// The local time of the last packet.
    heard: Duration,
    facts: Facts,
    has_facts: bool,
    frames: BTreeMap<u64, Frame>,
    /// The frames that the game has not seen.
    fresh: Vec<u64>,
    base: u64,
    acks: Option<Acks>,
    came: Duration,
    batches: batches::Batches,
    /// Its hello, and when that was last sent.
    hello: (Hello, Duration),
    pace: Pace,
    sender: Sender,
    stats: ClientStats,
    packets: Vec<(Channel, Vec<u8>)>,
}

impl Client {
    /// A client that says hello.
    pub fn new(
        rate: TickRate,
        layout: Layout,
        content: Content,
        name: &str,
        now: Duration,
    ) -> Self {
        let name = name[..name.floor_char_boundary(crate::PLAYER_NAME_BYTES)].into();
        let hello = Hello {
            content,
            name,
            token: None,
        };
        let rate = rate.per_second();
        let bytes = hello.write();
        Self {
            timeout: Duration::from_secs(10),
            is_patient: false,
            refusal: None,
            rate,
            layout,
            welcome: None,
            ended: None,
            heard: now,
            facts: Facts::default(),
            has_facts: false,
            frames: BTreeMap::new(),
            fresh: Vec::new(),
            base: 0,
            acks: None,
            came: now,
            batches: Default::default(),
            hello: (hello, now),
            pace: Pace::new(rate, now),
            sender: Sender::new(rate),
            stats: ClientStats {
                bytes_sent: bytes.len() as u64,
                ..ClientStats::default()
            },
            packets: vec![(Channel::Reliable, bytes)],
        }
    }

    /// Puts a token into the hello that has yet to be sent.
    #[must_use]
    pub fn with_token(mut self, token: Token) -> Self {
        self.hello.0.token = Some(token);
        self.packets = vec![(Channel::Reliable, self.hello.0.write())];
        self
    }

    /// Why the connection is over, if it is.
    pub fn ended(&self) -> Option<&Farewell> {
        self.ended.as_ref()
    }

    /// Ends the connection, and tells the server.
    pub fn close(&mut self, reason: Farewell) {
        if self.ended.is_none() {
            self.packets.push((Channel::Reliable, vec![FAREWELL]));
            self.ended = Some(reason);
        }
    }

    /// Asks the server's game for something, reliably. Before joining it does nothing.
    pub fn ask(&mut self, request: &[u8]) {
        if self.welcome.is_some() && self.ended.is_none() {
            self.packets.push((
                Channel::Reliable,
                [&[crate::message::REQUEST], request].concat(),
            ));
        }
    }

    /// How the connection is doing.
    pub fn stats(&self) -> ClientStats {
        self.stats
    }

    /// Takes in a packet. One that makes no sense ends the connection.
    pub fn receive(&mut self, now: Duration, bytes: &[u8]) {
        if self.ended.is_some() {
            return;
        }
        self.stats.bytes_received += bytes.len() as u64;
        if let Err(problem) = self.read(now, bytes) {
            self.close(problem.into());
        }
        if self.welcome.is_some() {
            (self.heard, self.refusal) = (now, None);
        }
    }

    fn read(&mut self, now: Duration, bytes: &[u8]) -> Result<(), Malformed> {
        match (bytes.split_first(), &self.welcome) {
            (Some((&FAREWELL, body)), welcome) => match (Farewell::read(body), welcome) {
                // It is the end of an earlier session on this connection.
                (Farewell::Closed, None) => {}
                (reason @ Farewell::Mismatch(_), None) if self.is_patient => {
                    self.refusal = Some(reason)
                }
                (reason, _) => self.ended = Some(reason),
            },
            (Some((&WELCOME, body)), None) => {
                let welcome: Welcome = message::read(body)?;
                ensure(welcome.tick >= 1 << 16, "the server's tick is too low")?;
                self.welcome = Some(welcome);
                self.stats.round_trip = now.saturating_sub(self.came).as_secs_f32().min(0.5);
            }
            (Some((&FACTS, body)), Some(_)) => self.has_facts = self.facts.read(body)?,
            (Some((&BATCH, body)), Some(_)) => {
                let (tick, turn, batch): (u32, u32, Vec<u8>) = message::read(body)?;
                self.batches.add(tick.into(), turn, batch);
            }
            (Some((&SNAPSHOT, body)), Some(welcome)) if body.first() == Some(&welcome.session) => {
                let near = self
                    .newest()
                    .map_or(welcome.tick.into(), |frame| frame.tick);
                self.read_snapshot(now, &body[1..], near)?;
            }
            // It has overtaken the welcome, or is of an earlier connection.
            (Some((&SNAPSHOT, _)), _) | (Some((&(FACTS | BATCH), _)), None) => {}
            _ => return Err(Malformed("a packet is of no known kind")),
        }
        Ok(())
    }

    fn read_snapshot(&mut self, now: Duration, body: &[u8], newest: u64) -> Result<(), Malformed> {
        let mut reader = Reader::new(body);
        let tick = widen(reader.bits(16)?, newest);
        let horizon = tick.max(newest).saturating_sub(KEPT * u64::from(self.rate));
        if tick <= horizon || self.frames.contains_key(&tick) {
            return Ok(());
        }
        if reader.flag()? {
            let number = reader.bits(10)?;
            let held = Duration::from_millis(reader.golomb(3)?.into());
            let margin = unfold(reader.golomb(2)?);
            let waited = unfold(reader.golomb(1)?);
            if let Some(sent) = self.sender.acknowledge(number) {
                let trip = now.saturating_sub(sent).saturating_sub(held).as_secs_f32();
                // What waited in a queue while the game stood still says nothing about the link.
                self.stats.round_trip +=
                    (trip.min(self.stats.round_trip + 0.25) - self.stats.round_trip) * 0.05;
            }
            let input = tick.wrapping_add_signed(i64::from(margin) - i64::from(waited));
            if let Some(offset) = self.sender.offset_of(input) {
                self.pace.hear_margin(offset, margin);
            }
        }
        let age = u64::from(reader.golomb(2)?);
        let mut batches = Vec::new();
        while reader.flag()? {
            let at = tick.saturating_sub(reader.count(self.rate as usize)? as u64);
            let mut bytes = Vec::new();
            let turn = reader.golomb(0)?;
            let length = reader.golomb(5)? as usize;
            ensure(length <= DATAGRAM_BYTES, "a batch of events is too long")?;
            reader.bytes(length, &mut bytes)?;
            batches.push((at, turn, bytes));
        }
        let nothing = Frame::default();
        let Some(base) = (age == 0)
            .then_some(&nothing)
            .or_else(|| self.frames.get(&tick.checked_sub(age)?))
        else {
            self.acks = self.acks.filter(|_| tick < newest);
            return Ok(());
        };
        let frame = Coder::new(self.layout, self.rate, tick).read(&mut reader, base)?;
        reader.finish()?;
        self.base = self.base.max(base.tick);
        self.batches.forget_before(horizon);
        batches
            .into_iter()
            .for_each(|(at, turn, bytes)| self.batches.add(at, turn, bytes));
        if self.newest().is_none_or(|newest| tick > newest.tick) {
            self.pace.hear_snapshot(
                self.newest().map(|frame| frame.tick),
                tick,
                now,
                self.stats.round_trip,
            );
            self.came = now;
        }
        self.acks.get_or_insert_default().add(tick);
        self.frames.insert(tick, frame);
        self.fresh.push(tick);
        self.frames
            .extract_if(..horizon, |tick, _| *tick != self.base)
            .for_each(drop);

        Ok(())
    }

    /// The newest snapshot.
    pub fn newest(&self) -> Option<&Frame> {
        self.frames.values().next_back()
    }

    /// The snapshots that came since the last call.
    pub fn drain_frames(&mut self) -> impl Iterator<Item = &Frame> {
        self.fresh
            .drain(..)
            .filter_map(|tick| self.frames.get(&tick))
    }

    /// The batches of events that came since the last call, each with its tick.
    pub fn take_batches(&mut self) -> Vec<(u64, Vec<u8>)> {
        self.batches.ready.sort_by_key(|(tick, _)| *tick);
        std::mem::take(&mut self.batches.ready)
    }

    /// The facts that changed since the last call, in order. `None` until a whole table has come.
    pub fn take_changed_facts(&mut self) -> Option<Vec<FactKey>> {
        self.has_facts.then(|| {
            std::mem::take(&mut self.facts.changed)
                .into_keys()
                .collect()
        })
    }

    /// A fact.
    pub fn fact(&self, key: FactKey) -> Option<&[u8]> {
        self.facts.get(key)
    }

    /// Moves its clocks on. `reach` is how many ticks back the server can trace.
    pub fn update(&mut self, now: Duration, reach: f32) {
        if now.saturating_sub(self.heard) > self.timeout {
            let reason = self.refusal.take().unwrap_or(Farewell::TimedOut);
            self.close(reason);
        }
        // A server that is still loading its level is not listening yet.
        if self.welcome.is_none()
            && self.ended.is_none()
            && now.saturating_sub(self.hello.1) > Duration::from_secs(1)
        {
            (self.hello.1, self.came) = (now, now);
            self.packets.push((Channel::Reliable, self.hello.0.write()));
        }
        let Some(newest) = self.newest().map(|frame| frame.tick) else {
            return;
        };
        if self
            .pace
            .update(now, newest, self.stats.round_trip, reach.into())
        {
            self.sender.forget_offsets();
        }
        // The latest few may only be late.
        let first = self.frames.keys().next().map_or(newest, |first| *first);
        let end = newest.saturating_sub(4);
        let start = first
            .max(end.saturating_sub(2 * u64::from(self.rate)))
            .min(end);
        self.stats.loss =
            1.0 - (self.frames.range(start..end).count() + 1) as f32 / (end - start + 1) as f32;
    }

    /// The tick that the local game should be at, with its fraction. `None` before the first snapshot.
    pub fn present(&self) -> Option<f64> {
        self.newest().map(|_| self.pace.present())
    }

    /// The moment at which to draw what the server moves.
    pub fn view(&self) -> Option<View> {
        View::among(&self.frames, self.pace.view(), self.rate)
    }

    /// Keeps the input of a tick, to send and to play again. An urgent one is repeated until it is
    /// acknowledged. The others are repeated for as long as they can still be on time.
    pub fn record(&mut self, tick: u64, words: &[i32], is_urgent: bool) {
        self.sender
            .record(tick, words, is_urgent, self.pace.offset());
    }

    /// The input that was recorded for a tick, up to two seconds ago.
    pub fn input(&self, tick: u64) -> Option<&[i32]> {
        self.sender.input(tick)
    }

    /// What the transport has to send: one datagram, if inputs were recorded since the last call.
    pub fn drain_packets(&mut self, now: Duration) -> std::vec::Drain<'_, (Channel, Vec<u8>)> {
        if let Some(welcome) = self.welcome.as_ref().filter(|_| self.ended.is_none()) {
            let held = now.saturating_sub(self.came).as_millis().min(60_000) as u32;
            let header = InputHeader {
                session: welcome.session,
                number: 0,
                acks: self.acks,
                held,
            };
            if let Some(bytes) = self.sender.write(header, now) {
                self.stats.bytes_sent += bytes.len() as u64;
                self.packets.push((Channel::Unreliable, bytes));
            }
        }
        self.packets.drain(..)
    }
}
