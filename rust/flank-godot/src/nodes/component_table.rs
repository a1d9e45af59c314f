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
/// [`register_component_node!`](crate::register_component_node), and implement [`ActorChild`](crate::game::ActorChild) too.
///
/// The class must be a `tool`, since an actor also reads its tuning in the editor. An actor uses one node for each component.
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
    class: fn() -> &'static str,
    component: TypeId,
    find: fn(&[Gd<Node>], &mut Vec<String>) -> Handle,
    tune: fn(Handle, &mut ActorDefinition, &mut Vec<String>),
    on_event: fn(Handle, &AnyEvent),
}

inventory::collect!(ComponentClass);

/// In the order of the names, since that of the linker differs between builds.
static CLASSES: LazyLock<Vec<&ComponentClass>> = LazyLock::new(|| {
    let mut classes: Vec<_> = inventory::iter::<ComponentClass>().collect();
    classes.sort_by_key(|row| (row.name, (row.class)()));
    classes
});

impl ComponentClass {
    pub const fn of<N: ComponentNode>() -> Self {
        Self {
            name: N::Component::NAME,
            component: TypeId::of::<N::Component>(),
            class: std::any::type_name::<N>,
            find: |nodes, problems| Handle::of(single::<N>(nodes, problems).as_ref()),
            tune: tune::<N>,
            on_event: |node, event| {
                if let Some(node) = node.get() {
                    N::on_event(node, event);
                }
            },
        }
    }
}

fn tune<N: ComponentNode>(
    node: Handle,
    definition: &mut ActorDefinition,
    problems: &mut Vec<String>,
) {
    let tuning = node.get::<N>().map(|node| {
        let tuning = node.bind().tuning();
        let checked = tuning.and_then(|tuning| tuning.validate().map(|()| tuning));
        checked.unwrap_or_else(|error| {
            problems.push(error.to_string());
            Default::default()
        })
    });
    definition.set::<N::Component>(tuning);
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
        let mut found: Vec<(&ComponentClass, Handle)> = Vec::new();
        for &class in CLASSES.iter() {
            let node = (class.find)(nodes, problems);
            if found
                .iter()
                .all(|(other, _)| other.component != class.component)
            {
                (class.tune)(node, definition, problems);
                found.extend(node.id().map(|_| (class, node)));
            } else if let Some(extra) = node.get::<Node>() {
                let extra = extra.get_name();
                let component = class.name;
                problems.push(format!(
                    "remove {extra}: another node gives the actor its {component}"
                ));
            }
        }
        Self(found)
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
