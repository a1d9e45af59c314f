//! The character motor: a state and a wish go in, and a state comes out.

mod contacts;
mod definition;
mod ledge;
mod obstacle;
mod probe;
mod room;
mod sweep;
mod terrain;
mod walls;

pub use contacts::{Contacts, Surroundings};
pub use definition::{Footsteps, Gait, MotorDefinition, Stance};
pub use ledge::{Ledge, LedgeLimits};
pub(crate) use obstacle::{Capsule, Obstacle, into_block};
pub use probe::{Probe, SweptHit, sweep_ball};
pub(crate) use sweep::Slope;
pub(crate) use terrain::{Foothold, Terrain, Trial};

use flank_core::{Invalid, TickRate, Timer, limits};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::{Body, BodyId, EXTENT, Level, Pillar, Pose, Ray, check_point, wrap_degrees};
use sweep::{STRIDE, Sweep};

/// No motor is faster, in metres a second.
const TOP_SPEED: f32 = 200.0;
const TOP_FALL_SPEED: f32 = 60.0;
/// A floor that moves further in one tick was teleported, and leaves its rider behind.
const LONGEST_CARRY: Vec3 = Vec3::new(2.0, 0.5, 2.0);
/// How quickly the eye catches up after a step, per second.
const EYE_RECOVERY: f32 = 10.0;

/// What an actor asks of its motor for one tick.
#[derive(Clone, Copy, Default)]
pub struct Drive {
    /// The velocity that it wants, as x and z.
    pub velocity: Vec2,
    /// Takes that velocity at once, as cover does when it pulls an actor in.
    pub at_once: bool,
    /// Jumps, if [`Motor::can_jump`].
    pub jump: bool,
}

/// What happened in one tick.
#[derive(Clone, Copy, Default)]
pub struct Motion {
    /// It landed, at this speed.
    pub landed: Option<f32>,
    /// The floor turned it to the left by this many degrees.
    pub turned: f32,
    /// The body and the part that it stands on.
    pub floor: Option<(BodyId, u32)>,
}

/// How a move ended.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Free,
    /// Among things that could hold it up, if it is in the air.
    Cradled,
    /// There is no room even where it was.
    Stuck,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Ground {
    /// The digest of the body's key.
    body: u64,
    /// Where the body was, so that its motion since then carries the actor.
    pose: Pose,
    /// The height of the firm ground above the feet.
    footing: f32,
    on_edge: bool,
    /// Saves a search. It is checked against the digest.
    #[serde(skip)]
    hint: BodyId,
}

/// What a save, a snapshot or a rollback holds.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Motor {
    feet: Vec3,
    /// Relative to the floor, or in the air to the drift.
    velocity: Vec3,
    /// In the air, the velocity of the floor that it left.
    drift: Vec3,
    ground: Option<Ground>,
    /// Held up by things too steep to stand on. It counts as a floor, so a jump gets out.
    wedged: bool,
    on_wall: bool,
    late_jump: Timer,
    stance: Stance,
    posture: f32,
    /// How far the eye is above its place, while it catches up with a step.
    eye_lag: f32,
}

impl Motor {
    /// At rest at a position, and not yet on a floor.
    pub fn teleport(&mut self, feet: Vec3) {
        *self = Self {
            feet,
            stance: self.stance,
            posture: self.posture,
            ..Self::default()
        };
    }

    /// Puts the feet at a height, and changes nothing else.
    pub fn raise_to(&mut self, height: f32) {
        self.feet.y = height.clamp(-EXTENT, EXTENT);
    }

    /// Takes a position and a velocity from outside, for an actor that something else moves.
    pub fn follow(&mut self, feet: Vec3, velocity: Vec3) {
        self.teleport(feet.clamp(Vec3::splat(-EXTENT), Vec3::splat(EXTENT)));
        self.velocity = velocity.clamp_length_max(TOP_SPEED);
    }

    /// Shows what another machine's motor is doing. It is not one to step.
    pub fn mimic(
        &mut self,
        feet: Vec3,
        velocity: Vec3,
        (stance, posture): (Stance, f32),
        is_on_floor: bool,
    ) {
        self.follow(feet, velocity);
        (self.stance, self.posture, self.wedged) = (stance, posture, is_on_floor);
    }

