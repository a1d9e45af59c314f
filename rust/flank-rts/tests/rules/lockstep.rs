//! Matches over simulated links, and their replays.

use std::time::Duration;

use flank_core::Random;
use flank_net::lockstep::*;
use flank_net::{Channel, Conditions};

use super::*;

type Match = Rig<Battle>;

fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

/// Allies, so that the match never ends. The computer keeps their towns busy.
fn setup(players: usize) -> Setup {
    let mut setup = Setup::skirmish(players);
    (setup.wonder_ticks, setup.rules.supply_limit) = (0, 20);
    setup.players.iter_mut().for_each(|player| player.team %= 2);
    tune(&mut setup, "hall").health = 1_000_000;
    setup
}

fn join(rig: &mut Match, wish: Wish, conditions: Conditions) -> usize {
    let battle = Battle::new(rig.peers[0].game().world().setup().clone()).unwrap();
    rig.add(
        Session::join(
            battle.clone(),
            battle.content(),
            &format!("Guest {}", rig.peers.len()),
            wish,
        ),
        conditions,
    )
    .unwrap()
}

fn started(players: usize, conditions: Conditions) -> Match {
    let battle = Battle::new(setup(players)).unwrap();
    let mut rig = Rig::new(Session::host(
        battle.clone(),
        battle.content(),
        "Host",
        Hosting::new((0..players as u8).collect(), 5),
    ));
    for _ in 1..players {
        join(&mut rig, Wish::Play, conditions);
        wait(&mut rig, 1);
    }
    wait(&mut rig, 2);
    rig.peers[0].start();
    rig
}

fn wait(rig: &mut Match, count: u64) {
    rig.run(seconds(count), |_, _| {});
}

/// Sends most of a player's units somewhere.
fn click(peer: &mut Session<Battle>, random: &mut Random) {
    let units = peer
        .game()
        .world()
        .units()
        .filter(|unit| unit.owner() == peer.player() && random.between(0, 3) > 0)
        .map(Unit::id)
        .collect::<Vec<_>>();
    let mut place = || Fixed::hundredths(random.between(100, 9500) as i32);
    _ = peer.submit(
        Order::new(
            units,
            AttackMove(Point {
                x: place(),
                y: place(),
            }),
        )
        .encode(),
    );
}

/// Pauses, and checks that everyone who is there has the host's state.
#[track_caller]
fn assert_agreed(rig: &mut Match, expected: usize) {
    rig.peers[0].pause(true);
    wait(rig, 4);
    let there: Vec<_> = rig
        .peers
        .iter()
        .filter(|peer| peer.status() != Status::Closed)
        .map(|peer| (peer.tick(), state_hash(peer.game())))
        .collect();
    assert_eq!(there, vec![there[0]; expected]);
    rig.peers[0].pause(false);
}

fn desyncs(rig: &Match, peer: usize) -> Vec<&Desync> {
    rig.notices[peer]
        .iter()
        .filter_map(|(_, notice)| {
            if let Notice::Desync(report) = notice {
                Some(&**report)
            } else {
                None
            }
        })
        .collect()
}

fn farewell(rig: &Match, peer: usize) -> &str {
    rig.notices[peer]
        .iter()
        .find_map(|(_, notice)| {
            if let Notice::Closed(reason) = notice {
                Some(reason.as_str())
            } else {
                None
            }
        })
        .unwrap_or("")
}

