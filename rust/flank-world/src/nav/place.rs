//! One floor of a mesh, and finding the floor that a point is on.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::portals::Node;
use super::tile::{DIRECTIONS, Floor, Outline, Tile};
use super::{View, tile_of};
use crate::Ray;

/// Names a floor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct FloorId {
    pub cell: IVec2,
    /// Among the floors of its cell, from the lowest.
    pub layer: u8,
}

/// A floor, with all that is needed to step on from it.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub tile: &'a Tile,
    pub cell: IVec2,
    /// Among the floors of its tile.
    pub index: u16,
    pub floor: Floor,
}

impl Place<'_> {
    #[inline]
    pub fn id(&self) -> FloorId {
        FloorId {
            cell: self.cell,
            layer: (self.index - self.tile.floors(self.cell).start) as u8,
        }
    }

    #[inline]
    pub fn region(&self) -> Node {
        Node {
            at: tile_of(self.cell),
            index: self.floor.region,
        }
    }

    #[inline]
    pub fn is(&self, other: &Self) -> bool {
        self.cell == other.cell && self.index == other.index
    }

    #[inline]
    pub fn outline(&self) -> Option<&Outline> {
        self.tile.outline(&self.floor)
    }
}

/// How far from a point a place to stand is looked for.
#[derive(Clone, Copy)]
pub(super) struct Vicinity {
    pub aside: f32,
    pub below: f32,
    pub takes_forbidden: bool,
}

