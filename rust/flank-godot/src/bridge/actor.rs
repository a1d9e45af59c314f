//! Ties an actor's nodes to the actor in a simulation.

use flank::Respawner;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};

use flank::{Actor, ActorId, Change, Checked, Command, Kernel, Key, Name};
use godot::classes::{PhysicsBody3D, StaticBody3D};
use godot::prelude::*;

use super::pose::Placement;
use super::{Bridge, SimulatedActor, tree};
use crate::convert::split;
use crate::events::Handle;
use crate::nodes::component_table::ComponentNodes;
use crate::nodes::{FlankActor, FlankWeapon};
use crate::report::{self, Report};

thread_local!(static JOINED: Cell<u64> = const { Cell::new(0) });

/// The component nodes that an actor's tuning was last read from.
#[derive(Clone, Default)]
pub struct Components {
    pub motor: Handle,
    pub aim: Handle,
    pub cover: Handle,
    pub nodes: ComponentNodes,
    pub weapons: Vec<(Name, Handle)>,
    /// Those that were taken away stay, so that their last hooks still run.
    pub abilities: Vec<(Name, Gd<crate::resources::FlankAbility>)>,
    pub rig: Option<Checked<flank::HitboxRig>>,
    /// The layers of its physics proxy.
    pub layers: u32,
    /// Whether it has a `FlankPlayerInput`.
    pub has_input: bool,
    /// The variables of its script that a server copies.
    pub replicated: Vec<Name>,
}

impl Components {
    fn has_weapons_of(&self, other: &Self) -> bool {
        let others = other.weapons.iter().map(|(name, _)| name);
        self.weapons.iter().map(|(name, _)| name).eq(others)
    }

    /// The node of a weapon, or an empty handle.
    pub fn weapon(&self, name: &Name) -> Handle {
        self.weapons
            .iter()
            .find(|(other, _)| other == name)
            .map(|(_, node)| *node)
            .unwrap_or_default()
    }
}

/// The state of a `FlankActor` node that the bridge reaches without binding the node.
#[derive(Default)]
pub struct ActorLink {
    node: OnceCell<Gd<FlankActor>>,
    bridge: RefCell<Option<Rc<Bridge>>>,
    pub id: Cell<Option<ActorId>>,
    /// The actor as it left its last bridge, so that reparenting loses nothing.
    carried: RefCell<Option<Actor>>,
    /// The key that it had in the bridge that it left, where it keeps it when it is only reparented.
    former: RefCell<Option<(Weak<Bridge>, Key)>>,
    /// The key that a spawn or a load gave it.
    pub(super) given_key: RefCell<Option<Key>>,
    pub prefab: RefCell<Option<Name>>,
    is_stale: Cell<bool>,
    /// Goes up with each actor that joins any bridge.
    pub(super) joined: Cell<u64>,
    pub is_being_rearmed: Cell<bool>,
    /// Whether a script has given it a weapon in play, or taken one. A load then brings back those of the save.
    pub is_rearmed_by_script: Cell<bool>,
    /// The tuning that a match or a replay last gave its nodes.
    pub worn: RefCell<Option<Checked<flank::ActorDefinition>>>,
    /// The node's lists, which a script can change in place, and their hashes as they were last read.
    lists: RefCell<Vec<(AnyArray, u32)>>,
    pub components: RefCell<Components>,
    pub(super) placement: RefCell<Placement>,
    pub host: Cell<Handle>,
    /// The `FlankCamera` that decides where it looks, if any.
    pub camera: Cell<Handle>,
    /// Whether its node was hidden along with its body.
    pub is_hidden: Cell<bool>,
    /// The peer whose player it is, if it is any player's.
    pub(super) controller: Cell<Option<u32>>,
    /// A copy of its node's `controller_peer`, and whether that was this machine's in the last frame.
    pub(super) peer: Cell<u32>,
    pub(super) is_local: Cell<Option<bool>>,
    /// This machine's peer, as its node's multiplayer last gave it.
    pub(super) local_peer: Cell<Option<i64>>,
    /// Whether its `FlankPlayerInput` has let go of the controls, because they are another machine's.
    pub is_input_idle: Cell<bool>,
    /// The peer that a match last gave its node.
    pub(super) followed_peer: Cell<Option<u32>>,
    /// On a client, how much of it the node shows.
    pub(super) presence: Cell<Option<flank::Presence>>,
    /// The tick, the action and the reason of its latest refusals.
    pub(super) refusals: RefCell<std::collections::VecDeque<(u64, Name, Name)>>,
}

