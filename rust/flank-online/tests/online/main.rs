//! Lobbies and peers, over the fake Steam on a virtual clock and over QUIC on loopback.

mod crowd;
mod lan;
mod lobbies;
mod peers;
mod quic;
mod quick_match;
mod rejoining;
mod steam_limits;
mod steam_stats;
mod telemetry;
mod text;
