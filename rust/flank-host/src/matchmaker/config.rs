//! The matchmaker's settings.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;
use toml::Spanned;

use super::queue::Patience;
use crate::config::{Source, Within};

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    bind: Option<Spanned<IpAddr>>,
    port: Within<0, 65_535>,
    database: PathBuf,
    key_file: PathBuf,
    secret_file: PathBuf,
    bot_wait_seconds: Within<0, 3600>,
    region_wait_seconds: Within<0, 86_400>,
    ticket_seconds: Within<1, 3600>,
    result_seconds: Within<1, 2_592_000>,
    requests_per_second: Within<1, 1_000_000>,
    new_players_per_hour: Within<1, 1_000_000>,
    max_players: Within<1, 1_000_000_000>,
    behind_proxy: bool,
}

impl Default for File {
    fn default() -> Self {
        let patience = Patience::default();
        Self {
            bind: None,
            port: Within(24_690),
            database: "matchmaker.sqlite".into(),
            key_file: "matchmaker.key".into(),
            secret_file: "servers.secret".into(),
            bot_wait_seconds: Within(patience.bots.as_secs() as u32),
            region_wait_seconds: Within(patience.regions.as_secs() as u32),
            ticket_seconds: Within(60),
            result_seconds: Within(86_400),
            requests_per_second: Within(100),
            new_players_per_hour: Within(60),
            max_players: Within(10_000_000),
            behind_proxy: false,
        }
    }
}

/// Checked settings.
#[derive(Clone)]
pub struct Config {
    pub(super) address: SocketAddr,
    pub(super) database: PathBuf,
    pub(super) key_file: PathBuf,
    pub(super) secret_file: PathBuf,
    pub(super) patience: Patience,
    pub(super) ticket_life: Duration,
    /// From the opening of a match.
    pub(super) result_life: Duration,
    pub(super) requests_per_second: u32,
    pub(super) new_players_per_hour: u32,
    pub(super) max_players: u32,
    pub(super) behind_proxy: bool,
}

impl Config {
    /// Those of a TOML file, or the defaults.
    pub fn read(path: Option<&Path>) -> Result<Self> {
        let source = Source::open(path)?;
        let file: File = source.parse()?;
        if let Some(bind) = &file.bind
            && !bind.get_ref().is_loopback()
            && !file.behind_proxy
        {
            let mistake = "tokens and the servers' secret would reach this address unencrypted: put a TLS proxy in front, and set `behind_proxy`";
            return Err(source.blame(bind.span().start, "bind", mistake));
        }
        let bind = file
            .bind
            .map_or(Ipv4Addr::LOCALHOST.into(), Spanned::into_inner);
        Ok(Self {
            address: (bind, file.port.0 as u16).into(),
            database: source.locate(file.database),
            key_file: source.locate(file.key_file),
            secret_file: source.locate(file.secret_file),
            patience: Patience {
                bots: file.bot_wait_seconds.seconds(),
                regions: file.region_wait_seconds.seconds(),
            },
            ticket_life: file.ticket_seconds.seconds(),
            result_life: file.result_seconds.seconds(),
            requests_per_second: file.requests_per_second.0,
            new_players_per_hour: file.new_players_per_hour.0,
            max_players: file.max_players.0,
            behind_proxy: file.behind_proxy,
        })
    }
}