#[test]
fn eight_peers_play_thirty_minutes_on_the_poor_link_with_a_leave_a_rejoin_and_a_late_spectator() {
    let (mut rig, mut random) = (started(8, Conditions::POOR), Random::keyed(1, &[]));
    let mut hashes = std::collections::BTreeMap::new();
    for second in 0..1800 {
        match second {
            300 => rig.peers[3].leave(),
            420 => {
                _ = {
                    let token = rig.peers[3].token().unwrap();
                    join(&mut rig, Wish::Return(token), Conditions::POOR)
                }
            }
            900 => _ = join(&mut rig, Wish::Watch, Conditions::POOR),
            _ => {}
        }
        let clicker = second % rig.peers.len();
        click(&mut rig.peers[clicker], &mut random);
        rig.run(seconds(1), |_, game| {
            if game.world().tick().is_multiple_of(250) {
                assert_eq!(
                    *hashes
                        .entry(game.world().tick())
                        .or_insert(state_hash(game)),
                    state_hash(game)
                );
            }
        });
    }
    assert!(
        rig.peers[0].tick() > 44_500
            && (0..rig.peers.len()).all(|peer| desyncs(&rig, peer).is_empty()),
        "{}",
        rig.peers[0].tick()
    );
    assert_eq!(
        (
            rig.peers[8].player(),
            rig.peers[9].player(),
            rig.peers[9].roster().len()
        ),
        (Some(3), None, 8)
    );
    assert_agreed(&mut rig, 9);
    let mut playback = Replay::load(&Replay::of(&rig.peers[9]).save())
        .unwrap()
        .play(())
        .unwrap();
    assert!(
        playback.seek(u32::MAX, u32::MAX)
            && state_hash(playback.game()) == state_hash(rig.peers[0].game())
    );
}

#[test]
fn a_planted_desync_is_found_named_to_everyone_and_healed_within_three_seconds() {
    let mut rig = started(4, Conditions::POOR);
    wait(&mut rig, 30);
    rig.peers[2]
        .game_mut()
        .world_mut()
        .act(&Action::Give(3, "gold".into(), 1))
        .unwrap();
    wait(&mut rig, 10);
    for peer in 0..4 {
        let [report] = desyncs(&rig, peer)[..] else {
            panic!("{:?}", rig.notices[peer])
        };
        assert_eq!(
            (
                report.tick,
                report.player,
                report.difference.field.as_str(),
                report.is_healed
            ),
            (800, Some(2), "players[3].stock[0]", true)
        );
        assert!(
            rig.notices[peer]
                .iter()
                .any(|(_, notice)| *notice == Notice::Status(Status::Healing(2)))
        );
    }
    let pause: Vec<_> = rig.notices[0]
        .iter()
        .filter(|(_, notice)| matches!(notice, Notice::Status(_)))
        .map(|(when, _)| *when)
        .collect();
    assert!(pause.len() == 3 && pause[2] - pause[1] < seconds(3) && !rig.peers[1].is_flagged());
    let [host, other, odd] =
        [0, 1, 2].map(|peer| Desync::load(&desyncs(&rig, peer)[0].save()).unwrap());
    assert_eq!(
        (host.compare(&other), host.compare(&odd)),
        (Ok(None), Ok(Some(host.difference.clone())))
    );
    assert_agreed(&mut rig, 4);
    let mut playback = Replay::of(&rig.peers[2]).play(()).unwrap();
    assert!(playback.seek(u32::MAX, u32::MAX) && playback.parted_at().is_none());
}

#[test]
fn a_desync_that_takes_longer_to_heal_flags_the_match() {
    let mut rig = started(3, Conditions::GOOD);
    rig.peers[1]
        .game_mut()
        .world_mut()
        .act(&Action::Give(1, "gold".into(), 1))
        .unwrap();
    while rig.peers[0].tick() < 100 {
        rig.run(Duration::from_millis(20), |_, _| {});
    }
    rig.run(Duration::from_millis(20), |_, _| {});
    rig.links[0][1].black_out(rig.now + seconds(5));
    wait(&mut rig, 9);
    assert!(rig.peers.iter().all(Session::is_flagged) && !desyncs(&rig, 2)[0].is_healed);
    assert_agreed(&mut rig, 3);
}

