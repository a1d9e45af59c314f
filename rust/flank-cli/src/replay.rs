//! `flank replay`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flank::FileError;
use flank::lockstep::{Desync, Playback, state_hash};
use flank::rts::{Battle, Replay, TICK_RATE, World};

use crate::match_replay::Viewing;

#[derive(clap::Subcommand)]
pub enum Task {
    /// Play a replay, and check it against each hash that was recorded
    Verify { replay: PathBuf },
    /// Play a replay, and print its map, its players and its outcome
    Describe { replay: PathBuf },
    /// Name the first field in which two peers' desync reports differ
    Compare { first: PathBuf, second: PathBuf },
}

/// What to print, and whether all agreed.
pub type Finding = (Vec<String>, bool);

impl Task {
    pub fn run(&self) -> Result<Finding> {
        match self {
            Self::Verify { replay } => Ok(match played(replay)? {
                Played::Match(viewing) => viewing.verify(),
                Played::Battle(playback) => verify(&playback),
            }),
            Self::Describe { replay } => Ok(match played(replay)? {
                Played::Match(viewing) => viewing.describe(),
                Played::Battle(playback) => describe(&playback),
            }),
            Self::Compare { first, second } => compare([first, second]),
        }
    }
}

fn open<T>(path: &Path, decode: impl FnOnce(&[u8]) -> Result<T, FileError>) -> Result<T> {
    let read = || anyhow::Ok(decode(&std::fs::read(path)?)?);
    read().with_context(|| format!("cannot use {}", path.display()))
}

enum Played {
    Match(Box<Viewing>),
    Battle(Box<Playback<Battle>>),
}

fn played(path: &Path) -> Result<Played> {
    open(path, |bytes| match flank::replay::Replay::load(bytes) {
        Err(FileError::WrongKind(_)) => {
            let mut playback = Replay::load(bytes)?.play(())?;
            while playback.step() {}
            Ok(Played::Battle(playback.into()))
        }
        replay => Ok(Played::Match(Viewing::of(replay?)?.into())),
    })
}

fn clock(tick: u32) -> String {
    format!("{}:{:02}", tick / TICK_RATE / 60, tick / TICK_RATE % 60)
}

fn verify(playback: &Playback<Battle>) -> Finding {
    let line = match playback.parted_at() {
        Some(tick) => format!(
            "Differs from the recording by tick {tick} ({}). It was made with other rules, or with a game's own rule.",
            clock(tick)
        ),
        None => format!(
            "Agrees with the recording up to tick {}, and ends with the hash {:016x}.",
            playback.tick(),
            state_hash(playback.game())
        ),
    };
    (vec![line], playback.parted_at().is_none())
}

fn describe(playback: &Playback<Battle>) -> Finding {
    let (world, [first, last]) = (playback.game().world(), playback.tape().span());
    let map = &world.setup().map;
    let outcome = match world.winner() {
        Some(team) => format!("team {team} won"),
        None if world.is_over() => "nobody won".into(),
        None => "not finished".into(),
    };
    let mut lines = vec![
        format!("Map: {:?}, {} x {} m", map.name, map.width, map.height),
        format!("Time: {} to {}", clock(first), clock(last)),
        format!("Outcome: {outcome}"),
    ];
    for player in 0..world.players().len() as u8 {
        let orders = playback
            .tape()
            .inputs()
            .iter()
            .filter(|(_, input)| input.player == player)
            .count();
        lines.push(format!(
            "Player {player}: {}; orders {orders}",
            side(world, player)
        ));
    }
    let (verdict, agrees) = verify(playback);
    ([lines, verdict].concat(), agrees)
}

fn side(world: &World, player: u8) -> String {
    let side = &world.players()[usize::from(player)];
    let rules = &world.setup().rules;
    let who = match (side.is_waves, side.is_computer) {
        (true, _) => "waves",
        (_, true) => "computer",
        _ => "person",
    };
    let gathered: String = rules
        .resources
        .iter()
        .zip(side.gathered)
        .map(|(name, amount)| format!("; {name} gathered {amount}"))
        .collect();
    format!(
        "{}, team {}, {who}{gathered}; technologies {}; units and buildings left {}",
        rules.factions[usize::from(side.faction)].name,
        side.team,
        side.researched.len(),
        world
            .units()
            .filter(|unit| unit.owner() == Some(player))
            .count()
    )
}

fn compare(paths: [&Path; 2]) -> Result<Finding> {
    let [first, second] = [open(paths[0], Desync::load)?, open(paths[1], Desync::load)?];
    ensure!(
        first.tick == second.tick,
        "the reports are of different ticks, {} and {}",
        first.tick,
        second.tick
    );
    let difference = first
        .compare(&second)
        .context("a report has no usable state")?;
    let mut lines: Vec<_> = paths
        .iter()
        .zip([first, second])
        .map(|(path, report)| format!("{}: {}", path.display(), plain(&report)))
        .collect();
    lines.push(
        difference
            .as_ref()
            .map_or("The two states are the same.".into(), |difference| {
                format!("First difference: {}", plain(difference))
            }),
    );
    Ok((lines, difference.is_none()))
}

/// Text from a file cannot steer the terminal.
pub fn plain(text: &impl ToString) -> String {
    text.to_string().replace(char::is_control, " ")
}
