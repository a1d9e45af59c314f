//! Taking cover, leaning out of it, and finding it.

use flank::kit::{Scenario, tuned};
use flank::*;

use flank_testing::support::*;

/// A wall 2.8 m wide whose face is at z = 0, with an anchor of 2.4 m on that face.
fn add_cover(scene: &mut Scenario, key: &str, x: f32, change: impl FnOnce(&mut Anchor)) {
    let mut anchor = tuned(change);
    anchor.position.x = x;
    let height = if anchor.height == CoverHeight::Low {
        1.25
    } else {
        2.5
    };
    scene.wall([x - 1.4, 0.0, 0.0], [x + 1.4, height, -0.3], "concrete");
    scene.apply(Command::SetAnchor(key.into(), Some(anchor)));
}

fn in_cover(rate: u32, change: impl FnOnce(&mut Anchor)) -> (Scenario, ActorId) {
    let (mut scene, id) = marksman(rate, |_| {});
    scene.change(id, Change::Teleport(Vec3::Z * 1.4));
    add_cover(&mut scene, "a", 0.0, change);
    scene.intent(id).enter_cover();
    scene.run(0.5);
    (scene, id)
}

fn anchor(scene: &Scenario, id: ActorId) -> Option<&str> {
    scene[id].anchor().map(Key::as_str)
}

#[test]
fn an_actor_snaps_to_the_nearest_anchor_and_stands_clear_of_the_wall() {
    for rate in RATES {
        let mut scene = Scenario::at_rate(rate);
        add_cover(&mut scene, "a", -1.5, |_| {});
        add_cover(&mut scene, "b", 1.5, |_| {});
        let id = settled(&mut scene, [0.1, 0.0, 1.2]);
        scene.intent(id).enter_cover();
        scene.run(0.3);
        assert_near!(scene[id].position(), [0.3, 0.0, 0.37], 1e-3);
        assert!(
            scene
                .events
                .contains(&Event::CoverChanged(id, Some("b".into())))
        );
        assert!(scene[id].has_tag("state.cover") && !scene[id].has_tag("state.moving"));
    }
}

#[test]
fn an_anchor_too_far_behind_a_wall_or_on_another_storey_is_refused() {
    for at in [
        [0.0, 0.0, 1.6],
        [0.0, 0.0, -0.7],
        [5.0, 0.0, 0.5],
        [0.0, 1.0, 0.8],
    ] {
        let mut scene = Scenario::new();
        add_cover(&mut scene, "a", 0.0, |_| {});
        scene.wall([-9.0, -1.0, at[2] - 0.1], [9.0, at[1], at[2] + 0.1], "wood");
        let id = settled(&mut scene, at);
        assert!(!scene.sim.can_enter_cover(id));
        assert_refused(&scene, id, "no-cover", Intent::enter_cover);
    }
}

#[test]
fn a_push_of_five_metres_from_the_middle_moves_to_the_end() {
    for rate in RATES {
        let (mut scene, id) = in_cover(rate, |_| {});
        scene.steer(id, [1.0, 0.0]);
        assert_near!(
            time_until(&mut scene, |scene| scene[id].position().x > 0.999),
            0.4,
            dt(&scene)
        );
        scene.run(1.6);
        assert_near!(scene[id].position(), [1.2, 0.0, 0.37], 1e-4);
    }
}

#[test]
fn an_actor_scoots_along_a_link_in_both_directions() {
    for rate in RATES {
        let (mut scene, id) = in_cover(rate, |anchor| anchor.links.push("b".into()));
        add_cover(&mut scene, "b", 5.0, |_| {});
        add_cover(&mut scene, "unlinked", -4.0, |_| {});
        for (push, key, x) in [(1.0, "b", 6.2), (-1.0, "a", -1.2)] {
            scene.steer(id, [push, 0.0]);
            scene.run(5.0);
            assert_eq!(anchor(&scene, id), Some(key));
            assert_near!(scene[id].position(), [x, 0.0, 0.37], 1e-3);
        }
    }
}

