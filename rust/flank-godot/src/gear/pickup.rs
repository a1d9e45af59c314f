//! The pickup node.

use crate::bridge::{Bridge, tree};
use crate::convert::{ToEngine, ToSim};
use crate::enums::Choice;
use flank::Fixture;
use flank::gear::{Pickup, PickupKind};
use flank::prelude::*;
use flank::{Kernel, Key, Vec3};
use godot::prelude::*;

use super::FlankGearEvent;
use crate::bridge::FixtureKeys;
use crate::nodes::fixture::FixtureLink;
use crate::resources::{FlankAttachment, FlankWeaponDefinition};

flank_class! {
    /// Something that an actor with a [FlankGear] can take. Its children are its looks: it is hidden while it is away.
    ///
    /// Health, armor, ammunition and charges go to one who touches it and needs them. A weapon, an attachment or an item takes [method FlankGear.pick_up].
    ///
    /// Under a [FlankMover] it rides that. Any other that is within 1 m of a floor rides the floor, and drops to the next when that is gone.
    class FlankPickup: Node3D {
        rules: Pickup,
        gun: Option<Gd<FlankWeaponDefinition>>,
        part: Option<Gd<FlankAttachment>>,
        fixture_link: FixtureLink,
        is_hidden: bool,
        displacement: Option<Displacement>,
    }
    tuning {
        /// What it gives.
        #[export]
        kind: Choice<PickupKind> => rules.kind;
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
        /// The item, such as `keycard`.
        #[export]
        item: StringName => rules.item;
        /// How many of that.
        #[export(range = (1.0, 100.0, 1.0, or_greater))]
        item_count: i64 => rules.item_count;
        /// Whether an item is taken by a touch, and needs no press.
        #[export]
        is_taken_by_touch: bool => rules.is_taken_by_touch;
        /// How near a touch is.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        radius: f32 => rules.radius;
        /// When it is back. With 0 it never is.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        respawn_seconds: f32 => rules.respawn_seconds;
    }
    readings {
        /// Whether it is there to be taken.
        is_available: bool => |this| this.bind().fixture_link.read(&this.bind().node(), |sim, key| sim.pickup(key).is_some()).unwrap_or(true);
    }
    enums {
        PickupKind {
            /// Health, up to the maximum.
            KIND_HEALTH = 0 => Health;
            /// Armor, up to the amount.
            KIND_ARMOR = 1 => Armor;
            /// Rounds, up to a weapon's starting reserve.
            KIND_AMMO = 2 => Ammo;
            /// All the charges of every gadget.
            KIND_CHARGES = 3 => Charges;
            /// A weapon.
            KIND_WEAPON = 4 => Weapon;
            /// An attachment, which is fitted to the weapon in hand.
            KIND_ATTACHMENT = 5 => Attachment;
            /// An [member item] of the game's own.
            KIND_ITEM = 6 => Item;
        }
    }
    signals {
        /// `actor` took it.
        taken(event: Gd<FlankGearEvent>);
    }
}

/// Where Flank has put the node of a pickup that follows its floor.
#[derive(Clone, Copy)]
struct Displacement {
    /// Where the scene has the pickup.
    home: Vec3,
    /// Where the simulation had it.
    target: Vec3,
    /// The node's position as it was read back. Any other is a script's doing.
    written: Vector3,
}

impl FlankPickup {
    /// The move that its node is due, if any.
    fn next_displacement(&mut self, sim: &Kernel, key: &Key, delay: f32) -> Option<Displacement> {
        let home = sim.pickup_home(key);
        if home.is_none() && self.displacement.is_none() {
            return None;
        }
        let position = self.base().get_global_position();
        let target = sim.pickup_position(key, delay)?;
        let home = home.unwrap_or(target);
        // Once the simulation has the place that a script gave the node, that is its home.
        self.displacement
            .take_if(|last| last.written != position && home.engine() == position);
        let written = self.displacement.map_or(home.engine(), |last| last.written);
        let is_due = self.displacement.is_none_or(|last| last.target != target);
        (is_due && position == written).then_some(Displacement {
            home,
            target,
            written,
        })
    }
    fn build(&self, _: FixtureKeys) -> Fixture {
        let mut pickup = self.rules.clone();
        let position = tree::placement(&self.node()).origin;
        let displacement = self.displacement.filter(|shown| shown.written == position);
        pickup.position = displacement.map_or(position.sim(), |shown| shown.home);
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

    fn problems(&self) -> [Option<String>; 3] {
        [
            (self.rules.kind == PickupKind::Item && self.rules.item.is_none())
                .then(|| "Name its item.".into()),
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

fixture!(FlankPickup {
    const CAN_RIDE: bool = true;
    const IS_SHOWN: bool = true;

    fn is_known(sim: &Kernel, key: &Key, built: &Fixture, is_mounted: bool) -> bool {
        let known = sim.fixture(key).and_then(Fixture::get::<Pickup>);
        built.get::<Pickup>().zip(known).is_some_and(|(built, known)| {
            let mut known = known.clone();
            known.position = if is_mounted {
                built.position
            } else {
                sim.pickup_home(key).unwrap_or(known.position)
            };
            *built == known
        })
    }

    fn show(mut this: Gd<Self>, bridge: &Bridge, key: &Key, delay: Option<f32>) {
        let sim = bridge.sim.borrow();
        if sim.fixture(key).is_none() {
            return;
        }
        let delay = delay.unwrap_or(bridge.view_delay());
        let displacement = this.bind_mut().next_displacement(&sim, key, delay);
        let is_hidden = sim.pickup(key).is_none();
        drop(sim);
        if let Some(mut displacement) = displacement {
            this.set_global_position(displacement.target.engine());
            displacement.written = this.get_global_position();
            this.bind_mut().displacement = Some(displacement);
        }
        let was_hidden = std::mem::replace(&mut this.bind_mut().is_hidden, is_hidden);
        if was_hidden != is_hidden {
            this.set_visible(!is_hidden);
        }
    }

    fn forget(&mut self) {
        self.is_hidden = false;
        self.displacement = None;
    }
});
