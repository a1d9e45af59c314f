//! Bodies that break.

use flank::kit::{Scenario, checked, tuned};
use flank::*;

use flank_testing::support::tap;

#[test]
fn a_prop_shields_until_it_breaks_and_a_load_mends_it() {
    let mut scene = Scenario::new();
    let (shooter, target) = (scene.shooter([0.0; 3]), scene.target([0.0, 0.0, -8.0]));
    let door = scene.wall([-1.0, 0.0, -4.0], [1.0, 3.0, -4.2], "metal");
    let definition = tuned(|prop: &mut PropDefinition| (prop.max_health, prop.armor) = (50.0, 5.0));
    scene.apply(Command::SetProp(door.clone(), Some(checked(definition))));
    let (saved, level) = (scene.sim.save(), scene.sim.save_level());
    for _ in 0..3 {
        scene.aim_at(shooter, [0.0, 1.2, -8.0]);
        tap(&mut scene, shooter);
        scene.run(1.0);
    }
    let hits: Vec<_> = scene
        .hits(shooter)
        .map(|hit| (hit.damage, hit.lethal))
        .collect();
    assert_eq!(hits, [(30.0, false), (30.0, true), (35.0, false)]);
    assert_eq!(scene[target].health(), 65.0);

    let is_open = |sim: &Sim| sim.is_line_clear(Vec3::Y, Vec3::new(0.0, 1.0, -6.0));
    let mut fresh = Sim::from_level(&level).unwrap();
    assert_eq!(
        (fresh.prop(&door).unwrap().health(), is_open(&fresh)),
        (50.0, false)
    );
    fresh.load(&scene.sim.save()).unwrap();
    assert!(is_open(&fresh));
    scene.sim.load(&saved).unwrap();
    assert!(!is_open(&scene.sim));
}
