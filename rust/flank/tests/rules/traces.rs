//! The golden traces of gunplay, offline and online.

use flank_testing::trace::*;

#[test]
fn gunplay_keeps_its_traces() {
    trace_offline("gunplay", first_sample("skirmish"), |_| true);
    trace_online("gunplay_online", first_sample("skirmish"), |actor| {
        actor.definition().motor.is_some()
    });
}
