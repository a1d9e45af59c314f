//! Runs the local player's actors ahead of the server, and puts them right when it disagrees.

use std::collections::VecDeque;
use std::ops::Range;

use flank_combat::WeaponPhase;
use flank_core::Key;
use flank_net::{Entry, View};
use flank_world::Pose;
use glam::{Quat, Vec3};

use super::{Client, ClientNotice, ClientStats};
use crate::intent::{Delays, INTENT_WORDS};
use crate::net::facts::Forecast;
use crate::net::{Aspect, FORECAST, SEATS, ShotView, TURNS};
use crate::{Actor, ActorId, Event, Intent, Kernel};

/// How many seconds of predictions it keeps, and can run again.
const HISTORY: u64 = 2;
/// Ticks that are more seconds overdue than this are skipped, not played.
const CATCH_UP: f64 = 0.25;
/// The error of a correction falls to a third in this many seconds. One of more metres is not hidden.
const FADE: f32 = 0.08;
const LARGEST_HIDDEN: f32 = 2.0;

pub(super) struct Seat {
    number: u32,
    pub id: ActorId,
    turns: i32,
}

/// What was predicted for after a tick.
struct Guess {
    /// The state of each seat's actor, one after the other.
    actors: Vec<u8>,
    movers: Forecast,
}

/// An actor as it was before a correction.
struct Interrupted {
    id: ActorId,
    intent: Intent,
    drawn: Option<(Vec3, u32)>,
}

#[derive(Default)]
pub(super) struct Prediction {
    /// The tick that the simulation is at, outside a replay. It is 0 before the first snapshot.
    pub tick: u64,
    pub seats: Vec<Seat>,
    guesses: VecDeque<Guess>,
    /// The tick of the last snapshot that was compared.
    checked: u64,
    /// The ticks that are yet to run again. The first may be running.
    replay: Option<Range<u64>>,
    interrupted: Vec<Interrupted>,
    /// Where each mover was drawn before the correction that is being replayed.
    drawn_movers: Vec<(Key, Pose)>,
    /// Whether the replay is run only because someone is near. It is a correction if it moves an actor.
    is_refresh: bool,
    words: Vec<i32>,
    pub stats: ClientStats,
}

impl Prediction {
    /// Tells the intents what the player sees.
    fn stamp(&self, sim: &mut Kernel, view: View) {
        let age = |tick: u64| self.tick.saturating_sub(tick).min(u16::MAX.into()) as u16;
        for seat in &self.seats {
            if let Some(intent) = sim.intent_mut(seat.id) {
                intent.delays.others =
                    (self.tick as f64 - view.time).clamp(1.0 / 256.0, u16::MAX.into()) as f32;
                intent.delays.span = [age(view.older), age(view.newer)];
            }
        }
    }

    fn view_of(&self, delays: Delays) -> View {
        let [older, newer] = delays.span.map(|age| self.tick.saturating_sub(age.into()));
        View {
            time: self.tick as f64 - f64::from(delays.others),
            older,
            newer,
        }
    }

    pub fn show(&self, sim: &mut Kernel, view: View, delay: f32, seconds: f32) {
        self.stamp(sim, view);
        let kept = libm::expf(-seconds / FADE);
        sim.for_each_mover(|_, mover| {
            let left = Pose {
                position: mover.smoothing.position * kept,
                rotation: Quat::IDENTITY.lerp(mover.smoothing.rotation, kept),
            };
            let is_visible = left.position.length().max(left.rotation.xyz().length()) > 1e-4;
            mover.smoothing = if is_visible { left } else { Pose::default() };
        });
        for seat in &self.seats {
            if let Some(actor) = sim.actor_mut(seat.id) {
                let left = actor.smoothing * kept;
                actor.smoothing = if left.length() > 1e-4 {
                    left
                } else {
                    Vec3::ZERO
                };
                actor.intent.delays.own = (delay * 256.0).round() / 256.0;
            }
        }
    }

