//! The tuning of an actor that the simulation is to spawn by itself, read from its scene.

use flank::{ActorDefinition, Checked, Command, HitboxRig, Invalid, Name};
use godot::prelude::*;

use super::Bridge;
use crate::nodes::FlankActor;

#[derive(Clone)]
pub struct SceneTuning {
    pub definition: Checked<ActorDefinition>,
    rig: Option<Checked<HitboxRig>>,
}

impl SceneTuning {
    /// Makes an instance, and frees it again. An error calls the scene `field`.
    pub fn read(
        field: &str,
        scene: Option<&Gd<PackedScene>>,
        prefab: Option<Name>,
    ) -> Result<Self, Invalid> {
        let wrong =
            |found: String| Invalid::new(field, found, "a scene whose root is a FlankActor");
        let scene = scene.filter(|scene| scene.can_instantiate());
        let root = scene
            .and_then(|scene| scene.instantiate())
            .ok_or_else(|| wrong("empty".into()))?;
        let assembled = root
            .clone()
            .try_cast::<FlankActor>()
            .map(|actor| actor.bind().assemble(&Default::default()));
        let class = root.get_class();
        root.free();
        let (mut definition, components, _) =
            assembled.map_err(|_| wrong(format!("a scene of a {class}")))?;
        definition.prefab = prefab;
        Ok(Self {
            definition: Checked::new(definition)?,
            rig: components.rig,
        })
    }

    /// Adds its rig to a level that lacks it.
    pub fn add_rig<T: Inherits<Object>>(&self, blamed: &Gd<T>, bridge: &Bridge) {
        let name = self.definition.rig.clone();
        if let Some(name) = name.filter(|name| !bridge.sim.borrow().has_rig(name)) {
            bridge.apply(blamed, Command::SetRig(name, self.rig.clone()));
        }
    }
}
