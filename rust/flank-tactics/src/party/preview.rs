//! A plan, played on a copy of the simulation.

use super::{AFTERMATH_SECONDS, MOST_SECONDS};
use flank_ai::{AiEvent, Awareness, Perception, WatcherQueries};
use flank_core::{Key, Name};
use flank_sim::DryRun;
use flank_sim::{Actor, ActorId, Event, Kernel};
use flank_stealth::StealthEvent;
use glam::Vec3;

use super::{Directive, OrderId, Resolution, TacticsEvent, plugin};
use crate::party::PartyQueries;

/// Between the points of a trail.
const FOOTPRINT: f32 = 0.25;
/// A watcher can find several in one tick, so these are noted from their events.
const BODY: Name = Name::fixed("body");

/// Someone who dies or is knocked out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fall {
    /// Who.
    pub actor: Key,
    /// At whose hands.
    pub by: Option<Key>,
    /// Whether they die.
    pub is_dead: bool,
    /// Where.
    pub position: Vec3,
    /// How long after the trigger.
    pub seconds: f32,
}

/// Something that raises a watcher's suspicion.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Notice {
    /// Who notices.
    pub watcher: Key,
    /// Who is noticed, or whose body.
    pub subject: Option<Key>,
    /// What it is, as in [`Stimulus::label`](crate::stealth::Stimulus::label).
    pub label: Name,
    /// The highest level that it takes him to. A glimpse can leave him calm.
    pub awareness: Awareness,
    /// Where his eyes are at first.
    pub eyes: Vec3,
    /// Where it is at first.
    pub position: Vec3,
    /// How long after the trigger it begins.
    pub seconds: f32,
}

/// Where someone goes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trail {
    /// Who.
    pub actor: Key,
    /// Their feet, and how long after the trigger they are there.
    pub points: Vec<(Vec3, f32)>,
}

/// What comes of a plan.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The orders that the trigger runs, and those that it blocks.
    pub resolution: Resolution,
    /// The orders that run and then fail, with the reason.
    pub failed: Vec<(OrderId, Name)>,
    /// Who falls, in order.
    pub falls: Vec<Fall>,
    /// Who notices what, in order.
    pub notices: Vec<Notice>,
    /// One for each actor who moves.
    pub trails: Vec<Trail>,
    /// When an alarm goes on.
    pub alarm_seconds: Option<f32>,
    /// When the last order ends.
    pub finish_seconds: Option<f32>,
    /// How much has been played.
    pub seconds: f32,
    /// False when something outside the simulation moves bodies or actors. The copy holds those still.
    pub is_exact: bool,
}

/// Plays a plan on a copy, as if it were triggered now. Make one with [`Kernel::preview`].
pub struct Preview {
    run: DryRun,
    /// Where each actor last left a point.
    places: Vec<(ActorId, Vec3)>,
    outcome: Outcome,
}

impl Preview {
    pub(super) fn of(sim: &Kernel) -> Preview {
        let mut run = DryRun::new(sim, MOST_SECONDS);
        let mut outcome = Outcome {
            resolution: sim.resolve_plan(),
            is_exact: !plugin::has_outside_motion(sim),
            ..Outcome::default()
        };
        // The copy decides for itself, so it does not refuse.
        let _ = run.apply(Directive::Trigger);
        outcome.finish_seconds = (!run.sim.party().is_firing).then_some(0.0);
        let places = sim
            .actors()
            .map(|(id, _, actor)| (id, actor.position()))
            .collect();
        let mut preview = Preview {
            run,
            places,
            outcome,
        };
        preview.observe();
        preview
    }

    /// What has come of the plan so far.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// The copy, as far as it has been played.
    pub fn sim(&self) -> &Kernel {
        &self.run.sim
    }

    /// Whether it has played 2 s past the last order, or 30 s.
    pub fn is_finished(&self) -> bool {
        self.run
            .is_over(self.outcome.finish_seconds, AFTERMATH_SECONDS)
    }

    /// Plays the rest, skipping hooks.
    pub fn finish(&mut self) -> &Outcome {
        self.play(u32::MAX);
        &self.outcome
    }

    /// Plays some more ticks, skipping hooks.
    pub fn play(&mut self, ticks: u32) {
        self.play_with(ticks, |sim| while sim.advance(None).is_some() {});
    }

