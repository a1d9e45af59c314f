//! An actor that plays a ghost, in a simulation of its own.

use std::ops::Range;
use std::rc::Rc;

use flank::replay::Ghost;

use super::ActorLink;

impl ActorLink {
    /// Moves it to the end of some seconds of a ghost, and emits the signals on the way. With no seconds it jumps there.
    pub fn play_ghost(self: &Rc<Self>, ghost: &Ghost, seconds: Range<f32>) {
        let Some(simulated) = self.simulated() else {
            return;
        };
        let has_jumped = seconds.is_empty();
        let was_there = ghost.pose_at(seconds.start).is_some();
        let is_there = ghost.pose_at(seconds.end).is_some();
        ghost.show(
            seconds,
            &mut simulated.bridge.sim.borrow_mut(),
            simulated.id,
        );
        self.set_visible(is_there);
        if has_jumped || (is_there && !was_there) {
            simulated.bridge.show_state();
        } else {
            self.snap(&simulated.bridge);
        }
        simulated.bridge.deliver();
    }
}
