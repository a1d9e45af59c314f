//! How missions join the bridge.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use flank::missions::{Director, DirectorEvent, Fault, MissionEvent, Status};
use flank::prelude::*;
use flank::{Event, Kernel, Key, Name};
use godot::prelude::*;

use super::events::{FlankDirectorEvent, FlankFlagEvent, FlankLine, FlankObjectiveEvent};
use super::operation::{FlankOperation, report_of};
use super::stage::Stage;
use super::targets::{self, Unresolved};
use crate::bridge::{ActorLink, Bridge, BridgePlugin, emit};
use crate::convert::Property;
use crate::enums::number_of;
use crate::events::Handle;
use crate::report;

#[derive(Default)]
pub struct MissionsPlugin {
    pub operation: Cell<Handle>,
    pub unresolved: RefCell<BTreeMap<(InstanceId, String), Unresolved>>,
    pub stage: Stage,
    /// Whether a state was loaded that has yet to become the checkpoint.
    has_loaded: Cell<bool>,
}

register_bridge_plugin!(MissionsPlugin);

fn node_of(bridge: &Bridge, key: &Key) -> Handle {
    Handle::of(bridge.fixtures.borrow().node(key).as_ref())
}

/// It is logged where it can be mended, which is not on a client.
fn complain(bridge: &Bridge, key: &Key, problem: impl std::fmt::Display) {
    if let Some(node) = node_of(bridge, key)
        .get::<Node>()
        .filter(|_| !bridge.sim.borrow().is_client())
    {
        report::error(&node, problem);
    }
}

impl MissionsPlugin {
    pub fn keep_loaded_state(&self) {
        if let Some(node) = self
            .has_loaded
            .take()
            .then(|| self.operation.get().get())
            .flatten()
        {
            FlankOperation::keep_checkpoint(node, false);
        }
    }

    fn signal_mission(&self, bridge: &Bridge, event: &MissionEvent) {
        let operation = self.operation.get();
        let line = |text: &String, seconds, speaker| {
            [FlankLine::of((text.into(), seconds), (bridge.keyed_actor(speaker),)).to_variant()]
        };
        match event {
            MissionEvent::Started | MissionEvent::Checkpoint => {
                if let Some(node) = operation.get() {
                    FlankOperation::keep_checkpoint(node, *event == MissionEvent::Started);
                }
                emit(
                    operation,
                    if *event == MissionEvent::Started {
                        "started"
                    } else {
                        "checkpoint_reached"
                    },
                    || [],
                );
            }
            MissionEvent::ObjectiveChanged(key, status) => {
                let objective = node_of(bridge, key);
                let change =
                    || [FlankObjectiveEvent::of((number_of(*status),), (objective,)).to_variant()];
                match status {
                    Status::Active => emit(objective, "started", change),
                    Status::Done => emit(objective, "completed", change),
                    Status::Failed => emit(objective, "failed", change),
                    _ => {}
                }
                emit(operation, "objective_changed", change);
            }
            MissionEvent::TriggerFired(key) => {
                self.stage.note_firing(key);
                emit(node_of(bridge, key), "fired", || []);
            }
            MissionEvent::FlagChanged(flag, value) => emit(operation, "flag_changed", || {
                [
                    FlankFlagEvent::of((Property::<StringName>::show(flag), *value), ())
                        .to_variant(),
                ]
            }),
            MissionEvent::Announced(text) => emit(operation, "announced", || line(text, 0.0, None)),
            MissionEvent::Said(speaker, text, seconds) => emit(operation, "line_said", || {
                line(text, *seconds, speaker.as_ref())
            }),
            MissionEvent::CutsceneStarted(..) => emit(operation, "cutscene_started", || []),
            MissionEvent::CutsceneEnded(..) => emit(operation, "cutscene_ended", || []),
            MissionEvent::Ended(_) => emit(operation, "ended", || {
                [report_of(&bridge.sim.borrow()).to_variant()]
            }),
            MissionEvent::Faulted(fault) => complain(bridge, Fault::key(fault), fault),
            _ => {}
        }
    }
}

fn signal_director(bridge: &Bridge, event: &DirectorEvent) {
    let (key, signal, pace, actor, pickup) = match event {
        DirectorEvent::PaceChanged(key, pace) => (key, "pace_changed", Some(*pace), None, None),
        DirectorEvent::Spawned(key, actor) => (key, "enemy_spawned", None, Some(actor), None),
        DirectorEvent::Supplied(key, pickup) => (key, "supplied", None, None, Some(pickup)),
        DirectorEvent::Refused(key) => {
            return complain(
                bridge,
                key,
                "it has stopped, since there are players on both sides",
            );
        }
        _ => return,
    };
    emit(node_of(bridge, key), signal, || {
        let pace = pace
            .or_else(|| Some(bridge.sim.borrow().director(key)?.pace()))
            .unwrap_or_default();
        let pickup = pickup.map(|key| node_of(bridge, key)).unwrap_or_default();
        [
            FlankDirectorEvent::of((number_of(pace),), (bridge.keyed_actor(actor), pickup))
                .to_variant(),
        ]
    });
}

impl BridgePlugin for MissionsPlugin {
    fn gather(&self, bridge: &Bridge, _: &[Rc<ActorLink>]) {
        targets::resolve(bridge);
    }

    fn loaded(&self, _: &Rc<Bridge>) {
        self.has_loaded.set(true);
    }

    fn before_play(&self, _: &Bridge) {
        self.keep_loaded_state();
    }

    fn draw(&self, bridge: &Bridge) {
        self.stage.show(bridge);
    }

    fn signal(&self, bridge: &Bridge, event: &Event) {
        if let Some(event) = event.get() {
            self.signal_mission(bridge, event);
        } else if let Some(event) = event.get() {
            signal_director(bridge, event);
        }
    }

    fn plot(&self, sim: &Kernel, rows: &mut VarArray) {
        let seconds = sim.tick() as f32 * sim.settings().tick_rate.dt();
        for (key, _) in sim.fixtures.all::<Director>() {
            let Some(state) = sim.director(key) else {
                continue;
            };
            let mut stress = VarDictionary::new();
            state
                .stresses()
                .for_each(|(player, value)| stress.set(player.as_str(), value));
            rows.push(
                &varray![key.as_str(), seconds, number_of(state.pace()), &stress].to_variant(),
            );
        }
    }

    fn departure(&self, sim: &Kernel, key: &Key) -> Option<flank::Command> {
        let has_mission = sim.operation().status() != Status::Waiting;
        has_mission.then(|| flank::missions::Directive::Leave(key.clone()).into())
    }

    fn has_failed(&self, sim: &Kernel) -> bool {
        sim.operation().status() == Status::Failed
    }

    fn spawns_others(&self, sim: &Kernel) -> bool {
        sim.fixtures.all::<Director>().next().is_some()
    }

    fn command_name(&self, plugin: &Name) -> Option<&'static str> {
        (plugin.as_str() == "mission").then_some("operation")
    }
}
