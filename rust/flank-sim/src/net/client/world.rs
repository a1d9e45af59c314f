//! Takes in the server's facts.

use std::collections::{BTreeMap, VecDeque};

use flank_core::envelope::{FileError, decode};
use flank_core::{Checked, Invalid, Key, Name};
use flank_net::FactKey;

use super::replicas::Row;
use super::{Client, ClientNotice};
use crate::net::Fact;
use crate::net::facts::{self, Forecast};
use crate::{ActorId, Command, Kernel, Settings};

#[derive(Default)]
pub(super) struct World {
    pub has_joined: bool,
    /// From the connection's tick to the simulation's.
    pub tick_offset: u64,
    /// Oldest first, each with the tick that the server made it in. One can come before the snapshot of that tick.
    forecasts: VecDeque<(u64, Forecast)>,
    pub values: BTreeMap<u64, (Key, Vec<u8>)>,
    /// The names of the server's plug-ins that publish.
    publishers: Vec<String>,
}

impl World {
    /// The server's movers at a tick that is no earlier than the last one asked for, and the tick that they were run on from.
    pub fn movers_at(&mut self, tick: u64, sim: &Kernel) -> Option<&(u64, Forecast)> {
        let due = self
            .forecasts
            .iter()
            .rposition(|(_, forecast)| forecast.tick <= tick)?;
        self.forecasts.drain(..due);
        self.forecasts[0].1.run_to(tick, sim);
        self.forecasts.front()
    }
}

fn despawn(sim: &mut Kernel, id: ActorId) -> Option<ClientNotice> {
    let key = sim.actor_key(id)?.clone();
    sim.apply(Command::Despawn(key.clone())).ok()?;
    Some(ClientNotice::Removed(id, key))
}

impl Client {
    /// Returns the numbers of the actors that are gone. They stay until their last events are read.
    pub(super) fn take_facts(&mut self, sim: &mut Kernel) -> Result<Vec<u32>, FileError> {
        let Some(changed) = self.link.take_changed_facts().filter(|_| !self.has_ended) else {
            return Ok(Vec::new());
        };
        let is_first = !std::mem::replace(&mut self.world.has_joined, true);
        if is_first {
            sim.set_client(true);
            sim.restart_shared(|_| true);
        }
        let mut removed = Vec::new();
        for key in changed {
            match (key, self.link.fact(key).map(<[u8]>::to_vec)) {
                (key, Some(bytes)) => self.take_fact(sim, key, bytes)?,
                ((facts::TUNING, digest), None) => self.catalog.remove(digest),
                ((facts::ACTOR, number), None) => removed.push(number as u32),
                ((facts::SHARED_STATE, digest), None) => {
                    sim.restart_shared(|name| Name::fixed(name).digest() == digest)
                }
                ((facts::VALUE, digest), None) => self.notices.extend(
                    self.world
                        .values
                        .remove(&digest)
                        .map(|(name, _)| ClientNotice::Value(name)),
                ),
                (key, None) => self.hand_to_plugin(sim, key, None)?,
            }
        }
        sim.follow_supports();
        if is_first {
            let strangers: Vec<_> = sim
                .actors()
                .map(|(id, ..)| id)
                .filter(|id| !self.replicas.has(*id))
                .collect();
            self.notices
                .extend(strangers.into_iter().filter_map(|id| despawn(sim, id)));
            self.notices.push(ClientNotice::Joined);
        }
        Ok(removed)
    }

    fn take_fact(
        &mut self,
        sim: &mut Kernel,
        key: FactKey,
        bytes: Vec<u8>,
    ) -> Result<(), FileError> {
        match key {
            (facts::TUNING, digest) => self.catalog.insert(digest, bytes),
            facts::RULES => {
                let (settings, offset): (Checked<Settings>, u64) =
                    decode::<facts::Rules>("settings", &bytes)?;
                if settings.tick_rate != sim.settings().tick_rate {
                    return Err(Invalid::new(
                        "the server's tick rate",
                        "another now",
                        "the same for a whole connection",
                    )
                    .into());
                }
                self.world.tick_offset = offset;
                sim.set_settings(settings);
                self.notices.push(ClientNotice::Settings);
            }
            facts::MOVERS => {
                self.world.forecasts.truncate(256);
                let forecast: Forecast = decode("movers", &bytes)?;
                self.world.forecasts.push_back((forecast.tick, forecast));
            }
            facts::PROPS => {
                let hurt: BTreeMap<_, _> = decode::<facts::Props>("props", &bytes)?
                    .into_iter()
                    .collect();
                let healths = sim.props().map(|(key, prop)| {
                    (
                        key.clone(),
                        *hurt
                            .get(&key.digest())
                            .unwrap_or(&prop.definition.max_health),
                    )
                });
                for (key, health) in healths.collect::<Vec<_>>() {
                    sim.set_prop_health(&key, health)
                        .map_err(|error| FileError::Damaged(error.to_string()))?;
                }
                self.notices.push(ClientNotice::Props);
            }
            facts::PUBLISHERS => self.world.publishers = decode("the list of plug-ins", &bytes)?,
            (facts::SHARED_STATE, _) => {
                let (name, version, state): (String, u32, serde_bytes::ByteBuf) =
                    decode("systems", &bytes)?;
                sim.take_shared_state(&name, version, &state)?;
            }
            (facts::ACTOR, number) => {
                let (key, definition, controller): facts::Enlisted = self.catalog.decode(&bytes)?;
                let id = sim
                    .enlist(key, definition)
                    .ok_or_else(|| FileError::Damaged("an actor cannot be added".into()))?;
                self.replicas
                    .rows
                    .entry(number as u32)
                    .or_insert_with(|| Row::new(id))
                    .enlist(id, controller);
                self.notices.push(ClientNotice::Enlisted(id));
            }
            (facts::VALUE, digest) => {
                let value: (Key, Vec<u8>) = decode("value", &bytes)?;
                self.notices.push(ClientNotice::Value(value.0.clone()));
                self.world.values.insert(digest, value);
            }
            _ => self.hand_to_plugin(sim, key, Some(&bytes))?,
        }
        Ok(())
    }

    fn hand_to_plugin(
        &self,
        sim: &mut Kernel,
        (kind, id): FactKey,
        bytes: Option<&[u8]>,
    ) -> Result<(), FileError> {
        let publisher = facts::publisher_of(kind)
            .and_then(|(place, kind)| Some((self.world.publishers.get(place)?, kind)));
        let Some((name, kind)) = publisher else {
            return Ok(());
        };
        let plugin = sim.plugins.kinds().find(|plugin| plugin.name == name);
        let receive = plugin.and_then(|plugin| plugin.callbacks.receive);
        let receive = receive.ok_or_else(|| FileError::UnknownSystem(name.clone()))?;
        receive(sim, Fact { kind, id, bytes })
    }

    pub(super) fn remove(&mut self, sim: &mut Kernel, numbers: &[u32]) {
        for number in numbers {
            // A new actor can have taken over its key.
            let gone = self
                .replicas
                .rows
                .remove(number)
                .filter(|row| !self.replicas.has(row.id));
            self.notices
                .extend(gone.and_then(|row| despawn(sim, row.id)));
        }
    }
}
