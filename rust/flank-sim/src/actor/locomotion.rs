//! Cover, stance, sprint, the move itself and footsteps, for one actor.

use flank_combat::{CoverHeight, Lean, WeaponPhase};
use flank_core::{Name, Refusal, Timer};
use flank_world::{
    Body, BodyId, Drive, Gait, Level, Ray, Stance, Surface, Surroundings, wrap_degrees,
};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::tags::gate;
use super::{Actor, ActorId, ActorTurn, Ground, STILL};
use crate::attribute::*;
use crate::names::action::{COVER, JUMP, LEAN, SPRINT, STANCES};
use crate::{Event, Movement, MovementMode, Noise, Step, refusal};

/// The share of its stamina that a winded actor needs before it sprints again.
const SECOND_WIND: f32 = 0.25;
/// Slower landings, such as settling after a spawn, are silent.
const SOFT_LANDING: f32 = 2.0;

type Floor = Option<(BodyId, u32)>;

impl MovementMode {
    fn ground_velocity(self) -> Vec2 {
        match self {
            Self::Slide(velocity) => velocity,
            Self::Fly(velocity) => velocity.xz(),
            Self::Carry(_) => Vec2::ZERO,
        }
    }

    /// The speed upward that it has in place of gravity.
    fn rise(self) -> Option<f32> {
        if let Self::Fly(velocity) = self {
            Some(velocity.y)
        } else {
            None
        }
    }
}

impl Actor {
    /// Moves the actor and uses up its presses.
    #[inline]
    pub(crate) fn step_locomotion(&mut self, turn: &mut ActorTurn) {
        self.state.previous = self.figure();
        let mut presses = std::mem::take(&mut self.intent.presses);
        turn.acts.extend(presses.act.map(|act| (turn.id, act)));
        if self.is_hidden() {
            return turn.crowd.set(turn.seat, self.pillar());
        }
        let is_able = self.able().is_ok();
        if presses.jump
            && is_able
            && self.definition.motor.is_some()
            && self.state.chosen_stance != Stance::Standing
        {
            (presses.jump, presses.stance) = (false, Some(Stance::Standing));
        }
        let jump = presses.jump && {
            let outcome = self.begin_jump();
            turn.allowed(&JUMP, outcome)
        };
        if let Some(stance) = presses.stance {
            let outcome = self.choose_stance(stance, turn);
            turn.allowed(&STANCES[stance as usize], outcome);
        }
        let movement = if is_able {
            self.intent.movement().clamp_length_max(1.0)
        } else {
            Vec2::ZERO
        };
        let wish = if is_able {
            self.move_direction().xz()
        } else {
            Vec2::ZERO
        };
        // Seen from above, an actor can sprint in any direction.
        self.step_gait(
            if self.intent.moves_in_world_space {
                Vec2::NEG_Y * movement.length()
            } else {
                movement
            },
            turn,
        );
        let world = turn.world();
        let Movement { speed_scale, mode } = self.choose_movement(turn.id, turn.events, world);
        let driven = self.step_driven(turn);
        let rise = self.state.rise.take().filter(|_| mode.is_none());
        let driven = mode.map(MovementMode::ground_velocity).or(driven);
        let request = presses
            .cover
            .or((jump || driven.is_some() || self.gait() == Gait::Sprint).then_some(false));
        let steered = (request == Some(true) || self.anchor().is_some())
            .then(|| self.step_cover(request, wish, turn))
            .flatten();
        let steered = driven.or(steered);
        self.step_stance(turn);

        let floor = match mode {
            _ if self.definition.motor.is_none() => self.follow(turn),
            Some(MovementMode::Carry(feet)) => self.be_carried(feet, turn),
            _ => {
                let drive = Drive {
                    velocity: steered.unwrap_or_else(|| wish * self.speed(speed_scale)),
                    at_once: steered.is_some(),
                    jump,
                };
                self.drive(drive, mode.and_then(MovementMode::rise).or(rise), turn)
            }
        };
        turn.crowd.set(turn.seat, self.pillar());
        self.step_footsteps(floor, turn);
        if self.intent.lean != Lean::None
            || self.state.lean_refused != Lean::None
            || self.lean_amount() != 0.0
            || self.state.cover.offset() != Vec3::ZERO
        {
            self.step_lean(turn);
        }
        if !self.definition.abilities.is_empty() {
            self.notice_health(turn.id, None, turn.events);
        }
    }

