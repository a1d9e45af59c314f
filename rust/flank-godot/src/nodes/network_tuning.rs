//! The tuning of a network, how the command line changes it, and the ENet connections that are made from it.

use flank::Invalid;
use flank::net::{Conditions, ServerOptions};
use godot::classes::{ENetMultiplayerPeer, Os};
use godot::global::Error;
use godot::prelude::*;

use super::network::SimulatedLink;
use crate::convert::bind_address;
use crate::enums::Numbered;
use crate::events::Handle;
use crate::report::{self, Report};

/// A connection that is to be made.
pub enum Connection {
    Host,
    Join(GString),
}

impl SimulatedLink {
    /// What `--link` calls it.
    fn named(name: &str) -> Option<Self> {
        let found = Self::VARIANTS
            .iter()
            .find(|(_, own, _)| own.to_lowercase() == name);
        found.map(|(.., link)| *link)
    }
}

/// What the bridge reads of the node.
#[derive(Clone)]
pub struct NetworkTuning {
    pub server: ServerOptions,
    pub rewind_seconds: f32,
    pub respawn_seconds: f32,
    pub spawns_players: bool,
    pub is_dedicated: bool,
    pub player_scene: Option<Gd<PackedScene>>,
    pub spawn_points: Handle,
    pub player_name: GString,
    pub version: GString,
    pub properties: Array<NodePath>,
    pub shows_overlay: bool,
    pub draws_shots: bool,
    pub link: SimulatedLink,
    pub port: u32,
    pub bind_address: GString,
    pub reads_arguments: bool,
    /// Whether another node has the connection, so that the arguments open none.
    pub has_external_connection: bool,
}

impl Default for NetworkTuning {
    fn default() -> Self {
        Self {
            server: ServerOptions::default(),
            rewind_seconds: 0.3,
            respawn_seconds: 3.0,
            spawns_players: true,
            is_dedicated: false,
            player_scene: None,
            spawn_points: Handle::default(),
            player_name: crate::bridge::online::NAMELESS.into(),
            version: GString::new(),
            properties: Array::new(),
            shows_overlay: false,
            draws_shots: false,
            link: SimulatedLink::Real,
            port: 24_680,
            bind_address: "127.0.0.1".into(),
            reads_arguments: true,
            has_external_connection: false,
        }
    }
}

impl NetworkTuning {
    pub fn conditions(&self) -> Option<Conditions> {
        match self.link {
            SimulatedLink::Real => None,
            SimulatedLink::Good => Some(Conditions::GOOD),
            SimulatedLink::Average => Some(Conditions::AVERAGE),
            SimulatedLink::Poor => Some(Conditions::POOR),
        }
    }
}

impl NetworkTuning {
    /// Takes on the arguments after `--`. Returns the connection that they ask for.
    pub fn read_arguments(&mut self) -> Result<Option<Connection>, Invalid> {
        let mut connection = None;
        // A build of this kind has no use but to serve.
        if Os::singleton().has_feature("dedicated_server") {
            (connection, self.is_dedicated) = (Some(Connection::Host), true);
        }
        let arguments = Os::singleton().get_cmdline_user_args();
        for argument in arguments.as_slice().iter().map(GString::to_string) {
            let (flag, value) = argument.split_once('=').unwrap_or((&argument, ""));
            let refusal = |allowed| Invalid::new(flag, format!("{value:?}"), allowed);
            match flag {
                "--server" | "--host" => {
                    (connection, self.is_dedicated) = (Some(Connection::Host), flag == "--server")
                }
                "--join" if value.is_empty() => {
                    connection = Some(Connection::Join("127.0.0.1".into()))
                }
                "--join" => connection = Some(Connection::Join(value.into())),
                "--bind" => self.bind_address = value.into(),
                "--name" => self.player_name = value.into(),
                "--port" => {
                    self.port = value
                        .parse::<u16>()
                        .map_err(|_| refusal("from 0 to 65535"))?
                        .into()
                }
                "--link" => {
                    self.link = SimulatedLink::named(value)
                        .ok_or_else(|| refusal("real, good, average or poor"))?
                }
                _ => {}
            }
        }
        Ok(connection.filter(|_| !self.has_external_connection))
    }

    /// Makes a connection for a node, unless that has one already, and logs what goes wrong. A host takes on the port that it gets.
    pub fn open(
        &mut self,
        owner: &Gd<Node>,
        connection: &Connection,
        is_free: bool,
    ) -> Result<Gd<ENetMultiplayerPeer>, Error> {
        let port = self.port as i32;
        let what = match connection {
            Connection::Host => {
                let address = self.bind_address.to_string();
                bind_address(&address)
                    .or_report(owner)
                    .ok_or(Error::ERR_INVALID_PARAMETER)?;
                format!("listen on {address} port {port}")
            }
            Connection::Join(address) => {
                format!("connect to {:?} port {port}", address.to_string())
            }
        };
        if !is_free {
            report::error(
                owner,
                format!(
                    "cannot {what}: there is a connection already. Call leave, and wait for session_ended"
                ),
            );
            return Err(Error::ERR_ALREADY_IN_USE);
        }
        let mut peer = ENetMultiplayerPeer::new_gd();
        let outcome = match connection {
            Connection::Host => {
                peer.set_bind_ip(&self.bind_address);
                // The spare places let a client hear that the server is full.
                peer.create_server_ex(port)
                    .max_clients(self.server.max_clients as i32 + 8)
                    .done()
            }
            Connection::Join(address) => peer.create_client(address, port),
        };
        if outcome != Error::OK {
            let cause = godot::global::error_string(outcome.ord().into());
            report::error(owner, format!("cannot {what} ({cause})"));
            return Err(outcome);
        }
        if let Some(host) = peer
            .get_host()
            .filter(|_| matches!(connection, Connection::Host))
        {
            self.port = host.get_local_port() as u32;
        }
        Ok(peer)
    }
}
