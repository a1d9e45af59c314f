//! Times at which a stage holds another simulation than the game's: a preview's copy, or a recording.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use flank::gear::{GearEvent, GearEventKind};
use flank::stealth::StealthEvent;
use flank::tactics::{Recording, TacticsEvent};
use flank::{ActorId, Event, Kernel, Refusal, Vec3, Verdict};

use super::signals::emit;
use super::{INVALID, Stage};
use crate::events::Handle;
use crate::tactics::ONLINE;

#[derive(Default)]
pub struct Screening {
    recording: RefCell<Option<Recording>>,
    /// The game, while the stage shows the recording.
    game: RefCell<Option<Box<Kernel>>>,
    /// The tick of the recording that is shown.
    shown: Cell<usize>,
    /// Whether the game is back, and the nodes have yet to show it.
    is_back: Cell<bool>,
    is_barred: Cell<bool>,
    is_watching: Cell<bool>,
    is_rehearsing: Cell<bool>,
}

impl Screening {
    pub fn forget(&self) {
        self.recording.take();
    }

    pub fn has_recording(&self) -> bool {
        self.recording.borrow().is_some()
    }

    pub fn is_watching(&self) -> bool {
        self.is_watching.get()
    }

    pub fn is_rehearsing(&self) -> bool {
        self.is_rehearsing.get()
    }

    /// While this holds, changes to the nodes wait for the game to be back.
    #[inline]
    pub fn is_away(&self) -> bool {
        self.is_watching.get() || self.is_rehearsing.get()
    }
}

/// An event as it is signalled again, if it is only there to be seen and heard.
fn echo(event: &Event) -> Option<Event> {
    match event {
        Event::Hit(hit) => {
            let mut hit = hit.clone();
            (hit.verdict, hit.impulse) = (Verdict::Predicted, Vec3::ZERO);
            Some(Event::Hit(hit))
        }
        Event::Fired(_)
        | Event::BulletEnded(..)
        | Event::Weapon(..)
        | Event::Footstep(..)
        | Event::Jumped(..)
        | Event::Landed(..)
        | Event::Cue(_) => Some(event.clone()),
        _ => {
            let is_blast = |gear: &GearEvent| {
                matches!(gear.kind, GearEventKind::WentOff | GearEventKind::Exploded)
            };
            let is_shown = matches!(event.get(), Some(StealthEvent::TakedownBegan(..)))
                || matches!(event.get(), Some(TacticsEvent::VerbLanded(..)))
                || event.get().is_some_and(is_blast);
            is_shown.then(|| event.clone())
        }
    }
}

impl Stage {
    /// Runs one tick of a preview's copy, with the hooks of this stage's nodes and none of its signals.
    pub fn rehearse(self: &Rc<Self>, copy: &mut Kernel) {
        let (queued, was_delivering) =
            (self.queue.borrow().len(), self.is_delivering.replace(true));
        self.screening.is_rehearsing.set(true);
        std::mem::swap(copy, &mut self.sim.borrow_mut());
        self.simulate();
        std::mem::swap(copy, &mut self.sim.borrow_mut());
        self.screening.is_rehearsing.set(false);
        self.queue.borrow_mut().truncate(queued);
        self.is_delivering.set(was_delivering);
    }

    pub fn start_recording(&self) {
        self.screening
            .recording
            .replace(Some(Recording::start(&self.sim.borrow())));
    }

    /// Adds the tick that has just run.
    pub(super) fn record(&self) {
        if let Some(recording) = self.screening.recording.borrow_mut().as_mut() {
            self.collect_events();
            recording.add(&self.sim.borrow(), self.queue.borrow().iter());
        }
    }

    pub fn watch(self: &Rc<Self>) -> Result<(), Refusal> {
        let screening = &self.screening;
        if screening.is_barred.get() {
            return Err(flank::refusal::BUSY);
        }
        self.settle().map_err(|_| INVALID)?;
        if self.online.is_active() {
            return Err(ONLINE);
        }
        self.collect_events();
        let mut copy = self.sim.borrow().clone();
        screening
            .recording
            .borrow()
            .as_ref()
            .ok_or(Refusal::new("no-recording"))?
            .show(0, &mut copy);
        screening
            .game
            .replace(Some(Box::new(self.sim.replace(copy).into())));
        screening.shown.set(0);
        screening.is_watching.set(true);
        self.match_time();
        self.show_state();
        Ok(())
    }

    /// Shows the next tick of the recording, in place of a tick of the game.
    pub(super) fn show_next(self: &Rc<Self>) {
        let screening = &self.screening;
        let fallen = || -> Vec<ActorId> {
            self.sim
                .borrow()
                .actors()
                .filter(|(.., actor)| actor.is_down())
                .map(|(id, ..)| id)
                .collect()
        };
        let (before, tick) = (fallen(), screening.shown.get() + 1);
        screening.shown.set(tick);
        let echoes: Option<Vec<_>> = screening.recording.borrow().as_ref().and_then(|recording| {
            Some(
                recording
                    .show(tick, &mut self.sim.borrow_mut())?
                    .iter()
                    .filter_map(echo)
                    .collect(),
            )
        });
        let Some(echoes) = echoes.filter(|_| !self.online.is_active()) else {
            return self.return_to_game();
        };
        self.queue.borrow_mut().extend(echoes);
        let links = self.actors.borrow().clone();
        links.iter().for_each(|link| link.bring_along(self));
        self.show_props();
        for link in fallen()
            .into_iter()
            .filter(|id| !before.contains(id))
            .filter_map(|id| self.link(id))
        {
            emit(Handle::of(link.node()), "state_loaded", || []);
        }
    }

    /// Puts the game's simulation back. It changes no node and emits nothing.
    pub fn end_screening(&self) {
        let screening = &self.screening;
        if let Some(game) = (!screening.is_rehearsing.get())
            .then(|| screening.game.take())
            .flatten()
        {
            self.sim.replace((*game).into());
            screening.is_watching.set(false);
            screening.is_back.set(true);
        }
    }

    /// Ends a recording that is being watched, and has the nodes show the game.
    pub fn return_to_game(self: &Rc<Self>) {
        self.end_screening();
        self.catch_up();
    }

    /// The same, for a caller who needs the game: no handler can start the recording again meanwhile.
    pub fn insist_on_game(self: &Rc<Self>) {
        let before = self.screening.is_barred.replace(true);
        self.return_to_game();
        self.screening.is_barred.set(before);
    }

    pub(super) fn catch_up(self: &Rc<Self>) {
        if self.screening.is_back.take() {
            self.existing_world()
                .inspect(|world| self.match_fixtures(world));
            self.match_time();
            self.show_state();
            emit(self.tactics.showdown.get(), "watch_ended", || []);
        }
    }
}
