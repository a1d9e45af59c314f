//! The motor and rays in random levels, with parry as the judge.

use flank::kit::{Scenario, checked, tuned};
use flank::*;
use proptest::collection::vec;
use proptest::prelude::*;
use rapier3d::parry::math::Pose as ParryPose;
use rapier3d::parry::query::{self, Ray};
use rapier3d::parry::shape::{Capsule, SharedShape};

use flank_testing::support::*;

/// Half the width of the closed room, and its height.
const ROOM: f32 = 4.0;
/// Covers the prism that stands for a cylinder, and parry's own error.
const SLACK: f32 = 0.012;

fn vector(range: std::ops::Range<f32>) -> impl Strategy<Value = Vec3> {
    [range.clone(), range.clone(), range].prop_map(Vec3::from)
}

fn rotation() -> impl Strategy<Value = Quat> {
    prop_oneof![
        Just(Quat::IDENTITY),
        (-3.2_f32..3.2).prop_map(Quat::from_rotation_y),
        vector(-0.4..0.4).prop_map(Quat::from_scaled_axis),
        vector(-3.0..3.0).prop_map(Quat::from_scaled_axis),
    ]
}

fn shape() -> impl Strategy<Value = Shape> {
    let round = || (0.03_f32..1.2, 0.02_f32..3.0);
    prop_oneof![
        3 => vector(0.01..3.0).prop_map(Shape::Box),
        1 => (0.03_f32..1.5).prop_map(Shape::Sphere),
        1 => round().prop_map(|(radius, shaft)| Shape::Capsule { radius, height: 2.0 * radius + shaft }),
        1 => round().prop_map(|(radius, height)| Shape::Cylinder { radius, height }),
        2 => vec(vector(-1.5..1.5), 6..12).prop_map(Shape::Convex),
        2 => vec([(); 3].map(|()| vector(-2.0..2.0)), 1..4).prop_map(Shape::Mesh),
        1 => vector(0.01..1.5).prop_map(|half| Shape::Mesh(box_mesh(-half, half))),
    ]
}

fn obstacle() -> impl Strategy<Value = BodyDefinition> {
    let placed = (shape(), vector(-ROOM..ROOM), rotation()).prop_map(|(shape, at, rotation)| {
        let position = at.with_y(at.y * at.y / ROOM - 0.3);
        BodyDefinition::new(shape, Pose { position, rotation })
    });
    let slope = vector(-1.0..1.0).prop_map(|normal| {
        let normal = normal.normalize_or(Vec3::Y);
        BodyDefinition::new(
            Shape::HalfSpace(normal),
            Pose::at(Vec3::Y * 2.0 - normal * 2.5),
        )
    });
    prop_oneof![20 => placed, 1 => slope]
}

/// The solids of a shape, as parry has them.
fn judge(shape: &Shape) -> Vec<SharedShape> {
    vec![match shape {
        Shape::Box(size) => SharedShape::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0),
        Shape::Sphere(radius) => SharedShape::ball(*radius),
        Shape::Capsule { radius, height } => SharedShape::capsule_y(height / 2.0 - radius, *radius),
        Shape::Cylinder { radius, height } => SharedShape::cylinder(height / 2.0, *radius),
        Shape::Convex(points) => SharedShape::convex_hull(points).unwrap(),
        Shape::HalfSpace(normal) => SharedShape::halfspace(*normal),
        Shape::Mesh(triangles) => {
            return triangles
                .iter()
                .map(|&[a, b, c]| SharedShape::triangle(a, b, c))
                .collect();
        }
        _ => unreachable!(),
    }]
}

/// Whether an upright capsule, with its radius changed by `grown`, meets a shape.
fn meets(
    solids: &[SharedShape],
    pose: Pose,
    feet: Vec3,
    [radius, height]: [f32; 2],
    grown: f32,
) -> bool {
    let capsule = Capsule::new(
        Vec3::Y * radius,
        Vec3::Y * (height - radius).max(radius),
        radius + grown,
    );
    let pose = ParryPose::from_parts(pose.position - feet, pose.rotation);
    solids.iter().any(|solid| {
        query::intersection_test(&ParryPose::IDENTITY, &capsule, &pose, &**solid)
            .unwrap()
            .intersecting
    })
}

