//! The node with which a designer inspects navigation.

use crate::convert::Property;
use flank::paths::{Agent, Ground};
use flank::{Kernel, MotorDefinition, Validate, Vec3};
use godot::classes::Engine;
use godot::prelude::*;

use super::results::{FlankPath, FlankPathGap};
use crate::bridge::{Bridge, tree};
use crate::class::Tuned;
use crate::convert::{ToEngine, ToSim};
use crate::report::{self, Report};

/// The mesh is drawn this far above the floor, so that it shows.
const LIFT: f32 = 0.04;

flank_class! {
    /// Shows in the editor where a walker can go. Select it to see the navigation mesh around it, and the
    /// path to its [member target]. When there is no way, it marks the gap and names the cause.
    ///
    /// It changes nothing in a running game.
    class FlankPathProbe: Node3D {
        body: MotorDefinition,
        #[init(val = Vec3::NEG_Z * 5.0)]
        goal: Vec3,
        #[init(val = 12.0)]
        reach: f32,
        /// The scene as it was in a frame.
        level: Option<(u64, Kernel)>,
    }
    tuning {
        /// Where the path leads, in the probe's own space.
        #[export]
        target: Vector3 => goal;
        /// How far around the probe the mesh is drawn.
        #[export(range = (0.0, 100.0, 0.1, suffix = "m"))]
        draw_radius: f32 => reach;
        /// See [member FlankMotor.radius].
        #[export_group(name = "Walker")]
        #[export(range = (0.1, 2.0, 0.01, suffix = "m"))]
        radius: f32 => body.radius;
        /// See [member FlankMotor.standing_height].
        #[export(range = (0.2, 10.0, 0.01, suffix = "m"))]
        standing_height: f32 => body.standing_height;
        /// See [member FlankMotor.crouched_height].
        #[export(range = (0.2, 10.0, 0.01, suffix = "m"))]
        crouched_height: f32 => body.crouched_height;
        /// See [member FlankMotor.step_height].
        #[export(range = (0.0, 2.0, 0.01, suffix = "m"))]
        step_height: f32 => body.step_height;
        /// See [member FlankMotor.max_slope_degrees].
        #[export(range = (0.0, 75.0, 0.1, suffix = "°"))]
        max_slope_degrees: f32 => body.max_slope_degrees;
    }
    enums {
        Ground {
            /// Nothing slows a walker.
            GROUND_PLAIN = 0 => Plain;
            /// It is in a costly [FlankPathArea].
            GROUND_COSTLY = 1 => Costly;
            /// There is room only to crouch.
            GROUND_LOW = 2 => Low;
            /// It is in a forbidden [FlankPathArea].
            GROUND_FORBIDDEN = 3 => Forbidden;
        }
    }
}

#[flank_api(secondary)]
impl FlankPathProbe {
    /// The path from the probe to its target, in the world.
    #[func]
    fn plan_path(&mut self) -> Option<Gd<FlankPath>> {
        let path = self.ask(|sim, agent, [from, to]| {
            sim.plan_path(from, to, agent)
                .map(|path| FlankPath::from(from, &path))
        });
        path?.or_report(&self.to_gd())
    }

    /// Why there is no way to its target, or null.
    #[func]
    fn find_path_gap(&mut self) -> Option<Gd<FlankPathGap>> {
        let gap = self.ask(|sim, agent, [from, to]| sim.find_gap(from, to, agent));
        gap?.or_report(&self.to_gd())?.map(FlankPathGap::from)
    }

    /// The edges of one kind of ground within [member draw_radius], such as [constant GROUND_PLAIN], as pairs of points in the world.
    #[func]
    fn get_mesh_lines(&mut self, ground: i64) -> PackedVector3Array {
        let wanted = Ground::read("ground", ground);
        let mut lines = Vec::new();
        let reach = self.reach;
        if let Some(wanted) = wanted.or_report(&self.to_gd()) {
            self.ask(|sim, agent, [around, _]| {
                sim.navigation_outlines(around, reach, agent, |corners, ground| {
                    let sides = (0..4).map(|at| [corners[at], corners[(at + 1) % 4]]);
                    let sides = sides.filter(|[from, to]| ground == wanted && from != to);
                    lines.extend(
                        sides
                            .flatten()
                            .map(|point| (point + Vec3::Y * LIFT).engine()),
                    );
                })
            });
        }
        lines.into()
    }
}

impl FlankPathProbe {
    /// Asks a copy of the scene, which is made once in a frame.
    fn ask<R>(&mut self, ask: impl FnOnce(&mut Kernel, Agent, [Vec3; 2]) -> R) -> Option<R> {
        let node = self.to_gd().upcast::<Node3D>();
        let frame = Engine::singleton().get_process_frames();
        if self.level.as_ref().is_none_or(|(made, _)| *made != frame) {
            let level = Bridge::snapshot_for_paths(&tree::scene_root(&node.clone().upcast()));
            self.level = Some((
                frame,
                level
                    .ok_or("it works only inside the scene tree")
                    .or_report(&node)?,
            ));
        }
        let transform = tree::placement(&node);
        let ends = [
            transform.origin.sim(),
            (transform * self.goal.engine()).sim(),
        ];
        Some(ask(
            &mut self.level.as_mut()?.1,
            Agent::of(&self.body),
            ends,
        ))
    }
}

impl Tuned for FlankPathProbe {
    fn check(&self) -> Result<(), flank::Invalid> {
        flank::Pose::at(self.goal)
            .validate()
            .map_err(|error| error.within("target"))?;
        let is_in_range = (0.0..=100.0).contains(&self.reach);
        is_in_range
            .then_some(())
            .ok_or_else(|| flank::Invalid::new("draw_radius", self.reach, "from 0 to 100"))?;
        self.body.validate()
    }

    fn retuned(&mut self) {
        if crate::in_editor() && self.base().is_inside_tree() {
            self.base_mut().update_gizmos();
        }
    }
}

#[flank_api]
impl INode3D for FlankPathProbe {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        report::warnings([(self.goal == Vec3::ZERO)
            .then(|| "Move its target away from it. As it is, it shows no path.".into())])
    }
}