impl ActorLink {
    pub fn attach(&self, node: impl FnOnce() -> Gd<FlankActor>) {
        self.node.get_or_init(node);
    }

    pub fn node(&self) -> Option<&Gd<FlankActor>> {
        self.node.get().filter(|node| node.is_instance_valid())
    }

    /// Whether it is in the tree of a running game.
    pub fn is_playing(&self) -> bool {
        self.bridge
            .borrow()
            .as_ref()
            .is_some_and(|bridge| bridge.space.is_some())
    }

    /// Its key, if it has been taken in. This takes nothing in.
    pub fn key(&self) -> Option<Key> {
        let bridge = self.bridge.borrow().clone()?;
        bridge
            .sim
            .try_borrow()
            .ok()?
            .actor_key(self.id.get()?)
            .cloned()
    }

    /// Shows or hides its node, with the body that it lives under.
    pub fn set_visible(&self, is_visible: bool) {
        let host = self.host.get().get::<Node3D>();
        if let Some(mut node) = host.or_else(|| Some(self.node()?.clone().upcast())) {
            node.set_visible(is_visible);
        }
    }

    /// Has its tuning read again before it is next used.
    pub fn touch(self: &Rc<Self>) {
        let was_stale = self.is_stale.replace(true);
        if let Some(bridge) = &*self.bridge.borrow() {
            bridge.touch();
            if !was_stale {
                bridge.stale_actors.borrow_mut().push(self.clone());
            }
        }
    }

    pub(super) fn bridge(&self) -> Option<Rc<Bridge>> {
        self.bridge.borrow().clone()
    }

    pub(super) fn is_in(&self, bridge: &Rc<Bridge>) -> bool {
        let own = self.bridge.borrow();
        own.as_ref().is_some_and(|own| Rc::ptr_eq(own, bridge))
    }

    /// Whether the key that it would get is held by a node that is about to be freed.
    pub(super) fn wants_key_of_doomed(&self, bridge: &Bridge, root: Option<&Gd<Node>>) -> bool {
        self.node().is_some_and(|node| {
            let keys = bridge.actor_keys.borrow();
            let spatial = node.clone().upcast();
            let mut rivals = keys.rivals(&spatial, root, self.wanted_key(node));
            rivals.any(|rival| tree::is_doomed(&rival))
        })
    }

    fn wanted_key(&self, node: &Gd<FlankActor>) -> Option<Key> {
        let given = self.given_key.borrow().clone();
        given.or_else(|| node.bind().wanted_key())
    }

    pub fn join(self: &Rc<Self>, bridge: Rc<Bridge>) {
        self.leave();
        bridge.end_screening();
        bridge.actors.borrow_mut().push(self.clone());
        bridge.has_joiners.set(true);
        self.joined.set(JOINED.replace(JOINED.get() + 1));
        self.bridge.replace(Some(bridge));
        self.is_stale.set(false);
        self.touch();
    }

    pub fn leave(&self) {
        let Some(bridge) = self.bridge.take() else {
            return;
        };
        bridge.end_screening();
        for list in [&bridge.actors, &bridge.stale_actors] {
            // A tree is freed from its last child to its first.
            let mut list = list.borrow_mut();
            if let Some(at) = list.iter().rposition(|other| std::ptr::eq(&**other, self)) {
                list.remove(at);
            }
        }
        self.placement.take();
        self.is_local.take();
        self.local_peer.take();
        self.set_host(&bridge, None);
        let Some(id) = self.id.take() else {
            return;
        };
        bridge.has_leavers.set(true);
        let sim = &mut bridge.sim.borrow_mut();
        self.carried.replace(sim.actor(id).cloned());
        if let Some(key) = sim.actor_key(id).cloned() {
            bridge.actor_keys.borrow_mut().release(&key);
            if bridge.space.is_some() {
                self.former
                    .replace(Some((Rc::downgrade(&bridge), key.clone())));
            }
            // It is there, so this cannot fail.
            let _ = sim.apply(Command::Despawn(key));
        }
    }

    /// Its place in a simulation. Outside a running game's tree that is one of its own.
    pub fn simulated(self: &Rc<Self>) -> Option<SimulatedActor> {
        self.check_lists();
        self.simulated_without_lists()
    }

