//! A whole match on simulated links and a virtual clock, for tests.

use std::time::Duration;

use flank_core::Invalid;

use super::{Game, HOST, Notice, Session};
use crate::{Conditions, Link, PeerId};

const FRAME: Duration = Duration::from_millis(20);

/// A host, which has the index 0, and its guests.
pub struct Rig<G> {
    /// Every peer that was added.
    pub peers: Vec<Session<G>>,
    /// What each has been told so far, and when.
    pub notices: Vec<Vec<(Duration, Notice)>>,
    /// For each guest, the links to the host and from it.
    pub links: Vec<[Link; 2]>,
    /// The virtual time.
    pub now: Duration,
}

impl<G: Game> Rig<G> {
    /// With no guest yet.
    pub fn new(host: Session<G>) -> Self {
        Self {
            peers: vec![host],
            notices: vec![Vec::new()],
            links: Vec::new(),
            now: Duration::ZERO,
        }
    }

    /// Connects a guest, and returns its index. Its links have the index before that.
    pub fn add(&mut self, guest: Session<G>, conditions: Conditions) -> Result<usize, Invalid> {
        let seed = self.peers.len() as u64 * 2;
        self.links.push([
            Link::new(conditions, seed)?,
            Link::new(conditions, seed + 1)?,
        ]);
        self.peers.push(guest);
        self.notices.push(Vec::new());
        Ok(self.links.len())
    }

    /// Lets time pass, in frames of 20 ms. Each calls `after_tick` with the index of a peer that ran a tick.
    pub fn run(&mut self, time: Duration, mut after_tick: impl FnMut(usize, &G)) {
        let end = self.now + time;
        while self.now < end {
            self.now += FRAME;
            for (at, [up, down]) in self.links.iter_mut().enumerate() {
                while let Some((_, bytes)) = up.receive(self.now) {
                    self.peers[0].receive(at as PeerId + 2, &bytes);
                }
                while let Some((_, bytes)) = down.receive(self.now) {
                    self.peers[at + 1].receive(HOST, &bytes);
                }
            }
            for (at, peer) in self.peers.iter_mut().enumerate() {
                peer.update(self.now, |game| after_tick(at, game));
                self.notices[at].extend(
                    peer.take_notices()
                        .into_iter()
                        .map(|notice| (self.now, notice)),
                );
                for (to, channel, bytes) in peer.take_packets() {
                    let (guest, way) = if at == 0 {
                        ((to as usize).wrapping_sub(2), 1)
                    } else {
                        (at - 1, 0)
                    };
                    // A session's packets fit their channels.
                    self.links
                        .get_mut(guest)
                        .map(|links| links[way].send(self.now, channel, &bytes));
                }
            }
        }
    }
}
