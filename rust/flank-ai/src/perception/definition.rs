//! The tuning of a watcher's senses.

use flank_core::Name;
use flank_core::limits::SECONDS;
use flank_world::tuning::{Any, METRES, SCALE, Sound};
use serde::{Deserialize, Serialize};

/// A way of noticing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Sense {
    /// Someone in view.
    #[default]
    Sight,
    /// A noise.
    Hearing,
    /// Being hurt.
    Damage,
    /// Being bumped into.
    Touch,
    /// An ally's word, an alarm, a body found.
    Faction,
    /// Someone in view who is disguised.
    Disguise,
}

/// How sure a watcher is of an enemy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Awareness {
    /// Suspects nothing.
    #[default]
    Calm,
    /// Wants a look.
    Curious,
    /// Knows that something is wrong.
    Alert,
    /// Has found an enemy.
    Hostile,
}

flank_world::tuning! {
    /// The senses of one kind of watcher.
    PerceptionDefinition {
        /// What disguises call this watcher, among their enforcers.
        kind: Name = Name::fixed("guard"), Sound;
        /// How far he sees.
        sight_range: f32 = 12.0, METRES;
        /// From the axis of his cone to its edge.
        half_angle_degrees: f32 = 60.0, 1.0..=180.0;
        /// Whether darkness hides nobody from him.
        sees_in_dark: bool = false, Any;
        /// Whether a pulse blinds him, as it does a camera. Gas and takedowns do nothing to such a one.
        is_electronic: bool = false, Any;
        /// From calm to hostile, with a whole target in view at weight 1.
        detection_seconds: f32 = 2.0, 0.01..=86_400.0;
        /// Scales what he sees.
        sight_weight: f32 = 1.0, SCALE;
        /// Scales what he hears.
        hearing_weight: f32 = 1.0, SCALE;
        /// Scales being hurt.
        damage_weight: f32 = 1.0, SCALE;
        /// Scales being touched.
        touch_weight: f32 = 1.0, SCALE;
        /// Scales what allies tell him, and bodies.
        faction_weight: f32 = 1.0, SCALE;
        /// Scales what he sees of the disguised.
        disguise_weight: f32 = 1.0, SCALE;
        /// The suspicion at which he turns curious.
        curious_from: f32 = 0.25, 0.01..=1.0;
        /// The suspicion at which he turns alert. At 1 he is hostile.
        alert_from: f32 = 0.6, 0.01..=1.0;
        /// He leaves a level when suspicion is this share below where he entered it.
        hysteresis: f32 = 0.4, 0.05..=0.95;
        /// The time for suspicion to fall by 1 while he is calm.
        calm_decay_seconds: f32 = 8.0, SECONDS;
        /// The same while he is curious.
        curious_decay_seconds: f32 = 8.0, SECONDS;
        /// The same while he is alert.
        alert_decay_seconds: f32 = 8.0, SECONDS;
        /// The same while he is hostile.
        hostile_decay_seconds: f32 = 8.0, SECONDS;
        /// Allies this near are told when he turns alert or hostile.
        tell_radius: f32 = 4.0, METRES;
    }

}

impl PerceptionDefinition {
    pub(super) fn weight(&self, sense: Sense) -> f32 {
        [
            self.sight_weight,
            self.hearing_weight,
            self.damage_weight,
            self.touch_weight,
            self.faction_weight,
            self.disguise_weight,
        ][sense as usize]
    }

    pub(super) fn decay_seconds(&self, awareness: Awareness) -> f32 {
        [
            self.calm_decay_seconds,
            self.curious_decay_seconds,
            self.alert_decay_seconds,
            self.hostile_decay_seconds,
        ][awareness as usize]
    }

    /// The level that a suspicion means to one who was at another.
    pub fn awareness(&self, suspicion: f32, before: Awareness) -> Awareness {
        let levels = [
            (Awareness::Hostile, 1.0),
            (Awareness::Alert, self.alert_from),
            (Awareness::Curious, self.curious_from),
        ];
        let holds = |(level, from): &(Awareness, f32)| {
            suspicion
                >= from
                    * if before >= *level {
                        1.0 - self.hysteresis
                    } else {
                        1.0
                    }
                    - 1e-5
        };
        levels
            .into_iter()
            .find(holds)
            .map_or(Awareness::Calm, |(level, _)| level)
    }
}
