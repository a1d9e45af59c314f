//! Height fields, shared shapes, and edits that change a little of a body.

use std::sync::Arc;

use flank::kit::Scenario;
use flank::*;
use proptest::prelude::*;

use flank_testing::support::*;

fn hills(width: u32, depth: u32, random: &mut Random) -> Vec<f32> {
    let height = |at: u32| match random.unit() {
        ..0.01 => f32::NAN,
        noise => {
            ((at % width) as f32 * 0.3).sin() * 2.0 + ((at / width) as f32 * 0.2).cos() + noise
        }
    };
    (0..width * depth).map(height).collect()
}

/// The oracle: the same ground as a list of triangles.
fn as_mesh(width: u32, heights: &[f32], is_flipped: bool) -> Shape {
    let depth = heights.len() as u32 / width;
    let corner = |x: u32, z: u32| {
        let (half_x, half_z) = ((width - 1) as f32 * 0.5, (depth - 1) as f32 * 0.5);
        Vec3::new(
            x as f32 - half_x,
            heights[(z * width + x) as usize],
            z as f32 - half_z,
        )
    };
    let cells = (1..depth).flat_map(|z| {
        (1..width).map(move |x| {
            [
                corner(x - 1, z - 1),
                corner(x, z - 1),
                corner(x - 1, z),
                corner(x, z),
            ]
        })
    });
    let triangles = cells.flat_map(|[a, b, c, d]| {
        if is_flipped {
            [[a, c, d], [a, d, b]]
        } else {
            [[a, c, b], [b, c, d]]
        }
    });
    Shape::Mesh(
        triangles
            .filter(|corners| corners.iter().all(|corner| corner.is_finite()))
            .collect(),
    )
}

fn scene_of(parts: Vec<Part>, pose: Pose) -> Scenario {
    let mut scene = void(60);
    scene.body(BodyDefinition::of_parts(parts, pose));
    scene
}

