//! Plan and breach, in two rooms side by side: a hall with two doors, and a cell behind a soft wall.

use flank::breach::WaypointKind::*;
use flank::breach::*;
use flank::gear::{Captive, Custody, Occupant, Panel};
use flank::kit::{Match, Scenario, tuned};
use flank::prelude::*;
use flank::stealth::{Area, Guard};
use flank::{Fixture, *};
use flank_testing::gear::operator;
use flank_testing::samples::read;
use flank_testing::stealth::{place, sentry, until};
use flank_testing::support::mover;

/// The hall is from X = -4 to 4 and the cell from 4 to 10, both from Z = -4 to 4.
pub fn house() -> (Scenario, Plan) {
    let mut scene = Scenario::new();
    for (name, z) in [("south", 4.0), ("north", -4.0)] {
        scene.wall([-4.0, 0.0, z - 0.1], [-0.6, 3.0, z + 0.1], "brick");
        scene.wall([0.6, 0.0, z - 0.1], [10.0, 3.0, z + 0.1], "brick");
        let hinge = tuned(|door: &mut MoverDefinition| {
            (
                door.mode,
                door.origin,
                door.travel,
                door.turn_degrees,
                door.travel_seconds,
            ) = (
                MoverMode::Door,
                Pose::at([-0.6, 0.0, z]),
                Vec3::ZERO,
                25.0 * z,
                0.6,
            );
        });
        mover(
            &mut scene,
            name,
            hinge,
            [[0.0, 0.0, -0.03], [1.2, 2.4, 0.03]],
        );
    }
    [-4.1, 10.1]
        .into_iter()
        .for_each(|x| _ = scene.wall([x - 0.1, 0.0, -4.0], [x + 0.1, 3.0, 4.0], "brick"));
    place(
        &mut scene,
        "wall",
        Fixture::new(tuned(|wall: &mut Panel| {
            (wall.pose, wall.width) = (Pose::at([4.0, 0.0, 0.0]).turned(90.0), 8.0)
        })),
    );
    for (name, x, width) in [("hall", 0.0, 8.0), ("cell", 7.0, 6.0)] {
        place(
            &mut scene,
            name,
            Fixture::new(tuned(|room: &mut Area| {
                (room.name, room.pose, room.size) = (
                    name.into(),
                    Pose::at([x, 0.0, 0.0]),
                    Vec3::new(width, 3.0, 8.0),
                )
            })),
        );
    }
    for (at, yaw) in [([-2.5, 0.0, 0.0], 180.0), ([8.5, 0.0, -2.0], 90.0)] {
        let id = sentry(&mut scene, at, |guard| guard.holds_post = true);
        scene.retune(id, |actor| actor.set::<Captive>(Some(Occupant::default())));
        flank_testing::support::face(&mut scene, id, yaw);
    }
    scene.spawn(
        tuned(|hostage: &mut ActorDefinition| {
            hostage.team = 1;
            hostage.tuning_mut::<Captive>().is_hostage = true;
        }),
        [9.0, 0.0, 3.0],
    );
    let mut plan = Plan::default();
    for (squad, z) in [(&mut plan.red, 9.0), (&mut plan.gold, -9.0)] {
        for x in [4.0, 5.0, 6.0] {
            let id = scene.spawn(operator(0, &["flash", "soft_breach"]), [x, 0.0, z]);
            squad.members.push(scene.key(id));
        }
    }
    plan.red.waypoints = vec![
        at(Stack, 1.3, 4.7),
        at(GoCode, 0.0, 0.0),
        at(Breach, 0.0, 1.0),
        at(Stack, 3.2, 1.0),
        at(Breach, 6.5, 0.5),
    ];
    plan.gold.waypoints = vec![at(Move, 2.0, -6.0), at(WaitHostage, 0.0, 0.0)];
    (scene, plan)
}

fn at(kind: WaypointKind, x: f32, z: f32) -> Waypoint {
    Waypoint::new(kind, [x, 0.0, z])
}

fn direct(scene: &mut Scenario, directive: Directive) {
    scene.apply(Command::from(directive));
}

