//! What comes of a plan, as scripts read it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use flank::tactics::{OrderId, Outcome, Preview, Trail};
use flank::{Key, Name};
use godot::prelude::*;

use super::FlankOrder;
use super::events::{FlankFall, FlankNotice};
use crate::bridge::Bridge;
use crate::convert::{Property, ToEngine};
use crate::events::Handle;
use crate::nodes::FlankActor;
use crate::report::Report;

flank_class! {
    /// What comes of a plan, from [method FlankShowdown.preview]. It looks 2 s past the last order, and 30 s at most.
    ///
    /// [member ordered] and [member blocked] are known at once. The rest grows as it is played. Hooks run on the copy, and no signal does.
    class FlankPreview: RefCounted {
        bridge: Weak<Bridge>,
        copy: Option<Rc<RefCell<Preview>>>,
        orders: BTreeMap<OrderId, Gd<FlankOrder>>,
    }
    readings {
        /// The orders that the trigger runs, each after those that it waits for.
        ordered: Array<Gd<FlankOrder>> => |this| this.bind().read(|outcome| this.bind().list(outcome.resolution.ordered.iter()));
        /// The orders that the trigger blocks. [method get_reason] says why.
        blocked: Array<Gd<FlankOrder>> => |this| this.bind().read(|outcome| this.bind().list(outcome.resolution.blocked.iter().map(|(id, _)| id)));
        /// The orders that run, and then fail. [method get_reason] says why.
        failed: Array<Gd<FlankOrder>> => |this| this.bind().read(|outcome| this.bind().list(outcome.failed.iter().map(|(id, _)| id)));
        /// Who dies or is knocked out, in order.
        falls: Array<Gd<FlankFall>> => |this| this.bind().read(|outcome| outcome.falls.iter().map(|fall| this.bind().fall(fall)).collect());
        /// Which watcher notices what, in order.
        notices: Array<Gd<FlankNotice>> => |this| this.bind().read(|outcome| outcome.notices.iter().map(|notice| this.bind().notice(notice)).collect());
        /// The actors who move, for [method get_trail].
        walkers: Array<Gd<FlankActor>> =>
            |this| this.bind().read(|outcome| outcome.trails.iter().filter_map(|trail| this.bind().actor(Some(&trail.actor)).get::<FlankActor>()).collect());
        /// How long after the trigger an alarm goes on, or -1.
        alarm_seconds: f32 => |this| this.bind().read(|outcome| outcome.alarm_seconds).unwrap_or(-1.0);
        /// How long after the trigger the last order ends, or -1.
        finish_seconds: f32 => |this| this.bind().read(|outcome| outcome.finish_seconds).unwrap_or(-1.0);
        /// How much has been played.
        seconds: f32 => |this| this.bind().read(|outcome| outcome.seconds);
        /// Whether all of it has been played.
        is_finished: bool => |this| this.bind().is_over();
        /// False when the level has bodies or actors that Godot moves. The copy holds those still, so the game may differ.
        is_exact: bool => |this| this.bind().read(|outcome| outcome.is_exact);
    }
}

#[flank_api(secondary)]
impl FlankPreview {
    /// Plays some more ticks.
    #[func(gd_self)]
    fn advance(this: Gd<Self>, ticks: i64) {
        <u32 as Property<i64>>::read("ticks", ticks)
            .or_report(&this)
            .inspect(|ticks| Self::play(this, *ticks));
    }

    /// Why an order is blocked or fails, or an empty name.
    #[func]
    fn get_reason(&self, order: Option<Gd<FlankOrder>>) -> StringName {
        let is_it = |id| order.is_some() && self.orders.get(&id) == order.as_ref();
        self.read(|outcome| {
            let blocked = outcome
                .resolution
                .blocked
                .iter()
                .map(|(id, reason)| (*id, Name::fixed(reason.as_str())));
            let reasons: Vec<_> = blocked.chain(outcome.failed.iter().cloned()).collect();
            reasons
                .into_iter()
                .find(|(id, _)| is_it(*id))
                .map(|(_, reason)| reason.engine())
                .unwrap_or_default()
        })
    }

