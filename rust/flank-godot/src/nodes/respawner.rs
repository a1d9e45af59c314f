//! The node that brings an actor back from the dead.

use flank::{Invalid, Pose, Respawner, RespawnerDefinition};
use godot::prelude::*;

use super::component::Membership;
use super::component_table::ComponentNode;
use super::fixture::children;
use crate::convert::split;
use crate::events::Handle;

flank_class! {
    /// Brings a [FlankActor] back some time after each death. The time is game time, and a save has it.
    ///
    /// The players of a [FlankMatch] need none, and neither do those that a [FlankNetwork] spawns.
    class FlankRespawner: Node {
        rules: RespawnerDefinition,
        points: Handle,
        membership: Membership,
    }
    tuning {
        /// How long the actor stays dead. With 0 it stays so.
        #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "s"))]
        seconds: f32 => rules.seconds;
        /// Its [Node3D] children are where the actor comes back: at the one that is furthest from the living, and facing as that does.
        /// Their places are read as the actor dies. Without it, the actor comes back where it lies, or beside whoever stands there.
        #[export]
        spawn_points: Option<Gd<Node3D>> => points;
    }
}

/// The places of a node's children, as they are now.
pub fn spawn_poses(parent: Handle) -> Vec<Pose> {
    let parent = parent
        .get::<Node3D>()
        .filter(|parent| parent.is_inside_tree());
    let points = parent
        .iter()
        .flat_map(children::<Node3D>)
        .filter(|point| point.is_inside_tree());
    let poses = points.map(|point| split(point.get_global_transform()).0);
    poses
        .filter(|pose| pose.validate().is_ok())
        .take(flank_core::limits::LIST)
        .collect()
}

impl FlankRespawner {
    fn problem(&self) -> Option<String> {
        let parent = self.points.get::<Node3D>()?;
        children::<Node3D>(&parent).next().is_none().then(|| {
            "Give its spawn_points some Node3D children, such as Marker3Ds. As it is, the actor comes back where it lies.".into()
        })
    }
}

impl ComponentNode for FlankRespawner {
    type Component = Respawner;

    fn tuning(&self) -> Result<RespawnerDefinition, Invalid> {
        let mut tuning = self.rules.clone();
        tuning.points = spawn_poses(self.points);
        Ok(tuning)
    }
}

crate::register_component_node!(FlankRespawner);
component!(FlankRespawner: INode, NodeNotification);
