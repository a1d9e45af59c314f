//! The world node.

use crate::bridge::Scan;
use std::rc::Rc;

use flank::ai::PerceptionSettings;
use flank::{Checked, Command, Invalid, Kernel, Name, Settings, TickRate, Validate};
use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, ProjectSettings};
use godot::global::Error;
use godot::prelude::*;

use super::FlankActor;
use crate::bridge::{Bridge, tree};
use crate::class::Tuned;
use crate::convert::{Property, ToEngine, ToSim, split};
use crate::events::{FlankHit, FlankNoise};
use crate::lists::{Resources, Table};
use crate::lookup::{self, Registration};
use crate::report::{self, Report};
use crate::resources::{FlankSurface, Slots, build_all};

/// The most ticks in one call of `step`: an hour at the highest rate.
const MOST_TICKS: i64 = 3_600_000;

/// A number that counts only as 0 or not.
impl Property<bool> for i64 {
    fn show(&self) -> bool {
        *self != 0
    }

    fn read(_: &str, is_on: bool) -> Result<Self, Invalid> {
        Ok(is_on.into())
    }
}

flank_class! {
    /// Runs the simulation of one [World3D], and mirrors its collision.
    ///
    /// A level needs none: one with the defaults is made. Place one to change its settings or to
    /// connect its signals. It can be anywhere in the scene. It stops while it cannot process, as
    /// when the tree is paused, unless a [FlankNetwork] has it online.
    class FlankWorld: Node3D {
        rules: Settings,
        perception: PerceptionSettings,
        rate: Option<TickRate>,
        #[init(val = true)]
        is_automatic: bool,
        #[init(val = true)]
        smooths: bool,
        draws: bool,
        checks: bool,
        effect_slots: Slots<crate::resources::FlankEffect>,
        surface_slots: Slots<FlankSurface>,
        scenes: Dictionary<StringName, Option<Gd<PackedScene>>>,
        bridge: Option<Rc<Bridge>>,
        registration: Option<Registration>,
        is_stand_in: bool,
    }
    tuning {
        /// Ticks per second, from 10 to 1000. Unless it is set, it is the physics rate as the world enters the tree.
        /// [member Engine.time_scale] changes how many ticks run in a second, and never their length.
        #[export(range = (10.0, 240.0, 1.0, or_greater, suffix = "/s"))]
        tick_rate: i64 => rate;
        /// Whether it runs the ticks that each frame has earned. Without it, call [method step].
        #[export]
        auto_step: bool => is_automatic;
        /// Whether the nodes that Flank moves glide between ticks, and so trail the latest by up to one.
        #[export]
        smooth_motion: bool => smooths;
        /// Draws hitboxes, anchors, movers, shots and noises over the game.
        #[export]
        debug_draw: bool => draws;
        /// Runs each hook twice from the same state, and logs an error that names one that does not
        /// repeat. It copies the whole simulation for each call, so leave it off in a release.
        #[export]
        check_hooks: bool => checks;
        /// All randomness is drawn from this.
        #[export_group(name = "Rules")]
        #[export]
        random_seed: i64 => rules.seed;
        /// Whether a server mixes a secret into spread, which it makes up for each session. Clients then cannot foresee spread, and their tracers are a guess.
        #[export]
        hides_spread: bool => rules.spread_secret;
        /// Mixed into spread, and never stored in a scene. Any but 0 turns [member hides_spread] on, and a server then uses a secret of its own instead.
        spread_secret: i64 => rules.spread_secret;
        /// Whether an actor's damage hurts actors that are not hostile to it.
        #[export]
        friendly_fire: bool => rules.friendly_fire;
        /// The team that can use gadgets which are [member FlankGadget.defenders_only].
        #[export]
        defending_team: i64 => rules.defending_team;
        /// The scenes that [method spawn] and [method load_state] can make, by name. The root of
        /// each is a [FlankActor].
        #[export]
        spawnable_scenes: Table<Option<Gd<PackedScene>>> => scenes;
        /// The effects that have hooks. A save knows an effect by its name, and finds its script here.
        /// Those in an actor's abilities need not be listed.
        #[export]
        effects: Resources<crate::resources::FlankEffect> => effect_slots;
        /// The collision layers that stop movement.
        #[export_group(name = "Level")]
        #[export(flags_3d_physics)]
        movement_mask: i64 => rules.movement_mask;
        /// The collision layers that stop bullets.
        #[export(flags_3d_physics)]
        bullet_mask: i64 => rules.bullet_mask;
        /// The collision layers that block sight.
        #[export(flags_3d_physics)]
        sight_mask: i64 => rules.sight_mask;
        /// Your own surfaces, beside the built-in ones.
        #[export]
        surfaces: Resources<FlankSurface> => surface_slots;
        /// The light that reaches everywhere, once the level has a lamp.
        #[export_group(name = "Light")]
        #[export(range = (0.0, 1.0, 0.01))]
        ambient_light: f32 => perception.ambient_light;
        /// Less light than this is dark.
        #[export(range = (0.0, 1.0, 0.01))]
        dark_below: f32 => perception.dark_below;
        /// This much light and more is lit.
        #[export(range = (0.0, 1.0, 0.01))]
        lit_from: f32 => perception.lit_from;
        /// Whether dim light hides as darkness does.
        #[export]
        dim_is_dark: bool => perception.dim_is_dark;
        /// How close one must be to see someone in the dark.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        dark_range: f32 => perception.dark_range;
        /// Whether a level without lamps scales all sight by [member low_light_scale].
        #[export]
        is_low_light: bool => perception.is_low_light;
        /// See [member is_low_light].
        #[export(range = (0.0, 1.0, 0.01))]
        low_light_scale: f32 => perception.low_light_scale;
        /// What the weather does to the range of sight. Heavy fog is 0.9.
        #[export_group(name = "Senses")]
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        weather_sight_scale: f32 => perception.weather_sight_scale;
        /// What the weather does to the radius of noises.
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        weather_noise_scale: f32 => perception.weather_noise_scale;
        /// The share of a noise's radius that is left behind a wall.
        #[export(range = (0.0, 1.0, 0.01))]
        wall_muffling: f32 => perception.wall_muffling;
        /// How long an alarm lasts after the last sighting.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        alarm_seconds: f32 => perception.alarm_seconds;
        /// How often a watcher thinks.
        #[export(range = (1.0, 60.0, 0.01, or_greater, suffix = "/s"))]
        thoughts_per_second: f32 => perception.thoughts_per_second;
        /// How often one thinks who is calm and far from everyone he watches.
        #[export(range = (0.5, 60.0, 0.01, or_greater, suffix = "/s"))]
        distant_thoughts_per_second: f32 => perception.distant_thoughts_per_second;
    }
    readings {
        /// How many ticks have run.
        tick: i64 => |this| lookup::find::<Bridge>(this).map_or(0, |bridge| bridge.sim.borrow().tick() as i64);
    }
    signals {
        /// The level is mirrored and prepared. The first tick comes after this, which in a large level can take some frames.
        level_ready();
        /// [method load_state] has finished, and every actor has said so too.
        state_loaded();
        /// A hook, or a system written in Rust, has something to show.
        cue_raised(cue: Gd<crate::events::FlankCue>);
        /// Any bullet met an actor or the level.
        bullet_hit(hit: Gd<FlankHit>);
        /// A shot, a footstep or [method make_noise] could be heard.
        noise_made(noise: Gd<FlankNoise>);
        /// The alarm of team `number` went on, about `position`.
        alarm_raised(incident: Gd<crate::events::FlankIncident>);
        /// The alarm of team `number` went off.
        alarm_ended(incident: Gd<crate::events::FlankIncident>);
        /// The body `actor` was found by `other`, or by a crowd when that is null.
        body_found(incident: Gd<crate::events::FlankIncident>);
        /// Crowds began to panic at `position`.
        panic_started(incident: Gd<crate::events::FlankIncident>);
        /// `actor` threw or placed the gadget `label`.
        gadget_used(event: Gd<crate::gear::FlankGearEvent>);
        /// The gadget `label` bounced.
        gadget_bounced(event: Gd<crate::gear::FlankGearEvent>);
        /// The gadget `label` of `actor` took effect, with a radius of `amount`.
        gadget_went_off(event: Gd<crate::gear::FlankGearEvent>);
        /// The gadget `label` of `actor` was destroyed.
        gadget_destroyed(event: Gd<crate::gear::FlankGearEvent>);
        /// A projectile of `actor`, from the weapon of the id `label`, exploded with a radius of `amount`.
        exploded(event: Gd<crate::gear::FlankGearEvent>);
    }
}

