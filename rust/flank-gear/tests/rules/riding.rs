//! What is thrown, dropped or placed rides what moves under it.

use flank::kit::Match;
use flank::net::Conditions;

use super::*;

const START: Vec3 = Vec3::new(0.0, 50.0, 0.0);
/// Up, down, sideways and round: a velocity, and degrees a second.
const MOTIONS: [([f32; 3], f32); 6] = [
    ([0.0, 1.0, 0.0], 0.0),
    ([0.0, 6.0, 0.0], 0.0),
    ([0.0, -4.0, 0.0], 0.0),
    ([12.0, 0.0, 0.0], 0.0),
    ([-3.0, 2.0, 5.0], 0.0),
    ([0.0, 1.0, 0.0], 30.0),
];

/// A floor of 16 x 16 m with thin walls, whose top is at the origin of its body.
struct Cabin {
    scene: Scenario,
    velocity: Vec3,
    turn: f32,
    /// Whether commands move it, as an engine's do, and not a mover.
    is_placed: bool,
}

impl Cabin {
    fn new((velocity, turn): ([f32; 3], f32), is_mesh: bool, is_placed: bool) -> Self {
        let blocks = [
            [[-8.0, -0.1, -8.0], [8.0, 0.0, 8.0]],
            [[-8.0, 0.0, -8.0], [8.0, 9.0, -7.9]],
            [[-8.0, 0.0, 7.9], [8.0, 9.0, 8.0]],
            [[-8.0, 0.0, -8.0], [-7.9, 9.0, 8.0]],
            [[7.9, 0.0, -8.0], [8.0, 9.0, 8.0]],
        ];
        let parts = blocks.map(|block| {
            let [from, to] = block.map(Vec3::from);
            if is_mesh {
                Part::new(Shape::Mesh(box_mesh(from, to)), Affine3A::IDENTITY)
            } else {
                let middle = Affine3A::from_translation(from.midpoint(to));
                Part::new(Shape::Box(to - from), middle)
            }
        });
        let mut scene = Scenario::new();
        let mut body = BodyDefinition::of_parts(parts.into(), Pose::at(START));
        if !is_placed {
            let path = tuned(|lift: &mut MoverDefinition| {
                (lift.mode, lift.origin) = (MoverMode::Manual, Pose::at(START));
                (lift.travel, lift.turn_degrees) = (Vec3::from(velocity) * 12.0, turn * 12.0);
                lift.travel_seconds = 12.0;
            });
            scene.apply(Command::SetMover("lift".into(), Some(checked(path))));
            scene.apply(Command::SendMover("lift".into(), true));
            body.mount = Some(on_lift(Vec3::ZERO));
        }
        scene.apply(Command::SetBody("cabin".into(), Some(body)));
        Self {
            scene,
            velocity: velocity.into(),
            turn,
            is_placed,
        }
    }

    fn all() -> impl Iterator<Item = (String, Self)> {
        let kinds = [(false, false), (true, false), (false, true), (true, true)];
        MOTIONS.into_iter().flat_map(move |motion| {
            kinds.map(|(is_mesh, is_placed)| {
                let name = format!("{motion:?}, mesh: {is_mesh}, placed: {is_placed}");
                (name, Self::new(motion, is_mesh, is_placed))
            })
        })
    }

    fn place(&mut self) {
        let seconds = (self.scene.sim.tick() + 1) as f32 * dt(&self.scene);
        let pose = Pose::at(START + self.velocity * seconds).turned(self.turn * seconds);
        if self.is_placed {
            self.scene.apply(Command::PlaceBody("cabin".into(), pose));
        }
    }

    fn step(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.place();
            self.scene.step(1);
        }
    }

    fn local(&self, point: Vec3) -> Vec3 {
        cabin_pose(&self.scene.sim).to_local(point)
    }

    /// Someone who has come to stand in it.
    fn rider(&mut self, gadgets: &[&str]) -> ActorId {
        let id = self.scene.spawn(operator(0, gadgets), START);
        self.step(60);
        id
    }

    fn press(&mut self, id: ActorId, act: Act) {
        self.scene.intent(id).act(act);
        self.step(1);
        assert_eq!(self.scene.refusals(id), []);
    }
}

