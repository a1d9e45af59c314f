//! Items of a game's own kinds, such as keycards: an actor counts them, drops them and takes them up again.

use easy_ext::ext;
use flank_core::{Invalid, Name, Refusal, limits};
use flank_sim::{Actor, ActorId, CommandError, Component, Kernel, Support, register};
use flank_world::check_point;
use flank_world::tuning::{Any, Rule};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{GearEventKind, GearState, pickups, refusal};

/// The most of one item that an actor has.
pub const MOST_ITEMS: u32 = 1_000_000;
/// The most heaps of items on the floor. One more is refused, since none may be lost.
pub(crate) const MOST_HEAPS: usize = 1024;

struct Counts;

impl Rule<Vec<(Name, u32)>> for Counts {
    fn check(&self, field: &str, counts: &Vec<(Name, u32)>) -> Result<(), Invalid> {
        limits::list(field, counts)?;
        limits::distinct(field, counts.iter().map(|(item, _)| item))?;
        counts.iter().try_for_each(|(item, count)| {
            item.validate(field)?;
            limits::range(item.as_str(), *count, 0..=MOST_ITEMS)
        })
    }
}

flank_world::tuning! {
    /// The items that an actor begins with. Any actor can carry items without this.
    ItemsDefinition {
        /// Each with its count.
        starting_items: Vec<(Name, u32)> = Vec::new(), Counts;
        /// Whether all that it has falls to the floor when it dies. If not, it has that in its next life.
        drops_on_death: bool = false, Any;
    }
}

/// The items that an actor has.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Items {
    /// `None` while they are those that it began with.
    counts: Option<Vec<(Name, u32)>>,
}

impl Component for Items {
    const NAME: &'static str = "items";
    const IS_PASSIVE: bool = true;
    const OUTLIVES_TUNING: bool = true;

    type Tuning = ItemsDefinition;
    type Visible = Self;

    /// A key that was lost with its bearer could make a mission impossible.
    fn respawn(&mut self) {}

    fn visible(&self) -> Self {
        self.clone()
    }

    fn mimic(&mut self, visible: Self) {
        *self = visible;
    }

    fn validate(&self) -> Result<(), Invalid> {
        self.counts
            .iter()
            .try_for_each(|counts| Counts.check("items", counts))
    }
}

register!(component Items);

/// The items that an actor carries.
#[ext(ItemQueries)]
pub impl Actor {
    /// Each with its count, in the order in which it got them.
    fn items(&self) -> &[(Name, u32)] {
        let own = self
            .component::<Items>()
            .and_then(|items| items.counts.as_ref());
        own.unwrap_or_else(|| {
            &self
                .definition()
                .tuning_or_default::<Items>()
                .starting_items
        })
    }

    /// How many it has of one.
    fn item_count(&self, item: impl Into<Name>) -> u32 {
        let item = item.into();
        let mut items = self.items().iter();
        items
            .find(|(other, _)| *other == item)
            .map_or(0, |(_, count)| *count)
    }
}

/// A heap of one item on the floor. It stays until it is taken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DroppedItem {
    /// What tells it from the others.
    pub id: u64,
    /// What it is.
    pub item: Name,
    /// How many there are.
    pub count: u32,
    /// Where it lies.
    pub position: Vec3,
    /// The floor that it rides.
    pub(crate) support: Option<Support>,
}

impl DroppedItem {
    pub(crate) fn check_stored(&self) -> Result<(), Invalid> {
        self.item.validate("item")?;
        self.support.iter().try_for_each(Support::check_stored)?;
        check_point("position", self.position)
    }
}

/// Whether an actor has room for so many more of an item.
pub(crate) fn check_room(actor: &Actor, item: &Name, count: u32) -> Result<(), Refusal> {
    let held = actor.item_count(item.clone());
    let has_place = held > 0 || actor.items().len() < limits::LIST;
    let fits = has_place && held.saturating_add(count) <= MOST_ITEMS;
    fits.then_some(()).ok_or(refusal::NO_ROOM)
}

/// Adds to an actor's count of an item, or takes from it. After a refusal nothing has changed.
pub(crate) fn change_count(
    sim: &mut Kernel,
    id: ActorId,
    item: &Name,
    by: i64,
) -> Result<(), Refusal> {
    let actor = sim.actors.get_mut(id).ok_or(refusal::NO_ACTOR)?;
    let count = i64::from(actor.item_count(item.clone())).saturating_add(by);
    let count = u32::try_from(count.min(u32::MAX.into())).map_err(|_| refusal::MISSING_ITEM)?;
    if by > 0 {
        check_room(actor, item, u32::try_from(by).unwrap_or(u32::MAX))?;
    }
    let mut counts = actor.items().to_vec();
    match counts.iter_mut().find(|(other, _)| other == item) {
        Some((_, held)) => *held = count,
        None => counts.push((item.clone(), count)),
    }
    counts.retain(|(_, count)| *count > 0);
    actor.component_mut::<Items>().counts = Some(counts);
    let event = GearEventKind::ItemsChanged.at(actor.position());
    sim.raise(event.by(sim.key_of(id)).named(item).of(count as f32));
    Ok(())
}

pub(crate) fn give(
    sim: &mut Kernel,
    id: ActorId,
    item: &Name,
    by: i64,
) -> Result<(), CommandError> {
    item.validate("item")?;
    Ok(change_count(sim, id, item, by)?)
}

/// The item of an index, if an actor could drop one of it.
pub(crate) fn plan_drop(sim: &Kernel, actor: &Actor, index: u8) -> Result<Name, Refusal> {
    let held = actor
        .items()
        .get(usize::from(index))
        .filter(|(_, count)| *count > 0);
    let (item, _) = held.ok_or(refusal::MISSING_ITEM)?;
    let has_room = sim.state::<GearState>().heaps.len() < MOST_HEAPS;
    has_room.then(|| item.clone()).ok_or(refusal::NO_ROOM)
}

pub(crate) fn drop_item(sim: &mut Kernel, id: ActorId, item: &Name, count: u32) {
    let Some(actor) = sim
        .actor(id)
        .filter(|_| sim.state::<GearState>().heaps.len() < MOST_HEAPS)
    else {
        return;
    };
    let (position, support) = pickups::drop_place(sim, actor);
    // A client waits for the server's heap, whose id it cannot know.
    if change_count(sim, id, item, -i64::from(count)).is_err() || sim.is_client {
        return;
    }
    let state = sim.state_mut::<GearState>();
    state.shared.count = state.shared.count.wrapping_add(1);
    state.heaps.push(DroppedItem {
        id: state.shared.count,
        item: item.clone(),
        count,
        position,
        support,
    });
}

pub(crate) fn drop_on_death(sim: &mut Kernel, id: ActorId) {
    let drops = |actor: &&Actor| {
        actor
            .definition()
            .tuning::<Items>()
            .is_some_and(|it| it.drops_on_death)
    };
    let items = sim
        .actor(id)
        .filter(drops)
        .map(|actor| actor.items().to_vec());
    for (item, count) in items.into_iter().flatten().filter(|(_, count)| *count > 0) {
        drop_item(sim, id, &item, count);
    }
}

/// Gives every actor the items that it began with.
pub(crate) fn reset(sim: &mut Kernel) {
    sim.actors.for_each(|_, _, actor| {
        if actor.component::<Items>().is_some() {
            actor.component_mut::<Items>().counts = None;
        }
    });
}
