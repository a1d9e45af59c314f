//! The components of one actor: their tuning in its definition, and their state in the actor.

use std::any::{Any, TypeId};

use flank_combat::Damage;
use flank_core::envelope::{self, FileError};
use flank_core::{Invalid, Name, Value, limits};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::component_types::{ComponentType, REGISTRY, ShortName, StateData, TuningData};
use super::{Actor, ActorDefinition, ActorId};
use crate::registry::{self, Named, Reading, Source};
use crate::{Act, Component, Event, Guarding, Movement, Status, Turn, TurnWorld};

/// The tuning or the state of one component.
pub(super) struct Slot<D: ?Sized> {
    /// That of `kind`, kept here so that a search follows no pointer.
    id: TypeId,
    kind: &'static ComponentType,
    value: Box<D>,
}

pub(super) type AnyTuning = Slot<dyn TuningData>;
pub(super) type AnyState = Slot<dyn StateData>;

impl<D: ?Sized> Slot<D> {
    fn holding(kind: &'static ComponentType, value: Box<D>) -> Self {
        let id = kind.id;
        Self { id, kind, value }
    }
}

impl AnyTuning {
    pub fn new<C: Component>(tuning: C::Tuning) -> Self {
        Self::holding(ComponentType::get::<C>(), Box::new(tuning))
    }

    #[inline]
    pub fn get<C: Component>(&self) -> Option<&C::Tuning> {
        let value = (self.id == TypeId::of::<C>()).then_some(&*self.value)?;
        (value as &dyn Any).downcast_ref()
    }
}

impl AnyState {
    pub fn new<C: Component>(state: C) -> Self {
        Self::holding(ComponentType::get::<C>(), Box::new(state))
    }
}

impl Clone for AnyTuning {
    fn clone(&self) -> Self {
        Self::holding(self.kind, self.value.copy())
    }
}

impl Clone for AnyState {
    fn clone(&self) -> Self {
        Self::holding(self.kind, self.value.copy())
    }

    fn clone_from(&mut self, source: &Self) {
        if self.id == source.id {
            self.value.copy_from(&*source.value as &dyn Any);
        } else {
            *self = source.clone();
        }
    }
}

impl PartialEq for AnyTuning {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.value.equals(&*other.value as &dyn Any)
    }
}

impl<D: ?Sized + std::fmt::Debug> std::fmt::Debug for Slot<D> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}: ", self.kind.name).and(self.value.fmt(formatter))
    }
}

struct Fields<'a, D: ?Sized>(&'a D);

impl<D: ?Sized + erased_serde::Serialize> Serialize for Fields<'_, D> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        erased_serde::serialize(self.0, to)
    }
}

impl<D: ?Sized + erased_serde::Serialize> Serialize for Slot<D> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        (self.kind.name, (self.kind.version, Fields(&*self.value))).serialize(to)
    }
}

impl Named for AnyTuning {
    const WHAT: &'static str = "component";

    fn reader(name: &str) -> Option<fn(Source) -> Reading<Self>> {
        Some(REGISTRY.named(name)?.read_tuning)
    }
}

impl Named for AnyState {
    const WHAT: &'static str = "component";

    fn reader(name: &str) -> Option<fn(Source) -> Reading<Self>> {
        Some(REGISTRY.named(name)?.read_state)
    }
}

impl<'de, D: ?Sized> Deserialize<'de> for Slot<D>
where
    Self: Named,
{
    fn deserialize<F: Deserializer<'de>>(from: F) -> Result<Self, F::Error> {
        registry::deserialize(from)
    }
}

#[inline]
fn find<C: Component, D: ?Sized>(slots: &[Slot<D>]) -> Option<usize> {
    slots.iter().position(|slot| slot.id == TypeId::of::<C>())
}

/// Adds a slot in the order of the names. Returns its place.
fn insert<D: ?Sized>(slots: &mut Vec<Slot<D>>, slot: Slot<D>) -> usize {
    slots.retain(|other| other.id != slot.id);
    let place = slots.partition_point(|other| other.kind.name < slot.kind.name);
    slots.insert(place, slot);
    place
}

