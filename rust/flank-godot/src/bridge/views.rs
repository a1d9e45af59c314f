//! What the cameras of a world see, so that work on what is far away or off the screen can be spared.

use std::cell::{Cell, RefCell};

use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{SubViewport, Viewport};
use godot::prelude::*;

use super::{ActorLink, Bridge};
use crate::convert::{ToEngine, inverse};

/// How much a camera with the usual vertical view of 72° magnifies.
const USUAL_ZOOM: f32 = 1.376;

struct View {
    to_camera: Transform3D,
    projection: Projection,
    far: f32,
}

#[derive(Default)]
pub struct Views {
    list: RefCell<Vec<View>>,
    /// Whether the list is of this frame.
    is_current: Cell<bool>,
}

/// How a place is seen.
#[derive(Clone, Copy)]
pub struct Visibility {
    /// Whether any camera has it in its picture.
    pub is_on_screen: bool,
    /// From the nearest camera. One that magnifies it counts as being nearer.
    pub distance: f32,
}

impl Visibility {
    /// With no camera, nothing may be left out.
    pub const UNKNOWN: Self = Self {
        is_on_screen: true,
        distance: 0.0,
    };

    fn best(self, other: Self) -> Self {
        Self {
            is_on_screen: self.is_on_screen || other.is_on_screen,
            distance: self.distance.min(other.distance),
        }
    }
}

impl View {
    fn visibility(&self, centre: Vector3, radius: f32) -> Visibility {
        let local = self.to_camera * centre;
        let clip = self.projection * Vector4::new(local.x, local.y, local.z, 1.0);
        let zoom = Vector2::new(self.projection.cols[0].x, self.projection.cols[1].y).abs();
        let is_within = |offset: f32, zoom: f32| offset.abs() <= clip.w + radius * zoom.hypot(1.0);
        let is_on_screen = (-radius..self.far + radius).contains(&-local.z)
            && is_within(clip.x, zoom.x)
            && is_within(clip.y, zoom.y);
        let mut distance = local.length();
        if is_on_screen {
            distance = distance.min(clip.w.max(0.0) * USUAL_ZOOM / zoom.y);
        }
        Visibility {
            is_on_screen,
            distance,
        }
    }
}

fn is_drawn(viewport: &Gd<Viewport>) -> bool {
    let inner = viewport.clone().try_cast::<SubViewport>();
    !viewport.is_3d_disabled()
        && !inner.is_ok_and(|inner| inner.get_update_mode() == UpdateMode::DISABLED)
}

impl Views {
    pub(super) fn expire(&self) {
        self.is_current.set(false);
    }
}

impl Bridge {
    /// How the cameras see a sphere. They are read once in each frame.
    pub fn visibility_of(&self, centre: Vector3, radius: f32) -> Visibility {
        if !self.views.is_current.replace(true) {
            self.views.list.replace(self.find_views());
        }
        let views = self.views.list.borrow();
        let by_view = views.iter().map(|view| view.visibility(centre, radius));
        by_view
            .reduce(Visibility::best)
            .unwrap_or(Visibility::UNKNOWN)
    }

    fn find_views(&self) -> Vec<View> {
        let view = |id| {
            let viewport = Gd::<Viewport>::try_from_instance_id(id).ok()?;
            let world = viewport.find_world_3d()?.instance_id();
            let is_ours = Some(world) == self.space && is_drawn(&viewport);
            let camera = viewport.get_camera_3d().filter(|_| is_ours)?;
            Some(View {
                to_camera: inverse(camera.get_camera_transform()),
                projection: camera.get_camera_projection(),
                far: camera.get_far(),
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
            .unwrap_or(Visibility::UNKNOWN)
    }
}
