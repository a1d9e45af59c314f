//! Serving HTTP, with limits on what a client can hold.

use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

/// How long the head of a request may take to come, and likewise its body.
pub const PATIENCE: Duration = Duration::from_secs(10);
const HEAD_BYTES: usize = 16 << 10;
/// So that a client who never reads its answers holds no connection for good.
const LIFETIME: Duration = Duration::from_secs(300);

pub async fn bind(address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot listen on {address}"))
}

async fn converse(stream: TcpStream, from: SocketAddr, routes: Router) {
    _ = stream.set_nodelay(true);
    let routes = TowerToHyperService::new(routes);
    let service = service_fn(move |mut request: hyper::Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(from);
        routes.call(request)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .max_buf_size(HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service);
    let mut connection = pin!(connection);
    if timeout(LIFETIME, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        _ = timeout(PATIENCE, connection).await;
    }
}

/// Each request has its sender's [`SocketAddr`] as an extension. Connections past `most` wait their turn.
pub async fn serve(listener: TcpListener, routes: Router, most: usize) {
    let room = Arc::new(Semaphore::new(most));
    while let Ok(share) = room.clone().acquire_owned().await {
        match listener.accept().await {
            Ok((stream, from)) => {
                let routes = routes.clone();
                tokio::spawn(async move {
                    converse(stream, from, routes).await;
                    drop(share);
                });
            }
            // Most likely the process is out of files, which passes as connections close.
            Err(error) => {
                tracing::warn!("cannot take a connection ({error})");
                sleep(Duration::from_millis(500)).await;
            }
        }
    }
}