fn check_order<D: ?Sized>(slots: &[Slot<D>]) -> Result<(), Invalid> {
    limits::list("components", slots)?;
    if slots.is_sorted_by(|a, b| a.kind.name < b.kind.name) {
        return Ok(());
    }
    Err(Invalid::new("the components", "out of order", "in order"))
}

/// The tuning of an actor's components.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Tunings {
    slots: Vec<AnyTuning>,
    /// A component that a preset has asked for, and that the program was built without.
    #[serde(skip)]
    missing: Option<&'static str>,
}

impl Tunings {
    pub fn check(&self) -> Result<(), Invalid> {
        if let Some(name) = self.missing {
            let expected = "one that this build has. Turn on its Cargo feature";
            return Err(Invalid::new("a component", name, expected));
        }
        if !self.slots.is_empty() {
            REGISTRY.check()?;
        }
        check_order(&self.slots)?;
        self.slots.iter().try_for_each(|slot| {
            let outcome = slot.value.check();
            outcome.map_err(|error| error.within(slot.kind.name))?;
            (slot.kind.check_tuning)(slot)
        })
    }

    /// The tuning of the component of this name, which is added with its defaults if need be.
    pub fn named(&mut self, name: &'static str) -> Option<&mut dyn Any> {
        let Some(kind) = REGISTRY.named(name) else {
            self.missing = Some(name);
            return None;
        };
        let place = self.slots.iter().position(|slot| slot.id == kind.id);
        let place = place.unwrap_or_else(|| insert(&mut self.slots, (kind.default_tuning)()));
        Some(&mut *self.slots[place].value)
    }
}

impl ActorDefinition {
    /// Adds a component, or replaces its tuning.
    #[must_use]
    pub fn with<C: Component>(mut self, tuning: C::Tuning) -> Self {
        self.set::<C>(Some(tuning));
        self
    }

    /// Adds a component, replaces its tuning, or with `None` takes it away. Its inputs come and go with it.
    pub fn set<C: Component>(&mut self, tuning: Option<C::Tuning>) {
        let inputs = C::inputs();
        let fields = &mut self.intent_fields;
        let slots = &mut self.components.slots;
        let Some(tuning) = tuning else {
            if let Some(place) = find::<C, _>(slots) {
                slots.remove(place);
                let needed: Vec<_> = slots.iter().flat_map(|slot| (slot.kind.inputs)()).collect();
                let lists = |list: &[(Name, Value)], name: &Name| {
                    list.iter().any(|(input, _)| input == name)
                };
                fields.retain(|(name, _)| !lists(&inputs, name) || lists(&needed, name));
            }
            return;
        };
        insert(slots, AnyTuning::new::<C>(tuning));
        for (name, initial) in inputs {
            if fields.iter().all(|(other, _)| *other != name) {
                fields.push((name, initial));
            }
        }
    }

    /// Whether it has a component.
    #[inline]
    pub fn has<C: Component>(&self) -> bool {
        find::<C, _>(&self.components.slots).is_some()
    }

    /// The tuning of a component, if it has that.
    #[inline]
    pub fn tuning<C: Component>(&self) -> Option<&C::Tuning> {
        self.components.slots.iter().find_map(AnyTuning::get::<C>)
    }

    /// The tuning of a component, to change it. The component is added with its defaults if need be.
    pub fn tuning_mut<C: Component>(&mut self) -> &mut C::Tuning {
        if !self.has::<C>() {
            self.set::<C>(Some(C::Tuning::default()));
        }
        let slots = &mut self.components.slots;
        find::<C, _>(slots)
            .and_then(|place| (&mut *slots[place].value as &mut dyn Any).downcast_mut())
            .expect("the component was just added, with tuning of this type")
    }

    /// The tuning of a component, or the default if it has none.
    #[inline]
    pub fn tuning_or_default<C: Component>(&self) -> &C::Tuning {
        let own = self.tuning::<C>();
        own.unwrap_or_else(|| REGISTRY.default_tuning::<C>())
    }
}

/// The state of an actor's components.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct States {
    slots: Vec<AnyState>,
    /// What they do to the actor. It is `None` from a change until the actor's next turn.
    #[serde(skip)]
    status: Option<Status>,
}

