//! What a game can ask about paths. A question bakes the part of the mesh that it needs, which is no change of state.

use flank_core::Invalid;
use flank_world::{Agent, Gap, Ground, Path, Preparation, Reach, Ways, check_point};
use glam::Vec3;

use crate::{Actor, ActorId, Kernel};

/// The furthest from its middle that the mesh is drawn, in radii of its walker.
const WIDEST_DRAWING: f32 = 400.0;

impl Actor {
    /// The body that its paths are for. One who has no motor is moved by the game, which can be expected only to walk.
    #[inline]
    pub fn agent(&self) -> Agent {
        let motor = self.definition().motor.as_ref();
        motor.map_or_else(|| Agent::default().only_walking(), Agent::of)
    }
}

impl Kernel {
    fn fresh_ways(&mut self, agent: Agent) -> Ways<'_> {
        self.refresh_ways();
        self.ways(agent)
    }

    /// The same, in a part of the tick that has refreshed them.
    #[doc(hidden)]
    pub fn ways(&mut self, agent: Agent) -> Ways<'_> {
        self.paths.navigation.within(&self.level, agent)
    }

    /// The body that an actor's paths are for.
    pub fn agent(&self, id: ActorId) -> Option<Agent> {
        self.actor(id).map(Actor::agent)
    }

    /// The corners of a person's walk, up to the closest place to `to`. `None` when there is no way.
    pub fn find_path(&mut self, from: Vec3, to: Vec3) -> Result<Option<Vec<Vec3>>, Invalid> {
        let path = self.search(from, to, Agent::default(), Reach::Goal)?;
        Ok(Some(path.corners).filter(|_| !path.is_partial))
    }

    /// A path for any body. When there is no way, it is partial, and leads to the nearest place that can be reached.
    pub fn plan_path(&mut self, from: Vec3, to: Vec3, agent: Agent) -> Result<Path, Invalid> {
        self.search(from, to, agent, Reach::Nearest)
    }

    /// Whether an actor's body has a way between two places.
    #[doc(hidden)]
    pub fn has_way(&mut self, id: ActorId, from: Vec3, to: Vec3) -> Result<bool, Invalid> {
        let agent = self.agent(id).unwrap_or_default();
        Ok(!self.search(from, to, agent, Reach::Goal)?.is_partial)
    }

    fn search(
        &mut self,
        from: Vec3,
        to: Vec3,
        agent: Agent,
        reach: Reach,
    ) -> Result<Path, Invalid> {
        check_point("from", from).and(check_point("to", to))?;
        let mut path = Path::default();
        self.fresh_ways(agent).find(from, to, reach, &[], &mut path);
        Ok(path)
    }

    /// Why there is no way between two places, and where it ends. `None` if there is one.
    pub fn find_gap(&mut self, from: Vec3, to: Vec3, agent: Agent) -> Result<Option<Gap>, Invalid> {
        check_point("from", from).and(check_point("to", to))?;
        Ok(self.fresh_ways(agent).gap(from, to))
    }

    /// The closest place for a person to stand, within 2 m to the side and 3 m below.
    pub fn nearest_floor(&mut self, point: Vec3) -> Option<Vec3> {
        check_point("point", point).ok()?;
        self.fresh_ways(Agent::default()).nearest(point, 2.0, 3.0)
    }

    /// The navigation mesh within about `radius` of a point, as quadrilaterals to draw.
    #[doc(hidden)]
    pub fn navigation_outlines(
        &mut self,
        around: Vec3,
        radius: f32,
        agent: Agent,
        visit: impl FnMut([Vec3; 4], Ground),
    ) {
        if check_point("around", around).is_ok() {
            let radius = radius.max(0.0).min(agent.radius() * WIDEST_DRAWING);
            self.fresh_ways(agent).outlines(around, radius, visit);
        }
    }

    /// What ticks would otherwise have to work out when they first need it: the trees of new meshes, and
    /// the navigation meshes of those who walk. Run it on other threads, or at once. `None` if nothing is new.
    pub fn preparation(&mut self) -> Option<Preparation> {
        self.refresh_ways();
        let walkers = if self.is_client {
            Vec::new()
        } else {
            self.walkers()
        };
        self.paths.navigation.preparation(&mut self.level, &walkers)
    }

    /// Those who will ask for paths, each with its place.
    #[doc(hidden)]
    pub fn walkers(&self) -> Vec<(Agent, Vec3)> {
        let mut walkers = Vec::new();
        self.plugins
            .each(|it| it.walkers)
            .for_each(|add| add(self, &mut walkers));
        walkers
    }

    /// Whether a large mesh has been added, or a new size of body has asked for a path, since the last [`Kernel::preparation`].
    #[doc(hidden)]
    pub fn needs_preparation(&self) -> bool {
        self.paths.navigation.has_unprepared(&self.level)
    }
}
