//! The match node: its properties and its life in the tree.

use flank::modes::Phase;
use flank::modes::PlayerKind;
use std::cell::RefCell;

use flank::modes::{MatchState, Ruleset};
use flank::prelude::*;
use flank::{ActorDefinition, Checked, Invalid, Name};
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::places::FlankSpawnPoint;
use super::readings::team;
use super::{FlankMatchEvent, FlankRuleset};
use crate::bridge::{Bridge, SceneTuning, WorldLink};
use crate::class::Tuned;
use crate::convert::{Property, ToEngine};
use crate::events::Handle;
use crate::lists::{List, Resources};
use crate::modes::FIGHTER;
use crate::nodes::FlankWorld;
use crate::nodes::fixture::in_scene;
use crate::report::{self, Report};
use crate::resources::Slots;

flank_class! {
    /// Runs a match in its level: the flow, the teams, the objective, spawning and bots.
    ///
    /// The level needs [FlankSpawnPoint]s, and the [FlankSite]s of the ruleset. Each player gets an instance of
    /// [member player_scene]. Beside a [FlankNetwork] it gives each peer a seat, and clients see the match as the server has it.
    /// Its methods that change the match return the reason for a refusal, or an empty name.
    class FlankMatch: Node {
        pub(super) first: Option<Gd<FlankRuleset>>,
        pub(super) offered: Slots<FlankRuleset>,
        pub(crate) scene: Option<Gd<PackedScene>>,
        #[init(val = true)]
        pub(crate) starts: bool,
        #[init(val = true)]
        pub(crate) seats_peers: bool,
        #[init(val = 1)]
        pub(crate) locals: u32,
        #[init(val = crate::bridge::online::NAMELESS.into())]
        pub(crate) own_name: GString,
        pub(crate) screen_paths: Array<NodePath>,
        pub(super) world_link: WorldLink,
        shown: RefCell<Option<(Checked<Ruleset>, Gd<FlankRuleset>)>>,
    }
    tuning {
        /// What [method start] uses. When empty it is the first of [member rulesets], or else team deathmatch.
        #[export]
        ruleset: Option<Gd<FlankRuleset>> => first;
        /// All that the level offers. A client, a save and a replay find their ruleset here by its name, and [method save_level] writes these.
        #[export]
        rulesets: Resources<FlankRuleset> => offered;
        /// A scene whose root is a [FlankActor] with a motor. People, bots, waves and the hostage are all made from it.
        #[export]
        player_scene: Option<Gd<PackedScene>> => scene;
        /// Whether it starts with the level, unless this machine is a client.
        #[export]
        auto_start: bool => starts;
        /// Whether each peer of a [FlankNetwork] gets a seat, or with none free looks on. One who returns, also after a crash, has their team and their score again.
        #[export_group(name = "Players")]
        #[export]
        seats_peers_itself: bool => seats_peers;
        /// The people at this machine whom [method start] seats, if it decides and is no dedicated server. Their ids are 1 to 4.
        #[export(range = (0.0, 4.0, 1.0))]
        local_players: i64 => locals;
        /// The name of the first of them. Left as it is, a host has their name of the [FlankNetwork] or the [FlankLobby].
        #[export]
        player_name: GString => own_name;
        /// For a shared screen: the node under which the actor of each of them goes, such as a [SubViewport].
        #[export]
        screens: List<NodePath> => screen_paths;
    }
    readings {
        /// The world that it is played in. It is null outside the tree.
        world: Option<Gd<FlankWorld>> => |this| this.bind().world_link.bridge()?.world();
        /// Such as [constant PHASE_PLAY].
        phase: i64 => |this| this.bind().game(|game| Some(game.phase.show())).unwrap_or(-1);
        /// The state of the ruleset's own that it is in, or an empty name.
        state: StringName => |this| this.bind().game(|game| Some(game.interlude.as_ref()?.name.engine())).unwrap_or_default();
        /// The clock: that of the phase, a state, the next wave or a planted bomb. It is -1 while there is none.
        seconds_left: f32 => |this| this.bind().world_link.read(|_, sim| sim.match_seconds()).unwrap_or(-1.0);
        /// From 1.
        round_number: i64 => |this| this.bind().game(|game| Some(game.round.into())).unwrap_or(0);
        /// Whether a tie is being broken.
        is_overtime: bool => |this| this.bind().game(|game| Some(game.is_overtime)).unwrap_or(false);
        /// The team that attacks.
        attacking_team: i64 => |this| this.bind().game(|game| Some(game.attackers.into())).unwrap_or(0);
        /// How many teams there are. Without teams each seat is one, and waves are team 1.
        team_count: i64 => |this| this.bind().game(|game| Some(game.teams.len() as i64)).unwrap_or(0);
        /// The latest wave, from 1.
        wave: i64 => |this| this.bind().game(|game| Some(game.wave.into())).unwrap_or(0);
        /// Those of it who have yet to fall.
        invaders_left: i64 => |this| this.bind().game(|game| Some(game.invaders_left.into())).unwrap_or(0);
        /// The team that won the latest round, or once it is over the match. It is -1 for none.
        winner: i64 => |this| team(this.bind().game(|game| game.outcome.as_ref()?.winner));
        /// Why: `score`, `time`, `overtime`, `eliminated`, `exploded`, `defused`, `rescued`, `hostage-killed`, `secured`, `hacked`, `survived`, `rounds`, `forfeit`, `abandoned`, or a ruleset's own word.
        end_reason: StringName => |this| this.bind().game(|game| Some(game.outcome.as_ref()?.reason.engine())).unwrap_or_default();
        /// The rules of the match that is under way, or null. It is a copy, and changing it changes nothing.
        active_ruleset: Option<Gd<FlankRuleset>> => |this| this.bind().active();
    }
    constants {
        /// No match has been started.
        PHASE_NONE = -1;
        /// No team.
        TEAM_SPECTATORS = -2;
        /// The team with the fewest people.
        TEAM_ANY = -1;
    }
    enums {
        Phase {
            /// For the first player.
            PHASE_WAITING = 0 => Waiting;
            /// For the others. Nobody has an actor yet.
            PHASE_WARM_UP = 1 => WarmUp;
            /// A round has begun, and nobody can be hurt.
            PHASE_SETUP = 2 => Setup;
            /// The round itself.
            PHASE_PLAY = 3 => Play;
            /// Between rounds. Everyone is frozen.
            PHASE_BREAK = 4 => Break;
            /// For good. Everyone is frozen.
            PHASE_OVER = 5 => Over;
        }
        PlayerKind {
            /// A person.
            PLAYER_HUMAN = 0 => Human;
            /// A bot in a person's seat.
            PLAYER_BOT = 1 => Bot;
            /// One of a wave.
            PLAYER_INVADER = 2 => Invader;
            /// The hostage.
            PLAYER_HOSTAGE = 3 => Hostage;
        }
    }
    signals {
        /// Another phase has begun, or with a `label` a state of the ruleset's own.
        phase_changed(event: Gd<FlankMatchEvent>);
        /// `player` joined.
        player_joined(event: Gd<FlankMatchEvent>);
        /// `player` left. It is null if they are forgotten, as a bot is.
        player_left(event: Gd<FlankMatchEvent>);
        /// `player` began a life.
        player_spawned(event: Gd<FlankMatchEvent>);
        /// `player` died, by the hand of `other` if that is not null. `label` is the id of the weapon or the type of the damage, and `what` may be `headshot`.
        player_killed(event: Gd<FlankMatchEvent>);
        /// `what` happened at the goal `label`, for `team` and by `player`: `captured`, `moved`, `confirmed`, `denied`, `planted`, `defused`, `exploded`, `escorted`, `rescued`, `secured`, `hacked` or `supplied`. For `wave` and `cleared`, `label` is the number of the wave.
        objective_changed(event: Gd<FlankMatchEvent>);
        /// `player` earned the reward `label`: `radar`, `supply_drop` or `air_strike`.
        reward_earned(event: Gd<FlankMatchEvent>);
        /// `player` used the reward `label`, at `position`.
        reward_used(event: Gd<FlankMatchEvent>);
        /// `team` won a round, or with -1 nobody did, because of `what`.
        round_ended(event: Gd<FlankMatchEvent>);
        /// `team` won the match, or with -1 nobody did, because of `what`.
        ended(event: Gd<FlankMatchEvent>);
        /// The server has refused what the distant `player` asked for, because of `what`.
        request_refused(event: Gd<FlankMatchEvent>);
    }
}

