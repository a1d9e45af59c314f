//! Tells a misspelt heading from that of a designer's own column.

use super::sheet::plain;

/// Shorter words are alike by chance, as "game" and "name" are.
const TELLING_LENGTH: usize = 5;

fn sorted_words(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    let mut words: Vec<_> = words.map(plain).filter(|word| !word.is_empty()).collect();
    words.sort();
    words
}

/// The slips of the finger between two words, if they are few enough to be such.
fn typos(written: &str, title: &str) -> Option<usize> {
    let starts_alike = written.chars().next() == title.chars().next();
    let allowed = match starts_alike {
        true => (title.len() / 4).min(3),
        false => usize::from(title.len() >= TELLING_LENGTH),
    };
    // The distance costs the product of the lengths, and a heading can be as long as the file.
    let is_near = written.chars().count().abs_diff(title.len()) <= allowed;
    is_near
        .then(|| strsim::osa_distance(written, title))
        .filter(|distance| *distance <= allowed)
}

/// How far a heading is from a column's title, if it looks like an attempt at it.
fn distance(heading: &str, title: &str) -> Option<usize> {
    let written = plain(heading);
    let wanted = plain(title);
    let is_reordered = || sorted_words(heading) == sorted_words(title);
    let is_cut_short = written.len() >= TELLING_LENGTH && wanted.starts_with(&written);
    typos(&written, &wanted)
        .or_else(|| is_cut_short.then(|| wanted.len() - written.len()))
        .or_else(|| is_reordered().then_some(0))
}

/// The title that an unknown heading was probably meant to be.
///
/// `is_missing` tells the titles that the table lacks. Only those can be meant by a heading such as "Damage (HP)",
/// because beside the real column it is more likely a remark such as "Damage (old)".
pub fn meant_title<'a>(
    heading: &str,
    titles: &'a [String],
    is_missing: impl Fn(&str) -> bool,
) -> Option<&'a str> {
    let without_unit = heading.split_once(['(', '[']).map(|(name, _)| name);
    let rate = |title: &'a String| {
        let distance = match without_unit {
            Some(name) => distance(name, title).filter(|_| is_missing(title)),
            None => distance(heading, title),
        };
        Some((distance?, title.as_str()))
    };
    titles.iter().filter_map(rate).min().map(|(_, title)| title)
}
