//! The container of every file that Flank stores.
//!
//! A file is `FLNK`, four bytes of kind, a format version (u32), the length of the body (u32), the
//! body, and an xxh3 checksum (u64) of all that came before it. Numbers are little-endian. The body
//! is a postcard list of named sections. Each is MessagePack with the names of its fields, so an old
//! file can be read and migrated without the types that wrote it.

use std::{borrow::Cow, collections::BTreeMap};

use postcard::ser_flavors::Flavor;
use serde::{Serialize, de::DeserializeOwned};
use serde_bytes::ByteBuf;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::{Invalid, audit::audit};

const MAGIC: &[u8; 4] = b"FLNK";
const HEADER: usize = 16;
const CHECKSUM: usize = 8;
/// How deeply the values of a section can be nested.
const DEPTH: usize = 100;
/// The largest file that is read or written, in bytes.
pub const LARGEST: usize = 512 << 20;

/// One kind of file.
#[derive(Clone, Copy)]
pub struct Format {
    /// What error messages call it.
    pub title: &'static str,
    /// Its four bytes in the header.
    pub kind: [u8; 4],
    /// The first turns version 1 into version 2, and so on.
    pub migrations: &'static [Migration],
}

/// The sections of a file by name, as plain trees.
pub type Sections = BTreeMap<String, rmpv::Value>;

/// Turns one version of a format into the next. `None` says that the file is damaged.
pub type Migration = fn(&mut Sections) -> Option<()>;

impl Format {
    /// The version that is written, and the newest that is read.
    fn version(self) -> u32 {
        self.migrations.len() as u32 + 1
    }
}

/// Why stored data was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The data is something else.
    #[error("the data is not a Flank {0}")]
    WrongKind(&'static str),
    /// A later Flank wrote it.
    #[error("the data has format version {found}, and this Flank reads up to version {supported}")]
    Newer {
        /// The file's version.
        found: u32,
        /// The newest version that this build reads.
        supported: u32,
    },
    /// It is cut short, or has bytes after its end.
    #[error("the data is damaged: it is {found} bytes long, and should be {expected}")]
    WrongLength {
        /// The length of the data.
        found: usize,
        /// The length that its header states.
        expected: usize,
    },
    /// It is above the size limit.
    #[error("the data is {0} bytes long, and the limit is {LARGEST}")]
    TooLarge(usize),
    /// It has the state of a system that was not added.
    #[error("the data has the state of a system {0:?}, which this game has not added")]
    UnknownSystem(String),
    /// Its bytes were changed, or make no sense.
    #[error("the data is damaged: {0}")]
    Damaged(String),
}

impl From<Invalid> for FileError {
    fn from(invalid: Invalid) -> Self {
        Self::Damaged(invalid.to_string())
    }
}

/// A value in the compact form of packets, which has no names.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    append(value, &mut bytes);
    bytes
}

/// Adds a value to the end of `bytes`.
pub fn append(value: &impl Serialize, bytes: &mut Vec<u8>) {
    postcard::to_io(value, bytes).expect("state is plain data, and a Vec never fills up");
}

/// A value in the form of a file's sections, which has the names of its fields.
pub fn encode_named(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("state is plain data, and a Vec never fills up")
}

/// Decodes that form, and refuses it if any number in it is NaN or absurd.
pub fn decode_named<T: Serialize + DeserializeOwned>(
    section: &str,
    bytes: &[u8],
) -> Result<T, FileError> {
    let mut decoder = rmp_serde::Deserializer::from_read_ref(bytes);
    decoder.set_max_depth(DEPTH);
    let value = T::deserialize(&mut decoder).map_err(|error| {
        let cause: String = error.to_string().escape_debug().take(200).collect();
        damaged(section, &format!("cannot be read: {cause}"))
    })?;
    audit(&value).map_err(|finding| damaged(section, &format!("says that {finding}")))?;
    Ok(value)
}

/// Builds a file.
#[derive(Default)]
pub struct Writer {
    sections: Vec<(String, ByteBuf)>,
}

impl Writer {
    /// Adds a section.
    pub fn section(self, name: &str, value: &impl Serialize) -> Self {
        self.encoded_section(name.into(), encode_named(value))
    }

    /// Adds a section that [`encode_named`] has made.
    pub fn encoded_section(mut self, name: String, bytes: Vec<u8>) -> Self {
        self.sections.push((name, bytes.into()));
        self
    }

    /// The bytes of the file.
    pub fn seal(self, format: Format) -> Vec<u8> {
        let body = encode(&self.sections);
        let length = u32::try_from(body.len()).unwrap_or(u32::MAX).to_le_bytes();
        let mut bytes = [
            MAGIC,
            &format.kind,
            &format.version().to_le_bytes(),
            &length,
            &body[..],
        ]
        .concat();
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }
}

/// A file whose header and checksum are sound.
pub struct Reader<'a> {
    sections: Vec<(Cow<'a, str>, Cow<'a, [u8]>)>,
}

