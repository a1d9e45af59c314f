//! Changes to gadgets, pickups and panels from outside.

use flank_combat::Ruin;
use flank_core::envelope;
use flank_core::limits::{self, SECONDS};
use flank_world::check_point;

use super::Sim;
use crate::gear::Directive;
use crate::{CommandError, Vec3, refusal};

/// A gadget that is put this near to a surface is on it.
const PLACING_DEPTH: f32 = 0.2;

impl Sim {
    fn next_device(&mut self) -> u64 {
        let count = &mut self.works.shared.count;
        *count = count.wrapping_add(1);
        envelope::hash(count)
    }

    /// Puts a gadget of an actor and a team on the ground, to go off at a tick.
    pub(in crate::sim) fn drop_gadget(
        &mut self,
        gadget: crate::Checked<crate::gear::Gadget>,
        owner: (Option<crate::Key>, i32),
        at: Vec3,
        due: u64,
    ) {
        let (id, spot) = (
            self.next_device(),
            self.spot_over(crate::Pose::at(at), PLACING_DEPTH),
        );
        self.add_device(id, gadget, owner, spot, None, None);
        self.works
            .devices
            .last_mut()
            .into_iter()
            .for_each(|device| device.set_due(due));
    }

    pub(in crate::sim) fn direct_gear(&mut self, directive: Directive) -> Result<(), CommandError> {
        match directive {
            Directive::SetCharges(key, name, charges) => {
                let actor = self
                    .directed(&key, |definition| definition.gear.is_some())?
                    .1;
                let gadget = actor
                    .gadget(&name)
                    .cloned()
                    .ok_or_else(|| CommandError::unknown("gadget", name))?;
                let ready = actor.stock(&gadget).1;
                actor.gear_mut().restock(&gadget, charges, ready);
            }
            Directive::Place(gadget, team, pose) => {
                pose.validate()?;
                let (id, spot) = (self.next_device(), self.spot_over(pose, PLACING_DEPTH));
                self.add_device(id, gadget, (None, team), spot, None, None);
            }
            Directive::SetSetup(seconds) => {
                limits::range("seconds", seconds, SECONDS)?;
                self.works.shared.setup_until = self.clock().after(seconds);
            }
            Directive::Cut(key, point, radius) => {
                check_point("position", point).and(limits::range(
                    "radius",
                    radius,
                    0.0..=1000.0,
                ))?;
                self.panel(&key)
                    .ok_or_else(|| CommandError::unknown("panel", &key))?;
                self.cut_panel(&key, point, |cell| cell.distance(point) <= radius);
            }
            Directive::Mend(key) => {
                self.panel(&key)
                    .ok_or_else(|| CommandError::unknown("panel", &key))?;
                self.set_ruin(&key, Ruin::NONE);
            }
            Directive::Revive(key) => {
                let id = self
                    .directed(&key, |definition| definition.revival.is_some())?
                    .0;
                self.revive(id, None).ok_or(refusal::NOT_DOWN)?;
            }
            Directive::Reset => {
                let count = self.works.shared.count;
                self.take_works(Default::default());
                self.works.shared.count = count;
                self.return_pickups();
                self.stealth.affairs.clouds.clear();
                self.actors.for_each(|_, _, actor| {
                    if actor.cooking().is_some() {
                        actor.gear_mut().cooking = None;
                    }
                });
            }
        }
        Ok(())
    }
}