impl FlankMatch {
    fn game<R>(&self, read: impl FnOnce(&MatchState) -> Option<R>) -> Option<R> {
        self.world_link.read(|_, sim| read(sim.contest()?))
    }

    /// Each ruleset that it knows, once.
    pub fn known(&self) -> Vec<Gd<FlankRuleset>> {
        let mut all: Vec<_> = self.offered.iter_shared().flatten().collect();
        let unlisted = self.first.clone().filter(|first| {
            all.iter()
                .all(|other| other.bind().name() != first.bind().name())
        });
        all.splice(..0, unlisted);
        all
    }

    pub fn find_ruleset(&self, name: &Name) -> Option<Gd<FlankRuleset>> {
        self.first
            .clone()
            .into_iter()
            .chain(self.known())
            .find(|ruleset| ruleset.bind().name() == name)
    }

    fn active(&self) -> Option<Gd<FlankRuleset>> {
        let rules = self.world_link.read(|_, sim| sim.ruleset().cloned())?;
        let mut shown = self.shown.borrow_mut();
        shown.take_if(|(old, _)| *old != rules);
        let (known, copy) = shown.get_or_insert_with(|| {
            (
                rules.clone(),
                FlankRuleset::showing(&rules, self.find_ruleset(&rules.name)),
            )
        });
        // The next comparison is then one of addresses.
        *known = rules;
        Some(copy.clone())
    }

