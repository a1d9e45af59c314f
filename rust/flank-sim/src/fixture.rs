//! What a designer places, other than actors and plain geometry.

use std::any::{Any, TypeId};
use std::fmt::Debug;

use flank_core::{Invalid, Key, Keyed, Validate};
use flank_world::tuning::{Any as AnyValue, Sound};
use flank_world::{PathArea, PathLink, Pose};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::registry::{self, Data, Named, Reading, Registered, Source};

/// The part that a team has in a round. Team 0 attacks first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Side {
    /// Either.
    #[default]
    Any,
    /// Those who plant, rescue, secure or hack, and the players against waves.
    Attack,
    /// Those who stop them, and the waves.
    Defence,
}

impl Side {
    /// Whether something for this side is open to another.
    pub fn admits(self, other: Self) -> bool {
        self == Self::Any || other == Self::Any || self == other
    }
}

flank_world::tuning! {
    /// Where players of a match begin a life.
    SpawnPoint {
        /// Their feet, and where they look.
        pose: Pose = Pose::default(), Sound;
        /// Whose it is. Without attack and defence, that counts only at the start of a round.
        side: Side = Side::Any, AnyValue;
    }
}

/// A part of a level that is neither an actor nor plain geometry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Fixture {
    /// Where players begin.
    Spawn(SpawnPoint),
    /// Where walkers would rather not go, or must not.
    PathArea(PathArea),
    /// A way for walkers between two places.
    PathLink(PathLink),
    /// Something of a plug-in's, such as a lamp. [`Fixture::new`] makes one.
    Custom(AnyFixture),
}

/// A kind of fixture that a plug-in adds. Give the type to [`register!`](crate::register).
///
/// Saves and level files have its fields by name, so with `#[serde(default)]` a new field needs no migration.
pub trait CustomFixture:
    Registered + Validate + Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync
{
    /// What files call it.
    const NAME: &'static str;
    /// Moves it. With this it can be [fixed to a mover](crate::Command::MountFixture).
    const PLACE: Option<fn(&mut Self, Pose)> = None;

    /// Adds the ways that it opens for walkers, as a ladder does.
    const LINKS: Option<fn(&Self, &mut Vec<PathLink>)> = None;

    /// Checks one that is set or read.
    fn check(&self) -> Result<(), Invalid> {
        self.validate()
    }
}

trait FixtureData: Data {
    fn copy(&self) -> AnyFixture;
    fn check_data(&self) -> Result<(), Invalid>;
    fn can_move(&self) -> bool;
    fn move_to(&mut self, pose: Pose);
    fn has_links(&self) -> bool;
    fn add_links(&self, links: &mut Vec<PathLink>);
}

impl<T: CustomFixture> FixtureData for T {
    fn copy(&self) -> AnyFixture {
        self.clone().into()
    }

    fn check_data(&self) -> Result<(), Invalid> {
        self.check()
    }

    fn has_links(&self) -> bool {
        T::LINKS.is_some()
    }

    fn add_links(&self, links: &mut Vec<PathLink>) {
        if let Some(add) = T::LINKS {
            add(self, links);
        }
    }

    fn can_move(&self) -> bool {
        T::PLACE.is_some()
    }

    fn move_to(&mut self, pose: Pose) {
        if let Some(place) = T::PLACE {
            place(self, pose);
        }
    }
}

/// A [`CustomFixture`] of any type.
pub struct AnyFixture {
    id: TypeId,
    name: &'static str,
    value: Box<dyn FixtureData>,
}

registry::plain_data!(AnyFixture);

impl<T: CustomFixture> From<T> for AnyFixture {
    fn from(fixture: T) -> Self {
        Self {
            id: TypeId::of::<T>(),
            name: T::NAME,
            value: Box::new(fixture),
        }
    }
}

impl Clone for AnyFixture {
    fn clone(&self) -> Self {
        self.value.copy()
    }
}

