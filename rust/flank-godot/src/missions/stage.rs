//! Keeps the animations of actions in step with the mission.

use std::cell::RefCell;
use std::collections::BTreeMap;

use flank::Key;
use flank::prelude::*;
use godot::prelude::*;

use super::action::FlankLevelAction;
use crate::bridge::Bridge;

/// What the mission says of an action.
#[derive(Clone, Copy, Default, PartialEq)]
struct Cue {
    times_fired: u32,
    /// The tick at which its cutscene began, while that is under way.
    since: Option<u64>,
}

struct Watched {
    trigger: Key,
    index: u32,
    shown: Cue,
    /// Whether this machine has seen the trigger fire, and has not only been told that it once did.
    is_fresh: bool,
}

/// The actions that have an animation.
#[derive(Default)]
pub struct Stage(RefCell<BTreeMap<InstanceId, Watched>>);

impl Stage {
    pub fn watch(&self, action: &Gd<FlankLevelAction>, trigger: Key, index: u32) {
        let mut all = self.0.borrow_mut();
        let (shown, is_fresh) = all
            .get(&action.instance_id())
            .map(|it| (it.shown, it.is_fresh))
            .unwrap_or_default();
        all.insert(
            action.instance_id(),
            Watched {
                trigger,
                index,
                shown,
                is_fresh,
            },
        );
    }

    pub fn note_firing(&self, trigger: &Key) {
        self.0
            .borrow_mut()
            .values_mut()
            .for_each(|it| it.is_fresh |= it.trigger == *trigger);
    }

    pub fn show(&self, bridge: &Bridge) {
        let mut due = Vec::new();
        self.0.borrow_mut().retain(|id, it| {
            let sim = bridge.sim.borrow();
            let cutscene = sim
                .operation()
                .cutscene()
                .filter(|scene| scene.trigger == it.trigger && scene.action == it.index);
            let cue = Cue {
                times_fired: sim.operation().times_fired(&it.trigger),
                since: cutscene.map(|scene| scene.since),
            };
            if std::mem::replace(&mut it.shown, cue) != cue {
                let elapsed = cue.since.map(|since| {
                    sim.tick().saturating_sub(since) as f32 * sim.settings().tick_rate.dt()
                });
                due.push((
                    *id,
                    cue.times_fired > 0,
                    elapsed,
                    std::mem::take(&mut it.is_fresh),
                ));
            }
            id.lookup_validity()
        });
        // An animation can call scripts, so nothing is borrowed while it plays.
        for (id, has_fired, elapsed, is_fresh) in due {
            if let Ok(action) = Gd::try_from_instance_id(id) {
                play(&action, has_fired, elapsed, is_fresh);
            }
        }
    }
}

fn play(
    action: &Gd<FlankLevelAction>,
    has_fired: bool,
    elapsed: Option<f32>,
    is_fresh: bool,
) -> Option<()> {
    let (mut player, name, length) = action.bind().clip()?;
    let start = elapsed.or((is_fresh && has_fired && !action.bind().is_cutscene()).then_some(0.0));
    let is_skipped = start.is_none()
        && has_fired
        && player.is_playing()
        && player.get_current_animation().to_string() == name.to_string();
    if is_skipped {
        // Unlike a seek, this calls the methods of the keys that are left.
        player.advance(length.into());
    } else {
        player.play_ex().name(&name).done();
    }
    player
        .seek_ex(start.unwrap_or(if has_fired { length } else { 0.0 }).into())
        .update(true)
        .update_only(start.is_none())
        .done();
    if start.is_none() {
        player.pause();
    }
    Some(())
}