fn project_rate() -> TickRate {
    let rate = if crate::in_editor() {
        ProjectSettings::singleton()
            .get_setting("physics/common/physics_ticks_per_second")
            .try_to()
            .unwrap_or(60)
    } else {
        Engine::singleton().get_physics_ticks_per_second()
    };
    TickRate::new(rate.clamp(10, 1000) as u32).unwrap_or_default()
}

impl Property<i64> for Option<TickRate> {
    fn show(&self) -> i64 {
        self.unwrap_or_else(project_rate).per_second().into()
    }

    fn read(field: &str, value: i64) -> Result<Self, Invalid> {
        let rate =
            u32::try_from(value).map_err(|_| Invalid::new(field, value, "from 10 to 1000"))?;
        TickRate::new(rate).map(Some)
    }
}

#[flank_api(secondary)]
impl FlankWorld {
    /// Takes in every new node and every change to the level, then runs ticks. Their signals are
    /// emitted before it returns.
    #[func(gd_self)]
    fn step(this: Gd<Self>, #[opt(default = 1)] ticks: i64) {
        if !(0..=MOST_TICKS).contains(&ticks) {
            return report::error(
                &this,
                Invalid::new("ticks", ticks, format!("from 0 to {MOST_TICKS}")),
            );
        }
        Self::deciding(&this).inspect(|bridge| bridge.step(&this, ticks as u64));
    }

