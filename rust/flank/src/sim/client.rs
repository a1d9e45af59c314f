//! A simulation that follows a server: what it refuses, and how the netcode writes to it.

use flank_core::envelope::FileError;
use flank_core::{Checked, Key};
use flank_world::Mover;

use super::{MoverState, SavedSystems, Sim};
use crate::{Actor, ActorDefinition, ActorId, Change, Command, Refusal, Settings, refusal};

impl Sim {
    /// Whether a [`Client`](crate::net::Client) runs it. A tick then steps only the local player's
    /// actors and the movers, and a command that changes the server's state is refused.
    pub fn is_client(&self) -> bool {
        self.is_client
    }

    /// A hook can change an actor that is predicted, as it will on the server.
    pub(super) fn check_authority(&self, command: &Command) -> Result<(), Refusal> {
        let is_predicted = |key| {
            self.actor_id(key)
                .and_then(|id| self.actor(id))
                .is_some_and(|actor| !actor.is_replica())
        };
        let is_allowed = !self.is_client
            || match command {
                Command::Actor(_, Change::PoseHitboxes(_))
                | Command::Stealth(crate::stealth::Directive::PlaceEyes(..)) => true,
                Command::Actor(key, _) => self.is_mid_tick() && is_predicted(key),
                Command::Configure(_)
                | Command::SendMover(..)
                | Command::LockMover(..)
                | Command::Stealth(_)
                | Command::Tactics(_)
                | Command::Gear(_)
                | Command::Breach(_)
                | Command::Match(_)
                | Command::DamageProp(..)
                | Command::SetPropHealth(..)
                | Command::System(..) => false,
                _ => true,
            };
        is_allowed.then_some(()).ok_or(refusal::NOT_AUTHORITY)
    }

    pub(crate) fn set_client(&mut self, is_client: bool) {
        self.is_client = is_client;
        self.referee = None;
        self.note_cut();
        self.scratch.crowd_is_current = false;
        self.history = Default::default();
        if is_client {
            self.take_works(Default::default());
        }
        self.scratch.stealth.is_needed = None;
        self.actors.for_each(|id, _, actor| {
            actor.freeze(id, false, &mut self.events);
            if is_client {
                actor.become_replica()
            } else {
                actor.stop_being_replica()
            }
        });
    }

    pub(crate) fn actor_mut(&mut self, id: ActorId) -> Option<&mut Actor> {
        self.scratch.crowd_is_current = false;
        self.actors.get_mut(id)
    }

    pub(crate) fn level(&self) -> &flank_world::Level {
        &self.level
    }

    /// The size of each body, to 6 cm.
    pub(crate) fn level_sizes(&self) -> Vec<glam::IVec3> {
        let still = self
            .level
            .iter()
            .filter(|(_, key, body)| body.definition().mount.is_none() && self.is_shared_body(key));
        still
            .map(|(.., body)| {
                ((body.bounds().max - body.bounds().min) * 16.0 + 0.137)
                    .floor()
                    .as_ivec3()
            })
            .collect()
    }

    /// Whether a body is one that a server and its clients must both have from the start.
    pub(crate) fn is_shared_body(&self, key: &Key) -> bool {
        !self.is_made_in_play(key) && !key.as_str().starts_with(crate::net::LOCAL_PREFIX)
    }

    pub(crate) fn set_tick(&mut self, tick: u64) {
        self.tick = tick;
    }

    pub(crate) fn set_settings(&mut self, settings: Checked<Settings>) {
        self.settings = settings;
    }

    /// Changes an actor in a way that may name another rig.
    pub(crate) fn remake_actor(&mut self, id: ActorId, change: impl FnOnce(&mut Actor)) {
        self.scratch.crowd_is_current = false;
        self.scratch.stealth.is_needed = None;
        if let Some(actor) = self.actors.get_mut(id) {
            change(actor);
            actor.link_rig(&self.rigs);
        }
    }

    /// Adds the server's actor, or gives its tuning to the one that has its key.
    pub(crate) fn enlist(
        &mut self,
        key: Key,
        definition: Checked<ActorDefinition>,
    ) -> Option<ActorId> {
        if self.actor_id(&key).is_none() {
            self.apply(Command::Spawn(
                key.clone(),
                definition.clone(),
                Default::default(),
            ))
            .ok()?;
        }
        let id = self.actor_id(&key)?;
        self.remake_actor(id, |actor| actor.retune(definition));
        Some(id)
    }

    pub(crate) fn set_movers(&mut self, state: impl Fn(&Key) -> Option<Mover>) {
        self.movers
            .0
            .for_each(|_, key, mover| mover.now = state(key).unwrap_or(mover.now));
        self.place_movers();
    }

    pub(crate) fn for_each_mover(&mut self, mut visit: impl FnMut(&Key, &mut MoverState)) {
        self.movers.0.for_each(|_, key, mover| visit(key, mover));
    }

    pub(crate) fn set_systems(&mut self, saved: &SavedSystems) -> Result<(), FileError> {
        self.read_systems(saved)
            .map(|systems| self.systems = systems)
    }
}
