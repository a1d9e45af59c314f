//! The tuning of a way of fighting.

use flank_core::limits::SECONDS;
use flank_world::tuning::{Any, METRES, SHARE};

const RATE: std::ops::RangeInclusive<f32> = 0.05..=60.0;

flank_world::tuning! {
    /// How someone fights. The defaults are a rifleman's.
    CombatStyle {
        /// How far it sees. Guards and bots have senses of their own.
        sight_range: f32 = 60.0, METRES;
        /// From the axis of its view to the edge. An enemy whom it knows of is seen all around.
        half_angle_degrees: f32 = 70.0, 1.0..=180.0;
        /// Whether darkness hides nobody from it.
        sees_in_dark: bool = false, Any;
        /// It learns what allies this near have seen.
        call_radius: f32 = 30.0, METRES;
        /// How long it goes on fighting an enemy of whom there is no sign.
        memory_seconds: f32 = 20.0, SECONDS;
        /// From seeing an enemy to firing. It is shorter where it expected them.
        reaction_seconds: f32 = 0.5, SECONDS;
        /// How far off its first aim is. A third of that stays.
        aim_error_degrees: f32 = 8.0, 0.0..=90.0;
        /// How long its aim takes to settle.
        settle_seconds: f32 = 1.5, SECONDS;
        /// How fast it turns.
        turn_degrees_per_second: f32 = 280.0, 1.0..=100_000.0;
        /// How far it can turn from where its body faces, if it has no motor.
        traverse_degrees: f32 = 180.0, 1.0..=180.0;
        /// The share of the recoil that it pulls down.
        recoil_control: f32 = 0.8, SHARE;
        /// With an automatic weapon.
        bursts_per_second: f32 = 1.25, RATE;
        /// For how much of each burst's period it holds the trigger.
        burst_share: f32 = 0.5, SHARE;
        /// With any other weapon.
        pulls_per_second: f32 = 2.5, RATE;
        /// It raises its sights at an enemy who is further.
        sights_from: f32 = 9.0, METRES;
        /// It closes in on an enemy who is much further.
        preferred_range: f32 = 20.0, METRES;
        /// It backs away from an enemy who is nearer.
        least_range: f32 = 0.0, METRES;
        /// Whether it sprints from place to place. If not, it fires on the way.
        sprints: bool = false, Any;
        /// Whether it only ever walks in a fight.
        walks: bool = false, Any;
        /// Whether it steps from side to side in the open.
        side_steps: bool = true, Any;
        /// Whether it fights from cover. If not, it hides only to reload, and from fire that it cannot answer.
        takes_cover: bool = true, Any;
        /// How far it goes for cover. With 0 it never hides.
        cover_radius: f32 = 10.0, METRES;
        /// How long it stays down between two peeks, or waits for its turn.
        hide_seconds: f32 = 0.9, SECONDS;
        /// How long a peek or a turn lasts.
        peek_seconds: f32 = 2.4, SECONDS;
        /// The most of its side who attack one enemy at once. With 0 there is no limit.
        attackers_at_once: u32 = 3, 0..=1000;
        /// Whether it fires at the cover of an enemy who has just hidden.
        suppresses: bool = true, Any;
        /// Whether it goes round an enemy whom its allies keep busy.
        flanks: bool = true, Any;
        /// Whether it throws the grenades of its gear.
        throws_grenades: bool = true, Any;
        /// How long an enemy must stay put for a grenade or a flank.
        patience_seconds: f32 = 4.0, SECONDS;
        /// Whether it runs from grenades.
        flees_grenades: bool = true, Any;
        /// Under this share of its health it falls back to cover.
        retreat_below: f32 = 0.3, SHARE;
        /// Whether it revives allies. It needs gear for that.
        revives: bool = true, Any;
        /// Whether it strikes at an enemy in reach, and charges when it has nothing to shoot.
        strikes: bool = true, Any;
    }
}