#[derive(Clone, Debug)]
struct Move {
    seconds: f32,
    yaw: f32,
    gait: Gait,
    stance: Option<Stance>,
    jump: bool,
    impulse: Option<Vec3>,
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let gait = prop::sample::select(vec![Gait::Walk, Gait::Run, Gait::Sprint]);
    let stance = prop::sample::select(vec![
        Stance::Standing,
        Stance::Standing,
        Stance::Crouched,
        Stance::Prone,
    ]);
    let impulse = prop_oneof![vector(-12.0..12.0), vector(-150.0..150.0)];
    let parts = (
        0.05_f32..1.2,
        -180.0_f32..180.0,
        gait,
        prop::option::of(stance),
        any::<bool>(),
        prop::option::weighted(0.25, impulse),
    );
    let one = parts.prop_map(|(seconds, yaw, gait, stance, jump, impulse)| Move {
        seconds,
        yaw,
        gait,
        stance,
        jump,
        impulse,
    });
    vec(one, 1..14)
}

/// A closed room with walls of 1 cm, and a soldier in the middle, where no obstacle is put.
fn room(
    (rate, build, radius): (u32, Build, f32),
    obstacles: Vec<(BodyDefinition, Option<MoverDefinition>)>,
) -> (Scenario, ActorId) {
    let (mut scene, start) = (void(rate), Vec3::Y * 0.8);
    let (low, high) = (
        Vec3::new(-ROOM, 0.0, -ROOM) - 0.01,
        Vec3::splat(ROOM + 0.01),
    );
    let sides = Vec3::AXES.map(|axis| {
        let across = axis * (high - low - 0.01);
        [[low, high - across], [low + across, high]].map(|block| block.map(Into::into))
    });
    build.add(&mut scene, Pose::default(), sides.as_flattened());
    for (number, (mut body, mover)) in obstacles.into_iter().enumerate() {
        if meets(
            &judge(&body.parts[0].shape),
            body.pose,
            start,
            [radius, 1.8],
            0.05,
        ) {
            continue;
        }
        if let Some(mut mover) = mover {
            let key = Key::from(format!("mover{number}"));
            mover.origin = body.pose;
            scene.apply(Command::SetMover(key.clone(), Some(checked(mover))));
            body.mount = Some(Mount {
                mover: key,
                offset: Pose::default(),
            });
        }
        scene.body(body);
    }
    let id = scene.shooter(start);
    tune_motor(&mut scene, id, |motor| motor.radius = radius);
    (scene, id)
}

/// Plays the moves, and judges every tick.
fn roam((mut scene, id): (Scenario, ActorId), moves: Vec<Move>) -> Result<(), TestCaseError> {
    let radius = scene[id].definition().motor.as_ref().unwrap().radius;
    let (low, high) = (Vec3::new(-ROOM, -0.01, -ROOM), Vec3::splat(ROOM));
    let solids: Vec<_> = scene
        .sim
        .bodies()
        .map(|(_, body, _)| judge(&body.parts[0].shape))
        .collect();
    for step in moves {
        head(&mut scene, id, step.yaw);
        let intent = scene.intent(id);
        intent.gait = step.gait;
        step.stance
            .into_iter()
            .for_each(|stance| intent.request_stance(stance));
        if step.jump {
            intent.jump();
        }
        if let Some(impulse) = step.impulse {
            scene.change(id, Change::Impulse(impulse));
        }
        for _ in 0..(step.seconds / dt(&scene)).ceil() as u32 {
            let before = (scene[id].position(), scene[id].velocity());
            scene.step(1);
            let (figure, tick) = (scene[id].figure(), scene.sim.tick());
            let feet = figure.feet;
            prop_assert!(
                feet.cmpgt(low).all() && feet.cmplt(high).all(),
                "tick {tick}: outside, at {feet} from {before:?}"
            );
            let touched = |grown| {
                let mut bodies = scene.sim.bodies().zip(&solids);
                let found = bodies.find(|((.., pose), solids)| {
                    meets(solids, *pose, feet, [radius, figure.height], grown)
                });
                found.map(|((key, body, pose), _)| (key, &body.parts[0].shape, pose))
            };
            let inside = touched(-SLACK);
            prop_assert!(
                inside.is_none(),
                "tick {tick}: at {feet} from {before:?}, inside {inside:?}"
            );
            // The capsule of an actor who is rising is taller than the figure.
            let floats = scene[id].is_on_floor()
                && figure.posture.fract() == 0.0
                && touched(SLACK).is_none();
            prop_assert!(
                !floats,
                "tick {tick}: stands on nothing at {feet} from {before:?}"
            );
        }
    }
    // A mover that waits for the way to clear can hold an actor against a wall.
    let has_movers = scene.sim.bodies().any(|(_, body, _)| body.mount.is_some());
    prop_assert!(
        has_movers || can_leave(&scene, id),
        "stuck at {}",
        scene[id].position()
    );
    Ok(())
}

