//! The actors that a level begins with. A save lists them, so that a patched level can tell an actor who is
//! new, renamed or removed from one who came or went in play.

use std::rc::{Rc, Weak};

use flank::{Actor, Key, PlacedActor};
use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::{ActorLink, Bridge};

/// A renamed actor starts within this many metres of where it did.
const SAME_PLACE: f32 = 0.01;

/// What shows that an actor under a new key is one of the save's, the surest sign first.
const SIGNS: [fn(&PlacedActor, &PlacedActor) -> bool; 3] = [
    |old, new| is_same_kind(old, new) && old.position.distance(new.position) < SAME_PLACE,
    |old, new| old.is_player && new.is_player,
    // A script may draw their names and places at random.
    |old, new| {
        is_same_kind(old, new) && old.is_scripted && new.is_scripted && !old.scene.is_empty()
    },
];

fn is_same_kind(old: &PlacedActor, new: &PlacedActor) -> bool {
    (old.is_player, old.team, &old.scene) == (new.is_player, new.team, &new.scene)
}

/// Takes out those who are the same in both lists, and returns them with their old entries.
fn pair_up<'a>(
    old: &mut Vec<PlacedActor>,
    new: &mut Vec<&'a Member>,
) -> Vec<(&'a Member, PlacedActor)> {
    let mut pairs = Vec::new();
    for is_same in SIGNS {
        new.retain(|member| {
            let place = old.iter().position(|old| is_same(old, &member.placed));
            pairs.extend(place.map(|place| (*member, old.remove(place))));
            place.is_none()
        });
    }
    pairs
}

struct Member {
    placed: PlacedActor,
    /// As it was before the first tick.
    actor: Actor,
    link: Weak<ActorLink>,
    /// Whether `FlankWorld.spawn` has made it.
    is_spawned: bool,
}

impl Member {
    fn playing_link(&self) -> Option<Rc<ActorLink>> {
        self.link.upgrade().filter(|link| link.is_playing())
    }
}

#[derive(Default)]
pub struct Roster {
    members: Vec<Member>,
    /// Those of a loaded save whom a script had added, and who were not here when it was loaded.
    absent: Vec<PlacedActor>,
    /// After a load, the script may still add them before the first tick.
    early_load: Option<EarlyLoad>,
    has_ticked: bool,
}

struct EarlyLoad {
    /// The keys of the actors that it left in the level.
    present: FxHashSet<Key>,
    /// The saved states of those absent.
    states: Vec<(Key, Actor)>,
}

/// How a level differs from the one that a save was made in.
#[derive(Default)]
pub(super) struct Patch {
    pub added: Vec<(Key, Actor)>,
    /// The key of each here, and in the save.
    pub renamed: Vec<(Key, Key)>,
    pub removed: Vec<Key>,
    absent: Vec<PlacedActor>,
}

impl Roster {
    fn compare(&self, saved: &[PlacedActor]) -> Patch {
        let old_keys: FxHashSet<&Key> = saved.iter().map(|old| &old.key).collect();
        let keys: FxHashSet<&Key> = self
            .members
            .iter()
            .map(|member| &member.placed.key)
            .collect();
        let mut gone: Vec<_> = saved
            .iter()
            .filter(|old| !keys.contains(&old.key))
            .cloned()
            .collect();
        let can_return = |member: &Member| {
            member.playing_link().is_some() || member.actor.definition().prefab.is_some()
        };
        let mut new: Vec<_> = (self.members.iter())
            .filter(|member| {
                !member.is_spawned && !old_keys.contains(&member.placed.key) && can_return(member)
            })
            .collect();
        let pairs = pair_up(&mut gone, &mut new).into_iter();
        let (absent, removed): (Vec<_>, Vec<_>) = gone.into_iter().partition(|old| old.is_scripted);
        Patch {
            added: (new.iter())
                .map(|member| (member.placed.key.clone(), member.actor.clone()))
                .collect(),
            renamed: pairs
                .map(|(member, old)| (member.placed.key.clone(), old.key))
                .collect(),
            removed: removed.into_iter().map(|old| old.key).collect(),
            absent,
        }
    }

    pub(super) fn are_players_freed(&self) -> bool {
        let mut players = self
            .members
            .iter()
            .filter(|member| member.placed.is_player)
            .peekable();
        players.peek().is_some()
            && players.all(|member| {
                member
                    .link
                    .upgrade()
                    .is_none_or(|link| link.node().is_none())
            })
    }
}

