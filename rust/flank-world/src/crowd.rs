//! Finds the actors near a point, so that they can block each other.

use glam::Vec3;

use crate::Bounds;

const CELL: f32 = 4.0;
const NONE: u32 = u32::MAX;

/// The upright capsule that an actor fills.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pillar {
    /// The lowest point.
    pub feet: Vec3,
    /// With 0 it blocks nobody.
    pub radius: f32,
    /// From tip to tip.
    pub height: f32,
}

impl Pillar {
    /// Two that overlap by less than this, in metres, only touch.
    pub(crate) const TOLERANCE: f32 = 0.02;

    /// The centres of its two caps.
    #[inline]
    pub(crate) fn axis(&self) -> [Vec3; 2] {
        [self.radius, (self.height - self.radius).max(self.radius)]
            .map(|height| self.feet + Vec3::Y * height)
    }

    fn depth_in(&self, other: &Self) -> f32 {
        let ([low, high], [other_low, other_high]) = (self.axis(), other.axis());
        let apart = (low.y - other_high.y).max(other_low.y - high.y).max(0.0);
        (self.radius + other.radius - (low - other_low).with_y(apart).length()).max(0.0)
    }

    /// Whether growing to a height would push its head into another.
    pub fn would_rise_into(&self, height: f32, other: &Self) -> bool {
        let both_block = self.radius > 0.0 && other.radius > 0.0;
        both_block
            && Self { height, ..*self }.depth_in(other) > self.depth_in(other) + Self::TOLERANCE
    }
}

/// A hash grid of pillars, each known by its seat: its place in the list.
#[derive(Clone, Default)]
pub struct Crowd {
    pillars: Vec<Pillar>,
    /// Per bucket the first seat, and per seat the next one in its bucket.
    first: Vec<u32>,
    next: Vec<u32>,
    widest: f32,
}

#[inline]
fn cell(coordinate: f32) -> i32 {
    // The offset makes truncation round down throughout the world.
    (coordinate * CELL.recip() + 65_536.0) as i32
}

impl Crowd {
    /// Replaces every pillar.
    pub fn fill(&mut self, pillars: impl ExactSizeIterator<Item = Pillar>) {
        self.first.clear();
        self.first
            .resize((pillars.len() * 4).next_power_of_two(), NONE);
        self.next.resize(pillars.len(), NONE);
        self.pillars.clear();
        self.pillars.extend(pillars);
        self.widest = 0.0;
        (0..self.pillars.len()).for_each(|seat| self.link(seat));
    }

    #[inline]
    fn bucket(&self, x: i32, z: i32) -> usize {
        (x.wrapping_mul(73_856_093) ^ z.wrapping_mul(19_349_663)) as usize & (self.first.len() - 1)
    }

    fn bucket_of(&self, pillar: &Pillar) -> usize {
        self.bucket(cell(pillar.feet.x), cell(pillar.feet.z))
    }

    fn link(&mut self, seat: usize) {
        let bucket = self.bucket_of(&self.pillars[seat]);
        self.next[seat] = std::mem::replace(&mut self.first[bucket], seat as u32);
        self.widest = self.widest.max(self.pillars[seat].radius);
    }

    /// Replaces one pillar.
    #[inline]
    pub fn set(&mut self, seat: usize, pillar: Pillar) {
        let old = std::mem::replace(&mut self.pillars[seat], pillar);
        self.widest = self.widest.max(pillar.radius);
        let bucket = self.bucket_of(&old);
        if bucket == self.bucket_of(&pillar) {
            return;
        }
        let mut before = self.first[bucket] as usize;
        if before == seat {
            self.first[bucket] = self.next[seat];
        } else {
            while self.next[before] as usize != seat {
                before = self.next[before] as usize;
            }
            self.next[before] = self.next[seat];
        }
        self.link(seat);
    }

    /// Lists, in order, the seats whose pillars may overlap `region`.
    #[inline]
    pub(crate) fn overlapping(&self, region: &Bounds, except: usize, seats: &mut Vec<u32>) {
        seats.clear();
        if self.pillars.is_empty() {
            return;
        }
        let wide = region.grown(self.widest);
        for x in cell(wide.min.x)..=cell(wide.max.x) {
            for z in cell(wide.min.z)..=cell(wide.max.z) {
                let mut seat = self.first[self.bucket(x, z)];
                while let Some(Pillar {
                    feet,
                    radius,
                    height,
                }) = self.pillars.get(seat as usize).copied()
                {
                    let side = Vec3::new(radius, 0.0, radius);
                    let bounds = Bounds {
                        min: feet - side,
                        max: feet + side.with_y(height),
                    };
                    if seat as usize != except && radius > 0.0 && bounds.overlaps(region) {
                        seats.push(seat);
                    }
                    seat = self.next[seat as usize];
                }
            }
        }
        seats.sort_unstable();
        seats.dedup();
    }

    /// Whether the pillar of a seat can grow to a height without pushing its head into another.
    pub fn has_headroom(&self, seat: usize, own: &Pillar, height: f32) -> bool {
        let mut others = self
            .pillars
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != seat);
        height <= own.height || !others.any(|(_, other)| own.would_rise_into(height, other))
    }

    pub(crate) fn pillar(&self, seat: u32) -> Pillar {
        self.pillars[seat as usize]
    }
}