impl Clone for States {
    fn clone(&self) -> Self {
        Self {
            slots: self.slots.clone(),
            status: self.status,
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.slots.clone_from(&source.slots);
        self.status = source.status;
    }
}

impl States {
    #[inline]
    fn get_or_add<C: Component>(&mut self) -> &mut C {
        if !C::IS_PASSIVE {
            self.status = None;
        }
        let place = find::<C, _>(&self.slots).unwrap_or_else(|| self.add::<C>());
        (&mut *self.slots[place].value as &mut dyn Any)
            .downcast_mut()
            .expect("a slot has the type of its id")
    }

    #[cold]
    #[inline(never)]
    fn add<C: Component>(&mut self) -> usize {
        insert(&mut self.slots, AnyState::new(C::default()))
    }

    /// Fits the states to a change of tuning.
    pub fn retune(&mut self, old: &Tunings, new: &Tunings) {
        let has = |tunings: &Tunings, id| tunings.slots.iter().any(|slot| slot.id == id);
        self.slots
            .retain(|slot| slot.kind.outlives_tuning || has(new, slot.id) || !has(old, slot.id));
        self.add_missing(new);
    }

    /// Gives each component that has tuning its state.
    pub fn add_missing(&mut self, tunings: &Tunings) {
        for tuning in &tunings.slots {
            if self.slots.iter().all(|slot| slot.id != tuning.id) {
                insert(&mut self.slots, (tuning.kind.default_state)());
            }
        }
        self.status = None;
    }

    pub fn respawn(&mut self) {
        self.slots
            .iter_mut()
            .for_each(|slot| slot.value.begin_life());
        self.status = None;
    }

    pub fn check(&self) -> Result<(), Invalid> {
        check_order(&self.slots)?;
        self.slots.iter().try_for_each(|slot| slot.value.check())
    }

    /// Appends what other players are told.
    pub fn write_visible(&self, bytes: &mut Vec<u8>) {
        self.slots
            .iter()
            .for_each(|slot| slot.value.write_visible(bytes));
    }

    /// Takes that in. Each state that is not mentioned begins anew.
    pub fn read_visible(&mut self, mut bytes: &[u8]) -> Result<(), FileError> {
        let mut untold: Vec<TypeId> = self.slots.iter().map(|slot| slot.id).collect();
        while !bytes.is_empty() {
            let (name, rest): (ShortName, _) = envelope::take("a component", bytes)?;
            let mut listed = REGISTRY.components.iter();
            let unknown = || FileError::Damaged("it has a component that this build lacks".into());
            let kind = listed.find(|listed| listed.short_name == name);
            let kind = kind.ok_or_else(unknown)?.kind;
            let place = self.slots.iter().position(|slot| slot.id == kind.id);
            let place = place.unwrap_or_else(|| insert(&mut self.slots, (kind.default_state)()));
            bytes = self.slots[place].value.read_visible(rest)?;
            untold.retain(|id| *id != kind.id);
        }
        let slots = self.slots.iter_mut();
        slots
            .filter(|slot| untold.contains(&slot.id))
            .for_each(|slot| slot.value.begin_life());
        self.status = None;
        Ok(())
    }
}

impl Actor {
    /// The state of a component, if it has that.
    #[inline]
    pub fn component<C: Component>(&self) -> Option<&C> {
        let slots = &self.components.slots;
        (&*slots[find::<C, _>(slots)?].value as &dyn Any).downcast_ref()
    }

    /// The state of a component, for a plug-in to change. One that it lacks is added, with no tuning.
    #[inline]
    pub fn component_mut<C: Component>(&mut self) -> &mut C {
        self.components.get_or_add()
    }

    /// The state of a component together with its tuning, if it has that tuning.
    #[inline]
    pub fn tuned_mut<C: Component>(&mut self) -> Option<(&mut C, &C::Tuning)> {
        let tuning = self.definition.tuning::<C>()?;
        Some((self.components.get_or_add(), tuning))
    }

    /// What its components do to it.
    #[inline]
    pub fn status(&self) -> Status {
        let known = self.components.status;
        known.unwrap_or_else(|| self.work_out_status())
    }

    #[cold]
    #[inline(never)]
    fn work_out_status(&self) -> Status {
        let slots = self.components.slots.iter();
        let active = slots.filter(|slot| !slot.kind.is_passive);
        active.fold(Status::empty(), |all, slot| {
            all | slot.value.status_of(self)
        })
    }