impl Bridge {
    /// The entries of the actors as they are now. Those that a match or a network makes are not the level's own.
    fn enrol(&self) -> Vec<Member> {
        let sim = self.sim.borrow();
        let level = self.level_root();
        let world = self.existing_world();
        let enrol = |link: &Rc<ActorLink>| {
            let id = link.id.get()?;
            let node = link.node()?.clone().upcast::<Node>();
            let is_spawned = link.given_key.borrow().is_some();
            if is_spawned {
                world
                    .as_ref()?
                    .bind()
                    .scene(link.prefab.borrow().as_ref()?)?;
            }
            let actor = sim.actor(id)?.clone();
            let level = level
                .clone()
                .unwrap_or_else(|| super::tree::scene_root(&node));
            let mut owners = std::iter::successors(node.get_owner(), |owner| owner.get_owner());
            let mut placed = PlacedActor::of(sim.actor_key(id)?.clone(), &actor);
            placed.scene = node.get_scene_file_path().to_string();
            placed.is_player = link.is_player();
            placed.is_scripted =
                !owners.any(|owner| owner == level || owner.is_ancestor_of(&level));
            Some(Member {
                placed,
                actor,
                link: Rc::downgrade(link),
                is_spawned,
            })
        };
        self.actors.borrow().iter().filter_map(enrol).collect()
    }

    /// The roster is made at the first tick, save or load.
    fn with_roster<R>(&self, work: impl FnOnce(&mut Roster) -> R) -> R {
        work(self.roster.borrow_mut().get_or_insert_with(|| Roster {
            members: self.enrol(),
            ..Roster::default()
        }))
    }

    pub fn placed_actors(&self) -> Vec<PlacedActor> {
        self.with_roster(|roster| {
            let members = roster.members.iter().map(|member| &member.placed);
            members.chain(&roster.absent).cloned().collect()
        })
    }

    /// A save of format 1 has no roster, and counts as one of this very level.
    pub(super) fn patch_since(&self, saved: Option<&[PlacedActor]>) -> Patch {
        self.with_roster(|roster| saved.map_or_else(Patch::default, |saved| roster.compare(saved)))
    }

    /// Gives renamed actors the keys that a save has for them.
    pub(super) fn restore_keys(self: &Rc<Self>, renamed: &[(Key, Key)]) {
        for (key, saved) in renamed {
            let link = self.with_roster(|roster| {
                let member = roster
                    .members
                    .iter_mut()
                    .find(|member| member.placed.key == *key)?;
                member.placed.key = saved.clone();
                member.playing_link()
            });
            if let Some(link) = link {
                link.given_key.replace(Some(saved.clone()));
                link.join(self.clone());
            }
        }
        self.flush();
    }

    /// The saved states of the actors that a script has yet to add.
    pub(super) fn states_of_absent(&self, patch: &Patch) -> Vec<(Key, Actor)> {
        let sim = self.sim.borrow();
        let state = |old: &PlacedActor| {
            Some((old.key.clone(), sim.actor(sim.actor_id(&old.key)?)?.clone()))
        };
        patch.absent.iter().filter_map(state).collect()
    }

    /// Call it when a load has made and freed its nodes.
    pub(super) fn note_load(&self, patch: Patch, states: Vec<(Key, Actor)>) {
        let present = self
            .sim
            .borrow()
            .actors()
            .map(|(_, key, _)| key.clone())
            .collect();
        self.with_roster(|roster| {
            roster.absent = patch.absent;
            roster.early_load = (!roster.has_ticked).then_some(EarlyLoad { present, states });
        });
    }

    /// Call it before each tick. Where a script has added its actors after a load, the save has the last word on them.
    pub(super) fn close_roster(&self) {
        let early = self.with_roster(|roster| {
            roster.has_ticked = true;
            Some((roster.early_load.take()?, roster.absent.clone()))
        });
        let Some((load, mut absent)) = early.filter(|(_, absent)| !absent.is_empty()) else {
            return;
        };
        let members = self.enrol();
        let mut late = members
            .iter()
            .filter(|member| !load.present.contains(&member.placed.key))
            .collect();
        for (member, old) in pair_up(&mut absent, &mut late) {
            let Some(link) = member.playing_link() else {
                continue;
            };
            let state = load.states.iter().find(|(key, _)| *key == old.key);
            match state
                .zip(link.id.get())
                .filter(|_| !load.present.contains(&old.key))
            {
                // The load had no scene to make it from.
                Some(((_, state), id)) => {
                    self.sim.borrow_mut().restore_actor(id, state);
                    link.touch();
                    link.snap(self);
                }
                None => link.discard(),
            }
        }
    }
}
