//! What a game's own Rust classes use to reach the RTS.

use flank::rts::{Rule, World};
use godot::prelude::*;

use super::FlankLockstep;
use super::rule::AnyRule;

/// Gives every RTS match and replay that starts from now on a rule of the game's own, in this first state. `()` is no rule.
///
/// Call it on the main thread, and not while a match runs.
pub fn set_battle_rule(rule: impl Rule + 'static) {
    AnyRule::install(rule);
}

/// Reads the match of a `FlankLockstep`, if it has one with a rule of that type.
pub fn read_battle<R: Rule + 'static, T>(
    lockstep: &Gd<Node>,
    read: impl FnOnce(&World, &R) -> T,
) -> Option<T> {
    let lockstep = lockstep.clone().try_cast::<FlankLockstep>().ok()?;
    let lockstep = lockstep.bind();
    let battle = lockstep.battle()?;
    Some(read(battle.world(), battle.rule().get()?))
}
