//! Internal to Flank: the dedicated server and the matchmaker.
