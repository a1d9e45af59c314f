//! A bridge that follows a server.

use std::rc::Rc;

use flank::net::{Client, ClientNotice};
use flank::{Actor, ActorId, Kernel, Presence};
use godot::prelude::*;

use super::wire::SERVER;
use super::{Bridge, Online, Role};
use crate::bridge::{ActorLink, pose::upright, signals::emit};
use crate::events::Handle;

impl Online {
    /// Says whether there is a server to ask.
    pub fn ask(&self, player: flank_sim::PlayerId, request: &impl flank::plugin::Request) -> bool {
        self.client(|client| client.ask(player, request)).is_some()
    }

    pub(super) fn client<R>(&self, work: impl FnOnce(&mut Client) -> R) -> Option<R> {
        match &mut *self.role.borrow_mut() {
            Role::Client(client) => Some(work(client)),
            _ => None,
        }
    }
}

impl ActorLink {
    /// Hides a node while the server says too little of its actor to draw it.
    pub(in crate::bridge) fn present(&self, presence: Presence) {
        let before = self.presence.replace(Some(presence));
        let is_here = presence == Presence::Here;
        if before.is_none_or(|before| before == Presence::Here) != is_here {
            self.set_visible(is_here);
        }
        if is_here && before != Some(presence) {
            emit(Handle::of(self.node()), "state_loaded", || []);
        }
    }
}

impl Bridge {
    fn with_client<R: Default>(&self, work: impl FnOnce(&mut Client, &mut Kernel) -> R) -> R {
        self.online
            .client(|client| work(client, &mut self.sim.borrow_mut()))
            .unwrap_or_default()
    }

    /// One frame of a client: receive, correct, predict, send, draw and emit.
    pub(super) fn follow_server(self: &Rc<Self>) {
        let online = &self.online;
        let now = self.online.now.get();
        let Some(tuning) = online.tuning().filter(|_| online.client(|_| ()).is_some()) else {
            return;
        };
        self.flush_level();
        let notices: Vec<_> = self.with_client(|client, sim| {
            online.with_wire(|wire| {
                wire.simulate(tuning.conditions());
                wire.take_from_server(now)
                    .iter()
                    .for_each(|bytes| client.receive(now, bytes));
            });
            client.traces_shots = tuning.draws_shots;
            client.set_timeout(std::time::Duration::from_secs_f32(
                tuning.server.timeout_seconds,
            ));
            client.update(sim, now);
            client.drain_notices().collect()
        });
        // A hook of a new actor needs its node.
        notices.iter().for_each(|notice| self.prepare_for(notice));
        let queued = self.queue.borrow().len();
        while self.with_client(Client::begin_replay) {
            self.simulate();
            self.with_client(Client::end_tick);
        }
        self.queue.borrow_mut().truncate(queued);
        while self.with_client(|client, _| client.is_tick_due())
            && self.predict_tick(
                || self.with_client(Client::begin_tick),
                || self.with_client(Client::end_tick),
            )
        {}
        let delay = self.with_client(|client, sim| {
            let packets = client.drain_packets().collect();
            online.with_wire(|wire| wire.send_to_server(now, packets));
            self.queue.borrow_mut().extend(client.drain_events());
            client.is_joined().then(|| client.show(sim))
        });
        if let Some(delay) = delay {
            if self.replays.recorder.borrow().is_some() {
                let received: Vec<_> = self.queue.borrow().iter().skip(queued).cloned().collect();
                self.keep_records(&received);
            }
            self.timed(2, || self.draw_client(delay));
        }
        // Also when the server's last word has come with its farewell.
        self.apply_properties(&notices);
        self.timed(3, || self.deliver());
        notices.into_iter().for_each(|notice| self.conclude(notice));
    }

    fn draw_client(&self, delay: f32) {
        self.draw(delay);
        for link in self.each_actor() {
            link.move_proxy(self);
            link.bring_along(self);
            let enlisted = link.id.get().filter(|_| link.presence.get().is_some());
            if let Some(presence) =
                enlisted.and_then(|id| self.sim.borrow().actor(id).map(Actor::presence))
            {
                link.present(presence);
            }
        }
        self.match_enlisted();
    }

    fn prepare_for(self: &Rc<Self>, notice: &ClientNotice) {
        match notice {
            ClientNotice::Enlisted(id) => self.enlist(*id),
            ClientNotice::Settings => self
                .existing_world()
                .into_iter()
                .for_each(|mut world| world.bind_mut().follow(self.sim.borrow().settings())),
            _ => {}
        }
    }

    fn conclude(self: &Rc<Self>, notice: ClientNotice) {
        match notice {
            ClientNotice::Joined => {
                self.online.is_returning.take();
                self.tell_of_self(
                    "session_started",
                    self.online.own_peer(),
                    Default::default(),
                );
            }
            ClientNotice::Ended(reason) => self.lose_server(&reason),
            ClientNotice::Removed(id, key) => {
                self.actor_keys.borrow_mut().release(&key);
                self.link(id).inspect(|link| link.discard());
                self.has_leavers.set(true);
            }
            ClientNotice::Props => self.show_all_props(),
            ClientNotice::Shot(view) => {
                self.online
                    .gauges
                    .keep_shot(&self.sim.borrow(), &view, self.online.now.get())
            }
            _ => {}
        }
    }

    /// Gives the server's actor a node, and that node its team and its player.
    fn enlist(self: &Rc<Self>, id: ActorId) {
        let found = self.with_client(|client, sim| {
            Some((
                sim.actor_key(id)?.clone(),
                sim.actor(id)?.clone(),
                client.controller(id),
            ))
        });
        let Some((key, actor, controller)) = found else {
            return;
        };
        let adopt = |node: &mut Gd<crate::nodes::FlankActor>| {
            node.bind_mut().note_trade(actor.definition().is_rearmed);
            self.rearm(node, actor.definition());
            let mut node = node.bind_mut();
            node.adopt(actor.definition());
            node.give_to(controller.unwrap_or(SERVER));
            node.link().touch();
        };
        if let Some(mut node) = self.link(id).and_then(|link| link.node().cloned()) {
            adopt(&mut node);
        } else if let Some((scene, world)) = actor.definition().prefab.as_ref().zip(self.world()) {
            let made = self.spawn(
                &world,
                scene,
                Some(key),
                upright(actor.position(), actor.figure().yaw),
                adopt,
            );
            self.online.players.note_replica(made, &world);
        }
        match self.link(id) {
            Some(link) if link.presence.get().is_none() => link.present(Presence::Absent),
            Some(_) => {}
            None => self.online.players.await_node(id, self.online.now.get()),
        }
    }

    /// Takes up the nodes that a game has added on both machines, and names the actors that never get one.
    fn match_enlisted(&self) {
        for (id, is_overdue) in self.online.players.awaited(self.online.now.get()) {
            let key = self.sim.borrow().actor_key(id).cloned();
            match (self.link(id), key) {
                (Some(link), _) => link.present(Presence::Absent),
                (None, Some(key)) if is_overdue => {
                    let problem = format!(
                        "the server's actor {key:?} has no node here. List its scene in FlankWorld.spawnable_scenes"
                    );
                    self.online
                        .node
                        .get()
                        .get::<Node>()
                        .inspect(|node| crate::report::warn(node, problem));
                }
                (None, Some(_)) => continue,
                (None, None) => {}
            }
            self.online.players.stop_awaiting(id);
        }
    }
}
