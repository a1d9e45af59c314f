//! Writes the track of one reel.

use std::collections::BTreeMap;

use flank_core::{Checked, Key, envelope};
use flank_world::Mover;

use super::poses::PoseWriter;
use super::{Entry, Frame, Weapons, stored_id};
use crate::{Actor, ActorDefinition, ActorId, Event, Kernel};

/// How often a second it looks for changes that no event has told of.
const LOOKS_PER_SECOND: u32 = 10;
/// The bytes of one plug-in's state that are written in a second, before they are deflated. A large state is written less often.
const PLUGIN_BYTES_PER_SECOND: usize = 16 << 10;

/// Actors with the same weapons share an entry. Each is compared with so many entries at most.
const SHARED_ARSENALS: usize = 16;

/// What has been written of an actor.
struct ActorRow {
    number: u32,
    pose: PoseWriter,
    definition: Checked<ActorDefinition>,
    details: Vec<u8>,
    components: Vec<u8>,
    has_left: bool,
}

impl ActorRow {
    fn new(number: u32, actor: &Actor) -> Self {
        Self {
            number,
            pose: PoseWriter::default(),
            definition: actor.shared_definition().clone(),
            details: Vec::new(),
            components: Vec::new(),
            has_left: false,
        }
    }

    fn write_changes(
        &mut self,
        key: &Key,
        actor: &Actor,
        frame: &mut Frame,
        scratch: &mut Vec<u8>,
    ) {
        let definition = actor.shared_definition();
        if !std::ptr::eq::<ActorDefinition>(&**definition, &*self.definition) {
            if **definition != *self.definition {
                frame.add(&Entry::Actor(
                    self.number,
                    key.clone(),
                    Some(definition.clone()),
                ));
                self.details.clear();
            }
            self.definition = definition.clone();
        }
        if renew(&mut self.details, scratch, |bytes| {
            actor.write_own_details(bytes)
        }) {
            frame.add(&Entry::Details(self.number, actor.named_details()));
        }
        if renew(&mut self.components, scratch, |bytes| {
            actor.write_visible_components(bytes)
        }) {
            frame.add(&Entry::Components(
                self.number,
                actor.save_components().into(),
            ));
        }
    }
}

/// Replaces some bytes with what `write` gives. Says whether they differ.
fn renew(kept: &mut Vec<u8>, scratch: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) -> bool {
    scratch.clear();
    write(scratch);
    std::mem::swap(kept, scratch);
    kept != scratch
}

/// What has been written of a plug-in.
struct PluginRow {
    hash: u64,
    /// The bytes that time has yet to pay for.
    debt: usize,
}

/// Whether an event comes of a change that a pose does not show. Its handlers should find that change made.
fn changes_state(event: &Event) -> bool {
    !matches!(
        event,
        Event::Footstep(..)
            | Event::Jumped(..)
            | Event::Landed(..)
            | Event::Noise(_)
            | Event::Fired(_)
            | Event::Hit(_)
            | Event::BulletEnded(..)
            | Event::AimChanged(..)
            | Event::StanceChanged(..)
            | Event::Weapon(..)
            | Event::Refused(..)
    )
}

#[derive(Default)]
pub(crate) struct TrackWriter {
    bytes: Vec<u8>,
    actors: BTreeMap<ActorId, ActorRow>,
    /// Where a player of the track will have them.
    movers: BTreeMap<Key, Mover>,
    props: BTreeMap<Key, f32>,
    plugins: BTreeMap<&'static str, PluginRow>,
    ticks_since_look: u32,
    scratch: Vec<u8>,
}