impl<'a> Reader<'a> {
    /// Checks the kind, the version, the length and the checksum, and migrates an older version.
    pub fn open(bytes: &'a [u8], format: Format) -> Result<Self, FileError> {
        if bytes.len() > LARGEST {
            return Err(FileError::TooLarge(bytes.len()));
        }
        if !bytes.starts_with(&[*MAGIC, format.kind].concat()) {
            return Err(FileError::WrongKind(format.title));
        }
        let word = |at: usize| {
            bytes
                .get(at..)
                .and_then(<[u8]>::first_chunk)
                .map_or(0, |b| u32::from_le_bytes(*b))
        };
        if word(8) > format.version() {
            return Err(FileError::Newer {
                found: word(8),
                supported: format.version(),
            });
        }
        let expected = (word(12) as usize).saturating_add(HEADER + CHECKSUM);
        if bytes.len() != expected {
            return Err(FileError::WrongLength {
                found: bytes.len(),
                expected,
            });
        }
        let (content, checksum) = bytes.split_at(expected - CHECKSUM);
        if xxh3_64(content).to_le_bytes() != checksum {
            return Err(FileError::Damaged("its checksum does not match".into()));
        }
        let sections: Vec<(&str, &[u8])> = postcard::from_bytes(&content[HEADER..])
            .map_err(|_| FileError::Damaged("its list of sections cannot be read".into()))?;
        let due = (word(8) as usize)
            .checked_sub(1)
            .map(|done| &format.migrations[done..]);
        let sections = match due.ok_or(FileError::WrongKind(format.title))? {
            [] => sections
                .into_iter()
                .map(|(name, bytes)| (name.into(), bytes.into()))
                .collect(),
            due => migrate(&sections, due)
                .ok_or_else(|| {
                    FileError::Damaged(format!(
                        "it is no {} of format version {}",
                        format.title,
                        word(8)
                    ))
                })?
                .into_iter()
                .map(|(name, bytes)| (name.into(), bytes.into()))
                .collect(),
        };
        Ok(Self { sections })
    }

    /// Decodes a section, and refuses it if any number in it is NaN or absurd.
    pub fn section<T: Serialize + DeserializeOwned>(&self, name: &str) -> Result<T, FileError> {
        let found = self.sections.iter().find(|section| section.0 == name);
        decode_named(name, &found.ok_or_else(|| damaged(name, "is missing"))?.1)
    }

    /// The name and the bytes of every section.
    pub fn sections(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.sections
            .iter()
            .map(|(name, bytes)| (&**name, &**bytes))
    }

    /// The same, for a section that older files lack.
    pub fn optional_section<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
    ) -> Result<Option<T>, FileError> {
        let exists = self.sections.iter().any(|section| section.0 == name);
        exists.then(|| self.section(name)).transpose()
    }
}

impl Reader<'_> {
    /// The path of the first field in which another file differs, and its value in each.
    pub fn difference(&self, other: &Self) -> Option<(String, [String; 2])> {
        let tree = |bytes: &[u8]| {
            rmpv::decode::read_value_with_max_depth(&mut &*bytes, DEPTH).unwrap_or(rmpv::Value::Nil)
        };
        let (ours, theirs) = self
            .sections
            .iter()
            .zip(&other.sections)
            .find(|(ours, theirs)| ours != theirs)?;
        Some(crate::difference::first(
            ours.0.to_string(),
            &tree(&ours.1),
            &tree(&theirs.1),
        ))
    }
}

/// Compresses.
pub fn deflate(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec(bytes, 2)
}

/// Undoes [`deflate`], up to a quarter of the size limit.
pub fn inflate(bytes: &[u8]) -> Result<Vec<u8>, FileError> {
    miniz_oxide::inflate::decompress_to_vec_with_limit(bytes, LARGEST / 4)
        .map_err(|_| FileError::Damaged("it cannot be decompressed".into()))
}

fn migrate(sections: &[(&str, &[u8])], migrations: &[Migration]) -> Option<Vec<(String, Vec<u8>)>> {
    let read = |(name, bytes): &(&str, &[u8])| {
        Some((
            name.to_string(),
            rmpv::decode::read_value_with_max_depth(&mut &**bytes, DEPTH).ok()?,
        ))
    };
    let mut trees = sections.iter().map(read).collect::<Option<Sections>>()?;
    migrations
        .iter()
        .try_for_each(|migration| migration(&mut trees))?;
    let write = |(name, tree)| {
        let mut bytes = Vec::new();
        rmpv::encode::write_value(&mut bytes, &tree)
            .ok()
            .map(|()| (name, bytes))
    };
    trees.into_iter().map(write).collect()
}

fn damaged(section: &str, problem: &str) -> FileError {
    FileError::Damaged(format!("section \"{section}\" {problem}"))
}

/// Decodes the compact form, and refuses them if any number in them is NaN or absurd.
pub fn decode<T: Serialize + DeserializeOwned>(
    section: &str,
    bytes: &[u8],
) -> Result<T, FileError> {
    match take(section, bytes)? {
        (value, []) => Ok(value),
        _ => Err(damaged(section, "cannot be read")),
    }
}

