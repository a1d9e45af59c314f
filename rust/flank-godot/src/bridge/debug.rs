//! Draws what the simulation has, over the game.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::f32::consts::TAU;

use flank::{Actor, Anchor, CoverHeight, Event, Hitbox, HitboxShape, Pose, Vec3, Zone};
use godot::classes::base_material_3d::{Flags, ShadingMode};
use godot::classes::mesh::PrimitiveType;
use godot::classes::node::InternalMode;
use godot::classes::{ImmediateMesh, MeshInstance3D, StandardMaterial3D};
use godot::prelude::*;

use super::Bridge;
use crate::convert::{ToEngine, ToSim};
use crate::events::Handle;

pub type Line = [Vec3; 2];

/// Adds a line to the drawing.
pub type Draw<'a> = &'a mut dyn FnMut(Line, Color);

/// How many lines of recent shots and noises stay on screen, and for how many seconds.
const TRAIL_LINES: usize = 2048;
const TRAIL_SECONDS: u64 = 1;

#[derive(Default)]
pub struct Drawing {
    node: Cell<Handle>,
    trail: RefCell<VecDeque<(u64, Line, Color)>>,
}

pub fn ring(centre: Vec3, u: Vec3, v: Vec3) -> impl Iterator<Item = Line> {
    let point = move |step: u8| {
        centre + u * (f32::from(step) * TAU / 16.0).cos() + v * (f32::from(step) * TAU / 16.0).sin()
    };
    (0..16).map(move |step| [point(step), point(step + 1)])
}

/// A level circle.
pub fn circle(centre: Vec3, radius: f32, color: Color, draw: Draw) {
    ring(centre, Vec3::X * radius, Vec3::Z * radius).for_each(|line| draw(line, color));
}

/// A line from each point to the next.
pub fn polyline(points: impl IntoIterator<Item = Vec3>, color: Color, draw: Draw) {
    points.into_iter().reduce(|from, to| {
        draw([from, to], color);
        to
    });
}

/// The outline of a hitbox, in the space of its actor.
pub fn hitbox_lines(hitbox: &Hitbox) -> Vec<Line> {
    let half = hitbox.size * 0.5;
    let mut lines = Vec::new();
    if hitbox.shape == HitboxShape::Box {
        let corner = |bits: u8| {
            half * Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }))
        };
        lines.extend((0..8).flat_map(|bits| {
            [1, 2, 4]
                .into_iter()
                .filter(move |bit| bits & bit == 0)
                .map(move |bit| [corner(bits), corner(bits | bit)])
        }));
    } else {
        let arm = Vec3::Y
            * if hitbox.shape == HitboxShape::Capsule {
                (half.y - half.x).max(0.0)
            } else {
                0.0
            };
        let [x, y, z] = Vec3::AXES.map(|axis| axis * half.x);
        lines.extend([arm, -arm].into_iter().flat_map(|end| ring(end, x, z)));
        for side in [x, z] {
            lines.extend(
                ring(Vec3::ZERO, side, y)
                    .map(|line| line.map(|end| end + arm * (line[0].y + line[1].y).signum())),
            );
            lines.extend([side, -side].map(|side| [side - arm, side + arm]));
        }
    }
    lines
        .into_iter()
        .map(|line| line.map(|end| hitbox.pose.to_world(end)))
        .collect()
}

fn actor_lines(actor: &Actor, delay: f32, draw: &mut impl FnMut(Line, Color)) {
    let figure = actor.figure_before(delay);
    for hitbox in actor.hitboxes(&figure).filter(|_| actor.is_alive()) {
        let color = match hitbox.zone {
            Zone::Head => Color::RED,
            Zone::Chest => Color::ORANGE,
            _ => Color::YELLOW,
        };
        hitbox_lines(&hitbox)
            .into_iter()
            .for_each(|line| draw(line.map(|end| figure.pose().to_world(end)), color));
    }
    if let Some(motor) = &actor.definition().motor {
        let color = if actor.is_on_floor() {
            Color::SKY_BLUE
        } else {
            Color::WHITE
        };
        ring(figure.feet, Vec3::X * motor.radius, Vec3::Z * motor.radius)
            .for_each(|line| draw(line, color));
        draw([figure.feet, figure.feet + actor.velocity() * 0.25], color);
    }
}

fn anchor_lines(anchor: &Anchor) -> [Line; 5] {
    let side = anchor.right() * anchor.width * 0.5;
    let up = Vec3::Y
        * if anchor.height == CoverHeight::Low {
            1.0
        } else {
            1.8
        };
    [
        [-side, side],
        [-side, up - side],
        [side, up + side],
        [up - side, up + side],
        [Vec3::ZERO, anchor.normal() * 0.5],
    ]
    .map(|line| line.map(|end| anchor.position + end))
}