/// What [`register!`](crate::register) lists of a fixture.
pub struct FixtureType(&'static str, fn(Source) -> Reading<AnyFixture>);

inventory::collect!(FixtureType);

impl FixtureType {
    /// The entry of a type.
    pub const fn of<T: CustomFixture>() -> Self {
        Self(T::NAME, registry::read_as::<T, _>)
    }
}

impl Named for AnyFixture {
    const WHAT: &'static str = "fixture";

    fn reader(name: &str) -> Option<fn(Source) -> Reading<Self>> {
        registry::only(|FixtureType(own, _)| *own == name).map(|FixtureType(_, read)| *read)
    }
}

impl Fixture {
    /// A fixture of a plug-in's.
    pub fn new(fixture: impl CustomFixture) -> Self {
        Self::Custom(fixture.into())
    }

    /// The fixture, if it has this type.
    #[inline]
    pub fn get<T: CustomFixture>(&self) -> Option<&T> {
        match self {
            Self::Custom(any) if any.id == TypeId::of::<T>() => {
                (&*any.value as &dyn Any).downcast_ref()
            }
            _ => None,
        }
    }

    /// The same, to change it.
    pub fn get_mut<T: CustomFixture>(&mut self) -> Option<&mut T> {
        match self {
            Self::Custom(any) => (&mut *any.value as &mut dyn Any).downcast_mut(),
            _ => None,
        }
    }

    /// Whether it has this type.
    #[inline]
    pub fn is<T: CustomFixture>(&self) -> bool {
        matches!(self, Self::Custom(any) if any.id == TypeId::of::<T>())
    }

    pub(crate) fn can_move(&self) -> bool {
        matches!(self, Self::Custom(any) if any.value.can_move())
    }

    fn is_path_feature(&self) -> bool {
        match self {
            Self::PathArea(_) | Self::PathLink(_) => true,
            Self::Custom(any) => any.value.has_links(),
            Self::Spawn(_) => false,
        }
    }

    pub(crate) fn add_links(&self, links: &mut Vec<PathLink>) {
        match self {
            Self::PathLink(link) => links.push(link.clone()),
            Self::Custom(any) => any.value.add_links(links),
            _ => {}
        }
    }

    fn custom_type(&self) -> Option<TypeId> {
        if let Self::Custom(any) = self {
            Some(any.id)
        } else {
            None
        }
    }
}

impl Validate for Fixture {
    fn validate(&self) -> Result<(), Invalid> {
        match self {
            Self::Spawn(point) => point.validate(),
            Self::PathArea(area) => area.validate(),
            Self::PathLink(link) => link.validate(),
            Self::Custom(any) => any.value.check_data(),
        }
    }
}

slotmap::new_key_type! {
    pub(crate) struct FixtureId;
}

/// Every fixture of a level.
#[derive(Clone, Default)]
pub struct Fixtures {
    pub(crate) rows: Keyed<FixtureId, Fixture>,
    path_features: Vec<FixtureId>,
    /// The plug-ins' fixtures of each type, in the order of their keys.
    by_type: Vec<(TypeId, Vec<FixtureId>)>,
}

impl Fixtures {
    pub(crate) fn of_rows(rows: Vec<(Key, Fixture)>) -> Self {
        let mut fixtures = Self::default();
        fixtures.rows.replace(rows);
        fixtures.list_path_features();
        for id in fixtures.rows.ids().to_vec() {
            fixtures.list_by_type(id);
        }
        fixtures
    }

    /// Adds, changes or removes one. Returns the one that had the key.
    pub(crate) fn set(&mut self, key: &Key, fixture: Option<Fixture>) -> Option<Fixture> {
        let is_listed = fixture.as_ref().is_some_and(Fixture::is_path_feature);
        let former = self.rows.id(key);
        let former_type = self.get(key).and_then(Fixture::custom_type);
        let keeps_type = former_type == fixture.as_ref().and_then(Fixture::custom_type);
        let mut lists = self.by_type.iter_mut().filter(|_| !keeps_type);
        if let Some((_, ids)) = lists.find(|(kind, _)| Some(*kind) == former_type) {
            ids.retain(|id| Some(*id) != former);
        }
        let held = former.and_then(|id| self.rows.get_mut(id));
        let old = match (held, fixture) {
            (Some(held), Some(fixture)) => Some(std::mem::replace(held, fixture)),
            (None, Some(fixture)) => {
                self.rows.insert(key.clone(), fixture);
                None
            }
            (_, None) => self.rows.remove(key),
        };
        if is_listed != old.as_ref().is_some_and(Fixture::is_path_feature) {
            self.list_path_features();
        }
        if let Some(id) = self.rows.id(key).filter(|_| !keeps_type) {
            self.list_by_type(id);
        }
        old
    }

    fn list_by_type(&mut self, id: FixtureId) {
        let Some(kind) = self.rows.get(id).and_then(Fixture::custom_type) else {
            return;
        };
        let known = self.by_type.iter().position(|(other, _)| *other == kind);
        let list = known.unwrap_or_else(|| {
            self.by_type.push((kind, Vec::new()));
            self.by_type.len() - 1
        });
        let ids = &mut self.by_type[list].1;
        let place = ids.partition_point(|other| self.rows.key(*other) < self.rows.key(id));
        ids.insert(place, id);
    }

    fn list_path_features(&mut self) {
        let rows = self.rows.iter().filter(|(.., row)| row.is_path_feature());
        self.path_features = rows.map(|(id, ..)| id).collect();
    }

    /// The areas and the links that bear on paths.
    pub(crate) fn path_features(&self) -> impl Iterator<Item = &Fixture> {
        (self.path_features.iter()).filter_map(|id| self.rows.get(*id))
    }

    /// Changes nothing but where one is, if it can be moved.
    pub fn place(&mut self, key: &Key, pose: Pose) {
        let held = self.rows.id(key).and_then(|id| self.rows.get_mut(id));
        if let Some(Fixture::Custom(any)) = held {
            any.value.move_to(pose);
        }
    }

    /// One by its key.
    pub fn get(&self, key: &Key) -> Option<&Fixture> {
        self.rows.get(self.rows.id(key)?)
    }

    /// One by its key, if it has this type.
    pub fn find<T: CustomFixture>(&self, key: &Key) -> Option<&T> {
        self.get(key)?.get()
    }

    /// All, in the order of their keys.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Key, &Fixture)> + Clone {
        self.rows.iter().map(|(_, key, fixture)| (key, fixture))
    }

    /// All of one type, in the order of their keys.
    pub fn all<T: CustomFixture>(&self) -> impl Iterator<Item = (&Key, &T)> + Clone {
        let list = self
            .by_type
            .iter()
            .find(|(kind, _)| *kind == TypeId::of::<T>());
        let ids = list.map_or(&[][..], |(_, ids)| ids).iter();
        ids.filter_map(|id| Some((self.rows.key(*id)?, self.rows.get(*id)?.get()?)))
    }
}
