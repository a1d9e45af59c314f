//! Recording, playing, seeking and taking over.

use flank::replay::*;
use proptest::prelude::*;

use super::*;
use flank_testing::samples::{self, NEWEST, VERSIONS, read};

/// A match with bots, a person, hooks and changes to the level. Returns the hash after each tick too.
pub fn record(ticks: u64, mut meddle: impl FnMut(&mut Scenario, u64)) -> (Replay, Vec<u64>) {
    let mut scene = field();
    let rules = rules("kill_confirmed", |rules| {
        (
            rules.fills_with_bots,
            rules.team_size,
            rules.has_hooks,
            rules.respawn_seconds,
        ) = (true, 2, true, 1.0)
    });
    scene.apply(Directive::Start(rules, fighter()).into());
    let (mut recorder, mut hashes) = (
        Recorder::start(&mut scene.sim, SaveLabel::new("field", Vec::new())),
        vec![scene.sim.state_hash()],
    );
    scene.join(1, Seat::Any).unwrap();
    for tick in 1..=ticks {
        let mut rng = Random::keyed(1, &[tick / 20]);
        if let Some(intent) = scene
            .player(1)
            .actor()
            .and_then(|key| scene.sim.actor_id(key))
            .and_then(|id| scene.sim.intent_mut(id))
        {
            intent
                .set_look([rng.unit() * 90.0 - 135.0 + tick as f32 * 0.01, 0.0])
                .and(intent.set_movement([0.0, -1.0]))
                .unwrap();
            if rng.unit() < 0.3 {
                intent.pull_trigger()
            } else {
                intent.release_trigger()
            }
        }
        if tick % 250 == 0 {
            scene.wall(
                [tick as f32 / 50.0 - 30.0, 0.0, -4.0],
                [tick as f32 / 50.0 - 29.0, 2.0, 4.0],
                "wood",
            );
        }
        meddle(&mut scene, tick);
        let hook = |sim: &mut Sim, call: &HookCall| {
            sim.apply(Directive::AddPoints(1, call.random().between(0, 9) as i32).into())
                .unwrap()
        };
        scene.sim.step_with(None, hook).for_each(drop);
        recorder.add(&mut scene.sim);
        hashes.push(scene.sim.state_hash());
    }
    (
        Replay::load(&recorder.finish(&mut scene.sim).save()).unwrap(),
        hashes,
    )
}

pub fn open(replay: Replay) -> (Playback, Sim) {
    let mut sim = Sim::default();
    (Playback::new(replay, &mut sim).unwrap(), sim)
}

fn play(replay: Replay) -> (Playback, Vec<u64>) {
    let (mut playback, mut sim) = open(replay);
    let mut hashes = vec![sim.state_hash()];
    while !playback.is_over() {
        playback.step(&mut sim).unwrap();
        hashes.push(sim.state_hash());
    }
    (playback, hashes)
}

#[test]
fn a_replay_has_the_recorded_hash_after_every_tick_with_none_of_the_hooks() {
    let (replay, hashes) = record(1000, |_, _| {});
    assert_eq!(
        (
            replay.ticks(),
            replay.final_hash(),
            replay.label.level.as_str()
        ),
        (1000, hashes[1000], "field")
    );
    let (playback, played) = play(replay);
    assert_eq!((played, playback.parted_at()), (hashes, None));
}

#[test]
fn a_whole_match_on_the_map_replays_to_the_same_final_hash() {
    let mut scene = docks("siege_bomb", 6, |rules| {
        (rules.rounds_to_win, rules.setup_seconds) = (2, 8.0)
    });
    let mut recorder = Recorder::start(&mut scene.sim, SaveLabel::default());
    scene.direct(Directive::Begin).unwrap();
    while scene.game().phase != Phase::Over {
        scene.sim.step().for_each(drop);
        recorder.add(&mut scene.sim);
    }
    let (mut playback, mut sim) = open(recorder.finish(&mut scene.sim));
    while !playback.is_over() {
        assert_eq!(playback.step(&mut sim), Ok(false));
    }
    assert_eq!(sim.state_hash(), scene.sim.state_hash());
}

