//! The mesh as shapes to draw, and the gap that keeps two places apart.

use glam::{IVec2, Vec2, Vec3};

use super::place::Place;
use super::tile::{CELLS, DIRECTIONS, Floor, Tile, cell_at};
use super::{Path, Reach, SIDE, Ways, tile_of};
use crate::Ray;

/// What a piece of the mesh is like to walk on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ground {
    /// Nothing slows a walker.
    Plain,
    /// It is in a costly area.
    Costly,
    /// There is room only to crouch.
    Low,
    /// It is in a forbidden area.
    Forbidden,
}

/// What stands between two places that are not connected.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Barrier {
    /// There is no place to stand near the start.
    NoFloorAtStart,
    /// There is no place to stand near the goal.
    NoFloorAtGoal,
    /// A forbidden area.
    Forbidden,
    /// A wall, a locked door or another body.
    Wall,
    /// The other side is this many metres higher.
    Rise(f32),
    /// The other side is this many metres lower.
    Fall(f32),
    /// There is no floor for this many metres.
    Void(f32),
    /// There is an opening, but it is too narrow or too low.
    Tight,
}

/// Why two places are not connected, and where the two sides come closest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gap {
    /// The cause.
    pub barrier: Barrier,
    /// The last place on the start's side.
    pub from: Vec3,
    /// The nearest place to that on the goal's side.
    pub to: Vec3,
}

impl std::fmt::Display for Barrier {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::NoFloorAtStart => write!(formatter, "There is no room to stand at the start."),
            Self::NoFloorAtGoal => write!(formatter, "There is no room to stand at the goal."),
            Self::Forbidden => write!(formatter, "A forbidden area is in the way."),
            Self::Wall => write!(formatter, "A wall or a locked door is in the way."),
            Self::Rise(metres) => write!(
                formatter,
                "A rise of {metres:.2} m is too high or too steep."
            ),
            Self::Fall(metres) => write!(formatter, "A fall of {metres:.2} m is too deep."),
            Self::Void(metres) => write!(formatter, "There is no floor for about {metres:.1} m."),
            Self::Tight => write!(formatter, "The opening is too narrow or too low."),
        }
    }
}

impl Ways<'_> {
    /// Visits the mesh within a radius of a point, as quadrilaterals. A way that is only as wide as the
    /// walker has two pairs of equal corners.
    pub fn outlines(&self, around: Vec3, radius: f32, mut visit: impl FnMut([Vec3; 4], Ground)) {
        let view = self.view;
        let size = self.view.mesh.size;
        let [first, last] =
            [around - radius, around + radius].map(|corner| tile_of(size.cell_of(corner)));
        for at in (first.y..=last.y).flat_map(|z| (first.x..=last.x).map(move |x| IVec2::new(x, z)))
        {
            let tile = view.tile(at);
            // Open ground is drawn in fewer and larger pieces.
            let stride = if matches!(tile, Tile::Open { .. }) {
                4
            } else {
                1
            };
            let cells = (0..CELLS)
                .map(cell_at)
                .filter(|cell| *cell % stride == IVec2::ZERO);
            for place in cells.flat_map(|cell| view.places(tile, at * SIDE + cell)) {
                let along = |from, direction| {
                    (0..stride).try_fold(from, |place: Place, _| view.step(&place, direction))
                };
                let east = along(place, 0);
                let south = along(place, 1);
                let beyond = east
                    .and_then(|east| along(east, 1))
                    .or_else(|| along(south?, 0));
                let corners = match (east, beyond, south) {
                    (Some(east), beyond, Some(south)) => {
                        [place, east, beyond.unwrap_or(south), south]
                    }
                    (Some(side), beyond, None) | (None, beyond, Some(side)) => {
                        [place, side, beyond.unwrap_or(side), place]
                    }
                    (None, _, None) => continue,
                };
                let ground = match place.floor.going {
                    going if going.is_forbidden => Ground::Forbidden,
                    going if going.is_low => Ground::Low,
                    going if going.factor() > 1.0 => Ground::Costly,
                    _ => Ground::Plain,
                };
                visit(corners.map(|corner| view.point(&corner)), ground);
            }
        }
    }

    /// Why there is no way from one point to another. `None` if there is one.
    pub fn gap(&mut self, from: Vec3, to: Vec3) -> Option<Gap> {
        let mut path = Path::default();
        let mut closest = |ways: &mut Self, from: Vec3, to: Vec3| {
            ways.find(from, to, Reach::Nearest, &[], &mut path);
            (path.corners.last().copied(), path.is_partial)
        };
        let gap = |barrier, from, to| Some(Gap { barrier, from, to });
        let near = match closest(self, from, to) {
            (_, false) => return None,
            (None, _) => return gap(Barrier::NoFloorAtStart, from, from),
            (Some(near), _) => near,
        };
        let Some((goal, far)) = self.view.locate(to, true) else {
            return gap(Barrier::NoFloorAtGoal, near, to);
        };
        if goal.floor.going.is_forbidden {
            return gap(Barrier::Forbidden, near, far);
        }
        // Each side's closest place to the other's. The goal's side is walked on foot, since a ledge may lead off it.
        let agent = self.agent;
        self.agent = agent.only_walking();
        let far = match closest(self, far, near) {
            (Some(far), true) => far,
            _ => far,
        };
        self.agent = agent;
        let near = closest(self, near, far).0.unwrap_or(near);
        gap(self.barrier(near, far), near, far)
    }

    fn barrier(&self, near: Vec3, far: Vec3) -> Barrier {
        let view = self.view;
        let size = self.view.mesh.size;
        let level = view.level;
        let mask = view.features.mask;
        let rise = far.y - near.y;
        let middle = near.midpoint(far);
        let is_closed = |place: Place| {
            let beside = DIRECTIONS
                .into_iter()
                .zip(place.floor.rises)
                .filter(|(_, rise)| *rise != Floor::NO_EXIT);
            let mut floors = beside.filter_map(|(way, _)| {
                view.place_near(place.cell + way, place.floor.height, size.cell())
            });
            floors.any(|next| next.floor.going.is_forbidden)
        };
        let above = |point: Vec3, share: f32| {
            point.with_y(near.y.max(far.y) + size.step + size.crouched * share)
        };
        let is_open = [0.05, 0.5]
            .into_iter()
            .any(|share| level.is_line_clear(above(near, share), above(far, share), mask));
        let below = Ray::new(above(middle, 0.0), Vec3::NEG_Y);
        if view.under(near).is_some_and(is_closed) {
            Barrier::Forbidden
        } else if !is_open {
            Barrier::Wall
        } else if rise > size.step {
            Barrier::Rise(rise)
        } else if rise < -size.step {
            Barrier::Fall(-rise)
        } else if level
            .cast(&below, size.step * 2.0 + size.cell(), mask)
            .is_none()
        {
            Barrier::Void(Vec2::new(far.x - near.x, far.z - near.z).length())
        } else {
            Barrier::Tight
        }
    }
}
