//! Where regions lead into each other.

use glam::{I8Vec2, IVec2, Vec3, Vec3Swizzles};

use super::place::{FloorId, Place};
use super::tile::{CELLS, DIRECTIONS, Going, Tile, cell_at};
use super::{SIDE, View};

/// Within a tile, two regions get one portal for each square of this many cells a side in which they meet.
const PATCH: i32 = 4;

/// A region by its tile, or a district by its block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub at: IVec2,
    pub index: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Kind {
    #[default]
    TwoWay,
    OneWay,
    Drop,
}

/// A row of steps, side by side, from one node into another.
#[derive(Clone, Copy)]
pub(super) struct Portal {
    /// The index of the node that it leaves.
    pub from: u16,
    pub to: Node,
    /// That of the node that it enters.
    pub going: Going,
    pub kind: Kind,
    /// Where its first and its last step start.
    pub ends: [Vec3; 2],
    /// The floors of its first step. The others follow at intervals of `along`.
    pub exit: FloorId,
    pub entry: FloorId,
    pub along: I8Vec2,
    pub steps: u8,
}

impl Portal {
    /// The share of the way from its first to its last step at which a walk between two points would cross it.
    #[inline]
    pub fn share(&self, from: Vec3, to: Vec3) -> f32 {
        let along = (self.ends[1] - self.ends[0]).xz();
        let offsets = [from, to].map(|point| (point - self.ends[0]).xz());
        let [before, after] = offsets.map(|offset| along.perp_dot(offset).abs());
        let aim = offsets[0].lerp(offsets[1], before / (before + after).max(1e-9));
        (aim.dot(along) / along.length_squared().max(1e-9)).clamp(0.0, 1.0)
    }

    #[inline]
    pub fn point(&self, share: f32) -> Vec3 {
        self.ends[0].lerp(self.ends[1], share)
    }

    /// The floors before and after the step that is nearest to a share of the way along it.
    pub fn step_at(&self, share: f32) -> [FloorId; 2] {
        let shift = self.along.as_ivec2() * (share * f32::from(self.steps - 1) + 0.5) as i32;
        [self.exit, self.entry].map(|id| FloorId {
            cell: id.cell + shift,
            ..id
        })
    }
}

/// The portals out of the nodes of one tile or block.
pub(super) struct Portals {
    /// In the order of the nodes that they leave.
    list: Box<[Portal]>,
    has_one_way: bool,
}

impl Portals {
    pub fn new(mut list: Vec<Portal>) -> Self {
        list.sort_by_key(|portal| portal.from);
        Self {
            has_one_way: list.iter().any(|portal| portal.kind != Kind::TwoWay),
            list: list.into(),
        }
    }

    pub fn all(&self) -> &[Portal] {
        &self.list
    }

    #[inline]
    pub fn out_of(&self, node: u16) -> impl Iterator<Item = &Portal> {
        let rest = &self.list[self.list.partition_point(|portal| portal.from < node)..];
        rest.iter().take_while(move |portal| portal.from == node)
    }

    /// Those that lead into a node with no way back.
    pub fn one_way_into(&self, node: Node) -> impl Iterator<Item = &Portal> {
        let list = if self.has_one_way {
            &self.list[..]
        } else {
            &[]
        };
        list.iter()
            .filter(move |portal| portal.kind != Kind::TwoWay && portal.to == node)
    }
}

