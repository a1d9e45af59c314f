//! The top tier of a mesh, on which long searches run.

use glam::{IVec2, Vec3Swizzles};

use super::portals::{Kind, Node, Portal, Portals};
use super::{BLOCK, View, block_of};

const TILES: usize = (BLOCK * BLOCK) as usize;

/// Which district each region of a block belongs to. Within a district, every region can be reached
/// from every other without leaving it, and all are alike to walk on.
pub(super) struct Districts {
    /// Where each tile's regions start.
    starts: [u32; TILES],
    labels: Vec<u16>,
}

pub(super) fn tiles_of(block: IVec2) -> impl Iterator<Item = IVec2> {
    (0..BLOCK * BLOCK).map(move |at| block * BLOCK + IVec2::new(at % BLOCK, at / BLOCK))
}

impl Districts {
    #[inline]
    fn slot(&self, region: Node) -> usize {
        let within = region.at & (BLOCK - 1);
        self.starts[(within.y * BLOCK + within.x) as usize] as usize + usize::from(region.index)
    }
}

impl<'a> View<'a> {
    /// The district of a region.
    #[inline]
    pub(super) fn district(&self, region: Node) -> Node {
        let at = block_of(region.at);
        let districts = self.mesh.districts.get(at, || self.find_districts(at));
        Node {
            at,
            index: districts.labels[districts.slot(region)],
        }
    }

    fn regions_of(&self, block: IVec2) -> impl Iterator<Item = Node> {
        tiles_of(block).flat_map(|at| {
            (0..self.tile(at).regions().len() as u16).map(move |index| Node { at, index })
        })
    }

    fn find_districts(&self, block: IVec2) -> Districts {
        const NONE: u16 = u16::MAX;
        let mut districts = Districts {
            starts: [0; TILES],
            labels: Vec::new(),
        };
        for (start, tile) in districts.starts.iter_mut().zip(tiles_of(block)) {
            *start = districts.labels.len() as u32;
            (districts.labels).extend(self.tile(tile).regions().iter().map(|_| NONE));
        }
        let (mut label, mut stack) = (0, Vec::new());
        for first in self.regions_of(block) {
            if districts.labels[districts.slot(first)] != NONE {
                continue;
            }
            let going = self.tile(first.at).regions()[usize::from(first.index)];
            stack.push(first);
            while let Some(region) = stack.pop() {
                let slot = districts.slot(region);
                if districts.labels[slot] == NONE {
                    districts.labels[slot] = label;
                    let joined = self
                        .portals(region.at)
                        .out_of(region.index)
                        .filter(|portal| {
                            portal.kind == Kind::TwoWay
                                && portal.going == going
                                && block_of(portal.to.at) == block
                        });
                    stack.extend(joined.map(|portal| portal.to));
                }
            }
            label = (label + 1).min(NONE - 1);
        }
        districts
    }

    /// The portals between districts. Each stands for all those between their regions.
    #[inline]
    pub(super) fn gates(&self, block: IVec2) -> &'a Portals {
        self.mesh.gates.get(block, || {
            let mut list: Vec<Portal> = Vec::new();
            for at in tiles_of(block) {
                for portal in self.portals(at).all() {
                    let from = self.district(Node {
                        at,
                        index: portal.from,
                    });
                    let to = self.district(portal.to);
                    if from != to {
                        list.push(Portal {
                            from: from.index,
                            to,
                            ..*portal
                        });
                    }
                }
            }
            let pair = |gate: &Portal| {
                (
                    gate.from,
                    gate.to.at.to_array(),
                    gate.to.index,
                    gate.kind as u8,
                )
            };
            list.sort_by_key(pair);
            list.dedup_by(|next, gate| {
                let is_same = pair(next) == pair(gate);
                for point in next.ends.into_iter().filter(|_| is_same) {
                    // Of the three points, the two that are furthest apart are the new ends.
                    let apart = gate.ends.map(|end| end.xz().distance_squared(point.xz()));
                    let further = usize::from(apart[1] > apart[0]);
                    if apart[further] > gate.ends[0].xz().distance_squared(gate.ends[1].xz()) {
                        gate.ends[1 - further] = point;
                    }
                }
                is_same
            });
            Portals::new(list)
        })
    }
}
