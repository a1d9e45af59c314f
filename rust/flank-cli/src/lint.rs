//! `flank lint`: checks a table of weapons, and charts how fast each kills.

use std::io::Read;
use std::path::PathBuf;

use anyhow::Context;
use flank::Zone;
use flank::table::{self, Entry};

/// The length of the longest bar.
const BAR: f32 = 30.0;

#[derive(clap::Args)]
pub struct Task {
    /// A CSV file of weapons [default: the ten presets]
    table: Option<PathBuf>,
    /// Write the table as clean CSV, with every column
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// The ranges to print, in metres
    #[arg(long, value_delimiter = ',', default_value = "5,25,50,100", value_parser = amount)]
    ranges: Vec<f32>,
    /// The target's health
    #[arg(long, default_value = "100", value_parser = amount)]
    health: f32,
    /// The target's armor
    #[arg(long, default_value = "0", value_parser = amount)]
    armor: f32,
}

fn amount(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|number| (0.0..=1e6).contains(number))
        .ok_or("it must be a number from 0 to a million")
}

impl Task {
    /// What to print, and whether nothing is wrong.
    pub fn run(&self) -> anyhow::Result<(Vec<String>, bool)> {
        let (entries, headings) = match &self.table {
            Some(path) => {
                let mut bytes = Vec::new();
                // A longer file is refused.
                let read = std::fs::File::open(path)
                    .and_then(|file| file.take(9 << 20).read_to_end(&mut bytes));
                read.with_context(|| format!("cannot read {}", path.display()))?;
                let entries =
                    table::read(&bytes, &[]).with_context(|| path.display().to_string())?;
                (entries, table::headings(&bytes)?)
            }
            None => (table::presets(), table::Headings::default()),
        };
        if let Some(path) = &self.export {
            table::check_overwrite(&std::fs::read(path).unwrap_or_default())
                .map_err(std::io::Error::other)
                .and_then(|()| flank::write_file(path, &table::write(&entries)))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        let findings = table::lint(&entries);
        let mut lines: Vec<_> = [Zone::Chest, Zone::Head, Zone::Limb]
            .into_iter()
            .flat_map(|zone| self.chart(&entries, zone))
            .collect();
        for (what, columns) in [
            ("not read", headings.ignored),
            (
                "missing, so the default rifle's values were used",
                headings.missing,
            ),
        ] {
            if !columns.is_empty() {
                lines.push(format!("columns {what}: {columns:?}"));
            }
        }
        lines.extend(findings.iter().map(|finding| format!("problem: {finding}")));
        lines.push(format!(
            "weapons: {}, problems: {}",
            entries.len(),
            findings.len()
        ));
        Ok((lines, findings.is_empty()))
    }

    fn chart(&self, entries: &[Entry], zone: Zone) -> Vec<String> {
        let time = |entry: &Entry, range: &f32| {
            table::time_to_kill(&entry.weapon, zone, *range, self.health, self.armor)
        };
        let first = |entry| self.ranges.first().and_then(|range| time(entry, range));
        let longest = entries.iter().filter_map(first).fold(1e-3, f32::max);
        let width = entries
            .iter()
            .map(|entry| entry.weapon.id.as_str().len())
            .fold(14, usize::max);
        let heading: String = self
            .ranges
            .iter()
            .map(|range| format!("{:>8}", format!("{range} m")))
            .collect();
        let rows = entries.iter().map(|entry| {
            let cells = self.ranges.iter().map(|range| {
                time(entry, range)
                    .map_or(format!("{:>8}", "-"), |seconds| format!("{seconds:>6.2} s"))
            });
            let bar =
                "#".repeat((first(entry).unwrap_or_default() / longest * BAR).ceil() as usize);
            format!(
                "{:width$}{}  {bar}",
                entry.weapon.id.as_str(),
                cells.collect::<String>()
            )
            .trim_end()
            .into()
        });
        [format!("{:width$}{heading}", format!("{zone:?} kill"))]
            .into_iter()
            .chain(rows)
            .chain([String::new()])
            .collect()
    }
}
