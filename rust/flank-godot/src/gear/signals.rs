//! The events of gear as signals.

use flank::gear::{Captive, Gear, GearEvent, GearEventKind as Kind, Revivable, StrikeEvent};
use flank::{ActorId, Key};
use godot::prelude::*;

use crate::bridge::{Bridge, emit};
use crate::convert::{Property, ToEngine};
use crate::events::Handle;
use crate::gear::FlankGadget;
use crate::gear::FlankGearEvent;
use crate::nodes::component_table::ComponentNodes;

impl Bridge {
    pub(super) fn strike_signal(&self, id: ActorId, event: &StrikeEvent) {
        let striker = self.actor(id);
        let (signal, other, position) = match event {
            StrikeEvent::Hit(other, position) => (
                "strike_landed",
                self.keyed_actor(other.as_ref()),
                Some(*position),
            ),
            StrikeEvent::Began => ("strike_began", Handle::default(), None),
            _ => return,
        };
        emit(striker, signal, || {
            let position = position.or_else(|| Some(self.sim.borrow().actor(id)?.eye_position()));
            let details = (
                StringName::default(),
                position.unwrap_or_default().engine(),
                0.0,
                None,
            );
            [FlankGearEvent::of(details, (striker, other)).to_variant()]
        });
    }

    pub(super) fn gear_signal(&self, event: &GearEvent) {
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
            Kind::Breached | Kind::Reinforced | Kind::PickedUp | Kind::Kicked | Kind::UsedThing => {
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
            Kind::UsedThing => &[(other, "used")],
            Kind::ItemsChanged => &[(self.keyed_actor(event.actor.as_ref()), "items_changed")],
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
}