    /// Plays some more ticks. `tick` runs one through [`Kernel::advance`], answers its hooks, and leaves its events.
    #[doc(hidden)]
    pub fn play_with(&mut self, ticks: u32, mut tick: impl FnMut(&mut Kernel)) {
        for _ in 0..ticks {
            if self.is_finished() {
                break;
            }
            tick(&mut self.run.sim);
            self.outcome.seconds = self.run.seconds();
            self.follow_actors();
            self.observe();
        }
    }

    fn follow_actors(&mut self) {
        let Outcome {
            trails,
            notices,
            seconds,
            ..
        } = &mut self.outcome;
        for (id, place) in &mut self.places {
            let Some((key, actor)) = self.run.sim.actor_key(*id).zip(self.run.sim.actor(*id))
            else {
                continue;
            };
            if actor.position().distance_squared(*place) >= FOOTPRINT * FOOTPRINT {
                let from = std::mem::replace(place, actor.position());
                let to = (actor.position(), *seconds);
                match trails.iter_mut().find(|trail| trail.actor == *key) {
                    Some(trail) => trail.points.push(to),
                    None => trails.push(Trail {
                        actor: key.clone(),
                        points: vec![(from, 0.0), to],
                    }),
                }
            }
            let Some(perception) = actor.perception() else {
                continue;
            };
            for cause in perception.causes().iter().filter(|cause| {
                cause.tick.wrapping_add(1) == self.run.sim.tick() && cause.stimulus.label != BODY
            }) {
                let label = &cause.stimulus.label;
                let subject = &cause.stimulus.source;
                let awareness = level_of(actor);
                match notices.iter_mut().find(|notice| {
                    (&notice.watcher, &notice.label, &notice.subject) == (key, label, subject)
                }) {
                    Some(notice) => notice.awareness = notice.awareness.max(awareness),
                    None => notices.push(Notice {
                        watcher: key.clone(),
                        subject: subject.clone(),
                        label: label.clone(),
                        awareness,
                        eyes: actor.eyes().0,
                        position: cause.stimulus.position,
                        seconds: *seconds,
                    }),
                }
            }
        }
    }

    fn observe(&mut self) {
        let (events, outcome): (Vec<_>, _) =
            (self.run.sim.drain_events().collect(), &mut self.outcome);
        let seconds = outcome.seconds;
        let fall = |id, by, is_dead| {
            let (key, actor) = self.run.sim.actor_key(id).zip(self.run.sim.actor(id))?;
            Some(Fall {
                actor: key.clone(),
                by,
                is_dead,
                position: actor.position(),
                seconds,
            })
        };
        for event in events {
            if let Event::Died(id, damage) = event {
                outcome.falls.extend(fall(id, damage.source, true));
            } else if let Some(AiEvent::KnockedOut(key, by)) = event.get() {
                outcome.falls.extend(
                    self.run
                        .sim
                        .actor_id(key)
                        .and_then(|id| fall(id, by.clone(), false)),
                );
            } else if let Some(StealthEvent::AlarmRaised(..)) = event.get() {
                outcome.alarm_seconds.get_or_insert(seconds);
            } else if let Some(StealthEvent::BodyFound(body, Some(finder))) = event.get().cloned() {
                let find = |key| self.run.sim.actor(self.run.sim.actor_id(key)?);
                if let Some((watcher, found)) = find(&finder).zip(find(&body)) {
                    let eyes = watcher.eyes().0;
                    let position = found.position();
                    let awareness = level_of(watcher);
                    outcome.notices.push(Notice {
                        watcher: finder,
                        subject: Some(body),
                        label: BODY,
                        awareness,
                        eyes,
                        position,
                        seconds,
                    });
                }
            } else if let Some(TacticsEvent::OrderEnded(id, Some(reason))) = event.get()
                && outcome.resolution.ordered.contains(id)
            {
                outcome.failed.push((*id, reason.clone()));
            } else if let Some(TacticsEvent::ShowdownFinished) = event.get() {
                outcome.finish_seconds = Some(seconds);
            }
        }
    }
}

/// The awareness that a watcher's suspicion amounts to. His own follows a tick later.
fn level_of(watcher: &Actor) -> Awareness {
    let both = watcher
        .definition()
        .tuning::<Perception>()
        .zip(watcher.perception());
    both.map(|(senses, perception)| {
        senses.awareness(perception.suspicion(), perception.awareness())
    })
    .unwrap_or_default()
}
