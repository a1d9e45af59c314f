//! Rounds that fly. Each tick traces the stretch that they cover, so none passes through anything.

use flank_combat::{Damage, FireMode, Flight, GRAVITY, WeaponDefinition};
use flank_core::{Checked, Invalid, Key, Name, limits};
use flank_sim::{Bullet, Kernel, Round, Shot};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::blasts::Reach;
use super::devices::{age_before, check_flight};
use crate::{GearEventKind, GearState, blasts, panels};

/// The most in the air. The oldest makes room.
pub(crate) const ROOM: usize = 4096;
const LIFE_SECONDS: f32 = 30.0;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Projectile {
    shooter: Key,
    team: i32,
    name: Name,
    number: u64,
    is_secondary: bool,
    weapon: Checked<WeaponDefinition>,
    flight: Flight,
    /// It meets the others as its shooter sees them, for all its flight.
    delay: f32,
    distance: f32,
    spent: f32,
    damage_scale: f32,
    /// On a client, the first tick that it has not been flown through, and whether it is another's.
    #[serde(skip)]
    flown: u64,
    #[serde(skip)]
    is_received: bool,
}

impl Projectile {
    fn mode(&self) -> &FireMode {
        self.weapon
            .mode(self.is_secondary)
            .unwrap_or(&self.weapon.primary)
    }

    pub fn is_guess_from(&self, tick: u64) -> bool {
        !self.is_received && self.flight.since >= tick
    }

    pub fn check_stored(&self) -> Result<(), Invalid> {
        limits::range("delay", self.delay, 0.0..=1e6)?;
        limits::range("spent", self.spent, 0.0..=self.mode().penetration)?;
        limits::range("damage_scale", self.damage_scale, 0.0..=1000.0)?;
        check_flight(&self.flight)
    }
}

pub(crate) fn in_flight(
    sim: &Kernel,
    ticks_before: f32,
) -> impl Iterator<Item = (u64, &Checked<WeaponDefinition>, Vec3, Vec3)> {
    sim.state::<GearState>()
        .projectiles
        .iter()
        .map(move |round| {
            let age = age_before(
                &round.flight,
                sim.tick,
                ticks_before,
                sim.settings.tick_rate,
            );
            (
                flank_core::envelope::hash(&(&round.shooter, round.number, round.flight.velocity)),
                &round.weapon,
                round.flight.at(age),
                round.flight.velocity_at(age),
            )
        })
}

fn launch<'a>(
    sim: &'a mut Kernel,
    shot: &Shot,
    weapon: &Checked<WeaponDefinition>,
    direction: Vec3,
) -> Option<&'a mut Projectile> {
    let mode = weapon
        .mode(shot.secondary)
        .filter(|mode| mode.projectile_speed > 0.0)?;
    let round = Projectile {
        shooter: sim.key_of(shot.shooter),
        team: sim
            .actors
            .get(shot.shooter)
            .map_or(0, |actor| actor.definition().team),
        name: shot.weapon.clone(),
        number: shot.number,
        is_secondary: shot.secondary,
        weapon: weapon.clone(),
        flight: Flight {
            from: shot.origin,
            velocity: direction * mode.projectile_speed,
            since: sim.tick,
            gravity: GRAVITY * mode.gravity_scale,
        },
        delay: 0.0,
        distance: 0.0,
        spent: 0.0,
        damage_scale: 1.0,
        flown: 0,
        is_received: false,
    };
    let rounds = &mut sim.state_mut::<GearState>().projectiles;
    rounds.drain(..(rounds.len() + 1).saturating_sub(ROOM));
    rounds.push(round);
    rounds.last_mut()
}

pub(crate) fn launch_round(sim: &mut Kernel, round: &Round, direction: Vec3) {
    if let Some(flying) = launch(sim, &round.shot, &round.weapon, direction) {
        (flying.delay, flying.damage_scale) = (round.delays.others, round.damage_scale);
    }
}

/// Shows a round that the server has told of. It hits nothing here.
pub(crate) fn mimic_round(sim: &mut Kernel, shot: &Shot) -> Option<()> {
    let weapon = sim
        .actors
        .get(shot.shooter)?
        .weapons()
        .iter()
        .find(|weapon| *weapon.name() == shot.weapon)?
        .definition()
        .clone();
    launch(sim, shot, &weapon, shot.direction)?.is_received = true;
    Some(())
}

pub(crate) fn step_projectiles(sim: &mut Kernel) {
    let mut rounds = std::mem::take(&mut sim.state_mut::<GearState>().projectiles);
    rounds.retain_mut(|round| {
        let is_repeat = sim.is_client && sim.tick < round.flown;
        round.flown = round.flown.max(sim.tick.saturating_add(1));
        is_repeat || fly_round(sim, round)
    });
    sim.state_mut::<GearState>().projectiles = rounds;
}

/// Says whether it flies on.
fn fly_round(sim: &mut Kernel, flying: &mut Projectile) -> bool {
    let rate = sim.settings.tick_rate;
    let weapon = flying.weapon.clone();
    let flight = flying.flight;
    let mode = weapon.mode(flying.is_secondary).unwrap_or(&weapon.primary);
    let (ray, length) = flight.stretch(sim.tick, rate);
    let (ray, length) = sim.stretch_among_motions(ray, length);
    let first = sim.events.len();
    let mut round = Round::in_flight(
        sim.actors.id(&flying.shooter).unwrap_or_default(),
        (flying.name.clone(), weapon.clone()),
        flying.number,
        flying.is_secondary,
        [flight.from, flight.velocity.normalize_or(Vec3::NEG_Z)],
        flying.delay,
    );
    round.damage_scale = flying.damage_scale;
    let reach = length.min(mode.max_range - flying.distance).max(0.0);
    let mut bullet = Bullet {
        round: &round,
        mode,
        ray,
        flown: flying.distance,
        reach,
        spent: flying.spent,
    };
    let end = sim.trace_stretch(&mut bullet);
    if flying.is_received {
        sim.events.truncate(first);
    }
    if end >= length
        && flight.age(sim.tick, rate) < LIFE_SECONDS
        && ray.at(end).abs().max_element() < flank_world::EXTENT
    {
        (flying.distance, flying.spent) =
            (flying.distance + length, bullet.spent.min(mode.penetration));
        return true;
    }
    if mode.blast_radius > 0.0 && !flying.is_received {
        explode(sim, flying, ray.at(end - 0.1));
    }
    false
}

fn explode(sim: &mut Kernel, round: &Projectile, middle: Vec3) {
    let mode = round.mode();
    sim.raise(
        GearEventKind::Exploded
            .at(middle)
            .by(round.shooter.clone())
            .named(&round.weapon.id)
            .of(mode.blast_radius),
    );
    if !sim.is_client {
        let mut damage = Damage::new(mode.blast_damage);
        (damage.source, damage.kind) = (Some(round.shooter.clone()), Name::fixed("explosion"));
        blasts::blast(
            sim,
            &Reach::ball(middle, mode.blast_radius),
            &damage,
            round.team,
            None,
        );
        panels::breach(sim, middle, mode.breach_radius, false, None);
        sim.make_noise(middle, mode.noise_radius, None);
    }
}