    /// Where an actor's feet go. It is empty for one who stays.
    #[func]
    fn get_trail(&self, actor: Option<Gd<FlankActor>>) -> PackedVector3Array {
        self.trail(actor, |trail| {
            trail.points.iter().map(|(feet, _)| feet.engine()).collect()
        })
    }

    /// How long after the trigger the actor is at each point of [method get_trail].
    #[func]
    fn get_trail_seconds(&self, actor: Option<Gd<FlankActor>>) -> PackedFloat32Array {
        self.trail(actor, |trail| {
            trail.points.iter().map(|(_, seconds)| *seconds).collect()
        })
    }
}

impl FlankPreview {
    pub fn of(bridge: &Rc<Bridge>) -> Gd<Self> {
        let orders = bridge.order_table();
        let mut made = Self::new_gd();
        let mut this = made.bind_mut();
        (this.bridge, this.orders, this.copy) = (
            Rc::downgrade(bridge),
            orders,
            Some(Rc::new(RefCell::new(bridge.sim.borrow().preview()))),
        );
        drop(this);
        made
    }

    pub fn play(this: Gd<Self>, ticks: u32) {
        let bridge = this.bind().bridge.upgrade();
        let copy = this.bind().copy.clone();
        let Some((bridge, copy)) = bridge.zip(copy) else {
            return;
        };
        let copy = copy
            .try_borrow_mut()
            .ok()
            .filter(|_| !bridge.sim.borrow().is_mid_tick());
        if let Some(mut copy) = copy.ok_or("a hook cannot play a preview").or_report(&this) {
            copy.play_with(ticks, |sim| bridge.rehearse(sim));
        }
    }

    /// One whose level is gone is over too.
    fn is_over(&self) -> bool {
        self.bridge.strong_count() == 0
            || self
                .copy
                .as_ref()
                .is_none_or(|copy| copy.try_borrow().is_ok_and(|copy| copy.is_finished()))
    }

    fn read<R: Default>(&self, read: impl FnOnce(&Outcome) -> R) -> R {
        self.copy
            .as_ref()
            .and_then(|copy| copy.try_borrow().ok())
            .map(|copy| read(copy.outcome()))
            .unwrap_or_default()
    }

    fn list<'a>(&self, ids: impl Iterator<Item = &'a OrderId>) -> Array<Gd<FlankOrder>> {
        ids.filter_map(|id| self.orders.get(id).cloned()).collect()
    }

    fn actor(&self, key: Option<&Key>) -> Handle {
        self.bridge
            .upgrade()
            .map(|bridge| bridge.keyed_actor(key))
            .unwrap_or_default()
    }

    fn trail<R: Default>(
        &self,
        actor: Option<Gd<FlankActor>>,
        read: impl FnOnce(&Trail) -> R,
    ) -> R {
        let is_theirs = |trail: &&Trail| {
            actor.is_some() && self.actor(Some(&trail.actor)) == Handle::of(actor.as_ref())
        };
        self.read(|outcome| {
            outcome
                .trails
                .iter()
                .find(is_theirs)
                .map(read)
                .unwrap_or_default()
        })
    }

    fn fall(&self, fall: &flank::tactics::Fall) -> Gd<FlankFall> {
        FlankFall::of(
            (fall.is_dead, fall.position.engine(), fall.seconds),
            (self.actor(Some(&fall.actor)), self.actor(fall.by.as_ref())),
        )
    }

    fn notice(&self, notice: &flank::tactics::Notice) -> Gd<FlankNotice> {
        FlankNotice::of(
            (
                notice.label.engine(),
                notice.awareness.show(),
                notice.eyes.engine(),
                notice.position.engine(),
                notice.seconds,
            ),
            (
                self.actor(Some(&notice.watcher)),
                self.actor(notice.subject.as_ref()),
            ),
        )
    }
}
