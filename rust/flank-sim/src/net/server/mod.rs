//! Serves a simulation to clients.

mod controls;
mod event_log;
mod hiding;
mod items;
mod options;
mod plugins;
mod relevance;
mod roster;
mod sight;
mod world;

pub use controls::Suspicion;
pub use options::{NetworkOptions, ServerOptions};
pub use sight::Target;

use std::borrow::BorrowMut;
use std::collections::BTreeMap;
use std::time::Duration;

use flank_core::{Checked, Invalid, Key, TickRate, envelope, limits, threads};
use flank_net::{Arrival, Content, Farewell, Packet, PeerId, PeerStats, Token};
use relevance::Viewer;
use roster::Roster;

use super::{ClientRequest, SEATS, facts};
use crate::actor::snapshot::LAYOUT;
use crate::{ActorId, Event, HookCall, Kernel};

/// The longest value of a game's own, in bytes.
const VALUE_BYTES: usize = 64 << 10;
/// The packets of fewer clients than this are written before another thread has woken.
const LEAST_SHARED_CLIENTS: usize = 24;

/// Something that a server's game should know of.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// A client was let in, under the name that it gave.
    Joined(PeerId, String),
    /// A client that had joined is gone. Its actors stay, and stand still. Close its connection.
    Left(PeerId, Farewell),
    /// A client was not let in. Close its connection.
    Refused(PeerId, Farewell),
    /// A client did something that an honest one seldom does. It is said at most once a second for each kind.
    Flagged(PeerId, Suspicion),
    /// Something is too large to be sent.
    Unsent(String),
}

/// The side that decides. Around each tick of its [`Kernel`], call [`Server::begin_tick`], then
/// [`Server::report`] for each event, then [`Server::end_tick`]. [`Server::step`] does all three.
///
/// Set [`Settings::rewind_seconds`](crate::Settings::rewind_seconds), or shots are not compensated for lag.
pub struct Server {
    link: flank_net::Server,
    rate: TickRate,
    options: Checked<ServerOptions>,
    roster: Roster,
    world: world::World,
    plugins: plugins::PluginFacts,
    viewers: BTreeMap<PeerId, Viewer>,
    notices: Vec<Notice>,
    event_log: event_log::EventLog,
    /// What clients have asked of plug-ins since the last tick.
    requests: Vec<(PeerId, Vec<u8>)>,
}

impl Server {
    /// A server with no clients. See [`content_of`](super::content_of).
    pub fn new(sim: &Kernel, content: Content, options: Checked<ServerOptions>) -> Self {
        let rate = sim.settings().tick_rate;
        Self {
            link: flank_net::Server::new(rate, LAYOUT, content, options.limits(rate)),
            rate,
            options,
            roster: Roster::default(),
            world: world::World::default(),
            plugins: Default::default(),
            viewers: BTreeMap::new(),
            notices: Vec::new(),
            event_log: Default::default(),
            requests: Vec::new(),
        }
    }

    /// Replaces its tuning.
    pub fn set_options(&mut self, options: Checked<ServerOptions>) {
        (self.link.limits, self.options) = (options.limits(self.rate), options);
    }

    /// The transport has a new connection. It is refused unless it joins before the time-out.
    pub fn connect(&mut self, peer: PeerId, now: Duration) {
        self.link.connect(peer, now);
        self.take_arrivals();
    }

    /// Ends a connection, and tells the client why. Give [`Farewell::Closed`] when the transport has lost it.
    pub fn disconnect(&mut self, peer: PeerId, reason: Farewell) {
        self.link.dismiss(peer, reason);
        self.take_arrivals();
    }

    /// Takes in a datagram or a message. A client's first packet connects it, if nothing has.
    pub fn receive(&mut self, peer: PeerId, now: Duration, bytes: &[u8]) {
        self.link.receive(peer, now, bytes);
        self.take_arrivals();
    }