#[test]
fn different_unit_data_is_named_by_its_file_before_the_match_starts() {
    let battle = |health| {
        let mut setup = setup(2);
        (
            tune(&mut setup, "archer").source,
            tune(&mut setup, "archer").health,
        ) = ("res://archer.tres".into(), health);
        Battle::new(setup).unwrap()
    };
    let mut rig = Rig::new(Session::host(
        battle(45),
        battle(45).content(),
        "Host",
        Hosting::new(vec![0, 1], 5),
    ));
    rig.add(
        Session::join(battle(46), battle(46).content(), "Odd\n[b]", Wish::Play),
        Conditions::POOR,
    )
    .unwrap();
    wait(&mut rig, 3);
    assert!(
        farewell(&rig, 1).starts_with("archer (res://archer.tres) is"),
        "{}",
        farewell(&rig, 1)
    );
    assert_eq!(
        rig.notices[0].last().map(|(_, notice)| notice),
        Some(&Notice::Refused("Odd[b]".into(), farewell(&rig, 1).into()))
    );
    let strangers = [Wish::Return(9), Wish::Play, Wish::Play]
        .map(|wish| join(&mut rig, wish, Conditions::PERFECT));
    wait(&mut rig, 1);
    assert_eq!(
        strangers.map(|peer| farewell(&rig, peer)),
        [
            "the token is of another match",
            "",
            "the match has no place for another player"
        ]
    );
}

#[test]
fn a_stalled_player_is_named_waited_for_and_dropped_after_the_time_out() {
    for (dark, left) in [(6, 3), (30, 2)] {
        let mut rig = started(3, Conditions::AVERAGE);
        wait(&mut rig, 2);
        let until = rig.now + seconds(dark);
        rig.links[1]
            .iter_mut()
            .for_each(|link| link.black_out(until));
        wait(&mut rig, 4);
        assert!(rig.peers[1].status() == Status::Stalled(2) && rig.peers[1].tick() < 105);
        wait(&mut rig, 14);
        assert_eq!(
            (rig.peers[1].status(), rig.peers[1].roster().len()),
            (Status::Running, left)
        );
        assert_agreed(&mut rig, left);
    }
}

#[test]
fn any_player_pauses_and_the_input_delay_follows_the_worst_link_for_all() {
    let delays = [Conditions::GOOD, Conditions::POOR].map(|conditions| {
        let mut rig = started(2, conditions);
        wait(&mut rig, 20);
        let seen = [0, 1].map(|peer| {
            click(&mut rig.peers[peer], &mut Random::keyed(0, &[]));
            rig.peers[peer].tick()
        });
        wait(&mut rig, 2);
        let waits: Vec<_> = rig.peers[1]
            .tape()
            .inputs()
            .iter()
            .map(|(tick, input)| tick - seen[usize::from(input.player)])
            .collect();
        assert!(waits[0].abs_diff(waits[1]) <= 2, "{waits:?}");
        rig.peers[1].pause(true);
        wait(&mut rig, 2);
        let tick = rig.peers[0].tick();
        wait(&mut rig, 20);
        assert_eq!(
            (rig.peers[0].status(), rig.peers[1].tick()),
            (Status::Paused(1), tick)
        );
        rig.peers[1].input_delay()
    });
    assert!(
        delays[0] <= 4 && (6..=14).contains(&delays[1]),
        "{delays:?}"
    );
}

#[test]
fn noise_and_floods_from_one_guest_do_not_disturb_the_others() {
    let (mut rig, mut random) = (started(3, Conditions::GOOD), Random::keyed(2, &[]));
    for length in 0..400 {
        let noise: Vec<_> = [255]
            .into_iter()
            .chain((0..length % 40).map(|_| random.between(0, 255) as u8))
            .collect();
        rig.peers[0].receive(77, &noise);
        rig.peers[1].receive(3, &noise);
    }
    let sent = (0..400)
        .filter(|_| rig.peers[2].submit(vec![7; 900]).is_ok())
        .count();
    assert!(rig.peers[2].submit(vec![0; INPUT_BYTES + 1]).is_err());
    rig.links[1][0]
        .send(rig.now, Channel::Unreliable, &[])
        .unwrap();
    wait(&mut rig, 8);
    assert_eq!(
        (
            sent,
            rig.peers[1].tape().inputs().len(),
            rig.peers[1].status()
        ),
        (271, 271, Status::Running)
    );
    assert_eq!(rig.peers[2].submit(vec![7; INPUT_BYTES]), Ok(()));
    assert_agreed(&mut rig, 3);
}