fn mission(scene: &Scenario) -> &Mission {
    scene.sim.mission().unwrap()
}

fn member(scene: &Scenario, squad: &SquadPlan, rank: usize) -> ActorId {
    scene.sim.actor_id(&squad.members[rank]).unwrap()
}

#[test]
fn a_stack_of_three_waits_for_its_code_and_each_room_goes_through_its_phases() {
    let (mut scene, plan) = house();
    let hostage = scene
        .sim
        .actors()
        .find(|(.., actor)| actor.is_hostage())
        .unwrap()
        .1
        .clone();
    direct(&mut scene, Directive::Start(plan.clone()));
    scene.run(10.0);
    for rank in 0..3 {
        assert_near!(
            scene[member(&scene, &plan.red, rank)].position(),
            [1.3 + 0.8 * rank as f32, 0.0, 4.7],
            0.45
        );
    }
    assert_eq!(
        (
            mission(&scene).awaited_code(Squad::Red),
            mission(&scene).rooms.len()
        ),
        (Some(&"alpha".into()), 0)
    );
    assert_eq!(
        [&hostage, &plan.gold.members[0]].map(|key| scene.sim.mark_of(key, 0)),
        [Mark::Unknown, Mark::Friendly]
    );
    direct(&mut scene, Directive::Go("alpha".into()));

    until(&mut scene, 60.0, |scene| {
        mission(scene).status != Status::Running
    });
    assert_eq!(
        (mission(&scene).status, scene.sim.mark_of(&hostage, 0)),
        (Status::Cleared, Mark::Hostage)
    );
    for name in ["hall", "cell"] {
        let phases = scene.events.iter().filter_map(|event| match event.get() {
            Some(BreachEvent::Room(room, phase)) if room.as_str() == name => Some(*phase),
            _ => None,
        });
        assert_eq!(
            phases.collect::<Vec<_>>(),
            [
                RoomPhase::Breach,
                RoomPhase::Assess,
                RoomPhase::Secure,
                RoomPhase::Cuff,
                RoomPhase::Cleared
            ]
        );
    }
    let custody: Vec<_> = scene
        .sim
        .actors()
        .filter(|(.., actor)| actor.definition().team == 1)
        .map(|(.., actor)| actor.custody())
        .collect();
    assert_eq!(
        custody,
        [Custody::Cuffed, Custody::Cuffed, Custody::Secured]
    );
}

#[test]
fn without_a_flash_or_against_nerve_it_comes_to_shooting() {
    let (mut scene, mut plan) = house();
    plan.red
        .waypoints
        .iter_mut()
        .for_each(|waypoint| waypoint.flashes = false);
    plan.red.waypoints.remove(1);
    let hostiles: Vec<_> = scene
        .sim
        .actors()
        .filter(|(.., actor)| actor.definition().has::<Guard>())
        .map(|(id, ..)| id)
        .collect();
    hostiles
        .iter()
        .for_each(|id| scene.retune(*id, |actor| actor.tuning_mut::<Captive>().nerve = 1000.0));
    direct(&mut scene, Directive::Start(plan));
    until(&mut scene, 60.0, |scene| {
        mission(scene).status != Status::Running
    });
    assert!(
        mission(&scene).status == Status::Cleared
            && hostiles.iter().all(|id| !scene[*id].is_alive())
    );
}

#[test]
fn a_rehearsal_flags_crossing_lanes_and_changes_nothing() {
    let (scene, mut plan) = house();
    let (before, safe) = (
        scene.sim.state_hash(),
        scene.sim.rehearse(&plan).unwrap().mission,
    );
    assert!(
        safe.status == Status::Cleared
            && safe
                .hazards
                .iter()
                .all(|hazard| hazard.kind != HazardKind::Crossfire)
    );
    plan.gold.waypoints = vec![
        at(Stack, 1.3, -4.7),
        at(GoCode, 0.0, 0.0),
        at(Breach, 0.0, -1.0),
    ];
    let hazards = scene.sim.rehearse(&plan).unwrap().mission.hazards;
    for kind in [HazardKind::Crossfire, HazardKind::FriendlyFire] {
        assert!(
            hazards
                .iter()
                .any(|hazard| (hazard.kind, hazard.waypoint) == (kind, 2)
                    && hazard.position.z.abs() < 5.5),
            "{kind:?} in {hazards:?}"
        );
    }
    assert_eq!(scene.sim.state_hash(), before);
}

