//! Recording a bridge, and playing a recording in it.

use crate::bridge::Scan;
use godot::classes::FileAccess;
use godot::global::Error;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use flank::replay::{Playback, Recorder, Replay};
use flank::{Actor, Event, Kernel, Presence};
use godot::prelude::*;

use super::Bridge;
use super::signals::emit;
use crate::events::Handle;
use crate::mirror::Mirror;
use crate::report::{self, Report};

#[derive(Default)]
pub struct Replays {
    pub node: Cell<Handle>,
    pub recorder: RefCell<Option<Recorder>>,
    /// A recording whose file could not be written, after whether it was cut short.
    pub unsaved: RefCell<Option<(bool, Replay)>>,
    pub playback: RefCell<Option<Playback>>,
    pub speed: Cell<f32>,
}

impl Bridge {
    /// Scales the ticks that time earns.
    pub(super) fn pace(&self) -> f64 {
        self.replays
            .playback
            .borrow()
            .as_ref()
            .map_or(1.0, |playback| {
                if playback.is_over() {
                    0.0
                } else {
                    self.replays.speed.get().into()
                }
            })
    }

    /// Takes in the tick that has just run, or a client's frame with the events that it was told.
    pub(super) fn keep_records(&self, received: &[Event]) {
        let has_filled = self
            .replays
            .recorder
            .borrow_mut()
            .as_mut()
            .is_some_and(|recorder| {
                let had_room = !recorder.is_full();
                recorder.add_with_events(&mut self.sim.borrow_mut(), received);
                had_room && recorder.is_full()
            });
        if let Some(node) = self.replays.node.get().get::<Node>().filter(|_| has_filled) {
            report::warn(
                &node,
                "the recording has reached its size_limit, and ends here",
            );
        }
    }

    /// Plays a tick of the replay, in place of one of the game. Says whether that was its last.
    pub(super) fn play_next(self: &Rc<Self>) -> Option<bool> {
        let (outcome, is_over) = {
            let mut playback = self.replays.playback.borrow_mut();
            let playback = playback.as_mut().filter(|playback| !playback.is_over())?;
            (
                playback.step(&mut self.sim.borrow_mut()),
                playback.is_over(),
            )
        };
        if outcome.is_err() {
            self.replays.speed.set(0.0);
        }
        if outcome.or_report(&self.world()?)? {
            self.follow_jump();
        }
        Some(is_over)
    }

    /// Has the nodes follow what only a track changes: who is shown, and where those are that have no motor.
    pub(super) fn follow_track(&self) {
        let is_on_track = self
            .replays
            .playback
            .borrow()
            .as_ref()
            .is_some_and(Playback::is_on_track);
        for link in self.each_actor() {
            let presence = link
                .id
                .get()
                .and_then(|id| self.sim.borrow().actor(id).map(Actor::presence));
            if is_on_track {
                link.bring_along(self);
            }
            if let Some(presence) =
                presence.filter(|now| *now != link.presence.get().unwrap_or(Presence::Here))
            {
                link.present(presence);
            }
        }
    }

    pub(super) fn announce_end(&self) {
        emit(self.replays.node.get(), "finished", || []);
    }

    /// Has the nodes show a state of the replay that did not follow from the one before.
    pub fn follow_jump(self: &Rc<Self>) {
        self.queue.borrow_mut().clear();
        self.loads.set(self.loads.get().wrapping_add(1));
        self.follow_spawned();
        self.flush();
        self.show_state();
        self.follow_track();
    }

    /// Has the level follow the scene again. A replay leaves it as it was in the recording, and ignores the scene meanwhile.
    pub fn mirror_anew(&self, sim: &mut Kernel) {
        let Some(mut tree) = self.existing_tree() else {
            return;
        };
        self.mirror.replace(Mirror::replacing(sim, &mut tree));
        self.props.borrow_mut().touch_all();
    }

    fn existing_tree(&self) -> Option<Gd<SceneTree>> {
        self.space?;
        godot::classes::Engine::singleton()
            .get_main_loop()?
            .try_cast()
            .ok()
    }

    /// Lets the game go on from a replay that was taken over. `hand_over` gives this machine its player.
    pub fn resume_from_replay(self: &Rc<Self>, hand_over: impl FnOnce()) {
        self.mirror_anew(&mut self.sim.borrow_mut());
        hand_over();
        if let Some(mut world) = self.existing_world() {
            world.bind_mut().adopt(self.sim.borrow().settings());
            self.match_fixtures(&world);
        }
        self.follow_spawned();
        self.follow_track();
        self.gather(Scan::Everything);
    }
}

/// A replay, or the code and the words for why the file is none.
pub fn read_replay(path: &GString) -> Result<Replay, (Error, String)> {
    if !FileAccess::file_exists(path) {
        return Err((
            Error::ERR_FILE_NOT_FOUND,
            format!("there is no file {path}"),
        ));
    }
    Replay::load(FileAccess::get_file_as_bytes(path).as_slice()).map_err(|error| {
        (
            Error::ERR_FILE_CORRUPT,
            format!("cannot play {path}: {error}"),
        )
    })
}
