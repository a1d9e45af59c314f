//! Places for walkers.

use flank::kit::Scenario;
use flank::*;

/// Four walls around a square.
pub fn yard(scene: &mut Scenario, middle: impl Into<Vec3>, half: f32) {
    let middle = middle.into();
    for side in [0.0, 90.0, 180.0, 270.0] {
        let mut wall =
            BodyDefinition::block([-half - 0.3, 0.0, half], [half + 0.3, 3.0, half + 0.3]);
        wall.pose = Pose::at(middle).turned(side).then(&wall.pose);
        scene.body(wall);
    }
}
