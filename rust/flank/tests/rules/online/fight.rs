//! Twelve players fight for ten minutes, each aiming at what their own screen shows.

use std::collections::{BTreeMap, BTreeSet};

use super::*;
use flank_testing::skirmish::random_bits;

const SECONDS: u32 = 600;

/// A shot as one side had it.
#[derive(Debug)]
struct Trace {
    line: [Vec3; 2],
    victim: Option<Key>,
    tick: u32,
    rewind: f32,
}

#[derive(Default)]
struct Ledger {
    shots: BTreeMap<(Key, u64), Trace>,
    /// Events that were played a second time.
    repeats: usize,
    fired: BTreeSet<(Key, u64)>,
    own_shots: usize,
    damage: BTreeMap<Key, f64>,
    deaths: Vec<(Key, u32)>,
}

impl Ledger {
    fn note(&mut self, scene: &mut Scenario, own: Option<ActorId>, tick: u32, rewind: f32) {
        for event in std::mem::take(&mut scene.events) {
            match event {
                Event::Fired(shot) if own.is_none_or(|own| own == shot.shooter) => {
                    let trace = Trace {
                        line: [shot.origin, shot.direction],
                        victim: None,
                        tick,
                        rewind,
                    };
                    // A shot that the server never fired leaves its number to the next.
                    self.shots
                        .insert((scene.key(shot.shooter), shot.number), trace);
                    self.own_shots += 1;
                }
                Event::Fired(shot) => {
                    self.repeats +=
                        usize::from(!self.fired.insert((scene.key(shot.shooter), shot.number)))
                }
                Event::Hit(Hit {
                    shot,
                    struck: Struck::Actor(victim, _),
                    verdict,
                    ..
                }) if own.is_none() || verdict == Verdict::Predicted => {
                    self.shots
                        .get_mut(&(scene.key(shot.shooter), shot.number))
                        .unwrap()
                        .victim = Some(scene.key(victim));
                }
                Event::Damaged(id, damage) => {
                    *self.damage.entry(scene.key(id)).or_default() += f64::from(damage.amount)
                }
                Event::Died(id, _) => self.deaths.push((scene.key(id), tick)),
                _ => {}
            }
        }
    }
}

fn start(place: usize) -> Vec3 {
    Vec3::new(
        (place / 2) as f32 * 6.0 - 15.0,
        0.0,
        if place.is_multiple_of(2) { 18.0 } else { -18.0 },
    )
}