    /// Whether its components leave its hands free for an act.
    pub(crate) fn components_allow(&self, act: Act) -> bool {
        let mut slots = self.components.slots.iter();
        slots.all(|slot| slot.value.leaves_free(act))
    }

    /// The bits of its components' tags, by their places in the list of all tags.
    pub(super) fn component_tags(&self) -> u128 {
        self.components.slots.iter().fold(0, |all, slot| {
            let bits = slot.value.tag_bits(self);
            let mut listed = REGISTRY.components.iter();
            let first = || Some(listed.find(|listed| listed.kind.id == slot.id)?.first_tag);
            let first = (bits != 0).then(first).flatten().unwrap_or(0);
            all | bits.unbounded_shl(first as u32)
        })
    }

    /// Gives a turn to each component that is not passive, until one returns `true`. Says whether one did.
    #[inline]
    fn run_components(
        &mut self,
        id: ActorId,
        events: &mut Vec<Event>,
        mut run: impl FnMut(&'static ComponentType, &mut Turn) -> bool,
    ) -> bool {
        let is_active = |slot: &AnyState| !slot.kind.is_passive;
        let mut next = self.components.slots.iter().position(is_active);
        let mut is_settled = false;
        while let Some(place) = next.filter(|_| !is_settled) {
            let kind = self.components.slots[place].kind;
            let mut turn = Turn {
                id,
                actor: self,
                events,
            };
            is_settled = run(kind, &mut turn);
            // The turn may have added a component before this one.
            let slots = self.components.slots.iter().enumerate().skip(place);
            let mut later = slots.skip_while(|(_, slot)| slot.id != kind.id).skip(1);
            next = later
                .find(|(_, slot)| is_active(slot))
                .map(|(place, _)| place);
        }
        self.components.status = Some(self.status());
        is_settled
    }

    #[inline]
    pub(super) fn step_components(
        &mut self,
        id: ActorId,
        events: &mut Vec<Event>,
        world: TurnWorld,
    ) {
        self.run_components(id, events, |kind, turn| {
            (kind.step)(turn, world);
            false
        });
    }

    /// What its components make of its next move.
    #[inline]
    pub(super) fn choose_movement(
        &mut self,
        id: ActorId,
        events: &mut Vec<Event>,
        world: TurnWorld,
    ) -> Movement {
        let mut all = Movement::FREE;
        self.run_components(id, events, |kind, turn| {
            let own = (kind.movement)(turn, world);
            all.speed_scale *= own.speed_scale;
            all.mode = all.mode.or(own.mode);
            false
        });
        all.within_limits()
    }

    /// Shows damage to its components. Says whether one has blocked it.
    pub(super) fn is_guarded(
        &mut self,
        id: ActorId,
        damage: &mut Damage,
        events: &mut Vec<Event>,
    ) -> bool {
        let is_blocked = self.run_components(id, events, |kind, turn| {
            (kind.guard)(turn, damage) == Guarding::Block
        });
        // A component's NaN or negative amount would spoil the health for good.
        damage.amount = damage.amount.max(0.0).min(*limits::AMOUNT.end());
        is_blocked
    }

    /// Asks its components to keep it alive. Says whether one does.
    pub(super) fn survives(
        &mut self,
        id: ActorId,
        cause: &Damage,
        events: &mut Vec<Event>,
    ) -> bool {
        self.run_components(id, events, |kind, turn| (kind.survive)(turn, cause))
    }
}

impl Movement {
    /// Leaves out what is not a number, or is outside the world.
    fn within_limits(self) -> Self {
        use crate::MovementMode::{Carry, Fly, Slide};
        let is_sound = |mode: &crate::MovementMode| {
            let vector = match *mode {
                Slide(velocity) => velocity.extend(0.0),
                Fly(vector) | Carry(vector) => vector,
            };
            vector
                .abs()
                .cmple(glam::Vec3::splat(flank_world::EXTENT))
                .all()
        };
        Self {
            speed_scale: self
                .speed_scale
                .max(0.0)
                .min(*flank_world::tuning::SCALE.end()),
            mode: self.mode.filter(is_sound),
        }
    }
}
