//! What the party reports.

use flank_core::{Key, Name};
use flank_sim::{Audience, CustomEvent, Kernel, register};
use glam::Vec3;

use crate::party::OrderId;

/// An event of squad tactics.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum TacticsEvent {
    /// A specialist began an order.
    OrderStarted(OrderId),
    /// An order is done, or with a reason it was blocked, failed or was cancelled.
    OrderEnded(OrderId, Option<Name>),
    /// A specialist's verb took effect at a place.
    VerbLanded(Key, Name, Vec3),
    /// Another specialist is in focus, or nobody.
    FocusChanged(Option<Key>),
    /// A member is dead or gone.
    MissionFailed(Key),
    /// The last order of a Showdown has ended.
    ShowdownFinished,
}

impl CustomEvent for TacticsEvent {
    const NAME: &'static str = "tactics";

    /// Orders stay on the server. Clients see what the specialists do.
    fn audience(&self, _: &Kernel) -> Audience<'_> {
        Audience::Nobody
    }
}

register!(event TacticsEvent);