    /// The tuning of the player scene. It adds that one's rig to the level.
    pub(super) fn fighter(this: &Gd<Self>, bridge: &Bridge) -> Option<Checked<ActorDefinition>> {
        let scene = this.bind().scene.clone();
        let tuning =
            SceneTuning::read("player_scene", scene.as_ref(), Some(FIGHTER)).or_report(this)?;
        tuning.add_rig(this, bridge);
        Some(tuning.definition)
    }

    fn problems(&self) -> Vec<Option<String>> {
        let this = self.to_gd().upcast();
        let rulesets = self.known().into_iter().map(|ruleset| {
            let name = ruleset.bind().name().clone();
            let error = ruleset.bind().build().err()?;
            Some(format!("In the ruleset {name:?}, {error}."))
        });
        let others = [
            self.scene.is_none().then(|| {
                "Set player_scene, such as to res://addons/flank/prefabs/fighter.tscn.".into()
            }),
            in_scene::<FlankSpawnPoint>(&this)
                .is_empty()
                .then(|| "Add FlankSpawnPoints to the level. No match starts without one.".into()),
        ];
        others.into_iter().chain(rulesets).collect()
    }
}

impl Tuned for FlankMatch {
    fn check(&self) -> Result<(), Invalid> {
        (self.locals <= 4)
            .then_some(())
            .ok_or_else(|| Invalid::new("local_players", self.locals, "from 0 to 4"))
    }

    fn retuned(&mut self) {
        if crate::in_editor() {
            self.base_mut().update_configuration_warnings();
        }
    }
}

#[flank_api]
impl INode for FlankMatch {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => {
                let this = self.to_gd();
                match self.world_link.enter(&this.clone().upcast()) {
                    Some(bridge) if bridge.matches().node().is_some() => report::warn(
                        &this,
                        "another FlankMatch runs this world, so this one only reads it",
                    ),
                    Some(bridge) => bridge.matches().attach(Handle::of(Some(&this))),
                    None => {}
                }
            }
            NodeNotification::EXIT_TREE => {
                if let Some(bridge) = self
                    .world_link
                    .exit()
                    .filter(|bridge| bridge.matches().node() == Some(self.to_gd()))
                {
                    bridge.matches().attach(Handle::default());
                }
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings(self.problems())
    }
}