#[test]
fn guests_run_every_tick_of_a_host_who_leaves() {
    let mut rig = started(4, Conditions::POOR);
    wait(&mut rig, 5);
    rig.peers[0]
        .submit(Order::new([], Resign).encode())
        .unwrap();
    while !rig.peers[0].game().world().players()[0].is_defeated {
        rig.peers[0].step();
    }
    rig.peers[0].leave();
    wait(&mut rig, 3);
    for peer in 1..4 {
        assert_eq!(
            (farewell(&rig, peer), state_hash(rig.peers[peer].game())),
            ("the host has left", state_hash(rig.peers[0].game()))
        );
    }
}

#[test]
fn a_guest_comes_back_at_once_over_the_same_link() {
    let mut rig = started(2, Conditions::POOR);
    wait(&mut rig, 3);
    let (battle, wish) = (
        rig.peers[0].game().clone(),
        Wish::Return(rig.peers[1].token().unwrap()),
    );
    rig.peers[1].leave();
    rig.run(Duration::from_millis(20), |_, _| {});
    rig.peers[1] = Session::join(battle.clone(), battle.content(), "Again", wish);
    wait(&mut rig, 4);
    assert_eq!(
        (rig.peers[1].player(), rig.peers[0].roster().len()),
        (Some(1), 2)
    );
    assert_agreed(&mut rig, 2);
}

#[test]
fn a_long_hello_reaches_a_host_who_listens_late() {
    let mut setup = setup(2);
    setup
        .rules
        .units
        .extend((0..100).map(|at| UnitType::new(&format!("extra{at}"))));
    let battle = Battle::new(setup).unwrap();
    let mut guest = Session::join(battle.clone(), battle.content(), "Early", Wish::Play);
    guest.update(Duration::ZERO, |_| {});
    assert_eq!(guest.take_packets()[0].1, Channel::Reliable);
    let mut rig = Rig::new(Session::host(
        battle.clone(),
        battle.content(),
        "Host",
        Hosting::new(vec![0, 1], 5),
    ));
    rig.add(guest, Conditions::GOOD).unwrap();
    wait(&mut rig, 3);
    assert_eq!(rig.peers[1].player(), Some(1));
}

#[test]
fn a_healed_guest_is_shown_each_tick_once() {
    let (mut rig, mut shown) = (started(2, Conditions::POOR), Vec::new());
    rig.peers[1]
        .game_mut()
        .world_mut()
        .act(&Action::Give(0, "gold".into(), 1))
        .unwrap();
    rig.run(seconds(10), |peer, game| {
        shown.extend((peer == 1).then_some(game.world().tick()))
    });
    assert_eq!(
        (desyncs(&rig, 1).len(), shown),
        (1, (1..=rig.peers[1].tick()).collect())
    );
}

#[test]
fn actions_know_the_hosts_players_and_not_those_that_a_guest_had_set_up() {
    let mut rig = started(1, Conditions::PERFECT);
    let mut many = rig.peers[0].game().world().setup().clone();
    many.players.push(PlayerSetup::new("settlers", 1));
    let battle = Battle::new(many).unwrap();
    rig.add(
        Session::join(battle.clone(), battle.content(), "", Wish::Watch),
        Conditions::PERFECT,
    )
    .unwrap();
    wait(&mut rig, 1);
    let world = rig.peers[1].game_mut().world_mut();
    assert!(world.players().len() == 1 && world.act(&Action::Win(1)).is_err());
}

