//! Each watcher's look around. It changes only that watcher, so threads can share the watchers between them.

use flank_ai::{AiState, Scene, Stimulus, Subject, Watcher};
use flank_core::{Key, threads};
use flank_sim::{Actor, ActorId, Event, Kernel, Settings};

use crate::{StealthEvent, StealthState};

/// The actors that a thread takes at a time.
const PIECE: usize = 128;
/// Fewer actors than this are done before another thread has woken.
const LEAST_SHARED_ACTORS: usize = 1024;

/// What watchers have to pass on, in their order.
#[derive(Default)]
pub(crate) struct Noticed {
    changes: Vec<StealthEvent>,
    /// What each tells its allies.
    pub words: Vec<(ActorId, Stimulus)>,
    /// Each with its finder.
    pub bodies: Vec<(Key, Option<ActorId>)>,
}

/// What every watcher of a tick looks at.
struct View<'a> {
    scene: Scene<'a>,
    settings: &'a Settings,
    subjects: &'a [Subject],
    has_bodies: bool,
    /// The ticks between two thoughts, near an enemy and far from any.
    intervals: [u64; 2],
}

pub(crate) fn look_around(sim: &mut Kernel) {
    let (senses, stealth) = sim.plugins.both_mut::<AiState, StealthState>();
    let scene = senses.scene(&sim.level, &sim.settings, sim.tick);
    let work = &mut *stealth.work;
    let rates = [
        scene.settings.thoughts_per_second,
        scene.settings.distant_thoughts_per_second,
    ];
    let view = View {
        scene,
        settings: &sim.settings,
        subjects: &work.subjects,
        has_bodies: work.subjects.iter().any(|subject| subject.is_down),
        intervals: rates.map(|rate| scene.clock.interval(rate)),
    };
    let noticed = &mut work.noticed;
    let count = sim.actors.ids().len();
    if count < LEAST_SHARED_ACTORS {
        (0..count).for_each(|seat| view.watch(seat, sim.actors.at_mut(seat), noticed));
    } else {
        view.share(&mut sim.actors.all_mut(), noticed);
    }
    let changes = noticed.changes.drain(..);
    sim.events
        .extend(changes.map(|change| Event::Plugin(change.into())));
}

impl View<'_> {
    fn share(&self, actors: &mut [(ActorId, &Key, &mut Actor)], noticed: &mut Noticed) {
        let mut parts: Vec<_> = actors.chunks(PIECE).map(|_| Noticed::default()).collect();
        let pieces = actors.chunks_mut(PIECE).zip(&mut parts).enumerate();
        threads::for_each(pieces, 0, |(number, (actors, part))| {
            for (seat, (id, key, actor)) in (number * PIECE..).zip(actors) {
                self.watch(seat, (*id, key, actor), part);
            }
        });
        for part in parts {
            noticed.changes.extend(part.changes);
            noticed.words.extend(part.words);
            noticed.bodies.extend(part.bodies);
        }
    }

    #[inline]
    fn watch(
        &self,
        seat: usize,
        (id, key, actor): (ActorId, &Key, &mut Actor),
        noticed: &mut Noticed,
    ) {
        let (scene, settings) = (&self.scene, self.settings);
        let clock = scene.clock;
        let is_blind = actor.is_senseless();
        let team = actor.definition().team;
        let Some(mut perceiver) = actor.perceiver(clock) else {
            return;
        };
        let interval = perceiver.interval(self.intervals);
        if is_blind {
            perceiver.forget();
        } else if interval == 1 || clock.is_turn(seat, interval) {
            let eyes = actor.senses();
            let Some(again) = actor.perceiver(clock) else {
                return;
            };
            perceiver = again;
            // Comparing teams first spares reading the key.
            let is_enemy = |subject: &Subject| {
                settings.is_hostile(team, subject.team)
                    && (subject.team != team || subject.key != *key)
            };
            let seconds = interval as f32 * clock.rate.dt();
            perceiver.look_around(scene, eyes, self.subjects, is_enemy, seconds);
            let definition = perceiver.definition;
            if self.has_bodies && definition.faction_weight > 0.0 {
                let seen = (self.subjects.iter())
                    .filter(|body| body.is_down && !settings.is_hostile(team, body.team))
                    .filter(|body| scene.look(definition, eyes, body, false).is_some());
                (noticed.bodies).extend(seen.map(|body| (body.key.clone(), Some(id))));
            }
        }
        if let Some(before) = perceiver.step() {
            let now = perceiver.state.awareness();
            (noticed.changes).push(StealthEvent::AwarenessChanged(key.clone(), before, now));
            (noticed.words).extend(perceiver.word(before).map(|word| (id, word)));
        }
    }
}
