//! The methods of worlds that belong to gadgets and projectiles.

use flank::gear::Directive;
use flank::prelude::*;
use godot::prelude::*;

use super::events::FlankItem;
use crate::convert::{Property, ToEngine, split};
use crate::gear::FlankGadget;
use crate::nodes::{FlankActor, FlankWorld};
use crate::report::Report;
use crate::resources::FlankWeaponDefinition;

fn view_delay(world: &Gd<FlankWorld>) -> f32 {
    FlankWorld::running(world).map_or(0.0, |bridge| bridge.view_delay())
}

fn weapon_item(
    id: u64,
    weapon: &flank::Name,
    transform: Transform3D,
    is_flying: bool,
) -> Gd<FlankItem> {
    FlankItem::of(
        (
            id as i64,
            weapon.engine(),
            transform,
            0,
            is_flying,
            false,
            false,
            None,
            FlankWeaponDefinition::named(weapon),
        ),
        (),
    )
}

#[flank_api(secondary)]
impl FlankWorld {
    /// The gadgets in the level and in the air.
    #[func(gd_self)]
    fn get_gadgets(this: Gd<Self>) -> Array<Gd<FlankItem>> {
        let delay = view_delay(&this);
        Self::ask(&this, |sim| {
            let items = sim.devices().map(|device| {
                let name = &device.gadget().name;
                let transform = sim.device_pose(device, delay).engine();
                let tick = sim.tick();
                FlankItem::of(
                    (
                        device.id() as i64,
                        name.engine(),
                        transform,
                        device.team().into(),
                        device.is_flying(),
                        device.is_armed(tick),
                        device.is_disabled(tick),
                        FlankGadget::named(name),
                        None,
                    ),
                    (),
                )
            });
            items.collect()
        })
    }

    /// The rounds in the air.
    #[func(gd_self)]
    fn get_projectiles(this: Gd<Self>) -> Array<Gd<FlankItem>> {
        let delay = view_delay(&this);
        Self::ask(&this, |sim| {
            let items = sim.projectiles(delay).map(|(id, weapon, place, velocity)| {
                let rotation = flank::Quat::from_rotation_arc(
                    flank::Vec3::NEG_Z,
                    velocity.normalize_or(flank::Vec3::NEG_Z),
                );
                weapon_item(
                    id,
                    &weapon.id,
                    flank::Pose {
                        position: place,
                        rotation,
                    }
                    .engine(),
                    true,
                )
            });
            items.collect()
        })
    }

    /// The weapons on the floor.
    #[func(gd_self)]
    fn get_dropped_weapons(this: Gd<Self>) -> Array<Gd<FlankItem>> {
        let delay = view_delay(&this);
        Self::ask(&this, |sim| {
            sim.dropped_weapons()
                .iter()
                .filter(|lying| !sim.is_being_taken(lying))
                .map(|lying| {
                    weapon_item(
                        lying.id,
                        &lying.weapon.id,
                        sim.dropped_weapon_pose(lying, delay).engine(),
                        false,
                    )
                })
                .collect()
        })
    }

    /// The items that actors have dropped. Each has its name as [member FlankItem.label].
    #[func(gd_self)]
    fn get_dropped_items(this: Gd<Self>) -> Array<Gd<FlankItem>> {
        Self::ask(&this, |sim| {
            let heaps = sim.dropped_items().map(|heap| {
                let transform = flank::Pose::at(heap.position).engine();
                FlankItem::of(
                    (
                        heap.id as i64,
                        heap.item.engine(),
                        transform,
                        0,
                        false,
                        false,
                        false,
                        None,
                        None,
                    ),
                    (),
                )
            });
            heaps.collect()
        })
    }

    /// Puts a gadget of a team in place, as if it had been used there. +Y is the normal of its surface.
    #[func(gd_self)]
    fn place_gadget(this: Gd<Self>, gadget: Option<Gd<FlankGadget>>, at: Transform3D, team: i64) {
        let gadget = gadget
            .ok_or("place_gadget needs a FlankGadget, and got null")
            .or_report(&this)
            .and_then(|gadget| gadget.bind().build().or_report(&gadget));
        if let Some((gadget, team)) = gadget.zip(i32::read("team", team).or_report(&this)) {
            Self::command(&this, Directive::Place(gadget, team, split(at).0));
        }
    }

    /// Starts the phase in which gadgets that are [member FlankGadget.setup_only] can be used. With 0 seconds it ends.
    #[func(gd_self)]
    fn begin_setup(this: Gd<Self>, seconds: f32) {
        Self::command(&this, Directive::SetSetup(seconds));
    }

    /// The seconds of setup that are left.
    #[func(gd_self)]
    fn get_setup_seconds(this: Gd<Self>) -> f32 {
        Self::ask(&this, |sim| sim.setup_seconds())
    }

    /// The actors whom a team's cameras, drones, alarms and scanners show it.
    #[func(gd_self)]
    fn get_revealed(this: Gd<Self>, team: i64) -> Array<Gd<FlankActor>> {
        let keys: Vec<_> = Self::ask(&this, |sim| {
            sim.actors()
                .map(|(_, key, _)| key)
                .filter(|key| i32::try_from(team).is_ok_and(|team| sim.is_revealed(key, team)))
                .cloned()
                .collect()
        });
        let bridge = Some(&this)
            .filter(|_| !keys.is_empty())
            .and_then(Self::running);
        keys.iter()
            .filter_map(|key| bridge.as_ref()?.keyed_actor(Some(key)).get())
            .collect()
    }

    /// For a new round: takes away gadgets, clouds, rounds in flight and dropped weapons, ends setup, mends every [FlankBreakable] and brings back every [FlankPickup].
    #[func(gd_self)]
    fn reset_gear(this: Gd<Self>) {
        Self::command(&this, Directive::Reset);
    }
}
