//! Starts the editor tools, which are written in GDScript, and answers their questions about names.

use godot::classes::{EditorInterface, EditorPlugin, GDScript, IEditorPlugin};
use godot::prelude::*;

use crate::spelling::{self, Vocabulary};

const SCRIPT: &str = "res://addons/flank/editor/plugin.gd";

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct FlankEditorPlugin {
    base: Base<EditorPlugin>,
}

fn vocabulary() -> Vocabulary {
    Vocabulary::of_scene(EditorInterface::singleton().get_edited_scene_root())
}

#[godot_api]
impl FlankEditorPlugin {
    /// Whether a property holds tags, attributes or slots.
    #[func]
    fn holds_names(&self, object: Gd<Object>, property: GString) -> bool {
        spelling::kind_of(&object, &property.to_string()).is_some()
    }

    /// The known names that a property could hold, in order.
    #[func]
    fn get_choices(&self, object: Gd<Object>, property: GString) -> PackedStringArray {
        let kind = spelling::kind_of(&object, &property.to_string());
        let names = kind.map(|kind| vocabulary().names(kind, None));
        names.iter().flatten().map(GString::from).collect()
    }

    /// The initial value that a known slot has.
    #[func]
    fn get_slot_value(&self, slot: StringName) -> Variant {
        vocabulary().slot_value(&slot).unwrap_or_default()
    }

    /// A warning for each near miss in an object, and in the resources that it lists.
    #[func]
    fn get_misspellings(&self, object: Gd<Object>) -> PackedStringArray {
        let warnings = vocabulary().misspellings(object);
        warnings.iter().map(GString::from).collect()
    }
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