    /// Gives the player their controls back, and hides the jump from where each actor and mover was drawn.
    fn resume(&mut self, sim: &mut Kernel) {
        self.replay = None;
        if !self.drawn_movers.is_empty() {
            let mut drawn = self.drawn_movers.drain(..).peekable();
            sim.for_each_mover(|key, mover| {
                if let Some((_, drawn)) = drawn.next_if(|(other, _)| other == key) {
                    mover.smoothing = error_to_hide(drawn, mover.local_pose_before(0.0));
                }
            });
        }
        for Interrupted { id, intent, drawn } in self.interrupted.drain(..) {
            let Some(actor) = sim.actor_mut(id) else {
                continue;
            };
            let jump = drawn
                .filter(|(_, stretch)| *stretch == actor.stretch())
                .map(|(feet, _)| feet - actor.position());
            let distance = jump.map_or(0.0, Vec3::length);
            if !self.is_refresh || distance > 0.0 {
                self.stats.correction_distance = distance;
                self.stats.corrections += u64::from(std::mem::take(&mut self.is_refresh));
            }
            let hidden = jump
                .map(|jump| actor.smoothing + jump)
                .filter(|error| error.length() <= LARGEST_HIDDEN);
            (actor.intent, actor.smoothing) = (intent, hidden.unwrap_or_default());
        }
    }

    /// Gives up the seats of actors that are gone, and what was predicted with them.
    pub fn forget_the_gone(&mut self, sim: &Kernel) {
        let count = self.seats.len();
        self.seats.retain(|seat| sim.actor(seat.id).is_some());
        if self.seats.len() < count {
            self.guesses.clear();
        }
    }

    pub fn stop(&mut self, sim: &mut Kernel) {
        self.resume(sim);
        sim.for_each_mover(|_, mover| mover.smoothing = Pose::default());
        for seat in self.seats.drain(..) {
            sim.intent_mut(seat.id)
                .into_iter()
                .for_each(|intent| intent.delays = Delays::default());
        }
    }
}

/// What to add to a mover's corrected pose, so that it is still drawn where it was.
fn error_to_hide(drawn: Pose, corrected: Pose) -> Pose {
    let error = Pose {
        position: drawn.position - corrected.position,
        rotation: (drawn.rotation * corrected.rotation.conjugate()).normalize(),
    };
    if drawn != corrected && error.position.length() <= LARGEST_HIDDEN {
        error
    } else {
        Pose::default()
    }
}

/// Whether what the player sees can decide anything in the coming tick.
fn may_aim(actor: &Actor) -> bool {
    actor.intent().is_trigger_held()
        || actor.intent().has_presses()
        || actor.weapon_phase() == WeaponPhase::Firing
        || actor.has_something_running()
}

