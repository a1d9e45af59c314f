//! A client of `flank serve`, for benchmarks and tests.

use std::time::Duration;

use flank::modes::{self, Playlist};
use flank::net::{Client, Content, content_of};
use flank::{Event, FileError, Sim, Vec3};
use flank_host::serve::{unwrap, wrap};
use flank_online::Problem;
use flank_online::peer::{Peer, SERVER};
use flank_online::quic::{self, Identity, JoinCode};

/// A level file, as a client has it.
pub fn load(level: &[u8]) -> Result<(Sim, Content), FileError> {
    let (sim, parts) = (Sim::from_level(level)?, Playlist::read(level)?.content);
    let content = parts
        .iter()
        .fold(content_of(&sim), |content, (part, value)| {
            content.with(part, value)
        });
    Ok((sim, content))
}

pub struct Player {
    pub peer: Peer,
    pub sim: Sim,
    /// Once the connection is open.
    pub client: Option<Client>,
    content: Content,
}

impl Player {
    pub fn dial(
        code: JoinCode,
        ticket: &str,
        (sim, content): (Sim, Content),
    ) -> Result<Self, Problem> {
        let mut peer = quic::dial(code, &Identity::random()?)?;
        peer.ticket = ticket.into();
        Ok(Self {
            peer,
            sim,
            client: None,
            content,
        })
    }

    /// Itself in the match, once it is seated.
    pub fn me(&self) -> Option<&modes::Player> {
        let peer = Some(self.peer.id().cast_unsigned());
        self.sim
            .contest()?
            .players
            .iter()
            .find(|player| player.peer == peer)
    }

    /// Runs a frame, and returns what happened in it.
    pub fn run(&mut self, now: Duration) -> Vec<Event> {
        self.peer.poll(now);
        if self.client.is_none() && self.peer.is_connected() {
            self.client = Some(Client::new(&self.sim, self.content.clone(), "Guest", now));
        }
        let Some(client) = &mut self.client else {
            return Vec::new();
        };
        for packet in self.peer.inbox().drain(..) {
            unwrap(&packet.bytes)
                .into_iter()
                .for_each(|bytes| client.receive(now, bytes));
        }
        client.run(&mut self.sim, now, |_, _| {});
        client.drain_notices().for_each(drop);
        for (channel, packet) in client.drain_packets() {
            let (mode, bytes) = wrap(channel, &packet);
            _ = self.peer.send(SERVER, 0, mode, &bytes);
        }
        client.drain_events().collect()
    }

    /// Weaves toward the nearest enemy, and fires bursts while it sees them. `whim` is a random number.
    pub fn fight(&mut self, random_bits: u64) -> Option<()> {
        let id = self.client.as_ref()?.own_actors().next()?;
        let me = self.sim.actor(id)?;
        let (eye, is_empty) = (me.figure().eye(), me.weapon()?.ammo() == 0);
        let others = self.sim.actors().map(|(.., other)| other);
        let enemies = others
            .filter(|other| other.is_alive() && other.definition().team != me.definition().team);
        let target = enemies
            .map(|enemy| enemy.position() + Vec3::Y * 1.2)
            .min_by(|a, b| a.distance(eye).total_cmp(&b.distance(eye)))?;
        let (is_seen, intent) = (
            self.sim.is_line_clear(eye, target),
            self.sim.intent_mut(id)?,
        );
        let sway = |byte: usize| f32::from(random_bits.to_le_bytes()[byte].cast_signed()) / 128.0;
        intent
            .look_along(target - eye + Vec3::new(sway(1), sway(2), sway(3)) * 0.3)
            .ok()?;
        match random_bits % 128 {
            0..6 => intent
                .set_movement([
                    sway(4),
                    if target.distance(eye) > 12.0 {
                        -1.0
                    } else {
                        sway(5)
                    },
                ])
                .ok()?,
            6 => intent.jump(),
            7..14 if is_seen => intent.pull_trigger_as_seen(),
            14..22 => intent.release_trigger(),
            22..40 if is_empty => intent.reload(),
            _ => {}
        }
        Some(())
    }
}
