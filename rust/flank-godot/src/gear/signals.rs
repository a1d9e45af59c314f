//! The events of gear and missions as signals, and weapon nodes that follow what pickups have done.

use flank::breach::BreachEvent;
use flank::gear::{Captive, Gear, GearEvent, GearEventKind as Kind, Revivable};
use flank::{ActorDefinition, Key};
use godot::prelude::*;

use crate::convert::{Property, ToEngine};
use crate::events::Handle;
use crate::gear::FlankGadget;
use crate::gear::{FlankGearEvent, FlankMissionEvent};
use crate::nodes::component_table::ComponentNodes;
use crate::nodes::{FlankActor, FlankWeapon, assembly};
use crate::stage::{Stage, emit, tree};

route_events!(GearEvent => Stage::gear_signal);
route_events!(BreachEvent => Stage::mission_signal);

impl Stage {
    fn gear_signal(&self, event: &GearEvent) {
        let world = Handle::of(self.existing_world().as_ref());
        let id = event
            .actor
            .as_ref()
            .and_then(|key| self.sim.borrow().actor_id(key));
        let part = |pick: fn(&ComponentNodes) -> Handle| {
            id.map(|id| self.component(id, |parts| pick(&parts.nodes)))
                .unwrap_or_default()
        };
        let thing = |key: &Key| {
            self.fixtures
                .borrow()
                .node(key)
                .or_else(|| Some(self.movers.borrow().node(key)?.upcast()))
        };
        let other = match event.kind {
            Kind::Breached | Kind::Reinforced | Kind::PickedUp | Kind::Kicked => {
                Handle::of(event.other.as_ref().and_then(thing).as_ref())
            }
            _ => self.keyed_actor(event.other.as_ref()),
        };
        let gear = part(ComponentNodes::of::<Gear>);
        let targets: &[(Handle, &str)] = match event.kind {
            Kind::Used => &[(gear, "gadget_used"), (world, "gadget_used")],
            Kind::Bounced => &[(world, "gadget_bounced")],
            Kind::WentOff => &[(world, "gadget_went_off")],
            Kind::Destroyed => &[(world, "gadget_destroyed")],
            Kind::Exploded => &[(world, "exploded")],
            Kind::Breached => &[(other, "breached")],
            Kind::Reinforced => &[(other, "reinforced")],
            Kind::Kicked => &[(gear, "kicked")],
            Kind::PickedUp => &[(gear, "picked_up"), (other, "taken")],
            Kind::Dropped => &[(gear, "weapon_dropped")],
            Kind::Revived => &[(part(ComponentNodes::of::<Revivable>), "revived")],
            Kind::Shouted => &[(gear, "shouted")],
            Kind::CustodyChanged => &[(part(ComponentNodes::of::<Captive>), "custody_changed")],
            Kind::Interrupted => &[(gear, "interrupted")],
            _ => &[],
        };
        let names_gadget = matches!(
            event.kind,
            Kind::Used | Kind::Bounced | Kind::WentOff | Kind::Destroyed
        );
        for (node, signal) in targets {
            emit(*node, signal, || {
                let gadget = event
                    .label
                    .as_ref()
                    .filter(|_| names_gadget)
                    .and_then(FlankGadget::named);
                [FlankGearEvent::of(
                    (
                        event.label.show(),
                        event.position.engine(),
                        event.amount,
                        gadget,
                    ),
                    (self.keyed_actor(event.actor.as_ref()), other),
                )
                .to_variant()]
            });
        }
    }

