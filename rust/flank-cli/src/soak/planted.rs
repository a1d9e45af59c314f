//! Each invariant has a fault that trips it, in a match that passes without the fault.

use std::sync::atomic::{AtomicU64, Ordering};

use flank::kit::Scenario;
use flank::net::Channel;
use flank::prelude::*;
use flank::rts::{Action, Battle, Cell, Map};
use flank::stealth::StealthEvent;
use flank::{Change, Command, Context, Damage, Event, Invalid, Stage, System, Vec3};

use super::battle::War;
use super::session::Session;
use super::*;

fn trial(genre: Genre) -> Trial {
    Trial {
        genre,
        seed: 1,
        seconds: 40,
    }
}

/// Plants a fault once, in the second second.
fn tripped(fault: impl Fn(&mut Session)) -> Invariant {
    let plant = |session: &mut Session, tick| {
        if tick == 100 {
            fault(session)
        }
    };
    guarded(|| session::play(trial(Genre::Tactics), plant))
        .unwrap_err()
        .invariant
}

fn tripped_in_war(fault: impl Fn(&mut War)) -> Invariant {
    let mut fault = Some(fault);
    let plant = |war: &mut War, tick| fault.take_if(|_| tick > 100).map_or((), |fault| fault(war));
    battle::play(trial(Genre::Rts), plant)
        .unwrap_err()
        .invariant
}

/// Changes somebody behind the back of the events.
fn tamper(session: &mut Session, change: impl FnOnce(&flank::Actor) -> Change) {
    let sim = &mut session.game.scene.sim;
    let (_, key, actor) = sim
        .actors()
        .find(|(.., actor)| actor.is_alive() && actor.weapon().is_some())
        .unwrap();
    sim.apply(Command::Actor(key.clone(), change(actor)))
        .unwrap();
}

#[test]
fn with_no_fault_every_genre_passes() {
    for genre in Genre::value_variants() {
        trial(*genre).play().unwrap();
    }
}

#[test]
fn a_panic_is_a_failure() {
    assert_eq!(tripped(|_| panic!("planted")), Invariant::NoPanic);
}

#[test]
fn a_walker_who_stands_in_silence_is_noticed() {
    let mut held = None;
    let plant = |session: &mut Session, _| {
        let Scenario { sim, events, .. } = &mut session.game.scene;
        let guard = sim.actors().find(|(.., actor)| actor.guard().is_some());
        let (key, place) = held.get_or_insert_with(|| {
            guard
                .map(|(_, key, actor)| (key.clone(), actor.position()))
                .unwrap()
        });
        let send = flank::stealth::Directive::Send(key.clone(), Some(-*place), false);
        _ = sim.apply(Command::Actor(key.clone(), Change::Respawn(*place)));
        _ = sim.apply(Command::from(send));
        events.retain(|event| event.get::<StealthEvent>().is_none());
        events.extend(sim.drain_events());
    };
    let failure = session::play(trial(Genre::Stealth), plant).unwrap_err();
    assert_eq!(failure.invariant, Invariant::Walkers, "{failure}");
}

#[test]
fn wrong_places_are_noticed() {
    for (place, invariant) in [
        ([0.0, -5.0, 0.0], Invariant::InBounds),
        ([-4.1, 0.0, 0.0], Invariant::OutOfWalls),
        ([0.0, 20.0, 0.0], Invariant::NoLeaps),
    ] {
        assert_eq!(
            tripped(|session| tamper(session, |_| Change::Teleport(place.into()))),
            invariant
        );
    }
}

#[test]
fn health_and_rounds_that_vanish_are_noticed() {
    assert_eq!(
        tripped(|session| tamper(session, |_| Change::SetAttribute("health".into(), 1.0))),
        Invariant::Health
    );
    assert_eq!(
        tripped(|session| tamper(session, |actor| Change::SetAmmo(
            actor.weapon().unwrap().name().clone(),
            0
        ))),
        Invariant::Rounds
    );
}

