//! The node that plays a campaign.

mod chapter;
mod files;
mod level;
mod methods;
mod session;
mod travel;

use flank::missions::{Campaign, Mode, Progress, Status};
use flank::{Invalid, Name, Validate};
use godot::classes::node::ProcessMode;
use godot::classes::notify::NodeNotification;
use godot::global::Error;
use godot::prelude::*;

use super::difficulty::FlankDifficulty;
use super::operation::FlankOperation;
use crate::class::Tuned;
use crate::enums::number_of;
use crate::events::Handle;
use crate::lists::Resources;
use crate::nodes::NetworkTuning;
use crate::nodes::saves::Failure;
use crate::report::{self, Report};
use crate::resources::{FlankWeaponDefinition, Slots};
use chapter::FlankChapter;
use level::{Level, Loader};
use session::Session;

/// One mission of a run, from before its level loads until that is left.
#[derive(Clone)]
struct Run {
    campaign: Campaign,
    /// As the mission began, but for the clock and the failures.
    progress: Progress,
    /// What follows, once the mission is done.
    next: Option<Progress>,
    checkpoint: Option<Vec<u8>>,
    /// The mission's, when it last looked.
    status: Status,
    /// Whether it is another machine's, which is never saved here.
    is_remote: bool,
    may_enter: bool,
    /// How long the scene has been loaded.
    waited: Option<f64>,
}

impl Run {
    fn new(campaign: Campaign, progress: Progress) -> Self {
        Self {
            campaign,
            progress,
            next: None,
            checkpoint: None,
            status: Status::Waiting,
            is_remote: false,
            may_enter: false,
            waited: None,
        }
    }

    fn latest(&self) -> &Progress {
        self.next.as_ref().unwrap_or(&self.progress)
    }
}

/// Co-op is for four, who stay dead long enough for a wipe to be a danger.
fn co_op() -> NetworkTuning {
    let mut tuning = NetworkTuning {
        respawn_seconds: 20.0,
        ..NetworkTuning::default()
    };
    tuning.server.max_clients = 3;
    tuning
}

event! {
    /// Something that a [FlankCampaign] has done.
    FlankCampaignEvent {}
    nodes {
        /// The mission, or null when there is none.
        mission: FlankChapter,
        /// The root of its level, or null while that is not loaded.
        level: Node,
    }
}

