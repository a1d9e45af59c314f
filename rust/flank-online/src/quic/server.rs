//! Listening, and taking in links.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use parking_lot::Mutex;
use quinn::Endpoint;
use tokio::sync::mpsc::UnboundedSender;
use tokio::task::JoinSet;

use super::link::{self, Report};
use super::{Identity, JoinCode, Quic, tuning};
use crate::Problem;
use crate::peer::Peer;
use crate::runtime::{self, Quit};

/// Links beyond a server's clients: those that are shaking hands, or being told that it is full.
const SPARE_LINKS: usize = 32;

/// Each socket, with the way to its latest server. A closed server holds its port while its last packets are under way,
/// so a new one on that port takes the socket over.
static SOCKETS: Mutex<BTreeMap<SocketAddr, (Endpoint, UnboundedSender<Report>)>> =
    Mutex::new(BTreeMap::new());

async fn accept(
    address: SocketAddr,
    endpoint: Endpoint,
    most: usize,
    reports: UnboundedSender<Report>,
    mut quit: Quit,
) {
    let mut links = JoinSet::new();
    for link in 0.. {
        let incoming = tokio::select! {
            biased;
            () = reports.closed() => None,
            _ = quit.changed() => None,
            incoming = endpoint.accept() => incoming,
        };
        let Some(incoming) = incoming else { break };
        while links.try_join_next().is_some() {}
        if links.len() >= most + SPARE_LINKS {
            incoming.refuse();
        } else if !incoming.remote_address_validated() {
            // Only a sender who can be answered takes up a link.
            let _ = incoming.retry();
        } else if let Ok(connecting) = incoming.accept() {
            links.spawn(link::run(connecting, link, reports.clone(), quit.clone()));
        }
    }
    let is_own = |latest: &UnboundedSender<Report>| latest.same_channel(&reports);
    if let Some((endpoint, _)) = SOCKETS
        .lock()
        .get(&address)
        .filter(|(_, latest)| is_own(latest))
    {
        endpoint.set_server_config(None);
    }
    while links.join_next().await.is_some() {}
    endpoint.wait_idle().await;
    SOCKETS.lock().retain(|_, (_, latest)| !is_own(latest));
}

/// Starts a server. With port 0 it takes a free one, which the code names.
pub fn listen(
    address: SocketAddr,
    identity: &Identity,
    max_clients: usize,
) -> Result<(Peer, JoinCode), Problem> {
    let ((runtime, quit), (sockets, reports)) = (runtime::handle()?, Quic::new());
    let _inside = runtime.enter();
    let mut config = identity.server_config()?;
    let mut all = SOCKETS.lock();
    let endpoint = match all.get(&address) {
        Some((endpoint, latest)) if latest.is_closed() => endpoint.clone(),
        _ => super::endpoint(address)?,
    };
    config.transport_config(tuning::transport());
    endpoint.set_server_config(Some(config));
    let mut address = endpoint.local_addr()?;
    all.insert(address, (endpoint.clone(), reports.clone()));
    runtime.spawn(accept(address, endpoint, max_clients, reports, quit));
    if address.ip().is_unspecified() {
        address.set_ip(super::own_address());
    }
    Ok((
        Peer::server(sockets, max_clients),
        JoinCode {
            address,
            fingerprint: identity.fingerprint,
        },
    ))
}
