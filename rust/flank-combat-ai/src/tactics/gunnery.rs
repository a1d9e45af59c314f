//! What a fighter aims at until its next thought, how well, and whether it fires.

use flank_ai::ConditionQueries;
use flank_sim::Handicap;
use flank_world::{Gait, Ray};
use glam::{Vec2, Vec3};

use super::{Legs, Thought};
use crate::combatant::Aim;
use crate::cover::{THREAT_CHEST, THREAT_EYE};
use crate::{Contact, Reason, Tactic, roster, senses, weapons};

/// An enemy who keeps within this many metres of one place stays put.
const STAYING: f32 = 2.5;
/// The share of its reaction that it needs for an enemy who shows where it last saw them, within the time after that.
const EXPECTED: (f32, f32) = (0.5, 4.0);
/// The share that it needs when it has come out of cover itself, with its weapon already on them.
const PEEKING: f32 = 0.2;
/// It fires at an enemy's cover for this long after they hid, and longer while an ally goes round them.
const SUPPRESSION_SECONDS: [f32; 2] = [1.5, 6.0];
/// What stops its fire within this many metres of the enemy counts as their cover.
const COVER_DEPTH: f32 = 2.5;
/// An ally this far behind its eye can still have their body around the muzzle, as after squeezing past.
const ENCLOSING: f32 = 0.6;
/// It holds its fire when an ally is within this many metres of the line, and this share of their distance.
const CLEARANCE: (f32, f32) = (0.7, 0.03);

impl Thought<'_, '_> {
    /// Notes when the enemy came into view, and whether they stay put.
    pub(super) fn track(&mut self, contact: Option<&Contact>) {
        let Some(contact) = contact else {
            self.state.tracking = Default::default();
            return;
        };
        let is_same = self.state.contact.as_ref().is_some_and(|before| {
            before.enemy == contact.enemy || before.enemy.is_none() || contact.enemy.is_none()
        });
        let quickness = self.handicap().perception_scale;
        let tracking = &mut self.state.tracking;
        if tracking.rest.0.distance(contact.position) > STAYING || tracking.rest.1 == 0 {
            tracking.rest = (contact.position, self.clock.tick.max(1));
        }
        if contact.visible_height.is_none() {
            tracking.in_view = None;
            return;
        }
        if tracking.in_view.is_none() || !is_same {
            let is_expected = tracking.last_seen.is_some_and(|(place, tick)| {
                place.distance(contact.position) < STAYING && self.clock.since(tick) < EXPECTED.1
            });
            let share = match self.state.tactic {
                Tactic::Peek if is_same => PEEKING,
                _ if is_expected => EXPECTED.0,
                _ => 1.0,
            };
            let reaction = self.style.reaction_seconds * share / quickness;
            tracking.in_view = Some([self.clock.tick, self.clock.after(reaction)]);
        }
        tracking.last_seen = Some((contact.position, self.clock.tick));
    }

    pub(super) fn has_reacted(&self) -> bool {
        self.state
            .tracking
            .in_view
            .is_some_and(|[_, ready]| self.clock.tick >= ready)
    }

    /// The point that it would fire at, for an enemy whom it does not see, if its fire gets near them.
    fn blind_mark(&self, contact: &Contact, depth: f32) -> Option<Vec3> {
        let eye = self.actor.eye_position();
        let mut marks = [THREAT_CHEST, THREAT_EYE]
            .into_iter()
            .map(|height| contact.position + Vec3::Y * height);
        marks.find(|mark| {
            let (direction, distance) = (*mark - eye).normalize_and_length();
            let reach = (distance - depth).max(distance.min(COVER_DEPTH));
            self.sim
                .level
                .cast(
                    &Ray::new(eye, direction),
                    reach,
                    self.sim.settings.bullet_mask,
                )
                .is_none()
        })
    }

    /// Why it would fire at an enemy whom it does not see: to answer their fire, or to keep them down.
    pub(super) fn reason_to_suppress(&self, contact: &Contact) -> Option<Reason> {
        let distance = contact.position.distance(self.feet);
        let weapon = self
            .actor
            .weapon()
            .filter(|weapon| weapons::suits(weapon, distance))?;
        if contact.is_under_fire(self.clock) && self.blind_mark(contact, 0.0).is_some() {
            return Some(Reason::UnderFire);
        }
        let (place, tick) = self
            .state
            .tracking
            .last_seen
            .filter(|_| self.style.suppresses)?;
        let digest = contact.enemy.as_ref().map(|key| key.digest());
        let is_flanked = || {
            roster::allies(self.sim, self.id, self.team)
                .any(|row| row.tactic == Tactic::Flank && Some(row.enemy) == digest)
        };
        let since = self.clock.since(tick);
        let is_due =
            since < SUPPRESSION_SECONDS[0] || (since < SUPPRESSION_SECONDS[1] && is_flanked());
        let has_plenty =
            weapon.ammo() * 3 > weapon.definition().magazine_size && self.actor.reserve(weapon) > 0;
        let is_worth_it = is_due && has_plenty && place.distance(contact.position) < STAYING;
        (is_worth_it && self.blind_mark(contact, COVER_DEPTH).is_some())
            .then_some(Reason::EnemyHidden)
    }