    fn take_arrivals(&mut self) {
        for arrival in self.link.drain_arrivals() {
            self.notices.push(match arrival {
                Arrival::Joined(peer, name) => {
                    self.viewers.insert(peer, Viewer::default());
                    Notice::Joined(peer, name)
                }
                Arrival::Left(peer, reason) => {
                    self.viewers.remove(&peer);
                    Notice::Left(peer, reason)
                }
                Arrival::Refused(peer, reason) => Notice::Refused(peer, reason),
                Arrival::Asked(peer, bytes) => {
                    self.requests.push((peer, bytes));
                    continue;
                }
            });
        }
    }

    /// The clients that have joined.
    pub fn peers(&self) -> impl ExactSizeIterator<Item = PeerId> {
        self.link.peers()
    }

    /// How a client's connection is doing.
    pub fn stats(&self, peer: PeerId) -> Option<PeerStats> {
        self.link.stats(peer)
    }

    /// The token that a client has [shown](super::Client::with_token). No two clients have the same: the newer replaces the older.
    pub fn token(&self, peer: PeerId) -> Option<Token> {
        self.link.token(peer)
    }

    /// Gives an actor to a player, who can have four, or takes it away. One whose player never joins,
    /// such as a listen host's, is driven through its intent and counts as a player for relevance.
    pub fn set_controller(&mut self, actor: ActorId, peer: Option<PeerId>) -> Result<(), Invalid> {
        if let Some(peer) = peer
            .filter(|peer| self.viewers.contains_key(peer) && self.controller(actor) != Some(*peer))
        {
            let others = self
                .roster
                .controllers
                .values()
                .filter(|other| **other == peer);
            limits::count(
                "the number of actors of one client",
                others.count() + 1,
                0..=SEATS,
            )?;
        }
        match peer {
            Some(peer) => self.roster.controllers.insert(actor, peer),
            None => self.roster.controllers.remove(actor),
        };
        Ok(())
    }

    /// The player of an actor.
    pub fn controller(&self, actor: ActorId) -> Option<PeerId> {
        self.roster.controllers.get(actor).copied()
    }

    /// Sets a value of the game's own, of up to 64 KiB, or removes it. Every client has it, late joiners too.
    pub fn publish(&mut self, name: &Key, value: Option<&[u8]>) -> Result<(), Invalid> {
        name.validate()?;
        limits::count(
            "the length of the value",
            value.map_or(0, <[u8]>::len),
            0..=VALUE_BYTES,
        )?;
        let bytes = value.map(|value| envelope::encode(&(name, value)));
        let outcome = self
            .link
            .set_fact((facts::VALUE, name.digest()), bytes.as_deref());
        outcome.map_err(|problem| {
            Invalid::new("the value", format!("refused ({problem})"), "one of fewer")
        })
    }

    fn answer_requests(&mut self, sim: &mut Kernel) {
        for (peer, bytes) in self.requests.drain(..) {
            if answer(sim, peer, &bytes, &self.options).is_none() {
                self.link
                    .dismiss(peer, Farewell::Rubbish("a request cannot be read".into()));
            }
        }
    }

    /// Gives each actor that a plug-in has made for a player to that player's peer.
    fn follow_seats(&mut self, sim: &Kernel) {
        for controllers in sim.plugins.each(|it| it.controllers) {
            controllers(sim, &mut |id, peer| {
                if self.controller(id) != peer {
                    _ = self.set_controller(id, peer);
                }
            });
        }
    }

    /// Gives each client's actors their intents for the coming tick.
    #[doc(hidden)]
    pub fn begin_tick(&mut self, sim: &mut Kernel) {
        self.answer_requests(sim);
        for (peer, viewer) in &mut self.viewers {
            let mut reader = controls::InputReader {
                peer: *peer,
                tick: self.link.tick(),
                sim,
                roster: &mut self.roster,
                options: &self.options,
                record: &mut viewer.record,
                notices: &mut self.notices,
                fault: None,
            };
            self.link
                .take_inputs(*peer, |late, words| reader.take(late, words));
            if let Some(fault) = reader.fault {
                self.link
                    .dismiss(*peer, Farewell::Rubbish(fault.to_string()));
            }
        }
        self.take_arrivals();
        controls::hand_over(&mut self.roster, sim, self.link.tick());
    }

