//! Follows a server, and predicts the local player.

mod bumps;
mod cues;
mod prediction;
mod replicas;
mod world;

use std::borrow::BorrowMut;
use std::time::Duration;

use flank_core::{Catalog, Key};
use flank_net::{Channel, Content, Farewell, PeerId, Token, View};

use super::{Request, ShotView};
use crate::actor::snapshot::LAYOUT;
use crate::{ActorId, Event, HookCall, Kernel, PlayerId, Presence};

/// Something that a client's game should know of.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClientNotice {
    /// The server has let it in, and the simulation has the server's actors.
    Joined,
    /// The connection is over.
    Ended(Farewell),
    /// An actor was added, or has other tuning or another player.
    Enlisted(ActorId),
    /// An actor was removed.
    Removed(ActorId, Key),
    /// The server now tells more or less of an actor.
    Presence(ActorId, Presence),
    /// The settings have changed.
    Settings,
    /// The health of props has changed.
    Props,
    /// A value that the server [publishes](super::Server::publish) has changed.
    Value(Key),
    /// The hitboxes that a shot was traced against, here or on the server.
    Shot(ShotView),
}

/// How a client is doing. Times are in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClientStats {
    /// There and back.
    pub round_trip: f32,
    /// The share of the latest snapshots that was lost.
    pub loss: f32,
    /// Without the transport's headers.
    pub bytes_sent: u64,
    /// Without the transport's headers.
    pub bytes_received: u64,
    /// How often the server's state was not the predicted one. Being hurt counts.
    pub corrections: u64,
    /// The ticks that were run again after those.
    pub replayed_ticks: u64,
    /// How far the latest correction moved an actor, in metres.
    pub correction_distance: f32,
    /// How far the others are drawn behind the newest snapshot.
    pub interpolation: f32,
    /// How far the others are drawn behind the local actor. The server rewinds a shot by this.
    pub rewind: f32,
}

/// The side that predicts. It never steps its [`Kernel`] itself, so that hooks can run between its calls.
/// In each frame:
///
/// 1. [`Client::receive`] each packet, then [`Client::update`].
/// 2. While [`Client::begin_replay`], run a tick and call [`Client::end_tick`].
/// 3. While [`Client::begin_tick`], do the same.
/// 4. [`Client::show`], then take the events, the notices and the packets.
///
/// [`Client::run`] does the steps from `update` to `show`.
pub struct Client {
    /// Whether it reports the hitboxes of each local shot, as [`ClientNotice::Shot`].
    pub traces_shots: bool,
    link: flank_net::Client,
    catalog: Catalog,
    world: world::World,
    replicas: replicas::Replicas,
    prediction: prediction::Prediction,
    cues: cues::Cues,
    /// What the last frame showed, and when.
    view: Option<View>,
    now: Duration,
    shown_at: Duration,
    has_ended: bool,
    notices: Vec<ClientNotice>,
}

impl Client {
    /// A client that asks to join. Its simulation has the level, and is left alone until the server agrees.
    pub fn new(sim: &Kernel, content: Content, player_name: &str, now: Duration) -> Self {
        Self {
            traces_shots: false,
            link: flank_net::Client::new(
                sim.settings().tick_rate,
                LAYOUT,
                content,
                player_name,
                now,
            ),
            catalog: Catalog::default(),
            world: world::World::default(),
            replicas: replicas::Replicas::default(),
            prediction: prediction::Prediction::default(),
            cues: cues::Cues::default(),
            view: None,
            now,
            shown_at: now,
            has_ended: false,
            notices: Vec::new(),
        }
    }

    /// Has it show a secret on joining, by which a server [knows the player again](super::Server::token).
    /// Show each server another, or one could pose as the player to the next.
    #[must_use]
    pub fn with_token(mut self, token: Token) -> Self {
        self.link = self.link.with_token(token);
        self
    }

