//! What scripts ask of an actor.

use flank::{Change, Damage};
use godot::prelude::*;

use super::{FlankActor, FlankWeapon, OfActor, assembly};
use crate::bridge::{SimulatedActor, hitbox_lines, is_local_peer};
use crate::convert::{ToEngine, ToSim, check_point};
use crate::events::FlankDamage;
use crate::report::{self, Report};
use crate::resources::FlankEffect;

impl FlankActor {
    /// Does something to the actor, then emits the signals that it causes.
    fn act<R: Default>(this: &Gd<Self>, action: impl FnOnce(&SimulatedActor) -> R) -> R {
        let Some(simulated) = this.simulated() else {
            return R::default();
        };
        let outcome = action(&simulated);
        simulated.bridge.deliver_change();
        outcome
    }
}

#[flank_api(secondary)]
impl FlankActor {
    /// Whether it lives.
    #[func(gd_self)]
    fn is_alive(this: Gd<Self>) -> bool {
        this.read(flank::Actor::is_alive)
    }

    /// Whether [member controller_peer] is this machine's peer. Offline that is peer 1.
    #[func]
    pub fn is_locally_controlled(&self) -> bool {
        is_local_peer(self.peer, &self.base())
    }

    /// Turns the look by `Vector2(yaw, pitch)` degrees.
    #[func(gd_self)]
    fn add_look(this: Gd<Self>, delta: Vector2) {
        this.control(|intent| intent.set_look(intent.look() + delta.sim()));
    }

    /// Looks at a point from where its eye is now. Recoil still comes on top.
    #[func(gd_self)]
    fn aim_at(this: Gd<Self>, point: Vector3) {
        let eye = this.read(|actor| actor.figure().eye());
        this.control(|intent| {
            check_point("point", point)?;
            intent.look_along(point.sim() - eye)
        });
    }

    /// Looks at the first point of the level or of another actor along a camera's ray, such as the
    /// one under the cursor. Where the ray meets nothing, it looks along the ray.
    #[func(gd_self)]
    fn aim_through(this: Gd<Self>, origin: Vector3, direction: Vector3) {
        match this.simulated().and_then(|simulated| {
            simulated.query(|sim, id| sim.point_under(id, origin.sim(), direction.sim()))
        }) {
            Some(point) => Self::aim_at(this, point.engine()),
            None => Self::aim_at(this, origin + direction.normalized_or_zero() * 1e4),
        }
    }

    /// Hurts it, through its armor.
    #[func(gd_self)]
    fn apply_damage(this: Gd<Self>, amount: f32) {
        Self::act(&this, |simulated| {
            let mut damage = Damage::new(amount);
            damage.position = simulated.read(flank::Actor::position);
            simulated.change(Change::Damage(damage))
        });
    }

    /// Hurts it, through its armor, with a source, a zone and a type.
    #[func(gd_self)]
    fn apply_hit(this: Gd<Self>, damage: Option<Gd<FlankDamage>>) {
        let Some(damage) = damage
            .ok_or("apply_hit needs a FlankDamage, and got null")
            .or_report(&this)
        else {
            return;
        };
        let source = damage
            .bind()
            .dealer
            .get::<Self>()
            .and_then(|source| source.simulated()?.key());
        let built = damage.bind().build(source).or_report(&this);
        Self::act(&this, |simulated| {
            built.map(|damage| simulated.change(Change::Damage(damage)))
        });
    }

    /// Puts its feet at a point, at rest and out of cover. A body that it lives under comes along.
    #[func(gd_self)]
    fn teleport(this: Gd<Self>, to: Vector3) {
        Self::act(&this, |simulated| {
            simulated.relocate(Change::Teleport(to.sim()))
        });
    }

    /// Starts a new life at a point, with its initial attributes and full magazines.
    #[func(gd_self)]
    fn respawn(this: Gd<Self>, at: Vector3) {
        Self::act(&this, |simulated| {
            // The old life's hooks end on the old life, with its slots.
            if flank::Pose::at(at.sim()).validate().is_ok() {
                simulated.change(Change::EndEffects);
                simulated.bridge.run_due_hooks(simulated.id);
            }
            simulated.relocate(Change::Respawn(at.sim()));
        });
    }

