//! Finds cover from a threat: at an anchor if one serves, and else behind whatever the level has.

use flank_ai::Paths;
use flank_combat::Lean;
use flank_sim::{Actor, ActorId, Kernel};
use flank_world::{Ray, Stance, turn};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::roster;

/// The places that one search tries. Each turns by the golden angle from the last, which spreads them evenly.
const PLACES: u8 = 20;
const GOLDEN_ANGLE: f32 = 137.5;
/// The work of one search, in the units of a search for a path.
const WORK: u32 = 300;
/// The share of its crouched height that cover must hide.
const HIDDEN_SHARE: f32 = 0.75;
/// How far from a place it looks for something to get behind, and the room that it leaves there, in metres.
const LANE: f32 = 6.0;
const STANDOFF: f32 = 0.2;
/// The steps aside that it tries, to see round high cover.
const STEPS_OUT: [f32; 4] = [0.9, 1.5, 2.2, 3.0];
/// Two fighters keep this far apart.
const ELBOW_ROOM: f32 = 1.3;
/// The metres of walking that it would sooner do than take a place that it cannot fire from, or has no straight way to.
const BLIND_COST: f32 = 8.0;
const DETOUR_COST: f32 = 4.0;
/// No cover is taken nearer than this to the threat.
const NEAREST_THREAT: f32 = 3.0;
/// The heights of the eye and the chest of someone whom it does not see.
pub(crate) const THREAT_EYE: f32 = 1.6;
pub(crate) const THREAT_CHEST: f32 = 1.2;

/// How one fires from cover.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Opening {
    /// There is no way to.
    None,
    /// Over it, by standing up.
    Over,
    /// Round it, from an anchor.
    Lean(Lean),
    /// From a place beside it.
    StepTo(Vec3),
}

/// A place in cover.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spot {
    pub hide: Vec3,
    pub opening: Opening,
    /// Whether it hides only one who crouches.
    pub is_low: bool,
    pub is_anchored: bool,
}

impl Spot {
    pub fn firing_place(self) -> Vec3 {
        if let Opening::StepTo(place) = self.opening {
            place
        } else {
            self.hide
        }
    }
}

/// What cover is wanted for.
#[derive(Clone, Copy)]
pub(crate) struct Search {
    pub middle: Vec3,
    pub radius: f32,
    /// The distance from the threat that is best, if any is.
    pub range: Option<f32>,
    pub must_fire: bool,
    /// The circle that it may not leave.
    pub area: Option<(Vec3, f32)>,
    /// Turns the pattern of places, so that a second search tries others.
    pub degrees: f32,
}

/// One fighter, against one threat.
pub(crate) struct Survey<'a> {
    pub sim: &'a Kernel,
    pub id: ActorId,
    pub actor: &'a Actor,
    pub threat: Vec3,
}

pub(crate) fn is_within(area: Option<(Vec3, f32)>, place: Vec3) -> bool {
    area.is_none_or(|(middle, radius)| middle.distance(place) <= radius)
}

