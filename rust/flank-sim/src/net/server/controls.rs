//! Turns clients' inputs into their actors' intents, and notices those that are not plausible.

use flank_core::Invalid;
use flank_net::PeerId;
use flank_world::wrap_degrees;
use glam::Vec2;

use super::roster::Roster;
use super::{Notice, ServerOptions};
use crate::intent::{Delays, INTENT_WORDS};
use crate::{Actor, Intent, Kernel};

/// Without input an actor goes on as it was for this many seconds, and then stands still.
const COASTING: f32 = 0.25;
/// For this many seconds after losing an actor, a client may not know.
const HANDOVER: u64 = 3;

/// What a client was flagged for. None proves cheating.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Suspicion {
    /// It fired after turning this many degrees in one tick.
    Aim(f32),
    /// It aimed from a camera this many metres from its eye.
    Origin(f32),
    /// It sent input for an actor that is not its own. That input was refused.
    ForeignActor,
}

/// When a client was last flagged, for each kind of suspicion.
#[derive(Default)]
pub(super) struct Record([u64; 3]);

/// The input of one actor.
#[derive(Default)]
pub(super) struct Controls {
    /// For the coming tick.
    next: Option<Intent>,
    /// The tick of the newest input. Without one, no client drives the actor.
    heard: Option<u64>,
    former: Option<(PeerId, u64)>,
    /// The look as the last tick left it.
    look: Option<Vec2>,
    /// How often the game has turned the look, and the words of that look.
    pub turns: [i32; 3],
    /// What its player saw, in the last tick.
    pub seen: Delays,
}

impl Controls {
    pub fn pass(&mut self, from: Option<PeerId>, to: Option<PeerId>, tick: u64) {
        if let Some(from) = from.filter(|from| Some(*from) != to) {
            (self.former, self.heard) = (Some((from, tick)), self.heard.and(Some(0)));
        }
    }

    pub fn note_look(&mut self, actor: &Actor) {
        self.look = Some(actor.intent().look());
    }
}

/// Takes in one client's inputs.
pub(super) struct InputReader<'a> {
    pub peer: PeerId,
    pub tick: u64,
    pub sim: &'a Kernel,
    pub roster: &'a mut Roster,
    pub options: &'a ServerOptions,
    pub record: &'a mut Record,
    pub notices: &'a mut Vec<Notice>,
    pub fault: Option<Invalid>,
}

fn degrees_between(from: Vec2, to: Vec2) -> f32 {
    Vec2::new(wrap_degrees(to.x - from.x), to.y - from.y).length()
}

impl InputReader<'_> {
    fn flag(&mut self, kind: usize, suspicion: Suspicion) {
        if self.tick - self.record.0[kind] >= self.sim.settings().tick_rate.per_second().into() {
            self.record.0[kind] = self.tick;
            self.notices.push(Notice::Flagged(self.peer, suspicion));
        }
    }

    /// An input is an actor's number and its intent, for each of the client's actors.
    pub fn take(&mut self, late: u32, words: &[i32]) {
        let (seats, rest) = words.as_chunks::<{ INTENT_WORDS + 1 }>();
        if !rest.is_empty() {
            self.fault = Some(Invalid::new(
                "the length of an input",
                words.len(),
                "that of whole intents",
            ));
        }
        for (place, [number, words @ ..]) in seats.iter().enumerate() {
            if seats[..place].iter().any(|seat| seat[0] == *number) {
                self.fault = Some(Invalid::new(
                    "an actor of an input",
                    "there twice",
                    "there once",
                ));
                return;
            }
            match Intent::from_words(words) {
                Ok(intent) => self.seat(*number as u32, intent, late),
                Err(fault) => self.fault = Some(fault),
            }
        }
    }

    fn seat(&mut self, number: u32, intent: Intent, late: u32) {
        // An actor that is gone may have been the client's own.
        let Some(place) = self.roster.place(number) else {
            return;
        };
        let row = &mut self.roster.rows[place];
        let at = self.tick - u64::from(late);
        let controls = &mut row.controls;
        if row.controller != Some(self.peer) {
            let grace = HANDOVER * u64::from(self.sim.settings().tick_rate.per_second());
            if controls
                .former
                .is_none_or(|(peer, since)| peer != self.peer || self.tick > since + grace)
            {
                self.flag(0, Suspicion::ForeignActor);
            }
            return;
        }
        let Some(held) = controls
            .next
            .or_else(|| self.sim.actor(row.id).map(|actor| *actor.intent()))
        else {
            return;
        };
        let ticks = controls
            .heard
            .and_then(|heard| at.checked_sub(heard))
            .filter(|ticks| *ticks > 0);
        let mut next = held;
        if controls.heard.is_none_or(|heard| at >= heard) {
            (next, controls.heard) = (intent, Some(at));
        }
        if late == 0 {
            next.catch_up(&held, 0);
        } else {
            next.presses = held.presses;
            next.catch_up(&intent, late as u16);
        }
        controls.next = Some(next);
        if intent.is_trigger_held() || intent.presses.trigger {
            let aimed = intent.sighting().0;
            let turn = ticks.map_or(0.0, |ticks| {
                degrees_between(held.look(), aimed) / ticks as f32
            });
            let snap = degrees_between(aimed, intent.look()).max(turn);
            if snap > self.options.max_snap_degrees {
                self.flag(1, Suspicion::Aim(snap));
            }
            if intent.view_offset().length() > self.options.max_camera_distance {
                self.flag(2, Suspicion::Origin(intent.view_offset().length()));
            }
        }
    }
}

/// Gives the actors the intents that have come.
pub(super) fn hand_over(roster: &mut Roster, sim: &mut Kernel, tick: u64) {
    let coasting = (COASTING * sim.settings().tick_rate.per_second() as f32) as u64;
    for row in &mut roster.rows {
        let (Some(intent), controls) = (sim.intent_mut(row.id), &mut row.controls) else {
            continue;
        };
        if row.controller.is_some() && controls.look.is_some_and(|look| look != intent.look()) {
            let [yaw, pitch, ..] = intent.to_words();
            controls.turns = [controls.turns[0].wrapping_add(1), yaw, pitch];
        }
        if let Some(next) = controls.next.take() {
            *intent = next;
        } else if controls
            .heard
            .take_if(|heard| tick - *heard > coasting)
            .is_some()
        {
            intent.let_go();
            intent.delays = Delays::default();
        }
        controls.seen = intent.sighting().1;
    }
}
