//! Spawning from registered scenes, and making the nodes match a loaded state.

use crate::bridge::Scan;
use std::rc::Rc;

use flank::{Actor, Command, FileError, Kernel, Key, Name, SaveLabel};
use godot::global::Error;
use godot::prelude::*;
use rustc_hash::FxHashSet;

use super::Bridge;
use super::roster::Patch;
use crate::convert::inverse;
use crate::events::Handle;
use crate::nodes::{FlankActor, FlankWorld};
use crate::report;

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("the save is of another level: none of its actors, such as {0:?}, is here")]
    OtherLevel(Key),
}

impl LoadError {
    pub fn code(&self) -> Error {
        match self {
            Self::OtherLevel(_) | Self::File(FileError::UnknownSystem(_)) => {
                Error::ERR_DOES_NOT_EXIST
            }
            Self::File(FileError::WrongKind(_) | FileError::Newer { .. }) => {
                Error::ERR_FILE_UNRECOGNIZED
            }
            Self::File(_) => Error::ERR_FILE_CORRUPT,
        }
    }
}

/// Whether a save is known to be of this level, or its actors have to show that.
#[derive(Clone, Copy, PartialEq)]
pub enum LevelMatch {
    Known,
    Unknown,
}

impl Bridge {
    pub fn save(&self, mut label: SaveLabel) -> Vec<u8> {
        label.roster = Some(self.placed_actors());
        self.sim.borrow().save_with(&label)
    }

    /// The name under which the scene of a placed actor is registered, so that a load can bring it back.
    pub(super) fn prefab_of(&self, node: &Gd<FlankActor>) -> Option<Name> {
        let file = Some(node.get_scene_file_path()).filter(|file| !file.is_empty())?;
        self.existing_world()?.bind().scene_name(&file)
    }

    pub(super) fn scene(&self, world: &Gd<FlankWorld>, name: &Name) -> Option<Gd<PackedScene>> {
        self.online
            .player_scene(name)
            .or_else(|| self.plugins().find_map(|plugin| plugin.scene(name)))
            .or_else(|| world.bind().scene(name))
    }

    /// Adds an instance of a registered scene to the level. With no key it gets a new one.
    pub fn spawn(
        self: &Rc<Self>,
        world: &Gd<FlankWorld>,
        scene: &Name,
        key: Option<Key>,
        at: Transform3D,
        prepare: impl FnOnce(&mut Gd<FlankActor>),
    ) -> Result<Gd<FlankActor>, String> {
        let packed = self
            .scene(world, scene)
            .ok_or_else(|| format!("spawnable_scenes has no scene named {scene:?}"))?;
        let root = self
            .level_root()
            .or_else(|| self.home())
            .ok_or("the world is not in the scene tree yet")?;
        let mut actor = match packed.instantiate().map(Gd::try_cast::<FlankActor>) {
            Some(Ok(actor)) => actor,
            other => {
                other.and_then(Result::err).into_iter().for_each(Gd::free);
                return Err(format!(
                    "the root of the scene {scene:?} must be a FlankActor"
                ));
            }
        };
        self.flush();
        let key = key.unwrap_or_else(|| self.sim.borrow().unused_key());
        // A placed actor returns to where it hung. Only names are followed, so a file cannot reach outside the level.
        let (folder, name) = key.as_str().rsplit_once('/').unwrap_or(("", key.as_str()));
        let child = |parent: Gd<Node>, name: &str| {
            parent
                .get_children()
                .iter_shared()
                .find(|child| child.get_name() == name)
        };
        let mut parent = self
            .plugins()
            .find_map(|plugin| plugin.parent_of(self, &key))
            .or_else(|| folder.split('/').try_fold(root.clone(), child))
            .unwrap_or(root);
        if !name.is_empty() && !name.starts_with(['#', '@']) {
            actor.set_name(name);
        } else {
            // An RPC needs the same path on every machine.
            let name = format!("{}{}", actor.get_name(), name.replace(['#', '@', '.'], "_"));
            actor.set_name(&name);
        }
        self.online.outfit(scene, &mut actor);
        prepare(&mut actor);
        let space = parent
            .clone()
            .try_cast::<Node3D>()
            .map_or(Transform3D::IDENTITY, |parent| {
                parent.get_global_transform()
            });
        actor.set_transform(inverse(space) * at);
        let link = actor.bind().link();
        link.prefab.replace(Some(scene.clone()));
        link.given_key.replace(Some(key));
        parent.add_child_ex(&actor).force_readable_name(true).done();
        if actor.is_instance_valid() && actor.get_parent().is_none() {
            actor.free();
            return Err("the level is busy adding its children: call this deferred".into());
        }
        self.flush();
        Ok(actor)
    }