impl Client {
    /// Compares the newest snapshot with what was predicted for its tick.
    pub(super) fn reconcile(&mut self, sim: &mut Kernel) {
        let (Some(frame), Some(present), prediction) = (
            self.link.newest(),
            self.link.present(),
            &mut self.prediction,
        ) else {
            return;
        };
        let rate = u64::from(sim.settings().tick_rate.per_second());
        let is_adrift =
            (present - prediction.tick as f64).abs() > (CATCH_UP * rate as f64).max(3.0);
        if is_adrift || prediction.tick < frame.tick {
            let tick = if is_adrift {
                (present as u64).saturating_sub(1).max(frame.tick)
            } else {
                frame.tick
            };
            (prediction.tick, prediction.checked) = (tick, 0);
            prediction.guesses.clear();
        }
        if prediction.checked == frame.tick
            || prediction.tick - frame.tick > HISTORY * rate
            || prediction.replay.is_some()
        {
            return;
        }
        let own = self
            .replicas
            .rows
            .iter()
            .filter(|(_, row)| sim.actor(row.id).is_some());
        let own: Vec<(u32, ActorId, &Entry)> = own
            .filter_map(|(number, row)| {
                Some((*number, row.id, frame.find(Aspect::Own.of(*number))?))
            })
            .take(SEATS)
            .collect();
        let is_predicted = |id| sim.actor(id).is_some_and(|actor| !actor.is_replica());
        prediction
            .guesses
            .retain(|guess| guess.movers.tick >= frame.tick);
        let has_same_seats = own
            .iter()
            .map(|(number, id, _)| (*number, *id, true))
            .eq(prediction
                .seats
                .iter()
                .map(|seat| (seat.number, seat.id, is_predicted(seat.id))));
        let guess = prediction
            .guesses
            .front()
            .filter(|guess| guess.movers.tick == frame.tick && has_same_seats);
        // While the server's word on the movers is on its way, the prediction of them stands.
        let received = self.world.movers_at(frame.tick, sim);
        let is_current = |(made, _): &&(u64, Forecast)| {
            own.iter()
                .all(|(.., entry)| entry.sample.words[FORECAST] == *made as i32)
        };
        let movers = match (received.filter(is_current), guess) {
            (None, Some(guess)) => Some(&guess.movers),
            _ => received.map(|(_, forecast)| forecast),
        };
        let is_right = guess.map(|guess| {
            let rest = own.iter().try_fold(&guess.actors[..], |rest, (.., entry)| {
                rest.strip_prefix(&*entry.sample.blob)
            });
            rest == Some(&[]) && movers.is_none_or(|movers| movers.agrees_with(&guess.movers))
        });
        // News of someone near is taken in at once. Waiting for it to show would add up to one large correction.
        let is_crowded = self.replicas.may_bump(sim, &prediction.seats);
        if is_right != Some(true) || is_crowded {
            let read = |(.., entry): &(u32, ActorId, &Entry)| {
                self.catalog
                    .decode::<Actor>(&entry.sample.blob)
                    .ok()
                    .filter(|actor| actor.check_stored().is_ok())
            };
            // Tuning that a state names can still be on its way.
            let Some(states) = own.iter().map(read).collect::<Option<Vec<_>>>() else {
                return;
            };
            for ((_, id, _), state) in own.iter().zip(states) {
                sim.remake_actor(*id, |actor| {
                    let drawn = (!actor.is_replica()).then(|| (actor.position(), actor.stretch()));
                    actor.take_state(state);
                    prediction.interrupted.push(Interrupted {
                        id: *id,
                        intent: actor.intent,
                        drawn,
                    });
                });
            }
            let drawn = sim
                .movers()
                .map(|(key, mover)| (key.clone(), mover.local_pose_on_screen(0.0)));
            prediction.drawn_movers = drawn.collect();
            movers.inspect(|movers| sim.set_movers(|key| movers.find(key)));
            prediction.guesses.clear();
            prediction.replay = Some(frame.tick..prediction.tick);
            prediction.stats.corrections += u64::from(is_right == Some(false));
            prediction.is_refresh = is_right == Some(true);
        }
        let seat = |(number, id, entry): &(u32, ActorId, &Entry)| {
            let [turns, yaw, pitch] = [0, 1, 2].map(|word| entry.sample.words[TURNS + word]);
            if prediction
                .seats
                .iter()
                .any(|seat| seat.number == *number && seat.turns != turns)
            {
                let waiting = prediction
                    .interrupted
                    .iter_mut()
                    .find(|waiting| waiting.id == *id);
                waiting
                    .map(|waiting| &mut waiting.intent)
                    .or(sim.intent_mut(*id))
                    .into_iter()
                    .for_each(|intent| intent.set_look_words([yaw, pitch]));
            }
            Seat {
                number: *number,
                id: *id,
                turns,
            }
        };
        prediction.seats = own.iter().map(seat).collect();
        prediction.checked = frame.tick;
    }

    fn prepare(&mut self, sim: &mut Kernel, tick: u64) {
        sim.set_tick(tick.wrapping_add(self.world.tick_offset));
        sim.call_each(|it| it.forget_guesses, |sim, forget| forget(sim));
        self.replicas.foresee(sim, tick, &self.prediction.seats);
    }

