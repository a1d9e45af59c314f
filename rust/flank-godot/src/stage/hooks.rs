//! Runs the scripts of abilities and effects, with nothing borrowed.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use flank::{Change, Event, Hook, HookCall, Name};
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use super::Stage;
use crate::context::Visit;
use crate::report::{self, Report};
use crate::resources::{FlankAbility, FlankEffect};

#[derive(Default)]
pub struct Hooks {
    /// The effects with hooks that this stage has met. State knows them by name only.
    effects: RefCell<HashMap<Name, Gd<FlankEffect>>>,
    /// The faults that were reported, so that each is said once.
    told: RefCell<HashSet<(Name, &'static str)>>,
}

fn method(hook: Hook) -> Option<&'static str> {
    Some(match hook {
        Hook::CanActivate => "_can_activate",
        Hook::Activate => "_activate",
        Hook::AbilityTick => "_tick",
        Hook::EffectStart => "_start",
        Hook::EffectPeriod => "_period",
        Hook::AbilityEnd | Hook::EffectEnd => "_end",
        _ => return None,
    })
}

/// The name and a hash of each variable of an object's script.
fn variables(object: &Gd<Object>) -> Vec<(String, u32)> {
    let is_variable = |property: &VarDictionary| {
        property
            .at("usage")
            .try_to::<i64>()
            .is_ok_and(|usage| usage as u64 & PropertyUsageFlags::SCRIPT_VARIABLE.ord() != 0)
    };
    let names = object
        .get_property_list()
        .iter_shared()
        .filter(is_variable)
        .map(|property| property.at("name").to_string())
        .collect::<Vec<_>>();
    names
        .into_iter()
        .map(|name| (object.get(&name).hash_u32(), name))
        .map(|(hash, name)| (name, hash))
        .collect()
}

impl Stage {
    /// Remembers whose script to run for an effect of this name.
    pub fn learn(&self, effect: &Gd<FlankEffect>) {
        let Some(name) = effect.bind().hooked_name() else {
            return;
        };
        let earlier = self
            .hooks
            .effects
            .borrow_mut()
            .insert(name.clone(), effect.clone());
        if earlier.is_some_and(|earlier| earlier.get_script() != effect.get_script())
            && self.is_news(&name, "clash")
        {
            report::warn(
                effect,
                format!(
                    "an effect with another script is named {name:?} too: give each its own effect_name"
                ),
            );
        }
    }

    fn is_news(&self, name: &Name, fault: &'static str) -> bool {
        self.hooks.told.borrow_mut().insert((name.clone(), fault))
    }

    fn script_of(&self, call: &HookCall) -> Option<Gd<Object>> {
        let link = self.link(call.actor)?;
        if !matches!(
            call.hook,
            Hook::EffectStart | Hook::EffectPeriod | Hook::EffectEnd
        ) {
            return link
                .components
                .borrow()
                .abilities
                .iter()
                .find(|(name, _)| *name == call.name)?
                .1
                .get();
        }
        let known = || self.hooks.effects.borrow().get(&call.name).cloned();
        let effect = known().or_else(|| {
            let abilities: Vec<Gd<FlankAbility>> = self
                .actors
                .borrow()
                .iter()
                .flat_map(|link| link.components.borrow().abilities.clone())
                .filter_map(|(_, ability)| ability.get())
                .collect();
            abilities.iter().for_each(|ability| {
                ability
                    .bind()
                    .effects()
                    .for_each(|effect| self.learn(&effect))
            });
            self.existing_world()?
                .bind()
                .effects()
                .for_each(|effect| self.learn(&effect));
            known()
        });
        if effect.is_none() && self.is_news(&call.name, "unknown") {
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
        let next = || self.sim.borrow_mut().advance(None);
        while let Some(call) = next() {
            let Some((script, method)) = self
                .script_of(&call)
                .zip(method(call.hook))
                .filter(|(script, method)| script.has_method(*method))
            else {
                continue;
            };
            if self
                .existing_world()
                .is_some_and(|world| world.bind().checks_hooks())
            {
                self.run_checked(&call, &script, method);
            } else {
                self.run(&call, &script, method);
            }
        }
    }

    /// Godot logs an error in the script, and ends the call there.
    fn run(self: &Rc<Self>, call: &HookCall, script: &Gd<Object>, method: &str) {
        let visit = Visit::new(self, call);
        let answer = script
            .clone()
            .try_call(method, vslice![visit.context(call.actor)])
            .or_report(script);
        visit.is_over.set(true);
        let reason = answer
            .and_then(|answer| answer.try_to_relaxed::<GString>().ok())
            .filter(|reason| !reason.is_empty() && call.hook == Hook::CanActivate);
        if let Some((seat, reason)) = self.seat_at(call.actor).zip(reason) {
            // A reason that is no name is reported, and must still refuse.
            if !seat
                .change(Change::Veto(call.name.clone(), reason.to_string().into()))
                .is_empty()
            {
                seat.change(Change::Veto(call.name.clone(), Name::fixed("invalid")));
            }
        }
    }

    /// Runs a hook twice from the same state, and keeps the second result.
    fn run_checked(self: &Rc<Self>, call: &HookCall, script: &Gd<Object>, method: &'static str) {
        let (start, before) = (self.sim.borrow().clone(), variables(script));
        self.run(call, script, method);
        let changed = variables(script)
            .into_iter()
            .zip(before)
            .find(|(now, before)| now != before)
            .map(|((name, _), _)| name);
        let first = self.sim.replace(start);
        self.run(call, script, method);
        let second = self.sim.borrow().clone();
        let [first, second] = [first, second]
            .map(|mut sim| (sim.state_hash(), sim.drain_events().collect::<Vec<Event>>()));
        let fault = match changed {
            Some(variable) => format!("it changes the script variable \"{variable}\". Keep state in a slot"),
            None if first != second => "two runs from the same state differ. Use only the context: no clock, node, static variable or global random number".into(),
            None => return,
        };
        if self.is_news(&call.name, method) {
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
