//! Each function feeds one decoder, and then plays on with whatever it has let in.

pub mod rts;
#[path = "../../flank-testing/src/tracks.rs"]
mod tracks;

use flank::kit::{Match, Scenario, checked};
use flank::modes::Playlist;
use flank::net::Conditions;
use flank::{ActorDefinition, Change, EffectDefinition, EffectKind, Sim};

const LEVEL: &[u8] = include_bytes!("../../../tests/formats/v1/skirmish.level");
const SAVE: &[u8] = include_bytes!("../../../tests/formats/v1/skirmish.save");

/// Of the newest version, with heights, meshes and walkers under way.
const ROUGH: [&[u8]; 2] = [
    include_bytes!("../../../tests/formats/v2/rough.level"),
    include_bytes!("../../../tests/formats/v2/rough.save"),
];

thread_local! {
    /// A fight with movers, cover, effects and weapons under way.
    static SKIRMISH: Sim = {
        let mut sim = Sim::from_level(LEVEL).expect("the sample level opens");
        sim.load(SAVE).expect("the sample save opens");
        sim
    };
}

fn joining(scene: Scenario) -> Match {
    let mut game = Match::new(scene);
    game.join(
        Conditions::PERFECT,
        ActorDefinition::soldier(),
        [0.0, 0.0, -4.0],
    );
    game
}

/// Peer 2 plays, in session 1.
fn joined() -> Match {
    let mut game = joining(Scenario::new());
    game.scene.shooter([0.0, 0.0, -8.0]);
    game.step(4);
    game
}

fn play_on(mut game: Match) {
    game.step(6);
    for sim in [&game.scene.sim, &game.players[0].scene.sim] {
        assert!(
            sim.actors()
                .all(|(.., actor)| actor.figure().eye().is_finite())
        );
    }
}

fn to_server(peer: u32, bytes: &[u8]) {
    let mut game = joined();
    game.server.receive(peer, game.now(), bytes);
    play_on(game);
}

fn to_client(bytes: &[u8]) {
    let mut game = joined();
    let now = game.now();
    game.players[0].client.receive(now, bytes);
    play_on(game);
}

/// What a stranger says first.
pub fn hello(data: &[u8]) {
    to_server(9, &[&[0xf8], data].concat());
}

/// A client's datagram.
pub fn input(data: &[u8]) {
    to_server(2, &[&[0xfe, 1], data].concat());
}

/// A server's datagram.
pub fn snapshot(data: &[u8]) {
    to_client(&[&[0xfd, 1], data].concat());
}

/// A message of facts, or by its first byte a farewell or a welcome.
pub fn facts(data: &[u8]) {
    if let Some((kind, rest)) = data.split_first() {
        to_client(&[&[0xf9 + (kind % 8).min(2)], rest].concat());
    }
}

/// A batch of events.
pub fn events(data: &[u8]) {
    to_client(
        &postcard::to_stdvec(&(0xfc_u8, 65_540_u32, 1_u32, data)).expect("a Vec never fills up"),
    );
}

/// Changes bytes by a list of a place and a mask each. `start` is the place of the first byte.
fn patch(bytes: &mut [u8], start: usize, patches: &[u8]) {
    for [low, high, mask] in patches.as_chunks().0 {
        let place = usize::from(u16::from_le_bytes([*low, *high]) % 16_384).wrapping_sub(start);
        bytes
            .get_mut(place)
            .into_iter()
            .for_each(|byte| *byte ^= mask);
    }
}

/// Changes to all that a real server sends, which reach tuning, an owner's state and the details of others.
pub fn stream(data: &[u8]) {
    let mut game = joining(SKIRMISH.with(Sim::clone).into());
    let mut sent = 0;
    let id = game.scene.sim.actors().next().expect("there are actors").0;
    for tick in 0..12 {
        if tick == 6 {
            game.scene.change(
                id,
                Change::ApplyEffect(checked(EffectDefinition::new("glow", EffectKind::Timed))),
            );
        }
        game.step_server();
        let now = game.now();
        let player = &mut game.players[0];
        while let Some((_, mut bytes)) = player.down.receive(now) {
            patch(&mut bytes, sent, data);
            sent += bytes.len();
            player.client.receive(now, &bytes);
        }
        game.step_clients();
    }
    play_on(game);
}

/// A file with changes, under a checksum that matches.
fn altered(sample: &[u8], patches: &[u8]) -> Vec<u8> {
    let mut bytes = sample[..sample.len() - 8].to_vec();
    patch(&mut bytes, 0, patches);
    bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
    bytes
}

/// The options of a playlist, which only `flank serve` reads.
fn playlist(data: &[u8]) {
    let mut playlist = Playlist::default();
    playlist.network = Some(Default::default());
    let level = altered(&Sim::default().save_level_with(&playlist), data);
    if let Some(network) = Playlist::read(&level).ok().and_then(|read| read.network) {
        let mut game = joined();
        game.server.set_options(checked(network.server.clone()));
        play_on(game);
    }
}

/// Changes to a campaign's save, which is also what a host sends its guests.
fn campaign(data: &[u8]) {
    use flank::missions::{Campaign, Directive, Progress};
    let sample = include_bytes!("../../../tests/formats/v2/story.flankcampaign");
    if let Ok((mut progress, _)) = Progress::load(&altered(sample, data)) {
        let (campaign, mut scene) = (Campaign::default(), Scenario::new());
        let id = scene.shooter([0.0; 3]);
        let briefing = progress.briefing(&campaign, &scene.key(id));
        let _ = scene.sim.apply(Directive::Brief(Box::new(briefing)).into());
        scene.step(3);
        progress.finish(&campaign, &scene.sim, &scene.key(id));
        let _ = progress.suggested_difficulty(&campaign);
    }
}

/// Changes to a save and a level: of the first version, or after an odd byte of the newest.
pub fn files(data: &[u8]) {
    playlist(data);
    campaign(data);
    let is_odd = data.first().is_some_and(|first| first % 2 == 1);
    let samples = if is_odd { ROUGH } else { [LEVEL, SAVE] };
    let [level, save] = samples.map(|sample| altered(sample, data));
    let mut sim = Sim::from_level(&level).unwrap_or_else(|_| SKIRMISH.with(Sim::clone));
    if sim.load(&save).is_ok() {
        (0..3).for_each(|_| drop(sim.step()));
    }
}

/// Changes to the first track of a match's replay, which is then played and made a ghost.
pub fn track(data: &[u8]) {
    let sample = include_bytes!("../../../tests/formats/v2/match.replay");
    let sample = flank::replay::Replay::load(sample).expect("the sample opens");
    let mut patches = Some(data);
    let replay = tracks::edit_tracks(&sample, |track| {
        patch(track, 0, patches.take().unwrap_or_default())
    });
    let mut sim = Sim::default();
    if let Ok(mut playback) = flank::replay::Playback::new(replay.clone(), &mut sim) {
        let _ = playback.seek(&mut sim, 290);
        for (_, key, _) in sim.actors().take(1) {
            let _ = replay.ghost(key).map(|ghost| ghost.pose_at(1.0));
        }
    }
}
