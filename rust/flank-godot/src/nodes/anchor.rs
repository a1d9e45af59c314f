//! The cover anchor node.

use crate::bridge::tree;
use crate::enums::Choice;
use flank::CoverHeight;
use std::rc::Rc;

use flank::{Anchor, Invalid, Key, Pose, Validate};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use crate::bridge::Bridge;
use crate::class::Tuned;
use crate::convert::{ToEngine, split};
use crate::lists::List;
use crate::report;

flank_class! {
    /// A stretch of wall to take cover at, for a [FlankCover].
    ///
    /// Put it on the floor at the face of the wall, with its +Z pointing from the wall to the actor.
    /// The **Cover** button in the 3D toolbar makes anchors from the level.
    class FlankCoverAnchor: Node3D {
        rules: Anchor,
        paths: Array<NodePath>,
        bridge: Option<Rc<Bridge>>,
    }
    tuning {
        /// How far an actor can slide along it.
        #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m"))]
        width: f32 => rules.width;
        /// How much of an actor it hides.
        #[export]
        height: Choice<CoverHeight> => rules.height;
        /// Whether an actor who faces the wall can lean to the left.
        #[export]
        peek_left: bool => rules.peek_left;
        /// Whether an actor who faces the wall can lean to the right.
        #[export]
        peek_right: bool => rules.peek_right;
        /// Anchors to scoot to from its ends. A link works in both directions.
        #[export]
        links: List<NodePath> => paths;
    }
    enums {
        CoverHeight {
            /// Hides a crouched actor, who stands up to aim.
            HEIGHT_LOW = 0 => Low;
            /// Hides a standing actor.
            HEIGHT_HIGH = 1 => High;
        }
    }
}

#[flank_api(secondary)]
impl FlankCoverAnchor {
    /// New anchors for every fixed wall at and under `level_root` that can hide an actor. They have no
    /// parent, their transforms are global, and their links expect them to become siblings.
    #[func]
    fn generate(level_root: Option<Gd<Node>>) -> Array<Gd<FlankCoverAnchor>> {
        let Some(level) = level_root.as_ref().and_then(Bridge::snapshot_of) else {
            godot_error!("FlankCoverAnchor.generate needs a node that is inside the scene tree");
            return Array::new();
        };
        let nodes = level
            .generate_anchors()
            .into_iter()
            .map(|(key, mut anchor)| {
                let mut node = Self::new_alloc();
                node.set_name(key.as_str());
                node.set_transform(
                    Pose::at(anchor.position)
                        .turned(anchor.yaw_degrees)
                        .engine(),
                );
                node.bind_mut().paths = anchor
                    .links
                    .drain(..)
                    .map(|link| NodePath::from(&format!("../{link}")))
                    .collect();
                node.bind_mut().rules = anchor;
                node
            });
        nodes.collect()
    }
}

impl FlankCoverAnchor {
    fn linked(&self) -> impl Iterator<Item = Result<Gd<Self>, NodePath>> {
        self.paths
            .iter_shared()
            .filter(|path| !path.is_empty())
            .map(|path| self.base().try_get_node_as(&path).ok_or(path))
    }

    pub fn build(
        &self,
        transform: Transform3D,
        key_of: impl Fn(&Gd<Self>) -> Option<Key>,
    ) -> Anchor {
        let pose = split(transform).0;
        let mut anchor = self.rules.clone();
        (anchor.position, anchor.yaw_degrees) = (pose.position, pose.yaw());
        anchor.width *= transform.basis.col_a().length();
        anchor.links = self
            .linked()
            .flatten()
            .filter_map(|other| key_of(&other))
            .collect();
        anchor
    }
}

impl Tuned for FlankCoverAnchor {
    fn check(&self) -> Result<(), Invalid> {
        self.rules.validate()
    }

    fn retuned(&mut self) {
        if let Some(bridge) = &self.bridge {
            bridge.anchors.borrow_mut().touch(&self.to_gd());
            bridge.touch();
        } else if crate::in_editor() {
            self.base_mut().update_configuration_warnings();
        }
    }
}

#[flank_api]
impl INode3D for FlankCoverAnchor {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            self.bridge = Bridge::of(&self.to_gd().upcast()).inspect(|bridge| {
                bridge.anchors.borrow_mut().insert(self.to_gd(), ());
                bridge.touch();
            });
            if self.bridge.is_some() {
                tree::notify_of_moves(&mut self.base_mut());
            }
        } else if let Some(bridge) = self.bridge.as_ref().filter(|_| tree::is_move(what)) {
            bridge.anchors.borrow_mut().note_move(&self.to_gd());
        } else if let Some(bridge) = self
            .bridge
            .take_if(|_| what == Node3DNotification::EXIT_TREE)
        {
            bridge
                .anchors
                .borrow_mut()
                .remove(&self.to_gd(), &mut bridge.sim.borrow_mut());
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let broken = self.linked().map(|link| {
            link.err()
                .map(|path| format!("Point the link {path} at a FlankCoverAnchor, or remove it."))
        });
        let is_tilted = tree::placement(&self.to_gd().upcast())
            .basis
            .col_b()
            .normalized_or_zero()
            .y
            < 0.99;
        report::warnings(
            broken
                .chain([is_tilted.then(|| "Turn it only about Y. Flank ignores its tilt.".into())]),
        )
    }
}