fn axes(pose: Pose) -> [Line; 3] {
    Vec3::AXES.map(|axis| [pose.to_world(axis * -0.5), pose.to_world(axis * 0.5)])
}

impl Bridge {
    /// Keeps shots and noises for the drawing, while there is one.
    pub(super) fn trace(&self, event: &Event) {
        if self.drawing.node.get().id().is_none() {
            return;
        }
        let tick = self.sim.borrow().tick();
        let mut trail = self.drawing.trail.borrow_mut();
        match event {
            Event::BulletEnded(shot, end) => {
                trail.push_back((tick, [shot.origin, *end], Color::WHITE))
            }
            Event::Noise(noise) => trail.extend(
                ring(
                    noise.position,
                    Vec3::X * noise.radius,
                    Vec3::Z * noise.radius,
                )
                .map(|line| (tick, line, Color::MEDIUM_PURPLE)),
            ),
            _ => {}
        }
        let excess = trail.len().saturating_sub(TRAIL_LINES);
        trail.drain(..excess);
    }

    fn debug_lines(&self, camera: Option<Vec3>) -> Vec<(Line, Color)> {
        let mut lines = Vec::new();
        for plugin in self.plugins() {
            plugin.debug_lines(&mut self.sim.borrow_mut(), camera, &mut |line, color| {
                lines.push((line, color))
            });
        }
        let sim = self.sim.borrow();
        // From inside, an actor's own head would cross the whole screen.
        let is_seen = |actor: &Actor| {
            camera.is_none_or(|camera| {
                camera.distance(actor.figure_before(self.view_delay()).eye()) > 0.4
            })
        };
        sim.actors()
            .filter(|(.., actor)| is_seen(actor))
            .for_each(|(.., actor)| {
                actor_lines(actor, self.view_delay(), &mut |line, color| {
                    lines.push((line, color))
                })
            });

        lines.extend(
            sim.anchors()
                .flat_map(|(_, anchor)| anchor_lines(anchor))
                .map(|line| (line, Color::SPRING_GREEN)),
        );
        lines.extend(
            sim.movers()
                .flat_map(|(_, mover)| axes(mover.pose()))
                .map(|line| (line, Color::CYAN)),
        );
        let mut trail = self.drawing.trail.borrow_mut();
        let life = TRAIL_SECONDS * u64::from(sim.settings().tick_rate.per_second());
        trail.retain(|(tick, ..)| sim.tick().abs_diff(*tick) < life);
        lines.extend(trail.iter().map(|(_, line, color)| (*line, *color)));
        lines
    }

    pub(super) fn draw_debug(&self) {
        let existing = self.drawing.node.get().get::<MeshInstance3D>();
        let Some(mut world) = self.existing_world().filter(|world| {
            world.is_inside_tree() && (world.bind().draws_debug() || self.online.draws_shots())
        }) else {
            self.drawing.node.take();
            return existing.into_iter().for_each(|mut node| node.queue_free());
        };
        let node = existing.unwrap_or_else(|| {
            let node = canvas();
            self.drawing.node.set(Handle::of(Some(&node)));
            world
                .add_child_ex(&node)
                .internal(InternalMode::BACK)
                .done();
            node
        });
        let camera = node
            .get_viewport()
            .and_then(|viewport| viewport.get_camera_3d());
        let (Some(Ok(mut mesh)), lines) = (
            node.get_mesh().map(Gd::try_cast::<ImmediateMesh>),
            if world.bind().draws_debug() {
                self.debug_lines(camera.map(|camera| camera.get_global_position().sim()))
            } else {
                Vec::new()
            },
        ) else {
            return;
        };
        let lines = [lines, self.online.shot_lines()].concat();
        mesh.clear_surfaces();
        if !lines.is_empty() {
            mesh.surface_begin(PrimitiveType::LINES);
            for (line, color) in lines {
                mesh.surface_set_color(color);
                line.iter()
                    .for_each(|end| mesh.surface_add_vertex(end.engine()));
            }
            mesh.surface_end();
        }
    }
}

fn canvas() -> Gd<MeshInstance3D> {
    let mut node = MeshInstance3D::new_alloc();
    let mut material = StandardMaterial3D::new_gd();
    material.set_shading_mode(ShadingMode::UNSHADED);
    for flag in [
        Flags::ALBEDO_FROM_VERTEX_COLOR,
        Flags::DISABLE_DEPTH_TEST,
        Flags::DISABLE_FOG,
    ] {
        material.set_flag(flag, true);
    }
    node.set_name("DebugLines");
    node.set_as_top_level(true);
    node.set_cast_shadows_setting(godot::classes::geometry_instance_3d::ShadowCastingSetting::OFF);
    node.set_mesh(&ImmediateMesh::new_gd());
    node.set_material_override(&material);
    node
}
