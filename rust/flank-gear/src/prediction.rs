//! Gadgets and pickups on a client, which is ahead of what the server has told it.

use std::ops::Range;

use flank_combat::Activation;
use flank_core::limits::push_bounded;
use flank_sim::Kernel;

use super::Device;
use crate::projectiles::ROOM;
use crate::{Gear, GearState, devices, resting};

/// How long a client keeps a throw of its own that the server has not listed.
const GUESS_SECONDS: f32 = 2.0;

/// What a client has worked out ahead of the server.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Prediction {
    /// The first tick that it has not been flown through.
    flown: u64,
    /// When it was thrown here, until the server lists it.
    guessed: Option<u64>,
    pub is_spent: bool,
}

impl Prediction {
    pub fn thrown_at(guessed: Option<u64>) -> Self {
        Self {
            guessed,
            ..Self::default()
        }
    }
}

/// Takes in what the server says of a gadget.
pub(crate) fn mimic_device(sim: &mut Kernel, id: u64, received: Option<Device>) {
    let known = sim
        .state::<GearState>()
        .devices
        .iter()
        .position(|device| device.id == id)
        .map(|at| devices::remove_device(sim, at));
    if let Some(mut device) = received.filter(|_| sim.state::<GearState>().devices.len() < 2 * ROOM)
    {
        (device.id, device.prediction.is_spent) =
            (id, known.is_some_and(|known| known.prediction.is_spent));
        catch_up(sim, &mut device);
        sim.state_mut::<GearState>().devices.push(device);
        let at = sim.state::<GearState>().devices.len() - 1;
        devices::match_barrier(sim, at);
        follow_driver(sim, at);
    }
}

/// Puts the gadget at a place in the list where the local player has driven it, which is ahead of the server's word.
pub(crate) fn follow_driver(sim: &mut Kernel, at: usize) {
    let device = &sim.state::<GearState>().devices[at];
    let owner = device.owner.as_ref().and_then(|key| sim.find_actor(key));
    let gear = owner.and_then(|(_, owner)| owner.component::<Gear>());
    let gear = gear.filter(|gear| gear.watching.is_some_and(|(id, _)| id == device.id));
    if let Some(mut spot) = gear.and_then(|gear| gear.driven.clone()) {
        resting::carry_spot(sim, &mut spot);
        let device = &mut sim.state_mut::<GearState>().devices[at];
        (device.spot, device.flight) = (spot, None);
    }
}

/// Something that a client's player has taken or used up, and that the server has yet to say so of.
#[derive(Clone)]
pub(crate) struct GuessedAway {
    /// The digest of a fixture's key, or the id of what lay on the floor.
    thing: u64,
    ticks: Range<u64>,
}

/// On a client, has a thing count as gone for some seconds, or with 0 until the server can have said so.
pub(crate) fn guess_away(sim: &mut Kernel, thing: u64, seconds: f32) {
    let seconds = if seconds > 0.0 {
        seconds.min(GUESS_SECONDS)
    } else {
        GUESS_SECONDS
    };
    let ticks = sim.tick..sim.clock().after(seconds);
    push_bounded(
        &mut sim.state_mut::<GearState>().guessed_away,
        GuessedAway { thing, ticks },
    );
}

#[inline]
pub(crate) fn is_guessed_away(sim: &Kernel, thing: u64) -> bool {
    let mut guesses = sim.state::<GearState>().guessed_away.iter();
    guesses.any(|guess| guess.thing == thing && guess.ticks.contains(&sim.tick))
}

/// Flies a gadget up to the present, without a sound.
fn catch_up(sim: &Kernel, device: &mut Device) {
    let first = device
        .flight
        .map_or(u64::MAX, |flight| flight.since.max(device.prediction.flown));
    for tick in first.max(sim.tick.saturating_sub(4096))..sim.tick {
        devices::fly(sim, device, tick);
    }
    device.prediction.flown = device.prediction.flown.max(sim.tick);
}

/// Takes back what a client threw, fired and took from this tick on, which is about to run again.
pub(crate) fn forget_guesses(sim: &mut Kernel) {
    let tick = sim.tick;
    sim.state_mut::<GearState>()
        .guessed_away
        .retain(|guess| guess.ticks.start < tick);
    sim.state_mut::<GearState>()
        .devices
        .retain(|device| device.prediction.guessed.is_none_or(|thrown| thrown < tick));
    sim.state_mut::<GearState>()
        .projectiles
        .retain(|round| !round.is_guess_from(tick));
}

/// A client flies every gadget on from what it was last told, and shows its own go off.
pub(crate) fn foresee_devices(sim: &mut Kernel) {
    let clock = sim.clock();
    let mut devices = std::mem::take(&mut sim.state_mut::<GearState>().devices);
    devices.retain(|device| {
        device
            .prediction
            .guessed
            .is_none_or(|thrown| clock.since(thrown) < GUESS_SECONDS)
    });
    for device in devices
        .iter_mut()
        .filter(|device| device.prediction.flown <= clock.tick && !device.prediction.is_spent)
    {
        catch_up(sim, device);
        devices::fly_aloud(sim, device, clock.tick);
        device.prediction.flown = clock.tick.saturating_add(1);
        let is_own = device
            .owner
            .as_ref()
            .and_then(|key| sim.find_actor(key))
            .is_some_and(|(_, owner)| !owner.is_replica());
        let is_sure = device.gadget.activation == Activation::Fuse
            && device.gadget.health == 0.0
            && !device.gadget.is_electronic;
        if is_own && is_sure && device.due == Some(clock.tick) {
            device.prediction.is_spent = true;
            devices::announce(sim, device);
        }
    }
    sim.state_mut::<GearState>().devices = devices;
}
