//! How bodies that overlap push each other apart.

use std::ops::Range;

use flank_core::threads;
use wide::{i16x8, i32x4};

use super::{Body, SHIFT};
use crate::number::Offset;

/// In a crush, one is pushed by no more than this many in each row of buckets.
const CRUSH: usize = 64;
/// The bodies that are compared with one at a time.
const BATCH: usize = 16;
/// The bodies that a thread takes at a time.
const PIECE: usize = 512;
/// Fewer pieces than this are done before another thread has woken.
const LEAST_SHARED_PIECES: usize = 8;

/// A body, and as bits those from `first` on that it may overlap.
#[derive(Clone, Copy, Default)]
struct Meeting {
    body: u32,
    first: u32,
    others: u64,
}

#[derive(Default)]
pub(super) struct Separation {
    /// In the order of the bodies.
    pub pushes: Vec<Offset>,
    /// The low bits of each body's x and y, which are enough for the distance between neighbours.
    places: Vec<[i16; 2]>,
    pieces: Vec<Piece>,
}

/// What a run of bodies does to itself and to those who follow it.
#[derive(Default)]
struct Piece {
    meetings: Vec<Meeting>,
    /// From its first body on.
    pushes: Vec<Offset>,
}

/// All the bodies, in the order of their buckets.
struct Buckets<'a> {
    bodies: &'a [Body],
    places: &'a [[i16; 2]],
    /// Where each bucket starts among the bodies.
    starts: &'a [u32],
    columns: usize,
    /// The largest radius of those who push.
    widest: i16,
}

impl Separation {
    /// `starts` has where each bucket starts among the bodies.
    pub fn run(&mut self, bodies: &[Body], starts: &[u32], columns: usize) {
        self.places.clear();
        (self.places).extend(bodies.iter().map(|body| [body.x as i16, body.y as i16]));
        self.places.extend([[0; 2]; BATCH]);
        let solid = bodies.iter().filter(|body| body.give > 0);
        let buckets = Buckets {
            bodies,
            places: &self.places,
            starts,
            columns,
            widest: solid.map(|body| body.half).max().unwrap_or(0),
        };
        (self.pieces).resize_with(bodies.len().div_ceil(PIECE), Piece::default);
        let pieces = self.pieces.iter_mut().enumerate();
        threads::for_each(pieces, LEAST_SHARED_PIECES, |(number, piece)| {
            piece.run(
                &buckets,
                number * PIECE..bodies.len().min((number + 1) * PIECE),
            );
        });
        // Sums of whole numbers are the same in any order.
        self.pushes.clear();
        self.pushes.resize(bodies.len(), Offset::default());
        for (number, piece) in self.pieces.iter().enumerate() {
            for (sum, push) in self.pushes[number * PIECE..].iter_mut().zip(&piece.pushes) {
                *sum += *push;
            }
        }
    }
}

impl Buckets<'_> {
    #[inline]
    fn index_of(&self, body: &Body) -> usize {
        (body.y >> SHIFT) as usize * self.columns + (body.x >> SHIFT) as usize
    }
}

impl Piece {
    fn run(&mut self, buckets: &Buckets, own: Range<usize>) {
        let count = self.find_meetings(buckets, own.clone());
        let last = buckets.index_of(&buckets.bodies[own.end - 1]);
        let bodies =
            &buckets.bodies[own.start..buckets.starts[last + buckets.columns + 2] as usize];
        self.pushes.clear();
        self.pushes.resize(bodies.len(), Offset::default());
        for meeting in &self.meetings[..count] {
            let body = meeting.body as usize - own.start;
            let mut others = meeting.others;
            while others != 0 {
                let other = (meeting.first + others.trailing_zeros()) as usize - own.start;
                let [ours, theirs] = pushes_between(&bodies[body], &bodies[other]);
                self.pushes[body] += ours;
                self.pushes[other] += theirs;
                others &= others - 1;
            }
        }
    }

