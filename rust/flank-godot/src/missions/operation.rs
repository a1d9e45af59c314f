//! The node that stands for a level's mission as a whole.

use flank::missions::{Directive, Operation, Report, Status};
use flank::prelude::*;
use flank::{Fixture, Kernel, Name};
use godot::global::Error;
use godot::prelude::*;

use super::MissionNode;
use super::action::FlankLevelAction;
use super::difficulty::FlankDifficulty;
use super::events::{FlankFlagEvent, FlankLine, FlankMissionReport, FlankObjectiveEvent};
use super::objective::FlankObjective;
use super::plugin::MissionsPlugin;
use crate::bridge::FixtureKeys;
use crate::convert::ToSim;
use crate::enums::number_of;
use crate::events::Handle;
use crate::nodes::FlankWorld;
use crate::nodes::fixture::{FixtureLink, in_scene};

flank_class! {
    /// A level's mission: its flags, its checkpoint, its end and its report. A level has one, and its [FlankObjective]s can be anywhere in that.
    ///
    /// It starts when its team has a player. Online the server decides, and the signals come on every machine.
    class FlankOperation: Node3D {
        rules: Operation,
        start: PackedByteArray,
        checkpoint: PackedByteArray,
        has_new_checkpoint: bool,
        scales: Option<Gd<FlankDifficulty>>,
        pub(super) fixture_link: FixtureLink,
    }
    tuning {
        /// The players' team.
        #[export(range = (0.0, 16.0, 1.0, or_greater))]
        team: i64 => rules.team;
        /// Whether it fails when every player is dead or down at once, and no companion can revive one.
        #[export]
        fails_on_wipe: bool => rules.fails_on_wipe;
        /// The time that earns a point of the rating. With 0 any does.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        par_seconds: f32 => rules.par_seconds;
        /// Whether the rating is for staying unseen and hiding bodies. If not, it is for not going down.
        #[export]
        is_stealthy: bool => rules.is_stealthy;
        /// How hard it is. A [FlankCampaign]'s difficulty comes on top of this.
        #[export]
        difficulty: Option<Gd<FlankDifficulty>> => scales;
    }
    readings {
        /// Where it stands, such as [constant FlankObjective.STATUS_ACTIVE].
        status: i64 => |this| number_of(Self::ask(this, |sim, _| sim.operation().status()));
        /// The time that it has run, without its cutscenes.
        seconds: f32 => |this| Self::ask(this, |sim, _| sim.mission_seconds());
        /// Whether this machine decides what happens in it, as one that is offline or serves does.
        can_decide: bool => |this| Self::ask(this, |sim, _| !sim.is_client() && !sim.is_replaying());
        /// How tense it is, for your music: 0.3 while an enemy suspects something, from 0.6 to 1 in a fight, or a director's intensity if that is more.
        intensity: f32 => |this| Self::ask(this, |sim, _| sim.mission_intensity());
        /// Whether a [FlankCampaign] has put endless waves in the place of its objectives and triggers.
        is_endurance: bool => |this| Self::ask(this, |sim, _| sim.operation().is_endurance());
        /// Whether a cutscene holds everyone.
        is_in_cutscene: bool => |this| Self::ask(this, |sim, _| sim.operation().cutscene().is_some());
    }
    signals {
        /// It has begun.
        started();
        /// One of the level's objectives has another status.
        objective_changed(event: Gd<FlankObjectiveEvent>);
        /// A flag has another value.
        flag_changed(event: Gd<FlankFlagEvent>);
        /// A trigger has something to tell the players.
        announced(line: Gd<FlankLine>);
        /// A trigger has someone say a line.
        line_said(line: Gd<FlankLine>);
        /// A trigger has marked a moment that [method retry] returns to. Connect this to [method FlankSaves.save_checkpoint] to keep it in a file too.
        checkpoint_reached();
        /// A cutscene has begun.
        cutscene_started();
        /// It has ended, or was skipped.
        cutscene_ended();
        /// It has succeeded or failed.
        ended(report: Gd<FlankMissionReport>);
    }
}

#[flank_api(secondary)]
impl FlankOperation {
    /// The value of a flag. One that was never set has 0.
    #[func(gd_self)]
    fn get_flag(this: Gd<Self>, flag: StringName) -> i64 {
        let name: Name = flag.sim();
        Self::ask(&this, |sim, _| sim.operation().flag(name))
    }

    /// Sets a flag, which triggers can wait for.
    #[func(gd_self)]
    fn set_flag(this: Gd<Self>, flag: StringName, #[opt(default = 1)] value: i64) {
        Self::direct(&this, |_| Directive::SetFlag(flag.sim(), value));
    }

    /// Ends the cutscene that is under way, for everyone, in the next tick.
    #[func(gd_self)]
    fn skip_cutscene(this: Gd<Self>) {
        Self::direct(&this, |_| Directive::SkipCutscene);
    }

    /// Ends the mission now.
    #[func(gd_self)]
    fn end(this: Gd<Self>, succeeded: bool) {
        Self::direct(&this, |_| Directive::End(succeeded));
    }

