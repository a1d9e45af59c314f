//! Where the level has changed, for what is cached from it.

use super::{Body, BodyId, Level};
use crate::Bounds;

/// Further changes are merged into the last region, so that the list stays short when nobody reads it.
const REGIONS: usize = 64;

/// Regions, each with the layers that changed in it.
#[derive(Clone, Default)]
pub(super) struct Changes(Vec<(Bounds, u32)>);

impl Changes {
    pub fn add(&mut self, body: &Body) {
        let (is_full, layers) = (self.0.len() == REGIONS, body.definition().layers);
        match self.0.last_mut() {
            Some(last) if is_full => *last = (last.0.union(body.bounds), last.1 | layers),
            _ => self.0.push((body.bounds, layers)),
        }
    }
}

impl Level {
    pub(super) fn note(&mut self, id: Option<BodyId>) {
        if let Some(body) = id.and_then(|id| self.bodies.get(id)) {
            self.changes.add(body);
        }
    }

    /// Hands over the regions that changed since the last call. The travel of movers is not among them.
    pub(crate) fn take_changes(&mut self, mask: u32, visit: impl FnMut(Bounds)) {
        let changes = self
            .changes
            .0
            .drain(..)
            .filter(|(_, layers)| layers & mask != 0);
        changes.map(|(region, _)| region).for_each(visit);
    }
}