    fn mission_signal(&self, event: &BreachEvent) {
        let describe = |squad, waypoint, state, text: &str, key| {
            FlankMissionEvent::of(
                (
                    squad,
                    waypoint,
                    state,
                    text.into(),
                    PackedVector3Array::new(),
                ),
                (self.keyed_actor(key),),
            )
        };
        let (signal, event) = match event {
            BreachEvent::Passed(squad, at) => (
                "waypoint_passed",
                describe(squad.show(), *at as i64, 0, "", None),
            ),
            BreachEvent::Stuck(squad, at, reason) => (
                "squad_stuck",
                describe(squad.show(), *at as i64, 0, reason.as_str(), None),
            ),
            BreachEvent::Room(room, phase) => (
                "room_changed",
                describe(-1, -1, phase.show(), room.as_str(), None),
            ),
            BreachEvent::Marked(key, mark) => {
                ("marked", describe(-1, -1, mark.show(), "", Some(key)))
            }
            BreachEvent::Hazard(hazard) => ("hazard_found", FlankMissionEvent::hazard(hazard)),
            BreachEvent::Ended(status) => ("ended", describe(-1, -1, status.show(), "", None)),
            _ => return,
        };
        emit(self.tactics.mission.get(), signal, || [event.to_variant()]);
    }

    pub fn follow_trades(&self) {
        let links = self.actors.borrow().clone();
        for link in links {
            let definition = link
                .id
                .get()
                .and_then(|id| Some(self.sim.borrow().actor(id)?.definition().clone()));
            if let Some((node, definition)) = link
                .node()
                .zip(definition.filter(|definition| definition.is_rearmed))
            {
                self.match_weapons(node, &definition);
            }
        }
    }

    /// Frees, makes and retunes an actor's weapon nodes and its gadgets, once pickups or a match have changed its weapons or a load has taken that back.
    pub fn match_weapons(&self, actor: &Gd<FlankActor>, definition: &ActorDefinition) {
        if actor.clone().bind_mut().note_trade(definition.is_rearmed) {
            self.rearm(actor, definition);
        }
    }

    /// Makes an actor's weapon nodes and its gadgets those of some tuning.
    pub fn rearm(&self, actor: &Gd<FlankActor>, definition: &ActorDefinition) {
        let (mut actor, link) = (actor.clone(), actor.bind().link());
        if let Some((mut gear, wanted)) = assembly::components::<crate::gear::FlankGear>(&actor)
            .into_iter()
            .next()
            .zip(definition.tuning::<Gear>())
        {
            gear.bind_mut().adopt(wanted);
        }
        let (mut spare, known) = (
            assembly::components::<FlankWeapon>(&actor),
            link.components.borrow().clone(),
        );
        let mut take = |name: &flank::Name| {
            let is_it = |node: &Gd<FlankWeapon>| match known
                .weapons
                .iter()
                .find(|(_, known)| known.get().as_ref() == Some(node))
            {
                Some((known, _)) => known == name,
                None => tree::steady_name(&node.get_name().to_string()) == name.as_str(),
            };
            Some(spare.remove(spare.iter().position(is_it)?))
        };
        let nodes: Vec<_> = definition
            .weapons
            .iter()
            .map(|(name, _)| take(name).unwrap_or_else(FlankWeapon::new_alloc))
            .collect();
        let weapons: Vec<_> = definition
            .weapons
            .iter()
            .zip(&nodes)
            .map(|((name, _), node)| (name.clone(), Handle::of(Some(node))))
            .collect();
        let is_reordered = weapons != known.weapons;
        link.components.borrow_mut().weapons = weapons;
        // The nodes are not to be read before all of them are there.
        link.is_being_rearmed.set(true);
        for mut node in spare {
            let mut armoury = self.armoury.borrow_mut();
            let unseen: Vec<_> = node
                .bind()
                .resources()
                .filter(|resource| !armoury.contains(resource))
                .collect();
            armoury.extend(unseen);
            drop(armoury);
            node.get_parent()
                .into_iter()
                .for_each(|mut parent| parent.remove_child(&node));
            node.queue_free();
        }
        for (mut node, (name, weapon)) in nodes.into_iter().zip(&definition.weapons) {
            node.bind_mut().adopt(weapon);
            if node.get_parent().is_none() {
                node.set_name(name.as_str());
                actor.add_child(&node);
            } else if is_reordered && node.get_parent() == Some(actor.clone().upcast()) {
                actor.move_child(&node, -1);
            }
        }
        link.is_being_rearmed.set(false);
        link.touch();
    }
}
