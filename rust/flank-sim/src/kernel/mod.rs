//! The simulation: what it holds, and what it can be asked.

mod acts;
mod backlog;
mod bounding_spheres;
mod client;
mod commands;
mod damage;
mod dry_run;
mod fixtures;
mod frame;
mod history;
mod journal;
mod movers;
mod paths;
mod plugins;
mod props;
mod riding;
mod shots;
mod sights;
mod spawning;
mod step;
mod storage;
mod stored_geometry;
mod watching;

pub use commands::ENTITIES;
pub use dry_run::DryRun;
pub use frame::Frame;
pub use journal::Input;
pub(crate) use journal::Journal;
pub use movers::MoverState;
pub(crate) use movers::Movers;
pub use paths::{Pathfinding, SearchBudget};
pub use props::{Prop, PropDefinition};
pub use riding::{Support, bounded};
pub use shots::Bullet;
pub use sights::{TraceHit, WIDEST_SWEEP};
pub use spawning::{Respawner, RespawnerDefinition};
pub use storage::{PlacedActor, SaveLabel};

use flank_combat::{Anchor, Anchors, CoverSpot};
use flank_core::{Checked, Clock, Invalid, Key, Keyed, Name, Value, limits};
use flank_world::{
    Body, BodyDefinition, Contacts, Crowd, HitboxRig, Level, Pose, Ray, Stance, check_point,
};
use glam::Vec3;

use crate::actor::{Ground, Round};
use crate::{Act, Actor, ActorId, Authority, Event, Fixtures, Intent, Noise, Scratch, Settings};

/// A level and everything in it. A clone is a snapshot, and shares the level's geometry.
///
/// Its hidden fields are for plug-ins that must borrow several at once.
#[derive(Clone)]
pub struct Kernel {
    #[doc(hidden)]
    pub settings: Checked<Settings>,
    #[doc(hidden)]
    pub tick: u64,
    /// Whether a server decides, and this only predicts.
    #[doc(hidden)]
    pub is_client: bool,
    #[doc(hidden)]
    pub level: Level,
    #[doc(hidden)]
    pub actors: Keyed<ActorId, Actor>,
    #[doc(hidden)]
    pub movers: Movers,
    #[doc(hidden)]
    pub fixtures: Fixtures,
    #[doc(hidden)]
    pub paths: Pathfinding,
    #[doc(hidden)]
    pub plugins: plugins::Plugins,
    #[doc(hidden)]
    pub events: Vec<Event>,
    anchors: Anchors,
    props: props::Props,
    riding: riding::Riding,
    /// What has come from outside, while a replay is recorded.
    journal: Option<Box<Journal>>,
    /// Whether a replay runs it, and nothing else can change it.
    is_sealed: bool,
    /// In the order of their names.
    rigs: Vec<(Name, Checked<HitboxRig>)>,
    backlog: backlog::Backlog,
    history: history::History,
    progress: step::Progress,
    revision: u64,
    scratch: Scratch<Buffers>,
}

/// Working memory, kept so that a tick need not allocate. A copy starts without it.
#[derive(Default)]
struct Buffers {
    crowd: Crowd,
    /// Whether the crowd has every actor as it is now.
    crowd_is_current: bool,
    spheres: bounding_spheres::BoundingSpheres,
    contacts: Contacts,
    rounds: Vec<Round>,
    fallen: Vec<ActorId>,
    acts: Vec<(ActorId, Act)>,
    /// Whether the simulation is at its own work, in a part of a tick or in a command. What is done meanwhile
    /// is not written to the journal, and plug-ins listen to its events when the work is over.
    is_at_work: bool,
}

/// Where a ray met the level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The point.
    pub position: Vec3,
    /// Of the surface, toward the ray.
    pub normal: Vec3,
    /// The key of the body.
    pub body: Key,
    /// What it is made of there.
    pub surface: Name,
}

/// Whether a line is short and near enough for the arithmetic of a ray. NaN is not.
#[inline]
fn can_trace(from: Vec3, to: Vec3) -> bool {
    (from.abs() + to.abs()).element_sum() < 1e12
}

