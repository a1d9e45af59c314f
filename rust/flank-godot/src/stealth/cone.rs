//! A watcher's cone, drawn on the ground.

use std::collections::HashMap;

use flank::ai::{Brightness, Light, Perception, PerceptionSettings};
use flank::prelude::*;
use flank::stealth::Awareness;
use flank::{ActorId, Kernel, Vec3};
use godot::classes::node::InternalMode;
use godot::classes::{Camera3D, MeshInstance3D};
use godot::prelude::*;

use super::FlankPerception;
use super::paint::{ground_paint, paint};
use crate::bridge::tree;
use crate::class::Tuned;
use crate::convert::ToSim;
use crate::events::Handle;
use crate::nodes::OfActor;
use crate::nodes::component::orphan_warning;
use crate::nodes::{FlankActor, assembly};

const RAYS: usize = 32;
const RINGS: usize = 10;
/// The share of the colour that is left where the dark hides.
const FAINT: f32 = 0.15;
/// The ticks between drawings while he moves, and while he does not.
const PERIODS: [u64; 2] = [2, 10];
/// The light is looked up once for each square of this side, and kept for about so many ticks.
const PATCH: f32 = 0.5;
const PATCH_TICKS: u64 = 90;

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
        actor: Handle,
        drawn: Option<Drawing>,
        shade: Shade,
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

/// What the cone was last drawn for.
struct Drawing {
    tick: u64,
    eyes: (Vec3, Vec3),
}

/// Where it is dark.
#[derive(Default)]
struct Shade {
    /// Whether each patch is dark, and when that was found.
    patches: HashMap<[i32; 3], (bool, u64)>,
    /// The lamps that shone, and the clouds, when they were.
    counts: [usize; 2],
}

impl Shade {
    fn forget_what_is_old(&mut self, sim: &Kernel) {
        let lamps = sim
            .fixtures()
            .filter(|(key, fixture)| fixture.is::<Light>() && sim.is_light_on(key) == Some(true));
        let counts = [lamps.count(), sim.clouds().len()];
        let is_same = std::mem::replace(&mut self.counts, counts) == counts;
        // Patches differ in their span, so that they are not all due at once.
        self.patches.retain(|[x, _, z], (_, found)| {
            is_same
                && sim.tick().wrapping_sub(*found)
                    < PATCH_TICKS / 2 + u64::from((x * 7 + z * 13).unsigned_abs()) % PATCH_TICKS
        });
    }

    fn is_dark(&mut self, sim: &Kernel, feet: Vec3) -> bool {
        let find = || {
            (
                sim.settings()
                    .custom::<PerceptionSettings>()
                    .brightness(sim.light_at(feet, 1.8))
                    == Brightness::Dark,
                sim.tick(),
            )
        };
        self.patches
            .entry((feet / PATCH).round().as_ivec3().to_array())
            .or_insert_with(find)
            .0
    }
}

impl FlankSightCone {
    fn points(&mut self, sim: &Kernel, id: ActorId) -> Option<Vec<(Vec3, Color)>> {
        let actor = sim.actor(id)?;
        let apex = actor.eyes().0.with_y(actor.position().y - self.drop);
        let color = match actor.perception()?.awareness() {
            Awareness::Calm => self.calm,
            Awareness::Hostile => self.hostile,
            _ => self.wary,
        };
        let rings =
            |end: Vec3| (0..=RINGS).map(move |ring| apex.lerp(end, ring as f32 / RINGS as f32));
        let settings = sim.settings().custom::<PerceptionSettings>();
        let needs_light = !actor.definition().tuning::<Perception>()?.sees_in_dark;
        self.shade.forget_what_is_old(sim);
        let mut is_hidden = |point: Vec3| {
            needs_light
                && point.distance(apex) > settings.dark_range
                && self.shade.is_dark(sim, point)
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

    /// Whether it is near enough, and not wholly behind the camera.
    fn is_in_view(&self, camera: &Gd<Camera3D>, (apex, ahead): (Vec3, Vec3), range: f32) -> bool {
        let view = camera.get_global_transform();
        let away = apex - view.origin.sim();
        let back = view.basis.col_c().sim();
        away.length() <= self.reach
            && (away + ahead * range * 0.5).dot(back) < range
            && self.base().is_visible_in_tree()
    }

    fn redraw(&mut self) {
        let Some(simulated) = self
            .actor
            .get::<FlankActor>()
            .and_then(|actor| actor.simulated())
        else {
            return;
        };
        let Some((drawing, range)) = simulated.query(|sim, id| {
            let actor = sim.actor(id)?;
            let drawing = Drawing {
                tick: sim.tick(),
                eyes: actor.eyes(),
            };
            Some((
                drawing,
                actor.definition().tuning::<Perception>()?.sight_range,
            ))
        }) else {
            return;
        };
        if !self.is_due(&drawing) {
            return;
        }
        let Some(camera) = self
            .base()
            .get_viewport()
            .and_then(|view| view.get_camera_3d())
        else {
            return;
        };
        let is_shown = self.is_in_view(&camera, drawing.eyes, range);
        self.drawn = Some(drawing);
        let points = is_shown
            .then(|| simulated.query(|sim, id| self.points(sim, id)))
            .flatten()
            .unwrap_or_default();
        let corners = (0..(RAYS - 1) * (RINGS + 1)).filter(|at| at % (RINGS + 1) != RINGS);
        let quads = corners.map(|at| [at, at + 1, at + RINGS + 2, at + RINGS + 1]);
        paint(&self.mesh(), &points, quads);
    }

    /// Cones take turns, and one whose eyes have not moved is drawn less often.
    fn is_due(&self, next: &Drawing) -> bool {
        let own = self.base().instance_id().to_i64().unsigned_abs() % 101;
        self.drawn.as_ref().is_none_or(|drawn| {
            let period = PERIODS[usize::from(drawn.eyes == next.eyes)];
            drawn.tick.wrapping_add(own) / period != next.tick.wrapping_add(own) / period
        })
    }

    fn mesh(&mut self) -> Gd<MeshInstance3D> {
        let mesh = self.canvas.get().unwrap_or_else(|| {
            let mesh = ground_paint();
            self.base_mut()
                .add_child_ex(&mesh)
                .internal(InternalMode::BACK)
                .done();
            mesh
        });
        self.canvas = Handle::of(Some(&mesh));
        mesh
    }
}

impl Tuned for FlankSightCone {
    fn retuned(&mut self) {
        self.drawn = None;
    }
}

#[flank_api]
impl INode3D for FlankSightCone {
    fn enter_tree(&mut self) {
        self.actor = Handle::of(tree::above::<FlankActor>(&self.to_gd().upcast()).as_ref());
    }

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
