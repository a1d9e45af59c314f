//! Ready-made actors. They ask for components by name, so the kernel need not know those.

use flank_combat::{AimDefinition, CoverDefinition, Gadget, GearDefinition};
use flank_core::{Checked, Invalid};
use flank_world::{Footsteps, MotorDefinition};

use super::ActorDefinition;

impl ActorDefinition {
    /// An actor who moves, aims and takes cover, with the default rifle under the name `rifle`.
    pub fn soldier() -> Self {
        Self {
            motor: Some(MotorDefinition::HUMAN),
            aim: Some(AimDefinition::default()),
            cover: Some(CoverDefinition::default()),
            weapons: vec![("rifle".into(), Checked::default())],
            ..Self::default()
        }
    }

    /// A soldier of team 1, with senses and a mind of his own. It needs the feature `stealth`.
    pub fn sentry() -> Self {
        let mut sentry = Self::soldier();
        sentry.team = 1;
        sentry.components.named("perception");
        sentry.components.named("guard");
        sentry
    }

    /// A soldier with quiet footsteps, takedowns and marks. It needs the feature `stealth`.
    pub fn spy() -> Self {
        let mut motor = MotorDefinition::HUMAN;
        motor.footsteps = Footsteps::STEALTH;
        let mut spy = Self::soldier();
        spy.motor = Some(motor);
        spy.genres.push("stealth".into());
        spy.components.named("infiltrator");
        spy
    }

    /// Adds the [presets](Gadget::preset) of these names to its gear, which it gets if it has none.
    pub fn with_gadgets(mut self, presets: &[&str]) -> Result<Self, Invalid> {
        let gear = self.components.named("gear");
        if let Some(gear) = gear.and_then(|gear| gear.downcast_mut::<GearDefinition>()) {
            for name in presets {
                let preset = Gadget::preset(name)
                    .ok_or_else(|| Invalid::new("a gadget", name, "one of Gadget::PRESETS"))?;
                gear.gadgets.push(Checked::new(preset)?);
            }
        }
        Ok(self)
    }
}
