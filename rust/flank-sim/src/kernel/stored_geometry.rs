//! Bodies as a level file has them: each shape once, however many parts use it.

use std::collections::HashMap;
use std::sync::Arc;

use flank_core::envelope::FileError;
use flank_core::{Key, Name};
use flank_world::{BodyDefinition, Mount, Part, Pose, Shape};
use glam::Affine3A;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct StoredPart {
    /// The index of its shape.
    shape: u32,
    transform: Affine3A,
    surface: Name,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredBody {
    parts: Vec<StoredPart>,
    pose: Pose,
    layers: u32,
    mount: Option<Mount>,
}

#[derive(Default)]
pub(super) struct StoredGeometry {
    pub shapes: Vec<Arc<Shape>>,
    pub bodies: Vec<(Key, StoredBody)>,
}

impl StoredGeometry {
    pub fn of<'a>(bodies: impl Iterator<Item = (&'a Key, &'a BodyDefinition, Pose)>) -> Self {
        let mut stored = Self::default();
        let mut indices = HashMap::new();
        for (key, body, pose) in bodies {
            let parts = body.parts.iter().map(|part| StoredPart {
                shape: *indices.entry(Arc::as_ptr(&part.shape)).or_insert_with(|| {
                    stored.shapes.push(part.shape.clone());
                    stored.shapes.len() as u32 - 1
                }),
                transform: part.transform,
                surface: part.surface.clone(),
            });
            let body = StoredBody {
                parts: parts.collect(),
                pose,
                layers: body.layers,
                mount: body.mount.clone(),
            };
            stored.bodies.push((key.clone(), body));
        }
        stored
    }

    pub fn into_bodies(self) -> Result<Vec<(Key, BodyDefinition)>, FileError> {
        let restore = |(key, stored): (Key, StoredBody)| {
            let parts = stored.parts.into_iter().map(|stored| {
                let mut part = Part::new(
                    self.shapes.get(stored.shape as usize)?.clone(),
                    stored.transform,
                );
                part.surface = stored.surface;
                Some(part)
            });
            let missing =
                || FileError::Damaged(format!("body {key:?} names a shape that is not there"));
            let mut body = BodyDefinition::of_parts(
                parts.collect::<Option<_>>().ok_or_else(missing)?,
                stored.pose,
            );
            (body.layers, body.mount) = (stored.layers, stored.mount);
            Ok((key, body))
        };
        self.bodies.into_iter().map(restore).collect()
    }
}
