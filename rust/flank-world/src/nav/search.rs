//! A* over regions, and for a long way over districts first.
//!
//! Beside it, a flood goes backward from the goal. A goal that is shut in is known to be out of reach
//! as soon as that flood runs dry, however large the rest of the level is.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{IVec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::links::Link;
use super::portals::{Kind, Node, Portal, Portals};
use super::tile::{DIRECTIONS, Going};
use super::{View, block_of};

/// After this many regions, a search goes over to districts.
const REGIONS: u32 = 600;
/// After this many districts, it gives up. For a person, that is some 50 km² of open ground.
const DISTRICTS: u32 = 16_384;
/// The flood has a head start, since most goals out of reach are on top of small things. Then it takes every fourth turn.
const HEAD_START: u32 = 6;
const TURN: u32 = 4;
/// Above 1, the search prefers what is near the goal. It looks at far fewer nodes, and its paths are hardly longer.
const HASTE: f32 = 1.15;
/// The metres of walking that stepping off a ledge is worth.
const DROP_COST: f32 = 3.0;
/// A link whose end is this near to a spot that is avoided is not taken.
const AVOIDED_LINK: f32 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tier {
    Regions,
    Districts,
}

/// A way from one node into the next.
#[derive(Clone, Copy)]
pub(super) enum Hop<'a> {
    /// With the share of the way along it at which it is crossed.
    Portal(&'a Portal, f32),
    Link(&'a Link),
}

impl Hop<'_> {
    /// Where it starts, for `end` 0, or where it ends.
    pub fn point(&self, end: usize) -> Vec3 {
        match self {
            Self::Portal(portal, share) => portal.point(*share),
            Self::Link(link) => link.ends[end].point,
        }
    }
}

/// A point in a node.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub node: Node,
    pub point: Vec3,
    pub going: Going,
}

pub(super) enum Outcome<'a> {
    Found(Vec<Hop<'a>>),
    /// Nothing leads into the goal's side, whose nodes are now in `cut_off`.
    GoalShutIn,
    /// All that can be reached, on this tier, is in `visits`.
    StartShutIn(Tier),
    /// The limit came first.
    Unknown,
}

#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub stop: Stop,
    cost: f32,
    /// The index of the visit before, and which of its node's hops led here.
    before: (u32, u32),
    is_closed: bool,
}

/// Working memory. Ties go by the order of visits, so a result never depends on what was searched before.
#[derive(Default)]
pub(super) struct Memory {
    pub visits: Vec<Visit>,
    pub visited: FxHashMap<Node, u32>,
    open: BinaryHeap<Reverse<(u32, u32)>>,
    flood: Vec<Node>,
    flooded: FxHashSet<Node>,
    /// For each tier, the nodes that the start is known not to lead to.
    pub cut_off: [FxHashSet<Node>; 2],
    /// The districts of a long way, each with where to leave it and the length from there on.
    corridor: FxHashMap<Node, (Vec3, f32)>,
}

/// The searches for one path.
pub(super) struct Search<'a, 'b> {
    pub view: View<'a>,
    pub is_agile: bool,
    pub avoided: &'b [Vec3],
    pub memory: &'b mut Memory,
    /// Counts nodes and cells, which is the same whatever had to be baked on the way.
    pub work: u32,
}

