//! Whole matches.

#[macro_use]
extern crate flank_testing;

mod balance;
mod bots;
mod flow;
mod loadouts;
mod objectives;
mod online;
mod replays;
mod riding;
mod siege;
mod telemetry;
mod traces;
mod tracks;

use flank::kit::{Scenario, tuned};
use flank::modes::*;
use flank::prelude::*;
use flank::{Fixture, *};
use flank_testing::modes::*;

const A: Vec3 = Vec3::new(-20.0, 0.0, 20.0);
const B: Vec3 = Vec3::new(0.0, 0.0, 20.0);
const EXIT: Vec3 = Vec3::new(-20.0, 0.0, 35.0);

/// A floor with a spawn point for each side, and two sites of each kind.
fn field() -> Scenario {
    let mut scene = Scenario::new();
    for (x, side) in [(-40.0, Side::Attack), (40.0, Side::Defence)] {
        let point = tuned(|point: &mut SpawnPoint| {
            (point.pose, point.side) = (Pose::at([x, 0.0, 0.0]), side)
        });
        scene.apply(Command::SetFixture(
            format!("{side:?}").into(),
            Some(Fixture::Spawn(point)),
        ));
    }
    let kinds = [
        GoalKind::Point,
        GoalKind::Hill,
        GoalKind::Bomb,
        GoalKind::Hostage,
        GoalKind::Area,
        GoalKind::Terminal,
    ];
    for (kind, label, position) in kinds
        .into_iter()
        .flat_map(|kind| [(kind, "A", A), (kind, "B", B)])
        .chain([(GoalKind::Exit, "A", EXIT)])
    {
        let site = tuned(|site: &mut Site| {
            (site.kind, site.label, site.position) = (kind, label.into(), position)
        });
        scene.apply(Command::SetFixture(
            format!("{kind:?}{label}").into(),
            Some(Fixture::new(site)),
        ));
    }
    scene
}

/// A round that has just begun. The people have the ids from 1, and join the teams in turn.
fn started(name: &str, people: i64, change: impl FnOnce(&mut Ruleset)) -> Scenario {
    let mut scene = field();
    scene.apply(Directive::Start(rules(name, change), fighter()).into());
    (1..=people).for_each(|id| scene.join(id, Seat::Any).unwrap());
    scene.step(1);
    scene
}

trait Refereed {
    fn game(&self) -> &MatchState;
    fn player(&self, id: PlayerId) -> &Player;
    fn of(&self, id: PlayerId) -> ActorId;
    fn direct(&mut self, directive: Directive) -> Result<(), CommandError>;
    fn join(&mut self, id: PlayerId, seat: Seat) -> Result<(), CommandError>;
    fn put(&mut self, id: PlayerId, at: Vec3);
    /// Puts a player somewhere, and has them hold the control for work or let it go.
    fn work(&mut self, id: PlayerId, at: Vec3, holds: bool);
    /// It is counted in the next tick.
    fn kill(&mut self, killer: PlayerId, victim: PlayerId);
    fn scores(&self) -> Vec<i32>;
    fn outcome(&self) -> Option<(Option<i32>, &str)>;
    /// The `what` of each piece of news of a kind.
    fn words(&self, kind: MatchEventKind) -> Vec<&str>;
}

impl Refereed for Scenario {
    fn game(&self) -> &MatchState {
        self.sim.contest().unwrap()
    }

    fn player(&self, id: PlayerId) -> &Player {
        self.game().player(id).unwrap()
    }

    fn of(&self, id: PlayerId) -> ActorId {
        self.sim.actor_id(self.player(id).actor().unwrap()).unwrap()
    }

    fn direct(&mut self, directive: Directive) -> Result<(), CommandError> {
        self.sim.apply(directive.into())
    }

    fn join(&mut self, id: PlayerId, seat: Seat) -> Result<(), CommandError> {
        self.direct(Directive::Join(id, format!("Player {id}"), None, seat))
    }

    fn put(&mut self, id: PlayerId, at: Vec3) {
        self.change(self.of(id), Change::Teleport(at));
    }

    fn work(&mut self, id: PlayerId, at: Vec3, holds: bool) {
        self.put(id, at);
        self.intent(self.of(id)).interacts = holds;
    }

    fn kill(&mut self, killer: PlayerId, victim: PlayerId) {
        let mut damage = Damage::new(1e6);
        damage.source = self.player(killer).actor().cloned();
        self.change(self.of(victim), Change::Damage(damage));
    }

    fn scores(&self) -> Vec<i32> {
        self.game().teams.iter().map(|team| team.score).collect()
    }

    fn outcome(&self) -> Option<(Option<i32>, &str)> {
        self.game()
            .outcome
            .as_ref()
            .map(|outcome| (outcome.winner, outcome.reason.as_str()))
    }

    fn words(&self, kind: MatchEventKind) -> Vec<&str> {
        let news = self.events.iter().filter_map(Event::get::<MatchEvent>);
        news.filter(|news| news.kind == kind)
            .map(|news| news.what.as_ref().map_or("", Name::as_str))
            .collect()
    }
}