flank_class! {
    /// Plays a graph of missions, alone or in co-op. It loads each level as its child, carries the party and the flags over, and saves by itself.
    ///
    /// Make it the root of a scene, or give it the same path on every machine. It follows whatever [member MultiplayerAPI.multiplayer_peer] is: the host decides, and guests go where the host goes.
    /// A level that has no [FlankWorld], [FlankOperation] or [FlankNetwork] is given one.
    class FlankCampaign: Node {
        rules: Campaign,
        chapters: Slots<FlankChapter>,
        levels_of_difficulty: Slots<FlankDifficulty>,
        deck: Slots<FlankDifficulty>,
        drawn: u32,
        #[init(val = true)]
        is_automatic: bool,
        #[init(val = "user://campaigns".into())]
        directory: GString,
        #[init(val = co_op())]
        network: NetworkTuning,
        chosen: Option<Name>,
        problem: GString,
        run: Option<Run>,
        is_stopping: bool,
        is_leaving: bool,
        loader: Option<Loader>,
        loaded: Option<Level>,
        has_arrived: bool,
        /// The weapons of earlier levels, whose models the party may need.
        weapons: Vec<Gd<FlankWeaponDefinition>>,
        session: Session,
    }
    live {
        /// The one of [member difficulties] that the run has, or that the next will have. A change counts from the next mission.
        difficulty: Option<Gd<FlankDifficulty>> => |this| this.bind().present_difficulty(), |mut this, value| this.bind_mut().choose(value);
    }
    tuning {
        /// What its saves call it. Give each campaign of a game another.
        #[export]
        campaign_name: StringName => rules.name;
        /// The first is where it begins.
        #[export]
        missions: Resources<FlankChapter> => chapters;
        /// The flags that last from one mission to the next, beside those that branches name.
        #[export]
        flags: PackedStringArray => rules.flags;
        /// Whether it continues the story as it becomes ready, or else begins it. Turn this off when you have a menu.
        #[export]
        starts_by_itself: bool => is_automatic;
        /// Where its saves go.
        #[export]
        folder: GString => directory;
        /// Whether weapons, rounds, charges and items carry over.
        #[export_group(name = "Carrying over")]
        #[export]
        carries_inventory: bool => rules.carries_inventory;
        /// Whether health does. Everyone begins a mission with at least half.
        #[export]
        carries_health: bool => rules.carries_health;
        /// Whether a companion who has died stays out of later missions.
        #[export]
        carries_party: bool => rules.carries_party;
        /// From the easiest to the hardest. A run begins with the one in the middle.
        #[export_group(name = "Runs")]
        #[export]
        difficulties: Resources<FlankDifficulty> => levels_of_difficulty;
        /// The deck that a run's modifiers are drawn from.
        #[export]
        modifiers: Resources<FlankDifficulty> => deck;
        /// How many of them a new run draws.
        #[export(range = (0.0, 8.0, 1.0, or_greater))]
        modifier_count: i64 => drawn;
        /// The time in which a marathon must be done. With 0 there is no limit.
        #[export(range = (0.0, 7200.0, 1.0, or_greater, suffix = "s"))]
        marathon_seconds: f32 => rules.marathon_seconds;
        /// Where endurance is played, which needs a [FlankSpawner] or a [FlankDirector]. When this is empty, that is the last mission.
        #[export]
        endurance_mission: StringName => rules.endurance_mission;
        /// How many missions a week's slate has.
        #[export(range = (1.0, 8.0, 1.0, or_greater))]
        weekly_missions: i64 => rules.weekly_missions;
        /// How many modifiers it has.
        #[export(range = (0.0, 8.0, 1.0, or_greater))]
        weekly_modifiers: i64 => rules.weekly_modifiers;
        /// The UDP port of [method host] and [method join]. With 0, [method host] takes a free one and sets this.
        #[export_group(name = "Co-op")]
        #[export(range = (0.0, 65535.0, 1.0))]
        port: i64 => network.port;
        /// Where [method host] listens. At first only this machine can join. `*` lets in any other.
        #[export]
        bind_address: GString => network.bind_address;
        /// The most players beside the host, in a level that has no [FlankNetwork] of its own.
        #[export(range = (1.0, 15.0, 1.0, or_greater))]
        max_guests: i64 => network.server.max_clients;
        /// How long a player stays dead in such a level. With 0, that is until the next try or the next mission.
        #[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "s"))]
        respawn_seconds: f32 => network.respawn_seconds;
        /// Whether it obeys the arguments of [member FlankNetwork.reads_command_line], such as `--host` and `--join`.
        #[export]
        reads_command_line: bool => network.reads_arguments;
    }
    readings {
        /// The mission that is loading or being played, or null.
        mission: Option<Gd<FlankChapter>> => |this| this.bind().present_chapter();
        /// Once that is done, the one that follows. It is null until then, and after the last.
        next_mission: Option<Gd<FlankChapter>> => |this| this.bind().ask(|run| this.bind().chapter(run.next.as_ref()?.mission.as_ref()?));
        /// The root of the mission's level, or null.
        level: Option<Gd<Node>> => |this| this.bind().loaded.as_ref()?.root.get();
        /// That level's operation, or null.
        operation: Option<Gd<FlankOperation>> => |this| this.bind().loaded.as_ref()?.operation.get();
        /// How the run is played, such as [constant MODE_MARATHON].
        mode: i64 => |this| number_of(this.bind().ask(|run| run.progress.mode));
        /// The run's time of play, with every failed try.
        seconds: f64 => |this| this.bind().ask(|run| run.latest().seconds);
        /// What a marathon has left on its clock, or -1 if the run has no limit.
        seconds_left: f64 => |this| this.bind().ask(|run| run.latest().seconds_left(&run.campaign)).unwrap_or(-1.0);
        /// The difficulty that suits the player's record: an easier one after a struggle, and a harder one after two missions with no fall. Otherwise it is the present one.
        suggested_difficulty: Option<Gd<FlankDifficulty>> => |this| named(&this.bind().levels_of_difficulty, &this.bind().ask(|run| run.latest().suggested_difficulty(&run.campaign))?);
        /// Whether a level is being loaded, or waits for the other players.
        is_loading: bool => |this| this.bind().is_underway();
        /// How much of that level is loaded, from 0 to 1.
        loading_progress: f32 => |this| this.bind().loader.as_ref().map_or(f32::from(!this.bind().is_leaving), |it| it.share);
        /// Whether the run has come to its end.
        is_finished: bool => |this| this.bind().ask(|run| run.progress.mission.is_none());
        /// Whether this machine is offline or the host.
        can_decide: bool => |this| this.bind().decides();
        /// Why the latest call failed, or the run has stopped. Otherwise it is empty.
        last_error: GString => |this| this.bind().problem.clone();
    }
    enums {
        Mode {
            /// From the first mission, along the branches that the flags choose.
            MODE_STORY = 0 => Story;
            /// Every mission in one run, against one clock.
            MODE_MARATHON = 1 => Marathon;
            /// Endless waves in one level, with supplies that dwindle.
            MODE_ENDURANCE = 2 => Endurance;
            /// A few missions and modifiers that the week picks.
            MODE_WEEKLY = 3 => Weekly;
        }
    }
    signals {
        /// The last level is gone, and that of `mission` is being loaded.
        loading_started(event: Gd<FlankCampaignEvent>);
        /// The level runs, and this machine's player is in it.
        mission_loaded(event: Gd<FlankCampaignEvent>);
        /// The run was written to its file.
        saved(event: Gd<FlankCampaignEvent>);
        /// The run has come to its end, and its last level is gone. The players are still connected.
        finished(event: Gd<FlankCampaignEvent>);
        /// There is no run any more, after [method leave] or for the reason in [member last_error].
        stopped(event: Gd<FlankCampaignEvent>);
    }
}

