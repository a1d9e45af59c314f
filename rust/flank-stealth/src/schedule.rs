//! Timelines. Where one stands is a function of the tick and of what was announced, so it survives any interruption.

use flank_ai::{HOURS, Scene};
use flank_core::limits::SECONDS;
use flank_core::{Key, Name};
use flank_world::tuning::{Any, DEGREES, METRES, Sound};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::alerts::Alerts;

/// The event that sends every schedule back to its main timeline.
pub const ROUTINE: Name = Name::fixed("routine");

/// The event that schedules hear when an alarm goes on.
pub const ALARM: Name = Name::fixed("alarm");

/// What is done at a place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Task {
    /// Strolls from spot to spot within the radius.
    Walk,
    /// Stands, facing the yaw.
    #[default]
    Stand,
    /// Sits, facing the yaw.
    Sit,
    /// Stands, facing the middle of the place.
    Talk,
    /// Follows the route.
    Patrol,
    /// Stands, and the game acts out the verb.
    Custom,
}

flank_world::tuning! {
    /// One entry of a timeline.
    Appointment {
        /// The event whose branch it belongs to. With `None` it is on the main timeline.
        branch: Option<Name> = None, Sound;
        /// What is done.
        task: Task = Task::Stand, Any;
        /// The game's name for a custom task.
        verb: Option<Name> = None, Sound;
        /// Where.
        position: Vec3 = Vec3::ZERO, Sound;
        /// Each person takes a spot of their own this near the position.
        radius: f32 = 0.0, METRES;
        /// Where one faces.
        yaw_degrees: f32 = 0.0, DEGREES;
        /// How long it lasts, with the walk there.
        seconds: f32 = 10.0, SECONDS;
        /// What a patrol follows.
        route: Option<Key> = None, Sound;
        /// The time of day from which it is on its timeline.
        #[serde(default, deserialize_with = "flank_core::envelope::added")]
        from_hour: f32 = 0.0, HOURS;
        /// The time until which it is, which can be past midnight. When the two are equal, that is all day.
        #[serde(default, deserialize_with = "flank_core::envelope::added")]
        until_hour: f32 = 0.0, HOURS;
    }
}

impl Appointment {
    /// Whether it is on its timeline at a time of day.
    pub fn is_kept_at(&self, hour: f32) -> bool {
        if self.from_hour < self.until_hour {
            (self.from_hour..self.until_hour).contains(&hour)
        } else {
            hour >= self.from_hour || hour < self.until_hour
        }
    }
}

flank_world::tuning! {
    /// A timeline that repeats, with branches that run once.
    Schedule {
        /// The entries of every branch, each branch in order.
        appointments: Vec<Appointment> = Vec::new(), Sound;
    }
}

impl Schedule {
    fn branch<'a>(
        &'a self,
        name: Option<&'a Name>,
    ) -> impl Iterator<Item = (usize, &'a Appointment)> + Clone {
        self.appointments
            .iter()
            .enumerate()
            .filter(move |(_, entry)| entry.branch.as_ref() == name)
    }

    /// The length of the main timeline.
    pub fn seconds(&self) -> f32 {
        self.branch(None).map(|(_, entry)| entry.seconds).sum()
    }

    /// The index of the present entry, for one who is a share of the main timeline ahead.
    pub(crate) fn now(&self, scene: &Scene, alerts: &Alerts, ahead: f32) -> Option<usize> {
        let clock = scene.clock;
        let hour = scene.weather.hour(clock);
        let timeline = |name| {
            self.branch(name)
                .filter(move |(_, entry)| entry.is_kept_at(hour))
        };
        let at = |name, mut seconds: f64| {
            timeline(name).find_map(|(index, entry)| {
                seconds -= f64::from(entry.seconds);
                (seconds < 0.0).then_some(index)
            })
        };
        let elapsed = |since: u64| {
            clock.tick.saturating_sub(since) as f64 / f64::from(clock.rate.per_second())
        };
        let event = alerts
            .announced
            .iter()
            .rev()
            .find(|(name, _)| *name == ROUTINE || self.branch(Some(name)).next().is_some());
        let length = f64::from(timeline(None).map(|(_, entry)| entry.seconds).sum::<f32>());
        event
            .and_then(|(name, since)| at(Some(name), elapsed(*since)))
            .or_else(|| at(None, (elapsed(0) + f64::from(ahead) * length) % length))
            // A timeline of no length stays at its first entry.
            .or_else(|| timeline(None).next().map(|(index, _)| index))
    }
}
