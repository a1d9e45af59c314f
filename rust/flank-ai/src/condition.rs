//! What can be done to an actor's mind and body: it is knocked out, held, dazzled, controlled or hidden.

use easy_ext::ext;
use flank_core::Key;
use flank_sim::{Actor, ActorId, Component, Kernel, Status, Tag, register};
use flank_world::Stance;
use serde::{Deserialize, Serialize};

use crate::{AiEvent, is_machine};

/// What has been done to an actor. Any actor can come to have one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Condition {
    /// While it is unconscious, the tick at which it comes round.
    pub wakes: Option<u64>,
    /// Whether it is in the grip of a takedown, stunned or jammed.
    pub is_held: bool,
    /// The tick at which that ends.
    pub helpless_until: u64,
    /// Whether the body has been dragged.
    pub was_dragged: bool,
    /// The container that the body is in.
    pub hidden_in: Option<Key>,
    /// Whether the body has been found.
    pub is_found: bool,
    /// It can hardly see before this tick.
    pub dazzled_until: u64,
    /// Who has taken over its mind, and until which tick.
    pub master: Option<(Key, u64)>,
}

impl Condition {
    /// Keeps it helpless until a tick at least.
    pub fn hold_until(&mut self, tick: u64) {
        self.is_held = true;
        self.helpless_until = self.helpless_until.max(tick);
    }

    /// The actor is on its feet again, so nothing of its time as a body counts.
    pub fn stop_being_body(&mut self) {
        self.hidden_in = None;
        self.is_found = false;
        self.was_dragged = false;
    }
}

/// What other players are told of a condition.
#[derive(Serialize, Deserialize)]
pub struct VisibleCondition {
    is_unconscious: bool,
    is_held: bool,
    hidden_in: Option<Key>,
}

impl Component for Condition {
    const NAME: &'static str = "condition";
    const TAGS: &'static [Tag<Self>] = &[
        ("state.dazzled", |it, _| it.dazzled_until > 0),
        ("state.controlled", |it, _| it.master.is_some()),
    ];

    type Tuning = ();
    type Visible = VisibleCondition;

    fn status(&self, (): &()) -> Status {
        let mut status = Status::empty();
        status.set(Status::UNCONSCIOUS, self.wakes.is_some());
        status.set(Status::HELPLESS, self.is_held);
        status.set(Status::HIDDEN, self.hidden_in.is_some());
        status.set(Status::CONTROLLED, self.master.is_some());
        status
    }

    fn visible(&self) -> VisibleCondition {
        VisibleCondition {
            is_unconscious: self.wakes.is_some(),
            is_held: self.is_held,
            hidden_in: self.hidden_in.clone(),
        }
    }

    fn mimic(&mut self, visible: VisibleCondition) {
        *self = Self {
            wakes: visible.is_unconscious.then_some(u64::MAX),
            is_held: visible.is_held,
            hidden_in: visible.hidden_in,
            ..Self::default()
        };
    }
}

register!(component Condition);

/// What has been done to an actor.
#[ext(ConditionQueries)]
pub impl Actor {
    /// Who has taken over its mind.
    #[inline]
    fn master(&self) -> Option<&Key> {
        Some(&self.component::<Condition>()?.master.as_ref()?.0)
    }

    /// Whether perfume or a flash has cut its sight short.
    #[inline]
    fn is_dazzled(&self) -> bool {
        self.dazzled_until() > 0
    }

    /// The tick at which it can see again.
    #[inline]
    fn dazzled_until(&self) -> u64 {
        self.component::<Condition>()
            .map_or(0, |condition| condition.dazzled_until)
    }

    /// The container that its body is in.
    #[inline]
    fn hidden_in(&self) -> Option<&Key> {
        self.component::<Condition>()?.hidden_in.as_ref()
    }
}

/// [Broadcast](Kernel::broadcast) when an actor has been knocked out, before the event that says so.
pub struct KnockedOut(pub ActorId);

/// Knocks an actor out for some seconds, or with 0 for good. A machine is not affected.
pub fn knock_out(sim: &mut Kernel, id: ActorId, seconds: f32, by: Option<Key>) {
    let wakes = waking_tick(sim, seconds);
    let Some(actor) = sim
        .actors
        .get_mut(id)
        .filter(|actor| !actor.is_down() && !is_machine(actor))
    else {
        return;
    };
    actor.component_mut::<Condition>().wakes = Some(wakes);
    actor.collapse(id, &mut sim.events);
    sim.broadcast(&KnockedOut(id));
    sim.raise(AiEvent::KnockedOut(sim.key_of(id), by));
}

pub(crate) fn waking_tick(sim: &Kernel, seconds: f32) -> u64 {
    if seconds > 0.0 {
        sim.clock().after(seconds)
    } else {
        u64::MAX
    }
}

/// Brings an actor round.
pub fn wake(sim: &mut Kernel, id: ActorId) {
    let Some(actor) = sim
        .actors
        .get_mut(id)
        .filter(|actor| actor.is_unconscious())
    else {
        return;
    };
    let condition = actor.component_mut::<Condition>();
    condition.wakes = None;
    condition.stop_being_body();
    actor.set_lying(false);
    sim.raise(AiEvent::Woke(sim.key_of(id)));
}

/// Ends the conditions that have run their time.
pub(crate) fn wear_off(sim: &mut Kernel) {
    let tick = sim.tick;
    for seat in 0..sim.actors.ids().len() {
        let (id, _, actor) = sim.actors.at_mut(seat);
        let Some(condition) = actor.component::<Condition>() else {
            continue;
        };
        // Nobody comes round inside a container.
        let wakes =
            condition.wakes.is_some_and(|wakes| tick >= wakes) && condition.hidden_in.is_none();
        let is_freed = condition.is_held && tick >= condition.helpless_until;
        let sees_again = (1..=tick).contains(&condition.dazzled_until);
        let is_released = condition
            .master
            .as_ref()
            .is_some_and(|(_, until)| tick >= *until);
        if sees_again {
            actor.component_mut::<Condition>().dazzled_until = 0;
        }
        if is_released {
            release_mind(actor);
        }
        if is_freed {
            actor.component_mut::<Condition>().is_held = false;
        }
        if wakes {
            wake(sim, id);
        }
    }
}

fn release_mind(actor: &mut Actor) {
    actor.component_mut::<Condition>().master = None;
    if !actor.is_down() && actor.stance() != Stance::Standing && actor.definition().motor.is_some()
    {
        actor.intent.request_stance(Stance::Standing);
    }
}
