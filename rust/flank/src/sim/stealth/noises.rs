//! What events mean to stealth: noises are heard, wounds are felt, and bullets break lamps.

use flank_core::Name;
use flank_stealth::{Fixture, Incident, Sense, Stimulus};
use flank_world::Ray;
use glam::Vec3;

use super::{Sim, scene};
use crate::{ActorId, Damage, Event, Noise, NoiseKind};

impl Sim {
    /// Goes through the events from an index on, and those that they cause.
    pub(in crate::sim) fn listen(&mut self, mut next: usize) {
        if next >= self.events.len() || self.is_client || !self.has_stealth() {
            return;
        }
        while let Some(event) = self.events.get(next) {
            next += 1;
            match event {
                Event::Noise(noise) => self.hear(*noise),
                Event::Damaged(id, damage) => self.feel(*id, &damage.clone()),
                Event::BulletEnded(shot, end) => self.break_lamps(shot.origin, *end),
                _ => {}
            }
        }
    }

    pub(in crate::sim) fn make_noise(
        &mut self,
        position: Vec3,
        radius: f32,
        source: Option<ActorId>,
    ) {
        self.events
            .extend((radius > 0.0).then_some(Event::Noise(Noise {
                position,
                radius,
                source,
                kind: NoiseKind::Other,
            })));
    }

    fn hear(&mut self, noise: Noise) {
        self.hear_in_mission(&noise);
        let maker = noise.source.and_then(|id| self.actors.get(id));
        let is_step = noise.kind == NoiseKind::Footstep;
        let team = maker.map(|maker| maker.definition().team);
        let is_foreign = |ours: i32| team.is_none_or(|team| self.settings.is_hostile(team, ours));
        // The steps of one who looks the part are like anyone's.
        let blends_in = || {
            maker
                .and_then(|maker| Some(maker.disguise()?.suspicion_scale(self.conduct(maker)?)))
                .is_some_and(|scale| scale <= 0.3)
        };
        if is_step && blends_in() {
            return;
        }
        let (label, strength, most) = match noise.kind {
            NoiseKind::Footstep => (const { Name::fixed("footstep") }, 0.4, 1.0),
            NoiseKind::Shot => (const { Name::fixed("shot") }, 3.0, 1.0),
            // A thrown thing is worth a look, however many there are.
            NoiseKind::Other => (const { Name::fixed("noise") }, 1.5, 0.5),
        };
        let stimulus = Stimulus::new(Sense::Hearing, label, noise.position, strength)
            .by(noise.source.map(|id| self.key_of(id)));
        let scene = scene!(self);
        let reach = noise.radius * scene.settings.weather_noise_scale + 2.0;
        self.actors.for_each(|id, _, actor| {
            let definition = actor.definition();
            let cares = definition.perception.is_some()
                && Some(id) != noise.source
                && (noise.kind == NoiseKind::Shot || is_foreign(definition.team));
            if cares && actor.position().distance_squared(noise.position) < reach * reach {
                let strength =
                    strength * scene.loudness(noise.position, noise.radius, actor.eyes().0);
                let mut heard = stimulus.clone();
                heard.strength = strength;
                actor.notice(&heard, most, scene.clock);
            }
        });
        let mut frightened = None;
        self.stealth.throngs.for_each(|_, key, throng| {
            if !is_step && let Some(Fixture::Crowd(crowd)) = scene.fixtures.get(key) {
                frightened = throng
                    .hear(crowd, &stimulus, noise.radius, &scene)
                    .or(frightened);
            }
        });
        if let Some(place) = frightened.filter(|_| noise.kind == NoiseKind::Shot) {
            self.start_panic(place);
        }
    }

    /// A wound from an enemy gives him away. Any other only alerts.
    fn feel(&mut self, id: ActorId, damage: &Damage) {
        let (clock, Some(victim)) = (self.clock(), self.actors.get(id)) else {
            return;
        };
        let attacker = damage.source.as_ref().and_then(|key| self.find_actor(key));
        let enemy = attacker.filter(|(_, attacker)| {
            self.settings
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
        self.actors
            .get_mut(id)
            .into_iter()
            .for_each(|victim| victim.notice(&stimulus, most, clock));
    }

    fn break_lamps(&mut self, from: Vec3, to: Vec3) {
        let (clock, ray) = (
            self.clock(),
            Ray::new(from, (to - from).normalize_or(Vec3::NEG_Z)),
        );
        self.stealth.fixtures.for_each_lamp(|key, light, lamp| {
            if lamp.is_on(light, clock) && light.is_shot(&ray, from.distance(to)) {
                lamp.out_until = if light.restore_seconds > 0.0 {
                    clock.after(light.restore_seconds)
                } else {
                    u64::MAX
                };
                self.events
                    .push(Event::Stealth(Incident::LightBroken(key.clone())));
                self.events.push(Event::Noise(Noise {
                    position: light.position,
                    radius: light.break_noise_radius,
                    source: None,
                    kind: NoiseKind::Other,
                }));
            }
        });
    }
}
