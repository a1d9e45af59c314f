//! The motor node.

use flank::{Actor, Gait, MotorDefinition, Stance};
use godot::classes::PhysicsBody3D;
use godot::prelude::*;

use super::FlankActor;
use super::component::Membership;
use crate::bridge::{opt_out_of_interpolation, tree};
use crate::convert::{Property, ToEngine};
use crate::events::{FlankStateChange, FlankStep};
use crate::nodes::OfActor;
use crate::report::Report;
use crate::resources::FlankFootsteps;

flank_class! {
    /// Walks, runs, sprints, jumps and falls for a [FlankActor].
    ///
    /// It follows [member FlankActor.move_input], climbs steps and slopes, rides what moves under it,
    /// and is blocked by other actors. It keeps a kinematic capsule in Godot's physics, so an
    /// [Area3D], a ray or a rigid body meets the actor itself.
    class FlankMotor: Node {
        rules: MotorDefinition,
        steps: Option<Gd<FlankFootsteps>>,
        #[init(val = 1)]
        proxy_layers: u32,
        membership: Membership,
    }
    live {
        /// Setting it asks for that stance in the next tick. Rising under a low ceiling is refused, as `no-room`.
        stance: i64 => |this| this.read(|actor| actor.stance().show()),
            |this, value| this.control(|intent| Stance::read("stance", value).map(|stance| intent.request_stance(stance)));
        /// Setting it asks for that pace from now on. It reads as a run while a sprint is not possible.
        gait: i64 => |this| this.read(|actor| actor.gait().show()),
            |this, value| this.control(|intent| Gait::read("gait", value).map(|gait| intent.gait = gait));
    }
    tuning {
        /// The speed when walking.
        #[export_group(name = "Speed")]
        #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m/s"))]
        walk_speed: f32 => rules.walk_speed;
        /// The speed when running.
        #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m/s"))]
        run_speed: f32 => rules.run_speed;
        /// The speed when sprinting.
        #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m/s"))]
        sprint_speed: f32 => rules.sprint_speed;
        /// Scales the speed when crouched.
        #[export(range = (0.0, 1.0, 0.01))]
        crouch_speed_scale: f32 => rules.crouch_speed_scale;
        /// Scales the speed when prone.
        #[export(range = (0.0, 1.0, 0.01))]
        prone_speed_scale: f32 => rules.prone_speed_scale;
        /// On the ground, for speeding up and for stopping.
        #[export(range = (0.1, 200.0, 0.1, or_greater, suffix = "m/s²"))]
        acceleration: f32 => rules.acceleration;
        /// How high a jump lifts the feet.
        #[export_group(name = "Air")]
        #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
        jump_height: f32 => rules.jump_height;
        /// The pull of gravity. The project's setting does not count.
        #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m/s²"))]
        gravity: f32 => rules.gravity;
        /// The share of the acceleration that is left in the air.
        #[export(range = (0.0, 1.0, 0.01))]
        air_control: f32 => rules.air_control;
        /// How long after walking off an edge a jump still works.
        #[export(range = (0.0, 1.0, 0.01, suffix = "s"))]
        late_jump_seconds: f32 => rules.late_jump_seconds;
        /// The highest step that is walked over.
        #[export_group(name = "Ground")]
        #[export(range = (0.0, 2.0, 0.01, suffix = "m"))]
        step_height: f32 => rules.step_height;
        /// The steepest slope that is walked on.
        #[export(range = (0.0, 75.0, 0.1, suffix = "°"))]
        max_slope_degrees: f32 => rules.max_slope_degrees;
        /// How far its steps are heard. When empty, and without a motor: sprint 12 m, run 9, walk 5, crouch 2.5 and crawl 1.2.
        #[export]
        footsteps: Option<Gd<FlankFootsteps>> => steps;
        /// The radius of the capsule.
        #[export_group(name = "Body")]
        #[export(range = (0.1, 2.0, 0.01, suffix = "m"))]
        radius: f32 => rules.radius;
        /// The height when standing. The eye and the hitboxes follow the height.
        #[export(range = (0.2, 10.0, 0.01, suffix = "m"))]
        standing_height: f32 => rules.standing_height;
        /// The height when crouched.
        #[export(range = (0.2, 10.0, 0.01, suffix = "m"))]
        crouched_height: f32 => rules.crouched_height;
        /// The height when prone. The capsule is never lower than it is wide.
        #[export(range = (0.2, 10.0, 0.01, suffix = "m"))]
        prone_height: f32 => rules.prone_height;
        /// The time from standing to crouched, and from crouched to prone.
        #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
        stance_seconds: f32 => rules.stance_seconds;
        /// Whether other actors stop it, and it them.
        #[export]
        blocks_actors: bool => rules.blocks_actors;
        /// The layers of its capsule in Godot's physics. [member FlankWorld.movement_mask] says what stops it.
        #[export(flags_3d_physics)]
        collision_layer: i64 => proxy_layers;
        /// What a second of sprinting takes from the attribute `stamina`, which starts at 100.
        #[export_group(name = "Stamina")]
        #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "/s"))]
        stamina_drain: f32 => rules.stamina_drain;
        /// What a second of rest gives back. An actor who ran out needs a quarter of it to sprint again.
        #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "/s"))]
        stamina_recovery: f32 => rules.stamina_recovery;
        /// The time after a sprint before stamina returns.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
        stamina_delay_seconds: f32 => rules.stamina_delay_seconds;
    }
    readings {
        /// In metres a second, relative to the floor while on one. Change it with [method FlankActor.add_impulse].
        velocity: Vector3 => |this| this.read(|actor| actor.velocity().engine());
    }
    enums {
        Stance {
            /// Upright.
            STANCE_STANDING = 0 => Standing;
            /// Low enough for low cover.
            STANCE_CROUCHED = 1 => Crouched;
            /// Lying down.
            STANCE_PRONE = 2 => Prone;
        }
        Gait {
            /// Slowly.
            GAIT_WALK = 0 => Walk;
            /// At the usual pace.
            GAIT_RUN = 1 => Run;
            /// Fastest: forward, standing, on stamina, and neither aiming nor firing.
            GAIT_SPRINT = 2 => Sprint;
        }
    }
    signals {
        /// A foot came down.
        footstep(step: Gd<FlankStep>);
        /// It left the floor in a jump.
        jumped(step: Gd<FlankStep>);
        /// It came down from the air.
        landed(step: Gd<FlankStep>);
        /// It began to change stance.
        stance_changed(change: Gd<FlankStateChange>);
    }
}