#[test]
fn backing_away_jumping_dying_or_losing_the_anchor_leaves_cover() {
    let ways: [fn(&mut Scenario, ActorId); 6] = [
        |scene, id| scene.intent(id).leave_cover(),
        |scene, id| scene.steer(id, [0.0, 1.0]),
        |scene, id| scene.intent(id).jump(),
        |scene, id| scene.change(id, Change::Damage(Damage::new(100.0))),
        |scene, id| scene.change(id, Change::Teleport(Vec3::Z * 9.0)),
        |scene, _| scene.apply(Command::SetAnchor("a".into(), None)),
    ];
    for leave in ways {
        let (mut scene, id) = in_cover(60, |_| {});
        leave(&mut scene, id);
        scene.step(2);
        assert_eq!(anchor(&scene, id), None);
        assert_eq!(
            count(&scene, |event| *event == Event::CoverChanged(id, None)),
            1
        );
    }
}

#[test]
fn a_lean_moves_the_eye_the_shots_and_the_hitboxes_and_not_the_feet() {
    for rate in RATES {
        let (mut scene, id) = in_cover(rate, |_| {});
        let enemy = settled(&mut scene, [1.7, 0.0, -10.0]);
        face(&mut scene, enemy, 180.0);
        scene.steer(id, [1.0, 0.0]);
        scene.run(1.0);
        tap(&mut scene, enemy);
        assert_eq!(scene[id].health(), 100.0);
        scene.intent(id).lean = Lean::Right;
        assert_near!(
            time_until(&mut scene, |scene| scene[id].lean_amount() == 1.0),
            0.15,
            dt(&scene)
        );
        assert_near!(scene[id].figure().eye(), [1.7, 1.65, 0.52], 1e-3);
        assert_near!(scene.sim.peek_position(id).unwrap(), [1.7, 0.0, 0.52], 1e-3);
        assert_near!(scene[id].position(), [1.2, 0.0, 0.37], 1e-3);
        scene.run(1.0);
        scene.intent(enemy).pull_trigger();
        tap(&mut scene, id);
        assert_eq!((scene[id].health(), scene[enemy].health()), (30.0, 30.0));
    }
}

#[test]
fn a_lean_outside_cover_or_to_a_forbidden_side_is_blocked() {
    let (mut scene, id) = in_cover(60, |anchor| anchor.peek_left = false);
    assert_refused(&scene, id, "lean-blocked", |intent| {
        intent.lean = Lean::Left
    });
    scene.intent(id).leave_cover();
    scene.step(1);
    assert_refused(&scene, id, "lean-blocked", |intent| {
        intent.lean = Lean::Right
    });
}

#[test]
fn leaning_anywhere_is_an_option_and_never_puts_the_eye_in_a_wall() {
    let (mut scene, id) = marksman(60, |_| {});
    scene.retune(id, |actor| {
        actor.cover.as_mut().unwrap().lean_anywhere = true
    });
    scene.wall([1.0, 0.0, -50.0], [1.05, 3.0, 50.0], "concrete");
    scene.intent(id).lean = Lean::Right;
    scene.run(0.3);
    assert_near!(scene[id].figure().eye(), [0.5, 1.65, 0.0], 1e-4);
    for tick in 0..300 {
        face(
            &mut scene,
            id,
            if tick < 60 {
                0.0
            } else {
                80.0 * (tick as f32 * 0.05).sin()
            },
        );
        scene.steer(id, [1.0, 0.0]);
        scene.step(1);
        assert!(scene[id].figure().eye().x < 1.0 - 0.14);
    }
}

#[test]
fn low_cover_crouches_an_actor_who_stands_up_to_aim() {
    let (mut scene, id) = in_cover(60, |anchor| anchor.height = CoverHeight::Low);
    let sees_over = |scene: &Scenario| {
        scene
            .sim
            .is_line_clear(scene[id].figure().eye(), Vec3::new(0.0, 1.65, -10.0))
    };
    assert!(scene[id].stance() == Stance::Crouched && !sees_over(&scene));
    scene.intent(id).begin_aim(1.0).unwrap();
    scene.run(0.3);
    assert!(scene[id].stance() == Stance::Standing && sees_over(&scene));
    scene.intent(id).end_aim();
    scene.run(0.3);
    assert_eq!(scene[id].stance(), Stance::Crouched);
    scene.intent(id).leave_cover();
    scene.run(0.3);
    assert_eq!(scene[id].stance(), Stance::Standing);
}

