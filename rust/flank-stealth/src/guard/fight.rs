//! How a guard fights.

use flank_ai::{Paths, Walk, floors_around};
use flank_core::Random;
use glam::Vec3;

use super::{Guard, Situation, Wish};
use crate::plugin::Surroundings;

/// In cover he hides for the first part of each such period, and fires for the rest.
const VOLLEY: (f32, f32) = (1.0, 3.0);
/// He is under fire for this long after a wound.
const UNDER_FIRE_SECONDS: f32 = 3.0;
/// The heights of someone whom he does not see.
const CHEST: f32 = 1.2;
const HEAD: f32 = 1.6;

/// Where on an attacker he has a clear line to, while he is under fire. He need not see that far.
fn source_of_fire(now: &Situation, scene: &Surroundings) -> Option<Vec3> {
    let (feet, tick) = now.perception.latest_attack()?;
    [CHEST, HEAD]
        .map(|height| feet + Vec3::Y * height)
        .into_iter()
        .filter(|_| scene.clock.since(tick) < UNDER_FIRE_SECONDS)
        .find(|point| scene.level.is_line_clear(now.eye, *point, scene.mask))
}

/// Cover from a threat, or failing that any place out of its sight.
fn find_shelter(
    threat: Vec3,
    now: &Situation,
    scene: &Surroundings,
    paths: &Paths,
) -> Option<Vec3> {
    let is_hidden = |floor: &Vec3| {
        let head = *floor + (now.eye - now.feet);
        !scene.level.is_line_clear(threat, head, scene.mask)
    };
    (now.find_cover)(threat).or_else(|| {
        floors_around(now.feet, now.definition.cover_radius, 0.0, &paths.ways).find(is_hidden)
    })
}

impl Guard {
    pub(super) fn fight(
        &mut self,
        now: &Situation,
        scene: &Surroundings,
        paths: &mut Paths,
    ) -> Wish {
        let clock = scene.clock;
        let definition = now.definition;
        self.focus = now.perception.last_known_position().unwrap_or(self.focus);
        let attacker = source_of_fire(now, scene);
        let is_in_range =
            |point: &Vec3| (now.weapon_range).is_some_and(|range| point.distance(now.eye) <= range);
        let target = now.enemy.or(attacker.filter(is_in_range));
        let unanswered = attacker.filter(|_| !target.as_ref().is_some_and(is_in_range));
        if now.weapon_range.is_none() {
            return self.keep_out_of_harm(attacker, now, scene, paths);
        }
        if self.until.is_none_or(|until| clock.tick >= until) {
            self.until = Some(clock.after(VOLLEY.1 * 2.0));
            // Cover from which he has seen nothing for a whole period is given up.
            self.spot = match unanswered {
                Some(threat) => find_shelter(threat, now, scene, paths),
                None => target.and_then(now.find_cover),
            };
        }
        let mut random = Random::keyed(now.seed, &[clock.tick]);
        let spread = self.focus.distance(now.feet) * definition.aim_error_degrees.to_radians();
        let error = Vec3::from([(); 3].map(|()| random.unit() * 2.0 - 1.0)) * spread;
        let (walk, mut wish) = match self.spot {
            Some(cover) => self.go(cover, 0.4, true, now, scene, paths),
            None if target.is_some() && unanswered.is_none() => (Walk::Waiting, Wish::default()),
            None => self.go(self.focus, 1.5, true, now, scene, paths),
        };
        wish.takes_cover = self.spot.is_some() && walk == Walk::Arrived;
        let hides = wish.takes_cover && clock.since(self.since) % VOLLEY.1 < VOLLEY.0;
        wish.aims = !hides && wish.toward.is_none();
        wish.fires = wish.aims && target.is_some();
        let watched = self.focus + Vec3::Y * CHEST;
        wish.face = target
            .map(|chest| chest + error)
            .or(wish.toward.is_none().then_some(watched));
        wish
    }

    /// With nothing to shoot, he hides or runs from whoever wounds him. Otherwise he keeps his enemy in view.
    fn keep_out_of_harm(
        &mut self,
        attacker: Option<Vec3>,
        now: &Situation,
        scene: &Surroundings,
        paths: &mut Paths,
    ) -> Wish {
        if self.until.is_none_or(|until| scene.clock.tick >= until) {
            self.until = Some(scene.clock.after(VOLLEY.0));
            let farthest = |threat: Vec3| {
                floors_around(now.feet, now.definition.cover_radius, 0.0, &paths.ways)
                    .max_by_key(|floor| floor.distance(threat).to_bits())
            };
            let refuge = attacker.and_then(|threat| {
                find_shelter(threat, now, scene, paths).or_else(|| farthest(threat))
            });
            self.spot = refuge
                .or(self.spot)
                .or_else(|| now.enemy.and_then(now.find_cover));
        }
        let is_hurt = now.perception.latest_attack().is_some();
        let (walk, mut wish) = match self.spot {
            Some(refuge) => self.go(refuge, 0.4, true, now, scene, paths),
            None if now.enemy.is_some() || is_hurt => (Walk::Waiting, Wish::default()),
            None => self.go(self.focus, 1.5, true, now, scene, paths),
        };
        wish.takes_cover = self.spot.is_some() && walk == Walk::Arrived;
        let watched = now.enemy.unwrap_or(self.focus + Vec3::Y * CHEST);
        wish.face = Some(watched).filter(|_| wish.toward.is_none());
        wish
    }
}
