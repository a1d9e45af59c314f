//! What a hook can see and do.

mod arms;
mod casts;

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use flank::{Actor, ActorId, Change, Command, Cue, Damage, HookCall, Random, Vec3};
use godot::prelude::*;

use crate::bridge::{Bridge, SimulatedActor};
use crate::convert::{ToEngine, ToSim, value};
use crate::lookup::{self, Registration};
use crate::report::Report;
use crate::resources::{FlankEffect, FlankRootMotion};

/// One call of a hook. Every context that is made during it shares this.
pub struct Visit {
    pub bridge: Weak<Bridge>,
    holder: ActorId,
    /// The ability, the effect or the weapon whose hook it is.
    name: flank::Name,
    /// Who applied the effect, and whether the hook is an effect's.
    source: Option<flank::Key>,
    is_of_effect: bool,
    pub random: RefCell<Random>,
    pub is_over: Cell<bool>,
    contexts: RefCell<Vec<LiveContext>>,
}

struct LiveContext {
    context: Gd<FlankContext>,
    _subject: Rc<Subject>,
    _registration: Registration,
}

/// What a context stands for, during its hook.
struct Subject {
    visit: Rc<Visit>,
    actor: ActorId,
}

impl Visit {
    pub fn new(bridge: &Rc<Bridge>, call: &HookCall) -> Rc<Self> {
        Rc::new(Self {
            bridge: Rc::downgrade(bridge),
            holder: call.actor,
            name: call.name.clone(),
            source: call.source.clone().filter(|_| call.is_of_effect()),
            is_of_effect: call.is_of_effect(),
            random: RefCell::new(call.random()),
            is_over: Cell::new(false),
            contexts: RefCell::default(),
        })
    }

    pub fn context(self: &Rc<Self>, actor: ActorId) -> Gd<FlankContext> {
        let spare = self
            .bridge
            .upgrade()
            .and_then(|bridge| bridge.spare_context.take());
        let context = spare.unwrap_or_else(FlankContext::new_gd);
        let visit = self.clone();
        let subject = Rc::new(Subject { visit, actor });
        let registration = Registration::new(&context, &subject);
        self.contexts.borrow_mut().push(LiveContext {
            context: context.clone(),
            _subject: subject,
            _registration: registration,
        });
        context
    }

    /// Its contexts stop working. One that no script has kept serves the next hook, since making one costs more than most hooks do.
    pub fn end(&self) {
        self.is_over.set(true);
        let mut contexts = self.contexts.take().into_iter().map(|live| live.context);
        let spare = contexts.find(|context| context.get_reference_count() == 1);
        if let Some(bridge) = self.bridge.upgrade().filter(|_| spare.is_some()) {
            bridge.spare_context.set(spare);
        }
    }
}

flank_class! {
    /// An actor, as a hook of a [FlankAbility], a [FlankEffect], a [FlankWeaponDefinition] or a [FlankUsable] sees it.
    ///
    /// A hook keeps no state and touches no node. It reads and writes attributes, tags and slots,
    /// draws random numbers and raises cues, all through its context. So it does the same when a
    /// tick runs again, after a load or a client's correction. [member FlankWorld.check_hooks] names a hook that does not.
    ///
    /// A context works only until its hook returns.
    class FlankContext: RefCounted {}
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
        /// The [member FlankWeaponDefinition.weapon_id] of the weapon in hand, or an empty name.
        weapon_id: StringName => |this| this.read(|actor| Some(actor.weapon()?.definition().id.engine())).unwrap_or_default();
        /// The rounds in that weapon's magazine.
        ammo: i64 => |this| this.read(|actor| actor.weapon().map_or(0, |weapon| weapon.ammo().into()));
        /// Where the order that it is carrying out is aimed: at its target's feet, or else at its position. With no order, its own feet.
        order_position: Vector3 => |this| this.with(|simulated| {
            let sim = simulated.bridge.sim.borrow();
            let aim = simulated.bridge.plugins().find_map(|plugin| plugin.order_position(&sim, simulated.id));
            aim.unwrap_or_else(|| simulated.read(Actor::position))
        }).engine();
    }
}

fn subject_of(context: &Gd<FlankContext>) -> Option<Rc<Subject>> {
    lookup::find(context)
        .ok_or("a context works only during the hook that got it")
        .or_report(context)
}

#[easy_ext::ext(InHook)]
pub(crate) impl Gd<FlankContext> {
    fn visit(&self) -> Option<Rc<Visit>> {
        Some(subject_of(self)?.visit.clone())
    }

    fn simulated(&self) -> Option<SimulatedActor> {
        let subject = subject_of(self)?;
        subject.visit.bridge.upgrade()?.simulated_at(subject.actor)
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

    fn command(&self, make: impl FnOnce(&SimulatedActor, Vec3) -> Command) {
        self.with(|simulated| {
            simulated
                .bridge
                .apply(self, make(simulated, simulated.read(Actor::position)))
        });
    }
}

#[flank_api(secondary)]
impl FlankContext {
    /// Whether it lives.
    #[func(gd_self)]
    fn is_alive(this: Gd<Self>) -> bool {
        this.read(Actor::is_alive)
    }