impl Kernel {
    /// An empty simulation with no plug-ins.
    #[doc(hidden)]
    pub fn new(settings: Checked<Settings>) -> Self {
        Self {
            settings,
            tick: 0,
            is_client: false,
            level: Level::default(),
            actors: Keyed::default(),
            movers: Movers::default(),
            anchors: Anchors::default(),
            props: Keyed::default(),
            paths: paths::Pathfinding::default(),
            fixtures: Fixtures::default(),
            plugins: Default::default(),
            riding: riding::Riding::default(),

            journal: None,
            is_sealed: false,
            rigs: Vec::new(),
            revision: 0,
            backlog: Default::default(),
            history: history::History::default(),
            progress: step::Progress::default(),
            events: Vec::new(),
            scratch: Scratch::default(),
        }
    }

    /// Its tuning.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// How many ticks have run.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The tick, and its length.
    #[inline]
    pub fn clock(&self) -> Clock {
        Clock {
            tick: self.tick,
            rate: self.settings.tick_rate,
        }
    }

    /// Whether what a tick does here counts.
    #[inline]
    pub fn authority(&self) -> Authority {
        if self.is_client {
            Authority::Predicted
        } else {
            Authority::Server
        }
    }

    /// A number that changes whenever actors or fixtures may have come, gone or been retuned. A plug-in's cache can compare it.
    #[inline]
    pub fn revision(&self) -> u64 {
        self.revision
    }

    fn note_change(&mut self) {
        self.revision = self.revision.wrapping_add(1);
    }

    /// The events that have not been taken yet.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// For a plug-in: makes a noise that is neither a step nor a shot, unless its radius is 0.
    pub fn make_noise(&mut self, position: Vec3, radius: f32, source: Option<ActorId>) {
        let noise = Noise::new(position, radius, source);
        self.events
            .extend((radius > 0.0).then_some(Event::Noise(noise)));
    }

