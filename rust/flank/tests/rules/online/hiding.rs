//! What a client is not told, and that it is told in time of all that it can see.

use std::collections::VecDeque;

use flank::gear::{GearEvent, GearEventKind, Revivable};
use flank::modes::{Directive, MatchEvent, MatchEventKind, Request, RewardKind, Seat};
use flank::prelude::*;
use flank::tactics::Specialist;
use flank_testing::gear::{operator, plant};
use flank_testing::modes::docks;
use flank_testing::skirmish::random_bits;
use flank_testing::support::mover;

use super::*;

const BEHIND: [f32; 3] = [0.0, 0.0, -30.0];

/// A long, high wall across Z = -15.
fn walled(surface: &str) -> Scenario {
    let mut scene = Scenario::new();
    scene.wall([-40.0, 0.0, -15.0], [40.0, 12.0, -15.5], surface);
    scene
}

fn is_sent(game: &Match, id: ActorId) -> bool {
    game.players[0].sees(&game.scene.key(id)).presence() != Presence::Absent
}

fn gadget_teams(game: &Match) -> Vec<i32> {
    let devices = game.players[0].scene.sim.devices();
    devices.map(|device| device.team()).collect()
}

#[test]
fn an_enemy_and_their_gadgets_and_dropped_weapons_are_sent_only_while_in_sight() {
    let mut game = Match::new(walled("concrete"));
    let me = game.join(Conditions::AVERAGE, marksman(0), [0.0; 3]);
    let enemy = game.scene.spawn(operator(1, &[]), BEHIND);
    game.run(1.0);
    plant(&mut game.scene, "claymore", 0, [30.0, 0.0, -30.0]);
    plant(&mut game.scene, "claymore", 1, [-9.0, 0.0, -30.0]);
    plant(&mut game.scene, "camera", 1, [9.0, 0.0, -30.0]);
    game.scene.intent(enemy).act(Act::DropWeapon);
    let known = |game: &mut Match| {
        game.run(5.0);
        let dropped = game.players[0].scene.sim.dropped_weapons().len();
        (is_sent(game, enemy), gadget_teams(game).len(), dropped)
    };
    assert_eq!(known(&mut game), (false, 1, 0));
    assert_eq!(gadget_teams(&game), [0]);
    let is_of_gear = |event: &Event| event.get::<GearEvent>().is_some();
    assert!(count(&game.scene.events, is_of_gear) >= 2);
    assert_eq!(count(&game.players[0].scene.events, is_of_gear), 0);

    let beyond = Vec3::new(0.0, 0.0, -60.0);
    game.scene.change(me, Change::Teleport(beyond));
    assert_eq!(known(&mut game), (true, 3, 1));
    game.scene.change(me, Change::Teleport(Vec3::ZERO));
    assert_eq!(known(&mut game), (false, 1, 0));
}

#[test]
fn a_barrier_or_an_actor_is_not_hidden_by_the_body_that_it_is_in() {
    let mut scene = Scenario::new();
    scene.wall([8.0, 0.0, -29.0], [12.0, 1.5, -33.0], "metal");
    let mut game = Match::new(scene);
    game.join(Conditions::GOOD, marksman(0), [0.0; 3]);
    let turret = game.scene.target([10.0, 0.0, -31.0]);
    plant(&mut game.scene, "shield", 1, BEHIND);
    game.run(8.0);
    assert_eq!(
        (is_sent(&game, turret), gadget_teams(&game)),
        (true, vec![1])
    );
}

#[test]
fn glass_and_foliage_hide_nobody() {
    for (surface, is_seen) in [("glass", true), ("foliage", true), ("wood", false)] {
        let mut game = Match::new(walled(surface));
        game.join(Conditions::GOOD, marksman(0), [0.0; 3]);
        let enemy = game.scene.spawn(marksman(1), BEHIND);
        game.run(1.0);
        assert_eq!(is_sent(&game, enemy), is_seen, "{surface}");
    }
}

#[test]
fn a_teleport_of_either_brings_the_enemy_in_the_same_snapshot() {
    for (wait, moves_viewer) in (0..4).flat_map(|wait| [(wait, true), (wait, false)]) {
        let mut game = Match::new(walled("concrete"));
        let me = game.join(steady(0.1), marksman(0), [0.0; 3]);
        let enemy = game.scene.spawn(marksman(1), BEHIND);
        let friend = game.scene.spawn(marksman(0), [5.0, 0.0, 0.0]);
        game.step(120 + wait);
        assert!(!is_sent(&game, enemy));
        let (mover, z) = if moves_viewer {
            (me, -50.0)
        } else {
            (enemy, -9.0)
        };
        game.scene.change(mover, Change::Teleport(Vec3::Z * z));
        // The friend's health dates the snapshot.
        game.scene.change(friend, Change::Damage(Damage::new(1.0)));
        while game.players[0].sees(&game.scene.key(friend)).health() == 100.0 {
            game.step(1);
        }
        assert!(is_sent(&game, enemy), "{wait} {moves_viewer}");
    }
}