#[test]
fn the_replay_of_two_busy_players_is_small_and_seeks_to_the_same_states() {
    let mut rules = setup(2);
    rules.rules.factions[0].units.push(("archer".into(), 40));
    tune(&mut rules, "archer").health = 1_000_000;
    let (battle, mut random) = (Battle::new(rules).unwrap(), Random::keyed(3, &[]));
    let mut rig = Rig::new(Session::host(
        battle.clone(),
        battle.content(),
        "Host",
        Hosting::new(vec![0, 1], 5),
    ));
    join(&mut rig, Wish::Play, Conditions::PERFECT);
    rig.peers[0].start();
    let mut hashes = std::collections::BTreeMap::new();
    // Each gives 300 orders a minute.
    for _ in 0..9000 {
        rig.peers
            .iter_mut()
            .for_each(|peer| click(peer, &mut random));
        rig.run(Duration::from_millis(200), |_, game| {
            hashes.extend(
                game.world()
                    .tick()
                    .is_multiple_of(3333)
                    .then(|| (game.world().tick(), state_hash(game))),
            )
        });
    }
    let bytes = Replay::of(&rig.peers[0]).save();
    println!(
        "{} bytes for {} orders",
        bytes.len(),
        rig.peers[0].tape().inputs().len()
    );
    assert!(bytes.len() < 1_000_000 && rig.peers[0].tape().inputs().len() > 17_900);
    let mut playback = Replay::load(&bytes).unwrap().play(()).unwrap();
    for tick in [9999, 3333, 13_332, 6666] {
        while !playback.seek(tick, 500) {}
        assert_eq!(state_hash(playback.game()), hashes[&tick]);
    }
    let mut skipping = Replay::load(&bytes).unwrap().play(()).unwrap();
    for tick in [13_332, 3333, 9999, 6666] {
        skipping.skip_toward(tick);
        assert!(
            skipping.seek(tick, 3200),
            "keyframes are at most 3,200 ticks apart"
        );
        assert_eq!(state_hash(skipping.game()), hashes[&tick]);
    }
    let mut changed = Replay::load(&bytes).unwrap();
    tune(&mut changed.setup, "archer").speed = Fixed::whole(5);
    let mut changed = changed.play(()).unwrap();
    changed.seek(400, 400);
    assert_eq!(
        (playback.parted_at(), changed.parted_at()),
        (None, Some(100))
    );
    changed.seek(u32::MAX, u32::MAX);
    assert_eq!(outline(changed.game()), outline(rig.peers[0].game()));
}

fn outline(game: &Battle) -> Vec<String> {
    game.world()
        .units()
        .map(|unit| format!("{unit:?}"))
        .collect()
}

#[test]
fn under_changed_rules_a_replay_is_set_right_at_each_keyframe() {
    let (mut rig, mut random) = (started(2, Conditions::PERFECT), Random::keyed(1, &[]));
    let mut recorded = std::collections::BTreeMap::new();
    while rig.peers[0].tick() < 1750 {
        click(&mut rig.peers[0], &mut random);
        rig.run(Duration::from_millis(200), |_, game| {
            recorded.insert(game.world().tick(), outline(game));
        });
    }
    let mut replay = Replay::load(&Replay::of(&rig.peers[0]).save()).unwrap();
    for unit in &mut replay.setup.rules.units {
        unit.speed = unit.speed + unit.speed;
    }
    let mut playback = replay.play(()).unwrap();
    for tick in [1200, 400, 1600, 800] {
        playback.seek(tick - 1, u32::MAX);
        assert_ne!(outline(playback.game()), recorded[&(tick - 1)]);
        playback.step();
        assert_eq!(outline(playback.game()), recorded[&tick]);
    }
    assert_eq!(playback.parted_at(), Some(100));
}

#[test]
fn the_self_check_names_state_that_a_game_forgets_to_write() {
    #[derive(Clone, Default)]
    struct Counter {
        total: u32,
        forgotten: u32,
    }
    impl Game for Counter {
        const TICKS_PER_SECOND: u32 = 10;

        fn step(&mut self, inputs: &[Input]) {
            (self.total, self.forgotten) = (self.total + self.forgotten, inputs.len() as u32);
        }

        fn write(&self, parts: &mut impl Parts) {
            parts.part("total", &self.total);
        }

        fn read(&mut self, snapshot: &Snapshot) -> Result<(), flank_core::envelope::FileError> {
            snapshot.part("total").map(|total| self.total = total)
        }
    }
    let bundles = [
        vec![],
        vec![Input {
            player: 0,
            bytes: vec![],
        }],
        vec![],
    ];
    assert_eq!(
        self_check(&mut Counter::default(), bundles),
        Err((2, "total is 1 against 0".into()))
    );
}
