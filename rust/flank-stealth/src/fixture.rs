//! What a designer places for stealth.

use easy_ext::ext;
use flank_core::limits::SECONDS;
use flank_core::{Key, Name};
use flank_sim::{CustomFixture, Fixtures, register};
use flank_world::Pose;
use flank_world::tuning::{Any, DEGREES, METRES, Sound};
use glam::Vec3;

use crate::{CrowdDefinition, Schedule};

flank_world::tuning! {
    /// A place that hides bodies.
    Container {
        /// Where it stands.
        position: Vec3 = Vec3::ZERO, Sound;
        /// The bodies that it holds.
        capacity: u32 = 2, 0..=1000;
    }
}

flank_world::tuning! {
    /// A stop on a patrol.
    Waypoint {
        /// Where it is.
        position: Vec3 = Vec3::ZERO, Sound;
        /// How long the walker stays.
        wait_seconds: f32 = 0.0, SECONDS;
        /// Where he faces meanwhile.
        yaw_degrees: f32 = 0.0, DEGREES;
    }
}

flank_world::tuning! {
    /// A patrol.
    Route {
        /// Its stops, in order.
        waypoints: Vec<Waypoint> = Vec::new(), Sound;
        /// Whether the last stop leads to the first. If not, the walker goes back the way he came.
        is_loop: bool = true, Any;
    }
}

flank_world::tuning! {
    /// A way out for a crowd in panic.
    Exit {
        /// Where it is.
        position: Vec3 = Vec3::ZERO, Sound;
        /// How near one must come to be out.
        radius: f32 = 1.5, METRES;
        /// The people who can leave by it.
        capacity: u32 = 1000, 0..=1_000_000;
    }
}

flank_world::tuning! {
    /// A box that only some disguises may enter. Everywhere else is open to all of them.
    Area {
        /// What disguises call it. Several boxes can share a name.
        name: Name = Name::fixed("restricted"), Sound;
        /// The middle of its floor.
        pose: Pose = Pose::default(), Sound;
        /// Its sides.
        size: Vec3 = Vec3::new(6.0, 3.0, 6.0), Sound;
    }
}

impl Area {
    /// Whether feet are inside.
    pub fn contains(&self, feet: Vec3) -> bool {
        let local = self.pose.to_local(feet + Vec3::Y * 0.25) - Vec3::Y * (self.size.y * 0.5);
        local.abs().cmple(self.size * 0.5).all()
    }
}

macro_rules! fixtures {
    ($($kind:ident = $name:literal,)+) => {$(
        impl CustomFixture for $kind {
            const NAME: &'static str = $name;
        }

        register!(fixture $kind);
    )+};
}

fixtures! {
    Area = "area",
    Container = "container",
    CrowdDefinition = "crowd",
    Exit = "exit",
    Route = "route",
    Schedule = "schedule",
}

/// Finds stealth's fixtures among all.
#[ext(Places)]
pub(crate) impl Fixtures {
    /// The zones that feet are in.
    fn areas_at(&self, feet: Vec3) -> impl Iterator<Item = &Area> {
        let areas = self.all::<Area>().map(|(_, area)| area);
        areas.filter(move |area| area.contains(feet))
    }

    /// A route that has a waypoint.
    fn route(&self, key: Option<&Key>) -> Option<&Route> {
        self.find(key?)
            .filter(|route: &&Route| !route.waypoints.is_empty())
    }

    fn schedule(&self, key: Option<&Key>) -> Option<&Schedule> {
        self.find(key?)
    }

    fn exits(&self) -> impl Iterator<Item = (&Key, &Exit)> {
        self.all()
    }
}