fn named(all: &Slots<FlankDifficulty>, name: &Name) -> Option<Gd<FlankDifficulty>> {
    all.iter_shared()
        .flatten()
        .find(|it| it.bind().build().name == *name)
}

impl FlankCampaign {
    fn ask<R: Default>(&self, read: impl FnOnce(&Run) -> R) -> R {
        self.run.as_ref().map(read).unwrap_or_default()
    }

    fn is_underway(&self) -> bool {
        self.ask(|run| run.progress.mission.is_some() && (self.is_leaving || !self.has_arrived))
    }

    fn chapter(&self, name: &Name) -> Option<Gd<FlankChapter>> {
        self.chapters
            .iter_shared()
            .flatten()
            .find(|it| it.bind().name() == *name)
    }

    fn present_chapter(&self) -> Option<Gd<FlankChapter>> {
        self.chapter(self.run.as_ref()?.progress.mission.as_ref()?)
    }

    fn present_difficulty(&self) -> Option<Gd<FlankDifficulty>> {
        let own = self
            .chosen
            .clone()
            .or_else(|| self.ask(|run| run.latest().difficulty.clone()));
        named(
            &self.levels_of_difficulty,
            &own.or_else(|| self.build().usual_difficulty())?,
        )
    }

    fn choose(&mut self, difficulty: Option<Gd<FlankDifficulty>>) {
        if difficulty.is_some() && !self.levels_of_difficulty.contains(difficulty.as_ref()) {
            return report::error(&self.to_gd(), "difficulty must be one of difficulties");
        }
        self.chosen = difficulty.map(|it| it.bind().build().name);
    }

