//! Where the level has changed, for what is cached from it.

use super::Level;
use crate::Bounds;

/// The longest that the list gets while nobody reads it. A reader who has missed some starts again.
const REGIONS: usize = 4096;

/// Regions, each with the layers that changed in it.
#[derive(Clone, Default)]
pub(super) struct Changes {
    /// How many came before those in the list.
    forgotten: u64,
    list: Vec<(Bounds, u32)>,
}

impl Changes {
    pub fn add(&mut self, region: Bounds, layers: u32) {
        if self.list.len() == REGIONS {
            self.forget();
        }
        self.list.push((region, layers));
    }

    fn forget(&mut self) {
        self.forgotten += self.list.len() as u64;
        self.list.clear();
    }
}

impl Level {
    /// How many changes there have been. The travel of movers is not among them.
    #[inline]
    pub(crate) fn revision(&self) -> u64 {
        self.changes.forgotten + self.changes.list.len() as u64
    }

    /// The regions that have changed since a revision, unless some of them are forgotten.
    pub(crate) fn changes_since(
        &self,
        revision: u64,
        mask: u32,
    ) -> Option<impl Iterator<Item = Bounds>> {
        let first = revision.checked_sub(self.changes.forgotten)?;
        let list = self.changes.list.get(first as usize..)?.iter();
        Some(
            list.filter(move |change| change.1 & mask != 0)
                .map(|change| change.0),
        )
    }

    pub(crate) fn forget_changes(&mut self) {
        self.changes.forget();
    }
}
