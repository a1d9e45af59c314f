//! The mission node.

use crate::bridge::emit;
use crate::nodes::OfActor;
use flank::breach::BreachEvent;
use flank::breach::HazardKind;
use flank::breach::Mark;
use flank::breach::RoomPhase;
use flank::breach::Status;
use std::rc::Rc;

use flank::breach::{Directive, Hazard, Mission, Plan, Squad, Tile};
use flank::prelude::*;
use flank::{Command, Kernel};
use godot::classes::Image;
use godot::classes::image::Format;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use crate::bridge::{Bridge, INVALID, WorldLink};
use crate::class::Tuned;
use crate::convert::{Property, ToEngine, ToSim};
use crate::events::Handle;
use crate::lists::List;
use crate::nodes::{FlankActor, FlankWorld};
use crate::report::{self, Report};
use crate::tactics::FlankPlan;
use crate::tactics::SlowMotion;
use crate::tactics::events::FlankMissionEvent;

const REHEARSAL_SPEED: f32 = 0.25;

flank_class! {
    /// Sends two squads through a building by a [FlankPlan]. Its rooms are the level's [FlankZone]s.
    ///
    /// Each member needs a [FlankMotor] and a [FlankGear]. They shout at the hostiles whom they see, fire if that does not do,
    /// secure hostages and cuff those who gave up: see [FlankOccupant]. Online, the server runs it, and clients can read it.
    class FlankMission: Node {
        steps: Option<Gd<FlankPlan>>,
        red: Array<NodePath>,
        gold: Array<NodePath>,
        world_link: WorldLink,
        /// The state from before the rehearsal.
        rehearsal: Option<(PackedByteArray, SlowMotion)>,
    }
    tuning {
        /// What the squads are to do. A mission that is under way takes changes with [method revise].
        #[export]
        plan: Option<Gd<FlankPlan>> => steps;
        /// Up to three [FlankActor]s, the point man first.
        #[export]
        red_squad: List<NodePath> => red;
        /// Up to three more.
        #[export]
        gold_squad: List<NodePath> => gold;
    }
    readings {
        /// Such as [constant STATUS_CLEARED].
        status: i64 => |this| this.bind().read(|_, mission| mission.status.show()).unwrap_or(-1);
        /// How long it has run.
        seconds: f32 => |this| this.bind().read(|sim, mission| {
            let last = if mission.status == flank::breach::Status::Running { sim.tick() } else { mission.ticks[1] };
            last.saturating_sub(mission.ticks[0]) as f32 * sim.settings().tick_rate.dt()
        }).unwrap_or_default();
        /// Whether what runs is a rehearsal. Signals come as usual meanwhile, so keep no score.
        is_rehearsing: bool => |this| this.bind().rehearsal.is_some();
        /// The go-code that is awaited once neither squad has anything else to do, or an empty name.
        due_code: StringName => |this| this.bind().world_link.read(|_, sim| sim.due_code().map(ToEngine::engine)).unwrap_or_default();
    }
    constants {
        /// It has not started.
        STATUS_PLANNING = -1;
    }
    enums {
        Status {
            /// It is under way.
            STATUS_RUNNING = 0 => Running;
            /// Every hostile is down or cuffed, and every hostage is secured.
            STATUS_CLEARED = 1 => Cleared;
            /// A hostage is dead, or every member of the squads is down.
            STATUS_FAILED = 2 => Failed;
        }
        Squad {
            /// The first.
            SQUAD_RED = 0 => Red;
            /// The second.
            SQUAD_GOLD = 1 => Gold;
        }
        Mark {
            /// Not yet seen or revealed.
            MARK_UNKNOWN = 0 => Unknown;
            /// Of their own side.
            MARK_FRIENDLY = 1 => Friendly;
            /// A threat, or one that was.
            MARK_HOSTILE = 2 => Hostile;
            /// To be secured.
            MARK_HOSTAGE = 3 => Hostage;
        }
        RoomPhase {
            /// The way in is being opened.
            ROOM_BREACH = 0 => Breach;
            /// A squad is inside, and deals with threats.
            ROOM_ASSESS = 1 => Assess;
            /// It secures hostages.
            ROOM_SECURE = 2 => Secure;
            /// It cuffs those who gave up.
            ROOM_CUFF = 3 => Cuff;
            /// Nothing is left to do.
            ROOM_CLEARED = 4 => Cleared;
        }
        HazardKind {
            /// It crosses a lane of the other squad.
            HAZARD_CROSSFIRE = 0 => Crossfire;
            /// A member of a squad, or a hostage, is in it.
            HAZARD_FRIENDLY_FIRE = 1 => FriendlyFire;
        }
        Tile {
            /// No floor.
            TILE_VOID = 0 => Void;
            /// A floor.
            TILE_FLOOR = 1 => Floor;
            /// Something solid.
            TILE_WALL = 2 => Wall;
            /// A wall that a soft breach opens.
            TILE_SOFT_WALL = 3 => SoftWall;
            /// A wall that takes a hard breach.
            TILE_HARD_WALL = 4 => HardWall;
            /// A door that opens.
            TILE_DOOR = 5 => Door;
            /// A locked door.
            TILE_LOCKED_DOOR = 6 => LockedDoor;
        }
    }
    signals {
        /// `squad` is done with `waypoint`.
        waypoint_passed(event: Gd<FlankMissionEvent>);
        /// `squad` cannot carry out `waypoint`, for the reason in `text`. It holds until [method revise].
        squad_stuck(event: Gd<FlankMissionEvent>);
        /// The room named in `text` is in the phase `state`.
        room_changed(event: Gd<FlankMissionEvent>);
        /// `actor` now has the mark `state`.
        marked(event: Gd<FlankMissionEvent>);
        /// A lane of `squad` at `waypoint` has a hazard of the kind `state`.
        hazard_found(event: Gd<FlankMissionEvent>);
        /// The mission is over, with the status `state`.
        ended(event: Gd<FlankMissionEvent>);
    }
}

