//! What traversal reports.

use flank_sim::{CustomEvent, register};
use serde::{Deserialize, Serialize};

use crate::TraversalMode;

/// An actor has gone from one way of moving to another. It comes as an [`Event::Component`](flank_sim::Event::Component).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TraversalEvent {
    /// How it moved.
    pub before: TraversalMode,
    /// How it moves now.
    pub now: TraversalMode,
}

impl CustomEvent for TraversalEvent {
    const NAME: &'static str = "traversal";
}

register!(event TraversalEvent);