    /// Adds to its velocity, in metres a second. It needs a [FlankMotor].
    #[func(gd_self)]
    fn add_impulse(this: Gd<Self>, velocity: Vector3) {
        Self::act(&this, |simulated| {
            simulated.request("impulse", Change::Impulse(velocity.sim()))
        });
    }

    /// Its weapons, in the order of the tree.
    #[func(gd_self)]
    fn get_weapons(this: Gd<Self>) -> Array<Gd<FlankWeapon>> {
        assembly::components(&this).into_iter().collect()
    }

    /// Draws one of its weapons, which takes that weapon's equip time.
    #[func(gd_self)]
    fn equip(this: Gd<Self>, weapon: Option<Gd<FlankWeapon>>) {
        let Some(simulated) = this.simulated() else {
            return;
        };
        match weapon.and_then(|weapon| FlankWeapon::slot(&weapon, &simulated)) {
            Some(slot) => simulated.control(|intent| intent.equip(slot)),
            None => report::error(&this, "equip needs one of this actor's own weapons"),
        }
    }

    /// Whether it has an attribute. [FlankAttribute] lists the built-in ones.
    #[func(gd_self)]
    fn has_attribute(this: Gd<Self>, attribute: StringName) -> bool {
        this.read_with_lists(|actor| actor.attribute(attribute.sim()).is_some())
    }

    /// An attribute, under the effects that are active.
    #[func(gd_self)]
    fn get_attribute(this: Gd<Self>, attribute: StringName) -> f32 {
        this.simulated().map_or(0.0, |simulated| {
            simulated.attribute(&attribute, |actor, name| actor.attribute(name))
        })
    }

    /// The highest value of an attribute.
    #[func(gd_self)]
    fn get_attribute_maximum(this: Gd<Self>, attribute: StringName) -> f32 {
        this.simulated().map_or(0.0, |simulated| {
            simulated.attribute(&attribute, |actor, name| {
                Some(actor.attributes().find(|known| known.name == name)?.maximum)
            })
        })
    }

    /// Sets an attribute, within its bounds. What timed effects add to it now still ends with them.
    #[func(gd_self)]
    fn set_attribute(this: Gd<Self>, attribute: StringName, value: f32) {
        Self::act(&this, |simulated| {
            simulated.set_attribute(attribute.sim(), value)
        });
    }

    /// Whether it has this tag, or one under it: `state.weapon` matches `state.weapon.firing`.
    ///
    /// These follow from its state: `state.dead`, `state.moving`, `state.airborne`,
    /// `state.sprinting`, `state.aiming`, `state.cover`, `state.stance.standing`, `.crouched` and
    /// `.prone`, `state.leaning.left` and `.right`, and `state.weapon.firing`, `.reloading` and `.equipping`.
    /// Stealth adds `state.unconscious`, `state.dragging`, `state.takedown` (also while changing clothes),
    /// `state.held` (in a takedown's grip, stunned or jammed), `state.dazzled`, `state.controlled`, and `state.holstered`.
    /// Gear adds `state.remote_view`, `state.working`, `state.downed`, `state.surrendered` and `state.cuffed`.
    #[func(gd_self)]
    fn has_tag(this: Gd<Self>, tag: StringName) -> bool {
        this.read(|actor| actor.has_tag(tag.sim()))
    }

    /// Every tag that it has.
    #[func(gd_self)]
    fn get_tags(this: Gd<Self>) -> PackedStringArray {
        this.read(|actor| actor.tags().map(|tag| tag.as_str().into()).collect())
    }

    /// Gives it a tag, until [method remove_tag].
    #[func(gd_self)]
    fn add_tag(this: Gd<Self>, tag: StringName) {
        Self::act(&this, |simulated| {
            simulated.change(Change::SetTag(tag.sim(), true))
        });
    }

