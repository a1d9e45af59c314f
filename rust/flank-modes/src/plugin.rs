//! How a match joins the kernel.

use std::any::Any;
use std::ops::Range;

use flank_ai::LightQuestion;
use flank_combat_ai::Unclaimed;
use flank_core::Invalid;
use flank_sim::{
    Callbacks, CommandError, Fixture, Kernel, LyingVisitor, Plugin, Rules, Scratch, Stage, TickStep,
};
use flank_world::Agent;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::net::{self, NetMatch};
use crate::referee::{self, Referee};
use crate::{Directive, MatchQueries, Player, PlayerKind};

/// The match, from its start until it is stopped.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Matches {
    pub(crate) referee: Option<Box<Referee>>,
    /// On a client, what it has been told. The two parts come apart.
    #[serde(skip)]
    pub(crate) replicated: NetMatch,
    /// Whether the match has already followed the events of this part of the tick, before it played.
    #[serde(skip)]
    pub(crate) has_listened: Scratch<bool>,
}

impl Plugin for Matches {
    const NAME: &'static str = "match";
    const CALLBACKS: Callbacks = Callbacks {
        steps: &[
            TickStep::on_server(Stage::Rules, referee::play_match),
            TickStep::on_server(Stage::End, referee::judge_match),
        ],
        listen: Some(listen),
        answer: Some(answer),
        rules: Some(rules),
        visit_lying: Some(visit_lying),
        walkers: Some(walkers),
        take_over: Some(take_over),
        publish: Some(net::publish),
        seat: Some(net::seat),
        controllers: Some(net::controllers),
        viewpoint: Some(net::viewpoint),
        revealed: Some(net::revealed),
        telltale: Some(net::telltale),
        request: Some(net::request),
        role_changed: Some(|sim| *sim.state_mut() = Self::default()),
        receive: Some(net::receive),
        ..Callbacks::NONE
    };

    type Command = Directive;

    fn apply(sim: &mut Kernel, directive: Directive) -> Result<(), CommandError> {
        referee::directives::direct_match(sim, directive)
    }

    fn validate(&self) -> Result<(), Invalid> {
        self.referee
            .iter()
            .try_for_each(|referee| referee.check_stored())
    }
}

fn listen(sim: &mut Kernel, events: Range<usize>) {
    if !std::mem::take(&mut *sim.state_mut::<Matches>().has_listened) {
        referee::follow_match(sim, events);
    }
}

/// People and bots are not left to fight by themselves, and at night a match has its own rule for light.
fn answer(sim: &Kernel, question: &mut dyn Any) {
    if let Some(referee) = &sim.state::<Matches>().referee {
        let is_own = |player: &&Player| {
            player.kind != PlayerKind::Invader || referee.rules.enemies.is_empty()
        };
        let players = referee.game.players.iter().filter(is_own);
        Unclaimed::claim(sim, question, players.filter_map(Player::actor));
    }
    if let Some(LightQuestion {
        feet,
        height,
        light,
    }) = question.downcast_mut()
        && let Some(referee) = &sim.state::<Matches>().referee
    {
        *light = referee.night_light(sim, *feet, *height).or(*light);
    }
}

fn rules(sim: &Kernel, rules: &mut Rules) {
    if let Some(referee) = &sim.state::<Matches>().referee {
        rules.friendly_fire = referee.rules.friendly_fire;
        rules.is_truce = referee.game.round > 0 && !referee.game.is_live();
        rules.defending_team = referee.defenders();
        rules.supply_scale *= referee.plenty();
    }
}

fn visit_lying(sim: &mut Kernel, visit: LyingVisitor) {
    referee::with_referee(sim, |referee, sim| {
        for goal in referee.game.goals.iter_mut().filter(|goal| goal.is_loose()) {
            visit(sim, &mut goal.position, &mut goal.support);
        }
    });
}

/// Bots set out from the spawn points.
fn walkers(sim: &Kernel, walkers: &mut Vec<(Agent, Vec3)>) {
    for (_, fixture) in sim.fixtures() {
        if let Fixture::Spawn(point) = fixture {
            let enemies = sim
                .state::<Matches>()
                .referee
                .iter()
                .flat_map(|it| &it.rules.enemies);
            let agents = enemies.filter_map(|entry| Some(Agent::of(entry.enemy.motor.as_ref()?)));
            walkers.extend(
                agents
                    .chain([Agent::default()])
                    .map(|agent| (agent, point.pose.position)),
            );
        }
    }
}

/// Every person's seat goes to a bot, and [`Directive::HandOver`] takes one back.
fn take_over(sim: &mut Kernel) {
    let players = sim.contest().into_iter().flat_map(|game| &game.players);
    let people = players.filter(|player| player.kind == PlayerKind::Human && !player.has_left);
    let leave = |player: &Player| {
        if player.is_seated() {
            Directive::HandOver(player.id, None)
        } else {
            Directive::Leave(player.id)
        }
    };
    for directive in people.map(leave).collect::<Vec<_>>() {
        _ = sim.apply(directive.into());
    }
}
