//! Keeps the facts of the plug-ins up to date.

use std::collections::BTreeMap;

use flank_core::Name;
use flank_net::FactKey;
use serde_bytes::Bytes;

use super::Notice;
use super::world::Post;
use crate::net::sharing::{Privacy, fact_key};
use crate::net::{Item, Memory, Publisher, facts};
use crate::{Event, Kernel};

#[derive(Default)]
pub(super) struct PluginFacts {
    /// The plug-ins that have published, in the order of their kinds of fact.
    publishers: Vec<(&'static str, Memory)>,
    /// The digests of the names of those whose whole state clients have.
    shared: Vec<u64>,
    /// The facts about items, of which each client gets those that it may know.
    pub item_facts: BTreeMap<FactKey, Vec<u8>>,
    pub items: Vec<Item>,
}

impl PluginFacts {
    pub fn publish(&mut self, sim: &Kernel, events: &[Event], post: &mut Post) {
        self.share_states(sim, post);
        self.items.clear();
        for kind in sim.plugins.kinds() {
            let Some(publish) = kind.callbacks.publish else {
                continue;
            };
            let Some((place, first_kind)) = self.enrol(kind.name, post) else {
                continue;
            };
            let mut send = |key, bytes: Option<&[u8]>, privacy| match (privacy, bytes) {
                (Privacy::Public, _) => post.set(kind.name, key, bytes),
                (Privacy::Item, Some(bytes)) => drop(self.item_facts.insert(key, bytes.into())),
                (Privacy::Item, None) => drop(self.item_facts.remove(&key)),
            };
            let mut publisher = Publisher {
                events,
                first_kind,
                post: &mut send,
            };
            publish(sim, &mut self.publishers[place].1, &mut publisher);
            if let Some(list_items) = kind.callbacks.items {
                let first = self.items.len();
                list_items(sim, &mut self.items);
                for Item { key, .. } in self.items.iter_mut().skip(first) {
                    *key = fact_key(first_kind, key.0, key.1);
                }
            }
        }
    }

    /// The place of a plug-in among the publishers, and its first kind of fact.
    fn enrol(&mut self, name: &'static str, post: &mut Post) -> Option<(usize, u8)> {
        let known = self.publishers.iter().position(|(other, _)| *other == name);
        let place = known.unwrap_or(self.publishers.len());
        let Some(first_kind) = facts::first_kind_of(place) else {
            let problem = format!("{name} cannot be sent: over {place} plug-ins publish");
            post.notices.push(Notice::Unsent(problem));
            return None;
        };
        if known.is_none() {
            self.publishers.push((name, Memory::default()));
            let names: Vec<_> = self.publishers.iter().map(|(name, _)| name).collect();
            post.write("the list of plug-ins", facts::PUBLISHERS, &names);
        }
        Some((place, first_kind))
    }

    fn share_states(&mut self, sim: &Kernel, post: &mut Post) {
        let before = self.shared.len();
        for (kind, bytes) in sim.shared_states() {
            let digest = Name::fixed(kind.name).digest();
            let state = (kind.name, kind.version, Bytes::new(&bytes));
            post.write(kind.name, (facts::SHARED_STATE, digest), &state);
            self.shared.push(digest);
        }
        let (old, new) = self.shared.split_at(before);
        for gone in old.iter().filter(|digest| !new.contains(digest)) {
            post.set("a system", (facts::SHARED_STATE, *gone), None);
        }
        self.shared.drain(..before);
    }
}
