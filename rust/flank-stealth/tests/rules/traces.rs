//! The golden traces, offline and online.

use flank_testing::stealth::{ballroom, is_spy};
use flank_testing::trace::*;

#[test]
fn stealth_keeps_its_traces() {
    trace_offline("stealth_left_alone", first_sample("party"), |_| false);
    trace_offline("stealth", ballroom(), is_spy);
    trace_online("stealth_online", ballroom(), is_spy);
}
