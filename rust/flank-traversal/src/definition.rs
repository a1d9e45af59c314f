//! Tuning of traversal.

use flank_core::limits::SECONDS;
use flank_world::tuning::{Any, METRES};

const SPEED: std::ops::RangeInclusive<f32> = 0.1..=50.0;
const HEIGHT: std::ops::RangeInclusive<f32> = 0.0..=20.0;

flank_world::tuning! {
    /// How an actor gets over, under and through a level. One who has a motor and lacks this still climbs ladders and
    /// swims, with these defaults, and does nothing else of it.
    TraversalDefinition {
        /// Whether it climbs ladders.
        climbs_ladders: bool = true, Any;
        /// Its speed on a ladder.
        ladder_speed: f32 = 2.4, SPEED;
        /// The highest obstacle that it vaults. With 0 it vaults none.
        vault_height: f32 = 1.25, HEIGHT;
        /// The deepest obstacle that it vaults. It mantles onto a deeper one.
        vault_depth: f32 = 0.9, 0.0..=5.0;
        /// Its speed in a vault.
        vault_speed: f32 = 5.0, SPEED;
        /// The highest ledge that it mantles, over the floor that it last stood on. With 0 it mantles none.
        mantle_height: f32 = 2.1, HEIGHT;
        /// Its speed in a mantle.
        mantle_speed: f32 = 3.2, SPEED;
        /// How far a ledge can be from its body.
        ledge_reach: f32 = 0.6, 0.05..=5.0;
        /// The widest angle at which it can face a ledge.
        ledge_angle_degrees: f32 = 45.0, 0.0..=80.0;
        /// The speed at which a slide starts. With 0 it does not slide.
        slide_speed: f32 = 8.5, 0.0..=50.0;
        /// How fast a slide slows on level ground, in metres a second, each second.
        slide_friction: f32 = 7.0, 0.1..=200.0;
        /// Whether it swims. If not, it sinks.
        swims: bool = true, Any;
        /// Its speed in deep water.
        swim_speed: f32 = 2.6, SPEED;
        /// How long it can keep its head under water. With 0 there is no limit.
        breath_seconds: f32 = 20.0, SECONDS;
        /// The damage of each further second.
        drowning_damage: f32 = 15.0, 0.0..=1e6;
        /// Whether falls hurt it.
        falls_hurt: bool = true, Any;
        /// The highest fall that does not hurt.
        safe_fall_height: f32 = 4.0, METRES;
        /// The fall that takes all of its maximum health. The damage grows evenly from the safe height to this.
        lethal_fall_height: f32 = 12.0, METRES;
    }
}
