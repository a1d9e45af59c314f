//! Blasts and flashes go round what is low, and not through what is not.

use super::*;

/// Sets a preset off at a point, and returns someone who is at another in a stance.
fn exposed(
    scene: &mut Scenario,
    name: &str,
    from: [f32; 3],
    at: [f32; 3],
    stance: Stance,
) -> ActorId {
    let id = enlist(scene, 1, &[], at);
    face(scene, id, 180.0);
    take_stance(scene, id, stance);
    plant(scene, name, 0, from);
    scene.run(3.1);
    id
}

fn is_hurt(scene: &mut Scenario, from: [f32; 3], at: [f32; 3], stance: Stance) -> bool {
    let id = exposed(scene, "frag", from, at, stance);
    scene[id].health() < 100.0
}

/// A ridge across Z = 0, whose near face is there.
fn ridge(build: Build, height: f32) -> Scenario {
    let mut scene = Scenario::new();
    build.add(
        &mut scene,
        Pose::default(),
        &[[[-20.0, 0.0, -0.3], [20.0, height, 0.0]]],
    );
    scene
}

#[test]
fn a_kerb_shelters_nobody_from_a_frag_or_a_flash() {
    for build in BUILDS {
        for (height, gap) in [(0.15, 0.02), (0.3, 0.05), (0.3, 0.3), (0.45, 0.1)] {
            let (from, at) = ([0.0, 0.0, gap], [0.0, 0.0, -2.5]);
            for stance in [Stance::Standing, Stance::Crouched] {
                assert!(
                    is_hurt(&mut ridge(build, height), from, at, stance),
                    "{height}, {gap}"
                );
            }
            let mut scene = ridge(build, height);
            let id = exposed(&mut scene, "flash", from, at, Stance::Standing);
            assert!(scene[id].is_dazzled(), "{height}, {gap}");
        }
    }
}

#[test]
fn waist_high_cover_shelters_one_who_crouches_behind_it_and_a_wall_one_who_stands() {
    for build in BUILDS {
        for gap in [0.03, 0.3, 1.0, 2.0, 4.0] {
            let (from, at) = ([0.0, 0.0, gap], [0.0, 0.0, -0.7]);
            assert!(
                !is_hurt(&mut ridge(build, 1.05), from, at, Stance::Crouched),
                "{gap}"
            );
            assert!(
                !is_hurt(&mut ridge(build, 3.0), from, at, Stance::Standing),
                "{gap}"
            );
        }
    }
}

#[test]
fn a_blast_goes_over_the_edge_of_a_landing_and_not_through_a_floor_or_a_low_ceiling() {
    let landing = |edge: f32| {
        let mut scene = Scenario::new();
        let slab = [[-20.0, 2.9, edge], [20.0, 3.0, 20.0]];
        Build::Mesh.add(&mut scene, Pose::default(), &[slab]);
        is_hurt(
            &mut scene,
            [0.0, 3.0, 0.0],
            [0.0, 0.0, -2.5],
            Stance::Standing,
        )
    };
    assert_eq!([-0.7, -20.0].map(landing), [true, false]);
    let mut scene = Scenario::new();
    Build::Mesh.add(
        &mut scene,
        Pose::default(),
        &[[[-20.0, 0.3, -20.0], [20.0, 0.35, 20.0]]],
    );
    assert!(!is_hurt(
        &mut scene,
        [0.0; 3],
        [0.0, 0.35, -2.0],
        Stance::Standing
    ));
}
