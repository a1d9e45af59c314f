//! How far an effect reaches, and what a blast does there.

use flank_ai::AiState;
use flank_combat::{Damage, Delivery, GadgetEffectKind};
use flank_core::{Key, limits};
use flank_sim::{Actor, Kernel};
use glam::Vec3;

use crate::{GearState, device_damage, devices, effects};

/// The suppression that a blast adds for each point of damage.
const SUPPRESSION: f32 = 1.0;

#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub middle: Vec3,
    pub radius: f32,
    pub ahead: Vec3,
    /// Seen from above.
    pub half_angle_degrees: f32,
    pub passes_walls: bool,
    /// With this it needs a straight line, and does not go round a kerb.
    pub is_sight: bool,
    /// With this, only its enemies are reached.
    pub spared_team: Option<i32>,
}

impl Reach {
    pub fn ball(middle: Vec3, radius: f32) -> Self {
        Self {
            middle,
            radius,
            ahead: Vec3::NEG_Z,
            half_angle_degrees: 180.0,
            passes_walls: false,
            is_sight: false,
            spared_team: None,
        }
    }

    fn covers(&self, point: Vec3) -> bool {
        let flat = |vector: Vec3| vector.with_y(0.0).normalize_or_zero();
        point.distance(self.middle) <= self.radius
            && (self.half_angle_degrees >= 180.0
                || flat(point - self.middle).dot(flat(self.ahead))
                    >= libm::cosf(self.half_angle_degrees.to_radians()))
    }

    /// What is left of damage at a point.
    fn weaken(&self, damage: &Damage, point: Vec3, distance: f32) -> Damage {
        let mut weaker = damage.clone();
        weaker.amount *= (1.0 - distance / self.radius.max(1e-3)).max(0.0);
        (weaker.position, weaker.direction) = (point, (point - self.middle).normalize_or_zero());
        weaker
    }
}

/// [Broadcast](Kernel::broadcast) when a blast goes off, for a plug-in that has people who are no actors.
pub struct Exploded {
    reach: Reach,
    /// What it does in its middle.
    pub damage: Damage,
}

impl Exploded {
    /// The damage that it does to someone of a team at a point.
    pub fn damage_at(&self, sim: &Kernel, team: i32, point: Vec3) -> f32 {
        let reach = &self.reach;
        if spares(sim, reach, team) || !reaches_point(sim, reach, point) {
            return 0.0;
        }
        reach
            .weaken(&self.damage, point, point.distance(reach.middle))
            .amount
    }
}

pub(crate) fn spares(sim: &Kernel, reach: &Reach, team: i32) -> bool {
    reach
        .spared_team
        .is_some_and(|spared| !sim.settings.is_hostile(spared, team))
}

fn is_open(sim: &Kernel, reach: &Reach, point: Vec3) -> bool {
    let mask = sim.settings.bullet_mask;
    match reach {
        Reach {
            passes_walls: true, ..
        } => true,
        Reach { is_sight: true, .. } => sim.level.is_line_clear(reach.middle, point, mask),
        _ => flank_ai::is_exposed(sim, reach.middle, point, mask),
    }
}

pub(crate) fn reaches_point(sim: &Kernel, reach: &Reach, point: Vec3) -> bool {
    reach.covers(point) && is_open(sim, reach, point)
}

/// The distance to a living actor whose head, chest or knees it reaches.
pub(crate) fn reaches(sim: &Kernel, reach: &Reach, actor: &Actor) -> Option<f32> {
    let feet = actor.position();
    if feet.distance_squared(reach.middle) > (reach.radius + 4.0) * (reach.radius + 4.0)
        || !actor.is_alive()
        || !actor.is_target()
    {
        return None;
    }
    let height = actor.figure().height;
    let nearest = feet.with_y(reach.middle.y.max(feet.y).min(feet.y + height));
    let is_open = || {
        [0.9, 0.6, 0.25]
            .into_iter()
            .any(|share| is_open(sim, reach, feet + Vec3::Y * (height * share)))
    };
    (reach.covers(nearest) && !spares(sim, reach, actor.definition().team) && is_open())
        .then(|| nearest.distance(reach.middle))
}

