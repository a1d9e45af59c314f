//! Answers the editor's debugger tab.

use flank::{ActorId, Name};
use godot::classes::EngineDebugger;
use godot::prelude::*;

use super::{Bridge, SimulatedActor, bridges};
use crate::convert::value;

const CAPTURE: &str = "flank";
/// How many refusals each actor remembers.
const REFUSALS: usize = 16;

impl Bridge {
    /// Keeps a refusal for the tab, whether it was signalled or returned.
    pub fn note_refusal(&self, id: ActorId, action: Name, reason: Name) {
        if let Some(link) = self.link(id) {
            let mut latest = link.refusals.borrow_mut();
            latest.push_back((self.sim.borrow().tick(), action, reason));
            if latest.len() > REFUSALS {
                latest.pop_front();
            }
        }
    }
}

pub fn start() {
    let mut debugger = EngineDebugger::singleton();
    if debugger.is_active() {
        debugger.register_message_capture(CAPTURE, &Callable::from_fn("answer", answer));
    }
}

pub fn stop() {
    let mut debugger = EngineDebugger::singleton();
    if debugger.has_capture(CAPTURE) {
        debugger.unregister_message_capture(CAPTURE);
    }
}

/// `flank:poll` names an actor's path. `flank:report` has every actor's path, and the details of that one. `flank:plots` follows it.
fn answer(arguments: &[&Variant]) -> bool {
    let [message, data] = arguments else {
        return false;
    };
    if message.to_string() != "poll" {
        return false;
    }
    let wanted = data
        .try_to::<AnyArray>()
        .ok()
        .and_then(|data| data.front())
        .map(|path| path.to_string());
    let mut paths = PackedStringArray::new();
    let mut chosen = VarDictionary::new();
    let mut plots = VarArray::new();
    for bridge in bridges() {
        bridge
            .plugins()
            .for_each(|plugin| plugin.plot(&bridge.sim.borrow(), &mut plots));
        for link in bridge.actors.borrow().iter() {
            let Some(path) = link.node().map(|node| node.get_path().to_string()) else {
                continue;
            };
            paths.push(&path);
            if let Some(simulated) = link
                .id
                .get()
                .filter(|_| Some(&path) == wanted.as_ref())
                .and_then(|id| bridge.simulated_at(id))
            {
                chosen = details(&simulated);
            }
        }
    }
    EngineDebugger::singleton().send_message("flank:report", &varray![&paths, &chosen]);
    EngineDebugger::singleton().send_message("flank:plots", &plots);
    true
}

fn rows(rows: impl Iterator<Item = VarArray>) -> VarArray {
    rows.map(|row| row.to_variant()).collect()
}

fn details(simulated: &SimulatedActor) -> VarDictionary {
    let tick = simulated.bridge.sim.borrow().tick() as i64;
    let key = simulated
        .key()
        .map(|key| key.to_string())
        .unwrap_or_default();
    let refusals = rows(
        simulated
            .link
            .refusals
            .borrow()
            .iter()
            .map(|(tick, action, reason)| varray![*tick as i64, action.as_str(), reason.as_str()]),
    );
    let mut mind = Vec::new();
    let sim = simulated.bridge.sim.borrow();
    for (actor, plugin) in sim.actor(simulated.id).into_iter().flat_map(|actor| {
        simulated
            .bridge
            .plugins()
            .map(move |plugin| (actor, plugin))
    }) {
        plugin.describe(&sim, actor, &mut mind);
    }
    simulated.read(|actor| {
        let cooldowns = actor.definition().abilities.iter().map(|ability| (&ability.name, actor.cooldown(&ability.name)));
        vdict! {
            "tick" => tick,
            "key" => key.as_str(),
            "attributes" => &rows(actor.attributes().map(|known| varray![known.name.as_str(), actor.attribute(&known.name).unwrap_or_default(), known.maximum])),
            "slots" => &rows(actor.slots().map(|(name, held)| varray![name.as_str(), &value::to_variant(held)])),
            "tags" => &actor.tags().map(|tag| GString::from(tag.as_str())).collect::<PackedStringArray>(),
            "effects" => &rows(actor.effects().map(|(effect, left)| varray![effect.name.as_str(), left])),
            "cooldowns" => &rows(cooldowns.filter(|(_, left)| *left > 0.0).map(|(name, left)| varray![name.as_str(), left])),
            "refusals" => &refusals,
            "mind" => &rows(mind.iter().map(|[label, text]| varray![label.as_str(), text.as_str()])),
        }
    })
}
