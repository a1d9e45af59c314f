//! Taking cover, sliding along it and leaning out of it.

mod anchor;
mod generate;

pub use anchor::{Anchor, AnchorId, Anchors, CoverHeight, CoverSpot, best_cover};
pub use generate::generate_anchors;

use flank_core::{Gate, Invalid, Key, Refusal, TickRate, Timer, Validate, check_fields};
use flank_world::{Level, Ray, turn};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::action::{COVER, LEAN, refusal::*};
use anchor::KNEE;

/// A leaning eye stays this far from walls, in metres.
const HEAD_ROOM: f32 = 0.16;
/// How long an actor pushes against the end of an anchor before it scoots to a linked one.
const SCOOT_DELAY: f32 = 0.3;

/// A side to lean to, as an actor who faces the wall sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Lean {
    /// Upright.
    #[default]
    None,
    /// To the left.
    Left,
    /// To the right.
    Right,
}

impl Lean {
    fn sign(self) -> f32 {
        [0.0, -1.0, 1.0][self as usize]
    }
}

/// Tuning, shared by every actor that uses it. Lengths are in metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CoverDefinition {
    /// How far away an anchor can be entered from.
    pub snap_radius: f32,
    /// The speed into cover, and from one anchor to the next.
    pub snap_speed: f32,
    /// The speed along an anchor.
    pub slide_speed: f32,
    /// How far a lean moves the eye sideways.
    pub peek_distance: f32,
    /// How far a lean moves the eye away from the wall.
    pub peek_clearance: f32,
    /// The time to lean all the way.
    pub lean_seconds: f32,
    /// Whether the actor can lean when it is not in cover.
    pub lean_anywhere: bool,
}

impl Default for CoverDefinition {
    fn default() -> Self {
        Self {
            snap_radius: 1.5,
            snap_speed: 6.0,
            slide_speed: 2.5,
            peek_distance: 0.5,
            peek_clearance: 0.15,
            lean_seconds: 0.15,
            lean_anywhere: false,
        }
    }
}

impl Validate for CoverDefinition {
    fn validate(&self) -> Result<(), Invalid> {
        check_fields!(self, 0.0..=20.0 => snap_radius, slide_speed, lean_seconds);
        check_fields!(self, 0.1..=50.0 => snap_speed);
        check_fields!(self, 0.0..=2.0 => peek_distance, peek_clearance);
        Ok(())
    }
}

/// An actor and what is around it, as cover needs to know them.
#[derive(Clone, Copy)]
pub struct CoverScene<'a> {
    /// The actor's tuning.
    pub definition: &'a CoverDefinition,
    /// Every anchor.
    pub anchors: &'a Anchors,
    /// The level.
    pub level: &'a Level,
    /// The layers that stop movement.
    pub mask: u32,
    /// The actor's position.
    pub feet: Vec3,
    /// The actor's radius.
    pub radius: f32,
    /// The height of its eye above its feet.
    pub eye_height: f32,
    /// Where it looks, in degrees to the left of -Z.
    pub yaw: f32,
}

impl<'a> CoverScene<'a> {
    /// The nearest of these anchors that a straight walk reaches, and the length of that walk.
    fn nearest(
        &self,
        anchors: impl Iterator<Item = (&'a Key, &'a Anchor)>,
    ) -> Option<(Place, f32)> {
        let reachable = anchors.filter_map(|(key, anchor)| {
            let standoff = anchor.standoff(self.radius, self.level, self.mask);
            let place = anchor.nearest(self.feet) + anchor.normal() * standoff;
            let knee = Vec3::Y * KNEE;
            let is_open = (place.y - self.feet.y).abs() < 0.75
                && self
                    .level
                    .is_line_clear(self.feet + knee, place + knee, self.mask);
            is_open.then(|| (key, standoff, anchor.nearest(self.feet).distance(self.feet)))
        });
        let (key, standoff, distance) = reachable.min_by(|a, b| a.2.total_cmp(&b.2))?;
        let arrival = Timer::new(distance / self.definition.snap_speed + 0.3);
        Some((
            Place {
                anchor: key.clone(),
                standoff,
                arrival,
                pushed: 0.0,
            },
            distance,
        ))
    }

