//! What a designer places, other than actors.

use flank_core::limits::SECONDS;
use flank_core::{Checked, Invalid, Key, Keyed, Validate};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::tuning::{Any, DEGREES, METRES, Sound};
use crate::{Area, CrowdDefinition, Lamp, Light, Schedule};

crate::tuning! {
    /// A place that hides bodies.
    Container {
        /// Where it stands.
        position: Vec3 = Vec3::ZERO, Sound;
        /// The bodies that it holds.
        capacity: u32 = 2, 0..=1000;
    }
}

crate::tuning! {
    /// A stop on a patrol.
    Waypoint {
        /// Where it is.
        position: Vec3 = Vec3::ZERO, Sound;
        /// How long the walker stays.
        wait_seconds: f32 = 0.0, SECONDS;
        /// Where he faces meanwhile.
        yaw_degrees: f32 = 0.0, DEGREES;
    }
}

crate::tuning! {
    /// A patrol.
    Route {
        /// Its stops, in order.
        waypoints: Vec<Waypoint> = Vec::new(), Sound;
        /// Whether the last stop leads to the first. If not, the walker goes back the way he came.
        is_loop: bool = true, Any;
    }
}

crate::tuning! {
    /// A way out for a crowd in panic.
    Exit {
        /// Where it is.
        position: Vec3 = Vec3::ZERO, Sound;
        /// How near one must come to be out.
        radius: f32 = 1.5, METRES;
        /// The people who can leave by it.
        capacity: u32 = 1000, 0..=1_000_000;
    }
}

/// A part of a level that is neither an actor nor plain geometry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Fixture {
    /// A lamp.
    Light(Light),
    /// A zone that disguises refer to.
    Area(Area),
    /// A place for bodies.
    Container(Container),
    /// A patrol.
    Route(Route),
    /// A timeline.
    Schedule(Schedule),
    /// A way out.
    Exit(Exit),
    /// People who are not actors.
    Crowd(Checked<CrowdDefinition>),
    /// A wall, a floor or a ceiling that breaks.
    Panel(flank_combat::Panel),
    /// Something to take.
    Pickup(flank_combat::Pickup),
    /// A place of an objective.
    Site(flank_combat::Site),
    /// Where players begin.
    Spawn(flank_combat::SpawnPoint),
    /// Where walkers would rather not go, or must not.
    PathArea(flank_world::PathArea),
    /// A way for walkers between two places.
    PathLink(flank_world::PathLink),
}

impl Fixture {
    fn is_light(&self) -> bool {
        matches!(self, Self::Light(_))
    }

    fn is_path_feature(&self) -> bool {
        matches!(self, Self::PathArea(_) | Self::PathLink(_))
    }
}

impl Validate for Fixture {
    fn validate(&self) -> Result<(), Invalid> {
        match self {
            Self::Light(light) => light.validate(),
            Self::Area(area) => area.validate(),
            Self::Container(container) => container.validate(),
            Self::Route(route) => route.validate(),
            Self::Schedule(schedule) => schedule.validate(),
            Self::Exit(exit) => exit.validate(),
            Self::Crowd(_) => Ok(()),
            Self::Panel(panel) => panel.check(),
            Self::Pickup(pickup) => pickup.validate(),
            Self::Site(site) => site.validate(),
            Self::Spawn(point) => point.validate(),
            Self::PathArea(area) => area.validate(),
            Self::PathLink(link) => link.validate(),
        }
    }
}

slotmap::new_key_type! {
    /// A row of `Fixtures`.
    pub struct FixtureId;
}

/// Every fixture, with the state of those that are lamps.
#[derive(Clone, Default)]
pub struct Fixtures {
    rows: Keyed<FixtureId, (Fixture, Lamp)>,
    lights: Vec<FixtureId>,
    path_features: Vec<FixtureId>,
}

