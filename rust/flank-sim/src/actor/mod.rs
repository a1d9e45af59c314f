//! An actor's state, and what can be read from it.

mod abilities;
mod arms;
mod changes;
mod component_types;
mod components;
mod definition;
mod fields;
mod figure;
mod handling;

mod locomotion;
mod presets;
mod replica;
pub(crate) mod snapshot;
mod status;
mod tags;
mod vitals;

pub use arms::Round;
pub use component_types::ComponentType;
pub use definition::{ActorDefinition, AttributeSet};
pub(crate) use replica::NamedDetails;
pub use replica::Presence;

use flank_combat::{
    Aim, AimPhase, Anchors, Cover, CoverScene, Inventory, Lean, Recoil, Steadiness, Weapon,
    WeaponPhase,
};
use flank_core::{Action, Checked, EffectDefinition, Key, Name, Refusal, Stats, Timer};
use flank_world::{
    Contacts, Crowd, Figure, Gait, Hitbox, Level, Motor, Mount, Pillar, Pose, Stance, Surroundings,
};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::kernel::Movers;
use crate::{Event, Intent, Settings, attribute};

slotmap::new_key_type! {
    /// An actor in one simulation. Files and packets use its key instead.
    pub struct ActorId;
}

/// Above this speed an actor counts as moving, in metres a second.
const STILL: f32 = 0.5;

/// One actor. A clone is a snapshot for [`Kernel::restore_actor`](crate::Kernel::restore_actor).
#[derive(Debug, Serialize, Deserialize)]
pub struct Actor {
    definition: Checked<ActorDefinition>,
    stats: Stats,
    inventory: Inventory,
    /// In the order of the definition.
    slots: Vec<flank_core::Value>,
    state: State,
    components: components::States,
    /// The rig that its definition names, and how far that reaches.
    #[serde(skip)]
    rig: Option<(Checked<flank_world::HitboxRig>, f32)>,
    /// Hitboxes that the engine has posed.
    #[serde(skip)]
    posed: Vec<Hitbox>,
    /// On a client, what it has in place of being simulated.
    #[serde(skip)]
    replica: Option<Box<replica::Replica>>,
    /// On a client, what is left on screen of its last correction.
    #[serde(skip)]
    pub(crate) smoothing: Vec3,
    /// Input for a tick that has not run is no part of the hash. A save has it apart.
    #[serde(skip)]
    #[doc(hidden)]
    pub intent: Intent,
}

/// The part of an actor that is copied without allocating.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct State {
    dead: bool,
    /// Health as events have told it so far.
    told_health: f32,
    /// Suppression after the last tick, and how much of it goes each second.
    suppression: (f32, f32),
    /// Suppression that its distant player cannot know of yet, and the ticks until they can.
    unfelt: Vec<(f32, u16)>,
    motor: Motor,
    look: Vec2,
    /// Where the body faces. With a motor that is where it looks.
    yaw: f32,
    gait: Gait,
    /// The stance that it returns to when low cover no longer decides.
    chosen_stance: Stance,
    /// Metres since the last footstep.
    stride: f32,
    /// Until stamina returns.
    rest: Timer,
    winded: bool,
    /// Whether a match holds it still.
    is_frozen: bool,
    aim: Aim,
    recoil: Recoil,
    cover: Cover,
    mount: Option<Mount>,
    /// Held requests that were refused, so that each is reported once.
    aim_refused: bool,
    sprint_refused: bool,
    lean_refused: Lean,
    /// The tick before, which drawing and shots blend from.
    previous: Figure,
    previous_recoil: Vec2,
    previous_aim: f32,
    /// Degrees by which the floor turned it in the last tick.
    turned: f32,
    /// Where an actor without a motor was after the last tick.
    followed: Vec3,
    /// All the recoil that has passed into its look.
    kept_recoil: Vec2,
    /// What moves it in place of the controls: a velocity for one tick, or a path.
    driven: Option<Vec2>,
    /// With that velocity, the speed upward that it has in place of gravity.
    rise: Option<f32>,
    playback: Option<flank_world::Playback>,
    /// Whether a hook keeps the trigger from firing in this tick.
    holds_fire: bool,
    /// The round that a hook fires in this tick, by the scale of its damage.
    scripted_shot: Option<f32>,
    /// How many hooks it has had. Their random numbers are drawn from this.
    calls: u64,
    stretch: u32,
}

