//! Changes to the party from outside.

use flank_core::{Key, Refusal, Validate, limits};
use flank_sim::{CommandError, Kernel};

use super::{Directive, plugin};
use crate::party::{Order, Party, PartyQueries, Phase, TacticsEvent};
use crate::refusal;

pub(crate) fn direct_party(sim: &mut Kernel, directive: Directive) -> Result<(), CommandError> {
    match directive {
        Directive::SetRules(rules) => {
            rules.validate()?;
            sim.state_mut::<Party>().rules = rules;
        }
        Directive::Join(key, player) => {
            let (_, actor) = sim.find_actor(&key).ok_or(refusal::NO_ACTOR)?;
            actor.is_alive().then_some(()).ok_or(refusal::DEAD)?;
            sim.state_mut::<Party>().join(key.clone(), player)?;
            set_focus(sim, sim.state::<Party>().focus.clone().or(Some(key)));
        }
        Directive::Leave(key) => dismiss(sim, &key)?,
        Directive::Focus(key) => {
            sim.state::<Party>()
                .member(&key)
                .ok_or(refusal::NOT_MEMBER)?;
            sim.state::<Party>().check_command(&key)?;
            set_focus(sim, Some(key));
        }
        Directive::PassTurn => set_focus(sim, sim.state::<Party>().next_in_turn().cloned()),
        Directive::Queue(order) => accept(sim, order, Phase::Waiting)?,
        Directive::Plan(order) => accept(sim, order, Phase::Planned)?,
        Directive::SetDependencies(id, after) => {
            limits::list("dependencies", &after)?;
            let queued = sim
                .state_mut::<Party>()
                .orders
                .iter_mut()
                .find(|queued| queued.id == id)
                .ok_or(refusal::NOT_QUEUED)?;
            if queued.is_running() {
                return Err(refusal::BUSY.into());
            }
            queued.order.after = after;
        }
        Directive::Cancel(id) => {
            sim.state::<Party>().order(id).ok_or(refusal::NOT_QUEUED)?;
            plugin::refuse_order(sim, id, refusal::CANCELLED);
        }
        Directive::SetPlanning(true) if sim.state::<Party>().lost.is_some() => {
            return Err(refusal::MISSION_FAILED.into());
        }
        Directive::SetPlanning(true) => sim.state_mut::<Party>().is_planning = true,
        Directive::SetPlanning(false) => plugin::discard_plan(sim),
        Directive::Trigger => trigger(sim),
    }
    Ok(())
}

fn set_focus(sim: &mut Kernel, focus: Option<Key>) {
    if std::mem::replace(&mut sim.state_mut::<Party>().focus, focus.clone()) != focus {
        sim.raise(TacticsEvent::FocusChanged(focus));
    }
}

fn dismiss(sim: &mut Kernel, key: &Key) -> Result<(), Refusal> {
    let player = sim
        .state::<Party>()
        .member(key)
        .ok_or(refusal::NOT_MEMBER)?
        .player;
    sim.state_mut::<Party>()
        .members
        .retain(|member| member.key != *key);
    sim.state_mut::<Party>().lost.take_if(|lost| lost == key);
    if sim.state::<Party>().focus.as_ref() == Some(key) {
        let next = sim
            .state::<Party>()
            .members
            .iter()
            .min_by_key(|member| member.player != player);
        set_focus(sim, next.map(|member| member.key.clone()));
    }
    let orders: Vec<_> = sim
        .state::<Party>()
        .orders_of(key)
        .map(|queued| queued.id)
        .collect();
    orders
        .into_iter()
        .for_each(|id| plugin::refuse_order(sim, id, refusal::CANCELLED));
    Ok(())
}

fn accept(sim: &mut Kernel, order: Order, phase: Phase) -> Result<(), CommandError> {
    sim.check_order(&order, phase == Phase::Planned)?;
    sim.state_mut::<Party>().push(order, phase);
    Ok(())
}

fn trigger(sim: &mut Kernel) {
    let resolution = sim.resolve_plan();
    let has_plan = !(resolution.ordered.is_empty() && resolution.blocked.is_empty());
    for (id, reason) in resolution.blocked {
        plugin::refuse_order(sim, id, reason);
    }
    for queued in sim
        .state_mut::<Party>()
        .orders
        .iter_mut()
        .filter(|queued| queued.phase == Phase::Planned)
    {
        queued.phase = Phase::Waiting;
    }
    (
        sim.state_mut::<Party>().is_planning,
        sim.state_mut::<Party>().is_firing,
    ) = (false, sim.state::<Party>().is_firing || has_plan);
    plugin::notice_finish(sim);
}
