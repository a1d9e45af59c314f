//! What a player, a bot or a script wants an actor to do.

mod act;
mod words;

pub use act::Act;

pub(crate) use words::{INTENT_WORDS, pick};

use flank_combat::{Lean, ZOOM};
use flank_core::{Invalid, limits};
use flank_world::{Gait, Stance, wrap_degrees};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// Steps per degree. Rounding before local use lets a packet carry the exact angle.
const LOOK_STEPS: f32 = 4096.0;
const MOVEMENT_STEPS: f32 = 1024.0;
/// How far a camera can be from the eye, in metres.
const VIEW_OFFSET: f32 = 50.0;
/// How many numbers a game's own fields can have in all.
pub(crate) const FIELD_WORDS: usize = 12;
/// The furthest that an actor looks up or down.
pub(crate) const PITCH: f32 = 89.9;

/// The controls of one actor. What is held stays until it is changed. A press waits for the next
/// tick, so none is lost between ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Intent {
    /// The pace that it wants.
    pub gait: Gait,
    /// The side that it wants to lean to.
    pub lean: Lean,
    /// Whether the trigger works the secondary fire mode.
    pub secondary: bool,
    /// Whether the movement is along the world's x and z, whatever the look.
    pub moves_in_world_space: bool,
    /// Whether it works on the goal of a match that it is at: it plants, defuses, frees or hacks.
    pub interacts: bool,
    movement: Vec2,
    view_offset: Vec3,
    look: Vec2,
    zoom: Option<f32>,
    trigger: bool,
    pub(crate) delays: Delays,
    pub(crate) presses: Presses,
    /// The game's own fields, as the bits in which they differ from their initial values.
    pub(crate) fields: [i32; FIELD_WORDS],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Presses {
    pub trigger: bool,
    /// The look and the view delay of the frame in which the trigger went down.
    pub sighting: Option<(Vec2, Delays)>,
    pub jump: bool,
    pub reload: bool,
    pub stance: Option<Stance>,
    pub cover: Option<bool>,
    pub equip: Option<u8>,
    /// Bit `n` activates the ability in slot `n`.
    pub abilities: u64,
    pub act: Option<crate::Act>,
}

/// How many ticks a player's picture trails the latest tick by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Delays {
    /// For their own actor, and for the others too unless those have a delay of their own.
    pub own: f32,
    pub others: f32,
    /// The two ticks, older first, that the others are blended from. With 0 they are the nearest two.
    pub span: [u16; 2],
}

fn finite(field: &str, value: Vec2) -> Result<Vec2, Invalid> {
    if value.abs().cmple(Vec2::splat(1e6)).all() {
        return Ok(value);
    }
    Err(Invalid::new(
        field,
        value,
        "finite, and within a million on each axis",
    ))
}

pub(crate) fn quantize_look(look: Vec2) -> Vec2 {
    let steps = (Vec2::new(wrap_degrees(look.x), look.y.clamp(-PITCH, PITCH)) * LOOK_STEPS).round();
    // Adding zero turns -0 into 0, which would hash differently.
    Vec2::new(wrap_degrees(steps.x / LOOK_STEPS), steps.y / LOOK_STEPS) + Vec2::ZERO
}

/// The direction of a look.
pub(crate) fn direction(look: Vec2) -> Vec3 {
    let (sin, cos) = libm::sincosf(look.y.clamp(-PITCH, PITCH).to_radians());
    flank_world::turn(Vec3::new(0.0, sin, -cos), look.x)
}

impl Intent {
    /// Checks one that was read from a file, and so did not pass through the setters.
    pub(crate) fn check_stored(&self) -> Result<(), Invalid> {
        limits::range("movement", self.movement.length(), 0.0..=1.001)?;
        limits::range(
            "view_offset",
            self.view_offset.length(),
            0.0..=VIEW_OFFSET + 0.01,
        )?;
        limits::range("zoom", self.zoom.unwrap_or(1.0), ZOOM)?;
        [(self.look, self.delays), self.sighting()]
            .into_iter()
            .try_for_each(|(look, delay)| {
                limits::range("yaw", look.x, -180.0..=180.0)?;
                limits::range("pitch", look.y, -90.0..=90.0)?;
                limits::range("others_delay", delay.others, 0.0..=1e6)?;
                limits::range("view_delay", delay.own, 0.0..=1.0)
            })
    }

