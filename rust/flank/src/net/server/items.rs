//! Which gadgets and dropped weapons one client is sent.

use flank_combat::{Delivery, GadgetEffectKind};
use flank_net::FactKey;
use glam::Vec3;

use super::hiding::{Senses, Subject};
use super::relevance::Scene;
use super::sight::Target;
use crate::gear::Device;
use crate::net::facts::{DEVICE, DROPPED};
use crate::{Key, Sim};

/// No gadget but a barrier reaches further from its middle, and no weapon does.
const ITEM_RADIUS: f32 = 0.6;
/// A gadget in the air is heard to bounce from this far.
const CLATTER: f32 = 12.0;
/// An event this near to where an item was a tick ago is taken to be about it.
const SAME_PLACE: f32 = 1.0;

/// Each with its place.
#[derive(Default)]
pub(super) struct Items {
    now: Vec<(FactKey, Vec3)>,
    before: Vec<(FactKey, Vec3)>,
}

fn target_of(device: &Device, sim: &Sim) -> Target {
    let mut target = Target::ball(sim.heart(device), ITEM_RADIUS);
    if let Some(flight) = device.flight {
        // A client flies it ahead of the server, so it is followed for twice as long as an actor is.
        target.velocity =
            2.0 * flight.velocity_at(flight.age(sim.tick(), sim.settings().tick_rate));
    } else if let Some(wall) = device.gadget().effect(GadgetEffectKind::Barrier) {
        target.middle.y += wall.height * 0.5;
        (target.radius, target.half_height) = (wall.width * 0.5, wall.height * 0.5);
    }
    target
}

impl Items {
    /// `has_actor` says whether the client is sent an actor, and so what they carry.
    pub fn update(&mut self, senses: &mut Senses, scene: &Scene, has_actor: impl Fn(&Key) -> bool) {
        std::mem::swap(&mut self.now, &mut self.before);
        self.now.clear();
        let sim = scene.sim;
        for device in sim.devices() {
            let (key, target) = ((DEVICE, device.id()), target_of(device, sim));
            let carrier = device
                .owner()
                .filter(|_| device.gadget().delivery == Delivery::Carried);
            let is_known = match carrier {
                _ if senses.sees_all || !senses.is_hostile(device.team(), scene) => true,
                Some(carrier) => has_actor(carrier),
                None => {
                    let is_just_thrown = device
                        .flight
                        .is_some_and(|flight| flight.since + 1 >= sim.tick());
                    senses.knows(Subject::Item(key), is_just_thrown, scene, |senses| {
                        (device.is_flying() && senses.is_within(target.middle, CLATTER))
                            || senses.may_see(&target, scene)
                    })
                }
            };
            self.now.extend(is_known.then_some((key, target.middle)));
        }
        for weapon in sim.dropped_weapons() {
            let key = (DROPPED, weapon.id);
            let target = Target::ball(weapon.position + Vec3::Y * 0.1, ITEM_RADIUS);
            let is_known = senses.sees_all
                || senses.knows(Subject::Item(key), false, scene, |senses| {
                    senses.may_see(&target, scene)
                });
            self.now.extend(is_known.then_some((key, target.middle)));
        }
        self.now.sort_unstable_by_key(|(key, _)| *key);
    }

    /// Each item that the client has or had a tick ago, with whether it has it now.
    pub fn changes(&self) -> impl Iterator<Item = (FactKey, bool)> {
        let is_gone = |key: &FactKey| self.now.binary_search_by_key(key, |(key, _)| *key).is_err();
        let gone = self.before.iter().map(|(key, _)| *key).filter(is_gone);
        gone.map(|key| (key, false))
            .chain(self.now.iter().map(|(key, _)| (*key, true)))
    }

    /// Whether the client had an item at a place a tick ago.
    pub fn had_one_at(&self, place: Vec3) -> bool {
        self.before
            .iter()
            .any(|(_, at)| at.distance(place) < SAME_PLACE)
    }
}
