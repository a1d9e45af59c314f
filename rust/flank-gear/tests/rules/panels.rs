//! Holes, and what they are real for.

use flank::stealth::Directive as Stealth;
use proptest::prelude::*;

use super::*;

#[test]
fn frags_shotguns_and_rockets_open_soft_panels_only_and_rifles_none() {
    for (surface, yields) in [
        ("drywall", true),
        ("plywood", true),
        ("brick", false),
        ("concrete", false),
    ] {
        let cells = ["frag", "shotgun", "launcher", "rifle"].map(|means| {
            let mut scene = Scenario::new();
            panel(&mut scene, surface);
            let id = enlist(&mut scene, 0, &[], [0.0, 0.0, 7.0]);
            if means == "frag" {
                plant(&mut scene, means, 0, [0.0, 0.0, 0.5]);
            } else {
                arm(&mut scene, id, means);
                tap(&mut scene, id);
            }
            scene.run(3.1);
            lost(&scene) > 0
        });
        assert_eq!(cells, [yields, yields, yields, false], "{surface}");
    }
}

#[test]
fn a_hole_is_real_at_once_for_bullets_sight_sound_movement_and_paths() {
    let mut scene = Scenario::new();
    let key = weak_wall(&mut scene, "brick");
    let (id, target) = (
        enlist(&mut scene, 0, &[], [0.0, 0.0, 3.0]),
        sentry(&mut scene, [0.0, 0.0, -3.0], |guard| {
            guard.is_autonomous = false
        }),
    );
    let trial = |scene: &Scenario| {
        let [mut shot, mut heard, mut walked] = [(); 3].map(|()| scene.clone());
        tap(&mut shot, id);
        heard.apply(Command::MakeNoise(Vec3::Z * 3.0, 8.0));
        heard.step(1);
        head(&mut walked, id, 0.0);
        walked.run(1.2);
        let is_direct = walked
            .sim
            .find_path(Vec3::Z * 3.0, Vec3::Z * -2.0)
            .unwrap()
            .is_some_and(|corners| corners.iter().all(|corner| corner.x.abs() < 2.0));
        let is_seen = scene
            .sim
            .is_line_clear(scene[id].figure().eye(), scene[target].figure().eye());
        [
            shot[target].health() < 100.0,
            is_seen,
            mind(&heard, target).suspicion() > 0.0,
            walked[id].position().z < -0.5,
            is_direct,
        ]
    };
    scene.sim.find_path(Vec3::Z, Vec3::NEG_Z).unwrap();
    assert_eq!(trial(&scene), [false; 5]);
    scene.apply(Command::from(Directive::Cut(
        key.clone(),
        Vec3::Y * 0.8,
        1.4,
    )));
    assert_eq!(trial(&scene), [true; 5]);
    scene.apply(Command::from(Stealth::Send(
        scene.key(target),
        Some(Vec3::new(2.0, 0.0, 4.0)),
        true,
    )));
    until(&mut scene, 4.0, |scene| scene[target].position().z > 3.0);
    scene.apply(Command::from(Directive::Mend(key)));
    assert!(
        !scene
            .sim
            .is_line_clear(Vec3::ONE, Vec3::NEG_ONE.with_y(1.0))
    );
}

#[test]
fn a_breached_floor_drops_who_and_what_was_on_it() {
    let mut scene = Scenario::new();
    let pose = Pose {
        position: Vec3::new(0.0, 3.0, 3.0),
        rotation: Quat::from_rotation_x(-90_f32.to_radians()),
    };
    place(
        &mut scene,
        "panel",
        Fixture::new(tuned(|floor: &mut Panel| {
            (floor.pose, floor.width, floor.height) = (pose, 6.0, 6.0)
        })),
    );
    let (id, friend) = (
        enlist(&mut scene, 0, &["soft_breach"], [0.0, 3.07, 1.1]),
        enlist(&mut scene, 0, &[], [0.1, 3.07, -0.3]),
    );
    plant(&mut scene, "camera", 0, [-0.3, 3.06, 0.0]);
    use_on(&mut scene, id, [0.0, 3.06, 0.0]);
    scene.run(4.0);
    assert_eq!(
        [
            scene[id].position(),
            scene[friend].position(),
            device_place(&scene, 0)
        ]
        .map(|place| place.y.round()),
        [3.0, 0.0, 0.0]
    );
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_body_of_a_panel_is_exactly_its_remaining_cells(cuts in prop::collection::vec((-2.5_f32..2.5, -0.5_f32..3.5, 0.0_f32..1.0), 0..12)) {
        let mut scene = Scenario::new();
        let key = panel(&mut scene, "brick");
        cuts.iter().for_each(|(x, y, radius)| scene.apply(Command::from(Directive::Cut(key.clone(), Vec3::new(*x, *y, 0.0), *radius))));
        let (panel, ruin) = scene.sim.panel(&key).unwrap();
        for cell in 0..panel.cell_count() {
            let middle = panel.cell_middle(cell);
            let is_cut = cuts.iter().any(|(x, y, radius)| middle.distance(Vec3::new(*x, *y, 0.0)) <= *radius);
            prop_assert_eq!([ruin.lacks(cell), scene.sim.is_line_clear(middle + Vec3::Z, middle - Vec3::Z)], [is_cut; 2]);
        }
    }
}
