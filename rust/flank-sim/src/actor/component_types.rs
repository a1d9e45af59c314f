//! The list of every component in the program, and its tuning and state with their types hidden.

use std::any::{Any, TypeId};
use std::fmt::Debug;
use std::sync::LazyLock;

use flank_combat::Damage;
use flank_core::envelope::{self, FileError};
use flank_core::{Invalid, Name, Validate};
use serde::de::{self, DeserializeOwned, SeqAccess, Visitor};
use serde::{Deserializer, Serialize};

use super::components::{AnyState, AnyTuning};
use crate::registry::{Data, Reading, Source};
use crate::{Act, Actor, Component, Guarding, Movement, Status, Stored, Turn, TurnWorld};

/// What [`register!`](crate::register) lists of a component.
pub struct ComponentType {
    pub(super) name: &'static str,
    pub(super) id: TypeId,
    pub(super) version: u32,
    pub(super) is_passive: bool,
    pub(super) outlives_tuning: bool,
    pub(super) tags: fn() -> Vec<&'static str>,
    pub(super) inputs: fn() -> Vec<(flank_core::Name, flank_core::Value)>,
    pub(super) default_tuning: fn() -> AnyTuning,
    pub(super) check_tuning: fn(&AnyTuning) -> Result<(), Invalid>,
    pub(super) default_state: fn() -> AnyState,
    pub(super) read_tuning: fn(Source) -> Reading<AnyTuning>,
    pub(super) read_state: fn(Source) -> Reading<AnyState>,
    pub(super) step: fn(&mut Turn, TurnWorld),
    pub(super) movement: fn(&mut Turn, TurnWorld) -> Movement,
    pub(super) guard: fn(&mut Turn, &mut Damage) -> Guarding,
    pub(super) survive: fn(&mut Turn, &Damage) -> bool,
}

inventory::collect!(ComponentType);

impl ComponentType {
    /// The entry of a type.
    pub const fn of<C: Component>() -> Self {
        Self {
            name: C::NAME,
            id: TypeId::of::<C>(),
            version: C::VERSION,
            is_passive: C::IS_PASSIVE,
            outlives_tuning: C::OUTLIVES_TUNING,
            tags: || C::TAGS.iter().map(|(name, _)| *name).collect(),
            inputs: C::inputs,
            default_tuning: || AnyTuning::new::<C>(C::Tuning::default()),
            check_tuning: |tuning| tuning.get::<C>().map_or(Ok(()), C::check_tuning),
            default_state: || AnyState::new(C::default()),
            read_tuning: |source| read::<C, _>(source, C::migrate_tuning).map(AnyTuning::new::<C>),
            read_state: |source| read::<C, _>(source, C::migrate).map(AnyState::new),
            step: |turn, world| {
                run(turn, |it: &mut C, tuning, turn| {
                    it.step(tuning, turn, world)
                })
            },
            movement: |turn, world| {
                run(turn, |it: &mut C, tuning, turn| {
                    it.movement(tuning, turn, world)
                })
            },
            guard: |turn, damage| {
                run(turn, |it: &mut C, tuning, turn| {
                    it.guard(tuning, turn, damage)
                })
            },
            survive: |turn, cause| {
                run(turn, |it: &mut C, tuning, turn| {
                    it.survive(tuning, turn, cause)
                })
            },
        }
    }

    pub(super) fn get<C: Component>() -> &'static Self {
        const { &Self::of::<C>() }
    }
}

/// Takes a component out of its actor, so that it can be changed together with the rest.
fn run<C: Component, R>(
    turn: &mut Turn,
    work: impl FnOnce(&mut C, &C::Tuning, &mut Turn) -> R,
) -> R {
    let definition = turn.actor.definition().clone();
    let mut state = std::mem::take(turn.actor.component_mut::<C>());
    let outcome = work(&mut state, definition.tuning_or_default::<C>(), turn);
    *turn.actor.component_mut() = state;
    outcome
}

/// Reads a version and the fields that follow it.
struct Versioned<T> {
    name: &'static str,
    newest: u32,
    migrate: fn(Stored) -> Result<T, FileError>,
}

impl<'de, T: Serialize + DeserializeOwned> Visitor<'de> for Versioned<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "the version and the fields of {:?}", self.name)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut pair: A) -> Result<T, A::Error> {
        let short = || de::Error::invalid_length(0, &self);
        let version: u32 = pair.next_element()?.ok_or_else(short)?;
        if version == self.newest {
            return pair.next_element()?.ok_or_else(short);
        }
        let fields: rmpv::Value = pair.next_element()?.ok_or_else(short)?;
        let stored = Stored {
            version,
            name: self.name,
            bytes: &envelope::encode_named(&fields),
            is_compact: false,
        };
        let upgraded = stored.upgrade(self.newest, self.migrate);
        upgraded.map_err(|error| de::Error::custom(format!("{}: {error}", self.name)))
    }
}

fn read<C: Component, T: Serialize + DeserializeOwned>(
    source: Source,
    migrate: fn(Stored) -> Result<T, FileError>,
) -> Reading<T> {
    let versioned = Versioned {
        name: C::NAME,
        newest: C::VERSION,
        migrate,
    };
    source.deserialize_tuple(2, versioned)
}

