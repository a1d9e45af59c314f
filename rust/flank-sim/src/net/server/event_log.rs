//! A tick's events, written once and dealt out to the clients that they concern.

use std::ops::Range;

use flank_core::{Key, envelope};
use flank_net::Batch;
use glam::Vec3;

use super::roster::Roster;
use crate::net::events::{NetEvent, Recipients};
use crate::{ActorId, Event, Kernel, Struck};

/// A noise that is further from its maker, as that of something thrown is, does not give them away.
const OWN_NOISE: f32 = 3.0;
/// How far the path of a shot is followed, in metres.
const SHOT_LENGTH: f32 = 300.0;

/// Something in a tick that bears on what clients can notice. Actors go by their numbers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Clue {
    Noise {
        source: u32,
        position: Vec3,
        radius: f32,
    },
    Shot {
        shooter: u32,
        from: Vec3,
        to: Vec3,
        victim: Option<u32>,
    },
    /// A part of the level is gone, and there may be a view through it.
    Opening,
}

impl Clue {
    fn of(event: &Event, sim: &Kernel, roster: &Roster) -> Option<Self> {
        match event {
            Event::Noise(noise) => {
                let row = roster.row(noise.source?)?;
                (row.position.distance(noise.position) <= OWN_NOISE).then_some(Self::Noise {
                    source: row.number,
                    position: noise.position,
                    radius: noise.radius,
                })
            }
            Event::Fired(shot) => {
                let end = shot.origin + shot.direction * SHOT_LENGTH;
                let wall = sim.cast_ray(shot.origin, end, sim.settings().bullet_mask);
                Some(Self::Shot {
                    shooter: roster.number(shot.shooter)?,
                    from: shot.origin,
                    to: wall.map_or(end, |wall| wall.position),
                    victim: None,
                })
            }
            Event::Hit(hit) => {
                let Struck::Actor(victim, _) = hit.struck else {
                    return None;
                };
                Some(Self::Shot {
                    shooter: roster.number(hit.shot.shooter)?,
                    from: hit.shot.origin,
                    to: hit.position,
                    victim: roster.number(victim),
                })
            }
            Event::PropBroken(..) => Some(Self::Opening),
            Event::Plugin(event) | Event::Component(_, event) => {
                event.value.opens_view().then_some(Self::Opening)
            }
            _ => None,
        }
    }
}

struct Item {
    bytes: Range<usize>,
    audience: Recipients,
    /// Whether it is for those who are not of the audience.
    is_redacted: bool,
    is_lasting: bool,
}

#[derive(Default)]
pub(super) struct EventLog {
    /// Since the last snapshot.
    pub events: Vec<Event>,
    pending: Vec<NetEvent>,
    bytes: Vec<u8>,
    items: Vec<Item>,
}

impl EventLog {
    pub fn write(&mut self, sim: &Kernel, roster: &Roster, traces_shots: bool) -> Vec<Clue> {
        let numbers = |actor: Result<ActorId, &Key>| {
            roster.number(actor.map_or_else(|key| sim.actor_id(key), Some)?)
        };
        for event in &self.events {
            NetEvent::add(&mut self.pending, event, &numbers);
            if let Event::Fired(shot) = event
                && traces_shots
                && let Some(row) = roster.row(shot.shooter)
            {
                let figures = sim
                    .figures_near(shot, row.controls.seen, 1)
                    .filter_map(|(id, figure)| Some((roster.number(id)?, figure)));
                self.pending
                    .push(NetEvent::Trace(row.number, shot.number, figures.collect()));
            }
        }
        self.bytes.clear();
        self.items.clear();
        let earshot = |place: Vec3| {
            let radii = self.events.iter().filter_map(|event| match event {
                Event::Noise(noise) if noise.position.distance(place) < 1.0 => Some(noise.radius),
                _ => None,
            });
            radii.fold(0.0, f32::max)
        };
        let mut append = |net_event: &NetEvent| {
            let start = self.bytes.len();
            envelope::append(net_event, &mut self.bytes);
            start..self.bytes.len()
        };
        for net_event in self.pending.drain(..) {
            let audience = net_event.audience(sim, &numbers, earshot);
            let is_lasting = net_event.is_lasting();
            let mut add = |net_event: &NetEvent, is_redacted| {
                self.items.push(Item {
                    bytes: append(net_event),
                    audience,
                    is_redacted,
                    is_lasting,
                })
            };
            if let Some(redacted) = net_event.redacted(sim) {
                add(&redacted, true);
            }
            if !matches!(audience, Recipients::Nobody) {
                add(&net_event, false);
            }
        }
        let events = self.events.drain(..);
        events
            .filter_map(|event| Clue::of(&event, sim, roster))
            .collect()
    }

    /// The events of one client. Footsteps and noises are left out once it has `room` bytes.
    pub fn batch<'a>(
        &self,
        hears: impl Fn(Recipients) -> bool,
        room: usize,
        bytes: &'a mut Vec<u8>,
    ) -> Batch<'a> {
        let mut is_lasting = false;
        for is_minor in [false, true] {
            let is_due = |item: &&Item| {
                matches!(
                    item.audience,
                    Recipients::Footstep(..) | Recipients::Noise(..)
                ) == is_minor
                    && hears(item.audience) != item.is_redacted
            };
            for item in self.items.iter().filter(is_due) {
                if !is_minor || bytes.len() + item.bytes.len() <= room {
                    bytes.extend_from_slice(&self.bytes[item.bytes.clone()]);
                    is_lasting |= item.is_lasting;
                }
            }
        }
        Batch { bytes, is_lasting }
    }
}
