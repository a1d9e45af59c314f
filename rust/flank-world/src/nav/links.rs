//! Ways between floors that do not touch: a designer's links, and rides on lifts.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::place::{FloorId, Place, Vicinity};
use super::portals::Node;
use super::{Lift, Passage, View, block_of};
use crate::motor::{Foothold, Terrain, Trial};
use crate::{Bounds, turn};

/// The metres of walking that a second on or at a lift is worth.
const METRES_A_SECOND: f32 = 3.0;
/// The metres of walking that a leap is worth, beyond its length.
const LEAP_COST: f32 = 2.0;

#[derive(Clone, Copy)]
pub(super) struct End {
    pub floor: FloorId,
    pub region: Node,
    pub point: Vec3,
}

#[derive(Clone, Copy)]
pub(super) enum Means {
    Walk,
    Leap,
    /// By the action whose name has this digest.
    Cross(u64),
    /// With the places on the deck at which the ride starts and ends.
    Ride {
        lift: u64,
        from_far_end: bool,
        decks: [Vec3; 2],
    },
}

#[derive(Clone, Copy)]
pub(super) struct Link {
    pub ends: [End; 2],
    pub cost: f32,
    pub means: Means,
}

impl Link {
    /// The corners after its start.
    pub fn corners(&self) -> impl Iterator<Item = (Vec3, Passage)> {
        let (deck, passage) = match self.means {
            Means::Walk => (None, Passage::Walk),
            Means::Leap => (None, Passage::Leap),
            Means::Cross(action) => (None, Passage::Cross(action)),
            Means::Ride {
                lift,
                from_far_end,
                decks,
            } => (
                Some((
                    decks[0],
                    Passage::Board {
                        lift,
                        at_far_end: from_far_end,
                    },
                )),
                Passage::Alight {
                    lift,
                    at_far_end: !from_far_end,
                    decks,
                },
            ),
        };
        deck.into_iter().chain([(self.ends[1].point, passage)])
    }
}

/// The links of a mesh: in the order of the blocks that they start in, and again of those that they end in.
pub(super) struct Links([Vec<Link>; 2]);

impl Links {
    fn key(link: &Link, end: usize) -> [i32; 2] {
        block_of(link.ends[end].region.at).to_array()
    }

    /// Where each ride to one end of a lift ends, with its places on the deck.
    pub fn arrivals(
        &self,
        mover: u64,
        at_far_end: bool,
    ) -> impl Iterator<Item = (Vec3, [Vec3; 2])> {
        self.0[0].iter().filter_map(move |link| match link.means {
            Means::Ride {
                lift,
                from_far_end,
                decks,
            } if lift == mover && from_far_end != at_far_end => Some((link.ends[1].point, decks)),
            _ => None,
        })
    }

    /// Whether a leap ends at a point.
    pub fn has_leap_to(&self, point: Vec3) -> bool {
        (self.0[1].iter())
            .any(|link| matches!(link.means, Means::Leap) && link.ends[1].point == point)
    }

    /// Those whose start, for `end` 0, or whose end is in a block.
    #[inline]
    pub fn in_block(&self, block: IVec2, end: usize) -> impl Iterator<Item = &Link> {
        let list = &self.0[end];
        let block = block.to_array();
        let rest = &list[list.partition_point(|link| Self::key(link, end) < block)..];
        rest.iter()
            .take_while(move |link| Self::key(link, end) == block)
    }
}

fn end_at((place, point): (Place, Vec3)) -> End {
    End {
        floor: place.id(),
        region: place.region(),
        point,
    }
}

