//! Hears of nodes that come and go, and of shapes that change.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

use flank::{Affine3A, Shape};
use godot::classes::{CollisionPolygon3D, CollisionShape3D, CsgShape3D, Shape3D};
use godot::prelude::*;

use super::collider::Collider;
use super::shapes;

/// What has happened since the mirror last looked.
#[derive(Default)]
pub struct Inbox {
    /// Colliders that came or changed, and with `false` those that went. Godot says that a node
    /// goes while it is still in the tree, so the tree cannot be asked.
    pub nodes: Vec<(InstanceId, bool)>,
    pub shapes: Vec<InstanceId>,
}

/// Its connections end when it is dropped.
#[derive(GodotClass)]
#[class(init, tool, internal)]
pub struct FlankWatcher {
    pub inbox: RefCell<Inbox>,
}

#[godot_api]
impl FlankWatcher {
    #[func]
    pub fn on_node(&self, node: Gd<Node>) {
        let is_part = node.clone().try_cast::<CollisionShape3D>().is_ok()
            || node.clone().try_cast::<CollisionPolygon3D>().is_ok();
        let csg_root = crate::stage::tree::lineage(&node)
            .take_while(|node| node.clone().try_cast::<CsgShape3D>().is_ok())
            .last();
        let whole = if is_part { node.get_parent() } else { csg_root };
        let own =
            Some(node).filter(|node| Collider::of(node).is_some() || node.is_class("SoftBody3D"));
        self.inbox.borrow_mut().nodes.extend(
            [own, whole]
                .iter()
                .flatten()
                .map(|node| (node.instance_id(), true)),
        );
    }

    #[func]
    fn on_node_removed(&self, node: Gd<Node>) {
        self.on_node(node.clone());
        if Collider::of(&node).is_some() {
            self.inbox
                .borrow_mut()
                .nodes
                .push((node.instance_id(), false));
        }
    }

    #[func]
    fn on_shape(&self, id: InstanceId) {
        self.inbox.borrow_mut().shapes.push(id);
    }
}

/// Converts each shape once, however many bodies use it.
pub struct ShapeCache {
    pub watcher: Gd<FlankWatcher>,
    known: HashMap<InstanceId, (Weak<Shape>, Affine3A)>,
    /// The shapes that were asked for since this was last taken.
    pub asked: Vec<InstanceId>,
}

impl Default for ShapeCache {
    fn default() -> Self {
        Self {
            watcher: FlankWatcher::new_gd(),
            known: HashMap::new(),
            asked: Vec::new(),
        }
    }
}

impl ShapeCache {
    pub fn get(&mut self, shape: &Gd<Shape3D>) -> Result<(Arc<Shape>, Affine3A), String> {
        let id = shape.instance_id();
        if !self.asked.contains(&id) {
            self.asked.push(id);
        }
        if let Some(known) = self
            .known
            .get(&id)
            .and_then(|(shape, offset)| Some((shape.upgrade()?, *offset)))
        {
            return Ok(known);
        }
        let on_change = self.watcher.callable("on_shape").bind(vslice![id]);
        if !shape.is_connected("changed", &on_change) {
            shape.clone().connect("changed", &on_change);
        }
        let (converted, offset) = shapes::convert(shape)?;
        let converted = Arc::new(converted);
        if self.known.len() == self.known.capacity() {
            self.known.retain(|_, (shape, _)| shape.strong_count() > 0);
        }
        self.known.insert(id, (Arc::downgrade(&converted), offset));
        Ok((converted, offset))
    }

    pub fn forget(&mut self, id: InstanceId) {
        self.known.remove(&id);
    }
}
