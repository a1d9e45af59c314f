//! What is done to a level between two keyframes.

use std::collections::BTreeMap;

use flank_core::Key;
use flank_core::envelope::{append, deflate};
use flank_world::Pose;

use crate::Command;
use crate::kernel::Input;

/// Of all the moves of a body, only the last is kept.
#[derive(Default)]
pub(super) struct LevelChanges {
    edits: Vec<u8>,
    poses: BTreeMap<Key, Pose>,
}

impl LevelChanges {
    pub fn add(&mut self, input: &Input) {
        let Input::Command(command) = input else {
            return;
        };
        match &**command {
            Command::PlaceBody(key, pose) => _ = self.poses.insert(key.clone(), *pose),
            Command::SetBody(key, _) => {
                self.poses.remove(key);
                append(input, &mut self.edits);
            }
            _ if input.alters_level() => append(input, &mut self.edits),
            _ => {}
        }
    }

    /// The deflated inputs, if there are any.
    pub fn finish(mut self) -> Option<Vec<u8>> {
        for (key, pose) in self.poses {
            let placing = Input::Command(Box::new(Command::PlaceBody(key, pose)));
            append(&placing, &mut self.edits);
        }
        (!self.edits.is_empty()).then(|| deflate(&self.edits))
    }
}