    /// Whether something holds its motor up.
    #[func(gd_self)]
    fn is_on_floor(this: Gd<Self>) -> bool {
        this.read(Actor::is_on_floor)
    }

    /// Whether its motor is against a wall.
    #[func(gd_self)]
    fn is_on_wall(this: Gd<Self>) -> bool {
        this.read(Actor::is_on_wall)
    }

    /// Whether jump is pressed for this tick.
    #[func(gd_self)]
    fn is_jump_pressed(this: Gd<Self>) -> bool {
        this.read(|actor| actor.intent().is_jump_pressed())
    }

    /// Ends the duration of the ability of this name, or else of the one whose hook this is. Its cooldown goes on.
    #[func(gd_self)]
    fn end_ability(this: Gd<Self>, #[opt(default = "")] ability_name: StringName) {
        let name = if ability_name.is_empty() {
            this.visit().map(|visit| visit.name.clone())
        } else {
            Some(ability_name.sim())
        };
        this.with(|simulated| name.map(|name| simulated.change(Change::EndAbility(name))));
    }

    /// As [method FlankActor.get_attribute].
    #[func(gd_self)]
    fn get_attribute(this: Gd<Self>, attribute: StringName) -> f32 {
        this.with(|simulated| simulated.attribute(&attribute, |actor, name| actor.attribute(name)))
    }

    /// As [method FlankActor.set_attribute].
    #[func(gd_self)]
    fn set_attribute(this: Gd<Self>, attribute: StringName, value: f32) {
        this.with(|simulated| simulated.set_attribute(attribute.sim(), value));
    }

    /// As [method FlankActor.has_tag].
    #[func(gd_self)]
    fn has_tag(this: Gd<Self>, tag: StringName) -> bool {
        this.read(|actor| actor.has_tag(tag.sim()))
    }

    /// As [method FlankActor.add_tag].
    #[func(gd_self)]
    fn add_tag(this: Gd<Self>, tag: StringName) {
        this.with(|simulated| simulated.change(Change::SetTag(tag.sim(), true)));
    }

    /// As [method FlankActor.remove_tag].
    #[func(gd_self)]
    fn remove_tag(this: Gd<Self>, tag: StringName) {
        this.with(|simulated| simulated.change(Change::SetTag(tag.sim(), false)));
    }

    /// Whether it has a slot. Another actor may lack the ones that this hook uses.
    #[func(gd_self)]
    fn has_slot(this: Gd<Self>, slot: StringName) -> bool {
        this.read(|actor| actor.slot(slot.sim()).is_some())
    }

    /// As [method FlankActor.get_slot].
    #[func(gd_self)]
    fn get_slot(this: Gd<Self>, slot: StringName) -> Variant {
        this.with(|simulated| simulated.slot(&slot))
    }

    /// As [method FlankActor.set_slot].
    #[func(gd_self)]
    fn set_slot(this: Gd<Self>, slot: StringName, value: Variant) {
        this.with(|simulated| simulated.set_slot(&slot, &value));
    }

    /// As [method FlankActor.get_intent_field].
    #[func(gd_self)]
    fn get_intent_field(this: Gd<Self>, field: StringName) -> Variant {
        this.with(|simulated| simulated.intent_field(&field))
    }

    /// The living actor in the middle of its view and within `reach`, or null. Online it meets the
    /// others where its player saw them, as a shot does, so use it for a blow.
    #[func(gd_self)]
    fn get_actor_in_sights(this: Gd<Self>, reach: f32) -> Option<Gd<FlankContext>> {
        let simulated = this.simulated()?;
        let (id, _) = simulated
            .bridge
            .sim
            .borrow()
            .actor_in_sights(simulated.id, reach)?;
        Some(this.visit()?.context(id))
    }

    /// As [method FlankActor.apply_effect_from], with the source that [method apply_damage] has.
    #[func(gd_self)]
    fn apply_effect(this: Gd<Self>, effect: Option<Gd<FlankEffect>>) -> StringName {
        this.with(|simulated| simulated.apply_effect(effect, this.culprit(simulated)))
    }

    /// As [method FlankActor.remove_effect].
    #[func(gd_self)]
    fn remove_effect(this: Gd<Self>, effect_name: StringName) {
        this.with(|simulated| simulated.change(Change::RemoveEffect(effect_name.sim())));
    }

    /// Hurts it, through its armor. The source is the user of the ability, or whoever applied the effect.
    #[func(gd_self)]
    fn apply_damage(
        this: Gd<Self>,
        amount: f32,
        #[opt(default = "generic")] damage_type: StringName,
    ) {
        this.with(|simulated| {
            let mut damage = Damage::new(amount);
            let holder = this
                .visit()
                .and_then(|visit| simulated.bridge.simulated_at(visit.holder));
            (damage.kind, damage.source) = (damage_type.sim(), this.culprit(simulated));
            damage.position =
                simulated.read(|actor| actor.position().midpoint(actor.figure().eye()));
            damage.direction = holder.map_or(Vec3::ZERO, |holder| {
                (simulated.read(Actor::position) - holder.read(Actor::position)).normalize_or_zero()
            });
            simulated.change(Change::Damage(damage))
        });
    }

