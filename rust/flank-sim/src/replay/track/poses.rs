//! Poses as columns of whole numbers, each stored as its difference from the frame before.

use std::collections::BTreeMap;

use flank_core::{Invalid, limits};
use serde::{Deserialize, Serialize};

use super::Frame;
use crate::actor::snapshot::{COLUMNS, Column, Words};
use crate::{Actor, Presence};

/// The column that a client's recording has beside those of a snapshot.
const PRESENCE: &str = "presence";
const PRESENCES: [Presence; 3] = [Presence::Here, Presence::Ping, Presence::Absent];

/// The name of each column of a file, and its steps in one unit.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Columns(Vec<(String, f32)>);

impl Columns {
    pub fn current() -> Self {
        let known = COLUMNS
            .iter()
            .map(|column| (column.name.into(), column.steps));
        Self(known.chain([(PRESENCE.into(), 1.0)]).collect())
    }

    pub fn check(&self) -> Result<(), Invalid> {
        limits::count("the number of columns", self.0.len(), 0..=64)?;
        let check =
            |(_, steps): &(String, f32)| limits::range("the steps of a column", *steps, 1e-3..=1e6);
        self.0.iter().try_for_each(check)
    }
}

/// An actor's latest values, in the current columns.
#[derive(Default)]
pub(super) struct PoseWriter([i32; COLUMNS.len() + 1]);

impl PoseWriter {
    pub fn write(&mut self, number: u32, actor: &Actor, frame: &mut Frame) {
        let words = actor.snapshot_words();
        let presence = PRESENCES.iter().position(|it| *it == actor.presence());
        let values = COLUMNS.iter().map(|column| column.get(&words));
        let values = values.chain([presence.unwrap_or_default() as i32]);
        let mut mask = 0;
        let mut differences = Vec::new();
        for (place, (latest, value)) in self.0.iter_mut().zip(values).enumerate() {
            if *latest != value {
                mask |= 1 << place;
                differences.push(value.wrapping_sub(*latest));
                *latest = value;
            }
        }
        if mask != 0 {
            frame.poses.push((number, mask, differences));
        }
    }
}

/// An actor in one frame.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Posed {
    pub words: Words,
    pub presence: Presence,
}

enum Meaning {
    /// With the factor from the file's steps to today's.
    Column(&'static Column, f64),
    Presence,
    Unknown,
}

/// Sums up the differences of one reel.
pub(crate) struct PoseReader {
    meanings: Vec<Meaning>,
    /// By the actors' numbers, in the columns of the file.
    values: BTreeMap<u32, Vec<i32>>,
}

impl PoseReader {
    pub fn new(columns: &Columns) -> Self {
        let meaning = |(name, steps): &(String, f32)| match COLUMNS
            .iter()
            .find(|it| it.name == name)
        {
            Some(column) => Meaning::Column(column, f64::from(column.steps) / f64::from(*steps)),
            None if name == PRESENCE => Meaning::Presence,
            None => Meaning::Unknown,
        };
        Self {
            meanings: columns.0.iter().map(meaning).collect(),
            values: BTreeMap::new(),
        }
    }

    pub fn read(&mut self, frame: &Frame) {
        for (number, mask, differences) in &frame.poses {
            let values = self.values.entry(*number).or_default();
            values.resize(self.meanings.len(), 0);
            let changed = values
                .iter_mut()
                .enumerate()
                .filter(|(place, _)| mask >> place & 1 == 1);
            for ((_, value), difference) in changed.zip(differences) {
                *value = value.wrapping_add(*difference);
            }
        }
    }

    pub fn get(&self, number: u32) -> Option<Posed> {
        let mut posed = Posed::default();
        for (meaning, &value) in self.meanings.iter().zip(self.values.get(&number)?) {
            match meaning {
                Meaning::Column(column, factor) => {
                    column.put(&mut posed.words, (f64::from(value) * factor).round() as i32)
                }
                Meaning::Presence => {
                    posed.presence = *PRESENCES.get(value as usize).unwrap_or(&Presence::Absent)
                }
                Meaning::Unknown => {}
            }
        }
        Some(posed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::actor::snapshot;

    #[test]
    fn columns_are_found_by_name_whatever_their_order_and_steps() {
        let columns = [
            ("mood", 1.0),
            ("stance", 1.0),
            ("y", 1000.0),
            (PRESENCE, 1.0),
        ];
        let mut reader = PoseReader::new(&Columns(
            columns.map(|(name, steps)| (name.into(), steps)).into(),
        ));
        for pose in [(7, 0b0111, vec![9, 1, 2000]), (7, 0b1100, vec![500, 1])] {
            reader.read(&Frame {
                poses: vec![pose],
                ..Frame::default()
            });
        }
        let Posed { words, presence } = reader.get(7).unwrap();
        assert_eq!(snapshot::figure(&words).feet, glam::Vec3::Y * 2.5);
        assert_eq!(snapshot::stance(&words), flank_world::Stance::Crouched);
        assert_eq!(presence, Presence::Ping);
    }
}