#[test]
fn a_player_who_looks_through_a_camera_is_sent_what_that_sees() {
    let mut game = Match::new(walled("concrete"));
    game.join(Conditions::GOOD, operator(0, &[]), [0.0; 3]);
    plant(&mut game.scene, "camera", 0, [0.0, 0.0, -20.0]);
    // Too far for the camera to reveal.
    let enemy = game.scene.spawn(marksman(1), [0.0, 0.0, -120.0]);
    game.run(4.0);
    assert!(!is_sent(&game, enemy));
    game.players[0].intent().act(Act::Watch);
    game.run(0.5);
    assert!(game.players[0].actor().remote_view().is_some() && is_sent(&game, enemy));
}

#[test]
fn an_enemy_behind_a_door_is_there_when_the_player_opens_it() {
    let mut scene = Scenario::new();
    for side in [-1.0, 1.0] {
        scene.wall([side, 0.0, -1.1], [side * 40.0, 12.0, -1.0], "concrete");
    }
    scene.wall([-1.0, 2.2, -1.1], [1.0, 12.0, -1.0], "concrete");
    let door = tuned(|door: &mut MoverDefinition| {
        (door.mode, door.travel) = (MoverMode::Door, Vec3::X * 2.0)
    });
    let leaf = [[-1.0, 0.0, -1.1], [1.0, 2.2, -1.0]];
    mover(&mut scene, "door", door, leaf);
    let mut game = Match::new(scene);
    let me = game.join(steady(0.2), operator(0, &[]), [0.0, 0.0, 12.0]);
    let enemy = game.scene.spawn(marksman(1), BEHIND);
    game.run(2.0);
    assert!(!is_sent(&game, enemy));
    game.scene.change(me, Change::Teleport(Vec3::ZERO));
    game.run(1.0);
    assert!(is_sent(&game, enemy));
}

#[test]
fn a_player_who_leads_specialists_from_above_is_sent_everyone() {
    let mut game = Match::new(walled("concrete"));
    let mut leader = marksman(0);
    leader.set::<Specialist>(Some(Checked::default()));
    game.join(Conditions::GOOD, leader, [0.0; 3]);
    let enemy = game.scene.spawn(marksman(1), BEHIND);
    game.run(1.0);
    assert!(is_sent(&game, enemy));
}

#[test]
fn a_rocket_from_far_behind_a_wall_is_seen_when_it_comes_near() {
    let mut scene = Scenario::new();
    scene.wall([-40.0, 0.0, -15.0], [5.0, 12.0, -15.5], "concrete");
    let mut game = Match::new(scene);
    game.join(Conditions::GOOD, marksman(0), [-4.0, 0.0, -10.0]);
    let mut gunner = marksman(1);
    gunner.weapons[0].1 = WeaponDefinition::preset("launcher").unwrap();
    let gunner = game.scene.spawn(gunner, [6.0, 0.0, -190.0]);
    game.run(2.0);
    assert!(!is_sent(&game, gunner));
    game.scene.aim_at(gunner, [6.0, 8.0, 0.0]);
    game.scene.intent(gunner).pull_trigger();
    game.run(0.5);
    assert_eq!(game.players[0].scene.sim.projectiles(0.0).count(), 1);
}

#[test]
fn the_news_that_a_hidden_enemy_is_down_or_up_again_does_not_say_where() {
    let mut game = Match::new(walled("concrete"));
    game.join(Conditions::GOOD, marksman(0), [0.0; 3]);
    let mut soldier = marksman(1);
    soldier.set::<Revivable>(Some(Default::default()));
    let enemy = game.scene.spawn(soldier, BEHIND);
    game.run(1.0);
    let mut blow = Damage::new(500.0);
    blow.position = BEHIND.into();
    game.scene.change(enemy, Change::Damage(blow));
    game.run(0.5);
    let revive = flank::gear::Directive::Revive(game.scene.key(enemy));
    game.scene.apply(Command::from(revive));
    game.run(0.5);
    let place = |event: &Event| match event {
        Event::Downed(_, damage) => Some(damage.position),
        _ => event
            .get::<GearEvent>()
            .filter(|news| news.kind == GearEventKind::Revived)
            .map(|news| news.position),
    };
    let places: Vec<_> = game.players[0]
        .scene
        .events
        .iter()
        .filter_map(place)
        .collect();
    assert_eq!(places, [Vec3::ZERO; 2]);
}