/// Returns the share of on-screen hits that the server agreed with, and the share of shots left out.
fn fight(link: Conditions) -> (f64, f64) {
    let mut scene = Scenario::new();
    for x in [-12.0, 0.0, 12.0] {
        scene.wall([x - 1.5, 0.0, -0.5], [x + 1.5, 2.5, 0.5], "concrete");
    }
    let (mut game, mut soldier) = (Match::new(scene), ActorDefinition::soldier());
    soldier.max_health = 300.0;
    let mut join = |place: usize| {
        soldier.team = place as i32 % 2;
        game.join(link, soldier.clone(), start(place))
    };
    let ids: Vec<_> = (0..12).map(&mut join).collect();
    game.run(3.0);
    let (mut truth, mut ledgers) = (Ledger::default(), [(); 12].map(|()| Ledger::default()));
    let (mut bytes, mut peak) = (0, 0);
    let (mut rewinds, mut ticks) = ([0.0; 12], [0; 12]);
    for tick in 0..(SECONDS + 6) * 60 {
        for (place, player) in game.players.iter_mut().enumerate() {
            // A press keeps the picture of its own frame, also when that frame runs no tick.
            let now = player.scene.sim.tick();
            if std::mem::replace(&mut ticks[place], now) != now {
                // Less the tick that it is at, so that a frame which runs two ticks counts the second.
                rewinds[place] =
                    player.client.stats(&player.scene.sim).rewind - (now + 1) as f32 / 60.0;
            }
            if tick < SECONDS * 60 {
                bot::play(player, Vec3::ZERO, random_bits(1, tick.into(), place));
            } else {
                player.set_conditions(steady(link.round_trip));
                player.intent().release_trigger();
                player.intent().set_movement([0.0; 2]).unwrap();
            }
        }
        game.step(1);
        truth.note(&mut game.scene, None, tick, 0.0);
        for (place, player) in game.players.iter_mut().enumerate() {
            let own = Some(player.id());
            let rewind = rewinds[place] + player.scene.sim.tick() as f32 / 60.0;
            ledgers[place].note(&mut player.scene, own, tick, rewind);
            if truth
                .deaths
                .iter()
                .rev()
                .take(24)
                .any(|(key, at)| at + 120 == tick && *key == game.scene.key(ids[place]))
            {
                game.scene.change(ids[place], Change::Respawn(start(place)));
            }
        }
        if tick % 60 == 0 {
            let total = game.players[0].down.traffic().bytes;
            peak = peak.max(total - std::mem::replace(&mut bytes, total));
        }
    }
    assert!(
        truth.deaths.len() > 300 && peak < 38_000,
        "{} deaths, {peak} bytes",
        truth.deaths.len()
    );

    let (mut shots, mut counted, mut on_screen, mut agreed, mut phantoms) = (0, 0, 0, 0, 0);
    let mut why = [0; 4];
    for ((player, ledger), id) in game.players.iter().zip(&ledgers).zip(&ids) {
        assert_eq!(state_of(player.actor()), state_of(&game.scene[*id]));
        for (_, key, actor) in game.scene.sim.actors() {
            let (seen, real) = (player.sees(key).figure(), actor.figure());
            assert!(
                seen.feet.distance(real.feet) < 0.004
                    && (seen.yaw - real.yaw).abs() < 0.05
                    && (seen.pitch - real.pitch).abs() < 0.05
            );
            assert_eq!(player.sees(key).health(), actor.health());
            let (told, dealt) = (ledger.damage[key], truth.damage[key]);
            assert!(
                told <= dealt + 1e-6 && told > 0.99 * dealt,
                "{told} of {dealt}"
            );
        }
        assert_eq!(
            (ledger.repeats, ledger.deaths.len()),
            (0, truth.deaths.len())
        );
        // It plays the few shots that it fired while already dead on the server, and no other twice.
        let real = game.scene[*id].weapon().unwrap().shots() as usize;
        let deaths = truth
            .deaths
            .iter()
            .filter(|(key, _)| *key == game.scene.key(*id))
            .count();
        assert!(
            (real..real + 3 * deaths).contains(&ledger.own_shots),
            "{} for {real}",
            ledger.own_shots
        );
        shots += ledger.own_shots;
        why[0] += ledger.own_shots - ledger.shots.len();
        for (name, seen) in &ledger.shots {
            let was_dead = |victim: &Key| {
                truth.deaths.iter().any(|(key, at)| {
                    key == victim
                        && (seen.tick.saturating_sub(30)..seen.tick + 30).contains(at)
                        && truth.shots.get(name).is_some_and(|real| *at < real.tick)
                })
            };
            let real = truth.shots.get(name);
            let reasons = [
                real.is_none(),
                seen.victim.as_ref().is_some_and(was_dead),
                real.is_some_and(|real| real.line != seen.line),
                seen.rewind > 0.3,
            ];
            let (Some(real), None) = (
                real,
                reasons
                    .iter()
                    .position(|holds| *holds)
                    .inspect(|reason| why[*reason] += 1),
            ) else {
                continue;
            };
            counted += 1;
            on_screen += usize::from(seen.victim.is_some());
            agreed += usize::from(seen.victim.is_some() && real.victim == seen.victim);
            phantoms += usize::from(seen.victim.is_none() && real.victim.is_some());
        }
    }
    let (agreement, left_out) = (
        agreed as f64 / on_screen as f64,
        1.0 - counted as f64 / shots as f64,
    );
    let stats = game.players[0].client.stats(&game.players[0].scene.sim);
    println!(
        "{shots} shots, {:.2}% left out {why:?} (shooter dead, target dead, corrected, too old), {agreed} of {on_screen} hits agreed, {phantoms} misses hit; {} bytes a second down, {peak} at peak, {} up; {} deaths",
        left_out * 100.0,
        stats.bytes_received / u64::from(SECONDS + 9),
        stats.bytes_sent / u64::from(SECONDS + 9),
        truth.deaths.len(),
    );
    assert!(on_screen > 3000 && phantoms == 0);
    (agreement, left_out)
}

#[test]
fn on_the_good_link() {
    let (agreement, left_out) = fight(Conditions::GOOD);
    assert!(agreement >= 0.999 && left_out < 0.05);
}

#[test]
fn on_the_average_link() {
    let (agreement, left_out) = fight(Conditions::AVERAGE);
    assert!(agreement >= 0.999 && left_out < 0.05);
}

#[test]
fn on_the_poor_link() {
    assert!(fight(Conditions::POOR).0 >= 0.99);
}
