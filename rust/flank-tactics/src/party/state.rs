//! The party: who is in it, whose turn it is, and what they were told.

use flank_core::limits::{self, push_bounded};
use flank_core::{Checked, Invalid, Key, Name, Refusal, Validate};
use flank_world::check_point;
use serde::{Deserialize, Serialize};

use crate::party::{Lure, Order, OrderId, Phase, QueuedOrder, Verb};
use crate::refusal;

/// The most orders that can be queued at once, whatever the rules.
pub const ORDERS: usize = 64;

flank_world::tuning! {
    /// The limits of a party.
    PartyRules {
        /// The most members.
        max_members: u32 = 6, 1..=64;
        /// The most orders of one specialist.
        queue_length: u32 = 2, 1..=64;
        /// The most orders of a Showdown.
        plan_length: u32 = 4, 1..=64;
    }
}

/// A specialist of the party.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Member {
    /// The actor.
    pub key: Key,
    /// The hot-seat player who leads them.
    pub player: u32,
}

/// How often someone has used a verb, and when it is ready again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Usage {
    actor: Key,
    verb: Name,
    count: u32,
    ready: u64,
}

/// The state of squad tactics.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Party {
    /// Its limits.
    pub rules: PartyRules,
    /// In the order in which they joined.
    pub members: Vec<Member>,
    /// The member in focus. It is their player's turn.
    pub focus: Option<Key>,
    /// The member whose loss failed the mission.
    pub lost: Option<Key>,
    /// In the order in which they were queued.
    #[serde(rename = "errands")]
    pub orders: Vec<QueuedOrder>,
    /// Whether a Showdown is being planned.
    pub is_planning: bool,
    /// Whether the orders of a Showdown are being carried out.
    pub is_firing: bool,
    /// What verbs have left in the level.
    pub lures: Vec<Lure>,
    usages: Vec<Usage>,
    queued: u64,
}

impl Party {
    /// A member, by key.
    pub fn member(&self, key: &Key) -> Option<&Member> {
        self.members.iter().find(|member| member.key == *key)
    }

    /// The hot-seat player whose turn it is.
    pub fn player(&self) -> u32 {
        self.focus
            .as_ref()
            .and_then(|key| self.member(key))
            .map_or(0, |member| member.player)
    }

    /// Adds a member, or gives one to another player.
    #[doc(hidden)]
    pub fn join(&mut self, key: Key, player: u32) -> Result<(), Refusal> {
        match self.members.iter().position(|member| member.key == key) {
            Some(at) => self.members[at].player = player,
            None if self.members.len() >= self.rules.max_members as usize => {
                return Err(refusal::PARTY_FULL);
            }
            None => self.members.push(Member { key, player }),
        }
        Ok(())
    }

    /// Whether the player whose turn it is leads someone. Without members, anyone can be led.
    #[doc(hidden)]
    pub fn check_command(&self, key: &Key) -> Result<(), Refusal> {
        match self.member(key) {
            _ if self.lost.is_some() => Err(refusal::MISSION_FAILED),
            None if !self.members.is_empty() => Err(refusal::NOT_MEMBER),
            Some(member) if member.player != self.player() => Err(refusal::NOT_YOUR_TURN),
            _ => Ok(()),
        }
    }

    /// The first member of the player whose turn is next.
    #[doc(hidden)]
    pub fn next_in_turn(&self) -> Option<&Key> {
        let turn = self.player();
        let next = self
            .members
            .iter()
            .min_by_key(|member| (member.player <= turn, member.player));
        next.map(|member| &member.key)
    }

    /// Someone's orders, in order.
    pub fn orders_of<'a>(
        &'a self,
        key: &'a Key,
    ) -> impl DoubleEndedIterator<Item = &'a QueuedOrder> {
        self.orders
            .iter()
            .filter(move |queued| queued.order.actor == *key)
    }

    /// An order that is queued.
    pub fn order(&self, id: OrderId) -> Option<&QueuedOrder> {
        self.orders.iter().find(|queued| queued.id == id)
    }

    /// Whether someone's queue, and the plan, have room for one more.
    #[doc(hidden)]
    pub fn check_room(&self, key: &Key, is_planned: bool) -> Result<(), Refusal> {
        let planned = self
            .orders
            .iter()
            .filter(|queued| queued.phase == Phase::Planned);
        if is_planned && planned.count() >= self.rules.plan_length as usize {
            Err(refusal::PLAN_FULL)
        } else if self.orders_of(key).count() >= self.rules.queue_length as usize
            || self.orders.len() >= ORDERS
        {
            Err(refusal::QUEUE_FULL)
        } else {
            Ok(())
        }
    }

    /// The id that the next order will get.
    #[doc(hidden)]
    pub fn next_id(&self) -> OrderId {
        OrderId(self.queued.wrapping_add(1))
    }

    /// Queues an order. One that is to run now goes before those that wait for a trigger.
    #[doc(hidden)]
    pub fn push(&mut self, order: Order, phase: Phase) {
        let is_showdown = phase == Phase::Planned;
        let first_planned = self
            .orders
            .iter()
            .position(|queued| queued.phase == Phase::Planned);
        let queued = QueuedOrder {
            id: self.next_id(),
            order,
            phase,
            is_showdown,
            since: 0,
            walker: Default::default(),
        };
        self.queued = queued.id.0;
        self.orders.insert(
            first_planned
                .filter(|_| !is_showdown)
                .unwrap_or(self.orders.len()),
            queued,
        );
    }

    fn usage(&self, actor: &Key, verb: &Verb) -> Option<usize> {
        self.usages
            .iter()
            .position(|usage| usage.actor == *actor && usage.verb == verb.name)
    }

    /// The uses that someone has left of a verb, unless it has no limit, and the tick at which it is ready.
    pub fn stock(&self, actor: &Key, verb: &Verb) -> (Option<u32>, u64) {
        let (count, ready) = self
            .usage(actor, verb)
            .map_or((0, 0), |at| (self.usages[at].count, self.usages[at].ready));
        (
            (verb.charges > 0).then(|| verb.charges.saturating_sub(count)),
            ready,
        )
    }

    /// Counts a use of a verb.
    #[doc(hidden)]
    pub fn spend(&mut self, actor: &Key, verb: &Checked<Verb>, ready: u64) {
        let count = self
            .usage(actor, verb)
            .map_or(0, |at| self.usages.remove(at).count);
        push_bounded(
            &mut self.usages,
            Usage {
                actor: actor.clone(),
                verb: verb.name.clone(),
                count: count.saturating_add(1),
                ready,
            },
        );
    }

    /// Checks a party that came from a file.
    #[doc(hidden)]
    pub fn check_stored(&self) -> Result<(), Invalid> {
        self.rules.validate()?;
        limits::list("members", &self.members)?;
        limits::count("the number of orders", self.orders.len(), 0..=ORDERS)?;
        limits::count("the number of lures", self.lures.len(), 0..=4096)?;
        for queued in &self.orders {
            queued.order.validate()?;
            queued.walker.check_stored()?;
        }
        let mut places = self
            .lures
            .iter()
            .flat_map(|lure| [lure.from, lure.position]);
        places.try_for_each(|place| check_point("the place of a lure", place))
    }
}
