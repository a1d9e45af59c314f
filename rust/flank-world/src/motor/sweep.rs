//! Moves a capsule through gathered geometry, in steps too short to pass through anything.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::MotorDefinition;
use super::contacts::{Contacts, Nearby};
use super::obstacle::{Capsule, Obstacle, Rest, TOUCH};
use super::walls::{PUSHES, Walls};
use crate::BodyId;

/// The longest step, as a share of the radius.
pub(super) const STRIDE: f32 = 0.4;

/// What the capsule stands on.
#[derive(Clone, Copy)]
pub(super) struct Support {
    /// The height of the feet.
    pub feet: f32,
    /// Of the contact that holds the capsule up.
    pub normal: Vec3,
    /// Whether that contact is an edge, so that the height can change abruptly.
    pub on_edge: bool,
    /// The height of the firm ground, from which the next step is measured.
    pub footing: f32,
    pub source: (BodyId, u32),
}

/// The slope limit, in the forms that the tests need.
#[derive(Clone, Copy)]
pub(crate) struct Slope {
    pub cos: f32,
    pub tan: f32,
}

impl Slope {
    #[inline]
    pub fn new(degrees: f32) -> Self {
        // A slope built at exactly the limit is walkable.
        let cos = libm::cosf(degrees.to_radians()) - 1e-4;
        Self {
            cos,
            tan: (1.0 - cos * cos).sqrt() / cos,
        }
    }
}

/// One move in progress. Positions are relative to where the contacts were gathered.
pub(super) struct Sweep<'a> {
    pub contacts: &'a Contacts,
    pub definition: &'a MotorDefinition,
    /// With its feet at zero.
    pub capsule: Capsule,
    pub slope: Slope,
    /// How far the feet can go before the contacts no longer cover them.
    pub reach: Vec3,
    pub feet: Vec3,
    pub velocity: Vec3,
    /// The height of the firm ground. `None` in the air.
    pub footing: Option<f32>,
    pub support: Option<Support>,
    /// Whether the capsule rests on an edge.
    pub on_edge: bool,
    /// The height gained over edges.
    pub stepped: f32,
    pub touched_wall: bool,
    /// Whether it met anything in the air.
    pub collided: bool,
    /// Whether what it met in the air could hold it up.
    pub is_cradled: bool,
    /// The speed of the fall that ended in this move.
    pub landed: Option<f32>,
}

