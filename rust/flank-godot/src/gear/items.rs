//! Items of a game's own kinds, and the calls that give and take them and weapons.

use flank::gear::{Directive, Items, ItemsDefinition};
use flank::prelude::*;
use flank::{Act, Invalid, Key, Validate};
use godot::prelude::*;

use crate::bridge::{INVALID, SimulatedActor};
use crate::context::{FlankContext, InHook};
use crate::convert::{Property, ToEngine, ToSim};
use crate::lists::Table;
use crate::nodes::FlankActor;
use crate::nodes::OfActor;
use crate::nodes::component::Membership;
use crate::nodes::component_table::ComponentNode;
use crate::report::Report;
use crate::resources::FlankWeaponDefinition;

flank_class! {
    /// Gives a [FlankActor] items to begin with, or has it drop them when it dies. Any actor can carry items without this node.
    ///
    /// An item is only a name with a count. See [method FlankActor.give_item], [constant FlankPickup.KIND_ITEM] and [member FlankUsable.required_item].
    class FlankItems: Node { rules: ItemsDefinition, counts: Dictionary<StringName, i64>, membership: Membership, }
    tuning {
        /// Each item with its count. After a change in place, assign the table again.
        #[export]
        starting_items: Table<i64> => counts;
        /// Whether all that it has falls to the floor when it dies. If not, it has that in its next life.
        #[export]
        drops_on_death: bool => rules.drops_on_death;
    }
}

impl FlankItems {
    fn problem(&self) -> Option<String> {
        let error = self.tuning().and_then(|items| items.validate()).err()?;
        Some(format!("Change its items: {error}."))
    }
}

impl ComponentNode for FlankItems {
    type Component = Items;

    fn tuning(&self) -> Result<ItemsDefinition, Invalid> {
        let mut items = self.rules.clone();
        for (item, count) in self.counts.iter_shared() {
            items
                .starting_items
                .push((item.sim(), u32::read(&item.to_string(), count)?));
        }
        Ok(items)
    }
}

crate::register_component_node!(FlankItems);
component!(FlankItems: INode, NodeNotification);

/// Carries out a directive about an actor. Returns why not, or an empty name.
fn direct(actor: Option<SimulatedActor>, make: impl FnOnce(Key) -> Directive) -> StringName {
    let outcome = actor
        .ok_or(INVALID)
        .and_then(|actor| actor.try_command(|key| make(key).into()));
    outcome
        .err()
        .map(|reason| reason.as_str().into())
        .unwrap_or_default()
}

/// Gives so many of an item, or with a sign of -1 takes them.
fn change_count<T: Inherits<Object>>(
    blamed: &Gd<T>,
    actor: Option<SimulatedActor>,
    item: StringName,
    count: i64,
    sign: i64,
) -> StringName {
    let is_sound = u32::read("count", count).or_report(blamed).is_some();
    direct(actor.filter(|_| is_sound), |key| {
        Directive::GiveItem(key, item.sim(), count * sign)
    })
}

impl FlankActor {
    /// Does something to the actor, and emits the signals that follow.
    fn hand_over(
        this: &Gd<Self>,
        work: impl FnOnce(Option<SimulatedActor>) -> StringName,
    ) -> StringName {
        let actor = this.simulated();
        let bridge = actor.as_ref().map(|actor| actor.bridge.clone());
        let reason = work(actor);
        bridge.inspect(|bridge| bridge.deliver());
        reason
    }
}

#[flank_api(secondary)]
impl FlankActor {
    /// Adds a loaded weapon to its own, and has it draw that. It gets a [FlankWeapon] for it here and on every client.
    /// Returns why not, or an empty name.
    #[func(gd_self)]
    fn give_weapon(this: Gd<Self>, weapon: Option<Gd<FlankWeaponDefinition>>) -> StringName {
        let weapon = weapon
            .ok_or("give_weapon needs a FlankWeaponDefinition, and got null")
            .or_report(&this);
        let Some(built) = weapon
            .as_ref()
            .and_then(|weapon| weapon.bind().build().or_report(weapon))
        else {
            return INVALID.as_str().into();
        };
        Self::hand_over(&this, |actor| {
            direct(actor, |key| Directive::GiveWeapon(key, built))
        })
    }

    /// Takes away its weapon of this [member FlankWeaponDefinition.weapon_id], and frees that node. Returns why not, or an empty name.
    #[func(gd_self)]
    fn take_weapon(this: Gd<Self>, weapon_id: StringName) -> StringName {
        Self::hand_over(&this, |actor| {
            direct(actor, |key| Directive::TakeWeapon(key, weapon_id.sim()))
        })
    }

    /// Gives it so many of an item, such as `keycard`. Returns why not, or an empty name. It keeps its items from one life to the next.
    #[func(gd_self)]
    fn give_item(this: Gd<Self>, item: StringName, #[opt(default = 1)] count: i64) -> StringName {
        Self::hand_over(&this, |actor| change_count(&this, actor, item, count, 1))
    }

    /// Takes so many of an item from it. With too few it keeps all, and this returns `missing-item`.
    #[func(gd_self)]
    fn take_item(this: Gd<Self>, item: StringName, #[opt(default = 1)] count: i64) -> StringName {
        Self::hand_over(&this, |actor| change_count(&this, actor, item, count, -1))
    }

    /// How many it has of an item.
    #[func(gd_self)]
    fn get_item_count(this: Gd<Self>, item: StringName) -> i64 {
        this.read(|actor| actor.item_count(item.sim())).into()
    }

    /// Each of its items with the count, in the order in which it got them.
    #[func(gd_self)]
    fn get_items(this: Gd<Self>) -> Dictionary<StringName, i64> {
        this.read(|actor| {
            actor
                .items()
                .iter()
                .map(|(item, count)| (item.engine(), i64::from(*count)))
                .collect()
        })
    }

    /// Puts one of an item on the floor in the next tick, where it lies until it is taken. It needs a [FlankGear].
    #[func(gd_self)]
    fn drop_item(this: Gd<Self>, item: StringName) {
        let item = item.sim();
        let place = this.read(|actor| actor.items().iter().position(|(other, _)| *other == item));
        // An item that it lacks gets an index that is refused.
        this.request(Act::DropItem(
            place
                .and_then(|place| place.try_into().ok())
                .unwrap_or(u8::MAX),
        ));
    }
}

#[flank_api(secondary)]
impl FlankContext {
    /// As [method FlankActor.get_item_count].
    #[func(gd_self)]
    fn get_item_count(this: Gd<Self>, item: StringName) -> i64 {
        this.read(|actor| actor.item_count(item.sim())).into()
    }

    /// As [method FlankActor.give_item]. A client gets the new count from its server.
    #[func(gd_self)]
    fn give_item(this: Gd<Self>, item: StringName, #[opt(default = 1)] count: i64) {
        change_count(&this, this.simulated(), item, count, 1);
    }

    /// As [method FlankActor.take_item]. A client gets the new count from its server.
    #[func(gd_self)]
    fn take_item(this: Gd<Self>, item: StringName, #[opt(default = 1)] count: i64) {
        change_count(&this, this.simulated(), item, count, -1);
    }
}
