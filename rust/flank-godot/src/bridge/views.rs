//! What the cameras of a world see, so that work on what is far away or off the screen can be spared.

use std::cell::{Cell, RefCell};

use godot::classes::Viewport;
use godot::prelude::*;

use super::{ActorLink, Bridge};
use crate::convert::{ToEngine, inverse};

/// How much a camera with the usual vertical view of 72° magnifies.
const USUAL_ZOOM: f32 = 1.376;

struct View {
    to_camera: Transform3D,
    projection: Projection,
}

#[derive(Default)]
pub struct Views {
    list: RefCell<Vec<View>>,
    /// Whether the list is of this frame.
    is_current: Cell<bool>,
}

/// How a place is seen.
#[derive(Clone, Copy)]
pub enum Visibility {
    /// The world has no camera.
    Unknown,
    /// It looks as large as it would to a usual camera at this distance.
    OnScreen(f32),
    /// It is this far from the nearest camera.
    OffScreen(f32),
}

impl View {
    fn visibility(&self, centre: Vector3, radius: f32) -> Visibility {
        let local = self.to_camera * centre;
        let clip = self.projection * Vector4::new(local.x, local.y, local.z, 1.0);
        let zoom = Vector2::new(self.projection.cols[0].x, self.projection.cols[1].y).abs();
        let is_within = |offset: f32, zoom: f32| offset.abs() <= clip.w + radius * zoom.hypot(1.0);
        if local.z < radius && is_within(clip.x, zoom.x) && is_within(clip.y, zoom.y) {
            Visibility::OnScreen(clip.w.max(0.0) * USUAL_ZOOM / zoom.y)
        } else {
            Visibility::OffScreen(local.length())
        }
    }
}

impl Views {
    pub(super) fn expire(&self) {
        self.is_current.set(false);
    }
}

impl Bridge {
    /// How well a sphere is seen by the camera that sees it best. The cameras are read once in each frame.
    pub fn visibility_of(&self, centre: Vector3, radius: f32) -> Visibility {
        if !self.views.is_current.replace(true) {
            self.views.list.replace(self.find_views());
        }
        let views = self.views.list.borrow();
        let by_view = views.iter().map(|view| view.visibility(centre, radius));
        by_view.fold(Visibility::Unknown, |best, next| match (best, next) {
            (Visibility::OnScreen(a), Visibility::OnScreen(b)) => Visibility::OnScreen(a.min(b)),
            (Visibility::OffScreen(a), Visibility::OffScreen(b)) => Visibility::OffScreen(a.min(b)),
            (Visibility::OnScreen(_), _) => best,
            _ => next,
        })
    }

    fn find_views(&self) -> Vec<View> {
        let view = |id| {
            let viewport = Gd::<Viewport>::try_from_instance_id(id).ok()?;
            let world = viewport.find_world_3d()?.instance_id();
            let is_ours = Some(world) == self.space && !viewport.is_3d_disabled();
            let camera = viewport.get_camera_3d().filter(|_| is_ours)?;
            Some(View {
                to_camera: inverse(camera.get_camera_transform()),
                projection: camera.get_camera_projection(),
            })
        };
        let viewports = self.mirror.borrow().viewports();
        viewports.into_iter().filter_map(view).collect()
    }
}

impl ActorLink {
    /// How the cameras see a sphere around the actor's middle.
    pub fn visibility(&self, radius: f32) -> Visibility {
        let visibility = |bridge: &Bridge| {
            let figure = bridge.sim.borrow().actor(self.id.get()?)?.figure();
            Some(bridge.visibility_of(figure.feet.midpoint(figure.eye()).engine(), radius))
        };
        self.bridge()
            .as_deref()
            .and_then(visibility)
            .unwrap_or(Visibility::Unknown)
    }
}
