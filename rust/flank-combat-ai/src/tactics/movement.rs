//! The fight itself: closing in, taking cover, peeking, flanking and falling back.

use flank_ai::floors_around;
use flank_combat::WeaponPhase;
use flank_gear::can_strike;
use flank_sim::Act;
use flank_traversal::Traversal;
use flank_world::{Gait, turn};
use glam::Vec3;

use super::{Legs, Thought};
use crate::combatant::Aim;
use crate::cover::{Opening, Search, Spot, Survey, is_within};
use crate::{Contact, Reason, Tactic, grenades, roster, weapons};

/// It closes in on an enemy who is this many times as far as it prefers.
const FAR: f32 = 1.35;
/// It has arrived in cover from this near, in metres.
const ARRIVED: f32 = 0.45;
/// A walk to cover or round a flank is given up after this long.
const LONGEST_MOVE_SECONDS: f32 = 10.0;
/// The pauses between two searches for cover, two tries at a throw, two throws, two flanks and two retreats.
const COVER_PAUSE: f32 = 1.2;
const AIMING_PAUSE: f32 = 2.0;
const THROW_PAUSE: f32 = 9.0;
const FLANK_PAUSE: f32 = 8.0;
const RETREAT_PAUSE: f32 = 15.0;
/// It answers fire from one whom it does not see for this long, before it closes in.
const ANSWER_SECONDS: f32 = 1.5;
/// After a retreat it stays down for this long.
const RECOVERY_SECONDS: f32 = 4.0;
/// It moves on after so many peeks, and sooner if they show it nobody.
const PEEKS: u8 = 4;
/// It throws and flanks only at an enemy of whom it had a sign within this time.
const FRESH_SECONDS: f32 = 10.0;
/// How far round the enemy a flank goes, in degrees, and its furthest distance from them, in metres.
const FLANK_ANGLES: [f32; 3] = [75.0, 55.0, 100.0];
const FLANK_RANGE: f32 = 13.0;
/// One who is this near to the enemy attacks out of turn, and stays out of cover.
const CLOSE: f32 = 5.0;
/// One who sprints slides the last so many metres to cover.
const SLIDE: f32 = 4.5;
/// The chance, in each thought, that it picks another side-step.
const SIDE_STEP_CHANCE: f32 = 0.15;
/// The work of trying the arcs of one throw, in the units of a search for a path.
const THROW_WORK: u32 = 2500;

/// The enemy, as this thought has them.
#[derive(Clone, Copy)]
struct Enemy<'a> {
    contact: &'a Contact,
    place: Vec3,
    distance: f32,
    is_in_view: bool,
    is_firing: bool,
    /// The distance that it wants to be at.
    range: f32,
}

