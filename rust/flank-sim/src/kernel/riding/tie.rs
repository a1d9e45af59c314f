//! What a thing rests on.

use flank_core::{Invalid, Key};
use flank_world::Pose;
use serde::{Deserialize, Serialize};

/// Ties a thing to a body. It stays the same while the body moves, so clients are told only once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Support {
    /// The key of the body.
    pub body: Key,
    /// Where the body was when the thing came to rest.
    pub body_pose: Pose,
    /// Where the thing was then. Both are in the world, so that a thing on a still body is never rounded.
    pub pose: Pose,
}

impl Support {
    /// Checks what came from a file or a packet.
    pub fn check_stored(&self) -> Result<(), Invalid> {
        self.body.validate()?;
        self.body_pose.validate().and(self.pose.validate())
    }

    /// The thing's pose in the body's space.
    pub fn offset(&self) -> Pose {
        Pose {
            position: self.body_pose.to_local(self.pose.position),
            rotation: self.body_pose.rotation.conjugate() * self.pose.rotation,
        }
    }
}