    /// Adds to the velocity. An upward impulse lifts the actor off the floor.
    pub fn add_impulse(&mut self, velocity: Vec3) {
        self.velocity = (self.velocity + velocity).clamp_length_max(TOP_SPEED);
        if self.velocity.y > 0.0 {
            self.leave_floor();
        }
    }

    fn leave_floor(&mut self) {
        (self.ground, self.wedged, self.late_jump) = (None, false, Timer::default());
    }

    /// Checks what decoding alone cannot, in a state that was read from a file.
    pub fn check_stored(&self) -> Result<(), Invalid> {
        check_point("position", self.feet)?;
        limits::range("speed", self.velocity.length(), 0.0..=4.0 * TOP_SPEED)?;
        limits::range("drift", self.drift.length(), 0.0..=2.0 * TOP_SPEED)?;
        self.ground
            .iter()
            .try_for_each(|ground| ground.pose.validate_rotation())
    }

    /// The position.
    #[inline]
    pub fn feet(&self) -> Vec3 {
        self.feet
    }

    /// The velocity, relative to the floor while on one.
    #[inline]
    pub fn velocity(&self) -> Vec3 {
        self.velocity + self.drift
    }

    /// Whether something holds it up.
    #[inline]
    pub fn is_on_floor(&self) -> bool {
        self.ground.is_some() || self.wedged
    }

    /// Whether a wall or an actor was in its way in the last tick.
    pub fn is_on_wall(&self) -> bool {
        self.on_wall
    }

    /// Whether it is on a floor, or only just left one without jumping.
    pub fn can_jump(&self) -> bool {
        self.is_on_floor() || self.late_jump.is_running()
    }

    /// The stance that it is in, or on its way to.
    #[inline]
    pub fn stance(&self) -> Stance {
        self.stance
    }

    /// Changes stance. Ask [`Motor::has_room`] first.
    pub fn set_stance(&mut self, stance: Stance) {
        self.stance = stance;
    }

    /// 0 standing, 1 crouched and 2 prone, or between them during a change.
    #[inline]
    pub fn posture(&self) -> f32 {
        self.posture.clamp(0.0, 2.0)
    }

    /// The height of the eye above the feet.
    #[inline]
    pub fn eye_height(&self, definition: &MotorDefinition) -> f32 {
        definition.eye_height(self.posture()) + self.eye_lag
    }

    /// The space that it takes. That grows at once when it rises, and shrinks as it sinks.
    #[inline]
    pub fn pillar(&self, definition: &MotorDefinition) -> Pillar {
        let height = definition.height(self.posture().min(self.stance.posture()));
        Pillar {
            feet: self.feet,
            radius: definition.radius,
            height: height.max(2.0 * definition.radius),
        }
    }

    #[inline]
    fn capsule(&self, definition: &MotorDefinition) -> Capsule {
        let Pillar { radius, height, .. } = self.pillar(definition);
        Capsule {
            low: Vec3::Y * radius,
            length: height - 2.0 * radius,
            radius,
        }
    }

    /// Advances the change of stance one tick.
    #[inline]
    pub fn step_posture(&mut self, definition: &MotorDefinition, rate: TickRate) {
        let left = self.stance.posture() - self.posture;
        if left != 0.0 {
            let pace = rate.dt() / definition.stance_seconds.max(1e-6);
            self.posture = if left.abs() <= pace + 1e-5 {
                self.stance.posture()
            } else {
                self.posture + pace.copysign(left)
            };
        }
    }

