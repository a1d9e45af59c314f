//! `flank matchmaker`.
//!
//! The [`Matchmaker`] decides everything, over a [`queue::Queue`], the parties, the fleet of servers and the database.
//! The routes only carry requests to it.

mod config;
mod decisions;
mod fleet;
mod parties;
pub mod queue;
mod ratings;
mod refusal;
mod routes;
mod store;
mod teams;
mod throttle;

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
pub use config::Config;
pub use decisions::Matchmaker;
pub use refusal::Refusal;
use routes::Service;

use crate::http;
use crate::signals::Signals;

/// How often matches are formed.
pub const ROUND: Duration = Duration::from_millis(250);
const CONNECTIONS: usize = 16_384;

async fn run_rounds(service: Arc<Service>) {
    loop {
        tokio::time::sleep(ROUND).await;
        // The database's troubles are logged where they arise, and the next round tries again.
        _ = service.decide(|matchmaker, now| matchmaker.tick(now)).await;
    }
}

/// Serves until the process is asked to stop.
pub fn run(config: &Config) -> Result<()> {
    // The matchmaker takes one request at a time, so more threads would only wait for it.
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(1)
        .enable_all()
        .build()?;
    runtime.block_on(async {
        let mut signals = Signals::catch()?;
        let listener = http::bind(config.address).await?;
        let service = Arc::new(Service::open(config)?);
        // Nobody has to be reading.
        _ = writeln!(
            std::io::stdout(),
            "matchmaker: listening on http://{}",
            listener.local_addr()?
        );
        tokio::select! {
            () = http::serve(listener, routes::all(service.clone()), CONNECTIONS) => {}
            () = run_rounds(service) => {}
            () = signals.next() => {}
        }
        Ok(())
    })
}
