//! The party's side of a bridge: its orders, its signals and its slow motion.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use flank::prelude::*;
use flank::tactics::{Directive, OrderId, QueuedOrder, TacticsEvent};
use flank::{Command, CommandError, Key, Name, Refusal, refusal};
use godot::classes::Engine;
use godot::prelude::*;

use crate::bridge::emit;
use crate::bridge::{Bridge, INVALID, tree};
use crate::convert::ToEngine;
use crate::events::FlankIncident;
use crate::events::Handle;
use crate::nodes::FlankActor;
use crate::nodes::OfActor;
use crate::report;
use crate::tactics::events::{FlankOrderEvent, FlankShowdownChange};
use crate::tactics::{FlankOrder, FlankParty, FlankShowdown};

pub const ONLINE: Refusal = Refusal::new("online");

thread_local! {
    /// How many bridges have slowed the engine, its time scale before the first, and the scale that they set.
    static SLOWED: Cell<(u32, f64, f64)> = const { Cell::new((0, 1.0, 1.0)) };
}

/// Time is slow for as long as one of these lives.
pub struct SlowMotion;

impl SlowMotion {
    pub fn start(speed: f32) -> Self {
        let (count, before, _) = Some(SLOWED.get())
            .filter(|(count, ..)| *count > 0)
            .unwrap_or((0, Engine::singleton().get_time_scale(), 1.0));
        Engine::singleton().set_time_scale(before * f64::from(speed));
        SLOWED.set((count + 1, before, Engine::singleton().get_time_scale()));
        Self
    }
}

/// A time scale that the game has set since is left as it is.
impl Drop for SlowMotion {
    fn drop(&mut self) {
        let (count, before, slow) = SLOWED.get();
        SLOWED.set((count - 1, before, slow));
        if count == 1 && Engine::singleton().get_time_scale() == slow {
            Engine::singleton().set_time_scale(before);
        }
    }
}

#[derive(Default)]
pub struct Tactics {
    pub party: Cell<Handle>,
    pub showdown: Cell<Handle>,
    pub mission: Cell<Handle>,
    pub(super) footage: super::watching::Footage,
    /// The objects of the orders that are queued.
    orders: RefCell<BTreeMap<OrderId, Gd<FlankOrder>>>,
    slow: RefCell<Option<(SlowMotion, f32)>>,
}

impl Tactics {
    pub fn known_order(&self, id: OrderId) -> Option<Gd<FlankOrder>> {
        self.orders.borrow().get(&id).cloned()
    }
}

/// A refusal is an answer. Any other error is logged too.
fn answer(blamed: &Gd<impl Inherits<Object>>, outcome: Result<(), CommandError>) -> StringName {
    match outcome {
        Ok(()) => StringName::default(),
        Err(CommandError::Refused(reason)) => reason.as_str().into(),
        Err(error) => {
            report::error(blamed, error);
            INVALID.as_str().into()
        }
    }
}

impl Bridge {
    /// Makes a node the level's party or its Showdown, unless it has one.
    pub fn seat_tactician(&self, simulated: &Cell<Handle>, node: &Gd<Node>) {
        match simulated
            .get()
            .get::<Node>()
            .filter(|other| !tree::is_doomed(other))
        {
            Some(other) => report::warn(
                node,
                format!(
                    "the level has {} already, which sets the limits and gets the signals",
                    other.get_path()
                ),
            ),
            None => simulated.set(Handle::of(Some(node))),
        }
        self.retune();
    }

    /// Returns whether the node had the seat.
    pub fn unseat_tactician(&self, simulated: &Cell<Handle>, node: &Gd<Node>) -> bool {
        (simulated.get() == Handle::of(Some(node)))
            .then(|| simulated.take())
            .is_some()
    }

    /// The Showdown node is leaving, perhaps with the whole level.
    pub fn close_showdown(&self, node: &Gd<Node>) {
        if self.tactics().showdown.get() == Handle::of(Some(node)) {
            self.end_screening();
            // Only a client refuses, and it has no plan.
            let _ = self
                .sim
                .borrow_mut()
                .apply(Command::from(Directive::SetPlanning(false)));
            self.match_time();
            self.unseat_tactician(&self.tactics().showdown, node);
        }
    }

