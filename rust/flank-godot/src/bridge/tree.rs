//! Finding nodes in the scene tree, and naming them the same way in every run.

use flank::Key;
use godot::classes::Viewport;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use crate::convert::ToSim;

/// A node, then its parent, and so on.
pub fn lineage(node: &Gd<Node>) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(Some(node.clone()), |node| node.get_parent())
}

/// The nearest ancestor of a class.
pub fn above<T: Inherits<Node>>(node: &Gd<Node>) -> Option<Gd<T>> {
    lineage(node).skip(1).find_map(|node| node.try_cast().ok())
}

/// Whether a node, or one above it, is queued for deletion.
pub fn is_doomed(node: &Gd<Node>) -> bool {
    lineage(node).any(|node| node.is_queued_for_deletion())
}

/// The root of the scene that a node is in: its last ancestor below a viewport.
pub fn scene_root(node: &Gd<Node>) -> Gd<Node> {
    lineage(node)
        .take_while(|node| node.clone().try_cast::<Viewport>().is_err())
        .last()
        .unwrap_or_else(|| node.clone())
}

/// Visits a node and, while `visit` says so, those under it.
pub fn walk(node: &Gd<Node>, visit: &mut impl FnMut(&Gd<Node>) -> bool) {
    if visit(node) {
        node.get_children_ex()
            .include_internal(true)
            .done()
            .iter_shared()
            .for_each(|child| walk(&child, visit));
    }
}

/// The id of the `World3D` that a node is in.
pub fn world_of(node: &Gd<impl Inherits<Node>>) -> Option<InstanceId> {
    let node = node.upcast_ref::<Node>();
    Some(
        node.is_inside_tree()
            .then(|| node.get_viewport())??
            .find_world_3d()?
            .instance_id(),
    )
}

/// Where a node is: in the world, or outside the tree in its parent.
pub fn placement(node: &Gd<Node3D>) -> Transform3D {
    if node.is_inside_tree() {
        node.get_global_transform()
    } else {
        node.get_transform()
    }
}

/// A node's transform in the space of an ancestor. It is exact, wherever that ancestor is.
pub fn relative(node: &Gd<Node3D>, ancestor: InstanceId) -> Transform3D {
    let chain = std::iter::successors(Some(node.clone()), |node| {
        node.get_parent()?.try_cast().ok()
    });
    chain
        .take_while(|node| node.instance_id() != ancestor)
        .fold(Transform3D::IDENTITY, |inner, node| {
            node.get_transform() * inner
        })
}

/// Equality under which NaN equals itself, so that a broken transform is reported once.
#[inline]
pub fn same_bits(a: Transform3D, b: Transform3D) -> bool {
    a == b || a.sim().to_cols_array().map(f32::to_bits) == b.sim().to_cols_array().map(f32::to_bits)
}

/// A node's name, less the number that Godot gives an unnamed node, which differs between runs.
pub fn steady_name(name: &str) -> &str {
    name.strip_prefix('@')
        .and_then(|rest| rest.rfind('@'))
        .map_or(name, |at| &name[..at + 1])
}

/// `name`, or if that is taken `name#2`, `name#3` and so on.
pub fn first_free(name: &str, from: usize, is_taken: impl Fn(&str) -> bool) -> (String, usize) {
    let numbered = |number| {
        (
            if number == 1 {
                name.into()
            } else {
                format!("{name}#{number}")
            },
            number,
        )
    };
    (from..)
        .map(numbered)
        .find(|(name, _)| !is_taken(name))
        .unwrap_or_default()
}

/// The keys of one kind of entity.
#[derive(Default)]
pub struct Keys {
    nodes: rustc_hash::FxHashMap<Key, InstanceId>,
    /// The latest path that was numbered, and its number. A run of unnamed siblings goes on from there.
    latest: (String, usize),
}

