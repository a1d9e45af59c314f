//! Hears of nodes that come and go, of shapes and terrain that change, and of bodies that wake.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use godot::classes::{
    CollisionObject3D, CollisionPolygon3D, CollisionShape3D, CsgShape3D, GridMap, SoftBody3D,
    Viewport, VisualInstance3D,
};
use godot::prelude::*;

use super::{links, terrain};
use crate::bridge::tree::lineage;

/// What has happened since the mirror last looked.
#[derive(Default)]
pub struct Inbox {
    /// Nodes that came or changed, and with `false` those that went. Godot says that a node
    /// goes while it is still in the tree, so the tree cannot be asked.
    pub nodes: Vec<(InstanceId, bool)>,
    /// Rigid bodies that fell asleep or woke.
    pub stirred: Vec<InstanceId>,
    /// Every viewport of the tree.
    pub viewports: Vec<InstanceId>,
    /// Terrain that was edited: within a box, or anywhere.
    pub terrains: Vec<(InstanceId, Option<Aabb>)>,
}

fn is<T: Inherits<Node>>(node: &Gd<Node>) -> bool {
    node.clone().try_cast::<T>().is_ok()
}

impl Inbox {
    fn is_empty(&self) -> bool {
        self.nodes.is_empty() && self.terrains.is_empty()
    }

    /// Notes a node, if it bears on the level. This runs for every node of the game, so the commonest are dismissed first.
    pub fn note(&mut self, node: &Gd<Node>, is_there: bool) {
        if !is::<Node3D>(node) {
            if is::<Viewport>(node) {
                let id = node.instance_id_unchecked();
                self.viewports.retain(|other| *other != id);
                self.viewports.extend(is_there.then_some(id));
            }
            return;
        }
        let (whole, counts) = if is::<CollisionShape3D>(node) {
            (node.get_parent(), false)
        } else if is::<CollisionObject3D>(node) {
            (None, true)
        } else if is::<VisualInstance3D>(node) {
            let root = lineage(node).take_while(is::<CsgShape3D>).last();
            let counts = root.is_some() || is::<SoftBody3D>(node);
            (root, counts)
        } else if is::<CollisionPolygon3D>(node) {
            (node.get_parent(), false)
        } else {
            (
                None,
                is::<GridMap>(node) || links::is_link(node) || terrain::is_terrain(node),
            )
        };
        let whole = whole.map(|whole| (whole.instance_id_unchecked(), true));
        self.nodes
            .extend(whole.filter(|whole| self.nodes.last() != Some(whole)));
        self.nodes
            .extend(counts.then(|| (node.instance_id_unchecked(), is_there)));
    }
}

/// A script may change a shape on any thread.
type ChangedShapes = Arc<Mutex<Vec<InstanceId>>>;

fn open(shapes: &ChangedShapes) -> MutexGuard<'_, Vec<InstanceId>> {
    shapes.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(GodotClass)]
#[class(init, tool, internal)]
struct FlankWatcher {
    shapes: ChangedShapes,
}

#[godot_api]
impl FlankWatcher {
    #[func]
    fn on_shape(&self, id: InstanceId) {
        open(&self.shapes).push(id);
    }
}

/// Its connections end when it is dropped.
pub struct Watcher {
    pub inbox: Rc<RefCell<Inbox>>,
    shapes: ChangedShapes,
    anchor: Gd<FlankWatcher>,
    on_shape: Callable,
}

impl Default for Watcher {
    fn default() -> Self {
        let anchor = FlankWatcher::new_gd();
        let shapes = anchor.bind().shapes.clone();
        Self {
            inbox: Rc::default(),
            shapes,
            on_shape: anchor.callable("on_shape"),
            anchor,
        }
    }
}

impl Watcher {
    pub fn has_changes(&self) -> bool {
        !self.inbox.borrow().is_empty() || !open(&self.shapes).is_empty()
    }

    pub fn watch_shape(&self, shape: &mut Object, id: InstanceId) {
        shape.connect("changed", &self.on_shape.bind(vslice![id]));
    }

    pub fn note_shape(&self, id: InstanceId) {
        open(&self.shapes).push(id);
    }

    /// The shapes that have changed since the last call, each once.
    pub fn take_shapes(&self) -> Vec<InstanceId> {
        let mut shapes = std::mem::take(&mut *open(&self.shapes));
        shapes.sort_unstable();
        shapes.dedup();
        shapes
    }

    /// Connects a signal, whose first argument `hear` is given.
    pub fn listen(
        &self,
        source: &mut Object,
        signal: &str,
        hear: impl Fn(&mut Inbox, Option<&Variant>) + 'static,
    ) {
        let inbox = self.inbox.clone();
        let callable = Callable::from_linked_fn("flank_mirror", &self.anchor, move |arguments| {
            hear(&mut inbox.borrow_mut(), arguments.first().copied())
        });
        source.connect(signal, &callable);
    }

    pub fn watch(&self, tree: &mut Gd<SceneTree>) {
        for (signal, is_there) in [("node_added", true), ("node_removed", false)] {
            self.listen(tree.upcast_mut(), signal, move |inbox, node| {
                if let Some(node) = node.and_then(|node| node.try_to().ok()) {
                    inbox.note(&node, is_there);
                }
            });
        }
    }
}
