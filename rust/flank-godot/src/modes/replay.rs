//! The replay node.

use std::rc::Rc;

use flank::replay::{Playback, Recorder};
use flank::{Invalid, SaveLabel};

use godot::classes::notify::NodeNotification;
use godot::global::Error;
use godot::prelude::*;

use crate::bridge::{Bridge, WorldLink, read_replay};
use crate::class::Tuned;
use crate::events::Handle;
use crate::report::{self, Report};

flank_class! {
    /// Records its world, and plays a recording in it. For the RTS, see [FlankLockstep].
    ///
    /// A recording has all that scripts and players did to the simulation, so while it plays, what they do now has no effect.
    /// Signals are emitted as they were. Leaving the tree ends both. A client records what it is told, and only a machine that is offline can play.
    class FlankReplay: Node {
        #[init(val = 1.0)]
        pace: f32,
        is_held: bool,
        #[init(val = 256.0)]
        limit: f32,
        world_link: WorldLink,
    }
    tuning {
        /// How fast it plays, from 0.05 to 16.
        #[export(range = (0.05, 16.0, 0.05, suffix = "x"))]
        speed: f32 => pace;
        /// Whether it stands still.
        #[export]
        paused: bool => is_held;
        /// The size at which the next recording ends, with a warning. It can be up to 256.
        #[export(range = (0.0, 256.0, 0.001, suffix = "MiB"))]
        size_limit: f32 => limit;
    }
    readings {
        /// Whether it records. It stops at [member size_limit].
        is_recording: bool => |this| this.bind().world_link.read(|bridge, _| bridge.replays.recorder.borrow().as_ref().is_some_and(|recorder| !recorder.is_full()));
        /// Whether the world is that of a recording.
        is_playing: bool => |this| this.bind().playback(|_| true);
        /// How many seconds in it is.
        position: f32 => |this| this.bind().playback(|playback| seconds(playback, playback.position()));
        /// The seconds of the whole.
        length: f32 => |this| this.bind().playback(|playback| seconds(playback, playback.replay().ticks()));
        /// Whether Flank's rules have changed since it was recorded. It then plays from its track of poses and events.
        has_other_rules: bool => |this| this.bind().playback(|playback| !playback.has_same_rules());
        /// Whether it shows the recorded poses and events, in place of running the inputs. It does so under other rules, after [member parted_at], and for a client's recording.
        is_on_track: bool => |this| this.bind().playback(Playback::is_on_track);
        /// Whether [method take_over] can give this machine a player. A client's recording lacks what that needs.
        can_take_over: bool => |this| this.bind().playback(|playback| playback.replay().has_inputs());
        /// The seconds of the first keyframe that the play before did not lead to, or -1. It goes on from each such keyframe.
        parted_at: f32 => |this| this.bind().playback(|playback| Some(seconds(playback, playback.parted_at()?))).unwrap_or(-1.0);
    }
    signals {
        /// It has played to the end.
        finished();
    }
}

fn seconds(playback: &Playback, ticks: u64) -> f32 {
    ticks as f32 * playback.replay().tick_rate().dt()
}

impl FlankReplay {
    fn playback<R: Default>(&self, read: impl FnOnce(&Playback) -> R) -> R {
        self.world_link.read(|bridge, _| {
            bridge
                .replays
                .playback
                .borrow()
                .as_ref()
                .map(read)
                .unwrap_or_default()
        })
    }

    /// The bridge, between two ticks.
    fn bridge(this: &Gd<Self>) -> Option<Rc<Bridge>> {
        let bridge = this.bind().world_link.bridge_or_report(this)?;
        bridge.settle().or_report(this).map(|()| bridge)
    }

    fn fail(this: &Gd<Self>, code: Error, problem: impl std::fmt::Display) -> Error {
        report::error(this, problem);
        code
    }
}

#[flank_api(secondary)]
impl FlankReplay {
    /// Begins a recording, in place of any that is under way. `level` is for [method get_level], such as the name of the map.
    #[func(gd_self)]
    fn start_recording(this: Gd<Self>, #[opt(default = "")] level: GString) -> Error {
        let Some(bridge) = Self::bridge(&this) else {
            return Error::ERR_UNCONFIGURED;
        };
        let sim = &mut *bridge.sim.borrow_mut();
        if sim.is_replaying() {
            return Self::fail(&this, Error::ERR_UNAVAILABLE, "a replay cannot be recorded");
        }
        let recorder = Recorder::start(sim, SaveLabel::new(level.to_string(), Vec::new()));
        let bytes = this.bind().limit * 1024.0 * 1024.0;
        bridge
            .replays
            .recorder
            .replace(Some(recorder.with_limit(bytes as usize)));
        Error::OK
    }

    /// Ends it, and writes it to a file, or with no path nowhere. After an error it can be called again with another.
    /// A recording that has ended at [member size_limit] is written as far as it got, and gives `ERR_OUT_OF_MEMORY`.
    #[func(gd_self)]
    fn stop_recording(this: Gd<Self>, #[opt(default = "")] path: GString) -> Error {
        let Some(bridge) = Self::bridge(&this) else {
            return Error::ERR_UNCONFIGURED;
        };
        let finished = bridge.replays.recorder.take().map(|recorder| {
            (
                recorder.is_full(),
                recorder.finish(&mut bridge.sim.borrow_mut()),
            )
        });
        let Some((is_cut_short, replay)) = finished.or(bridge.replays.unsaved.take()) else {
            return Self::fail(
                &this,
                Error::ERR_DOES_NOT_EXIST,
                "there is no recording: call start_recording first",
            );
        };
        let outcome = if path.is_empty() {
            Error::OK
        } else {
            report::write_file(&this, &path, &replay.save())
        };
        bridge
            .replays
            .unsaved
            .replace((outcome != Error::OK).then_some((is_cut_short, replay)));
        match outcome {
            Error::OK if is_cut_short && !path.is_empty() => Error::ERR_OUT_OF_MEMORY,
            _ => outcome,
        }
    }