    /// The same, for what its lists of attributes and abilities have no bearing on. Comparing those takes calls into Godot.
    #[inline]
    pub fn simulated_without_lists(self: &Rc<Self>) -> Option<SimulatedActor> {
        if self.bridge.borrow().is_none() {
            self.join(Rc::default());
        }
        let bridge = self.bridge()?;
        bridge.flush();
        self.gather(&bridge);
        Some(SimulatedActor {
            link: self.clone(),
            bridge,
            id: self.id.get()?,
        })
    }

    /// `abilities.append(...)` calls no setter.
    pub(super) fn check_lists(self: &Rc<Self>) {
        if self
            .lists
            .borrow()
            .iter()
            .any(|(list, hash)| list.hash_u32() != *hash)
        {
            self.touch();
        }
    }

    /// Spawns or retunes the actor, if its nodes have changed.
    pub(super) fn take_in(
        self: &Rc<Self>,
        bridge: &Rc<Bridge>,
        level_root: Option<&Gd<Node>>,
        everything: bool,
    ) {
        if self.is_being_rearmed.get() {
            if self.is_stale.get() {
                bridge.stale_actors.borrow_mut().push(self.clone());
            }
            return;
        }
        let Some(node) = (self.is_stale.take() || everything)
            .then(|| self.node())
            .flatten()
        else {
            return;
        };
        let (mut definition, components, problems) =
            node.bind().assemble(&self.components.borrow());
        if !crate::in_editor() {
            problems
                .iter()
                .for_each(|problem| report::error(node, problem));
        }
        definition.prefab = self
            .prefab
            .borrow()
            .clone()
            .or_else(|| bridge.prefab_of(node));
        if !definition.has::<Respawner>() {
            definition.set::<Respawner>(bridge.player_respawner(node));
        }
        let is_in_play = self.id.get().is_some() && bridge.roster.borrow().is_some();
        if is_in_play && !self.components.borrow().has_weapons_of(&components) {
            self.is_rearmed_by_script.set(true);
        }
        definition.is_rearmed |= self.is_rearmed_by_script.get();
        let has_motor = definition.motor.is_some();
        if let Some((name, rig)) = definition
            .rig
            .clone()
            .zip(components.rig.clone())
            .filter(|(name, _)| !bridge.sim.borrow().has_rig(name))
        {
            bridge.apply(node, Command::SetRig(name, Some(rig)));
        }
        let is_player = components.has_input || definition.prefab == Some(super::online::PLAYER);
        self.followed_peer.set(Some(node.bind().peer));
        self.controller
            .set(Some(node.bind().peer).filter(|peer| *peer > 1 || (*peer == 1 && is_player)));
        if self.components.borrow().weapons != components.weapons {
            bridge
                .rearmed
                .borrow_mut()
                .push_back(Handle::of(Some(node)));
        }
        let earlier = self.components.replace(components);
        self.lists.replace(
            node.bind()
                .lists()
                .into_iter()
                .map(|list| (list.clone(), list.hash_u32()))
                .collect(),
        );
        // With tuning that is wrong as a whole it keeps what it had, or stands there as a plain actor.
        let definition = Checked::new(definition).or_report(node);
        match (self.id.get(), definition) {
            (None, definition) => self.spawn(bridge, level_root, definition.unwrap_or_default()),
            (Some(id), Some(definition)) => retune(&mut bridge.sim.borrow_mut(), id, definition),
            (Some(_), None) => {}
        }
        self.load_new_weapons(&mut bridge.sim.borrow_mut(), &earlier);
        // An animator that still follows its bones poses them again in the next frame.
        self.id
            .get()
            .and_then(|id| bridge.simulated_at(id))
            .inspect(|simulated| drop(simulated.change(Change::PoseHitboxes(Vec::new()))));
        self.set_host(bridge, host_of(node, has_motor));
        self.reset_placement(bridge);
    }

