//! Lets each event through once, whether it was predicted, told by the server, or both.

use std::collections::HashMap;

use flank_core::Key;
use flank_core::envelope::{self, hash};
use flank_net::Farewell;
use flank_world::Figure;

use super::{Client, ClientNotice};
use crate::net::ShotView;
use crate::net::events::{self, NetEvent, NetShot, NetStruck};
use crate::{ActorId, Event, Kernel, Shot, Struck, Verdict};

/// The server's event is the predicted one if they are at most this many seconds apart.
const SAME: f32 = 0.5;
/// Events that are more seconds old than this are not worth playing.
const STALE: u64 = 1;

#[derive(Default)]
pub(super) struct Cues {
    pub events: Vec<Event>,
    /// What was predicted and has not been told: its tick, and its signature.
    awaited: Vec<(u64, Signature)>,
    /// The level's bodies, by what packets call them.
    bodies: HashMap<[u8; 4], Key>,
}

/// What two tellings of one event have in common, even after a correction.
type Signature = (u8, Option<ActorId>, u64);

fn signature(event: &Event) -> Option<Signature> {
    let (kind, actor, detail) = match event {
        Event::Refused(id, action, _) | Event::Vetoed(id, action, _) => (0, id, action.digest()),
        Event::Activated(id, ability) => (1, id, ability.digest()),
        Event::AimChanged(id, phase) => (2, id, *phase as u64),
        Event::StanceChanged(id, stance) => (3, id, *stance as u64),
        Event::CoverChanged(id, anchor) => (4, id, hash(anchor)),
        Event::Jumped(id, _) => (5, id, 0),
        Event::Landed(id, _) => (6, id, 0),
        Event::Weapon(id, weapon, change) => (7, id, hash(&(weapon, change))),
        Event::Fired(shot) => (8, &shot.shooter, shot.weapon.digest()),
        Event::Plugin(event) => return Some((11, None, event.value.signature())),
        Event::Component(id, event) => (12, id, event.value.signature()),
        Event::Cue(cue) => return Some((9, None, hash(&(&cue.name, &cue.actor)))),
        Event::Noise(noise) if noise.source.is_none() => {
            return Some((10, None, noise.radius.to_bits().into()));
        }
        _ => return None,
    };
    Some((kind, Some(*actor), detail))
}

impl Cues {
    /// Takes the events of a tick that ran for the first time.
    pub fn predict(&mut self, events: impl Iterator<Item = Event>, tick: u64) {
        for mut event in events {
            match &mut event {
                // These are too grave to take back, so they wait for the server.
                Event::Damaged(..) | Event::Died(..) | Event::Downed(..) | Event::Respawned(_) => {
                    continue;
                }
                Event::Hit(hit) => hit.verdict = Verdict::Predicted,
                _ => {}
            }
            self.awaited
                .extend(signature(&event).map(|signature| (tick, signature)));
            self.events.push(event);
        }
    }

    /// Whether a told event was predicted. One prediction answers for one event.
    fn claim(&mut self, event: &Event, tick: u64, window: u64) -> bool {
        let wanted = signature(event);
        let alike = self
            .awaited
            .iter()
            .enumerate()
            .filter(|(_, (at, signature))| {
                Some(*signature) == wanted && at.abs_diff(tick) <= window
            });
        let nearest = alike
            .min_by_key(|(_, (at, _))| at.abs_diff(tick))
            .map(|(place, _)| place);
        nearest.map(|place| self.awaited.remove(place)).is_some()
    }

    fn body(&mut self, sim: &Kernel, short: [u8; 4]) -> Option<Key> {
        if !self.bodies.contains_key(&short) {
            self.bodies = sim
                .bodies()
                .map(|(key, ..)| (events::short(key), key.clone()))
                .collect();
        }
        self.bodies.get(&short).cloned()
    }
}

