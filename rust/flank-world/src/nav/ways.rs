//! The questions that a walker asks of a level.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::corners::{CELLS_A_UNIT, Walk};
use super::nearest::stop_at;
use super::place::{Place, Vicinity};
use super::search::{Outcome, Search};
use super::trace::Care;
use super::{Agent, Doorway, LiftState, Mesh, Path, SIDE, View, corners, search};
use crate::Bounds;
use crate::Ray;

/// The work of finding a path's two ends.
const OVERHEAD: u32 = 10;
/// The work of closing the floors around a spot that is avoided.
const AVOIDING: u32 = 400;
/// The radius of such a spot, in cells.
const AVOIDED: f32 = 1.3;

/// Working memory. A copy starts without it.
#[derive(Default)]
pub(super) struct Buffers {
    nodes: search::Memory,
    cells: corners::Memory,
}

impl Clone for Buffers {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// What a search is content with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Only the goal.
    Goal,
    /// The nearest place that can be reached, if the goal cannot.
    Nearest,
}

/// The level, as one walker can cross it.
pub struct Ways<'a> {
    pub(super) view: View<'a>,
    pub(super) agent: Agent,
    pub(super) buffers: &'a mut Buffers,
    pub(super) doorways: &'a mut [Doorway],
    pub(super) lifts: &'a [LiftState],
}

impl<'a> Ways<'a> {
    /// Who it is for.
    pub fn agent(&self) -> Agent {
        self.agent
    }

    /// Whether there is a way from one point to another.
    pub fn connects(&mut self, from: Vec3, to: Vec3) -> bool {
        let mut path = Path::default();
        self.find(from, to, Reach::Goal, &[], &mut path);
        !path.is_partial
    }

    /// Finds a path that keeps off some spots. It has no corners if there is none. Returns the work that
    /// it took, which depends only on the level, in units of about a tenth of a microsecond.
    pub fn find(
        &mut self,
        from: Vec3,
        to: Vec3,
        reach: Reach,
        avoided: &[Vec3],
        path: &mut Path,
    ) -> u32 {
        path.corners.clear();
        path.passages.clear();
        path.is_partial = true;
        let Some(start) = self.view.locate(from, true) else {
            return OVERHEAD;
        };
        let closed = (!avoided.is_empty()).then(|| self.closed_at(avoided, &start.0));
        let view = View {
            mesh: closed.as_ref().unwrap_or(self.view.mesh),
            ..self.view
        };
        let start = (view.place(start.0.id()), start.1);
        let goal = view.locate(to, false);
        let mut cells = 0;
        let mut work = OVERHEAD + AVOIDING * avoided.len() as u32;
        if let Some(goal) = goal.filter(|goal| {
            start.0.floor.going.factor() == 1.0 && view.sees(&start, goal, &mut cells)
        }) {
            path.corners.push(goal.1);
            path.is_partial = false;
            return work + cells / CELLS_A_UNIT;
        }
        work += cells / CELLS_A_UNIT;
        self.buffers
            .nodes
            .cut_off
            .iter_mut()
            .for_each(|nodes| nodes.clear());
        let mut search = Search {
            view,
            is_agile: self.agent.is_agile,
            avoided,
            memory: &mut self.buffers.nodes,
            work,
        };
        let outcome = goal.map_or(Outcome::GoalShutIn, |goal| {
            search.route(stop_at(&start), stop_at(&goal))
        });
        let found = match (outcome, goal) {
            (Outcome::Found(hops), Some(goal)) => {
                path.is_partial = false;
                Some((hops, goal))
            }
            _ if reach == Reach::Goal => None,
            (outcome, _) => search.nearest_reachable(stop_at(&start), to, outcome),
        };
        let work = search.work;
        work + found.map_or(0, |(hops, end)| {
            Walk::follow(view, &hops, [start, end], &mut self.buffers.cells, path)
        })
    }

    /// A copy of the mesh in which the floors around some spots are forbidden, all but the walker's own.
    fn closed_at(&self, spots: &[Vec3], own: &Place) -> Mesh {
        let mut mesh = self.view.mesh.clone();
        let size = self.view.mesh.size;
        let radius = AVOIDED * size.cell();
        let corners = |spot: &Vec3| {
            [-1.0, 1.0]
                .map(|side| super::tile_of(size.cell_of(*spot + side * (radius + size.cell()))))
        };
        spots.iter().for_each(|spot| mesh.forget(corners(spot)));
        for [first, last] in spots.iter().map(corners) {
            for at in [first, first.with_x(last.x), first.with_y(last.y), last] {
                mesh.tiles.get(at, || {
                    self.view
                        .tile(at)
                        .retuned(size.cell(), |cell, offset, height, going| {
                            let point = size.middle_of(at * SIDE + cell) + offset * size.cell();
                            let is_near = |spot: &Vec3| {
                                spot.xz().distance(point) <= radius
                                    && (spot.y - height).abs() < size.standing * 0.6
                            };
                            going.is_forbidden |=
                                at * SIDE + cell != own.cell && spots.iter().any(is_near);
                        })
                });
            }
        }
        mesh
    }

    /// The spot to avoid for one who has made no headway in a direction.
    pub fn spot_ahead(&self, feet: Vec3, heading: Vec3) -> Vec3 {
        feet + heading * (self.view.mesh.size.cell() * AVOIDED)
    }

