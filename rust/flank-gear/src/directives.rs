//! Changes to gadgets, pickups and panels from outside.

use flank_ai::AiState;
use flank_combat::Gadget;
use flank_core::limits::{self, SECONDS};
use flank_core::{Checked, Key, envelope};
use flank_sim::{ActorDefinition, CommandError, Kernel};
use flank_world::{Pose, check_point};
use glam::Vec3;

use crate::{
    DeviceQueries, Directive, Gear, GearAccess, GearQueries, GearState, Revivable, Ruin, aid,
    devices, items, loose_pickups, panels, pickups, plugin, refusal, resting, usable,
};

/// A gadget that is put this near to a surface is on it.
const PLACING_DEPTH: f32 = 0.2;

fn next_device(sim: &mut Kernel) -> u64 {
    let count = &mut sim.state_mut::<GearState>().shared.count;
    *count = count.wrapping_add(1);
    envelope::hash(count)
}

/// Puts a gadget of an actor and a team on the ground, to go off at a tick.
pub fn drop_gadget(
    sim: &mut Kernel,
    gadget: Checked<Gadget>,
    owner: (Option<Key>, i32),
    at: Vec3,
    due: u64,
) {
    let id = next_device(sim);
    let spot = resting::spot_over(sim, Pose::at(at), PLACING_DEPTH);
    devices::add_device(sim, id, gadget, owner, spot, None, None);
    sim.state_mut::<GearState>()
        .devices
        .last_mut()
        .into_iter()
        .for_each(|device| device.set_due(due));
}

pub(crate) fn direct_gear(sim: &mut Kernel, directive: Directive) -> Result<(), CommandError> {
    match directive {
        Directive::SetCharges(key, name, charges) => {
            let actor = sim.directed(&key, ActorDefinition::has::<Gear>)?.1;
            let gadget = actor
                .gadget(&name)
                .cloned()
                .ok_or_else(|| CommandError::unknown("gadget", name))?;
            let ready = actor.stock(&gadget).1;
            actor
                .component_mut::<Gear>()
                .restock(&gadget, charges, ready);
        }
        Directive::Place(gadget, team, pose) => {
            pose.validate()?;
            let id = next_device(sim);
            let spot = resting::spot_over(sim, pose, PLACING_DEPTH);
            devices::add_device(sim, id, gadget, (None, team), spot, None, None);
        }
        Directive::SetSetup(seconds) => {
            limits::range("seconds", seconds, SECONDS)?;
            sim.state_mut::<GearState>().shared.setup_until = sim.clock().after(seconds);
        }
        Directive::Cut(key, point, radius) => {
            check_point("position", point).and(limits::range("radius", radius, 0.0..=1000.0))?;
            sim.panel(&key)
                .ok_or_else(|| CommandError::unknown("panel", &key))?;
            panels::cut_panel(sim, &key, point, |cell| cell.distance(point) <= radius);
        }
        Directive::Mend(key) => {
            sim.panel(&key)
                .ok_or_else(|| CommandError::unknown("panel", &key))?;
            panels::set_ruin(sim, &key, Ruin::NONE);
        }
        Directive::Revive(key) => {
            let id = sim.directed(&key, ActorDefinition::has::<Revivable>)?.0;
            aid::revive(sim, id, None).ok_or(refusal::NOT_DOWN)?;
        }
        Directive::GiveWeapon(key, weapon) => pickups::give_weapon(sim, &key, weapon)?,
        Directive::TakeWeapon(key, weapon) => pickups::take_weapon(sim, &key, &weapon)?,
        Directive::GiveItem(key, item, count) => {
            let id = sim.directed(&key, |_| true)?.0;
            items::give(sim, id, &item, count)?;
        }
        Directive::EnableUsable(key, is_enabled) => usable::switch(sim, &key, is_enabled)?,
        Directive::Reset => {
            items::reset(sim);
            let count = sim.state::<GearState>().shared.count;
            plugin::clear(sim);
            sim.state_mut::<GearState>().shared.count = count;
            loose_pickups::return_pickups(sim);
            sim.state_mut::<AiState>().clouds.clear();
            sim.actors.for_each(|_, _, actor| {
                if actor.cooking().is_some() {
                    actor.component_mut::<Gear>().cooking = None;
                }
            });
        }
    }
    Ok(())
}
