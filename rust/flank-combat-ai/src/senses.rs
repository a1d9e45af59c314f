//! The senses of a fighter who is neither a guard nor a bot: it sees, hears, feels, and is told by its allies.

use flank_ai::{AiQueries, CHEST, ConditionQueries, passes_near};
use flank_combat::{Damage, WeaponPhase};
use flank_core::Key;
use flank_sim::{Actor, ActorId, Event, Kernel, NoiseKind};
use flank_world::turn;
use glam::Vec3;

use crate::roster::{self, Row};
use crate::{CombatAiState, CombatQueries, CombatStyle, Combatant, Contact};

/// How high up a body the head is, as a share of its height.
const HEAD: f32 = 0.92;
/// An enemy this near is noticed even from behind, in metres.
const TOUCH: f32 = 2.0;
/// A sound, or an ally's word, counts only once its own last sign is this old.
const ATTENTION_SECONDS: f32 = 1.0;
/// It looks at the nearest few enemies at each thought, and at one of the rest in turn.
const NEAREST: usize = 3;

/// The share of an enemy's height that is in view from an eye: their chest, or failing that their head.
pub fn visible_height(sim: &Kernel, eye: Vec3, enemy: &Actor) -> Option<f32> {
    let figure = enemy.figure();
    let scene = flank_ai::scene(sim);
    [CHEST, HEAD].into_iter().find(|share| {
        let lean = if *share == HEAD {
            figure.lean
        } else {
            Vec3::ZERO
        };
        scene.clarity(eye, figure.feet + lean + Vec3::Y * (figure.height * share)) > 0.0
    })
}

/// Whether one who has no motor can turn to a place.
pub(crate) fn can_face(actor: &Actor, style: &CombatStyle, place: Vec3) -> bool {
    actor.definition().motor.is_some() || style.traverse_degrees >= 180.0 || {
        let toward = (place - actor.position()).with_y(0.0).normalize_or_zero();
        toward.dot(turn(Vec3::NEG_Z, actor.yaw()))
            >= libm::cosf(style.traverse_degrees.to_radians())
    }
}

fn is_in_the_dark(sim: &Kernel, eye: Vec3, enemy: &Actor) -> bool {
    let scene = flank_ai::scene(sim);
    !scene.lights.is_empty()
        && enemy.position().distance(eye) > scene.settings.dark_range + TOUCH
        && enemy.weapon_phase() != WeaponPhase::Firing
        && sim.light_at(enemy.position(), enemy.figure().height) < scene.settings.dark_below
}

/// The nearest enemy in view. It stays with the one whom it knows of, unless another is much nearer.
fn look_around(
    sim: &Kernel,
    id: ActorId,
    actor: &Actor,
    style: &CombatStyle,
    known: Option<&Contact>,
) -> Option<(ActorId, f32)> {
    let eye = actor.eye_position();
    let look = actor.look_direction();
    let least_cosine = libm::cosf(style.half_angle_degrees.to_radians());
    let range = style.sight_range * flank_ai::scene(sim).sight_scale();
    let known_id = known.and_then(|contact| sim.actor_id(contact.enemy.as_ref()?));
    let rank = |row: &Row| {
        let offset = row.feet + Vec3::Y * (row.height * CHEST) - eye;
        let distance = offset.length();
        let is_known = Some(row.id) == known_id;
        let is_ahead = is_known || distance < TOUCH || offset.dot(look) >= least_cosine * distance;
        (is_ahead && distance <= range).then_some(if is_known { distance * 0.5 } else { distance })
    };
    let mut nearest = [(f32::MAX, id); NEAREST + 1];
    let turn = sim.tick ^ sim.tick >> 3;
    let ranked = roster::enemies(sim, id, actor.definition().team)
        .filter_map(|row| Some((rank(row)?, row.id)));
    for (count, entry) in (0_u64..).zip(ranked) {
        let place = nearest[..NEAREST].partition_point(|(other, _)| *other <= entry.0);
        if place < NEAREST {
            nearest[place..NEAREST].rotate_right(1);
            nearest[place] = entry;
        }
        // Each in range is as likely as the others to be the last that passes.
        if (turn.wrapping_mul(count * 2 + 0x9e37_79b1) % 1021).is_multiple_of(count + 1) {
            nearest[NEAREST] = entry;
        }
    }
    nearest
        .into_iter()
        .filter(|(_, other)| *other != id)
        .find_map(|(_, other)| {
            let enemy = sim
                .actor(other)
                .filter(|enemy| can_face(actor, style, enemy.position()))?;
            let height = visible_height(sim, eye, enemy)?;
            (style.sees_in_dark || !is_in_the_dark(sim, eye, enemy)).then_some((other, height))
        })
}

