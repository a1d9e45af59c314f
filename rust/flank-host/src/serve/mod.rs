//! `flank serve`.
//!
//! A [`Host`] runs every match, on as many threads as they need. QUIC has as many again, and the disk, the matchmaker and the metrics each have one.

mod config;
mod file_writer;
mod game;
mod host;
mod level;
mod matchmaker_client;
mod metrics;
mod roster;
mod ticket_checker;
mod wire;

use std::io::Write;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::Result;
pub use config::Config;
pub use host::Host;
pub use wire::{unwrap, wrap};

use crate::http;
use crate::signals::Signals;

/// A server that is further behind than this gives the time up, instead of racing through it.
const BACKLOG: Duration = Duration::from_millis(250);
const METRICS_CONNECTIONS: usize = 64;

fn announce(line: String) {
    // Nobody has to be reading.
    _ = writeln!(std::io::stdout(), "serve: {line}");
}

/// Serves until the process is asked to stop, and has drained.
pub fn run(config: Config) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .thread_name("flank-metrics")
        .enable_all()
        .build()?;
    let (mut signals, (asker, stops)) = (
        runtime.block_on(async { Signals::catch() })?,
        mpsc::channel(),
    );
    runtime.spawn(async move {
        loop {
            signals.next().await;
            _ = asker.send(());
        }
    });
    let listener = config
        .metrics
        .map(|address| runtime.block_on(http::bind(address)))
        .transpose()?;
    let drain = config.drain;
    let mut host = Host::open(config)?;
    if let Some(listener) = listener {
        announce(format!(
            "metrics on http://{}/metrics",
            listener.local_addr()?
        ));
        runtime.spawn(http::serve(
            listener,
            host.metrics().routes(),
            METRICS_CONNECTIONS,
        ));
    }
    announce(format!("listening on {}", host.address));
    announce(format!("join code {}", host.join_code()));
    let start = Instant::now();
    let mut due = Duration::ZERO;
    let mut patience = drain;
    while !host.is_drained() {
        std::thread::sleep(due.saturating_sub(start.elapsed()));
        let now = start.elapsed();
        if stops.try_recv().is_ok() {
            // A second request does not wait.
            host.drain(now + std::mem::take(&mut patience));
        }
        host.tick(now);
        due += host.tick_length();
        if now > due + BACKLOG {
            host.metrics()
                .lost_seconds
                .inc_by((now - due).as_secs_f64());
            due = now;
        }
    }
    host.close();
    flank_online::shut_down();
    Ok(())
}
