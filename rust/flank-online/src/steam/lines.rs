//! Steam's connections and tickets as [`Sockets`].

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use super::{Api, Call, Connection, Notice, Reply, Steam};
use crate::peer::{BACKLOG_BYTES, LinkEvent, LinkId, Sockets};
use crate::{PlayerId, Problem, Reason};

/// A server's or a client's share of the lines.
type EndId = u32;

#[derive(Default)]
struct End {
    port: Option<u16>,
    events: VecDeque<LinkEvent>,
    unread_bytes: usize,
}

#[derive(Default)]
struct Line {
    /// None once the line is closing.
    end: Option<EndId>,
    player: PlayerId,
    /// It opens when Steam has connected it and, on a client, knows its ticket.
    awaited: u8,
    ticket: Option<(u32, Vec<u8>)>,
    is_checked: bool,
    /// Reliable frames that Steam has no room for yet.
    backlog: VecDeque<Vec<u8>>,
    backlog_bytes: usize,
}

impl Line {
    fn flush(&mut self, api: &mut dyn Api, connection: Connection) {
        while let Some(frame) = self.backlog.front()
            && !matches!(
                api.call(Call::Send(connection, true, frame.clone())),
                Ok(Reply::No)
            )
        {
            self.backlog_bytes -= frame.len();
            self.backlog.pop_front();
        }
    }
}

#[derive(Default)]
pub struct Lines {
    ends: BTreeMap<EndId, End>,
    last_end: EndId,
    lines: BTreeMap<Connection, Line>,
    /// Closing a listen socket would cut off its last messages, so one stays open and serves the next server too.
    ports: BTreeSet<u16>,
    /// Tickets of closed lines. Withdrawing one at once would get its line dropped before its last messages.
    spent: Vec<u32>,
}

impl Lines {
    fn add_end(&mut self, port: Option<u16>) -> EndId {
        self.last_end += 1;
        self.ends.insert(
            self.last_end,
            End {
                port,
                ..End::default()
            },
        );
        self.last_end
    }

    fn listener(&self, port: u16) -> Option<EndId> {
        self.ends
            .iter()
            .find(|(_, end)| end.port == Some(port))
            .map(|(id, _)| *id)
    }

    pub fn listen(&mut self, api: &mut dyn Api, port: u16) -> Result<EndId, Problem> {
        if self.listener(port).is_some() {
            return Err(Reason::Busy.because(format!("another server is on virtual port {port}")));
        }
        if !self.ports.contains(&port) {
            api.call(Call::Listen(port))?;
            self.ports.insert(port);
        }
        Ok(self.add_end(Some(port)))
    }

    pub fn dial(
        &mut self,
        api: &mut dyn Api,
        player: PlayerId,
        port: u16,
    ) -> Result<EndId, Problem> {
        self.spent
            .drain(..)
            .for_each(|ticket| _ = api.call(Call::CancelTicket(ticket)));
        let Reply::Ticket(handle, bytes) = api.call(Call::Ticket(player))? else {
            return Err(Reason::Ticket.into());
        };
        let Reply::Handle(connection) = api
            .call(Call::Connect(player, port))
            .inspect_err(|_| self.spent.push(handle))?
        else {
            return Err(Reason::Steam.into());
        };
        let end = self.add_end(None);
        self.lines.insert(
            connection,
            Line {
                end: Some(end),
                player,
                awaited: 2,
                ticket: Some((handle, bytes)),
                ..Line::default()
            },
        );
        Ok(end)
    }

    fn report(&mut self, connection: Connection, event: LinkEvent) {
        if let Some(end) = self
            .lines
            .get(&connection)
            .and_then(|line| self.ends.get_mut(&line.end?))
        {
            end.unread_bytes += bytes_of(&event);
            end.events.push_back(event);
        }
    }

    fn find(&self, is_wanted: impl Fn(&Line) -> bool) -> Option<Connection> {
        self.lines
            .iter()
            .find(|(_, line)| is_wanted(line))
            .map(|(connection, _)| *connection)
    }

    fn advance(&mut self, connection: Connection) {
        if let Some(line) = self
            .lines
            .get_mut(&connection)
            .filter(|line| line.awaited > 0)
        {
            line.awaited -= 1;
            if line.awaited == 0 {
                let opened = LinkEvent::Opened(connection, line.player, None);
                self.report(connection, opened);
            }
        }
    }

    /// Gives back a notice that is not about connections.
    pub fn take_in(&mut self, api: &mut dyn Api, notice: Notice) -> Option<Notice> {
        match notice {
            Notice::Ringing(connection, player, port) => {
                let end = self
                    .listener(port)
                    .filter(|_| api.call(Call::Accept(connection)).is_ok());
                self.lines.insert(
                    connection,
                    Line {
                        end,
                        player,
                        awaited: 1,
                        ..Line::default()
                    },
                );
            }
            Notice::Connected(connection) => self.advance(connection),
            Notice::Received(connection, frame) => {
                let (is_opening, end) = self
                    .lines
                    .get(&connection)
                    .map(|line| (line.ticket.is_none(), line.end))?;
                if is_opening {
                    // A message can be read before the callback that says that its connection is open.
                    self.advance(connection);
                }
                self.report(connection, LinkEvent::Frame(connection, frame));
                if self.ends.get(&end?)?.unread_bytes > BACKLOG_BYTES {
                    self.lose(api, connection, Reason::Rubbish.into());
                }
            }
            Notice::Disconnected(connection, why) => self.lose(api, connection, why),
            Notice::TicketReady(ticket, is_good) => {
                let connection =
                    self.find(|line| line.ticket.as_ref().is_some_and(|(own, _)| *own == ticket))?;
                if is_good {
                    self.advance(connection);
                } else {
                    self.lose(
                        api,
                        connection,
                        Reason::Ticket.because("Steam gave no ticket"),
                    );
                }
            }
            Notice::Verdict(player, verdict) => {
                let connection = self.find(|line| line.is_checked && line.player == player)?;
                self.report(connection, LinkEvent::Verdict(connection, verdict));
            }
            other => return Some(other),
        }
        None
    }

