//! The party, and orders that run at once.

use flank::stealth::Container;

use super::*;
use flank_testing::stealth::{door, partition};

fn party(scene: &mut Scenario, players: &[u32]) -> Vec<ActorId> {
    let join = |(at, player): (usize, &u32)| {
        let id = specialist(scene, [at as f32 * 2.0, 0.0, 0.0]);
        direct(scene, Directive::Join(scene.key(id), *player));
        id
    };
    players.iter().enumerate().map(join).collect()
}

#[test]
fn a_seventh_member_and_a_third_order_are_refused() {
    let mut scene = Scenario::new();
    let first = party(&mut scene, &[0; 6])[0];
    let seventh = specialist(&mut scene, [0.0, 0.0, 5.0]);
    let (join, command) = (
        Directive::Join(scene.key(seventh), 0),
        Directive::Queue(order(&scene, seventh, Move)),
    );
    assert_eq!(refusal_of(&mut scene, join), "party-full");
    assert_eq!(refusal_of(&mut scene, command), "not-member");
    let moves =
        [-4.0, -8.0, -12.0].map(|z| Directive::Queue(order(&scene, first, Move).at([0.0, 0.0, z])));
    assert_eq!(
        moves.map(|order| refusal_of(&mut scene, order)),
        ["", "", "queue-full"]
    );
}

#[test]
fn orders_run_first_in_first_out_and_last_their_duration() {
    let mut scene = Scenario::new();
    let id = specialist(&mut scene, [0.0; 3]);
    let mut wait = order(&scene, id, Move).at([3.0, 0.0, 0.0]);
    wait.seconds = 4.0;
    let first = scene.sim.queue_order(wait).unwrap();
    let second = scene
        .sim
        .queue_order(order(&scene, id, Move).verb("sneak").at([3.0, 0.0, 3.0]))
        .unwrap();
    close(
        until(&mut scene, 5.0, |scene| ending(scene, first) == Some("")),
        4.0,
        0.05,
    );
    close(scene[id].position().distance(Vec3::X * 3.0), 0.0, 0.3);
    until(&mut scene, 5.0, |scene| ending(scene, second) == Some(""));
    close(
        scene[id].position().distance([3.0, 0.0, 3.0].into()),
        0.0,
        0.3,
    );
    assert_eq!(scene[id].stance(), Stance::Crouched);
}

#[test]
fn losing_a_member_fails_the_mission_once_and_dismissing_one_does_not() {
    let mut scene = Scenario::new();
    let ids = party(&mut scene, &[0; 3]);
    let keys: Vec<_> = ids.iter().map(|id| scene.key(*id)).collect();
    direct(&mut scene, Directive::Leave(keys[0].clone()));
    scene.apply(Command::Despawn(keys[0].clone()));
    scene.step(2);
    assert_eq!(
        (&scene.sim.party().lost, scene.sim.party().focus.as_ref()),
        (&None, Some(&keys[1]))
    );
    scene.change(ids[2], Change::Damage(Damage::new(1e3)));
    scene.step(9);
    assert_eq!(
        reports(&scene)
            .filter(|report| **report == TacticsEvent::MissionFailed(keys[2].clone()))
            .count(),
        1
    );
    let late = Directive::Queue(order(&scene, ids[1], Move));
    assert_eq!(refusal_of(&mut scene, late), "mission-failed");
}

#[test]
fn hot_seat_players_lead_their_own_specialists_in_turn() {
    let mut scene = Scenario::new();
    let ids = party(&mut scene, &[0, 1, 0, 2]);
    let (focus, command) = (
        Directive::Focus(scene.key(ids[1])),
        Directive::Queue(order(&scene, ids[1], Move)),
    );
    assert_eq!(
        [focus, command.clone()].map(|directive| refusal_of(&mut scene, directive)),
        ["not-your-turn"; 2]
    );
    direct(&mut scene, Directive::PassTurn);
    assert_eq!(refusal_of(&mut scene, command), "");
    let turns = [(); 3].map(|()| {
        direct(&mut scene, Directive::PassTurn);
        scene.sim.party().player()
    });
    assert_eq!(turns, [2, 0, 1]);
}

#[test]
fn a_specialist_paths_through_a_door_into_range_and_reloads_before_shooting() {
    let mut scene = Scenario::new();
    partition(&mut scene);
    door(&mut scene);
    let (id, victim) = (
        specialist(&mut scene, [8.0, 0.0, 6.0]),
        scene.target([0.0, 0.0, -40.0]),
    );
    scene.change(id, Change::SetAmmo("rifle".into(), 0));
    let attack = against(&scene, id, Attack, victim);
    carry_out(&mut scene, attack);
    assert!(!scene[victim].is_alive());
    close(scene[id].position().z, -15.0, 0.7);
    assert_eq!(scene.shots(id).count(), 1);
}

