//! Stealth's events as signals, and its side of an actor's node.

use flank::Fixture;
use flank::paths::WalkFailure;
use flank::stealth::{Directive, Incident};
use flank::{ActorId, Command, Key, Name, Sim, Vec3};
use godot::prelude::*;

use super::signals::emit;
use super::{ActorLink, Components, Seat, Stage};
use crate::convert::{Property, ToEngine};
use crate::events::{FlankStateChange, Handle};
use crate::stealth::events::{FlankAwarenessChange, FlankIncident, FlankTakedownStart};
use crate::stealth::{entry_of, eyes_of};

/// The members of a `FlankIncident` that are not about its actor.
#[derive(Default)]
struct Details {
    label: Option<Name>,
    position: Option<Vec3>,
    number: i64,
    failed: bool,
    other: Handle,
}

impl Stage {
    pub(super) fn incident_signal(&self, incident: &Incident, world: Handle) {
        let id = incident
            .actor()
            .and_then(|key| self.sim.borrow().actor_id(key));
        let actor = self.keyed_actor(incident.actor());
        let part = |pick: fn(&Components) -> Handle| {
            id.map(|id| self.component(id, pick)).unwrap_or_default()
        };
        let (guard, kit) = (part(|parts| parts.guard), part(|parts| parts.infiltrator));
        let with = |other: Option<&Key>| Details {
            other: self.keyed_actor(other),
            ..Details::default()
        };
        let none = Details::default;
        let (node, signal, details) = match incident {
            Incident::AwarenessChanged(_, before, now) => {
                let target = self.read(id, |actor| actor.perception()?.target().cloned());
                return emit(part(|parts| parts.perception), "awareness_changed", || {
                    [FlankAwarenessChange::of(
                        (now.show(), before.show()),
                        (actor, self.keyed_actor(target.as_ref())),
                    )
                    .to_variant()]
                });
            }
            Incident::DutyChanged(_, duty) => {
                return emit(guard, "duty_changed", || {
                    [FlankStateChange::of((duty.show(),), (actor,)).to_variant()]
                });
            }
            Incident::TakedownBegan(_, victim, name, [first, second]) => {
                let seconds = self.read(id, |actor| {
                    Some(
                        actor
                            .definition()
                            .infiltrator
                            .as_ref()?
                            .takedowns
                            .iter()
                            .find(|takedown| takedown.name == *name)?
                            .seconds,
                    )
                });
                let start = FlankTakedownStart::of(
                    (
                        name.engine(),
                        seconds.unwrap_or_default(),
                        first.engine(),
                        second.engine(),
                    ),
                    (actor, self.keyed_actor(Some(victim))),
                );
                return emit(kit, "takedown_started", || [start.to_variant()]);
            }
            Incident::AppointmentBegan(_, index) => (
                guard,
                "appointment_began",
                self.appointment(id, usize::from(*index))
                    .unwrap_or_default(),
            ),
            Incident::Arrived(_, found_way) => (
                guard,
                "arrived",
                Details {
                    failed: !found_way,
                    ..none()
                },
            ),
            Incident::WalkFailed(_, goal, why) => (
                guard,
                "walk_failed",
                Details {
                    label: Some(Name::fixed(if *why == WalkFailure::Blocked {
                        "blocked"
                    } else {
                        "no_path"
                    })),
                    position: Some(*goal),
                    failed: true,
                    ..none()
                },
            ),
            Incident::LeapBegan(_, end) => (
                guard,
                "leap_began",
                Details {
                    position: Some(*end),
                    ..none()
                },
            ),
            Incident::AlarmRaised(team, place) => (
                world,
                "alarm_raised",
                Details {
                    number: i64::from(*team),
                    position: Some(*place),
                    ..none()
                },
            ),
            Incident::AlarmEnded(team) => (
                world,
                "alarm_ended",
                Details {
                    number: i64::from(*team),
                    ..none()
                },
            ),
            Incident::PanicStarted(place) => (
                world,
                "panic_started",
                Details {
                    position: Some(*place),
                    ..none()
                },
            ),
            Incident::BodyFound(_, finder) => (world, "body_found", with(finder.as_ref())),
            Incident::KnockedOut(_, by) => (actor, "knocked_out", with(by.as_ref())),
            Incident::Woke(_) => (actor, "woke_up", none()),
            Incident::DisguiseChanged(_, name) => (
                actor,
                "disguise_changed",
                Details {
                    label: name.clone(),
                    ..none()
                },
            ),
            Incident::TakedownEnded(_, victim, is_done) => (
                kit,
                "takedown_ended",
                Details {
                    failed: !is_done,
                    ..with(Some(victim))
                },
            ),
            Incident::DragChanged(_, body) => (kit, "drag_changed", with(body.as_ref())),
            Incident::BodyHidden(_, body, _) => (kit, "body_hidden", with(Some(body))),
            Incident::MarksChanged(_) => (kit, "marks_changed", none()),
            Incident::Executed(_, count) => (
                kit,
                "executed",
                Details {
                    number: i64::from(*count),
                    ..none()
                },
            ),
            Incident::LightBroken(key) => {
                let lamp = Handle::of(self.fixtures.borrow().node(key).as_ref());
                let position = if let Some(Fixture::Light(light)) = self.sim.borrow().fixture(key) {
                    Some(light.position)
                } else {
                    None
                };
                (
                    lamp,
                    "broken",
                    Details {
                        position,
                        other: lamp,
                        ..none()
                    },
                )
            }
            _ => return,
        };
        emit(node, signal, || {
            let position = details
                .position
                .or_else(|| self.read(id, |actor| Some(actor.position())))
                .unwrap_or_default();
            let label = details.label.as_ref().map(Name::engine).unwrap_or_default();
            [FlankIncident::of(
                (label, position.engine(), details.number, !details.failed),
                (actor, details.other),
            )
            .to_variant()]
        });
    }

