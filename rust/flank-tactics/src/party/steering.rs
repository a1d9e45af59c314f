//! Walks a specialist to where an order takes them.

use flank_ai::Goal;
use flank_core::Refusal;
use flank_sim::{Actor, ActorId, Kernel};
use flank_stealth::Takedown;
use flank_world::{Gait, turn, wrap_degrees};
use glam::Vec3;

use crate::party::Party;

/// The next point on the way round to a victim's back, for one who is near and at too wide an angle.
pub(super) fn way_round(feet: Vec3, victim: &Actor, takedown: &Takedown) -> Option<Vec3> {
    let offset = (feet - victim.position()).with_y(0.0);
    let bearing = libm::atan2f(offset.x, offset.z).to_degrees();
    let gap = wrap_degrees(victim.figure().yaw - bearing);
    (offset.length() < 2.5 && gap.abs() > takedown.half_angle_degrees).then(|| {
        victim.position()
            + turn(Vec3::Z, bearing + gap.clamp(-50.0, 50.0)) * BERTH.min(takedown.reach * 0.9)
    })
}

/// How far from a victim someone passes, on the way round to his back.
const BERTH: f32 = 1.2;

/// One tick of the walk of the order at a place in the queue. Returns whether it is over.
pub(super) fn walk(
    sim: &mut Kernel,
    at: usize,
    id: ActorId,
    goal: Vec3,
    within: f32,
    gait: Gait,
) -> Result<bool, Refusal> {
    let mut walker = std::mem::take(&mut sim.state_mut::<Party>().orders[at].walker);
    let outcome = flank_ai::walk_with(sim, &mut walker, id, Goal::at(goal, within), gait);
    sim.state_mut::<Party>().orders[at].walker = walker;
    outcome
}
