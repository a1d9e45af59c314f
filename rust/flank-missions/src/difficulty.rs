//! How hard a mission is.

use flank_core::Name;
use flank_sim::Rules;
use flank_world::tuning::Sound;

const FACTOR: std::ops::RangeInclusive<f32> = 0.01..=100.0;

flank_world::tuning! {
    /// Scales on a fight against the computer. It is a level of difficulty, or a modifier of a run.
    Difficulty {
        /// What saves call it.
        name: Name = Name::fixed("normal"), Sound;
        /// On how fast enemies notice the players, and react to them.
        perception_scale: f32 = 1.0, FACTOR;
        /// On how far the enemies' aim strays.
        aim_error_scale: f32 = 1.0, FACTOR;
        /// On what their shots, blasts and blows do to the players' team.
        taken_damage_scale: f32 = 1.0, FACTOR;
        /// On what that team's do to them.
        dealt_damage_scale: f32 = 1.0, FACTOR;
        /// On what a pickup of health, armor or ammunition gives.
        supply_scale: f32 = 1.0, FACTOR;
        /// On the number of enemies whom spawners and directors send.
        wave_scale: f32 = 1.0, FACTOR;
    }
}

impl Difficulty {
    /// The two at once, under this one's name.
    #[must_use]
    pub fn with(mut self, other: &Self) -> Self {
        for (scale, by) in [
            (&mut self.perception_scale, other.perception_scale),
            (&mut self.aim_error_scale, other.aim_error_scale),
            (&mut self.taken_damage_scale, other.taken_damage_scale),
            (&mut self.dealt_damage_scale, other.dealt_damage_scale),
            (&mut self.supply_scale, other.supply_scale),
            (&mut self.wave_scale, other.wave_scale),
        ] {
            *scale = (*scale * by).clamp(*FACTOR.start(), *FACTOR.end());
        }
        self
    }

    pub(crate) fn apply(&self, rules: &mut Rules) {
        rules.handicap.perception_scale *= self.perception_scale;
        rules.handicap.aim_error_scale *= self.aim_error_scale;
        rules.handicap.taken_damage_scale *= self.taken_damage_scale;
        rules.handicap.dealt_damage_scale *= self.dealt_damage_scale;
        rules.supply_scale *= self.supply_scale;
        rules.wave_scale *= self.wave_scale;
    }
}
