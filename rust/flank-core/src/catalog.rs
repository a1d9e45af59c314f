//! Encodes state without the tuning in it, so that a packet is small.

use std::any::Any;
use std::cell::Cell;
use std::collections::BTreeMap;

use serde::{Serialize, de::DeserializeOwned};

use crate::envelope::{self, FileError};

thread_local! {
    /// Serde has no way to pass a context to the fields of a derived type.
    static OPEN: Cell<Option<Catalog>> = const { Cell::new(None) };
}

struct Entry {
    bytes: Vec<u8>,
    decoded: Option<Box<dyn Any + Send + Sync>>,
    is_used: bool,
}

/// Tuning, by the hash of its bytes. In what a catalog encodes, that hash stands for each
/// [`Checked`](crate::Checked) value.
#[derive(Default)]
pub struct Catalog {
    entries: BTreeMap<u64, Entry>,
    added: Vec<u64>,
}

/// Works on the catalog that is encoding or decoding, if any. Tuning inside tuning finds none.
pub(crate) fn with_open<R>(work: impl FnOnce(&mut Catalog) -> R) -> Option<R> {
    let mut catalog = OPEN.take()?;
    let outcome = work(&mut catalog);
    OPEN.set(Some(catalog));
    Some(outcome)
}

impl Catalog {
    fn open<R>(&mut self, work: impl FnOnce() -> R) -> R {
        OPEN.set(Some(std::mem::take(self)));
        let outcome = work();
        *self = OPEN.take().unwrap_or_default();
        outcome
    }

    /// Appends a value to `bytes`, and lists the tuning in it.
    pub fn encode(&mut self, value: &impl Serialize, bytes: &mut Vec<u8>) {
        self.open(|| envelope::append(value, bytes));
    }

    /// Reads what a catalog has encoded. It fails if this one lacks some of the tuning.
    pub fn decode<T: Serialize + DeserializeOwned>(
        &mut self,
        bytes: &[u8],
    ) -> Result<T, FileError> {
        self.open(|| envelope::decode("state", bytes))
    }

    /// Adds tuning that another catalog has listed.
    pub fn insert(&mut self, digest: u64, bytes: Vec<u8>) {
        self.entries.insert(
            digest,
            Entry {
                bytes,
                decoded: None,
                is_used: true,
            },
        );
    }

    /// Takes tuning out.
    pub fn remove(&mut self, digest: u64) {
        self.entries.remove(&digest);
    }

    /// The tuning that encoding has listed since the last call.
    pub fn take_added(&mut self) -> impl Iterator<Item = (u64, &[u8])> {
        let added = self.added.drain(..);
        added.filter_map(|digest| Some((digest, &self.entries.get(&digest)?.bytes[..])))
    }

    /// Takes out the tuning that was not encoded since the last call.
    pub fn sweep(&mut self) -> impl Iterator<Item = u64> {
        self.entries
            .extract_if(.., |_, entry| !std::mem::take(&mut entry.is_used))
            .map(|(digest, _)| digest)
    }

    pub(crate) fn list(&mut self, digest: u64, bytes: impl FnOnce() -> Vec<u8>) {
        if let Some(entry) = self.entries.get_mut(&digest) {
            entry.is_used = true;
        } else {
            self.insert(digest, bytes());
            self.added.push(digest);
        }
    }

    pub(crate) fn find<T>(&mut self, digest: u64) -> Option<T>
    where
        T: Clone + Serialize + DeserializeOwned + Send + Sync + 'static,
    {
        let entry = self.entries.get_mut(&digest)?;
        if let Some(known) = entry
            .decoded
            .as_ref()
            .and_then(|any| any.downcast_ref::<T>())
        {
            return Some(known.clone());
        }
        let value: T = envelope::decode("tuning", &entry.bytes).ok()?;
        entry.decoded = Some(Box::new(value.clone()));
        Some(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{AbilityDefinition, Checked, EffectDefinition, EffectKind};

    #[test]
    fn state_carries_a_hash_and_reads_back_once_the_tuning_has_come() {
        let mut ability = AbilityDefinition::new("mend");
        ability.effects =
            vec![Checked::new(EffectDefinition::new("regrow", EffectKind::Timed)).unwrap()];
        let state = (7_u8, Checked::new(ability).unwrap());
        let mut sender = Catalog::default();
        let mut receiver = Catalog::default();
        let mut bytes = Vec::new();
        sender.encode(&state, &mut bytes);
        assert_eq!(bytes.len(), 9);
        assert!(
            receiver
                .decode::<(u8, Checked<AbilityDefinition>)>(&bytes)
                .is_err()
        );
        sender
            .take_added()
            .for_each(|(digest, tuning)| receiver.insert(digest, tuning.to_vec()));
        assert_eq!(receiver.decode(&bytes), Ok(state));
        assert_eq!([(); 2].map(|()| sender.sweep().count()), [0, 1]);
    }
}
