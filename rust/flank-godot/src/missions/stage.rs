//! Keeps the animations of actions in step with the mission.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use flank::Key;
use flank::prelude::*;
use godot::classes::animation::TrackType;
use godot::classes::{AnimationPlayer, Camera3D};
use godot::prelude::*;

use super::action::FlankLevelAction;
use crate::bridge::Bridge;
use crate::events::Handle;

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
pub struct Stage {
    watched: RefCell<BTreeMap<InstanceId, Watched>>,
    /// What each has changed, in the order of their first plays.
    changes: RefCell<Vec<(InstanceId, Vec<Earlier>)>>,
    /// The camera that was current before the cutscene.
    camera: Cell<Handle>,
}

/// A property as it was before an animation.
struct Earlier {
    object: Handle,
    property: NodePath,
    value: Variant,
}

impl Stage {
    pub fn watch(&self, action: &Gd<FlankLevelAction>, trigger: Key, index: u32) {
        let mut all = self.watched.borrow_mut();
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
        self.watched
            .borrow_mut()
            .values_mut()
            .for_each(|it| it.is_fresh |= it.trigger == *trigger);
    }

    pub fn show(&self, bridge: &Bridge) {
        let mut due = Vec::new();
        self.watched.borrow_mut().retain(|id, it| {
            let sim = bridge.sim.borrow();
            let cutscene = sim
                .operation()
                .cutscene()
                .filter(|scene| scene.trigger == it.trigger);
            let is_to_come = cutscene.is_some_and(|scene| scene.action < it.index);
            let cue = Cue {
                times_fired: sim
                    .operation()
                    .times_fired(&it.trigger)
                    .saturating_sub(is_to_come.into()),
                since: cutscene
                    .filter(|scene| scene.action == it.index)
                    .map(|scene| scene.since),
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
        let is_undone = |id: InstanceId| {
            due.iter()
                .any(|(other, has_fired, ..)| *other == id && !has_fired)
        };
        let undone: Vec<_> = self
            .changes
            .borrow_mut()
            .extract_if(.., |(id, _)| is_undone(*id))
            .collect();
        for (id, earlier) in undone.into_iter().rev() {
            self.undo(id, earlier);
        }
        for (id, _, elapsed, is_fresh) in due.into_iter().filter(|(_, has_fired, ..)| *has_fired) {
            self.play(id, elapsed, is_fresh);
        }
    }

    fn undo(&self, id: InstanceId, all: Vec<Earlier>) -> Option<()> {
        let action = Gd::<FlankLevelAction>::try_from_instance_id(id).ok()?;
        let (mut player, ..) = action.bind().clip()?;
        player.stop_ex().keep_state(true).done();
        for earlier in all {
            if let Some(mut object) = earlier.object.get::<Object>() {
                object.set_indexed(&earlier.property, &earlier.value);
            }
        }
        self.give_view_back()
    }

    fn give_view_back(&self) -> Option<()> {
        self.camera
            .take()
            .get::<Camera3D>()
            .filter(|it| it.is_inside_tree())?
            .make_current();
        Some(())
    }

    /// Plays a cutscene from where it has got to, and a fresh action from its start. Any other is put at its end.
    fn play(&self, id: InstanceId, elapsed: Option<f32>, is_fresh: bool) -> Option<()> {
        let action = Gd::<FlankLevelAction>::try_from_instance_id(id).ok()?;
        let (mut player, name, length) = action.bind().clip()?;
        let is_cutscene = action.bind().is_cutscene();
        if self.changes.borrow().iter().all(|(other, _)| *other != id) {
            let earlier = animated_by(&player, &name).unwrap_or_default();
            self.changes.borrow_mut().push((id, earlier));
        }
        if is_cutscene && self.camera.get().id().is_none() {
            self.camera
                .set(Handle::of(player.get_viewport()?.get_camera_3d().as_ref()));
        }
        let start = elapsed.or((is_fresh && !is_cutscene).then_some(0.0));
        if start.is_none() && player.is_playing() && player.get_current_animation() == name {
            // Unlike a seek, this calls the methods of the keys that are left.
            player.advance(length.into());
        } else {
            player.play_ex().name(&name).done();
        }
        player
            .seek_ex(start.unwrap_or(length).into())
            .update(true)
            .update_only(start.is_none())
            .done();
        if start.is_none() {
            player.pause();
        }
        (is_cutscene && start.is_none()).then(|| self.give_view_back())?
    }
}

/// The present value of each property that an animation has a track for.
fn animated_by(player: &Gd<AnimationPlayer>, name: &StringName) -> Option<Vec<Earlier>> {
    let (clip, root) = (
        player.get_animation(name)?,
        player.get_node_or_null(&player.get_root_node())?,
    );
    let earlier = |track| {
        let path = clip.track_get_path(track);
        let property = match clip.track_get_type(track) {
            TrackType::VALUE | TrackType::BEZIER => {
                NodePath::from(&path.get_concatenated_subnames())
            }
            TrackType::POSITION_3D | TrackType::ROTATION_3D | TrackType::SCALE_3D => {
                "transform".into()
            }
            _ => return None,
        };
        let object = root.get_node_or_null(&path)?;
        Some(Earlier {
            value: object.get_indexed(&property),
            object: Handle::of(Some(&object)),
            property,
        })
    };
    Some((0..clip.get_track_count()).filter_map(earlier).collect())
}