    /// Loads a state, then frees and makes nodes to match. After an error nothing has changed.
    pub fn load(
        self: &Rc<Self>,
        world: &Gd<FlankWorld>,
        bytes: &[u8],
        level: LevelMatch,
    ) -> Result<(), LoadError> {
        self.evict_doomed();
        self.gather(Scan::Everything);
        let patch = self.patch_since(SaveLabel::read(bytes)?.roster.as_deref());
        let mut saved = self.open(bytes, &patch)?;
        if level == LevelMatch::Unknown || patch.renamed.is_empty() {
            self.check_level(world, &saved, &patch)?;
        }
        if !patch.renamed.is_empty() {
            // That gives them new ids, which the copy lacks.
            self.restore_keys(&patch.renamed);
            saved = self.open(bytes, &patch)?;
        }
        for key in &patch.removed {
            // It is not there if it had been freed in play.
            let _ = saved.apply(Command::Despawn(key.clone()));
        }
        let players = self.set_players_aside(&mut saved);
        let links = self.actors.borrow().clone();
        let keys: Vec<_> = links
            .iter()
            .map(|link| self.sim.borrow().actor_key(link.id.get()?).cloned())
            .collect();
        let before = self.sim.replace(saved.into());
        self.queue.borrow_mut().clear();
        self.loads.set(self.loads.get().wrapping_add(1));
        world.clone().bind_mut().adopt(self.sim.borrow().settings());

        for (link, key) in links.iter().zip(keys) {
            let definition = link
                .id
                .get()
                .and_then(|id| Some(self.sim.borrow().actor(id)?.definition().clone()));
            let Some(mut node) = link.node().cloned() else {
                continue;
            };
            let is_same = |saved: &flank::ActorDefinition| {
                link.prefab.borrow().is_none() || saved.prefab == *link.prefab.borrow()
            };
            if let Some(definition) = definition.filter(|saved| is_same(saved)) {
                // Reading a node's tuning again is most of the cost of a load.
                if link
                    .id
                    .get()
                    .and_then(|id| before.actor(id))
                    .is_none_or(|old| *old.definition() != definition)
                {
                    node.bind_mut().adopt(&definition);
                    self.match_nodes(&node, &definition);
                    link.touch();
                }
                continue;
            }
            // The state stays in the simulation, for the node that replaces this one.
            link.id
                .take()
                .iter()
                .for_each(|id| drop(self.links_by_id.borrow_mut().remove(id)));
            key.iter()
                .for_each(|key| self.actor_keys.borrow_mut().release(key));
            link.discard();
        }
        self.follow_spawned();
        let states = self.states_of_absent(&patch);
        self.recreate_actors(world);
        self.note_load(patch, states);
        self.bring_players_back(players);
        self.match_fixtures(world);
        self.flush_level();
        self.plugins().for_each(|plugin| plugin.loaded(self));
        self.show_state();
        Ok(())
    }

    /// Has the nodes show a state that did not follow from the one before.
    pub(super) fn show_state(&self) {
        self.show_props();
        self.draw(0.0);
        let links = self.actors.borrow().clone();
        links.iter().for_each(|link| link.snap(self));
        let is_there = |link: &&Rc<super::ActorLink>| {
            link.id
                .get()
                .is_some_and(|id| self.sim.borrow().actor(id).is_some())
        };
        let actors = links
            .iter()
            .filter(is_there)
            .map(|link| Handle::of(link.node()));
        for node in actors
            .chain([Handle::of(self.existing_world().as_ref())])
            .collect::<Vec<_>>()
        {
            super::signals::emit(node, "state_loaded", || []);
        }
    }

