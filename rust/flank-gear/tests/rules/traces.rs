//! The golden traces, offline and online.

use flank_testing::trace::*;

#[test]
fn gear_keeps_its_traces() {
    trace_offline("gear", first_sample("gear"), |_| true);
    trace_online("gear_online", first_sample("gear"), |_| true);
}
