//! The node that works gadgets, doors and pickups.

use flank::gear::{Directive, GearDefinition};
use flank::prelude::*;
use flank::{Act, Name, Validate};
use godot::prelude::*;

use super::FlankGearEvent;
use super::usable::FlankUsable;
use crate::convert::{Property, ToEngine, ToSim, choose};
use crate::gear::FlankGadget;
use crate::lists::Resources;
use crate::nodes::OfActor;
use crate::nodes::component::Membership;
use crate::nodes::component_table::ComponentNode;
use crate::report::Report;
use crate::resources::{Slots, build_all};

/// Blindness fades over this many seconds.
const FADE: f32 = 1.5;

flank_class! {
    /// Lets a [FlankActor] use gadgets, doors, pickups and each [FlankUsable], swap weapons, revive allies, and take people into custody.
    ///
    /// Each is a request for the next tick, and the last one of a tick counts. A refusal arrives as [signal FlankActor.refused].
    /// [method check] says beforehand what it would be, for a prompt.
    class FlankGear: Node { rules: GearDefinition, gadget_slots: Slots<FlankGadget>, membership: Membership, }
    tuning {
        /// Its gadgets, each of another name. After a change in place, assign the list again.
        #[export]
        gadgets: Resources<FlankGadget> => gadget_slots;
        /// The most that its gadgets may cost together. With 0 there is no limit.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        budget: i64 => rules.budget;
        /// With this many weapons, picking one up drops the one in hand.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        max_weapons: i64 => rules.max_weapons;
        /// How near a wall, a door, a pickup or a person must be.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        reach: f32 => rules.reach;
        /// The damage of a kick to a barrier.
        #[export(range = (0.0, 500.0, 0.1, or_greater))]
        kick_damage: f32 => rules.kick_damage;
        /// The time to cuff someone.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        cuff_seconds: f32 => rules.cuff_seconds;
    }
    readings {
        /// The seconds left of the fuse in its hand, or -1.
        fuse_seconds: f32 => |this| this.bind().timed(|actor, tick| Some(actor.cooking()?.1.saturating_sub(tick))).unwrap_or(-1.0);
        /// What it is working at: `revive`, `cuff`, `use`, a gadget's name, or an empty name.
        work: StringName => |this| this.read(|actor| Some(actor.work(0)?.0.engine())).unwrap_or_default();
        /// How far that has got, from 0 to 1.
        work_progress: f32 => |this| this.simulated().and_then(|simulated| simulated.query(|sim, id| Some(sim.actor(id)?.work(sim.tick())?.1))).unwrap_or_default();
        /// From 1 while a flash blinds the actor to 0 as that ends.
        blindness: f32 => |this| (this.bind().timed(|actor, tick| Some(actor.dazzled_until().saturating_sub(tick))).unwrap_or_default() / FADE).min(1.0);
        /// Whether the actor looks through a gadget. [member FlankActor.view_transform] is then there, and its movement drives a drone.
        has_remote_view: bool => |this| this.read(|actor| actor.remote_view().is_some());
    }
    constants {
        /// See [method use_gadget].
        ACT_GADGET = 0;
        /// See [method cook].
        ACT_COOK = 1;
        /// See [method watch].
        ACT_WATCH = 2;
        /// See [method use_door].
        ACT_USE_DOOR = 3;
        /// See [method kick].
        ACT_KICK = 4;
        /// See [method pick_up].
        ACT_PICK_UP = 5;
        /// See [method drop_weapon].
        ACT_DROP_WEAPON = 6;
        /// See [method revive].
        ACT_REVIVE = 7;
        /// See [method drag_body].
        ACT_DRAG = 8;
        /// See [method drop_body].
        ACT_DROP = 9;
        /// See [method suppress].
        ACT_SUPPRESS = 10;
        /// See [method cuff].
        ACT_CUFF = 11;
        /// See [method secure].
        ACT_SECURE = 12;
        /// See [method cancel].
        ACT_CANCEL = 13;
        /// See [method use].
        ACT_USE = 14;
    }
    signals {
        /// The actor threw or placed the gadget `label`.
        gadget_used(event: Gd<FlankGearEvent>);
        /// It kicked the door `other`, or a barrier.
        kicked(event: Gd<FlankGearEvent>);
        /// It took something of the kind `label`, from the [FlankPickup] `other` or from the floor.
        picked_up(event: Gd<FlankGearEvent>);
        /// It dropped the weapon of the id `label`.
        weapon_dropped(event: Gd<FlankGearEvent>);
        /// It shouted at `other`.
        shouted(event: Gd<FlankGearEvent>);
        /// It broke off the work `label`.
        interrupted(event: Gd<FlankGearEvent>);
    }
}

