//! NaN, negative and absurd values get an error that names the field, and change nothing.

use flank::kit::{checked, tuned};
use flank::*;
use serde_json::Value;

use flank_testing::skirmish::*;
use flank_testing::support::*;

const ABSURD: [f32; 4] = [f32::NAN, f32::INFINITY, 1e20, -1e20];

/// The pointer of every fractional number in some tuning.
fn numbers(value: &Value, pointer: String, found: &mut Vec<String>) {
    match value {
        Value::Number(number) if number.is_f64() => found.push(pointer),
        Value::Array(items) => (0..)
            .zip(items)
            .for_each(|(at, item)| numbers(item, format!("{pointer}/{at}"), found)),
        Value::Object(fields) => fields
            .iter()
            .for_each(|(name, item)| numbers(item, format!("{pointer}/{name}"), found)),
        _ => {}
    }
}

/// Tries every number of some tuning, so that a new field cannot go without a check.
/// `signed` lists the fields that can be negative.
#[track_caller]
fn assert_every_number_is_checked<T>(tuning: T, signed: &[&str])
where
    T: Validate + serde::Serialize + serde::de::DeserializeOwned,
{
    const MARK: f32 = 0.123_456_79;
    let (sound, mut pointers) = (serde_json::to_value(&tuning).unwrap(), Vec::new());
    numbers(&sound, String::new(), &mut pointers);
    assert!(tuning.validate().is_ok() && !pointers.is_empty());
    for pointer in pointers {
        let field = pointer
            .rsplit('/')
            .find(|part| part.parse::<u8>().is_err())
            .unwrap();
        // JSON has no NaN, so the number is marked there and replaced in the binary form.
        let mut marked = sound.clone();
        *marked.pointer_mut(&pointer).unwrap() = MARK.into();
        let mut bytes = postcard::to_stdvec(&serde_json::from_value::<T>(marked).unwrap()).unwrap();
        let at = bytes
            .windows(4)
            .position(|window| window == MARK.to_le_bytes())
            .unwrap();
        for bad in ABSURD
            .into_iter()
            .chain((!signed.contains(&field)).then_some(-1.0))
        {
            bytes[at..at + 4].copy_from_slice(&bad.to_le_bytes());
            let error = postcard::from_bytes::<T>(&bytes).unwrap().validate().err();
            let error = error
                .unwrap_or_else(|| panic!("{pointer} can be {bad}"))
                .to_string();
            let (named, _) = error.split_once(" is ").unwrap();
            assert!(
                named.contains(field) && error.contains("must be"),
                "{pointer}: {error}"
            );
        }
    }
}

#[test]
fn every_number_of_every_definition_is_checked_and_named() {
    let mut actor = ActorDefinition::soldier();
    actor.weapons.clear();
    actor
        .attributes
        .push(AttributeDefinition::new("mana", 1.0, 2.0));
    actor.hitboxes.push(Hitbox::new(
        HitboxShape::Box,
        Vec3::ONE,
        Pose::default(),
        Zone::Head,
    ));
    assert_every_number_is_checked(actor, &["initial", "minimum", "position", "rotation"]);
    let weapon =
        tuned(|weapon: &mut WeaponDefinition| weapon.secondary = Some(FireMode::default()));
    assert_every_number_is_checked(weapon, &["offset"]);
    let mut ability = AbilityDefinition::new("dash");
    ability.costs.push(("stamina".into(), 1.0));
    assert_every_number_is_checked(ability, &[]);
    assert_every_number_is_checked(
        effect("heal", EffectKind::Timed, "health", Operation::Add, 1.0),
        &["value"],
    );
    assert_every_number_is_checked(
        MoverDefinition::default(),
        &["position", "rotation", "travel", "turn_degrees"],
    );
    assert_every_number_is_checked(Anchor::default(), &["position", "yaw_degrees"]);
    assert_every_number_is_checked(Damage::new(1.0), &["position", "direction"]);
    assert_every_number_is_checked(
        tuned(|settings: &mut Settings| settings.surfaces = Surface::built_in().into()),
        &[],
    );
}

