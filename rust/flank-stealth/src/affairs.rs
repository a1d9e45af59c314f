//! What is going on in a level: alarms, clouds, announcements and panic.

use flank_core::{Invalid, Key, Name, limits};
use flank_world::check_point;
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The most of each kind of thing at once. The oldest makes room.
const ROOM: usize = 256;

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

/// A ball of smoke, which blocks sight, or of gas, which puts to sleep.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cloud {
    /// Its middle.
    pub position: Vec3,
    /// Its size.
    pub radius: f32,
    /// When it is gone.
    pub until: u64,
    /// Set for gas: how long it knocks out, where 0 is for good.
    pub knockout_seconds: Option<f32>,
    /// Who released it.
    pub source: Option<Key>,
}

impl Cloud {
    /// Whether it hides one end of a line from the other.
    #[inline]
    pub fn blocks(&self, from: Vec3, to: Vec3) -> bool {
        let line = to - from;
        let share =
            ((self.position - from).dot(line) / line.length_squared().max(1e-9)).clamp(0.0, 1.0);
        self.knockout_seconds.is_none()
            && (from + line * share).distance_squared(self.position) < self.radius * self.radius
    }
}

/// The shared state of stealth.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Affairs {
    /// The alarms that are on.
    pub alarms: Vec<Alarm>,
    /// Smoke and gas.
    pub clouds: Vec<Cloud>,
    /// The events that schedules follow, each with its latest tick, oldest first.
    pub announced: Vec<(Name, u64)>,
    /// Where panic began, and when.
    pub panics: Vec<(Vec3, u64)>,
    /// How many have chosen each exit.
    pub departures: Vec<(Key, u32)>,
}

/// Appends to a list that has a limit.
pub fn add<T>(list: &mut Vec<T>, item: T) {
    if list.len() >= ROOM {
        list.remove(0);
    }
    list.push(item);
}

impl Affairs {
    /// Adds smoke or gas.
    pub fn release(
        &mut self,
        position: Vec3,
        radius: f32,
        until: u64,
        knockout_seconds: Option<f32>,
        source: Option<Key>,
    ) {
        add(
            &mut self.clouds,
            Cloud {
                position,
                radius,
                until,
                knockout_seconds,
                source,
            },
        );
    }

    /// A team's alarm, if it is on.
    pub fn alarm(&self, team: i32) -> Option<&Alarm> {
        self.alarms.iter().find(|alarm| alarm.team == team)
    }

    /// Starts or renews an alarm. Says whether it is new.
    pub fn raise_alarm(&mut self, team: i32, position: Vec3, raised: u64, until: u64) -> bool {
        let is_new = self.alarm(team).is_none();
        self.alarms.retain(|alarm| alarm.team != team);
        add(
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
        add(&mut self.announced, (event, tick));
    }

    /// Checks what came from a file or a packet.
    pub fn check_stored(&self) -> Result<(), Invalid> {
        let lengths = [
            self.alarms.len(),
            self.clouds.len(),
            self.announced.len(),
            self.panics.len(),
            self.departures.len(),
        ];
        lengths
            .into_iter()
            .try_for_each(|length| limits::count("the length of a list", length, 0..=ROOM))?;
        let places = self
            .alarms
            .iter()
            .map(|alarm| alarm.position)
            .chain(self.clouds.iter().map(|cloud| cloud.position))
            .chain(self.panics.iter().map(|panic| panic.0));
        places
            .into_iter()
            .try_for_each(|place| check_point("position", place))
    }
}
