//! A simulation that follows a server: what it refuses, and how the netcode writes to it.

use flank_core::{Checked, Key, Refusal};
use flank_world::Mover;

use super::{Kernel, MoverState};
use crate::{Actor, ActorDefinition, ActorId, Change, Command, Settings, refusal};

impl Kernel {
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
                Command::Actor(_, Change::PoseHitboxes(_)) => true,
                Command::Actor(key, _) => self.is_mid_tick() && is_predicted(key),
                Command::System(name, payload) => {
                    let actor = self
                        .predicted_actor(name, payload)
                        .filter(|_| self.is_mid_tick());
                    self.is_local_command(name, payload) || actor.is_some_and(is_predicted)
                }
                Command::Configure(_)
                | Command::SendMover(..)
                | Command::LockMover(..)
                | Command::DamageProp(..)
                | Command::SetPropHealth(..) => false,
                // Each machine builds its own level, and shows its own cues.
                Command::Spawn(..)
                | Command::Despawn(_)
                | Command::SetBody(..)
                | Command::PlaceBody(..)
                | Command::EditBody(..)
                | Command::SetMover(..)
                | Command::SetAnchor(..)
                | Command::SetRig(..)
                | Command::SetProp(..)
                | Command::SetFixture(..)
                | Command::MountFixture(..)
                | Command::MakeNoise(..)
                | Command::Cue(_) => true,
            };
        is_allowed.then_some(()).ok_or(refusal::NOT_AUTHORITY)
    }

    #[doc(hidden)]
    pub fn set_client(&mut self, is_client: bool) {
        self.is_client = is_client;

        self.note_cut();
        self.scratch.crowd_is_current = false;
        self.history = Default::default();
        self.call_each(|it| it.role_changed, |sim, changed| changed(sim));
        self.note_change();
        self.actors.for_each(|id, _, actor| {
            actor.freeze(id, false, &mut self.events);
            if is_client {
                actor.become_replica()
            } else {
                actor.stop_being_replica()
            }
        });
    }

    /// For a plug-in: an actor, to change it in the middle of a tick or a command.
    pub fn actor_mut(&mut self, id: ActorId) -> Option<&mut Actor> {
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
            .map(|(.., body)| crate::net::roughly(body.bounds().max - body.bounds().min))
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
        self.note_change();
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
}