#[test]
fn each_fault_names_its_waypoint_and_keeps_the_mission_from_starting() {
    type Spoil = fn(&mut Scenario, &mut Plan);
    let cases: [(Spoil, &str); 11] = [
        (
            |_, plan| plan.red.waypoints[0].position.x = 8.0,
            "Red waypoint 1: there is no door",
        ),
        (
            |_, plan| plan.red.waypoints[3].kind = Move,
            "Red waypoint 5: a breach must follow a stack",
        ),
        (
            |_, plan| plan.red.waypoints[2].position.z = 6.0,
            "Red waypoint 3: it is on the stack's side",
        ),
        (
            |_, plan| plan.red.waypoints[4].position.x = 14.0,
            "Red waypoint 5: it is in no room",
        ),
        (
            |scene, _| scene.apply(Command::LockMover("south".into(), true)),
            "Red waypoint 3: the door is locked",
        ),
        (
            |_, plan| plan.gold.waypoints[0].position.y = 9.0,
            "Gold waypoint 1: the squad cannot get there",
        ),
        (
            |_, plan| {
                (plan.gold.waypoints[1].kind, plan.gold.waypoints[1].seconds) = (WaitSeconds, 0.0)
            },
            "Gold waypoint 2: it waits for no time",
        ),
        (
            |_, plan| plan.red.members.extend(plan.gold.members.pop()),
            "Red squad: it has 4 members, and a stack holds 3",
        ),
        (
            |_, plan| plan.gold.members[0] = "ghost".into(),
            "Gold squad: \"ghost\" is not in the level",
        ),
        (
            |_, plan| plan.gold.members.clear(),
            "Gold squad: it has waypoints and no members",
        ),
        (
            |scene, plan| {
                plan.red.members.truncate(1);
                scene.apply(Command::from(gear::Directive::SetCharges(
                    plan.red.members[0].clone(),
                    "flash".into(),
                    1,
                )));
            },
            "Red waypoint 5: the squad has no flash left",
        ),
    ];
    for (spoil, expected) in cases {
        let (mut scene, mut plan) = house();
        assert_eq!(scene.sim.check_plan(&plan), []);
        spoil(&mut scene, &mut plan);
        let refusal = scene
            .sim
            .apply(Command::from(Directive::Start(plan)))
            .unwrap_err()
            .to_string();
        assert!(
            refusal.contains(expected) && scene.sim.mission().is_none(),
            "{refusal}"
        );
    }
}

#[test]
fn squads_wait_for_seconds_and_a_sound_and_carry_on_with_a_changed_plan() {
    let (mut scene, mut plan) = house();
    plan.gold.waypoints = vec![
        at(WaitSeconds, 0.0, 0.0),
        at(WaitSound, 0.0, 0.0),
        at(Move, 20.0, -9.0),
    ];
    direct(&mut scene, Directive::Start(plan.clone()));
    assert_near!(
        until(&mut scene, 5.0, |scene| mission(scene)
            .waypoint(Squad::Gold)
            == 1),
        3.0,
        0.04
    );
    scene.run(5.0);
    assert_eq!(mission(&scene).waypoint(Squad::Gold), 1);
    scene.apply(Command::MakeNoise(Vec3::new(0.0, 0.0, -9.0), 12.0));
    scene.run(1.0);
    let (point, led) = (member(&scene, &plan.gold, 0), member(&scene, &plan.gold, 2));
    direct(
        &mut scene,
        Directive::Lead(plan.gold.members[2].clone(), true),
    );
    plan.gold.waypoints[2].position = Vec3::new(-9.0, 0.0, -12.0);
    direct(&mut scene, Directive::Revise(plan));
    scene.run(8.0);
    assert_near!(scene[point].position(), [-9.0, 0.0, -12.0], 0.6);
    assert!(scene[led].position().x > 6.0 && mission(&scene).waypoint(Squad::Gold) == 3);
}

