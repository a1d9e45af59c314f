//! Who is near whom, so that people can keep apart.

use glam::{Vec2, Vec3, Vec3Swizzles};

const CELL: f32 = 2.0;
const NONE: u32 = u32::MAX;

/// Points in buckets by their cell. It is refilled every tick.
#[derive(Clone, Default)]
pub struct Grid {
    points: Vec<(Vec3, u32)>,
    first: Vec<u32>,
}

#[inline]
fn cell(coordinate: f32) -> i32 {
    (coordinate * CELL.recip() + 65_536.0) as i32
}

impl Grid {
    /// Empties it, with room for about so many.
    pub fn reset(&mut self, count: usize) {
        self.points.clear();
        self.first.clear();
        self.first
            .resize((count * 2).next_power_of_two().max(16), NONE);
    }

    /// Four cells that touch never share a bucket.
    #[inline]
    fn bucket(&self, x: i32, z: i32) -> usize {
        x.wrapping_add(z.wrapping_mul(0x9e37_79b5_u32 as i32)) as usize & (self.first.len() - 1)
    }

    /// Adds someone's feet.
    #[inline]
    pub fn add(&mut self, feet: Vec3) {
        let bucket = self.bucket(cell(feet.x), cell(feet.z));
        let next = std::mem::replace(&mut self.first[bucket], self.points.len() as u32);
        self.points.push((feet, next));
    }

    /// Bends a step so that it keeps `gap` from everyone else. Two who meet both bear right.
    #[inline]
    pub(super) fn steer(&self, feet: Vec3, step: Vec2, gap: f32, salt: f32) -> Vec2 {
        let end = feet.xz() + step;
        let heading = step.normalize_or_zero();
        let reach = (gap + step.length() * 2.0).min(CELL * 0.5);
        let mut push = Vec2::ZERO;
        let mut met_self = false;
        for z in cell(end.y - reach)..=cell(end.y + reach) {
            for x in cell(end.x - reach)..=cell(end.x + reach) {
                let mut at = self.first[self.bucket(x, z)];
                while let Some(&(other, next)) = self.points.get(at as usize) {
                    at = next;
                    let away = end - other.xz();
                    if away.length_squared() >= reach * reach
                        || (other.y - feet.y).abs() > 1.5
                        || (other == feet && !std::mem::replace(&mut met_self, true))
                    {
                        continue;
                    }
                    let distance = away.length();
                    if distance < gap {
                        push += away
                            .try_normalize()
                            .unwrap_or_else(|| Vec2::new(salt, 1.0 - salt))
                            * ((gap - distance) * 0.7);
                    }
                    if away.dot(heading) < 0.0 {
                        let side = if away.dot(heading.perp()) < -0.1 {
                            -1.0
                        } else {
                            1.0
                        };
                        push += heading.perp() * (side * (reach - distance) * 0.4);
                    }
                }
            }
        }
        (step + push).clamp_length_max(step.length().max(0.12))
    }
}
