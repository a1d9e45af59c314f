//! The senses of an actor.

use flank::Pose;
use flank::ai::Awareness;
use flank::ai::{Perception, PerceptionDefinition, Sense, Stimulus};
use flank::prelude::*;
use flank::stealth::Directive;
use godot::prelude::*;

use super::events::{FlankAwarenessChange, FlankCause};
use crate::bridge::tree;
use crate::convert::{Property, ToEngine, ToSim, split};
use crate::events::Handle;
use crate::nodes::FlankActor;
use crate::nodes::OfActor;
use crate::nodes::component::Membership;
use crate::nodes::component_table::ComponentNode;
use crate::report::Report;

flank_class! {
    /// Gives a [FlankActor] six senses, with which it watches its enemies.
    ///
    /// At the actor's origin, the eyes are in the head and follow the stance. Anywhere else, they are at this node and look
    /// along its -Z, so a camera can sweep. It needs no [FlankMotor].
    class FlankPerception: Node3D { rules: PerceptionDefinition, membership: Membership, }
    tuning {
        /// How far he sees.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        sight_range: f32 => rules.sight_range;
        /// From the axis of his cone to its edge.
        #[export(range = (1.0, 180.0, 0.01, suffix = "°"))]
        half_angle_degrees: f32 => rules.half_angle_degrees;
        /// From calm to hostile, with a whole target in view at weight 1.
        #[export(range = (0.01, 60.0, 0.01, or_greater, suffix = "s"))]
        detection_seconds: f32 => rules.detection_seconds;
        /// What disguises call this watcher, among their enforcers.
        #[export]
        watcher_kind: StringName => rules.kind;
        /// Whether darkness hides nobody from him.
        #[export]
        sees_in_dark: bool => rules.sees_in_dark;
        /// Whether a pulse blinds him, as it does a camera. Gas and takedowns do nothing to such a one.
        #[export]
        is_electronic: bool => rules.is_electronic;
        /// Allies this near are told when he turns alert or hostile.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        tell_radius: f32 => rules.tell_radius;
        /// Scales what he sees.
        #[export_group(name = "Weights")]
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        sight_weight: f32 => rules.sight_weight;
        /// Scales what he hears.
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        hearing_weight: f32 => rules.hearing_weight;
        /// Scales being hurt.
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        damage_weight: f32 => rules.damage_weight;
        /// Scales being touched.
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        touch_weight: f32 => rules.touch_weight;
        /// Scales what allies tell him, and bodies.
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        faction_weight: f32 => rules.faction_weight;
        /// Scales what he sees of the disguised.
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        disguise_weight: f32 => rules.disguise_weight;
        /// The suspicion at which he turns curious.
        #[export_group(name = "Awareness")]
        #[export(range = (0.01, 1.0, 0.01))]
        curious_from: f32 => rules.curious_from;
        /// The suspicion at which he turns alert. At 1 he is hostile.
        #[export(range = (0.0, 1.0, 0.01))]
        alert_from: f32 => rules.alert_from;
        /// He leaves a level when suspicion is this share below where he entered it.
        #[export(range = (0.05, 0.95, 0.01))]
        hysteresis: f32 => rules.hysteresis;
        /// The time for suspicion to fall by 1 while he is calm.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        calm_decay_seconds: f32 => rules.calm_decay_seconds;
        /// The time in which suspicion would fall from 1 to 0, while he is curious.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        curious_decay_seconds: f32 => rules.curious_decay_seconds;
        /// The time in which suspicion would fall from 1 to 0, while he is alert.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        alert_decay_seconds: f32 => rules.alert_decay_seconds;
        /// The time in which suspicion would fall from 1 to 0, while he is hostile.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        hostile_decay_seconds: f32 => rules.hostile_decay_seconds;
    }
    readings {
        /// From 0 to 1.
        suspicion: f32 => |this| this.bind().perception(Perception::suspicion);
        /// The level of suspicion, such as [constant AWARENESS_CURIOUS].
        awareness: i64 => |this| this.bind().perception(Perception::awareness).show();
        /// Whom he suspects, or null.
        target: Option<Gd<FlankActor>> => |this| this.simulated()?.bridge.keyed_actor(this.bind().perception(|perception| perception.target().cloned()).as_ref()).get();
        /// Where he last noticed something. It is zero until he has, and on a client.
        last_known_position: Vector3 => |this| this.bind().perception(Perception::last_known_position).unwrap_or_default().engine();
        /// Whether he had [member target] in view or in touch at his last thought.
        has_contact: bool => |this| this.bind().perception(Perception::has_contact);
    }
    enums {
        Awareness {
            /// Suspects nothing.
            AWARENESS_CALM = 0 => Calm;
            /// Wants a look.
            AWARENESS_CURIOUS = 1 => Curious;
            /// Knows that something is wrong.
            AWARENESS_ALERT = 2 => Alert;
            /// Has found an enemy.
            AWARENESS_HOSTILE = 3 => Hostile;
        }
        Sense {
            /// Someone in view.
            SENSE_SIGHT = 0 => Sight;
            /// A noise. It cannot make him hostile.
            SENSE_HEARING = 1 => Hearing;
            /// Being hurt.
            SENSE_DAMAGE = 2 => Damage;
            /// Being bumped into.
            SENSE_TOUCH = 3 => Touch;
            /// The word of an ally, an alarm or a body. It raises suspicion to its strength, and cannot make him hostile.
            SENSE_FACTION = 4 => Faction;
            /// Someone in view who is disguised.
            SENSE_DISGUISE = 5 => Disguise;
        }
    }
    signals {
        /// He went from one level of awareness to another.
        awareness_changed(change: Gd<FlankAwarenessChange>);
    }
}

