//! How gear joins the bridge.

use flank::gear::{Gear, GearEvent, GearEventKind, Pickup, Revivable, Usable};
use flank::prelude::*;
use flank::{Actor, ActorDefinition, Event, Fixture, HookCall, Kernel, Name, Vec3};
use godot::prelude::*;

use super::usable::FlankUsable;
use super::{FlankBreakable, FlankGear};
use crate::bridge::debug::{Draw, circle};
use crate::bridge::{Bridge, BridgePlugin, emit};
use crate::nodes::{FlankActor, assembly};

#[derive(Default)]
struct GearPlugin;

register_bridge_plugin!(GearPlugin);

impl BridgePlugin for GearPlugin {
    fn solid_fixture(node: &Gd<Node>) -> Option<Fixture> {
        let wall = node.clone().try_cast::<FlankBreakable>().ok()?;
        Some(Fixture::new(wall.bind().build()))
    }

    fn debug_lines(&self, sim: &mut Kernel, _: Option<Vec3>, draw: Draw) {
        for (_, pickup) in sim.fixtures.all::<Pickup>() {
            circle(pickup.position, pickup.radius, Color::AQUAMARINE, draw);
        }
        for (_, usable) in sim.fixtures.all::<Usable>() {
            circle(usable.position, usable.radius, Color::GOLD, draw);
        }
        for device in sim.devices() {
            let color = if device.is_armed(sim.tick()) {
                Color::RED
            } else {
                Color::YELLOW
            };
            circle(
                sim.device_pose(device, 0.0).position,
                device.gadget().radius,
                color,
                draw,
            );
        }
    }

    fn signal(&self, bridge: &Bridge, event: &Event) {
        if let Event::Downed(id, damage) = event {
            let node = bridge.component(*id, |parts| parts.nodes.of::<Revivable>());
            emit(node, "downed", || [bridge.damage(damage, false)]);
        } else if let (Event::Component(id, _), Some(strike)) = (event, event.get()) {
            bridge.strike_signal(*id, strike);
        } else if let Some(event) = event.get() {
            bridge.gear_signal(event);
        }
    }

    fn changes_weapons(&self, event: &Event) -> bool {
        let kind = event.get::<GearEvent>().map(|event| event.kind);
        matches!(
            kind,
            Some(GearEventKind::PickedUp | GearEventKind::Dropped | GearEventKind::WeaponsChanged)
        )
    }

    fn rearm(&self, actor: &Gd<FlankActor>, definition: &ActorDefinition) {
        let node = assembly::components::<FlankGear>(actor).into_iter().next();
        if let Some((mut node, gear)) = node.zip(definition.tuning::<Gear>()) {
            node.bind_mut().adopt(gear);
        }
    }

    fn hook_script(&self, bridge: &Bridge, call: &HookCall) -> Option<(Gd<Object>, &'static str)> {
        let method = FlankUsable::method(call.hook)?;
        Some((
            bridge
                .fixtures
                .borrow()
                .node(call.source.as_ref()?)?
                .upcast(),
            method,
        ))
    }

    fn remote_view(&self, actor: &Actor) -> Option<Vec3> {
        actor.remote_view()
    }

    fn command_name(&self, plugin: &Name) -> Option<&'static str> {
        (plugin.as_str() == "gear").then_some("gear")
    }
}