#[test]
fn a_shot_of_the_dead_is_noticed() {
    let mut range = Scenario::new();
    let shooter = range.shooter(Vec3::ZERO);
    range.intent(shooter).pull_trigger();
    range.run(1.0);
    let mut shot = range.shots(shooter).next().unwrap().clone();
    let verdict = session::play(trial(Genre::Tactics), |session, tick| {
        let scene = &mut session.game.scene;
        shot.shooter = scene
            .sim
            .actors()
            .find(|(.., actor)| actor.guard().is_some())
            .unwrap()
            .0;
        match tick {
            1 => scene.change(shot.shooter, Change::Damage(Damage::new(1e6))),
            2 => scene.events.push(Event::Fired(shot.clone())),
            _ => {}
        }
    });
    assert_eq!(verdict.unwrap_err().invariant, Invariant::DeadAreStill);
}

/// It depends on something that is no part of the state.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
struct Leak(u64);

impl System for Leak {
    const NAME: &'static str = "leak";
    const STAGE: Stage = Stage::AfterShots;
    type Command = ();

    fn step(&mut self, _: &mut Context) {
        static OUTSIDE: AtomicU64 = AtomicU64::new(0);
        self.0 = OUTSIDE.fetch_add(1, Ordering::Relaxed);
    }

    fn apply(&mut self, (): ()) -> Result<(), Invalid> {
        Ok(())
    }
}

#[test]
fn state_that_is_not_saved_spoils_saves_and_else_the_replay() {
    for (seconds, invariant) in [(120, Invariant::Saves), (0, Invariant::Replays)] {
        let verdict = session::play(
            Trial {
                seconds,
                ..trial(Genre::Tactics)
            },
            |session, tick| {
                if tick == 1 {
                    session.game.scene.sim.add_system(Leak::default()).unwrap();
                    session.level.add_system(Leak::default()).unwrap();
                }
                for player in &mut session.game.players {
                    _ = player.scene.sim.add_system(Leak::default());
                }
            },
        );
        assert_eq!(verdict.unwrap_err().invariant, invariant);
    }
}

#[test]
fn a_client_that_is_dropped_for_rubbish_is_noticed() {
    let spoil = |session: &mut Session| {
        let now = session.game.now();
        let player = &mut session.game.players[0];
        (0..5000).for_each(|_| player.up.send(now, Channel::Reliable, &[0xff; 9]).unwrap());
        player.is_frozen = true;
    };
    assert_eq!(tripped(spoil), Invariant::Connections);
}

#[test]
fn an_actor_that_only_a_client_has_is_noticed() {
    let verdict = session::play(
        Trial {
            seconds: 0,
            ..trial(Genre::Tactics)
        },
        |session, tick| {
            if tick == 60 {
                session.game.players[0].scene.shooter(Vec3::ZERO);
            }
        },
    );
    assert_eq!(verdict.unwrap_err().invariant, Invariant::Agreement);
}

fn give(war: &mut War, peer: usize, amount: i32) {
    let gift = Action::Give(0, "gold".into(), amount);
    war.rig.peers[peer]
        .game_mut()
        .world_mut()
        .act(&gift)
        .unwrap();
}

#[test]
fn faults_in_a_battle_are_noticed() {
    assert_eq!(tripped_in_war(|war| give(war, 1, 1)), Invariant::Agreement);
    assert_eq!(
        tripped_in_war(|war| give(war, 0, 100_000)),
        Invariant::Stock
    );
    assert_eq!(
        tripped_in_war(|war| war.rig.links[0][0].black_out(war.rig.now * 100)),
        Invariant::Connections
    );
    let flood = |war: &mut War| {
        let mut setup = war.first.world().setup().clone();
        let Cell(x, y) = setup.map.starts[0];
        (setup.map.starts[0], setup.map.placements) = (Cell(30, 48), Vec::new());
        setup
            .map
            .fill(Cell(x - 3, y - 3), Cell(x + 3, y + 3), Map::CLIFF);
        war.first = Battle::new(setup).unwrap();
    };
    assert_eq!(tripped_in_war(flood), Invariant::OutOfWalls);
}