impl FlankMissionEvent {
    pub fn hazard(hazard: &Hazard) -> Gd<Self> {
        let points = hazard
            .lane
            .iter()
            .chain([&hazard.position])
            .map(ToEngine::engine)
            .collect();
        Self::of(
            (
                hazard.squad.show(),
                hazard.waypoint as i64,
                hazard.kind.show(),
                GString::new(),
                points,
            ),
            (Handle::default(),),
        )
    }
}

#[flank_api(secondary)]
impl FlankMission {
    /// What keeps the plan from being started, or from being taken up by a mission under way. Each fault has its `squad`, `waypoint` and `text`.
    #[func(gd_self)]
    fn check(this: Gd<Self>) -> Array<Gd<FlankMissionEvent>> {
        let Some((bridge, plan)) = Self::planned(&this) else {
            return Array::new();
        };
        let sim = bridge.sim.borrow();
        let is_under_way = sim
            .mission()
            .is_some_and(|mission| mission.status == flank::breach::Status::Running);
        let faults = if is_under_way {
            sim.check_revision(&plan)
        } else {
            sim.check_plan(&plan)
        };
        let event = |fault: &flank::breach::Fault| {
            let waypoint = fault.waypoint.map_or(-1, |index| index as i64);
            FlankMissionEvent::of(
                (
                    fault.squad.show(),
                    waypoint,
                    0,
                    GString::from(&fault.to_string()),
                    PackedVector3Array::new(),
                ),
                (Handle::default(),),
            )
        };
        faults.iter().map(event).collect()
    }

    /// Starts the mission. A plan with faults is logged, and refused as `invalid`.
    #[func(gd_self)]
    fn start(this: Gd<Self>) -> StringName {
        Self::direct(
            &this,
            Self::planned(&this).map(|(_, plan)| Directive::Start(plan)),
        )
    }

    /// Takes up [member plan] as it is now. Each squad carries on from the index that it is at.
    #[func(gd_self)]
    fn revise(this: Gd<Self>) -> StringName {
        Self::direct(
            &this,
            Self::planned(&this).map(|(_, plan)| Directive::Revise(plan)),
        )
    }

    /// Gives a go-code. It holds from then on.
    #[func(gd_self)]
    fn give_code(this: Gd<Self>, code: StringName) -> StringName {
        Self::direct(&this, Some(Directive::Go(code.sim())))
    }

    /// Leaves a member's controls to a player, or with `false` gives them back to the plan.
    #[func(gd_self)]
    fn lead(
        this: Gd<Self>,
        member: Option<Gd<FlankActor>>,
        #[opt(default = true)] is_led: bool,
    ) -> StringName {
        let key = member
            .and_then(|member| member.simulated()?.key())
            .ok_or("lead needs a member of a squad")
            .or_report(&this);
        Self::direct(&this, key.map(|key| Directive::Lead(key, is_led)))
    }

    /// Ends the mission and forgets it. The squads stand still.
    #[func(gd_self)]
    fn abort(this: Gd<Self>) {
        Self::direct(&this, Some(Directive::Abort));
    }