#[track_caller]
fn assert_alike(scenes: [&Scenario; 2], random: &mut Random, reach: f32) {
    let mut hits = 0;
    for _ in 0..400 {
        let mut point = |y: f32| {
            Vec3::new(random.unit() - 0.5, 0.0, random.unit() - 0.5) * reach
                + Vec3::Y * (y * random.unit())
        };
        let (from, to) = (point(12.0), point(-12.0));
        let distance = |scene: &Scenario, aside: Vec3| {
            let hit = scene.sim.cast_ray(from + aside, to + aside, 1);
            hit.map_or(from.distance(to), |hit| hit.position.distance(from + aside))
        };
        // At the edge of a hole rounding decides, so the answer may be that of a ray 2 mm away.
        let asides = Vec3::AXES
            .into_iter()
            .flat_map(|axis| [axis, -axis])
            .chain([Vec3::ZERO]);
        let (found, expected) = (
            distance(scenes[0], Vec3::ZERO),
            Vec::from_iter(asides.map(|aside| distance(scenes[1], aside * 2e-3))),
        );
        // A ray that runs along a face meets it anywhere, as long as that is on it and before the rest.
        let end = from.move_towards(to, found);
        let touches = |axis: &Vec3| {
            scenes[1]
                .sim
                .cast_ray(end + axis * 2e-3, end - axis * 2e-3, 1)
                .is_some()
        };
        let grazes =
            Vec3::AXES.iter().any(touches) && expected.iter().any(|expected| found < *expected);
        assert!(
            grazes
                || expected
                    .iter()
                    .any(|expected| (found - expected).abs() < 0.01),
            "from {from} to {to}: {found}, not {expected:?}"
        );
        if let Some(hit) = scenes[0]
            .sim
            .cast_ray(from, to, 1)
            .filter(|_| found > 0.01 && found < from.distance(to) - 0.01)
        {
            assert!(
                hit.normal.dot(to - from) < 0.0 && !scenes[0].sim.is_line_clear(from, to),
                "from {from} to {to}: {hit:?}"
            );
            hits += 1;
        }
    }
    assert!(hits > 20);
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_height_field_is_hit_where_its_triangles_are_also_after_edits(seed: u64, width in 30_u32..100, depth in 30_u32..100, is_flipped: bool) {
        let mut random = Random::keyed(seed, &[]);
        let mut heights = hills(width, depth, &mut random);
        let transform = Affine3A::from_scale(Vec3::new(0.5 + random.unit(), 1.0 + random.unit(), 0.5 + random.unit()));
        let pose = Pose::at([3.0, -1.0, 2.0]).turned(random.unit() * 360.0);
        let field = HeightField::new(width, &heights).unwrap().flipped(is_flipped);
        let mut scene = scene_of(vec![Part::new(Shape::HeightField(field), transform)], pose);
        for _ in 0..3 {
            let oracle = scene_of(vec![Part::new(as_mesh(width, &heights, is_flipped), transform)], pose);
            assert_alike([&scene, &oracle], &mut random, 60.0);
            let before = scene.clone();
            for _ in 0..40 {
                let at = random.between(0, heights.len() as i64 - 5) as usize;
                heights[at..at + 4].fill(random.unit() * 12.0 - 6.0);
            }
            let Shape::HeightField(field) = &*before.sim.bodies().next().unwrap().1.parts[0].shape else { unreachable!() };
            for (first, patch) in field.differences(&heights).unwrap() {
                scene.apply(Command::EditBody("body0".into(), BodyEdit::Heights { part: 0, first, patch }));
            }
            assert_alike([&before, &oracle], &mut random, 60.0);
        }
        let stored = Scenario::from(Sim::from_level(&scene.sim.save_level()).unwrap());
        let whole = Shape::HeightField(HeightField::new(width, &heights).unwrap().flipped(is_flipped));
        prop_assert_eq!(&*stored.sim.bodies().next().unwrap().1.parts[0].shape, &whole);
    }

    #[test]
    fn a_body_that_is_edited_part_by_part_is_the_body_of_those_parts(seed: u64) {
        let mut random = Random::keyed(seed, &[]);
        let shapes = [Shape::Box(Vec3::splat(3.0)), Shape::Cylinder { radius: 2.0, height: 2.0 }].map(Arc::new);
        let (mut scene, mut parts) = (scene_of(Vec::new(), Pose::default()), Vec::new());
        for _ in 0..120 {
            let edit = if parts.is_empty() || random.unit() < 0.7 {
                let place = Vec3::new(random.unit() - 0.5, 0.0, random.unit() - 0.5) * 30.0;
                parts.push(Part::new(shapes[parts.len() % 2].clone(), Affine3A::from_translation(place)));
                BodyEdit::AddPart(parts[parts.len() - 1].clone())
            } else {
                let at = random.between(0, parts.len() as i64 - 1);
                parts.swap_remove(at as usize);
                BodyEdit::RemovePart(at as u32)
            };
            scene.apply(Command::EditBody("body0".into(), edit));
        }
        prop_assert_eq!(&scene.sim.bodies().next().unwrap().1.parts, &parts);
        assert_alike([&scene, &scene_of(parts, Pose::default())], &mut random, 30.0);
    }
}

fn plateau(side: u32) -> Scenario {
    let field = HeightField::new(side, &vec![5.0; (side * side) as usize]).unwrap();
    scene_of(
        vec![Part::new(Shape::HeightField(field), Affine3A::IDENTITY)],
        Pose::default(),
    )
}

fn dig(scene: &mut Scenario, first: [u32; 2], side: u32, height: f32) -> Result<(), CommandError> {
    let patch = HeightField::new(side, &vec![height; (side * side) as usize]).unwrap();
    scene.sim.apply(Command::EditBody(
        "body0".into(),
        BodyEdit::Heights {
            part: 0,
            first,
            patch,
        },
    ))
}

#[test]
fn a_field_of_4097_a_side_holds_an_actor_until_a_hole_opens() {
    let mut scene = plateau(4097);
    let id = settled(&mut scene, [2000.0, 6.0, -2000.0]);
    assert_near!(scene[id].position().y, 5.0, 1e-3);
    assert!(!scene.sim.is_line_clear(
        Vec3::new(-2040.0, 9.0, 2040.0),
        Vec3::new(2040.0, 4.0, -2040.0)
    ));
    dig(&mut scene, [4047, 47], 3, f32::NAN).unwrap();
    scene.run(1.0);
    assert!(scene[id].position().y < 0.0);
}

