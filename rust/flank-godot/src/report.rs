//! Errors and warnings that name the node or the resource.

use std::fmt::Display;

use godot::prelude::*;

/// A node's path or a resource's file, or failing those its class.
pub fn label(object: &Gd<Object>) -> String {
    let name = match (
        object.clone().try_cast::<Node>(),
        object.clone().try_cast::<Resource>(),
    ) {
        (Ok(node), _) if node.is_inside_tree() => node.get_path().to_string(),
        (Ok(node), _) => node.get_name().to_string(),
        (_, Ok(resource)) => resource.get_path().to_string(),
        _ => String::new(),
    };
    format!("{} {name}", object.get_class()).trim_end().into()
}

pub fn error<T: Inherits<Object>>(object: &Gd<T>, problem: impl Display) {
    godot_error!("{}: {problem}", label(&object.clone().upcast()));
}

pub fn warn<T: Inherits<Object>>(object: &Gd<T>, problem: impl Display) {
    godot_warn!("{}: {problem}", label(&object.clone().upcast()));
}

pub trait Report<V> {
    /// Logs a failure against an object.
    fn or_report<T: Inherits<Object>>(self, object: &Gd<T>) -> Option<V>;
}

impl<V, E: Display> Report<V> for Result<V, E> {
    fn or_report<T: Inherits<Object>>(self, object: &Gd<T>) -> Option<V> {
        self.map_err(|problem| error(object, problem)).ok()
    }
}

/// Configuration warnings, from problems that may or may not be there.
pub fn warnings(problems: impl IntoIterator<Item = Option<String>>) -> PackedStringArray {
    problems
        .into_iter()
        .flatten()
        .map(|problem| GString::from(&problem))
        .collect()
}
