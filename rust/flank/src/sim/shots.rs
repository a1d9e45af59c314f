//! Traces the tick's shots, and deals their damage.

use flank_combat::{Damage, FireMode, scatter};
use flank_world::{LevelHit, Ray, Surface, Zone};
use glam::Vec3;

use super::Sim;
use crate::actor::Round;
use crate::{Event, Hit, Struck, Verdict};

/// The most surfaces that one bullet meets.
const SURFACES: usize = 8;
/// The share of its damage that a bullet has lost once it has used all its penetration.
const PIERCING_LOSS: f32 = 0.75;

/// One bullet on its way.
pub(super) struct Bullet<'a> {
    pub round: &'a Round,
    pub mode: &'a FireMode,
    pub ray: Ray,
    /// How far it has come before the ray, and how far it goes along it.
    pub flown: f32,
    pub reach: f32,
    /// The penetration that it has used.
    pub spent: f32,
}

impl Bullet<'_> {
    fn damage(&self, zone: Zone, distance: f32) -> f32 {
        self.mode.damage_at(zone, self.flown + distance)
            * (1.0 - PIERCING_LOSS * self.spent / self.mode.penetration.max(1e-6))
    }

    fn hit(&self, struck: Struck, distance: f32, normal: Vec3, damage: f32) -> Hit {
        Hit {
            shot: self.round.shot.clone(),
            struck,
            position: self.ray.at(distance),
            normal,
            damage,
            impulse: self.ray.direction() * self.mode.impulse,
            lethal: false,
            verdict: Verdict::Final,
        }
    }

    /// What it does where it has hit, before armor.
    fn harm(&self, hit: &Hit, zone: Zone, source: Option<crate::Key>) -> Damage {
        let mut damage = Damage::new(hit.damage);
        (damage.piercing, damage.zone, damage.kind) = (
            self.mode.armor_piercing,
            zone,
            self.mode.damage_type.clone(),
        );
        (damage.position, damage.direction, damage.source) =
            (hit.position, self.ray.direction(), source);
        damage
    }
}

impl Sim {
    /// Every shot of a tick counts, also one whose shooter another has just killed.
    #[inline]
    pub(super) fn resolve_shots(&mut self, hurts: bool) {
        if self.scratch.rounds.is_empty() {
            return;
        }
        let mut rounds = std::mem::take(&mut self.scratch.rounds);
        rounds.iter_mut().for_each(|round| self.converge(round));
        for mut round in rounds.drain(..) {
            let weapon = round.weapon.clone();
            let mode = weapon.mode(round.shot.secondary).unwrap_or(&weapon.primary);
            let cone = if mode.pellets > 1 {
                mode.pellet_spread_degrees
            } else {
                0.0
            };
            for _ in 0..mode.pellets {
                let ray = Ray::new(
                    round.shot.origin,
                    scatter(round.shot.direction, cone, &mut round.random),
                );
                if mode.projectile_speed > 0.0 {
                    self.launch_round(&round, ray.direction());
                    continue;
                }
                let end = self.trace(
                    &mut Bullet {
                        round: &round,
                        mode,
                        ray,
                        flown: 0.0,
                        reach: mode.max_range,
                        spent: 0.0,
                    },
                    hurts,
                );
                self.events
                    .push(Event::BulletEnded(round.shot.clone(), ray.at(end)));
            }
        }
        self.scratch.rounds = rounds;
        self.scratch.fallen.clear();
    }

    /// Follows a bullet through the level. Returns how far it got.
    pub(super) fn trace(&mut self, bullet: &mut Bullet, hurts: bool) -> f32 {
        let end = self.follow_bullet(bullet, hurts);
        if hurts && !self.works.devices.is_empty() {
            self.graze_devices(
                &bullet.ray,
                end,
                |distance| bullet.damage(Zone::Chest, distance),
                bullet.mode.armor_piercing,
            );
        }
        end
    }

