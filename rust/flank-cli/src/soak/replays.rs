//! A session's recording is played from its inputs and from its track, side by side.

use flank::replay::{Playback, Replay};
use flank::{FileError, Sim};

use super::invariant::{Invariant, Verdict};

/// A track has each coordinate to 4 mm.
const TRACK_METRES: f32 = 0.01;

/// `level` is the game as it began, and `last_hash` is that of its end.
pub fn check(file: &[u8], level: &Sim, last_hash: u64) -> Verdict {
    match first_fault(file, level, last_hash) {
        Ok(None) => Ok(()),
        Ok(Some(fault)) => Invariant::Replays.broken(fault),
        Err(error) => Invariant::Replays.broken(error),
    }
}

fn first_fault(file: &[u8], level: &Sim, last_hash: u64) -> Result<Option<String>, FileError> {
    let mut played = level.clone();
    let mut shown = level.clone();
    let mut replay = Replay::load(file)?;
    let mut inputs = Playback::new(replay.clone(), &mut played)?;
    // As a later release would see it.
    replay.simulation_version += 1;
    let mut track = Playback::new(replay, &mut shown)?;
    while !inputs.is_over() {
        inputs.step(&mut played)?;
        track.step(&mut shown)?;
        played.drain_events().for_each(drop);
        shown.drain_events().for_each(drop);
        if let Some(tick) = inputs.parted_at() {
            return Ok(Some(format!("it parts by its tick {tick}")));
        }
        if let Some(what) = difference(&played, &shown) {
            return Ok(Some(format!("at its tick {}, {what}", inputs.position())));
        }
    }
    Ok((played.state_hash() != last_hash).then(|| "its last hash differs".into()))
}

fn difference(played: &Sim, shown: &Sim) -> Option<String> {
    if played.actors().len() != shown.actors().len() {
        return Some("its track has other actors".into());
    }
    let mut pairs = played.actors().zip(shown.actors());
    pairs.find_map(|((_, key, actor), (_, shown_key, shown))| {
        let is_alike = key == shown_key
            && actor.is_alive() == shown.is_alive()
            && actor.position().distance(shown.position()) <= TRACK_METRES;
        (!is_alike).then(|| {
            let [actor, shown] = [actor, shown].map(|it| (it.position(), it.is_alive()));
            format!("{key} is {actor:?}, and its track has {shown_key} as {shown:?}")
        })
    })
}