fn cabin_pose(sim: &Sim) -> Pose {
    let mut bodies = sim.bodies();
    bodies.find(|body| body.0.as_str() == "cabin").unwrap().2
}

fn on_lift(offset: Vec3) -> Mount {
    Mount {
        mover: "lift".into(),
        offset: Pose::at(offset),
    }
}

fn medkit(scene: &mut Scenario, key: &str, at: Vec3) -> Key {
    let pickup = tuned(|pickup: &mut Pickup| pickup.position = at);
    place(scene, key, Fixture::new(pickup))
}

fn pickup_place(sim: &Sim, key: &Key) -> Vec3 {
    sim.pickup(key).unwrap().position
}

#[test]
fn a_grenade_that_is_thrown_in_a_moving_cabin_lands_where_it_would_in_a_still_one() {
    let landing = |cabin: &mut Cabin, pitch: f32| {
        let id = cabin.rider(&["frag"]);
        cabin.scene.intent(id).set_look([0.0, pitch]).unwrap();
        let feet = cabin.local(cabin.scene[id].position());
        cabin.press(id, Act::Gadget(0));
        cabin.step(175);
        cabin.local(device_place(&cabin.scene, 0)) - feet
    };
    let mut failures = Vec::new();
    for pitch in [-85.0, -60.0, -40.0] {
        let still = landing(&mut Cabin::new(([0.0; 3], 0.0), false, false), pitch);
        for (name, mut cabin) in Cabin::all() {
            let place = landing(&mut cabin, pitch);
            let is_alike = cabin.turn != 0.0 || place.distance(still) < 0.3;
            if !is_alike || place.y.abs() > 0.02 {
                failures.push(format!("{name}, pitch {pitch}: {place}, not {still}"));
            }
        }
    }
    assert_none(&failures);
}

#[test]
fn no_throw_gets_through_the_walls_or_the_corners_of_a_moving_cabin() {
    let mut failures = Vec::new();
    for (name, mut cabin) in Cabin::all() {
        let riders = [(); 12].map(|()| cabin.scene.spawn(operator(0, &["frag"]), START));
        cabin.step(60);
        for (seat, id) in (0_u8..).zip(riders) {
            let look = [f32::from(seat) * 45.0 - 180.0, -1.5 * f32::from(seat)];
            cabin.scene.intent(id).set_look(look).unwrap();
            cabin.scene.intent(id).act(Act::Gadget(0));
        }
        cabin.step(170);
        for at in 0..riders.len() {
            let place = cabin.local(device_place(&cabin.scene, at));
            if place.y < -0.01 || place.x.abs().max(place.z.abs()) > 7.91 {
                failures.push(format!("{name}: {place}"));
            }
        }
    }
    assert_none(&failures);
}

#[test]
fn a_barrier_a_mine_a_weapon_and_a_pickup_keep_their_places_in_a_moving_cabin() {
    for (name, mut cabin) in Cabin::all() {
        cabin.place();
        let pose = cabin_pose(&cabin.scene.sim);
        let [mine, kit] = [[3.0, 0.0, 3.0], [-4.0, 0.3, 2.0]].map(|at| pose.to_world(at.into()));
        plant(&mut cabin.scene, "claymore", 0, mine.into());
        let kit = medkit(&mut cabin.scene, "kit", kit);
        let id = cabin.rider(&["shield"]);
        cabin.press(id, Act::Gadget(0));
        cabin.step(70);
        cabin.press(id, Act::DropWeapon);
        let places = |cabin: &Cabin| {
            let sim = &cabin.scene.sim;
            let mut bodies = sim.bodies();
            let barrier = bodies.find(|body| body.0.as_str().starts_with("#barrier"));
            let places = [
                device_place(&cabin.scene, 0),
                pickup_place(sim, &kit),
                sim.dropped_weapons()[0].position,
                barrier.expect(&name).2.position,
            ];
            places.map(|place| cabin.local(place))
        };
        let before = places(&cabin);
        assert_near!(before[0], Vec3::new(3.0, 0.0, 3.0), 0.01);
        assert_near!(before[1], Vec3::new(-4.0, 0.3, 2.0), 0.01);
        cabin.step(180);
        for (before, after) in before.into_iter().zip(places(&cabin)) {
            assert!(before.distance(after) < 0.01, "{name}: {before}, {after}");
        }
    }
}

