//! Writes one tick's packets for one client.

use super::{Batch, Packet, Peer, PeerId, outbox};
use crate::bits::Malformed;
use crate::facts::FactKey;
use crate::{Channel, Wanted};

/// The part of a [`Server`](super::Server) that is one client's alone.
pub struct Sender<'a> {
    /// The client.
    pub id: PeerId,
    pub(super) peer: &'a mut Peer,
    pub(super) post: outbox::Post,
}

impl Sender<'_> {
    /// Sets or removes a fact for this client, under a key that no shared fact has.
    pub fn set_fact(&mut self, key: FactKey, value: Option<&[u8]>) -> Result<(), Malformed> {
        self.peer.private_facts.set(key, value)
    }

    /// Writes this tick's facts, snapshot and events. `wanted` is in the order of its ids, and has at most
    /// [`ENTITIES`](crate::ENTITIES).
    pub fn write(self, wanted: &[Wanted], batch: Batch) {
        let Self { id, peer, post } = self;
        let message = peer.outbox.queue(&post, batch);
        let snapshot = peer.outbox.snapshot(&post, &mut peer.inbox, wanted);
        let facts = peer.private_facts.write_changes().into_iter();
        for (channel, bytes) in facts
            .map(|bytes| (Channel::Reliable, bytes))
            .chain(snapshot)
            .chain(message.map(|bytes| (Channel::Reliable, bytes)))
        {
            peer.stats.bytes_sent += bytes.len() as u64;
            peer.written.push(Packet {
                peer: id,
                channel,
                bytes,
            });
        }
    }
}
