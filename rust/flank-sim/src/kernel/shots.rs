//! Traces the tick's shots, and deals their damage.

use flank_combat::{Damage, FireMode, scatter};
use flank_core::Key;
use flank_world::{LevelHit, Ray, Surface, Zone};
use glam::Vec3;

use super::Kernel;
use crate::actor::Round;
use crate::{ActorId, Authority, Event, Hit, Struck, Verdict};

/// The most surfaces that one bullet meets.
const SURFACES: usize = 8;
/// The share of its damage that a bullet has lost once it has used all its penetration.
const PIERCING_LOSS: f32 = 0.75;

/// One bullet on its way.
#[doc(hidden)]
pub struct Bullet<'a> {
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
    /// What it does to a zone, so far along its ray.
    pub fn damage(&self, zone: Zone, distance: f32) -> f32 {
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
    pub fn damage_of(&self, hit: &Hit, zone: Zone, source: Option<Key>) -> Damage {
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

impl Kernel {
    /// Every shot of a tick counts, also one whose shooter another has just killed.
    #[inline]
    #[doc(hidden)]
    pub fn resolve_shots(&mut self, authority: Authority) {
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
                    self.call_each(
                        |it| it.launch_round,
                        |sim, launch| launch(sim, &round, ray.direction()),
                    );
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
                    authority,
                );
                self.events
                    .push(Event::BulletEnded(round.shot.clone(), ray.at(end)));
            }
        }
        self.scratch.rounds = rounds;
        self.scratch.fallen.clear();
    }

    /// Fires one round at a point, at once and with no spread or kick. [`Kernel::resolve_shots`] then traces it.
    #[doc(hidden)]
    pub fn fire_at(&mut self, id: ActorId, point: Vec3, damage_scale: f32) -> bool {
        let events = &mut self.events;
        let rounds = &mut self.scratch.rounds;
        let shooter = self.actors.get_mut(id);
        shooter
            .and_then(|actor| actor.fire_at(id, point, damage_scale, events, rounds))
            .is_some()
    }

    /// Follows one stretch of a round that flies. Returns how far it got.
    #[doc(hidden)]
    pub fn trace_stretch(&mut self, bullet: &mut Bullet) -> f32 {
        let end = self.trace(bullet, self.authority());
        self.scratch.fallen.clear();
        end
    }

    /// Follows a bullet through the level. Returns how far it got.
    pub(super) fn trace(&mut self, bullet: &mut Bullet, authority: Authority) -> f32 {
        let end = self.follow_bullet(bullet, authority);
        if authority == Authority::Server {
            self.call_each(|it| it.bullet_ended, |sim, ended| ended(sim, bullet, end));
        }
        end
    }

    fn follow_bullet(&mut self, bullet: &mut Bullet, authority: Authority) -> f32 {
        // Whoever this tick's shots have killed still stops the rest of them.
        let may_hit = |id, actor: &crate::Actor| {
            id != bullet.round.shot.shooter
                && (actor.is_alive() || self.scratch.fallen.contains(&id))
        };
        let victim = self.first_actor(may_hit, &bullet.ray, bullet.reach, bullet.round.delays);
        let reach = victim.map_or(bullet.reach, |(_, distance, ..)| distance);
        let obstacles = self.plugins.each(|it| it.bullet_obstacle);
        let nearer = obstacles
            .filter_map(|find| find(self, &bullet.ray, reach))
            .reduce(f32::min);
        let victim = victim.filter(|_| nearer.is_none());
        let reach = nearer.unwrap_or(reach);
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
                    self.strike(bullet, victim, authority);
                }
                return reach;
            };
            let at = from + hit.distance;
            match self.pierce(bullet, &ray, &hit, at, authority) {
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
        authority: Authority,
    ) -> Option<f32> {
        let surface = self.level.surface(hit.body, hit.part);
        let body = self.level.key(hit.body)?.clone();
        let resistance = Surface::find(&self.settings.surfaces, &surface).resistance;
        let mut report = bullet.hit(
            Struck::Body(body.clone(), surface),
            at,
            hit.normal,
            bullet.damage(Zone::Chest, at),
        );
        let source = self.actors.key(report.shot.shooter).cloned();
        let place = self.events.len();
        if let Some(taken) = (authority == Authority::Server)
            .then(|| self.hurt_prop(&body, || bullet.damage_of(&report, Zone::Chest, source)))
            .flatten()
        {
            (report.damage, report.lethal) = taken;
        }
        let thickness = self.level.thickness(ray, hit);
        if authority == Authority::Server {
            self.call_each(
                |it| it.bullet_hit_body,
                |sim, hit| hit(sim, bullet, &report, &body, at),
            );
        }
        self.events.insert(place, Event::Hit(report));
        bullet.spent += thickness * resistance?;
        (bullet.spent <= bullet.mode.penetration).then_some(thickness)
    }

    fn strike(
        &mut self,
        bullet: &Bullet,
        (id, distance, normal, zone): super::sights::Victim,
        authority: Authority,
    ) {
        let mode = bullet.mode;
        let mut hit = bullet.hit(
            Struck::Actor(id, zone),
            distance,
            normal,
            bullet.damage(zone, distance) * bullet.round.damage_scale,
        );
        let damage = bullet.damage_of(&hit, zone, self.actors.key(hit.shot.shooter).cloned());
        let damage = self.handicapped(damage, id);
        hit.damage = 0.0;
        let may_hurt = self.may_hurt(damage.source.as_ref(), id);
        let place = self.events.len();
        if let Some(victim) = self
            .actors
            .get_mut(id)
            .filter(|victim| may_hurt && victim.is_alive())
        {
            if authority == Authority::Server {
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
