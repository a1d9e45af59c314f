//! What a hook can see and do.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use flank::{Actor, ActorId, Change, Command, Cue, Damage, HookCall, Random, Vec3};
use godot::prelude::*;

use crate::bridge::{Bridge, SimulatedActor};
use crate::convert::{ToEngine, ToSim, value};
use crate::report::Report;
use crate::resources::{FlankEffect, FlankRootMotion};

/// One call of a hook. Every context that is made during it shares this.
pub struct Visit {
    pub bridge: Weak<Bridge>,
    holder: ActorId,
    /// Who applied the effect, and whether the hook is an effect's.
    source: Option<flank::Key>,
    is_of_effect: bool,
    pub random: RefCell<Random>,
    pub is_over: Cell<bool>,
}

impl Visit {
    pub fn new(bridge: &Rc<Bridge>, call: &HookCall) -> Rc<Self> {
        Rc::new(Self {
            bridge: Rc::downgrade(bridge),
            holder: call.actor,
            source: call.source.clone(),
            is_of_effect: call.is_of_effect(),
            random: RefCell::new(call.random()),
            is_over: Cell::new(false),
        })
    }

    pub fn context(self: &Rc<Self>, actor: ActorId) -> Gd<FlankContext> {
        let mut context = FlankContext::new_gd();
        context.bind_mut().visit = Some((self.clone(), actor));
        context
    }
}

flank_class! {
    /// An actor, as a hook of a [FlankAbility] or a [FlankEffect] sees it.
    ///
    /// A hook keeps no state and touches no node. It reads and writes attributes, tags and slots,
    /// draws random numbers and raises cues, all through its context. So it does the same when a
    /// tick runs again, after a load or a client's correction. [member FlankWorld.check_hooks] names a hook that does not.
    ///
    /// A context works only until its hook returns.
    class FlankContext: RefCounted { visit: Option<(Rc<Visit>, ActorId)>, }
    readings {
        /// The actor's key. Keep it in a slot to find the actor again with [method get_actor].
        key: StringName => |this| this.simulated().and_then(|simulated| simulated.key()).map(|key| key.as_str().into()).unwrap_or_default();
        /// The key of the actor who applied the effect whose hook this is, or an empty name.
        source_key: StringName => |this| this.visit().and_then(|visit| Some(visit.source.as_ref()?.as_str().into())).unwrap_or_default();
        /// Its side.
        team: i64 => |this| this.read(|actor| actor.definition().team.into());
        /// How many ticks have run before this one.
        tick: i64 => |this| this.simulated().map_or(0, |simulated| simulated.bridge.sim.borrow().tick() as i64);
        /// The length of a tick, in seconds.
        delta: f32 => |this| this.simulated().map_or(0.0, |simulated| simulated.bridge.sim.borrow().settings().tick_rate.dt());
        /// Where its feet are.
        position: Vector3 => |this| this.read(Actor::position).engine();
        /// Its velocity.
        velocity: Vector3 => |this| this.read(Actor::velocity).engine();
        /// Where its eye is.
        eye_position: Vector3 => |this| this.read(|actor| actor.figure().eye()).engine();
        /// Which way it looks, recoil included.
        look_direction: Vector3 => |this| this.read(Actor::look_direction).engine();
        /// Where it wants to go in the world, from 0 to 1 long.
        move_direction: Vector3 => |this| this.read(Actor::move_direction).engine();
        /// Where the order that it is carrying out is aimed: at its target's feet, or else at its position. With no order, its own feet.
        order_position: Vector3 => |this| this.with(|simulated| {
            let sim = simulated.bridge.sim.borrow();
            let aim = simulated.bridge.plugins().find_map(|plugin| plugin.order_position(&sim, simulated.id));
            aim.unwrap_or_else(|| simulated.read(Actor::position))
        }).engine();
    }
}

impl FlankContext {
    pub(crate) fn visit(&self) -> Option<&Rc<Visit>> {
        let visit = self
            .visit
            .as_ref()
            .map(|(visit, _)| visit)
            .filter(|visit| !visit.is_over.get());
        visit.or_else(|| {
            Err("a context works only during the hook that got it").or_report(&self.to_gd())
        })
    }

    pub(crate) fn simulated(&self) -> Option<SimulatedActor> {
        self.visit()?
            .bridge
            .upgrade()?
            .simulated_at(self.visit.as_ref()?.1)
    }

    fn read<R: Default>(&self, read: impl FnOnce(&Actor) -> R) -> R {
        self.simulated()
            .map(|simulated| simulated.read(read))
            .unwrap_or_default()
    }

    fn with<R: Default>(&self, work: impl FnOnce(&SimulatedActor) -> R) -> R {
        self.simulated().as_ref().map(work).unwrap_or_default()
    }

