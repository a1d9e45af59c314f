//! Smoke and gas end, and gas knocks out.

use flank_stealth::Cloud;
use glam::Vec3;

use super::Sim;

impl Sim {
    pub(super) fn step_clouds(&mut self) {
        let tick = self.tick;
        self.stealth
            .affairs
            .clouds
            .retain(|cloud| tick < cloud.until);
        for at in 0..self.stealth.affairs.clouds.len() {
            if let Cloud {
                position,
                radius,
                knockout_seconds: Some(seconds),
                ref source,
                ..
            } = self.stealth.affairs.clouds[at]
            {
                self.knock_out_around(position, radius, seconds, &source.clone());
            }
        }
    }

    pub(in crate::sim) fn knock_out_around(
        &mut self,
        middle: Vec3,
        radius: f32,
        seconds: f32,
        by: &Option<crate::Key>,
    ) {
        let is_reached = |level: &flank_world::Level, mask, feet: Vec3| {
            feet.with_y(middle.y.max(feet.y).min(feet.y + 1.8))
                .distance(middle)
                <= radius
                && level.is_line_clear(middle, feet + Vec3::Y * 1.2, mask)
        };
        let mask = self.settings.movement_mask;
        for seat in 0..self.actors.ids().len() {
            let (id, _, actor) = self.actors.at_mut(seat);
            if !actor.is_down() && is_reached(&self.level, mask, actor.position()) {
                self.knock_out(id, seconds, by.clone());
            }
        }
        let until = if seconds > 0.0 {
            self.clock().after(seconds)
        } else {
            u64::MAX
        };
        self.stealth.throngs.for_each(|_, _, throng| {
            throng.put_to_sleep(|feet| is_reached(&self.level, mask, feet), until)
        });
    }
}
