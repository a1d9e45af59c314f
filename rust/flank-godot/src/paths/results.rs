//! The answers to questions about paths.

use flank::Vec3;
use flank::paths::{Barrier, Gap, Path};
use godot::prelude::*;

use crate::convert::ToEngine;

event! {
    /// A way through the level, from [method FlankWorld.plan_path].
    FlankPath {
        /// From its first turn to its end. It is empty when there is no room to stand at the start.
        corners: PackedVector3Array,
        /// Whether the goal cannot be reached, so that it ends at the nearest place that can.
        is_partial: bool,
        /// In metres, from the start.
        length: f32,
    }
    nodes {}
}

event! {
    /// Why two places are not connected, from [method FlankWorld.find_path_gap].
    FlankPathGap {
        /// `no_floor_at_start`, `no_floor_at_goal`, `forbidden`, `wall`, `rise`, `fall`, `void` or `tight`.
        cause: StringName,
        /// The same as a sentence, with the height of a rise or a fall, or the width of a void.
        text: GString,
        /// The last place that can be reached from the start.
        near_side: Vector3,
        /// The nearest place to that on the goal's side.
        far_side: Vector3,
    }
    nodes {}
}

impl FlankPath {
    pub fn from(start: Vec3, path: &Path) -> Gd<Self> {
        let starts = [&start].into_iter().chain(&path.corners);
        let length = starts
            .zip(&path.corners)
            .map(|(from, to)| from.distance(*to))
            .sum();
        Self::of(
            (
                path.corners.iter().map(ToEngine::engine).collect(),
                path.is_partial,
                length,
            ),
            (),
        )
    }
}

impl FlankPathGap {
    pub fn from(gap: Gap) -> Gd<Self> {
        let cause = match gap.barrier {
            Barrier::NoFloorAtStart => "no_floor_at_start",
            Barrier::NoFloorAtGoal => "no_floor_at_goal",
            Barrier::Forbidden => "forbidden",
            Barrier::Rise(_) => "rise",
            Barrier::Fall(_) => "fall",
            Barrier::Void(_) => "void",
            Barrier::Tight => "tight",
            _ => "wall",
        };
        Self::of(
            (
                cause.into(),
                GString::from(&gap.barrier.to_string()),
                gap.from.engine(),
                gap.to.engine(),
            ),
            (),
        )
    }
}