#[flank_api(secondary)]
impl FlankMotor {
    /// Jumps in the next tick. A crouched or prone actor stands up instead.
    #[func(gd_self)]
    fn jump(this: Gd<Self>) {
        this.press(flank::Intent::jump);
    }

    /// Whether something holds it up.
    #[func(gd_self)]
    fn is_on_floor(this: Gd<Self>) -> bool {
        this.read(Actor::is_on_floor)
    }

    /// Whether a wall or an actor was in its way in the last tick.
    #[func(gd_self)]
    fn is_on_wall(this: Gd<Self>) -> bool {
        this.read(Actor::is_on_wall)
    }

    /// Whether the level leaves room for a stance where it is.
    #[func(gd_self)]
    fn has_room_for(this: Gd<Self>, stance: i64) -> bool {
        let stance = Stance::read("stance", stance).or_report(&this);
        stance
            .zip(this.simulated())
            .is_some_and(|(stance, simulated)| simulated.query(|sim, id| sim.has_room(id, stance)))
    }
}

impl FlankMotor {
    pub fn build(&self) -> MotorDefinition {
        let mut motor = self.rules.clone();
        motor.footsteps = self
            .steps
            .as_ref()
            .map(|steps| steps.bind().build())
            .unwrap_or_default();
        motor
    }

    pub fn layers(&self) -> u32 {
        self.proxy_layers
    }

    fn actor(&self) -> Option<Gd<FlankActor>> {
        tree::above(&self.to_gd().upcast())
    }

    fn problem(&self) -> Option<String> {
        let body = self
            .actor()?
            .get_parent()?
            .try_cast::<PhysicsBody3D>()
            .ok()
            .filter(|body| !body.is_class("StaticBody3D"))?;
        Some(format!(
            "{} already moves this actor. Remove the motor, or move the actor out of that body.",
            body.get_name()
        ))
    }

    fn take_over(&mut self) {
        if let Some(actor) = self.actor().filter(|_| !crate::in_editor()) {
            let _unbound = self.base_mut();
            opt_out_of_interpolation(&mut actor.upcast());
        }
    }
}

component!(FlankMotor: INode, NodeNotification, POST_ENTER_TREE => Self::take_over);
