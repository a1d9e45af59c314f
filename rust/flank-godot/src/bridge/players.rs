//! Whether the game is in a state that is worth returning to.

use flank::Actor;

use godot::prelude::*;

use super::{ActorLink, Bridge};

impl ActorLink {
    pub(super) fn is_player(&self) -> bool {
        self.controller.get().is_some() || self.camera.get().get::<Node>().is_some()
    }
}

impl Bridge {
    /// Whether a genre says that the game is lost.
    pub fn has_failed(&self) -> bool {
        let sim = self.sim.borrow();
        self.plugins().any(|plugin| plugin.has_failed(&sim))
    }

    /// Whether the level has or had players, and each is now dead, downed, knocked out or freed.
    pub fn are_players_down(&self) -> bool {
        let sim = self.sim.borrow();
        let links = self.actors.borrow();
        let mut players = (links.iter().filter(|link| link.is_player()))
            .filter_map(|link| sim.actor(link.id.get()?))
            .peekable();
        if players.peek().is_some() {
            return players.all(Actor::is_down);
        }
        let roster = self.roster.borrow();
        roster
            .as_ref()
            .is_some_and(|roster| roster.are_players_freed())
    }
}
