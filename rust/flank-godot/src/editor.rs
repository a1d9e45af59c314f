//! Starts the editor tools, which are written in GDScript.

use godot::classes::{EditorPlugin, GDScript, IEditorPlugin};
use godot::prelude::*;

const SCRIPT: &str = "res://addons/flank/editor/plugin.gd";

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct FlankEditorPlugin {
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for FlankEditorPlugin {
    fn ready(&mut self) {
        let script = try_load::<GDScript>(SCRIPT)
            .ok()
            .filter(|script| script.can_instantiate());
        match script.and_then(|mut script| script.instantiate(&[]).try_to::<Gd<Node>>().ok()) {
            Some(tools) => self.base_mut().add_child(&tools),
            None => godot_warn!("Flank's editor tools are off, because {SCRIPT} did not load."),
        }
    }
}
