//! What comes before the fight itself: a grenade underfoot, a throw that has begun, and an ally who is down.

use flank_ai::floors_around;
use flank_gear::{GearQueries, PeopleQueries};
use flank_sim::Act;
use flank_world::Gait;
use glam::Vec3;

use super::Thought;
use crate::combatant::Aim;
use crate::cover::is_within;
use crate::{Contact, Reason, Tactic, grenades, roster};

/// It runs this much further than a grenade reaches, in metres.
const MARGIN: f32 = 2.0;
/// A throw that has not left after this long is given up.
const THROW_SECONDS: f32 = 1.5;
/// It goes this far for an ally who is down, in metres.
const REVIVE_RADIUS: f32 = 20.0;
/// It gives up on reaching one after this long, and leaves them for as long.
const REVIVE_SECONDS: f32 = 15.0;
/// It revives nobody for this long after it was shot at.
const CALM_SECONDS: f32 = 1.5;

impl Thought<'_, '_> {
    pub(super) fn is_dangerous(&self, place: Vec3) -> bool {
        self.style.flees_grenades
            && grenades::danger_at(self.sim, self.id, self.actor, place).is_some()
    }

    pub(super) fn evade_grenade(&mut self) -> bool {
        if !self.style.flees_grenades || !self.can_move() {
            return false;
        }
        let Some((grenade, radius)) = grenades::danger_at(self.sim, self.id, self.actor, self.feet)
        else {
            // It runs all the way, and does not turn back at the very edge.
            let refuge = self
                .state
                .destination
                .filter(|_| self.state.tactic == Tactic::Evade);
            let refuge =
                refuge.filter(|place| place.distance(self.feet) > 1.0 && self.spent() < 2.0);
            return refuge
                .map(|place| self.go(place, 0.5, Gait::Sprint))
                .is_some();
        };
        let known = self
            .state
            .destination
            .filter(|_| self.state.tactic == Tactic::Evade);
        let refuge = known
            .filter(|place| !self.is_dangerous(*place))
            .or_else(|| {
                let floors = floors_around(
                    self.feet,
                    radius + MARGIN,
                    self.rng.unit() * 360.0,
                    &self.paths.ways,
                );
                // The way to a place beyond the grenade would lead past it.
                let cost = |floor: &Vec3| {
                    let nearest = grenade.distance(self.feet.lerp(*floor, 0.3));
                    let short = (radius + MARGIN * 0.5 - floor.distance(grenade)).max(0.0);
                    let risk = if self.is_dangerous(*floor) {
                        10.0 + short * 10.0
                    } else {
                        0.0
                    };
                    risk + floor.distance(self.feet) - nearest * 2.0
                };
                floors.min_by(|a, b| cost(a).total_cmp(&cost(b)))
            });
        let Some(refuge) = refuge else {
            return false;
        };
        self.drop_plans();
        self.state.destination = Some(refuge);
        self.take_up(Tactic::Evade, Reason::Grenade);
        self.go(refuge, 0.5, Gait::Sprint);
        true
    }

    /// It stands still until the grenade has left its hand.
    pub(super) fn finish_throw(&mut self) -> bool {
        let is_aiming = matches!(self.state.controls.aim, Aim::Throw(..));
        self.state.tactic == Tactic::Throw && is_aiming && self.spent() < THROW_SECONDS
    }

    pub(super) fn revive(&mut self, contact: Option<&Contact>) -> bool {
        let is_at_it = self.state.tactic == Tactic::Revive;
        if self.actor.work(self.clock.tick).is_some() && self.orders.moves {
            let is_hit = contact.is_some_and(|it| {
                it.was_attacked_within(0.2, self.clock) && it.visible_height.is_some()
            });
            self.decision.crouches = self.state.is_crouching;
            return !is_hit;
        }
        let is_safe = contact.is_none_or(|contact| {
            contact.visible_height.is_none()
                && !contact.was_attacked_within(CALM_SECONDS, self.clock)
        });
        if is_at_it && self.spent() > REVIVE_SECONDS {
            self.state.pauses.revive = self.clock.after(REVIVE_SECONDS);
        }
        let is_willing =
            self.style.revives && self.can_move() && self.clock.tick >= self.state.pauses.revive;
        let patient = (is_willing && is_safe)
            .then(|| self.find_patient())
            .flatten();
        let Some(place) = patient else {
            if is_at_it {
                self.drop_plans();
            }
            return false;
        };
        self.drop_plans();
        self.state.destination = Some(place);
        self.take_up(Tactic::Revive, Reason::AllyDown);
        if self.sim.check_act(self.id, Act::Revive).is_ok() && self.actor.velocity().length() < 1.0
        {
            (self.decision.act, self.decision.crouches) = (Some(Act::Revive), true);
        } else if place.distance(self.feet) > 1.2
            || self.sim.check_act(self.id, Act::Revive).is_err()
        {
            self.go(place, 0.8, Gait::Run);
        }
        true
    }

    /// Where the nearest ally lies whom nobody else is seeing to.
    fn find_patient(&self) -> Option<Vec3> {
        let allies = roster::allies(self.sim, self.id, self.team);
        let wider = self
            .orders
            .area
            .map(|(middle, radius)| (middle, radius + REVIVE_RADIUS * 0.5));
        let fallen = allies.clone().filter(|row| {
            row.is_downed
                && row.feet.distance(self.feet) < REVIVE_RADIUS
                && is_within(wider, row.feet)
        });
        let untended = fallen.filter(|row| {
            let is_claimed = allies.clone().any(|other| {
                other.tactic == Tactic::Revive
                    && other
                        .claim
                        .is_some_and(|claim| claim.distance(row.feet) < 1.0)
            });
            !is_claimed
                && self
                    .sim
                    .actor(row.id)
                    .is_some_and(|ally| !ally.is_being_revived())
        });
        let nearest = untended.min_by_key(|row| row.feet.distance(self.feet).to_bits())?;
        self.actor
            .definition()
            .has::<flank_gear::Gear>()
            .then_some(nearest.feet)
    }
}
