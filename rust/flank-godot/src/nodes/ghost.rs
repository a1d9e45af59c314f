//! The node that plays one actor of a recording beside the game.

use std::rc::Rc;

use flank::replay::Ghost;
use flank::{Invalid, Key};
use godot::global::Error;
use godot::prelude::*;

use super::FlankActor;

use crate::bridge::{Bridge, read_replay};
use crate::class::Tuned;
use crate::nodes::OfActor;
use crate::report;

flank_class! {
    /// Plays one actor of a recording beside the game, as for a race against a best time or for a kill camera.
    ///
    /// Its [FlankActor] child moves, aims, fires and dies as the recorded one did, so any character can be put under that. The child is no part
    /// of the game: nothing sees it or hits it, and its [member FlankActor.world] is null. It is given the [FlankWeapon] nodes of the recorded one.
    ///
    /// It plays by the time of frames, whatever the world does, and at the places of the recording.
    class FlankGhost: Node {
        #[init(val = 1.0)]
        rate: f32,
        is_held: bool,
        ghost: Option<Rc<Ghost>>,
        seconds: f32,
    }
    tuning {
        /// How fast it plays, from 0.05 to 16.
        #[export(range = (0.05, 16.0, 0.05, suffix = "x"))]
        speed: f32 => rate;
        /// Whether it stands still. Opening another recording leaves this as it is.
        #[export]
        paused: bool => is_held;
    }
    readings {
        /// Its first [FlankActor] child. That is hidden while the recorded actor is not there.
        actor: Option<Gd<FlankActor>> => |this| this.bind().first_actor();
        /// How many seconds in it is.
        position: f32 => |this| this.bind().seconds;
        /// The seconds of the whole, or 0 while nothing is open.
        length: f32 => |this| this.bind().ghost.as_deref().map_or(0.0, Ghost::seconds);
    }
    signals {
        /// It has played to the end, where it stays.
        finished();
    }
}

impl FlankGhost {
    pub fn is_parent_of(actor: &Gd<Node3D>) -> bool {
        actor
            .get_parent()
            .is_some_and(|parent| parent.try_cast::<Self>().is_ok())
    }

    fn first_actor(&self) -> Option<Gd<FlankActor>> {
        self.base()
            .get_children()
            .iter_shared()
            .find_map(|child| child.try_cast().ok())
    }

    fn begin(this: &mut Gd<Self>, found: Result<Ghost, (Error, String)>) -> Error {
        let has_actor = this.bind().first_actor().is_some();
        let (code, problem) = match found {
            Ok(_) if !has_actor => (Error::ERR_UNCONFIGURED, NEEDS_ACTOR.into()),
            Ok(ghost) if ghost.is_empty() => return Error::ERR_DOES_NOT_EXIST,
            Ok(ghost) => {
                this.bind_mut().ghost = Some(Rc::new(ghost));
                Self::go_to(this, 0.0, false);
                return Error::OK;
            }
            Err(failure) => failure,
        };
        report::error(this, problem);
        code
    }

    /// Returns whether it has just reached the end. Signals come with nothing borrowed.
    fn go_to(this: &mut Gd<Self>, seconds: f32, plays_through: bool) -> bool {
        let (ghost, actor, before) = {
            let own = this.bind();
            (own.ghost.clone(), own.first_actor(), own.seconds)
        };
        let Some((ghost, actor)) = ghost.zip(actor) else {
            return false;
        };
        let seconds = seconds.max(0.0).min(ghost.seconds());
        if plays_through && seconds <= before {
            return false;
        }
        this.bind_mut().seconds = seconds;
        let link = actor.bind().link();
        link.play_ghost(
            &ghost,
            if plays_through { before } else { seconds }..seconds,
        );
        seconds == ghost.seconds()
    }
}

const NEEDS_ACTOR: &str = "Add a FlankActor child, which plays the ghost.";