    /// Starts the mission at a quarter speed, until [method end_rehearsal] puts everything back. Online it is refused as `online`.
    #[func(gd_self)]
    fn rehearse(mut this: Gd<Self>) -> StringName {
        Self::end_rehearsal(this.clone());
        let Some((bridge, world)) =
            Self::running(&this).and_then(|bridge| Some((bridge.clone(), bridge.world()?)))
        else {
            return INVALID.as_str().into();
        };
        if bridge.online.is_active() {
            return "online".into();
        }
        let before = FlankWorld::save_state(world);
        let refusal = Self::start(this.clone());
        if refusal.is_empty() {
            this.bind_mut().rehearsal = Some((before, SlowMotion::start(REHEARSAL_SPEED)));
        }
        refusal
    }

    /// Returns to the state from before [method rehearse]. The plan keeps its changes.
    #[func(gd_self)]
    fn end_rehearsal(mut this: Gd<Self>) {
        let bridge = this.bind().world_link.bridge();
        let before = this.bind_mut().rehearsal.take();
        before
            .zip(bridge.and_then(|bridge| bridge.world()))
            .map(|((before, _), world)| FlankWorld::load_state(world, before));
    }

    /// The dangerous lanes so far: the first of each kind for each waypoint.
    #[func]
    fn get_hazards(&self) -> Array<Gd<FlankMissionEvent>> {
        self.read(|_, mission| {
            mission
                .hazards
                .iter()
                .map(FlankMissionEvent::hazard)
                .collect()
        })
        .unwrap_or_default()
    }

    /// The index of the waypoint that a squad is at. Past its last, it is done.
    #[func]
    fn get_waypoint(&self, squad: i64) -> i64 {
        self.squad(squad)
            .and_then(|squad| self.read(|_, mission| mission.waypoint(squad) as i64))
            .unwrap_or_default()
    }

    /// The go-code that a squad is waiting for, or an empty name.
    #[func]
    fn get_awaited_code(&self, squad: i64) -> StringName {
        self.squad(squad)
            .and_then(|squad| {
                self.read(|_, mission| Some(mission.awaited_code(squad)?.engine()))?
            })
            .unwrap_or_default()
    }

    /// The phase of the room of this [member FlankZone.zone_name], such as [constant ROOM_CLEARED], or -1 before it is breached or entered.
    #[func]
    fn get_room_phase(&self, room: StringName) -> i64 {
        self.read(|_, mission| Some(mission.room(&room.sim())?.show()))
            .flatten()
            .unwrap_or(-1)
    }

    /// What the squads know of someone, such as [constant MARK_HOSTAGE].
    #[func]
    fn get_mark(&self, actor: Option<Gd<FlankActor>>) -> i64 {
        let first = self
            .red
            .iter_shared()
            .chain(self.gold.iter_shared())
            .find_map(|path| self.member(&path));
        let team = first
            .and_then(|member| member.simulated())
            .map(|simulated| simulated.read(|actor| actor.definition().team));
        let key = actor.and_then(|actor| actor.simulated()?.key());
        key.zip(team).map_or(0, |(key, team)| {
            self.world_link
                .read(|_, sim| sim.mark_of(&key, team).show())
        })
    }

    /// A storey from above, as cut 1 m over a floor at `height`. `area` is its x and z. The red byte of each pixel is a
    /// constant such as [constant TILE_DOOR]. A side has at most 2,048 pixels.
    #[func]
    fn get_floor_plan(
        &self,
        area: Rect2,
        height: f32,
        #[opt(default = 0.1)] pixel_size: f32,
    ) -> Option<Gd<Image>> {
        let this = self.to_gd();
        let sides = (area.size / pixel_size)
            .to_array()
            .map(|side| side.round() as u32);
        let bridge = self
            .world_link
            .bridge_or_report(&this)
            .inspect(|bridge| bridge.flush_level())?;
        let tiles = bridge
            .sim
            .borrow()
            .floor_plan(
                [area.position.x, height, area.position.y].into(),
                pixel_size,
                sides,
            )
            .or_report(&this)?;
        let bytes = tiles
            .iter()
            .map(|tile| crate::enums::number_of(*tile) as u8)
            .collect();
        Image::create_from_data(sides[0] as i32, sides[1] as i32, false, Format::R8, &bytes)
    }
}

impl FlankMission {
    fn running(this: &Gd<Self>) -> Option<Rc<Bridge>> {
        let bridge = this.bind().world_link.bridge_or_report(this)?;
        bridge.settle().or_report(this).map(|()| bridge)
    }

