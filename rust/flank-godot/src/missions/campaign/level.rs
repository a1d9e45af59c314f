//! Loads a mission's scene on another thread, and readies its instance for a campaign.

use std::rc::Rc;

use flank::missions::{Briefing, Directive, Progress, member_name};
use flank::{Key, Name};
use godot::classes::node::ProcessMode;
use godot::classes::object::ConnectFlags;
use godot::classes::resource_loader::ThreadLoadStatus;
use godot::classes::{DisplayServer, ResourceLoader};
use godot::global::Error;
use godot::prelude::*;

use crate::bridge::online::{HOST, key_of};
use crate::bridge::{Bridge, tree};
use crate::combat_ai::FlankCombatant;
use crate::events::Handle;
use crate::input::FlankPlayerInput;
use crate::missions::operation::FlankOperation;
use crate::nodes::assembly::components;
use crate::nodes::{FlankActor, FlankNetwork, FlankWorld, NetworkTuning};
use crate::report::Report;
use crate::resources::{FlankWeaponDefinition, known};

/// A scene that is being loaded.
struct Request {
    path: GString,
    /// Whether Godot's threads have it. They keep each that was asked for until it is taken.
    is_pending: bool,
}

impl Request {
    fn new(path: &GString) -> Self {
        // The renderer of a game with no window breaks when two threads make meshes at once.
        let has_window = DisplayServer::singleton().get_name() != "headless";
        let is_pending =
            has_window && ResourceLoader::singleton().load_threaded_request(path) == Error::OK;
        Self {
            path: path.clone(),
            is_pending,
        }
    }

    /// The scene once it is there, or else the share of it that is.
    fn poll(&mut self) -> Result<Option<Gd<PackedScene>>, f32> {
        let (mut loader, share) = (ResourceLoader::singleton(), VarArray::new());
        let path = self.path.clone();
        if !self.is_pending {
            return Ok(try_load(&path).ok());
        }
        if loader
            .load_threaded_get_status_ex(&path)
            .progress(&share)
            .done()
            == ThreadLoadStatus::IN_PROGRESS
        {
            return Err(share.front().and_then(|it| it.try_to().ok()).unwrap_or(0.0));
        }
        self.is_pending = false;
        Ok(loader
            .load_threaded_get(&path)
            .and_then(|it| it.try_cast().ok()))
    }
}

impl Drop for Request {
    fn drop(&mut self) {
        if self.is_pending {
            ResourceLoader::singleton().load_threaded_get(&self.path);
        }
    }
}

/// Loads a mission's scene. A weapon that the party brings has its models in the scene where it was found, so it loads earlier scenes until it knows each.
pub struct Loader {
    path: GString,
    request: Option<Request>,
    scene: Option<Gd<PackedScene>>,
    earlier: Vec<GString>,
    weapons: Vec<Name>,
    pub share: f32,
}

impl Loader {
    pub fn new(path: GString, earlier: Vec<GString>, progress: &Progress) -> Self {
        let belongings = progress
            .party
            .values()
            .filter_map(|it| it.belongings.as_ref());
        let weapons = belongings.flat_map(|it| it.weapon_ids()).cloned().collect();
        Self {
            request: Some(Request::new(&path)),
            path,
            scene: None,
            earlier,
            weapons,
            share: 0.0,
        }
    }

    /// The scene, once all is there. It adds each weapon that it comes across to those that are kept.
    pub fn poll(
        &mut self,
        kept: &mut Vec<Gd<FlankWeaponDefinition>>,
    ) -> Result<Option<Gd<PackedScene>>, String> {
        match self.request.as_mut().map(Request::poll) {
            None => return Ok(self.scene.clone()),
            Some(Err(share)) => self.share = self.share.max(share),
            Some(Ok(scene)) => {
                *kept = known::all();
                self.scene = self.scene.take().or(scene);
                let is_missing = self
                    .weapons
                    .iter()
                    .any(|id| FlankWeaponDefinition::named(id).is_none());
                self.request = self
                    .earlier
                    .pop()
                    .filter(|_| is_missing)
                    .map(|path| Request::new(&path));
                self.scene.as_ref().ok_or_else(|| {
                    format!("the scene {:?} cannot be loaded", self.path.to_string())
                })?;
            }
        }
        Ok(None)
    }
}

