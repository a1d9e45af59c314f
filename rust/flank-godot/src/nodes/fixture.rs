//! What the nodes that become fixtures share.

use std::rc::Rc;

use flank::{Kernel, Key};
use godot::prelude::*;

use crate::stage::{Build, Stage};

/// A node's tie to its world.
#[derive(Default)]
pub struct Fitting(Option<Rc<Stage>>);

impl Fitting {
    pub fn enter(&mut self, node: Gd<Node3D>, build: Build) {
        self.0 = Stage::of(&node.clone().upcast()).inspect(|stage| {
            stage.fixtures.borrow_mut().add(node, build);
            stage.touch();
        });
    }

    pub fn exit(&mut self, node: &Gd<Node3D>) {
        if let Some(stage) = self.0.take() {
            stage
                .fixtures
                .borrow_mut()
                .remove(node, &mut stage.sim.borrow_mut());
        }
    }

    pub fn changed(&self, node: &Gd<Node3D>) {
        if let Some(stage) = &self.0 {
            stage.fixtures.borrow_mut().touch(Some(node));
            stage.touch();
        } else if crate::in_editor() && node.is_inside_tree() {
            node.clone()
                .call_deferred("update_configuration_warnings", &[]);
            node.clone().update_gizmos();
        }
    }

    /// Its world and its key there, in a running game.
    pub fn seat(&self, node: &Gd<Node3D>) -> Option<(&Rc<Stage>, Key)> {
        let stage = self.0.as_ref()?;
        stage.flush();
        Some((stage, stage.fixtures.borrow().key(node)?))
    }

    pub fn read<R>(&self, node: &Gd<Node3D>, read: impl FnOnce(&Kernel, &Key) -> R) -> Option<R> {
        self.seat(node)
            .map(|(stage, key)| read(&stage.sim.borrow(), &key))
    }
}

/// Implements the interface of a class that has `rules`, `fitting`, `build` and `problems`.
macro_rules! fixture {
    ($($class:ident),+) => {$(
        #[flank_api]
        impl INode3D for $class {
            fn on_notification(&mut self, what: godot::classes::notify::Node3DNotification) {
                use godot::classes::notify::Node3DNotification as Kind;
                match what {
                    Kind::ENTER_TREE => self.fitting.enter(self.node(), |node, keys| node.clone().cast::<Self>().bind().build(keys)),
                    Kind::EXIT_TREE => self.fitting.exit(&self.node()),
                    Kind::CHILD_ORDER_CHANGED => self.fitting.changed(&self.node()),
                    _ => {}
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                $crate::report::warnings(self.problems())
            }
        }

        impl $class {
            fn node(&self) -> Gd<Node3D> {
                self.to_gd().upcast()
            }

            #[allow(dead_code, reason = "a list has no place of its own")]
            fn pose(&self) -> flank::Pose {
                $crate::convert::split($crate::stage::tree::placement(&self.node())).0
            }
        }

        impl $crate::class::Tuned for $class {
            fn check(&self) -> Result<(), flank::Invalid> {
                flank::Validate::validate(&self.rules)
            }

            fn retuned(&mut self) {
                self.fitting.changed(&self.node());
            }
        }
    )+};
}

/// Implements the interface of a child that is an entry of its parent's list.
macro_rules! entry {
    ($class:ident of $parent:ident) => {
        #[flank_api]
        impl INode3D for $class {
            fn on_notification(&mut self, what: godot::classes::notify::Node3DNotification) {
                use godot::classes::notify::Node3DNotification as Kind;
                match what {
                    Kind::ENTER_TREE => self.base_mut().set_notify_local_transform(true),
                    Kind::LOCAL_TRANSFORM_CHANGED => $crate::class::Tuned::retuned(self),
                    _ => {}
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                let is_stray = self
                    .base()
                    .get_parent()
                    .is_none_or(|parent| parent.try_cast::<$parent>().is_err());
                $crate::report::warnings([is_stray.then(|| {
                    format!(
                        "Make it a child of a {}. It does nothing here.",
                        stringify!($parent)
                    )
                })])
            }
        }

        impl $crate::class::Tuned for $class {
            fn check(&self) -> Result<(), flank::Invalid> {
                flank::Validate::validate(&self.rules)
            }

            fn retuned(&mut self) {
                if let Some(parent) = self
                    .base()
                    .get_parent()
                    .and_then(|parent| parent.try_cast::<$parent>().ok())
                {
                    parent.bind().fitting.changed(&parent.clone().upcast());
                }
            }
        }
    };
}

/// The children of a class, in order.
pub fn children<T: Inherits<Node>>(node: &Gd<Node3D>) -> impl Iterator<Item = Gd<T>> + use<T> {
    let all: Vec<_> = node.get_children().iter_shared().collect();
    all.into_iter().filter_map(|child| child.try_cast().ok())
}

/// Every node of a class in a node's scene.
pub fn in_scene<T: Inherits<Node>>(node: &Gd<Node>) -> Vec<Gd<T>> {
    let mut found = Vec::new();
    crate::stage::tree::walk(&crate::stage::tree::scene_root(node), &mut |node| {
        found.extend(node.clone().try_cast().ok());
        true
    });
    found
}
