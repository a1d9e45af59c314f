//! The methods of worlds, actors and hooks that belong to stealth.

use crate::bridge::Scan;
use crate::context::{FlankContext, InHook};
use crate::nodes::OfActor;
use flank::Command;
use flank::prelude::*;
use flank::stealth::Directive;
use godot::prelude::*;

use crate::convert::{Property, ToEngine, ToSim};
use crate::nodes::{FlankActor, FlankWorld};
use crate::report::Report;
use crate::resources::FlankDisguise;

#[flank_api(secondary)]
impl FlankWorld {
    /// The light on someone of a height with their feet at a point, from 0 to 1.
    #[func(gd_self)]
    fn get_light_at(this: Gd<Self>, feet: Vector3, #[opt(default = 1.8)] height: f32) -> f32 {
        Self::ask(&this, |sim| sim.light_at(feet.sim(), height))
    }

    /// Releases smoke, which blocks sight and light. It fills the space that it can reach within the radius.
    #[func(gd_self)]
    fn make_smoke(this: Gd<Self>, position: Vector3, radius: f32, seconds: f32) {
        Self::command(&this, Directive::MakeSmoke(position.sim(), radius, seconds));
    }

    /// Each cloud of smoke, or else of gas: its middle, and its radius as `w`.
    #[func(gd_self)]
    fn get_clouds(this: Gd<Self>, #[opt(default = false)] of_gas: bool) -> PackedVector4Array {
        Self::ask(&this, |sim| {
            let clouds = sim
                .clouds()
                .iter()
                .filter(|cloud| cloud.knockout_seconds.is_some() == of_gas);
            clouds
                .map(|cloud| Vector4::from_array(cloud.position.extend(cloud.radius).to_array()))
                .collect()
        })
    }

    /// Points in the space that a cloud fills, for emitting particles. They keep away from walls where there is room.
    /// `index` is the cloud's place in [method get_clouds]. The points change when it spreads, at most four times a second.
    #[func(gd_self)]
    fn get_cloud_points(
        this: Gd<Self>,
        index: i64,
        #[opt(default = false)] of_gas: bool,
    ) -> PackedVector3Array {
        let points = Self::ask(&this, |sim| {
            let mut clouds = sim
                .clouds()
                .iter()
                .filter(|cloud| cloud.knockout_seconds.is_some() == of_gas);
            Some(clouds.nth(usize::try_from(index).ok()?)?.inner_points())
        });
        let points = points
            .ok_or("get_cloud_points needs the index of one of get_clouds()")
            .or_report(&this);
        points.iter().flatten().map(ToEngine::engine).collect()
    }

    /// Alerts every watcher of a team about a place.
    #[func(gd_self)]
    fn raise_alarm(this: Gd<Self>, team: i64, position: Vector3) {
        i32::read("team", team)
            .or_report(&this)
            .inspect(|team| Self::command(&this, Directive::RaiseAlarm(*team, position.sim())));
    }

    /// Ends a team's alarm before its time.
    #[func(gd_self)]
    fn end_alarm(this: Gd<Self>, team: i64) {
        i32::read("team", team)
            .or_report(&this)
            .inspect(|team| Self::command(&this, Directive::EndAlarm(*team)));
    }

    /// Whether a team's alarm is on.
    #[func(gd_self)]
    fn is_alarm_on(this: Gd<Self>, team: i64) -> bool {
        i32::try_from(team).is_ok_and(|team| Self::ask(&this, |sim| sim.alarm(team).is_some()))
    }

    /// Sends each [FlankSchedule] that has a branch of this name to it. `routine` sends them all back.
    #[func(gd_self)]
    fn announce(this: Gd<Self>, event_name: StringName) {
        Self::command(&this, Directive::Announce(event_name.sim()));
    }

    /// Starts a wave of panic in every [FlankCrowd].
    #[func(gd_self)]
    fn start_panic(this: Gd<Self>, position: Vector3) {
        Self::command(&this, Directive::StartPanic(position.sim()));
    }

    /// What cannot work among guards, routes, schedules and crowds, each with its node's path. The same is logged before the first tick.
    #[func(gd_self)]
    fn get_stealth_warnings(this: Gd<Self>) -> PackedStringArray {
        let concerns = Self::running(&this)
            .inspect(|bridge| bridge.gather(Scan::Everything))
            .map(|bridge| super::plugin::concerns(&bridge));
        concerns
            .iter()
            .flatten()
            .map(|(node, problem)| {
                GString::from(&format!(
                    "{}: {problem}",
                    crate::report::label(&node.clone().upcast())
                ))
            })
            .collect()
    }
}

#[flank_api(secondary)]
impl FlankActor {
    /// Drops the actor unconscious for some seconds, or with 0 until [method wake_up].
    #[func(gd_self)]
    fn knock_out(this: Gd<Self>, #[opt(default = 0.0)] seconds: f32) {
        this.simulated()
            .inspect(|simulated| simulated.direct(|key| Directive::KnockOut(key, seconds)));
    }

    /// Brings an unconscious actor round, also out of a [FlankHidingPlace].
    #[func(gd_self)]
    fn wake_up(this: Gd<Self>) {
        this.simulated()
            .inspect(|simulated| simulated.direct(Directive::Wake));
    }

    /// Whether the actor is alive and knocked out.
    #[func(gd_self)]
    fn is_unconscious(this: Gd<Self>) -> bool {
        this.simulated()
            .is_some_and(|simulated| simulated.read(flank::Actor::is_unconscious))
    }

    /// Changes the actor's clothes at once. With null they wear no disguise.
    #[func(gd_self)]
    fn wear_disguise(this: Gd<Self>, clothes: Option<Gd<FlankDisguise>>) {
        if let Some((simulated, worn)) = this.simulated().zip(
            clothes
                .map(|clothes| clothes.bind().build())
                .transpose()
                .or_report(&this),
        ) {
            simulated.direct(|key| Directive::Wear(key, worn));
        }
    }

    /// The name of what the actor wears now, or an empty name.
    #[func(gd_self)]
    fn get_worn_disguise(this: Gd<Self>) -> StringName {
        this.simulated()
            .and_then(|simulated| simulated.read(|actor| Some(actor.disguise()?.name.engine())))
            .unwrap_or_default()
    }
}

#[flank_api(secondary)]
impl FlankContext {
    /// Knocks it out for some seconds, or with 0 for good.
    #[func(gd_self)]
    fn knock_out(this: Gd<Self>, seconds: f32) {
        if let Some(key) = this.simulated().and_then(|simulated| simulated.key()) {
            this.command(|_, _| Command::from(Directive::KnockOut(key, seconds)));
        }
    }
}