#[test]
fn the_best_cover_is_near_free_and_hidden_from_the_threat() {
    let mut scene = Scenario::new();
    add_cover(&mut scene, "near", 0.0, |anchor| anchor.width = 0.7);
    add_cover(&mut scene, "far", 8.0, |_| {});
    let open = tuned(|anchor: &mut Anchor| anchor.position = Vec3::new(-6.0, 0.0, 3.0));
    scene.apply(Command::SetAnchor("open".into(), Some(open)));
    let id = settled(&mut scene, [-5.0, 0.0, 4.0]);
    let best = |scene: &Scenario, z: f32, radius| {
        scene
            .sim
            .best_cover(id, Vec3::new(0.0, 1.6, z), radius)
            .unwrap()
    };
    let spot = best(&scene, -30.0, 20.0).unwrap();
    assert_eq!(spot.anchor.as_str(), "near");
    assert_near!(spot.position, [0.0, 0.0, 0.37], 1e-3);
    assert_eq!(
        (best(&scene, 30.0, 20.0), best(&scene, -30.0, 3.0)),
        (None, None)
    );
    scene.target(spot.position);
    assert_eq!(best(&scene, -30.0, 20.0).unwrap().anchor.as_str(), "far");
}

#[test]
fn generated_anchors_line_the_walls_that_hide_and_can_be_used() {
    for build in BUILDS {
        for pose in [Pose::default(), Pose::at([40.0, 0.0, -20.0]).turned(33.0)] {
            let mut scene = Scenario::new();
            let blocks = [
                (-4.0, 0.0, 2.5),
                (2.0, 5.0, 1.1),
                (10.0, 14.0, 0.4),
                (20.0, 20.3, 2.5),
            ];
            build.add(
                &mut scene,
                pose,
                &blocks.map(|(from, to, top)| [[from, 0.0, 0.0], [to, top, -0.3]]),
            );
            let anchors = scene.sim.generate_anchors();
            assert_eq!(
                anchors.len(),
                4,
                "both faces of the wall and the barrier, {build:?}: {anchors:?}"
            );
            for (x, width, height) in [(-2.0, 3.6, CoverHeight::High), (3.5, 2.6, CoverHeight::Low)]
            {
                let at = pose.to_world(Vec3::X * x);
                let (key, found) = anchors
                    .iter()
                    .find(|(_, anchor)| anchor.position.distance(at) < 0.06)
                    .unwrap();
                assert_near!(found.width, width, 0.11);
                assert_near!(found.normal(), pose.rotation * Vec3::Z, 1e-3);
                assert_eq!(
                    (
                        found.height,
                        found.peek_left,
                        found.peek_right,
                        found.links.len()
                    ),
                    (height, true, true, 1)
                );
                scene.apply(Command::SetAnchor(key.clone(), Some(found.clone())));
                let id = settled(&mut scene, at + found.normal());
                scene.intent(id).enter_cover();
                scene.run(0.5);
                assert_near!(scene[id].position(), at + found.normal() * 0.37, 0.01);
            }
        }
    }
}

#[test]
fn a_generated_anchor_cannot_be_peeked_from_at_an_inside_corner() {
    let mut scene = Scenario::new();
    scene.wall([-4.0, 0.0, 0.0], [0.0, 2.5, -0.3], "concrete");
    scene.wall([0.0, 0.0, -0.3], [0.3, 2.5, 4.0], "concrete");
    let anchors = scene.sim.generate_anchors();
    let (_, inner) = anchors
        .iter()
        .find(|(_, anchor)| anchor.normal().z > 0.9)
        .unwrap();
    assert_eq!((inner.peek_left, inner.peek_right), (true, false));
}
