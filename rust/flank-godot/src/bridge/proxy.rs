//! The kinematic body through which Godot's physics notices an actor.

use flank::{Actor, Vec3};
use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::prelude::*;

use crate::convert::ToEngine;

/// A longer move in one frame is a teleport, which must not fling rigid bodies.
const LONGEST_STRIDE: f32 = 2.0;

/// It has no node. Areas and rays report the actor itself as the collider.
pub struct Proxy {
    server: Gd<PhysicsServer3D>,
    body: Rid,
    shape: Rid,
    /// What Godot has been told: the feet, the radius and height, and the layers.
    feet: Option<Vec3>,
    size: [f32; 2],
    layers: u32,
}

impl Proxy {
    pub fn new(node: &Gd<Node3D>) -> Option<Self> {
        let space = node.get_viewport()?.find_world_3d()?.get_space();
        let mut server = PhysicsServer3D::singleton();
        let body = server.body_create();
        let shape = server.capsule_shape_create();
        server.body_set_mode(body, BodyMode::STATIC);
        server.body_attach_object_instance_id(body, node.instance_id().to_i64() as u64);
        server.body_set_collision_layer(body, 0);
        server.body_set_collision_mask(body, 0);
        server.body_set_space(body, space);
        Some(Self {
            server,
            body,
            shape,
            feet: None,
            size: [0.0; 2],
            layers: 0,
        })
    }

    #[inline]
    pub fn follow(&mut self, actor: &Actor, layers: u32) {
        let figure = actor.figure();
        let layers = if actor.is_alive() { layers } else { 0 };
        let radius = actor
            .definition()
            .motor
            .as_ref()
            .map_or(0.1, |motor| motor.radius);
        let size = [radius, figure.height.max(2.0 * radius)];
        if std::mem::replace(&mut self.size, size) != size {
            self.resize();
        }
        if std::mem::replace(&mut self.layers, layers) != layers {
            self.server.body_set_collision_layer(self.body, layers);
        }
        let before = self.feet.replace(figure.feet);
        if before == Some(figure.feet) {
            return;
        }
        // A static body takes a new place at once, and with no velocity.
        let is_jump = before.is_none_or(|before| before.distance(figure.feet) > LONGEST_STRIDE);
        if is_jump {
            self.server.body_set_mode(self.body, BodyMode::STATIC);
        }
        self.server.body_set_state(
            self.body,
            BodyState::TRANSFORM,
            &Transform3D::new(Basis::IDENTITY, figure.feet.engine()).to_variant(),
        );
        if is_jump {
            self.server.body_set_mode(self.body, BodyMode::KINEMATIC);
        }
    }

    fn resize(&mut self) {
        let [radius, height] = self.size;
        self.server.shape_set_data(
            self.shape,
            &vdict! { "radius" => radius, "height" => height }.to_variant(),
        );
        if self.server.body_get_shape_count(self.body) == 0 {
            self.server.body_add_shape(self.body, self.shape);
        }
        self.server.body_set_shape_transform(
            self.body,
            0,
            Transform3D::new(Basis::IDENTITY, Vector3::UP * height * 0.5),
        );
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.server.free_rid(self.body);
        self.server.free_rid(self.shape);
    }
}
