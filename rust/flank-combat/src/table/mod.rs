//! Weapons as the rows of a spreadsheet, and checks of their balance.

mod columns;
mod lint;
mod sheet;

pub use lint::{Finding, lint, time_to_kill};

use flank_core::{Checked, Validate};

use crate::WeaponDefinition;
use columns::{COLUMNS, Column, Field};
use sheet::Sheet;

/// The most weapons in a table.
const ROWS: usize = 4096;

/// One row of a table.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// What players call it.
    pub name: String,
    /// Its tuning.
    pub weapon: WeaponDefinition,
}

impl Entry {
    /// A weapon under a name.
    pub fn new(name: impl Into<String>, weapon: WeaponDefinition) -> Self {
        Self {
            name: name.into(),
            weapon,
        }
    }
}

/// Why a table was refused. It names the row, as a spreadsheet counts them, and the column.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TableError(String);

/// The ten weapons that come with Flank, one of each category.
pub fn presets() -> Vec<Entry> {
    read(include_bytes!("presets.csv"), &[]).unwrap_or_default()
}

impl WeaponDefinition {
    /// The preset of this id, such as `shotgun`. See [`presets`].
    pub fn preset(id: &str) -> Option<Checked<Self>> {
        Checked::new(
            presets()
                .into_iter()
                .find(|entry| entry.weapon.id.as_str() == id)?
                .weapon,
        )
        .ok()
    }
}

/// A table as CSV in UTF-8, with the byte-order mark that Excel needs.
pub fn write(entries: &[Entry]) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::from("\u{feff}"));
    let rows = entries.iter().map(|entry| {
        let mut entry = entry.clone();
        columns()
            .map(|(is_second, column)| {
                column
                    .field(&mut entry, is_second)
                    .map(|field| field.show())
                    .unwrap_or_default()
            })
            .collect()
    });
    for row in [columns().map(title).collect::<Vec<_>>()]
        .into_iter()
        .chain(rows)
    {
        // Writing to memory cannot fail.
        let _ = writer.write_record(row);
    }
    writer.into_inner().unwrap_or_default()
}

/// Every column, and whether it is of the secondary fire mode.
fn columns() -> impl Iterator<Item = (bool, &'static Column)> {
    let second = COLUMNS.iter().filter(|column| column.is_of_mode());
    COLUMNS
        .iter()
        .map(|column| (false, column))
        .chain(second.map(|column| (true, column)))
}

fn title((is_second, column): (bool, &Column)) -> String {
    format!(
        "{}{}",
        if is_second { "secondary_" } else { "" },
        column.name
    )
}

/// Reads CSV as spreadsheets save it. A column that is left out, or a cell that is empty, keeps what
/// the weapon of that id has in `known`, or else the default.
pub fn read(bytes: &[u8], known: &[Entry]) -> Result<Vec<Entry>, TableError> {
    let sheet = Sheet::read(bytes)?;
    let mut layout = Vec::new();
    for (place, heading) in sheet
        .headings()
        .filter(|(_, heading)| !sheet::plain(heading).starts_with("note"))
    {
        let found = columns().find(|column| sheet::plain(&title(*column)) == sheet::plain(heading));
        let column = found.ok_or_else(|| {
            sheet.heading_error(
                place,
                "no weapon has this; a column of your own must start with \"note\"",
            )
        })?;
        if layout
            .iter()
            .any(|(_, other)| title(*other) == title(column))
        {
            return Err(sheet.heading_error(place, "it is there twice"));
        }
        layout.push((place, column));
    }
    let (mut entries, mut blank) = (Vec::new(), Entry::default());
    let numeric = layout.iter().filter(|(_, (_, column))| {
        matches!(
            column.field(&mut blank, false),
            Some(Field::Number(_) | Field::Curve(_))
        )
    });
    let mark = sheet.decimal_mark(&numeric.map(|(place, _)| *place).collect::<Vec<_>>());
    for row in sheet.rows() {
        if entries.len() == ROWS {
            return Err(TableError(format!(
                "row {}: a table holds at most {ROWS} weapons",
                row.number
            )));
        }
        let id = sheet::unquote(row.cell(sheet.id));
        if id.is_empty() {
            return Err(sheet.error(row, sheet.id, "it is empty, and every weapon needs one"));
        }
        let old = known
            .iter()
            .find(|entry| entry.weapon.id.as_str().eq_ignore_ascii_case(id));
        let mut entry = old
            .cloned()
            .unwrap_or_else(|| Entry::new(id, WeaponDefinition::default()));
        let mut second = layout.iter().filter(|(_, (is_second, _))| *is_second);
        if second
            .clone()
            .any(|(_, (_, column))| column.name == "trigger")
            && second.all(|(place, _)| row.cell(*place).is_empty())
        {
            entry.weapon.secondary = None;
        }
        for (place, (is_second, column)) in layout
            .iter()
            .filter(|(place, _)| !row.cell(*place).is_empty())
        {
            if *is_second {
                entry.weapon.secondary.get_or_insert_default();
            }
            let outcome = column
                .field(&mut entry, *is_second)
                .map_or(Ok(()), |field| field.take(row.cell(*place), mark));
            outcome
                .and_then(|()| {
                    entry
                        .weapon
                        .validate()
                        .map_err(|error| error.renamed("it").to_string())
                })
                .map_err(|problem| sheet.error(row, *place, &problem))?;
        }
        if let Some(old) = old {
            entry.weapon.id = old.weapon.id.clone();
        }
        entries.push(entry);
    }
    Ok(entries)
}