    fn build(&self) -> Campaign {
        let all = |slots: &Slots<FlankDifficulty>| {
            slots
                .iter_shared()
                .flatten()
                .map(|it| it.bind().build())
                .collect()
        };
        let mut campaign = self.rules.clone();
        campaign.missions = self
            .chapters
            .iter_shared()
            .flatten()
            .map(|it| it.bind().build())
            .collect();
        (campaign.difficulties, campaign.modifiers) =
            (all(&self.levels_of_difficulty), all(&self.deck));
        campaign
    }

    fn faults(&self) -> Vec<Failure> {
        let of_graph = self
            .build()
            .check()
            .err()
            .map(|error| Failure(Error::ERR_INVALID_DATA, error.to_string()));
        let scenes = self
            .chapters
            .iter_shared()
            .flatten()
            .filter_map(|it| it.bind().missing_scene());
        let scenes = scenes.map(|problem| Failure(Error::ERR_FILE_BAD_PATH, problem));
        scenes
            .chain(of_graph)
            .chain(self.files(Mode::Story).err())
            .collect()
    }

    fn playable(&self) -> Result<Campaign, Failure> {
        self.faults()
            .into_iter()
            .next()
            .map_or_else(|| Ok(self.build()), Err)
    }

    /// Notes how a call has ended, and logs a failure.
    fn conclude(this: &Gd<Self>, outcome: Result<(), Failure>) -> Error {
        let Failure(code, problem) = outcome.err().unwrap_or(Failure(Error::OK, String::new()));
        if ![Error::OK, Error::ERR_FILE_NOT_FOUND, Error::ERR_SKIP].contains(&code) {
            report::error(this, &problem);
        }
        this.clone().bind_mut().problem = GString::from(&problem);
        code
    }

    fn begin_by_itself(mut this: Gd<Self>) {
        let mut tuning = this.bind().network.clone();
        let connection = tuning
            .reads_arguments
            .then(|| tuning.read_arguments().or_report(&this));
        this.bind_mut().network = tuning;
        if let Some(connection) = connection.flatten().flatten() {
            Self::connect(this.clone(), &connection);
        }
        let is_due = this.bind().is_automatic && this.bind().decides();
        if is_due
            && [Error::ERR_FILE_NOT_FOUND, Error::ERR_SKIP].contains(&Self::resume(
                this.clone(),
                0,
                GString::new(),
            ))
        {
            Self::start(this, 0, 0);
        }
    }
}

impl Tuned for FlankCampaign {
    fn check(&self) -> Result<(), Invalid> {
        flank_core::limits::range("port", self.network.port, 0..=65_535)?;
        flank_core::limits::range(
            "respawn_seconds",
            self.network.respawn_seconds,
            0.0..=86_400.0,
        )?;
        self.network.server.validate().and(self.rules.validate())
    }

    fn retuned(&mut self) {
        self.base_mut().update_configuration_warnings();
    }
}

#[flank_api]
impl INode for FlankCampaign {
    fn on_notification(&mut self, what: NodeNotification) {
        if crate::in_editor()
            || ![NodeNotification::READY, NodeNotification::EXIT_TREE].contains(&what)
        {
            return;
        }
        let this = self.to_gd();
        if what == NodeNotification::READY {
            self.listen_to_peers();
        } else {
            self.keep_clock();
            self.session.closing = self.session.made.take().or(self.session.closing.take());
        }
        // It goes on under a pause menu, and its levels do not.
        if self.base().get_process_mode() == ProcessMode::INHERIT {
            self.base_mut().set_process_mode(ProcessMode::ALWAYS);
        }
        let _unbound = self.base_mut();
        if what == NodeNotification::READY {
            Self::begin_by_itself(this)
        } else {
            Self::hang_up(this)
        }
    }

    #[func(gd_self)]
    fn process(this: Gd<Self>, delta: f64) {
        if !crate::in_editor() {
            Self::follow_session(this.clone());
        }
        if this.is_instance_valid() {
            Self::travel(&this, delta);
        }
    }

    fn physics_process(&mut self, delta: f64) {
        self.pass_time(delta);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings(
            self.faults()
                .into_iter()
                .map(|fault| Some(format!("It cannot be played: {}.", fault.1))),
        )
    }
}
