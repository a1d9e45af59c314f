//! A library of weapons, and its spreadsheet.

use flank::table::{self, Entry};
use flank::{Invalid, Zone};
use godot::global::Error;
use godot::prelude::*;

use super::{FlankWeaponDefinition, Slots, build_all};
use crate::class::Tuned;
use crate::convert::Property;
use crate::lists::Resources;
use crate::report::{self, Report};

flank_class! {
    /// Weapons that are balanced together. Its inspector exports and imports CSV, lists faults and charts the time to kill.
    class FlankWeaponTable: Resource { slots: Slots<FlankWeaponDefinition>, error: GString, ignored: PackedStringArray, }
    tuning {
        /// One for each row.
        #[export]
        weapons: Resources<FlankWeaponDefinition> => slots;
    }
    readings {
        /// Why the latest import was refused, with the row and the column.
        last_error: GString => |this| this.bind().error.clone();
        /// The headings of your own columns, which the latest import did not read.
        ignored_columns: PackedStringArray => |this| this.bind().ignored.clone();
    }
}

#[flank_api(secondary)]
impl FlankWeaponTable {
    /// Writes the weapons as CSV. A name that a spreadsheet would take for a formula is written as text.
    /// It does not write over a file that has columns of your own.
    #[func]
    fn export_csv(&self, path: GString) -> Error {
        let this = self.to_gd();
        if let Err(problem) = table::check_overwrite(&report::read_file(&path).unwrap_or_default())
        {
            report::error(&this, format!("cannot write {path}: {problem}"));
            return Error::ERR_ALREADY_EXISTS;
        }
        self.entries()
            .or_report(&this)
            .map_or(Error::ERR_INVALID_DATA, |entries| {
                report::write_file(&this, &path, &table::write(&entries))
            })
    }

    /// Reads CSV. Each row changes the weapon of its id in place, or adds one. After an error nothing has changed, and [member last_error] says why.
    #[func]
    fn import_csv(&mut self, path: GString) -> Error {
        let mut ignored = Vec::new();
        let read = |known: Vec<Entry>| {
            let bytes = report::read_file(&path)?;
            let rows = table::read(&bytes, &known).map_err(|error| error.to_string())?;
            ignored = table::headings(&bytes).unwrap_or_default().ignored;
            let twin = rows.iter().enumerate().find(|(at, row)| {
                rows[..*at]
                    .iter()
                    .any(|other| other.weapon.id == row.weapon.id)
            });
            twin.map(|(_, row)| format!("two rows have the id {:?}", row.weapon.id))
                .map_or(Ok(rows), Err)
        };
        let outcome = self
            .entries()
            .map_err(|error| error.to_string())
            .and_then(read);
        self.ignored = ignored.iter().map(GString::from).collect();
        self.error = outcome
            .as_ref()
            .err()
            .map(GString::from)
            .unwrap_or_default();
        let Ok(rows) = outcome else {
            return Error::ERR_PARSE_ERROR;
        };
        for Entry { name, weapon, .. } in rows {
            let old = self
                .slots
                .iter_shared()
                .flatten()
                .find(|old| old.bind().build().is_ok_and(|old| old.id == weapon.id));
            let mut resource = old.unwrap_or_else(|| {
                let new = FlankWeaponDefinition::new_gd();
                self.slots.push(&new);
                new
            });
            resource.bind_mut().adopt(&name, &weapon);
        }
        self.retuned();
        Error::OK
    }

    /// Duplicate ids, missing recoil curves and impossible values, each with its weapon's id.
    #[func]
    fn lint(&self) -> PackedStringArray {
        match self.entries() {
            Ok(entries) => report::warnings(
                table::lint(&entries)
                    .iter()
                    .map(|finding| Some(finding.to_string())),
            ),
            Err(error) => report::warnings([Some(error.to_string())]),
        }
    }

    /// For each weapon, the seconds from the first shot to the kill if every pellet hits a zone such as [constant FlankHitbox.ZONE_CHEST].
    /// It is `INF` where the weapon cannot kill.
    #[func]
    fn get_times_to_kill(
        &self,
        distance: f32,
        #[opt(default = 1)] zone: i64,
        #[opt(default = 100.0)] health: f32,
        #[opt(default = 0.0)] armor: f32,
    ) -> PackedFloat32Array {
        let both = self
            .entries()
            .and_then(|entries| Ok((entries, Zone::read("zone", zone)?)))
            .or_report(&self.to_gd());
        let times = both.iter().flat_map(|(entries, zone)| {
            entries
                .iter()
                .map(|entry| table::time_to_kill(&entry.weapon, *zone, distance, health, armor))
        });
        times
            .map(|seconds| seconds.unwrap_or(f32::INFINITY))
            .collect()
    }
}

impl FlankWeaponTable {
    fn entries(&self) -> Result<Vec<Entry>, Invalid> {
        build_all(&self.slots, |weapon| {
            Ok(Entry::new(weapon.title(), weapon.build()?.bare()))
        })
    }
}

impl Tuned for FlankWeaponTable {
    fn retuned(&mut self) {
        self.base_mut().emit_changed();
    }
}