    /// Each meets those after it in its own and the next bucket, and those in the three below. Returns the number of meetings.
    fn find_meetings(&mut self, buckets: &Buckets, own: Range<usize>) -> usize {
        let Buckets { places, starts, .. } = *buckets;
        self.meetings.resize(2 * own.len(), Meeting::default());
        let mut count = 0;
        let numbered = (own.start as u32..).zip(&buckets.bodies[own]);
        for (at, body) in numbered.filter(|(_, body)| body.give > 0) {
            let bucket = buckets.index_of(body);
            let below = bucket + buckets.columns;
            for (first, end) in [
                (at + 1, starts[bucket + 2]),
                (starts[below - 1], starts[below + 2]),
            ] {
                let others = within(
                    places[at as usize],
                    i32::from(body.half + buckets.widest),
                    &places[first as usize..],
                    ((end - first) as usize).min(CRUSH),
                );
                // One that is empty is written over by the next, which is quicker than a branch.
                self.meetings[count] = Meeting {
                    body: at,
                    first,
                    others,
                };
                count += usize::from(others != 0);
            }
        }
        count
    }
}

/// As bits, which of the first `count` places are nearer to a centre than `reach`. A whole batch must follow them.
#[inline]
fn within([x, y]: [i16; 2], reach: i32, places: &[[i16; 2]], count: usize) -> u64 {
    let centre = i16x8::from([x, y, x, y, x, y, x, y]);
    let limit = i32x4::splat(reach * reach);
    let mut bits = 0;
    for first in (0..count).step_by(BATCH) {
        let (fours, _) = places[first..first + BATCH].as_flattened().as_chunks::<8>();
        for (number, four) in fours.iter().enumerate() {
            let apart = i16x8::from(*four) - centre;
            let near = limit.simd_gt(apart.dot(apart)).to_bitmask();
            bits |= u64::from(near) << (first + 4 * number);
        }
    }
    bits & ((1_u128 << count) - 1) as u64
}

#[inline]
fn pushes_between(body: &Body, other: &Body) -> [Offset; 2] {
    let apart = Offset(other.x - body.x, other.y - body.y);
    let reach = i32::from(body.half + other.half).pow(2);
    let overlap = i64::from(reach) - apart.squared();
    if overlap <= 0 || other.give == 0 {
        return Default::default();
    }
    let apart = if apart == Offset::default() {
        scatter(body, other)
    } else {
        apart
    };
    let force = overlap as i32 * 64 / reach;
    let share = |body: &Body, sign: i32| {
        let scale = sign * force * i32::from(body.give - 1);
        Offset(apart.0 * scale / 512, apart.1 * scale / 512)
    };
    [share(body, -1), share(other, 1)]
}

/// Which way two part who are in the very same place.
fn scatter(body: &Body, other: &Body) -> Offset {
    Offset(
        (other.slot.wrapping_mul(37) % 65) as i32 - 32,
        (body.slot.wrapping_mul(23) % 2) as i32 * 64 - 32,
    )
}

#[cfg(test)]
mod tests {
    use flank_core::Random;

    use super::super::Bodies;
    use super::*;

    #[test]
    fn the_pushes_in_a_crowd_of_many_pieces_are_those_of_every_pair() {
        const SIDE: usize = 30;
        for seed in 0..3 {
            let mut random = Random::keyed(seed, &[]);
            let mut bodies = Bodies {
                columns: SIDE + 1,
                rows: SIDE + 1,
                places: vec![0; PIECE * LEAST_SHARED_PIECES + 7],
                ..Bodies::default()
            };
            for slot in 0..bodies.places.len() as u32 {
                let [x, y] =
                    [(); 2].map(|()| random.between(0, ((SIDE as i64) << SHIFT) - 1) as i32);
                let body = Body {
                    x,
                    y,
                    slot,
                    half: random.between(200, 1024) as i16,
                    team: 0,
                    give: random.between(0, 5) as u8,
                };
                let bucket = (y >> SHIFT) as usize * bodies.columns + (x >> SHIFT) as usize;
                bodies.loose.push((bucket as u32, body));
            }
            bodies.sort();
            let sorted = &bodies.sorted;
            let mut expected = vec![Offset::default(); sorted.len()];
            for (at, body) in sorted.iter().enumerate().filter(|(_, it)| it.give > 0) {
                for other in at + 1..sorted.len() {
                    let [ours, theirs] = pushes_between(body, &sorted[other]);
                    expected[at] += ours;
                    expected[other] += theirs;
                }
            }
            bodies
                .separation
                .run(sorted, &bodies.starts, bodies.columns);
            assert!(bodies.separation.pushes == expected, "seed {seed}");
        }
    }
}
