//! What a peer needs of a transport.

use std::net::IpAddr;
use std::time::Duration;

use crate::{PlayerId, Problem};

/// One connection of some [`Sockets`].
pub type LinkId = u32;

/// The most bytes in one call of [`Sockets::send`].
pub const FRAME_BYTES: usize = 256 * 1024;
/// A link that has more than this waiting to be sent is closed.
pub const BACKLOG_BYTES: usize = 64 << 20;

/// Something that happened to a link.
#[derive(Debug)]
pub enum LinkEvent {
    /// It is open, to a player who has proved who they are.
    Opened(LinkId, PlayerId, Option<IpAddr>),
    /// One frame.
    Frame(LinkId, Vec<u8>),
    /// The answer to [`Sockets::check`]. A ticket that was good can be withdrawn later.
    Verdict(LinkId, Result<(), Problem>),
    /// It has closed, or never opened. Every frame that arrived comes before this.
    Closed(LinkId, Problem),
}

/// A listener with its links, or the one link of a client. Dropping it closes each of them.
pub trait Sockets {
    /// Takes in what has arrived.
    fn refresh(&mut self, _now: Duration) {}

    /// The oldest event.
    fn next_event(&mut self) -> Option<LinkEvent>;

    /// Sends a frame: reliably and in order within a lane, or with no lane as a datagram.
    fn send(&mut self, link: LinkId, lane: Option<u8>, frame: Vec<u8>);

    /// Closes a link once its reliable frames have arrived.
    fn close(&mut self, link: LinkId);

    /// What a client shows its server.
    fn ticket(&mut self) -> Vec<u8> {
        Vec::new()
    }

    /// Judges a ticket at once, or later in a [`LinkEvent::Verdict`].
    fn check(&mut self, _link: LinkId, _ticket: &[u8]) -> Option<Result<(), Problem>> {
        Some(Ok(()))
    }
}
