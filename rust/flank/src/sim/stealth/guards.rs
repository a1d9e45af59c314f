//! Guards think, and their wishes become intents.

use flank_stealth::{Brain, Duty, GuardDefinition, Incident, Paths, Situation, Wish};
use flank_world::wrap_degrees;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Sim, scene};
use crate::sim::paths::pace_toward;
use crate::{Actor, ActorId, Event, Key, Trigger};

/// A guard fires when he faces his target within this many degrees.
const ON_TARGET: f32 = 6.0;

impl Sim {
    pub(super) fn step_guards(&mut self) {
        let clock = self.clock();
        let interval = clock.interval(self.settings.stealth.thoughts_per_second.clamp(10.0, 20.0));
        for seat in 0..self.actors.ids().len() {
            let (id, _, actor) = self.actors.at_mut(seat);
            if actor.definition().guard.is_none() {
                continue;
            }
            if actor.is_down() || actor.is_helpless() || actor.master().is_some() {
                if std::mem::take(&mut actor.covert_mut().wish) != Wish::default() {
                    release(actor);
                }
                continue;
            }
            if clock.is_turn(seat, interval) {
                self.think(id);
            }
            let (.., actor) = self.actors.at_mut(seat);
            obey(actor, clock.rate.dt(), clock.is_turn(seat, interval * 4));
        }
    }

    /// Sends a guard back to his routine.
    pub(super) fn stand_down(&mut self, key: &Key) -> Option<()> {
        let actor = self
            .actors
            .get_mut(self.actors.id(key)?)
            .filter(|actor| actor.guard().is_some())?;
        Brain(&mut actor.covert_mut().guard)
            .stand_down(self.tick)
            .then(|| self.report(Incident::DutyChanged(key.clone(), Duty::Return)))
    }

    fn think(&mut self, id: ActorId) -> Option<()> {
        let mut guard = std::mem::take(&mut self.actors.get_mut(id)?.covert_mut().guard);
        let mut pathfinding = std::mem::take(&mut self.paths);
        let (actor, key) = (self.actors.get(id)?, self.actors.key(id)?);
        let (definition, covert) = (actor.definition(), actor.covert()?);
        let (tuning, team, perception) = (
            definition.guard.as_ref()?,
            definition.team,
            &covert.perception,
        );
        let target = perception
            .target()
            .filter(|_| perception.has_contact())
            .and_then(|key| self.find_actor(key));
        let situation = Situation {
            definition: tuning,
            perception,
            feet: actor.position(),
            yaw: actor.figure().yaw,
            enemy: target
                .map(|(_, enemy)| enemy.position() + Vec3::Y * (enemy.figure().height * 0.7)),
            is_alarmed: self.stealth.affairs.alarm(team).is_some(),
            eye: actor.figure().eye(),
            weapon_range: actor
                .first_usable_weapon()
                .and(actor.weapon())
                .map(|weapon| weapon.definition().primary.max_range),
            seed: self.settings.seed as u64 ^ key.digest(),
            find_cover: &|threat| {
                definition
                    .cover
                    .as_ref()
                    .and(self.best_cover(id, threat, tuning.cover_radius).ok()?)
                    .map(|spot| spot.position)
            },
        };
        let is_autonomous = tuning.is_autonomous;
        let before = (guard.duty(), guard.appointment());
        let mut paths = pathfinding.for_actor(actor, &self.level);
        let (mut wish, outcome) = Brain(&mut guard).think(&situation, &scene!(self), &mut paths);
        let squeezes = self.give_way(id, actor, &mut wish, &mut paths);
        wish.fires &= wish
            .face
            .is_none_or(|aim| !self.is_ally_in_line(id, actor, aim));
        let (key, known) = (key.clone(), perception.last_known_position());
        let leap = wish.leap.filter(|_| wish.leap != covert.wish.leap);
        self.paths = pathfinding;
        self.duck_if_low(id, wish.toward);

        let incidents = [
            (guard.duty() != before.0).then(|| Incident::DutyChanged(key.clone(), guard.duty())),
            guard
                .appointment()
                .filter(|now| Some(*now) != before.1)
                .map(|index| Incident::AppointmentBegan(key.clone(), index as u8)),
            leap.map(|to| Incident::LeapBegan(key.clone(), to)),
            (outcome.failure).map(|(goal, why)| Incident::WalkFailed(key.clone(), goal, why)),
            outcome
                .arrived
                .map(|found_way| Incident::Arrived(key.clone(), found_way)),
        ];
        self.events
            .extend(incidents.into_iter().flatten().map(Event::Stealth));
        let actor = self.actors.get_mut(id)?;
        if let Some(to) = leap {
            actor.begin_leap(to, &self.level, self.settings.movement_mask);
        }
        if is_autonomous {
            let mut intent = actor.intent;
            actor.keep_loaded(guard.duty() == Duty::Fight, &mut intent);
            actor.intent = intent;
        }
        let covert = actor.covert_mut();
        (covert.guard, covert.squeezes) = (guard, squeezes);
        if std::mem::replace(&mut covert.wish, wish) != Wish::default() && wish == Wish::default() {
            release(actor);
        }
        outcome
            .alarms
            .then(|| known.map(|place| self.raise_alarm(team, place)))?
    }

    pub(in crate::sim) fn is_ally_in_line(&self, id: ActorId, actor: &Actor, aim: Vec3) -> bool {
        let first = self
            .actor_in_line(id, actor.figure().eye(), aim, 0.0)
            .and_then(|(other, _)| self.actors.get(other));
        first.is_some_and(|other| {
            !self
                .settings
                .is_hostile(other.definition().team, actor.definition().team)
        })
    }

