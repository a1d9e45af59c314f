//! The component: which way of moving an actor is in, and what leads from one to the next.

use easy_ext::ext;
use flank_combat::Damage;
use flank_core::{Invalid, Name, Timer, limits};
use flank_sim::{Actor, Component, Movement, MovementMode, Status, Tag, Turn, TurnWorld, register};
use flank_world::{Probe, check_point, turn};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::ladder::Climb;
use crate::ledge::Mantle;
use crate::slide::Slide;
use crate::water::{self, Breath};
use crate::{TraversalDefinition, TraversalEvent};

/// After it lets go of a ladder or fails at a ledge, it takes hold of nothing for this long.
const REGRIP_SECONDS: f32 = 0.35;

/// A way of moving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TraversalMode {
    /// On foot or in the air, as the motor has it.
    #[default]
    Free,
    /// On a ladder, or getting on or off at its top.
    Climbing,
    /// Over a low obstacle.
    Vaulting,
    /// Up onto a ledge.
    Mantling,
    /// Along the ground, crouched.
    Sliding,
    /// At the surface of deep water.
    Swimming,
    /// Under it.
    Diving,
}

/// What is under way.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) enum Move {
    #[default]
    Free,
    Climb(Climb),
    Mantle(Mantle),
    Slide(Slide),
    /// With the height of the water's surface.
    Swim(f32),
}

/// How an actor gets over, under and through a level.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Traversal {
    mode: TraversalMode,
    current: Move,
    regrip: Timer,
    /// The height of the floor, ladder or water that last held it. A ledge's height is measured from there.
    base_height: Option<f32>,
    /// Its speed downward, while it is in the air.
    fall_speed: f32,
    /// The actor's count of teleports. One ends whatever is under way.
    teleports: u32,
    breath: Breath,
}

/// What one tick of a move works with.
pub(crate) struct Mover<'a> {
    pub actor: &'a mut Actor,
    pub tuning: &'a TraversalDefinition,
    pub world: TurnWorld<'a>,
}

impl Mover<'_> {
    pub fn dt(&self) -> f32 {
        self.world.clock.rate.dt()
    }

    pub fn probe(&self) -> Probe<'_> {
        let mask = self.world.settings.movement_mask;
        Probe::new(self.actor.definition().body(), self.world.level, mask)
    }

    /// Where it wants to go, or else where it looks. It is level, and of length 1.
    pub fn heading(&self) -> Vec3 {
        let ahead = || turn(Vec3::NEG_Z, self.actor.intent().look().x);
        self.actor
            .move_direction()
            .try_normalize()
            .unwrap_or_else(ahead)
    }

    /// Whether it was tuned for traversal. If not, it only climbs ladders and swims.
    pub fn is_trained(&self) -> bool {
        self.actor.definition().has::<Traversal>()
    }
}

impl Traversal {
    /// The move of the coming tick, after the controls and the level have had their say.
    fn choose(&mut self, mover: &mut Mover) -> Move {
        let current = std::mem::take(&mut self.current);
        let surface = water::deep_surface(mover).filter(|_| mover.tuning.swims);
        if !mover.actor.can_act() {
            // The living float, even while they can do nothing.
            return surface
                .filter(|_| mover.actor.is_alive())
                .map_or(Move::Free, Move::Swim);
        }
        let had_grip = matches!(current, Move::Climb(_) | Move::Mantle(_));
        let next = match current {
            Move::Climb(climb) => climb.go_on(mover),
            Move::Mantle(mantle) => mantle.go_on(mover),
            Move::Slide(slide) if surface.is_none() => slide.go_on(mover),
            _ => Move::Free,
        };
        if !matches!(next, Move::Free) {
            return next;
        }
        if had_grip {
            self.regrip = Timer::new(REGRIP_SECONDS);
        }
        let base = self.base_height.unwrap_or(f32::MAX);
        let can_grip = !self.regrip.is_running();
        can_grip
            .then(|| Climb::begin(mover))
            .flatten()
            .or_else(|| can_grip.then(|| Mantle::begin(mover, base, surface))?)
            .or(surface.map(Move::Swim))
            .or_else(|| Slide::begin(mover))
            .unwrap_or_default()
    }

    fn mode_of(&self, actor: &Actor) -> TraversalMode {
        match &self.current {
            Move::Free => TraversalMode::Free,
            Move::Climb(_) => TraversalMode::Climbing,
            Move::Mantle(mantle) => mantle.mode,
            Move::Slide(_) => TraversalMode::Sliding,
            Move::Swim(surface) if actor.eye_position().y < *surface => TraversalMode::Diving,
            Move::Swim(_) => TraversalMode::Swimming,
        }
    }

    /// The damage of a landing in the last tick.
    fn land(&mut self, mover: &Mover) -> f32 {
        let (actor, tuning) = (&*mover.actor, mover.tuning);
        let gravity = actor.definition().body().gravity;
        let is_falling = !actor.is_on_floor() && matches!(self.current, Move::Free);
        // On average, it meets the ground half a tick after its last speed in the air.
        let speed_now = -actor.velocity().y + gravity * mover.dt() * 0.5;
        let speed = std::mem::replace(
            &mut self.fall_speed,
            if is_falling { speed_now.max(0.0) } else { 0.0 },
        );
        if !actor.is_on_floor() || !tuning.falls_hurt || !mover.is_trained() || gravity == 0.0 {
            return 0.0;
        }
        let excess = speed * speed / (2.0 * gravity) - tuning.safe_fall_height;
        let span = (tuning.lethal_fall_height - tuning.safe_fall_height).max(1e-3);
        actor.definition().max_health * (excess / span).clamp(0.0, 10.0)
    }
}

