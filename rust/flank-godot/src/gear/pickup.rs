//! The pickup node.

use flank::Fixture;
use flank::gear::{Pickup, PickupKind};
use flank::prelude::*;
use godot::prelude::*;

use super::FlankGearEvent;
use crate::nodes::fixture::Fitting;
use crate::resources::{FlankAttachment, FlankWeaponDefinition};
use crate::stage::FixtureKeys;

flank_class! {
    /// Something that an actor with a [FlankGear] can take. Its children are its looks: it is hidden while it is away.
    ///
    /// Health, armor, ammunition and charges go to one who touches it and needs them. A weapon or an attachment takes [method FlankGear.pick_up].
    ///
    /// Under a [FlankMover] it rides that. Any other that is within 1 m of a floor rides the floor, and drops to the next when that is gone.
    class FlankPickup: Node3D {
        rules: Pickup,
        gun: Option<Gd<FlankWeaponDefinition>>,
        part: Option<Gd<FlankAttachment>>,
        fitting: Fitting,
    }
    tuning {
        /// What it gives.
        #[export(enum = (Health, Armor, Ammo, Charges, Weapon, Attachment))]
        kind: i64 => rules.kind;
        /// The health, armor or rounds.
        #[export(range = (0.0, 500.0, 0.1, or_greater))]
        amount: f32 => rules.amount;
        /// The only type of rounds that it has. When empty it serves every weapon.
        #[export]
        ammo_type: StringName => rules.ammo_type;
        /// The weapon. When empty it is the default rifle.
        #[export]
        weapon: Option<Gd<FlankWeaponDefinition>> => gun;
        /// The attachment.
        #[export]
        attachment: Option<Gd<FlankAttachment>> => part;
        /// How near a touch is.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        radius: f32 => rules.radius;
        /// When it is back. With 0 it never is.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        respawn_seconds: f32 => rules.respawn_seconds;
    }
    readings {
        /// Whether it is there to be taken.
        is_available: bool => |this| this.fitting.read(&this.node(), |sim, key| sim.pickup(key).is_some()).unwrap_or(true);
    }
    constants {
        /// Health, up to the maximum.
        KIND_HEALTH = 0;
        /// Armor, up to the amount.
        KIND_ARMOR = 1;
        /// Rounds, up to a weapon's starting reserve.
        KIND_AMMO = 2;
        /// All the charges of every gadget.
        KIND_CHARGES = 3;
        /// A weapon.
        KIND_WEAPON = 4;
        /// An attachment, which is fitted to the weapon in hand.
        KIND_ATTACHMENT = 5;
    }
    signals {
        /// `actor` took it.
        taken(event: Gd<FlankGearEvent>);
    }
}

impl FlankPickup {
    fn build(&self, _: FixtureKeys) -> Fixture {
        let mut pickup = self.rules.clone();
        pickup.position = self.pose().position;
        pickup.weapon = self
            .gun
            .as_ref()
            .and_then(|gun| gun.bind().build().ok())
            .unwrap_or(pickup.weapon);
        pickup.attachment = self
            .part
            .as_ref()
            .map_or(pickup.attachment, |part| part.bind().build());
        Fixture::new(pickup)
    }

    fn problems(&self) -> [Option<String>; 2] {
        [
            (self.rules.kind == PickupKind::Attachment && self.part.is_none()).then(|| {
                "Give it an attachment. As it is, it fits one that changes nothing.".into()
            }),
            self.gun
                .as_ref()
                .and_then(|gun| gun.bind().build().err())
                .map(|error| format!("In the weapon, {error}.")),
        ]
    }
}

fixture!(FlankPickup);