    fn lose(&mut self, api: &mut dyn Api, connection: Connection, why: Problem) {
        self.report(connection, LinkEvent::Closed(connection, why));
        if let Some(line) = self.lines.get_mut(&connection) {
            line.backlog.clear();
        }
        self.close(api, connection);
    }

    fn close(&mut self, api: &mut dyn Api, connection: Connection) {
        if let Some(line) = self.lines.get_mut(&connection) {
            line.end = None;
            if std::mem::take(&mut line.is_checked) {
                let _ = api.call(Call::EndCheck(line.player));
            }
        }
        self.flush(api);
    }

    /// Sends what waits, and closes the lines that waited only for that.
    pub fn flush(&mut self, api: &mut dyn Api) {
        self.lines.retain(|connection, line| {
            line.flush(api, *connection);
            let is_over = line.end.is_none() && line.backlog.is_empty();
            if is_over {
                let _ = api.call(Call::Close(*connection));
                self.spent
                    .extend(line.ticket.take().map(|(ticket, _)| ticket));
            }
            !is_over
        });
    }

    fn send(
        &mut self,
        api: &mut dyn Api,
        connection: Connection,
        is_reliable: bool,
        frame: Vec<u8>,
    ) {
        let Some(line) = self.lines.get_mut(&connection) else {
            return;
        };
        if !is_reliable {
            let _ = api.call(Call::Send(connection, false, frame));
            return;
        }
        line.backlog_bytes += frame.len();
        line.backlog.push_back(frame);
        if line.backlog.len() == 1 {
            line.flush(api, connection);
        } else if line.backlog_bytes > BACKLOG_BYTES {
            self.lose(api, connection, Reason::TimedOut.into());
        }
    }

    fn check(
        &mut self,
        api: &mut dyn Api,
        connection: Connection,
        ticket: &[u8],
    ) -> Result<(), Problem> {
        let line = self.lines.get_mut(&connection).ok_or(Reason::Closed)?;
        api.call(Call::BeginCheck(line.player, ticket.into()))?;
        line.is_checked = true;
        Ok(())
    }
}

fn bytes_of(event: &LinkEvent) -> usize {
    size_of::<LinkEvent>()
        + if let LinkEvent::Frame(_, frame) = event {
            frame.len()
        } else {
            0
        }
}

pub struct Socket {
    steam: Steam,
    end: EndId,
}

impl Socket {
    pub fn open(
        steam: &Steam,
        open: impl FnOnce(&mut Lines, &mut dyn Api) -> Result<EndId, Problem>,
    ) -> Result<Self, Problem> {
        let mut socket = Self {
            steam: steam.clone(),
            end: 0,
        };
        socket.end = socket.with(open)?;
        Ok(socket)
    }

    fn with<R>(&self, work: impl FnOnce(&mut Lines, &mut dyn Api) -> R) -> R {
        let client = &mut *self.steam.client.borrow_mut();
        work(&mut client.lines, &mut *client.api)
    }
}

impl Sockets for Socket {
    fn refresh(&mut self, now: Duration) {
        self.steam.refresh(now);
    }

    fn next_event(&mut self) -> Option<LinkEvent> {
        self.with(|lines, _| {
            let end = lines.ends.get_mut(&self.end)?;
            end.events
                .pop_front()
                .inspect(|event| end.unread_bytes -= bytes_of(event))
        })
    }

    /// Steam has one reliable lane here, so a lost frame holds up every channel.
    fn send(&mut self, link: LinkId, lane: Option<u8>, frame: Vec<u8>) {
        self.with(|lines, api| lines.send(api, link, lane.is_some(), frame));
    }

    fn close(&mut self, link: LinkId) {
        self.with(|lines, api| lines.close(api, link));
    }

    fn ticket(&mut self) -> Vec<u8> {
        self.with(|lines, _| {
            Some(
                lines
                    .lines
                    .values()
                    .find(|line| line.end == Some(self.end))?
                    .ticket
                    .clone()?
                    .1,
            )
        })
        .unwrap_or_default()
    }

    fn check(&mut self, link: LinkId, ticket: &[u8]) -> Option<Result<(), Problem>> {
        self.with(|lines, api| lines.check(api, link, ticket))
            .err()
            .map(Err)
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.with(|lines, api| {
            lines.ends.remove(&self.end);
            while let Some(connection) = lines.find(|line| line.end == Some(self.end)) {
                lines.close(api, connection);
            }
        });
    }
}
