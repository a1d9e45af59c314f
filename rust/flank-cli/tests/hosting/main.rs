//! `flank serve` and `flank matchmaker`, as real processes on loopback.

mod matchmade;
mod open;
#[path = "../../../flank-host/examples/hosting/player.rs"]
mod player;
mod routes;
mod settings;
mod studio;
#[path = "../../../flank-host/examples/hosting/yard.rs"]
mod yard;