/// Whether running or jumping in some direction gets an actor anywhere.
fn can_leave(scene: &Scenario, id: ActorId) -> bool {
    (0..16_u8).any(|attempt| {
        let mut trial = scene.clone();
        head(&mut trial, id, f32::from(attempt) * 22.5);
        (0..8).any(|round| {
            // The first press only stands a crouched actor up.
            if round >= 4 {
                trial.intent(id).jump();
            }
            trial.run(0.1);
            trial[id].position().distance(scene[id].position()) > 0.02
        })
    })
}

fn setting() -> impl Strategy<Value = (u32, Build, f32)> {
    let radius = prop_oneof![Just(0.35), 0.1_f32..0.6];
    (
        prop::sample::select(vec![10, 30, 60, 128]),
        prop::sample::select(BUILDS.to_vec()),
        radius,
    )
}

fn still_bodies() -> impl Strategy<Value = Vec<(BodyDefinition, Option<MoverDefinition>)>> {
    vec((obstacle(), Just(None)), 0..24)
}

fn motion() -> impl Strategy<Value = MoverDefinition> {
    (
        vector(-3.0..3.0),
        -90.0_f32..90.0,
        1.5_f32..4.0,
        any::<bool>(),
    )
        .prop_map(|(travel, turn, seconds, spins)| {
            tuned(|mover: &mut MoverDefinition| {
                (mover.travel, mover.turn_degrees, mover.travel_seconds) = (travel, turn, seconds);
                mover.mode = if spins {
                    MoverMode::Spin
                } else {
                    MoverMode::PingPong
                };
            })
        })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn the_motor_never_ends_inside_or_beyond_a_wall(setting in setting(), bodies in still_bodies(), moves in moves()) {
        roam(room(setting, bodies), moves)?;
    }

    #[test]
    fn an_actor_who_holds_one_direction_never_shakes(setting in setting(), bodies in still_bodies(), yaw in -180.0_f32..180.0) {
        let (mut scene, id) = room(setting, bodies);
        head(&mut scene, id, yaw);
        scene.run(4.0);
        let (mut last, mut reversals) = (Vec3::ZERO, 0);
        for _ in 0..setting.0 {
            let before = scene[id].figure().eye();
            scene.step(1);
            let moved = scene[id].figure().eye() - before;
            if moved.length() > 2e-3 {
                reversals += u32::from(std::mem::replace(&mut last, moved).dot(moved) < 0.0);
            }
        }
        // Falling off something, or reaching a corner, is a reversal or two.
        prop_assert!(reversals <= 4, "{reversals} reversals in a second, at {}", scene[id].position());
    }

    #[test]
    fn movers_never_push_an_actor_into_or_through_a_wall(
        setting in setting(),
        bodies in vec((obstacle(), prop::option::weighted(0.4, motion())), 0..12),
        moves in moves(),
    ) {
        roam(room(setting, bodies), moves)?;
    }

    #[test]
    fn a_ray_hits_what_parry_hits(
        bodies in vec(obstacle(), 1..30),
        rays in vec((vector(-6.0..6.0), vector(-6.0..6.0)), 40),
        settles in any::<bool>(),
    ) {
        // A ray that grazes a cylinder can miss its prism.
        let is_exact = |body: &BodyDefinition| !matches!(*body.parts[0].shape, Shape::Cylinder { .. });
        let (mut scene, mut solids) = (void(60), Vec::new());
        for body in bodies.into_iter().filter(is_exact) {
            let pose = ParryPose::from_parts(body.pose.position, body.pose.rotation);
            solids.extend(judge(&body.parts[0].shape).into_iter().map(|solid| (pose, solid)));
            scene.body(body);
        }
        if settles {
            scene.sim.settle_level();
        }
        for (from, to) in rays {
            let (length, direction) = (from.distance(to), (to - from).normalize());
            let cast = |from: Vec3| {
                let hits = solids.iter().filter_map(|(pose, solid)| solid.cast_ray(pose, &Ray::new(from, direction), length, true));
                hits.fold(length, f32::min)
            };
            // At an edge rounding decides, so the answer may be that of a ray 2 mm away.
            let near = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).chain([Vec3::ZERO]).map(|aside| cast(from + aside * 2e-3));
            let (least, most) = near.fold((f32::MAX, 0.0_f32), |(least, most), at| (least.min(at), most.max(at)));
            let hit = scene.sim.cast_ray(from, to, u32::MAX);
            let found = hit.as_ref().map_or(length, |hit| hit.position.distance(from));
            prop_assert!((least - 2e-3..=most + 2e-3).contains(&found), "{from} to {to}: {found}, not {least}..{most}");
            prop_assert!(hit.as_ref().is_none_or(|hit| hit.normal.is_normalized() && hit.normal.dot(direction) <= 1e-3));
            if most > 5e-3 && least > 0.0 && (hit.is_none() || found < length - 5e-3) && found > 5e-3 {
                prop_assert_eq!(scene.sim.is_line_clear(from, to), hit.is_none());
            }
        }
    }

    #[test]
    fn a_scaled_and_sheared_shape_is_hit_where_the_plain_one_would_be(
        shape in shape(),
        (inner, outer, scale) in (rotation(), rotation(), vector(0.5..2.0)),
        (mirrors, from) in (any::<bool>(), vector(-1.0..1.0)),
    ) {
        // A ray toward the middle grazes nothing round.
        let to = match &shape {
            Shape::Mesh(triangles) => triangles[0].iter().sum::<Vec3>() / 3.0 * 1.0001,
            Shape::Convex(points) => points.iter().sum::<Vec3>() / points.len() as f32,
            _ => Vec3::ZERO,
        };
        let direction = from.normalize_or(Vec3::X);
        let ray = Ray::new(to + direction * 8.0, -direction);
        let hits = judge(&shape).into_iter().filter_map(|solid| solid.cast_local_ray_and_get_normal(&ray, 9.0, true));
        let first = hits.min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact));
        // Along a face, rounding moves the hit a long way.
        prop_assume!(first.is_some_and(|hit| hit.normal.dot(direction).abs() > 0.05));
        let expected = first.map_or(9.0, |hit| hit.time_of_impact);
        let within = if matches!(shape, Shape::Box(_) | Shape::Mesh(_) | Shape::Convex(_)) { 5e-3 } else { 0.08 };
        let scale = if mirrors { scale.with_x(-scale.x) } else { scale };
        let transform = Affine3A::from_scale_rotation_translation(scale, outer, Vec3::ONE) * Affine3A::from_quat(inner);
        let mut scene = void(60);
        scene.body(BodyDefinition::of_parts(vec![Part::new(shape, transform)], Pose::default()));
        let [from, to] = [0.0, 9.0].map(|at| transform.transform_point3(ray.point_at(at)));
        let found = scene.sim.cast_ray(from, to, 1).map_or(9.0, |hit| hit.position.distance(from) / from.distance(to) * 9.0);
        prop_assert!((found - expected).abs() < within, "{found}, not {expected}");
    }
}

