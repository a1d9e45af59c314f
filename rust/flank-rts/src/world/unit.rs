//! The state of a unit, a building or a deposit.

use serde::{Deserialize, Serialize};

use crate::{Cell, Kind, Point, Tech, UnitId};

/// The owner of what no player owns.
pub(super) const NOBODY: u8 = 8;

/// What a unit is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Activity {
    /// Nothing.
    #[default]
    Idle,
    /// Going somewhere.
    Moving,
    /// Fighting, or chasing an enemy.
    Fighting,
    /// Holding its place.
    Holding,
    /// Going to a deposit, or working there.
    Gathering,
    /// Bringing a load to a depot.
    Returning,
    /// Going to a building site, or working there.
    Building,
}

/// A walk to a place of one's own.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct March {
    pub to: Point,
    /// Those who share the way.
    pub group: Option<u32>,
    /// How far from `to` a crowd may stop it, in cells.
    pub slack: u8,
    pub fights: bool,
    /// Where a patrol goes next.
    pub back: Option<Cell>,
    /// Whether `to` is where it stood idle before a chase.
    pub is_return: bool,
}

impl March {
    /// One that nobody shares.
    pub fn alone(to: Point, slack: u8, fights: bool) -> Self {
        Self {
            to,
            group: None,
            slack,
            fights,
            back: None,
            is_return: false,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Task {
    #[default]
    Idle,
    March(March),
    Attack(UnitId),
    Hold,
    /// With the place of the deposit, to look for another there.
    Gather(UnitId, Cell),
    Construct(UnitId),
}

/// Where a unit is on its way.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Way {
    /// What it walks straight to.
    pub next: Option<Point>,
    /// The corners of a path of its own, the last one first, and the cell that it was searched for.
    pub corners: Vec<Cell>,
    pub goal: Option<Cell>,
    /// Where it was a second ago, and for how many seconds it has got nowhere.
    pub mark: (u16, u16),
    pub setbacks: u8,
}

/// An entry of a building's queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Item {
    /// A unit.
    Unit(Kind),
    /// A technology.
    Tech(Tech),
}

/// What only buildings and deposits have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Site {
    /// The ticks of work that it still needs.
    pub unbuilt: u32,
    pub queue: Vec<Item>,
    /// The ticks spent on the first entry.
    pub progress: u32,
    /// The ticks that a wonder has stood.
    pub held: u32,
    pub rally: Option<Point>,
}

/// A unit, a building or a deposit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub(super) id: UnitId,
    pub(super) kind: Kind,
    pub(super) owner: u8,
    pub(super) position: Point,
    /// With 0 it is gone at the end of the tick, and its slot is free.
    pub(super) health: u32,
    pub(super) task: Task,
    pub(super) later: Vec<Task>,
    pub(super) target: Option<UnitId>,
    /// Whether a chase has found no way since its last order. Then it chases only what it can walk straight to.
    pub(super) is_balked: bool,
    /// The tick of its next blow.
    pub(super) ready: u32,
    /// A worker's load, or what a deposit has left: the resource and the amount.
    pub(super) load: (u8, u32),
    /// The ticks that it has gathered for.
    pub(super) toil: u32,
    /// Where it is taking its load.
    pub(super) depot: Option<UnitId>,
    pub(super) way: Way,
    pub(super) site: Option<Box<Site>>,
}

impl Unit {
    /// Its name.
    pub fn id(&self) -> UnitId {
        self.id
    }

    /// Its type.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Whose it is.
    pub fn owner(&self) -> Option<u8> {
        (self.owner != NOBODY).then_some(self.owner)
    }

    /// Its middle.
    pub fn position(&self) -> Point {
        self.position
    }

    /// What it has left.
    pub fn health(&self) -> u32 {
        self.health
    }

    /// What it carries, or what is left of a deposit.
    pub fn load(&self) -> u32 {
        self.load.1
    }

    /// What it attacks, gathers or builds.
    pub fn target(&self) -> Option<UnitId> {
        match self.task {
            Task::Gather(id, _) | Task::Construct(id) => Some(id),
            _ => self.target,
        }
    }

    /// What it is doing.
    pub fn activity(&self) -> Activity {
        match self.task {
            _ if self.target.is_some() => Activity::Fighting,
            Task::Idle => Activity::Idle,
            Task::March(_) => Activity::Moving,
            Task::Attack(_) => Activity::Fighting,
            Task::Hold => Activity::Holding,
            Task::Gather(..) if self.load.1 > 0 => Activity::Returning,
            Task::Gather(..) => Activity::Gathering,
            Task::Construct(_) => Activity::Building,
        }
    }

    /// The places of its present and its queued walks.
    pub fn destinations(&self) -> impl Iterator<Item = Point> {
        [&self.task]
            .into_iter()
            .chain(&self.later)
            .filter_map(|task| {
                if let Task::March(march) = task {
                    Some(march.to)
                } else {
                    None
                }
            })
    }

    /// The ticks of work that a building still needs.
    pub fn work_left(&self) -> u32 {
        self.site.as_ref().map_or(0, |site| site.unbuilt)
    }

    /// What a building makes, in order.
    pub fn queue(&self) -> &[Item] {
        self.site.as_ref().map_or(&[], |site| &site.queue)
    }

    /// The ticks that it has spent on the first of those.
    pub fn progress(&self) -> u32 {
        self.site.as_ref().map_or(0, |site| site.progress)
    }

    /// The ticks that a wonder has stood.
    #[doc(hidden)]
    pub fn held_ticks(&self) -> u32 {
        self.site.as_ref().map_or(0, |site| site.held)
    }

    /// Where its new units go.
    pub fn rally(&self) -> Option<Point> {
        self.site.as_ref()?.rally
    }

    pub(super) fn begin(&mut self, task: Task) {
        (self.task, self.target, self.toil) = (task, None, 0);
        self.way.restart();
    }

    /// Goes on to its next order. One that has no end is passed over if others follow.
    pub(super) fn finish(&mut self) {
        while let [Task::Idle | Task::Hold, _, ..] = self.later[..] {
            self.later.remove(0);
        }
        let next = if self.later.is_empty() {
            Task::Idle
        } else {
            self.later.remove(0)
        };
        self.begin(next);
    }
}

impl Way {
    pub fn restart(&mut self) {
        (self.next, self.goal, self.mark, self.setbacks) = (None, None, (0, 0), 0);
        self.corners.clear();
    }
}
