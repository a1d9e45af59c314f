//! A bridge that serves.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::time::Duration;

use flank::net::{Farewell, Notice, PeerId, Server, Suspicion};
use flank::{Checked, Event};
use godot::prelude::*;

use super::wire::{SERVER, Wire};
use super::{Bridge, Member, Online, Role, reason_of};
use crate::nodes::NetworkTuning;
use crate::report;

/// A client that is sent away stays connected for this long, so that it hears why.
const PARTING: Duration = Duration::from_secs(1);

pub struct Hosting {
    pub server: Server,
    members: BTreeMap<PeerId, Member>,
    pub spread_secret: i64,
    /// The transport's peers.
    connected: BTreeSet<PeerId>,
    /// Those who are being sent away, and when their connection closes.
    parting: BTreeMap<PeerId, Option<Duration>>,
    /// The complaints that were logged, so that each is said once.
    logged: BTreeSet<String>,
    /// When a client first connected.
    awaited_since: Option<Duration>,
}

impl Hosting {
    pub fn retune(&mut self, tuning: &NetworkTuning) {
        self.server
            .set_options(Checked::new(tuning.server.clone()).unwrap_or_default());
    }

    fn flush(&mut self, wire: &mut Wire) {
        let mut peers = None;
        for packet in self.server.drain_packets() {
            if peers
                .get_or_insert_with(|| wire.peers())
                .contains(&packet.peer)
            {
                wire.send(packet.peer, packet.channel, &packet.bytes);
            }
        }
    }

    pub fn close(&mut self, wire: &mut Wire) {
        self.members
            .keys()
            .for_each(|peer| self.server.disconnect(*peer, Farewell::Closed));
        self.flush(wire);
    }

    /// A transport of the game's own can have peers who are not in this level, so only `is_ours` times those out.
    fn listen(&mut self, wire: &mut Wire, now: Duration, tuning: &NetworkTuning, is_ours: bool) {
        let peers = BTreeSet::from_iter(wire.peers());
        for peer in peers.difference(&self.connected) {
            self.awaited_since.get_or_insert(now);
            wire.steady(*peer, tuning.server.timeout_seconds);
            if is_ours {
                self.server.connect(*peer, now);
            }
        }
        // First, since a player who is back may have replaced their old connection.
        self.connected
            .difference(&peers)
            .for_each(|peer| self.server.disconnect(*peer, Farewell::Closed));
        for (peer, bytes) in wire
            .take()
            .iter()
            .filter(|(peer, _)| peers.contains(peer) && !self.parting.contains_key(peer))
        {
            self.server.receive(*peer, now, bytes.as_slice());
        }
        self.parting.retain(|peer, _| peers.contains(peer));
        self.connected = peers;
        self.flush(wire);
    }

    /// The peers whose time has come.
    fn take_parted(&mut self, now: Duration) -> Vec<PeerId> {
        let parted = self
            .parting
            .iter_mut()
            .filter_map(|(peer, due)| due.take_if(|due| *due <= now).and(Some(*peer)));
        parted.collect()
    }
}

impl Online {
    pub(super) fn hosting<R>(&self, work: impl FnOnce(&mut Hosting) -> R) -> Option<R> {
        match &mut *self.role.borrow_mut() {
            Role::Server(hosting) => Some(work(hosting)),
            _ => None,
        }
    }

    pub fn report(&self, event: &Event) {
        self.hosting(|hosting| hosting.server.report(event));
    }

    pub fn is_serving(&self) -> bool {
        self.hosting(|_| ()).is_some()
    }

    /// Whether a client has waited so long for the server's first tick that it will soon give up.
    pub fn is_overdue(&self) -> bool {
        let since = self.hosting(|hosting| hosting.awaited_since).flatten();
        since.zip(self.tuning()).is_some_and(|(since, tuning)| {
            self.now.get().saturating_sub(since).as_secs_f32() > tuning.server.timeout_seconds / 3.0
        })
    }

    pub fn is_dedicated(&self) -> bool {
        self.is_serving() && self.tuning().is_some_and(|tuning| tuning.is_dedicated)
    }

    /// The players who have joined, a host too.
    pub fn members(&self) -> BTreeMap<PeerId, Member> {
        self.hosting(|hosting| hosting.members.clone())
            .unwrap_or_default()
    }

    pub fn players(&self) -> Vec<PeerId> {
        self.hosting(|hosting| hosting.members.keys().copied().collect())
            .unwrap_or_default()
    }

    /// Returns whether there is such a client.
    pub fn kick(&self, peer: PeerId, reason: Farewell) -> bool {
        let kick = |hosting: &mut Hosting| {
            hosting
                .server
                .stats(peer)
                .map(|_| hosting.server.disconnect(peer, reason))
        };
        self.hosting(kick).flatten().is_some()
    }

    pub(super) fn complain(&self, problem: String) {
        let is_new = self.hosting(|hosting| {
            hosting.logged.len() < 256 && hosting.logged.insert(problem.clone())
        });
        self.node
            .get()
            .get::<Node>()
            .filter(|_| is_new == Some(true))
            .inspect(|node| report::error(node, problem));
    }
}

