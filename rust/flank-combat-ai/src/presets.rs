//! The enemies that come with Flank.

use flank_ai::Machine;
use flank_combat::{Gadget, WeaponDefinition};
use flank_core::Checked;
use flank_gear::{CarriedShield, Gear, StrikeDefinition, Striker};
use flank_sim::ActorDefinition;
use flank_traversal::Traversal;
use flank_world::{Hitbox, HitboxShape, MotorDefinition, Pose, Zone};

use crate::{CombatStyle, Combatant};

/// A ready-made enemy, of team 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Enemy {
    /// Fights from cover, flanks, and throws grenades.
    Rifleman,
    /// Sprints in with a shotgun.
    Rusher,
    /// Sees far, aims slowly and well, and keeps its distance.
    Sniper,
    /// Walks up behind a shield, with a pistol.
    ShieldBearer,
    /// Is armored, takes no cover, and fires long bursts as it walks.
    Heavy,
    /// Runs faster than anyone, and bites.
    Dog,
    /// Stands where it is put, and covers an arc.
    Turret,
}

macro_rules! style {
    ($($field:ident: $value:expr),*) => {
        CombatStyle { $($field: $value,)* ..CombatStyle::default() }
    };
}

/// The style of one who takes no cover, and keeps to no tactics.
fn reckless(style: CombatStyle) -> CombatStyle {
    CombatStyle {
        takes_cover: false,
        cover_radius: 0.0,
        flanks: false,
        throws_grenades: false,
        retreat_below: 0.0,
        revives: false,
        ..style
    }
}

fn arm(actor: &mut ActorDefinition, weapons: &[&str]) {
    let presets = weapons.iter().filter_map(|id| WeaponDefinition::preset(id));
    actor.weapons = presets.map(|weapon| (weapon.id.clone(), weapon)).collect();
}

impl Enemy {
    /// All of them.
    pub const ALL: [Self; 7] = [
        Self::Rifleman,
        Self::Rusher,
        Self::Sniper,
        Self::ShieldBearer,
        Self::Heavy,
        Self::Dog,
        Self::Turret,
    ];