/// Team deathmatch in the arena. The clients are the players from 1 on, and bots have the other seats.
fn arena(seed: i64, link: Conditions, seats: &[Seat], has_rewards: bool) -> Match {
    let mut game = Match::new(docks("team_deathmatch", seed, |rules| {
        (rules.warm_up_seconds, rules.setup_seconds) = (1.0, 0.0);
        rules.score_limit = 0;
        rules.rewards.retain(|_| has_rewards);
        for reward in &mut rules.rewards {
            reward.kills = 1;
        }
    }));
    for (id, seat) in (1..).zip(seats) {
        let place = game.connect(link);
        let peer = Some(game.players[place].peer);
        game.scene
            .apply(Directive::Join(id, "Guest".into(), peer, *seat).into());
    }
    game.run(2.0);
    game
}

#[test]
fn a_spectator_is_sent_everyone_and_a_client_without_a_seat_is_sent_nobody() {
    let mut game = arena(1, Conditions::GOOD, &[Seat::Spectator, Seat::Any], false);
    game.connect(Conditions::GOOD);
    game.run(1.0);
    let sent = |place: usize| {
        let actors = game.players[place].scene.sim.actors();
        actors
            .filter(|(.., actor)| actor.presence() != Presence::Absent)
            .count()
    };
    assert_eq!([sent(0), sent(2)], [12, 0]);
}

#[test]
fn a_radar_does_not_give_its_user_away() {
    let mut game = arena(1, Conditions::GOOD, &[Seat::Team(0), Seat::Team(1)], true);
    let key = |id| {
        let player = game.scene.sim.contest().unwrap().player(id).unwrap();
        player.actor().unwrap().clone()
    };
    let mut blow = Damage::new(500.0);
    blow.source = Some(key(2));
    let kill = Command::Actor(key(1), Change::Damage(blow));
    game.run(3.0);
    game.scene.apply(kill);
    game.run(0.5);
    let rewards = &game.scene.sim.contest().unwrap().player(2).unwrap().rewards;
    assert_eq!(rewards[0], RewardKind::Radar);
    game.players[1].client.ask(2, &Request::Reward);
    game.run(0.5);
    let place = |event: &Event| match event.get::<MatchEvent>() {
        Some(news) if news.kind == MatchEventKind::RewardUsed && news.player == Some(2) => {
            Some(news.position)
        }
        _ => None,
    };
    let told = game.players[0].scene.events.iter().find_map(place);
    assert_eq!(told, Some(Vec3::ZERO));
}

/// Where the prefabs' cameras can be for an eye while a point is on screen: at the eye, and behind either
/// shoulder, with the point in the middle of the picture or at any edge.
fn cameras(sim: &Sim, eye: Vec3, point: Vec3) -> Vec<Vec3> {
    let ahead =
        Quat::from_rotation_arc(Vec3::NEG_Z, (point - eye).with_y(0.0).normalize_or(Vec3::X));
    let mut all = vec![eye];
    for (yaw, pitch) in [-50.0_f32, 0.0, 50.0]
        .map(|yaw| [-35.0_f32, 0.0, 35.0].map(|pitch| (yaw, pitch)))
        .concat()
    {
        let view = ahead
            * Quat::from_rotation_y(yaw.to_radians())
            * Quat::from_rotation_x(pitch.to_radians());
        for side in [-0.6, 0.6] {
            let wanted = eye + view * Vec3::new(side, 0.12, 2.3);
            let wall = sim.cast_ray(eye, wanted, u32::MAX);
            all.push(wall.map_or(wanted, |wall| wall.position.move_towards(eye, 0.13)));
        }
    }
    all
}

#[derive(Debug, Default)]
struct Tally {
    /// Frames times enemies.
    in_sight: u32,
    missing: u32,
    out_of_sight: u32,
    hidden: u32,
}

/// Empties every magazine and muffles every step, so that only sight gives anyone away.
fn silence(scene: &mut Scenario) {
    if scene.sim.settings().surfaces.is_empty() {
        flank_testing::support::configure(scene, |settings| {
            settings.surfaces = Surface::built_in().into();
            settings
                .surfaces
                .iter_mut()
                .for_each(|surface| surface.loudness = 0.0);
        });
    }
    for id in scene.sim.actors().map(|(id, ..)| id).collect::<Vec<_>>() {
        let weapons = scene[id]
            .weapons()
            .iter()
            .map(|weapon| weapon.name().clone());
        for name in weapons.collect::<Vec<_>>() {
            scene.change(id, Change::SetAmmo(name, 0));
        }
    }
}

