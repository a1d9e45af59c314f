//! What holds for a whole simulation.

use crate::registry::{self, Data, Named, Reading, Registered, Source};
use flank_core::{Invalid, TickRate, Validate, limits};
use flank_world::Surface;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::any::Any;
use std::fmt::Debug;
use std::sync::LazyLock;

/// Tuning of a simulation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// Ticks per second.
    pub tick_rate: TickRate,
    /// All randomness is drawn from this.
    pub seed: i64,
    /// Mixed into spread. A server that keeps it to itself stops clients from foreseeing spread.
    pub spread_secret: i64,
    /// The collision layers that stop movement.
    pub movement_mask: u32,
    /// The collision layers that stop bullets.
    pub bullet_mask: u32,
    /// The collision layers that block sight.
    pub sight_mask: u32,
    /// Whether an actor's damage hurts actors that are not hostile to it.
    pub friendly_fire: bool,
    /// The team that can use gadgets which are for defenders only.
    pub defending_team: i32,
    /// How far back shots can be traced, up to 1 s. With 0 no history is kept. See [`Intent::set_others_delay`](crate::Intent::set_others_delay).
    pub rewind_seconds: f32,
    /// A game's own surfaces. One with a built-in name replaces that surface.
    pub surfaces: Vec<Surface>,
    /// Those of plug-ins, in the order of their names.
    custom: Vec<AnySettings>,
    /// Pairs of teams, lower first and sorted, whose hostility is the opposite of the usual.
    exceptions: Vec<(i32, i32)>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tick_rate: TickRate::default(),
            seed: 0,
            spread_secret: 0,
            movement_mask: u32::MAX,
            bullet_mask: u32::MAX,
            sight_mask: u32::MAX,
            friendly_fire: true,
            defending_team: 1,
            rewind_seconds: 0.0,
            surfaces: Vec::new(),
            custom: Vec::new(),
            exceptions: Vec::new(),
        }
    }
}

impl Settings {
    /// A plug-in's settings. They are the defaults until they are changed.
    #[inline]
    pub fn custom<T: CustomSettings>(&self) -> &T {
        let own = self.custom.iter().find_map(AnySettings::get);
        own.or_else(|| DEFAULTS.iter().find_map(AnySettings::get))
            .expect("settings are registered, or they would not compile")
    }

    /// The same, to change them.
    pub fn custom_mut<T: CustomSettings>(&mut self) -> &mut T {
        let known = self
            .custom
            .iter()
            .position(|custom| custom.get::<T>().is_some());
        let place = known.unwrap_or_else(|| {
            let place = self.custom.partition_point(|other| other.name < T::NAME);
            self.custom.insert(place, T::default().into());
            place
        });
        (&mut *self.custom[place].value as &mut dyn Any)
            .downcast_mut()
            .expect("they were found or added by this type")
    }

    /// How many ticks back a shot can be traced.
    pub(crate) fn rewind_ticks(&self) -> f32 {
        self.rewind_seconds * self.tick_rate.per_second() as f32
    }

    /// Whether two teams are enemies. Unless told otherwise, different teams are.
    pub fn is_hostile(&self, a: i32, b: i32) -> bool {
        (a != b) != self.exceptions.contains(&(a.min(b), a.max(b)))
    }

    /// Makes two teams enemies or friends, in both directions. A team can be hostile to itself.
    pub fn set_hostile(&mut self, a: i32, b: i32, hostile: bool) {
        let pair = (a.min(b), a.max(b));
        self.exceptions.retain(|other| *other != pair);
        self.exceptions
            .extend((hostile != (a != b)).then_some(pair));
        self.exceptions.sort_unstable();
    }
}

impl Validate for Settings {
    fn validate(&self) -> Result<(), Invalid> {
        limits::count(
            "the number of changed pairs of teams",
            self.exceptions.len(),
            0..=4096,
        )?;
        limits::range("rewind_seconds", self.rewind_seconds, 0.0..=1.0)?;
        limits::list("custom", &self.custom)?;
        self.custom
            .iter()
            .try_for_each(|custom| custom.value.check())?;
        limits::list("surfaces", &self.surfaces)?;
        limits::distinct(
            "surfaces",
            self.surfaces.iter().map(|surface| &surface.name),
        )?;
        self.surfaces
            .iter()
            .try_for_each(|surface| surface.validate().map_err(|error| error.within("surfaces")))
    }
}

/// Settings that a plug-in adds. Give the type to [`register!`](crate::register), and [`Settings::custom`] has them.
///
/// They are saved, written to level files and sent to clients with the rest.
pub trait CustomSettings:
    Registered
    + Validate
    + Clone
    + Debug
    + Default
    + PartialEq
    + Serialize
    + DeserializeOwned
    + Send
    + Sync
{
    /// What files and packets call them.
    const NAME: &'static str;
}

trait SettingsData: Data {
    fn copy(&self) -> AnySettings;
    fn check(&self) -> Result<(), Invalid>;
}

impl<T: CustomSettings> SettingsData for T {
    fn copy(&self) -> AnySettings {
        self.clone().into()
    }

    fn check(&self) -> Result<(), Invalid> {
        self.validate()
    }
}

struct AnySettings {
    name: &'static str,
    value: Box<dyn SettingsData>,
}

registry::plain_data!(AnySettings);

impl AnySettings {
    #[inline]
    fn get<T: CustomSettings>(&self) -> Option<&T> {
        (&*self.value as &dyn Any).downcast_ref()
    }
}

impl<T: CustomSettings> From<T> for AnySettings {
    fn from(settings: T) -> Self {
        Self {
            name: T::NAME,
            value: Box::new(settings),
        }
    }
}

impl Clone for AnySettings {
    fn clone(&self) -> Self {
        self.value.copy()
    }
}

/// What [`register!`](crate::register) lists of some settings.
pub struct SettingsType {
    name: &'static str,
    default: fn() -> AnySettings,
    read: fn(Source) -> Reading<AnySettings>,
}

inventory::collect!(SettingsType);

static DEFAULTS: LazyLock<Vec<AnySettings>> = LazyLock::new(|| {
    let kinds = inventory::iter::<SettingsType>();
    kinds.map(|kind| (kind.default)()).collect()
});

impl SettingsType {
    /// The entry of a type.
    pub const fn of<T: CustomSettings>() -> Self {
        Self {
            name: T::NAME,
            default: || T::default().into(),
            read: registry::read_as::<T, _>,
        }
    }
}

impl Named for AnySettings {
    const WHAT: &'static str = "kind of settings";

    fn reader(name: &str) -> Option<fn(Source) -> Reading<Self>> {
        registry::only(|kind: &SettingsType| kind.name == name).map(|kind| kind.read)
    }
}
