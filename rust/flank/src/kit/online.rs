//! A server and its clients on simulated links, in virtual time.

use std::time::Duration;

use super::{Scenario, sure};
use crate::net::{Client, ClientNotice, Conditions, Link, Notice, PeerId, Server, content_of};
use crate::{Actor, ActorDefinition, ActorId, Command, Event, HookCall, Intent, Key, Sim, Vec3};

/// One client of a [`Match`].
#[non_exhaustive]
pub struct Player {
    /// What the server calls it.
    pub peer: PeerId,
    /// Its netcode.
    pub client: Client,
    /// Its copy of the game, and every event that it has played.
    pub scene: Scenario,
    /// Every notice so far.
    pub notices: Vec<ClientNotice>,
    /// From it to the server.
    pub up: Link,
    /// From the server to it.
    pub down: Link,
    /// While it is frozen it runs no frame, and packets wait for it.
    pub is_frozen: bool,
    /// How far its last frame trailed its latest tick.
    pub view_delay: f32,
}

impl Player {
    /// The first actor that it predicts, in its own simulation.
    #[track_caller]
    pub fn id(&self) -> ActorId {
        sure(
            self.client
                .own_actors()
                .next()
                .ok_or("the player has no actor yet"),
        )
    }

    /// That actor.
    #[track_caller]
    pub fn actor(&self) -> &Actor {
        &self.scene[self.id()]
    }

    /// Its controls.
    #[track_caller]
    pub fn intent(&mut self) -> &mut Intent {
        self.scene.intent(self.id())
    }

    /// Any actor, as this player has it.
    #[track_caller]
    pub fn sees(&self, key: &Key) -> &Actor {
        &self.scene[sure(
            self.scene
                .sim
                .actor_id(key)
                .ok_or_else(|| format!("the player has no actor {key:?}")),
        )]
    }

    /// Changes both of its links.
    #[track_caller]
    pub fn set_conditions(&mut self, conditions: Conditions) {
        sure(
            self.up
                .set_conditions(conditions)
                .and(self.down.set_conditions(conditions)),
        );
    }
}

/// A game over the network, with no sockets. Ten minutes of it take seconds, and a seed repeats it.
#[non_exhaustive]
pub struct Match {
    /// The server's game, and every event in it.
    pub scene: Scenario,
    /// The server's netcode.
    pub server: Server,
    /// The server's notices so far.
    pub notices: Vec<Notice>,
    /// In the order of joining.
    pub players: Vec<Player>,
    /// Answers the hooks, on the server and on every client.
    pub hooks: fn(&mut Sim, &HookCall),
    /// While the server is frozen it runs no tick, and loses that time.
    pub is_frozen: bool,
    level: Sim,
    ticks: u64,
    last_peer: PeerId,
}

impl Match {
    /// Serves a scenario. Each client starts from a copy of it. Unless it says otherwise, shots are rewound up to 300 ms.
    pub fn new(mut scene: Scenario) -> Self {
        let mut settings = scene.sim.settings().clone();
        if settings.rewind_seconds == 0.0 {
            settings.rewind_seconds = 0.3;
            scene.apply(Command::Configure(super::checked(settings)));
        }
        scene.unreported = Some(Vec::new());
        let level = scene.sim.clone();
        let server = Server::new(&scene.sim, content_of(&scene.sim), Default::default());
        Self {
            scene,
            server,
            notices: Vec::new(),
            players: Vec::new(),
            hooks: |_, _| {},
            is_frozen: false,
            level,
            ticks: 0,
            last_peer: 1,
        }
    }

    fn time(&self, ticks: f64) -> Duration {
        Duration::from_secs_f64(ticks / f64::from(self.level.settings().tick_rate.per_second()))
    }

    /// The virtual time.
    pub fn now(&self) -> Duration {
        self.time(self.ticks as f64)
    }

    /// Adds a client that has no actor. Returns its place in [`Match::players`].
    #[track_caller]
    pub fn connect(&mut self, conditions: Conditions) -> usize {
        self.last_peer += 1;
        let peer = self.last_peer;
        let link = |direction: u64| {
            sure(Link::new(
                conditions,
                (self.level.settings().seed as u64) << 24 ^ u64::from(peer) << 1 ^ direction,
            ))
        };
        let client = Client::new(
            &self.level,
            content_of(&self.level),
            &format!("Player {peer}"),
            self.now(),
        );
        let up = link(0);
        let down = link(1);
        let scene = self.level.clone().into();
        self.players.push(Player {
            peer,
            client,
            scene,
            notices: Vec::new(),
            up,
            down,
            is_frozen: false,
            view_delay: 0.0,
        });
        self.server.connect(peer, self.now());
        self.players.len() - 1
    }

    /// Adds a client, and an actor for it. Returns the actor's id on the server.
    #[track_caller]
    pub fn join(
        &mut self,
        conditions: Conditions,
        definition: ActorDefinition,
        at: impl Into<Vec3>,
    ) -> ActorId {
        let place = self.connect(conditions);
        let id = self.scene.spawn(definition, at);
        sure(
            self.server
                .set_controller(id, Some(self.players[place].peer)),
        );
        id
    }

    /// Runs ticks of the server. After each, every client runs a frame, each at its own moment within the tick.
    pub fn step(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.step_server();
            self.step_clients();
        }
    }

    /// Runs the nearest whole number of ticks.
    pub fn run(&mut self, seconds: f32) {
        self.step((seconds * self.level.settings().tick_rate.per_second() as f32).round() as u32);
    }

    /// The first half of a step. Returns the tick's events.
    pub fn step_server(&mut self) -> &[Event] {
        self.ticks += 1;
        if self.is_frozen {
            return &[];
        }
        let now = self.now();
        let first = self.scene.events.len();
        for player in &mut self.players {
            while let Some((_, bytes)) = player.up.receive(now) {
                self.server.receive(player.peer, now, &bytes);
            }
        }
        self.scene
            .unreported
            .iter_mut()
            .flat_map(std::mem::take)
            .for_each(|event| self.server.report(&event));
        self.scene
            .events
            .extend(self.server.step(&mut self.scene.sim, now, self.hooks));
        self.notices.extend(self.server.drain_notices());
        for packet in self.server.drain_packets() {
            if let Ok(place) = self
                .players
                .binary_search_by_key(&packet.peer, |player| player.peer)
            {
                sure(
                    self.players[place]
                        .down
                        .send(now, packet.channel, &packet.bytes),
                );
            }
        }
        &self.scene.events[first..]
    }

    /// The second half of a step.
    pub fn step_clients(&mut self) {
        for place in 0..self.players.len() {
            let now = self
                .time(self.ticks as f64 + (f64::from(self.players[place].peer) * 0.618).fract());
            let player = &mut self.players[place];
            let hooks = self.hooks;
            if player.is_frozen {
                continue;
            }
            while let Some((_, bytes)) = player.down.receive(now) {
                player.client.receive(now, &bytes);
            }
            player.view_delay = player.client.run(&mut player.scene.sim, now, hooks);
            player.scene.events.extend(player.client.drain_events());
            player.notices.extend(player.client.drain_notices());
            player
                .client
                .drain_packets()
                .for_each(|(channel, bytes)| sure(player.up.send(now, channel, &bytes)));
        }
    }
}
