//! The matchmaker on a virtual clock. `flank-cli` has the tests of the real programs.

mod decisions;
mod queue;