    /// Sets how long the server may be silent. That is 10 s at first.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.link.timeout = timeout;
    }

    /// Keeps asking a server that has other content, until the time-out. Use it after a change of level,
    /// when the server may still be in the last one.
    #[doc(hidden)]
    pub fn wait_for_level(&mut self) {
        self.link.is_patient = true;
    }

    /// Takes in a datagram or a message.
    pub fn receive(&mut self, now: Duration, bytes: &[u8]) {
        self.link.receive(now, bytes);
    }

    /// Leaves. The next [`Client::update`] gives the simulation back, with its actors as they were last seen.
    pub fn close(&mut self) {
        self.link.close(Farewell::Closed);
    }

    /// Asks something of a plug-in for one of its own players, such as a loadout of the match.
    /// A client that keeps up more than ten a second is dropped.
    pub fn ask<R: Request>(&mut self, player: PlayerId, request: &R) {
        self.link.ask(&flank_core::envelope::encode(&(
            (R::PLUGIN, player),
            request,
        )));
    }

    /// Whether it has joined, and the connection is not over.
    pub fn is_joined(&self) -> bool {
        self.world.has_joined && !self.has_ended
    }

    /// Brings what has been received into the simulation.
    pub fn update(&mut self, sim: &mut Kernel, now: Duration) {
        self.now = now;
        self.link.update(now, sim.settings().rewind_ticks());
        let removed = self.take_facts(sim).unwrap_or_else(|problem| {
            self.link.close(Farewell::Rubbish(problem.to_string()));
            Vec::new()
        });
        if self.is_joined() {
            self.take_frames(sim);
            self.take_batches(sim);
            self.remove(sim, &removed);
            self.prediction.forget_the_gone(sim);
            self.reconcile(sim);
        }
        if let Some(reason) = self.link.ended().filter(|_| !self.has_ended) {
            self.has_ended = true;
            self.notices.push(ClientNotice::Ended(reason.clone()));
            self.prediction.stop(sim);
            sim.set_client(false);
        }
    }

    /// Poses the others for a frame. Returns how far the frame trails the latest tick, from 0 to 1 tick:
    /// draw each actor at [`figure_on_screen`](crate::Actor::figure_on_screen) of that.
    pub fn show(&mut self, sim: &mut Kernel) -> f32 {
        let Some((view, present)) = self
            .link
            .view()
            .zip(self.link.present())
            .filter(|_| self.is_joined())
        else {
            return 0.0;
        };
        let seconds = self
            .now
            .saturating_sub(std::mem::replace(&mut self.shown_at, self.now))
            .as_secs_f32();
        self.view = Some(view);
        self.replicas.pose(sim, view);
        let delay = (1.0 - (present - self.prediction.tick as f64)).clamp(0.0, 1.0) as f32;
        self.prediction.show(sim, view, delay, seconds);
        delay
    }

    /// Runs a frame, and returns what [`Client::show`] does. `hooks` is as in [`Kernel::step_with`].
    pub fn run<S: BorrowMut<Kernel>>(
        &mut self,
        sim: &mut S,
        now: Duration,
        mut hooks: impl FnMut(&mut S, &HookCall),
    ) -> f32 {
        self.update(sim.borrow_mut(), now);
        while self.begin_replay(sim.borrow_mut()) || self.begin_tick(sim.borrow_mut()) {
            while let Some(call) = sim.borrow_mut().advance(None) {
                hooks(sim, &call);
            }
            self.end_tick(sim.borrow_mut());
        }
        self.show(sim.borrow_mut())
    }

    /// The actors that it predicts.
    pub fn own_actors(&self) -> impl Iterator<Item = ActorId> {
        self.prediction.seats.iter().map(|seat| seat.id)
    }

    /// The player of an actor.
    pub fn controller(&self, actor: ActorId) -> Option<PeerId> {
        self.replicas
            .rows
            .values()
            .find(|row| row.id == actor)?
            .controller
    }

    /// A value that the server [publishes](super::Server::publish).
    pub fn value(&self, name: &Key) -> Option<&[u8]> {
        self.world
            .values
            .get(&name.digest())
            .map(|(_, value)| &value[..])
    }

    /// How it is doing.
    pub fn stats(&self, sim: &Kernel) -> ClientStats {
        let link = self.link.stats();
        let dt = sim.settings().tick_rate.dt();
        let behind = |tick: Option<u64>| {
            tick.zip(self.view)
                .map_or(0.0, |(tick, view)| (tick as f64 - view.time) as f32 * dt)
        };
        ClientStats {
            round_trip: link.round_trip,
            loss: link.loss,
            bytes_sent: link.bytes_sent,
            bytes_received: link.bytes_received,
            interpolation: behind(self.link.newest().map(|frame| frame.tick)),
            rewind: behind(Some(self.prediction.tick)),
            ..self.prediction.stats
        }
    }

    /// What there is to show and play. Each event comes once: when it is predicted, or else when the server tells of it.
    pub fn drain_events(&mut self) -> impl ExactSizeIterator<Item = Event> {
        self.cues.events.drain(..)
    }

    /// What has happened to the connection and to the list of actors.
    pub fn drain_notices(&mut self) -> impl ExactSizeIterator<Item = ClientNotice> {
        self.notices.drain(..)
    }

    /// What the transport has to send to the server.
    pub fn drain_packets(&mut self) -> impl ExactSizeIterator<Item = (Channel, Vec<u8>)> {
        self.link.drain_packets(self.now)
    }
}