/// The level's first node of a class. One is added if it has none.
fn ensure<T: Inherits<Node>>(root: &Gd<Node>, name: &str, make: impl FnOnce() -> Gd<T>) -> Gd<T> {
    tree::find_all(root).into_iter().next().unwrap_or_else(|| {
        let mut made = make();
        made.upcast_mut::<Node>().set_name(name);
        root.clone().add_child(&made.clone().upcast::<Node>());
        made
    })
}

fn name_of(actor: &Gd<FlankActor>) -> Key {
    let own = actor.get("key_override").to_string();
    member_name(
        &if own.is_empty() {
            actor.get_name().to_string()
        } else {
            own
        }
        .into(),
    )
}

/// A mission's level.
#[derive(Clone)]
pub struct Level {
    pub root: Handle,
    pub world: Handle,
    pub operation: Handle,
    pub network: Handle,
    /// The name that the host's actor has in it.
    pub lead: Key,
}

impl Level {
    /// An instance that is not in the tree yet. It has a world, an operation and a network, and no companion who is lost.
    pub fn new(
        scene: &Gd<PackedScene>,
        progress: &Progress,
        tuning: &NetworkTuning,
    ) -> Option<Self> {
        let mut root = scene.instantiate()?;
        root.set_name("Level");
        if root.get_process_mode() == ProcessMode::INHERIT {
            root.set_process_mode(ProcessMode::PAUSABLE);
        }
        let operation = ensure(&root, "Operation", FlankOperation::new_alloc);
        for actor in tree::find_all::<FlankActor>(&root).into_iter().rev() {
            let is_lost = progress
                .party
                .get(&name_of(&actor))
                .is_some_and(|it| it.is_lost);
            let is_ours = actor.get("team") == operation.get("team");
            if is_lost && is_ours && !components::<FlankCombatant>(&actor).is_empty() {
                actor.free();
            }
        }
        let mut network = ensure(&root, "Network", || {
            let mut network = FlankNetwork::new_alloc();
            network.bind_mut().rules = tuning.clone();
            network
        });
        network.bind_mut().rules.has_external_connection = true;
        let mut actors = tree::find_all::<FlankActor>(&root).into_iter();
        let placed = actors.find(|actor| !components::<FlankPlayerInput>(actor).is_empty());
        Some(Self {
            world: Handle::of(Some(&ensure(&root, "World", FlankWorld::new_alloc))),
            operation: Handle::of(Some(&operation)),
            network: Handle::of(Some(&network)),
            lead: placed.map_or_else(|| key_of(HOST), |actor| name_of(&actor)),
            root: Handle::of(Some(&root)),
        })
    }

    /// Has the mission briefed as soon as it has a simulation, which is before any script's `_ready`.
    pub fn brief(&self, briefing: Briefing) -> Option<()> {
        let level = self.clone();
        let brief = Callable::from_fn("brief_mission", move |_| {
            if let Some((bridge, world)) = level.bridge().zip(level.world.get::<Node>()) {
                let command = Directive::Brief(Box::new(briefing.clone())).into();
                bridge.sim.borrow_mut().apply(command).or_report(&world);
            }
        });
        self.world
            .get::<Node>()?
            .connect_flags("tree_entered", &brief, ConnectFlags::ONE_SHOT);
        Some(())
    }

    pub fn bridge(&self) -> Option<Rc<Bridge>> {
        Bridge::of(&self.world.get::<Node>().filter(|it| it.is_inside_tree())?)
    }

    pub fn remove(self) -> Option<()> {
        let mut root = self.root.get::<Node>()?;
        root.queue_free();
        root.get_parent()?.remove_child(&root);
        Some(())
    }
}
