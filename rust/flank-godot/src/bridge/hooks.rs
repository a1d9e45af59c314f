//! Runs the scripts of abilities, effects and weapons, with nothing borrowed.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use flank::{ActorId, Change, Event, Hook, HookCall, Name};
use godot::prelude::*;

use super::Bridge;
use super::script_errors::ScriptErrors;
use crate::context::Visit;

use crate::nodes::FlankWeapon;
use crate::report::{self, Report};
use crate::resources::FlankEffect;
use crate::{names, script};

#[derive(Default)]
pub struct Hooks {
    /// The effects with hooks that this bridge has met. State knows them by name and variant.
    effects: RefCell<BTreeMap<(Name, u64), Gd<FlankEffect>>>,
    /// As the world had it at the last flush.
    pub(super) are_checked: Cell<bool>,
    errors: OnceCell<ScriptErrors>,
    /// The faults that were reported, so that each is said once.
    reported: RefCell<HashSet<(Name, &'static str)>>,
}

fn method(hook: Hook) -> Option<&'static str> {
    Some(match hook {
        Hook::CanActivate => "_can_activate",
        Hook::Activate => "_activate",
        Hook::AbilityTick | Hook::WeaponTick => "_tick",
        Hook::WeaponFired => "_fired",
        Hook::WeaponPutAway => "_put_away",
        Hook::EffectStart => "_start",
        Hook::EffectPeriod => "_period",
        Hook::AbilityEnd | Hook::EffectEnd => "_end",
        // A plug-in answers the others.
        _ => return None,
    })
}

impl Bridge {
    /// Remembers whose script to run for an effect.
    pub fn learn(&self, effect: &Gd<FlankEffect>) {
        self.hooks.effects.borrow_mut().extend(
            effect
                .bind()
                .identity()
                .map(|identity| (identity, effect.clone())),
        );
    }

    fn is_new(&self, name: &Name, fault: &'static str) -> bool {
        self.hooks
            .reported
            .borrow_mut()
            .insert((name.clone(), fault))
    }

    fn effect_of(&self, call: &HookCall) -> Option<Gd<FlankEffect>> {
        let identity = (call.name.clone(), call.variant);
        if !self.hooks.effects.borrow().contains_key(&identity) {
            let abilities: Vec<_> = self
                .actors
                .borrow()
                .iter()
                .flat_map(|link| link.components.borrow().abilities.clone())
                .collect();
            abilities.iter().for_each(|(_, ability)| {
                ability
                    .bind()
                    .effects()
                    .for_each(|effect| self.learn(&effect))
            });
            self.existing_world().inspect(|world| {
                world
                    .bind()
                    .effects()
                    .for_each(|effect| self.learn(&effect))
            });
            // Tuning that has changed since a save makes another variant. One of the same name stands in.
            let effects = &mut *self.hooks.effects.borrow_mut();
            let namesake = effects
                .iter()
                .find(|((name, _), _)| *name == call.name)?
                .1
                .clone();
            effects.entry(identity.clone()).or_insert(namesake);
        }
        self.hooks.effects.borrow().get(&identity).cloned()
    }

    fn script_of(&self, call: &HookCall) -> Option<Gd<Object>> {
        let link = self.link(call.actor)?;
        if call.is_of_weapon() {
            let components = link.components.borrow();
            let (_, node) = components
                .weapons
                .iter()
                .find(|(name, _)| *name == call.name)?;
            return node.get::<FlankWeapon>()?.bind().script_holder();
        }
        if !call.is_of_effect() {
            return Some(
                link.components
                    .borrow()
                    .abilities
                    .iter()
                    .find(|(name, _)| *name == call.name)?
                    .1
                    .clone()
                    .upcast(),
            );
        }
        let effect = self.effect_of(call);
        if effect.is_none() && self.is_new(&call.name, "unknown") {
            report::error(
                link.node()?,
                format!(
                    "the hooks of its effect {:?} cannot run: list that effect in FlankWorld.effects",
                    call.name
                ),
            );
        }
        effect.map(Gd::upcast)
    }

    /// Runs one tick of the simulation.
    pub(super) fn simulate(self: &Rc<Self>) {
        std::iter::from_fn(|| self.sim.borrow_mut().advance(None))
            .for_each(|call| self.answer(&call));
    }

    /// Runs the hooks that are due for an actor now, between ticks.
    pub fn run_due_hooks(self: &Rc<Self>, id: ActorId) {
        let calls = self.sim.borrow_mut().take_hooks(id);
        calls.iter().for_each(|call| self.answer(call));
    }

