//! An actor that plays a ghost, in a simulation of its own.

use std::ops::Range;
use std::rc::Rc;

use flank::replay::Ghost;

use super::ActorLink;

impl ActorLink {
    /// Moves it to the end of some seconds of a ghost, and emits the signals on the way. With no seconds it jumps there.
    pub fn play_ghost(self: &Rc<Self>, ghost: &Ghost, seconds: Range<f32>) {
        self.arm_ghost(ghost, seconds.start);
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

    /// Stops its running, where it is.
    pub fn hold_ghost(self: &Rc<Self>, ghost: &Ghost, seconds: f32) {
        if let Some(simulated) = self.simulated() {
            let sim = &mut simulated.bridge.sim.borrow_mut();
            ghost.show(seconds..seconds, sim, simulated.id);
        }
    }

    /// Gives it the weapon nodes of the recorded actor.
    fn arm_ghost(self: &Rc<Self>, ghost: &Ghost, seconds: f32) {
        let weapons = ghost.weapons_at(seconds);
        let Some((simulated, node)) = self.simulated().zip(self.node()) else {
            return;
        };
        let rearmed = simulated.read(|actor| {
            (actor.definition().weapons != weapons).then(|| actor.definition().clone())
        });
        if let Some(definition) = rearmed {
            let mut definition = flank::ActorDefinition::clone(&definition);
            definition.weapons = weapons.to_vec();
            simulated.bridge.rearm(node, &definition);
        }
    }
}
