//! Who is in a match of each genre, and what a game's scripts might ask of it.

use flank::breach::{self, Plan, WaypointKind};
use flank::combat_ai::{Enemy, Spawner, WaveEntry};
use flank::gear::{self, Captive, Gadget, Occupant, Revivable, Revival};
use flank::kit::{Scenario, checked, tuned};
use flank::modes::{self, Request, Ruleset, Seat, Skill};
use flank::prelude::*;
use flank::stealth::{
    self, Appointment, CrowdDefinition, Guard, GuardDefinition, Route, Schedule, Task,
};
use flank::tactics::{self, Order, OrderKind, Verb, VerbEffect};
use flank::traversal::Traversal;
use flank::{ActorDefinition, Change, Command, Damage, Fixture, Key, Pose, Sim, Vec3};

use super::Genre;
use super::rng::Rng;
use super::yard::{self, Yard};

pub const CROWD: &str = "crowd";

pub struct Director {
    pub genre: Genre,
    pub yard: Yard,
    /// Those who take orders or follow a plan.
    squad: Vec<Key>,
}

impl Director {
    pub fn stage(genre: Genre, scene: &mut Scenario, rng: &mut Rng) -> Self {
        let yard = Yard::build(scene, rng);
        let mut director = Self {
            genre,
            yard,
            squad: Vec::new(),
        };
        if genre == Genre::Shooter {
            scene.apply(start(rng));
            return director;
        }
        director.post_guards(scene, rng);
        super::walkers::hire(scene, &director.yard, rng);
        super::mission::lay_out(scene, &director.yard, enemies(rng), rng);
        if genre == Genre::Stealth {
            director.invite_guests(scene, rng);
            return director;
        }
        for _ in 0..2 + rng.below(3) {
            let id = scene.spawn(director.player(rng), director.yard.spot(rng));
            director.squad.push(scene.key(id));
        }
        director
    }

    /// The tuning of a player's actor, where no ruleset gives it.
    pub fn player(&self, rng: &mut Rng) -> ActorDefinition {
        let mut actor = match self.genre {
            Genre::Breach => fighter(rng, ActorDefinition::soldier()),
            _ => fighter(rng, ActorDefinition::spy()),
        };
        actor.max_health = rng.pick(&[100.0, 1000.0]);
        actor
    }

    fn post_guards(&self, scene: &mut Scenario, rng: &mut Rng) {
        for number in 0..2 + rng.below(4) {
            let route = format!("route{number}");
            let stop =
                |_| tuned(|stop: &mut stealth::Waypoint| stop.position = self.yard.spot(rng));
            let waypoints = (0..3).map(stop).collect();
            yard::place(
                scene,
                &route,
                Fixture::new(tuned(|route: &mut Route| route.waypoints = waypoints)),
            );
            let mut sentry = ActorDefinition::sentry();
            sentry.set::<Guard>(Some(tuned(|guard: &mut GuardDefinition| {
                guard.holds_post = rng.one_in(4);
                guard.route = (!rng.one_in(3)).then(|| route.into());
            })));
            sentry.set::<Captive>((self.genre == Genre::Breach).then(Occupant::default));
            scene.spawn(sentry, self.yard.spot(rng));
        }
        let spawner = tuned(|spawner: &mut Spawner| {
            (spawner.pose, spawner.entries) = (Pose::at(self.yard.spot(rng)), enemies(rng));
            (spawner.waves, spawner.max_alive, spawner.hunts) = (0, 3, rng.one_in(2));
        });
        yard::place(scene, "spawner", Fixture::new(spawner));
        if self.genre == Genre::Breach {
            let hostage = tuned(|hostage: &mut ActorDefinition| {
                hostage.team = 1;
                hostage.set::<Captive>(Some(tuned(|occupant: &mut Occupant| {
                    occupant.is_hostage = true
                })));
            });
            scene.spawn(hostage, [8.5, 0.0, 2.5]);
        }
    }

