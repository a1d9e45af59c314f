//! The resource of a difficulty or a modifier.

use flank::missions::Difficulty;
use godot::prelude::*;

use crate::resources::Usage;

flank_class! {
    /// Scales on a fight against the computer: a level of difficulty, or a modifier of a [FlankCampaign]'s run.
    ///
    /// Damage that a script deals, and damage between friends, is not scaled.
    class FlankDifficulty: Resource { rules: Difficulty, words: GString, usage: Usage, }
    tuning {
        /// What saves call it. A modifier sets the flag of this name in each mission.
        #[export]
        difficulty_name: StringName => rules.name;
        /// What menus call it.
        #[export]
        title: GString => words;
        /// On how fast enemies notice the players, and react to them.
        #[export(range = (0.1, 4.0, 0.01, or_greater, or_less))]
        perception_scale: f32 => rules.perception_scale;
        /// On how far the enemies' aim strays.
        #[export(range = (0.1, 4.0, 0.01, or_greater, or_less))]
        aim_error_scale: f32 => rules.aim_error_scale;
        /// On what their shots, blasts and blows do to the players' team.
        #[export(range = (0.1, 4.0, 0.01, or_greater, or_less))]
        taken_damage_scale: f32 => rules.taken_damage_scale;
        /// On what that team's do to them.
        #[export(range = (0.1, 4.0, 0.01, or_greater, or_less))]
        dealt_damage_scale: f32 => rules.dealt_damage_scale;
        /// On what a pickup of health, armor or ammunition gives.
        #[export(range = (0.1, 4.0, 0.01, or_greater, or_less))]
        supply_scale: f32 => rules.supply_scale;
        /// On the number of enemies whom spawners and directors send.
        #[export(range = (0.1, 4.0, 0.01, or_greater, or_less))]
        wave_scale: f32 => rules.wave_scale;
    }
}

impl FlankDifficulty {
    pub fn build(&self) -> Difficulty {
        self.usage.read(&self.rules).clone()
    }
}

tuned_resource!(FlankDifficulty);