    /// As [method FlankActor.add_impulse].
    #[func(gd_self)]
    fn add_impulse(this: Gd<Self>, velocity: Vector3) {
        this.with(|simulated| simulated.request("impulse", Change::Impulse(velocity.sim())));
    }

    /// Sets the x and z of its velocity for its next move, in place of its controls. Walls still stop it.
    /// It needs a [FlankMotor].
    #[func(gd_self)]
    fn set_velocity(this: Gd<Self>, velocity: Vector3) {
        this.with(|simulated| simulated.request("velocity", Change::Drive(velocity.sim())));
    }

    /// Sets all of its velocity for its next move, in place of its controls and of gravity. Walls still stop it.
    /// It needs a [FlankMotor].
    #[func(gd_self)]
    fn fly(this: Gd<Self>, velocity: Vector3) {
        this.with(|simulated| simulated.request("velocity", Change::Fly(velocity.sim())));
    }

    /// As [method FlankActor.teleport].
    #[func(gd_self)]
    fn teleport(this: Gd<Self>, to: Vector3) {
        this.with(|simulated| simulated.relocate(Change::Teleport(to.sim())));
    }

    /// As [method FlankActor.play_root_motion].
    #[func(gd_self)]
    fn play_root_motion(
        this: Gd<Self>,
        motion: Option<Gd<FlankRootMotion>>,
        #[opt(default = 0.0)] yaw_offset_degrees: f32,
    ) {
        this.with(|simulated| simulated.play_root_motion(motion, yaw_offset_degrees));
    }

    /// Makes a noise at its feet that carries `radius` metres.
    #[func(gd_self)]
    fn make_noise(this: Gd<Self>, radius: f32) {
        this.command(|_, feet| Command::MakeNoise(feet, radius));
    }

    /// As [method FlankWorld.is_line_clear].
    #[func(gd_self)]
    fn is_line_clear(this: Gd<Self>, from: Vector3, to: Vector3) -> bool {
        this.with(|simulated| {
            simulated
                .bridge
                .sim
                .borrow()
                .is_line_clear(from.sim(), to.sim())
        })
    }

    /// The other living actors whose feet are within `radius` of a point, in the order of their keys.
    #[func(gd_self)]
    fn find_actors(this: Gd<Self>, centre: Vector3, radius: f32) -> Array<Gd<FlankContext>> {
        let Some((visit, simulated)) = this
            .visit()
            .and_then(|visit| Some((visit, this.simulated()?)))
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
    #[func(gd_self)]
    fn get_actor(this: Gd<Self>, key: StringName) -> Option<Gd<FlankContext>> {
        let id = this
            .simulated()?
            .bridge
            .sim
            .borrow()
            .actor_id(&key.to_string().into())?;
        Some(this.visit()?.context(id))
    }

    /// Makes a noise somewhere else, which nobody is blamed for.
    #[func(gd_self)]
    fn make_noise_at(this: Gd<Self>, position: Vector3, radius: f32) {
        this.command(|_, _| Command::MakeNoise(position.sim(), radius));
    }

    /// Whether its team and another's are enemies.
    #[func(gd_self)]
    fn is_hostile_to(this: Gd<Self>, other: Option<Gd<FlankContext>>) -> bool {
        let team = |context: &Gd<Self>| context.read(|actor| actor.definition().team);
        other.is_some_and(|other| {
            this.with(|simulated| {
                simulated
                    .bridge
                    .sim
                    .borrow()
                    .settings()
                    .is_hostile(team(&this), team(&other))
            })
        })
    }

    /// A random number from 0 up to 1, which is the same when the tick runs again.
    #[func(gd_self)]
    fn randf(this: Gd<Self>) -> f32 {
        this.visit()
            .map_or(0.0, |visit| visit.random.borrow_mut().unit())
    }

    /// A random whole number from `from` to `to`, both included.
    #[func(gd_self)]
    fn randi_range(this: Gd<Self>, from: i64, to: i64) -> i64 {
        this.visit()
            .map_or(from, |visit| visit.random.borrow_mut().between(from, to))
    }

    /// Asks for something to be shown or heard. It arrives once, after the tick, as
    /// [signal FlankActor.cue_raised].
    #[func(gd_self)]
    fn cue(this: Gd<Self>, cue_name: StringName) {
        Self::cue_with(this, cue_name, Variant::nil());
    }

    /// A [method cue] with a detail, of any type that a slot can have.
    #[func(gd_self)]
    fn cue_with(this: Gd<Self>, cue_name: StringName, value: Variant) {
        let detail = (!value.is_nil())
            .then(|| value::from_variant("the value of a cue", &value))
            .transpose();
        if let Some(detail) = detail.or_report(&this) {
            this.command(|simulated, feet| {
                let mut cue = Cue::new(cue_name.sim(), feet);
                (cue.actor, cue.value) = (simulated.key(), detail);
                Command::Cue(cue)
            });
        }
    }
}