    /// A copy of the simulation in a saved state.
    fn open(&self, bytes: &[u8], patch: &Patch) -> Result<Kernel, LoadError> {
        let mut saved = self.sim.borrow().clone();
        saved.load_with(bytes, &patch.added)?;
        Ok(saved.into())
    }

    /// Refuses the save of another level: one whose placed actors are all strangers here.
    fn check_level(
        &self,
        world: &Gd<FlankWorld>,
        saved: &Kernel,
        patch: &Patch,
    ) -> Result<(), LoadError> {
        let sim = self.sim.borrow();
        let has_scene = |actor: &Actor| {
            actor
                .definition()
                .prefab
                .as_ref()
                .is_some_and(|scene| self.scene(world, scene).is_some())
        };
        let added: FxHashSet<&Key> = patch.added.iter().map(|(key, _)| key).collect();
        let own = || saved.actors().filter(|(_, key, _)| !added.contains(key));
        let is_known = own().any(|(_, key, actor)| sim.actor_id(key).is_some() || has_scene(actor));
        match own().next() {
            Some((_, key, _)) if !is_known && sim.actors().len() > 0 => {
                Err(LoadError::OtherLevel(key.clone()))
            }
            _ => Ok(()),
        }
    }

    fn recreate_actors(self: &Rc<Self>, world: &Gd<FlankWorld>) {
        let missing: Vec<_> = self
            .sim
            .borrow()
            .actors()
            .filter(|(id, ..)| self.link(*id).is_none())
            .map(|(_, key, actor)| (key.clone(), actor.clone()))
            .collect();
        for (key, actor) in missing {
            let scene = actor.definition().prefab.as_ref().ok_or_else(|| {
                "its node is gone, and its scene was not in spawnable_scenes".to_string()
            });
            match scene.and_then(|scene| {
                self.spawn(
                    world,
                    scene,
                    Some(key.clone()),
                    super::pose::upright(actor.position(), actor.figure().yaw),
                    |node| self.match_nodes(node, actor.definition()),
                )
            }) {
                Ok(mut node) if node.is_instance_valid() => {
                    node.bind_mut().adopt(actor.definition());
                    node.bind().link().touch();
                }
                Ok(_) => {}
                Err(problem) => {
                    report::warn(
                        world,
                        format!("the saved actor {key:?} is left out: {problem}"),
                    );
                    self.apply(world, Command::Despawn(key));
                }
            }
        }
    }

    /// Movers, anchors and props belong to the level, so the scene decides which there are.
    pub(super) fn match_fixtures(&self, world: &Gd<FlankWorld>) {
        let sim = &mut *self.sim.borrow_mut();
        let mut movers = self.movers.borrow_mut();
        let mut anchors = self.anchors.borrow_mut();
        let gone_movers = sim
            .movers()
            .filter(|(key, _)| movers.node(key).is_none())
            .map(|(key, _)| Command::SetMover(key.clone(), None));
        let gone_anchors = sim
            .anchors()
            .filter(|(key, _)| anchors.node(key).is_none())
            .map(|(key, _)| Command::SetAnchor(key.clone(), None));
        let mut props = self.props.borrow_mut();
        if let Some((key, _)) = sim
            .props()
            .find(|(key, prop)| prop.health() > 0.0 && props.node(key).is_none())
        {
            report::warn(
                world,
                format!(
                    "the saved prop {key:?} is left out, because its node is gone. Let a broken prop hide instead of freeing it"
                ),
            );
        }
        let gone_props = sim
            .props()
            .filter(|(key, _)| props.node(key).is_none())
            .map(|(key, _)| Command::SetProp(key.clone(), None));
        let mut fixtures = self.fixtures.borrow_mut();
        let gone_fixtures = sim
            .fixtures()
            .filter(|(key, _)| fixtures.node(key).is_none())
            .map(|(key, _)| Command::SetFixture(key.clone(), None));
        for command in gone_movers
            .chain(gone_fixtures)
            .chain(gone_anchors)
            .chain(gone_props)
            .collect::<Vec<_>>()
        {
            // Each is there, so this cannot fail.
            let _ = sim.apply(command);
        }
        movers.touch_all();
        anchors.touch_all();
        props.touch_all();
        fixtures.touch_all();
        self.retune();
    }
}
