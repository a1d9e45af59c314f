//! What a game can ask about paths. A question bakes the part of the mesh that it needs, which is no change of state.

use flank_core::Invalid;
use flank_stealth::Fixture;
use flank_world::{Agent, Gap, Ground, Path, Preparation, Reach, Ways, check_point};
use glam::Vec3;

use super::agent_of;
use crate::{ActorId, Sim};

/// The furthest from its middle that the mesh is drawn, in radii of its walker.
const WIDEST_DRAWING: f32 = 400.0;

impl Sim {
    fn fresh_ways(&mut self, agent: Agent) -> Ways<'_> {
        self.refresh_ways();
        self.ways(agent)
    }

    /// The same, in a part of the tick that has refreshed them.
    pub(in crate::sim) fn ways(&mut self, agent: Agent) -> Ways<'_> {
        self.paths.navigation.within(&self.level, agent)
    }

    /// The body that an actor's paths are for.
    pub fn agent(&self, id: ActorId) -> Option<Agent> {
        self.actor(id).map(agent_of)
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
    pub(in crate::sim) fn has_way(
        &mut self,
        id: ActorId,
        from: Vec3,
        to: Vec3,
    ) -> Result<bool, Invalid> {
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
        let walks = |actor: &crate::Actor| {
            let definition = actor.definition();
            definition.guard.is_some()
                || definition.specialist.is_some()
                || (self.mission.is_some() && definition.gear.is_some())
        };
        let actors = self.actors.iter().filter(|(.., actor)| walks(actor));
        let places = self.fixtures().filter_map(|(_, fixture)| match fixture {
            Fixture::Crowd(crowd) => Some(crowd.position),
            Fixture::Spawn(point) => Some(point.pose.position),
            _ => None,
        });
        let walkers = actors.map(|(.., actor)| (agent_of(actor), actor.position()));
        let walkers = walkers.chain(places.map(|place| (Agent::default(), place)));
        let walkers: Vec<_> = walkers.filter(|_| !self.is_client).collect();
        self.paths.navigation.preparation(&mut self.level, &walkers)
    }

    /// Whether a large mesh has been added, or a new size of body has asked for a path, since the last [`Sim::preparation`].
    pub fn needs_preparation(&self) -> bool {
        self.paths.navigation.has_unprepared(&self.level)
    }
}
