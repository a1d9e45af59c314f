//! The one table that links node classes to the components of an actor.

use std::any::TypeId;
use std::sync::LazyLock;

use flank::plugin::Component;
use flank::{ActorDefinition, AnyEvent, Invalid, Validate};
use godot::obj::{Bounds, bounds};
use godot::prelude::*;

use super::assembly::single;
use crate::events::Handle;

/// A node that gives the `FlankActor` above it a [`Component`]. Give the class to
/// [`register_component_node!`](crate::register_component_node), and keep a [`Membership`](super::component::Membership) in it.
///
/// An actor uses the first node of each such class under it.
#[allow(unused_variables)]
pub trait ComponentNode: Inherits<Node> + Bounds<Declarer = bounds::DeclUser> {
    /// What it gives the actor.
    type Component: Component;

    /// Reads its properties. An error is logged against the actor, who then has the default tuning.
    fn tuning(&self) -> Result<<Self::Component as Component>::Tuning, Invalid>;

    /// One of its actor's components has raised an event. Nothing is bound or borrowed, so this can emit a signal.
    fn on_event(this: Gd<Self>, event: &AnyEvent) {}
}

/// Has every actor look for nodes of a class that implements [`ComponentNode`](crate::game::ComponentNode).
#[macro_export]
macro_rules! register_component_node {
    ($class:ty) => {
        $crate::inventory::submit!($crate::game::ComponentClass::of::<$class>());
    };
}

/// A row of the table.
#[doc(hidden)]
pub struct ComponentClass {
    name: &'static str,
    component: TypeId,
    attach: fn(&[Gd<Node>], &mut ActorDefinition, &mut Vec<String>) -> Handle,
    on_event: fn(Handle, &AnyEvent),
}

inventory::collect!(ComponentClass);

/// In the order of the names, since that of the linker differs between builds.
static CLASSES: LazyLock<Vec<&ComponentClass>> = LazyLock::new(|| {
    let mut classes: Vec<_> = inventory::iter::<ComponentClass>().collect();
    classes.sort_by_key(|class| class.name);
    classes
});

impl ComponentClass {
    pub const fn of<N: ComponentNode>() -> Self {
        Self {
            name: N::Component::NAME,
            component: TypeId::of::<N::Component>(),
            attach: attach::<N>,
            on_event: |node, event| {
                if let Some(node) = node.get() {
                    N::on_event(node, event);
                }
            },
        }
    }
}

fn attach<N: ComponentNode>(
    nodes: &[Gd<Node>],
    definition: &mut ActorDefinition,
    problems: &mut Vec<String>,
) -> Handle {
    let node = single::<N>(nodes, problems);
    let tuning = node.as_ref().map(|node| {
        let tuning = node.bind().tuning();
        let checked = tuning.and_then(|tuning| tuning.validate().map(|()| tuning));
        checked.unwrap_or_else(|error| {
            problems.push(error.to_string());
            Default::default()
        })
    });
    definition.set::<N::Component>(tuning);
    Handle::of(node.as_ref())
}

/// The nodes of the table's classes that one actor has.
#[derive(Clone, Default)]
pub struct ComponentNodes(Vec<(&'static ComponentClass, Handle)>);

impl ComponentNodes {
    /// Finds them among the nodes under an actor, and gives the definition their tuning.
    pub fn attach(
        nodes: &[Gd<Node>],
        definition: &mut ActorDefinition,
        problems: &mut Vec<String>,
    ) -> Self {
        let attach = |class: &&'static ComponentClass| {
            let node = (class.attach)(nodes, definition, problems);
            node.id().map(|_| (*class, node))
        };
        Self(CLASSES.iter().filter_map(attach).collect())
    }

    /// The node of a component, or an empty handle.
    #[inline]
    pub fn of<C: Component>(&self) -> Handle {
        let mut nodes = self.0.iter();
        let found = nodes.find(|(class, _)| class.component == TypeId::of::<C>());
        found.map(|(_, node)| *node).unwrap_or_default()
    }

    pub fn tell(&self, event: &AnyEvent) {
        for (class, node) in &self.0 {
            (class.on_event)(*node, event);
        }
    }
}
