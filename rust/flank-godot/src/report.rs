//! Errors and warnings that name the node or the resource.

use std::fmt::Display;

use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, ProjectSettings};
use godot::global::Error;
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

/// Writes a file safely, or logs why not.
pub fn write_file<T: Inherits<Object>>(blamed: &Gd<T>, path: &GString, bytes: &[u8]) -> Error {
    let file = ProjectSettings::singleton()
        .globalize_path(path)
        .to_string();
    let written = flank::write_file(file.as_ref(), bytes)
        .map_err(|error| format!("cannot write {path}: {error}"));
    written
        .or_report(blamed)
        .map_or(Error::ERR_FILE_CANT_WRITE, |()| Error::OK)
}

/// Reads a file of up to 8 MiB, also from an exported game's pack.
pub fn read_file(path: &GString) -> Result<Vec<u8>, String> {
    let mut file =
        FileAccess::open(path, ModeFlags::READ).ok_or_else(|| format!("cannot read {path}"))?;
    let length = Some(file.get_length())
        .filter(|length| *length <= 8 << 20)
        .ok_or_else(|| format!("{path} is larger than 8 MiB"))?;
    Ok(file.get_buffer(length as i64).to_vec())
}