#[test]
fn a_ray_finds_bodies_that_were_added_moved_replaced_and_removed() {
    let mut scene = void(60);
    let blocks = |scene: &Scenario, x: f32| {
        !scene
            .sim
            .is_line_clear(Vec3::new(x, 0.5, 5.0), Vec3::new(x, 0.5, -5.0))
    };
    let block = |x: f32| BodyDefinition::new(Shape::Box(Vec3::splat(1.5)), Pose::at([x, 0.0, 0.0]));
    let mut places = [None; 40];
    for round in 0..600_usize {
        let slot = round * 7 % 40;
        let (key, x) = (
            Key::from(format!("block{slot}")),
            (round * 13 % 50) as f32 * 2.0,
        );
        places[slot] = match (places[slot], round % 3) {
            (Some(_), 0) => {
                scene.apply(Command::SetBody(key, None));
                None
            }
            (Some(_), 1) if round % 2 == 0 => {
                scene.apply(Command::PlaceBody(key, block(x).pose));
                Some(x)
            }
            _ => {
                scene.apply(Command::SetBody(key, Some(block(x))));
                Some(x)
            }
        };
        if round % 11 < 3 {
            scene.sim.settle_level();
        }
        for x in (0..50_u8).map(|n| f32::from(n) * 2.0) {
            assert_eq!(
                blocks(&scene, x),
                places.contains(&Some(x)),
                "round {round} at {x}"
            );
        }
    }
}