impl<'a> Search<'a, '_> {
    /// The hops from one region to another.
    pub fn route(&mut self, start: Stop, goal: Stop) -> Outcome<'a> {
        match self.explore(Tier::Regions, start, goal, REGIONS, false) {
            Outcome::Unknown => {}
            outcome => return outcome,
        }
        let [from, to] = [start, goal].map(|stop| self.on_tier(Tier::Districts, stop));
        let hops = match self.explore(Tier::Districts, from, to, DISTRICTS, false) {
            Outcome::Found(hops) => hops,
            outcome => return outcome,
        };
        self.memory.corridor.clear();
        let (mut exit, mut left) = (goal.point, 0.0);
        for hop in hops.iter().rev() {
            let district = match hop {
                Hop::Portal(gate, _) => gate.to,
                Hop::Link(link) => self.view.district(link.ends[1].region),
            };
            self.memory.corridor.insert(district, (exit, left));
            left += exit.distance(hop.point(1)) + hop.point(0).distance(hop.point(1));
            exit = hop.point(0);
        }
        self.memory.corridor.insert(from.node, (exit, left));
        match self.explore(Tier::Regions, start, goal, u32::MAX, true) {
            found @ Outcome::Found(_) => found,
            _ => Outcome::Unknown,
        }
    }

    pub fn on_tier(&self, tier: Tier, stop: Stop) -> Stop {
        Stop {
            node: self.node_on(tier, stop.node),
            ..stop
        }
    }

    #[inline]
    pub fn node_on(&self, tier: Tier, region: Node) -> Node {
        match tier {
            Tier::Regions => region,
            Tier::Districts => self.view.district(region),
        }
    }

    #[inline]
    fn portals(&self, tier: Tier, at: IVec2) -> &'a Portals {
        match tier {
            Tier::Regions => self.view.portals(at),
            Tier::Districts => self.view.gates(at),
        }
    }

    /// The links that start in a node, for `end` 0, or that end in it.
    #[inline]
    fn links(&self, tier: Tier, node: Node, end: usize) -> impl Iterator<Item = &'a Link> {
        let block = if tier == Tier::Regions {
            block_of(node.at)
        } else {
            node.at
        };
        let links = self
            .is_agile
            .then(|| self.view.links().in_block(block, end));
        links.into_iter().flatten().filter(move |link| {
            self.node_on(tier, link.ends[end].region) == node
                && self
                    .avoided
                    .iter()
                    .all(|spot| spot.distance(link.ends[1].point) > AVOIDED_LINK)
        })
    }

    #[inline]
    fn hops(&self, tier: Tier, node: Node) -> impl Iterator<Item = Hop<'a>> {
        let portals = self.portals(tier, node.at).out_of(node.index);
        let portals = portals
            .filter(|portal| self.is_agile || (portal.kind != Kind::Drop && !portal.going.is_low));
        (portals.map(|portal| Hop::Portal(portal, 0.0)))
            .chain(self.links(tier, node, 0).map(Hop::Link))
    }

    /// Floods backward from one more node. Says whether the start's side was met.
    fn flood_from(&mut self, tier: Tier, node: Node) -> bool {
        self.work += 2;
        let mut flood = std::mem::take(&mut self.memory.flood);
        let mut flooded = std::mem::take(&mut self.memory.flooded);
        let mut has_met = false;
        let mut add = |node: Node| {
            has_met |= self.memory.visited.contains_key(&node);
            if !self.memory.cut_off[tier as usize].contains(&node) && flooded.insert(node) {
                flood.push(node);
            }
        };
        let own = self.portals(tier, node.at).out_of(node.index);
        own.filter(|portal| portal.kind == Kind::TwoWay)
            .for_each(|portal| add(portal.to));
        for at in [IVec2::ZERO]
            .into_iter()
            .chain(DIRECTIONS)
            .map(|way| node.at + way)
        {
            (self.portals(tier, at).one_way_into(node)).for_each(|portal| {
                add(Node {
                    at,
                    index: portal.from,
                })
            });
        }
        (self.links(tier, node, 1)).for_each(|link| add(self.node_on(tier, link.ends[0].region)));
        (self.memory.flood, self.memory.flooded) = (flood, flooded);
        has_met
    }

    fn begin(&mut self, start: Stop, goal: Node) {
        let memory = &mut *self.memory;
        memory.visits.clear();
        memory.visited.clear();
        memory.open.clear();
        memory.flood.clear();
        memory.flooded.clear();
        memory.visits.push(Visit {
            stop: start,
            cost: 0.0,
            before: (0, 0),
            is_closed: false,
        });
        memory.visited.insert(start.node, 0);
        memory.open.push(Reverse((0, 0)));
        memory.flood.push(goal);
        memory.flooded.insert(goal);
    }

    /// Visits all districts that can be reached, nearest to a point first.
    pub fn survey(&mut self, start: Stop, toward: Vec3) {
        let start = self.on_tier(Tier::Districts, start);
        self.begin(start, start.node);
        for _ in 0..DISTRICTS {
            let Some(index) = self.next_open() else { break };
            self.expand(Tier::Districts, index, toward, false);
        }
    }

    fn explore(
        &mut self,
        tier: Tier,
        start: Stop,
        goal: Stop,
        limit: u32,
        is_guided: bool,
    ) -> Outcome<'a> {
        self.begin(start, goal.node);
        // How many nodes of the flood are done, while it can still tell something.
        let mut flooded = (!is_guided && start.node != goal.node).then_some(0);
        for turn in 0..limit {
            while let Some(done) = flooded.filter(|done| *done < HEAD_START + turn / TURN) {
                let Some(&node) = self.memory.flood.get(done as usize) else {
                    self.memory.cut_off[tier as usize].extend(&self.memory.flood);
                    return Outcome::GoalShutIn;
                };
                flooded = (!self.flood_from(tier, node)).then_some(done + 1);
            }
            let Some(index) = self.next_open() else {
                return Outcome::StartShutIn(tier);
            };
            if self.memory.visits[index as usize].stop.node == goal.node {
                return Outcome::Found(self.hops_to(tier, index, start.point, goal.point));
            }
            self.expand(tier, index, goal.point, is_guided);
        }
        Outcome::Unknown
    }

    fn next_open(&mut self) -> Option<u32> {
        let Memory { open, visits, .. } = &mut *self.memory;
        std::iter::from_fn(|| open.pop().map(|Reverse((_, index))| index))
            .find(|index| !std::mem::replace(&mut visits[*index as usize].is_closed, true))
    }

    fn expand(&mut self, tier: Tier, index: u32, goal: Vec3, is_guided: bool) {
        self.work += 2;
        let Visit { stop, cost, .. } = self.memory.visits[index as usize];
        let mut visits = std::mem::take(&mut self.memory.visits);
        let mut visited = std::mem::take(&mut self.memory.visited);
        let mut open = std::mem::take(&mut self.memory.open);
        for (number, hop) in (0..).zip(self.hops(tier, stop.node)) {
            let node = match hop {
                Hop::Portal(portal, _) => portal.to,
                Hop::Link(link) => self.node_on(tier, link.ends[1].region),
            };
            let known = visited.get(&node).copied();
            if known.is_some_and(|known| visits[known as usize].is_closed) {
                continue;
            }
            let guide = if is_guided {
                self.memory.corridor.get(&self.view.district(node)).copied()
            } else {
                Some((goal, 0.0))
            };
            let Some((aim, beyond)) = guide else { continue };
            let (exit, point, going, toll) = match hop {
                Hop::Portal(portal, _) => {
                    let point = portal.point(portal.share(stop.point, aim));
                    (
                        point,
                        point,
                        portal.going,
                        if portal.kind == Kind::Drop {
                            DROP_COST
                        } else {
                            0.0
                        },
                    )
                }
                Hop::Link(link) => (
                    link.ends[0].point,
                    link.ends[1].point,
                    Going::PLAIN,
                    link.cost,
                ),
            };
            let visit = Visit {
                stop: Stop { node, point, going },
                cost: cost + stop.point.distance(exit) * stop.going.factor() + toll,
                before: (index, number),
                is_closed: false,
            };
            // A node is entered at one point, so the better of two ways is judged with what is left from each.
            let estimate = |visit: &Visit, haste: f32| {
                visit.cost + (visit.stop.point.distance(aim) + beyond) * haste
            };
            let at = match known {
                Some(at) if estimate(&visits[at as usize], 1.0) <= estimate(&visit, 1.0) => {
                    continue;
                }
                Some(at) => at,
                None => {
                    visited.insert(node, visits.len() as u32);
                    visits.push(visit);
                    visits.len() as u32 - 1
                }
            };
            visits[at as usize] = visit;
            // Positive floats sort as their bits do.
            open.push(Reverse((estimate(&visit, HASTE).to_bits(), at)));
        }
        (self.memory.visits, self.memory.visited, self.memory.open) = (visits, visited, open);
    }

    /// The hops that led to a visit, each crossed about where a taut string would cross it.
    fn hops_to(&self, tier: Tier, mut index: u32, from: Vec3, to: Vec3) -> Vec<Hop<'a>> {
        let (mut hops, mut next) = (Vec::new(), to);
        while index != 0 {
            let (before, number) = self.memory.visits[index as usize].before;
            let stop = self.memory.visits[before as usize].stop;
            if let Some(mut hop) = self.hops(tier, stop.node).nth(number as usize) {
                if let Hop::Portal(portal, share) = &mut hop {
                    *share = portal.share(stop.point, next);
                }
                next = hop.point(0);
                hops.push(hop);
            }
            index = before;
        }
        hops.reverse();
        let count = hops.len();
        for at in (0..2).flat_map(|_| (0..count).chain((0..count).rev())) {
            let before = at
                .checked_sub(1)
                .map_or(from, |before| hops[before].point(1));
            let after = hops.get(at + 1).map_or(to, |after| after.point(0));
            if let Hop::Portal(portal, share) = &mut hops[at] {
                *share = portal.share(before, after);
            }
        }
        hops
    }
}