#[test]
fn a_dead_hostage_fails_the_mission_and_a_door_locked_meanwhile_stops_the_squad() {
    let (mut scene, plan) = house();
    direct(&mut scene, Directive::Start(plan));
    scene.apply(Command::LockMover("south".into(), true));
    direct(&mut scene, Directive::Go("alpha".into()));
    scene.run(8.0);
    assert!(scene.events.contains(&Event::Plugin(
        BreachEvent::Stuck(Squad::Red, 2, "no-charges".into()).into()
    )));
    let hostage = scene
        .sim
        .actors()
        .find(|(.., actor)| actor.is_hostage())
        .unwrap()
        .0;
    scene.change(hostage, Change::Damage(Damage::new(500.0)));
    scene.step(1);
    assert_eq!(mission(&scene).status, Status::Failed);
}

#[test]
fn a_mission_saves_at_any_second_and_reaches_a_client() {
    let (scene, plan) = house();
    let mut game = Match::new(scene);
    game.connect(net::Conditions::AVERAGE);
    [Directive::Start(plan), Directive::Go("alpha".into())]
        .into_iter()
        .for_each(|directive| direct(&mut game.scene, directive));
    for _ in 0..40 {
        let mut copy = house().0;
        copy.sim.load(&game.scene.sim.save()).unwrap();
        copy.run(1.0);
        game.run(1.0);
        assert_eq!(copy.sim.state_hash(), game.scene.sim.state_hash());
    }
    assert!(
        mission(&game.scene).status == Status::Cleared
            && mission(&game.players[0].scene) == mission(&game.scene)
    );
}

#[test]
fn a_stored_plan_opens_whole_and_a_damaged_one_is_refused() {
    let bytes = read(1, "house.plan");
    assert_eq!(Plan::load(&bytes), Ok(house().1));
    assert!((0..bytes.len()).all(|length| Plan::load(&bytes[..length]).is_err()));
}

#[test]
fn the_floor_plan_shows_doors_and_what_can_be_breached() {
    let mut scene = house().0;
    scene.apply(Command::LockMover("north".into(), true));
    let tiles = scene
        .sim
        .floor_plan(Vec3::new(-5.25, 0.0, -5.25), 0.5, [32, 21])
        .unwrap();
    let tile = |x: f32, z: f32| tiles[(z * 2.0 + 10.0) as usize * 32 + (x * 2.0 + 10.0) as usize];
    assert_eq!(
        [
            tile(0.0, 0.0),
            tile(2.0, 4.0),
            tile(0.0, 4.0),
            tile(0.0, -4.0),
            tile(4.0, 0.0)
        ],
        [
            Tile::Floor,
            Tile::Wall,
            Tile::Door,
            Tile::LockedDoor,
            Tile::SoftWall
        ]
    );
}

#[test]
fn a_barricade_before_or_behind_the_door_is_kicked_down() {
    for z in [4.3, 3.7] {
        let (mut scene, mut plan) = house();
        flank_testing::gear::plant(&mut scene, "barricade", 1, [0.0, 0.0, z]);
        scene.step(2);
        plan.red.waypoints.remove(1);
        assert_eq!(
            scene.sim.rehearse(&plan).unwrap().mission.status,
            Status::Cleared,
            "{z}"
        );
    }
}

#[test]
fn a_level_that_has_objectives_is_decided_by_those() {
    use flank::missions::ObjectiveKind;
    for (kind, expected) in [
        (ObjectiveKind::Survive, Status::Cleared),
        (ObjectiveKind::Custom, Status::Failed),
    ] {
        let (mut scene, plan) = house();
        flank_testing::missions::objective(&mut scene, "Goal", kind, |it| {
            (it.seconds, it.time_limit_seconds) = (1.0, 1.5)
        });
        direct(&mut scene, Directive::Start(plan));
        scene.run(2.0);
        assert_eq!(mission(&scene).status, expected);
    }
}
