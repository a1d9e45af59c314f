//! A client's inputs, from their tick until they are of no more use.

use std::collections::VecDeque;
use std::time::Duration;

use crate::input::{INPUT_WORDS, InputHeader};

/// The server's buffer is shorter than this, so an older input would come too late to be played.
const REPEATED_SECONDS: f32 = 0.09;

struct Input {
    tick: u64,
    words: Vec<i32>,
    is_urgent: bool,
    /// Of the client's clock, at that tick.
    offset: Option<f64>,
    /// The first datagram that had it.
    number: u64,
}

pub(super) struct Sender {
    rate: u32,
    /// Oldest first.
    inputs: VecDeque<Input>,
    /// How many datagrams were written, and the newest that has arrived.
    number: u64,
    acknowledged: u64,
    /// When the latest were sent.
    times: VecDeque<Duration>,
}

impl Sender {
    pub fn new(rate: u32) -> Self {
        Self {
            rate,
            inputs: VecDeque::new(),
            number: 0,
            acknowledged: 0,
            times: VecDeque::new(),
        }
    }

    pub fn record(&mut self, tick: u64, words: &[i32], is_urgent: bool, offset: f64) {
        self.inputs
            .retain(|input| input.tick < tick && tick - input.tick <= 2 * u64::from(self.rate));
        let words = words[..words.len().min(INPUT_WORDS)].to_vec();
        self.inputs.push_back(Input {
            tick,
            words,
            is_urgent,
            offset: Some(offset),
            number: self.number + 1,
        });
    }

    fn find(&self, tick: u64) -> Option<&Input> {
        self.inputs.get(
            self.inputs
                .binary_search_by_key(&tick, |input| input.tick)
                .ok()?,
        )
    }

    pub fn input(&self, tick: u64) -> Option<&[i32]> {
        self.find(tick).map(|input| &input.words[..])
    }

    pub fn offset_of(&self, tick: u64) -> Option<f64> {
        self.find(tick)?.offset
    }

    pub fn forget_offsets(&mut self) {
        self.inputs.iter_mut().for_each(|input| input.offset = None);
    }

    /// The datagram with these low 10 bits has arrived. Returns when it was sent.
    pub fn acknowledge(&mut self, low: u32) -> Option<Duration> {
        let age = self.number.wrapping_sub(low.into()) & 0x3ff;
        let sent = *self.times.iter().nth_back(age as usize)?;
        self.acknowledged = self.acknowledged.max(self.number - age);
        Some(sent)
    }

    pub fn write(&mut self, mut header: InputHeader, now: Duration) -> Option<Vec<u8>> {
        let newest = self
            .inputs
            .back()
            .filter(|input| input.number > self.number)?
            .tick;
        self.number += 1;
        header.number = self.number;
        self.times.push_back(now);
        self.times.drain(..self.times.len().saturating_sub(512));
        let repeated = (REPEATED_SECONDS * self.rate as f32).ceil().max(3.0) as u64;
        let unacknowledged = self
            .inputs
            .iter()
            .rev()
            .take_while(|input| input.number > self.acknowledged);
        let useful = unacknowledged.filter(|input| {
            input.is_urgent || input.number == self.number || newest - input.tick < repeated
        });
        Some(header.write(useful.map(|input| (input.tick, &input.words[..]))))
    }
}
