//! Which of the plug-ins' items one client is sent.

use flank_core::Key;
use flank_net::FactKey;
use glam::Vec3;

use super::hiding::{Senses, Subject};
use super::relevance::Scene;

/// An event this near to where an item was a tick ago is taken to be about it.
const SAME_PLACE: f32 = 1.0;

/// Each with its place.
#[derive(Default)]
pub(super) struct Items {
    now: Vec<(FactKey, Vec3)>,
    before: Vec<(FactKey, Vec3)>,
}

impl Items {
    /// `has_actor` says whether the client is sent an actor, and so what they carry.
    pub fn update(&mut self, senses: &mut Senses, scene: &Scene, has_actor: impl Fn(&Key) -> bool) {
        std::mem::swap(&mut self.now, &mut self.before);
        self.now.clear();
        for item in scene.items {
            let is_friendly = item
                .team
                .is_some_and(|team| !senses.is_hostile(team, scene));
            let is_noticed = |senses: &Senses| {
                let is_heard = |radius| senses.is_within(item.target.middle, radius);
                item.earshot.is_some_and(is_heard) || senses.may_see(&item.target, scene)
            };
            let is_known = match &item.carrier {
                _ if senses.sees_all || is_friendly => true,
                Some(carrier) => has_actor(carrier),
                None => senses.knows(Subject::Item(item.key), item.is_new, scene, is_noticed),
            };
            self.now
                .extend(is_known.then_some((item.key, item.target.middle)));
        }
        self.now.sort_unstable_by_key(|(key, _)| *key);
    }

    /// Each item that the client has or had a tick ago, with whether it has it now.
    pub fn changes(&self) -> impl Iterator<Item = (FactKey, bool)> {
        let is_gone = |key: &FactKey| self.now.binary_search_by_key(key, |(key, _)| *key).is_err();
        let gone = self.before.iter().map(|(key, _)| *key).filter(is_gone);
        gone.map(|key| (key, false))
            .chain(self.now.iter().map(|(key, _)| (*key, true)))
    }

    /// Whether the client had an item at a place a tick ago.
    pub fn had_one_at(&self, place: Vec3) -> bool {
        self.before
            .iter()
            .any(|(_, at)| at.distance(place) < SAME_PLACE)
    }
}
