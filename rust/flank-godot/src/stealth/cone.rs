//! A watcher's cone, drawn on the ground.

use flank::stealth::Awareness;
use flank::{ActorId, Sim, Vec3};
use godot::classes::base_material_3d::{CullMode, Flags, ShadingMode, Transparency};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{ArrayMesh, MeshInstance3D, StandardMaterial3D};
use godot::obj::IndexEnum;
use godot::prelude::*;

use super::FlankPerception;
use crate::class::Tuned;
use crate::convert::ToEngine;
use crate::events::Handle;
use crate::nodes::{FlankActor, assembly, component::orphan_warning};
use crate::stage::tree;

const RAYS: usize = 32;
const RINGS: usize = 10;
/// The share of the colour that is left where the dark hides.
const FAINT: f32 = 0.15;
/// Clear of the floor, and of rugs.
const LIFT: f32 = 0.06;

flank_class! {
    /// Draws on the ground what its actor's [FlankPerception] sees.
    ///
    /// Walls and smoke cut it, and it is faint where the dark hides. It shows where a standing person would be seen, on a
    /// level floor at the actor's feet.
    class FlankSightCone: Node3D {
        #[init(val = Color::from_rgba(0.2, 0.9, 0.4, 0.22))]
        calm: Color,
        #[init(val = Color::from_rgba(1.0, 0.85, 0.1, 0.3))]
        wary: Color,
        #[init(val = Color::from_rgba(1.0, 0.15, 0.1, 0.35))]
        hostile: Color,
        #[init(val = 30.0)]
        reach: f32,
        drop: f32,
        canvas: Handle,
        drawn: Option<u64>,
    }
    tuning {
        /// Its colour while he is calm.
        #[export]
        calm_color: Color => calm;
        /// Its colour while he is curious or alert.
        #[export]
        wary_color: Color => wary;
        /// Its colour while he is hostile.
        #[export]
        hostile_color: Color => hostile;
        /// It is not drawn further than this from the camera.
        #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m"))]
        draw_distance: f32 => reach;
        /// How far below the actor the floor is, as for a camera on a wall.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
        floor_depth: f32 => drop;
    }
}

/// Paint that is coloured by its vertices, and is not lit.
pub(super) fn ground_paint() -> Gd<MeshInstance3D> {
    let (mut node, mut material) = (MeshInstance3D::new_alloc(), StandardMaterial3D::new_gd());
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_transparency(Transparency::ALPHA);
    material.set_cull_mode(CullMode::DISABLED);
    material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
    node.set_material_override(&material);
    node.set_mesh(&ArrayMesh::new_gd());
    node.set_as_top_level(true);
    node.set_cast_shadows_setting(ShadowCastingSetting::OFF);
    node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
    node
}

/// Replaces what is painted with quads, which are four indices each.
pub(super) fn paint(
    canvas: &Gd<MeshInstance3D>,
    points: &[(Vec3, Color)],
    quads: impl Iterator<Item = [usize; 4]>,
) {
    let Some(Ok(mut mesh)) = canvas.get_mesh().map(Gd::try_cast::<ArrayMesh>) else {
        return;
    };
    mesh.clear_surfaces();
    if points.is_empty() {
        return;
    }
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    arrays.set(
        ArrayType::VERTEX.to_index(),
        &points
            .iter()
            .map(|point| (point.0 + Vec3::Y * LIFT).engine())
            .collect::<PackedVector3Array>()
            .to_variant(),
    );
    arrays.set(
        ArrayType::COLOR.to_index(),
        &points
            .iter()
            .map(|point| point.1)
            .collect::<PackedColorArray>()
            .to_variant(),
    );
    arrays.set(
        ArrayType::INDEX.to_index(),
        &quads
            .flat_map(|[a, b, c, d]| [a, b, c, a, c, d].map(|at| at as i32))
            .collect::<PackedInt32Array>()
            .to_variant(),
    );
    mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
}

impl FlankSightCone {
    fn points(&self, sim: &Sim, id: ActorId) -> Option<Vec<(Vec3, Color)>> {
        let actor = sim.actor(id)?;
        let apex = actor.eyes().0.with_y(actor.position().y - self.drop);
        let color = match actor.perception()?.awareness() {
            Awareness::Calm => self.calm,
            Awareness::Hostile => self.hostile,
            _ => self.wary,
        };
        let rings =
            |end: Vec3| (0..=RINGS).map(move |ring| apex.lerp(end, ring as f32 / RINGS as f32));
        let settings = &sim.settings().stealth;
        let needs_light = !actor.definition().perception.as_ref()?.sees_in_dark;
        let is_hidden = |point: Vec3| {
            needs_light
                && point.distance(apex) > settings.dark_range
                && settings.brightness(sim.light_at(point, 1.8)) == flank::stealth::Brightness::Dark
        };
        let points = sim
            .cone_outline(id, apex.y, RAYS)
            .into_iter()
            .flat_map(rings);
        Some(
            points
                .map(|point| {
                    (
                        point,
                        color.with_alpha(color.a * if is_hidden(point) { FAINT } else { 1.0 }),
                    )
                })
                .collect(),
        )
    }

    fn redraw(&mut self) -> Option<()> {
        let camera = self.base().get_viewport()?.get_camera_3d()?;
        let is_near = camera
            .get_global_position()
            .distance_to(self.base().get_global_position())
            <= self.reach
            && self.base().is_visible_in_tree();
        let seat = FlankActor::seat_of(
            &tree::above(&self.to_gd().upcast()).filter(|_| is_near || self.drawn.is_some())?,
        )?;
        // Thirty times a second at the usual tick rate.
        let stamp = is_near.then(|| seat.query(|sim, _| sim.tick() / 2));
        if std::mem::replace(&mut self.drawn, stamp) == stamp {
            return None;
        }
        let canvas = self.canvas.get().unwrap_or_else(|| {
            let canvas = ground_paint();
            self.base_mut()
                .add_child_ex(&canvas)
                .internal(InternalMode::BACK)
                .done();
            canvas
        });
        self.canvas = Handle::of(Some(&canvas));
        let points = stamp
            .and_then(|_| seat.query(|sim, id| self.points(sim, id)))
            .unwrap_or_default();
        let corners = (0..(RAYS - 1) * (RINGS + 1)).filter(|at| at % (RINGS + 1) != RINGS);
        paint(
            &canvas,
            &points,
            corners.map(|at| [at, at + 1, at + RINGS + 2, at + RINGS + 1]),
        );
        Some(())
    }
}

impl Tuned for FlankSightCone {
    fn retuned(&mut self) {
        self.drawn = self.drawn.map(|_| u64::MAX);
    }
}

#[godot_api]
impl INode3D for FlankSightCone {
    fn process(&mut self, _: f64) {
        if !crate::in_editor() {
            self.redraw();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let node = self.to_gd().upcast();
        let is_blind = tree::above::<FlankActor>(&node)
            .is_some_and(|actor| assembly::components::<FlankPerception>(&actor).is_empty());
        crate::report::warnings([
            orphan_warning(&node),
            is_blind
                .then(|| "Give the actor a FlankPerception. Without one there is no cone.".into()),
        ])
    }
}
