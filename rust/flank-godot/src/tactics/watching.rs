//! Records a Showdown, and shows it again while the game waits.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use flank::gear::{GearEvent, GearEventKind};
use flank::stealth::StealthEvent;
use flank::tactics::{Recording, TacticsEvent};
use flank::{ActorId, Event, Refusal, Vec3, Verdict};

use super::ONLINE;
use crate::bridge::{Bridge, INVALID, emit};
use crate::events::Handle;

/// The latest Showdown.
#[derive(Default)]
pub struct Footage {
    recording: RefCell<Option<Recording>>,
    /// The tick of it that is shown.
    shown: Cell<usize>,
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

impl Footage {
    pub fn exists(&self) -> bool {
        self.recording.borrow().is_some()
    }

    pub fn forget(&self) {
        self.recording.take();
    }

    pub fn start(&self, bridge: &Bridge) {
        self.recording
            .replace(Some(Recording::start(&bridge.sim.borrow())));
    }

    /// Adds the tick that has just run.
    pub fn record(&self, bridge: &Bridge) {
        if let Some(recording) = self.recording.borrow_mut().as_mut() {
            bridge.read_queue(|events| recording.add(&bridge.sim.borrow(), events));
        }
    }

    pub fn watch(&self, bridge: &Rc<Bridge>) -> Result<(), Refusal> {
        if bridge.screening.is_barred() {
            return Err(flank::refusal::BUSY);
        }
        bridge.settle().map_err(|_| INVALID)?;
        if bridge.online.is_active() {
            return Err(ONLINE);
        }
        if !self.exists() {
            return Err(Refusal::new("no-recording"));
        }
        self.shown.set(0);
        bridge.begin_screening(|copy| {
            if let Some(recording) = &*self.recording.borrow() {
                recording.show(0, copy);
            }
        });
        Ok(())
    }

    /// Shows the next tick of the recording, in place of a tick of the game.
    pub fn show_next(&self, bridge: &Rc<Bridge>) {
        let fallen_before = fallen(bridge);
        self.shown.set(self.shown.get() + 1);
        let echoes: Option<Vec<_>> = self.recording.borrow().as_ref().and_then(|recording| {
            let events = recording.show(self.shown.get(), &mut bridge.sim.borrow_mut())?;
            Some(events.iter().filter_map(echo).collect())
        });
        let Some(echoes) = echoes.filter(|_| !bridge.online.is_active()) else {
            return bridge.return_to_game();
        };
        bridge.enqueue(echoes);
        bridge
            .each_actor()
            .for_each(|link| link.bring_along(bridge));
        bridge.show_props();
        let newly_fallen = fallen(bridge)
            .into_iter()
            .filter(|id| !fallen_before.contains(id));
        for link in newly_fallen.filter_map(|id| bridge.link(id)) {
            emit(Handle::of(link.node()), "state_loaded", || []);
        }
    }
}

fn fallen(bridge: &Bridge) -> Vec<ActorId> {
    let sim = bridge.sim.borrow();
    let fallen = sim.actors().filter(|(.., actor)| actor.is_down());
    fallen.map(|(id, ..)| id).collect()
}
