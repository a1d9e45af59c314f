//! A walker who vaults or mantles goes over what lies between him and his goal, when that saves enough.
//!
//! The mesh has no such ways, since they depend on each walker's tuning.

use flank_sim::Actor;
use flank_traversal::Traversal;
use flank_world::{Level, Passage, Path, PathLink, Probe, Ray, Reach};
use glam::Vec3;

use super::{Goal, Paths};

/// How far he looks for an obstacle, in metres.
const LOOKOUT: f32 = 25.0;
/// The metres of walking that going over one is worth.
const CLIMB_COST: f32 = 4.0;
/// The room that he leaves before its face.
const STANDOFF: f32 = 0.25;
/// The steps in which he looks for an edge, in metres.
const EDGE_STEP: f32 = 0.5;
/// The work of feeling for a ledge, in the units of a search.
const PROBING: u32 = 100;

/// One who can get over ledges, and the level that has them.
#[derive(Clone, Copy)]
pub struct Climber<'a> {
    pub(crate) actor: &'a Actor,
    pub(crate) level: &'a Level,
    pub(crate) mask: u32,
}

fn length(from: Vec3, path: &Path) -> f32 {
    let starts = std::iter::once(&from).chain(&path.corners);
    starts.zip(&path.corners).map(|(a, b)| a.distance(*b)).sum()
}

/// The floors before and behind the first obstacle from one place toward another, if he can get over it.
fn find_ledge(from: Vec3, to: Vec3, climber: Climber, paths: &mut Paths) -> Option<[Vec3; 2]> {
    let body = climber.actor.definition().body();
    let (heading, distance) = (to - from).with_y(0.0).normalize_and_length();
    let ray = Ray::new(from + Vec3::Y * (body.step_height + 0.1), heading);
    let wall = climber
        .level
        .cast(&ray, distance.min(LOOKOUT), climber.mask)?;
    let inward = -wall.normal.with_y(0.0).try_normalize()?;
    paths.budget.spend(PROBING);
    let before = from + heading * wall.distance - inward * (body.radius + STANDOFF);
    let before = paths.ways.nearest(before, body.radius, body.step_height)?;
    let limits = flank_traversal::ledge_limits(climber.actor, before.y)?;
    let ledge = Probe::new(body, climber.level, climber.mask).find_ledge(before, inward, limits)?;
    let drop = ledge.end.y - before.y + body.standing_height * 0.7;
    let behind = paths
        .ways
        .nearest(ledge.end + inward * STANDOFF, body.radius, drop)?;
    let is_beyond = (behind - before)
        .with_y(0.0)
        .normalize_or_zero()
        .dot(inward)
        > 0.9;
    is_beyond.then_some([before, behind])
}

/// The floors before and under the first edge from one place toward another, if he can drop from it unhurt.
/// Without this he could mantle onto a roof that he cannot leave.
fn find_drop(from: Vec3, to: Vec3, climber: Climber, paths: &mut Paths) -> Option<[Vec3; 2]> {
    let body = climber.actor.definition().body();
    let safe_height = climber
        .actor
        .definition()
        .tuning::<Traversal>()?
        .safe_fall_height;
    let (heading, distance) = (to - from).with_y(0.0).normalize_and_length();
    if to.y > from.y - body.step_height {
        return None;
    }
    paths.budget.spend(PROBING);
    let steps = (distance.min(LOOKOUT) / EDGE_STEP) as u8;
    let places = (0..=steps).map(|step| from + heading * (f32::from(step) * EDGE_STEP));
    let before = places
        .map_while(|place| paths.ways.nearest(place, 0.1, body.step_height))
        .last()?;
    let beyond = before + heading * (2.0 * body.radius + EDGE_STEP + STANDOFF);
    let is_open = climber.level.is_line_clear(
        before + Vec3::Y * body.step_height,
        beyond + Vec3::Y * body.step_height,
        climber.mask,
    );
    let under = paths.ways.nearest(beyond, body.radius, safe_height)?;
    (is_open && under.y < before.y - body.step_height).then_some([before, under])
}

/// Puts a path that leads over a ledge in the place of one that ends short or goes far round.
pub(super) fn shorten(from: Vec3, goal: Goal, paths: &mut Paths, path: &mut Path) {
    let Some(climber) = paths.climber else {
        return;
    };
    let to = goal.position;
    if !path.is_partial && length(from, path) < from.distance(to) + CLIMB_COST {
        return;
    }
    let dead_end = path.corners.last().copied().filter(|_| path.is_partial);
    for start in std::iter::once(from).chain(dead_end) {
        let over = find_ledge(start, to, climber, paths)
            .or_else(|| find_drop(start, to, climber, paths))
            .and_then(|ends| path_over(from, ends, to, paths))
            .filter(|over| is_better(from, to, over, path));
        if let Some(over) = over {
            *path = over;
            return;
        }
    }
}

/// A path that also ends short counts if it ends nearer, since he looks for the next ledge from there.
fn is_better(from: Vec3, to: Vec3, over: &Path, usual: &Path) -> bool {
    let left = |path: &Path| path.corners.last().unwrap_or(&from).distance(to);
    match (over.is_partial, usual.is_partial) {
        (false, false) => length(from, over) + CLIMB_COST < length(from, usual),
        (true, true) => left(over) + 0.5 < left(usual),
        (is_partial, _) => !is_partial,
    }
}

fn path_over(from: Vec3, [before, behind]: [Vec3; 2], to: Vec3, paths: &mut Paths) -> Option<Path> {
    let mut find = |from, to, reach| {
        let mut path = Path::default();
        let work = paths.ways.find(from, to, reach, &[], &mut path);
        paths.budget.spend(work);
        path
    };
    let mut path = Some(find(from, before, Reach::Goal)).filter(|path| !path.is_partial)?;
    let rest = find(behind, to, Reach::Nearest);
    let crossing = path.corners.len() as u32;
    path.corners.push(behind);
    path.passages
        .push((crossing, Passage::Cross(PathLink::TRAVERSE.digest())));
    path.corners.extend(rest.corners);
    let later = rest.passages.into_iter();
    path.passages
        .extend(later.map(|(at, passage)| (crossing + 1 + at, passage)));
    path.is_partial = rest.is_partial;
    Some(path)
}