/// Decodes values that were appended one after the other. None is of no length.
pub fn decode_all<T: Serialize + DeserializeOwned>(
    section: &str,
    mut bytes: &[u8],
) -> Result<Vec<T>, FileError> {
    let mut values = Vec::new();
    while !bytes.is_empty() {
        let (value, rest) = take(section, bytes)?;
        values.push(value);
        bytes = rest;
    }
    Ok(values)
}

/// Decodes the first value in some bytes. Returns it, and the bytes after it.
pub fn take<'a, T: Serialize + DeserializeOwned>(
    section: &str,
    bytes: &'a [u8],
) -> Result<(T, &'a [u8]), FileError> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, rest)) => match audit(&value) {
            Ok(()) => Ok((value, rest)),
            Err(finding) => Err(damaged(section, &format!("says that {finding}"))),
        },
        Err(postcard::Error::SerdeDeCustom) => Err(damaged(section, "holds a value out of bounds")),
        _ => Err(damaged(section, "cannot be read")),
    }
}

thread_local! {
    static READS_FIRST_RELEASE: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Runs a reader of the compact form as the first release wrote it, which lacks the fields that are marked as [`added`].
pub fn as_first_release<R>(read: impl FnOnce() -> R) -> R {
    let before = READS_FIRST_RELEASE.replace(true);
    let outcome = read();
    READS_FIRST_RELEASE.set(before);
    outcome
}

/// For `#[serde(default, deserialize_with)]` on a field of tuning that the first release lacked. Its replays hold
/// tuning in the compact form, which has no names to tell that by.
pub fn added<'de, T, D>(from: D) -> Result<T, D::Error>
where
    T: serde::Deserialize<'de> + Default,
    D: serde::Deserializer<'de>,
{
    if READS_FIRST_RELEASE.get() {
        Ok(T::default())
    } else {
        T::deserialize(from)
    }
}

struct Hasher(Xxh3Default);

impl Flavor for Hasher {
    type Output = u64;

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.0.update(bytes);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<u64> {
        Ok(self.0.digest())
    }
}

/// Hashes a value as it would be stored, without allocating.
pub fn hash(value: &impl Serialize) -> u64 {
    postcard::serialize_with_flavor(value, Hasher(Xxh3Default::new()))
        .expect("state is plain data, and hashing cannot fail")
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT: Format = Format {
        title: "sample",
        kind: *b"TEST",
        migrations: &[keep],
    };

    fn keep(_: &mut Sections) -> Option<()> {
        Some(())
    }

    #[test]
    fn an_old_file_passes_through_each_later_migration() {
        fn rename(sections: &mut Sections) -> Option<()> {
            let paces = sections.remove("old")?["paces"].clone();
            sections.insert(
                "a".into(),
                vec![(rmpv::Value::from("speeds"), paces)].into(),
            );
            Some(())
        }
        let old = |section| {
            Writer::default()
                .section(section, &BTreeMap::from([("paces", [2.0_f32])]))
                .seal(FORMAT)
        };
        let open = |bytes: &[u8]| {
            Reader::open(
                bytes,
                Format {
                    migrations: &[|_| None, rename, keep],
                    ..FORMAT
                },
            )?
            .section("a")
        };
        assert_eq!(
            open(&old("old")),
            Ok(Sample {
                speeds: vec![Some(2.0)]
            })
        );
        assert!(
            open(&old("other"))
                .unwrap_err()
                .to_string()
                .contains("no sample of format version 2")
        );
    }

    #[derive(Debug, PartialEq, Serialize, serde::Deserialize)]
    struct Sample {
        speeds: Vec<Option<f32>>,
    }

    fn file(speed: f32, format: Format) -> Vec<u8> {
        Writer::default()
            .section(
                "a",
                &Sample {
                    speeds: vec![None, Some(speed)],
                },
            )
            .seal(format)
    }

    fn read(bytes: &[u8]) -> Result<Sample, FileError> {
        Reader::open(bytes, FORMAT)?.section("a")
    }

    #[test]
    fn every_cut_and_every_flipped_bit_is_refused() {
        let bytes = file(1.5, FORMAT);
        assert_eq!(
            read(&bytes),
            Ok(Sample {
                speeds: vec![None, Some(1.5)]
            })
        );
        for at in 0..bytes.len() {
            assert!(read(&bytes[..at]).is_err());
            for bit in 0..8 {
                let mut changed = bytes.clone();
                changed[at] ^= 1 << bit;
                assert!(read(&changed).is_err());
            }
        }
    }

    #[test]
    fn a_newer_version_and_another_kind_are_named() {
        let newer = file(
            1.0,
            Format {
                migrations: &[keep, keep],
                ..FORMAT
            },
        );
        assert_eq!(
            read(&newer),
            Err(FileError::Newer {
                found: 3,
                supported: 2
            })
        );
        let other = file(
            1.0,
            Format {
                kind: *b"ELSE",
                ..FORMAT
            },
        );
        assert_eq!(read(&other), Err(FileError::WrongKind("sample")));
    }

    #[test]
    fn a_nan_under_a_sound_checksum_is_refused_by_field() {
        let error = read(&file(f32::NAN, FORMAT)).unwrap_err().to_string();
        assert!(error.contains("speeds is NaN"), "{error}");
    }
}