#[test]
fn seeking_in_any_order_gives_the_state_of_playing_through() {
    let (replay, hashes) = record(1000, |_, _| {});
    let ((mut playback, mut sim), mut rng) = (open(replay), Random::keyed(2, &[]));
    for tick in [1000, 0, 300, 299, 301, 5000]
        .into_iter()
        .chain((0..20).map(|_| rng.between(0, 999) as u64))
    {
        playback.seek(&mut sim, tick).unwrap();
        let at = tick.min(1000);
        assert_eq!(
            (playback.position(), sim.state_hash(), sim.bodies().len()),
            (at, hashes[at as usize], 1 + at as usize / 250),
            "{tick}"
        );
        playback.step(&mut sim).unwrap();
        assert_eq!(sim.state_hash(), hashes[(at as usize + 1).min(1000)]);
    }
}

#[test]
fn a_load_in_the_middle_of_a_recording_is_a_cut_and_no_fault() {
    let mut save = Vec::new();
    let (replay, hashes) = record(500, |scene, tick| match tick {
        100 => save = scene.sim.save(),
        400 => scene.sim.load(&save).unwrap(),
        _ => {}
    });
    let (playback, played) = play(replay);
    assert_eq!((played.last(), playback.parted_at()), (hashes.last(), None));
}