#[flank_api(secondary)]
impl FlankGear {
    /// Uses the gadget of this name, or else the first. It throws one that is cooking instead, and during a remote view it ends that.
    #[func]
    fn use_gadget(&self, #[opt(default = "")] gadget_name: StringName) {
        self.request(Act::Gadget(self.index(&gadget_name)));
    }

    /// Starts a gadget's fuse, and keeps it in hand until [method use_gadget]. Held too long, it goes off there.
    #[func]
    fn cook(&self, #[opt(default = "")] gadget_name: StringName) {
        self.request(Act::Cook(self.index(&gadget_name)));
    }

    /// Looks through the team's next camera or drone. After the last, the view is the actor's own again.
    #[func(gd_self)]
    fn watch(this: Gd<Self>) {
        this.request(Act::Watch);
    }

    /// Opens or shuts the nearest [FlankMover] that is a door.
    #[func(gd_self)]
    fn use_door(this: Gd<Self>) {
        this.request(Act::UseDoor);
    }

    /// Kicks the barrier ahead, or else throws the nearest door open, loudly. A locked one is refused as `locked`.
    #[func(gd_self)]
    fn kick(this: Gd<Self>) {
        this.request(Act::Kick);
    }

    /// Takes the weapon, attachment or item in reach that is nearest to the middle of the view.
    #[func(gd_self)]
    fn pick_up(this: Gd<Self>) {
        this.request(Act::PickUp);
    }

    /// Puts the weapon in hand on the floor, where it lies for a minute. Its node is freed.
    #[func(gd_self)]
    fn drop_weapon(this: Gd<Self>) {
        this.request(Act::DropWeapon);
    }

    /// Begins to revive the nearest ally who is downed.
    #[func(gd_self)]
    fn revive(this: Gd<Self>) {
        this.request(Act::Revive);
    }

    /// Takes hold of the nearest one who is downed, unconscious or dead.
    #[func(gd_self)]
    fn drag_body(this: Gd<Self>) {
        this.request(Act::Drag);
    }

    /// Lets go of them.
    #[func(gd_self)]
    fn drop_body(this: Gd<Self>) {
        this.request(Act::Drop);
    }

    /// Shouts at the hostile in the middle of the view, within 14 m. See [member FlankOccupant.nerve].
    #[func(gd_self)]
    fn suppress(this: Gd<Self>) {
        this.request(Act::Suppress);
    }

    /// Begins to cuff the nearest one who gave up.
    #[func(gd_self)]
    fn cuff(this: Gd<Self>) {
        this.request(Act::Cuff);
    }

    /// Secures the nearest hostage.
    #[func(gd_self)]
    fn secure(this: Gd<Self>) {
        this.request(Act::Secure);
    }

    /// Begins to use what [method get_usable] gives. If [member FlankActor.interacts] is on, turning that off breaks the use off.
    #[func(gd_self, rename = use)]
    fn use_usable(this: Gd<Self>) {
        this.request(Act::Use);
    }

    /// The enabled [FlankUsable] in reach that is nearest to the middle of the view, whether or not the actor meets its terms. Null if there is none.
    #[func(gd_self)]
    fn get_usable(this: Gd<Self>) -> Option<Gd<FlankUsable>> {
        let simulated = this.simulated()?;
        let key = simulated.query(|sim, id| Some(sim.usable_in_reach(id)?.0.clone()))?;
        let node = simulated.bridge.fixtures.borrow().node(&key)?;
        node.try_cast().ok()
    }