    /// Advances one tick.
    pub fn step(
        &mut self,
        definition: &MotorDefinition,
        drive: Drive,
        rate: TickRate,
        around: &Surroundings,
        contacts: &mut Contacts,
    ) -> Motion {
        let dt = rate.dt();
        self.step_posture(definition, rate);
        let (carry, turned) = self.carry(around.level, dt);
        let before = self.velocity;
        self.steer(definition, drive, dt);
        if drive.jump && self.can_jump() {
            self.drift = (carry / dt).clamp_length_max(TOP_SPEED);
            self.velocity.y = (2.0 * definition.gravity * definition.jump_height).sqrt();
            self.leave_floor();
        }
        // The mean of the velocities is exact under constant acceleration, at any tick rate.
        let flat = if drive.at_once {
            self.velocity
        } else {
            (before + self.velocity) * 0.5
        };
        let mut travel = flat.with_y(0.0) * dt;
        let was_grounded = self.ground.is_some();
        if !was_grounded {
            let rise = self.velocity.y;
            self.velocity.y = (rise - definition.gravity * dt).max(-TOP_FALL_SPEED);
            travel.y = (rise + self.velocity.y) * 0.5 * dt;
        }

        let start = self.feet;
        let was_held = self.is_on_floor();
        let mut motion = Motion {
            turned,
            ..Motion::default()
        };
        let outcome = self.slide(travel, carry, definition, around, contacts, &mut motion);
        if contacts.crowding != Vec2::ZERO {
            self.separate(definition, around, contacts, dt);
        }
        if outcome == Outcome::Stuck {
            self.unstick(definition, around, contacts);
        }
        let rise = self.feet.y - start.y - carry.y;
        let is_held_up = travel.y < 0.0 && rise > travel.y * 0.05 && self.velocity.y > -0.05;
        self.wedged = self.ground.is_none()
            && match outcome {
                Outcome::Free => false,
                Outcome::Cradled => is_held_up || self.wedged,
                Outcome::Stuck => is_held_up,
            };
        motion.landed = motion.landed.filter(|_| !was_held);
        if was_grounded && self.ground.is_none() {
            self.drift = (carry.with_y(0.0) / dt).clamp_length_max(TOP_SPEED);
            self.late_jump = Timer::new(definition.late_jump_seconds);
        } else {
            self.late_jump.step(rate);
            if self.is_on_floor() {
                self.drift = Vec3::ZERO;
            }
        }
        self.recover_eye(definition, dt, around);
        motion
    }

    #[inline]
    fn steer(&mut self, definition: &MotorDefinition, drive: Drive, dt: f32) {
        let control = match self.is_on_floor() {
            true => 1.0,
            // With no input an actor keeps its momentum in the air.
            false if drive.velocity == Vec2::ZERO => 0.0,
            false => definition.air_control,
        };
        let change = if drive.at_once {
            f32::MAX
        } else {
            definition.acceleration * control * dt
        };
        let flat = self
            .velocity
            .xz()
            .move_towards(drive.velocity, change)
            .clamp_length_max(TOP_SPEED);
        self.velocity = Vec3::new(flat.x, self.velocity.y.clamp(-TOP_SPEED, TOP_SPEED), flat.y);
    }

