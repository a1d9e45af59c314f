//! A shield that is carried, and stops what comes from ahead.

use flank_combat::{Damage, WeaponPhase};
use flank_sim::{Actor, Component, Guarding, Tag, Turn, register};
use flank_world::tuning::METRES;
use flank_world::{Gait, turn};
use glam::Vec3;
use serde::{Deserialize, Serialize};

flank_world::tuning! {
    /// A carried shield. It is up unless its bearer fires, reloads, sprints or needs both hands.
    CarriedShieldDefinition {
        /// From one edge of what it covers to the other.
        arc_degrees: f32 = 130.0, 1.0..=360.0;
        /// The damage that it stops before it breaks. With 0 it never does.
        durability: f32 = 900.0, 0.0..=1e6;
        /// How much of its bearer's legs shows under it.
        gap: f32 = 0.3, METRES;
    }
}

/// What has become of a carried shield.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CarriedShield {
    stopped: f32,
    is_broken: bool,
}

impl CarriedShield {
    /// Whether it stops anything now.
    pub fn is_raised(&self, bearer: &Actor) -> bool {
        !self.is_broken
            && bearer.check_arms().is_ok()
            && bearer.gait() != Gait::Sprint
            && !matches!(
                bearer.weapon_phase(),
                WeaponPhase::Firing | WeaponPhase::Reloading
            )
            && !bearer.intent().is_trigger_held()
    }

    /// Whether it has taken all that it can.
    pub fn is_broken(&self) -> bool {
        self.is_broken
    }
}

impl Component for CarriedShield {
    const NAME: &'static str = "carried_shield";
    const TAGS: &'static [Tag<Self>] = &[("state.shielded", Self::is_raised)];

    type Tuning = CarriedShieldDefinition;
    type Visible = bool;

    fn guard(
        &mut self,
        tuning: &CarriedShieldDefinition,
        turn_of: &mut Turn,
        damage: &mut Damage,
    ) -> Guarding {
        let bearer = &*turn_of.actor;
        let ahead = turn(Vec3::NEG_Z, bearer.yaw());
        let least = libm::cosf((tuning.arc_degrees * 0.5).to_radians());
        let from = damage.direction.try_normalize().map(|direction| -direction);
        let is_covered = from.is_some_and(|from| from.dot(ahead) >= least)
            && damage.position.y >= bearer.position().y + tuning.gap;
        if !is_covered || !self.is_raised(bearer) {
            return Guarding::Pass;
        }
        self.stopped = (self.stopped + damage.amount).min(tuning.durability);
        self.is_broken = tuning.durability > 0.0 && self.stopped >= tuning.durability;
        Guarding::Block
    }

    fn visible(&self) -> bool {
        self.is_broken
    }

    fn mimic(&mut self, is_broken: bool) {
        self.is_broken = is_broken;
    }
}

register!(component CarriedShield);