impl TrackWriter {
    /// Begins at a keyframe.
    pub fn new(sim: &Kernel) -> Self {
        let mut writer = Self::default();
        let mut frame = Frame::default();
        let mut arsenals: Vec<(Vec<u32>, &Weapons)> = Vec::new();
        for (number, (id, key, actor)) in (0..).zip(sim.actors()) {
            let weapons = &actor.definition().weapons;
            let mut recent = arsenals.iter_mut().rev().take(SHARED_ARSENALS);
            match recent.find(|(_, other)| *other == weapons) {
                Some((numbers, _)) => numbers.push(number),
                None => arsenals.push((vec![number], weapons)),
            }
            let mut row = ActorRow::new(number, actor);
            frame.add(&Entry::Actor(number, key.clone(), None));
            row.pose.write(number, actor, &mut frame);
            actor.write_own_details(&mut row.details);
            actor.write_visible_components(&mut row.components);
            writer.actors.insert(id, row);
        }
        for (numbers, weapons) in arsenals {
            frame.add(&Entry::Weapons(numbers, weapons.clone()));
        }
        writer
            .movers
            .extend(sim.movers().map(|(key, mover)| (key.clone(), mover.now)));
        writer
            .props
            .extend(sim.props().map(|(key, prop)| (key.clone(), prop.health())));
        for (kind, hash, _) in sim.plugin_states() {
            writer.plugins.insert(
                kind.name,
                PluginRow {
                    hash: hash(),
                    debt: 0,
                },
            );
        }
        envelope::append(&frame, &mut writer.bytes);
        writer
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Adds the state after so many more ticks, and their events.
    pub fn add(&mut self, sim: &Kernel, ticks: u32, events: Vec<Event>) {
        let rate = sim.settings().tick_rate.per_second();
        let mut frame = Frame {
            ticks,
            ..Frame::default()
        };
        self.ticks_since_look += ticks;
        let looks =
            self.ticks_since_look * LOOKS_PER_SECOND >= rate || events.iter().any(changes_state);
        self.write_actors(sim, looks, &mut frame);
        self.write_movers(sim, &mut frame);
        if looks {
            let ticks = std::mem::take(&mut self.ticks_since_look);
            self.write_props(sim, &mut frame);
            let earned = PLUGIN_BYTES_PER_SECOND * ticks as usize / rate as usize;
            let is_urgent = events
                .iter()
                .any(|event| matches!(event, Event::Plugin(_) | Event::Died(..)));
            self.write_plugins(sim, earned, is_urgent, &mut frame);
        }
        for mut event in events {
            event.for_each_actor(|id| {
                *id = self
                    .actors
                    .get(id)
                    .map_or(stored_id(u32::MAX), |row| stored_id(row.number))
            });
            frame.add(&Entry::Event(event));
        }
        envelope::append(&frame, &mut self.bytes);
    }

    fn write_actors(&mut self, sim: &Kernel, looks: bool, frame: &mut Frame) {
        // Those that have left come first, since a new actor can have the key of one.
        for (id, row) in &mut self.actors {
            if !row.has_left && sim.actor(*id).is_none() {
                row.has_left = true;
                frame.add(&Entry::Left(row.number));
            }
        }
        for (id, key, actor) in sim.actors() {
            let next = self.actors.len() as u32;
            let row = self.actors.entry(id).or_insert_with(|| {
                frame.add(&Entry::Actor(
                    next,
                    key.clone(),
                    Some(actor.shared_definition().clone()),
                ));
                ActorRow::new(next, actor)
            });
            row.pose.write(row.number, actor, frame);
            if looks || row.number == next {
                row.write_changes(key, actor, frame, &mut self.scratch);
            }
        }
    }

    fn write_movers(&mut self, sim: &Kernel, frame: &mut Frame) {
        for (key, mover) in sim.movers() {
            // One that was added since the keyframe shows from the next.
            let Some(expected) = self.movers.get_mut(key) else {
                continue;
            };
            for _ in 0..frame.ticks {
                expected.step(&mover.definition, sim.settings().tick_rate);
            }
            if std::mem::replace(expected, mover.now) != mover.now {
                frame.add(&Entry::Mover(key.clone(), mover.now));
            }
        }
    }

    fn write_props(&mut self, sim: &Kernel, frame: &mut Frame) {
        for (key, written) in &mut self.props {
            let health = sim.prop(key).map_or(0.0, |prop| prop.health());
            if std::mem::replace(written, health) != health {
                frame.add(&Entry::PropHealth(key.clone(), health));
            }
        }
    }

    /// A state that an event tells of may run a second into debt.
    fn write_plugins(&mut self, sim: &Kernel, earned: usize, is_urgent: bool, frame: &mut Frame) {
        let credit = if is_urgent {
            PLUGIN_BYTES_PER_SECOND
        } else {
            0
        };
        for (kind, hash, save) in sim.plugin_states() {
            let Some(row) = self.plugins.get_mut(kind.name) else {
                continue;
            };
            row.debt = row.debt.saturating_sub(earned);
            if row.debt <= credit && std::mem::replace(&mut row.hash, hash()) != row.hash {
                let state = save();
                row.debt += state.len();
                frame.add(&Entry::Plugin(kind.name.into(), kind.version, state.into()));
            }
        }
    }
}