/// Two clients run about among bots, die and follow their allies. Each frame is checked against what the server
/// had at the moment on screen.
fn watch_a_match(seed: i64, link: Conditions, is_silent: bool, tally: &mut Tally) {
    let mut game = arena(seed, link, &[Seat::Team(0), Seat::Team(1)], false);
    let mut past: VecDeque<Vec<(Key, Figure)>> = VecDeque::new();
    for tick in 0..2400 {
        for (place, player) in game.players.iter_mut().enumerate() {
            bot::play(player, Vec3::ZERO, random_bits(seed as u64, tick, place));
        }
        if is_silent {
            silence(&mut game.scene);
        }
        game.step(1);
        let living = game
            .scene
            .sim
            .actors()
            .filter(|(.., actor)| actor.is_alive());
        past.push_front(
            living
                .map(|(_, key, actor)| (key.clone(), actor.figure()))
                .collect(),
        );
        past.truncate(40);
        for player in game.players.iter().filter(|_| tick > 40 && tick % 3 == 0) {
            let (sim, me) = (&player.scene.sim, player.actor());
            let ahead = sim.tick() as f32 - game.scene.sim.tick() as f32;
            let age = (player.client.stats(sim).rewind * 60.0 - ahead).round() as usize;
            let is_ally = |actor: &Actor| actor.definition().team == me.definition().team;
            let eyes: Vec<_> = match me.is_alive() {
                true => vec![me.figure().eye()],
                false => (sim.actors().map(|(.., actor)| actor))
                    .filter(|actor| is_ally(actor) && actor.is_alive())
                    .map(|actor| actor.figure().eye())
                    .collect(),
            };
            for (key, figure) in &past[age] {
                let enemy = player.sees(key);
                // One who has died or respawned since is shown where they are now.
                let is_current = past[0]
                    .iter()
                    .any(|(other, now)| other == key && now.feet.distance(figure.feet) < 3.0);
                if is_ally(enemy) || !is_current {
                    continue;
                }
                let is_in_sight = eyes
                    .iter()
                    .flat_map(|eye| cameras(sim, *eye, figure.feet))
                    .any(|camera| {
                        let points = [0.1, 0.55, 0.95]
                            .map(|rise| figure.feet + Vec3::Y * figure.height * rise);
                        points.iter().any(|point| sim.is_line_clear(camera, *point))
                    });
                let is_absent = u32::from(enemy.presence() != Presence::Here);
                if is_in_sight {
                    tally.in_sight += 1;
                    tally.missing += is_absent;
                } else {
                    tally.out_of_sight += 1;
                    tally.hidden += is_absent;
                }
            }
        }
    }
}

#[test]
fn enemies_are_sent_in_time_for_the_eye_the_shoulder_camera_and_the_camera_that_follows_an_ally() {
    for is_silent in [true, false] {
        let mut tally = Tally::default();
        for seed in 0..3 {
            for link in [Conditions::GOOD, Conditions::AVERAGE] {
                watch_a_match(seed, link, is_silent, &mut tally);
            }
        }
        println!("silent: {is_silent}, {tally:?}");
        // The server samples lines, so it can miss a glimpse through a narrow gap. With no allowance for
        // the shoulder camera it misses one frame in twenty.
        assert!(tally.in_sight > 5000 && tally.missing < tally.in_sight / 1000);
        assert!(!is_silent || tally.hidden > tally.out_of_sight / 4);
    }
}

#[test]
fn a_player_who_turns_spectator_in_a_round_is_sent_the_hidden_only_after_a_wait() {
    let mut game = arena(1, Conditions::GOOD, &[Seat::Team(0)], false);
    let absent = |game: &Match| {
        let actors = game.players[0].scene.sim.actors();
        actors
            .filter(|(.., actor)| actor.presence() == Presence::Absent)
            .count()
    };
    game.scene
        .apply(Directive::Ask(1, Request::Seat(Seat::Spectator)).into());
    game.run(0.5);
    assert_eq!(
        game.scene.sim.contest().unwrap().player(1).unwrap().team,
        None
    );
    // The old team may have every enemy in sight for a while, but not those who have just come back.
    let mut most_hidden_in = |seconds| {
        let counts = (0..seconds * 10).map(|_| {
            game.run(0.1);
            absent(&game)
        });
        counts.max().unwrap()
    };
    most_hidden_in(2);
    assert!(most_hidden_in(17) > 0);
    most_hidden_in(2);
    assert_eq!(most_hidden_in(17), 0);
}