    fn answer(self: &Rc<Self>, call: &HookCall) {
        let found = match method(call.hook) {
            Some(method) => self.script_of(call).zip(Some(method)),
            None => self
                .plugins()
                .find_map(|plugin| plugin.hook_script(self, call)),
        };
        let Some((script, method)) =
            found.filter(|(script, method)| script.has_method(&names::fixed(method)))
        else {
            return;
        };
        if call.is_of_ruleset() {
            // It may ask for the actor of one who has just spawned.
            self.follow_spawned();
            self.flush();
        }
        if self.hooks.are_checked.get() && !self.screening.is_rehearsing() {
            self.run_checked(call, &script, method);
        } else {
            self.run(call, &script, method);
        }
    }

    /// Godot logs an error in the script, and ends the call there.
    fn run(self: &Rc<Self>, call: &HookCall, script: &Gd<Object>, method: &'static str) {
        let visit = Visit::new(self, call);
        let run = || {
            let arguments = self
                .plugins()
                .find_map(|plugin| plugin.hook_arguments(&visit, call));
            let arguments =
                arguments.unwrap_or_else(|| vec![visit.context(call.actor).to_variant()]);
            script
                .clone()
                .try_call(&names::fixed(method), &arguments)
                .or_report(script)
        };
        if matches!(call.hook, Hook::CanActivate | Hook::CanUse) {
            let (answer, has_failed) = self
                .hooks
                .errors
                .get_or_init(ScriptErrors::listen)
                .during(run);
            self.obey(call, script, method, answer.filter(|_| !has_failed));
        } else {
            run();
        }
        visit.end();
    }

    /// Refuses an ability or a use unless its hook has answered with an empty name.
    fn obey(
        self: &Rc<Self>,
        call: &HookCall,
        script: &Gd<Object>,
        method: &str,
        answer: Option<Variant>,
    ) {
        let read = |answer: Variant| {
            let is_text = matches!(
                answer.get_type(),
                VariantType::STRING | VariantType::STRING_NAME
            );
            let reason = Some(Name::from(answer.to_string())).filter(|reason| {
                is_text && (reason.as_str().is_empty() || reason.validate("reason").is_ok())
            });
            reason.ok_or_else(|| format!("{method} returned {answer}, but must return a reason such as &\"too-tired\", or an empty name")).or_report(script)
        };
        let reason = answer.and_then(read).unwrap_or(Name::fixed("invalid"));
        if let Some(simulated) = self
            .simulated_at(call.actor)
            .filter(|_| !reason.as_str().is_empty())
        {
            simulated.change(Change::Veto(call.name.clone(), reason));
        }
    }

    /// Changes when nodes join, leave or are retuned, which putting the simulation back would not undo.
    fn census(&self) -> [usize; 6] {
        let sim = self.sim.borrow();
        [
            self.flushes.get(),
            sim.actors().len(),
            sim.bodies().len(),
            sim.movers().len(),
            sim.anchors().len(),
            sim.props().len(),
        ]
    }

    /// Runs a hook twice from the same state, and keeps the second result.
    fn run_checked(self: &Rc<Self>, call: &HookCall, script: &Gd<Object>, method: &'static str) {
        self.flush_level();
        let start = self.sim.borrow().clone();
        let before = script::state(script);
        let census = self.census();
        self.run(call, script, method);
        self.flush_level();
        let changed = script::state(script)
            .into_iter()
            .zip(before)
            .find(|(now, before)| now != before);
        let fault = if let Some(((variable, _), _)) = changed {
            format!("it changes the script variable \"{variable}\". Keep state in a slot")
        } else if self.census() != census {
            "it adds, frees or retunes nodes. Raise a cue, and do that in its handler".into()
        } else {
            let first = self.sim.replace(start);
            self.run(call, script, method);
            let second = self.sim.borrow().clone();
            let [first, second] = [first, second]
                .map(|mut sim| (sim.state_hash(), sim.drain_events().collect::<Vec<Event>>()));
            if first == second {
                return;
            }
            "two runs from the same state differ. Use only the context: no clock, node, static variable or global random number".into()
        };
        if self.is_new(&call.name, method) {
            report::error(
                script,
                format!(
                    "the hook {method} of {:?} does not repeat: {fault}",
                    call.name
                ),
            );
        }
    }
}
