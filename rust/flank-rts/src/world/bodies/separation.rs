//! How bodies that overlap push each other apart.

use wide::{i16x8, i32x4};

use super::{Body, SHIFT};
use crate::number::Offset;

/// In a crush, one is pushed by no more than this many in each row of buckets.
const CRUSH: usize = 64;
/// The bodies that are compared with one at a time.
const BATCH: usize = 16;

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
    meetings: Vec<Meeting>,
}

impl Separation {
    /// `starts` has where each bucket starts among the bodies.
    pub fn run(&mut self, bodies: &[Body], starts: &[u32], columns: usize) {
        let count = self.find_meetings(bodies, starts, columns);
        self.pushes.clear();
        self.pushes.resize(bodies.len(), Offset::default());
        for meeting in &self.meetings[..count] {
            let own = meeting.body as usize;
            let mut others = meeting.others;
            while others != 0 {
                let other = (meeting.first + others.trailing_zeros()) as usize;
                let [ours, theirs] = pushes_between(&bodies[own], &bodies[other]);
                self.pushes[own] += ours;
                self.pushes[other] += theirs;
                others &= others - 1;
            }
        }
    }

    /// Each meets those after it in its own and the next bucket, and those in the three below. Returns the number of meetings.
    fn find_meetings(&mut self, bodies: &[Body], starts: &[u32], columns: usize) -> usize {
        self.places.clear();
        (self.places).extend(bodies.iter().map(|body| [body.x as i16, body.y as i16]));
        self.places.extend([[0; 2]; BATCH]);
        self.meetings.resize(2 * bodies.len(), Meeting::default());
        let solid = || (0..).zip(bodies).filter(|(_, body)| body.give > 0);
        let widest = solid().map(|(_, body)| body.half).max().unwrap_or(0);
        let mut count = 0;
        for (at, body) in solid() {
            let bucket = (body.y >> SHIFT) as usize * columns + (body.x >> SHIFT) as usize;
            let below = bucket + columns;
            for (first, end) in [
                (at + 1, starts[bucket + 2]),
                (starts[below - 1], starts[below + 2]),
            ] {
                let others = within(
                    self.places[at as usize],
                    i32::from(body.half + widest),
                    &self.places[first as usize..],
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