    /// Gives the party the limits that the nodes have.
    pub fn limit_party(&self) {
        let mut rules = self
            .tactics()
            .party
            .get()
            .get::<FlankParty>()
            .map(|party| party.bind().limits().clone())
            .unwrap_or_default();
        if let Some(showdown) = self.tactics().showdown.get().get::<FlankShowdown>() {
            rules.plan_length = showdown.bind().plan_length();
        }
        // The nodes have checked them, and a client has no party.
        let _ = self
            .sim
            .borrow_mut()
            .apply(Command::from(Directive::SetRules(rules)));
    }

    /// Slows or restores time, as the state asks.
    pub fn match_time(&self) {
        let tactics = self.tactics();
        let is_planning = self.sim.borrow().party().is_planning && !self.screening.is_away();
        if is_planning && self.online.is_active() {
            let _ = self
                .sim
                .borrow_mut()
                .apply(Command::from(Directive::SetPlanning(false)));
            return self.match_time();
        }
        let wanted = is_planning
            .then(|| tactics.showdown.get().get::<FlankShowdown>())
            .flatten()
            .map(|node| node.bind().slowness());
        if tactics.slow.borrow().as_ref().map(|(_, speed)| *speed) != wanted {
            tactics
                .slow
                .replace(wanted.map(|speed| (SlowMotion::start(speed), speed)));
            emit(tactics.showdown.get(), "active_changed", || {
                [
                    FlankShowdownChange::of((wanted.is_some(), wanted.unwrap_or(1.0)), ())
                        .to_variant(),
                ]
            });
        }
    }

    /// The key of an actor's node, if it is in this simulation.
    pub fn key_of(self: &Rc<Self>, actor: &Gd<FlankActor>) -> Option<Key> {
        actor.simulated_in(self)?.key()
    }

    pub fn direct_party(
        self: &Rc<Self>,
        blamed: &Gd<impl Inherits<Object>>,
        directive: Directive,
    ) -> StringName {
        if let Err(problem) = self.settle() {
            report::error(blamed, problem);
            return INVALID.as_str().into();
        }
        if self.online.is_active()
            && matches!(directive, Directive::SetPlanning(true) | Directive::Plan(_))
        {
            return ONLINE.as_str().into();
        }
        let records =
            directive == Directive::Trigger && !self.sim.borrow().resolve_plan().ordered.is_empty();
        let outcome = self.sim.borrow_mut().apply(Command::from(directive));
        if records {
            self.tactics().footage.start(self);
        }
        self.match_time();
        self.deliver();
        answer(blamed, outcome)
    }

    fn build_order(
        self: &Rc<Self>,
        order: Option<&Gd<FlankOrder>>,
    ) -> Result<flank::tactics::Order, CommandError> {
        let order = order.ok_or_else(|| flank::Invalid::new("order", "null", "a FlankOrder"))?;
        Ok(order.bind().build(self)?)
    }

    pub fn check_order(
        self: &Rc<Self>,
        blamed: &Gd<impl Inherits<Object>>,
        order: Option<Gd<FlankOrder>>,
        is_planned: bool,
    ) -> StringName {
        self.flush_level();
        let outcome = self.build_order(order.as_ref()).and_then(|order| match () {
            () if self.sim.borrow().is_client() => Err(refusal::NOT_AUTHORITY.into()),
            () if is_planned && self.online.is_active() => Err(ONLINE.into()),
            () => self.sim.borrow_mut().check_order(&order, is_planned),
        });
        answer(blamed, outcome)
    }

    pub fn queue_order(
        self: &Rc<Self>,
        blamed: &Gd<impl Inherits<Object>>,
        object: Option<Gd<FlankOrder>>,
        is_planned: bool,
    ) -> StringName {
        if let Err(problem) = self.settle() {
            report::error(blamed, problem);
            return INVALID.as_str().into();
        }
        let queued = self
            .build_order(object.as_ref())
            .and_then(|order| match is_planned {
                true if self.online.is_active() => Err(ONLINE.into()),
                true => self.sim.borrow_mut().plan_order(order),
                false => self.sim.borrow_mut().queue_order(order),
            });
        if let (Ok(id), Some(object)) = (&queued, object) {
            object.bind().mark_queued(self, *id);
            self.tactics()
                .orders
                .borrow_mut()
                .insert(*id, object.clone());
            self.tactics()
                .orders
                .borrow()
                .values()
                .for_each(|other| other.bind().meet(&object.bind()));
        }
        answer(blamed, queued.map(drop))
    }