    /// Leaves the floor, with this speed upward.
    #[doc(hidden)]
    pub fn launch(&mut self, speed: f32) {
        self.state
            .motor
            .add_impulse(Vec3::Y * (speed - self.velocity().y));
    }

    /// Takes this velocity for its next move, in place of the controls.
    #[doc(hidden)]
    pub fn drive_once(&mut self, velocity: Vec2) {
        self.state.driven = Some(velocity);
    }

    /// The body that its motor stands on.
    #[doc(hidden)]
    pub fn floor_body<'a>(&self, level: &'a Level) -> Option<&'a Body> {
        self.state.motor.floor_body(level)
    }

    /// The velocity that a rule of the game asks for.
    #[inline]
    fn step_driven(&mut self, turn: &ActorTurn) -> Option<Vec2> {
        let played = self
            .state
            .playback
            .as_mut()
            .and_then(|playback| playback.step(turn.settings.tick_rate));
        if played.is_none() {
            self.state.playback = None;
        }
        self.state.driven.take().or(played)
    }

    #[inline]
    fn speed(&self, scale: f32) -> f32 {
        let aimed = self.definition.aim.as_ref().map_or(1.0, |aim| {
            1.0 + (aim.move_speed_scale - 1.0) * self.aim_alpha()
        });

        self.definition.body().speed(self.stance(), self.gait())
            * aimed
            * scale
            * self
                .weapon()
                .map_or(1.0, |weapon| weapon.definition().mobility)
            * self.attribute(MOVE_SPEED).unwrap_or(1.0)
    }

    fn begin_jump(&mut self) -> Result<(), Refusal> {
        self.able()?;
        self.definition
            .motor
            .as_ref()
            .ok_or(refusal::NO_COMPONENT)?;
        self.gate().sustain(&JUMP)?;
        if !self.state.motor.can_jump() {
            return Err(refusal::AIRBORNE);
        }
        self.gate().begin(&JUMP)
    }

    /// Whether the level and the other actors leave room for a stance.
    fn can_take(&self, stance: Stance, turn: &mut ActorTurn) -> bool {
        let height = self.definition.body().height(stance.posture());
        self.has_room(stance, Ground::of(turn), turn.contacts)
            && turn.crowd.has_headroom(turn.seat, &self.pillar(), height)
    }

    fn choose_stance(&mut self, stance: Stance, turn: &mut ActorTurn) -> Result<(), Refusal> {
        self.able()?;
        if !self.can_take(stance, turn) {
            return Err(refusal::NO_ROOM);
        }
        if stance != self.state.chosen_stance {
            self.gate().begin(&STANCES[stance as usize])?;
            self.state.chosen_stance = stance;
        }
        Ok(())
    }

    #[inline]
    fn step_stance(&mut self, turn: &mut ActorTurn) {
        let cover = &self.state.cover;
        let wanted = match cover.anchor(turn.anchors).map(|anchor| anchor.height) {
            Some(CoverHeight::Low) if self.state.aim.is_raised() && cover.side() == Lean::None => {
                Stance::Standing
            }
            Some(CoverHeight::Low) => Stance::Crouched,
            _ => self.state.chosen_stance,
        };
        if wanted != self.stance() && self.can_take(wanted, turn) {
            self.state.motor.set_stance(wanted);
            turn.events.push(Event::StanceChanged(turn.id, wanted));
        }
    }

    #[inline]
    fn step_gait(&mut self, movement: Vec2, turn: &mut ActorTurn) {
        let wanted = self.intent.gait;
        let rate = turn.settings.tick_rate;
        if self.definition.motor.is_none() {
            self.state.gait = wanted;
            return;
        }
        let hands_are_free = !self.state.aim.is_raised()
            && !self.intent.is_trigger_held()
            && self.weapon_phase() != WeaponPhase::Firing;
        let asked = wanted == Gait::Sprint
            && movement.y < -0.3
            && hands_are_free
            && self.state.chosen_stance == Stance::Standing;
        let outcome = match asked {
            false => Ok(()),
            true if self.state.winded => Err(refusal::NO_STAMINA),
            true if self.gait() == Gait::Sprint => self.gate().sustain(&SPRINT),
            true => self.gate().begin(&SPRINT),
        };
        if !std::mem::replace(&mut self.state.sprint_refused, outcome.is_err()) {
            turn.allowed(&SPRINT, outcome);
        }
        let sprints = asked && outcome.is_ok();
        self.state.gait = if wanted == Gait::Sprint && !sprints {
            Gait::Run
        } else {
            wanted
        };

        let body = self.definition.body();
        let state = &mut self.state;
        if sprints {
            state.rest = Timer::new(body.stamina_delay_seconds);
            self.stats.update(&STAMINA, |stamina| {
                let left = stamina - body.stamina_drain * rate.dt();
                state.winded = left <= 0.0 && body.stamina_drain > 0.0;
                left
            });
        } else if state.rest.is_running() {
            state.rest.step(rate);
        } else {
            self.stats.update(&STAMINA, |stamina| {
                stamina + body.stamina_recovery * rate.dt()
            });
        }
        if state.winded {
            let most = self
                .stats
                .attributes()
                .find(|known| known.name == STAMINA)
                .map_or(0.0, |known| known.maximum);
            state.winded = self.stats.base(&STAMINA).unwrap_or_default() < most * SECOND_WIND;
        }
    }

    /// The velocity that cover asks for, while the actor is in it.
    fn step_cover(
        &mut self,
        request: Option<bool>,
        wish: Vec2,
        turn: &mut ActorTurn,
    ) -> Option<Vec2> {
        let before = self.anchor().cloned();
        let status = self.gate_tags();
        let living = self.able();
        let scene = Ground::of(turn).scene(&self.definition, &self.state);
        let cover = &mut self.state.cover;
        let mut gate = gate(&mut self.stats, &self.definition, status);
        if request == Some(true) {
            turn.allowed(
                &COVER,
                living.and_then(|()| {
                    cover.enter(scene.as_ref().ok_or(refusal::NO_COMPONENT)?, &mut gate)
                }),
            );
        }
        let stays = request != Some(false) && gate.sustain(&COVER).is_ok();
        let velocity = scene
            .filter(|_| stays)
            .and_then(|scene| cover.steer(wish, &scene, turn.settings.tick_rate));
        if velocity.is_none() {
            cover.leave();
        } else if self.state.chosen_stance == Stance::Prone {
            self.state.chosen_stance = Stance::Crouched;
        }
        if self.anchor() != before.as_ref() {
            turn.events
                .push(Event::CoverChanged(turn.id, self.anchor().cloned()));
        }
        velocity
    }

    pub(super) fn leave_cover(&mut self, id: ActorId, events: &mut Vec<Event>) {
        events.extend(self.anchor().map(|_| Event::CoverChanged(id, None)));
        self.state.cover.leave();
    }

    fn step_lean(&mut self, turn: &mut ActorTurn) {
        let wanted = if self.able().is_ok() {
            self.intent.lean
        } else {
            Lean::None
        };
        let status = self.gate_tags();
        let outcome = match Ground::of(turn).scene(&self.definition, &self.state) {
            Some(scene) => self.state.cover.lean(
                wanted,
                &scene,
                &mut gate(&mut self.stats, &self.definition, status),
                turn.settings.tick_rate,
            ),
            None => {
                self.state.cover = Default::default();
                if wanted == Lean::None {
                    Ok(())
                } else {
                    Err(refusal::LEAN_BLOCKED)
                }
            }
        };
        let refused = if outcome.is_err() { wanted } else { Lean::None };
        if std::mem::replace(&mut self.state.lean_refused, refused) != refused {
            turn.allowed(&LEAN, outcome);
        }
    }

    #[inline]
    fn drive(&mut self, drive: Drive, rise: Option<f32>, turn: &mut ActorTurn) -> Floor {
        if drive.jump {
            let step = self.footfall(self.floor_below(turn), self.ground_speed(), turn);
            turn.events.push(Event::Jumped(turn.id, step));
        }
        let crowd = self.is_obstacle().then_some((&*turn.crowd, turn.seat));
        let around = Surroundings {
            crowd,
            ..Ground::of(turn).surroundings()
        };
        let weightless;
        let body = if let Some(rise) = rise {
            self.launch(rise);
            weightless = {
                let mut body = self.definition.body().clone();
                body.gravity = 0.0;
                body
            };
            &weightless
        } else {
            self.definition.body()
        };
        let motion =
            self.state
                .motor
                .step(body, drive, turn.settings.tick_rate, &around, turn.contacts);
        // A body that is hauled keeps no speed, so that it stops with the rope.
        if drive.at_once && self.is_down() {
            let slide = self.state.motor.velocity().with_y(0.0);
            self.state.motor.add_impulse(-slide);
        }
        self.turn_look(Vec2::X * motion.turned);
        self.state.turned = motion.turned;
        self.state.yaw = if self.able().is_ok() {
            self.state.look.x
        } else {
            wrap_degrees(self.state.yaw + motion.turned)
        };
        if let Some(speed) = motion.landed.filter(|speed| *speed > SOFT_LANDING) {
            let step = self.footfall(motion.floor, speed, turn);
            turn.events.push(Event::Landed(turn.id, step));
        }
        motion.floor
    }

    fn be_carried(&mut self, feet: Vec3, turn: &ActorTurn) -> Floor {
        let rate = turn.settings.tick_rate;
        self.state
            .motor
            .follow(feet, (feet - self.position()) / rate.dt());
        self.state.motor.step_posture(self.definition.body(), rate);
        (self.state.yaw, self.state.turned) = (self.state.look.x, 0.0);
        None
    }

    /// Keeps up with whatever moves an actor that has no motor.
    pub(super) fn follow(&mut self, turn: &ActorTurn) -> Floor {
        let rate = turn.settings.tick_rate;
        let carried = self.mount().and_then(|mount| turn.movers.carry(mount));
        let feet = carried.map_or(self.position(), |pose| pose.position);
        if let Some(yaw) = carried.map(|pose| pose.yaw()) {
            self.turn_look(Vec2::X * wrap_degrees(yaw - self.state.yaw));
            self.state.yaw = yaw;
        }
        let travel = feet - std::mem::replace(&mut self.state.followed, feet);
        self.state.motor.follow(feet, travel / rate.dt());
        self.state.motor.step_posture(self.definition.body(), rate);
        (carried.is_none() && self.ground_speed() > STILL)
            .then(|| self.floor_below(turn))
            .flatten()
    }

    fn floor_below(&self, turn: &ActorTurn) -> Floor {
        let ray = Ray::new(self.position() + Vec3::Y * 0.2, Vec3::NEG_Y);
        turn.level
            .cast(&ray, 0.5, turn.settings.movement_mask)
            .map(|hit| (hit.body, hit.part))
    }

    #[inline]
    fn step_footsteps(&mut self, floor: Floor, turn: &mut ActorTurn) {
        let speed = self.ground_speed();
        if floor.is_none() || speed < 0.1 || self.is_down() {
            return;
        }
        self.state.stride += speed * turn.settings.tick_rate.dt();
        let length = 0.7 + 0.22 * speed;
        if self.state.stride >= length {
            self.state.stride %= length;
            let step = self.footfall(floor, speed, turn);
            turn.events.push(Event::Footstep(turn.id, step));
        }
    }

    /// Makes the noise of feet on a floor.
    fn footfall(&self, floor: Floor, speed: f32, turn: &mut ActorTurn) -> Step {
        let surface: Name = floor.map_or(Surface::DEFAULT_NAME, |(body, part)| {
            turn.level.surface(body, part)
        });
        let loudness = Surface::find(&turn.settings.surfaces, &surface).loudness
            * self.attribute(NOISE).unwrap_or(1.0);
        let position = self.position();
        let radius = self
            .definition
            .body()
            .footsteps
            .radius(self.stance(), self.gait())
            * loudness;
        if radius > 0.0 {
            turn.events.push(Event::Noise(Noise {
                position,
                radius,
                source: Some(turn.id),
                kind: crate::NoiseKind::Footstep,
            }));
        }
        Step {
            position,
            surface,
            speed,
        }
    }
}
