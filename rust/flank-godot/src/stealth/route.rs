//! Patrol routes.

use flank::prelude::*;
use flank::stealth::{Route, Waypoint};
use flank::{Command, Fixture};
use godot::prelude::*;

use super::schedule::FlankAppointment;
use crate::bridge::{Bridge, FixtureKeys, tree};
use crate::convert::split;
use crate::nodes::fixture::{FixtureLink, children};

flank_class! {
    /// A patrol for a [FlankGuard] or a [FlankAppointment]. Its stops are its [FlankWaypoint] children, in order.
    ///
    /// A walker joins it at the nearest stop, finds his own way between stops, and passes over one that he cannot reach.
    class FlankRoute: Node3D { rules: Route, fixture_link: FixtureLink, }
    tuning {
        /// Whether the last stop leads to the first. If not, the walker goes back the way he came.
        #[export]
        is_loop: bool => rules.is_loop;
    }
}

flank_class! {
    /// A stop of a [FlankRoute]. A walker who waits here faces its -Z.
    class FlankWaypoint: Node3D { rules: Waypoint, }
    tuning {
        /// How long the walker stays.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        wait_seconds: f32 => rules.wait_seconds;
    }
}

/// The waypoint or appointment of an index.
pub fn entry_of(list: &Gd<Node3D>, index: usize) -> Option<Gd<Node3D>> {
    children::<FlankWaypoint>(list)
        .map(Gd::upcast)
        .chain(children::<FlankAppointment>(list).map(Gd::upcast))
        .nth(index)
}

impl FlankRoute {
    pub(super) fn route(&self) -> Route {
        let mut route = self.rules.clone();
        route
            .waypoints
            .extend(children::<FlankWaypoint>(&self.node()).map(|node| {
                let mut waypoint = node.bind().rules.clone();
                let pose = split(tree::placement(&node.clone().upcast())).0;
                (waypoint.position, waypoint.yaw_degrees) = (pose.position, pose.yaw());
                waypoint
            }));
        route
    }

    fn build(&self, _: FixtureKeys) -> Fixture {
        Fixture::new(self.route())
    }

    /// Mirrors the scene to find the waypoints that are cut off.
    fn problems(&self) -> Vec<Option<String>> {
        let (node, route) = (self.node(), self.route());
        if route.waypoints.is_empty() {
            return vec![Some(
                "Give it FlankWaypoint children. As it is, it leads nowhere.".into(),
            )];
        }
        let level = Bridge::snapshot_for_paths(&tree::scene_root(&node.clone().upcast()));
        let Some(mut sim) = level.filter(|sim| sim.bodies().len() > 0) else {
            return Vec::new();
        };
        let refused = sim
            .apply(Command::SetFixture(
                "route".into(),
                Some(Fixture::new(route)),
            ))
            .err();
        let concerns = sim.review().into_iter().map(|concern| {
            Some(format!(
                "{}: {}",
                entry_of(&node, concern.entry?)?.get_name(),
                concern.problem
            ))
        });
        concerns
            .chain([refused.map(|error| error.to_string())])
            .collect()
    }
}

fixture!(FlankRoute {
    const IS_NAMED_BY_OTHERS: bool = true;
});
entry!(FlankWaypoint of FlankRoute);