impl Client {
    pub(super) fn take_batches(&mut self, sim: &mut Kernel) {
        let rate = u64::from(sim.settings().tick_rate.per_second());
        let newest = self.link.newest().map_or(0, |frame| frame.tick);
        let now = (self.link.present().unwrap_or(0.0)
            - f64::from(self.link.stats().round_trip) * rate as f64) as u64;
        let fresh = newest.max(now).saturating_sub(STALE * rate);
        for (tick, bytes) in self.link.take_batches() {
            let Ok(batch) = envelope::decode_all::<NetEvent>("events", &bytes) else {
                return self
                    .link
                    .close(Farewell::Rubbish("a batch of events cannot be read".into()));
            };
            for net_event in batch
                .iter()
                .filter(|net_event| tick >= fresh || net_event.is_lasting())
            {
                self.tell(sim, net_event, tick, (SAME * rate as f32) as u64);
            }
        }
        self.cues.awaited.retain(|(tick, _)| tick + rate >= fresh);
    }

    fn tell(
        &mut self,
        sim: &mut Kernel,
        net_event: &NetEvent,
        tick: u64,
        window: u64,
    ) -> Option<()> {
        let actor = |number| {
            let id = self.replicas.rows.get(&number)?.id;
            Some((id, sim.actor_key(id)?.clone()))
        };
        if let NetEvent::Trace(shooter, number, figures) = net_event {
            let is_sound = |(_, figure): &&(u32, Figure)| (0.0..=2.0).contains(&figure.posture);
            let figures = figures
                .iter()
                .filter(is_sound)
                .filter_map(|(number, figure)| Some((actor(*number)?.0, *figure)))
                .collect();
            self.notices.push(ClientNotice::Shot(ShotView {
                shooter: actor(*shooter)?.0,
                number: *number,
                is_servers: true,
                figures,
            }));
        }
        let event = net_event.event(&actor)?;
        let was_predicted = match (net_event, &event) {
            (NetEvent::Shot(net_shot), Event::Fired(shot)) if net_shot.is_late => {
                !sim.actor(shot.shooter)?.is_replica()
            }
            _ if self.cues.claim(&event, tick, window) => true,
            _ => {
                self.cues.events.push(event.clone());
                false
            }
        };
        if let (NetEvent::Shot(net_shot), Event::Fired(shot)) = (net_event, &event) {
            self.tell_hits(sim, net_shot, shot, was_predicted);
        }
        Some(())
    }

    fn tell_hits(
        &mut self,
        sim: &mut Kernel,
        net_shot: &NetShot,
        shot: &Shot,
        was_predicted: bool,
    ) {
        if !was_predicted && !net_shot.is_late && net_shot.impacts.is_empty() {
            sim.call_each(|it| it.told_round, |sim, net_event| net_event(sim, shot));
        }
        let Some(shooter) = sim.actor_mut(shot.shooter) else {
            return;
        };
        if shooter.is_replica() && !net_shot.is_late {
            shooter.mimic_shot(&shot.weapon);
        }
        let weapon = shooter
            .weapons()
            .iter()
            .find(|weapon| *weapon.name() == shot.weapon);
        let impulse = weapon
            .and_then(|weapon| weapon.definition().mode(shot.secondary))
            .map_or(0.0, |mode| mode.impulse);
        let verdict = if was_predicted {
            Verdict::Confirmed
        } else {
            Verdict::Final
        };
        for impact in &net_shot.impacts {
            let struck = match &impact.target {
                NetStruck::Actor(number, zone) => self
                    .replicas
                    .rows
                    .get(number)
                    .map(|row| Struck::Actor(row.id, *zone)),
                NetStruck::Body(short, surface) => self
                    .cues
                    .body(sim, *short)
                    .map(|key| Struck::Body(key, surface.clone())),
            };
            self.cues.events.extend(
                struck.map(|struck| Event::Hit(impact.hit(shot, struck, impulse, verdict))),
            );
        }
        self.cues.events.extend(
            net_shot
                .ends()
                .filter(|_| !was_predicted)
                .map(|end| Event::BulletEnded(shot.clone(), end)),
        );
    }
}