#[test]
fn an_attack_fires_until_its_target_falls_and_gives_up_on_one_it_cannot_hurt() {
    let mut scene = Scenario::new();
    let (id, tough, friend) = (
        specialist(&mut scene, [0.0; 3]),
        scene.target([0.0, 0.0, -9.0]),
        scene.shooter([9.0, 0.0, 0.0]),
    );
    scene.retune(id, |actor| {
        actor.set::<Specialist>(Some(checked(tuned(|skills: &mut SpecialistDefinition| {
            skills.damage_scale = 0.3
        }))))
    });
    let mut settings = scene.sim.settings().clone();
    settings.friendly_fire = false;
    scene.apply(Command::Configure(checked(settings)));
    let attacks = [tough, friend].map(|target| against(&scene, id, Attack, target));
    assert_eq!(
        attacks.map(|attack| attempt(&mut scene, attack)),
        ["", "no-effect"]
    );
    assert!(!scene[tough].is_alive() && scene.shots(id).count() > 3);
}

#[test]
fn a_guard_is_choked_dragged_and_hidden_by_orders() {
    let mut scene = Scenario::new();
    let (id, victim) = (
        specialist(&mut scene, [6.0, 0.0, 1.0]),
        guard(&mut scene, [0.0; 3]),
    );
    let chest = place(
        &mut scene,
        "chest",
        Fixture::new(tuned(|chest: &mut Container| {
            chest.position = Vec3::Z * 8.0
        })),
    );
    for next in [
        against(&scene, id, Takedown, victim).verb("choke"),
        against(&scene, id, Item, victim).verb("drag"),
        order(&scene, id, Item).verb("hide").at([0.0, 0.0, 8.0]),
    ] {
        carry_out(&mut scene, next);
    }
    assert!(scene[victim].is_unconscious());
    assert_eq!(scene[victim].hidden_in(), Some(&chest));
    let again = order(&scene, id, Item).verb("drop");
    assert_eq!(attempt(&mut scene, again), "no-body");
}

#[test]
fn a_takedown_from_behind_walks_round_its_victim() {
    let mut scene = Scenario::new();
    let (id, victim) = (
        specialist(&mut scene, [0.1, 0.0, -6.0]),
        scene.target([0.0; 3]),
    );
    let garrote = against(&scene, id, Takedown, victim).verb("garrote");
    carry_out(&mut scene, garrote);
    assert!(!scene[victim].is_alive() && scene[id].position().z > 0.4);
}

#[test]
fn a_gadget_is_thrown_to_land_on_its_mark() {
    let mut scene = Scenario::new();
    let id = specialist(&mut scene, [0.0; 3]);
    scene.retune(id, |actor| {
        *actor = actor.clone().with_gadgets(&["smoke"]).unwrap()
    });
    let throw = order(&scene, id, Item).verb("smoke").at([6.0, 0.0, 5.0]);
    carry_out(&mut scene, throw);
    scene.run(2.0);
    close(
        scene.sim.clouds()[0]
            .position
            .with_y(0.0)
            .distance([6.0, 0.0, 5.0].into()),
        0.0,
        0.5,
    );
}

#[test]
fn an_order_that_cannot_be_done_says_why() {
    let mut scene = Scenario::new();
    partition(&mut scene);
    let gate = door(&mut scene);
    let id = specialist(&mut scene, [0.0, 0.0, 9.0]);
    let through = order(&scene, id, Move).at([0.0, 0.0, -9.0]);
    for (wrong, reason) in [
        (Order::new("nobody".into(), Move), "no-actor"),
        (order(&scene, id, Distraction).verb("yodel"), "unknown-verb"),
        (order(&scene, id, Takedown), "no-target"),
        (against(&scene, id, Attack, id), "no-target"),
        (through.clone().at([900.0, 0.0, 9.0]), "no-path"),
    ] {
        assert_eq!(refusal_of(&mut scene, Directive::Queue(wrong)), reason);
    }
    let error = scene
        .sim
        .queue_order(through.clone().at([f32::NAN; 3]))
        .unwrap_err();
    assert!(error.to_string().contains("position"), "{error}");
    let walk = scene.sim.queue_order(through).unwrap();
    scene.apply(Command::LockMover(gate, true));
    scene.wall([-1.0, 0.0, -0.3], [1.0, 3.0, 0.3], "concrete");
    scene.wall([-30.0, 0.0, -30.0], [30.0, 9.0, -0.3], "concrete");
    until(&mut scene, 20.0, |scene| {
        ending(scene, walk) == Some("no-path")
    });
}

#[test]
fn a_cancelled_order_stops_its_specialist_and_fails_those_that_wait_for_it() {
    let mut scene = Scenario::new();
    let ids = party(&mut scene, &[0; 2]);
    let first = scene
        .sim
        .queue_order(order(&scene, ids[0], Move).at([0.0, 0.0, -30.0]))
        .unwrap();
    let second = scene
        .sim
        .queue_order(order(&scene, ids[1], Move).at([2.0, 0.0, 9.0]).after(first))
        .unwrap();
    scene.run(1.0);
    direct(&mut scene, Directive::Cancel(first));
    scene.run(1.0);
    assert_eq!(
        [first, second].map(|id| ending(&scene, id)),
        [Some("cancelled"), Some("blocked-dependency")]
    );
    assert!(scene[ids[0]].position().z < -2.0 && scene[ids[0]].velocity().length() < 0.01);
    close(scene[ids[1]].position().z, 0.0, 0.01);
}
