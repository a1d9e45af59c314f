//! The attributes that the genre gives to actors.

use flank::kit::Scenario;
use flank::stealth::Guard;
use flank::{ActorDefinition, Change, attribute, genre};
use flank_testing::stealth::spy;

#[test]
fn the_attribute_vision_scales_how_far_a_watcher_sees() {
    let notices = [1.0, 2.0].map(|vision| {
        let mut scene = Scenario::new();
        let mut watcher = ActorDefinition::sentry();
        watcher.set::<Guard>(None);
        watcher.genres.push(genre::TACTICS);
        let guard = scene.spawn(watcher, [0.0; 3]);
        scene.change(guard, Change::SetAttribute(attribute::VISION, vision));
        spy(&mut scene, [0.0, 0.0, -18.0]);
        scene.run(1.0);
        scene[guard].perception().unwrap().has_contact()
    });
    assert_eq!(notices, [false, true]);
}
