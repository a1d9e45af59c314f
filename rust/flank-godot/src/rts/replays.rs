//! `FlankLockstep`'s replays.

use std::path::Path;

use flank::FileError;
use flank::rts::Replay;
use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, ProjectSettings};
use godot::global::Error;
use godot::prelude::*;

use super::FlankLockstep;
use super::rule::AnyRule;
use super::run::{Run, Source, Viewing};
use crate::report::{self, Report};

/// Far more than a day of play.
const LARGEST: u64 = 256 << 20;

pub fn write(path: &str, bytes: &[u8]) -> std::io::Result<()> {
    let path = Path::new(path);
    path.parent()
        .map_or(Ok(()), std::fs::create_dir_all)
        .and_then(|()| flank::write_file(path, bytes))
}

#[flank_api(secondary)]
impl FlankLockstep {
    /// Writes the match so far, from when this machine came into it. A crash while it writes leaves an earlier file whole.
    #[func]
    fn save_replay(&self, path: GString) -> Error {
        let Some(session) = self
            .shown()
            .and_then(Run::session)
            .ok_or("save_replay needs a match")
            .or_report(&self.to_gd())
        else {
            return Error::ERR_UNCONFIGURED;
        };
        let outcome = write(
            &ProjectSettings::singleton()
                .globalize_path(&path)
                .to_string(),
            &Replay::of(session).save(),
        );
        outcome
            .map_err(|error| format!("cannot write {path}: {error}"))
            .or_report(&self.to_gd())
            .map_or(Error::ERR_FILE_CANT_WRITE, |()| Error::OK)
    }

    /// Plays a replay, in place of whatever runs. It has its own types and map. A file that cannot be used is logged, and changes nothing.
    #[func(gd_self)]
    fn open_replay(this: Gd<Self>, path: GString) -> Error {
        let refuse = |error, reason: &dyn std::fmt::Display| {
            report::error(&this, format!("cannot play {path}: {reason}"));
            error
        };
        let Some(mut file) = FileAccess::open(&path, ModeFlags::READ) else {
            return refuse(Error::ERR_FILE_CANT_OPEN, &"it cannot be opened");
        };
        let length = file.get_length().min(LARGEST);
        let bytes = file.get_buffer(length as i64);
        match Replay::load(bytes.as_slice()).and_then(|replay| replay.play(AnyRule::first())) {
            Ok(playback) => {
                let viewing = Viewing {
                    time: playback.tick().into(),
                    playback,
                    is_paused: false,
                    is_seeking: false,
                };
                let run = Run::new(Source::Replay(viewing.into()), None, this.bind().catalog());
                Self::replace(this, run);
                Error::OK
            }
            Err(error @ (FileError::WrongKind(_) | FileError::Newer { .. })) => {
                refuse(Error::ERR_FILE_UNRECOGNIZED, &error)
            }
            Err(error) => refuse(Error::ERR_FILE_CORRUPT, &error),
        }
    }

    /// Sends a replay to a tick, forward or back, with no signals on the way.
    /// With [member auto_step] it goes on from the replay's nearest keyframe, and takes as many frames as it needs.
    /// Without, it runs every tick that it has not seen yet, and is there when it returns.
    #[func]
    fn seek(&mut self, to_tick: i64) {
        let Vector2i { x: first, y: last } = self.span();
        let Some(Source::Replay(viewing)) = self.run.as_mut().map(|run| &mut run.source) else {
            return report::error(&self.to_gd(), "seek needs a replay. Call open_replay first");
        };
        (viewing.time, viewing.is_seeking) =
            (to_tick.clamp(first.into(), last.into()) as f64, true);
        if self.steps {
            viewing.playback.skip_toward(viewing.time as u32);
        }
        self.run
            .iter_mut()
            .filter(|_| !self.steps)
            .for_each(|run| run.seek_on(None));
    }

    /// The first checked tick, so far, at which a replay differs from its recording, or -1. Flank or the game's own rule has changed since.
    /// The ticks that a seek skips by a keyframe are not checked.
    #[func]
    fn get_replay_mismatch(&self) -> i64 {
        self.viewing()
            .and_then(|viewing| viewing.playback.parted_at())
            .map_or(-1, i64::from)
    }
}

impl FlankLockstep {
    fn viewing(&self) -> Option<&Viewing> {
        if let Source::Replay(viewing) = &self.run.as_ref()?.source {
            Some(viewing)
        } else {
            None
        }
    }

    pub(super) fn span(&self) -> Vector2i {
        self.viewing()
            .map(|viewing| {
                Vector2i::from_array(viewing.playback.tape().span().map(|tick| tick as i32))
            })
            .unwrap_or_default()
    }
}
