//! One thought of a fighter: what it does next, where it goes, and what it aims at.

mod gunnery;
mod movement;
mod urgent;

use flank_ai::{Goal, Paths, Stride, Walk, paths_for, plan_stride};
use flank_combat::{Lean, WeaponPhase};
use flank_core::{Clock, Random};
use flank_gear::GearQueries;
use flank_sim::{Act, Actor, ActorId, Event, Kernel};
use flank_traversal::{TraversalMode, TraversalQueries};
use flank_world::{Gait, Stance};
use glam::Vec3;

use crate::combatant::Controls;
use crate::{CombatEvent, CombatStyle, Combatant, Contact, Reason, Tactic, roster, weapons};

/// How often [`think`] is to be called.
pub const THOUGHTS_PER_SECOND: f32 = 10.0;
/// A corner counts as passed from as far as it moves in this time.
const LOOKAHEAD_SECONDS: f32 = 0.06;
/// From this near, it walks straight to the very place, in metres.
const LAST_STEP: f32 = 1.0;

/// The terms on which someone fights. They come from whoever makes its larger decisions.
#[derive(Clone, Copy)]
pub struct Orders<'a> {
    /// How it fights.
    pub style: &'a CombatStyle,
    /// Whether it chooses where to go. If not, it only aims and fires, and the caller moves it.
    pub moves: bool,
    /// The middle and the radius of the circle that it keeps to.
    pub area: Option<(Vec3, f32)>,
    /// Whether it goes after an enemy who is far or out of sight.
    pub pursues: bool,
    /// Whether it only aims.
    pub holds_fire: bool,
    /// Whether it holds its fire while an ally is near the line. A caller who has picked a clear line turns this off.
    pub minds_allies: bool,
    /// Where it goes while it knows of no enemy, with the distance that is near enough and the pace.
    pub rally: Option<(Goal, Gait)>,
}

impl<'a> Orders<'a> {
    /// It goes wherever the fight takes it.
    pub fn free(style: &'a CombatStyle) -> Self {
        Self {
            style,
            moves: true,
            area: None,
            pursues: true,
            holds_fire: false,
            minds_allies: true,
            rally: None,
        }
    }

    /// It only aims and fires.
    pub fn only_shooting(style: &'a CombatStyle) -> Self {
        Self {
            moves: false,
            ..Self::free(style)
        }
    }
}

/// Where the feet go until the next thought.
#[derive(Clone, Copy, Default)]
enum Legs {
    #[default]
    Still,
    /// With no path, to a place that is a step or two away.
    Straight(Vec3),
    Along(Goal, Gait),
}

/// What a thought has led to, beside the fighter's own state.
#[derive(Clone, Copy, Default)]
struct Decision {
    legs: Legs,
    crouches: bool,
    snaps_to_anchor: bool,
    lean: Lean,
    act: Option<Act>,
}

/// A fighter while it thinks.
struct Thought<'a, 'p> {
    sim: &'a Kernel,
    id: ActorId,
    actor: &'a Actor,
    orders: Orders<'a>,
    style: &'a CombatStyle,
    state: &'a mut Combatant,
    paths: &'a mut Paths<'p>,
    clock: Clock,
    rng: Random,
    feet: Vec3,
    team: i32,
    decision: Decision,
}

impl Thought<'_, '_> {
    fn take_up(&mut self, tactic: Tactic, reason: Reason) {
        if self.state.tactic != tactic {
            self.state.since = self.clock.tick;
        }
        (self.state.tactic, self.state.reason) = (tactic, reason);
    }

    /// The seconds that it has spent on its tactic.
    fn spent(&self) -> f32 {
        self.clock.since(self.state.since)
    }

    fn can_move(&self) -> bool {
        self.orders.moves && self.actor.definition().motor.is_some()
    }

    /// Forgets where it was going.
    fn drop_plans(&mut self) {
        (self.state.spot, self.state.destination, self.state.peeks) = (None, None, 0);
    }

    fn go(&mut self, place: Vec3, within: f32, gait: Gait) {
        let gait = if self.style.walks { Gait::Walk } else { gait };
        self.decision.legs = Legs::Along(Goal::toward(place, within), gait);
    }

    fn decide(&mut self, contact: Option<&Contact>) {
        if self.evade_grenade() || self.finish_throw() || self.revive(contact) {
            return;
        }
        // With its hands full it can do nothing, so it first gets onto its feet.
        let is_hanging = self.actor.traversal_mode() == TraversalMode::Climbing;
        if self.can_move()
            && (flank_ai::is_swimming(self.actor) || is_hanging)
            && self.state.controls.stride.crossing.is_none()
        {
            let rally = self.orders.rally.map(|(goal, _)| goal.position);
            let goal = contact.map(|it| it.position).or(rally).unwrap_or(self.feet);
            self.drop_plans();
            self.take_up(
                if contact.is_some() {
                    Tactic::Advance
                } else {
                    Tactic::Follow
                },
                Reason::Unarmed,
            );
            return self.go(goal, 0.0, Gait::Run);
        }
        match contact {
            Some(contact) => self.fight(contact),
            None => self.rally(Reason::NoEnemy),
        }
    }

    fn rally(&mut self, reason: Reason) {
        self.drop_plans();
        let rally = self.orders.rally.filter(|_| self.can_move());
        match rally.filter(|(goal, _)| goal.position.distance(self.feet) > goal.within) {
            Some((goal, gait)) => {
                self.take_up(Tactic::Follow, reason);
                self.decision.legs = Legs::Along(goal, gait);
            }
            None => {
                self.take_up(Tactic::Idle, Reason::NoEnemy);
                self.bandage();
            }
        }
    }