impl Survey<'_> {
    fn low_height(&self) -> f32 {
        self.actor
            .definition()
            .body()
            .height(Stance::Crouched.posture())
            * HIDDEN_SHARE
    }

    fn hides(&self, feet: Vec3, height: f32) -> bool {
        let eye = self.threat + Vec3::Y * THREAT_EYE;
        !self
            .sim
            .level
            .is_line_clear(eye, feet + Vec3::Y * height, self.sim.settings.bullet_mask)
    }

    /// Whether a place still hides one who crouches there.
    pub fn protects(&self, feet: Vec3) -> bool {
        self.hides(feet, self.low_height())
    }

    /// Whether one who stands at a place could see the head of an enemy who stands at the threat.
    pub fn can_fire_from(&self, feet: Vec3) -> bool {
        !self.hides(feet, self.actor.definition().body().eye_height(0.0))
    }

    pub fn is_taken(&self, place: Vec3) -> bool {
        roster::allies(self.sim, self.id, self.actor.definition().team).any(|row| {
            row.claim.unwrap_or(row.feet).distance_squared(place) < ELBOW_ROOM * ELBOW_ROOM
        })
    }

    /// Works out how to fire from a place that protects.
    fn examine(&self, hide: Vec3, is_anchored: bool, paths: &Paths) -> Spot {
        let is_low = self.can_fire_from(hide);
        let right = (self.threat - hide)
            .with_y(0.0)
            .normalize_or(Vec3::X)
            .cross(Vec3::Y);
        let lean = || {
            let reach = self
                .actor
                .definition()
                .cover
                .as_ref()
                .filter(|_| is_anchored)?
                .peek_distance;
            let sides = [(Lean::Right, reach), (Lean::Left, -reach)].into_iter();
            sides
                .into_iter()
                .find(|(_, reach)| self.can_fire_from(hide + right * *reach * 0.8))
                .map(|(side, _)| Opening::Lean(side))
        };
        let step = || {
            let mut places = STEPS_OUT.into_iter().flat_map(|step| [step, -step]);
            let place = places.find_map(|step| {
                // It must see from a little short of there too, or its shoulder would be all that is out.
                let place = hide + right * step;
                let is_open = self.can_fire_from(hide + right * (step - 0.25_f32.copysign(step)));
                (is_open && paths.ways.is_straight(hide, place)).then_some(place)
            });
            place.map(Opening::StepTo)
        };
        let opening = is_low.then_some(Opening::Over).or_else(lean).or_else(step);
        Spot {
            hide,
            opening: opening.unwrap_or(Opening::None),
            is_low,
            is_anchored,
        }
    }

    /// The place just behind the first thing between a floor and the threat.
    fn snug_place(&self, floor: Vec3, paths: &Paths) -> Option<Vec3> {
        let from = floor + Vec3::Y * self.low_height();
        let (direction, distance) =
            (self.threat + Vec3::Y * THREAT_EYE - from).normalize_and_length();
        let reach = LANE.min(distance - NEAREST_THREAT);
        let hit = self.sim.level.cast(
            &Ray::new(from, direction),
            reach,
            self.sim.settings.bullet_mask,
        );
        let Some(hit) = hit.filter(|hit| !hit.from_inside) else {
            // Far behind something large is out of sight as well.
            return self.protects(floor).then_some(floor);
        };
        let radius = self.actor.definition().body().radius;
        let behind = floor
            + direction.with_y(0.0) * hit.distance
            + hit.normal.with_y(0.0) * (radius + STANDOFF);
        let place = paths.ways.nearest(behind, radius, 1.0)?;
        let shoulder = direction.with_y(0.0).cross(Vec3::Y) * radius * 0.6;
        let is_wide = self.protects(place + shoulder) && self.protects(place - shoulder);
        is_wide.then_some(place)
    }

    /// `None` if there is none, or the tick has no time left to look.
    pub fn find(&self, search: Search, paths: &mut Paths) -> Option<Spot> {
        if search.radius == 0.0 {
            return None;
        }
        paths.budget.spend(WORK);
        let feet = self.actor.position();
        let is_open = |place: &Vec3| {
            is_within(search.area, *place) && place.distance(self.threat) > NEAREST_THREAT
        };
        let anchor = self.actor.definition().cover.as_ref().and_then(|_| {
            let eye = self.threat + Vec3::Y * THREAT_EYE;
            let reach = feet.distance(search.middle) + search.radius;
            Some(self.sim.best_cover(self.id, eye, reach).ok()??.position)
        });
        let anchor = anchor.filter(|place| {
            is_open(place)
                && place.distance(search.middle) <= search.radius
                && !self.is_taken(*place)
        });
        let serves = |spot: &Spot| !search.must_fire || spot.opening != Opening::None;
        if let Some(spot) = anchor
            .map(|place| self.examine(place, true, paths))
            .filter(serves)
        {
            return Some(spot);
        }
        let mut best: Option<(f32, Spot)> = None;
        for step in (0..PLACES).map(f32::from) {
            let distance = search.radius * (step / f32::from(PLACES)).sqrt();
            let around =
                search.middle + turn(Vec3::X, search.degrees + step * GOLDEN_ANGLE) * distance;
            let floor = paths.ways.nearest(around, 0.5, 1.5);
            let Some(place) = floor
                .and_then(|floor| self.snug_place(floor, paths))
                .filter(is_open)
            else {
                continue;
            };
            let off_range = search
                .range
                .map_or(0.0, |range| (place.distance(self.threat) - range).abs());
            let mut cost = place.distance(search.middle) + off_range * 0.5;
            let is_beaten = |cost: f32| best.is_some_and(|(least, _)| least <= cost);
            if is_beaten(cost)
                || place.distance(search.middle) > search.radius
                || self.is_taken(place)
            {
                continue;
            }
            let spot = self.examine(place, false, paths);
            cost += BLIND_COST * f32::from(spot.opening == Opening::None && search.range.is_some());
            cost += DETOUR_COST * f32::from(!paths.ways.is_straight(feet, place));
            if serves(&spot) && !is_beaten(cost) {
                best = Some((cost, spot));
            }
        }
        best.map(|(_, spot)| spot)
    }
}