    /// Where it wants to go: `(0, -1)` is where it looks, and `(1, 0)` is to its right.
    pub fn movement(&self) -> Vec2 {
        self.movement
    }

    /// Sets the movement, which is shortened to a length of 1.
    pub fn set_movement(&mut self, movement: impl Into<Vec2>) -> Result<(), Invalid> {
        let movement = finite("movement", movement.into())?.clamp_length_max(1.0);
        self.movement = (movement * MOVEMENT_STEPS).round() / MOVEMENT_STEPS;
        Ok(())
    }

    /// Yaw and pitch in degrees, without recoil.
    pub fn look(&self) -> Vec2 {
        self.look
    }

    /// Which way it looks, without recoil.
    pub fn direction(&self) -> Vec3 {
        direction(self.look)
    }

    /// Sets the look. Yaw wraps, and pitch stops just short of straight up and down.
    pub fn set_look(&mut self, look: impl Into<Vec2>) -> Result<(), Invalid> {
        self.look = quantize_look(finite("look", look.into())?);
        Ok(())
    }

    #[doc(hidden)]
    pub fn turn(&mut self, by: Vec2) {
        self.look = quantize_look(self.look + by);
    }

    /// Looks along a direction of any length. With no length the look stays.
    pub fn look_along(&mut self, direction: Vec3) -> Result<(), Invalid> {
        let flat = libm::hypotf(direction.x, direction.z);
        let yaw = if flat < 1e-6 {
            self.look.x
        } else {
            libm::atan2f(-direction.x, -direction.z).to_degrees()
        };
        let pitch = if direction == Vec3::ZERO {
            self.look.y
        } else {
            libm::atan2f(direction.y, flat).to_degrees()
        };
        self.set_look([yaw, pitch])
    }

    /// Where its camera is, from its eye: to the right, up and back along the view.
    pub fn view_offset(&self) -> Vec3 {
        self.view_offset
    }

    /// Places its camera. Shots still leave the eye, toward what is in the middle of the camera's picture.
    #[doc(hidden)]
    pub fn set_view_offset(&mut self, offset: impl Into<Vec3>) -> Result<(), Invalid> {
        let offset = offset.into();
        limits::range(
            "the length of view_offset",
            offset.length(),
            0.0..=VIEW_OFFSET,
        )?;
        self.view_offset = (offset * MOVEMENT_STEPS).round() / MOVEMENT_STEPS;
        Ok(())
    }

    /// The zoom that it aims with, or `None` from the hip.
    pub fn aim(&self) -> Option<f32> {
        self.zoom
    }

    /// Raises the sights. The zoom is clamped to 1..8.
    pub fn begin_aim(&mut self, zoom: f32) -> Result<(), Invalid> {
        if zoom.is_nan() {
            return Err(Invalid::new("zoom", zoom, "a number"));
        }
        self.zoom = Some(zoom.clamp(*ZOOM.start(), *ZOOM.end()));
        Ok(())
    }

    /// Lowers the sights.
    pub fn end_aim(&mut self) {
        self.zoom = None;
    }

    /// Whether the trigger is held.
    pub fn is_trigger_held(&self) -> bool {
        self.trigger
    }

    /// Presses the trigger and holds it.
    pub fn pull_trigger(&mut self) {
        self.presses.trigger |= !self.trigger;
        self.trigger = true;
    }

    /// Presses the trigger for a player. The first shot goes where they look now, at what they
    /// see now, even if the mouse moves on before the tick.
    #[doc(hidden)]
    pub fn pull_trigger_as_seen(&mut self) {
        if !self.trigger && !self.presses.trigger {
            self.presses.sighting = Some((self.look, self.delays));
        }
        self.pull_trigger();
    }

