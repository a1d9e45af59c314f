//! Rounds that fly. Each tick traces the stretch that they cover, so none passes through anything.

use flank_combat::{Damage, FireMode, Flight, GRAVITY, OccurrenceKind, WeaponDefinition};
use flank_core::{Checked, Invalid, Key, Name, Random, limits};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Sim;
use super::blasts::Reach;
use super::devices::{age_before, check_flight};
use crate::Shot;
use crate::actor::Round;
use crate::intent::Delays;
use crate::sim::shots::Bullet;

/// The most in the air. The oldest makes room.
pub(super) const ROOM: usize = 4096;
const LIFE_SECONDS: f32 = 30.0;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Projectile {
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
    is_told: bool,
}

impl Projectile {
    fn mode(&self) -> &FireMode {
        self.weapon
            .mode(self.is_secondary)
            .unwrap_or(&self.weapon.primary)
    }

    pub fn is_guess_from(&self, tick: u64) -> bool {
        !self.is_told && self.flight.since >= tick
    }

    pub fn check_stored(&self) -> Result<(), Invalid> {
        limits::range("delay", self.delay, 0.0..=1e6)?;
        limits::range("spent", self.spent, 0.0..=self.mode().penetration)?;
        limits::range("damage_scale", self.damage_scale, 0.0..=1000.0)?;
        check_flight(&self.flight)
    }
}

impl Sim {
    /// Each round in the air as it was from 0 to 1 tick ago: an id, its weapon, its place and its velocity.
    pub fn projectiles(
        &self,
        ticks_before: f32,
    ) -> impl Iterator<Item = (u64, &Checked<WeaponDefinition>, Vec3, Vec3)> {
        self.works.projectiles.iter().map(move |round| {
            let age = age_before(
                &round.flight,
                self.tick,
                ticks_before,
                self.settings.tick_rate,
            );
            (
                flank_core::envelope::hash(&(&round.shooter, round.number, round.flight.velocity)),
                &round.weapon,
                round.flight.at(age),
                round.flight.velocity_at(age),
            )
        })
    }

    fn launch(
        &mut self,
        shot: &Shot,
        weapon: &Checked<WeaponDefinition>,
        direction: Vec3,
    ) -> Option<&mut Projectile> {
        let mode = weapon
            .mode(shot.secondary)
            .filter(|mode| mode.projectile_speed > 0.0)?;
        let round = Projectile {
            shooter: self.key_of(shot.shooter),
            team: self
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
                since: self.tick,
                gravity: GRAVITY * mode.gravity_scale,
            },
            delay: 0.0,
            distance: 0.0,
            spent: 0.0,
            damage_scale: 1.0,
            flown: 0,
            is_told: false,
        };
        let rounds = &mut self.works.projectiles;
        rounds.drain(..(rounds.len() + 1).saturating_sub(ROOM));
        rounds.push(round);
        rounds.last_mut()
    }

    pub(in crate::sim) fn launch_round(&mut self, round: &Round, direction: Vec3) {
        if let Some(flying) = self.launch(&round.shot, &round.weapon, direction) {
            (flying.delay, flying.damage_scale) = (round.delays.others, round.damage_scale);
        }
    }

    /// Shows a round that the server has told of. It hits nothing here.
    pub(crate) fn mimic_round(&mut self, shot: &Shot) -> Option<()> {
        let weapon = self
            .actors
            .get(shot.shooter)?
            .weapons()
            .iter()
            .find(|weapon| *weapon.name() == shot.weapon)?
            .definition()
            .clone();
        self.launch(shot, &weapon, shot.direction)?.is_told = true;
        Some(())
    }

    pub(super) fn step_projectiles(&mut self, decides: bool) {
        let mut rounds = std::mem::take(&mut self.works.projectiles);
        rounds.retain_mut(|round| {
            let is_repeat = !decides && self.tick < round.flown;
            round.flown = round.flown.max(self.tick.saturating_add(1));
            is_repeat || self.fly_round(round, decides)
        });
        self.works.projectiles = rounds;
    }

    /// Says whether it flies on.
    fn fly_round(&mut self, flying: &mut Projectile, decides: bool) -> bool {
        let (rate, weapon, flight) = (
            self.settings.tick_rate,
            flying.weapon.clone(),
            flying.flight,
        );
        let mode = weapon.mode(flying.is_secondary).unwrap_or(&weapon.primary);
        let (ray, length) = flight.stretch(self.tick, rate);
        let (ray, length) = self.stretch_among_motions(ray, length);
        let first = self.events.len();
        let shot = Shot {
            shooter: self.actors.id(&flying.shooter).unwrap_or_default(),
            weapon: flying.name.clone(),
            number: flying.number,
            secondary: flying.is_secondary,
            origin: flight.from,
            direction: flight.velocity.normalize_or(Vec3::NEG_Z),
        };
        let delays = Delays {
            others: flying.delay,
            ..Delays::default()
        };
        let round = Round {
            shot,
            weapon: weapon.clone(),
            delays,
            camera: None,
            event: 0,
            damage_scale: flying.damage_scale,
            random: Random::keyed(0, &[]),
        };
        let reach = length.min(mode.max_range - flying.distance).max(0.0);
        let mut bullet = Bullet {
            round: &round,
            mode,
            ray,
            flown: flying.distance,
            reach,
            spent: flying.spent,
        };
        let end = self.trace(&mut bullet, decides);
        self.scratch.fallen.clear();
        if flying.is_told {
            self.events.truncate(first);
        }
        if end >= length
            && flight.age(self.tick, rate) < LIFE_SECONDS
            && ray.at(end).abs().max_element() < flank_world::EXTENT
        {
            (flying.distance, flying.spent) =
                (flying.distance + length, bullet.spent.min(mode.penetration));
            return true;
        }
        if mode.blast_radius > 0.0 && !flying.is_told {
            self.explode(flying, ray.at(end - 0.1), decides);
        }
        false
    }

    fn explode(&mut self, round: &Projectile, middle: Vec3, decides: bool) {
        let mode = round.mode();
        self.occur(
            OccurrenceKind::Exploded
                .at(middle)
                .by(round.shooter.clone())
                .named(&round.weapon.id)
                .of(mode.blast_radius),
        );
        if decides {
            let mut damage = Damage::new(mode.blast_damage);
            (damage.source, damage.kind) = (Some(round.shooter.clone()), Name::fixed("explosion"));
            self.blast(
                &Reach::ball(middle, mode.blast_radius),
                &damage,
                round.team,
                None,
            );
            self.breach(middle, mode.breach_radius, false, None);
            self.make_noise(middle, mode.noise_radius, None);
        }
    }
}
