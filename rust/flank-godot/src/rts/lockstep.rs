//! The node that runs an RTS match: starting, joining, time and signals.

use std::time::Duration;

use flank::Invalid;
use flank::lockstep::{Session, Status, state_hash};
use flank::rts::Action;
use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, Performance};
use godot::prelude::*;

use super::readings::{DueSignal, FlankBattleEvent};
use super::run::{Match, Run, Source, cause};
use super::setup::FlankBattleSetup;
use super::starts::prepare;
use super::types::FlankBattleRules;
use super::{index, within};
use crate::class::Tuned;
use crate::report::{self, Report};

const MONITOR: &str = "Flank RTS/tick_ms";

flank_class! {
    /// Runs an RTS match: on one machine, in lockstep with others, or from a replay. A [FlankBattleView] draws it.
    ///
    /// Units are numbers and not nodes. The queries tell of the whole match, whatever the fog hides, and change nothing. Only the
    /// `order_` methods do, a few ticks later. Each returns why the order could not be sent, or an empty name; the rules' own
    /// refusals come as [signal order_refused].
    class FlankLockstep: Node {
        pub(super) run: Option<Run>,
        pub(super) plan: Option<Gd<FlankBattleSetup>>,
        #[init(val = true)]
        starts: bool,
        has_begun: bool,
        #[init(val = true)]
        pub(super) steps: bool,
        #[init(val = 1.0)]
        pace: f32,
        #[init(val = "Player".into())]
        pub(super) own_name: GString,
        #[init(val = 24_681)]
        pub(super) own_port: u32,
        #[init(val = "127.0.0.1".into())]
        pub(super) address: GString,
        #[init(val = 15.0)]
        pub(super) patience: f32,
        pub(super) token: i64,
        on_frame: Option<Callable>,
        has_monitor: bool,
    }
    live {
        /// Whose fog a [FlankBattleView] shows, or -1 for none. Each match starts with [member local_player]. It changes no state.
        viewing_player: i64 => |this| index(this.bind().run.as_ref().and_then(|run| run.witness.picture.viewer)), Self::view_as;
        /// Any player can pause and resume for everyone. Online, it reads back once the host has answered.
        paused: bool => |this| matches!(this.bind().run.as_ref().map(Run::status), Some(Status::Paused(_))), Self::pause;
    }
    tuning {
        /// What [member auto_start], [method host] and [method join] use. A replay takes its meshes and icons from these rules.
        #[export]
        setup: Option<Gd<FlankBattleSetup>> => plan;
        /// Whether [member setup] starts on this machine in the first frame, unless something else has been started.
        #[export]
        auto_start: bool => starts;
        /// Whether a local match or a replay runs with time, at 25 ticks a second. An online match always does.
        #[export]
        auto_step: bool => steps;
        /// How fast a local match or a replay runs.
        #[export(range = (0.1, 32.0, 0.1))]
        speed: f32 => pace;
        /// The name that the others get, in up to 64 bytes.
        #[export_group(name = "Connection")]
        #[export]
        player_name: GString => own_name;
        /// The UDP port of [method host] and [method join]. With 0, [method host] takes a free one and sets this.
        #[export(range = (0.0, 65535.0, 1.0))]
        port: i64 => own_port;
        /// Where [method host] listens. At first only this machine can join. `*` lets in any other.
        #[export]
        bind_address: GString => address;
        /// A host drops a guest who is silent, or holds everyone up, for this long.
        #[export(range = (1.0, 120.0, 0.5, suffix = "s"))]
        timeout_seconds: f32 => patience;
        /// What [constant JOIN_RETURN] shows the host. Joining as a player sets it. Store it to come back after a crash.
        rejoin_token: i64 => token;
    }
    readings {
        /// How many ticks have run.
        tick: i64 => |this| this.bind().battle().map_or(0, |battle| battle.world().tick().into());
        /// Such as [constant STATUS_RUNNING].
        status: i64 => |this| this.bind().status_code();
        /// Who has paused, is waited for or is being healed, or -1.
        awaited_player: i64 => |this| index(this.bind().run.as_ref().and_then(|run| cause(run.status())));
        /// Whom this machine plays. It is -1 for a spectator, and in a replay.
        local_player: i64 => |this| index(this.bind().run.as_ref().and_then(Run::player));
        /// The ticks from an order to its effect. It is the same for all, and follows the worst link.
        input_delay: i64 => |this| this.bind().session().map_or(0, |session| session.input_delay().into());
        /// Whether a desync took over 3 s to heal. Do not trust the result of such a match.
        is_flagged: bool => |this| this.bind().session().is_some_and(Session::is_flagged);
        /// Whether the match has ended.
        is_over: bool => |this| this.bind().battle().is_some_and(|battle| battle.world().is_over());
        /// The team that has won, or -1.
        winning_team: i64 => |this| index(this.bind().battle().and_then(|battle| battle.world().winner()));
        /// How many sides the match has. It is 0 while there is no match.
        player_count: i64 => |this| this.bind().battle().map_or(0, |battle| battle.world().players().len() as i64);
        /// Those of the match.
        resource_names: PackedStringArray => |this| this.bind().battle().iter().flat_map(|battle| &battle.world().setup().rules.resources).map(GString::from).collect();
        /// That of the match.
        map_name: GString => |this| this.bind().map().map(|map| GString::from(&map.name.replace('\0', " "))).unwrap_or_default();
        /// In metres.
        map_size: Vector2i => |this| this.bind().map().map(|map| Vector2i::new(map.width as i32, map.height as i32)).unwrap_or_default();
        /// The first and the last tick of a replay. It is (0, 0) for anything else.
        replay_span: Vector2i => |this| this.bind().span();
    }
    constants {
        /// The ticks in a second.
        TICK_RATE = 25;
        /// Nothing was started.
        STATUS_IDLE = 0;
        /// The host has not called [method start_match], or has not answered.
        STATUS_WAITING = 1;
        /// Ticks run.
        STATUS_RUNNING = 2;
        /// [member awaited_player] has paused.
        STATUS_PAUSED = 3;
        /// [member awaited_player] is too far behind, and is waited for.
        STATUS_STALLED = 4;
        /// The state of [member awaited_player] differed, and is being replaced.
        STATUS_HEALING = 5;
        /// The session has ended. Its last state can still be read and saved.
        STATUS_CLOSED = 6;
        /// As the first person of the setup whom nobody has been yet.
        JOIN_PLAY = 0;
        /// As a spectator.
        JOIN_WATCH = 1;
        /// As the player that [member rejoin_token] stands for.
        JOIN_RETURN = 2;
        /// Nothing is known.
        SIGHT_UNEXPLORED = 0;
        /// The terrain and the deposits are known.
        SIGHT_EXPLORED = 1;
        /// Everything is seen.
        SIGHT_VISIBLE = 2;
        /// It does nothing.
        ACTIVITY_IDLE = 0;
        /// It is going somewhere.
        ACTIVITY_MOVING = 1;
        /// It fights, or chases an enemy.
        ACTIVITY_FIGHTING = 2;
        /// It holds its place.
        ACTIVITY_HOLDING = 3;
        /// It goes to a deposit, or works there.
        ACTIVITY_GATHERING = 4;
        /// It brings a load to a depot.
        ACTIVITY_RETURNING = 5;
        /// It goes to a building site, or works there.
        ACTIVITY_BUILDING = 6;
    }
    signals {
        /// A match or a replay runs on this machine, as `player`. It comes in the next frame or step, for a late joiner too.
        match_started(event: Gd<FlankBattleEvent>);
        /// See [member winning_team].
        match_ended(event: Gd<FlankBattleEvent>);
        /// An order of `player` changed nothing, for the reason `text`.
        order_refused(event: Gd<FlankBattleEvent>);
        /// `unit`, a `subject` of `player`, was trained or built at `position`.
        unit_completed(event: Gd<FlankBattleEvent>);
        /// The same for one that was killed, cancelled, removed or used up.
        unit_gone(event: Gd<FlankBattleEvent>);
        /// The same for the first of a player's that is struck after ten seconds of peace.
        attacked(event: Gd<FlankBattleEvent>);
        /// `player` has the technology `subject`.
        researched(event: Gd<FlankBattleEvent>);
        /// `player` has lost.
        player_defeated(event: Gd<FlankBattleEvent>);
        /// A trigger says `text`.
        announced(event: Gd<FlankBattleEvent>);
        /// Someone of the name `text` came, as `player` or with -1 as a spectator.
        player_joined(event: Gd<FlankBattleEvent>);
        /// `player` or a spectator went. `text` has their name and the reason. Their units stay.
        player_left(event: Gd<FlankBattleEvent>);
        /// On the host, someone was turned away. `text` has their name and the reason.
        peer_refused(event: Gd<FlankBattleEvent>);
        /// The [member status] of a match changed, because of `player`.
        status_changed(event: Gd<FlankBattleEvent>);
        /// The state of `player` differed from the host's. `text` has the tick, the first field that differs, and the report's file.
        desynced(event: Gd<FlankBattleEvent>);
        /// This machine left, was turned away, was dropped or lost its host. `text` has the reason, such as the file that differs.
        session_ended(event: Gd<FlankBattleEvent>);
    }
}

