//! Tuning that nodes share.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use godot::prelude::*;

/// Implements [`Tuned`](crate::class::Tuned) for a resource whose numbers are in `rules`.
macro_rules! tuned_resource {
    ($($class:ident $(then $also:path)?),+) => {$(
        impl $crate::class::Tuned for $class {
            fn check(&self) -> Result<(), flank::Invalid> {
                flank::Validate::validate(&self.rules)
            }

            fn retuned(&mut self) {
                $($also(self.base().instance_id());)?
                self.usage.changed();
                self.base_mut().emit_changed();
            }
        }
    )+};
}

mod ability;
mod attachment;
mod disguise;
mod effect;
mod fire_mode;
mod footing;
pub mod known;
mod recoil;
mod rig;
mod root_motion;
mod table;
mod weapon;

pub use ability::{FlankAbility, FlankAttribute};
pub use attachment::FlankAttachment;
pub use disguise::FlankDisguise;
pub use effect::FlankEffect;
pub use footing::{FlankFootsteps, FlankSurface};
pub use rig::FlankHitboxRig;
pub use root_motion::FlankRootMotion;
pub use weapon::FlankWeaponDefinition;

/// A list in the inspector, which can have empty slots.
pub type Slots<T> = Array<Option<Gd<T>>>;

static EPOCH: AtomicU64 = AtomicU64::new(0);

/// Goes up when a resource that a simulation has read changes.
pub fn epoch() -> u64 {
    EPOCH.load(Relaxed)
}

/// Whether a resource was read. Filling in a new one then retunes nobody.
#[derive(Default)]
pub struct Usage(AtomicBool);

impl Usage {
    pub fn read<'a, T>(&self, rules: &'a T) -> &'a T {
        self.0.store(true, Relaxed);
        rules
    }

    pub fn changed(&self) {
        if self.0.swap(false, Relaxed) {
            EPOCH.fetch_add(1, Relaxed);
        }
    }
}

/// Whether a resource's script has any of these methods.
pub fn has_hooks(resource: &Resource, methods: &[&str]) -> bool {
    !crate::in_editor() && methods.iter().any(|method| resource.has_method(*method))
}

/// Builds every filled slot of a list. An error names the resource.
pub fn build_all<T, R>(
    slots: &Slots<T>,
    build: impl Fn(&T) -> Result<R, flank::Invalid>,
) -> Result<Vec<R>, flank::Invalid>
where
    T: Inherits<Object> + godot::obj::Bounds<Declarer = godot::obj::bounds::DeclUser>,
{
    let named = |resource: Gd<T>| {
        build(&resource.bind())
            .map_err(|error| error.within(crate::report::label(&resource.clone().upcast())))
    };
    slots.iter_shared().flatten().map(named).collect()
}