impl Sweep<'_> {
    #[inline]
    fn capsule_at(&self, feet: Vec3) -> Capsule {
        Capsule {
            low: self.capsule.low + feet,
            ..self.capsule
        }
    }

    #[inline]
    fn covers(&self, feet: Vec3) -> bool {
        feet.abs().cmple(self.reach).all()
    }

    /// Whether the capsule can skip to a place. Nothing fits between two free places this close.
    pub fn can_skip_to(&self, feet: Vec3) -> bool {
        feet.length() < 1.8 * self.capsule.radius
            && self
                .contacts
                .deepest(&self.capsule_at(feet))
                .is_none_or(|overlap| overlap.depth < 1e-3)
    }

    /// Whether pushes have thrown the capsule back behind where it was. Among curved
    /// or sloped things they can overshoot, and the capsule would shake.
    fn recoils(&self, step: Vec3, feet: Vec3) -> bool {
        (feet - self.feet).dot(step) < -3.0 * TOUCH * step.length()
    }

    /// Whether the capsule has room where it is. If not, any push is better than none.
    fn is_free(&self) -> bool {
        self.contacts.deepest(&self.capsule_at(self.feet)).is_none()
    }

    /// Finds the ground under `at`, from `lowest` up to a step above `footing` or a slope's `highest`.
    /// A contact whose normal points up less than `least` does not hold.
    #[inline]
    fn support(
        &self,
        at: Vec2,
        footing: f32,
        [lowest, highest]: [f32; 2],
        least: f32,
    ) -> Option<Support> {
        let radius = self.capsule.radius;
        let step = footing + self.definition.step_height + 1e-3;
        let mut top: Option<Rest> = None;
        let mut firm: Option<(Rest, _)> = None;
        for Nearby { obstacle, source } in &self.contacts.nearby {
            let Some(source) = source else { continue };
            let Some(mut rest) = obstacle.rest(at, radius) else {
                continue;
            };
            // A contact that is gentle holds the capsule, whatever it is on: a lip, a sliver, a ridge.
            let is_gentle = rest.normal.y >= self.slope.cos;
            if rest.normal.y < least {
                continue;
            }
            if let Obstacle::Triangle {
                corners: [a, b, c],
                normal,
            } = obstacle
                && normal.y.abs() < self.slope.cos
            {
                // Otherwise a steep triangle is a wall, unless all of it is low enough to be a kerb.
                if !is_gentle && a.y.max(b.y).max(c.y) > step {
                    continue;
                }
                // Where it shares an edge with a floor, the floor is what is stood on.
                rest.centre -= TOUCH * 0.5;
            }
            let feet = rest.centre - radius;
            let walkable = rest.flatness >= self.slope.cos || is_gentle;
            let reachable =
                rest.point.y <= step || (rest.normal.y >= self.slope.cos && feet <= highest);
            // Part of the way up something round, the capsule stops climbing, but must not drop.
            let rides =
                self.on_edge && rest.point.y <= step + radius && feet <= self.feet.y + radius;
            if feet < lowest
                || !(reachable || rides)
                || (!walkable && matches!(obstacle, Obstacle::HalfSpace(_)))
            {
                continue;
            }
            if !reachable {
                rest.flatness = 0.0;
                if feet > self.feet.y {
                    (rest.centre, rest.normal) = (self.feet.y + radius, Vec3::Y);
                }
            }
            if top.is_none_or(|top| rest.centre > top.centre) {
                top = Some(rest);
            }
            // An edge holds the capsule only while it is well under it. Beyond that, something lower must.
            if walkable
                && reachable
                && rest.normal.y >= self.slope.cos.min(0.5)
                && firm.is_none_or(|(firm, _)| rest.centre > firm.centre)
            {
                firm = Some((rest, *source));
            }
        }
        let (top, (firm, source)) = top.zip(firm)?;
        let on_edge = (top.normal.y - top.flatness).abs() > 1e-3 || top.flatness < self.slope.cos;
        Some(Support {
            feet: top.centre - radius,
            normal: top.normal,
            on_edge,
            footing: firm.point.y,
            source,
        })
    }

    /// One step along the ground. Returns false, and changes nothing, if there is no room.
    #[inline]
    pub fn walk(&mut self, step: Vec2, footing: f32) -> bool {
        let climb = step.length() * self.slope.tan + 1e-3;
        let mut lowest = self.feet.y - self.definition.step_height.max(climb) - 0.02;
        let target = self.feet.xz() + step;
        let mut at = target;
        let mut least = f32::MIN;
        let mut presses = false;
        let mut walls = Walls::default();
        for _ in 0..PUSHES {
            let support = self.support(at, footing, [lowest, self.feet.y + climb], least);
            let feet = Vec3::new(
                at.x,
                support.map_or(self.feet.y, |support| support.feet),
                at.y,
            );
            if !self.covers(feet) {
                return false;
            }
            let Some(overlap) = self.contacts.deepest(&self.capsule_at(feet)) else {
                if at != target
                    && self.recoils(Vec3::new(step.x, 0.0, step.y), feet)
                    && self.is_free()
                {
                    return false;
                }
                if support.is_some_and(|new| {
                    new.on_edge || self.on_edge || (new.feet - self.feet.y).abs() > climb
                }) {
                    self.stepped += feet.y - self.feet.y;
                }
                self.velocity = walls.clip(self.velocity.with_y(0.0));
                self.touched_wall |= !walls.normals().is_empty();
                (self.feet, self.support) = (feet, support);
                self.footing = support.map(|support| support.footing);
                self.on_edge = support.is_some_and(|support| support.on_edge);
                return true;
            };
            let ground = support.map_or(Vec3::Y, |support| support.normal);
            // Sliding back over sloped ground lowers the capsule too, which is the way out from
            // under a ceiling. So that push follows how the depth changes along the ground.
            let gradient =
                overlap.normal.xz() - ground.xz() * (overlap.normal.y / ground.y.max(0.3));
            let is_slope = overlap.normal.y > 0.0 && support.is_some();
            let way = if is_slope {
                overlap.normal.xz()
            } else {
                gradient
            }
            .normalize_or_zero();
            let steepness = gradient.dot(way);
            let has_sunk_in =
                feet.y < self.feet.y - climb && overlap.depth > self.capsule.radius * 0.1;
            // One who presses into the slope keeps his hold, or he would fall and climb again for ever.
            let moved = at - self.feet.xz();
            presses |= is_slope && way.dot(moved) < -0.2 * moved.length();
            if is_slope && ((steepness < 0.1 && !presses) || has_sunk_in) {
                // What holds it falls away as fast as the slope does, as a brink does above a steep face.
                // It lets go of that, or it would run along it as on a rail.
                lowest = self.feet.y - climb;
                least = self
                    .slope
                    .cos
                    .max(if has_sunk_in { least } else { ground.y + 0.01 });
                continue;
            }
            // The ground changes on the way back, so a slope first undoes only what went into it.
            let entered = Some(-way.dot(moved)).filter(|it| is_slope && *it > TOUCH);
            if steepness < 0.02 && entered.is_none() {
                return false;
            }
            let normal = Vec3::new(way.x, 0.0, way.y);
            let depth = (overlap.depth / steepness.max(0.02))
                .min(entered.unwrap_or(f32::MAX))
                .min(self.capsule.radius * STRIDE);
            let shift = Vec3::new(at.x - target.x, 0.0, at.y - target.y);
            at = target + walls.push(shift, normal, depth).xz();
            if at.distance(self.feet.xz()) > self.capsule.radius * 0.9 {
                return false;
            }
        }
        false
    }

    /// Leaves the ground where it is, to slide off something that it can no longer stand on.
    /// Returns false, and changes nothing, if there is no room.
    pub fn let_go(&mut self) -> bool {
        let is_free = self.is_free();
        self.footing = self.footing.filter(|_| !is_free);
        is_free
    }

    /// One step through the air. Returns false, and changes nothing, if there is no room.
    pub fn fly(&mut self, step: Vec3) -> bool {
        let climb = step.xz().length() * self.slope.tan + 0.01;
        let target = self.feet + step;
        let mut feet = target;
        let mut walls = Walls::default();
        for _ in 0..PUSHES {
            // With no footing nothing counts as a step, so only a gentle contact catches a fall.
            let falling = |support: &Support| {
                self.velocity.dot(support.normal) <= 0.0 && self.velocity.y <= 0.0
            };
            let highest = self.feet.y.max(feet.y) + climb;
            let support = self
                .support(feet.xz(), f32::MIN, [feet.y - 2e-3, highest], f32::MIN)
                .filter(falling);
            // Once something has pushed it up, sinking to the ground would undo that push.
            let least = if walls.normals().is_empty() {
                f32::MIN
            } else {
                feet.y
            };
            feet.y = support.map_or(feet.y, |support| support.feet.max(least));
            if !self.covers(feet) || feet.distance(self.feet) > self.capsule.radius * 0.9 {
                return false;
            }
            if let Some(overlap) = self.contacts.deepest(&self.capsule_at(feet)) {
                feet = target + walls.push(feet - target, overlap.normal, overlap.depth);
                continue;
            }
            let holds = walls.can_hold(self.slope.cos);
            // Out of a hollow, a steep groove is no more a way up than a steep slope is.
            let scrambles = self.is_cradled && !holds && step.y < 0.0 && feet.y > self.feet.y;
            if support.is_none() && (scrambles || self.recoils(step, feet)) && self.is_free() {
                return false;
            }
            // A gentle groove has friction, like a gentle slope.
            if self.is_cradled
                && holds
                && step.xz() == Vec2::ZERO
                && feet.distance(self.feet) < 0.01
                && support.is_none()
                && self.is_free()
            {
                self.velocity = Vec3::ZERO;
                return true;
            }
            let before = self.velocity;
            self.velocity = walls.clip(before);
            // Sliding never turns speed into height, or a steep slope would be a ramp.
            self.velocity.y = self.velocity.y.min(before.y.max(0.0));
            self.touched_wall |= walls
                .normals()
                .iter()
                .any(|normal| normal.y.abs() < self.slope.cos);
            self.collided |= !walls.normals().is_empty();
            self.is_cradled = holds;
            if let Some(support) = support {
                self.landed = Some(-before.y);
                self.on_edge = support.on_edge;
                self.velocity.y = 0.0;
                (self.footing, self.support) = (Some(support.footing), Some(support));
            }
            self.feet = feet;
            return true;
        }
        false
    }
}