    /// Whether anyone who is not hostile is near the line to a point.
    fn is_ally_in_line(&self, mark: Vec3) -> bool {
        let eye = self.actor.eye_position();
        let (direction, distance) = (mark - eye).normalize_and_length();
        roster::allies(self.sim, self.id, self.team).any(|row| {
            let along = (row.feet + Vec3::Y * row.height * 0.5 - eye).dot(direction);
            (-ENCLOSING..distance + 0.5).contains(&along) && {
                let point = eye + direction * along;
                let nearest = row.feet.with_y(
                    point
                        .y
                        .clamp(row.feet.y, row.feet.y + (row.height - 0.4).max(0.0)),
                );
                point.distance(nearest) < CLEARANCE.0 + CLEARANCE.1 * along
            }
        })
    }

    /// The level's handicap, if it is an enemy of the team that has it.
    fn handicap(&self) -> Handicap {
        let handicap = self.sim.rules().handicap;
        let is_enemy = self.sim.settings.is_hostile(handicap.team, self.team);
        if is_enemy { handicap } else { Handicap::NONE }
    }

    /// Draws the error of its aim anew.
    fn waver(&mut self) {
        let seen_for = self
            .state
            .tracking
            .in_view
            .map_or(0.0, |[since, _]| self.clock.since(since));
        let settled = (seen_for / self.style.settle_seconds.max(1e-3)).min(1.0);
        let error = self.style.aim_error_degrees * self.handicap().aim_error_scale;
        let degrees = 2.0 * error * (1.0 - settled * 2.0 / 3.0);
        let wobble = Vec2::new(self.rng.unit() - 0.5, (self.rng.unit() - 0.5) * 0.6) * degrees;
        let controls = &mut self.state.controls;
        controls.error = controls.error.lerp(wobble, 0.6);
    }

    pub(super) fn choose_aim(&mut self, contact: Option<&Contact>) {
        let tactic = self.state.tactic;
        (
            self.state.controls.fires_from,
            self.state.controls.raises_sights,
        ) = (None, false);
        if tactic == Tactic::Throw {
            return;
        }
        self.state.controls.aim = Aim::Ahead;
        let sprints = matches!(self.decision.legs, Legs::Along(_, Gait::Sprint));
        let faces = |it: &&Contact| {
            senses::can_face(self.actor, self.style, it.position) && tactic != Tactic::Revive
        };
        let Some(contact) = contact.filter(faces) else {
            return;
        };
        let distance = contact.position.distance(self.feet);
        let is_walking_blind = matches!(self.decision.legs, Legs::Along(..))
            && contact.visible_height.is_none()
            && !contact.is_under_fire(self.clock)
            && distance > self.style.preferred_range;
        if (sprints && tactic != Tactic::Charge) || is_walking_blind {
            return;
        }
        self.waver();
        let watched = contact.position + Vec3::Y * THREAT_CHEST;
        let blind_mark = (tactic == Tactic::Suppress)
            .then(|| {
                self.blind_mark(contact, 0.0)
                    .or_else(|| self.blind_mark(contact, COVER_DEPTH))
            })
            .flatten();
        let (aim, mark, ready) = match (contact.visible_height, self.state.tracking.in_view) {
            (Some(share), Some([_, ready])) => {
                let height = contact
                    .enemy
                    .as_ref()
                    .and_then(|key| self.sim.find_actor(key))
                    .map(|(_, it)| it.figure().height);
                (
                    Aim::Enemy(share),
                    height.map_or(watched, |it| contact.position + Vec3::Y * it * share),
                    Some(ready),
                )
            }
            _ => (
                Aim::Point(blind_mark.unwrap_or(watched)),
                blind_mark.unwrap_or(watched),
                blind_mark.map(|_| self.clock.tick),
            ),
        };
        let is_shooting = !matches!(
            tactic,
            Tactic::Hide | Tactic::Wait | Tactic::Charge | Tactic::Evade
        );
        let suits = self
            .actor
            .weapon()
            .is_some_and(|weapon| weapons::suits(weapon, distance));
        let fires = is_shooting && suits && !self.orders.holds_fire && !self.actor.is_dazzled();
        let is_steady = !matches!(self.decision.legs, Legs::Along(..));
        self.state.controls.fires_from =
            ready.filter(|_| fires && !(self.orders.minds_allies && self.is_ally_in_line(mark)));
        self.state.controls.raises_sights = is_shooting
            && suits
            && is_steady
            && (distance > self.style.sights_from || self.decision.snaps_to_anchor);
        self.state.controls.aim = aim;
    }
}