    /// Bears right around an ally who is in the way. Says whether there is no room, so that he must squeeze through.
    pub(in crate::sim) fn give_way(
        &self,
        id: ActorId,
        actor: &Actor,
        wish: &mut Wish,
        paths: &mut Paths,
    ) -> bool {
        let (feet, was_squeezing) = (
            actor.position(),
            actor.covert().is_some_and(|covert| covert.squeezes),
        );
        if (wish.toward.is_none() && !was_squeezing) || !actor.definition().body().blocks_actors {
            return false;
        }
        let heading = wish.toward.map_or(Vec3::ZERO, |corner| {
            (corner - feet).with_y(0.0).normalize_or_zero()
        });
        let right = heading.cross(Vec3::Y);
        // Distances are in multiples of the one at which the two touch.
        let touching =
            |ally: &Actor| actor.definition().body().radius + ally.definition().body().radius;
        let allies = self.actors.iter().filter(|(other, _, ally)| {
            ally.position().distance_squared(feet) < 5.3 * touching(ally) * touching(ally)
                && *other != id
                && !ally.is_down()
                && ally.definition().body().blocks_actors
                && !self
                    .settings
                    .is_hostile(ally.definition().team, actor.definition().team)
        });
        let offsets =
            allies.map(|(.., ally)| ((ally.position() - feet) / touching(ally), touching(ally)));
        if was_squeezing && offsets.clone().any(|(offset, _)| offset.length() < 1.03) {
            return true;
        }
        let Some((ahead, unit)) = offsets
            .filter(|(offset, _)| offset.dot(heading) > 0.0 && offset.dot(right).abs() < 1.0)
            .min_by_key(|(offset, _)| offset.length().to_bits())
        else {
            return false;
        };
        let sides = if ahead.dot(right) > 0.2 {
            [-1.2, 1.2]
        } else {
            [1.2, -1.2]
        };
        let is_goal = wish
            .toward
            .is_some_and(|corner| corner.distance(feet + ahead * unit) < unit);
        let around = sides
            .into_iter()
            .map(|side| feet + (ahead + right * side) * unit)
            .find(|beside| !is_goal && paths.ways.is_straight(feet, *beside));
        wish.toward = around.or(wish.toward);
        !is_goal && ahead.length() < 1.3 && (around.is_none() || actor.velocity().length() < 0.3)
    }
}

fn release(actor: &mut Actor) {
    actor.intent.let_go();
    actor.intent.end_aim();
}

/// Turns a wish into this tick's intent. One who does not decide for himself is left alone unless he was sent.
fn obey(actor: &mut Actor, dt: f32, pulls_again: bool) -> Option<()> {
    let covert = actor.covert()?;
    let &GuardDefinition {
        is_autonomous,
        turn_degrees_per_second,
        ..
    } = actor.definition().guard.as_ref()?;
    if !is_autonomous && !matches!(covert.guard.duty(), Duty::Sent | Duty::Distracted) {
        return None;
    }
    let (wish, feet) = (covert.wish, actor.position());
    if let Some(to) = wish.leap {
        actor.steer_leap(to, dt);
    }
    actor.intent.gait = wish.gait;
    let most = wish
        .toward
        .map_or(1.0, |corner| pace_toward(actor, corner, dt));
    let offset = wish
        .toward
        .map_or(Vec2::ZERO, |corner| (corner - feet).xz());
    let heading = if offset.length() > 0.08 {
        offset.normalize()
    } else {
        Vec2::ZERO
    };
    let direction = wish
        .face
        .map_or(Vec3::new(heading.x, 0.0, heading.y), |point| {
            point - actor.figure().eye()
        });
    let (recoil, is_in_cover, has_sights) = (
        actor.recoil(),
        actor.anchor().is_some(),
        actor.definition().aim.is_some(),
    );
    let is_automatic = actor
        .weapon()
        .is_some_and(|weapon| weapon.definition().primary.trigger == Trigger::Auto);
    let peeks =
        wish.aims && is_in_cover && actor.stance() == crate::Stance::Standing && !wish.fires;
    let intent = &mut actor.intent;

    let mut wanted = *intent;
    wanted.look_along(direction).ok()?;
    let gap = if direction == Vec3::ZERO {
        Vec2::ZERO
    } else {
        wanted.look() - recoil - intent.look()
    };
    let gap = gap.with_x(wrap_degrees(gap.x));
    intent.turn(gap.clamp_length_max(turn_degrees_per_second * dt));
    // He turns before he walks, unless he has his eyes on something.
    let pace = if wish.face.is_none() && gap.x.abs() > 100.0 {
        0.25
    } else {
        1.0
    } * wish.pace;
    intent.moves_in_world_space = true;
    intent.set_movement(heading * pace.min(most)).ok()?;
    if wish.takes_cover != is_in_cover && (pulls_again || is_in_cover) {
        intent.presses.cover = Some(wish.takes_cover);
    }
    if wish.aims && has_sights {
        intent.begin_aim(1.0).ok()?
    } else {
        intent.end_aim()
    }
    intent.lean = if !wish.aims || !is_in_cover {
        crate::Lean::None
    } else if peeks && pulls_again {
        if intent.lean == crate::Lean::Right {
            crate::Lean::Left
        } else {
            crate::Lean::Right
        }
    } else {
        intent.lean
    };
    // Short bursts, or one pull for each period.
    if wish.fires && gap.length() < ON_TARGET && pulls_again {
        if is_automatic && intent.is_trigger_held() {
            intent.release_trigger()
        } else {
            intent.release_trigger();
            intent.pull_trigger()
        }
    } else if !wish.fires {
        intent.release_trigger();
    }
    Some(())
}
