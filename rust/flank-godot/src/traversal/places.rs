//! The nodes of ladders and water.

use flank::Fixture;
use flank::traversal::{Ladder, Water};
use godot::prelude::*;

use crate::bridge::{FixtureKeys, tree};
use crate::nodes::fixture::FixtureLink;

flank_class! {
    /// A ladder. Put its origin at the foot, against the wall, with its +Z toward the climber. Its children are its looks.
    ///
    /// Any actor with a [FlankMotor] who walks into it climbs. Looking down turns forward into down, and a jump lets go.
    /// Guards, bots and enemies find their way over it. It is not solid, and it does not ride a [FlankMover].
    class FlankLadder: Node3D { rules: Ladder, fixture_link: FixtureLink, }
    tuning {
        /// From its foot to the floor at its top.
        #[export(range = (0.5, 100.0, 0.01, or_greater, suffix = "m"))]
        height: f32 => rules.height;
        /// From one side to the other.
        #[export(range = (0.1, 100.0, 0.01, suffix = "m"))]
        width: f32 => rules.width;
    }
}

flank_class! {
    /// A box of water. Its origin is the middle of the surface, and its children are its looks.
    ///
    /// An actor with a [FlankMotor] wades where it is shallow, and swims where it is deep. Crouching or looking down dives,
    /// and jumping rises. Bullets and sight pass through it. The pool needs a floor and walls of its own.
    class FlankWater: Node3D { rules: Water, fixture_link: FixtureLink, }
    tuning {
        /// Its sides. It reaches down from the surface.
        #[export]
        size: Vector3 => rules.size;
    }
}

/// Neither takes on a node's tilt or scale.
fn check_placement(node: &Gd<Node3D>, size: &str) -> [Option<String>; 2] {
    let basis = tree::placement(node).basis;
    let is_tilted = basis.col_b().normalized_or_zero().y < 0.999;
    let is_scaled = basis.get_scale().distance_to(Vector3::ONE) > 1e-3;
    [
        is_tilted.then(|| "Turn it only around Y. It is upright however it is tilted.".into()),
        is_scaled.then(|| format!("Set {size} in place of a scale, which changes only its looks.")),
    ]
}

impl FlankLadder {
    fn build(&self, _: FixtureKeys) -> Fixture {
        let mut ladder = self.rules.clone();
        ladder.pose = self.pose();
        Fixture::new(ladder)
    }

    fn problems(&self) -> [Option<String>; 2] {
        check_placement(&self.node(), "height and width")
    }
}

impl FlankWater {
    fn build(&self, _: FixtureKeys) -> Fixture {
        let mut water = self.rules.clone();
        water.pose = self.pose();
        Fixture::new(water)
    }

    fn problems(&self) -> [Option<String>; 2] {
        check_placement(&self.node(), "size")
    }
}

fixture!(FlankLadder, FlankWater);
