//! Who is near whom at the start of a tick.

mod separation;

use super::World;
use super::unit::{NOBODY, Task};
use crate::Point;
use crate::number::Offset;

/// A bucket is 2 m wide, which is the widest body.
const SHIFT: u32 = 11;
/// A district is 8 buckets wide.
const DISTRICT: u32 = 3;
const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
pub(super) struct Body {
    pub x: i32,
    pub y: i32,
    pub slot: u32,
    /// Its radius, or half its side.
    pub half: i16,
    pub team: u8,
    /// How readily it is pushed. With 0 it passes through others.
    give: u8,
}

/// Working memory. A copy starts without it.
#[derive(Default)]
pub(super) struct Bodies {
    columns: usize,
    rows: usize,
    /// Where each bucket starts in `sorted`.
    starts: Vec<u32>,
    /// The teams in each bucket and in each district, as bits.
    teams: Vec<u8>,
    districts: Vec<u8>,
    loose: Vec<(u32, Body)>,
    sorted: Vec<Body>,
    separation: separation::Separation,
    /// Each slot's place in `sorted`.
    places: Vec<u32>,
    /// The most that any reaches from its middle.
    pub widest: i32,
}

impl Clone for Bodies {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Bodies {
    /// Whether a slot's unit was there at the start of the tick.
    #[inline]
    pub fn has(&self, slot: usize) -> bool {
        self.places.get(slot).is_some_and(|place| *place != ABSENT)
    }

    #[inline]
    pub fn push_on(&self, slot: usize) -> Offset {
        self.separation.pushes[self.places[slot] as usize]
    }

    fn sort(&mut self) {
        self.starts.clear();
        self.starts.resize(self.columns * (self.rows + 1) + 2, 0);
        self.loose
            .iter()
            .for_each(|(bucket, _)| self.starts[*bucket as usize] += 1);
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        self.sorted.resize(self.loose.len(), Body::default());
        for (bucket, body) in self.loose.iter().rev() {
            let place = &mut self.starts[*bucket as usize];
            *place -= 1;
            (
                self.sorted[*place as usize],
                self.places[body.slot as usize],
            ) = (*body, *place);
        }
    }

    /// Visits the enemies of a team around a place, ring by ring. `visit` returns how far to look still, in grains.
    #[inline]
    pub fn enemies_near(
        &self,
        place: Point,
        team: u8,
        mut reach: i32,
        mut visit: impl FnMut(&Body) -> i32,
    ) {
        let x = place.x.grains();
        let y = place.y.grains();
        let hostile = !(1_u16 << team) as u8;
        let span = |middle: i32, reach: i32, count: usize| {
            (
                (middle - reach).max(0) >> SHIFT,
                ((middle + reach) >> SHIFT).min(count as i32 - 1),
            )
        };
        let ((left, right), (top, bottom)) =
            (span(x, reach, self.columns), span(y, reach, self.rows));
        let mut districts = (top >> DISTRICT..=bottom >> DISTRICT).flat_map(|row| {
            (left >> DISTRICT..=right >> DISTRICT)
                .map(move |column| row as usize * self.columns + column as usize)
        });
        if districts.all(|at| self.districts[at] & hostile == 0) {
            return;
        }
        // Rows are taken from the middle outward, so that a near enemy soon shortens the reach.
        for row in (0..=2 * (bottom - top)).map(|turn| {
            (y >> SHIFT)
                + if turn % 2 == 0 {
                    turn / 2
                } else {
                    -(turn + 1) / 2
                }
        }) {
            let (first, last) = span(y, reach, self.rows);
            if row < first || row > last {
                continue;
            }
            let (left, right) = span(x, reach, self.columns);
            for bucket in (left..=right)
                .map(|column| row as usize * self.columns + column as usize)
                .filter(|bucket| self.teams[*bucket] & hostile != 0)
            {
                for body in
                    &self.sorted[self.starts[bucket] as usize..self.starts[bucket + 1] as usize]
                {
                    if body.team != team && body.team != NOBODY {
                        reach = visit(body);
                    }
                }
            }
        }
    }
}

impl World {
    pub(super) fn index_bodies(&mut self) {
        let mut bodies = std::mem::take(&mut self.bodies);
        (bodies.columns, bodies.rows, bodies.widest) = (
            self.grid.width as usize / 2 + 1,
            self.grid.height as usize / 2 + 1,
            0,
        );
        for (list, length) in [
            (&mut bodies.teams, bodies.rows),
            (&mut bodies.districts, (bodies.rows >> DISTRICT) + 1),
        ] {
            list.clear();
            list.resize(length * bodies.columns, 0);
        }
        bodies.loose.clear();
        bodies.places.clear();
        bodies.places.resize(self.units.len(), ABSENT);
        for (slot, unit) in (0..).zip(&self.units).filter(|(_, unit)| unit.health > 0) {
            let stats = self.stats(unit);
            let team = self.team(unit);
            let x = unit.position.x.grains();
            let y = unit.position.y.grains();
            let give = match unit.task {
                _ if stats.is_building => 0,
                Task::Gather(..) => 0,
                Task::Hold => 1,
                _ if stats.stride == 0 => 1,
                Task::Idle => 5,
                _ => 3,
            };
            let column = (x >> SHIFT) as usize;
            let row = (y >> SHIFT) as usize;
            let bit = (1_u16 << team) as u8;
            bodies.teams[row * bodies.columns + column] |= bit;
            bodies.districts[(row >> DISTRICT) * bodies.columns + (column >> DISTRICT)] |= bit;
            bodies.widest = bodies
                .widest
                .max(stats.half * 3 / 2 * i32::from(team != NOBODY));
            bodies.loose.push((
                (row * bodies.columns + column) as u32,
                Body {
                    x,
                    y,
                    slot,
                    half: stats.half as i16,
                    team,
                    give,
                },
            ));
        }
        bodies.sort();
        (bodies.separation).run(&bodies.sorted, &bodies.starts, bodies.columns);
        self.bodies = bodies;
    }
}
