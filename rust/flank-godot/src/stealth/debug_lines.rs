//! The debug drawing of stealth.

use flank::ai::Light;
use flank::paths::{Agent, Ground};
use flank::prelude::*;
use flank::stealth::{Area, Awareness, Container, CrowdDefinition, Exit, Route};
use flank::{Kernel, Vec3};
use godot::prelude::*;

use crate::bridge::debug::{Draw, circle, polyline};

/// How far around the camera the navigation mesh is drawn, in metres.
const MESH_RADIUS: f32 = 14.0;

/// The mesh near the camera, in a level that has somebody to walk on it.
pub fn navigation_lines(sim: &mut Kernel, camera: Vec3, draw: Draw) {
    if sim.actors().any(|(.., actor)| actor.guard().is_some())
        || sim
            .fixtures()
            .any(|(_, fixture)| fixture.is::<CrowdDefinition>())
    {
        sim.navigation_outlines(camera, MESH_RADIUS, Agent::default(), |corners, ground| {
            let color = match ground {
                Ground::Costly => Color::DARK_ORANGE,
                Ground::Low => Color::MEDIUM_PURPLE,
                Ground::Forbidden => Color::DARK_RED,
                _ => Color::DARK_SLATE_GRAY,
            };
            polyline(corners.into_iter().chain([corners[0]]), color, draw)
        });
    }
}

pub fn stealth_lines(sim: &Kernel, draw: Draw) {
    for (id, _, actor) in sim.actors() {
        let feet = actor.position();
        if let Some(perception) = actor.perception() {
            let color = match perception.awareness() {
                Awareness::Calm => Color::GREEN,
                Awareness::Hostile => Color::RED,
                _ => Color::YELLOW,
            };
            polyline(
                [vec![feet], sim.cone_outline(id, feet.y, 24), vec![feet]].concat(),
                color,
                draw,
            );
            perception
                .causes()
                .iter()
                .for_each(|cause| draw([actor.eyes().0, cause.stimulus.position], color));
        }
        actor
            .guard()
            .inspect(|guard| polyline([feet].into_iter().chain(guard.path()), Color::CYAN, draw));
    }
    for (key, fixture) in sim.fixtures() {
        let (centre, radius, color) = if let Some(light) = fixture.get::<Light>() {
            (
                light.position,
                light.bulb_radius,
                if sim.is_light_on(key) == Some(true) {
                    Color::GOLD
                } else {
                    Color::DIM_GRAY
                },
            )
        } else if let Some(exit) = fixture.get::<Exit>() {
            (exit.position, exit.radius, Color::SPRING_GREEN)
        } else if let Some(container) = fixture.get::<Container>() {
            (container.position, 0.5, Color::SADDLE_BROWN)
        } else if let Some(route) = fixture.get::<Route>() {
            polyline(
                route.waypoints.iter().map(|stop| stop.position),
                Color::STEEL_BLUE,
                draw,
            );
            continue;
        } else if let Some(area) = fixture.get::<Area>() {
            let corners = [
                [-0.5, -0.5],
                [0.5, -0.5],
                [0.5, 0.5],
                [-0.5, 0.5],
                [-0.5, -0.5],
            ];
            polyline(
                corners.map(|[x, z]| area.pose.to_world(Vec3::new(x, 0.0, z) * area.size)),
                Color::ORANGE_RED,
                draw,
            );
            continue;
        } else {
            continue;
        };
        circle(centre, radius, color, draw);
    }
    for cloud in sim.clouds() {
        circle(cloud.position, cloud.radius, Color::LIGHT_GRAY, draw);
    }
}
