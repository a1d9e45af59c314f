//! Root motion, baked into a path.

use flank::{Checked, Invalid, RootMotion, Validate};
use godot::classes::Animation;
use godot::classes::animation::TrackType;
use godot::prelude::*;

use super::Usage;
use crate::convert::ToSim;

const SAMPLES_PER_SECOND: f32 = 60.0;

flank_class! {
    /// The path that an animation takes a character along, for the motor to follow.
    ///
    /// Choose an animation and its root track, and the path is baked. Play it from a [FlankAbility],
    /// or with [method FlankActor.play_root_motion]. Walls still stop the actor, and gravity still
    /// pulls it: only the path over the ground counts.
    class FlankRootMotion: Resource {
        clip: Option<Gd<Animation>>,
        path: NodePath,
        #[init(val = true)]
        is_reversed: bool,
        points: PackedVector3Array,
        #[init(val = 1.0)]
        length: f32,
        usage: Usage,
    }
    live {
        /// The animation to bake from. A game does not need it once the path is baked.
        #[export]
        animation: Option<Gd<Animation>> => |this| this.bind().clip.clone(), |this, clip| Self::rebake(this, |this| this.clip = clip);
        /// Its position track, such as `%GeneralSkeleton:Root`. When empty, the first position track.
        #[export]
        track: NodePath => |this| this.bind().path.clone(), |this, path| Self::rebake(this, |this| this.path = path);
        /// Whether the animation faces +Z, as humanoid models do. An actor faces -Z.
        #[export]
        faces_back: bool => |this| this.bind().is_reversed, |this, back| Self::rebake(this, |this| this.is_reversed = back);
    }
    tuning {
        /// The time from the first position to the last.
        #[export_group(name = "Baked")]
        #[export(range = (0.01, 60.0, 0.001, suffix = "s"))]
        seconds: f32 => length;
        /// Where the feet are in the actor's space, at even steps of time.
        #[export]
        positions: PackedVector3Array => points;
    }
}

impl FlankRootMotion {
    fn rebake(mut this: Gd<Self>, change: impl FnOnce(&mut Self)) {
        let mut this = this.bind_mut();
        change(&mut this);
        let Some(clip) = this.clip.clone() else {
            return;
        };
        let is_root = |track: &i32| {
            clip.track_get_type(*track) == TrackType::POSITION_3D
                && clip.track_get_key_count(*track) > 0
                && (this.path.is_empty() || clip.track_get_path(*track) == this.path)
        };
        let track = (0..clip.get_track_count()).find(is_root);
        let seconds = clip.get_length().clamp(0.01, 60.0);
        let turn = if this.is_reversed { -1.0 } else { 1.0 };
        let steps = (seconds * SAMPLES_PER_SECOND).ceil() as u32;
        // At its very end a looping animation is back at its start.
        let at = |track, step: u32| {
            clip.position_track_interpolate(
                track,
                f64::from((seconds * step as f32 / steps as f32).min(seconds - 1e-5)),
            )
        };
        this.points = track
            .map(|track| {
                (0..=steps)
                    .map(|step| (at(track, step) - at(track, 0)) * Vector3::new(turn, 0.0, turn))
                    .collect()
            })
            .unwrap_or_default();
        this.length = seconds;
        crate::class::Tuned::retuned(&mut *this);
    }

    pub fn build(&self) -> Result<Checked<RootMotion>, Invalid> {
        if self.usage.read(&self.points).is_empty() && self.clip.is_some() {
            return Err(Invalid::new(
                "track",
                format!("\"{}\"", self.path),
                "a position track of the animation",
            ));
        }
        Checked::new(RootMotion::new(
            self.points.as_slice().iter().map(ToSim::sim).collect(),
            self.length,
        ))
    }
}

impl crate::class::Tuned for FlankRootMotion {
    fn check(&self) -> Result<(), Invalid> {
        RootMotion::new(vec![Default::default(); 2], self.length).validate()
    }

    fn retuned(&mut self) {
        self.usage.changed();
        self.base_mut().emit_changed();
    }
}
