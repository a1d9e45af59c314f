//! How stealth joins the bridge.

use std::rc::Rc;

use flank::ai::Perception;
use flank::prelude::*;
use flank::stealth::{Clothes, Directive};
use flank::{Command, Event, Kernel, Key, Name, Vec3};
use godot::prelude::*;

use super::debug_lines::{navigation_lines, stealth_lines};
use super::{entry_of, eyes_of};
use crate::bridge::debug::Draw;
use crate::bridge::{ActorLink, ActorTuning, Bridge, BridgePlugin, SimulatedActor};
use crate::nodes::assembly::keep;
use crate::report;

#[derive(Default)]
struct StealthPlugin;

register_bridge_plugin!(StealthPlugin);

impl BridgePlugin for StealthPlugin {
    fn tune_actor(tuning: &mut ActorTuning) {
        let clothes = tuning
            .actor
            .clothes
            .as_ref()
            .map(|clothes| clothes.bind().build());
        tuning
            .definition
            .set::<Clothes>(keep(clothes.transpose(), tuning.problems));
    }

    fn review_level(&self, bridge: &Bridge) {
        for (node, problem) in concerns(bridge) {
            report::warn(&node, problem);
        }
    }

    fn gather(&self, bridge: &Bridge, actors: &[Rc<ActorLink>]) {
        actors.iter().for_each(|link| gather_eyes(link, bridge));
    }

    fn draw(&self, bridge: &Bridge) {
        bridge
            .each_actor()
            .for_each(|link| show_body(&link, bridge));
    }

    fn debug_lines(&self, sim: &mut Kernel, camera: Option<Vec3>, draw: Draw) {
        if let Some(camera) = camera {
            navigation_lines(sim, camera, draw);
        }
        stealth_lines(sim, draw);
    }

    fn describe(&self, _: &Kernel, actor: &flank::Actor, rows: &mut Vec<[String; 2]>) {
        if let Some(senses) = actor.perception() {
            let text = format!(
                "{:?}, with a suspicion of {:.2}",
                senses.awareness(),
                senses.suspicion()
            );
            rows.push(["awareness".into(), text.to_lowercase()]);
        }
        rows.extend(
            actor
                .guard()
                .map(|guard| ["duty".into(), format!("{:?}", guard.duty()).to_lowercase()]),
        );
    }

    fn signal(&self, bridge: &Bridge, event: &Event) {
        if let Some(event) = event.get() {
            bridge.stealth_signal(event);
        } else if let Some(event) = event.get() {
            bridge.ai_signal(event);
        }
    }

    fn command_name(&self, plugin: &Name) -> Option<&'static str> {
        (plugin.as_str() == "stealth").then_some("stealth")
    }
}

/// What cannot work in the stealth of a level, with the node that it is about.
pub(super) fn concerns(bridge: &Bridge) -> Vec<(Gd<Node3D>, &'static str)> {
    let concerns = bridge.sim.borrow_mut().review();
    let nodes = concerns.into_iter().filter_map(|concern| {
        let node = bridge
            .fixtures
            .borrow()
            .node(&concern.key)
            .or_else(|| bridge.keyed_actor(Some(&concern.key)).get())
            .or_else(|| bridge.mirror.borrow().node(&concern.key))?;
        let entry = concern.entry.and_then(|entry| entry_of(&node, entry));
        Some((entry.unwrap_or(node), concern.problem))
    });
    nodes.collect()
}

/// Tells the simulation where an actor's eyes are, when they have moved.
#[inline]
fn gather_eyes(link: &ActorLink, bridge: &Bridge) {
    let eyes = link.components.borrow().nodes.of::<Perception>();
    let Some((node, id)) = eyes.id().and_then(|_| link.node().zip(link.id.get())) else {
        return;
    };
    let pose = eyes_of(eyes, node.instance_id());
    let sim = &mut *bridge.sim.borrow_mut();
    if sim.actor(id).is_some_and(|actor| actor.eye_pose() != pose) {
        // A pose that is refused leaves the eyes where they were.
        let _ = sim.apply(Directive::PlaceEyes(sim.key_of(id), pose).into());
    }
}

/// Hides a hidden body, and has a node that Flank does not move go where its body is taken.
#[inline]
fn show_body(link: &ActorLink, bridge: &Bridge) {
    let sim = bridge.sim.borrow();
    let Some((id, actor)) = link.id.get().and_then(|id| Some((id, sim.actor(id)?))) else {
        return;
    };
    let is_hidden = actor.hidden_in().is_some();
    let was_hidden = link.is_hidden.replace(is_hidden);
    let is_towed = || {
        sim.actors()
            .any(|(.., other)| other.dragging() == sim.actor_key(id))
    };
    let is_carried = actor.is_down()
        && actor.definition().motor.is_none()
        && ((is_hidden && !was_hidden) || is_towed());
    drop(sim);
    if is_carried {
        link.bring_along(bridge);
    }
    if is_hidden != was_hidden {
        link.set_visible(!is_hidden);
    }
}

impl SimulatedActor {
    /// Changes the stealth of this actor.
    pub fn direct(&self, directive: impl FnOnce(Key) -> Directive) {
        self.command(|key| Command::from(directive(key)));
    }
}