impl Bridge {
    pub(super) fn start_serving(self: &Rc<Self>, tuning: &NetworkTuning) {
        let spread_secret = match flank_online::random() {
            Ok(bytes) => i64::from_le_bytes(bytes) | 1,
            Err(problem) => return self.end_session(("closed", problem.to_string())),
        };
        let server = Server::new(&self.sim.borrow(), self.content(), Checked::default());
        let mut hosting = Hosting {
            server,
            members: BTreeMap::new(),
            spread_secret,
            connected: BTreeSet::new(),
            parting: BTreeMap::new(),
            logged: BTreeSet::new(),
            awaited_since: None,
        };
        hosting.retune(tuning);
        self.online.role.replace(Role::Server(Box::new(hosting)));
        self.retune();
        self.plugins().for_each(|plugin| plugin.serving_began(self));
        self.tell_of_self("session_started", SERVER, Default::default());
        if !tuning.is_dedicated {
            self.hear(Notice::Joined(SERVER, self.online.own_name()));
        }
    }

    /// Takes in what the clients have sent, and tells the game who came and went.
    pub(super) fn serve(self: &Rc<Self>) {
        let online = &self.online;
        let now = self.online.now.get();
        let Some(tuning) = online.tuning() else {
            return;
        };
        let Some((notices, parted)) = online.hosting(|hosting| {
            online.with_wire(|wire| {
                hosting.listen(wire, now, &tuning, online.made.get().id().is_some())
            });
            (
                hosting.server.drain_notices().collect::<Vec<_>>(),
                hosting.take_parted(now),
            )
        }) else {
            return;
        };
        for peer in parted {
            online
                .with_wire(|wire| wire.transport())
                .into_iter()
                .for_each(|mut transport| transport.disconnect_peer(peer as i32));
        }
        notices.into_iter().for_each(|notice| self.hear(notice));
    }

    fn hear(self: &Rc<Self>, notice: Notice) {
        let online = &self.online;
        let part = |peer, reason: &Farewell| {
            let due = Some(online.now.get() + PARTING);
            // Either side may be on its way to the next level.
            let closes = !matches!(reason, Farewell::Closed | Farewell::Mismatch(_))
                || online.made.get().id().is_some();
            online.hosting(|hosting| {
                hosting.parting.extend(closes.then_some((peer, due)));
                hosting.members.remove(&peer)
            })
        };
        match notice {
            Notice::Joined(peer, name) => {
                let id = online.identify(peer);
                let member = Member { id, name };
                online.hosting(|hosting| hosting.members.insert(peer, member.clone()));
                self.welcome_player(peer, id);
                self.tell_peer_joined(peer, &member);
                self.tell("peer_joined", peer, &member, Default::default());
            }
            Notice::Left(peer, reason) => {
                let member = part(peer, &reason).flatten().unwrap_or_default();
                self.tell("peer_left", peer, &member, reason_of(&reason));
                self.dismiss_player(peer);
                self.tell_peers_left(|other| other == peer);
            }
            Notice::Refused(peer, reason) => {
                part(peer, &reason);
                self.tell("peer_refused", peer, &Member::default(), reason_of(&reason));
            }
            Notice::Flagged(peer, suspicion) => {
                let reason = match suspicion {
                    Suspicion::Aim(degrees) => (
                        "aim",
                        format!("they fired after turning {degrees:.0} degrees in one tick"),
                    ),
                    Suspicion::Origin(metres) => (
                        "origin",
                        format!("they aimed from {metres:.1} m beside their eye"),
                    ),
                    _ => (
                        "foreign-actor",
                        "they sent input for an actor that is not theirs".into(),
                    ),
                };
                let member = online.hosting(|hosting| hosting.members.get(&peer).cloned());
                self.tell(
                    "peer_flagged",
                    peer,
                    &member.flatten().unwrap_or_default(),
                    reason,
                );
            }
            Notice::Unsent(problem) => online.complain(problem),
            _ => {}
        }
    }

    /// Gives the clients' actors their intents.
    pub(in crate::bridge) fn begin_serving(&self) {
        let problems = self.online.hosting(|hosting| {
            let links = self.actors.borrow();
            let assign = |link: &Rc<crate::bridge::ActorLink>| {
                hosting
                    .server
                    .set_controller(link.id.get()?, link.controller.get())
                    .err()
            };
            let problems: Vec<_> = links.iter().filter_map(assign).collect();
            hosting.server.begin_tick(&mut self.sim.borrow_mut());
            problems
        });
        problems
            .into_iter()
            .flatten()
            .for_each(|problem| self.online.complain(problem.to_string()));
    }

    /// Sends the tick that has run.
    pub(in crate::bridge) fn end_serving(&self) {
        if !self.online.is_serving() {
            return;
        }
        self.collect_events();
        self.publish_properties();
        self.online.hosting(|hosting| {
            hosting
                .server
                .end_tick(&self.sim.borrow(), self.online.now.get());
            self.online.with_wire(|wire| hosting.flush(wire));
        });
    }
}