    /// Who answers for what the hook does to this actor. Nobody sets themselves on fire by burning.
    fn culprit(&self, simulated: &SimulatedActor) -> Option<flank::Key> {
        let visit = self.visit()?;
        let holder = || {
            simulated
                .bridge
                .simulated_at(visit.holder)
                .filter(|holder| !visit.is_of_effect || holder.id != simulated.id)?
                .key()
        };
        visit.source.clone().or_else(holder)
    }

    pub(crate) fn command(&self, make: impl FnOnce(&SimulatedActor, Vec3) -> Command) {
        self.with(|simulated| {
            simulated.bridge.apply(
                &self.to_gd(),
                make(simulated, simulated.read(Actor::position)),
            )
        });
    }
}

#[flank_api(secondary)]
impl FlankContext {
    /// Whether it lives.
    #[func]
    fn is_alive(&self) -> bool {
        self.read(Actor::is_alive)
    }

    /// Whether something holds its motor up.
    #[func]
    fn is_on_floor(&self) -> bool {
        self.read(Actor::is_on_floor)
    }

    /// As [method FlankActor.get_attribute].
    #[func]
    fn get_attribute(&self, attribute: StringName) -> f32 {
        self.with(|simulated| simulated.attribute(&attribute, |actor, name| actor.attribute(name)))
    }

    /// As [method FlankActor.set_attribute].
    #[func]
    fn set_attribute(&self, attribute: StringName, value: f32) {
        self.with(|simulated| simulated.set_attribute(attribute.sim(), value));
    }

    /// As [method FlankActor.has_tag].
    #[func]
    fn has_tag(&self, tag: StringName) -> bool {
        self.read(|actor| actor.has_tag(tag.sim()))
    }

    /// As [method FlankActor.add_tag].
    #[func]
    fn add_tag(&self, tag: StringName) {
        self.with(|simulated| simulated.change(Change::SetTag(tag.sim(), true)));
    }

    /// As [method FlankActor.remove_tag].
    #[func]
    fn remove_tag(&self, tag: StringName) {
        self.with(|simulated| simulated.change(Change::SetTag(tag.sim(), false)));
    }

    /// Whether it has a slot. Another actor may lack the ones that this hook uses.
    #[func]
    fn has_slot(&self, slot: StringName) -> bool {
        self.read(|actor| actor.slot(slot.sim()).is_some())
    }

    /// As [method FlankActor.get_slot].
    #[func]
    fn get_slot(&self, slot: StringName) -> Variant {
        self.with(|simulated| simulated.slot(&slot))
    }

    /// As [method FlankActor.set_slot].
    #[func]
    fn set_slot(&self, slot: StringName, value: Variant) {
        self.with(|simulated| simulated.set_slot(&slot, &value));
    }

    /// As [method FlankActor.get_intent_field].
    #[func]
    fn get_intent_field(&self, field: StringName) -> Variant {
        self.with(|simulated| simulated.intent_field(&field))
    }

    /// The living actor in the middle of its view and within `reach`, or null. Online it meets the
    /// others where its player saw them, as a shot does, so use it for a blow.
    #[func]
    fn get_actor_in_sights(&self, reach: f32) -> Option<Gd<FlankContext>> {
        let simulated = self.simulated()?;
        let (id, _) = simulated
            .bridge
            .sim
            .borrow()
            .actor_in_sights(simulated.id, reach)?;
        Some(self.visit()?.context(id))
    }

    /// As [method FlankActor.apply_effect_from], with the source that [method apply_damage] has.
    #[func]
    fn apply_effect(&self, effect: Option<Gd<FlankEffect>>) -> StringName {
        self.with(|simulated| simulated.apply_effect(effect, self.culprit(simulated)))
    }

    /// As [method FlankActor.remove_effect].
    #[func]
    fn remove_effect(&self, effect_name: StringName) {
        self.with(|simulated| simulated.change(Change::RemoveEffect(effect_name.sim())));
    }

    /// Hurts it, through its armor. The source is the user of the ability, or whoever applied the effect.
    #[func]
    fn apply_damage(&self, amount: f32, #[opt(default = "generic")] damage_type: StringName) {
        self.with(|simulated| {
            let mut damage = Damage::new(amount);
            let holder = self
                .visit()
                .and_then(|visit| simulated.bridge.simulated_at(visit.holder));
            (damage.kind, damage.source) = (damage_type.sim(), self.culprit(simulated));
            damage.position =
                simulated.read(|actor| actor.position().midpoint(actor.figure().eye()));
            damage.direction = holder.map_or(Vec3::ZERO, |holder| {
                (simulated.read(Actor::position) - holder.read(Actor::position)).normalize_or_zero()
            });
            simulated.change(Change::Damage(damage))
        });
    }

