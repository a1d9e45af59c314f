//! Flank.