/// The enemy whom the nearest ally has in view.
fn ask_allies(sim: &Kernel, id: ActorId, actor: &Actor, style: &CombatStyle) -> Option<Contact> {
    let feet = actor.position();
    let allies = roster::allies(sim, id, actor.definition().team);
    let near = allies.filter(|row| row.sees_enemy && row.feet.distance(feet) <= style.call_radius);
    let teller = near.min_by_key(|row| row.feet.distance(feet).to_bits())?;
    let told = sim.actor(teller.id)?.combatant()?.contact.as_ref()?;
    Some(Contact::unseen(
        told.enemy.clone(),
        told.position,
        told.tick,
    ))
}

fn contact_with(sim: &Kernel, enemy: ActorId) -> Option<Contact> {
    let feet = sim.actor(enemy)?.position();
    Some(Contact::unseen(
        sim.actor_key(enemy).cloned(),
        feet,
        sim.tick,
    ))
}

/// What a fighter knows of its enemy after a look around.
pub(crate) fn perceive(
    sim: &Kernel,
    id: ActorId,
    actor: &Actor,
    style: &CombatStyle,
    hunts: bool,
) -> Option<Contact> {
    let clock = sim.clock();
    let before = actor.combatant()?.contact.as_ref();
    let is_standing = |key: &Key| {
        let enemy = sim.actor_id(key);
        roster::enemies(sim, id, actor.definition().team).any(|row| Some(row.id) == enemy)
    };
    let known = before.filter(|contact| {
        clock.since(contact.tick) < style.memory_seconds
            && contact.enemy.as_ref().is_none_or(is_standing)
    });
    let seen = (!actor.is_dazzled())
        .then(|| look_around(sim, id, actor, style, known))
        .flatten();
    let mut contact = match seen {
        Some((enemy, height)) => Contact {
            visible_height: Some(height),
            ..contact_with(sim, enemy)?
        },
        None => {
            let is_stale = known.is_none_or(|it| clock.since(it.tick) >= ATTENTION_SECONDS);
            let is_busy = known.is_some_and(|it| it.is_under_fire(clock));
            let nearest = || {
                let enemies = roster::enemies(sim, id, actor.definition().team).filter(|_| hunts);
                contact_with(
                    sim,
                    enemies
                        .min_by_key(|row| row.feet.distance(actor.position()).to_bits())?
                        .id,
                )
            };
            let told =
                (is_stale && !is_busy).then(|| ask_allies(sim, id, actor, style).or_else(nearest));
            let remembered =
                || known.map(|it| Contact::unseen(it.enemy.clone(), it.position, it.tick));
            told.flatten().or_else(remembered)?
        }
    };
    contact.attacked = before.and_then(|before| before.attacked);
    Some(contact)
}

/// The enemy whom a game has named, as far as they can be seen.
pub(crate) fn perceive_ordered(sim: &Kernel, actor: &Actor, enemy: &Key) -> Option<Contact> {
    let (id, enemy) = sim
        .find_actor(enemy)
        .filter(|(_, enemy)| !enemy.is_down())?;
    Some(Contact {
        visible_height: visible_height(sim, actor.eye_position(), enemy)
            .filter(|_| !actor.is_dazzled()),
        attacked: actor
            .combatant()?
            .contact
            .as_ref()
            .and_then(|it| it.attacked),
        ..contact_with(sim, id)?
    })
}