    /// As [method FlankActor.add_impulse].
    #[func]
    fn add_impulse(&self, velocity: Vector3) {
        self.with(|simulated| simulated.request("impulse", Change::Impulse(velocity.sim())));
    }

    /// Sets the x and z of its velocity for its next move, in place of its controls. Walls still stop it.
    /// It needs a [FlankMotor].
    #[func]
    fn set_velocity(&self, velocity: Vector3) {
        self.with(|simulated| simulated.request("velocity", Change::Drive(velocity.sim())));
    }

    /// As [method FlankActor.teleport].
    #[func]
    fn teleport(&self, to: Vector3) {
        self.with(|simulated| simulated.relocate(Change::Teleport(to.sim())));
    }

    /// As [method FlankActor.play_root_motion].
    #[func]
    fn play_root_motion(
        &self,
        motion: Option<Gd<FlankRootMotion>>,
        #[opt(default = 0.0)] yaw_offset_degrees: f32,
    ) {
        self.with(|simulated| simulated.play_root_motion(motion, yaw_offset_degrees));
    }

    /// Makes a noise at its feet that carries `radius` metres.
    #[func]
    fn make_noise(&self, radius: f32) {
        self.command(|_, feet| Command::MakeNoise(feet, radius));
    }

    /// As [method FlankWorld.is_line_clear].
    #[func]
    fn is_line_clear(&self, from: Vector3, to: Vector3) -> bool {
        self.with(|simulated| {
            simulated
                .bridge
                .sim
                .borrow()
                .is_line_clear(from.sim(), to.sim())
        })
    }

    /// The other living actors whose feet are within `radius` of a point, in the order of their keys.
    #[func]
    fn find_actors(&self, centre: Vector3, radius: f32) -> Array<Gd<FlankContext>> {
        let Some((visit, simulated)) = self
            .visit()
            .and_then(|visit| Some((visit, self.simulated()?)))
        else {
            return Array::new();
        };
        let sim = simulated.bridge.sim.borrow();
        let near = sim.actors().filter(|(id, _, actor)| {
            *id != simulated.id
                && actor.is_alive()
                && actor.position().distance(centre.sim()) <= radius
        });
        near.map(|(id, ..)| visit.context(id)).collect()
    }

    /// The actor with this [member key], or null.
    #[func]
    fn get_actor(&self, key: StringName) -> Option<Gd<FlankContext>> {
        let id = self
            .simulated()?
            .bridge
            .sim
            .borrow()
            .actor_id(&key.to_string().into())?;
        Some(self.visit()?.context(id))
    }

    /// Makes a noise somewhere else, which nobody is blamed for.
    #[func]
    fn make_noise_at(&self, position: Vector3, radius: f32) {
        self.command(|_, _| Command::MakeNoise(position.sim(), radius));
    }

    /// Whether its team and another's are enemies.
    #[func]
    fn is_hostile_to(&self, other: Option<Gd<FlankContext>>) -> bool {
        let team = |context: &Self| context.read(|actor| actor.definition().team);
        other.is_some_and(|other| {
            self.with(|simulated| {
                simulated
                    .bridge
                    .sim
                    .borrow()
                    .settings()
                    .is_hostile(team(self), team(&other.bind()))
            })
        })
    }

    /// A random number from 0 up to 1, which is the same when the tick runs again.
    #[func]
    fn randf(&self) -> f32 {
        self.visit()
            .map_or(0.0, |visit| visit.random.borrow_mut().unit())
    }

    /// A random whole number from `from` to `to`, both included.
    #[func]
    fn randi_range(&self, from: i64, to: i64) -> i64 {
        self.visit()
            .map_or(from, |visit| visit.random.borrow_mut().between(from, to))
    }

    /// Asks for something to be shown or heard. It arrives once, after the tick, as
    /// [signal FlankActor.cue_raised].
    #[func]
    fn cue(&self, cue_name: StringName) {
        self.cue_with(cue_name, Variant::nil());
    }

    /// A [method cue] with a detail, of any type that a slot can have.
    #[func]
    fn cue_with(&self, cue_name: StringName, value: Variant) {
        let detail = (!value.is_nil())
            .then(|| value::from_variant("the value of a cue", &value))
            .transpose();
        if let Some(detail) = detail.or_report(&self.to_gd()) {
            self.command(|simulated, feet| {
                let mut cue = Cue::new(cue_name.sim(), feet);
                (cue.actor, cue.value) = (simulated.key(), detail);
                Command::Cue(cue)
            });
        }
    }
}
