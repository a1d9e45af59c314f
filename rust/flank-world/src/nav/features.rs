//! What bears on paths besides the still level: doors, lifts, links and areas.

use flank_core::Name;
use glam::Vec3;

use crate::tuning::{Any, Sound};
use crate::{BodyId, Bounds, Pose};

crate::tuning! {
    /// A box that paths keep out of, or cross only when that saves enough.
    PathArea {
        /// Of the middle of its floor.
        pose: Pose = Pose::default(), Sound;
        /// Its sides.
        size: Vec3 = Vec3::new(4.0, 3.0, 4.0), Sound;
        /// How many metres elsewhere are worth one metre in it.
        cost: f32 = 4.0, 1.0..=50.0;
        /// Whether no path leads into it at all.
        is_forbidden: bool = false, Any;
    }
}

crate::tuning! {
    /// A way between two places that a walker may take, if need be with a leap.
    PathLink {
        /// Where it starts.
        from: Vec3 = Vec3::ZERO, Sound;
        /// Where it ends.
        to: Vec3 = Vec3::ZERO, Sound;
        /// Whether it also leads back.
        is_two_way: bool = true, Any;
        /// The metres of walking that taking it is worth, beyond its length.
        enter_cost: f32 = 0.0, 0.0..=1e6;
        /// How many metres of walking one metre of it is worth.
        travel_cost: f32 = 1.0, 0.0..=1e6;
        /// How it is crossed in place of a leap: by [`PathLink::TRAVERSE`], or by the walker's ability of this name.
        action: Option<Name> = None, Sound;
    }
}

impl PathLink {
    /// The action of a link that is climbed, vaulted or swum.
    pub const TRAVERSE: Name = Name::fixed("traverse");

    /// One of more metres is not taken: no leap goes so far, and a walk needs no link.
    pub const LONGEST: f32 = 35.0;
}

impl PathArea {
    /// Feet may be this far below its floor, since it is often placed on the ground by eye.
    const SLACK: f32 = 0.3;

    fn local_bounds(&self) -> Bounds {
        let half = self.size.abs() * 0.5;
        Bounds {
            min: (-half).with_y(-Self::SLACK),
            max: half.with_y(self.size.y.abs()),
        }
    }

    pub(super) fn bounds(&self) -> Bounds {
        self.local_bounds().posed(&self.pose)
    }

    /// Whether feet are in it, or within a margin of its sides.
    pub(super) fn contains(&self, feet: Vec3, margin: f32) -> bool {
        let around = Bounds::around(self.pose.to_local(feet), Vec3::new(margin, 0.0, margin));
        self.local_bounds().overlaps(&around)
    }
}

/// A body on a mover, at the pose in which paths should assume it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Carried {
    /// The body.
    pub body: BodyId,
    /// Where it is assumed.
    pub pose: Pose,
    /// What it covers there.
    pub bounds: Bounds,
}

/// A body of a mover that goes to and fro. It can be ridden if it has room to stand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lift {
    /// The digest of the mover's key.
    pub mover: u64,
    /// The body.
    pub body: BodyId,
    /// Where the body is at the mover's near and far end.
    pub ends: [Pose; 2],
    /// How long a ride takes, with the mean wait for it.
    pub seconds: f32,
}

/// How a lift stands now.
#[derive(Clone, Copy, Debug)]
pub struct LiftState {
    /// The digest of the mover's key.
    pub mover: u64,
    /// From 0 at its near end to 1 at its far end.
    pub progress: f32,
    /// Set while it can be stepped on and off: whether that is at its far end.
    pub stop: Option<bool>,
    /// How long it takes there and back.
    pub round_seconds: f32,
}

/// A door that opens for whoever walks up to it.
#[derive(Clone, Copy, Debug)]
pub struct Doorway {
    /// What the door covers when it is shut.
    pub bounds: Bounds,
    /// Its owner's number for it.
    pub mover: usize,
    /// Whether it is wide open.
    pub is_open: bool,
    /// Whether somebody has walked up to it.
    pub is_wanted: bool,
}

/// All that a mesh is made from, besides the bodies that no mover carries.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Features {
    /// The layers that stop movement.
    pub mask: u32,
    /// The bodies on movers that count as part of the level.
    pub carried: Vec<Carried>,
    /// Those that can be ridden.
    pub lifts: Vec<Lift>,
    /// A designer's areas.
    pub areas: Vec<PathArea>,
    /// A designer's links.
    pub links: Vec<PathLink>,
}

impl Features {
    /// Empties the lists, and keeps their memory.
    pub fn clear(&mut self) {
        self.carried.clear();
        self.lifts.clear();
        self.areas.clear();
        self.links.clear();
    }

    /// The regions whose floors differ between two.
    pub(super) fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Bounds> {
        let bodies = in_only_one(&self.carried, &other.carried).map(|body| body.bounds);
        bodies.chain(in_only_one(&self.areas, &other.areas).map(PathArea::bounds))
    }
}

fn in_only_one<'a, T: PartialEq>(a: &'a [T], b: &'a [T]) -> impl Iterator<Item = &'a T> {
    let missing = |list: &'a [T], other: &'a [T]| {
        let is_missing =
            move |(at, item): &(usize, &T)| other.get(*at) != Some(item) && !other.contains(item);
        list.iter()
            .enumerate()
            .filter(is_missing)
            .map(|(_, item)| item)
    };
    missing(a, b).chain(missing(b, a))
}