    /// Breaks off placing, using, reviving or cuffing. So does moving away or firing.
    #[func(gd_self)]
    fn cancel(this: Gd<Self>) {
        this.request(Act::Cancel);
    }

    /// Why an act such as [constant ACT_KICK] would be refused now, or an empty name.
    #[func]
    fn check(&self, act: i64, #[opt(default = "")] gadget_name: StringName) -> StringName {
        let index = self.index(&gadget_name);
        let acts = [
            Act::Gadget(index),
            Act::Cook(index),
            Act::Watch,
            Act::UseDoor,
            Act::Kick,
            Act::PickUp,
            Act::DropWeapon,
            Act::Revive,
            Act::Drag,
            Act::Drop,
            Act::Suppress,
            Act::Cuff,
            Act::Secure,
            Act::Cancel,
            Act::Use,
        ];
        self.check_act(choose("act", act, &acts))
    }

    /// Where a gadget would be if it were thrown now: 16 points, 0.1 s apart, with its bounces. It is empty for one that is not thrown.
    #[func]
    fn get_throw_preview(
        &self,
        #[opt(default = "")] gadget_name: StringName,
    ) -> PackedVector3Array {
        let index = self.index(&gadget_name).into();
        let points = self
            .simulated()
            .and_then(|simulated| simulated.query(|sim, id| sim.throw_preview(id, index)));
        points.iter().flatten().map(ToEngine::engine).collect()
    }

    /// The charges that are left of a gadget, or 0 for one that the actor lacks.
    #[func(gd_self)]
    fn get_charges(this: Gd<Self>, gadget_name: StringName) -> i64 {
        this.read(|actor| actor.charges(gadget_name.sim()).unwrap_or(0))
            .into()
    }

    /// Sets them.
    #[func(gd_self)]
    fn set_charges(this: Gd<Self>, gadget_name: StringName, charges: i64) {
        if let Some((simulated, charges)) = this
            .simulated_or_report()
            .zip(u32::read("charges", charges).or_report(&this))
        {
            simulated.command(|key| {
                flank::Command::from(Directive::SetCharges(key, gadget_name.sim(), charges))
            });
        }
    }
}

impl FlankGear {
    /// Takes on the loaded resources of the gadgets that the simulation has.
    pub fn adopt(&mut self, gear: &GearDefinition) {
        if self.tuning().as_ref() != Ok(gear) {
            self.rules.budget = gear.budget;
            self.gadget_slots = gear
                .gadgets
                .iter()
                .map(|gadget| FlankGadget::of(gadget))
                .filter(Option::is_some)
                .collect();
        }
    }

    /// Some ticks of the actor's, as seconds.
    fn timed(&self, ticks: impl FnOnce(&flank::Actor, u64) -> Option<u64>) -> Option<f32> {
        self.simulated()?.query(|sim, id| {
            Some(ticks(sim.actor(id)?, sim.tick())? as f32 * sim.settings().tick_rate.dt())
        })
    }

    /// An unknown name gets an index that is refused.
    fn index(&self, name: &StringName) -> u8 {
        let wanted: Name = name.sim();
        let found = self.read(|actor| {
            actor
                .gadgets()
                .iter()
                .position(|gadget| gadget.name == wanted)
        });
        found.map_or(if name.is_empty() { 0 } else { u8::MAX }, |index| {
            index as u8
        })
    }

    fn problem(&self) -> Option<String> {
        self.tuning()
            .err()
            .map(|error| format!("Change its gadgets: {error}."))
    }
}

impl ComponentNode for FlankGear {
    type Component = flank::gear::Gear;

    fn tuning(&self) -> Result<GearDefinition, flank::Invalid> {
        let mut gear = self.rules.clone();
        gear.gadgets = build_all(&self.gadget_slots, FlankGadget::build)?;
        gear.validate().and(gear.check_budget()).map(|()| gear)
    }
}

crate::register_component_node!(FlankGear);
component!(FlankGear: INode, NodeNotification);