/// The nearest point of a body, if nothing else is in the way.
pub(crate) fn reaches_body(sim: &Kernel, reach: &Reach, key: &Key) -> Option<Vec3> {
    let bounds = sim.level.body(sim.level.id(key)?)?.bounds();
    let nearest = reach.middle.clamp(bounds.min, bounds.max);
    let aim = nearest.lerp(bounds.min.midpoint(bounds.max), 0.1);
    let mask = sim.settings.bullet_mask;
    let is_hit_from = |start: Vec3| {
        sim.cast_ray(start, aim, mask)
            .is_none_or(|hit| hit.body == *key)
    };
    // The foot of a body can be behind a kerb while the rest of it is not.
    let is_hit_over = |start: Vec3| {
        let level = aim.with_y(start.y.clamp(bounds.min.y, bounds.max.y));
        sim.cast_ray(start, level, mask)
            .is_some_and(|hit| hit.body == *key)
    };
    let is_open = || {
        reach.passes_walls
            || is_hit_from(reach.middle)
            || (flank_ai::detours(sim, reach.middle, aim, mask)
                .into_iter()
                .flatten())
            .any(|start| is_hit_from(start) || is_hit_over(start))
    };
    (reach.covers(nearest) && is_open()).then_some(nearest)
}

/// Hurts actors, props and gadgets other than `source`. What it destroys has still shielded what lay behind.
/// `team` stands in for a source of the damage who is not there.
pub(crate) fn blast(
    sim: &mut Kernel,
    reach: &Reach,
    damage: &Damage,
    team: i32,
    source: Option<u64>,
) {
    sim.broadcast(&Exploded {
        reach: *reach,
        damage: damage.clone(),
    });
    effects::for_reached(sim, reach, |sim, id, distance| {
        let source = damage
            .source
            .as_ref()
            .filter(|key| sim.actors.id(key).is_some());
        let may_hurt = match source {
            None => sim.team_may_hurt(team, id),
            Some(_) => sim.may_hurt(source, id),
        };
        let actor = sim.actors.get(id).filter(|_| may_hurt)?;
        let damage = reach.weaken(
            damage,
            actor.position() + Vec3::Y * (actor.figure().height * 0.6),
            distance,
        );
        let suppression = damage.amount * SUPPRESSION;
        sim.hurt(id, sim.handicapped(damage, id), suppression);
        Some(())
    });
    let at_point = |point: Vec3| reach.weaken(damage, point, point.distance(reach.middle));
    let props: Vec<_> = sim
        .props()
        .filter_map(|(key, _)| Some((key.clone(), at_point(reaches_body(sim, reach, key)?))))
        .collect();
    let exposed = sim
        .state::<GearState>()
        .devices
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, device)| {
            Some(device.id) != source
                && device.gadget.delivery != Delivery::Carried
                && !spares(sim, reach, device.team)
        });
    let devices = exposed.filter_map(|(at, device)| {
        let point = if device.is_working && device.gadget.has(GadgetEffectKind::Barrier) {
            reaches_body(sim, reach, &device.key())
        } else {
            Some(devices::heart(sim, device)).filter(|heart| reaches_point(sim, reach, *heart))
        };
        Some((at, at_point(point?)))
    });
    let (devices, mut clouds): (Vec<_>, _) = (
        devices.collect(),
        std::mem::take(&mut sim.state_mut::<AiState>().clouds),
    );
    clouds.retain(|cloud| !reaches_point(sim, reach, cloud.position));
    sim.state_mut::<AiState>().clouds = clouds;
    props
        .into_iter()
        .for_each(|(key, damage)| _ = sim.hurt_prop(&key, || damage));
    for (at, mut damage) in devices {
        damage.piercing = *limits::AMOUNT.end();
        device_damage::hurt_device(sim, at, &damage);
    }
}
