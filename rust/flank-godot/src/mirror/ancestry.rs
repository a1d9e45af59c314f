//! What a collider takes from the nodes above it. Siblings share that, so it is worked out once for each parent.

use std::rc::Rc;

use flank::{Name, Surface};
use godot::classes::Viewport;
use godot::prelude::*;
use rustc_hash::FxHashMap;

use crate::bridge::tree;
use crate::nodes::FlankActor;
use crate::report;

const SURFACE: &str = "flank_surface";

/// Of a node, together with all above it.
#[derive(Clone)]
pub struct Lineage {
    /// The `World3D` that it is in.
    pub world: Option<InstanceId>,
    /// Whether it is about to be freed, or is an actor or a part of one.
    pub is_left_out: bool,
    pub surface: Name,
    /// How the keys of its children begin. `None` when those must be found one by one.
    pub prefix: Option<String>,
}

/// It is good for as long as no script runs.
pub struct Ancestry {
    level_root: Option<Gd<Node>>,
    parents: FxHashMap<InstanceId, Rc<Lineage>>,
    surface: StringName,
}

impl Ancestry {
    pub fn new(level_root: Option<Gd<Node>>) -> Self {
        Self {
            level_root,
            parents: FxHashMap::default(),
            surface: SURFACE.into(),
        }
    }

    pub fn level_root(&self) -> Option<&Gd<Node>> {
        self.level_root.as_ref()
    }

    /// Of the parent of a node in the tree.
    pub fn above(&mut self, node: &Gd<Node>) -> Rc<Lineage> {
        let Some(parent) = node.get_parent() else {
            return Rc::new(Lineage {
                world: None,
                is_left_out: false,
                surface: Surface::DEFAULT_NAME,
                prefix: None,
            });
        };
        let id = parent.instance_id_unchecked();
        if let Some(known) = self.parents.get(&id) {
            return known.clone();
        }
        let outer = self.above(&parent);
        let viewport = parent.clone().try_cast::<Viewport>().ok();
        let is_root = self.level_root.as_ref() == Some(&parent);
        let name = || format!("{}/", tree::steady_name(&parent.get_name().to_string()));
        let lineage = Rc::new(Lineage {
            world: match &viewport {
                Some(viewport) => viewport.find_world_3d().map(|world| world.instance_id()),
                None => outer.world,
            },
            is_left_out: outer.is_left_out
                || parent.is_queued_for_deletion()
                || parent.clone().try_cast::<FlankActor>().is_ok(),
            surface: self.surface(&parent, &outer.surface),
            prefix: match &outer.prefix {
                _ if is_root => Some(String::new()),
                _ if viewport.is_some() => None,
                Some(prefix) => Some(format!("{prefix}{}", name())),
                // Outside the level's root, keys start at the root of their scene.
                None => (parent == tree::scene_root(&parent) && !self.is_in_level(&parent))
                    .then(String::new),
            },
        });
        self.parents.insert(id, lineage.clone());
        lineage
    }

    fn is_in_level(&self, node: &Gd<Node>) -> bool {
        self.level_root
            .as_ref()
            .is_some_and(|root| root.is_ancestor_of(node))
    }

    /// The path of a node from the level's root, as [`tree::Keys::claim`] makes it.
    pub fn path(&mut self, node: &Gd<Node>) -> Option<String> {
        let name = node.get_name().to_string();
        Some(
            [
                self.above(node).prefix.as_deref()?,
                tree::steady_name(&name),
            ]
            .concat(),
        )
    }

    /// The surface that a node names itself, or else the one that it inherits.
    pub fn surface(&self, node: &Gd<Node>, inherited: &Name) -> Name {
        if !node.has_meta(&self.surface) {
            return inherited.clone();
        }
        let name = Name::from(node.get_meta(&self.surface).to_string());
        match name.validate(SURFACE) {
            Ok(()) => name,
            Err(invalid) => {
                report::warn(node, invalid);
                Surface::DEFAULT_NAME
            }
        }
    }

    pub fn surface_of(&mut self, node: &Gd<Node>) -> Name {
        let inherited = self.above(node);
        self.surface(node, &inherited.surface)
    }
}