#[test]
fn smoke_stays_in_a_moving_cabin() {
    for (name, mut cabin) in Cabin::all() {
        cabin.place();
        let corner = cabin_pose(&cabin.scene.sim).to_world(Vec3::new(7.0, 0.0, 7.0));
        plant(&mut cabin.scene, "smoke", 0, corner.into());
        cabin.step(150);
        let cloud = &cabin.scene.sim.clouds()[0];
        assert_near!(cabin.local(cloud.position), [7.0, 1.0, 7.0], 0.01, "{name}");
        let points = cloud.inner_points();
        let is_inside = |point: &Vec3| cabin.local(*point).y > 0.0 && cabin.local(*point).x < 8.0;
        assert!(points.len() > 20 && points.iter().all(is_inside), "{name}");
    }
}

#[test]
fn a_slow_round_never_passes_through_a_floor_that_comes_to_meet_it() {
    for is_placed in [false, true] {
        for wait in 0..8_u8 {
            let mut cabin = Cabin::new(([0.0, 6.0, 0.0], 0.0), true, is_placed);
            let above = START + Vec3::Y * (6.0 + f32::from(wait) * 0.02);
            let mut gunner = operator(0, &[]);
            gunner.motor = None;
            let id = cabin.scene.spawn(gunner, above);
            tune_weapon(&mut cabin.scene, id, |weapon| {
                (
                    weapon.primary.projectile_speed,
                    weapon.primary.gravity_scale,
                ) = (4.0, 0.0);
            });
            cabin.scene.intent(id).set_look([0.0, -80.0]).unwrap();
            cabin.scene.intent(id).pull_trigger_as_seen();
            cabin.scene.intent(id).release_trigger();
            cabin.step(90);
            assert_eq!(cabin.scene.hits(id).count(), 1, "{is_placed}, {wait}");
        }
    }
}

#[test]
fn things_fall_to_the_floor_below_when_theirs_is_taken_away_and_a_reset_puts_pickups_back() {
    let mut scene = Scenario::new();
    let shelf = scene.wall([-5.0, 2.8, -5.0], [5.0, 3.0, 5.0], "concrete");
    let home = Vec3::new(2.0, 3.3, 2.0);
    let kit = medkit(&mut scene, "kit", home);
    plant(&mut scene, "claymore", 0, [-2.0, 3.0, 2.0]);
    let id = enlist(&mut scene, 0, &[], [0.0, 3.0, 0.0]);
    press(&mut scene, id, Act::DropWeapon);
    scene.run(1.0);
    assert_eq!(pickup_place(&scene.sim, &kit), home);
    scene.apply(Command::SetBody(shelf, None));
    scene.run(2.0);
    assert_near!(scene.sim.dropped_weapons()[0].position.y, 0.0, 0.01);
    assert_near!(device_place(&scene, 0).y, 0.0, 0.01);
    assert_near!(pickup_place(&scene.sim, &kit), home.with_y(0.3), 0.01);
    let level = Sim::from_level(&scene.sim.save_level()).unwrap();
    assert_eq!(pickup_place(&level, &kit), home);
    scene.apply(Command::from(Directive::Reset));
    assert_eq!(pickup_place(&scene.sim, &kit), home);
}

