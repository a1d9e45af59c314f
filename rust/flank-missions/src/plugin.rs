//! How a mission joins the kernel, and what it counts for its report.

use std::any::Any;
use std::ops::Range;

use flank_ai::Discovery;
use flank_core::{Invalid, Key};
use flank_gear::{GearEvent, GearEventKind};
use flank_sim::{
    ActorId, Callbacks, CommandError, Event, Fixture, Kernel, Plugin, Rules, Stage, TickStep,
};

use crate::actions::ACCIDENT;
use crate::mission::{self, with_run};
use crate::players::players_team;
use crate::{Directive, Mission, Objective, ObjectiveKind, Operation, Status, Trigger, directive};

impl Plugin for Mission {
    const NAME: &'static str = "mission";
    const CALLBACKS: Callbacks = Callbacks {
        steps: &[
            TickStep::on_server(Stage::Decisions, lead_wards),
            TickStep::on_server(Stage::Rules, step),
        ],
        is_shared: true,
        listen: Some(listen),
        handle: Some(handle),
        rules: Some(rules),
        fixture_changed: Some(fixture_changed),
        ..Callbacks::NONE
    };

    type Command = Directive;

    fn apply(sim: &mut Kernel, directive: Directive) -> Result<(), CommandError> {
        directive::direct(sim, directive)
    }

    fn validate(&self) -> Result<(), Invalid> {
        self.check_stored()
    }
}

fn lead_wards(sim: &mut Kernel) {
    let mission = sim.state::<Mission>();
    let has_escorts = match &mission.cache.layout {
        Some(layout) => !layout.escorts.is_empty(),
        None => sim
            .fixtures
            .all::<Objective>()
            .any(|(_, it)| it.kind == ObjectiveKind::Escort),
    };
    if has_escorts && mission.status != Status::Waiting {
        with_run(sim, |run, _| run.lead_wards());
    }
}

fn step(sim: &mut Kernel) {
    // The tick's own events count before it is judged, so that the last kill is in the report.
    let unheard = sim.first_unheard()..sim.events.len();
    hear(sim, unheard.clone());
    sim.state_mut::<Mission>().cache.heard_to = unheard.end;
    mission::step(sim);
}

fn listen(sim: &mut Kernel, events: Range<usize>) {
    let heard_to = std::mem::take(&mut sim.state_mut::<Mission>().cache.heard_to);
    hear(sim, events.start.max(heard_to).min(events.end)..events.end);
}

fn hear(sim: &mut Kernel, events: Range<usize>) {
    if sim.state::<Mission>().status != Status::Active {
        return;
    }
    for place in events {
        let event = &sim.events[place];
        if !matches!(
            event,
            Event::Died(..)
                | Event::Downed(..)
                | Event::Respawned(_)
                | Event::PropBroken(..)
                | Event::Plugin(_)
        ) {
            continue;
        }
        let used = event
            .get::<GearEvent>()
            .filter(|it| it.kind == GearEventKind::UsedThing);
        if let Some(key) = used.and_then(|it| it.other.clone()) {
            let uses = sim.state_mut::<Mission>().uses.entry(key).or_default();
            *uses = uses.saturating_add(1);
        } else if let Some(key) = event
            .get::<GearEvent>()
            .filter(|it| it.kind == GearEventKind::Revived)
            .and_then(|it| it.actor.clone())
        {
            sim.state_mut::<Mission>().downed.remove(&key);
        } else if let Event::Died(id, damage) | Event::Downed(id, damage) = event {
            let cause = (damage.source.clone(), damage.kind == ACCIDENT);
            count_fall(sim, *id, cause, matches!(event, Event::Died(..)));
        }
        sim.state_mut::<Mission>().cache.is_quiet = false;
    }
}

fn count_fall(
    sim: &mut Kernel,
    id: ActorId,
    (source, is_accident): (Option<Key>, bool),
    is_death: bool,
) -> Option<()> {
    let team = players_team(sim);
    let is_enemy = is_death
        && sim
            .settings
            .is_hostile(team, sim.actor(id)?.definition().team);
    let killer = source.and_then(|key| Some(sim.find_actor(&key)?.1.definition().team));
    with_run(sim, |run, _| {
        let is_player = run.players.of(team).any(|player| player.id == id);
        let key = run.sim.key_of(id);
        // One who goes down and then dies has fallen once.
        let was_down = run.mission.downed.remove(&key);
        if is_player && !is_death {
            run.mission.downed.insert(key);
        }
        let report = &mut run.mission.report;
        report.deaths = report
            .deaths
            .saturating_add((is_player && !(was_down && is_death)).into());
        report.accidents = report
            .accidents
            .saturating_add((is_enemy && is_accident).into());
        report.kills = report
            .kills
            .saturating_add((is_enemy && killer == Some(team)).into());
    });
    Some(())
}

fn handle(sim: &mut Kernel, message: &dyn Any) {
    let Some(discovery) = message
        .downcast_ref::<Discovery>()
        .filter(|_| sim.state::<Mission>().status == Status::Active)
    else {
        return;
    };
    let is_enemys = matches!(discovery, Discovery::Alarm(team) if sim.settings.is_hostile(*team, players_team(sim)));
    let now = sim.state::<Mission>().ticks(sim);
    let mission = sim.state_mut::<Mission>();
    mission.cache.is_quiet = false;
    if is_enemys {
        (mission.report.alarms, mission.latest_alarm) =
            (mission.report.alarms.saturating_add(1), Some(now));
    } else if matches!(discovery, Discovery::Body) {
        mission.report.bodies_found = mission.report.bodies_found.saturating_add(1);
    }
}

fn rules(sim: &Kernel, rules: &mut Rules) {
    let mission = sim.state::<Mission>();
    rules.is_truce |= mission.cutscene.is_some();
    if let Some((_, operation)) = sim.fixtures.all::<Operation>().next() {
        rules.handicap.team = mission.real_team(operation.team);
        operation.difficulty.apply(rules);
    }
    mission.difficulty.apply(rules);
    crate::endurance::apply(mission, rules);
}

fn fixture_changed(sim: &mut Kernel, key: &Key, before: Option<&Fixture>) {
    let is_ours = |it: &Fixture| it.is::<Objective>() || it.is::<Trigger>() || it.is::<Operation>();
    if before.is_some_and(is_ours) || sim.fixture(key).is_some_and(is_ours) {
        sim.state_mut::<Mission>().cache.layout = None;
    }
}