    fn read<R>(&self, read: impl FnOnce(&Kernel, &Mission) -> R) -> Option<R> {
        self.world_link
            .read(|_, sim| Some(read(sim, sim.mission()?)))
    }

    fn squad(&self, squad: i64) -> Option<Squad> {
        Squad::read("squad", squad).or_report(&self.to_gd())
    }

    fn member(&self, path: &NodePath) -> Option<Gd<FlankActor>> {
        self.base().try_get_node_as(path)
    }

    /// The plan with its members. A path that leads to no actor stands for itself, so that the fault names it.
    fn planned(this: &Gd<Self>) -> Option<(Rc<Bridge>, Plan)> {
        let bridge = Self::running(this)?;
        let node = this.bind();
        let mut plan = node
            .steps
            .as_ref()
            .map_or(Ok(Plan::default()), |steps| steps.bind().build())
            .or_report(this)?;
        let key = |path: NodePath| {
            node.member(&path)
                .and_then(|actor| bridge.key_of(&actor))
                .unwrap_or_else(|| path.to_string().into())
        };
        [plan.red.members, plan.gold.members] = [&node.red, &node.gold].map(|paths| {
            paths
                .iter_shared()
                .filter(|path| !path.is_empty())
                .map(key)
                .collect()
        });
        Some((bridge, plan))
    }

    fn direct(this: &Gd<Self>, directive: Option<Directive>) -> StringName {
        match directive.and_then(|directive| Some((Self::running(this)?, directive))) {
            Some((bridge, _)) if bridge.sim.borrow().is_client() => {
                flank::refusal::NOT_AUTHORITY.as_str().into()
            }
            Some((bridge, directive)) => {
                if bridge.apply(this, Command::from(directive)) {
                    StringName::default()
                } else {
                    INVALID.as_str().into()
                }
            }
            None => INVALID.as_str().into(),
        }
    }
}

impl Tuned for FlankMission {
    fn retuned(&mut self) {
        if crate::in_editor() {
            self.base_mut().update_configuration_warnings();
        }
    }
}

#[flank_api]
impl INode for FlankMission {
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::ENTER_TREE {
            let node = self.to_gd().upcast();
            self.world_link
                .enter(&node)
                .inspect(|bridge| bridge.seat_tactician(&bridge.tactics().mission, &node));
        } else if let Some(bridge) = (what == NodeNotification::EXIT_TREE)
            .then(|| self.world_link.exit())
            .flatten()
        {
            self.rehearsal = None;
            if bridge.tactics().mission.get() == Handle::of(Some(&self.to_gd())) {
                bridge.tactics().mission.take();
            }
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let stray = self
            .red
            .iter_shared()
            .chain(self.gold.iter_shared())
            .find(|path| !path.is_empty() && self.member(path).is_none());
        report::warnings([
            (self.red.is_empty() && self.gold.is_empty())
                .then(|| "List up to three actors in red_squad.".into()),
            (self.red.len().max(self.gold.len()) > Squad::SIZE)
                .then(|| "Take members out. A squad has at most three.".into()),
            stray.map(|path| format!("Take {path} out of its squad. It is no FlankActor.")),
        ])
    }
}

impl Bridge {
    pub(super) fn mission_signal(&self, event: &BreachEvent) {
        let describe = |squad, waypoint, state, text: &str, key| {
            FlankMissionEvent::of(
                (
                    squad,
                    waypoint,
                    state,
                    text.into(),
                    PackedVector3Array::new(),
                ),
                (self.keyed_actor(key),),
            )
        };
        let (signal, event) = match event {
            BreachEvent::Passed(squad, at) => (
                "waypoint_passed",
                describe(squad.show(), *at as i64, 0, "", None),
            ),
            BreachEvent::Stuck(squad, at, reason) => (
                "squad_stuck",
                describe(squad.show(), *at as i64, 0, reason.as_str(), None),
            ),
            BreachEvent::Room(room, phase) => (
                "room_changed",
                describe(-1, -1, phase.show(), room.as_str(), None),
            ),
            BreachEvent::Marked(key, mark) => {
                ("marked", describe(-1, -1, mark.show(), "", Some(key)))
            }
            BreachEvent::Hazard(hazard) => ("hazard_found", FlankMissionEvent::hazard(hazard)),
            BreachEvent::Ended(status) => ("ended", describe(-1, -1, status.show(), "", None)),
            _ => return,
        };
        emit(
            self.tactics().mission.get(),
            signal,
            || [event.to_variant()],
        );
    }
}
