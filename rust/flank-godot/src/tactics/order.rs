//! An order, as scripts hold it.

use crate::context::{FlankContext, InHook};
use std::cell::RefCell;
use std::rc::{Rc, Weak};

use flank::prelude::*;
use flank::tactics::{Directive, Order, OrderId, OrderKind, Phase};
use flank::{Invalid, Name, Refusal, Validate, refusal};
use godot::prelude::*;

use crate::bridge::Bridge;
use crate::class::Tuned;
use crate::convert::{Property, ToEngine};
use crate::events::Handle;
use crate::nodes::FlankActor;
use crate::report::Report;

const BUILT_IN: [OrderKind; 5] = [
    OrderKind::Move,
    OrderKind::Attack,
    OrderKind::Item,
    OrderKind::Distraction,
    OrderKind::Takedown,
];

impl Property<i64> for OrderKind {
    fn show(&self) -> i64 {
        match self {
            Self::Custom(number) => BUILT_IN.len() as i64 + i64::from(*number),
            _ => BUILT_IN.iter().position(|kind| kind == self).unwrap_or(0) as i64,
        }
    }

    fn read(field: &str, value: i64) -> Result<Self, Invalid> {
        let at = usize::try_from(value).ok().filter(|at| *at <= 1000);
        let at = at.ok_or_else(|| Invalid::new(field, value, "from 0 to 1000"))?;
        Ok(BUILT_IN
            .get(at)
            .copied()
            .unwrap_or_else(|| Self::Custom((at - BUILT_IN.len()) as u32)))
    }
}

/// What has become of an order. Those that wait for it share this and not the order, so a cycle holds nothing alive.
#[derive(Clone, Default)]
enum Fate {
    #[default]
    New,
    Queued(Weak<Bridge>, OrderId),
    Ended(Option<Name>),
}

flank_class! {
    /// Something for a specialist to do. Fill it in, and give it to [method FlankParty.queue] or [method FlankShowdown.queue].
    ///
    /// Once it is queued, only its dependencies can change. One that has ended can be queued again.
    class FlankOrder: RefCounted {
        #[init(val = Order::new("".into(), OrderKind::Move))]
        rules: Order,
        doer: Handle,
        aim: Handle,
        fate: Rc<RefCell<Fate>>,
        needs: Vec<Rc<RefCell<Fate>>>,
    }
    tuning {
        /// Who carries it out.
        actor: Option<Gd<FlankActor>> => doer;
        /// What sort it is, such as [constant KIND_ATTACK].
        kind: i64 => rules.kind;
        /// Which of that sort. Each kind says what it takes.
        verb: StringName => rules.verb;
        /// Whom it is aimed at.
        target: Option<Gd<FlankActor>> => aim;
        /// Where it is aimed, when it has no target.
        position: Vector3 => rules.position;
        /// It lasts at least this long, which holds up the orders that wait for it.
        duration_seconds: f32 => rules.seconds;
    }
    readings {
        /// How far it has got, such as [constant STATUS_RUNNING].
        status: i64 => |this| this.bind().outcome().0;
        /// Why it was blocked, failed or was cancelled. Otherwise it is empty.
        reason: StringName => |this| this.bind().outcome().1.as_ref().map(Name::engine).unwrap_or_default();
    }
    constants {
        /// Goes to the position or the target. The verb is `run`, which is the default, `walk` or `sneak`.
        KIND_MOVE = 0;
        /// Shoots the target until it falls, or fires once at the position.
        KIND_ATTACK = 1;
        /// Uses the gadget or the verb of that name, or `drag`, `drop`, `hide`, `disguise` or `door`.
        KIND_ITEM = 2;
        /// Uses the verb of that name.
        KIND_DISTRACTION = 3;
        /// Walks up to the target, and does the takedown of that name, or else the quickest.
        KIND_TAKEDOWN = 4;
        /// A game's own kinds are this and the numbers above it. With no verb, it uses the [FlankVerb] that has this `order_kind`.
        KIND_CUSTOM = 5;
        /// It has not been queued.
        STATUS_NEW = 0;
        /// It waits for a Showdown's trigger.
        STATUS_PLANNED = 1;
        /// It waits for its turn.
        STATUS_WAITING = 2;
        /// Its specialist is at it.
        STATUS_RUNNING = 3;
        /// It was carried out.
        STATUS_DONE = 4;
        /// It has ended for a [member reason].
        STATUS_FAILED = 5;
    }
}

#[flank_api(secondary)]
impl FlankOrder {
    /// Makes it wait until another order is done, and fail if that fails. The other can be queued after it, until the
    /// trigger or else the next tick.
    #[func(gd_self)]
    fn add_dependency(mut this: Gd<Self>, order: Option<Gd<FlankOrder>>) {
        let Some(order) = order
            .ok_or("add_dependency needs a FlankOrder, and got null")
            .or_report(&this)
        else {
            return;
        };
        let fate = order.bind().fate.clone();
        if !this.bind().waits_for(&fate) {
            this.bind_mut().needs.push(fate);
            this.bind().pass_on_dependencies();
        }
    }

    /// Makes it wait for no other order.
    #[func]
    fn clear_dependencies(&mut self) {
        self.needs.clear();
        self.pass_on_dependencies();
    }

    /// The queued orders that it waits for.
    #[func]
    fn get_dependencies(&self) -> Array<Gd<FlankOrder>> {
        let queued = |fate: &Rc<RefCell<Fate>>| match &*fate.borrow() {
            Fate::Queued(bridge, id) => bridge.upgrade()?.tactics().known_order(*id),
            _ => None,
        };
        self.needs.iter().filter_map(queued).collect()
    }