    /// Readies the simulation to run a tick again, after a correction. Returns false when none is left.
    #[doc(hidden)]
    pub fn begin_replay(&mut self, sim: &mut Kernel) -> bool {
        let Some(tick) = self
            .prediction
            .replay
            .as_ref()
            .filter(|ticks| !ticks.is_empty())
            .map(|ticks| ticks.start)
        else {
            self.prediction.resume(sim);
            return false;
        };
        self.cues.predict(sim.drain_events(), self.prediction.tick);
        self.prepare(sim, tick);
        let (inputs, _) = self
            .link
            .input(tick)
            .unwrap_or_default()
            .as_chunks::<{ INTENT_WORDS + 1 }>();
        for seat in &self.prediction.seats {
            let sent = inputs
                .iter()
                .find(|[number, ..]| *number as u32 == seat.number);
            match (
                sim.intent_mut(seat.id),
                sent.and_then(|[_, words @ ..]| Intent::from_words(words).ok()),
            ) {
                (Some(intent), Some(sent)) => *intent = sent,
                (Some(intent), None) => intent.let_go(),
                (None, _) => {}
            }
        }
        true
    }

    /// Whether time has earned a tick that has not run.
    #[doc(hidden)]
    pub fn is_tick_due(&self) -> bool {
        let tick = self.prediction.tick;
        self.is_joined()
            && tick > 0
            && self.link.present().is_some_and(|present| {
                present >= (tick + 1) as f64 && present < (tick + 1024) as f64
            })
    }

    /// Takes the intents of its own actors for the next tick, if that is due, and readies the simulation to run it.
    #[doc(hidden)]
    pub fn begin_tick(&mut self, sim: &mut Kernel) -> bool {
        if !self.is_tick_due() || self.prediction.replay.is_some() {
            return false;
        }
        let prediction = &mut self.prediction;
        let mut is_urgent = false;
        let mut seen = None;
        prediction.words.clear();
        for seat in &prediction.seats {
            let Some(actor) = sim.actor_mut(seat.id) else {
                continue;
            };
            if may_aim(actor) {
                seen = seen.or(Some(actor.intent.sighting().1));
            } else {
                // What stays the same from tick to tick costs nothing to send.
                actor.intent.delays = Delays {
                    others: (actor.intent.delays.others / 4.0).ceil() * 4.0,
                    ..Delays::default()
                };
            }
            let words = actor.intent.to_words();
            actor.intent = Intent::from_words(&words).unwrap_or(actor.intent);
            is_urgent |= actor.intent.has_presses();
            prediction.words.push(seat.number as i32);
            prediction.words.extend(words);
        }
        self.link
            .record(prediction.tick, &prediction.words, is_urgent);
        if let Some(delays) = seen.filter(|delays| delays.others > 0.0) {
            self.replicas.pose(sim, prediction.view_of(delays));
        }
        self.prepare(sim, self.prediction.tick);
        true
    }

    /// Takes in the tick that has run, and its events.
    #[doc(hidden)]
    pub fn end_tick(&mut self, sim: &mut Kernel) {
        let prediction = &mut self.prediction;
        let tick = if let Some(replay) = &mut prediction.replay {
            sim.drain_events().for_each(drop);
            prediction.stats.replayed_ticks += 1;
            replay.start += 1;
            replay.start
        } else {
            prediction.tick += 1;
            let first = self.cues.events.len();
            self.cues.predict(sim.drain_events(), prediction.tick);
            for event in self.cues.events[first..]
                .iter()
                .filter(|_| self.traces_shots)
            {
                if let Event::Fired(shot) = event {
                    let figures = sim.figures_near(shot, Delays::default(), 0).collect();
                    self.notices.push(ClientNotice::Shot(ShotView {
                        shooter: shot.shooter,
                        number: shot.number,
                        is_servers: false,
                        figures,
                    }));
                }
            }
            self.view.inspect(|view| prediction.stamp(sim, *view));
            prediction.tick
        };
        let mut actors = Vec::with_capacity(
            prediction
                .guesses
                .back()
                .map_or(0, |guess| guess.actors.len() + 64),
        );
        prediction
            .seats
            .iter()
            .filter_map(|seat| sim.actor(seat.id))
            .for_each(|actor| self.catalog.encode(actor, &mut actors));
        self.catalog.take_added().for_each(drop);
        prediction.guesses.push_back(Guess {
            actors,
            movers: Forecast::of(sim, tick),
        });
        let kept = HISTORY as usize * sim.settings().tick_rate.per_second() as usize;
        prediction
            .guesses
            .drain(..prediction.guesses.len().saturating_sub(kept));
    }
}
