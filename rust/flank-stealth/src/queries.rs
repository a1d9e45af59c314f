//! What a game can ask about stealth. None of it changes state.

use easy_ext::ext;
use flank_ai::{ConditionQueries, Perception, Sighting, Subject, Watcher, WatcherQueries};
use flank_core::{Key, Name};
use flank_sim::{ActorId, Kernel};
use flank_world::check_point;
use glam::Vec3;

use crate::fixture::Places;
use crate::{Alarm, Bystander, Concern, InfiltratorQueries, StealthState, review, watchers};

fn look_at(sim: &Kernel, watcher: ActorId, subject: &Subject, was_seen: bool) -> Option<Sighting> {
    let watcher = sim.actor(watcher).filter(|actor| !actor.is_senseless())?;
    flank_ai::scene(sim).look(
        watcher.definition().tuning::<Perception>()?,
        watcher.senses(),
        subject,
        was_seen,
    )
}

/// What watchers see, and what crowds and alarms are at.
#[ext(StealthQueries)]
pub impl Kernel {
    /// The bodies in a container.
    #[doc(hidden)]
    fn bodies_in<'a>(&'a self, container: &'a Key) -> impl Iterator<Item = ActorId> {
        self.actors
            .iter()
            .filter(move |(.., actor)| actor.hidden_in() == Some(container))
            .map(|(id, ..)| id)
    }

    /// What a watcher has of an actor in view now, whatever their team or clothes.
    fn sighting(&self, watcher: ActorId, target: ActorId) -> Option<Sighting> {
        let actor = self
            .actor(target)
            .filter(|actor| actor.hidden_in().is_none())?;
        let key = self.actor_key(target)?;
        let was_seen = self
            .actor(watcher)?
            .perception()
            .is_some_and(|perception| perception.has_contact() && perception.target() == Some(key));
        look_at(
            self,
            watcher,
            &watchers::subject(self, key, actor),
            was_seen,
        )
        .filter(|_| watcher != target)
    }

    /// What a watcher would have in view of someone of a height who stood there.
    fn sighting_at(&self, watcher: ActorId, feet: Vec3, height: f32) -> Option<Sighting> {
        check_point("feet", feet)
            .ok()
            .filter(|()| (0.0..=100.0).contains(&height))?;
        let nobody = Subject {
            key: self.actor_key(watcher)?.clone(),
            team: 0,
            feet,
            height,
            is_down: false,
            detection: 1.0,
            disguise: None,
            light: Default::default(),
        };
        look_at(self, watcher, &nobody, false)
    }

    /// The far edge of a watcher's cone on the ground at height `floor`, from left to right, as walls and smoke cut it.
    /// A standing person inside it is seen, if there is light.
    #[doc(hidden)]
    fn cone_outline(&self, watcher: ActorId, floor: f32, rays: usize) -> Vec<Vec3> {
        let scene = flank_ai::scene(self);
        let watcher = self.actor(watcher).filter(|actor| {
            !actor.is_down() && !actor.is_helpless() && floor.abs() <= flank_world::EXTENT
        });
        let edge = watcher.and_then(|actor| {
            Some(scene.outline(
                actor.definition().tuning::<Perception>()?,
                actor.senses(),
                floor + 1.8 * 0.92,
                rays.clamp(2, 1024),
            ))
        });
        edge.into_iter()
            .flatten()
            .map(|point| point.with_y(floor))
            .collect()
    }

    /// How fast suspicion of an actor grows for their clothes and conduct. It is 1 without a disguise.
    fn suspicion_scale(&self, id: ActorId) -> f32 {
        self.actor(id)
            .and_then(|actor| {
                Some(
                    actor
                        .disguise()?
                        .suspicion_scale(watchers::conduct(self, actor)?),
                )
            })
            .unwrap_or(1.0)
    }

    /// Whether an actor is in a zone that their clothes do not allow.
    fn is_trespassing(&self, id: ActorId) -> bool {
        self.actor(id).is_some_and(|actor| {
            watchers::conduct(self, actor).map_or_else(
                || self.zones_at(actor.position()).next().is_some(),
                |conduct| conduct.is_trespassing,
            )
        })
    }

    /// The names of the zones at a place.
    fn zones_at(&self, feet: Vec3) -> impl Iterator<Item = &Name> {
        self.fixtures.areas_at(feet).map(|area| &area.name)
    }

    /// A team's alarm, if it is on.
    fn alarm(&self, team: i32) -> Option<&Alarm> {
        self.state::<StealthState>().alerts.alarm(team)
    }

    /// How many people have left by an exit, or are running to it.
    fn departures(&self, exit: &Key) -> u32 {
        self.state::<StealthState>()
            .alerts
            .departures
            .iter()
            .find(|row| row.0 == *exit)
            .map_or(0, |row| row.1)
    }

    /// The members of a crowd, as they were up to a tick ago. They appear in its first tick.
    fn people(&self, crowd: &Key, ticks_before: f32) -> impl Iterator<Item = Bystander> {
        let people = self.state::<StealthState>().crowds.get(crowd);
        people
            .into_iter()
            .flat_map(move |people| people.people(self.clock(), ticks_before))
    }

    /// Finds what is set up in a way that cannot work. It searches for paths, so it is not for every tick.
    fn review(&mut self) -> Vec<Concern> {
        review::review(self)
    }
}