    /// Sets how many threads share the largest jobs of every world and battle, the main thread among them. It can be up to 64.
    /// With 0, which is the default, there is one for each core, up to four. No result depends on the count.
    #[func]
    fn set_thread_count(count: i64) {
        if let Err(error) = flank_core::threads::set_signed_count(count) {
            godot_error!("FlankWorld.set_thread_count: {error}");
        }
    }

    /// A hash of all state. Two runs with the same scene, seed and input have the same one.
    #[func(gd_self)]
    fn state_hash(this: Gd<Self>) -> i64 {
        Self::gathered(&this, Kernel::state_hash) as i64
    }

    /// All state, in the versioned save format. The level's geometry, and what Godot moves, are not part of it.
    #[func(gd_self)]
    pub(crate) fn save_state(this: Gd<Self>) -> PackedByteArray {
        let saved =
            Self::between_ticks(&this).map(|bridge| bridge.save(flank::SaveLabel::default()));
        saved.unwrap_or_default().into()
    }

    /// Returns to a saved state. Actors that have come in play since are freed, and missing ones are made from
    /// [member spawnable_scenes]. Tuning stays as the nodes have it. Data that is damaged is refused
    /// with an error, and changes nothing.
    #[func(gd_self)]
    pub(crate) fn load_state(this: Gd<Self>, bytes: PackedByteArray) -> Error {
        match Self::deciding(&this)
            .and_then(|bridge| {
                (!bridge.sim.borrow().is_replaying())
                    .then_some(())
                    .ok_or("a replay cannot load a save: take it over first")
                    .or_report(&this)
            })
            .and_then(|_| Self::between_ticks(&this))
            .map(|bridge| {
                bridge
                    .load(&this, bytes.as_slice(), crate::bridge::LevelMatch::Unknown)
                    .inspect_err(|error| report::error(&this, error))
            }) {
            Some(Ok(())) => Error::OK,
            Some(Err(error)) => error.code(),
            None => Error::ERR_UNCONFIGURED,
        }
    }

    /// Writes the mirrored level, with its movers and anchors, to a file that Rust opens with `flank::Sim::from_level`.
    #[func(gd_self)]
    fn save_level(this: Gd<Self>, path: GString) -> Error {
        let Some(bridge) = Self::running(&this) else {
            return Error::ERR_UNCONFIGURED;
        };
        bridge.gather(Scan::Everything);
        let bytes = bridge.sim.borrow().save_level();
        report::write_file(&this, &path, &bytes)
    }

    /// Makes a noise that carries `radius` metres.
    #[func(gd_self)]
    fn make_noise(this: Gd<Self>, position: Vector3, radius: f32) {
        Self::command(&this, Command::MakeNoise(position.sim(), radius));
    }