    /// Takes the events that commands have caused since the last tick.
    pub fn drain_events(&mut self) -> std::vec::Drain<'_, Event> {
        self.hand_out_events()
    }

    /// Every actor, in key order.
    pub fn actors(&self) -> impl ExactSizeIterator<Item = (ActorId, &Key, &Actor)> {
        self.actors.iter()
    }

    /// An actor, unless it was removed.
    #[inline]
    pub fn actor(&self, id: ActorId) -> Option<&Actor> {
        self.actors.get(id)
    }

    /// The id of the actor with this key.
    pub fn actor_id(&self, key: &Key) -> Option<ActorId> {
        self.actors.id(key)
    }

    /// The key of an actor.
    pub fn actor_key(&self, id: ActorId) -> Option<&Key> {
        self.actors.key(id)
    }

    /// The key of an actor, or an empty one if it was removed.
    #[doc(hidden)]
    pub fn key_of(&self, id: ActorId) -> Key {
        self.actors.key(id).cloned().unwrap_or_else(|| "".into())
    }

    /// The actor with this key, and its id.
    pub fn find_actor(&self, key: &Key) -> Option<(ActorId, &Actor)> {
        let id = self.actors.id(key)?;
        Some((id, self.actors.get(id)?))
    }

    /// A key that no actor has, the same on every machine that has the same state.
    #[doc(hidden)]
    pub fn unused_key(&self) -> Key {
        let key = |number: usize| Key::from(format!("#{}.{number}", self.tick));
        let is_used = |number: usize| self.actor_id(&key(number)).is_some();
        // A tick's keys are numbered from 0, so a binary search finds an unused one.
        let (mut low, mut unused) = (0, 0);
        while is_used(unused) {
            (low, unused) = (unused + 1, unused * 2 + 1);
        }
        while low < unused {
            let middle = low.midpoint(unused);
            if is_used(middle) {
                low = middle + 1;
            } else {
                unused = middle;
            }
        }
        key(unused)
    }

    /// The controls of an actor.
    #[inline]
    pub fn intent_mut(&mut self, id: ActorId) -> Option<&mut Intent> {
        self.note_touch(id);
        // The controls move nothing until the next tick, so the bounding spheres still hold.
        self.actors
            .get_mut_uncounted(id)
            .filter(|_| !self.is_sealed)
            .map(|actor| &mut actor.intent)
    }

    /// Sets one of an actor's [`intent_fields`](crate::ActorDefinition::intent_fields), until it is set again.
    pub fn set_intent_field(
        &mut self,
        id: ActorId,
        name: impl Into<Name>,
        value: Value,
    ) -> Result<(), crate::CommandError> {
        if self.is_sealed {
            return Ok(());
        }
        self.note_touch(id);
        let actor = self
            .actors
            .get_mut(id)
            .ok_or_else(|| crate::CommandError::unknown("actor", "of this id"))?;
        actor.set_intent_field(&name.into(), value)
    }

    /// A mover.
    pub fn mover(&self, key: &Key) -> Option<&MoverState> {
        self.movers.find(key)
    }

    /// Every mover, in key order.
    pub fn movers(&self) -> impl ExactSizeIterator<Item = (&Key, &MoverState)> {
        self.movers.0.iter().map(|(_, key, mover)| (key, mover))
    }

    /// Whether the level has a rig of this name.
    #[doc(hidden)]
    pub fn has_rig(&self, name: &Name) -> bool {
        self.rigs.iter().any(|(other, _)| other == name)
    }

    /// Every cover anchor, in key order.
    pub fn anchors(&self) -> impl ExactSizeIterator<Item = (&Key, &Anchor)> {
        self.anchors.iter().map(|(_, key, anchor)| (key, anchor))
    }

    /// Every body of the level in key order, with what it was made from and where it is now.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = (&Key, &BodyDefinition, Pose)> {
        self.level
            .iter()
            .map(|(_, key, body): (_, _, &Body)| (key, body.definition(), body.pose()))
    }

    /// What a body of the level is made from.
    pub fn body(&self, key: &Key) -> Option<&BodyDefinition> {
        Some(self.level.body(self.level.id(key)?)?.definition())
    }

    /// Whether no part of the level blocks sight between two points. A point that is not
    /// finite, or is far outside the world, sees nothing.
    #[inline]
    pub fn is_line_clear(&self, from: Vec3, to: Vec3) -> bool {
        can_trace(from, to) && self.level.is_line_clear(from, to, self.settings.sight_mask)
    }

    /// The first part of the level between two points, on the layers of `mask`.
    pub fn cast_ray(&self, from: Vec3, to: Vec3, mask: u32) -> Option<RayHit> {
        let ray = Ray::new(
            from,
            (to - from)
                .try_normalize()
                .filter(|_| can_trace(from, to))?,
        );
        let hit = self.level.cast(&ray, from.distance(to), mask)?;
        Some(RayHit {
            position: ray.at(hit.distance),
            normal: hit.normal,
            body: self.level.key(hit.body)?.clone(),
            surface: self.level.surface(hit.body, hit.part),
        })
    }

    fn ground(&self) -> Ground<'_> {
        Ground {
            level: &self.level,
            anchors: &self.anchors,
            mask: self.settings.movement_mask,
        }
    }

    /// Whether the level and the other actors leave an actor room for a stance.
    pub fn has_room(&self, id: ActorId, stance: Stance) -> bool {
        self.actor(id).is_some_and(|actor| {
            let height = actor.definition().body().height(stance.posture());
            let mut others = self.actors().filter(|(other, ..)| *other != id);
            actor.has_room(stance, self.ground(), &mut Contacts::default())
                && !others
                    .any(|(.., other)| actor.pillar().would_rise_into(height, &other.pillar()))
        })
    }

    /// Whether an actor has an anchor within reach.
    pub fn can_enter_cover(&self, id: ActorId) -> bool {
        self.actor(id)
            .is_some_and(|actor| actor.can_enter_cover(self.ground()))
    }

    /// The point on the floor under an actor's eye, once its lean is complete.
    pub fn peek_position(&self, id: ActorId) -> Option<Vec3> {
        Some(self.actor(id)?.peek_position(self.ground()))
    }

    /// The best free place within `radius` of an actor that hides it from an eye at `threat`.
    pub fn best_cover(
        &self,
        id: ActorId,
        threat: Vec3,
        radius: f32,
    ) -> Result<Option<CoverSpot>, Invalid> {
        check_point("threat", threat)?;
        limits::range("radius", radius, 0.0..=flank_world::EXTENT)?;
        let is_taken = |place: Vec3| {
            self.actors().any(|(other, _, actor)| {
                other != id && actor.is_alive() && actor.position().distance(place) < 0.7
            })
        };
        Ok(self.actor(id).and_then(|actor| {
            flank_combat::best_cover(
                &self.anchors,
                &self.level,
                self.settings.bullet_mask,
                [actor.position(), threat],
                radius,
                is_taken,
            )
        }))
    }

    /// Anchors for every wall of the level that can hide an actor. They are not added.
    pub fn generate_anchors(&self) -> Vec<(Key, Anchor)> {
        flank_combat::generate_anchors(&self.level, self.settings.movement_mask)
    }
}
