//! What a bot does when it cannot get where it wants to go.

use flank_ai::floors_around;
use flank_core::{Invalid, limits};
use flank_sim::{ActorId, Kernel};
use flank_world::{check_point, turn};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::BotState;

/// One who stops within this many metres of its goal is near enough to stay, unless that is an enemy.
const NEAR_ENOUGH: f32 = 3.0;
/// A detour is from this many metres long, to this many.
const DETOUR: (f32, f32) = (2.5, 8.0);
/// The most places that it remembers. The oldest makes room.
const REMEMBERED: usize = 8;
const RETREAT: u8 = 12;
const TRAIL: usize = 4;
const SAME_PLACE: f32 = 0.5;
/// For how many thoughts it stands as near to a thing as it can get, before it does without.
const PATIENCE: u8 = 30;
/// One who walks for this many thoughts, and stays within this many metres, is held up.
const HELD_UP: (u8, f32) = (55, 1.5);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct DeadEnds {
    /// Whether its latest walk ended short of the goal.
    pub has_no_way: bool,
    /// The goals that it has not reached in this life.
    places: Vec<Vec3>,
    /// Where it strolls before it tries again.
    detour: Option<Vec3>,
    /// For how many thoughts it has stood by a thing that it needs.
    waited: u8,
    /// The last places that it got to, the latest first, and for how many thoughts it has walked since.
    trail: Vec<Vec3>,
    pushed: u8,
    /// For how many more thoughts it backs out of a spot that has held it up.
    retreating: u8,
}

impl DeadEnds {
    pub fn contains(&self, place: Vec3) -> bool {
        self.places
            .iter()
            .any(|known| known.distance(place) < SAME_PLACE)
    }

    /// Call it at each thought, with the thing that it stands idle by and still needs.
    pub fn note_wait(&mut self, place: Option<Vec3>) {
        self.waited = place.map_or(0, |_| self.waited.saturating_add(1));
        if let Some(place) = place.filter(|_| self.waited > PATIENCE) {
            self.remember(place);
        }
    }

    /// Where it walks straight to while it backs out. A path could lead over the same spot again.
    pub fn retreat(&self) -> Option<Vec3> {
        self.trail.last().copied().filter(|_| self.retreating > 0)
    }

    /// Call it at each thought. It says so once.
    fn is_held_up(&mut self, feet: Vec3, is_pushing: bool) -> bool {
        if self.retreating > 0 {
            self.retreating -= 1;
            return false;
        }
        self.pushed = self.pushed.saturating_add(is_pushing.into());
        let is_held_up = self.pushed >= HELD_UP.0;
        let has_moved = (self.trail.first()).is_none_or(|last| last.distance(feet) > HELD_UP.1);
        if has_moved {
            self.trail.insert(0, feet);
            self.trail.truncate(TRAIL);
        }
        if has_moved || is_held_up {
            self.pushed = 0;
        }
        is_held_up
    }

    fn remember(&mut self, place: Vec3) {
        if !self.contains(place) {
            if self.places.len() == REMEMBERED {
                self.places.remove(0);
            }
            self.places.push(place);
        }
    }

    pub fn check_stored(&self) -> Result<(), Invalid> {
        limits::count("the number of dead ends", self.places.len(), 0..=REMEMBERED)?;
        limits::count("the length of a trail", self.trail.len(), 0..=TRAIL)?;
        self.places
            .iter()
            .chain(&self.detour)
            .chain(&self.trail)
            .try_for_each(|place| check_point("a bot's goal", *place))
    }
}

impl BotState {
    /// Without detours, a bot that is cut off from its goals would stand at the nearest place for ever.
    pub(super) fn choose_detour(&mut self, sim: &mut Kernel, id: ActorId) -> Option<Vec3> {
        let dead_ends = &mut self.dead_ends;
        // In a match there is no time to try the same things again, as a guard does.
        let actor = sim.actor(id)?;
        let is_pushing =
            !self.walker.corners().is_empty() && actor.intent().movement() != Vec2::ZERO;
        if dead_ends.is_held_up(actor.position(), is_pushing) {
            (dead_ends.has_no_way, dead_ends.detour) = (true, None);
            dead_ends.retreating = RETREAT;
        } else if !self.is_idle {
            return dead_ends.detour;
        }
        let has_failed = std::mem::take(&mut dead_ends.has_no_way);
        if dead_ends.detour.take().is_some() || !has_failed {
            return None;
        }
        let goal = self.task?.place;
        let feet = sim.actor(id)?.position();
        dead_ends.remember(goal);
        let is_chase = self
            .last_contact
            .is_some_and(|(place, _)| place.distance(goal) < NEAR_ENOUGH);
        if goal.distance(feet) <= NEAR_ENOUGH && !is_chase {
            return None;
        }
        self.tasks_done = self.tasks_done.wrapping_add(1);
        self.last_contact = None;
        let degrees = crate::referee::rng(sim, "detour", self.player).unit() * 360.0;
        let ways = sim.ways(sim.agent(id)?);
        let open = floors_around(feet, DETOUR.1, degrees, &ways)
            .filter(|floor| floor.distance(feet) > DETOUR.0)
            .last();
        // On ground too rough for a straight walk, it goes back the way that it came.
        let back =
            (dead_ends.trail.last().copied()).filter(|place| place.distance(feet) > DETOUR.0);
        let place = open
            .or(back)
            .unwrap_or(feet + turn(Vec3::X, degrees) * DETOUR.1);
        dead_ends.detour = check_point("a detour", place).is_ok().then_some(place);
        dead_ends.detour
    }
}