impl<'a> View<'a> {
    pub(super) fn links(&self) -> &'a Links {
        self.mesh.links.get_or_init(|| {
            let mut links = Vec::new();
            self.add_placed(&mut links);
            let mut movers: Vec<u64> = self.features.lifts.iter().map(|lift| lift.mover).collect();
            movers.sort_unstable();
            movers.dedup();
            for mover in movers {
                let lifts = self
                    .features
                    .lifts
                    .iter()
                    .filter(|lift| lift.mover == mover);
                self.add_rides(&lifts.collect::<Vec<_>>(), &mut links);
            }
            Links([0, 1].map(|end| {
                links.sort_by_key(|link| Links::key(link, end));
                links.clone()
            }))
        })
    }

    fn add_placed(&self, links: &mut Vec<Link>) {
        for placed in &self.features.links {
            let [Some(from), Some(to)] =
                [placed.from, placed.to].map(|end| self.locate(end, false).map(end_at))
            else {
                continue;
            };
            if from.point.xz().distance(to.point.xz()) > super::PathLink::LONGEST {
                continue;
            }
            // A ladder that leads to no floor must not be tied to the ground far below.
            let slip = (from.point.y - placed.from.y)
                .abs()
                .max((to.point.y - placed.to.y).abs());
            if placed.action.is_some() && slip > self.mesh.size.standing * 0.7 {
                continue;
            }
            let cost = placed.enter_cost + placed.travel_cost * from.point.distance(to.point);
            let ways = [[from, to], [to, from]].into_iter();
            links.extend(ways.take(1 + usize::from(placed.is_two_way)).map(|ends| {
                let (means, cost) = if self.can_walk(ends.map(|end| end.point)) {
                    (Means::Walk, cost)
                } else {
                    let action = placed.action.as_ref().map(|action| action.digest());
                    (action.map_or(Means::Leap, Means::Cross), cost + LEAP_COST)
                };
                Link { ends, cost, means }
            }));
        }
    }

    fn can_walk(&self, [from, to]: [Vec3; 2]) -> bool {
        let size = &self.mesh.size;
        from.distance(to) < super::PathLink::LONGEST && {
            let terrain = self.terrain(
                &Bounds::of([from, to]).grown(size.standing + size.radius),
                from,
            );
            let mut trial = Trial::new(size.motor());
            trial.select(terrain.obstacles.iter(), [Vec3::ZERO, to - from]);
            let start = trial.settle(Vec3::ZERO, size.standing);
            let end = start.and_then(|start| trial.walk(start, (to - from).xz(), size.standing));
            end.is_some_and(|(feet, has_left)| {
                !has_left && (from.y + feet.y - to.y).abs() < size.cell()
            })
        }
    }

    /// The rides on one mover, whose bodies these are.
    fn add_rides(&self, bodies: &[&Lift], links: &mut Vec<Link>) {
        let [Some(near), Some(far)] = [0, 1].map(|end| self.stop(bodies, end)) else {
            return;
        };
        for (from, to, from_far_end) in [(&near, &far, false), (&far, &near, true)] {
            let decks = [from.0, to.0];
            for ends in from
                .1
                .iter()
                .flat_map(|from| to.1.iter().map(|to| [*from, *to]))
            {
                let walk = ends[0].point.distance(decks[0]) + ends[1].point.distance(decks[1]);
                let ride = decks[0]
                    .distance(decks[1])
                    .max(bodies[0].seconds * METRES_A_SECOND);
                let lift = bodies[0].mover;
                links.push(Link {
                    ends,
                    cost: walk + ride,
                    means: Means::Ride {
                        lift,
                        from_far_end,
                        decks,
                    },
                });
            }
        }
    }

    /// The place to stand on a lift at one of its ends, and the floors that can be walked to from there and back.
    fn stop(&self, lifts: &[&Lift], end: usize) -> Option<(Vec3, Vec<End>)> {
        let size = &self.mesh.size;
        let bodies = lifts
            .iter()
            .filter_map(|lift| Some((self.level.body(lift.body)?, &lift.ends[end])));
        let whole = bodies
            .clone()
            .map(|(body, pose)| body.bounds_at(pose))
            .reduce(Bounds::union)?;
        let origin = whole.centre();
        let region = whole.grown(size.standing + size.radius * 4.0);
        let mut deck = Terrain::default();
        let mut terrain = self.terrain(&region, origin);
        for (body, pose) in bodies {
            deck.add(body, pose, &region, origin);
            terrain.add(body, pose, &region, origin);
        }
        let mut trial = Trial::new(size.motor());
        let half = whole.half();
        trial.select(
            terrain.obstacles.iter(),
            [-half - size.radius * 2.0, half + size.radius * 2.0],
        );
        let rests = deck
            .obstacles
            .iter()
            .filter_map(|(obstacle, _)| obstacle.rest(Vec2::ZERO, 0.05));
        let mut heights: Vec<f32> = rests
            .filter(|rest| rest.flatness >= trial.slope.cos)
            .map(|rest| rest.point.y)
            .collect();
        heights.sort_by(f32::total_cmp);
        let middle: Foothold = heights.into_iter().find_map(|height| {
            let hold = trial.settle(Vec3::Y * height, size.standing)?;
            (!terrain.is_inside(hold.feet + Vec3::Y * size.radius)).then_some(hold)
        })?;
        let vicinity = Vicinity {
            aside: size.cell(),
            below: size.step + size.cell(),
            takes_forbidden: false,
        };
        let landing = |degrees: f32| {
            let way = turn(Vec3::X, lifts[0].ends[end].yaw() + degrees).xz();
            let clear = ((half.xz() + size.radius * 1.3) / way.abs()).min_element();
            let (feet, _) = trial
                .walk(middle, way * clear, size.standing)
                .filter(|walk| !walk.1)?;
            let back = trial.walk(
                trial.settle(feet, size.standing)?,
                middle.feet.xz(),
                size.standing,
            );
            back.filter(|walk| !walk.1)?;
            self.nearest(origin + feet, vicinity).map(end_at)
        };
        let mut landings: Vec<End> = [0.0, 90.0, 180.0, 270.0]
            .into_iter()
            .filter_map(landing)
            .collect();
        if landings.is_empty() {
            // A walkway may meet the deck off its middle.
            let angles = (1..24_u8).map(|step| f32::from(step) * 15.0);
            landings.extend(angles.filter_map(landing).take(2));
        }
        Some((origin + middle.feet, landings))
    }
}
