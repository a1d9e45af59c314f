//! Smoke and gas fill the space that they can reach.

use flank::kit::Match;
use flank::net::Conditions;

use super::*;

/// A watcher and a spy, 8 m apart along X, around a point.
fn pair(scene: &mut Scenario, middle: [f32; 3]) -> [ActorId; 2] {
    let [x, y, z] = middle;
    let watcher = tuned(|actor: &mut ActorDefinition| {
        actor.team = 1;
        actor.set::<Perception>(Some(Default::default()));
        actor.motor = Some(Default::default());
    });
    let watcher = scene.spawn(watcher, [x + 4.0, y, z]);
    face(scene, watcher, 90.0);
    [
        watcher,
        scene.spawn(ActorDefinition::spy(), [x - 4.0, y, z]),
    ]
}

fn sees(scene: &Scenario, [watcher, spy]: [ActorId; 2]) -> bool {
    scene.sim.sighting(watcher, spy).is_some()
}

/// Whether smoke hides a pair, and whether gas knocks out someone between them.
fn reaches(build: impl Fn(&mut Scenario), from: Pose, middle: [f32; 3]) -> [bool; 2] {
    ["smoke", "sleeping_gas"].map(|name| {
        let mut scene = Scenario::new();
        build(&mut scene);
        let pair = pair(&mut scene, middle);
        scene.step(2);
        assert!(sees(&scene, pair));
        let sleeper = enlist(&mut scene, 1, &[], middle);
        let gadget = checked(Gadget::preset(name).unwrap());
        scene.apply(Command::from(Directive::Place(gadget, 0, from)));
        scene.run(1.5);
        !sees(&scene, pair) || scene[sleeper].is_unconscious()
    })
}

#[test]
fn a_cloud_goes_round_a_pillar_and_over_cover_and_not_through_a_wall() {
    for build in BUILDS {
        for (half, height, passes) in [(0.6, 9.0, true), (30.0, 1.4, true), (30.0, 9.0, false)] {
            let block = [[-half, 0.0, -0.1], [half, height, 0.1]];
            let build = |scene: &mut Scenario| build.add(scene, Pose::default(), &[block]);
            let reached = reaches(build, Pose::at([0.0, 0.0, 0.5]), [0.0, 0.0, -0.6]);
            assert_eq!(reached, [passes; 2], "{half}, {height}");
        }
    }
}

#[test]
fn a_cloud_passes_neither_a_floor_nor_a_ceiling_however_thin() {
    let sheet = |scene: &mut Scenario| {
        let [a, b, c, d] = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
            .map(|[x, z]| Vec3::new(x * 30.0, 2.5, z * 30.0));
        let mesh = Shape::Mesh(vec![[a, b, c], [a, c, d]]);
        scene.body(BodyDefinition::new(mesh, Pose::default()));
    };
    let (above, below) = ([0.0, 2.5, 0.0], [0.0; 3]);
    let on_ceiling = Pose {
        rotation: Quat::from_rotation_x(std::f32::consts::PI),
        ..Pose::at(above)
    };
    for (from, filled, spared) in [(Pose::at(above), above, below), (on_ceiling, below, above)] {
        assert_eq!(reaches(sheet, from, filled), [true; 2]);
        assert_eq!(reaches(sheet, from, spared), [false; 2]);
    }
}

#[test]
fn smoke_comes_through_a_door_once_it_opens_and_stays_in_a_save_and_for_a_late_joiner() {
    let mut scene = Scenario::new();
    partition(&mut scene);
    scene.wall([-200.0, 2.4, -200.0], [200.0, 2.6, 200.0], "concrete");
    let key = door(&mut scene);
    let pair = pair(&mut scene, [0.0, 0.0, 0.8]);
    let keys = pair.map(|id| scene.key(id));
    let mut game = Match::new(scene);
    plant(&mut game.scene, "smoke", 0, [1.5, 0.0, -0.6]);
    game.run(2.0);
    assert!(sees(&game.scene, pair));
    for is_open in [true, false] {
        game.scene.apply(Command::SendMover(key.clone(), is_open));
        game.run(1.0);
        assert!(!sees(&game.scene, pair));
    }
    let mut loaded = Scenario::from(Sim::from_level(&game.scene.sim.save_level()).unwrap());
    loaded.sim.load(&game.scene.sim.save()).unwrap();
    assert!(!sees(
        &loaded,
        keys.map(|key| loaded.sim.actor_id(&key).unwrap())
    ));
    game.connect(Conditions::AVERAGE);
    game.run(2.0);
    assert_eq!(game.players[0].scene.sim.clouds(), game.scene.sim.clouds());
}

#[test]
fn the_points_for_drawing_smoke_are_on_its_side_of_a_wall() {
    let mut scene = Scenario::new();
    scene.wall([-30.0, 0.0, -0.1], [30.0, 9.0, 0.1], "concrete");
    plant(&mut scene, "smoke", 0, [0.0, 0.0, 0.5]);
    scene.run(1.0);
    let points = scene.sim.clouds()[0].inner_points();
    assert!(points.len() > 20 && points.iter().all(|point| point.z > 0.5 && point.y > 0.0));
}