    /// The closest place to stand: within `reach` to the side, a metre above and `drop` below.
    pub fn nearest(&self, point: Vec3, reach: f32, drop: f32) -> Option<Vec3> {
        let vicinity = Vicinity {
            aside: reach,
            below: drop,
            takes_forbidden: false,
        };
        self.view.nearest(point, vicinity).map(|(_, spot)| spot)
    }

    /// The floor of one who stands at a point, or just off the mesh.
    #[inline]
    fn footing(&self, feet: Vec3) -> Option<Place<'a>> {
        let size = &self.view.mesh.size;
        let vicinity = Vicinity {
            aside: size.cell(),
            below: size.step + size.cell(),
            takes_forbidden: true,
        };
        (self.view.under(feet)).or_else(|| Some(self.view.nearest(feet, vicinity)?.0))
    }

    /// The height at which a straight walk ends, unless it meets a wall, a brink or costlier ground.
    pub fn walk_straight(&self, from: Vec3, to: Vec3) -> Option<f32> {
        let start = self.footing(from)?;
        let end = self.view.mesh.size.cell_of(to);
        let care = Care::Strict(start.floor.going.cost);
        Some(
            self.view
                .trace(start, from, to, end, care, &mut 0)?
                .floor
                .height,
        )
    }

    /// Whether one can walk from a place to another in a straight line.
    pub fn is_straight(&self, from: Vec3, to: Vec3) -> bool {
        let tolerance = self.view.mesh.size.standing * 0.55;
        (self.walk_straight(from, to)).is_some_and(|height| (height - to.y).abs() < tolerance)
    }

    /// Where a short step ends for one who keeps to the mesh, and slides along its edges.
    #[inline]
    pub fn slide(&self, from: Vec3, step: Vec2) -> Vec3 {
        self.footing(from)
            .map_or(from, |start| self.view.slide(start, from, step))
    }

    /// Whether a straight walk meets a wall, a hole or forbidden ground. From off the mesh that is not known.
    pub fn is_cut(&self, from: Vec3, to: Vec3) -> bool {
        let end = self.view.mesh.size.cell_of(to);
        let walk = |start| (self.view).trace(start, from, to, end, Care::Careless, &mut 0);
        self.footing(from)
            .is_some_and(|start| walk(start).is_none())
    }

    /// Whether a link leads to a point by a leap.
    pub fn has_leap_to(&self, point: Vec3) -> bool {
        self.view.links().has_leap_to(point)
    }

    /// Whether one who ran past a point would fall, with no wall to stop him.
    pub fn is_brink(&self, point: Vec3, heading: Vec3) -> bool {
        let size = &self.view.mesh.size;
        let view = &self.view;
        let knee = point + Vec3::Y * (size.step + 0.05);
        let beyond = size.radius * 2.5;
        let is_clear = |from, along, reach| {
            (view
                .level
                .cast(&Ray::new(from, along), reach, view.features.mask))
            .is_none()
        };
        view.under(point + heading * beyond).is_none()
            && is_clear(knee, heading, beyond)
            && is_clear(knee + heading * beyond, Vec3::NEG_Y, size.step * 2.0 + 0.05)
    }

    /// Whether a walker must crouch where he is, or within his next few steps.
    pub fn is_low(&self, feet: Vec3, heading: Vec3) -> bool {
        let ahead =
            [0.0, 1.0, 2.0].map(|cells| feet + heading * (cells * self.view.mesh.size.cell()));
        self.agent.is_agile
            && ahead.into_iter().any(|at| {
                self.view
                    .under(at)
                    .is_some_and(|place| place.floor.going.is_low)
            })
    }

    /// A lift, by the digest of its key.
    pub fn lift(&self, lift: u64) -> Option<LiftState> {
        self.lifts.iter().find(|state| state.mover == lift).copied()
    }

    /// Whether a lift can be stepped on and off at both of its ends.
    pub fn has_landings(&self, lift: u64) -> bool {
        self.view.links().arrivals(lift, true).next().is_some()
    }

    /// The nearest place beside a lift at one of its ends, and the places on its deck for a ride to there.
    pub fn landing(&self, lift: u64, at_far_end: bool, feet: Vec3) -> Option<(Vec3, [Vec3; 2])> {
        let arrivals = self.view.links().arrivals(lift, at_far_end);
        arrivals.min_by_key(|(landing, _)| landing.distance(feet).to_bits())
    }

    /// Asks the doors near a walker to open, and says whether one of them is still in the way of the next step.
    pub fn knock(&mut self, feet: Vec3, heading: Vec3) -> bool {
        let radius = self.agent.radius();
        let height = self.agent.height();
        let body = |ahead: f32, aside: f32| {
            let middle = feet + heading * (radius + ahead) + Vec3::Y * (height * 0.55);
            Bounds::around(
                middle,
                Vec3::new(radius + aside, height * 0.28, radius + aside),
            )
        };
        let ahead = body(0.45, 0.35);
        let next = body(0.25, 0.15);
        let mut must_wait = false;
        for doorway in self
            .doorways
            .iter_mut()
            .filter(|doorway| doorway.bounds.overlaps(&ahead))
        {
            doorway.is_wanted = true;
            must_wait |= !doorway.is_open && doorway.bounds.overlaps(&next);
        }
        must_wait
    }
}