    fn bandage(&mut self) {
        let medkit =
            weapons::needed_medkit(self.sim, self.id, self.actor).filter(|_| self.orders.moves);
        self.decision.act = medkit.map(Act::Gadget);
    }
}

/// Has a fighter choose its tactic, from what its senses say. With no contact it still runs from grenades, revives and reloads.
pub fn think(sim: &mut Kernel, id: ActorId, orders: Orders, contact: Option<Contact>) {
    sim.begin_decisions();
    roster::refresh(sim);
    let Some(actor) = sim.actors.get_mut(id) else {
        return;
    };
    // Both are taken out, so that they can change while the rest is read.
    let mut state = std::mem::take(actor.component_mut::<Combatant>());
    let mut pathfinding = std::mem::take(&mut sim.paths);
    let before = state.tactic;
    let decision = sim.actor(id).zip(sim.actor_key(id)).map(|(actor, key)| {
        let mut thought = Thought {
            sim,
            id,
            actor,
            orders,
            style: orders.style,
            state: &mut state,
            paths: &mut paths_for(&mut pathfinding, actor, sim),
            clock: sim.clock(),
            rng: Random::keyed(sim.settings.seed as u64, &[key.digest(), sim.tick]),
            feet: actor.position(),
            team: actor.definition().team,
            decision: Decision::default(),
        };
        thought.track(contact.as_ref());
        thought.decide(contact.as_ref());
        thought.choose_aim(contact.as_ref());
        thought.decision
    });
    sim.paths = pathfinding;
    state.contact = contact;
    let decision = decision.unwrap_or_default();
    if orders.moves {
        state.controls.stride = walk(sim, id, &mut state, decision.legs);
    }
    press(sim, id, &mut state, decision, orders);
    roster::update(sim, id, &state);
    if state.tactic != before {
        let event = CombatEvent {
            before,
            now: state.tactic,
            reason: state.reason,
        };
        sim.events.push(Event::Component(id, event.into()));
    }
    if let Some(actor) = sim.actors.get_mut(id) {
        *actor.component_mut() = state;
    }
}

fn walk(sim: &mut Kernel, id: ActorId, state: &mut Combatant, legs: Legs) -> Stride {
    let straight_to = |place: Vec3, gait| Stride {
        toward: Some(place),
        gait,
        ..Stride::default()
    };
    // It cannot stop halfway up a ladder or over a gap.
    let under_way = state.controls.stride;
    let passage = under_way.crossing.map(|it| it.to).or(under_way.leap);
    let is_aloft = sim.actor(id).is_some_and(|actor| !actor.is_on_floor());
    let legs = match (legs, passage.filter(|_| is_aloft)) {
        (Legs::Still | Legs::Straight(_), Some(end)) => {
            Legs::Along(Goal::toward(end, 0.3), under_way.gait)
        }
        _ => legs,
    };
    let Legs::Along(goal, gait) = legs else {
        state.walker.stop();
        if let Some(actor) = sim.actors.get_mut(id) {
            flank_ai::Walking::set_squeezing(actor, false);
        }
        return match legs {
            Legs::Straight(place) => straight_to(place, Gait::Run),
            _ => Stride::default(),
        };
    };
    let Some((walk, stride)) =
        plan_stride(sim, &mut state.walker, id, (goal, gait), LOOKAHEAD_SECONDS)
    else {
        return Stride::default();
    };
    let left = sim
        .actor(id)
        .map_or(0.0, |actor| actor.position().distance(goal.position));
    if walk == Walk::Arrived && (goal.within..LAST_STEP).contains(&left) {
        return straight_to(goal.position, gait);
    }
    if walk == Walk::NoWay || (walk == Walk::Arrived && left >= LAST_STEP.max(goal.within * 1.5)) {
        (state.spot, state.destination) = (None, None);
    }
    stride
}

/// The presses of one thought: stance, cover, weapons and hands.
fn press(sim: &mut Kernel, id: ActorId, state: &mut Combatant, decision: Decision, orders: Orders) {
    let tick = sim.tick;
    let can_snap = decision.snaps_to_anchor && sim.can_enter_cover(id);
    let Some(actor) = sim.actors.get_mut(id) else {
        return;
    };
    let mut intent = actor.intent;
    if orders.moves && can_snap != actor.anchor().is_some() {
        intent.request_cover(can_snap);
    }
    let crouches = decision.crouches && !can_snap;
    let is_rising = state.is_crouching && !crouches;
    if crouches && actor.stance() == Stance::Standing {
        intent.request_stance(Stance::Crouched);
    } else if is_rising {
        intent.request_stance(Stance::Standing);
    }
    state.is_crouching = crouches || (is_rising && actor.stance() != Stance::Standing);
    state.controls = Controls {
        lean: if can_snap { decision.lean } else { Lean::None },
        ..state.controls
    };
    if actor.check_arms().is_ok() && actor.work(tick).is_none() {
        let distance = state
            .enemy_position()
            .map(|place| place.distance(actor.position()));
        let is_exposed = state.contact.is_some()
            && (state.sees_enemy() || state.controls.fires_from.is_some())
            && state.tactic != Tactic::Hide;
        weapons::keep_ready(actor, distance, is_exposed, &mut intent);
        let is_reloading = actor.weapon_phase() == WeaponPhase::Reloading;
        if let Some(act) = decision
            .act
            .filter(|act| !is_reloading || !matches!(act, Act::Gadget(_)))
        {
            intent.act(act);
        }
    }
    actor.intent = intent;
}