#[test]
fn a_path_goes_round_a_pit_as_soon_as_it_is_dug() {
    let (mut scene, from, to) = (
        plateau(129),
        Vec3::new(-20.0, 5.0, 0.0),
        Vec3::new(20.0, 5.0, 0.0),
    );
    assert_eq!(scene.sim.find_path(from, to).unwrap(), Some(vec![to]));
    dig(&mut scene, [59, 59], 11, -5.0).unwrap();
    let corners = scene.sim.find_path(from, to).unwrap().unwrap();
    assert!(
        corners.iter().any(|corner| corner.z.abs() > 5.5),
        "{corners:?}"
    );
}

#[test]
fn a_bad_field_or_edit_is_refused_by_name_and_changes_nothing() {
    let error = |width, heights: &[f32]| HeightField::new(width, heights).unwrap_err().to_string();
    assert!(error(3, &[0.0; 7]).contains("multiple of the width"));
    assert!(error(0, &[]).contains("width") && error(9000, &[0.0; 9000]).contains("8193"));
    assert!(error(2, &[0.0, 1e9, 0.0, 0.0]).contains("height"));
    let mut scene = plateau(9);
    let level = scene.sim.save_level();
    assert!(
        dig(&mut scene, [7, 0], 3, 0.0)
            .unwrap_err()
            .to_string()
            .contains("last column")
    );
    assert!(
        dig(&mut scene, [0, u32::MAX], 3, 0.0)
            .unwrap_err()
            .to_string()
            .contains("last row")
    );
    let removal = scene
        .sim
        .apply(Command::EditBody("body0".into(), BodyEdit::RemovePart(1)));
    assert!(removal.unwrap_err().to_string().contains("below 1"));
    assert!(scene.sim.save_level() == level);
    assert!(
        dig(&mut Scenario::new(), [0, 0], 1, 0.0)
            .unwrap_err()
            .to_string()
            .contains("a height field")
    );
}

#[test]
fn a_level_file_has_a_shared_mesh_once_and_shares_it_again() {
    let mesh = Arc::new(as_mesh(
        33,
        &hills(33, 33, &mut Random::keyed(1, &[])),
        false,
    ));
    let size = |copies: u16| {
        let mut scene = void(60);
        for at in (0..copies).map(f32::from) {
            let part = Part::new(
                mesh.clone(),
                Affine3A::from_scale(Vec3::splat(1.0 + at * 0.01)),
            );
            scene.body(BodyDefinition::of_parts(vec![part], Pose::at(Vec3::X * at)));
        }
        let level = scene.sim.save_level();
        let sim = Sim::from_level(&level).unwrap();
        assert!(
            sim.bodies()
                .all(|(_, body, _)| Arc::strong_count(&body.parts[0].shape) > usize::from(copies))
        );
        level.len()
    };
    assert!(size(200) < size(1) * 2);
}

/// As a modeller's export in centimetres, or in hundreds of metres, has it.
#[test]
fn an_actor_walks_up_a_ramp_of_any_scale_also_mirrored() {
    for scale in [0.01, 1.0, 100.0, -1.0] {
        let corners = [
            [-2.0, 0.0, 0.0],
            [2.0, 0.0, 0.0],
            [-2.0, 2.0, -8.0],
            [2.0, 2.0, -8.0],
            [0.0, -1.0, -8.0],
        ]
        .map(|corner| Vec3::from(corner) / scale);
        let [a, b, c, d, _] = corners;
        for shape in [
            Shape::Mesh(vec![[a, b, c], [b, d, c]]),
            Shape::Convex(corners.into()),
        ] {
            let mut scene = Scenario::new();
            scene.body(BodyDefinition::of_parts(
                vec![Part::new(shape, Affine3A::from_scale(Vec3::splat(scale)))],
                Pose::default(),
            ));
            let id = settled(&mut scene, Vec3::Z);
            head(&mut scene, id, 0.0);
            scene.run(1.5);
            let at = scene[id].position();
            assert!(
                at.z < -5.0 && (at.y + at.z * 0.25).abs() < 0.02,
                "scale {scale}: {at}"
            );
        }
    }
}