impl<'a> View<'a> {
    #[inline]
    pub(super) fn portals(&self, tile: IVec2) -> &'a Portals {
        self.mesh.portals.get(tile, || self.find_portals(tile))
    }

    fn find_portals(&self, at: IVec2) -> Portals {
        let tile = self.tile(at);
        let mut list = Vec::new();
        if tile.floor_count() > 0 {
            (0..4).for_each(|direction| self.add_border(tile, at, direction, &mut list));
        }
        if tile.regions().len() > 1 || !tile.drops().is_empty() {
            self.add_inner(tile, at, &mut list);
        }
        Portals::new(list)
    }

    fn portal(&self, from: &Place, to: &Place, kind: Kind) -> Portal {
        Portal {
            from: from.floor.region,
            to: to.region(),
            going: to.floor.going,
            kind,
            ends: [self.point(from); 2],
            exit: from.id(),
            entry: to.id(),
            along: I8Vec2::ZERO,
            steps: 1,
        }
    }

    fn walk_portal(&self, from: &Place<'a>, to: &Place<'a>, direction: usize) -> Portal {
        let leads_back = self
            .step(to, direction ^ 2)
            .is_some_and(|back| back.is(from));
        self.portal(
            from,
            to,
            if leads_back {
                Kind::TwoWay
            } else {
                Kind::OneWay
            },
        )
    }

    /// The portals through one side of a tile.
    fn add_border(&self, tile: &'a Tile, at: IVec2, direction: usize, list: &mut Vec<Portal>) {
        let out = DIRECTIONS[direction];
        let along = out.perp().abs();
        let first = list.len();
        let corner = at * SIDE + out.max(IVec2::ZERO) * (SIDE - 1);
        if let (Tile::Open { .. }, next @ Tile::Open { .. }) = (tile, self.tile(at + out))
            && let [Some(from), Some(last)] =
                [0, SIDE - 1].map(|step| self.places(tile, corner + along * step).next())
            && let Some(to) = self.places(next, corner + out).next()
        {
            return list.push(Portal {
                ends: [self.point(&from), self.point(&last)],
                along: along.as_i8vec2(),
                steps: SIDE as u8,
                ..self.portal(&from, &to, Kind::TwoWay)
            });
        }
        for from in (0..SIDE).flat_map(|step| self.places(tile, corner + along * step)) {
            let Some(to) = self.step(&from, direction) else {
                continue;
            };
            let new = self.walk_portal(&from, &to, direction);
            let is_continued = |old: &&mut Portal| {
                (old.from, old.to, old.kind) == (new.from, new.to, new.kind)
                    && (old.exit.layer, old.entry.layer) == (new.exit.layer, new.entry.layer)
                    && old.exit.cell + along * i32::from(old.steps) == new.exit.cell
            };
            match list[first..].iter_mut().find(is_continued) {
                Some(old) => {
                    (old.ends[1], old.along, old.steps) =
                        (new.ends[0], along.as_i8vec2(), old.steps + 1)
                }
                None => list.push(new),
            }
        }
    }

    /// The portals between the regions of one tile, and those off its ledges.
    fn add_inner(&self, tile: &'a Tile, at: IVec2, list: &mut Vec<Portal>) {
        let first = list.len();
        let mut add = |new: Portal| {
            let patch = |portal: &Portal| portal.exit.cell >> PATCH.trailing_zeros();
            let is_alike = |old: &Portal| {
                (old.from, old.to, old.kind, patch(old))
                    == (new.from, new.to, new.kind, patch(&new))
            };
            if !list[first..].iter().any(is_alike) {
                list.push(new);
            }
        };
        let mut drops = tile.drops().iter().peekable();
        for from in (0..CELLS).flat_map(|index| self.places(tile, at * SIDE + cell_at(index))) {
            for (direction, way) in DIRECTIONS.into_iter().enumerate() {
                if super::tile_of(from.cell + way) == at
                    && let Some(to) = self.step(&from, direction)
                    && to.floor.region != from.floor.region
                {
                    add(self.walk_portal(&from, &to, direction));
                }
            }
            while let Some(drop) = drops.next_if(|drop| drop.from == from.index) {
                let to = self.place_near(
                    from.cell + drop.offset.as_ivec2(),
                    drop.height,
                    self.mesh.size.cell(),
                );
                if let Some(to) =
                    to.filter(|to| to.region() != from.region() && !to.floor.going.is_forbidden)
                {
                    add(self.portal(&from, &to, Kind::Drop));
                }
            }
        }
    }
}