#[test]
fn nothing_changes_a_replay_until_it_is_taken_over() {
    let (replay, hashes) = record(600, |_, _| {});
    let (mut playback, sim) = open(replay);
    let mut scene = Scenario::from(sim);
    playback.seek(&mut scene.sim, 100).unwrap();
    scene.put(1, EXIT);
    assert!(scene.sim.state_hash() == hashes[100] && scene.sim.intent_mut(scene.of(1)).is_none());
    playback.take_over(&mut scene.sim);
    let bot = scene.game().players[1].id;
    scene.direct(Directive::HandOver(bot, Some(1))).unwrap();
    scene.run(6.0);
    assert_eq!(
        [1, bot].map(|id| scene.player(id).kind),
        [PlayerKind::Bot, PlayerKind::Human]
    );
    assert_eq!(
        [1, bot].map(|id| scene.shots(scene.of(id)).count() > 0),
        [true, false]
    );
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Wind<const GUST: u8>;

impl<const GUST: u8> System for Wind<GUST> {
    const NAME: &'static str = "wind";
    const STAGE: Stage = Stage::Start;
    type Command = ();

    fn step(&mut self, context: &mut Context) {
        context
            .apply(Directive::AddPoints(1, GUST.into()).into())
            .unwrap();
    }

    fn apply(&mut self, (): ()) -> Result<(), Invalid> {
        Ok(())
    }
}

#[test]
fn a_replay_whose_own_system_has_changed_says_where_it_parts_and_ends_as_recorded() {
    let mut scene = started("team_deathmatch", 2, |_| {});
    scene.sim.add_system(Wind::<1>).unwrap();
    let mut recorder = Recorder::start(&mut scene.sim, SaveLabel::default());
    for _ in 0..700 {
        scene.step(1);
        recorder.add(&mut scene.sim);
    }
    let (replay, [mut same, mut changed]) = (
        recorder.finish(&mut scene.sim),
        [Sim::default(), Sim::default()],
    );
    assert_eq!(
        Playback::new(replay.clone(), &mut same).err(),
        Some(FileError::UnknownSystem("wind".into()))
    );
    same.add_system(Wind::<1>)
        .and(changed.add_system(Wind::<2>))
        .unwrap();
    for (mut sim, parted) in [(same, None), (changed, Some(300))] {
        let mut playback = Playback::new(replay.clone(), &mut sim).unwrap();
        (0..700).for_each(|_| _ = playback.step(&mut sim).unwrap());
        assert_eq!(
            (playback.parted_at(), sim.state_hash()),
            (parted, scene.sim.state_hash())
        );
        playback.seek(&mut sim, 100).unwrap();
        assert_eq!(playback.is_on_track(), parted.is_some());
    }
}

#[test]
#[ignore = "writes into the repository"]
fn rewrite_the_samples() {
    let bytes = record(400, |_, _| {}).0.save();
    samples::add("match.replay", &bytes);
    assert!(read(NEWEST, "match.replay") == bytes);
}

/// After a release, a change that makes this part needs a new `SIMULATION_VERSION`.
#[test]
fn the_samples_open_and_play_to_their_end() {
    for version in VERSIONS {
        let replay = Replay::load(&read(version, "match.replay")).unwrap();
        let (last, (playback, hashes)) = (replay.final_hash(), play(replay));
        assert_eq!(hashes.len(), 401);
        if playback.has_same_rules() {
            assert_eq!((playback.parted_at(), hashes[400]), (None, last));
        }
    }
    assert_eq!(
        Playlist::read(&read(1, "docks.level"))
            .unwrap()
            .rulesets
            .len(),
        12
    );
}

#[test]
fn a_replay_of_the_first_release_moves_between_its_keyframes_and_is_set_right_at_each() {
    let (mut playback, sim) = open(Replay::load(&read(1, "match.replay")).unwrap());
    let mut scene = Scenario::from(sim);
    playback.seek(&mut scene.sim, 100).unwrap();
    let early = scene[scene.of(1)].position();
    playback.seek(&mut scene.sim, 299).unwrap();
    let (late, walls) = (scene[scene.of(1)].position(), scene.sim.bodies().len());
    assert!(early.distance(late) > 3.0, "{early} {late}");
    assert_eq!(
        (walls, playback.has_same_rules(), playback.parted_at()),
        (2, false, None)
    );

    // Today's bots fight otherwise, so the keyframe differs from where play has led.
    assert_eq!(playback.step(&mut scene.sim), Ok(true));
    assert_near!(
        scene[scene.of(1)].position(),
        Vec3::new(-23.415, 0.0, 0.832),
        0.001
    );
    assert_eq!(playback.parted_at(), Some(300));
}

proptest! {
    #![proptest_config(flank_testing::support::seeded(300))]

    #[test]
    fn a_damaged_match_with_a_sound_checksum_is_refused_or_harmless(bytes in flank_testing::samples::damaged({
        let mut scene = started("siege_hostage", 2, |rules| (rules.fills_with_bots, rules.team_size, rules.setup_gadget) = (true, 2, None));
        scene.run(1.0);
        scene.sim.save()
    })) {
        let mut scene = field();
        if scene.sim.load(&bytes).is_ok() {
            scene.step(8);
            prop_assert_eq!(scene.sim.clone().load(&scene.sim.save()), Ok(()));
        }
    }
}

/// Half a minute in a rough level, in which a crate may be moved in each tick. Returns where it was after each.
fn record_crate(moves: bool, limit: usize) -> (Recorder, Scenario, Key, Vec<Pose>) {
    let mut scene = Scenario::new();
    for body in flank::kit::RoughLevel::new(1).level(4) {
        scene.body(body);
    }
    let key = scene.wall([0.0, 30.0, 0.0], [1.0, 31.0, 1.0], "wood");
    let mut recorder = Recorder::start(&mut scene.sim, SaveLabel::default()).with_limit(limit);
    let (mut poses, start) = (vec![pose_of(&scene.sim, &key)], scene.sim.save());
    for tick in 1..=1800 {
        if moves {
            let pose = Pose::at([(tick / 10) as f32, 30.0, 0.0]);
            scene.apply(Command::PlaceBody(key.clone(), pose));
        }
        scene.step(1);
        recorder.add(&mut scene.sim);
        poses.push(pose_of(&scene.sim, &key));
        if moves && tick == 1000 {
            scene.sim.load(&start).unwrap();
            recorder.add(&mut scene.sim);
        }
    }
    (recorder, scene, key, poses)
}

fn pose_of(sim: &Sim, key: &Key) -> Pose {
    sim.bodies().find(|body| body.0 == key).unwrap().2
}

#[test]
fn a_body_that_moves_and_a_load_add_no_copy_of_the_level_and_seeking_finds_it_where_it_was() {
    let (recorder, mut scene, ..) = record_crate(false, usize::MAX);
    let still = recorder.finish(&mut scene.sim).save().len();
    let (recorder, mut scene, key, poses) = record_crate(true, usize::MAX);
    let replay = recorder.finish(&mut scene.sim);
    let size = replay.save().len();
    assert!(size < still * 2, "{size} bytes against {still}");
    let (mut playback, mut sim) = open(replay);
    for position in [1700, 0, 900, 310, 1200, 1800, 5] {
        playback.seek(&mut sim, position).unwrap();
        assert_eq!(pose_of(&sim, &key), poses[position as usize], "{position}");
    }
}

#[test]
fn a_recording_says_when_it_has_reached_its_limit_and_plays_as_far_as_it_got() {
    let (recorder, mut scene, ..) = record_crate(true, 1);
    assert!(recorder.is_full());
    let (playback, hashes) = play(recorder.finish(&mut scene.sim));
    assert_eq!((hashes.len(), playback.parted_at()), (301, None));
}
