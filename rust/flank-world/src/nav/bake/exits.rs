//! Finds where the motor can go from a stand, and what limits the stand's cell.

use glam::{IVec2, Vec3, Vec3Swizzles};

use super::raster::bin_of;
use super::stands::Stand;
use super::{Baker, continuation};
use crate::Bounds;
use crate::motor::Obstacle;
use crate::nav::tile::{DIRECTIONS, Drop, Floor, Outline, PLAIN, RISE_UNIT, Storeys};

/// Crouching is slow, and looks wrong where there is a door beside the hatch.
const LOW_COST: u8 = PLAIN * 3;

impl Baker<'_> {
    pub(super) fn add_floor(&mut self, cell: IVec2, mut stand: Stand, storeys: &mut Storeys) {
        let mut floor = Floor::plain(stand.height);
        let mut has_near = false;
        let mut highest = stand.height;
        for (direction, way) in DIRECTIONS.into_iter().enumerate() {
            let plain = stand.plain.and_then(|own| {
                let next = continuation(
                    &self.surfaces,
                    &self.surfaces.all()[own],
                    cell + way,
                    way,
                    &self.size,
                )?;
                self.is_plain[next].then(|| self.surfaces.all()[next].height)
            });
            let height = plain.or_else(|| {
                if !std::mem::replace(&mut has_near, true) {
                    self.gather_near(cell, stand.hold.feet);
                }
                self.try_exit(&mut stand, cell + way)
            });
            floor.rises[direction] = height.map_or(Floor::NO_EXIT, |height| {
                highest = highest.max(height);
                let rise = (height - stand.height) / (self.raster.cell * RISE_UNIT);
                (rise + 0.5_f32.copysign(rise)).clamp(-127.0, 127.0) as i8
            });
        }
        if stand.is_low {
            (floor.going.is_low, floor.going.cost) = (true, LOW_COST);
        }
        floor.is_narrow = stand.is_narrow;
        let outline = has_near.then(|| self.outline(cell, &stand, highest, &mut floor));
        let from = storeys.push(floor, outline);
        for (way, _) in DIRECTIONS
            .into_iter()
            .zip(floor.rises)
            .filter(|(_, rise)| *rise == Floor::NO_EXIT)
        {
            let landing = [way, way * 2].into_iter().find_map(|offset| {
                Some(Drop {
                    from,
                    offset: offset.as_i8vec2(),
                    height: self.try_drop(&stand, cell + offset)?,
                })
            });
            storeys.drops.extend(landing);
        }
    }

    fn gather_near(&mut self, cell: IVec2, feet: Vec3) {
        let size = &self.size;
        let aside = self.raster.cell * 3.3 + self.size.radius * 1.9;
        let beyond = self.steepest_climb() + size.step + size.radius;
        let region = Bounds {
            min: feet - Vec3::new(aside, beyond.max(size.drop() + size.radius), aside),
            max: feet + Vec3::new(aside, beyond + size.standing, aside),
        };
        let bin = self.bins.get(bin_of(cell)).iter();
        let obstacles = bin.map(|index| &self.terrain.obstacles[*index as usize]);
        self.near.clear();
        self.near
            .extend(obstacles.filter(|(_, bounds)| bounds.overlaps(&region)));
    }

    /// The most that the motor can rise or sink between two cells.
    fn steepest_climb(&self) -> f32 {
        self.raster.cell * 2.0 * self.trial.slope.tan + self.size.step * 3.0
    }

    /// The height of the floor of a cell that the motor walks to. A stand that it can leave only crouched becomes low.
    fn try_exit(&mut self, from: &mut Stand, cell: IVec2) -> Option<f32> {
        let size = self.size;
        for at in self.stands_in(cell) {
            let to = self.stands[at];
            if (to.height - from.height).abs() > self.steepest_climb() {
                continue;
            }
            self.trial
                .select(self.near.iter(), [from.hold.feet, to.hold.feet]);
            let arrives = |height| {
                let end = self.trial.walk(from.hold, to.hold.feet.xz(), height);
                end.is_some_and(|(feet, has_left)| {
                    !has_left && (feet.y - to.hold.feet.y).abs() <= (size.step * 0.5).max(0.05)
                })
            };
            let is_upright = !from.is_low && !to.is_low;
            if is_upright && arrives(size.standing) {
                return Some(to.height);
            }
            if (!is_upright || size.crouched < size.standing) && arrives(size.crouched) {
                from.is_low |= is_upright;
                return Some(to.height);
            }
        }
        None
    }

    /// The height of the floor of a cell that the motor falls to, when it walks off a ledge.
    fn try_drop(&mut self, from: &Stand, cell: IVec2) -> Option<f32> {
        let size = self.size;
        let height = if from.is_low {
            size.crouched
        } else {
            size.standing
        };
        let stands = self.stands_in(cell);
        let is_below = |to: &&Stand| (size.step..=size.drop()).contains(&(from.height - to.height));
        let to = *self.stands[stands]
            .iter()
            .rfind(is_below)
            .filter(|to| !to.is_narrow && !to.is_low)?;
        self.trial
            .select(self.near.iter(), [from.hold.feet, to.hold.feet]);
        let (over, has_left) = self.trial.walk(from.hold, to.hold.feet.xz(), height)?;
        let fall = over.y - to.hold.feet.y;
        let is_clear = self.trial.depth(to.hold.feet, height + fall) < size.radius * 0.1;
        (has_left && fall >= -0.05 && is_clear).then_some(to.height)
    }

    /// The walls and brinks of a stand's cell. `highest` is the highest floor that it leads to.
    fn outline(&self, cell: IVec2, stand: &Stand, highest: f32, floor: &mut Floor) -> Outline {
        let size = &self.size;
        let side = self.raster.cell;
        let feet = stand.hold.feet;
        let mut outline = Outline::around((feet.xz() - self.raster.middle(cell)) / side);
        let mut room = (self.trial).capsule(
            feet,
            if stand.is_low {
                size.crouched
            } else {
                size.standing
            },
        );
        room.radius += side;
        let around = Bounds {
            min: (room.low - room.radius).with_y(highest + size.step),
            max: room.high() + room.radius,
        };
        let mut walls = Vec::new();
        for (obstacle, _) in self
            .near
            .iter()
            .filter(|(_, bounds)| bounds.overlaps(&around))
        {
            let Some(overlap) = obstacle.overlap(&room) else {
                continue;
            };
            let is_ground =
                self.raster.is_gentle(obstacle) || matches!(obstacle, Obstacle::Block { .. });
            // What is overhead or underfoot is no wall. Where it stops the walker, an exit is missing.
            let steepest = if is_ground { 0.5 } else { self.raster.cos };
            if (-0.5..steepest).contains(&overlap.normal.y) {
                let (normal, flat) = overlap.normal.xz().normalize_and_length();
                walls.push((normal, ((side - overlap.depth) / flat / side).max(0.0)));
            }
        }
        walls.sort_by(|a, b| a.1.total_cmp(&b.1));
        for (normal, behind) in walls {
            // The further pieces of one wall are hidden behind the nearest.
            if outline.excess(outline.point() - normal * (behind + size.radius / side))
                < 0.9 * size.radius / side - 0.05
                && !outline.bars(-normal, 0.95)
            {
                floor.is_narrow |= !outline.limit(normal, behind);
            }
        }
        for (way, _) in DIRECTIONS
            .into_iter()
            .zip(floor.rises)
            .filter(|(_, rise)| *rise == Floor::NO_EXIT)
        {
            if !outline.bars(way.as_vec2(), 0.3) {
                floor.is_narrow |= !outline.limit(-way.as_vec2(), 0.0);
            }
        }
        outline
    }
}
