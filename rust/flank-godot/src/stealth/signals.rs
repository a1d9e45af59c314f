//! Stealth's events as signals.

use flank::ai::{AiEvent, Light, Perception};
use flank::paths::WalkFailure;
use flank::prelude::*;
use flank::stealth::{Guard, Infiltrator, Schedule, StealthEvent};
use flank::{ActorId, Key, Name, Vec3};
use godot::prelude::*;

use crate::bridge::{Bridge, emit};
use crate::convert::{Property, ToEngine};
use crate::events::FlankIncident;
use crate::events::{FlankStateChange, Handle};
use crate::nodes::component_table::ComponentNodes;
use crate::stealth::entry_of;
use crate::stealth::events::{FlankAwarenessChange, FlankTakedownStart};

/// The members of a `FlankIncident` that are not about its actor.
#[derive(Default)]
struct Details {
    label: Option<Name>,
    position: Option<Vec3>,
    number: i64,
    failed: bool,
    other: Handle,
}

impl Bridge {
    pub(super) fn stealth_signal(&self, incident: &StealthEvent) {
        let world = Handle::of(self.existing_world().as_ref());
        let id = incident
            .actor()
            .and_then(|key| self.sim.borrow().actor_id(key));
        let actor = self.keyed_actor(incident.actor());
        let part = |pick: fn(&ComponentNodes) -> Handle| {
            id.map(|id| self.component(id, |parts| pick(&parts.nodes)))
                .unwrap_or_default()
        };
        let guard = part(ComponentNodes::of::<Guard>);
        let kit = part(ComponentNodes::of::<Infiltrator>);
        let with = |other: Option<&Key>| Details {
            other: self.keyed_actor(other),
            ..Details::default()
        };
        let none = Details::default;
        let (node, signal, details) = match incident {
            StealthEvent::AwarenessChanged(_, before, now) => {
                let target = self.read(id, |actor| actor.perception()?.target().cloned());
                return emit(
                    part(ComponentNodes::of::<Perception>),
                    "awareness_changed",
                    || {
                        [FlankAwarenessChange::of(
                            (now.show(), before.show()),
                            (actor, self.keyed_actor(target.as_ref())),
                        )
                        .to_variant()]
                    },
                );
            }
            StealthEvent::DutyChanged(_, duty) => {
                return emit(guard, "duty_changed", || {
                    [FlankStateChange::of((duty.show(),), (actor,)).to_variant()]
                });
            }
            StealthEvent::TakedownBegan(_, victim, name, [first, second]) => {
                let seconds = self.read(id, |actor| {
                    Some(
                        actor
                            .definition()
                            .tuning::<Infiltrator>()?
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
            StealthEvent::AppointmentBegan(_, index) => (
                guard,
                "appointment_began",
                self.appointment(id, usize::from(*index))
                    .unwrap_or_default(),
            ),
            StealthEvent::Arrived(_, found_way) => (
                guard,
                "arrived",
                Details {
                    failed: !found_way,
                    ..none()
                },
            ),
            StealthEvent::WalkFailed(_, goal, why) => (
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
            StealthEvent::LeapBegan(_, end) => (
                guard,
                "leap_began",
                Details {
                    position: Some(*end),
                    ..none()
                },
            ),
            StealthEvent::AlarmRaised(team, place) => (
                world,
                "alarm_raised",
                Details {
                    number: i64::from(*team),
                    position: Some(*place),
                    ..none()
                },
            ),
            StealthEvent::AlarmEnded(team) => (
                world,
                "alarm_ended",
                Details {
                    number: i64::from(*team),
                    ..none()
                },
            ),
            StealthEvent::PanicStarted(place) => (
                world,
                "panic_started",
                Details {
                    position: Some(*place),
                    ..none()
                },
            ),
            StealthEvent::BystanderHurt {
                crowd,
                seat,
                position,
                by,
                is_killed,
            } => (
                Handle::of(self.fixtures.borrow().node(crowd).as_ref()),
                "person_hurt",
                Details {
                    position: Some(*position),
                    number: i64::from(*seat),
                    failed: !is_killed,
                    ..with(by.as_ref())
                },
            ),
            StealthEvent::BodyFound(_, finder) => (world, "body_found", with(finder.as_ref())),

            StealthEvent::DisguiseChanged(_, name) => (
                actor,
                "disguise_changed",
                Details {
                    label: name.clone(),
                    ..none()
                },
            ),
            StealthEvent::TakedownEnded(_, victim, is_done) => (
                kit,
                "takedown_ended",
                Details {
                    failed: !is_done,
                    ..with(Some(victim))
                },
            ),
            StealthEvent::DragChanged(_, body) => (kit, "drag_changed", with(body.as_ref())),
            StealthEvent::BodyHidden(_, body, _) => (kit, "body_hidden", with(Some(body))),
            StealthEvent::MarksChanged(_) => (kit, "marks_changed", none()),
            StealthEvent::Executed(_, count) => (
                kit,
                "executed",
                Details {
                    number: i64::from(*count),
                    ..none()
                },
            ),
            _ => return,
        };
        self.emit_incident(node, signal, incident.actor(), details);
    }

    pub(super) fn ai_signal(&self, event: &AiEvent) {
        let mut details = Details::default();
        match event {
            AiEvent::KnockedOut(key, by) => {
                details.other = self.keyed_actor(by.as_ref());
                self.emit_incident(
                    self.keyed_actor(Some(key)),
                    "knocked_out",
                    Some(key),
                    details,
                );
            }
            AiEvent::Woke(key) => {
                self.emit_incident(self.keyed_actor(Some(key)), "woke_up", Some(key), details)
            }
            AiEvent::LightBroken(key) => {
                let lamp = Handle::of(self.fixtures.borrow().node(key).as_ref());
                details.position = self
                    .sim
                    .borrow()
                    .fixtures
                    .find::<Light>(key)
                    .map(|light| light.position);
                details.other = lamp;
                self.emit_incident(lamp, "broken", None, details);
            }
            _ => {}
        }
    }

    fn emit_incident(
        &self,
        node: Handle,
        signal: &'static str,
        actor: Option<&Key>,
        details: Details,
    ) {
        emit(node, signal, || {
            let id = actor.and_then(|key| self.sim.borrow().actor_id(key));
            let actor = self.keyed_actor(actor);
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
        let key = self.read(id, |actor| {
            actor.definition().tuning::<Guard>()?.schedule.clone()
        })?;
        let sim = self.sim.borrow();
        let schedule = sim.fixture(&key)?.get::<Schedule>()?;
        let entry = schedule.appointments.get(index)?;
        let node = entry_of(&self.fixtures.borrow().node(&key)?, index);
        Some(Details {
            label: entry.verb.clone(),
            position: Some(entry.position),
            number: entry.task.show(),
            failed: false,
            other: Handle::of(node.as_ref()),
        })
    }
}
