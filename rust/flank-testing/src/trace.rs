//! Golden traces: what happens in a run, in words that do not depend on how the state is laid out.
//!
//! A trace has every event, and the position and health of each actor by its key. A refactoring must
//! leave the files in `tests/traces` as they are. After a change to a rule, run the tests with
//! `FLANK_REWRITE_TRACES=1`. To see what differs, run both versions with `FLANK_TRACE_FOLDER` set to a
//! folder, which gets the whole text of each trace.

use std::fmt::Write;
use std::path::Path;

use flank::kit::{Match, Scenario};
use flank::net::Conditions;
use flank::*;
use serde_json::Value as Json;

use crate::random_controls::{fidget, random_bits};

/// A link that loses nothing, so that the size of a packet has no say in what arrives when.
pub fn steady_link() -> Conditions {
    let mut conditions = Conditions::PERFECT;
    conditions.round_trip = 0.1;
    conditions
}

/// Works the controls at random, and now and then presses one for the hands.
pub fn act_at_random(intent: &mut Intent, seed: u64, tick: u64, seat: usize) {
    use Act::*;
    let random_bits = random_bits(seed, tick, seat);
    let index = (random_bits >> 24) as u8;
    let gadget = index % gear::Gadget::PRESETS.len() as u8;
    let acts = [
        Takedown(index % 3),
        Gadget(gadget),
        Gadget(index % 2),
        Cook(gadget),
        Drag,
        Drop,
        Hide,
        TakeDisguise,
        Mark,
        Execute,
        Holster,
        Draw,
        UseDoor,
        Watch,
        Kick,
        PickUp,
        DropWeapon,
        Revive,
        Suppress,
        Cuff,
        Secure,
        Cancel,
        Strike,
        Use,
        DropItem(index % 2),
    ];
    match acts.get((random_bits >> 32) as usize % 200) {
        Some(act) => intent.act(*act),
        None => fidget(intent, random_bits),
    }
}

/// Puts each actor's key in place of its id.
fn name_actors(value: &mut Json, sim: &Sim) {
    if value.get("idx").is_some() {
        let id: ActorId = serde_json::from_value(value.take()).unwrap();
        *value = sim.actor_key(id).map(Key::as_str).into();
    }
    match value {
        Json::Array(items) => items.iter_mut().for_each(|item| name_actors(item, sim)),
        Json::Object(fields) => fields.values_mut().for_each(|item| name_actors(item, sim)),
        _ => {}
    }
}

fn describe(event: &Event, sim: &Sim) -> Json {
    // One of a plug-in's is stored as its name and its fields.
    let mut value = match event.custom() {
        Some(custom) => serde_json::to_value(custom).unwrap()[1].take(),
        None => serde_json::to_value(event).unwrap(),
    };
    name_actors(&mut value, sim);
    value.sort_all_objects();
    value
}

/// The text of a run, in parts of 60 ticks.
#[derive(Default)]
pub struct Trace {
    parts: Vec<String>,
    ticks: u64,
}

impl Trace {
    fn note(&mut self, side: &str, scene: &mut Scenario) {
        let (tick, sim) = (self.ticks, &scene.sim);
        self.parts.resize(tick as usize / 60 + 1, String::new());
        let text = self.parts.last_mut().unwrap();
        for event in scene.events.drain(..) {
            writeln!(text, "{tick} {side} {}", describe(&event, sim)).unwrap();
        }
        for (_, key, actor) in sim.actors().filter(|_| tick.is_multiple_of(6)) {
            let position = actor.position();
            let health = actor.health();
            writeln!(text, "{tick} {side} {key} {position} {health}").unwrap();
        }
    }

    /// Adds a tick that has run, and takes its events.
    pub fn add(&mut self, scene: &mut Scenario) {
        self.note("server", scene);
        self.ticks += 1;
    }

    /// Runs ticks, with `play` before each.
    pub fn run(&mut self, scene: &mut Scenario, ticks: u32, play: impl Fn(&mut Scenario, u64)) {
        for _ in 0..ticks {
            play(scene, self.ticks);
            scene.step(1);
            self.add(scene);
        }
    }

    /// Runs a match whose players act at random, and traces each client too.
    pub fn run_online(&mut self, game: &mut Match, ticks: u32, seed: u64) {
        for _ in 0..ticks {
            for (seat, player) in game.players.iter_mut().enumerate() {
                if player.client.own_actors().next().is_some() {
                    act_at_random(player.intent(), seed, self.ticks, seat);
                }
            }
            game.step(1);
            for (seat, player) in game.players.iter_mut().enumerate() {
                self.note(&format!("client{seat}"), &mut player.scene);
            }
            self.add(&mut game.scene);
        }
    }

    /// Compares the number of lines and the hash of each part with the stored ones.
    #[track_caller]
    pub fn assert_golden(&self, name: &str) {
        let summary = |(at, text): (usize, &String)| {
            let hash = xxhash_rust::xxh3::xxh3_64(text.as_bytes());
            let lines = text.lines().count();
            format!("from tick {}: {lines} lines, {hash:016x}\n", at * 60)
        };
        let found: String = self.parts.iter().enumerate().map(summary).collect();
        let file = format!("{name}.txt");
        if let Some(folder) = std::env::var_os("FLANK_TRACE_FOLDER") {
            std::fs::write(Path::new(&folder).join(&file), self.parts.concat()).unwrap();
        }
        let path = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../../tests/traces")
            .join(file);
        if std::env::var_os("FLANK_REWRITE_TRACES").is_some() {
            write_file(&path, found.as_bytes()).unwrap();
        }
        let golden = std::fs::read_to_string(path).unwrap();
        for (found, golden) in found.lines().zip(golden.lines()) {
            assert_eq!(found, golden, "the trace {name} has changed");
        }
        assert_eq!(found.len(), golden.len(), "the trace {name} has changed");
    }
}

/// A sample of the first release, which never changes.
pub fn first_sample(name: &str) -> Scenario {
    let read = |extension| crate::samples::read(1, &format!("{name}.{extension}"));
    let mut scene = Scenario::from(Sim::from_level(&read("level")).unwrap());
    scene.sim.load(&read("save")).unwrap();
    scene
}

/// Plays with random controls for the actors that `is_player` picks.
pub fn trace_offline(name: &str, mut scene: Scenario, is_player: fn(&Actor) -> bool) {
    let players = scene.sim.actors().filter(|(.., actor)| is_player(actor));
    let ids: Vec<_> = players.map(|(id, ..)| id).collect();
    let mut trace = Trace::default();
    trace.run(&mut scene, 1800, |scene, tick| {
        for (seat, id) in ids.iter().enumerate() {
            act_at_random(scene.intent(*id), 11, tick, seat);
        }
    });
    trace.assert_golden(name);
}

/// The same, with the first two of those actors given to clients.
pub fn trace_online(name: &str, scene: Scenario, is_player: fn(&Actor) -> bool) {
    let players = scene.sim.actors().filter(|(.., actor)| is_player(actor));
    let ids: Vec<_> = players.map(|(id, ..)| id).take(2).collect();
    let mut game = Match::new(scene);
    for id in ids {
        let place = game.connect(steady_link());
        let peer = game.players[place].peer;
        game.server.set_controller(id, Some(peer)).unwrap();
    }
    let mut trace = Trace::default();
    trace.run_online(&mut game, 1200, 12);
    trace.assert_golden(name);
}
