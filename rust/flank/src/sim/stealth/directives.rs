//! Changes to stealth from outside.

use flank_core::limits::{self, SECONDS};
use flank_core::{Key, Validate};
use flank_stealth::{Brain, Mind};
use flank_world::{Pose, check_point};

use super::Sim;
use crate::stealth::Directive;
use crate::{Actor, ActorDefinition, ActorId, CommandError, refusal};

impl Sim {
    /// An actor, which must have a component.
    pub(in crate::sim) fn directed(
        &mut self,
        key: &Key,
        has: fn(&ActorDefinition) -> bool,
    ) -> Result<(ActorId, &mut Actor), CommandError> {
        let id = self.actors.id(key);
        let (id, actor) = id
            .and_then(|id| Some((id, self.actors.get_mut(id)?)))
            .ok_or_else(|| CommandError::unknown("actor", key))?;
        if has(actor.definition()) {
            Ok((id, actor))
        } else {
            Err(refusal::NO_COMPONENT.into())
        }
    }

    pub(in crate::sim) fn direct(&mut self, directive: Directive) -> Result<(), CommandError> {
        let clock = self.clock();
        let watches = |definition: &ActorDefinition| definition.perception.is_some();
        match directive {
            Directive::SwitchLight(key, is_on) => {
                let (_, lamp) = self
                    .stealth
                    .fixtures
                    .lamp_mut(&key)
                    .ok_or_else(|| CommandError::unknown("light", key))?;
                (lamp.switched, lamp.out_until) =
                    (Some(is_on), if is_on { 0 } else { lamp.out_until });
            }
            Directive::MakeSmoke(position, radius, seconds) => {
                check_point("position", position)?;
                limits::range("radius", radius, 0.0..=1000.0)
                    .and(limits::range("seconds", seconds, SECONDS))?;
                self.release_cloud(position, radius, clock.after(seconds), None, None);
            }
            Directive::RaiseAlarm(team, position) => {
                check_point("position", position)?;
                self.raise_alarm(team, position);
            }
            Directive::EndAlarm(team) => self.end_alarm(team),
            Directive::Announce(event) => {
                event.validate("event")?;
                self.stealth.affairs.announce(event, clock.tick);
            }
            Directive::StartPanic(position) => {
                check_point("position", position)?;
                self.start_panic(position);
            }
            Directive::Stimulate(key, stimulus) => {
                stimulus.validate()?;
                self.directed(&key, watches)?
                    .1
                    .notice(&stimulus, 1.0, clock);
            }
            Directive::Calm(key) => {
                if let Some((_, definition, covert)) = self.directed(&key, watches)?.1.watcher() {
                    Mind {
                        state: &mut covert.perception,
                        definition,
                        clock,
                    }
                    .forget();
                }
                self.stand_down(&key);
            }
            Directive::PlaceEyes(key, pose) => {
                pose.iter().try_for_each(Pose::validate)?;
                self.directed(&key, watches)?.1.covert_mut().eyes = pose;
            }
            Directive::KnockOut(key, seconds) => {
                limits::range("seconds", seconds, SECONDS)?;
                let id = self.directed(&key, |_| true)?.0;
                self.knock_out(id, seconds, None);
            }
            Directive::Wake(key) => {
                let id = self.directed(&key, |_| true)?.0;
                self.wake(id);
            }
            Directive::Send(key, to, runs) => {
                check_point("position", to.unwrap_or_default())?;
                let guard = self
                    .directed(&key, |definition| definition.guard.is_some())?
                    .1;
                Brain(&mut guard.covert_mut().guard).send(to, runs, clock.tick);
            }
            Directive::Wear(key, disguise) => {
                let id = self.directed(&key, |_| true)?.0;
                self.wear(id, disguise);
            }
        }
        Ok(())
    }
}