/// Tells a fighter where an enemy is who has hurt it, shot at it or made a noise.
fn give_away(sim: &mut Kernel, id: ActorId, enemy: ActorId, is_attack: bool) {
    let clock = sim.clock();
    let known = sim
        .actor(id)
        .and_then(|actor| actor.combatant()?.contact.as_ref());
    let keeps_contact = known.is_some_and(|known| {
        known.visible_height.is_some() || !is_attack && clock.since(known.tick) < ATTENTION_SECONDS
    });
    let attacked = if is_attack {
        Some(clock.tick)
    } else {
        known.and_then(|it| it.attacked)
    };
    let new = (!keeps_contact).then(|| contact_with(sim, enemy)).flatten();
    let Some(actor) = sim.actors.get_mut(id) else {
        return;
    };
    let contact = &mut actor.component_mut::<Combatant>().contact;
    if new.is_some() {
        *contact = new;
    }
    if let Some(contact) = contact {
        contact.attacked = attacked;
    }
}

pub(crate) fn feel(sim: &mut Kernel, id: ActorId, damage: &Damage) {
    let team = |actor: &Actor| actor.definition().team;
    let attacker = damage.source.as_ref().and_then(|key| sim.find_actor(key));
    let victim = sim
        .actor(id)
        .filter(|victim| victim.definition().has::<Combatant>());
    if let Some(((enemy, attacker), victim)) = attacker.zip(victim)
        && enemy != id
        && sim.settings.is_hostile(team(attacker), team(victim))
    {
        give_away(sim, id, enemy, true);
    }
}

/// Lets the fighters who drive themselves hear the noises of this tick, and the bullets that pass them.
pub(crate) fn hear(sim: &mut Kernel) {
    let mut heard = std::mem::take(&mut *sim.state_mut::<CombatAiState>().heard);
    for event in sim.events_of_tick() {
        let (source, noise) = match event {
            Event::Noise(noise) if noise.kind != NoiseKind::Other => (noise.source, Some(noise)),
            Event::BulletEnded(shot, _) => (Some(shot.shooter), None),
            _ => continue,
        };
        let Some((source, maker)) = source.and_then(|id| Some((id, sim.actor(id)?))) else {
            continue;
        };
        let listeners = roster::enemies(sim, source, maker.definition().team);
        if let Some(noise) = noise {
            let noise = flank_ai::scene(sim).weather.dampen(*noise);
            let is_near =
                |row: &&Row| row.enemy == 0 && row.feet.distance(noise.position) < noise.radius;
            let hears = |row: &&Row| {
                let ear = row.feet + Vec3::Y * row.height * HEAD;
                flank_ai::scene(sim).loudness(noise.position, noise.radius, ear) > 0.0
            };
            let drives_itself = |row: &&Row| {
                sim.actor(row.id)
                    .is_some_and(|it| it.definition().has::<Combatant>())
            };
            heard.extend(
                listeners
                    .filter(is_near)
                    .filter(drives_itself)
                    .filter(hears)
                    .map(|row| (row.id, source, false)),
            );
        } else if let Event::BulletEnded(shot, end) = event {
            let grazed = listeners.filter(|row| passes_near([shot.origin, *end], row.feet));
            heard.extend(grazed.map(|row| (row.id, source, true)));
        }
    }
    for (id, source, is_attack) in heard.drain(..) {
        if sim
            .actor(id)
            .is_some_and(|actor| actor.definition().has::<Combatant>())
        {
            give_away(sim, id, source, is_attack);
        }
    }
    *sim.state_mut::<CombatAiState>().heard = heard;
}
