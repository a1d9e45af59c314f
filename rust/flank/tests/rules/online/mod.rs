//! Play over the simulated link.

use flank_testing::bot;
mod bumps;
mod cases;
mod fight;
mod guards;
mod hiding;
mod joining;
mod movers;
mod relevance;
mod state;

use flank::kit::{Match, Scenario, checked, tuned};
use flank::net::{Conditions, ServerOptions};
use flank::*;

/// A link with a fixed round trip, which loses nothing.
fn steady(round_trip: f32) -> Conditions {
    tuned(|link: &mut Conditions| link.round_trip = round_trip)
}

/// A soldier whose shots go where they are aimed.
fn marksman(team: i32) -> ActorDefinition {
    let rifle = tuned(|rifle: &mut WeaponDefinition| {
        (
            rifle.spread.min_spread_degrees,
            rifle.spread.max_spread_degrees,
        ) = (0.0, 0.0);
    });
    let mut soldier = ActorDefinition::soldier();
    (soldier.team, soldier.weapons[0].1) = (team, checked(rifle));
    soldier
}

/// Two players who have settled in: the first at the origin, and the second 10 m in front.
fn duel(scene: Scenario, link: Conditions) -> (Match, [ActorId; 2]) {
    let mut game = Match::new(scene);
    let ids = [0, 1].map(|team| game.join(link, marksman(team), [0.0, 0.0, -10.0 * team as f32]));
    game.run(2.0);
    (game, ids)
}

fn configure(game: &mut Match, change: impl FnOnce(&mut ServerOptions)) {
    game.server.set_options(checked(tuned(change)));
}

/// A player taps the trigger at a point.
fn shoot(game: &mut Match, place: usize, point: Vec3) {
    let player = &mut game.players[place];
    let eye = player.actor().figure_before(player.view_delay).eye();
    player.intent().look_along(point - eye).unwrap();
    player.intent().pull_trigger_as_seen();
    player.intent().release_trigger();
}

/// All the state of an actor.
fn state_of(actor: &Actor) -> Vec<u8> {
    postcard::to_stdvec(actor).unwrap()
}

fn count(events: &[Event], test: impl Fn(&Event) -> bool) -> usize {
    events.iter().filter(|event| test(event)).count()
}

fn wounds(events: &[Event], verdict: Verdict) -> usize {
    count(
        events,
        |event| matches!(event, Event::Hit(hit) if hit.verdict == verdict && matches!(hit.struck, Struck::Actor(..))),
    )
}