impl Fixtures {
    /// Adds, changes or removes one. A lamp that is changed stays as it was switched.
    pub fn set(&mut self, key: Key, fixture: Option<Fixture>) {
        let kinds = |fixture: Option<&Fixture>| {
            fixture.map_or([false; 2], |it| [it.is_light(), it.is_path_feature()])
        };
        let changes_lists = kinds(self.get(&key)) != kinds(fixture.as_ref());
        let lamp = self
            .lamp_mut(&key)
            .map(|(_, lamp)| *lamp)
            .unwrap_or_default();
        match fixture {
            Some(fixture) => drop(self.rows.insert(key, (fixture, lamp))),
            None => drop(self.rows.remove(&key)),
        }
        if changes_lists {
            self.make_lists();
        }
    }

    fn make_lists(&mut self) {
        let list = |is_listed: fn(&Fixture) -> bool| {
            let rows = self.rows.iter().filter(|(.., row)| is_listed(&row.0));
            rows.map(|(id, ..)| id).collect()
        };
        (self.lights, self.path_features) =
            (list(Fixture::is_light), list(Fixture::is_path_feature));
    }

    /// The areas and the links that bear on paths.
    pub fn path_features(&self) -> impl Iterator<Item = &Fixture> {
        (self.path_features.iter()).filter_map(|id| Some(&self.rows.get(*id)?.0))
    }

    /// The table, for saving.
    pub fn rows(&self) -> &Keyed<FixtureId, (Fixture, Lamp)> {
        &self.rows
    }

    /// Takes the rows of a save.
    pub fn replace(&mut self, rows: Vec<(Key, (Fixture, Lamp))>) {
        self.rows.replace(rows);
        self.make_lists();
    }

    /// One by its key.
    pub fn get(&self, key: &Key) -> Option<&Fixture> {
        Some(&self.rows.get(self.rows.id(key)?)?.0)
    }

    /// All, in the order of their keys.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Key, &Fixture)> + Clone {
        self.rows.iter().map(|(_, key, row)| (key, &row.0))
    }

    /// Whether the level has a lamp, on or off.
    #[inline]
    pub fn has_lights(&self) -> bool {
        !self.lights.is_empty()
    }

    /// The lamps.
    #[inline]
    pub fn lights(&self) -> impl Iterator<Item = (FixtureId, &Light, &Lamp)> {
        self.lights
            .iter()
            .filter_map(|id| match self.rows.get(*id)? {
                (Fixture::Light(light), lamp) => Some((*id, light, lamp)),
                _ => None,
            })
    }

    /// A lamp, to change its state.
    pub fn lamp_mut(&mut self, key: &Key) -> Option<(&Light, &mut Lamp)> {
        match self.rows.get_mut(self.rows.id(key)?)? {
            (Fixture::Light(light), lamp) => Some((light, lamp)),
            _ => None,
        }
    }

    /// Visits the lamps, to change their state.
    pub fn for_each_lamp(&mut self, mut visit: impl FnMut(&Key, &Light, &mut Lamp)) {
        self.rows.for_each(|_, key, (fixture, lamp)| {
            if let Fixture::Light(light) = fixture {
                visit(key, light, lamp);
            }
        });
    }

    /// The zones that feet are in.
    pub fn areas_at(&self, feet: Vec3) -> impl Iterator<Item = &Area> {
        self.iter().filter_map(move |(_, fixture)| match fixture {
            Fixture::Area(area) if area.contains(feet) => Some(area),
            _ => None,
        })
    }

    /// A route that has a waypoint.
    pub fn route(&self, key: Option<&Key>) -> Option<&Route> {
        match self.get(key?)? {
            Fixture::Route(route) if !route.waypoints.is_empty() => Some(route),
            _ => None,
        }
    }

    /// A schedule.
    pub fn schedule(&self, key: Option<&Key>) -> Option<&Schedule> {
        match self.get(key?)? {
            Fixture::Schedule(schedule) => Some(schedule),
            _ => None,
        }
    }

    /// The exits.
    pub fn exits(&self) -> impl Iterator<Item = (&Key, &Exit)> {
        self.iter().filter_map(|(key, fixture)| match fixture {
            Fixture::Exit(exit) => Some((key, exit)),
            _ => None,
        })
    }
}