    fn read<R>(
        &self,
        id: Option<ActorId>,
        read: impl FnOnce(&flank::Actor) -> Option<R>,
    ) -> Option<R> {
        read(self.sim.borrow().actor(id?)?)
    }

    fn appointment(&self, id: Option<ActorId>, index: usize) -> Option<Details> {
        let (key, sim) = (
            self.read(id, |actor| {
                actor.definition().guard.as_ref()?.schedule.clone()
            })?,
            self.sim.borrow(),
        );
        let Fixture::Schedule(schedule) = sim.fixture(&key)? else {
            return None;
        };
        let (entry, node) = (
            schedule.appointments.get(index)?,
            entry_of(&self.fixtures.borrow().node(&key)?, index),
        );
        Some(Details {
            label: entry.verb.clone(),
            position: Some(entry.position),
            number: entry.task.show(),
            failed: false,
            other: Handle::of(node.as_ref()),
        })
    }
}

impl ActorLink {
    /// Tells the simulation where the eyes are, when they have moved.
    #[inline]
    pub(super) fn gather_eyes(&self, stage: &Stage) -> Option<()> {
        let eyes = Some(self.components.borrow().perception).filter(|eyes| eyes.id().is_some())?;
        let pose = eyes_of(eyes, self.node()?.instance_id());
        let sim = &mut *stage.sim.borrow_mut();
        let id = self
            .id
            .get()
            .filter(|id| sim.actor(*id).is_some_and(|actor| actor.eye_pose() != pose))?;
        sim.apply(Command::Stealth(Directive::PlaceEyes(
            sim.actor_key(id)?.clone(),
            pose,
        )))
        .ok()
    }

    /// Hides a hidden body, and has a node that Flank does not move go where its body is taken.
    #[inline]
    pub(super) fn show_condition(&self, stage: &Stage) -> Option<()> {
        let (is_hidden, is_carried) = stage.read(self.id.get(), |actor| {
            Some((
                actor.hidden_in().is_some(),
                actor.is_down() && actor.definition().motor.is_none(),
            ))
        })?;
        if is_carried && self.is_being_moved(stage) {
            self.bring_along(stage);
        }
        if self.is_hidden.replace(is_hidden) != is_hidden {
            let node = self
                .host
                .get()
                .get::<Node3D>()
                .or_else(|| Some(self.node()?.clone().upcast()));
            node?.set_visible(!is_hidden);
        }
        Some(())
    }

    fn is_being_moved(&self, stage: &Stage) -> bool {
        let sim = stage.sim.borrow();
        let key = self.id.get().and_then(|id| sim.actor_key(id));
        let is_towed = sim
            .actors()
            .any(|(.., actor)| actor.dragging().is_some() && actor.dragging() == key);
        is_towed
            || (!self.is_hidden.get()
                && self
                    .id
                    .get()
                    .and_then(|id| sim.actor(id)?.hidden_in())
                    .is_some())
    }
}

impl Seat {
    /// Changes the stealth of this actor.
    pub fn direct(&self, directive: impl FnOnce(Key) -> Directive) {
        self.command(|key| Command::Stealth(directive(key)));
    }

    /// Carries out a command about this actor, and emits what follows.
    pub fn command(&self, command: impl FnOnce(Key) -> Command) {
        if let Some((node, key)) = self
            .link
            .node()
            .zip(self.query(|sim, id| sim.actor_key(id).cloned()))
        {
            if !self.stage.apply(node, command(key)) && self.stage.sim.borrow().is_client() {
                self.refuse("change", flank::refusal::NOT_AUTHORITY);
            }
            self.stage.deliver();
        }
    }

    /// A query that depends on the level, its lamps and this actor's eyes.
    pub fn look<R>(&self, look: impl FnOnce(&Sim, ActorId) -> R) -> R {
        self.stage.flush_level();
        self.link.gather_eyes(&self.stage);
        look(&self.stage.sim.borrow(), self.id)
    }
}
