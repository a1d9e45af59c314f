//! Weapons as the rows of a spreadsheet, and checks of their balance.

mod columns;
mod lint;
mod sheet;
mod spelling;

pub use lint::{Finding, lint, time_to_kill};

use std::collections::BTreeMap;

use flank_core::{Checked, Validate};

use crate::WeaponDefinition;
use columns::{COLUMNS, Column, Field};
use sheet::Sheet;

/// The most weapons in a table.
const ROWS: usize = 4096;
/// The most columns that are not ours. Each heading is compared with all of ours.
const OWN_COLUMNS: usize = 1024;
/// What a spreadsheet calls the row that sums up the others.
const TOTALS: [&str; 5] = ["total", "totals", "grandtotal", "sum", "average"];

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

/// How the columns of a file differ from those that [`write()`] gives.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Headings {
    /// The designer's own, which are not read.
    pub ignored: Vec<String>,
    /// Those that the file lacks, apart from the secondary fire mode's.
    pub missing: Vec<String>,
}

/// Which columns of a file [`read`] passes over, and which it does not find.
pub fn headings(bytes: &[u8]) -> Result<Headings, TableError> {
    match_headings(&Sheet::read(bytes)?).map(|(_, headings)| headings)
}

/// Checks that writing a table over a file loses no column of the designer's own.
#[doc(hidden)]
pub fn check_overwrite(old: &[u8]) -> Result<(), String> {
    match headings(old).unwrap_or_default().ignored.first() {
        Some(heading) => Err(format!(
            "it has columns of your own, such as {heading:?}, which would be lost. Export to another file"
        )),
        None => Ok(()),
    }
}

/// Each column of ours that a sheet has, with its place there.
type Layout = Vec<(usize, (bool, &'static Column))>;

fn match_headings(sheet: &Sheet) -> Result<(Layout, Headings), TableError> {
    let by_name: BTreeMap<_, _> = columns()
        .map(|column| (sheet::plain(&title(column)), column))
        .collect();
    let mut layout = Layout::new();
    let mut unknown = Vec::new();
    let has =
        |layout: &Layout, wanted: &str| layout.iter().any(|(_, column)| title(*column) == wanted);
    for (place, heading) in sheet.headings() {
        match by_name.get(&sheet::plain(heading)) {
            Some(column) if has(&layout, &title(*column)) => {
                return Err(sheet.heading_error(place, "it is there twice"));
            }
            Some(column) => layout.push((place, *column)),
            None if unknown.len() == OWN_COLUMNS => {
                let problem = format!("a table has at most {OWN_COLUMNS} columns of your own");
                return Err(sheet.heading_error(place, &problem));
            }
            None => unknown.push((place, heading)),
        }
    }
    let titles: Vec<_> = columns().map(title).collect();
    for (place, heading) in &unknown {
        if !sheet::plain(heading).starts_with("note")
            && let Some(meant) =
                spelling::meant_title(heading, &titles, |title| !has(&layout, title))
        {
            let problem = format!(
                "no weapon has this; write {meant:?}, or for a column of your own start the heading with \"note\""
            );
            return Err(sheet.heading_error(*place, &problem));
        }
    }
    let first_mode = columns().filter(|(is_second, _)| !is_second).map(title);
    let headings = Headings {
        ignored: unknown
            .iter()
            .map(|(_, heading)| heading.to_string())
            .collect(),
        missing: first_mode.filter(|title| !has(&layout, title)).collect(),
    };
    Ok((layout, headings))
}

/// Reads CSV as spreadsheets save it. A column that is left out, or a cell that is empty, keeps what
/// the weapon of that id has in `known`, or else the default.
///
/// A column that no weapon has is the designer's own, unless its heading looks like a misspelling of one of ours.
pub fn read(bytes: &[u8], known: &[Entry]) -> Result<Vec<Entry>, TableError> {
    let sheet = Sheet::read(bytes)?;
    let (layout, _) = match_headings(&sheet)?;
    let mut entries = Vec::new();
    let mut blank = Entry::default();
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
        let is_text = |(place, (_, column)): &(usize, (bool, &Column))| {
            ["name", "category"].contains(&column.name) && !row.cell(*place).is_empty()
        };
        if old.is_none() && TOTALS.contains(&&*sheet::plain(id)) && !layout.iter().any(is_text) {
            let problem = "this looks like a row of totals; remove it, or give the weapon a name";
            return Err(sheet.error(row, sheet.id, problem));
        }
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
