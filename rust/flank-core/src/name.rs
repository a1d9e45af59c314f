//! Names of attributes, tags and entities.

use std::{cmp::Ordering, fmt, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use xxhash_rust::{const_xxh3, xxh3};

use crate::{Invalid, limits};

/// Text that is copied and compared without allocating. Files store the text.
#[derive(Clone)]
pub struct Name {
    hash: u64,
    text: Text,
}

#[derive(Clone)]
enum Text {
    Static(&'static str),
    Shared(Arc<str>),
}

impl Name {
    /// A name for a `static`.
    pub const fn fixed(text: &'static str) -> Self {
        Self {
            hash: const_xxh3::xxh3_64(text.as_bytes()),
            text: Text::Static(text),
        }
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        match &self.text {
            Text::Static(text) => text,
            Text::Shared(text) => text,
        }
    }

    /// A hash of the text, the same on every machine.
    pub fn digest(&self) -> u64 {
        self.hash
    }

    /// Whether this dotted tag is `query` or lies under it: `state.weapon.firing` matches `state.weapon`.
    pub fn matches(&self, query: &Name) -> bool {
        let rest = self.as_str().strip_prefix(query.as_str());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    /// Checks that this is made of dotted words, as attributes, tags and abilities are.
    pub fn validate(&self, field: &str) -> Result<(), Invalid> {
        let is_word = |word: &str| {
            !word.is_empty()
                && word
                    .chars()
                    .all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
        };
        if self.as_str().len() <= limits::NAME_BYTES && self.as_str().split('.').all(is_word) {
            return Ok(());
        }
        let allowed = format!(
            "words of letters, digits, _ and -, joined by dots, in at most {} bytes",
            limits::NAME_BYTES
        );
        Err(Invalid::new(field, format!("{self:?}"), allowed))
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self {
            hash: xxh3::xxh3_64(text.as_bytes()),
            text: Text::Shared(text.into()),
        }
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<&Name> for Name {
    fn from(name: &Name) -> Self {
        name.clone()
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl Eq for Name {}

impl std::hash::Hash for Name {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::from)
    }
}

/// What identifies an entity in files, packets and hashes: the same on every machine and in every run.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key(Name);

impl Key {
    /// The text.
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// A hash of the text, the same on every machine.
    pub fn digest(&self) -> u64 {
        self.0.digest()
    }

    /// Checks the length.
    pub fn validate(&self) -> Result<(), Invalid> {
        limits::count(
            "the length of a key",
            self.as_str().len(),
            1..=limits::KEY_BYTES,
        )
    }
}

impl From<&str> for Key {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<String> for Key {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl From<&Key> for Key {
    fn from(key: &Key) -> Self {
        key.clone()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_matches_its_ancestors_by_whole_words() {
        let tag = Name::fixed("state.weapon.firing");
        for (query, expected) in [
            ("state", true),
            ("state.weapon", true),
            ("state.weapon.firing", true),
            ("state.weap", false),
            ("weapon", false),
            ("state.weapon.firing.fast", false),
        ] {
            assert_eq!(tag.matches(&query.into()), expected, "{query}");
        }
    }

    #[test]
    fn fixed_and_runtime_names_are_equal() {
        assert_eq!(Name::fixed("health"), Name::from("health"));
        assert_ne!(Name::fixed("health"), Name::from("Health"));
    }

    #[test]
    fn only_dotted_words_are_valid() {
        assert!(Name::from("ammo.9mm_é-x").validate("tag").is_ok());
        for text in ["", "a..b", ".a", "a b", "a\n", &"x".repeat(200)] {
            assert!(Name::from(text).validate("tag").is_err(), "{text:?}");
        }
    }
}
