//! Plays on from the samples in `tests/formats`, with no I/O, so that `cargo xtask cross` can run it on any CPU.

#[path = "../../flank-testing/src/random_controls.rs"]
mod random_controls;

use std::ffi::{CString, c_char};

use flank::kit::Scenario;
use flank::lockstep::state_hash;
use flank::rts::Replay;
use flank::{FileError, Sim};

macro_rules! sample {
    ($name:literal) => {
        include_bytes!(concat!("../../../tests/formats/", $name))
    };
}

fn play_on(
    mut sim: Sim,
    save: &[u8],
    times: usize,
    play: fn(&mut Scenario),
) -> Result<Vec<u64>, FileError> {
    sim.load(save)?;
    let mut scene = Scenario::from(sim);
    let hash = |_| {
        play(&mut scene);
        scene.sim.state_hash()
    };
    Ok((0..times).map(hash).collect())
}

fn runs() -> Result<Vec<u64>, FileError> {
    let mut battle = Replay::load(sample!("v1/battle.replay"))?.play(())?;
    while battle.step() {}
    Ok([
        play_on(
            Sim::from_level(sample!("v2/skirmish.level"))?,
            sample!("v2/skirmish.save"),
            20,
            |scene| random_controls::play(scene, 7, 60),
        )?,
        play_on(
            Sim::from_level(sample!("v2/party.level"))?,
            sample!("v2/party.save"),
            10,
            |scene| scene.run(1.0),
        )?,
        play_on(
            Scenario::new().sim,
            sample!("v2/showdown.save"),
            1,
            |scene| scene.run(8.0),
        )?,
        play_on(
            Sim::from_level(sample!("v2/rough.level"))?,
            sample!("v2/rough.save"),
            10,
            |scene| scene.run(1.0),
        )?,
        vec![state_hash(battle.game())],
    ]
    .concat())
}

/// What the `.hashes` files of the shooter, the stealth game, the Showdown, the rough level and the RTS hold, in that order.
pub fn hashes() -> String {
    runs().map_or_else(
        |error| error.to_string(),
        |hashes| hashes.iter().map(|hash| format!("{hash:016x}\n")).collect(),
    )
}

/// The same for WebAssembly.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
pub extern "C" fn golden_hashes() -> *const c_char {
    CString::new(hashes()).unwrap_or_default().into_raw()
}