    /// Takes everyone back to the latest checkpoint or load, or else to the start, as [method FlankWorld.load_state] does. Before the start, and on a client, it gives `ERR_UNAVAILABLE`.
    #[func(gd_self)]
    fn retry(this: Gd<Self>) -> Error {
        Self::go_back(&this, |this| &this.checkpoint)
    }

    /// Takes everyone back to the start. In a level that loaded a save before its first tick it gives `ERR_UNAVAILABLE`, so open the scene again there.
    #[func(gd_self)]
    fn restart(this: Gd<Self>) -> Error {
        Self::go_back(&this, |this| &this.start)
    }

    /// The tally so far.
    #[func(gd_self)]
    fn get_report(this: Gd<Self>) -> Option<Gd<FlankMissionReport>> {
        Self::ask(&this, |sim, _| Some(report_of(sim)))
    }

    /// The level's objectives, each group before its parts.
    #[func]
    fn get_objectives(&self) -> Array<Gd<FlankObjective>> {
        let root = self
            .fixture_link
            .bridge()
            .and_then(|bridge| bridge.level_root());
        let all = in_scene::<FlankObjective>(&self.node().upcast()).into_iter();
        all.filter(|node| root.as_ref().is_none_or(|root| root.is_ancestor_of(node)))
            .collect()
    }

    /// Says what keeps the mission from being finished, as far as that can be told without playing it: a missing target, a key behind its own lock, a place that no walk leads to.
    /// It plans a walk to each place, so call it from a test or a tool.
    #[func(gd_self)]
    fn check_mission(this: Gd<Self>) -> PackedStringArray {
        let Some(bridge) = this.bind().fixture_link.bridge().cloned() else {
            return ["it works only in a running game".into()].into();
        };
        bridge.gather(crate::bridge::Scan::Everything);
        let faults = bridge.sim.borrow().check_mission();
        let actions = in_scene::<FlankLevelAction>(&this.upcast());
        let of_actions = actions.iter().filter_map(|action| action.bind().fault());
        faults
            .iter()
            .map(ToString::to_string)
            .chain(of_actions)
            .map(|fault| GString::from(&fault))
            .collect()
    }
}

pub(super) fn report_of(sim: &Kernel) -> Gd<FlankMissionReport> {
    let mut report = sim.operation().report().clone();
    report.seconds = sim.mission_seconds();
    show_report(&report, sim.operation().status() == Status::Done)
}

pub(super) fn show_report(report: &Report, has_succeeded: bool) -> Gd<FlankMissionReport> {
    let fields = (
        has_succeeded,
        report.seconds,
        report.kills.into(),
        report.accidents.into(),
        report.deaths.into(),
        report.alarms.into(),
        report.times_seen.into(),
        report.bodies_found.into(),
        report.optional_done.into(),
        report.optional_count.into(),
        report.waves.into(),
        report.rating.into(),
    );
    FlankMissionReport::of(fields, ())
}

impl FlankOperation {
    /// Keeps this moment to return to, unless the mission is over in it.
    pub(super) fn keep_checkpoint(mut this: Gd<Self>, is_start: bool) -> Option<()> {
        let bridge = this.bind().fixture_link.bridge()?.clone();
        let sim = bridge.sim.borrow();
        let is_worth_it =
            !sim.is_client() && !sim.is_replaying() && sim.operation().status() == Status::Active;
        drop(sim);
        let bytes = FlankWorld::save_state(is_worth_it.then(|| bridge.world())??);
        let mut this = this.bind_mut();
        if is_start {
            this.start = bytes.clone();
        }
        (this.checkpoint, this.has_new_checkpoint) = (bytes, !is_start);
        Some(())
    }

    /// The moment that a retry returns to, once for each.
    pub(super) fn take_new_checkpoint(&mut self) -> Option<PackedByteArray> {
        std::mem::take(&mut self.has_new_checkpoint).then(|| self.checkpoint.clone())
    }

    fn go_back(this: &Gd<Self>, moment: fn(&Self) -> &PackedByteArray) -> Error {
        let Some(bridge) = this.bind().fixture_link.bridge().cloned() else {
            return Error::ERR_UNAVAILABLE;
        };
        bridge.plugin::<MissionsPlugin>().keep_loaded_state();
        let bytes = moment(&this.bind()).clone();
        let world = bridge.world().filter(|_| !bytes.is_empty());
        world.map_or(Error::ERR_UNAVAILABLE, |world| {
            FlankWorld::load_state(world, bytes)
        })
    }

    fn build(&self, _: FixtureKeys) -> Fixture {
        if let Some(bridge) = self.fixture_link.bridge() {
            bridge
                .plugin::<MissionsPlugin>()
                .operation
                .set(Handle::of(Some(&self.node())));
        }
        let mut operation = self.rules.clone();
        operation.difficulty = self
            .scales
            .as_ref()
            .map(|it| it.bind().build())
            .unwrap_or_default();
        Fixture::new(operation)
    }

    fn problems(&self) -> [Option<String>; 1] {
        [(in_scene::<Self>(&self.node().upcast()).len() > 1)
            .then(|| "Keep only one FlankOperation in a level.".into())]
    }
}

fixture!(FlankOperation);
