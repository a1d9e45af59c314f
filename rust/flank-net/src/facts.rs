//! A table that every client has whole, kept up to date by reliable messages.

use std::collections::BTreeMap;

use crate::bits::{Malformed, Reader, Writer, ensure};
use crate::delta::{self, BLOB_BYTES};
use crate::message::FACTS;

/// A kind of the game's own, and a number within that kind.
pub type FactKey = (u8, u64);

/// The most facts, and the most bytes in all of them.
const COUNT: usize = 1 << 18;
const BYTES: usize = 64 << 20;
/// A message ends with the fact that takes it past this.
const MESSAGE_BYTES: usize = 16 << 10;

#[derive(Default)]
pub(crate) struct Facts {
    table: BTreeMap<FactKey, Vec<u8>>,
    bytes: usize,
    /// What each fact was before it changed.
    pub changed: BTreeMap<FactKey, Option<Vec<u8>>>,
}

impl Facts {
    pub fn get(&self, key: FactKey) -> Option<&[u8]> {
        self.table.get(&key).map(Vec::as_slice)
    }

    pub fn set(&mut self, key: FactKey, value: Option<&[u8]>) -> Result<(), Malformed> {
        let old = self.get(key);
        if old == value {
            return Ok(());
        }
        let [before, after] = [old, value].map(|value| value.map_or(0, <[u8]>::len));
        ensure(after <= BLOB_BYTES, "a value is longer than 256 KiB")?;
        let has_room = old.is_some() || self.table.len().max(self.changed.len()) < COUNT;
        ensure(
            has_room && self.bytes - before + after <= BYTES,
            "there are too many values",
        )?;
        self.bytes = self.bytes - before + after;
        let old = match value {
            Some(value) => self.table.insert(key, value.to_vec()),
            None => self.table.remove(&key),
        };
        self.changed.entry(key).or_insert(old);
        Ok(())
    }

    /// The messages that bring a client from nothing to the whole table. There is at least one.
    pub fn write_all(&self) -> Vec<Vec<u8>> {
        self.write(self.table.keys().map(|key| (*key, &[][..])))
    }

    /// The messages that bring a client from the last call to now.
    pub fn write_changes(&mut self) -> Vec<Vec<u8>> {
        if self.changed.is_empty() {
            return Vec::new();
        }
        let changed = std::mem::take(&mut self.changed);
        self.write(
            changed
                .iter()
                .map(|(key, old)| (*key, old.as_deref().unwrap_or_default())),
        )
    }

    fn write<'a>(&self, rows: impl Iterator<Item = (FactKey, &'a [u8])>) -> Vec<Vec<u8>> {
        let mut rows = rows.peekable();
        let mut messages = Vec::new();
        loop {
            let mut writer = Writer::default();
            writer.bits(FACTS.into(), 8);
            while let Some((key, old)) = rows.next_if(|_| writer.bit_length() < MESSAGE_BYTES * 8) {
                writer.flag(true);
                writer.count(key.0.into());
                writer.wide(key.1 as u32);
                writer.wide((key.1 >> 32) as u32);
                writer.flag(self.get(key).is_some());
                self.get(key)
                    .inspect(|new| delta::write_bytes(&mut writer, old, new));
            }
            writer.flag(false);
            let is_last = writer.flag(rows.peek().is_none());
            messages.push(writer.finish());
            if is_last {
                return messages;
            }
        }
    }

    /// Takes in a message, less its first byte. Returns whether the table is now one that the server had.
    pub fn read(&mut self, message: &[u8]) -> Result<bool, Malformed> {
        let mut reader = Reader::new(message);
        let mut room = BYTES;
        while reader.flag()? {
            let key = (
                reader.count(255)? as u8,
                u64::from(reader.wide()?) | u64::from(reader.wide()?) << 32,
            );
            let old = self.get(key).unwrap_or_default();
            let new = reader
                .flag()?
                .then(|| delta::read_bytes(&mut reader, old, &mut room))
                .transpose()?;
            self.set(key, new.as_deref())?;
        }
        let is_whole = reader.flag()?;
        reader.finish().map(|()| is_whole)
    }
}