    fn follow_bullet(&mut self, bullet: &mut Bullet, hurts: bool) -> f32 {
        // Whoever this tick's shots have killed still stops the rest of them.
        let may_hit = |id, actor: &crate::Actor| {
            id != bullet.round.shot.shooter
                && (actor.is_alive() || self.scratch.fallen.contains(&id))
        };
        let victim = self.first_actor(may_hit, &bullet.ray, bullet.reach, bullet.round.delays);
        let reach = victim.map_or(bullet.reach, |(_, distance, ..)| distance);
        let mut from = 0.0;
        for _ in 0..SURFACES {
            let ray = Ray::new(bullet.ray.at(from), bullet.ray.direction());
            let Some(hit) = (from < reach)
                .then(|| {
                    self.level
                        .cast(&ray, reach - from, self.settings.bullet_mask)
                })
                .flatten()
            else {
                if let Some(victim) = victim {
                    self.strike(bullet, victim, hurts);
                }
                return reach;
            };
            let at = from + hit.distance;
            match self.pierce(bullet, &ray, &hit, at, hurts) {
                Some(thickness) => from = at + thickness + 1e-3,
                None => return at,
            }
        }
        from.min(reach)
    }

    /// Reports a hit on the level. Returns the thickness that the bullet passes, or `None` if it stops.
    fn pierce(
        &mut self,
        bullet: &mut Bullet,
        ray: &Ray,
        hit: &LevelHit,
        at: f32,
        hurts: bool,
    ) -> Option<f32> {
        let (surface, body) = (
            self.level.surface(hit.body, hit.part),
            self.level.key(hit.body)?.clone(),
        );
        let resistance = Surface::find(&self.settings.surfaces, &surface).resistance;
        let mut report = bullet.hit(
            Struck::Body(body.clone(), surface),
            at,
            hit.normal,
            bullet.damage(Zone::Chest, at),
        );
        let (source, place) = (
            self.actors.key(report.shot.shooter).cloned(),
            self.events.len(),
        );
        if let Some(taken) = hurts
            .then(|| self.hurt_prop(&body, || bullet.harm(&report, Zone::Chest, source)))
            .flatten()
        {
            (report.damage, report.lethal) = taken;
        }
        let (thickness, mode) = (self.level.thickness(ray, hit), bullet.mode);
        if hurts {
            self.hurt_barrier(&body, || bullet.harm(&report, Zone::Chest, None));
        }
        if hurts
            && mode.breach_radius > 0.0
            && mode.blast_radius == 0.0
            && bullet.flown + at <= mode.falloff_start
        {
            self.chip_panel(&body, report.position, mode.breach_radius);
        }
        self.events.insert(place, Event::Hit(report));
        bullet.spent += thickness * resistance?;
        (bullet.spent <= bullet.mode.penetration).then_some(thickness)
    }

    fn strike(
        &mut self,
        bullet: &Bullet,
        (id, distance, normal, zone): super::sights::Victim,
        hurts: bool,
    ) {
        let mode = bullet.mode;
        let mut hit = bullet.hit(
            Struck::Actor(id, zone),
            distance,
            normal,
            bullet.damage(zone, distance) * bullet.round.damage_scale,
        );
        let damage = bullet.harm(&hit, zone, self.actors.key(hit.shot.shooter).cloned());
        hit.damage = 0.0;
        let (may_hurt, place) = (self.may_hurt(damage.source.as_ref(), id), self.events.len());
        if let Some(victim) = self
            .actors
            .get_mut(id)
            .filter(|victim| may_hurt && victim.is_alive())
        {
            if hurts {
                hit.damage = victim.hurt(
                    id,
                    damage,
                    mode.suppression / mode.pellets as f32,
                    &mut self.events,
                );
                hit.lethal = !victim.is_alive();
                self.scratch.fallen.extend(hit.lethal.then_some(id));
            } else {
                hit.damage = damage.after_armor(
                    victim
                        .attribute(crate::attribute::ARMOR)
                        .unwrap_or_default(),
                );
            }
        }
        self.events.insert(place, Event::Hit(hit));
    }
}
