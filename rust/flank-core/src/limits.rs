//! Validation at the edge, and the limits that it enforces.

use std::{fmt::Display, ops::RangeInclusive};

use crate::Name;

/// The longest name of an attribute, tag, effect or ability.
pub const NAME_BYTES: usize = 96;
/// The longest entity key.
pub const KEY_BYTES: usize = 1024;
/// The most entries in one list of a definition, and the most effects or tags on an actor.
pub const LIST: usize = 64;
/// Any length of time, in seconds.
pub const SECONDS: RangeInclusive<f32> = 0.0..=86_400.0;
/// Any value of an attribute.
pub const AMOUNT: RangeInclusive<f32> = -1e9..=1e9;

/// A value that was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{field} is {value}, but must be {allowed}")]
pub struct Invalid {
    field: String,
    value: String,
    allowed: String,
}

impl Invalid {
    /// Describes a refused value.
    pub fn new(field: &str, value: impl Display, allowed: impl Display) -> Self {
        Self {
            field: field.into(),
            value: value.to_string(),
            allowed: allowed.to_string(),
        }
    }

    /// Names the thing that holds the field.
    pub fn within(mut self, owner: impl Display) -> Self {
        self.field = format!("{owner}.{}", self.field);
        self
    }

    /// The same complaint, about a field that the user knows by another name.
    pub fn renamed(mut self, field: &str) -> Self {
        self.field = field.into();
        self
    }
}

/// Checks that a number lies in a range. NaN lies in none.
#[inline]
pub fn range<T: PartialOrd + Display>(
    field: &str,
    value: T,
    allowed: RangeInclusive<T>,
) -> Result<(), Invalid> {
    if allowed.contains(&value) {
        return Ok(());
    }
    Err(Invalid::new(
        field,
        value,
        format!("from {} to {}", allowed.start(), allowed.end()),
    ))
}

/// Checks a size.
pub fn count(field: &str, value: usize, allowed: RangeInclusive<usize>) -> Result<(), Invalid> {
    range(field, value, allowed)
}

/// Checks the length of a list.
pub fn list<T>(field: &str, items: &[T]) -> Result<(), Invalid> {
    if items.len() <= LIST {
        return Ok(());
    }
    Err(Invalid::new(
        field,
        format!("{} entries long", items.len()),
        format!("at most {LIST}"),
    ))
}

/// Checks a list of names.
pub fn names(field: &str, names: &[Name]) -> Result<(), Invalid> {
    list(field, names)?;
    names.iter().try_for_each(|name| name.validate(field))
}

/// Checks that no name occurs twice.
pub fn distinct<'a>(
    field: &str,
    names: impl Iterator<Item = &'a Name> + Clone,
) -> Result<(), Invalid> {
    for (index, name) in names.clone().enumerate() {
        if names.clone().take(index).any(|earlier| earlier == name) {
            return Err(Invalid::new(
                field,
                format!("given {name:?} twice"),
                "given each name once",
            ));
        }
    }
    Ok(())
}

/// Tuning that can be wrong.
pub trait Validate {
    /// Names the first field that is out of bounds.
    fn validate(&self) -> Result<(), Invalid>;
}

impl Validate for () {
    fn validate(&self) -> Result<(), Invalid> {
        Ok(())
    }
}

/// The most entries in a list that [`push_bounded`] adds to.
pub const BOUNDED: usize = 256;

/// Appends to a list. When that is full, its oldest entry makes room.
pub fn push_bounded<T>(list: &mut Vec<T>, item: T) {
    if list.len() >= BOUNDED {
        list.remove(0);
    }
    list.push(item);
}

/// Returns early, naming the field, unless each field of a struct lies in a range.
#[macro_export]
macro_rules! check_fields {
    ($owner:expr, $allowed:expr => $($field:ident),+) => {
        $($crate::limits::range(stringify!($field), $owner.$field, $allowed)?;)+
    };
}
