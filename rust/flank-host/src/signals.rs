//! The requests to stop that a system sends.

use std::io;

#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};
#[cfg(windows)]
use tokio::signal::windows::{CtrlBreak, CtrlC, ctrl_break, ctrl_c};

/// SIGTERM and SIGINT.
#[cfg(unix)]
pub struct Signals(Signal, Signal);

/// Ctrl+Break and Ctrl+C.
#[cfg(windows)]
pub struct Signals(CtrlBreak, CtrlC);

impl Signals {
    /// From now on they no longer end the process. It needs a runtime.
    pub fn catch() -> io::Result<Self> {
        #[cfg(unix)]
        return Ok(Self(
            signal(SignalKind::terminate())?,
            signal(SignalKind::interrupt())?,
        ));
        #[cfg(windows)]
        return Ok(Self(ctrl_break()?, ctrl_c()?));
    }

    pub async fn next(&mut self) {
        tokio::select! {
            _ = self.0.recv() => {}
            _ = self.1.recv() => {}
        }
    }
}