/// Damage that no armor takes anything off.
fn injure(turn: &mut Turn, amount: f32, kind: &'static str) {
    if amount > 0.0 {
        let mut damage = Damage::new(amount);
        damage.piercing = *limits::AMOUNT.end();
        damage.kind = Name::fixed(kind);
        damage.position = turn.actor.position();
        turn.actor.hurt(turn.id, damage, 0.0, turn.events);
    }
}

impl Component for Traversal {
    const NAME: &'static str = "traversal";
    const TAGS: &'static [Tag<Self>] = &[
        ("state.traversal.climbing", |it, _| {
            it.mode == TraversalMode::Climbing
        }),
        ("state.traversal.vaulting", |it, _| {
            it.mode == TraversalMode::Vaulting
        }),
        ("state.traversal.mantling", |it, _| {
            it.mode == TraversalMode::Mantling
        }),
        ("state.traversal.sliding", |it, _| {
            it.mode == TraversalMode::Sliding
        }),
        ("state.traversal.swimming", |it, _| {
            it.mode == TraversalMode::Swimming
        }),
        ("state.traversal.diving", |it, _| {
            it.mode == TraversalMode::Diving
        }),
    ];
    const OUTLIVES_TUNING: bool = true;

    type Tuning = TraversalDefinition;
    type Visible = TraversalMode;

    fn step(&mut self, tuning: &TraversalDefinition, turn: &mut Turn, world: TurnWorld) {
        let teleports = turn.actor.stretch();
        let has_motor = turn.actor.definition().motor.is_some();
        if std::mem::replace(&mut self.teleports, teleports) != teleports || !has_motor {
            (self.current, self.base_height, self.fall_speed) = (Move::Free, None, 0.0);
        }
        let mover = &mut Mover {
            actor: turn.actor,
            tuning,
            world,
        };
        self.regrip.step(world.clock.rate);
        let fall_damage = self.land(mover);
        if mover.actor.is_on_floor() || !matches!(self.current, Move::Free) {
            self.base_height = Some(mover.actor.position().y);
        }
        if has_motor {
            self.current = self.choose(mover);
        }
        if matches!(self.current, Move::Swim(_)) {
            water::take_presses(mover, &mut self.breath);
        }
        let drowning_damage = self.breath.step(mover);
        let now = self.mode_of(turn.actor);
        let before = std::mem::replace(&mut self.mode, now);
        if now != before {
            if self.status(tuning).contains(Status::HANDS_FULL) {
                turn.actor.put_down_work(turn.id, turn.events);
            }
            turn.raise(TraversalEvent { before, now });
        }
        injure(turn, fall_damage, "fall");
        injure(turn, drowning_damage, "drowning");
    }

    fn movement(
        &mut self,
        tuning: &TraversalDefinition,
        turn: &mut Turn,
        world: TurnWorld,
    ) -> Movement {
        let mover = Mover {
            actor: turn.actor,
            tuning,
            world,
        };
        Movement::taken_over(match &self.current {
            Move::Free => return Movement::scaled(water::wading_pace(&mover)),
            Move::Climb(climb) => MovementMode::Fly(climb.velocity(&mover)),
            Move::Mantle(mantle) => MovementMode::Fly(mantle.velocity(&mover)),
            Move::Slide(slide) => MovementMode::Slide(slide.velocity),
            Move::Swim(surface) => MovementMode::Fly(water::swim(&mover, *surface, &self.breath)),
        })
    }

    fn status(&self, _: &TraversalDefinition) -> Status {
        match self.mode {
            TraversalMode::Free | TraversalMode::Sliding => Status::empty(),
            _ => Status::HANDS_FULL,
        }
    }

    fn visible(&self) -> TraversalMode {
        self.mode
    }

    fn mimic(&mut self, mode: TraversalMode) {
        *self = Self {
            mode,
            ..Self::default()
        };
    }

    fn validate(&self) -> Result<(), Invalid> {
        match &self.current {
            Move::Mantle(mantle) => mantle.check_stored(),
            Move::Slide(slide) => check_point("velocity", slide.velocity.extend(0.0)),
            _ => Ok(()),
        }
    }
}

register!(component Traversal);

/// How an actor is moving.
#[ext(TraversalQueries)]
pub impl Actor {
    /// Whether it climbs, vaults, slides or swims.
    #[inline]
    fn traversal_mode(&self) -> TraversalMode {
        self.component::<Traversal>()
            .map_or(TraversalMode::Free, |it| it.mode)
    }

    /// The share of its breath that is left, from 0 to 1.
    fn breath(&self) -> f32 {
        let tuning = self.definition().tuning_or_default::<Traversal>();
        self.component::<Traversal>()
            .map_or(1.0, |it| it.breath.left(tuning))
    }
}