    /// Takes it back, if it is queued. Its specialist stops.
    #[func(gd_self)]
    fn cancel(this: Gd<Self>) {
        let place = this.bind().place();
        place.map(|(bridge, id)| bridge.direct_party(&this, Directive::Cancel(id)));
    }
}

impl FlankOrder {
    /// Stands for an order that was loaded, or queued from Rust.
    pub fn of(bridge: &Rc<Bridge>, id: OrderId, order: &Order) -> Gd<Self> {
        let mut made = Self::new_gd();
        let mut this = made.bind_mut();
        (this.doer, this.aim, this.rules) = (
            bridge.keyed_actor(Some(&order.actor)),
            bridge.keyed_actor(order.target.as_ref()),
            order.clone(),
        );
        this.mark_queued(bridge, id);
        drop(this);
        made
    }

    /// Notes a dependency that the simulation has already.
    pub fn adopt_dependency(&mut self, other: Option<&Self>) {
        self.needs
            .push(other.map(|other| other.fate.clone()).unwrap_or_default());
    }

    pub fn doer(&self) -> Handle {
        self.doer
    }

    fn place(&self) -> Option<(Rc<Bridge>, OrderId)> {
        match &*self.fate.borrow() {
            Fate::Queued(bridge, id) => Some((bridge.upgrade()?, *id)),
            _ => None,
        }
    }

    fn outcome(&self) -> (i64, Option<Name>) {
        let phase = self.place().map(|(bridge, id)| {
            bridge
                .sim
                .borrow()
                .party()
                .order(id)
                .map(|queued| queued.phase)
        });
        match (&*self.fate.borrow(), phase) {
            (Fate::New, _) => (Self::STATUS_NEW, None),
            (Fate::Ended(None), _) => (Self::STATUS_DONE, None),
            (Fate::Ended(reason), _) => (Self::STATUS_FAILED, reason.clone()),
            (_, None) => (
                Self::STATUS_FAILED,
                Some(Name::fixed(refusal::CANCELLED.as_str())),
            ),
            (_, Some(Some(Phase::Planned))) => (Self::STATUS_PLANNED, None),
            (_, Some(Some(Phase::Waiting))) => (Self::STATUS_WAITING, None),
            _ => (Self::STATUS_RUNNING, None),
        }
    }

    /// The order for a bridge's simulation.
    pub fn build(&self, bridge: &Rc<Bridge>) -> Result<Order, Refusal> {
        if self.place().is_some() {
            return Err(Refusal::new("already-queued"));
        }
        let key = |actor: Handle| bridge.key_of(&actor.get()?);
        let mut order = self.rules.clone();
        order.actor = key(self.doer).ok_or(refusal::NO_ACTOR)?;
        order.target = self
            .aim
            .id()
            .map(|_| key(self.aim).ok_or(refusal::NO_TARGET))
            .transpose()?;
        order.after = self.dependencies(bridge);
        Ok(order)
    }

    /// One that is not queued here gets the id that no order has.
    fn dependencies(&self, bridge: &Rc<Bridge>) -> Vec<OrderId> {
        let id = |fate: &Rc<RefCell<Fate>>| match &*fate.borrow() {
            Fate::Ended(None) => None,
            Fate::Queued(home, id) if std::ptr::eq(home.as_ptr(), &**bridge) => Some(*id),
            _ => Some(OrderId::default()),
        };
        self.needs.iter().filter_map(id).collect()
    }

    fn waits_for(&self, fate: &Rc<RefCell<Fate>>) -> bool {
        self.needs.iter().any(|other| Rc::ptr_eq(other, fate))
    }

    /// Tells the simulation about another order that has just been queued, if this one waits for it.
    pub fn meet(&self, other: &Self) {
        if self.waits_for(&other.fate) {
            self.pass_on_dependencies();
        }
    }

    fn pass_on_dependencies(&self) {
        if let Some((bridge, id)) = self.place() {
            let command =
                flank::Command::from(Directive::SetDependencies(id, self.dependencies(&bridge)));
            // One that has begun has nothing left to wait for.
            let outcome = bridge.sim.borrow_mut().apply(command);
            if let Err(flank::CommandError::Invalid(invalid)) = outcome {
                crate::report::error(&self.to_gd(), invalid);
            }
        }
    }

    pub fn mark_queued(&self, bridge: &Rc<Bridge>, id: OrderId) {
        self.fate.replace(Fate::Queued(Rc::downgrade(bridge), id));
    }

    pub fn mark_ended(&self, reason: Option<Name>) {
        self.fate.replace(Fate::Ended(reason));
    }
}

impl Tuned for FlankOrder {
    fn check(&self) -> Result<(), Invalid> {
        if self.place().is_some() {
            return Err(Invalid::new(
                "the order",
                "queued",
                "new or ended, to be changed",
            ));
        }
        let mut order = self.rules.clone();
        order.actor = "actor".into();
        order.validate()
    }

    fn retuned(&mut self) {}
}

#[flank_api(secondary)]
impl FlankContext {
    /// The target of the order that it is carrying out, or null.
    #[func(gd_self)]
    fn get_order_target(this: Gd<Self>) -> Option<Gd<FlankContext>> {
        let simulated = this.simulated()?;
        let sim = simulated.bridge.sim.borrow();
        Some(
            this.visit()?
                .context(sim.actor_id(sim.running_order(simulated.id)?.target.as_ref()?)?),
        )
    }
}
