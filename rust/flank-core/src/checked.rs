//! Tuning that is known to be sound.

use std::sync::{Arc, OnceLock};
use std::{fmt, ops::Deref};

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Invalid, Validate, catalog, envelope};

/// Tuning that has passed validation, immutable and shared.
pub struct Checked<T>(Arc<(T, OnceLock<u64>)>);

impl<T: Validate> Checked<T> {
    /// Validates the tuning.
    pub fn new(value: T) -> Result<Self, Invalid> {
        value.validate()?;
        Ok(Self(Arc::new((value, OnceLock::new()))))
    }
}

/// Every default is within its limits.
impl<T: Validate + Default> Default for Checked<T> {
    fn default() -> Self {
        let value = T::default();
        debug_assert_eq!(value.validate(), Ok(()));
        Self(Arc::new((value, OnceLock::new())))
    }
}

impl<T> Clone for Checked<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for Checked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.0
    }
}

impl<T: PartialEq> PartialEq for Checked<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || **self == **other
    }
}

impl<T: fmt::Debug> fmt::Debug for Checked<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl<T: Serialize> Serialize for Checked<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let listed = catalog::with_open(|catalog| {
            let digest = *self.0.1.get_or_init(|| envelope::hash(&**self));
            catalog.list(digest, || envelope::encode(&**self));
            digest
        });
        match listed {
            Some(digest) => digest.to_le_bytes().serialize(serializer),
            None => (**self).serialize(serializer),
        }
    }
}

impl<'de, T> Deserialize<'de> for Checked<T>
where
    T: Validate + Serialize + DeserializeOwned + Send + Sync + 'static,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if catalog::with_open(|_| ()).is_none() {
            return Self::new(T::deserialize(deserializer)?).map_err(de::Error::custom);
        }
        let digest = u64::from_le_bytes(Deserialize::deserialize(deserializer)?);
        catalog::with_open(|catalog| catalog.find(digest))
            .flatten()
            .ok_or_else(|| de::Error::custom("the catalog lacks this tuning"))
    }
}

impl<T> Validate for Checked<T> {
    fn validate(&self) -> Result<(), Invalid> {
        Ok(())
    }
}