    /// Takes away a tag that [method add_tag] gave.
    #[func(gd_self)]
    fn remove_tag(this: Gd<Self>, tag: StringName) {
        Self::act(&this, |simulated| {
            simulated.change(Change::SetTag(tag.sim(), false))
        });
    }

    /// Applies an effect. Returns why not, or an empty name.
    #[func(gd_self)]
    fn apply_effect(this: Gd<Self>, effect: Option<Gd<FlankEffect>>) -> StringName {
        Self::act(&this, |simulated| simulated.apply_effect(effect, None))
    }

    /// As [method apply_effect], on behalf of another actor, who is the source of its damage.
    #[func(gd_self)]
    fn apply_effect_from(
        this: Gd<Self>,
        effect: Option<Gd<FlankEffect>>,
        source: Option<Gd<FlankActor>>,
    ) -> StringName {
        let source = source.and_then(|source| source.simulated()?.key());
        Self::act(&this, |simulated| simulated.apply_effect(effect, source))
    }

    /// The value of one of its [member slots].
    #[func(gd_self)]
    fn get_slot(this: Gd<Self>, slot: StringName) -> Variant {
        this.simulated()
            .map(|simulated| simulated.slot(&slot))
            .unwrap_or_default()
    }

    /// Sets one of its [member slots] to a value of that slot's type.
    #[func(gd_self)]
    fn set_slot(this: Gd<Self>, slot: StringName, value: Variant) {
        Self::act(&this, |simulated| simulated.set_slot(&slot, &value));
    }

    /// The value of one of its [member intent_fields]. A client knows only those of its own actors.
    #[func(gd_self)]
    fn get_intent_field(this: Gd<Self>, field: StringName) -> Variant {
        this.simulated()
            .map(|simulated| simulated.intent_field(&field))
            .unwrap_or_default()
    }

    /// Sets one of its [member intent_fields], until it is set again. Call it on the machine that controls the actor.
    #[func(gd_self)]
    fn set_intent_field(this: Gd<Self>, field: StringName, value: Variant) {
        this.simulated()
            .inspect(|simulated| simulated.set_intent_field(&field, &value));
    }

    /// Drives its motor along a path, turned this many degrees to the left of its look.
    #[func(gd_self)]
    fn play_root_motion(
        this: Gd<Self>,
        motion: Option<Gd<crate::resources::FlankRootMotion>>,
        #[opt(default = 0.0)] yaw_offset_degrees: f32,
    ) {
        Self::act(&this, |simulated| {
            simulated.play_root_motion(motion, yaw_offset_degrees)
        });
    }

    /// Ends every effect of this name.
    #[func(gd_self)]
    fn remove_effect(this: Gd<Self>, effect_name: StringName) {
        Self::act(&this, |simulated| {
            simulated.change(Change::RemoveEffect(effect_name.sim()))
        });
    }

    /// Uses one of its [member abilities] in the next tick. Returns why it cannot, or an empty name.
    /// A refusal by its hook `_can_activate` comes in that tick, as [signal refused].
    #[func(gd_self)]
    fn activate_ability(this: Gd<Self>, ability: StringName) -> StringName {
        this.simulated()
            .map(|simulated| simulated.activate(ability.sim()))
            .unwrap_or_default()
    }

    /// Seconds until an ability can be used again.
    #[func(gd_self)]
    fn get_cooldown(this: Gd<Self>, ability: StringName) -> f32 {
        this.read_with_lists(|actor| actor.cooldown(ability.sim()))
    }

    /// The outlines of its hitboxes in its own space, as pairs of points.
    #[func(gd_self)]
    fn get_debug_lines(this: Gd<Self>) -> PackedVector3Array {
        this.read(|actor| {
            actor
                .hitboxes(&actor.figure())
                .flat_map(|hitbox| hitbox_lines(&hitbox))
                .flatten()
                .map(|end| end.engine())
                .collect()
        })
    }
}
