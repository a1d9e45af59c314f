//! Smoke and gas, and the space that they fill.

mod lattice;
pub(crate) mod step;

use flank_core::{Invalid, Key, limits};
use flank_sim::Support;
use flank_world::{Level, check_point};
use glam::{IVec3, Vec3};
use lattice::{Lattice, MOST_POINTS, neighbours};
use serde::{Deserialize, Serialize};

/// A line may touch a surface at its ends. The flood's lines go this much further, so that a point
/// which lies in a sheet is not reached from one side and then left by the other.
const OVERSHOOT: f32 = 0.004;

/// Smoke, which blocks sight, or gas, which puts to sleep. It fills the space that it can reach within a ball.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cloud {
    /// Its middle.
    pub position: Vec3,
    /// Its size.
    pub radius: f32,
    /// When it is gone.
    pub until: u64,
    /// Set for gas: how long it knocks out, where 0 is for good.
    pub knockout_seconds: Option<f32>,
    /// Who released it.
    pub source: Option<Key>,
    /// The layers that held it in when it last spread.
    #[serde(default)]
    mask: u32,
    /// A bit for each point of its lattice that it has reached. It stays behind a door that shuts.
    #[serde(default)]
    filled: Vec<u8>,
    /// Ties its middle to the floor under it.
    #[doc(hidden)]
    #[serde(default)]
    pub support: Option<Support>,
}

impl Cloud {
    /// One that has yet to spread.
    #[doc(hidden)]
    pub fn new(
        position: Vec3,
        radius: f32,
        until: u64,
        knockout_seconds: Option<f32>,
        source: Option<Key>,
    ) -> Self {
        Self {
            position,
            radius,
            until,
            knockout_seconds,
            source,
            mask: 0,
            filled: Vec::new(),
            support: None,
        }
    }

    pub(crate) fn check_stored(&self) -> Result<(), Invalid> {
        let bytes = MOST_POINTS.div_ceil(8);
        limits::count(
            "the size of a cloud's lattice",
            self.filled.len(),
            0..=bytes,
        )?;
        limits::range("radius", self.radius, 0.0..=f32::MAX)?;
        self.support.iter().try_for_each(Support::check_stored)?;
        check_point("position", self.position)
    }

    /// Where it was released, if its floor has since carried it away.
    #[doc(hidden)]
    pub fn origin(&self) -> Option<Vec3> {
        let origin = self.support.as_ref()?.pose.position;
        (origin != self.position).then_some(origin)
    }

    fn lattice(&self) -> Lattice {
        Lattice::around(self.position, self.radius)
    }

    #[inline]
    fn has(&self, lattice: &Lattice, node: IVec3) -> bool {
        let bit = |index: usize| Some(self.filled.get(index / 8)? >> (index % 8) & 1);
        lattice.index(node).and_then(bit) == Some(1)
    }

    /// Takes in all the space that is open to it now. `stack` is working memory.
    #[doc(hidden)]
    pub fn spread(&mut self, level: &Level, mask: u32, stack: &mut Vec<IVec3>) {
        let lattice = self.lattice();
        self.mask = mask;
        // What it had filled elsewhere says nothing of the walls here.
        if self.origin().is_some() {
            self.filled.clear();
        }
        self.filled.resize(lattice.point_count().div_ceil(8), 0);
        stack.clear();
        for node in lattice.nodes() {
            // A straight line from the middle finds gaps that are narrower than the lattice.
            let is_in_view = || {
                let to = lattice.position(node);
                let beyond = to + (to - self.position).normalize_or_zero() * OVERSHOOT;
                level.is_line_clear(self.position, beyond, mask)
            };
            if self.has(&lattice, node) || is_in_view() {
                self.fill(&lattice, node);
                stack.push(node);
            }
        }
        while let Some(node) = stack.pop() {
            for next in neighbours(node) {
                let is_open = || {
                    let margin = (next - node).as_vec3() * OVERSHOOT;
                    let from = lattice.position(node);
                    let to = lattice.position(next);
                    level.is_line_clear(from - margin, to + margin, mask)
                };
                if lattice.index(next).is_some() && !self.has(&lattice, next) && is_open() {
                    self.fill(&lattice, next);
                    stack.push(next);
                }
            }
        }
    }

    fn fill(&mut self, lattice: &Lattice, node: IVec3) {
        if let Some(index) = lattice.index(node) {
            self.filled[index / 8] |= 1 << (index % 8);
        }
    }

    /// Whether a place is in it.
    #[doc(hidden)]
    pub fn fills(&self, level: &Level, place: Vec3) -> bool {
        place.distance_squared(self.position) <= self.radius * self.radius
            && (self.has_spread_to(level, place)
                || level.is_line_clear(self.position, place, self.mask))
    }

    /// Whether it has reached a point of the lattice next to a place, with nothing between the two.
    fn has_spread_to(&self, level: &Level, place: Vec3) -> bool {
        let lattice = self.lattice();
        lattice.corners(place).any(|node| {
            self.has(&lattice, node)
                && level.is_line_clear(lattice.position(node), place, self.mask)
        })
    }

    /// The point of a line that is nearest to its middle.
    #[inline]
    fn nearest(&self, from: Vec3, to: Vec3) -> Vec3 {
        let line = to - from;
        let share = (self.position - from).dot(line) / line.length_squared().max(1e-9);
        from + line * share.clamp(0.0, 1.0)
    }

    /// Whether it would hide one end of a line from the other in the open, where it fills its whole ball.
    #[inline]
    pub fn blocks(&self, from: Vec3, to: Vec3) -> bool {
        self.knockout_seconds.is_none()
            && self.nearest(from, to).distance_squared(self.position) < self.radius * self.radius
    }

    /// Whether a line passes through smoke.
    #[inline]
    pub(crate) fn hides(&self, level: &Level, from: Vec3, to: Vec3) -> bool {
        self.blocks(from, to) && self.lies_across(level, from, to)
    }

    /// A line can pass through glass, so one point of it does not answer for the others.
    fn lies_across(&self, level: &Level, from: Vec3, to: Vec3) -> bool {
        let nearest = self.nearest(from, to);
        let stride = self.lattice().spacing;
        let meets_toward = |end: Vec3| {
            let strides = (nearest.distance(end) / stride).ceil() as u32;
            (1..=strides)
                .map(|count| nearest.move_towards(end, count as f32 * stride))
                .take_while(|place| place.distance(self.position) < self.radius)
                .any(|place| self.has_spread_to(level, place))
        };
        self.fills(level, nearest) || meets_toward(from) || meets_toward(to)
    }

    /// Points within it, for drawing it. They keep away from its rim and from walls, where it has room for that.
    #[doc(hidden)]
    pub fn inner_points(&self) -> Vec<Vec3> {
        let lattice = self.lattice();
        let filled = || lattice.nodes().filter(|node| self.has(&lattice, *node));
        let with_margin = |margin: i32| -> Vec<Vec3> {
            let is_inner = |node: &IVec3| {
                [IVec3::X, IVec3::Z].into_iter().all(|axis| {
                    (-margin..=margin).all(|step| self.has(&lattice, *node + axis * step))
                })
            };
            let inner = filled().filter(is_inner);
            inner.map(|node| lattice.position(node)).collect()
        };
        let enough = filled().count() / 8;
        let mut choices = [2, 1, 0].into_iter().map(with_margin);
        choices
            .find(|points| points.len() > enough)
            .unwrap_or_default()
    }
}
