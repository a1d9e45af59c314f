//! Orders run: their specialists get into position, aim and strike.

use flank_core::{Name, Refusal};
use flank_stealth::Act;
use flank_tactics::{Errand, Order, Phase, Report, resolve};
use flank_world::Gait;
use glam::Vec3;

use super::jobs::{Job, Mark, lob, passes};
use super::{Sim, steering};
use crate::{Actor, ActorId, Event, refusal};

/// Nearer than this to their victim, a specialist who has the time walks, to make less noise.
const STALK: f32 = 8.0;
/// An order that has not struck after this long is given up.
const PATIENCE_SECONDS: f32 = 600.0;

/// The longest that a blow waits for slower ones.
const HOLD_SECONDS: f32 = 3.0;

/// Why an order failed. A hook can give a reason of its own.
struct Failure(Name);

impl From<Refusal> for Failure {
    fn from(reason: Refusal) -> Self {
        Self(Name::fixed(reason.as_str()))
    }
}

/// The order that is being stepped.
struct Turn {
    /// Its place in the queue.
    at: usize,
    actor: ActorId,
    order: Order,
    is_showdown: bool,
}

impl Sim {
    pub(super) fn step_errands(&mut self) {
        let waits =
            |errand: &Errand| errand.phase == Phase::Waiting && !errand.order.after.is_empty();
        if self.party.errands.iter().any(waits) {
            for (id, reason) in resolve(&self.party.errands, |_| None).blocked {
                if self.party.errand(id).is_some_and(waits) {
                    self.refuse_order(id, reason);
                }
            }
        }
        let mut at = 0;
        while let Some(id) = self.party.errands.get(at).map(|errand| errand.id) {
            match self.step_errand(at) {
                Ok(false) => at += 1,
                outcome => {
                    // Those that fail with it had not begun, and may stand before it.
                    let before: Vec<_> = self.party.errands[..at]
                        .iter()
                        .map(|errand| errand.id)
                        .collect();
                    self.end_order(id, outcome.err().map(|failure| failure.0));
                    at = before
                        .into_iter()
                        .filter(|id| self.party.errand(*id).is_some())
                        .count();
                }
            }
        }
    }

    /// Returns whether the order is done.
    fn step_errand(&mut self, at: usize) -> Result<bool, Failure> {
        let errand = &self.party.errands[at];
        let is_first = self.party.errands[..at]
            .iter()
            .all(|other| other.order.actor != errand.order.actor);
        if errand.phase == Phase::Planned {
            return Ok(false);
        }
        let (id, actor) = self
            .find_actor(&errand.order.actor)
            .ok_or(refusal::NO_ACTOR)?;
        if !is_first || !errand.order.after.is_empty() {
            return Ok(false);
        }
        let turn = Turn {
            at,
            actor: id,
            order: errand.order.clone(),
            is_showdown: errand.is_showdown,
        };
        let is_busy = !actor.can_act() && !actor.is_down();
        match errand.phase {
            Phase::Following(until) => {
                let is_over = self.tick >= until
                    && self.clock().since(errand.since) + 1e-3 >= errand.order.seconds;
                return Ok(is_over && !is_busy);
            }
            Phase::Aiming(strike) => return self.aim(&turn, strike),
            _ if is_busy => return Ok(false),
            Phase::Waiting => {
                self.check_queued(&turn.order, Some(errand.id), turn.is_showdown)?;
                let errand = &mut self.party.errands[at];
                (errand.phase, errand.since) = (Phase::Approaching, self.tick);
                let id = errand.id;
                self.tell(Report::OrderStarted(id));
            }
            _ if self.clock().since(errand.since) > PATIENCE_SECONDS => {
                return Err(refusal::NO_PATH.into());
            }
            _ => {}
        }
        self.approach(&turn)?;
        Ok(false)
    }

    fn specialist(&mut self, turn: &Turn) -> Result<&mut Actor, Refusal> {
        self.actors.get_mut(turn.actor).ok_or(refusal::NO_ACTOR)
    }

    fn enter(&mut self, turn: &Turn, phase: Phase) -> Result<(), Refusal> {
        self.party.errands[turn.at].phase = phase;
        self.specialist(turn).map(steering::halt)
    }

