//! Encrypted links over QUIC. The game's thread only passes messages to the network's.

mod code;
mod identity;
mod link;
mod server;
mod tuning;

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::sync::Arc;

pub use code::JoinCode;
pub use identity::{Fingerprint, Identity};
use link::{Outbox, Report};
use quinn::{Endpoint, EndpointConfig, TokioRuntime};
pub use server::listen;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};

use crate::peer::{LinkEvent, LinkId, Peer, Sockets};
use crate::runtime;
use crate::{Problem, Reason};

/// The usual 208 KiB overflows when hundreds of clients send in one tick.
const RECEIVE_BYTES: usize = 4 << 20;

struct Quic {
    reports: UnboundedReceiver<Report>,
    links: BTreeMap<LinkId, Outbox>,
}

impl Quic {
    fn new() -> (Self, UnboundedSender<Report>) {
        let (sender, reports) = mpsc::unbounded_channel();
        (
            Self {
                reports,
                links: BTreeMap::new(),
            },
            sender,
        )
    }
}

impl Sockets for Quic {
    fn next_event(&mut self) -> Option<LinkEvent> {
        match self.reports.try_recv().ok()? {
            Report::Opened(event, link, outbox) => {
                self.links.insert(link, outbox);
                Some(event)
            }
            Report::Other(event, _share) => {
                if let LinkEvent::Closed(link, _) = event {
                    self.close(link);
                }
                Some(event)
            }
        }
    }

    fn send(&mut self, link: LinkId, lane: Option<u8>, frame: Vec<u8>) {
        if let Some(outbox) = self.links.get(&link) {
            outbox.send(lane, frame);
        }
    }

    fn close(&mut self, link: LinkId) {
        self.links.remove(&link);
    }
}

fn endpoint(address: SocketAddr) -> Result<Endpoint, Problem> {
    let socket = UdpSocket::bind(address).map_err(|error| {
        Reason::Network.because(format!("cannot listen on {address} ({error})"))
    })?;
    // The system may grant less, which only costs packets under load.
    _ = socket2::SockRef::from(&socket).set_recv_buffer_size(RECEIVE_BYTES);
    Ok(Endpoint::new(
        EndpointConfig::default(),
        None,
        socket,
        Arc::new(TokioRuntime),
    )?)
}

/// Starts to connect to a server.
pub fn dial(code: JoinCode, identity: &Identity) -> Result<Peer, Problem> {
    let ((runtime, quit), (sockets, reports)) = (runtime::handle()?, Quic::new());
    let _inside = runtime.enter();
    let mut config = identity.client_config(code.fingerprint)?;
    config.transport_config(tuning::transport());
    let local: IpAddr = match code.address.ip() {
        IpAddr::V4(ip) if ip.is_loopback() => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(ip) if ip.is_loopback() => ip.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let endpoint = endpoint((local, 0).into())?;
    let connecting = endpoint.connect_with(config, code.address, identity::NAME);
    let connecting = connecting.map_err(|error| {
        Reason::Invalid.because(format!("cannot connect to {} ({error})", code.address))
    })?;
    runtime.spawn(async move {
        link::run(connecting, 0, reports, quit.clone()).await;
        endpoint.wait_idle().await;
        drop(quit);
    });
    Peer::client(sockets)
}

/// This machine's IPv4 networks, other than loopback.
pub(crate) fn networks() -> impl Iterator<Item = if_addrs::Ifv4Addr> {
    let interfaces = if_addrs::get_if_addrs()
        .unwrap_or_default()
        .into_iter()
        .filter(|interface| interface.is_oper_up());
    interfaces.filter_map(|interface| match interface.addr {
        if_addrs::IfAddr::V4(network) if !network.ip.is_loopback() => Some(network),
        _ => None,
    })
}

/// The address that neighbours most likely reach this machine by. Containers and VPNs seldom use 192.168.
fn own_address() -> IpAddr {
    let likeliest = networks()
        .map(|network| network.ip)
        .min_by_key(|ip| (ip.octets()[..2] != [192, 168], ip.octets()[0] != 10));
    likeliest.unwrap_or(Ipv4Addr::LOCALHOST).into()
}
