//! Keeps the facts about the settings, the movers, the props and a game's own systems up to date.

use std::collections::BTreeMap;

use flank_core::{Checked, Key, envelope};
use flank_net::FactKey;
use serde::Serialize;

use super::Notice;
use crate::net::covert;
use crate::net::facts::{self, Forecast};
use crate::{Settings, Sim};

/// Where facts go, and the tick that they are of.
pub(super) struct Post<'a> {
    pub link: &'a mut flank_net::Server,
    pub notices: &'a mut Vec<Notice>,
    pub tick: u64,
}

impl Post<'_> {
    pub fn set(&mut self, what: &str, key: FactKey, bytes: Option<&[u8]>) {
        if let Err(problem) = self.link.set_fact(key, bytes) {
            self.notices
                .push(Notice::Unsent(format!("{what} cannot be sent: {problem}")));
        }
    }

    fn write(&mut self, what: &str, key: FactKey, value: &impl Serialize) {
        self.set(what, key, Some(&envelope::encode(value)));
    }
}

#[derive(Default)]
pub(super) struct World {
    rules: Option<(Settings, u64)>,
    /// What clients expect of the movers, and when they were told.
    forecast: Forecast,
    pub told: u64,
    /// The props that the level began with. A late joiner has those that are gone too.
    props: Option<Vec<Key>>,
    /// The facts about gadgets and dropped weapons, of which each client gets those that it may know.
    pub items: BTreeMap<FactKey, Vec<u8>>,
    works: crate::net::works::Ledger,
    pub standings: crate::net::contest::Standings,
}

impl World {
    pub fn publish(&mut self, sim: &Sim, post: &mut Post) {
        let offset = sim.tick().wrapping_sub(post.tick);
        if self
            .rules
            .as_ref()
            .is_none_or(|(settings, old)| settings != sim.settings() || *old != offset)
        {
            let mut public = sim.settings().clone();
            public.spread_secret = 0;
            let rules: facts::Rules = (Checked::new(public).unwrap_or_default(), offset);
            post.write("the settings", facts::RULES, &rules);
            self.rules = Some((sim.settings().clone(), offset));
        }
        self.forecast.run_to(post.tick, sim);
        let (actual, life) = (
            Forecast::of(sim, post.tick),
            Forecast::LIFE * u64::from(sim.settings().tick_rate.per_second()),
        );
        if actual != self.forecast || post.tick - self.told >= life {
            post.write("the movers", facts::MOVERS, &actual);
            (self.forecast, self.told) = (actual, post.tick);
        }
        let hurt = sim
            .props()
            .filter(|(_, prop)| prop.health() < prop.definition.max_health);
        let first = self
            .props
            .get_or_insert_with(|| sim.props().map(|(key, _)| key.clone()).collect());
        let gone = first.iter().filter(|key| sim.prop(key).is_none());
        let props: facts::Props = hurt
            .map(|(key, prop)| (key.digest(), prop.health()))
            .chain(gone.map(|key| (key.digest(), 0.0)))
            .collect();
        post.write("the props", facts::PROPS, &props);
        post.set(
            "the state of stealth",
            facts::AFFAIRS,
            Some(&covert::write_affairs(sim)),
        );
        self.works.publish(sim, |key, bytes| match (key.0, bytes) {
            (facts::DEVICE | facts::DROPPED, Some(bytes)) => {
                _ = self.items.insert(key, bytes.into())
            }
            (facts::DEVICE | facts::DROPPED, None) => _ = self.items.remove(&key),
            _ => post.set("the state of pickups and panels", key, bytes),
        });
        self.standings
            .publish(sim, |key, bytes| post.set("the match", key, Some(bytes)));
        let clock = sim.clock();
        for (_, key, throng) in sim
            .stealth()
            .throngs
            .iter()
            .filter(|_| clock.is_turn(0, clock.interval(flank_stealth::STRIDES_PER_SECOND)))
        {
            if let Some(crate::Fixture::Crowd(crowd)) = sim.fixture(key) {
                post.set(
                    "a crowd",
                    (facts::CROWD, key.digest()),
                    Some(&covert::write_people(throng, crowd.position)),
                );
            }
        }
        post.write(
            "the game's own systems",
            facts::SYSTEMS,
            &sim.save_systems(),
        );
    }
}
