//! The kernel with Flank's own plug-ins.

use crate::Intent;
use std::borrow::{Borrow, BorrowMut};
use std::ops::{Deref, DerefMut};
use std::vec::Drain;

use flank_modes::MatchQueries;
#[cfg(feature = "tactics")]
use flank_tactics::{breach, breach::BreachQueries, party, party::PartyQueries};

use crate::modes::{MatchState, Playlist};
use crate::{
    ActorId, Checked, Command, CommandError, Event, FileError, HookCall, Kernel, Settings,
};

/// The tick's list. Within each [`Stage`](crate::Stage), the plug-ins take their turns in this order.
fn with_built_ins(kernel: Kernel) -> Kernel {
    let kernel = kernel.with_built_in::<flank_traversal::TraversalPlugin>();
    let kernel = kernel.with_built_in::<flank_ai::AiState>();
    let kernel = kernel.with_built_in::<flank_gear::GearState>();
    #[cfg(feature = "stealth")]
    let kernel = kernel.with_built_in::<flank_stealth::StealthState>();
    #[cfg(feature = "tactics")]
    let kernel = kernel.with_built_in::<party::Party>();
    #[cfg(feature = "tactics")]
    let kernel = kernel.with_built_in::<breach::BreachState>();
    let kernel = kernel.with_built_in::<flank_combat_ai::CombatAiState>();
    let kernel = kernel.with_built_in::<flank_missions::CarryOver>();
    let kernel = kernel.with_built_in::<flank_missions::Mission>();
    let kernel = kernel.with_built_in::<flank_missions::Directors>();
    kernel.with_built_in::<flank_modes::Matches>()
}

/// A level and everything in it. A clone is a snapshot, and shares the level's geometry.
///
/// It is a [`Kernel`] that has Flank's own plug-ins, and has all the methods of that. The [`prelude`](crate::prelude) adds
/// those of the plug-ins.
#[derive(Clone)]
pub struct Sim(Kernel);

impl Default for Sim {
    fn default() -> Self {
        Self::new(Checked::default())
    }
}

impl Sim {
    /// An empty simulation.
    pub fn new(settings: Checked<Settings>) -> Self {
        Self(with_built_ins(Kernel::new(settings)))
    }

    /// A simulation with no actors, in a level that [`Kernel::save_level`] or Godot stored.
    pub fn from_level(bytes: &[u8]) -> Result<Self, FileError> {
        Self::default().0.with_level(bytes).map(Self)
    }

    /// Carries out a command at once. After an error nothing has changed.
    #[inline]
    pub fn apply(&mut self, command: Command) -> Result<(), CommandError> {
        self.0.apply(command)
    }

    /// The controls of an actor.
    #[inline]
    pub fn intent_mut(&mut self, id: ActorId) -> Option<&mut Intent> {
        self.0.intent_mut(id)
    }

    /// Takes on a saved state, in the level that it has. After an error nothing has changed.
    pub fn load(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        self.0.load(bytes)
    }

    /// Runs one tick of everything or of `only` one actor, and calls `hooks` for each hook that is due.
    pub fn step_with(
        &mut self,
        only: Option<ActorId>,
        mut hooks: impl FnMut(&mut Self, &HookCall),
    ) -> Drain<'_, Event> {
        while let Some(call) = self.0.advance(only) {
            hooks(self, &call);
        }
        self.0.drain_events()
    }
}

/// Where each genre starts from. These need no [`prelude`](crate::prelude).
impl Sim {
    /// See [`MatchQueries::contest`].
    pub fn contest(&self) -> Option<&MatchState> {
        self.0.contest()
    }

    /// See [`MatchQueries::save_level_with`].
    pub fn save_level_with(&self, playlist: &Playlist) -> Vec<u8> {
        self.0.save_level_with(playlist)
    }
}

#[cfg(feature = "tactics")]
impl Sim {
    /// See [`PartyQueries::plan_order`].
    pub fn plan_order(&mut self, order: party::Order) -> Result<party::OrderId, CommandError> {
        self.0.plan_order(order)
    }

    /// See [`PartyQueries::queue_order`].
    pub fn queue_order(&mut self, order: party::Order) -> Result<party::OrderId, CommandError> {
        self.0.queue_order(order)
    }

    /// See [`PartyQueries::preview`].
    pub fn preview(&self) -> party::Preview {
        self.0.preview()
    }

    /// See [`BreachQueries::check_plan`].
    pub fn check_plan(&self, plan: &breach::Plan) -> Vec<breach::Fault> {
        self.0.check_plan(plan)
    }

    /// See [`BreachQueries::rehearse`].
    pub fn rehearse(&self, plan: &breach::Plan) -> Result<breach::Rehearsal, CommandError> {
        self.0.rehearse(plan)
    }
}

impl Deref for Sim {
    type Target = Kernel;

    #[inline]
    fn deref(&self) -> &Kernel {
        &self.0
    }
}

impl DerefMut for Sim {
    #[inline]
    fn deref_mut(&mut self) -> &mut Kernel {
        &mut self.0
    }
}

impl Borrow<Kernel> for Sim {
    fn borrow(&self) -> &Kernel {
        &self.0
    }
}

impl BorrowMut<Kernel> for Sim {
    fn borrow_mut(&mut self) -> &mut Kernel {
        &mut self.0
    }
}

impl From<Kernel> for Sim {
    fn from(kernel: Kernel) -> Self {
        Self(kernel)
    }
}

impl From<Sim> for Kernel {
    fn from(sim: Sim) -> Self {
        sim.0
    }
}
