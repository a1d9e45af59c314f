//! Times at which a bridge holds another simulation than the game's: a preview's copy, or a recording.

use super::BridgePlugin;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use flank::Kernel;

use super::Bridge;

#[derive(Default)]
pub struct Screening {
    /// The game, while the bridge shows a recording.
    game: RefCell<Option<Box<Kernel>>>,

    /// Whether the game is back, and the nodes have yet to show it.
    is_back: Cell<bool>,
    is_barred: Cell<bool>,
    is_watching: Cell<bool>,
    is_rehearsing: Cell<bool>,
}

impl Screening {
    /// Whether a caller needs the game, so that no screening may begin.
    pub fn is_barred(&self) -> bool {
        self.is_barred.get()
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

impl Bridge {
    /// Runs one tick of a preview's copy, with the hooks of this bridge's nodes and none of its signals.
    pub fn rehearse(self: &Rc<Self>, copy: &mut Kernel) {
        let queued = self.queue.borrow().len();
        let was_delivering = self.is_delivering.replace(true);
        self.screening.is_rehearsing.set(true);
        std::mem::swap(copy, &mut self.sim.borrow_mut());
        self.simulate();
        std::mem::swap(copy, &mut self.sim.borrow_mut());
        self.screening.is_rehearsing.set(false);
        self.queue.borrow_mut().truncate(queued);
        self.is_delivering.set(was_delivering);
    }

    /// Sets the game aside, and has the nodes show a copy that `pose` has changed. The plug-in then shows each further tick.
    pub fn begin_screening(&self, pose: impl FnOnce(&mut Kernel)) {
        self.collect_events();
        let mut copy = self.sim.borrow().clone();
        pose(&mut copy);
        let game = self.sim.replace(copy);
        self.screening.game.replace(Some(Box::new(game.into())));
        self.screening.is_watching.set(true);
        self.follow_state();
        self.show_state();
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
            self.follow_state();
            self.show_state();
            self.plugins().for_each(BridgePlugin::screening_ended);
        }
    }
}
