//! A way of fighting.

use flank::combat_ai::{CombatStyle, Enemy};
use godot::prelude::*;

use crate::resources::Usage;

flank_class! {
    /// How a [FlankCombatant] fights. The defaults are a rifleman's, and `addons/flank/presets/styles` has those of the other enemies.
    class FlankCombatStyle: Resource { rules: CombatStyle, usage: Usage, }
    tuning {
        /// How far it sees. Guards and bots have senses of their own.
        #[export_group(name = "Senses")]
        #[export(range = (0.0, 200.0, 0.01, or_greater, suffix = "m"))]
        sight_range: f32 => rules.sight_range;
        /// From the axis of its view to the edge. An enemy whom it knows of is seen all around.
        #[export(range = (1.0, 180.0, 0.01, suffix = "°"))]
        half_angle_degrees: f32 => rules.half_angle_degrees;
        /// Whether darkness hides nobody from it.
        #[export]
        sees_in_dark: bool => rules.sees_in_dark;
        /// It learns what allies this near have seen.
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
        call_radius: f32 => rules.call_radius;
        /// How long it goes on fighting an enemy of whom there is no sign.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        memory_seconds: f32 => rules.memory_seconds;
        /// From seeing an enemy to firing. It is shorter where it expected them.
        #[export_group(name = "Aim")]
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        reaction_seconds: f32 => rules.reaction_seconds;
        /// How far off its first aim is. A third of that stays.
        #[export(range = (0.0, 90.0, 0.01, suffix = "°"))]
        aim_error_degrees: f32 => rules.aim_error_degrees;
        /// How long its aim takes to settle.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        settle_seconds: f32 => rules.settle_seconds;
        /// How fast it turns.
        #[export(range = (1.0, 720.0, 0.01, or_greater, suffix = "°/s"))]
        turn_degrees_per_second: f32 => rules.turn_degrees_per_second;
        /// How far it can turn from where its body faces, if it has no motor.
        #[export(range = (1.0, 180.0, 0.01, suffix = "°"))]
        traverse_degrees: f32 => rules.traverse_degrees;
        /// The share of the recoil that it pulls down.
        #[export(range = (0.0, 1.0, 0.01))]
        recoil_control: f32 => rules.recoil_control;
        /// With an automatic weapon.
        #[export(range = (0.05, 60.0, 0.01))]
        bursts_per_second: f32 => rules.bursts_per_second;
        /// For how much of each burst's period it holds the trigger.
        #[export(range = (0.0, 1.0, 0.01))]
        burst_share: f32 => rules.burst_share;
        /// With any other weapon.
        #[export(range = (0.05, 60.0, 0.01))]
        pulls_per_second: f32 => rules.pulls_per_second;
        /// It raises its sights at an enemy who is further.
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
        sights_from: f32 => rules.sights_from;
        /// It closes in on an enemy who is much further.
        #[export_group(name = "Tactics")]
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
        preferred_range: f32 => rules.preferred_range;
        /// It backs away from an enemy who is nearer.
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
        least_range: f32 => rules.least_range;
        /// Whether it sprints from place to place. If not, it fires on the way.
        #[export]
        sprints: bool => rules.sprints;
        /// Whether it only ever walks in a fight.
        #[export]
        walks: bool => rules.walks;
        /// Whether it steps from side to side in the open.
        #[export]
        side_steps: bool => rules.side_steps;
        /// Whether it fights from cover. If not, it hides only to reload, and from fire that it cannot answer.
        #[export]
        takes_cover: bool => rules.takes_cover;
        /// How far it goes for cover. With 0 it never hides.
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
        cover_radius: f32 => rules.cover_radius;
        /// How long it stays down between two peeks, or waits for its turn.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        hide_seconds: f32 => rules.hide_seconds;
        /// How long a peek or a turn lasts.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        peek_seconds: f32 => rules.peek_seconds;
        /// The most of its side who attack one enemy at once. With 0 there is no limit.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        attackers_at_once: i64 => rules.attackers_at_once;
        /// Whether it fires at the cover of an enemy who has just hidden.
        #[export]
        suppresses: bool => rules.suppresses;
        /// Whether it goes round an enemy whom its allies keep busy.
        #[export]
        flanks: bool => rules.flanks;
        /// Whether it throws the grenades of its gear.
        #[export]
        throws_grenades: bool => rules.throws_grenades;
        /// How long an enemy must stay put for a grenade or a flank.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        patience_seconds: f32 => rules.patience_seconds;
        /// Whether it runs from grenades.
        #[export]
        flees_grenades: bool => rules.flees_grenades;
        /// Under this share of its health it falls back to cover.
        #[export(range = (0.0, 1.0, 0.01))]
        retreat_below: f32 => rules.retreat_below;
        /// Whether it revives allies. It needs gear for that.
        #[export]
        revives: bool => rules.revives;
        /// Whether it strikes at an enemy in reach, and charges when it has nothing to shoot.
        #[export]
        strikes: bool => rules.strikes;
    }
}

#[flank_api(secondary)]
impl FlankCombatStyle {
    /// A new copy of a preset: `rifleman`, `rusher`, `sniper`, `shield_bearer`, `heavy`, `dog` or `turret`. Null for any other name.
    #[func]
    fn from_preset(preset: StringName) -> Option<Gd<Self>> {
        let enemy = Enemy::ALL
            .into_iter()
            .find(|enemy| preset == enemy.name())?;
        Some(Self::of(enemy.style()))
    }
}

impl FlankCombatStyle {
    pub fn of(rules: CombatStyle) -> Gd<Self> {
        let mut style = Self::new_gd();
        style.bind_mut().rules = rules;
        style
    }

    pub fn build(&self) -> CombatStyle {
        self.usage.read(&self.rules).clone()
    }
}

tuned_resource!(FlankCombatStyle);