    /// Adds an instance of one of the [member spawnable_scenes] to the level, with a key of its own.
    /// While the level is still adding its children, as in their `_ready`, call it deferred.
    /// On a client it returns null: the server's actor comes by itself.
    #[func(gd_self)]
    fn spawn(this: Gd<Self>, scene_name: StringName, at: Transform3D) -> Option<Gd<FlankActor>> {
        split(at).0.validate().or_report(&this)?;
        Self::running(&this)
            .filter(|bridge| {
                !bridge.sim.borrow().is_client() && !bridge.sim.borrow().is_replaying()
            })?
            .spawn(&this, &scene_name.sim(), None, at, |_| {})
            .or_report(&this)
            .filter(Gd::is_instance_valid)
    }

    /// Reads the colliders at and under a node again, now. Call it after changing `flank_surface`,
    /// or when a change to a still body of a large level cannot wait for its turn. It also looks for bodies that have no node.
    #[func(gd_self)]
    fn refresh_colliders(this: Gd<Self>, root: Option<Gd<Node>>) {
        if let Some((bridge, root)) = Self::running(&this).zip(
            root.ok_or("refresh_colliders needs a node, and got null")
                .or_report(&this),
        ) {
            bridge.mirror.borrow().refresh(&root);
            bridge.search_for_bodies();
        }
    }

    /// Whether two teams are enemies. Unless told otherwise, different teams are.
    #[func]
    fn is_hostile(&self, team: i64, other_team: i64) -> bool {
        self.teams(team, other_team)
            .is_some_and(|(a, b)| self.rules.is_hostile(a, b))
    }

    /// Makes two teams enemies or friends, in both directions.
    #[func]
    fn set_hostile(&mut self, team: i64, other_team: i64, hostile: bool) {
        if let Some((a, b)) = self.teams(team, other_team) {
            self.rules.set_hostile(a, b, hostile);
            self.retuned();
        }
    }
}

impl FlankWorld {
    /// A world for a bridge that has none.
    pub fn stand_in(bridge: &Rc<Bridge>) -> Gd<Self> {
        let mut world = Self::new_alloc();
        world.set_name("FlankWorld");
        world.bind_mut().is_stand_in = true;
        world.bind_mut().attach(Some(bridge.clone()));
        let mut settings = bridge.sim.borrow().settings().clone();
        if bridge.sim.borrow().tick() == 0 {
            settings.tick_rate = project_rate();
        }
        world.bind_mut().adopt(&settings);
        bridge.retune();
        world
    }

    /// Returns the bridge that it had.
    fn attach(&mut self, bridge: Option<Rc<Bridge>>) -> Option<Rc<Bridge>> {
        self.registration = None;
        self.registration =
            (bridge.as_ref()).map(|bridge| Registration::new(&self.to_gd(), bridge));
        std::mem::replace(&mut self.bridge, bridge)
    }

    pub(crate) fn running(this: &Gd<Self>) -> Option<Rc<Bridge>> {
        lookup::find(this)
            .ok_or("it works only inside the scene tree of a running game")
            .or_report(this)
    }

    /// Asks the simulation, with every change to the level taken in.
    pub(crate) fn ask<R: Default>(this: &Gd<Self>, ask: impl FnOnce(&mut Kernel) -> R) -> R {
        let Some(bridge) = Self::running(this) else {
            return R::default();
        };
        bridge.flush_level();
        ask(&mut bridge.sim.borrow_mut())
    }

    /// Carries out a command, and shows and emits what follows.
    pub(crate) fn command(this: &Gd<Self>, command: impl Into<Command>) {
        if let Some(bridge) = Self::running(this) {
            bridge.flush_level();
            bridge.apply(this, command.into());
            bridge.show_fixtures(None);
            bridge.deliver();
        }
    }

    fn deciding(this: &Gd<Self>) -> Option<Rc<Bridge>> {
        let bridge = Some(Self::running(this)?).filter(|bridge| !bridge.sim.borrow().is_client());
        bridge
            .ok_or("a client cannot step or load: its server decides")
            .or_report(this)
    }

    /// The bridge, unless a hook has stopped it in the middle of a tick.
    fn between_ticks(this: &Gd<Self>) -> Option<Rc<Bridge>> {
        let bridge = Self::running(this)?;
        bridge.settle().or_report(this).map(|()| bridge)
    }

