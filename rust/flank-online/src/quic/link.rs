//! The tasks of one QUIC connection. Each lane is a stream of frames, each with its length first.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use quinn::{Connecting, Connection, ConnectionError, RecvStream};
use rustls::pki_types::CertificateDer;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::JoinSet;

use super::Fingerprint;
use crate::peer::{BACKLOG_BYTES, FRAME_BYTES, LinkEvent, LinkId};
use crate::runtime::Quit;
use crate::{Problem, Reason};

/// One for each channel, and one for datagrams that are too long for the path.
pub const LANES: u16 = 257;
/// What one link may have waiting for the game. Past it, streams wait and datagrams are dropped.
const UNREAD_BYTES: usize = 4 << 20;
/// What a frame costs beside its bytes, so that empty ones count too.
const OVERHEAD: usize = 128;
/// How long a closing link tries to deliver what it has.
const LINGER: Duration = Duration::from_secs(3);
/// The TLS alert of a certificate that is not the pinned one.
const UNKNOWN_ISSUER: u8 = 48;

/// A frame, and its share of a budget.
type Queued = (Vec<u8>, OwnedSemaphorePermit);

/// From the network's thread to the game's.
pub enum Report {
    Opened(LinkEvent, LinkId, Outbox),
    Other(LinkEvent, Option<OwnedSemaphorePermit>),
}

/// The game's end of a link. Dropping it closes the link.
pub struct Outbox {
    connection: Connection,
    frames: UnboundedSender<(u16, Queued)>,
    budget: Arc<Semaphore>,
}

fn cost(bytes: usize) -> u32 {
    (bytes + OVERHEAD) as u32
}

impl Outbox {
    pub fn send(&self, lane: Option<u8>, frame: Vec<u8>) {
        if lane.is_none()
            && self
                .connection
                .max_datagram_size()
                .is_some_and(|most| frame.len() <= most)
        {
            // A link that has closed says so in its own event.
            let _ = self.connection.send_datagram(frame.into());
        } else if lane.is_some() || BACKLOG_BYTES - self.budget.available_permits() < FRAME_BYTES {
            match self
                .budget
                .clone()
                .try_acquire_many_owned(cost(frame.len()))
            {
                Ok(share) => {
                    _ = self
                        .frames
                        .send((lane.map_or(LANES - 1, u16::from), (frame, share)))
                }
                Err(_) => self.connection.close(0u8.into(), b""),
            }
        }
    }
}

#[derive(Clone)]
struct Inbox {
    link: LinkId,
    reports: UnboundedSender<Report>,
    budget: Arc<Semaphore>,
}

impl Inbox {
    fn report(&self, event: LinkEvent, share: Option<OwnedSemaphorePermit>) {
        let _ = self.reports.send(Report::Other(event, share));
    }

    async fn read_lane(self, mut stream: RecvStream, connection: Connection) -> Option<()> {
        loop {
            let mut length = [0; 4];
            stream.read_exact(&mut length).await.ok()?;
            let length = u32::from_le_bytes(length) as usize;
            if length > FRAME_BYTES {
                connection.close(0u8.into(), b"");
                return None;
            }
            // The share is taken once the frame is whole. Otherwise lanes that are half read could hold all of them.
            let mut frame = Vec::new();
            while frame.len() < length {
                frame.extend_from_slice(
                    &stream
                        .read_chunk(length - frame.len(), true)
                        .await
                        .ok()??
                        .bytes,
                );
            }
            let share = self
                .budget
                .clone()
                .acquire_many_owned(cost(length))
                .await
                .ok()?;
            self.report(LinkEvent::Frame(self.link, frame), Some(share));
        }
    }

    /// Ends when the connection has, and all that came before is reported.
    async fn read(&self, connection: &Connection) {
        let streams = async {
            let mut lanes = JoinSet::new();
            while let Ok(stream) = connection.accept_uni().await {
                lanes.spawn(self.clone().read_lane(stream, connection.clone()));
                while lanes.try_join_next().is_some() {}
            }
            while lanes.join_next().await.is_some() {}
        };
        let datagrams = async {
            while let Ok(frame) = connection.read_datagram().await {
                if let Ok(share) = self
                    .budget
                    .clone()
                    .try_acquire_many_owned(cost(frame.len()))
                {
                    self.report(LinkEvent::Frame(self.link, frame.into()), Some(share));
                }
            }
        };
        tokio::join!(streams, datagrams);
    }
}

