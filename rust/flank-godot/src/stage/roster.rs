//! The actors that a level begins with. A save lists them, so that a patched level can tell an actor who is
//! new or renamed from one who was freed in play.

use std::rc::{Rc, Weak};

use flank::breach::Status;
use flank::{Actor, Key, PlacedActor};
use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::{ActorLink, Stage};

/// A renamed actor starts within this many metres of where it did.
const SAME_PLACE: f32 = 0.01;

struct Member {
    placed: PlacedActor,
    /// As it was before the first tick.
    actor: Actor,
    link: Weak<ActorLink>,
}

#[derive(Default)]
pub struct Roster(Vec<Member>);

/// How a level differs from the one that a save was made in.
#[derive(Default)]
pub(super) struct Patch {
    pub added: Vec<(Key, Actor)>,
    /// The place of each in the roster, and its key in the save.
    pub renamed: Vec<(usize, Key)>,
}

impl Roster {
    fn compare(&self, saved: &[PlacedActor]) -> Patch {
        let old_keys: FxHashSet<&Key> = saved.iter().map(|old| &old.key).collect();
        let keys: FxHashSet<&Key> = self.0.iter().map(|member| &member.placed.key).collect();
        let mut gone: Vec<_> = saved
            .iter()
            .filter(|old| !keys.contains(&old.key))
            .collect();
        let mut new: Vec<_> = (self.0.iter().enumerate())
            .filter(|(_, member)| !old_keys.contains(&member.placed.key) && member.is_playing())
            .collect();
        let mut renamed = Vec::new();
        let mut pair_up = |is_same: fn(&PlacedActor, &PlacedActor) -> bool| {
            new.retain(|(place, member)| {
                let old = gone.iter().position(|old| is_same(old, &member.placed));
                renamed.extend(old.map(|old| (*place, gone.remove(old).key.clone())));
                old.is_none()
            });
        };
        pair_up(|old, new| {
            old.is_player == new.is_player && old.position.distance(new.position) < SAME_PLACE
        });
        pair_up(|old, new| old.is_player && new.is_player);
        let added = new
            .iter()
            .map(|(_, member)| (member.placed.key.clone(), member.actor.clone()));
        Patch {
            added: added.collect(),
            renamed,
        }
    }
}

impl Member {
    fn is_playing(&self) -> bool {
        self.link.upgrade().is_some_and(|link| link.is_playing())
    }
}

impl ActorLink {
    fn is_player(&self) -> bool {
        self.controller.get().is_some() || self.camera.get().get::<Node>().is_some()
    }
}

impl Stage {
    /// Lists the actors, unless a tick, a save or a load has done so. Those that are spawned are not the level's own.
    pub(super) fn close_roster(&self) {
        let sim = self.sim.borrow();
        let enrol = |link: &Rc<ActorLink>| {
            let id = link
                .id
                .get()
                .filter(|_| link.given_key.borrow().is_none())?;
            let actor = sim.actor(id)?.clone();
            Some(Member {
                placed: PlacedActor::new(
                    sim.actor_key(id)?.clone(),
                    actor.position(),
                    link.is_player(),
                ),
                actor,
                link: Rc::downgrade(link),
            })
        };
        (self.roster.borrow_mut())
            .get_or_insert_with(|| Roster(self.actors.borrow().iter().filter_map(enrol).collect()));
    }

    pub(super) fn placed_actors(&self) -> Vec<PlacedActor> {
        self.close_roster();
        let roster = self.roster.borrow();
        let members = roster.iter().flat_map(|roster| &roster.0);
        members.map(|member| member.placed.clone()).collect()
    }

    /// A save of format 1 has no roster, and counts as one of this very level.
    pub(super) fn patch_since(&self, saved: Option<&[PlacedActor]>) -> Patch {
        self.close_roster();
        let roster = self.roster.borrow();
        let both = roster.as_ref().zip(saved);
        both.map_or_else(Patch::default, |(roster, saved)| roster.compare(saved))
    }

    /// Gives renamed actors the keys that a save has for them.
    pub(super) fn restore_keys(self: &Rc<Self>, renamed: &[(usize, Key)]) {
        for (place, key) in renamed {
            let link = self.roster.borrow_mut().as_mut().and_then(|roster| {
                let member = roster.0.get_mut(*place)?;
                member.placed.key = key.clone();
                member.link.upgrade()
            });
            if let Some(link) = link {
                link.given_key.replace(Some(key.clone()));
                link.join(self.clone());
            }
        }
        self.flush();
    }

    /// Whether the party has lost a member, or a breach has failed.
    pub fn has_failed(&self) -> bool {
        let sim = self.sim.borrow();
        sim.party().lost.is_some()
            || (sim.mission()).is_some_and(|mission| mission.status == Status::Failed)
    }

    /// Whether the level has or had players, and each is now dead, downed, knocked out or freed.
    pub fn are_players_down(&self) -> bool {
        let (sim, links, roster) = (
            self.sim.borrow(),
            self.actors.borrow(),
            self.roster.borrow(),
        );
        let mut players = (links.iter().filter(|link| link.is_player()))
            .filter_map(|link| sim.actor(link.id.get()?))
            .peekable();
        if players.peek().is_some() {
            return players.all(Actor::is_down);
        }
        let mut placed = roster
            .iter()
            .flat_map(|roster| &roster.0)
            .filter(|member| member.placed.is_player)
            .peekable();
        placed.peek().is_some()
            && placed.all(|member| {
                member
                    .link
                    .upgrade()
                    .is_none_or(|link| link.node().is_none())
            })
    }
}
