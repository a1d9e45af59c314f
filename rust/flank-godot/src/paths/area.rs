//! Costly and forbidden areas.

use flank::Fixture;
use flank::paths::PathArea;
use godot::prelude::*;

use crate::bridge::{FixtureKeys, tree};
use crate::convert::ToSim;
use crate::nodes::fixture::FixtureLink;

flank_class! {
    /// A box that guards, bots, specialists and crowds keep out of, or cross only when that saves enough.
    ///
    /// Its origin is the middle of its floor. It does not stop a player, and one who finds himself inside walks out.
    class FlankPathArea: Node3D { rules: PathArea, fixture_link: FixtureLink, }
    tuning {
        /// Its sides.
        #[export]
        size: Vector3 => rules.size;
        /// How many metres of walking elsewhere are worth one metre in it.
        #[export(range = (1.0, 50.0, 0.25))]
        cost: f32 => rules.cost;
        /// Whether no path leads into it at all.
        #[export]
        is_forbidden: bool => rules.is_forbidden;
    }
}

impl FlankPathArea {
    pub fn build(&self, _: FixtureKeys) -> Fixture {
        let mut area = self.rules.clone();
        area.pose = self.pose();
        area.size *= tree::placement(&self.node()).basis.get_scale().abs().sim();
        Fixture::PathArea(area)
    }

    fn problems(&self) -> [Option<String>; 1] {
        [
            (self.rules.cost == 1.0 && !self.rules.is_forbidden).then(|| {
                "Raise its cost above 1, or turn on is_forbidden. As it is, it changes no path."
                    .into()
            }),
        ]
    }
}

fixture!(FlankPathArea);