impl<'a> View<'a> {
    #[inline]
    pub(super) fn place(&self, FloorId { cell, layer }: FloorId) -> Place<'a> {
        let tile = self.tile(tile_of(cell));
        let index = tile.floors(cell).start + u16::from(layer);
        Place {
            tile,
            cell,
            index,
            floor: tile.floor(index),
        }
    }

    /// The floors of a cell of a tile.
    #[inline]
    pub(super) fn places(
        &self,
        tile: &'a Tile,
        cell: IVec2,
    ) -> impl Iterator<Item = Place<'a>> + use<'a> {
        tile.floors(cell).map(move |index| Place {
            tile,
            cell,
            index,
            floor: tile.floor(index),
        })
    }

    /// The floor of a cell that is nearest to a height, within a tolerance.
    #[inline]
    pub(super) fn place_near(&self, cell: IVec2, height: f32, tolerance: f32) -> Option<Place<'a>> {
        let tile = self.tile(tile_of(cell));
        let (index, floor) = tile.floor_near(cell, height, tolerance)?;
        Some(Place {
            tile,
            cell,
            index,
            floor,
        })
    }

    /// The floor that one step in a direction leads to.
    #[inline]
    pub(super) fn step(&self, from: &Place<'a>, direction: usize) -> Option<Place<'a>> {
        if from.floor.rises[direction] == Floor::NO_EXIT {
            return None;
        }
        let cell = from.cell + DIRECTIONS[direction];
        let tile = if tile_of(cell) == tile_of(from.cell) {
            from.tile
        } else {
            self.tile(tile_of(cell))
        };
        let (index, floor) = tile.landing(&from.floor, direction, cell, self.mesh.size.cell())?;
        Some(Place {
            tile,
            cell,
            index,
            floor,
        })
    }

    /// Where on a floor the walker was found to fit.
    #[inline]
    pub(super) fn point(&self, place: &Place) -> Vec3 {
        self.point_at(place, place.outline().map_or(Vec2::ZERO, Outline::point))
    }

    #[inline]
    fn point_at(&self, place: &Place, offset: Vec2) -> Vec3 {
        let flat = self.mesh.size.middle_of(place.cell) + offset * self.mesh.size.cell();
        Vec3::new(flat.x, place.floor.height, flat.y)
    }

    /// A point in cells, from the middle of a floor's cell.
    #[inline]
    pub(super) fn offset(&self, place: &Place, point: Vec3) -> Vec2 {
        (point.xz() - self.mesh.size.middle_of(place.cell)) / self.mesh.size.cell()
    }

    /// The free point of a floor that is nearest to another point.
    #[inline]
    pub(super) fn confine(&self, place: &Place, point: Vec3) -> Vec3 {
        /// Just inside the cell, so that rounding leaves the point in it.
        const EDGE: Vec2 = Vec2::splat(0.48);
        let offset = self.offset(place, point);
        let is_inside = self.mesh.size.cell_of(point) == place.cell;
        match place.outline() {
            _ if place.floor.is_narrow => self.point(place),
            outline if is_inside && outline.is_none_or(|outline| outline.excess(offset) == 0.0) => {
                point.with_y(place.floor.height)
            }
            None => self.point_at(place, offset.clamp(-EDGE, EDGE)),
            Some(outline) => self.point_at(
                place,
                outline
                    .confine(offset.clamp(-EDGE, EDGE))
                    .clamp(-EDGE, EDGE),
            ),
        }
    }

    /// The floor that feet are on, if their own cell has one.
    #[inline]
    pub(super) fn under(&self, feet: Vec3) -> Option<Place<'a>> {
        let size = &self.mesh.size;
        self.place_near(size.cell_of(feet), feet.y, size.step + size.cell())
    }

    /// The closest place to stand, and the closest point of it.
    pub(super) fn nearest(&self, point: Vec3, vicinity: Vicinity) -> Option<(Place<'a>, Vec3)> {
        let size = &self.mesh.size;
        let home = size.cell_of(point);
        let level_with = size.step + 0.05;
        let heights = point.y - vicinity.below..=point.y + (size.standing * 0.55).max(1.0);
        let mut best: Option<(f32, Place, Vec3)> = None;
        for ring in 0..=(vicinity.aside / size.cell()) as i32 + 1 {
            if best.is_some_and(|(gap, ..)| gap <= (ring - 1).max(0) as f32 * size.cell() + 1e-3) {
                break;
            }
            for z in -ring..=ring {
                let stride = if z.abs() == ring {
                    1
                } else {
                    2 * ring as usize
                };
                for cell in (-ring..=ring)
                    .step_by(stride)
                    .map(|x| home + IVec2::new(x, z))
                {
                    let places = self.places(self.tile(tile_of(cell)), cell).filter(|place| {
                        heights.contains(&place.floor.height)
                            && (vicinity.takes_forbidden || !place.floor.going.is_forbidden)
                    });
                    for place in places {
                        let spot = self.confine(&place, point);
                        let aside = spot.xz().distance(point.xz());
                        let rise = spot.y - point.y;
                        // Climbing counts for more than dropping, so that a point beside a table is not put on it.
                        let gap = aside
                            + (rise - level_with).max(0.0) * 8.0
                            + (-rise - level_with).max(0.0) * 0.25;
                        let gap = gap
                            + if place.floor.is_narrow {
                                size.cell()
                            } else {
                                0.0
                            };
                        if aside <= vicinity.aside && best.is_none_or(|(best, ..)| gap < best) {
                            best = Some((gap, place, spot));
                        }
                    }
                }
            }
        }
        best.map(|(_, place, spot)| (place, spot))
    }

    /// Where a walk from or to a point begins or ends: within 2 m to the side and 3 m below, or more for a large walker.
    pub(super) fn locate(&self, point: Vec3, takes_forbidden: bool) -> Option<(Place<'a>, Vec3)> {
        let size = &self.mesh.size;
        let vicinity = Vicinity {
            aside: (size.radius * 3.0).max(2.0),
            below: size.standing.max(3.0),
            takes_forbidden,
        };
        let found = self.nearest(point, vicinity)?;
        let from = point + Vec3::Y * size.step;
        let fall = point.y - found.1.y;
        // On a slope that is too steep to have floors, the nearest can be one that lies buried under it.
        let cover = (fall > size.step + size.cell())
            .then(|| {
                (self.level).cast(
                    &Ray::new(from, Vec3::NEG_Y),
                    fall - size.cell(),
                    self.features.mask,
                )
            })
            .flatten();
        let above = cover.and_then(|hit| {
            let below = hit.distance + size.cell();
            self.nearest(point, Vicinity { below, ..vicinity })
        });
        above.or(Some(found))
    }
}