impl<'a> Thought<'a, '_> {
    fn survey(&self, enemy: Enemy) -> Survey<'a> {
        Survey {
            sim: self.sim,
            id: self.id,
            actor: self.actor,
            threat: enemy.place,
        }
    }

    fn is_reloading(&self) -> bool {
        self.actor.weapon_phase() == WeaponPhase::Reloading
            || self.actor.weapon().is_some_and(|it| it.ammo() == 0)
    }

    fn travel_gait(&self, enemy: Enemy) -> Gait {
        let can_fire = enemy.is_in_view && !self.is_reloading();
        if self.style.sprints || !can_fire {
            Gait::Sprint
        } else {
            Gait::Run
        }
    }

    /// The allies who fight the same enemy.
    fn comrades(&self, enemy: Enemy) -> impl Iterator<Item = &'a roster::Row> + Clone + use<'a> {
        let digest = enemy.contact.enemy.as_ref().map(|key| key.digest());
        roster::allies(self.sim, self.id, self.team).filter(move |row| Some(row.enemy) == digest)
    }

    /// Whether enough of its side are at the enemy already.
    fn must_wait(&self, enemy: Enemy) -> bool {
        let most = self.style.attackers_at_once as usize;
        let attacks = |row: &&roster::Row| match row.tactic {
            Tactic::Attack | Tactic::Peek => row.sees_enemy,
            Tactic::Suppress => true,
            Tactic::Charge => row.feet.distance(enemy.place) < CLOSE,
            _ => false,
        };
        most > 0 && self.comrades(enemy).filter(attacks).count() >= most
    }

    pub(super) fn fight(&mut self, contact: &Contact) {
        let reach = weapons::longest_reach(self.actor);
        let enemy = Enemy {
            contact,
            place: contact.position,
            distance: contact.position.distance(self.feet),
            is_in_view: contact.visible_height.is_some(),
            is_firing: contact.is_under_fire(self.clock),
            range: self.style.preferred_range.min(reach.unwrap_or(0.0) * 0.7),
        };
        self.strike_in_reach(enemy);
        if !self.can_move() {
            return self.stand_and_fire(enemy);
        }
        let wider = self
            .orders
            .area
            .map(|(middle, radius)| (middle, radius * FAR));
        let is_returning =
            self.state.reason == Reason::Strayed && !is_within(self.orders.area, self.feet);
        if self.orders.rally.is_some() && (is_returning || !is_within(wider, self.feet)) {
            return self.rally(Reason::Strayed);
        }
        if self.retreat(enemy) {
            return;
        }
        match reach {
            None if self.style.strikes => self.charge(enemy),
            None => self.keep_out_of_harm(enemy, Reason::Unarmed),
            Some(reach) if enemy.distance > reach && enemy.is_firing => {
                self.keep_out_of_harm(enemy, Reason::TooFar)
            }
            Some(reach) => self.fight_at_range(enemy, reach),
        }
    }

    fn strike_in_reach(&mut self, enemy: Enemy) {
        let key = enemy
            .contact
            .enemy
            .as_ref()
            .filter(|_| enemy.is_in_view && enemy.distance < CLOSE);
        let other = key
            .filter(|_| self.style.strikes && !self.orders.holds_fire)
            .and_then(|key| self.sim.find_actor(key));
        if other.is_some_and(|(_, other)| can_strike(self.sim, self.actor, other))
            && self.has_reacted()
            && self.sim.check_act(self.id, Act::Strike).is_ok()
        {
            self.decision.act = Some(Act::Strike);
        }
    }

    /// The tactic of one who does not move: it fires in its turn.
    fn stand_and_fire(&mut self, enemy: Enemy) {
        let is_attacking = matches!(self.state.tactic, Tactic::Attack | Tactic::Suppress);
        let most = self.style.attackers_at_once as usize;
        let is_turn_over = is_attacking
            && self.spent() > self.style.peek_seconds
            && most > 0
            && self
                .comrades(enemy)
                .any(|row| row.tactic == Tactic::Wait && row.sees_enemy);
        let is_resting = self.state.tactic == Tactic::Wait
            && self.state.reason == Reason::AllysTurn
            && self.spent() < self.style.hide_seconds;
        let waits = enemy.distance > CLOSE
            && (is_turn_over || is_resting || !is_attacking && self.must_wait(enemy));
        if waits {
            self.take_up(Tactic::Wait, Reason::AllysTurn);
        } else if enemy.is_in_view {
            self.take_up(Tactic::Attack, Reason::EnemyInView);
        } else if let Some(reason) = self.reason_to_suppress(enemy.contact) {
            self.take_up(Tactic::Suppress, reason);
        } else {
            self.take_up(Tactic::Wait, Reason::EnemyHidden);
        }
    }

    fn charge(&mut self, enemy: Enemy) {
        self.drop_plans();
        let is_at_them = self.state.tactic == Tactic::Charge && enemy.distance < CLOSE;
        if !is_at_them && enemy.distance < CLOSE + 2.0 && self.must_wait(enemy) {
            self.take_up(Tactic::Wait, Reason::AllysTurn);
            return self.side_step(enemy);
        }
        if !is_within(self.orders.area, enemy.place) {
            return self.take_up(Tactic::Wait, Reason::TooFar);
        }
        self.take_up(Tactic::Charge, Reason::Unarmed);
        let is_near = enemy.is_in_view
            && enemy.distance < CLOSE
            && self.paths.ways.is_straight(self.feet, enemy.place);
        if is_near && enemy.distance > 1.0 {
            self.decision.legs = Legs::Straight(enemy.place);
        } else if !is_near {
            self.go(enemy.place, 0.8, Gait::Sprint);
        }
    }

    fn search_cover(&mut self, enemy: Enemy, middle: Vec3, range: Option<f32>) -> Option<Spot> {
        if !self.paths.budget.has_room(true) {
            return None;
        }
        self.state.pauses.cover = self.clock.after(COVER_PAUSE);
        let search = Search {
            middle,
            radius: self.style.cover_radius,
            range,
            must_fire: range.is_some(),
            area: self.orders.area,
            degrees: self.rng.unit() * 360.0,
        };
        let spot = self.survey(enemy).find(search, self.paths);
        spot.filter(|spot| !self.is_dangerous(spot.hide))
    }

    fn may_search(&self) -> bool {
        self.clock.tick >= self.state.pauses.cover
    }

    fn head_for(&mut self, spot: Spot, tactic: Tactic, reason: Reason) {
        self.drop_plans();
        self.state.spot = Some(spot);
        self.take_up(tactic, reason);
        self.state.since = self.clock.tick;
    }

    /// Walks on to its cover. Says whether it is still on the way.
    fn approach(&mut self, spot: Spot, enemy: Enemy) -> bool {
        let left = (spot.hide - self.feet)
            .with_y(0.0)
            .length()
            .max((spot.hide.y - self.feet.y).abs() - 0.5);
        if left <= ARRIVED {
            return false;
        }
        if self.spent() > LONGEST_MOVE_SECONDS {
            self.drop_plans();
            return true;
        }
        let hurries =
            matches!(self.state.tactic, Tactic::Retreat | Tactic::Flank) && !enemy.is_in_view;
        self.go(
            spot.hide,
            0.15,
            if hurries {
                Gait::Sprint
            } else {
                self.travel_gait(enemy)
            },
        );
        let slides = self.actor.definition().has::<Traversal>()
            && self.actor.gait() == Gait::Sprint
            && left < SLIDE
            && self.state.walker.corners().len() == 1
            && spot.is_low;
        self.decision.crouches = slides || (self.state.is_crouching && left < SLIDE);
        true
    }

    fn keep_down(&mut self, spot: Spot, reason: Reason) {
        self.take_up(Tactic::Hide, reason);
        self.decision.crouches = spot.is_low;
        self.decision.snaps_to_anchor = spot.is_anchored;
        if self.actor.anchor().is_none() {
            self.decision.legs = Legs::Straight(spot.hide);
        }
    }

    fn retreat(&mut self, enemy: Enemy) -> bool {
        if self.state.reason == Reason::Hurt
            && let Some(spot) = self.state.spot
        {
            if self.state.tactic == Tactic::Retreat && self.approach(spot, enemy) {
                return true;
            }
            self.keep_down(spot, Reason::Hurt);
            self.bandage();
            return self.spent() < RECOVERY_SECONDS && self.survey(enemy).protects(spot.hide);
        }
        let is_hurt =
            self.actor.health() < self.actor.definition().max_health * self.style.retreat_below;
        if !is_hurt
            || !enemy.is_firing
            || self.clock.tick < self.state.pauses.retreat
            || enemy.distance < CLOSE
        {
            return false;
        }
        let away = (self.feet - enemy.place).with_y(0.0).normalize_or_zero();
        let spot = self.may_search().then(|| {
            self.search_cover(
                enemy,
                self.feet + away * self.style.cover_radius * 0.5,
                None,
            )
        });
        let Some(spot) = spot.flatten() else {
            return false;
        };
        self.state.pauses.retreat = self.clock.after(RETREAT_PAUSE);
        self.head_for(spot, Tactic::Retreat, Reason::Hurt);
        self.approach(spot, enemy);
        true
    }

    /// For one who cannot answer: it hides, and with nowhere to hide it runs away if it is unarmed, and else closes in.
    fn keep_out_of_harm(&mut self, enemy: Enemy, reason: Reason) {
        self.state.spot = self
            .state
            .spot
            .filter(|spot| self.survey(enemy).protects(spot.hide));
        if self.state.spot.is_none()
            && self.may_search()
            && (enemy.is_firing || enemy.is_in_view)
            && let Some(spot) = self.search_cover(enemy, self.feet, None)
        {
            self.head_for(spot, Tactic::TakeCover, reason);
        }
        if let Some(spot) = self.state.spot {
            if self.state.tactic == Tactic::Hide || !self.approach(spot, enemy) {
                self.keep_down(spot, reason);
            }
        } else if reason != Reason::Unarmed {
            self.advance(enemy, reason);
        } else if enemy.is_firing {
            self.back_away(enemy, reason);
        } else if enemy.is_in_view || enemy.contact.attacked.is_some() {
            self.take_up(Tactic::Wait, reason);
        } else {
            self.advance(enemy, Reason::EnemyHidden);
        }
    }

    fn back_away(&mut self, enemy: Enemy, reason: Reason) {
        let known = self.state.destination.filter(|place| {
            self.state.tactic == Tactic::Retreat && place.distance(self.feet) > 1.5
        });
        let refuge = known.or_else(|| {
            floors_around(
                self.feet,
                self.style.cover_radius.max(CLOSE),
                0.0,
                &self.paths.ways,
            )
            .filter(|floor| {
                is_within(self.orders.area, *floor)
                    && floor.distance(enemy.place) > enemy.distance + 1.0
            })
            .max_by_key(|floor| floor.distance(enemy.place).to_bits())
        });
        self.drop_plans();
        self.state.destination = refuge;
        match refuge {
            Some(place) => {
                self.take_up(Tactic::Retreat, reason);
                self.go(place, 0.5, self.travel_gait(enemy));
            }
            None => self.stand_and_fire(enemy),
        }
    }

    fn advance(&mut self, enemy: Enemy, reason: Reason) {
        self.drop_plans();
        let goal = self.orders.area.map_or(enemy.place, |(middle, radius)| {
            middle.move_towards(enemy.place, radius)
        });
        if !self.orders.pursues || goal.distance(self.feet) < 1.5 {
            return self.stand_and_fire(enemy);
        }
        self.take_up(Tactic::Advance, reason);
        let is_careful = enemy.distance < enemy.range.max(CLOSE) * FAR && !self.style.sprints;
        self.go(
            goal,
            1.0,
            if is_careful {
                Gait::Run
            } else {
                self.travel_gait(enemy)
            },
        );
    }

    fn fight_at_range(&mut self, enemy: Enemy, reach: f32) {
        if self.throw_grenade(enemy) || self.flank(enemy) {
            return;
        }
        if enemy.is_in_view && enemy.distance < self.style.least_range {
            return self.back_away(enemy, Reason::TooNear);
        }
        let is_far = enemy.distance > (enemy.range * FAR).min(reach) && self.orders.pursues;
        let wants_cover = self.style.takes_cover || self.is_reloading();
        if wants_cover
            && !(enemy.is_in_view && enemy.distance < CLOSE)
            && self.use_cover(enemy, is_far)
        {
            return;
        }
        let is_closing = self.state.tactic == Tactic::Advance && enemy.distance > enemy.range;
        let blind_fire = (!enemy.is_in_view).then(|| self.reason_to_suppress(enemy.contact));
        let is_answering = blind_fire == Some(Some(Reason::UnderFire))
            && enemy
                .contact
                .was_attacked_within(ANSWER_SECONDS, self.clock);
        if blind_fire == Some(None) {
            self.advance(enemy, Reason::EnemyHidden);
        } else if (is_far || is_closing) && !is_answering {
            self.advance(enemy, Reason::TooFar);
        } else {
            self.drop_plans();
            self.stand_and_fire(enemy);
            self.side_step(enemy);
        }
    }

    fn side_step(&mut self, enemy: Enemy) {
        let is_blocked = self.state.tactic == Tactic::Attack
            && self.state.controls.fires_from.is_none()
            && self.spent() > 0.0;
        if self.rng.unit() < SIDE_STEP_CHANCE || (is_blocked && self.state.side_step == 0.0) {
            self.state.side_step = self.rng.between(-1, 1) as f32;
        }
        let right = (enemy.place - self.feet)
            .with_y(0.0)
            .normalize_or_zero()
            .cross(Vec3::Y);
        let beside = self.feet + right * self.state.side_step;
        let wants_to = (self.style.side_steps || is_blocked) && self.state.side_step != 0.0;
        if wants_to
            && is_within(self.orders.area, beside)
            && self.paths.ways.is_straight(self.feet, beside)
        {
            // A third of the way is what it covers until its next thought.
            self.decision.legs = Legs::Straight(self.feet.lerp(beside, 0.35));
        }
    }

    /// Says whether it has cover to go to or to fight from.
    fn use_cover(&mut self, enemy: Enemy, is_far: bool) -> bool {
        let is_good =
            |spot: &Spot| self.survey(enemy).protects(spot.hide) && !self.is_dangerous(spot.hide);
        self.state.spot = self.state.spot.filter(is_good);
        let has_sign = self
            .state
            .tracking
            .last_seen
            .is_some_and(|(_, tick)| self.clock.since(tick) < FRESH_SECONDS)
            || enemy.is_firing;
        let is_restless = self.state.tactic == Tactic::Hide
            && !self.is_reloading()
            && self.state.peeks >= if is_far || !has_sign { 1 } else { PEEKS };
        if is_restless && !has_sign && self.orders.pursues {
            self.drop_plans();
        } else if (self.state.spot.is_none() && has_sign || is_restless) && self.may_search() {
            self.change_cover(enemy, is_far, is_restless);
        }
        let Some(spot) = self.state.spot else {
            return false;
        };
        let is_there = matches!(
            self.state.tactic,
            Tactic::Hide | Tactic::Peek | Tactic::Suppress | Tactic::Throw
        );
        if !is_there && self.approach(spot, enemy) {
            return self.state.spot.is_some();
        }
        self.hide_or_peek(spot, enemy);
        true
    }

    /// Looks for cover, and from cover for the next. One who is far goes forward from one to the next.
    fn change_cover(&mut self, enemy: Enemy, is_far: bool, is_restless: bool) {
        let toward = (enemy.place - self.feet).with_y(0.0).normalize_or_zero();
        let stride = self.style.cover_radius;
        let middle = match (is_restless, is_far) {
            (false, false) => self.feet,
            (false, true) => self.feet + toward * stride * 0.3,
            (true, true) => self.feet + toward * stride,
            (true, false) => {
                self.feet + turn(toward, self.rng.between(-1, 1) as f32 * 70.0) * stride * 0.5
            }
        };
        let gain = |spot: &Spot| enemy.distance - spot.hide.distance(enemy.place);
        let found = self.search_cover(enemy, middle, Some(enemy.range));
        let found = found.filter(|spot| {
            (!is_far || gain(spot) > if is_restless { 2.0 } else { -1.0 })
                && (!is_restless || spot.hide.distance(self.feet) > 2.0)
        });
        match found {
            Some(spot) => {
                let reason = if is_far {
                    Reason::TooFar
                } else if enemy.is_firing {
                    Reason::UnderFire
                } else {
                    Reason::EnemyInView
                };
                self.head_for(spot, Tactic::TakeCover, reason);
            }
            None if is_far && is_restless => {
                self.drop_plans();
                self.state.pauses.cover = self.clock.after(2.0 * COVER_PAUSE);
            }
            None => self.state.peeks = 0,
        }
    }

    fn hide_or_peek(&mut self, spot: Spot, enemy: Enemy) {
        let is_out = matches!(self.state.tactic, Tactic::Peek | Tactic::Suppress);
        // Fire keeps its head down, for up to twice as long.
        let is_pinned = enemy.contact.was_attacked_within(0.3, self.clock)
            && self.spent() < 2.0 * self.style.hide_seconds;
        let reason = match self.state.tactic {
            _ if self.is_reloading() => Some(Reason::Reloading),
            _ if is_out => (self.spent() > self.style.peek_seconds).then_some(Reason::UnderFire),
            Tactic::Hide if self.spent() < self.style.hide_seconds || is_pinned => {
                Some(Reason::UnderFire)
            }
            _ => self.must_wait(enemy).then_some(Reason::AllysTurn),
        };
        if spot.opening == Opening::None {
            self.state.peeks = PEEKS;
        }
        if let Some(reason) =
            reason.or((spot.opening == Opening::None).then_some(Reason::UnderFire))
        {
            return self.keep_down(spot, reason);
        }
        let since = if is_out {
            self.state.since
        } else {
            self.clock.tick
        };
        self.state.peeks = self.state.peeks.saturating_add(u8::from(!is_out));
        match self
            .reason_to_suppress(enemy.contact)
            .filter(|_| !enemy.is_in_view)
        {
            Some(reason) => self.take_up(Tactic::Suppress, reason),
            None if enemy.is_in_view => self.take_up(Tactic::Peek, Reason::EnemyInView),
            None => self.take_up(Tactic::Peek, Reason::EnemyHidden),
        }
        self.state.since = since;
        match spot.opening {
            Opening::StepTo(place) => self.decision.legs = Legs::Straight(place),
            Opening::Lean(side) => {
                (self.decision.snaps_to_anchor, self.decision.lean) = (true, side)
            }
            // At a low anchor it is raising the sights that stands an actor up.
            _ => {
                self.decision.snaps_to_anchor =
                    spot.is_anchored && self.actor.definition().aim.is_some()
            }
        }
    }

    fn stays_put(&self, enemy: Enemy) -> bool {
        let has_met = self
            .state
            .tracking
            .last_seen
            .map(|(_, tick)| tick)
            .max(enemy.contact.attacked);
        self.clock.since(self.state.tracking.rest.1) >= self.style.patience_seconds
            && has_met.is_some_and(|tick| self.clock.since(tick) < FRESH_SECONDS)
    }

    fn throw_grenade(&mut self, enemy: Enemy) -> bool {
        let is_free = matches!(
            self.state.tactic,
            Tactic::Hide
                | Tactic::Wait
                | Tactic::Suppress
                | Tactic::Attack
                | Tactic::Peek
                | Tactic::Advance
        );
        let is_due = self.style.throws_grenades
            && !self.orders.holds_fire
            && self.clock.tick >= self.state.pauses.throw;
        let is_in_duel = enemy.is_in_view && enemy.contact.was_attacked_within(0.7, self.clock);
        if !is_due
            || !is_free
            || is_in_duel
            || !self.stays_put(enemy)
            || !self.paths.budget.has_room(true)
        {
            return false;
        }
        let is_first = self.comrades(enemy).all(|row| row.tactic != Tactic::Throw);
        let Some(grenade) = grenades::ready_grenade(self.sim, self.id, self.actor, enemy.place)
            .filter(|_| is_first)
        else {
            return false;
        };
        self.paths.budget.spend(THROW_WORK);
        let Some(direction) = grenades::plan_throw(self.sim, self.actor, grenade, enemy.place)
        else {
            self.state.pauses.throw = self.clock.after(AIMING_PAUSE);
            return false;
        };
        self.state.pauses.throw = self.clock.after(THROW_PAUSE);
        self.state.controls.aim = Aim::Throw(grenade.0, direction);
        self.take_up(Tactic::Throw, Reason::EnemyStaysPut);
        // The arc was worked out from where its eye is now.
        self.decision.crouches = self.state.is_crouching;
        self.decision.snaps_to_anchor = self.actor.anchor().is_some();
        true
    }

    fn flank(&mut self, enemy: Enemy) -> bool {
        if self.state.tactic != Tactic::Flank {
            let comrades = self.comrades(enemy);
            let is_due = self.style.flanks
                && self.clock.tick >= self.state.pauses.flank
                && !self.is_reloading();
            let is_covered = || {
                let flankers = comrades
                    .clone()
                    .filter(|row| row.tactic == Tactic::Flank)
                    .count();
                flankers * 3 < comrades.count()
            };
            if !is_due
                || !self.orders.pursues
                || enemy.distance > enemy.range * 2.0
                || !self.stays_put(enemy)
                || !is_covered()
            {
                return false;
            }
            self.state.pauses.flank = self.clock.after(FLANK_PAUSE);
            let Some(place) = self.find_flank(enemy) else {
                return false;
            };
            self.drop_plans();
            self.state.destination = Some(place);
            self.take_up(Tactic::Flank, Reason::EnemyStaysPut);
        }
        let is_met = enemy.is_in_view
            && (enemy.distance < CLOSE
                || enemy.contact.was_attacked_within(0.3, self.clock) && self.spent() > 1.5);
        let place = self
            .state
            .destination
            .filter(|place| place.distance(self.feet) > 1.0);
        let Some(place) = place.filter(|_| !is_met && self.spent() < LONGEST_MOVE_SECONDS) else {
            self.drop_plans();
            self.state.pauses.flank = self.clock.after(FLANK_PAUSE);
            // It makes use of the angle that it has gained, before it looks for cover.
            self.state.pauses.cover =
                self.clock
                    .after(if is_met { 0.0 } else { self.style.peek_seconds });
            self.take_up(Tactic::Wait, Reason::EnemyHidden);
            return false;
        };
        self.go(place, 0.5, self.travel_gait(enemy));
        true
    }

    /// A place well round the enemy, from which their cover does not hide them.
    fn find_flank(&mut self, enemy: Enemy) -> Option<Vec3> {
        let outward = (self.feet - enemy.place).with_y(0.0).try_normalize()?;
        let range = enemy.distance.min(FLANK_RANGE).min(enemy.range.max(CLOSE));
        // It goes round on the side where its allies are not.
        let crowding: f32 = self
            .comrades(enemy)
            .map(|row| (row.feet - self.feet).dot(turn(outward, 90.0)))
            .sum();
        let side = if crowding > 0.0 { -1.0 } else { 1.0 };
        let survey = self.survey(enemy);
        let angles = [side, -side]
            .into_iter()
            .flat_map(|side| FLANK_ANGLES.map(|angle| angle * side));
        angles.into_iter().find_map(|angle| {
            let place =
                self.paths
                    .ways
                    .nearest(enemy.place + turn(outward, angle) * range, 2.0, 2.0)?;
            let has_shot = self
                .sim
                .is_line_clear(place + Vec3::Y * 1.5, enemy.place + Vec3::Y * 0.7);
            (has_shot && is_within(self.orders.area, place) && !survey.is_taken(place))
                .then_some(place)
        })
    }
}