impl Clone for Actor {
    fn clone(&self) -> Self {
        Self {
            definition: self.definition.clone(),
            stats: self.stats.clone(),
            inventory: self.inventory.clone(),
            slots: self.slots.clone(),
            rig: self.rig.clone(),
            posed: self.posed.clone(),
            replica: self.replica.clone(),
            smoothing: self.smoothing,
            state: self.state.clone(),
            components: self.components.clone(),
            intent: self.intent,
        }
    }

    fn clone_from(&mut self, source: &Self) {
        let Self {
            definition,
            stats,
            inventory,
            slots,
            state,
            components,
            rig,
            posed,
            replica,
            smoothing,
            intent,
        } = source;
        self.replica.clone_from(replica);
        self.smoothing = *smoothing;
        self.slots.clone_from(slots);
        self.rig.clone_from(rig);
        self.posed.clone_from(posed);
        self.definition.clone_from(definition);
        self.stats.clone_from(stats);
        self.inventory.clone_from(inventory);
        self.state.clone_from(state);
        self.components.clone_from(components);
        self.intent = *intent;
    }
}

/// What an actor can see of the simulation during its turn, and where it reports.
pub(crate) struct ActorTurn<'a> {
    pub id: ActorId,
    pub tick: u64,
    pub settings: &'a Settings,
    pub level: &'a Level,
    pub anchors: &'a Anchors,
    pub movers: &'a Movers,
    pub fixtures: &'a crate::Fixtures,
    pub crowd: &'a mut Crowd,
    pub seat: usize,
    pub contacts: &'a mut Contacts,
    pub rounds: &'a mut Vec<Round>,
    pub acts: &'a mut Vec<(ActorId, crate::Act)>,
    pub events: &'a mut Vec<Event>,
    pub calls: &'a mut std::collections::VecDeque<crate::HookCall>,
}

impl<'a> ActorTurn<'a> {
    fn world(&self) -> crate::TurnWorld<'a> {
        let rate = self.settings.tick_rate;
        crate::TurnWorld {
            clock: flank_core::Clock {
                tick: self.tick,
                rate,
            },
            settings: self.settings,
            level: self.level,
            fixtures: self.fixtures,
        }
    }

    /// Reports a refusal. Returns whether the action went ahead.
    fn allowed(&mut self, action: &Action, outcome: Result<(), Refusal>) -> bool {
        if let Err(reason) = outcome {
            self.events
                .push(Event::Refused(self.id, action.name.clone(), reason));
        }
        outcome.is_ok()
    }
}

impl Actor {
    pub(crate) fn new(definition: Checked<ActorDefinition>, pose: Pose) -> Self {
        let mut actor = Self {
            definition: definition.clone(),
            stats: Stats::default(),
            inventory: Inventory::default(),
            slots: Vec::new(),
            rig: None,
            posed: Vec::new(),
            replica: None,
            smoothing: Vec3::ZERO,
            state: State::default(),
            components: Default::default(),
            intent: Intent::default(),
        };
        actor.retune(definition);
        actor.intent.turn(Vec2::X * pose.yaw());
        actor.state.look = actor.intent.look();
        actor.state.yaw = actor.state.look.x;
        actor.teleport(pose.position);
        actor
    }

    /// Its tuning.
    pub fn definition(&self) -> &Checked<ActorDefinition> {
        &self.definition
    }

    /// What it will try in the next tick.
    pub fn intent(&self) -> &Intent {
        &self.intent
    }

    /// Whether it lives.
    #[inline]
    pub fn is_alive(&self) -> bool {
        !self.state.dead
    }

    /// Its health.
    pub fn health(&self) -> f32 {
        self.attribute(attribute::HEALTH).unwrap_or_default()
    }

    /// An attribute, under the effects that are active.
    #[inline]
    pub fn attribute(&self, name: impl Into<Name>) -> Option<f32> {
        self.stats.value(&name.into())
    }

    /// An attribute before timed effects, which is what [`Change::SetAttribute`](crate::Change::SetAttribute) sets.
    pub fn base_attribute(&self, name: impl Into<Name>) -> Option<f32> {
        self.stats.base(&name.into())
    }