    fn approach(&mut self, turn: &Turn) -> Result<(), Refusal> {
        let (actor, job, mark) = self.study(&turn.order)?;
        let is_near = actor.position().distance(mark.feet) < STALK && !turn.is_showdown;
        let gait = if is_near { Gait::Walk } else { Gait::Run };
        match job {
            Job::Move(gait, stance) => {
                if actor.stance() != stance
                    && actor.definition().motor.is_some()
                    && self.party.errands[turn.at].since == self.tick
                {
                    self.specialist(turn)?.intent.request_stance(stance);
                }
                let within = if turn.order.target.is_some() {
                    1.0
                } else {
                    0.1
                };
                if self.walk(turn.at, turn.actor, mark.feet, within, gait)? {
                    self.enter(turn, Phase::Following(self.tick))?;
                }
                Ok(())
            }
            Job::Takedown(index) => self.lay_hands(turn, Act::Takedown(index), mark, gait),
            Job::Chore(act) => self.lay_hands(turn, act, mark, gait),
            _ => match self.check_reach(actor, &job, mark, actor.position()) {
                Ok(()) => self.take_aim(turn, &job),
                Err(reason)
                    if turn.is_showdown
                        || self.walk(turn.at, turn.actor, mark.feet, 0.5, gait)? =>
                {
                    Err(reason)
                }
                Err(_) => Ok(()),
            },
        }
    }

    /// Begins to aim, or else waits for a cooldown or a reload.
    fn take_aim(&mut self, turn: &Turn, job: &Job) -> Result<(), Refusal> {
        let actor = self.actors.get(turn.actor).ok_or(refusal::NO_ACTOR)?;
        // The tick before the strike is the one in which an ability is asked for.
        let strike = self
            .clock()
            .after(actor.definition().skills().aim_seconds)
            .max(self.tick.saturating_add(2));
        let (stock, is_idle) = (
            self.check_stock(actor, &turn.order, job, 0),
            actor.weapon_phase() == crate::WeaponPhase::Idle,
        );
        match stock {
            Ok(()) => self.enter(turn, Phase::Aiming(strike)),
            Err(reason) if passes(reason) => {
                if reason == refusal::EMPTY_MAGAZINE && is_idle {
                    self.specialist(turn)?.intent.reload();
                }
                self.enter(turn, Phase::Approaching)
            }
            Err(reason) => Err(reason),
        }
    }

    /// Walks up to someone or something, and tries an act on it from within reach.
    fn lay_hands(&mut self, turn: &Turn, act: Act, mark: Mark, gait: Gait) -> Result<(), Refusal> {
        let target = turn
            .order
            .target
            .as_ref()
            .and_then(|key| self.find_actor(key));
        let actor = self.actors.get(turn.actor).ok_or(refusal::NO_ACTOR)?;
        let (kit, feet, dt) = (
            actor.definition().kit(),
            actor.position(),
            self.settings.tick_rate.dt(),
        );
        let takedown = if let Act::Takedown(index) = act {
            kit.takedowns.get(usize::from(index))
        } else {
            None
        };
        let detour = takedown
            .zip(target)
            .and_then(|(takedown, (_, victim))| steering::way_round(feet, victim, takedown));
        let (reach, target) = (
            takedown.map_or(kit.reach * 0.7, |takedown| takedown.reach),
            target.map(|(id, _)| id),
        );
        let is_open = |to: &Vec3| {
            self.level.is_line_clear(
                feet + Vec3::Y * 0.5,
                *to + Vec3::Y * 0.5,
                self.settings.movement_mask,
            )
        };
        if let Some(corner) = detour {
            is_open(&corner).then_some(()).ok_or(refusal::WRONG_ANGLE)?;
            self.party.errands[turn.at].walker.stop();
            steering::head_toward(self.specialist(turn)?, corner, gait, dt);
            return Ok(());
        }
        let is_in_reach = feet.distance(mark.feet) <= reach;
        let is_last_try = !is_in_reach || !is_open(&mark.feet);
        if is_last_try && !self.walk(turn.at, turn.actor, mark.feet, 0.3, gait)? {
            return Ok(());
        }
        steering::face(
            self.specialist(turn)?,
            (mark.feet - feet).with_y(0.0),
            dt,
            true,
        );
        self.act_on_order(turn.actor, act, target)?;
        self.enter(turn, Phase::Following(self.tick))
    }

