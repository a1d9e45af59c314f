//! `ISteamNetworkingSockets`, between players.

use std::collections::BTreeMap;
use std::ptr;

use flank_online::steam::{Connection, Notice, Reply};
use flank_online::{Problem, Reason};
use steamworks::sys::ESteamNetworkingConnectionState as State;
use steamworks::{Client, sys};

use crate::adapter::done;
use crate::callbacks::Status;

const BATCH: usize = 256;
/// So that one connection cannot hold up a frame.
const MOST_BATCHES: usize = 16;

pub struct Sockets {
    raw: *mut sys::ISteamNetworkingSockets,
    /// The virtual port of each listen socket.
    listeners: BTreeMap<u32, u16>,
    /// Whether each connection has opened.
    connections: BTreeMap<Connection, bool>,
    /// Keeps `raw` alive, which is why each call through it is sound. Steam ignores handles that it does not know.
    _client: Client,
}

/// Steam sends at a fixed rate, which is 256 KB/s unless it is set. This many bytes a second let a state reach a late joiner in time.
const SEND_RATE: i32 = 1 << 20;

fn options() -> [sys::SteamNetworkingConfigValue_t; 2] {
    use sys::ESteamNetworkingConfigValue::*;
    [
        k_ESteamNetworkingConfig_SendRateMin,
        k_ESteamNetworkingConfig_SendRateMax,
    ]
    .map(|name| {
        let mut option = std::mem::MaybeUninit::zeroed();
        // SAFETY: the call sets the name, the type and the value, which are all of its fields.
        unsafe {
            sys::SteamAPI_SteamNetworkingConfigValue_t_SetInt32(
                option.as_mut_ptr(),
                name,
                SEND_RATE,
            );
            option.assume_init()
        }
    })
}

impl Sockets {
    pub fn new(client: &Client) -> Self {
        // SAFETY: it only looks the interface up.
        let raw = unsafe { sys::SteamAPI_SteamNetworkingSockets_SteamAPI_v012() };
        Self {
            raw,
            listeners: BTreeMap::new(),
            connections: BTreeMap::new(),
            _client: client.clone(),
        }
    }

    pub fn listen(&mut self, port: u16) -> Result<Reply, Problem> {
        let options = options();
        // SAFETY: the options outlive the call.
        let listener = unsafe {
            sys::SteamAPI_ISteamNetworkingSockets_CreateListenSocketP2P(
                self.raw,
                port.into(),
                options.len() as i32,
                options.as_ptr(),
            )
        };
        done(listener != 0, "listen").inspect(|_| _ = self.listeners.insert(listener, port))
    }

    pub fn connect(&mut self, player: u64, port: u16) -> Result<Reply, Problem> {
        let options = options();
        // SAFETY: an identity of zeros is the invalid one, and the options outlive the call.
        let connection = unsafe {
            let mut identity = std::mem::zeroed();
            sys::SteamAPI_SteamNetworkingIdentity_SetSteamID64(&mut identity, player);
            sys::SteamAPI_ISteamNetworkingSockets_ConnectP2P(
                self.raw,
                &identity,
                port.into(),
                options.len() as i32,
                options.as_ptr(),
            )
        };
        done(connection != 0, "connect")?;
        self.connections.insert(connection, false);
        Ok(Reply::Handle(connection))
    }

    pub fn accept(&self, connection: Connection) -> Result<Reply, Problem> {
        // SAFETY: it takes only numbers.
        done(
            unsafe { sys::SteamAPI_ISteamNetworkingSockets_AcceptConnection(self.raw, connection) }
                == sys::EResult::k_EResultOK,
            "accept a connection",
        )
    }

    /// Without Nagle's delay, which would add 5 ms to every input and snapshot.
    pub fn send(
        &self,
        connection: Connection,
        is_reliable: bool,
        bytes: &[u8],
    ) -> Result<Reply, Problem> {
        let flags = if is_reliable {
            sys::k_nSteamNetworkingSend_ReliableNoNagle
        } else {
            sys::k_nSteamNetworkingSend_UnreliableNoNagle
        };
        // SAFETY: Steam copies the bytes, and the message's number is optional.
        match unsafe {
            sys::SteamAPI_ISteamNetworkingSockets_SendMessageToConnection(
                self.raw,
                connection,
                bytes.as_ptr().cast(),
                bytes.len() as u32,
                flags,
                ptr::null_mut(),
            )
        } {
            sys::EResult::k_EResultLimitExceeded => Ok(Reply::No),
            result => done(result == sys::EResult::k_EResultOK, "send"),
        }
    }

    pub fn close(&mut self, connection: Connection) {
        self.connections.remove(&connection);
        // SAFETY: the text is optional. It lingers, so that reliable messages still arrive.
        unsafe {
            sys::SteamAPI_ISteamNetworkingSockets_CloseConnection(
                self.raw,
                connection,
                0,
                ptr::null(),
                true,
            )
        };
    }

    /// A connection that has ended stays readable until it is closed, so its last messages go into `notices` first.
    pub fn follow(&mut self, status: &Status, notices: &mut Vec<Notice>) -> Option<Notice> {
        let connection = status.connection;
        let is = |state: State| status.state == state as i32;
        if is(State::k_ESteamNetworkingConnectionState_Connecting)
            && !self.connections.contains_key(&connection)
        {
            let port = *self.listeners.get(&status.listener)?;
            self.connections.insert(connection, false);
            return Some(Notice::Ringing(connection, status.player, port));
        }
        let has_opened = self.connections.get_mut(&connection)?;
        let why = match () {
            () if is(State::k_ESteamNetworkingConnectionState_Connected) => {
                return (!std::mem::replace(has_opened, true))
                    .then_some(Notice::Connected(connection));
            }
            () if is(State::k_ESteamNetworkingConnectionState_ClosedByPeer) => Reason::Closed,
            () if !is(State::k_ESteamNetworkingConnectionState_ProblemDetectedLocally) => {
                return None;
            }
            () if *has_opened => Reason::TimedOut,
            () => Reason::Unreachable,
        };
        while self.receive(connection, notices) {}
        Some(Notice::Disconnected(connection, why.into()))
    }

    /// Reads a batch, and says whether there may be more.
    fn receive(&self, connection: Connection, notices: &mut Vec<Notice>) -> bool {
        let mut messages = [ptr::null_mut(); BATCH];
        // SAFETY: the array is as long as Steam is told. It gives -1 for a connection that it does not know.
        let count = unsafe {
            sys::SteamAPI_ISteamNetworkingSockets_ReceiveMessagesOnConnection(
                self.raw,
                connection,
                messages.as_mut_ptr(),
                BATCH as i32,
            )
        };
        for &message in messages.iter().take(usize::try_from(count).unwrap_or(0)) {
            // SAFETY: a message and its bytes are ours until they are released. An empty one may have no bytes at all.
            unsafe {
                let length = usize::try_from((*message).m_cbSize).unwrap_or(0);
                let bytes = if length == 0 {
                    Vec::new()
                } else {
                    std::slice::from_raw_parts((*message).m_pData.cast::<u8>(), length).to_vec()
                };
                sys::SteamAPI_SteamNetworkingMessage_t_Release(message);
                notices.push(Notice::Received(connection, bytes));
            }
        }
        count == BATCH as i32
    }

    pub fn receive_all(&self, notices: &mut Vec<Notice>) {
        for (connection, _) in self
            .connections
            .iter()
            .filter(|(_, has_opened)| **has_opened)
        {
            (0..MOST_BATCHES).all(|_| self.receive(*connection, notices));
        }
    }
}
