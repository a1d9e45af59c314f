//! Which areas touch. An area's links are found when a search first leaves it.

use glam::{IVec2, Vec3};

use super::tile::{AreaId, Link, middle_of};
use super::{CELL, Ways, tile_of};

impl Ways<'_> {
    /// One of an area's links, by its place in their list.
    pub(super) fn link(&mut self, id: AreaId, index: u16) -> Option<Link> {
        if self.area(id).links.is_none() {
            self.area(id).links = Some(self.find_links(id).into());
        }
        self.area(id)
            .links
            .as_ref()?
            .get(usize::from(index))
            .copied()
    }

    fn find_links(&mut self, id: AreaId) -> Vec<Link> {
        let area = self.area(id);
        let (min, last) = (area.min, area.max - 1);
        let mut links: Vec<Link> = Vec::new();
        // Each side runs from left to right, for one who looks out through it.
        let sides = [
            (min, IVec2::NEG_Y),
            (min.with_x(last.x), IVec2::X),
            (last, IVec2::Y),
            (min.with_y(last.y), IVec2::NEG_X),
        ];
        for (start, out) in sides {
            let along = out.perp();
            let mut previous = None;
            for cell in (0..=(last - min).dot(along.abs())).map(|step| start + along * step) {
                let middle = middle_of(cell);
                let height = self
                    .tile(id.tile.into())
                    .height(id.index, Vec3::new(middle.x, 0.0, middle.y));
                let floor = self.floor(cell + out, height);
                let to = floor.map(|floor| AreaId {
                    tile: tile_of(cell + out).into(),
                    index: floor.area,
                });
                // An edge ends at the middles of its cells, which is where the walker was found to fit.
                let edge = middle + out.as_vec2() * (CELL * 0.5);
                let point = Vec3::new(edge.x, height, edge.y);
                match (to, links.last_mut()) {
                    (Some(_), Some(link)) if to == previous => link.right = point,
                    (Some(to), _) => links.push(Link {
                        to,
                        left: point,
                        right: point,
                    }),
                    (None, _) => {}
                }
                previous = to;
            }
        }
        links
    }
}