#[test]
fn terrain_that_is_raised_lifts_all_that_is_on_it_and_nobody_in_the_cave_below() {
    for (rise, steps) in [(0.002, 200), (0.06, 1), (1.0, 1), (30.0, 1)] {
        let mut scene = flank_testing::support::void(60);
        let flat = |height| HeightField::new(33, &[height; 33 * 33]).unwrap();
        let ground = scene.body(BodyDefinition::new(
            Shape::HeightField(flat(0.0)),
            Pose::default(),
        ));
        scene.wall([-9.0, -6.0, -9.0], [9.0, -5.0, 9.0], "concrete");
        let kit = medkit(&mut scene, "kit", Vec3::new(4.0, 0.3, 4.0));
        plant(&mut scene, "claymore", 0, [-2.0, 0.0, 2.0]);
        let [id, miner] = [0.0, -5.0].map(|y| enlist(&mut scene, 0, &[], [0.0, y, 0.0]));
        press(&mut scene, id, Act::DropWeapon);
        scene.run(1.0);
        let mut height = 0.0;
        for _ in 0..steps {
            height += rise;
            let edit = BodyEdit::Heights {
                part: 0,
                first: [0, 0],
                patch: flat(height),
            };
            scene.apply(Command::EditBody(ground.clone(), edit));
            scene.step(1);
        }
        scene.run(2.0);
        assert_near!(scene[id].position().y, height, 0.01);
        assert_near!(scene[miner].position().y, -5.0, 0.01);
        assert_near!(scene.sim.dropped_weapons()[0].position.y, height, 0.01);
        assert_near!(device_place(&scene, 0).y, height, 0.01);
        assert_near!(pickup_place(&scene.sim, &kit).y, height + 0.3, 0.01);
    }
}

#[test]
fn a_deck_picks_up_what_lies_over_it_and_leaves_it_on_the_floor_that_it_sinks_through() {
    let mut scene = Scenario::new();
    let id = enlist(&mut scene, 0, &[], [0.0, 0.0, 1.5]);
    press(&mut scene, id, Act::DropWeapon);
    plant(&mut scene, "claymore", 0, [0.0; 3]);
    let path = tuned(|lift: &mut MoverDefinition| lift.origin = Pose::at([0.0, -1.0, 0.0]));
    mover(
        &mut scene,
        "lift",
        path,
        [[-1.0, -0.2, -1.0], [1.0, 0.0, 1.0]],
    );
    for _ in 0..600 {
        scene.step(1);
        let deck = scene.sim.mover(&"lift".into()).unwrap().pose().position.y;
        assert_near!(device_place(&scene, 0).y, deck.max(0.0), 0.025);
        assert_near!(
            scene.sim.dropped_weapons()[0].position.y,
            deck.max(0.0),
            0.025
        );
    }
}

#[test]
fn a_wall_sweeps_a_weapon_off_the_platform_that_slides_under_it() {
    let mut scene = Scenario::new();
    let path = tuned(|belt: &mut MoverDefinition| {
        (belt.mode, belt.travel) = (MoverMode::Manual, Vec3::X * 12.0)
    });
    mover(
        &mut scene,
        "belt",
        path,
        [[-2.0, 1.8, -2.0], [2.0, 2.0, 2.0]],
    );
    scene.wall([5.0, 2.01, -1.5], [5.2, 5.0, -0.5], "concrete");
    let id = enlist(&mut scene, 0, &[], [0.0, 2.0, 0.0]);
    press(&mut scene, id, Act::DropWeapon);
    scene.apply(Command::SendMover("belt".into(), true));
    scene.run(4.0);
    let place = scene.sim.dropped_weapons()[0].position;
    assert_near!(place, Vec3::new(5.0, 0.0, -0.8), 0.1);
}

/// A lift with a wall that breaks and a pickup fixed to it.
fn furnished(motion: ([f32; 3], f32)) -> (Cabin, Key, Key) {
    let mut cabin = Cabin::new(motion, false, false);
    let wall = panel(&mut cabin.scene, "drywall");
    let kit = medkit(&mut cabin.scene, "kit", Vec3::ZERO);
    for (key, offset) in [(&wall, Vec3::NEG_Z * 4.0), (&kit, Vec3::new(3.0, 2.0, 0.0))] {
        let mount = Some(on_lift(offset));
        cabin.scene.apply(Command::MountFixture(key.clone(), mount));
    }
    (cabin, wall, kit)
}