    /// The object of every queued order. Those that have none get one.
    pub fn order_table(self: &Rc<Self>) -> BTreeMap<OrderId, Gd<FlankOrder>> {
        let sim = self.sim.borrow();
        let mut table = self.tactics().orders.borrow_mut();
        let orders = sim
            .party()
            .orders
            .iter()
            .filter(|_| !self.screening.is_away());
        let new: Vec<_> = orders
            .filter(|queued| !table.contains_key(&queued.id))
            .collect();
        table.extend(
            new.iter()
                .map(|queued| (queued.id, FlankOrder::of(self, queued.id, &queued.order))),
        );
        for queued in new {
            for other in queued
                .order
                .after
                .iter()
                .map(|id| table.get(id).filter(|_| *id != queued.id))
            {
                table[&queued.id]
                    .clone()
                    .bind_mut()
                    .adopt_dependency(other.map(Gd::bind).as_deref());
            }
        }
        table.clone()
    }

    pub fn orders(self: &Rc<Self>, test: impl Fn(&QueuedOrder) -> bool) -> Array<Gd<FlankOrder>> {
        let table = self.order_table();
        let sim = self.sim.borrow();
        sim.party()
            .orders
            .iter()
            .filter(|queued| test(queued))
            .filter_map(|queued| table.get(&queued.id).cloned())
            .collect()
    }

    /// A state was loaded, so the orders that scripts hold are of another game.
    pub fn restart_tactics(self: &Rc<Self>) {
        let cancelled = Name::fixed(refusal::CANCELLED.as_str());
        self.tactics()
            .orders
            .take()
            .values()
            .for_each(|order| order.bind().mark_ended(Some(cancelled.clone())));
        self.tactics().footage.forget();
        self.order_table();
        self.match_time();
    }

    pub(super) fn tactics_signal(&self, report: &TacticsEvent) {
        let tactics = self.tactics();
        let party = self.tactics().party.get();
        let order_signal = |signal, order: Option<Gd<FlankOrder>>, reason: Option<&Name>| {
            if let Some(order) = order {
                let actor = order.bind().doer();
                emit(party, signal, || {
                    [FlankOrderEvent::of(
                        (Some(order), reason.map(Name::engine).unwrap_or_default()),
                        (actor,),
                    )
                    .to_variant()]
                });
            }
        };
        let incident = |signal, key: Option<&Key>, label: StringName, position: Vector3| {
            let player = self.sim.borrow().party().player().into();
            emit(party, signal, || {
                [FlankIncident::of(
                    (label, position, player, true),
                    (self.keyed_actor(key), Handle::default()),
                )
                .to_variant()]
            });
        };
        match report {
            TacticsEvent::OrderStarted(id) => {
                order_signal("order_started", tactics.known_order(*id), None)
            }
            TacticsEvent::OrderEnded(id, reason) => {
                let order = tactics.orders.borrow_mut().remove(id);
                order
                    .iter()
                    .for_each(|order| order.bind().mark_ended(reason.clone()));
                order_signal("order_ended", order, reason.as_ref());
            }
            TacticsEvent::VerbLanded(key, verb, place) => {
                incident("verb_landed", Some(key), verb.engine(), place.engine())
            }
            TacticsEvent::FocusChanged(key) => incident(
                "focus_changed",
                key.as_ref(),
                Default::default(),
                Vector3::ZERO,
            ),
            TacticsEvent::MissionFailed(key) => incident(
                "mission_failed",
                Some(key),
                Default::default(),
                Vector3::ZERO,
            ),
            TacticsEvent::ShowdownFinished => emit(tactics.showdown.get(), "finished", || []),
            _ => {}
        }
    }
}