    fn invite_guests(&self, scene: &mut Scenario, rng: &mut Rng) {
        let appointment = |task| {
            tuned(|entry: &mut Appointment| {
                (entry.task, entry.position) = (task, self.yard.spot(rng));
                (entry.radius, entry.seconds) = (rng.between(1.0, 6.0), rng.between(2.0, 20.0));
            })
        };
        let appointments = [Task::Walk, Task::Talk, Task::Walk].map(appointment).into();
        let day = tuned(|day: &mut Schedule| day.appointments = appointments);
        yard::place(scene, "day", Fixture::new(day));
        let crowd = tuned(|crowd: &mut CrowdDefinition| {
            (crowd.count, crowd.schedules) = (5 + rng.below(40) as u32, vec!["day".into()]);
        });
        yard::place(scene, CROWD, Fixture::new(crowd));
    }

    /// Something that a script might do now. The simulation may well refuse it.
    pub fn meddle(&self, sim: &Sim, rng: &mut Rng) -> Option<Command> {
        let at = self.yard.spot(rng);
        let (_, key, actor) = rng.any(sim.actors())?;
        let change = |change| Command::Actor(key.clone(), change);
        Some(match (rng.below(16), self.genre) {
            (0, _) => Command::SendMover(rng.pick(&["south", "north"]).into(), rng.one_in(2)),
            (1, _) => change(Change::Damage(Damage::new(rng.between(0.0, 120.0)))),
            (2, _) => change(Change::Impulse(
                (at - actor.position()).normalize_or_zero() * 8.0 + Vec3::Y * 3.0,
            )),
            (3, _) => Command::from(gear::Directive::Place(
                checked(Gadget::preset(rng.pick(Gadget::PRESETS))?),
                rng.below(2) as i32,
                Pose::at(at),
            )),
            (_, Genre::Shooter) => referee(sim, rng)?,
            (4..9, _) if !actor.is_alive() => change(Change::Respawn(at)),
            (_, Genre::Breach) => Command::from(self.command(sim, rng)),
            (9.., Genre::Tactics) => Command::from(self.order(key, at, sim, rng)),
            _ => Command::from(disturb(key.clone(), at, rng)),
        })
    }

    fn command(&self, sim: &Sim, rng: &mut Rng) -> breach::Directive {
        use WaypointKind::*;

        if let Some(code) = sim.due_code() {
            return breach::Directive::Go(code.clone());
        }
        let is_running = sim
            .mission()
            .is_some_and(|mission| mission.status == breach::Status::Running);
        if is_running && !rng.one_in(40) {
            return breach::Directive::Lead(rng.pick(&self.squad), rng.one_in(6));
        }
        let (mut plan, (red, gold)) = (Plan::default(), self.squad.split_at(self.squad.len() / 2));
        for (squad, members, side) in [(&mut plan.red, red, 1.0), (&mut plan.gold, gold, -1.0)] {
            squad.members = members.to_vec();
            squad.waypoints = [
                (Move, self.yard.spot(rng)),
                (Stack, Vec3::new(1.3, 0.0, 4.7 * side)),
                (rng.pick(&[GoCode, WaitSeconds, WaitSound]), Vec3::ZERO),
                (Breach, Vec3::Z * side),
                (Stack, Vec3::new(3.2, 0.0, side)),
                (Breach, Vec3::new(6.5, 0.0, side)),
            ]
            .map(|(kind, at)| breach::Waypoint::new(kind, at))
            .into();
        }
        match rng.below(4) {
            0 => breach::Directive::Abort,
            1 => breach::Directive::Revise(plan),
            _ => breach::Directive::Start(plan),
        }
    }