#[flank_api(secondary)]
impl FlankLockstep {
    /// On the host, ends the wait. Players who are missing can join later.
    #[func]
    fn start_match(&mut self) {
        self.session_mut().into_iter().for_each(Session::start);
    }

    /// Ends the match on this machine, and for everyone if it is the host. A replay is closed.
    /// A peer that [method host] or [method join] made is closed, and one of your own stays open.
    #[func(gd_self)]
    fn leave(mut this: Gd<Self>) {
        this.bind_mut().run.take_if(|run| run.session().is_none());
        this.bind_mut().run.iter_mut().for_each(Run::leave);
        Self::publish(this);
    }

    /// Runs ticks of a local match or a replay now, paused or not, and emits their signals.
    #[func(gd_self)]
    fn step(mut this: Gd<Self>, #[opt(default = 1)] ticks: i64) {
        let serial = this
            .bind()
            .run
            .as_ref()
            .filter(|run| run.connection.is_none())
            .map(|run| run.serial);
        let serial = serial
            .ok_or("step needs a local match or a replay. Call start_local first")
            .or_report(&this);
        for _ in 0..within("ticks", ticks, 0, 10_000_000)
            .or_report(&this)
            .filter(|_| serial.is_some())
            .unwrap_or(0)
        {
            // A handler can free the node, or start another match.
            if !this.is_instance_valid()
                || this
                    .bind_mut()
                    .run
                    .as_mut()
                    .filter(|run| Some(run.serial) == serial)
                    .map(Run::step)
                    .is_none()
            {
                return;
            }
            Self::publish(this.clone());
        }
    }