    /// Every attribute that it has.
    pub fn attributes(&self) -> impl Iterator<Item = &flank_core::AttributeDefinition> {
        self.stats.attributes()
    }

    /// The active effects, each with the seconds that it has left.
    pub fn effects(&self) -> impl Iterator<Item = (&EffectDefinition, f32)> {
        self.stats.effects()
    }

    /// Seconds until an ability can be used again.
    pub fn cooldown(&self, ability: impl Into<Name>) -> f32 {
        self.stats.cooldown(&ability.into())
    }

    /// Where its feet are.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.state.motor.feet()
    }

    /// Its velocity, relative to the floor while on one.
    #[inline]
    pub fn velocity(&self) -> Vec3 {
        self.state.motor.velocity()
    }

    #[inline]
    fn is_moving(&self) -> bool {
        self.velocity().length_squared() > STILL * STILL
    }

    /// Whether something holds its motor up.
    pub fn is_on_floor(&self) -> bool {
        self.state.motor.is_on_floor()
    }

    /// Whether a wall or an actor was in its way in the last tick.
    pub fn is_on_wall(&self) -> bool {
        self.state.motor.is_on_wall()
    }

    /// The stance that it is in, or on its way to.
    pub fn stance(&self) -> Stance {
        self.state.motor.stance()
    }

    /// Its pace. A sprint that is not possible is a run.
    pub fn gait(&self) -> Gait {
        self.state.gait
    }

    /// Where its eye points, recoil included. The controls count as they are now, and recoil and a
    /// turning floor as they were from 0 to 1 tick ago.
    #[doc(hidden)]
    pub fn view_before(&self, ticks: f32) -> Vec2 {
        let unturned = Vec2::X * self.state.turned * ticks.clamp(0.0, 1.0);
        let view = self.intent.look() + self.recoil_before(ticks) - unturned;
        view.with_y(view.y.clamp(-crate::intent::PITCH, crate::intent::PITCH))
    }

    /// Which way its eye points, recoil included.
    pub fn look_direction(&self) -> Vec3 {
        crate::intent::direction(self.view_before(0.0))
    }

    fn recoil_before(&self, ticks: f32) -> Vec2 {
        self.state
            .recoil
            .offset()
            .lerp(self.state.previous_recoil, ticks.clamp(0.0, 1.0))
    }

    /// The degrees that recoil adds to its look.
    pub fn recoil(&self) -> Vec2 {
        self.state.recoil.offset()
    }

    /// The sum of the recoil that it had countered, and that has therefore passed into its look.
    #[doc(hidden)]
    pub fn kept_recoil(&self) -> Vec2 {
        self.state.kept_recoil
    }

    /// Where it wants to go in the world, at most 1 long.
    #[inline]
    pub fn move_direction(&self) -> Vec3 {
        let movement = self.intent.movement().clamp_length_max(1.0);
        let flat = Vec3::new(movement.x, 0.0, movement.y);
        if self.intent.moves_in_world_space || movement == Vec2::ZERO {
            flat
        } else {
            flank_world::turn(flat, self.intent.look().x)
        }
    }

    /// Where its sights are.
    pub fn aim_phase(&self) -> AimPhase {
        self.state.aim.phase()
    }

    /// From 0 at the hip to 1 with the sights up.
    pub fn aim_alpha(&self) -> f32 {
        self.state.aim.alpha()
    }

    /// [`Actor::aim_alpha`] from 0 to 1 tick ago.
    #[doc(hidden)]
    pub fn aim_alpha_before(&self, ticks: f32) -> f32 {
        self.aim_alpha() + (self.state.previous_aim - self.aim_alpha()) * ticks.clamp(0.0, 1.0)
    }

    /// The magnification of its sights when they are up. It is 1 at the hip.
    pub fn zoom(&self) -> f32 {
        self.state.aim.zoom()
    }

    /// Its weapons, in the order of the definition.
    pub fn weapons(&self) -> &[Weapon] {
        self.inventory.weapons()
    }

    /// The weapon in hand, or being drawn.
    pub fn weapon(&self) -> Option<&Weapon> {
        self.inventory.equipped()
    }

    /// What the weapon in hand is doing.
    pub fn weapon_phase(&self) -> WeaponPhase {
        self.inventory.phase()
    }

    /// How far its reload or its draw has come, from 0 to 1.
    pub fn weapon_progress(&self) -> f32 {
        self.inventory.progress()
    }

    /// The rounds that it has for a weapon, outside the magazine.
    pub fn reserve(&self, weapon: &Weapon) -> u32 {
        self.stats
            .base(weapon.reserve_attribute())
            .unwrap_or_default() as u32
    }

    /// The spread that a weapon's next shot would have, in degrees.
    pub fn spread_degrees(&self, weapon: &Weapon) -> f32 {
        weapon
            .definition()
            .spread
            .degrees(weapon.heat(), self.steadiness())
    }

    fn steadiness(&self) -> Steadiness {
        Steadiness {
            aim: self.aim_alpha(),
            moving: self.is_moving(),
            suppression: self.attribute(attribute::SUPPRESSION).unwrap_or_default() / 100.0,
        }
    }

    /// The key of the cover anchor that it is at.
    pub fn anchor(&self) -> Option<&Key> {
        self.state.cover.anchor_key()
    }

    /// How far it leans, from -1 on the left to 1 on the right.
    pub fn lean_amount(&self) -> f32 {
        self.state.cover.amount()
    }

    /// The mover that carries an actor who has no motor.
    pub fn mount(&self) -> Option<&Mount> {
        self.state.mount.as_ref()
    }

    pub(crate) fn peek_position(&self, world: Ground) -> Vec3 {
        world
            .scene(&self.definition, &self.state)
            .map_or(self.position(), |scene| {
                self.state.cover.peek_position(&scene)
            })
    }

    pub(crate) fn can_enter_cover(&self, world: Ground) -> bool {
        self.is_alive()
            && world
                .scene(&self.definition, &self.state)
                .is_some_and(|scene| scene.can_enter())
    }

    pub(crate) fn has_room(&self, stance: Stance, world: Ground, contacts: &mut Contacts) -> bool {
        self.definition.motor.as_ref().is_none_or(|motor| {
            self.state
                .motor
                .has_room(stance, motor, &world.surroundings(), contacts)
        })
    }

    /// Whether a body with these bounds has left the actor no room.
    pub(crate) fn is_squeezed(
        &self,
        by: &flank_world::Bounds,
        rate: flank_core::TickRate,
        world: Ground,
        contacts: &mut Contacts,
    ) -> bool {
        self.definition
            .motor
            .as_ref()
            .filter(|_| self.is_alive())
            .is_some_and(|motor| {
                let Pillar {
                    feet,
                    radius,
                    height,
                } = self.state.motor.pillar(motor);
                let half = Vec3::new(radius, height * 0.5, radius);
                by.overlaps(&flank_world::Bounds::around(
                    feet + Vec3::Y * half.y,
                    half + 0.1,
                )) && self
                    .state
                    .motor
                    .is_squeezed(motor, rate, &world.surroundings(), contacts)
            })
    }

    fn ground_speed(&self) -> f32 {
        self.velocity().xz().length()
    }
}

/// The level and its anchors, as a moving actor meets them.
#[derive(Clone, Copy)]
pub(crate) struct Ground<'a> {
    pub level: &'a Level,
    pub anchors: &'a Anchors,
    pub mask: u32,
}

impl<'a> Ground<'a> {
    fn of(turn: &ActorTurn<'a>) -> Self {
        Self {
            level: turn.level,
            anchors: turn.anchors,
            mask: turn.settings.movement_mask,
        }
    }

    fn surroundings(self) -> Surroundings<'a> {
        Surroundings {
            level: self.level,
            mask: self.mask,
            crowd: None,
        }
    }

    #[inline]
    fn scene(self, definition: &'a ActorDefinition, state: &State) -> Option<CoverScene<'a>> {
        Some(CoverScene {
            definition: definition.cover.as_ref()?,
            anchors: self.anchors,
            level: self.level,
            mask: self.mask,
            feet: state.motor.feet(),
            radius: definition.body().radius,
            eye_height: state.motor.eye_height(definition.body()),
            yaw: state.look.x,
        })
    }
}