#[flank_api(secondary)]
impl FlankPerception {
    /// Whether any of an actor is in view now, in enough light. Their team and clothes do not matter.
    #[func(gd_self)]
    fn can_see(this: Gd<Self>, actor: Option<Gd<FlankActor>>) -> bool {
        let other = actor
            .ok_or("can_see needs an actor, and got null")
            .or_report(&this)
            .and_then(|actor| actor.simulated());
        let seats = this
            .simulated()
            .zip(other)
            .filter(|(own, other)| std::rc::Rc::ptr_eq(&own.bridge, &other.bridge));
        seats.is_some_and(|(own, other)| own.look(|sim, id| sim.sighting(id, other.id).is_some()))
    }

    /// Whether someone of a height would be in view with their feet at a point.
    #[func(gd_self)]
    fn can_see_point(this: Gd<Self>, feet: Vector3, #[opt(default = 1.8)] height: f32) -> bool {
        this.simulated().is_some_and(|simulated| {
            simulated.look(|sim, id| sim.sighting_at(id, feet.sim(), height).is_some())
        })
    }

    /// What has raised his suspicion since it was last 0, oldest first. Only the server knows.
    #[func]
    fn get_causes(&self) -> Array<Gd<FlankCause>> {
        let Some(simulated) = self.simulated() else {
            return Array::new();
        };
        let (tick, dt) = simulated.query(|sim, _| (sim.tick(), sim.settings().tick_rate.dt()));
        let causes = self
            .perception(|perception| perception.causes().to_vec())
            .into_iter()
            .map(|cause| {
                let what = &cause.stimulus;
                let age = tick.saturating_sub(cause.tick) as f32 * dt;
                FlankCause::of(
                    (
                        what.sense.show(),
                        what.label.engine(),
                        what.strength,
                        what.position.engine(),
                        age,
                    ),
                    (simulated.bridge.keyed_actor(what.source.as_ref()),),
                )
            });
        causes.collect()
    }

    /// Gives him something to notice. `strength` is the suspicion that it adds, before the weight of the sense.
    /// `source` is who caused it, or null.
    #[func(gd_self)]
    fn add_stimulus(
        this: Gd<Self>,
        sense: i64,
        position: Vector3,
        strength: f32,
        source: Option<Gd<FlankActor>>,
        #[opt(default = "script")] label: StringName,
    ) {
        let source = source.and_then(|source| {
            source
                .simulated()?
                .query(|sim, id| sim.actor_key(id).cloned())
        });
        if let Some((simulated, sense)) = this
            .simulated_or_report()
            .zip(Sense::read("sense", sense).or_report(&this))
        {
            simulated.direct(|key| {
                Directive::Stimulate(
                    key,
                    Stimulus::new(sense, label.sim(), position.sim(), strength).by(source),
                )
            });
        }
    }

    /// Makes him forget everything.
    #[func(gd_self)]
    fn calm_down(this: Gd<Self>) {
        this.simulated_or_report()
            .inspect(|simulated| simulated.direct(Directive::Calm));
    }

    /// The far edge of the cone on the ground, from left to right, as walls and smoke cut it.
    #[func(gd_self)]
    fn get_cone_outline(this: Gd<Self>, #[opt(default = 32)] rays: i64) -> PackedVector3Array {
        let edge = this.simulated().map(|simulated| {
            simulated.look(|sim, id| {
                sim.cone_outline(
                    id,
                    sim.actor(id).map_or(0.0, |actor| actor.position().y),
                    rays.max(0) as usize,
                )
            })
        });
        edge.iter().flatten().map(ToEngine::engine).collect()
    }
}

/// The pose of a perception node in its actor's space, or `None` when it is at the origin.
pub fn eyes_of(eyes: Handle, actor: InstanceId) -> Option<Pose> {
    Some(tree::relative(&eyes.get()?, actor))
        .filter(|local| *local != Transform3D::IDENTITY)
        .map(|local| split(local).0)
}

impl FlankPerception {
    fn perception<R: Default>(&self, read: impl FnOnce(&Perception) -> R) -> R {
        self.read(|actor| actor.perception().map(read).unwrap_or_default())
    }

    fn problem(&self) -> Option<String> {
        let local = tree::relative(
            &self.to_gd().upcast(),
            tree::above::<FlankActor>(&self.to_gd().upcast())?.instance_id(),
        );
        (local != Transform3D::IDENTITY && local.origin.length() < 0.05 && !self.rules.is_electronic)
            .then(|| "It is turned, so it looks from the floor. Reset its transform to put the eyes in the head, or raise it.".into())
    }
}

impl ComponentNode for FlankPerception {
    type Component = Perception;

    fn tuning(&self) -> Result<PerceptionDefinition, flank::Invalid> {
        Ok(self.rules.clone())
    }
}

crate::register_component_node!(FlankPerception);
component!(FlankPerception: INode3D, Node3DNotification);
