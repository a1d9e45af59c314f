//! Draws ladders and water in the debug view.

use flank::traversal::{Ladder, Water};
use flank::{Kernel, Pose, Vec3};
use godot::prelude::*;

use crate::bridge::BridgePlugin;
use crate::bridge::debug::{Draw, polyline};

#[derive(Default)]
struct TraversalPlugin;

register_bridge_plugin!(TraversalPlugin);

/// The rectangle around a middle that two half sides span. Only the pose's yaw counts.
fn rectangle(pose: Pose, middle: Vec3, [u, v]: [Vec3; 2], color: Color, draw: Draw) {
    let pose = Pose::at(pose.position).turned(pose.yaw());
    let corners = [u + v, u - v, -u - v, v - u, u + v];
    polyline(
        corners.map(|corner| pose.to_world(middle + corner)),
        color,
        draw,
    );
}

impl BridgePlugin for TraversalPlugin {
    fn debug_lines(&self, sim: &mut Kernel, _: Option<Vec3>, draw: Draw) {
        for (_, ladder) in sim.fixtures.all::<Ladder>() {
            let up = Vec3::Y * ladder.height * 0.5;
            rectangle(
                ladder.pose,
                up,
                [Vec3::X * ladder.width * 0.5, up],
                Color::GOLD,
                draw,
            );
        }
        for (_, water) in sim.fixtures.all::<Water>() {
            let halves = [Vec3::X, Vec3::Z].map(|axis| axis * water.size * 0.5);
            rectangle(water.pose, Vec3::ZERO, halves, Color::DEEP_SKY_BLUE, draw);
        }
    }
}