/// Whether a line through the wall of a furnished lift is clear, at an X of the lift.
fn is_open_at(sim: &Sim, x: f32) -> bool {
    let [from, to] = [-3.0, -5.0].map(|z| cabin_pose(sim).to_world(Vec3::new(x, 1.5, z)));
    sim.is_line_clear(from, to)
}

#[test]
fn a_mounted_wall_and_pickup_ride_in_a_level_file_and_in_a_save_and_the_wall_keeps_its_hole() {
    let (mut cabin, wall, kit) = furnished(([2.0, 1.0, 0.0], 20.0));
    let level = cabin.scene.sim.save_level();
    cabin.step(60);
    let point = cabin_pose(&cabin.scene.sim).to_world(Vec3::new(1.0, 1.5, -4.0));
    cabin
        .scene
        .apply(Command::from(Directive::Cut(wall, point, 0.5)));
    let mut loaded = Scenario::from(Sim::from_level(&level).unwrap());
    let mut fresh = Scenario::from(loaded.sim.clone());
    fresh.apply(Command::SendMover("lift".into(), true));
    loaded.sim.load(&cabin.scene.sim.save()).unwrap();
    for (scene, has_hole) in [
        (&mut cabin.scene, true),
        (&mut loaded, true),
        (&mut fresh, false),
    ] {
        scene.run(3.0);
        let pose = cabin_pose(&scene.sim);
        assert!(pose.position.distance(START) > 5.0);
        assert_eq!(
            [1.0, -1.0].map(|x| is_open_at(&scene.sim, x)),
            [has_hole, false]
        );
        let place = pose.to_local(pickup_place(&scene.sim, &kit));
        assert_near!(place, Vec3::new(3.0, 2.0, 0.0), 1e-3);
    }
    assert_eq!(loaded.sim.state_hash(), cabin.scene.sim.state_hash());
}

#[test]
fn only_a_panel_or_a_pickup_takes_a_mount_and_a_freed_one_stays_behind() {
    let (mut cabin, wall, _) = furnished(([0.0, 1.0, 0.0], 0.0));
    let sim = &mut cabin.scene.sim;
    for (key, offset) in [("nothing".into(), Vec3::ZERO), (wall.clone(), Vec3::NAN)] {
        assert!(
            sim.apply(Command::MountFixture(key, Some(on_lift(offset))))
                .is_err()
        );
    }
    sim.apply(Command::MountFixture(wall.clone(), None))
        .unwrap();
    cabin.step(240);
    assert!(is_open_at(&cabin.scene.sim, 0.0));
    assert_eq!(
        cabin.scene.sim.panel(&wall).unwrap().0.pose.position.y,
        START.y
    );
}

#[test]
fn a_save_at_any_moment_of_a_ride_goes_on_as_the_game_did() {
    for is_placed in [false, true] {
        let mut cabin = Cabin::new(([2.0, 3.0, 0.0], 15.0), true, is_placed);
        medkit(&mut cabin.scene, "kit", START + Vec3::X * 4.0);
        plant(&mut cabin.scene, "shield", 0, [0.0, START.y, -3.0]);
        let id = cabin.rider(&["frag"]);
        cabin.press(id, Act::DropWeapon);
        cabin.scene.intent(id).set_look([0.0, -45.0]).unwrap();
        cabin.press(id, Act::Gadget(0));
        for _ in 0..150 {
            cabin.place();
            let mut loaded = Sim::from_level(&cabin.scene.sim.save_level()).unwrap();
            loaded.load(&cabin.scene.sim.save()).unwrap();
            loaded.step().for_each(drop);
            cabin.scene.step(1);
            assert_eq!(loaded.state_hash(), cabin.scene.sim.state_hash());
        }
    }
}