#[test]
fn counts_and_names_are_checked_and_named() {
    let weapon = |change: fn(&mut WeaponDefinition)| tuned(change).validate();
    let actor = |change: fn(&mut ActorDefinition)| tuned(change).validate();
    for (field, outcome) in [
        ("magazine_size", weapon(|weapon| weapon.magazine_size = 0)),
        (
            "starting_reserve",
            weapon(|weapon| weapon.starting_reserve = u32::MAX),
        ),
        (
            "primary.pellets",
            weapon(|weapon| weapon.primary.pellets = 1000),
        ),
        (
            "primary.burst_rounds",
            weapon(|weapon| weapon.primary.burst_rounds = 0),
        ),
        (
            "ammo_type",
            weapon(|weapon| weapon.ammo_type = "two words".into()),
        ),
        ("genres", actor(|actor| actor.genres = vec!["".into()])),
        (
            "weapons",
            actor(|actor| actor.weapons = vec![("twin".into(), Checked::default()); 2]),
        ),
        ("tick_rate", TickRate::new(0).map(drop)),
    ] {
        assert!(
            outcome.unwrap_err().to_string().starts_with(field),
            "{field}"
        );
    }
}

fn assert_rejected(commands: impl IntoIterator<Item = (&'static str, Command)>) {
    let mut scene = started();
    let before = (scene.sim.save(), scene.sim.save_level());
    for (named, command) in commands {
        let shown = format!("{command:?}");
        let error = scene.sim.apply(command).expect_err(&shown).to_string();
        assert!(error.contains(named), "{error}");
        assert!(
            (scene.sim.save(), scene.sim.save_level()) == before,
            "{shown}"
        );
        assert_eq!(scene.sim.drain_events().len(), 0);
    }
}

#[test]
fn a_command_with_a_bad_number_is_rejected() {
    for bad in ABSURD {
        let point = Vec3::new(0.0, bad, 0.0);
        let turned = Pose {
            position: Vec3::ZERO,
            rotation: Quat::from_xyzw(bad, 0.0, 0.0, 1.0),
        };
        let mount = Some(Mount {
            mover: "lift".into(),
            offset: Pose::at(point),
        });
        let change = |name: &str, change| Command::Actor(name.into(), change);
        let body = |body| Command::SetBody("body0".into(), Some(body));
        let shape = |shape| body(BodyDefinition::new(shape, Pose::default()));
        let part = |transform| {
            body(BodyDefinition::of_parts(
                vec![Part::new(Shape::Sphere(1.0), transform)],
                Pose::default(),
            ))
        };
        let mut mounted = BodyDefinition::block(Vec3::ZERO, Vec3::ONE);
        mounted.mount = mount.clone();
        assert_rejected([
            (
                "position",
                Command::Spawn("new".into(), Checked::default(), Pose::at(point)),
            ),
            (
                "rotation",
                Command::Spawn("new".into(), Checked::default(), turned),
            ),
            ("rotation", Command::PlaceBody("body0".into(), turned)),
            (
                "width",
                Command::SetAnchor(
                    "barrier".into(),
                    Some(tuned(|anchor: &mut Anchor| anchor.width = bad)),
                ),
            ),
            ("position", Command::MakeNoise(point, 1.0)),
            ("radius", Command::MakeNoise(Vec3::ZERO, bad)),
            ("amount", change("hider", Change::Damage(Damage::new(bad)))),
            ("position", change("hider", Change::Teleport(point))),
            ("position", change("hider", Change::Respawn(point))),
            ("velocity", change("hider", Change::Impulse(point))),
            (
                "armor",
                change("hider", Change::SetAttribute("armor".into(), bad)),
            ),
            (
                "position",
                change("target", Change::Follow(Pose::at(point))),
            ),
            ("position", change("target", Change::Mount(mount))),
            ("position", body(mounted)),
            (
                "position",
                body(BodyDefinition::new(Shape::Sphere(1.0), Pose::at(point))),
            ),
            ("position", part(Affine3A::from_translation(point))),
            ("scale", part(Affine3A::from_scale(point + 1.0))),
            ("size", shape(Shape::Box(point))),
            ("radius", shape(Shape::Sphere(bad))),
            (
                "height",
                shape(Shape::Capsule {
                    radius: 1.0,
                    height: bad,
                }),
            ),
            (
                "radius",
                shape(Shape::Cylinder {
                    radius: bad,
                    height: 1.0,
                }),
            ),
            ("point", shape(Shape::Convex(vec![Vec3::X, Vec3::Z, point]))),
            (
                "vertex",
                shape(Shape::Mesh(vec![[Vec3::X, Vec3::Z, point]])),
            ),
            ("normal", shape(Shape::HalfSpace(point))),
        ]);
    }
}

#[test]
fn a_command_that_makes_no_sense_is_rejected() {
    let change = |name: &str, change| Command::Actor(name.into(), change);
    let shape = |shape| {
        Command::SetBody(
            "new".into(),
            Some(BodyDefinition::new(shape, Pose::default())),
        )
    };
    let unknown = checked(effect(
        "odd",
        EffectKind::Instant,
        "mana",
        Operation::Add,
        1.0,
    ));
    assert_rejected([
        (
            "already",
            Command::Spawn("hider".into(), Checked::default(), Pose::default()),
        ),
        (
            "key",
            Command::Spawn("".into(), Checked::default(), Pose::default()),
        ),
        ("nobody", Command::Despawn("nobody".into())),
        ("nobody", change("nobody", Change::Teleport(Vec3::ZERO))),
        ("nothing", Command::SetBody("nothing".into(), None)),
        (
            "nothing",
            Command::PlaceBody("nothing".into(), Pose::default()),
        ),
        ("nothing", Command::SetMover("nothing".into(), None)),
        ("nothing", Command::SendMover("nothing".into(), true)),
        ("nothing", Command::SetAnchor("nothing".into(), None)),
        (
            "mana",
            change("hider", Change::SetAttribute("mana".into(), 1.0)),
        ),
        (
            "unknown-attribute",
            change("hider", Change::ApplyEffect(unknown)),
        ),
        ("bow", change("hider", Change::SetAmmo("bow".into(), 1))),
        ("tag", change("hider", Change::SetTag("a..b".into(), true))),
        ("amount", change("hider", Change::Damage(Damage::new(-1.0)))),
        ("motor", change("hider", Change::Follow(Pose::default()))),
        ("no-component", change("target", Change::Impulse(Vec3::Y))),
        ("radius", Command::MakeNoise(Vec3::ZERO, -1.0)),
        ("size", shape(Shape::Box(Vec3::NEG_ONE))),
        (
            "convex",
            shape(Shape::Convex(vec![Vec3::ZERO, Vec3::X, Vec3::X * 2.0])),
        ),
    ]);
}

#[test]
fn an_intent_or_a_query_with_a_bad_number_is_rejected() {
    let scene = started();
    for bad in ABSURD.into_iter().chain([f32::MAX]) {
        let (mut intent, point) = (Intent::default(), Vec3::splat(bad));
        let best = |threat, radius| {
            scene
                .sim
                .best_cover(id(&scene, "hider"), threat, radius)
                .map(drop)
        };
        for (field, outcome) in [
            ("movement", intent.set_movement([bad, 0.0])),
            ("look", intent.set_look([0.0, bad])),
            ("look", intent.look_along(Vec3::NAN)),
            ("view_delay", intent.set_view_delay(bad)),
            ("zoom", intent.begin_aim(f32::NAN)),
            ("the index", intent.activate(64)),
            ("threat", best(point, 1.0)),
            ("radius", best(Vec3::ZERO, bad)),
        ] {
            assert!(outcome.unwrap_err().to_string().starts_with(field));
        }
        assert_eq!(intent, Intent::default());
        for (from, to) in [
            (point, Vec3::Y),
            (Vec3::Y, point),
            (point, -point),
            (point, point),
        ] {
            assert!(
                !scene.sim.is_line_clear(from, to) && scene.sim.cast_ray(from, to, 1).is_none()
            );
        }
    }
}

#[test]
fn the_most_extreme_tuning_that_is_allowed_plays_on_and_saves() {
    for (rate, small) in [(10, true), (10, false), (1000, true), (1000, false)] {
        let mut scene = opening(rate, [0, 1, 2, 3, 4, 5]);
        let pick = |low, high| if small { low } else { high };
        for name in &NAMES[..5] {
            let id = id(&scene, name);
            tune_motor(&mut scene, id, |motor| {
                (motor.radius, motor.standing_height, motor.step_height) =
                    (pick(0.1, 2.0), pick(0.2, 10.0), pick(0.0, 2.0));
                (motor.gravity, motor.max_slope_degrees, motor.stance_seconds) =
                    (pick(0.0, 200.0), pick(0.0, 75.0), 0.0);
                (motor.run_speed, motor.jump_height, motor.acceleration) = (100.0, 100.0, 10_000.0);
            });
            scene.change(id, Change::SetAttribute(attribute::MOVE_SPEED, 10.0));
        }
        let far = tuned(|lift: &mut MoverDefinition| {
            (lift.origin, lift.travel, lift.travel_seconds) =
                (Pose::at([1e5; 3]), Vec3::splat(1e5), 0.05);
        });
        scene.apply(Command::SetMover("far".into(), Some(checked(far))));
        let mount = Mount {
            mover: "far".into(),
            offset: Pose::at([1e5; 3]),
        };
        scene.change(id(&scene, "target"), Change::Mount(Some(mount)));
        play(&mut scene, 3, 200);
        assert_eq!(scene.sim.clone().load(&scene.sim.save()), Ok(()));
    }
}