    fn order(&self, target: &Key, at: Vec3, sim: &Sim, rng: &mut Rng) -> tactics::Directive {
        use {OrderKind::*, tactics::Directive};

        let member = rng.pick(&self.squad);
        let kind = rng.pick(&[Move, Attack, Takedown, Item, Distraction, Distraction]);
        let order = Order::new(member.clone(), kind).at(at);
        let order = match kind {
            Move => order,
            Item => order.verb("drag").on(target.clone()),
            Distraction => order
                .verb(Verb::of(rng.pick(&VerbEffect::BUILT_IN)).name)
                .on(target.clone()),
            _ => order.on(target.clone()),
        };
        match rng.below(12) {
            0 => Directive::Join(member, 0),
            1 => Directive::Focus(member),
            2 => Directive::SetPlanning(!sim.party().is_planning),
            3 | 4 => Directive::Trigger,
            5..8 => Directive::Plan(order),
            _ => Directive::Queue(order),
        }
    }
}

fn fighter(rng: &mut Rng, plain: ActorDefinition) -> ActorDefinition {
    let mut gadgets: Vec<_> = (0..4).map(|_| rng.pick(Gadget::PRESETS)).collect();
    gadgets.sort_unstable();
    gadgets.dedup();
    let mut actor = plain.clone().with_gadgets(&gadgets).unwrap_or(plain);
    actor
        .weapons
        .insert(rng.below(2), ("other".into(), yard::weapon(rng)));
    actor.set::<Revivable>(rng.one_in(2).then(Revival::default));
    actor.set::<Traversal>((!rng.one_in(3)).then(Default::default));
    actor
}

/// Up to three kinds of enemy.
fn enemies(rng: &mut Rng) -> Vec<WaveEntry> {
    let count = rng.below(4);
    let entry = |_| {
        tuned(|entry: &mut WaveEntry| {
            (entry.enemy, entry.count) = (checked(rng.pick(&Enemy::ALL).definition()), 1)
        })
    };
    (0..count).map(entry).collect()
}

fn start(rng: &mut Rng) -> Command {
    let mut rules = Ruleset::preset(rng.pick(Ruleset::PRESETS)).unwrap_or_default();
    (rules.team_size, rules.bot_skill) = (2 + rng.below(3) as u32, skill(rng));
    (rules.warm_up_seconds, rules.setup_seconds) =
        (rng.between(0.0, 3.0), rules.setup_seconds.min(4.0));
    rules.round_seconds = rules.round_seconds.min(rng.between(20.0, 120.0));
    rules.enemies = enemies(rng);
    let fighter = fighter(rng, ActorDefinition::soldier());
    modes::Directive::Start(checked(rules), checked(fighter)).into()
}

fn skill(rng: &mut Rng) -> Skill {
    rng.pick(&[Skill::Easy, Skill::Normal, Skill::Hard])
}

fn referee(sim: &Sim, rng: &mut Rng) -> Option<Command> {
    use modes::Directive;

    let contest = sim.contest()?;
    if contest.phase == modes::Phase::Over && rng.one_in(4) {
        return Some(start(rng));
    }
    let player = rng.any(&contest.players)?.id;
    let seat = rng.pick(&[
        Seat::Any,
        Seat::Any,
        Seat::Team(0),
        Seat::Team(1),
        Seat::Spectator,
    ]);
    let directive = match rng.below(40) {
        0 => Directive::AddBot(seat, skill(rng)),
        1 => Directive::Ask(player, Request::Seat(seat)),
        2 => Directive::Ask(player, Request::Forfeit),
        3 => Directive::Begin,
        4 => Directive::Rename(player, "Renamed".into()),
        _ => Directive::Ask(player, Request::Reward),
    };
    Some(directive.into())
}

fn disturb(key: Key, at: Vec3, rng: &mut Rng) -> stealth::Directive {
    use stealth::Directive::*;

    match rng.below(16) {
        0 => MakeSmoke(at, 3.0, 5.0),
        1 => RaiseAlarm(1, at),
        2 | 3 => EndAlarm(1),
        4 => StartPanic(at),
        5 => KnockOut(key, 8.0),
        6 => Wake(key),
        7 => Send(key, Some(at), rng.one_in(2)),
        8 => Send(key, None, false),
        _ => Calm(key),
    }
}
