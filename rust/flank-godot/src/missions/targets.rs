//! The keys of the nodes that an objective or a trigger points at.
//!
//! Actors and props get their keys after the fixtures have been built, so those who name them are built once more if need be.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use flank::Key;
use godot::prelude::*;

use super::plugin::MissionsPlugin;
use crate::bridge::{ActorLink, Bridge, FixtureKeys, tree};
use crate::events::Handle;
use crate::nodes::fixture::{FixtureLink, children};
use crate::nodes::{FlankActor, FlankMover, FlankProp};

/// The key that each of a node's paths has led to. It outlasts the target, so that the simulation can say which one is gone.
#[derive(Clone, Default)]
pub struct Targets(Rc<RefCell<BTreeMap<String, Key>>>);

/// A path whose node has no key yet.
pub struct Unresolved {
    fixture: Handle,
    from: Handle,
    path: NodePath,
    targets: Targets,
}

impl Targets {
    /// `path` leads from the node `from`, and is part of the tuning of `fixture`. It is `None` for an empty path.
    pub fn key(
        &self,
        (fixture, link): (&Gd<Node3D>, &FixtureLink),
        from: &Gd<Node3D>,
        path: &NodePath,
        keys: FixtureKeys,
    ) -> Option<Key> {
        let bridge = link.bridge().filter(|_| !path.is_empty())?;
        let node = from.try_get_node_as::<Node3D>(path);
        let mut known = self.0.borrow_mut();
        if let Some(key) = node.as_ref().and_then(keys) {
            known.insert(path.to_string(), key);
        }
        known.get(&path.to_string()).cloned().or_else(|| {
            let unresolved = Unresolved {
                fixture: Handle::of(Some(fixture)),
                from: Handle::of(Some(from)),
                path: path.clone(),
                targets: self.clone(),
            };
            let mut all = bridge.plugin::<MissionsPlugin>().unresolved.borrow_mut();
            all.insert((from.instance_id(), path.to_string()), unresolved);
            let likely = node.map_or_else(
                || path.to_string(),
                |node| tree::path(&node.upcast(), bridge.level_root().as_ref()),
            );
            Some(likely.into())
        })
    }
}

fn key_of(bridge: &Bridge, node: Gd<Node>) -> Option<Key> {
    let of_actor =
        || crate::lookup::find::<ActorLink>(&node.clone().try_cast::<FlankActor>().ok()?)?.key();
    let of_prop = || {
        let of_body = || children::<FlankProp>(&node.clone().try_cast().ok()?).next();
        bridge
            .props
            .borrow()
            .key(&node.clone().try_cast().ok().or_else(of_body)?)
    };
    let of_mover = || {
        bridge
            .movers
            .borrow()
            .key(&node.clone().try_cast::<FlankMover>().ok()?)
    };
    of_actor()
        .or_else(of_prop)
        .or_else(of_mover)
        .or_else(|| bridge.fixtures.borrow().key(&node.clone().try_cast().ok()?))
}

/// Gives the simulation the keys that have become known.
pub fn resolve(bridge: &Bridge) {
    let mut has_found = false;
    bridge
        .plugin::<MissionsPlugin>()
        .unresolved
        .borrow_mut()
        .retain(|(_, text), it| {
            let Some((fixture, from)) = it
                .fixture
                .get::<Node3D>()
                .zip(it.from.get::<Node3D>())
                .filter(|(_, from)| from.is_inside_tree())
            else {
                return false;
            };
            let Some(key) = from
                .try_get_node_as(&it.path)
                .and_then(|node| key_of(bridge, node))
            else {
                return true;
            };
            it.targets.0.borrow_mut().insert(text.clone(), key);
            bridge.fixtures.borrow_mut().touch(&fixture);
            has_found = true;
            false
        });
    if has_found {
        let root = bridge.level_root();
        bridge.fixtures.borrow_mut().take_in(
            &mut bridge.sim.borrow_mut(),
            root.as_ref(),
            &bridge.movers.borrow(),
        );
    }
}

/// The editor's warning of a path that leads nowhere.
pub fn broken(from: &Gd<Node3D>, property: &str, path: &NodePath) -> Option<String> {
    (!path.is_empty() && !from.has_node(path))
        .then(|| format!("Set its {property} again: nothing is at {path}."))
}
