//! Cells and numbers, from a file as a spreadsheet or a person saved it.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::TableError;

const BYTES: usize = 8 << 20;
/// What makes a spreadsheet take a cell for a formula, and the mark that stops it.
const LIVE: [char; 8] = ['=', '+', '-', '@', '\t', '\r', '\n', '\''];

pub struct Row {
    /// From 1, as a spreadsheet shows it.
    pub number: usize,
    cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, place: usize) -> &str {
        self.cells.get(place).map_or("", String::as_str)
    }
}

pub struct Sheet {
    /// The headings, and the rows under them that are not blank.
    rows: Vec<Row>,
    /// The place of the column `id`.
    pub id: usize,
    delimiter: u8,
}

/// Text without its case, spaces and punctuation.
pub fn plain(text: &str) -> String {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// Text that no spreadsheet will run.
pub fn quote(text: &str) -> String {
    format!(
        "{}{text}",
        if text.trim_start_matches(' ').starts_with(LIVE) {
            "'"
        } else {
            ""
        }
    )
}

pub fn unquote(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|rest| rest.trim_start_matches(' ').starts_with(LIVE))
        .unwrap_or(cell)
}

fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A table has few words to go by, so a Western domain makes Windows-1252 win where it is plausible.
    let encoding = detector.guess(Some(b"fr"), Utf8Detection::Allow);
    // A byte-order mark overrides the guess.
    encoding.decode(bytes).0
}

fn split(text: &str, delimiter: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let mut number = 0;
    let rows = reader.records().flatten().map(|record| {
        // The reader passes over empty lines, which a spreadsheet counts.
        let start = record
            .position()
            .map_or(0, |position| position.byte() as usize);
        number += 1 + text.as_bytes()[start..]
            .iter()
            .take_while(|byte| **byte == b'\n')
            .count();
        Row {
            number,
            cells: record.iter().map(|cell| cell.trim().into()).collect(),
        }
    });
    rows.filter(|row| row.cells.iter().any(|cell| !cell.is_empty()))
        .collect()
}

/// Whether a number could be read either way, as 1,200 can.
fn is_ambiguous(text: &str) -> bool {
    text.trim_start_matches('-')
        .split_once(['.', ','])
        .is_some_and(|(whole, rest)| {
            (1..=3).contains(&whole.len())
                && !whole.starts_with('0')
                && rest.len() == 3
                && rest.bytes().all(|byte| byte.is_ascii_digit())
        })
}

/// `mark` is the file's decimal mark, if that is known.
pub fn number(cell: &str, mark: Option<char>) -> Result<f32, String> {
    let text: String = cell
        .chars()
        .filter(|c| !c.is_whitespace() && *c != '\'')
        .map(|c| if c == '−' { '-' } else { c })
        .collect();
    let last = text.chars().rfind(|c| ".,".contains(*c));
    let decimal = match last {
        _ if is_ambiguous(&text) => Some(mark.ok_or_else(|| {
            format!("{cell:?} could be a decimal or thousands; write it without grouping")
        })?),
        Some(last) if text.matches(last).count() == 1 => Some(last),
        _ => None,
    };
    let (whole, fraction) = decimal
        .and_then(|decimal| text.rsplit_once(decimal))
        .unwrap_or((&text, ""));
    let is_grouped_well = whole
        .split(['.', ','])
        .skip(1)
        .all(|group| group.len() == 3);
    let digits = format!(
        "{}{}{fraction}",
        whole.replace(['.', ','], ""),
        if fraction.is_empty() { "" } else { "." }
    );
    let value = digits.strip_suffix('%').map_or_else(
        || digits.parse(),
        |share| share.parse::<f32>().map(|share| share / 100.0),
    );
    value
        .ok()
        .filter(|value| is_grouped_well && value.is_finite())
        .ok_or_else(|| format!("{cell:?} is not a number"))
}

impl Sheet {
    pub fn read(bytes: &[u8]) -> Result<Self, TableError> {
        if bytes.len() > BYTES {
            return Err(TableError("the file is larger than 8 MiB".into()));
        }
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(&[0xd0, 0xcf]) {
            return Err(TableError("this is a workbook; save it as CSV".into()));
        }
        let text = decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
        let text = text
            .strip_prefix("sep=")
            .and_then(|rest| rest.split_once('\n'))
            .map_or(&text[..], |(_, rest)| rest);
        let readings = [b'\t', b';', b','].into_iter().filter_map(|delimiter| {
            let mut rows = split(text, delimiter);
            let (first, id) = rows.iter().enumerate().find_map(|(at, row)| {
                Some((at, row.cells.iter().position(|cell| plain(cell) == "id")?))
            })?;
            rows.drain(..first);
            Some(Self {
                rows,
                id,
                delimiter,
            })
        });
        let sheet = readings.max_by_key(|sheet| sheet.rows[0].cells.len());
        let sheet = sheet.ok_or_else(|| TableError("no row has the heading \"id\"".into()))?;
        for row in sheet.rows() {
            if let Some(place) = (0..row.cells.len())
                .find(|place| sheet.rows[0].cell(*place).is_empty() && !row.cell(*place).is_empty())
            {
                return Err(sheet.error(
                    row,
                    place,
                    "this cell is under no heading; has a decimal comma split a number?",
                ));
            }
        }
        Ok(sheet)
    }

    pub fn headings(&self) -> impl Iterator<Item = (usize, &str)> {
        self.rows[0]
            .cells
            .iter()
            .map(String::as_str)
            .enumerate()
            .filter(|(_, heading)| !heading.is_empty())
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows[1..]
    }

    /// The decimal mark, as the plain numbers in some columns agree on it. With none, commas between cells imply a point.
    pub fn decimal_mark(&self, places: &[usize]) -> Option<char> {
        let cells = self
            .rows()
            .iter()
            .flat_map(|row| places.iter().map(|place| row.cell(*place)));
        let plain = cells.filter(|cell| {
            !is_ambiguous(cell) && cell.matches(['.', ',']).count() == 1 && !cell.contains(' ')
        });
        let mut marks = plain.filter_map(|cell| cell.chars().find(|c| ".,".contains(*c)));
        match marks.next() {
            Some(first) => marks.all(|mark| mark == first).then_some(first),
            None => (self.delimiter == b',').then_some('.'),
        }
    }

    pub fn error(&self, row: &Row, place: usize, problem: &str) -> TableError {
        let letters = std::iter::successors(Some(place), |place| (place / 26).checked_sub(1));
        let letters = letters.fold(String::new(), |rest, place| {
            format!("{}{rest}", char::from(b'A' + (place % 26) as u8))
        });
        TableError(format!(
            "row {}, column {letters} ({:?}): {problem}",
            row.number,
            self.rows[0].cell(place)
        ))
    }

    pub fn heading_error(&self, place: usize, problem: &str) -> TableError {
        self.error(&self.rows[0], place, problem)
    }
}