    fn within_reach(&self) -> Option<Place> {
        let all = self.anchors.iter().map(|(_, key, anchor)| (key, anchor));
        let near = all.filter(|(_, anchor)| {
            anchor.nearest(self.feet).distance(self.feet) <= self.definition.snap_radius
        });
        self.nearest(near).map(|(place, _)| place)
    }

    /// Whether an anchor is within reach.
    pub fn can_enter(&self) -> bool {
        self.within_reach().is_some()
    }

    /// As much of a lean as the walls leave room for.
    fn clip(&self, lean: Vec3) -> Vec3 {
        let Some(direction) = lean.try_normalize() else {
            return Vec3::ZERO;
        };
        let ray = Ray::new(self.feet + Vec3::Y * self.eye_height, direction);
        // Met at a slant, a wall is nearer to the head than the ray says.
        let room = |hit: flank_world::LevelHit| {
            hit.distance - HEAD_ROOM / (-hit.normal.dot(direction)).max(0.25)
        };
        let hit = self
            .level
            .cast(&ray, lean.length() + 4.0 * HEAD_ROOM, self.mask);
        hit.map_or(lean, |hit| direction * room(hit).clamp(0.0, lean.length()))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Place {
    anchor: Key,
    standoff: f32,
    /// An actor who is still not at the anchor when this runs out was blocked, and gives up.
    arrival: Timer,
    /// How long it has pushed against an end.
    pushed: f32,
}

/// What a save, a snapshot or a rollback holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cover {
    place: Option<Place>,
    side: Lean,
    amount: f32,
    offset: Vec3,
}

impl Cover {
    /// Shows how another machine has the actor leaning.
    pub fn mimic_lean(&mut self, side: Lean, amount: f32, offset: Vec3) {
        (self.side, self.amount, self.offset) = (side, amount, offset);
    }

    /// Shows which anchor another machine has the actor at.
    pub fn mimic_anchor(&mut self, anchor: Option<Key>) {
        self.place = anchor.map(|anchor| Place {
            anchor,
            standoff: 0.0,
            arrival: Timer::default(),
            pushed: 0.0,
        });
    }

    /// The key of the anchor that the actor is at.
    #[inline]
    pub fn anchor_key(&self) -> Option<&Key> {
        self.place.as_ref().map(|place| &place.anchor)
    }