    /// Passes an event on to the clients that it concerns, with the next snapshot.
    pub fn report(&mut self, event: &Event) {
        if !self.viewers.is_empty() {
            self.event_log.events.push(event.clone());
        }
    }

    /// Sends each client what the tick has changed.
    #[doc(hidden)]
    pub fn end_tick(&mut self, sim: &Kernel, now: Duration) {
        self.follow_seats(sim);
        let tick = self.link.tick() + 1;
        let mut post = world::Post {
            link: &mut self.link,
            notices: &mut self.notices,
            tick,
        };
        self.world.publish(sim, &mut post);
        self.plugins.publish(sim, &self.event_log.events, &mut post);
        self.roster.enlist(
            sim,
            &mut post,
            |peer| self.viewers.contains_key(&peer),
            !self.viewers.is_empty(),
            self.world.sent,
        );
        let clues = self
            .event_log
            .write(sim, &self.roster, self.options.traces_shots);
        self.roster.strike_off(
            sim,
            &mut world::Post {
                link: &mut self.link,
                notices: &mut self.notices,
                tick,
            },
        );
        self.link.advance(now);
        self.take_arrivals();
        let scene = relevance::Scene {
            sim,
            roster: &self.roster,
            options: &self.options,
            clues: &clues,
            items: &self.plugins.items,
            tick,
        };
        let event_bytes = self.link.limits.snapshot_bytes / 3;
        // Both are in the order of the clients' ids.
        let clients = self.link.senders(now).zip(&mut self.viewers);
        threads::for_each(
            clients,
            LEAST_SHARED_CLIENTS,
            |(mut sender, (peer, viewer))| {
                debug_assert_eq!(sender.id, *peer);
                viewer.look(sender.id, &scene);
                for (key, is_known) in viewer.items.changes() {
                    let fact = self.plugins.item_facts.get(&key).filter(|_| is_known);
                    if let Err(problem) = sender.set_fact(key, fact.map(Vec::as_slice)) {
                        let reason = format!("an item cannot be sent: {problem}");
                        viewer.notices.push(Notice::Unsent(reason));
                    }
                }
                let mut bytes = Vec::new();
                let hears = |audience| viewer.hears(audience, &scene);
                let batch = self.event_log.batch(hears, event_bytes, &mut bytes);
                sender.write(&viewer.list(&self.roster), batch);
            },
        );
        self.link.post();
        for viewer in self.viewers.values_mut() {
            self.notices.append(&mut viewer.notices);
        }
    }

    /// Runs one whole tick, and returns its events. `hooks` is as in [`Kernel::step_with`].
    pub fn step<S: BorrowMut<Kernel>>(
        &mut self,
        sim: &mut S,
        now: Duration,
        mut hooks: impl FnMut(&mut S, &HookCall),
    ) -> Vec<Event> {
        self.begin_tick(sim.borrow_mut());
        while let Some(call) = sim.borrow_mut().advance(None) {
            hooks(sim, &call);
        }
        let sim = sim.borrow_mut();
        let events: Vec<_> = sim.drain_events().collect();
        events.iter().for_each(|event| self.report(event));
        self.end_tick(sim, now);
        events
    }

    /// What the transport has to send.
    pub fn drain_packets(&mut self) -> impl ExactSizeIterator<Item = Packet> {
        self.link.drain_packets()
    }

    /// What has happened to its clients.
    pub fn drain_notices(&mut self) -> impl ExactSizeIterator<Item = Notice> {
        self.notices.drain(..)
    }
}

/// Hands a client's request to the plug-in that it names. `None` if it makes no sense.
fn answer(sim: &mut Kernel, peer: PeerId, bytes: &[u8], options: &ServerOptions) -> Option<()> {
    let ((name, player), bytes): ((String, _), _) = envelope::take("request", bytes).ok()?;
    let plugin = sim.plugins.kinds().find(|plugin| plugin.name == name)?;
    plugin.callbacks.request?(
        sim,
        ClientRequest {
            peer,
            player,
            bytes,
            options,
        },
    )
    .ok()
}
