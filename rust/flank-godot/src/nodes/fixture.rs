//! What the nodes that become fixtures share.

use godot::classes::notify::Node3DNotification;
use godot::obj::WithBaseField;
use std::rc::Rc;

use flank::{Kernel, Key};
use godot::prelude::*;

use crate::bridge::{Bridge, FixtureNode, tree};

/// A node's tie to its world.
#[derive(Default)]
pub struct FixtureLink(Option<Rc<Bridge>>);

impl FixtureLink {
    /// Follows a node through the tree.
    pub fn notify<N: FixtureNode + WithBaseField>(
        owner: &mut N,
        fixture_link: fn(&mut N) -> &mut Self,
        what: Node3DNotification,
    ) {
        let this = |owner: &N| owner.to_gd().upcast::<Node3D>();
        if what == Node3DNotification::ENTER_TREE {
            let mut node = this(owner);
            fixture_link(owner).0 = Bridge::of(&node.clone().upcast());
            if let Some(bridge) = fixture_link(owner).0.clone() {
                bridge.fixtures.borrow_mut().add(owner.to_gd());
                bridge.touch();
                tree::notify_of_moves(&mut node);
            }
        } else if what == Node3DNotification::EXIT_TREE {
            if let Some(bridge) = fixture_link(owner).0.take() {
                bridge
                    .fixtures
                    .borrow_mut()
                    .remove(&this(owner), &mut bridge.sim.borrow_mut());
            }
            owner.forget();
        } else if what == Node3DNotification::CHILD_ORDER_CHANGED {
            let node = this(owner);
            fixture_link(owner).changed(&node);
        } else if tree::is_move(what)
            && let Some(bridge) = fixture_link(owner).0.clone()
        {
            bridge.fixtures.borrow_mut().note_move(&this(owner));
        }
    }

    pub fn changed(&self, node: &Gd<Node3D>) {
        if let Some(bridge) = &self.0 {
            bridge.fixtures.borrow_mut().touch(node);
            bridge.touch();
        } else if crate::in_editor() && node.is_inside_tree() {
            node.clone()
                .call_deferred("update_configuration_warnings", &[]);
            node.clone().update_gizmos();
        }
    }

    /// Its world, in a running game.
    pub fn bridge(&self) -> Option<&Rc<Bridge>> {
        self.0.as_ref()
    }

    /// Its world and its key there, in a running game.
    pub fn simulated(&self, node: &Gd<Node3D>) -> Option<(&Rc<Bridge>, Key)> {
        let bridge = self.0.as_ref()?;
        bridge.flush();
        Some((bridge, bridge.fixtures.borrow().key(node)?))
    }

    pub fn read<R>(&self, node: &Gd<Node3D>, read: impl FnOnce(&Kernel, &Key) -> R) -> Option<R> {
        self.simulated(node)
            .map(|(bridge, key)| read(&bridge.sim.borrow(), &key))
    }
}

/// Implements the interface of a class that has `rules`, `fitting`, `build` and `problems`. Braces hold the rest of its `FixtureNode`.
macro_rules! fixture {
    ($($class:ident $({ $($item:item)* })?),+) => {$(
        impl $crate::bridge::FixtureNode for $class {
            $($($item)*)?

            fn fixture(&self, keys: $crate::bridge::FixtureKeys) -> flank::Fixture {
                self.build(keys)
            }
        }

        #[flank_api]
        impl INode3D for $class {
            fn on_notification(&mut self, what: godot::classes::notify::Node3DNotification) {
                FixtureLink::notify(self, |this| &mut this.fixture_link, what);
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
                $crate::convert::split($crate::bridge::tree::placement(&self.node())).0
            }
        }

        impl $crate::class::Tuned for $class {
            fn check(&self) -> Result<(), flank::Invalid> {
                flank::Validate::validate(&self.rules)
            }

            fn retuned(&mut self) {
                self.fixture_link.changed(&self.node());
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
                    parent.bind().fixture_link.changed(&parent.clone().upcast());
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
    tree::find_all(&tree::scene_root(node))
}