pub(super) trait TuningData: Data {
    fn copy(&self) -> Box<dyn TuningData>;
    fn check(&self) -> Result<(), Invalid>;
}

impl<T: Data + Clone + Validate> TuningData for T {
    fn copy(&self) -> Box<dyn TuningData> {
        Box::new(self.clone())
    }

    fn check(&self) -> Result<(), Invalid> {
        self.validate()
    }
}

pub(super) trait StateData: Any + Debug + Send + Sync + erased_serde::Serialize {
    fn copy(&self) -> Box<dyn StateData>;
    /// Takes on another state of the same type, in the memory that it has.
    fn copy_from(&mut self, other: &dyn Any);
    fn check(&self) -> Result<(), Invalid>;
    fn status_of(&self, actor: &Actor) -> Status;
    /// Bit `n` says that the actor has the tag `n` of the component.
    fn tag_bits(&self, actor: &Actor) -> u128;
    fn leaves_free(&self, act: Act) -> bool;
    fn begin_life(&mut self);
    fn write_visible(&self, bytes: &mut Vec<u8>);
    /// Returns the bytes after its own.
    fn read_visible<'a>(&mut self, bytes: &'a [u8]) -> Result<&'a [u8], FileError>;
}

impl<C: Component> StateData for C {
    fn copy(&self) -> Box<dyn StateData> {
        Box::new(self.clone())
    }

    fn copy_from(&mut self, other: &dyn Any) {
        if let Some(other) = other.downcast_ref() {
            self.clone_from(other);
        }
    }

    fn check(&self) -> Result<(), Invalid> {
        self.validate().map_err(|error| error.within(C::NAME))
    }

    fn status_of(&self, actor: &Actor) -> Status {
        self.status(actor.definition().tuning_or_default::<C>())
    }

    fn tag_bits(&self, actor: &Actor) -> u128 {
        let holds = C::TAGS.iter().rev().map(|(_, holds)| holds(self, actor));
        holds.fold(0, |bits, holds| bits << 1 | u128::from(holds))
    }

    fn leaves_free(&self, act: Act) -> bool {
        self.allows(act)
    }

    fn begin_life(&mut self) {
        self.respawn();
    }

    fn write_visible(&self, bytes: &mut Vec<u8>) {
        if size_of::<C::Visible>() > 0 {
            let name = const { &Name::fixed(C::NAME) };
            envelope::append(&(short_name(name), self.visible()), bytes);
        }
    }

    fn read_visible<'a>(&mut self, bytes: &'a [u8]) -> Result<&'a [u8], FileError> {
        let (visible, rest) = envelope::take(C::NAME, bytes)?;
        self.mimic(visible);
        self.check()?;
        Ok(rest)
    }
}

/// What snapshots call a component.
pub(super) type ShortName = [u8; 4];

fn short_name(name: &Name) -> ShortName {
    (name.digest() as u32).to_le_bytes()
}

pub(super) struct Listed {
    pub kind: &'static ComponentType,
    pub short_name: ShortName,
    /// What counts for an actor who has the state without tuning.
    pub default_tuning: AnyTuning,
    /// The place of its first tag in [`Registry::tags`].
    pub first_tag: usize,
}

/// Every component that the program was linked with, in the order of their names.
pub(super) struct Registry {
    pub components: Vec<Listed>,
    /// Every tag that follows from an actor's state: the kernel's, and then each component's.
    pub tags: Vec<Name>,
}

pub(super) static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    let mut kinds: Vec<_> = inventory::iter::<ComponentType>().collect();
    kinds.sort_by_key(|kind| kind.name);
    let mut tags = super::tags::OWN_TAGS.to_vec();
    let list = |kind: &'static ComponentType| {
        let first_tag = tags.len();
        tags.extend((kind.tags)().into_iter().map(Name::fixed));
        Listed {
            kind,
            short_name: short_name(&Name::fixed(kind.name)),
            default_tuning: (kind.default_tuning)(),
            first_tag,
        }
    };
    let components = kinds.into_iter().map(list).collect();
    Registry { components, tags }
});

impl Registry {
    pub fn named(&self, name: &str) -> Option<&'static ComponentType> {
        let mut kinds = self.components.iter().map(|listed| listed.kind);
        kinds.find(|kind| kind.name == name)
    }

    pub fn default_tuning<C: Component>(&self) -> &C::Tuning {
        let mut defaults = self.components.iter().map(|listed| &listed.default_tuning);
        let found = defaults.find_map(AnyTuning::get::<C>);
        found.expect("a component is registered, or it would not compile")
    }

    /// Refuses a program whose components cannot be told apart, or have more tags than fit a set.
    pub fn check(&self) -> Result<(), Invalid> {
        let tags = self.tags.len();
        flank_core::limits::count("the number of tags of all components", tags, 0..=128)?;
        for (place, listed) in self.components.iter().enumerate() {
            let mut earlier = self.components[..place].iter();
            if earlier.any(|other| other.short_name == listed.short_name) {
                let name = listed.kind.name;
                return Err(Invalid::new("a component's name", name, "its alone"));
            }
        }
        Ok(())
    }
}
