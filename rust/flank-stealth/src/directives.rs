//! Changes to stealth from outside.

use flank_ai::{AiState, Perception, PlacedEyes, Watcher};
use flank_core::Validate;
use flank_core::limits::{self, SECONDS};
use flank_sim::{ActorDefinition, CommandError, Kernel};
use flank_world::{Pose, check_point};

use crate::crowd::step::start_panic;
use crate::guard::step::stand_down;
use crate::{Brain, Directive, Guard, StealthState, bodies, watchers};

pub(crate) fn direct(sim: &mut Kernel, directive: Directive) -> Result<(), CommandError> {
    let clock = sim.clock();
    let watches = |definition: &ActorDefinition| definition.has::<Perception>();
    match directive {
        Directive::SwitchLight(key, is_on) => {
            let lamp = sim
                .state_mut::<AiState>()
                .lights
                .lamp_mut(&key)
                .ok_or_else(|| CommandError::unknown("light", key))?;
            (lamp.switched, lamp.out_until) = (Some(is_on), if is_on { 0 } else { lamp.out_until });
        }
        Directive::MakeSmoke(position, radius, seconds) => {
            check_point("position", position)?;
            limits::range("radius", radius, 0.0..=1000.0)
                .and(limits::range("seconds", seconds, SECONDS))?;
            flank_ai::release_cloud(sim, position, radius, clock.after(seconds), None, None);
        }
        Directive::RaiseAlarm(team, position) => {
            check_point("position", position)?;
            watchers::raise_alarm(sim, team, position);
        }
        Directive::EndAlarm(team) => watchers::end_alarm(sim, team),
        Directive::Announce(event) => {
            event.validate("event")?;
            sim.state_mut::<StealthState>()
                .alerts
                .announce(event, clock.tick);
        }
        Directive::StartPanic(position) => {
            check_point("position", position)?;
            start_panic(sim, position);
        }
        Directive::Stimulate(key, stimulus) => {
            stimulus.validate()?;
            sim.directed(&key, watches)?.1.notice(&stimulus, 1.0, clock);
        }
        Directive::Calm(key) => {
            if let Some(mut perceiver) = sim.directed(&key, watches)?.1.perceiver(clock) {
                perceiver.forget();
            }
            stand_down(sim, &key);
        }
        Directive::PlaceEyes(key, pose) => {
            pose.iter().try_for_each(Pose::validate)?;
            *sim.directed(&key, watches)?.1.component_mut() = PlacedEyes(pose);
        }
        Directive::KnockOut(key, seconds) => {
            limits::range("seconds", seconds, SECONDS)?;
            let id = sim.directed(&key, |_| true)?.0;
            flank_ai::knock_out(sim, id, seconds, None);
        }
        Directive::Wake(key) => {
            let id = sim.directed(&key, |_| true)?.0;
            flank_ai::wake(sim, id);
        }
        Directive::Send(key, to, runs) => {
            check_point("position", to.unwrap_or_default())?;
            let guard = sim.directed(&key, ActorDefinition::has::<Guard>)?.1;
            Brain(guard.component_mut()).send(to, runs, clock.tick);
        }
        Directive::Wear(key, disguise) => {
            let id = sim.directed(&key, |_| true)?.0;
            bodies::wear(sim, id, disguise);
        }
    }
    Ok(())
}