    /// A hash of the whole match. It is the same on every peer at the same [member tick].
    #[func]
    fn state_hash(&self) -> i64 {
        self.battle().map_or(0, |battle| state_hash(battle) as i64)
    }

    /// Gives player 0 one of the first resource on this machine only, so that you can see how your game shows a desync.
    #[func]
    fn plant_desync(&mut self) {
        if let Some(world) = self
            .session_mut()
            .map(|session| session.game_mut().world_mut())
        {
            _ = world.act(&Action::Give(
                0,
                world
                    .setup()
                    .rules
                    .resources
                    .first()
                    .cloned()
                    .unwrap_or_default(),
                1,
            ));
        }
    }
}

impl FlankLockstep {
    pub fn battle(&self) -> Option<&Match> {
        self.shown().map(Run::battle)
    }

    fn map(&self) -> Option<&flank::rts::Map> {
        Some(&self.battle()?.world().setup().map)
    }

    /// The run, once it has a state.
    pub(super) fn shown(&self) -> Option<&Run> {
        self.run.as_ref().filter(|run| run.has_state)
    }

    pub(super) fn catalog(&self) -> Option<Gd<FlankBattleRules>> {
        self.plan.as_ref()?.bind().catalog()
    }

    pub(super) fn session(&self) -> Option<&Session<Match>> {
        self.run.as_ref()?.session()
    }

    pub(super) fn session_mut(&mut self) -> Option<&mut Session<Match>> {
        if let Source::Live(session) = &mut self.run.as_mut()?.source {
            Some(session)
        } else {
            None
        }
    }

    /// How far to draw from the tick before to the latest.
    pub(super) fn fraction(&self) -> f32 {
        self.run
            .as_ref()
            .filter(|run| self.steps || run.connection.is_some())
            .map_or(1.0, Run::fraction)
    }

    fn status_code(&self) -> i64 {
        match self.run.as_ref().map(Run::status) {
            None => 0,
            Some(Status::Waiting) => 1,
            Some(Status::Running) => 2,
            Some(Status::Paused(_)) => 3,
            Some(Status::Stalled(_)) => 4,
            Some(Status::Healing(_)) => 5,
            Some(_) => 6,
        }
    }

    fn view_as(mut this: Gd<Self>, player: i64) {
        let last = this
            .bind()
            .battle()
            .map_or(8, |battle| battle.world().players().len() as i64)
            - 1;
        if let Some(player) = within("viewing_player", player, -1, last).or_report(&this) {
            this.bind_mut()
                .run
                .iter_mut()
                .for_each(|run| run.view_as(player.try_into().ok()));
        }
    }

