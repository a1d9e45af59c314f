//! Keeps the facts about the settings, the movers and the props up to date.

use flank_core::{Checked, Key, envelope};
use flank_net::FactKey;
use serde::Serialize;

use super::Notice;
use crate::net::facts::{self, Forecast};
use crate::{Kernel, Settings};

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

    pub fn write(&mut self, what: &str, key: FactKey, value: &impl Serialize) {
        self.set(what, key, Some(&envelope::encode(value)));
    }
}

#[derive(Default)]
pub(super) struct World {
    rules: Option<(Settings, u64)>,
    /// What clients expect of the movers, and when they were told.
    forecast: Forecast,
    pub sent: u64,
    /// The props that the level began with. A late joiner has those that are gone too.
    props: Option<Vec<Key>>,
}

impl World {
    pub fn publish(&mut self, sim: &Kernel, post: &mut Post) {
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
        let actual = Forecast::of(sim, post.tick);
        let life = Forecast::LIFE * u64::from(sim.settings().tick_rate.per_second());
        if actual != self.forecast || post.tick - self.sent >= life {
            post.write("the movers", facts::MOVERS, &actual);
            (self.forecast, self.sent) = (actual, post.tick);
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
    }
}
