//! How tactics joins the bridge.

use std::rc::Rc;

use flank::breach::Status;
use flank::prelude::*;
use flank::tactics::Specialist;
use flank::{ActorId, Event, Kernel, Name, Vec3};
use godot::prelude::*;

use super::{FlankSpecialist, Tactics};
use crate::bridge::debug::Draw;
use crate::bridge::{ActorTuning, Bridge, BridgePlugin, emit};
use crate::nodes::assembly::{keep, single};

register_bridge_plugin!(Tactics);

impl Bridge {
    pub(super) fn tactics(&self) -> &Tactics {
        self.plugin()
    }
}

impl BridgePlugin for Tactics {
    fn tune_actor(tuning: &mut ActorTuning) {
        let node = single::<FlankSpecialist>(tuning.nodes, tuning.problems);
        let skills = node.as_ref().map(|node| node.bind().build());
        tuning
            .definition
            .set::<Specialist>(keep(skills.transpose(), tuning.problems));
        for ability in node.iter().flat_map(|node| node.bind().abilities()) {
            if !tuning.abilities.contains(&ability) {
                tuning.abilities.push(ability);
            }
        }
    }

    fn retune(&self, bridge: &Bridge) {
        bridge.limit_party();
    }

    fn after_tick(&self, bridge: &Bridge) {
        self.footage.record(bridge);
    }

    fn follow_state(&self, bridge: &Bridge) {
        bridge.match_time();
    }

    fn debug_lines(&self, sim: &mut Kernel, _: Option<Vec3>, draw: Draw) {
        for hazard in sim.mission().iter().flat_map(|mission| &mission.hazards) {
            draw(hazard.lane, Color::MAGENTA);
        }
    }

    fn signal(&self, bridge: &Bridge, event: &Event) {
        if let Some(event) = event.get() {
            bridge.tactics_signal(event);
        } else if let Some(event) = event.get() {
            bridge.mission_signal(event);
        }
    }

    fn order_position(&self, sim: &Kernel, id: ActorId) -> Option<Vec3> {
        let order = sim.running_order(id)?;
        let target = order.target.as_ref().and_then(|key| sim.find_actor(key));
        Some(target.map_or(order.position, |(_, target)| target.position()))
    }

    fn has_failed(&self, sim: &Kernel) -> bool {
        sim.party().lost.is_some()
            || sim
                .mission()
                .is_some_and(|mission| mission.status == Status::Failed)
    }

    fn loaded(&self, bridge: &Rc<Bridge>) {
        bridge.restart_tactics();
    }

    fn screen_next(&self, bridge: &Rc<Bridge>) {
        self.footage.show_next(bridge);
    }

    fn screening_ended(&self) {
        emit(self.showdown.get(), "watch_ended", || []);
    }

    fn command_name(&self, plugin: &Name) -> Option<&'static str> {
        (plugin.as_str() == "breach").then_some("mission")
    }
}
