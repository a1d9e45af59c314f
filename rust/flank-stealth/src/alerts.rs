//! What is going on in a level: alarms, announcements and panic.

use flank_core::limits::{self, push_bounded};
use flank_core::{Invalid, Key, Name};
use flank_world::check_point;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// A team's alarm.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Alarm {
    /// Whose it is.
    pub team: i32,
    /// Where the trouble is.
    pub position: Vec3,
    /// When the team was last told.
    pub raised: u64,
    /// When it ends.
    pub until: u64,
}

/// What guards and crowds have been told.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Alerts {
    /// The alarms that are on.
    pub alarms: Vec<Alarm>,

    /// The events that schedules follow, each with its latest tick, oldest first.
    pub announced: Vec<(Name, u64)>,
    /// Where panic began, and when.
    pub panics: Vec<(Vec3, u64)>,
    /// How many have chosen each exit.
    pub departures: Vec<(Key, u32)>,
}

impl Alerts {
    /// A team's alarm, if it is on.
    pub fn alarm(&self, team: i32) -> Option<&Alarm> {
        self.alarms.iter().find(|alarm| alarm.team == team)
    }

    /// Starts or renews an alarm. Says whether it is new.
    pub fn raise_alarm(&mut self, team: i32, position: Vec3, raised: u64, until: u64) -> bool {
        let is_new = self.alarm(team).is_none();
        self.alarms.retain(|alarm| alarm.team != team);
        push_bounded(
            &mut self.alarms,
            Alarm {
                team,
                position,
                raised,
                until,
            },
        );
        is_new
    }

    /// Sends schedules to their branch of this name.
    pub fn announce(&mut self, event: Name, tick: u64) {
        self.announced.retain(|(other, _)| *other != event);
        push_bounded(&mut self.announced, (event, tick));
    }

    /// Checks what came from a file or a packet.
    pub fn check_stored(&self) -> Result<(), Invalid> {
        let lengths = [
            self.alarms.len(),
            self.announced.len(),
            self.panics.len(),
            self.departures.len(),
        ];
        lengths.into_iter().try_for_each(|length| {
            limits::count("the length of a list", length, 0..=limits::BOUNDED)
        })?;

        let places = self
            .alarms
            .iter()
            .map(|alarm| alarm.position)
            .chain(self.panics.iter().map(|panic| panic.0));
        places
            .into_iter()
            .try_for_each(|place| check_point("position", place))
    }
}