    /// What its prefab and its style are called in the addon.
    pub fn name(self) -> &'static str {
        [
            "rifleman",
            "rusher",
            "sniper",
            "shield_bearer",
            "heavy",
            "dog",
            "turret",
        ][self as usize]
    }

    /// How it fights.
    pub fn style(self) -> CombatStyle {
        match self {
            Self::Rifleman => CombatStyle::default(),
            Self::Rusher => reckless(style! {
                preferred_range: 4.0, sprints: true, sights_from: 100.0, suppresses: false, attackers_at_once: 0,
                pulls_per_second: 1.0, reaction_seconds: 0.4
            }),
            Self::Sniper => style! {
                sight_range: 150.0, half_angle_degrees: 50.0, preferred_range: 90.0, least_range: 12.0,
                reaction_seconds: 1.4, aim_error_degrees: 1.0, settle_seconds: 2.0, turn_degrees_per_second: 120.0,
                pulls_per_second: 0.5, peek_seconds: 4.5, hide_seconds: 1.8, side_steps: false, suppresses: false,
                flanks: false, throws_grenades: false, attackers_at_once: 0
            },
            Self::ShieldBearer => reckless(style! {
                preferred_range: 3.0, walks: true, side_steps: false, suppresses: false, flees_grenades: false,
                turn_degrees_per_second: 100.0, pulls_per_second: 0.7, sights_from: 100.0
            }),
            Self::Heavy => reckless(style! {
                preferred_range: 12.0, walks: true, side_steps: false, flees_grenades: false, attackers_at_once: 0,
                turn_degrees_per_second: 90.0, bursts_per_second: 0.3, burst_share: 0.7, aim_error_degrees: 10.0,
                reaction_seconds: 0.8, sights_from: 100.0
            }),
            Self::Dog => reckless(style! {
                sight_range: 35.0, half_angle_degrees: 100.0, sees_in_dark: true, reaction_seconds: 0.1,
                turn_degrees_per_second: 540.0, flees_grenades: false, attackers_at_once: 2
            }),
            Self::Turret => reckless(style! {
                sight_range: 40.0, half_angle_degrees: 45.0, traverse_degrees: 70.0, sees_in_dark: true,
                turn_degrees_per_second: 80.0, reaction_seconds: 0.8, aim_error_degrees: 6.0, memory_seconds: 5.0,
                bursts_per_second: 0.5, burst_share: 0.6, recoil_control: 1.0, attackers_at_once: 0, strikes: false
            }),
        }
    }

    /// Its tuning.
    pub fn definition(self) -> ActorDefinition {
        let mut actor = ActorDefinition::soldier();
        actor.team = 1;
        actor.tuning_mut::<Combatant>().style = self.style();
        actor.tuning_mut::<Striker>().spares_allies = true;
        if matches!(self, Self::Rifleman | Self::Rusher | Self::Sniper) {
            actor.tuning_mut::<Traversal>();
        }
        match self {
            Self::Rifleman => {
                arm(&mut actor, &["rifle", "pistol"]);
                let frag = Gadget::preset("frag").and_then(|frag| Checked::new(frag).ok());
                actor.tuning_mut::<Gear>().gadgets.extend(frag);
            }
            Self::Rusher => {
                arm(&mut actor, &["shotgun"]);
                actor.max_health = 80.0;
            }
            Self::Sniper => {
                arm(&mut actor, &["sniper", "pistol"]);
                actor.max_health = 70.0;
            }
            Self::ShieldBearer => {
                arm(&mut actor, &["pistol"]);
                actor.tuning_mut::<CarriedShield>();
            }
            Self::Heavy => {
                arm(&mut actor, &["machine_gun"]);
                (actor.max_health, actor.armor) = (300.0, 10.0);
            }
            Self::Dog => make_dog(&mut actor),
            Self::Turret => make_turret(&mut actor),
        }
        actor
    }
}

fn hitbox(size: [f32; 3], middle: [f32; 3], zone: Zone) -> Hitbox {
    Hitbox::new(HitboxShape::Box, size.into(), Pose::at(middle), zone)
}

fn make_dog(actor: &mut ActorDefinition) {
    let mut motor = MotorDefinition::HUMAN;
    (motor.run_speed, motor.sprint_speed, motor.stamina_drain) = (7.5, 8.5, 0.0);
    (motor.radius, motor.standing_height) = (0.3, 0.7);
    (actor.motor, actor.aim, actor.cover) = (Some(motor), None, None);
    actor.max_health = 45.0;
    let legs = actor.tuning_mut::<Traversal>();
    (legs.climbs_ladders, legs.mantle_height, legs.slide_speed) = (false, 1.3, 0.0);
    actor.weapons.clear();
    actor.hitboxes = vec![
        hitbox([0.32, 0.6, 0.8], [0.0, 0.3, 0.05], Zone::Chest),
        hitbox([0.22, 0.24, 0.3], [0.0, 0.6, -0.48], Zone::Head),
    ];
    let bite: &mut StrikeDefinition = actor.tuning_mut::<Striker>();
    (bite.damage, bite.damage_type) = (20.0, "bite".into());
    (bite.reach, bite.arc_degrees, bite.max_targets) = (1.1, 70.0, 1);
    (bite.windup_seconds, bite.recovery_seconds, bite.knockback) = (0.25, 0.65, 1.5);
}

fn make_turret(actor: &mut ActorDefinition) {
    (actor.motor, actor.aim, actor.cover) = (None, None, None);
    (actor.max_health, actor.armor) = (150.0, 15.0);
    arm(actor, &["machine_gun"]);
    actor.set::<Machine>(Some(()));
    actor.set::<Striker>(None);
    actor.hitboxes = vec![
        hitbox([0.5, 1.3, 0.5], [0.0, 0.65, 0.0], Zone::Limb),
        hitbox([0.5, 0.45, 0.6], [0.0, 1.55, 0.0], Zone::Chest),
    ];
}
