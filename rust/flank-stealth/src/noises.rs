//! What events mean to stealth: noises are heard, and wounds are felt.

use std::ops::Range;

use flank_ai::{
    AiState, Perception, Sense, Stimulus, Watcher, WatcherQueries, is_machine, passes_near,
};
use flank_combat::Damage;
use flank_core::Name;
use flank_sim::{ActorId, Event, Kernel, Noise, NoiseKind};
use glam::Vec3;

use crate::crowd::step::start_panic;
use crate::plugin::{Surroundings, has_watchers};
use crate::{CrowdDefinition, InfiltratorQueries, StealthState, watchers};

pub(crate) fn listen(sim: &mut Kernel, events: Range<usize>) {
    if !has_watchers(sim) {
        return;
    }
    for place in events {
        if let Event::Noise(noise) = sim.events[place] {
            hear(sim, flank_ai::scene(sim).weather.dampen(noise));
        } else if let Event::Damaged(id, damage) = &sim.events[place] {
            feel(sim, *id, &damage.clone());
        } else if let Event::BulletEnded(shot, end) = &sim.events[place] {
            notice_bullet(sim, shot.shooter, [shot.origin, *end]);
        }
    }
}

fn hear(sim: &mut Kernel, noise: Noise) {
    let maker = noise.source.and_then(|id| sim.actors.get(id));
    let is_step = noise.kind == NoiseKind::Footstep;
    let team = maker.map(|maker| maker.definition().team);
    let is_foreign = |ours: i32| team.is_none_or(|team| sim.settings.is_hostile(team, ours));
    // The steps of one who looks the part are like anyone's.
    let blends_in = || {
        maker
            .and_then(|maker| {
                Some(
                    maker
                        .disguise()?
                        .suspicion_scale(watchers::conduct(sim, maker)?),
                )
            })
            .is_some_and(|scale| scale <= 0.3)
    };
    if is_step && blends_in() {
        return;
    }
    let (label, strength, most) = match noise.kind {
        NoiseKind::Footstep => (const { Name::fixed("footstep") }, 0.4, 1.0),
        NoiseKind::Shot => (const { Name::fixed("shot") }, 3.0, 1.0),
        // A thrown thing is worth a look, however many there are.
        _ => (const { Name::fixed("noise") }, 1.5, 0.5),
    };
    let stimulus = Stimulus::new(Sense::Hearing, label, noise.position, strength)
        .by(noise.source.map(|id| sim.key_of(id)));
    let (senses, stealth) = sim.plugins.both_mut::<AiState, StealthState>();
    let scene = senses.scene(&sim.level, &sim.settings, sim.tick);
    let reach = noise.radius * scene.settings.weather_noise_scale + 2.0;
    sim.actors.for_each(|id, _, actor| {
        let definition = actor.definition();
        let cares = definition.has::<Perception>()
            && Some(id) != noise.source
            && (noise.kind == NoiseKind::Shot || is_foreign(definition.team));
        if cares && actor.position().distance_squared(noise.position) < reach * reach {
            let strength = strength * scene.loudness(noise.position, noise.radius, actor.eyes().0);
            let mut heard = stimulus.clone();
            heard.strength = strength;
            actor.notice(&heard, most, scene.clock);
        }
    });
    let mut frightened = None;
    let around = Surroundings {
        scene,
        fixtures: &sim.fixtures,
        alerts: &stealth.alerts,
    };
    for (key, people) in stealth.crowds.iter_mut().filter(|_| !is_step) {
        if let Some(crowd) = sim.fixtures.find::<CrowdDefinition>(key) {
            frightened = people
                .hear(crowd, &stimulus, noise.radius, &around)
                .or(frightened);
        }
    }
    if let Some(place) = frightened.filter(|_| noise.kind == NoiseKind::Shot) {
        start_panic(sim, place);
    }
}

/// A wound from an enemy gives him away. Any other only alerts.
fn feel(sim: &mut Kernel, id: ActorId, damage: &Damage) {
    let (clock, Some(victim)) = (sim.clock(), sim.actors.get(id)) else {
        return;
    };
    let attacker = damage.source.as_ref().and_then(|key| sim.find_actor(key));
    let enemy = attacker.filter(|(_, attacker)| {
        sim.settings
            .is_hostile(attacker.definition().team, victim.definition().team)
    });
    let stimulus = match enemy {
        Some((_, enemy)) => {
            Stimulus::new(Sense::Damage, Name::fixed("hurt"), enemy.position(), 1.0)
                .by(damage.source.clone())
        }
        None => Stimulus::new(Sense::Damage, Name::fixed("hurt"), victim.position(), 0.7),
    };
    let most = stimulus.strength;
    sim.actors
        .get_mut(id)
        .into_iter()
        .for_each(|victim| victim.notice(&stimulus, most, clock));
}

/// An enemy's bullet that only just misses gives him away as a wound does.
fn notice_bullet(sim: &mut Kernel, shooter: ActorId, way: [Vec3; 2]) {
    let Some(enemy) = sim.actors.get(shooter) else {
        return;
    };
    let team = enemy.definition().team;
    let clock = sim.clock();
    let stimulus = Stimulus::new(Sense::Damage, Name::fixed("shot_at"), enemy.position(), 1.0);
    let stimulus = stimulus.by(Some(sim.key_of(shooter)));
    sim.actors.for_each(|_, _, actor| {
        if passes_near(way, actor.position())
            && sim.settings.is_hostile(team, actor.definition().team)
            && !is_machine(actor)
        {
            actor.notice(&stimulus, 1.0, clock);
        }
    });
}
