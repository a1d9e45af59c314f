//! The guard node.

use flank::prelude::*;
use flank::stealth::Duty;
use flank::stealth::{Directive, Guard, GuardDefinition, Task};
use godot::prelude::*;

use super::perception::FlankPerception;
use super::route::FlankRoute;
use super::schedule::FlankSchedule;
use crate::bridge::{Bridge, tree};
use crate::convert::{Property, ToEngine, ToSim};
use crate::events::FlankIncident;
use crate::events::{FlankStateChange, Handle};
use crate::nodes::OfActor;
use crate::nodes::component::Membership;
use crate::nodes::component_table::ComponentNode;
use crate::nodes::{FlankActor, assembly};

flank_class! {
    /// Makes a [FlankActor] patrol, investigate, search, raise the alarm and fight.
    ///
    /// He acts on what his [FlankPerception] notices, through the same intent as a player. Without a [FlankMotor], move the
    /// body yourself along [member move_direction]. With [member is_autonomous] off, a behaviour tree drives him.
    class FlankGuard: Node { rules: GuardDefinition, patrol: Handle, timeline: Handle, membership: Membership, }
    tuning {
        /// His patrol.
        #[export]
        route: Option<Gd<FlankRoute>> => patrol;
        /// His timeline, which comes before the route.
        #[export]
        schedule: Option<Gd<FlankSchedule>> => timeline;
        /// Whether he is meant to stand where he was placed.
        #[export]
        holds_post: bool => rules.holds_post;
        /// Whether he decides for himself. If not, he only goes where he is sent.
        #[export]
        is_autonomous: bool => rules.is_autonomous;
        /// His pace on his routine, as a share of walking speed.
        #[export_group(name = "Motion")]
        #[export(range = (0.0, 1.0, 0.01))]
        patrol_pace: f32 => rules.patrol_pace;
        /// How fast he turns.
        #[export(range = (1.0, 720.0, 0.01, or_greater, suffix = "°/s"))]
        turn_degrees_per_second: f32 => rules.turn_degrees_per_second;
        /// How long he looks around where he heard something.
        #[export_group(name = "Search")]
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        investigate_seconds: f32 => rules.investigate_seconds;
        /// How long he searches after the last sign of an enemy.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        search_seconds: f32 => rules.search_seconds;
        /// How far from the last known position he searches.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        search_radius: f32 => rules.search_radius;
        /// The time that he needs to raise the alarm, in which he can be stopped.
        #[export_group(name = "Fight")]
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        radio_seconds: f32 => rules.radio_seconds;
        /// How far he goes for cover.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        cover_radius: f32 => rules.cover_radius;
        /// How far his aim wanders.
        #[export(range = (0.0, 90.0, 0.01, suffix = "°"))]
        aim_error_degrees: f32 => rules.aim_error_degrees;
    }
    readings {
        /// What he is doing, such as [constant DUTY_SEARCH].
        duty: i64 => |this| this.bind().state(Guard::duty).show();
        /// The task of his routine, such as [constant FlankAppointment.TASK_SIT].
        task: i64 => |this| this.bind().state(Guard::task).show();
        /// The [member FlankAppointment.verb] that he is acting out. It is empty unless his [member task] is [constant FlankAppointment.TASK_CUSTOM].
        verb: StringName => |this| this.bind().verb().unwrap_or_default();
        /// Where he wants to walk, in the world. Its length is the share of his gait's speed.
        move_direction: Vector3 => |this| this.read(flank::Actor::move_direction).engine();
    }
    enums {
        Duty {
            /// His schedule, patrol or post.
            DUTY_ROUTINE = 0 => Routine;
            /// Going to look at something.
            DUTY_INVESTIGATE = 1 => Investigate;
            /// Combing the area of the last known position.
            DUTY_SEARCH = 2 => Search;
            /// Raising the alarm.
            DUTY_ALARM = 3 => Alarm;
            /// Attacking.
            DUTY_FIGHT = 4 => Fight;
            /// On the way back to his routine.
            DUTY_RETURN = 5 => Return;
            /// Going where [method move_to] sent him.
            DUTY_SENT = 6 => Sent;
            /// Looking at, or walking to, what a specialist has fooled him with.
            DUTY_DISTRACTED = 7 => Distracted;
        }
    }
    signals {
        /// He took up another duty.
        duty_changed(change: Gd<FlankStateChange>);
        /// His schedule reached an entry. `other` is the [FlankAppointment], `number` its task and `label` its verb.
        appointment_began(incident: Gd<FlankIncident>);
        /// A walk of [method move_to] is over. `succeeded` is false when he could not get there, and stopped as near as he could.
        arrived(incident: Gd<FlankIncident>);
        /// He gave up on walking to `position`, in any duty. `label` is `no_path` when no path leads there, and
        /// `blocked` when something kept him from following one.
        walk_failed(incident: Gd<FlankIncident>);
        /// He left the ground to cross a [NavigationLink3D] that ends at `position`.
        leap_began(incident: Gd<FlankIncident>);
    }
}

#[flank_api(secondary)]
impl FlankGuard {
    /// Sends him to a place, around walls and through doors. It ends with [signal arrived].
    #[func(gd_self)]
    fn move_to(this: Gd<Self>, position: Vector3, #[opt(default = false)] runs: bool) {
        this.simulated_or_report().inspect(|simulated| {
            simulated.direct(|key| Directive::Send(key, Some(position.sim()), runs))
        });
    }

    /// Ends a walk of [method move_to], with no signal.
    #[func(gd_self)]
    fn stop(this: Gd<Self>) {
        this.simulated_or_report()
            .inspect(|simulated| simulated.direct(|key| Directive::Send(key, None, false)));
    }

    /// The corners that he has yet to pass.
    #[func]
    fn get_corners(&self) -> PackedVector3Array {
        self.state(|guard| guard.path().map(|corner| corner.engine()).collect())
    }
}

impl FlankGuard {
    pub(super) fn patrol(&self) -> Option<Gd<FlankRoute>> {
        self.patrol.get()
    }

    fn state<R: Default>(&self, read: impl FnOnce(&Guard) -> R) -> R {
        self.read(|actor| actor.guard().map(read).unwrap_or_default())
    }

    fn verb(&self) -> Option<StringName> {
        if self.state(Guard::task) != Task::Custom {
            return None;
        }
        let schedule = self.timeline.get::<FlankSchedule>()?;
        let feet = self.read(flank::Actor::position);
        schedule
            .bind()
            .verb_at(self.state(Guard::appointment), feet)
    }

    fn problem(&self) -> Option<String> {
        let actor = tree::above::<FlankActor>(&self.to_gd().upcast())
            .filter(|_| self.rules.is_autonomous)?;
        if assembly::components::<FlankPerception>(&actor).is_empty() {
            return Some(
                "Give the actor a FlankPerception. Without one he notices nothing.".into(),
            );
        }
        (!self.rules.holds_post && self.patrol.id().is_none() && self.timeline.id().is_none())
            .then(|| "He has no route, so he stands still. Give him a route or a schedule, or turn on holds_post.".into())
    }
}

impl ComponentNode for FlankGuard {
    type Component = Guard;

    fn tuning(&self) -> Result<GuardDefinition, flank::Invalid> {
        let mut guard = self.rules.clone();
        [guard.route, guard.schedule] =
            [self.patrol, self.timeline].map(|list| Bridge::fixture_key(&list.get()?));
        Ok(guard)
    }
}

crate::register_component_node!(FlankGuard);
component!(FlankGuard: INode, NodeNotification);