async fn write_lane(connection: Connection, mut frames: UnboundedReceiver<Queued>) -> Option<()> {
    let mut stream = connection.open_uni().await.ok()?;
    while let Some((frame, _share)) = frames.recv().await {
        stream
            .write_all(&[&(frame.len() as u32).to_le_bytes()[..], &frame].concat())
            .await
            .ok()?;
    }
    stream.finish().ok()?;
    stream.stopped().await.ok().map(drop)
}

/// Ends when the game has let go of the link or quits, and the last frames have arrived.
async fn write(
    connection: &Connection,
    mut frames: UnboundedReceiver<(u16, Queued)>,
    quit: &mut Quit,
) {
    let mut lanes = BTreeMap::new();
    let mut writers = JoinSet::new();
    loop {
        let next = tokio::select! {
            biased;
            next = frames.recv() => next,
            _ = quit.changed() => None,
            _ = connection.closed() => return,
        };
        let Some((lane, queued)) = next else { break };
        let lane = lanes.entry(lane).or_insert_with(|| {
            let (sender, receiver) = mpsc::unbounded_channel();
            writers.spawn(write_lane(connection.clone(), receiver));
            sender
        });
        let _ = lane.send(queued);
    }
    drop(lanes);
    let _ = tokio::time::timeout(LINGER, async {
        while writers.join_next().await.is_some() {}
    })
    .await;
    connection.close(0u8.into(), b"");
}

fn problem(error: &ConnectionError, silence: Reason) -> Problem {
    match error {
        ConnectionError::TransportError(error)
            if error.code == quinn::TransportErrorCode::crypto(UNKNOWN_ISSUER) =>
        {
            Reason::Certificate.into()
        }
        ConnectionError::ConnectionClosed(close)
            if close.error_code == quinn::TransportErrorCode::CONNECTION_REFUSED =>
        {
            Reason::Full.into()
        }
        // Until the handshake is done, this is how a server says that it has closed.
        ConnectionError::ConnectionClosed(close)
            if close.error_code == quinn::TransportErrorCode::APPLICATION_ERROR =>
        {
            Reason::Closed.into()
        }
        ConnectionError::TimedOut => silence.into(),
        ConnectionError::ApplicationClosed(_)
        | ConnectionError::LocallyClosed
        | ConnectionError::Reset => Reason::Closed.into(),
        _ => Reason::Rubbish.into(),
    }
}

fn fingerprint(connection: &Connection) -> Option<Fingerprint> {
    let chain = connection
        .peer_identity()?
        .downcast::<Vec<CertificateDer>>()
        .ok()?;
    Fingerprint::of(chain.first()?).ok()
}

/// Runs a link from its handshake to its end.
pub async fn run(
    connecting: Connecting,
    link: LinkId,
    reports: UnboundedSender<Report>,
    mut quit: Quit,
) {
    let inbox = Inbox {
        link,
        reports,
        budget: Semaphore::new(UNREAD_BYTES).into(),
    };
    let connected = tokio::select! {
        connected = connecting => connected.map_err(|error| problem(&error, Reason::Unreachable)),
        () = inbox.reports.closed() => return,
        _ = quit.changed() => return,
    };
    let proved = connected.and_then(|connection| {
        Ok((
            fingerprint(&connection).ok_or(Reason::Certificate)?,
            connection,
        ))
    });
    let why = match proved {
        Ok((fingerprint, connection)) => {
            let (sender, frames) = mpsc::unbounded_channel();
            let outbox = Outbox {
                connection: connection.clone(),
                frames: sender,
                budget: Semaphore::new(BACKLOG_BYTES).into(),
            };
            let opened = LinkEvent::Opened(
                link,
                fingerprint.player(),
                Some(connection.remote_address().ip().to_canonical()),
            );
            let _ = inbox.reports.send(Report::Opened(opened, link, outbox));
            tokio::join!(
                inbox.read(&connection),
                write(&connection, frames, &mut quit)
            );
            problem(&connection.closed().await, Reason::TimedOut)
        }
        Err(why) => why,
    };
    inbox.report(LinkEvent::Closed(link, why), None);
}