#[test]
fn clients_see_things_ride_and_are_sent_nothing_for_it() {
    let bytes_while_riding = |has_things: bool| {
        let (mut cabin, wall, _) = furnished(([0.5, 1.0, 0.0], 10.0));
        let loose = medkit(&mut cabin.scene, "loose", START + Vec3::new(4.0, 0.2, 4.0));
        if !has_things {
            cabin.scene.apply(Command::SetFixture(loose.clone(), None));
        }
        let id = cabin.rider(&["drone"]);
        let mut game = Match::new(cabin.scene);
        game.connect(Conditions::default());
        game.run(1.0);
        if has_things {
            let pose = cabin_pose(&game.scene.sim);
            let [hole, floor] =
                [[1.0, 1.5, -4.0], [-3.0, 0.0, 0.0]].map(|at| pose.to_world(at.into()));
            game.scene
                .apply(Command::from(Directive::Cut(wall, hole, 0.5)));
            plant(&mut game.scene, "shield", 0, floor.into());
            plant(&mut game.scene, "smoke", 0, (floor + Vec3::Z * 3.0).into());
            game.scene.intent(id).act(Act::DropWeapon);
        }
        game.run(1.0);
        game.connect(Conditions::AVERAGE);
        game.run(1.0);
        let before = game.players[0].down.traffic().bytes;
        game.run(4.0);
        let places = |sim: &Sim| {
            let places = [
                sim.device_pose(sim.devices().next().unwrap(), 0.0).position,
                sim.dropped_weapons()[0].position,
                sim.clouds()[0].position,
                pickup_place(sim, &loose),
                pickup_place(sim, &"kit".into()),
            ];
            places.map(|place| cabin_pose(sim).to_local(place))
        };
        for player in game.players.iter().filter(|_| has_things) {
            let sim = &player.scene.sim;
            for (seen, real) in places(sim).into_iter().zip(places(&game.scene.sim)) {
                assert_near!(seen, real, 0.01);
            }
            assert_eq!([1.0, -1.0].map(|x| is_open_at(sim, x)), [true, false]);
        }
        game.players[0].down.traffic().bytes - before
    };
    let [bare, laden] = [false, true].map(bytes_while_riding);
    assert!(laden < bare + 400, "{laden} bytes, and {bare} with nothing");
}

#[test]
fn a_client_never_sees_a_grenade_under_the_floor_of_a_rising_lift() {
    let mut cabin = Cabin::new(([0.0, 3.0, 0.0], 0.0), true, false);
    let id = cabin.rider(&["frag"]);
    let mut game = Match::new(cabin.scene);
    game.connect(tuned(|link: &mut Conditions| link.round_trip = 0.2));
    game.run(2.0);
    game.scene.intent(id).set_look([0.0, -60.0]).unwrap();
    game.scene.intent(id).act(Act::Gadget(0));
    let mut heights = Vec::new();
    for _ in 0..170 {
        game.step(1);
        let sim = &game.players[0].scene.sim;
        let places = sim
            .devices()
            .map(|device| sim.device_pose(device, 0.0).position);
        heights.extend(places.map(|place| cabin_pose(sim).to_local(place).y));
    }
    assert!(
        heights.len() > 100 && heights.iter().all(|height| *height > -0.02),
        "{heights:?}"
    );
}

#[test]
fn a_pickup_is_back_in_its_place_when_the_ground_that_was_streamed_out_returns() {
    let mut scene = Scenario::new();
    let chunk = |scene: &mut Scenario| scene.wall([-5.0, 2.8, -5.0], [5.0, 3.0, 5.0], "concrete");
    let ground = chunk(&mut scene);
    let home = Vec3::new(2.0, 3.3, 2.0);
    let kit = medkit(&mut scene, "kit", home);
    scene.run(1.0);
    scene.apply(Command::SetBody(ground, None));
    scene.run(1.0);
    assert_near!(pickup_place(&scene.sim, &kit).y, 0.3, 0.01);
    chunk(&mut scene);
    scene.run(1.0);
    assert_eq!(pickup_place(&scene.sim, &kit), home);
}