    /// The anchor that the actor is at.
    #[inline]
    pub fn anchor<'a>(&self, anchors: &'a Anchors) -> Option<&'a Anchor> {
        anchors.get(anchors.id(self.anchor_key()?)?)
    }

    /// The side that it leans to.
    #[inline]
    pub fn side(&self) -> Lean {
        self.side
    }

    /// How far it leans, from -1 on the left to 1 on the right.
    #[inline]
    pub fn amount(&self) -> f32 {
        self.amount
    }

    /// How far the lean has moved its eye, in the world.
    #[inline]
    pub fn offset(&self) -> Vec3 {
        self.offset
    }

    /// Snaps to the nearest anchor that is within reach.
    pub fn enter(&mut self, scene: &CoverScene, gate: &mut Gate) -> Result<(), Refusal> {
        if self.place.is_none() {
            gate.sustain(&COVER)?;
            let place = scene.within_reach().ok_or(NO_COVER)?;
            gate.begin(&COVER)?;
            self.place = Some(place);
        }
        Ok(())
    }

    /// Steps out of cover.
    pub fn leave(&mut self) {
        self.place = None;
    }

    /// The velocity that takes the actor to its place, or `None` if it is not in cover.
    /// `wish` is where it wants to go, as x and z, and at most 1 long.
    pub fn steer(&mut self, wish: Vec2, scene: &CoverScene, rate: TickRate) -> Option<Vec2> {
        let anchor = self.anchor(scene.anchors);
        let velocity = anchor.zip(self.place.as_mut()).and_then(|(anchor, place)| {
            let right = anchor.right();
            let normal = anchor.normal();
            let definition = scene.definition;
            let out = normal * place.standoff;
            let away = anchor.nearest(scene.feet) + out - scene.feet;
            place.arrival.step(rate);
            let is_lost = away.xz().length() > 0.6 || away.y.abs() > 1.0;
            if wish.dot(normal.xz()) > 0.75 || (is_lost && !place.arrival.is_running()) {
                return None;
            }
            let push = wish.dot(right.xz());
            let target = anchor
                .nearest(scene.feet + right * (push * definition.slide_speed * rate.dt()))
                + out;
            let at_end = push.signum() * (scene.feet - anchor.position).dot(right)
                >= anchor.width * 0.5 - 0.01;
            place.pushed = if at_end && push.abs() > 0.5 && self.side == Lean::None {
                place.pushed + rate.dt()
            } else {
                0.0
            };
            if place.pushed >= SCOOT_DELAY {
                place.pushed = 0.0;
                let linked = scene
                    .anchors
                    .iter()
                    .map(|(_, key, other)| (key, other))
                    .filter(|(key, other)| {
                        let lies_ahead = (other.position - scene.feet).dot(right) * push > 0.0;
                        lies_ahead
                            && (anchor.links.contains(key) || other.links.contains(&place.anchor))
                    });
                if let Some((next, _)) = scene.nearest(linked) {
                    *place = next;
                }
            }
            Some(
                ((target - scene.feet).xz() / rate.dt())
                    .clamp_length_max(definition.snap_speed.max(definition.slide_speed)),
            )
        });
        if velocity.is_none() {
            self.leave();
        }
        velocity
    }

    /// Where a full lean to `side` would move the eye, walls aside.
    fn reach(&self, side: Lean, scene: &CoverScene) -> Option<Vec3> {
        let definition = scene.definition;
        let sideways = side.sign() * definition.peek_distance;
        match self.anchor(scene.anchors) {
            _ if side == Lean::None => Some(Vec3::ZERO),
            Some(anchor) => anchor
                .allows(side)
                .then(|| anchor.right() * sideways + anchor.normal() * definition.peek_clearance),
            None => definition
                .lean_anywhere
                .then(|| turn(Vec3::X, scene.yaw) * sideways),
        }
    }

    /// The point on the floor under the eye, once the lean is complete.
    pub fn peek_position(&self, scene: &CoverScene) -> Vec3 {
        scene.feet + scene.clip(self.reach(self.side, scene).unwrap_or_default())
    }

    fn choose_side(
        &mut self,
        wanted: Lean,
        scene: &CoverScene,
        gate: &mut Gate,
    ) -> Result<(), Refusal> {
        if self.side != Lean::None
            && (self.reach(self.side, scene).is_none() || gate.sustain(&LEAN).is_err())
        {
            self.side = Lean::None;
        }
        if wanted != self.side && wanted != Lean::None {
            gate.sustain(&LEAN)?;
            let reach = self.reach(wanted, scene).ok_or(LEAN_BLOCKED)?;
            if scene.clip(reach).length() < reach.length() * 0.1 {
                return Err(LEAN_BLOCKED);
            }
            gate.begin(&LEAN)?;
        }
        self.side = wanted;
        Ok(())
    }

    /// Advances the lean one tick, after the actor has moved.
    pub fn lean(
        &mut self,
        wanted: Lean,
        scene: &CoverScene,
        gate: &mut Gate,
        rate: TickRate,
    ) -> Result<(), Refusal> {
        let outcome = self.choose_side(wanted, scene, gate);
        let definition = scene.definition;
        let pace = rate.dt() / definition.lean_seconds.max(1e-6) + 1e-6;
        let full = libm::hypotf(definition.peek_distance, definition.peek_clearance).max(0.1);
        let target = self.reach(self.side, scene).unwrap_or_default();
        self.offset = scene.clip(self.offset.move_towards(target, full * pace));
        self.amount += (self.side.sign() - self.amount).clamp(-pace, pace);
        outcome
    }
}