#[flank_api(secondary)]
impl FlankGhost {
    /// What recordings call an actor, for [method open]. It is its path from the level's root, unless it has a [member FlankActor.key_override] or was spawned.
    #[func]
    fn key_of(actor: Option<Gd<FlankActor>>) -> GString {
        let key = actor.and_then(|actor| actor.simulated()?.key());
        key.map(|key| key.as_str().into()).unwrap_or_default()
    }

    /// Plays the actor of this key from a file of a [FlankReplay]. If the file does not show that actor, it gives `ERR_DOES_NOT_EXIST` and logs nothing.
    /// After an error nothing has changed.
    #[func(gd_self)]
    fn open(mut this: Gd<Self>, path: GString, key: GString) -> Error {
        let key = Key::from(key.to_string().as_str());
        let found = read_replay(&path).and_then(|replay| {
            replay.ghost(&key).map_err(|error| {
                (
                    Error::ERR_FILE_CORRUPT,
                    format!("cannot play {path}: {error}"),
                )
            })
        });
        Self::begin(&mut this, found)
    }

    /// Plays the latest seconds of an actor, from the recording that a [FlankReplay] of this world is making. That goes on.
    /// If those seconds do not show the actor, as when a client was not told of it, it gives `ERR_DOES_NOT_EXIST` and logs nothing.
    #[func(gd_self)]
    fn open_recent(mut this: Gd<Self>, actor: Option<Gd<FlankActor>>, seconds: f32) -> Error {
        if actor.is_none() {
            let problem = "open_recent needs a FlankActor, and got null".into();
            return Self::begin(&mut this, Err((Error::ERR_INVALID_PARAMETER, problem)));
        }
        let key = Key::from(Self::key_of(actor).to_string().as_str());
        let bridge = Bridge::of(&this.clone().upcast());
        let found = bridge.and_then(|bridge| {
            let recorder = bridge.replays.recorder.borrow();
            let recorder = recorder.as_ref().filter(|recorder| !recorder.is_full())?;
            Some(recorder.ghost(&key, seconds))
        });
        let found = match found {
            _ if seconds.is_nan() || seconds <= 0.0 => Err((
                Error::ERR_INVALID_PARAMETER,
                Invalid::new("seconds", seconds, "above 0").to_string(),
            )),
            Some(ghost) => ghost.map_err(|error| (Error::ERR_INVALID_DATA, error.to_string())),
            None => Err((
                Error::ERR_UNCONFIGURED,
                "no FlankReplay is recording: none has begun, or it has reached its size_limit"
                    .into(),
            )),
        };
        Self::begin(&mut this, found)
    }

    /// Goes to so many seconds in, or to either end. The actor emits `state_loaded`, and none of the signals on the way. Nor does [signal finished] come.
    #[func(gd_self)]
    fn seek(mut this: Gd<Self>, seconds: f32) {
        Self::go_to(&mut this, seconds, false);
    }

    /// Forgets what it has open, and hides its actor.
    #[func(gd_self)]
    fn close(mut this: Gd<Self>) {
        let actor = {
            let mut own = this.bind_mut();
            own.ghost = None;
            own.seconds = 0.0;
            own.first_actor()
        };
        if let Some(mut actor) = actor {
            actor.hide();
        }
    }
}

impl Tuned for FlankGhost {
    fn check(&self) -> Result<(), Invalid> {
        flank_core::limits::range("speed", self.rate, 0.05..=16.0)
    }

    fn retuned(&mut self) {
        let held = self.ghost.clone().filter(|_| self.is_held);
        if let Some((ghost, actor)) = held.zip(self.first_actor()) {
            actor.bind().link().hold_ghost(&ghost, self.seconds);
        }
    }
}

#[flank_api]
impl INode for FlankGhost {
    #[func(gd_self)]
    fn process(mut this: Gd<Self>, delta: f64) {
        let next = {
            let own = this.bind();
            (!own.is_held).then(|| own.seconds + delta as f32 * own.rate)
        };
        if next.is_some_and(|next| Self::go_to(&mut this, next, true)) && this.is_instance_valid() {
            this.emit_signal("finished", &[]);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings([self
            .first_actor()
            .is_none()
            .then(|| NEEDS_ACTOR.to_string())])
    }
}
