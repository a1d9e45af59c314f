//! The upright faces of the level, which cover is generated from.

use glam::{Mat3, Vec3};

use super::Level;
use crate::solid::{Solid, box_triangles, triangle_normal};

/// The extent of one upright triangle.
#[derive(Clone, Copy, Debug)]
pub struct WallFace {
    /// Horizontal, and of length 1.
    pub normal: Vec3,
    /// Its corners, in the world.
    pub corners: [Vec3; 3],
}

impl Level {
    /// The faces within 10° of upright, of the bodies on `mask` that no mover carries.
    pub fn wall_faces(&self, mask: u32) -> Vec<WallFace> {
        let mut faces = Vec::new();
        let mut parts = Vec::new();
        for (_, _, body) in self
            .iter()
            .filter(|(.., body)| body.layers & mask != 0 && body.definition().mount.is_none())
        {
            body.overlapping(
                &body.pose,
                &body.bounds,
                Vec3::ZERO,
                &mut parts,
                |frame, solid, _| {
                    let mut add = |corners: [Vec3; 3]| {
                        let corners = frame.triangle(&corners);
                        let normal = triangle_normal(&corners);
                        if normal.y.abs() < 0.174 {
                            faces.push(WallFace {
                                normal: normal.with_y(0.0).normalize(),
                                corners,
                            });
                        }
                    };
                    match *solid {
                        Solid::Aligned { centre, half } => {
                            box_triangles(centre, half, Mat3::IDENTITY).for_each(&mut add)
                        }
                        Solid::Cuboid { centre, half, axes } => {
                            box_triangles(centre, half, axes).for_each(&mut add)
                        }
                        Solid::Hull(ref hull) => hull.triangles.iter().copied().for_each(&mut add),
                        Solid::Triangle(corners, _) => add(corners),
                        Solid::Rod { .. } | Solid::HalfSpace(_) => {}
                    }
                },
            );
        }
        faces
    }
}