impl Keys {
    /// Gives a node its key: `wanted`, or else its path from the level's root.
    pub fn claim(
        &mut self,
        node: &Gd<Node3D>,
        level_root: Option<&Gd<Node>>,
        wanted: Option<Key>,
    ) -> Key {
        self.claim_path(node, level_root, wanted.map(|key| key.to_string()))
    }

    /// The same, for a caller who may know the path already.
    pub fn claim_path(
        &mut self,
        node: &Gd<Node3D>,
        level_root: Option<&Gd<Node>>,
        known: Option<String>,
    ) -> Key {
        let path = known.unwrap_or_else(|| path(&node.clone().upcast(), level_root));
        let from = if self.latest.0 == path {
            self.latest.1
        } else {
            1
        };
        let (key, number) = first_free(&path, from, |key| self.nodes.contains_key(&key.into()));
        self.latest = (path, number);
        let key = Key::from(key);
        self.nodes.insert(key.clone(), node.instance_id_unchecked());
        key
    }

    /// The nodes that hold the first and the latest key of the kind that a node would claim.
    pub fn rivals(
        &self,
        node: &Gd<Node>,
        level_root: Option<&Gd<Node>>,
        wanted: Option<Key>,
    ) -> impl Iterator<Item = Gd<Node>> {
        let path = wanted.map_or_else(|| path(node, level_root), |key| key.to_string());
        let latest = (self.latest.0 == path).then(|| format!("{path}#{}", self.latest.1));
        let keys = [Some(path), latest].into_iter().flatten();
        keys.filter_map(|key| self.node(&key.into()))
    }

    /// Gives a node a key that is free.
    pub fn assign(&mut self, key: Key, node: InstanceId) {
        self.nodes.insert(key, node);
    }

    pub fn release(&mut self, key: &Key) {
        self.nodes.remove(key);
        // Only a freed number of the latest path lets that path's numbering go back.
        let (path, next) = &mut self.latest;
        match key
            .as_str()
            .strip_prefix(path.as_str())
            .map(|rest| (rest, rest.strip_prefix('#').map(str::parse)))
        {
            Some(("", _)) => *next = 1,
            Some((_, Some(Ok(number)))) => *next = (*next).min(number).max(1),
            _ => {}
        }
    }

    pub fn release_node(&mut self, node: InstanceId) {
        self.nodes.retain(|_, other| *other != node);
        self.latest = Default::default();
    }

    pub fn node<T: GodotClass>(&self, key: &Key) -> Option<Gd<T>> {
        Gd::try_from_instance_id(*self.nodes.get(key)?).ok()
    }
}

/// Each node of a class at or under a root.
pub fn find_all<T: Inherits<Node>>(root: &Gd<Node>) -> Vec<Gd<T>> {
    let mut found = Vec::new();
    walk(root, &mut |node| {
        found.extend(node.clone().try_cast().ok());
        true
    });
    found
}

/// The key that a node gets, unless that is taken or it asks for another.
pub fn path(node: &Gd<Node>, level_root: Option<&Gd<Node>>) -> String {
    let root = level_root
        .filter(|root| root.is_ancestor_of(node))
        .cloned()
        .unwrap_or_else(|| scene_root(node));
    let mut names: Vec<String> = lineage(node)
        .take_while(|above| *above != root)
        .map(|node| steady_name(&node.get_name().to_string()).into())
        .collect();
    names.reverse();
    if names.is_empty() {
        ".".into()
    } else {
        names.join("/")
    }
}

/// Has Godot notify a node whenever it moves. [`is_move`] tells those notifications.
pub fn notify_of_moves(node: &mut Node3D) {
    // Godot reports a move of the node itself at once, and one of a node above it between frames.
    node.set_notify_local_transform(true);
    node.set_notify_transform(true);
}

/// A node in a thread group can be moved on another thread. The main one hears of that between frames.
pub fn is_move(what: Node3DNotification) -> bool {
    let moves = [
        Node3DNotification::LOCAL_TRANSFORM_CHANGED,
        Node3DNotification::TRANSFORM_CHANGED,
    ];
    moves.contains(&what) && godot::init::is_main_thread()
}