    fn pause(mut this: Gd<Self>, pauses: bool) {
        match this.bind_mut().run.as_mut().map(|run| &mut run.source) {
            Some(Source::Live(session)) => session.pause(pauses),
            Some(Source::Replay(viewing)) => viewing.is_paused = pauses,
            None => {}
        }
    }

    pub(super) fn replace(mut this: Gd<Self>, run: Run) {
        let old = this.bind_mut().run.replace(run);
        old.into_iter().for_each(|mut old| old.leave());
    }

    /// Emits what is due, with nothing bound.
    fn publish(mut this: Gd<Self>) {
        let (signals, closed) = {
            let node = &mut *this.bind_mut();
            let Some(run) = &mut node.run else { return };
            node.token = run
                .session()
                .and_then(Session::token)
                .map_or(node.token, |token| token as i64);
            let is_closed = run.status() == Status::Closed;
            (run.take_signals(), run.connection.take_if(|_| is_closed))
        };
        signals
            .iter()
            .filter(|signals| signals.signal == "desynced")
            .for_each(|signals| report::warn(&this, &signals.text));
        let node = this.upcast();
        drop(closed);
        DueSignal::emit(signals, node);
    }

    /// It comes from the tree's signal, so that a paused tree does not stop an online match.
    fn frame(mut this: Gd<Self>) {
        // An earlier handler of that signal may have taken it out of the tree.
        if !this.is_inside_tree() {
            return;
        }
        let is_first = !std::mem::replace(&mut this.bind_mut().has_begun, true);
        let plan = this
            .bind()
            .plan
            .clone()
            .filter(|_| is_first && this.bind().starts && this.bind().run.is_none());
        if plan.is_some() {
            Self::start_local(this.clone(), plan);
        }
        let delta = this.get_process_delta_time();
        let scale = Engine::singleton().get_time_scale();
        let can_process = this.can_process();
        {
            let node = &mut *this.bind_mut();
            let Some(run) = &mut node.run else { return };
            let seconds = match run.connection {
                Some(_) if scale > 0.0 => delta / scale,
                Some(_) => 1.0 / Engine::singleton().get_frames_per_second().max(1.0),
                None => delta * f64::from(node.pace),
            };
            if run.connection.is_some() || (node.steps && can_process) {
                run.update(Duration::try_from_secs_f64(seconds).unwrap_or_default());
            }
        }
        Self::publish(this);
    }

    fn enter(&mut self) {
        let id = self.to_gd().instance_id();
        let node = move || Gd::<Self>::try_from_instance_id(id).ok();
        let on_frame = Callable::from_fn("run_match", move |_| {
            node().into_iter().for_each(Self::frame)
        });
        self.base().get_tree().connect("process_frame", &on_frame);
        self.on_frame = Some(on_frame);
        self.has_monitor = !Performance::singleton().has_custom_monitor(MONITOR);
        if self.has_monitor {
            let cost = move |_: &[&Variant]| {
                node()
                    .and_then(|node| Some(node.bind().run.as_ref()?.tick_cost.as_secs_f64() * 1e3))
                    .unwrap_or(0.0)
            };
            Performance::singleton()
                .add_custom_monitor(MONITOR, &Callable::from_fn("measure_match", cost));
        }
    }

    fn exit(&mut self) {
        if let Some(on_frame) = self.on_frame.take() {
            self.base()
                .get_tree()
                .disconnect("process_frame", &on_frame);
        }
        if std::mem::take(&mut self.has_monitor) {
            Performance::singleton().remove_custom_monitor(MONITOR);
        }
        let connection = self
            .run
            .as_mut()
            .filter(|run| run.connection.is_some())
            .and_then(|run| {
                run.leave();
                run.connection.take()
            });
        let _unbound = self.base_mut();
        drop(connection);
    }
}

impl Tuned for FlankLockstep {
    fn check(&self) -> Result<(), Invalid> {
        within("port", self.own_port, 0, 65_535)?;
        within("speed", self.pace, 0.0, 64.0)
            .and(within("timeout_seconds", self.patience, 1.0, 600.0))
            .map(drop)
    }

    fn retuned(&mut self) {
        self.base_mut().update_configuration_warnings();
    }
}

#[flank_api]
impl INode for FlankLockstep {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE if !crate::in_editor() => self.enter(),
            NodeNotification::EXIT_TREE => self.exit(),
            NodeNotification::EDITOR_POST_SAVE => self.retuned(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings([self
            .plan
            .as_ref()
            .and_then(|setup| prepare(Some(setup)).err())
            .map(|error| format!("The setup cannot start: {error}."))])
    }
}