    /// What [method start_recording] was given as the level of a file. It is empty if the file is no replay.
    #[func]
    fn get_level(path: GString) -> GString {
        read_replay(&path)
            .map(|replay| replay.label.level.as_str().into())
            .unwrap_or_default()
    }

    /// Plays a file from its start. The scene should be the level that it was recorded in. After an error nothing has changed.
    #[func(gd_self)]
    fn open(this: Gd<Self>, path: GString) -> Error {
        let Some(bridge) = Self::bridge(&this) else {
            return Error::ERR_UNCONFIGURED;
        };
        if bridge.online.is_active() || bridge.replays.recorder.borrow().is_some() {
            return Self::fail(
                &this,
                Error::ERR_BUSY,
                "a replay cannot be played online, or while recording",
            );
        }
        let opened = read_replay(&path).and_then(|replay| {
            Playback::new(replay, &mut bridge.sim.borrow_mut()).map_err(|error| {
                (
                    Error::ERR_FILE_CORRUPT,
                    format!("cannot play {path}: {error}"),
                )
            })
        });
        match opened {
            Ok(playback) => {
                bridge.replays.playback.replace(Some(playback));
                bridge.matches().has_started.set(true);
                bridge.follow_jump();
                Error::OK
            }
            Err((code, problem)) => Self::fail(&this, code, problem),
        }
    }

    /// Goes to so many seconds in, or to either end. The state is the one that playing through gives.
    #[func(gd_self)]
    fn seek(this: Gd<Self>, seconds: f32) {
        let Some(bridge) = Self::bridge(&this) else {
            return;
        };
        let outcome = bridge
            .replays
            .playback
            .borrow_mut()
            .as_mut()
            .map(|playback| {
                let ticks = (seconds * playback.replay().tick_rate().per_second() as f32).round();
                playback
                    .seek(&mut bridge.sim.borrow_mut(), ticks as u64)
                    .map_err(|error| error.to_string())
            });
        if outcome
            .unwrap_or(Err("there is no replay to seek in: call open first".into()))
            .or_report(&this)
            .is_some()
        {
            bridge.follow_jump();
        }
    }

    /// Ends the replay, and lets the game go on from here. In a match this machine takes the player of this id, and bots all the others.
    #[func(gd_self)]
    fn take_over(this: Gd<Self>, #[opt(default = 0)] player_id: i64) -> Error {
        let Some(bridge) = Self::bridge(&this) else {
            return Error::ERR_UNCONFIGURED;
        };
        let is_seated = bridge
            .sim
            .borrow()
            .contest()
            .and_then(|game| game.player(player_id))
            .is_some_and(|player| player.is_seated());
        if player_id != 0 && !is_seated {
            return Self::fail(
                &this,
                Error::ERR_INVALID_PARAMETER,
                format!("no player of a team has the id {player_id}"),
            );
        }
        if is_seated
            && this
                .bind()
                .playback(|playback| !playback.replay().has_inputs())
        {
            return Self::fail(
                &this,
                Error::ERR_UNAVAILABLE,
                "a client's recording can be watched, but not played on",
            );
        }
        let Some(playback) = bridge.replays.playback.take() else {
            return Self::fail(
                &this,
                Error::ERR_DOES_NOT_EXIST,
                "there is no replay to take over: call open first",
            );
        };
        playback.take_over(&mut bridge.sim.borrow_mut());
        bridge.resume_from_replay(|| {
            if is_seated {
                let own = Some(bridge.online.own_peer());
                bridge
                    .direct_match(flank::modes::Directive::HandOver(player_id, own))
                    .or_report(&this);
            }
        });
        Error::OK
    }
}

impl Tuned for FlankReplay {
    fn check(&self) -> Result<(), Invalid> {
        flank_core::limits::range("size_limit", self.limit, 0.0..=256.0)?;
        (0.05..=16.0)
            .contains(&self.pace)
            .then_some(())
            .ok_or_else(|| Invalid::new("speed", self.pace, "from 0.05 to 16"))
    }

    fn retuned(&mut self) {
        self.world_link.bridge().inspect(|bridge| {
            bridge
                .replays
                .speed
                .set(if self.is_held { 0.0 } else { self.pace })
        });
    }
}

#[flank_api]
impl INode for FlankReplay {
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::ENTER_TREE {
            let this = self.to_gd().upcast();
            self.world_link
                .enter(&this)
                .inspect(|bridge| bridge.replays.node.set(Handle::of(Some(&this))));
            self.retuned();
        } else if what == NodeNotification::EXIT_TREE
            && let Some(bridge) = self.world_link.exit()
            && let Ok(mut sim) = bridge.sim.try_borrow_mut()
        {
            // No node is left that could end them.
            bridge
                .replays
                .recorder
                .take()
                .map(|recorder| recorder.finish(&mut sim));
            if let Some(playback) = bridge.replays.playback.take() {
                playback.take_over(&mut sim);
                bridge.mirror_anew(&mut sim);
            }
        }
    }
}
