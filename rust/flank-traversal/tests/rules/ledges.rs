//! Vaulting and mantling.

use flank::kit::Match;
use flank::net::Conditions;

use super::*;

/// Runs at a ledge from an angle, and jumps at it. Returns the actor once it is at rest.
fn try_ledge(blocks: &[[[f32; 3]; 2]], yaw: f32) -> (Vec<TraversalMode>, Actor) {
    let mut scene = Scenario::new();
    for [from, to] in blocks {
        scene.wall(*from, *to, "concrete");
    }
    let id = scene.spawn(athlete(), [0.0, 0.0, -1.4]);
    scene.step(2);
    head(&mut scene, id, yaw);
    scene.intent(id).jump();
    scene.run(1.2);
    scene.steer(id, [0.0; 2]);
    scene.run(1.0);
    (modes(&scene.events), scene[id].clone())
}

fn ledge(height: f32) -> [[f32; 3]; 2] {
    [[-20.0, 0.0, -2.0], [20.0, height, -20.0]]
}

#[test]
fn a_mantle_needs_a_ledge_under_its_limit_and_a_face_within_45_degrees() {
    for (height, yaw, mantles) in [
        (2.0, 0.0, true),
        (2.3, 0.0, false),
        (1.8, 40.0, true),
        (1.8, 50.0, false),
        (1.8, -50.0, false),
    ] {
        let (modes, actor) = try_ledge(&[ledge(height)], yaw);
        assert_eq!(
            (modes.contains(&Mantling), actor.position().y > 1.0),
            (mantles, mantles),
            "{height} {yaw}"
        );
    }
}

#[test]
fn a_mantle_needs_room_above_and_keeps_a_crouch_under_a_low_ceiling() {
    let under = |room: f32| {
        try_ledge(
            &[ledge(1.6), [[-20.0, 1.6 + room, -2.0], [20.0, 6.0, -20.0]]],
            0.0,
        )
        .1
    };
    let outcomes = [0.7, 1.4, 2.2]
        .map(under)
        .map(|actor| (actor.position().y > 1.0, actor.stance()));
    assert_eq!(
        outcomes,
        [
            (false, Stance::Standing),
            (true, Stance::Crouched),
            (true, Stance::Standing)
        ]
    );
}

#[test]
fn nobody_passes_a_window_that_is_too_small() {
    for (width, height, passes) in [(1.2, 1.5, true), (0.5, 1.5, false), (1.2, 0.8, false)] {
        let wall = |[left, right]: [f32; 2], [low, high]: [f32; 2]| {
            [[left, low, -2.0], [right, high, -2.2]]
        };
        let half = width * 0.5;
        let blocks = [
            wall([-9.0, -half], [0.0, 5.0]),
            wall([half, 9.0], [0.0, 5.0]),
            wall([-half, half], [0.0, 1.0]),
            wall([-half, half], [1.0 + height, 5.0]),
        ];
        let (_, actor) = try_ledge(&blocks, 0.0);
        assert_eq!(actor.position().z < -2.2, passes, "{width} by {height}");
    }
}

/// The low wall of the vault's lane is from Z = -2 to -2.4, and 1.1 m high.
#[track_caller]
fn assert_in_free_space(actor: &Actor) {
    let (feet, radius) = (actor.position(), MotorDefinition::HUMAN.radius);
    let lowest_middle = Vec2::new(feet.z, feet.y + radius);
    let nearest = lowest_middle.clamp(Vec2::new(-2.4, 0.0), Vec2::new(-2.0, 1.1));
    assert!(
        nearest.distance(lowest_middle) > radius - 0.02 && feet.y > -0.02,
        "{feet}"
    );
}

fn mid_vault() -> impl Iterator<Item = (Scenario, ActorId)> {
    let (mut scene, id) = on_lane(Vaulting, 60);
    play_until(&mut scene, id, Vaulting, |actor| {
        actor.traversal_mode() == Vaulting
    });
    let moments: Vec<_> = std::iter::from_fn(|| {
        let before = (scene[id].traversal_mode() == Vaulting).then(|| (scene.clone(), id));
        play(&mut scene, id, Vaulting);
        before
    })
    .collect();
    assert!(moments.len() > 10);
    moments.into_iter()
}

#[test]
fn dying_or_loading_in_the_middle_of_a_vault_leaves_the_actor_in_free_space() {
    for (mut scene, id) in mid_vault() {
        let mut loaded = lane(Vaulting, 60);
        loaded.sim.load(&scene.sim.save()).unwrap();
        let twin = loaded.sim.actor_id(&scene.key(id)).unwrap();
        loaded.steer(twin, [0.0; 2]);
        scene.change(id, Change::Damage(Damage::new(1e4)));
        for (mut scene, id) in [(scene, id), (loaded, twin)] {
            for _ in 0..90 {
                assert_in_free_space(&scene[id]);
                scene.step(1);
            }
            assert_eq!(
                (scene[id].traversal_mode(), scene[id].is_on_floor()),
                (Free, true)
            );
        }
    }
}

#[test]
fn being_corrected_in_the_middle_of_a_vault_leaves_the_actor_in_free_space() {
    let upsets = [
        Change::Teleport(Vec3::new(1.0, 0.0, -1.5)),
        Change::Impulse(Vec3::new(3.0, -6.0, 4.0)),
        Change::Damage(Damage::new(1e4)),
    ];
    for (upset, delay) in upsets
        .iter()
        .flat_map(|upset| [0, 5, 10, 15].map(|delay| (upset, delay)))
    {
        let mut game = Match::new(lane(Vaulting, 60));
        let id = game.join(Conditions::AVERAGE, athlete(), [0.0; 3]);
        game.run(3.0);
        let mut since = None;
        for tick in 0..300 {
            let player = &mut game.players[0];
            let mut intent = *player.intent();
            tackle(Vaulting, player.actor(), &mut intent);
            *player.intent() = intent;
            since = since.or((game.scene[id].traversal_mode() == Vaulting).then_some(tick));
            if since.is_some_and(|since| tick == since + delay) {
                game.scene.change(id, upset.clone());
            }
            game.step(1);
            assert_in_free_space(game.players[0].actor());
            assert_in_free_space(&game.scene[id]);
        }
        assert!(since.is_some());
        assert_near!(
            game.players[0].actor().position(),
            game.scene[id].position(),
            0.05
        );
    }
}
