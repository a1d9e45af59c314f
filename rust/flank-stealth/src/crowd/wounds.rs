//! Bullets and blasts among the people of a crowd. Each person is an upright cylinder to them.

use flank_core::Key;
use flank_gear::Exploded;
use flank_sim::{Bullet, Kernel};
use flank_world::{Ray, Zone};
use glam::{Vec3, Vec3Swizzles};

use super::person::Person;
use super::step::start_panic;
use super::{Activity, CrowdDefinition, CrowdState};
use crate::{StealthEvent, StealthState};

/// The damage that kills a person.
const HEALTH: f32 = 50.0;
/// The radius of a body, and how much of its top is the head, in metres.
const RADIUS: f32 = 0.24;
const HEAD: f32 = 0.28;

fn height(activity: Activity) -> f32 {
    match activity {
        Activity::Asleep => 0.35,
        Activity::Sitting | Activity::Cowering => 1.25,
        _ => 1.75,
    }
}

/// How far along a ray it meets a person who is drawn at some feet, and where on them.
#[inline]
fn meet(ray: &Ray, reach: f32, feet: Vec3, person: &Person) -> Option<(f32, Zone)> {
    let offset = (feet - ray.at(0.0)).xz();
    let level = ray.direction().xz();
    let squared = level.length_squared().max(1e-6);
    let aside = level.perp_dot(offset);
    let inside = RADIUS * RADIUS * squared - aside * aside;
    if inside < 0.0 || !person.is_present() {
        return None;
    }
    let top = feet.y + height(person.stride.activity);
    let [near, far] = [-1.0, 1.0].map(|side| (offset.dot(level) + side * inside.sqrt()) / squared);
    // From above, it comes in through the top.
    let onto_top = (ray.at(near).y > top && ray.at(far).y < top)
        .then(|| (top - ray.at(0.0).y) / ray.direction().y);
    let along = onto_top.unwrap_or(near);
    let y = ray.at(along).y;
    let zone = if y > top - HEAD {
        Zone::Head
    } else {
        Zone::Chest
    };
    ((0.0..=reach).contains(&along) && (feet.y..=top + 1e-3).contains(&y)).then_some((along, zone))
}

fn vulnerable(sim: &Kernel) -> impl Iterator<Item = (&Key, &CrowdDefinition, &CrowdState)> {
    let crowds = sim.state::<StealthState>().crowds.iter();
    crowds.filter_map(|(key, people)| {
        let crowd = sim.fixtures.find::<CrowdDefinition>(key)?;
        (!crowd.is_invulnerable).then_some((key, crowd, people))
    })
}

/// The crowd and the seat of the first person on a ray, with the distance and the zone.
fn first_person<'a>(sim: &'a Kernel, ray: &Ray, reach: f32) -> Option<(&'a Key, usize, f32, Zone)> {
    let share_of = super::glide(sim.clock(), 0.0);
    let met = vulnerable(sim).flat_map(|(key, _, crowd)| {
        crowd
            .people
            .iter()
            .enumerate()
            .filter_map(move |(seat, person)| {
                let stride = &person.stride;
                let feet = stride.from.0.lerp(stride.to.0, share_of(stride.since));
                let (along, zone) = meet(ray, reach, feet, person)?;
                Some((key, seat, along, zone))
            })
    });
    met.min_by(|a, b| a.2.total_cmp(&b.2))
}

pub(crate) fn bullet_obstacle(sim: &Kernel, ray: &Ray, reach: f32) -> Option<f32> {
    first_person(sim, ray, reach).map(|(_, _, along, _)| along)
}

pub(crate) fn bullet_ended(sim: &mut Kernel, bullet: &Bullet, end: f32) {
    if let Some((crowd, seat, along, zone)) = first_person(sim, &bullet.ray, end) {
        let shooter = sim.actor_key(bullet.round.shot.shooter).cloned();
        let damage = bullet.damage(zone, along) * bullet.round.damage_scale;
        hurt(sim, crowd.clone(), seat, damage, shooter);
    }
}

pub(crate) fn blast(sim: &mut Kernel, blast: &Exploded) {
    let reached = vulnerable(sim).flat_map(|(key, crowd, people)| {
        let present = people
            .people
            .iter()
            .enumerate()
            .filter(|(_, person)| person.is_present());
        present.filter_map(|(seat, person)| {
            let middle = person.feet() + Vec3::Y * height(person.stride.activity) * 0.5;
            let damage = blast.damage_at(sim, crowd.team, middle);
            (damage > 0.0).then(|| (key.clone(), seat, damage))
        })
    });
    for (crowd, seat, damage) in reached.collect::<Vec<_>>() {
        hurt(sim, crowd, seat, damage, blast.damage.source.clone());
    }
}

fn hurt(sim: &mut Kernel, crowd: Key, seat: usize, damage: f32, by: Option<Key>) {
    let is_truce = sim.rules().is_truce;
    let people = sim.state_mut::<StealthState>().crowds.get_mut(&crowd);
    let Some(person) = people
        .and_then(|people| people.people.get_mut(seat))
        .filter(|_| !is_truce)
    else {
        return;
    };
    person.wounds = (person.wounds + damage).min(HEALTH);
    let is_killed = person.wounds >= HEALTH;
    if is_killed {
        person.stride.activity = Activity::Dead;
        person.perception = Default::default();
    }
    let position = person.feet();
    sim.raise(StealthEvent::BystanderHurt {
        crowd,
        seat: seat as u32,
        position,
        by,
        is_killed,
    });
    start_panic(sim, position);
}
