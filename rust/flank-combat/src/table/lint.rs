//! What is wrong in a library of weapons, and how fast each kills.

use flank_core::{Name, Validate};
use flank_world::Zone;

use super::Entry;
use crate::{Damage, FireMode, Trigger, WeaponDefinition};

/// Something wrong with a weapon.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{id}: {problem}")]
#[non_exhaustive]
pub struct Finding {
    /// The weapon's id.
    pub id: Name,
    /// What is wrong.
    pub problem: String,
}

fn faults(mode: &FireMode, weapon: &WeaponDefinition) -> impl Iterator<Item = &'static str> {
    let explodes = mode.blast_radius > 0.0 && mode.blast_damage > 0.0;
    [
        (mode.damage == 0.0 && !explodes, "does no damage"),
        (
            mode.falloff_end < mode.falloff_start,
            "has its falloff_end before its falloff_start",
        ),
        (
            mode.trigger == Trigger::Burst && mode.burst_rounds > weapon.magazine_size,
            "has a burst that is longer than the magazine",
        ),
        (
            explodes && mode.projectile_speed == 0.0,
            "has a blast, which needs a projectile_speed",
        ),
        (
            !explodes && mode.blast_radius + mode.blast_damage > 0.0,
            "needs both a blast_damage and a blast_radius",
        ),
    ]
    .into_iter()
    .filter_map(|(holds, fault)| holds.then_some(fault))
}

/// Finds duplicate ids, missing recoil curves and impossible values.
pub fn lint(entries: &[Entry]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (place, Entry { weapon, .. }) in entries.iter().enumerate() {
        let own = [
            (
                entries[..place].iter().any(|other| {
                    other
                        .weapon
                        .id
                        .as_str()
                        .eq_ignore_ascii_case(weapon.id.as_str())
                }),
                "another weapon has this id",
            ),
            (weapon.recoil.keys.is_empty(), "it has no recoil curve"),
            (
                weapon.spread.max_spread_degrees < weapon.spread.min_spread_degrees,
                "its max_spread_degrees is under its min_spread_degrees",
            ),
            (weapon.mobility == 0.0, "its holder cannot move"),
        ];
        let modes = ["primary", "secondary"]
            .into_iter()
            .zip([&weapon.primary].into_iter().chain(&weapon.secondary));
        let problems = own
            .into_iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, problem)| problem.to_string())
            .chain(weapon.validate().err().map(|error| error.to_string()))
            .chain(modes.flat_map(|(name, mode)| {
                faults(mode, weapon).map(move |fault| format!("its {name} mode {fault}"))
            }));
        findings.extend(problems.map(|problem| Finding {
            id: weapon.id.clone(),
            problem,
        }));
    }
    findings
}

/// The seconds from the first shot to the kill, if every pellet of the primary mode hits one zone.
/// It counts pauses, reloads, flight and a blast. `None` if the weapon cannot kill there with the rounds that it comes with.
pub fn time_to_kill(
    weapon: &WeaponDefinition,
    zone: Zone,
    distance: f32,
    health: f32,
    armor: f32,
) -> Option<f32> {
    let mode = &weapon.primary;
    let flies = mode.projectile_speed > 0.0;
    let pellet = Damage {
        piercing: mode.armor_piercing,
        ..Damage::new(mode.damage_at(zone, distance))
    };
    let blast = Damage::new(if flies && mode.blast_radius > 0.0 {
        mode.blast_damage
    } else {
        0.0
    });
    let round = (pellet.after_armor(armor) + blast.after_armor(armor)) * mode.pellets as f32;
    let rounds = (health / round - 1e-4).ceil().max(1.0);
    let stock = weapon.magazine_size.saturating_add(weapon.starting_reserve);
    if !(distance <= mode.max_range && round > 0.0 && rounds <= stock as f32) {
        return None;
    }
    let pause = |fired: u32| {
        let in_magazine = fired % weapon.magazine_size.max(1);
        let ends_pull = mode.trigger == Trigger::Single
            || (mode.trigger == Trigger::Burst && in_magazine.is_multiple_of(mode.burst_rounds));
        let cycle = if ends_pull {
            mode.interval().max(mode.delay_seconds)
        } else {
            mode.interval()
        };
        if in_magazine == 0 {
            cycle.max(weapon.reload_seconds)
        } else {
            cycle
        }
    };
    Some(
        (1..rounds as u32).map(pause).sum::<f32>()
            + if flies {
                distance / mode.projectile_speed
            } else {
                0.0
            },
    )
}