    fn spawn(
        self: &Rc<Self>,
        bridge: &Bridge,
        level_root: Option<&Gd<Node>>,
        definition: Checked<flank::ActorDefinition>,
    ) {
        let Some(node) = self.node() else { return };
        let spatial = node.clone().upcast::<Node3D>();
        let sim = &mut *bridge.sim.borrow_mut();
        let wanted = self.wanted_key(node);
        let former = self
            .former
            .borrow()
            .clone()
            .filter(|(left, _)| std::ptr::eq(left.as_ptr(), bridge))
            .map(|(_, key)| key);
        let key =
            bridge
                .actor_keys
                .borrow_mut()
                .claim(&spatial, level_root, wanted.clone().or(former));
        if let Some(wanted) = wanted.filter(|wanted| *wanted != key) {
            report::warn(
                node,
                format!("another actor has the key {wanted:?}, so this one gets {key:?}"),
            );
        }
        let pose = Some(split(tree::placement(&spatial)).0)
            .filter(|pose| pose.validate().or_report(node).is_some());
        // After a load the actor is there already, and waits for this node.
        let is_loaded = sim.actor_id(&key).is_some();
        if !is_loaded
            && sim
                .apply(Command::Spawn(
                    key.clone(),
                    definition.clone(),
                    pose.unwrap_or_default(),
                ))
                .or_report(node)
                .is_none()
        {
            return bridge.actor_keys.borrow_mut().release(&key);
        }
        let Some(id) = sim.actor_id(&key) else { return };
        self.id.set(Some(id));
        bridge.links_by_id.borrow_mut().insert(id, self.clone());
        match self.carried.take() {
            Some(carried) if sim.is_client() => sim
                .intent_mut(id)
                .into_iter()
                .for_each(|intent| *intent = *carried.intent()),
            Some(carried) if !is_loaded && !carried.is_replica() => {
                _ = sim.restore_actor(id, &carried)
            }
            _ => {}
        }
        retune(sim, id, definition);
        self.placement.borrow_mut().is_loaded = is_loaded;
    }

    fn set_host(&self, bridge: &Bridge, host: Option<Gd<PhysicsBody3D>>) {
        let old = self.host.replace(Handle::of(host.as_ref()));
        if old == self.host.get() {
            return;
        }
        let mut hosts = bridge.hosts.borrow_mut();
        hosts
            .iter()
            .position(|id| Some(*id) == old.id())
            .map(|place| hosts.remove(place));
        hosts.extend(self.host.get().id());
        old.get()
            .into_iter()
            .chain(host)
            .for_each(|body: Gd<PhysicsBody3D>| bridge.mirror.borrow().refresh(&body.upcast()));
    }

    /// The rounds in a weapon node's magazine, with nothing taken in first.
    pub fn ammo_of(&self, weapon: Handle) -> Option<u32> {
        let name = self
            .components
            .borrow()
            .weapons
            .iter()
            .find(|(_, node)| *node == weapon)?
            .0
            .clone();
        let bridge = self.bridge()?;
        bridge.ammo(self.id.get()?, &name)
    }

    /// Gives each weapon node that is new to the actor the rounds that it came with, or a full magazine.
    fn load_new_weapons(&self, sim: &mut Kernel, earlier: &Components) {
        for (name, node) in self
            .components
            .borrow()
            .weapons
            .iter()
            .filter(|weapon| !earlier.weapons.contains(weapon))
        {
            let rounds = node
                .get::<FlankWeapon>()
                .and_then(|weapon| weapon.bind().carried_rounds());
            let replaces = earlier.weapons.iter().any(|(other, _)| other == name);
            if let Some((key, rounds)) = self
                .id
                .get()
                .and_then(|id| sim.actor_key(id))
                .zip(rounds.or(replaces.then_some(u32::MAX)))
            {
                // The weapon is missing only if the actor's tuning was refused, which was reported.
                let _ = sim.apply(Command::Actor(
                    key.clone(),
                    Change::SetAmmo(name.clone(), rounds),
                ));
            }
        }
    }
}

fn retune(sim: &mut Kernel, id: ActorId, definition: Checked<flank::ActorDefinition>) {
    let is_new = sim
        .actor(id)
        .is_some_and(|actor| *actor.definition() != definition);
    if let Some(key) = sim.actor_key(id).filter(|_| is_new) {
        // Tuning that is checked always fits.
        let _ = sim.apply(Command::Actor(key.clone(), Change::Retune(definition)));
    }
}

/// The body that an actor without a motor lives under. A static one is level: a floor or a platform.
fn host_of(node: &Gd<FlankActor>, has_motor: bool) -> Option<Gd<PhysicsBody3D>> {
    tree::above::<PhysicsBody3D>(&node.clone().upcast())
        .filter(|body| !has_motor && body.clone().try_cast::<StaticBody3D>().is_err())
}
