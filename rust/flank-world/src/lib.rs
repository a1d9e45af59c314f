//! Internal to Flank: the level, queries against it, and what moves through it. Games use the
//! `flank` crate.

mod bounds;
mod crowd;
mod hitbox;
mod level;
mod motor;
mod mover;
mod nav;
mod pose;
mod rig;
mod root_motion;
mod solid;
mod surface;
mod tree;
pub mod tuning;

pub use bounds::Bounds;
pub use crowd::{Crowd, Pillar};
pub use hitbox::{Figure, Hitbox, HitboxShape, Zone, cast_hitboxes, cast_human, human_hitboxes};
pub use level::{
    Body, BodyDefinition, BodyEdit, BodyId, HeightField, Level, LevelHit, Mount, Part, Shape,
    WallFace,
};
pub use motor::{
    Contacts, Drive, Footsteps, Gait, Ledge, LedgeLimits, Motion, Motor, MotorDefinition, Probe,
    Stance, Surroundings, SweptHit, sweep_ball,
};
pub use mover::{Mover, MoverDefinition, MoverMode};
pub use nav::{
    Agent, Barrier, Carried, Doorway, Features, Gap, Ground, Lift, LiftState, Navigation, Passage,
    Path, PathArea, PathLink, Preparation, Reach, Ways,
};
pub use pose::{EXTENT, Pose, check_point, turn, wrap_degrees, yaw_rotation};
pub use rig::HitboxRig;
pub use root_motion::{Playback, RootMotion};
pub use solid::Ray;
pub use surface::Surface;