    /// Lets go of the trigger.
    pub fn release_trigger(&mut self) {
        self.trigger = false;
    }

    pub(crate) fn sighting(&self) -> (Vec2, Delays) {
        self.presses.sighting.unwrap_or((self.look, self.delays))
    }

    /// How far its player's picture trails the latest tick.
    #[doc(hidden)]
    pub fn delays(&self) -> Delays {
        self.delays
    }

    /// Says how far the player's picture trails the latest tick, from 0 to 1 tick. Shots are traced
    /// against actors as they were drawn.
    #[doc(hidden)]
    pub fn set_view_delay(&mut self, ticks: f32) -> Result<(), Invalid> {
        limits::range("view_delay", ticks, 0.0..=1.0)?;
        self.delays.own = (ticks * 256.0).round() / 256.0;
        Ok(())
    }

    /// Says how many ticks ago the other actors were where a distant player sees them. Shots are traced
    /// against that, as far back as [`Settings::rewind_seconds`](crate::Settings::rewind_seconds) allows.
    /// The level is not rewound. With 0, the view delay counts for the others too.
    #[doc(hidden)]
    pub fn set_others_delay(&mut self, ticks: f32) -> Result<(), Invalid> {
        limits::range("others_delay", ticks, 0.0..=1e6)?;
        (self.delays.others, self.delays.span) = ((ticks * 256.0).round() / 256.0, [0; 2]);
        Ok(())
    }

    /// Jumps. A crouched or prone actor stands up instead.
    pub fn jump(&mut self) {
        self.presses.jump = true;
    }

    /// Whether a jump is asked for in the coming tick.
    pub fn is_jump_pressed(&self) -> bool {
        self.presses.jump
    }

    /// Takes back the request to jump, for a component that answers it in a way of its own.
    pub fn cancel_jump(&mut self) {
        self.presses.jump = false;
    }

    /// The stance that is asked for in the coming tick.
    pub fn requested_stance(&self) -> Option<Stance> {
        self.presses.stance
    }

    /// Takes back that request.
    pub fn cancel_stance(&mut self) {
        self.presses.stance = None;
    }

    /// Whether the trigger has gone down since the last tick, even if it is up again.
    pub fn was_trigger_pulled(&self) -> bool {
        self.presses.trigger
    }

    /// Reloads the equipped weapon.
    pub fn reload(&mut self) {
        self.presses.reload = true;
    }

    /// Presses a control for the hands. Of two in one tick, the later counts.
    pub fn act(&mut self, act: crate::Act) {
        self.presses.act = Some(act);
    }

    /// Changes stance.
    pub fn request_stance(&mut self, stance: Stance) {
        self.presses.stance = Some(stance);
    }

    /// Snaps to the nearest cover, or with `false` steps out of it.
    #[doc(hidden)]
    pub fn request_cover(&mut self, enters: bool) {
        self.presses.cover = Some(enters);
    }

    /// Snaps to the nearest cover.
    pub fn enter_cover(&mut self) {
        self.presses.cover = Some(true);
    }

    /// Steps out of cover.
    pub fn leave_cover(&mut self) {
        self.presses.cover = Some(false);
    }

    /// Draws the weapon at this index of [`ActorDefinition::weapons`](crate::ActorDefinition::weapons).
    pub fn equip(&mut self, slot: usize) {
        self.presses.equip = Some(u8::try_from(slot).unwrap_or(u8::MAX));
    }

    /// The slot that the next tick will draw, if any.
    #[doc(hidden)]
    pub fn requested_weapon(&self) -> Option<usize> {
        self.presses.equip.map(usize::from)
    }

    /// Uses the ability at this index of [`ActorDefinition::abilities`](crate::ActorDefinition::abilities).
    pub fn activate(&mut self, index: usize) -> Result<(), Invalid> {
        limits::count("the index of an ability", index, 0..=limits::LIST - 1)?;
        self.presses.abilities |= 1 << index;
        Ok(())
    }
}
