//! How fighters and spawners join the bridge.

use flank::ai::Machine;
use flank::combat_ai::Tactic;
use flank::prelude::*;
use flank::{Actor, ActorDefinition, Event, Kernel, Name, Vec3};
use godot::prelude::*;

use super::FlankWaveEntry;
use super::combatant::FlankCombatant;
use crate::bridge::debug::{Draw, circle, polyline};
use crate::bridge::{ActorTuning, Bridge, BridgePlugin};
use crate::nodes::{FlankActor, assembly};

#[derive(Default)]
struct CombatAiPlugin;

register_bridge_plugin!(CombatAiPlugin);

/// `TakeCover` becomes `take cover`.
fn words(variant: impl std::fmt::Debug) -> String {
    GString::from(&format!("{variant:?}"))
        .capitalize()
        .to_lower()
        .to_string()
}

impl BridgePlugin for CombatAiPlugin {
    fn tune_actor(tuning: &mut ActorTuning) {
        let mut nodes = tuning
            .nodes
            .iter()
            .filter_map(|node| node.clone().try_cast::<FlankCombatant>().ok());
        let is_machine = tuning.definition.has::<flank::combat_ai::Combatant>()
            && nodes.any(|node| node.bind().is_electronic);
        tuning.definition.set::<Machine>(is_machine.then_some(()));
    }

    fn debug_lines(&self, sim: &mut Kernel, _: Option<Vec3>, draw: Draw) {
        for (.., actor) in sim.actors() {
            let Some(state) = actor
                .combatant()
                .filter(|state| state.tactic() != Tactic::Idle)
            else {
                continue;
            };
            polyline(
                std::iter::once(actor.position()).chain(state.path()),
                Color::CORAL,
                draw,
            );
            if let Some(cover) = state.cover_position() {
                circle(cover, 0.4, Color::LIME_GREEN, draw);
            }
            if let Some(enemy) = state.enemy_position() {
                let color = if state.sees_enemy() {
                    Color::RED
                } else {
                    Color::DIM_GRAY
                };
                polyline([actor.eye_position(), enemy + Vec3::Y], color, draw);
            }
        }
    }

    fn describe(&self, _: &Kernel, actor: &Actor, rows: &mut Vec<[String; 2]>) {
        let Some(state) = actor.combatant() else {
            return;
        };
        rows.push(["tactic".into(), words(state.tactic())]);
        rows.push(["reason".into(), words(state.reason())]);
        if let Some(place) = state.enemy_position() {
            let who = state.enemy().map_or("unknown", |key| key.as_str());
            let sight = if state.sees_enemy() {
                "in view"
            } else {
                "hidden"
            };
            rows.push([
                "enemy".into(),
                format!(
                    "{who}, {sight}, {:.0} m away",
                    place.distance(actor.position())
                ),
            ]);
        }
    }

    fn signal(&self, bridge: &Bridge, event: &Event) {
        if let Some(event) = event.get() {
            bridge.spawner_signal(event);
        }
    }

    /// A level's own fighters take their tuning from the level. One of a wave has only what a script gave it.
    fn adopt(&self, bridge: &Bridge, actor: &Gd<FlankActor>, definition: &ActorDefinition) {
        let is_of_wave = definition
            .prefab
            .as_ref()
            .is_some_and(FlankWaveEntry::is_prefab);
        if let Some(tuning) = definition
            .tuning::<flank::combat_ai::Combatant>()
            .filter(|_| is_of_wave)
        {
            let leader = bridge.keyed_actor(tuning.leader.as_ref());
            for mut node in assembly::components::<FlankCombatant>(actor) {
                node.bind_mut().adopt(tuning, leader);
            }
        }
    }

    fn spawns_others(&self, sim: &Kernel) -> bool {
        sim.spawners().next().is_some()
    }

    fn is_spawned(&self, prefab: &Name) -> bool {
        FlankWaveEntry::is_prefab(prefab)
    }

    fn scene(&self, prefab: &Name) -> Option<Gd<PackedScene>> {
        FlankWaveEntry::scene_of(prefab)
    }

    fn command_name(&self, plugin: &Name) -> Option<&'static str> {
        (plugin.as_str() == "combat_ai").then_some("combat")
    }
}