    fn aim(&mut self, turn: &Turn, strike: u64) -> Result<bool, Failure> {
        if self.holds_back(turn, strike) {
            return Ok(self
                .enter(turn, Phase::Aiming(strike.saturating_add(1)))
                .map(|()| false)?);
        }
        let (dt, is_due) = (self.settings.tick_rate.dt(), self.tick >= strike);
        let asked =
            self.actors
                .get(turn.actor)
                .and_then(|actor| match Job::of(actor, &turn.order) {
                    Ok(Job::Verb(verb)) if is_due => verb.ability.clone().zip(Some(verb)),
                    _ => None,
                });
        if let Some((ability, verb)) = asked {
            self.answer_to(turn.actor, &ability)?;
            // The ability may have felled its own target.
            let target = turn
                .order
                .target
                .as_ref()
                .and_then(|key| self.find_actor(key));
            let place = self.study(&turn.order).map_or(
                target.map_or(turn.order.position, |(_, target)| target.position()),
                |(.., mark)| mark.point,
            );
            let lands = self.throw(turn.actor, &turn.order, verb, place);
            self.enter(turn, Phase::Following(lands))?;
            return Ok(false);
        }
        let (actor, job, mark) = self.study(&turn.order)?;
        let eye = actor.figure().eye();
        let direction = match &job {
            _ if job.is_on_the_spot() => Vec3::ZERO,
            Job::Gadget(_, gadget) => lob(eye, mark.point, gadget.throw_speed).unwrap_or_default(),
            _ => mark.point - eye,
        };
        if self.tick.saturating_add(1) >= strike {
            let stock = self.check_stock(actor, &turn.order, &job, 0);
            match stock
                .and(self.check_reach(actor, &job, mark, actor.position()))
                .and(actor.able())
            {
                Err(reason) if turn.is_showdown && !passes(reason) => return Err(reason.into()),
                Err(_) => return Ok(self.enter(turn, Phase::Approaching).map(|()| false)?),
                Ok(()) => {}
            }
        }
        let is_next = self.tick.saturating_add(1) == strike;
        let actor = self.specialist(turn)?;
        steering::face(actor, direction, dt, is_due);
        match job {
            Job::Attack if is_due => return Ok(self.shoot(turn, mark.point).map(|()| false)?),
            Job::Attack => actor.covert_mut().kit.holstered = Some(false),
            Job::Gadget(index, _) if is_due => {
                self.act_on_order(turn.actor, Act::Gadget(index), None)?;
                self.enter(turn, Phase::Following(self.tick))?;
            }
            Job::Verb(verb) if is_due => {
                let lands = self.throw(turn.actor, &turn.order, verb, mark.point);
                self.enter(turn, Phase::Following(lands))?;
            }
            Job::Verb(verb) if is_next => {
                if let Some(ability) = &verb.ability {
                    let index = actor.check_ability(ability)?;
                    actor
                        .intent
                        .activate(index)
                        .map_err(|_| refusal::UNKNOWN_ABILITY)?;
                }
            }
            _ => {}
        }
        Ok(false)
    }

    /// Whether a blow of a Showdown waits for slower ones, to land with them. A throw at someone waits until every victim
    /// of a takedown is seized, and a shot waits for such throws to land too.
    fn holds_back(&self, turn: &Turn, strike: u64) -> bool {
        let job = |errand: &Errand| {
            Job::of(self.find_actor(&errand.order.actor)?.1, &errand.order)
                .ok()
                .filter(|_| errand.is_showdown && errand.is_running())
        };
        let errand = &self.party.errands[turn.at];
        let is_shot = match job(errand) {
            Some(Job::Attack) if self.tick >= strike => true,
            Some(Job::Verb(verb)) if verb.needs_target && self.tick.saturating_add(1) == strike => {
                false
            }
            _ => return false,
        };
        self.clock().since(errand.since) < HOLD_SECONDS
            && self
                .party
                .errands
                .iter()
                .any(|other| match (job(other), other.phase) {
                    (Some(Job::Takedown(_)), phase) => phase == Phase::Approaching,
                    (Some(Job::Verb(verb)), phase) => {
                        is_shot
                            && verb.needs_target
                            && !matches!(phase, Phase::Following(lands) if lands <= self.tick)
                    }
                    _ => false,
                })
    }

    /// What became of the request for an ability in this tick.
    fn answer_to(&self, actor: ActorId, ability: &Name) -> Result<(), Failure> {
        self.events_of_tick()
            .iter()
            .try_for_each(|event| match event {
                Event::Refused(id, name, reason) if (*id, name) == (actor, ability) => {
                    Err((*reason).into())
                }
                Event::Vetoed(id, name, reason) if (*id, name) == (actor, ability) => {
                    Err(Failure(reason.clone()))
                }
                _ => Ok(()),
            })
    }

    /// Fires one round. A target who took it and lives gets another.
    fn shoot(&mut self, turn: &Turn, point: Vec3) -> Result<(), Refusal> {
        let health = |sim: &Self| Some(sim.find_actor(turn.order.target.as_ref()?)?.1.health());
        let (before, clock) = (health(self), self.clock());
        let actor = self.actors.get_mut(turn.actor).ok_or(refusal::NO_ACTOR)?;
        let (scale, interval) = (
            actor.definition().skills().damage_scale,
            actor
                .weapon()
                .map_or(0.0, |weapon| weapon.definition().primary.interval()),
        );
        actor
            .fire_at(
                turn.actor,
                point,
                scale,
                &mut self.events,
                &mut self.scratch.rounds,
            )
            .ok_or(refusal::EMPTY_MAGAZINE)?;
        self.resolve_shots(true);
        match health(self).filter(|health| *health > 0.0) {
            None => self.enter(turn, Phase::Following(self.tick)),
            now if now == before => Err(refusal::NO_EFFECT),
            _ => self.enter(turn, Phase::Aiming(clock.after(interval))),
        }
    }
}