    fn gathered<R: Default>(this: &Gd<Self>, read: fn(&Kernel) -> R) -> R {
        Self::between_ticks(this)
            .map(|bridge| read(&bridge.sim.borrow()))
            .unwrap_or_default()
    }

    fn teams(&self, a: i64, b: i64) -> Option<(i32, i32)> {
        i32::read("team", a)
            .and_then(|a| Ok((a, i32::read("other_team", b)?)))
            .or_report(&self.to_gd())
    }

    pub fn build(
        &self,
        rewind_seconds: f32,
        spread_secret: Option<i64>,
    ) -> Result<Checked<Settings>, Invalid> {
        let mut settings = self.rules.clone();
        *settings.custom_mut() = self.perception.clone();
        if let Some(secret) = spread_secret.filter(|_| settings.spread_secret != 0) {
            settings.spread_secret = secret;
        }
        settings.rewind_seconds = rewind_seconds;
        settings.tick_rate = self.rate.unwrap_or_else(project_rate);
        settings.surfaces = build_all(&self.surface_slots, FlankSurface::build)?;
        Checked::new(settings)
    }

    /// Takes the settings of a loaded state.
    pub fn adopt(&mut self, saved: &Settings) {
        (self.rules, self.rate) = (saved.clone(), Some(saved.tick_rate));
        self.perception = saved.custom::<PerceptionSettings>().clone();
    }

    /// Takes a server's settings, which come without its secret.
    pub fn follow(&mut self, server: &Settings) {
        let secret = self.rules.spread_secret;
        self.adopt(server);
        self.rules.spread_secret = secret;
    }

    pub fn scene_names(&self) -> Vec<Name> {
        self.scenes
            .iter_shared()
            .map(|(name, _)| name.sim())
            .collect()
    }

    pub fn scene(&self, name: &Name) -> Option<Gd<PackedScene>> {
        self.scenes.get(&name.engine())?
    }

    pub fn scene_name(&self, file: &GString) -> Option<Name> {
        self.scenes
            .iter_shared()
            .find(|(_, scene)| {
                scene
                    .as_ref()
                    .is_some_and(|scene| scene.get_path() == *file)
            })
            .map(|(name, _)| name.sim())
    }

    pub fn steps_by_itself(&self) -> bool {
        self.is_automatic
    }

    pub fn is_smooth(&self) -> bool {
        self.smooths
    }

    pub fn checks_hooks(&self) -> bool {
        self.checks
    }

    pub fn effects(&self) -> impl Iterator<Item = Gd<crate::resources::FlankEffect>> {
        self.effect_slots.iter_shared().flatten()
    }

    pub fn draws_debug(&self) -> bool {
        self.draws
    }

    fn is_second(&self) -> bool {
        let (this, mut first) = (self.to_gd(), None);
        let scene = this.get_owner().unwrap_or_else(|| this.clone().upcast());
        tree::walk(&scene, &mut |node| {
            first = first.take().or_else(|| {
                node.clone()
                    .try_cast::<Self>()
                    .ok()
                    .filter(|other| other.get_viewport() == this.get_viewport())
            });
            first.is_none()
        });
        first.is_some_and(|first| first != this)
    }
}

impl Tuned for FlankWorld {
    fn check(&self) -> Result<(), Invalid> {
        self.rules.validate().and(self.perception.validate())
    }

    fn retuned(&mut self) {
        if let Some(bridge) = &self.bridge {
            bridge.retune();
        } else if crate::in_editor() {
            self.base_mut().update_configuration_warnings();
        }
    }
}

#[flank_api]
impl INode3D for FlankWorld {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE && !self.is_stand_in {
            let this = self.to_gd();
            self.attach(
                Bridge::of(&this.clone().upcast()).inspect(|bridge| bridge.add_world(&this)),
            );
            self.rate = self.rate.or(self.bridge.is_some().then(project_rate));
        } else if what == Node3DNotification::EXIT_TREE
            && let Some(bridge) = self.attach(None)
        {
            bridge.remove_world(&self.to_gd());
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings([
            self.build(0.0, None).err().map(|error| error.to_string()),
            self.is_second().then(|| {
                "Remove this one, or the scene's other FlankWorld. Only the first counts.".into()
            }),
        ])
    }
}
