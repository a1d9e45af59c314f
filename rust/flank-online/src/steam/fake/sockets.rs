//! The fake's connections between players, and its tickets.

use std::time::Duration;

use super::{Notice, Reply, World};
use crate::problem::ensure;
use crate::steam::{Connection, SEND_BYTES};
use crate::{PlayerId, Problem, Reason};

/// One player's end of a connection.
pub struct End {
    player: PlayerId,
    other: Connection,
    /// When the latest reliable message from here arrives.
    arrival: Duration,
    unsent_bytes: usize,
}

pub struct Ticket {
    player: PlayerId,
    host: PlayerId,
    is_used: bool,
}

impl World {
    fn hand_to(&mut self, connection: Connection, notice: Notice) {
        if let Some(player) = self.ends.get(&connection).map(|end| end.player) {
            self.player(player).inbox.push(notice);
        }
    }

    /// Runs a task with the other end, after all that was sent to it reliably.
    fn in_turn(
        &mut self,
        connection: Connection,
        task: impl FnOnce(&mut Self, Connection) + 'static,
    ) {
        let arrival = self.arrival();
        if let Some(end) = self.ends.get_mut(&connection) {
            end.arrival = end.arrival.max(arrival);
            let (arrival, other) = (end.arrival, end.other);
            self.at(arrival, move |world| task(world, other));
        }
    }

    pub(super) fn connect(&mut self, me: PlayerId, host: PlayerId, port: u16) -> Connection {
        let own = self.next_serial();
        let other = self.next_serial();
        let end = |player, other| End {
            player,
            other,
            arrival: Duration::ZERO,
            unsent_bytes: 0,
        };
        self.ends.insert(own, end(me, other));
        self.in_turn(own, move |world, _| {
            if world
                .players
                .get(&host)
                .is_some_and(|host| !host.is_cut_off && host.ports.contains(&port))
            {
                world.ends.insert(other, end(host, own));
                world.hand_to(other, Notice::Ringing(other, me, port));
            } else {
                world.hand_to(own, Notice::Disconnected(own, Reason::Unreachable.into()));
            }
        });
        own
    }

    pub(super) fn accept(&mut self, connection: Connection) -> Result<(), Problem> {
        let player = self.ends.get(&connection).ok_or(Reason::Steam)?.player;
        self.tell(player, Notice::Connected(connection));
        self.in_turn(connection, |world, other| {
            world.hand_to(other, Notice::Connected(other))
        });
        Ok(())
    }

    pub(super) fn send(
        &mut self,
        connection: Connection,
        is_reliable: bool,
        bytes: Vec<u8>,
    ) -> Result<Reply, Problem> {
        let end = self.ends.get_mut(&connection).ok_or(Reason::Closed)?;
        let other = end.other;
        if end.unsent_bytes + bytes.len() > SEND_BYTES {
            return Ok(Reply::No);
        }
        if is_reliable {
            end.unsent_bytes += bytes.len();
            self.in_turn(connection, move |world, other| {
                world
                    .ends
                    .entry(connection)
                    .and_modify(|end| end.unsent_bytes -= bytes.len());
                world.hand_to(other, Notice::Received(other, bytes));
            });
        } else if !self.fails() {
            let arrival = self.arrival();
            self.at(arrival, move |world| {
                world.hand_to(other, Notice::Received(other, bytes))
            });
        }
        Ok(Reply::Done)
    }

    pub(super) fn close(&mut self, connection: Connection) {
        self.in_turn(connection, |world, other| {
            world.hand_to(other, Notice::Disconnected(other, Reason::Closed.into()))
        });
        self.ends.remove(&connection);
    }

    pub(super) fn lose_connections(&mut self, me: PlayerId) {
        let lost: Vec<_> = self
            .ends
            .iter()
            .filter(|(_, end)| end.player == me)
            .flat_map(|(own, end)| [*own, end.other])
            .collect();
        for connection in lost {
            self.hand_to(
                connection,
                Notice::Disconnected(connection, Reason::TimedOut.into()),
            );
            self.ends.remove(&connection);
        }
    }

    pub(super) fn issue_ticket(&mut self, player: PlayerId, host: PlayerId) -> Reply {
        let handle = self.next_serial();
        self.on_servers(player, move |world| {
            world.tickets.insert(
                handle,
                Ticket {
                    player,
                    host,
                    is_used: false,
                },
            );
            world.tell(player, Notice::TicketReady(handle, true));
        });
        Reply::Ticket(handle, handle.to_le_bytes().into())
    }

    fn judge(
        &mut self,
        host: PlayerId,
        player: PlayerId,
        ticket: u32,
        verdict: Result<(), Problem>,
    ) {
        self.on_client(host, move |world| {
            let host = world.player(host);
            if host.checks.get(&player) == Some(&ticket) {
                host.inbox.push(Notice::Verdict(player, verdict));
            }
        });
    }

    pub(super) fn cancel_ticket(&mut self, handle: u32) {
        if let Some(ticket) = self.tickets.remove(&handle) {
            self.judge(
                ticket.host,
                ticket.player,
                handle,
                Err(Reason::Ticket.because("the player withdrew their ticket")),
            );
        }
    }

    pub(super) fn begin_check(
        &mut self,
        me: PlayerId,
        player: PlayerId,
        bytes: &[u8],
    ) -> Result<(), Problem> {
        let handle = u32::from_le_bytes(bytes.try_into().map_err(|_| Reason::Ticket)?);
        ensure(
            !self.player(me).checks.contains_key(&player),
            Reason::Ticket.because("the player's ticket is being checked already"),
        )?;
        self.player(me).checks.insert(player, handle);
        self.on_servers(me, move |world| {
            let ticket = world
                .tickets
                .get_mut(&handle)
                .filter(|ticket| ticket.player == player && ticket.host == me);
            let is_fresh =
                ticket.is_some_and(|ticket| !std::mem::replace(&mut ticket.is_used, true));
            let verdict = ensure(
                is_fresh && !world.player(player).profile.is_banned,
                Reason::Ticket,
            );
            world.judge(me, player, handle, verdict);
        });
        Ok(())
    }
}