    /// The body that it stands on.
    #[inline]
    pub fn floor_body<'a>(&self, level: &'a Level) -> Option<&'a Body> {
        let ground = self.ground.as_ref()?;
        let hinted = level
            .body(ground.hint)
            .filter(|body| body.digest == ground.body);
        hinted.or_else(|| level.body(level.id_of_digest(ground.body)?))
    }

    /// How far the floor has moved the actor since the last tick, and how far it has turned it.
    #[inline]
    fn carry(&self, level: &Level, dt: f32) -> (Vec3, f32) {
        let Some(ground) = &self.ground else {
            return (self.drift * dt, 0.0);
        };
        let Some(body) = self
            .floor_body(level)
            .filter(|body| body.pose != ground.pose)
        else {
            return (Vec3::ZERO, 0.0);
        };
        let carry = if body.pose.rotation == ground.pose.rotation {
            body.pose.position - ground.pose.position
        } else {
            body.pose.to_world(ground.pose.to_local(self.feet)) - self.feet
        };
        if !carry.abs().cmple(LONGEST_CARRY).all() {
            return (Vec3::ZERO, 0.0);
        }
        let turn = Pose {
            rotation: body.pose.rotation * ground.pose.rotation.conjugate(),
            ..body.pose
        };
        (carry, wrap_degrees(turn.yaw()))
    }

    /// Moves as far as there is room.
    #[inline]
    fn slide(
        &mut self,
        travel: Vec3,
        carry: Vec3,
        definition: &MotorDefinition,
        around: &Surroundings,
        contacts: &mut Contacts,
        motion: &mut Motion,
    ) -> Outcome {
        // A floor takes its rider up and down with it. The rest of the carry can meet obstacles.
        let lift = self.ground.map_or(Vec3::ZERO, |_| Vec3::Y * carry.y);
        let capsule = self.capsule(definition);
        let slope = Slope::new(definition.max_slope_degrees);
        let aside = travel.length() + (carry - lift).length() + 0.1;
        let reach = Vec3::new(
            aside,
            aside * slope.tan.max(1.0) + definition.step_height + carry.y.abs(),
            aside,
        );
        contacts.gather(around, self.feet, &capsule, reach);
        let mut sweep = Sweep {
            contacts,
            definition,
            capsule,
            slope,
            reach,
            feet: lift,
            velocity: self.velocity,
            footing: self.ground.map(|ground| ground.footing + carry.y),
            support: None,
            on_edge: self.ground.is_some_and(|ground| ground.on_edge),
            collided: false,
            is_cradled: self.wedged,
            stepped: 0.0,
            touched_wall: false,
            landed: None,
        };
        // The walls of a cabin have already moved on, and a sweep would start inside them.
        let skips = carry == lift || sweep.can_skip_to(carry);
        let travel = if skips {
            sweep.feet = carry;
            travel
        } else {
            travel + carry - lift
        };
        let steps = (travel.length() / (definition.radius * STRIDE)) as u32 + 1;
        let step = travel / steps as f32;
        let made = (0..steps)
            .take_while(|_| match sweep.footing {
                Some(footing) => sweep.walk(step.xz(), footing),
                // Once it has left the ground in this move, the rest is level.
                None => sweep.fly(if sweep.landed.is_some() {
                    step.with_y(0.0)
                } else {
                    step
                }),
            })
            .count() as u32;
        let blocked = made < steps;
        self.on_wall = sweep.touched_wall || blocked;
        self.velocity = if blocked { Vec3::ZERO } else { sweep.velocity };
        if !skips && (blocked || sweep.collided) && sweep.footing.is_none() {
            // What was in the way of the drift can slow it only as part of the velocity.
            self.velocity += std::mem::take(&mut self.drift);
        }
        if made == 0 {
            // It stays where it is, on a floor that may have moved up or down.
            let stayed = match sweep.footing {
                Some(footing) => sweep.walk(Vec2::ZERO, footing) || sweep.let_go(),
                None => sweep.fly(step * Vec3::Y),
            };
            if !stayed {
                return Outcome::Stuck;
            }
            self.velocity.y = sweep.velocity.y;
        }
        self.feet = (self.feet + sweep.feet).clamp(Vec3::splat(-EXTENT), Vec3::splat(EXTENT));
        self.eye_lag -= sweep.stepped;
        self.ground = sweep.support.and_then(|support| {
            let hint = support.source.0;
            let footing = support.footing - sweep.feet.y;
            around.level.body(hint).map(|body| Ground {
                body: body.digest,
                pose: body.pose,
                footing,
                on_edge: support.on_edge,
                hint,
            })
        });
        motion.floor = sweep.support.map(|support| support.source);
        motion.landed = sweep.landed;
        if sweep.is_cradled {
            Outcome::Cradled
        } else {
            Outcome::Free
        }
    }

    #[inline]
    fn recover_eye(&mut self, definition: &MotorDefinition, dt: f32, around: &Surroundings) {
        if self.eye_lag == 0.0 {
            return;
        }
        let eye = definition.eye_height(self.posture());
        let lag = self.eye_lag.clamp(-eye * 0.5, 0.6) * libm::expf(-EYE_RECOVERY * dt);
        self.eye_lag = if lag.abs() < 1e-4 { 0.0 } else { lag };
        // Going downstairs, the eye can trail above the capsule, but never into a ceiling.
        const CLEARANCE: f32 = 0.08;
        if self.eye_lag > CLEARANCE
            && let Some(hit) = around.level.cast(
                &Ray::new(self.feet + Vec3::Y * eye, Vec3::Y),
                self.eye_lag + CLEARANCE,
                around.mask,
            )
        {
            self.eye_lag = (hit.distance - CLEARANCE).max(0.0);
        }
    }
}
