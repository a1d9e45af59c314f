//! Hundreds of people who are not actors. Each decides ten times a second, and glides in between.

mod grid;
pub(crate) mod person;
pub(crate) mod step;
pub(crate) mod wounds;

pub use grid::Grid;
pub use person::{Activity, Stride, Tier};

use flank_ai::{Awareness, Eyes, Paths, Perceiver, PerceptionDefinition, Sense, Stimulus, Subject};
use flank_core::{Clock, Invalid, Key, Name, limits};
use flank_world::tuning::{Any, METRES, Sound};
use flank_world::wrap_degrees;
use glam::Vec3;
use person::{Person, Turn};
use serde::{Deserialize, Serialize};

use crate::plugin::Surroundings;

/// The most people in one crowd.
pub const PEOPLE: usize = 20_000;
/// How often a person decides.
pub const STRIDES_PER_SECOND: f32 = 10.0;
/// The work that a hero counts for. One of the medium tier counts for 1.
const HERO_WORK: u32 = 10;
const STARE_SECONDS: f32 = 2.0;

flank_world::tuning! {
    /// A crowd.
    CrowdDefinition {
        /// How many people it has.
        count: u32 = 50, 0..=PEOPLE as u32;
        /// They watch the enemies of this team, and raise its alarm.
        team: i32 = 1, Any;
        /// The middle of where those start whose schedule gives them no area.
        position: Vec3 = Vec3::ZERO, Sound;
        /// The size of that area.
        radius: f32 = 8.0, METRES;
        /// The schedules, which people take in turn.
        schedules: Vec<Key> = Vec::new(), Sound;
        /// Whether each person starts at another point of their schedule.
        is_staggered: bool = true, Any;
        /// The mean speed of their walk.
        walk_speed: f32 = 1.3, 0.1..=10.0;
        /// The mean speed of their flight.
        panic_speed: f32 = 4.5, 0.1..=10.0;
        /// How fast panic travels from where it began.
        panic_spread_speed: f32 = 4.0, METRES;
        /// Half the distance that people keep.
        person_radius: f32 = 0.3, 0.0..=0.5;
        /// Nobody further than this from an enemy is a hero, and nobody twice as far is of the medium tier.
        hero_range: f32 = 50.0, METRES;
        /// The nearest people are promoted until this is spent: 10 for a hero, on up to half of it, and 1 for the medium tier.
        work_budget: u32 = 1000, 0..=1_000_000;
        /// The senses of a hero.
        perception: PerceptionDefinition = civilian_senses(), Sound;
        /// Whether bullets and blasts pass through them.
        #[serde(default, deserialize_with = "flank_core::envelope::added")]
        is_invulnerable: bool = false, Any;
    }
}

/// The state of a crowd.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CrowdState {
    people: Vec<Person>,
}

/// A member of a crowd, as a game sees them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bystander {
    /// Their feet.
    pub position: Vec3,
    /// Where they face.
    pub yaw_degrees: f32,
    /// What they do.
    pub activity: Activity,
    /// How much thought they are given.
    pub tier: Tier,
    /// The index of their schedule's present entry.
    pub appointment: Option<usize>,
    /// From 0 to 1. Only heroes have any.
    pub suspicion: f32,
}

/// What a hero has found out.
#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// A body, by its key, from a place.
    Body(Key, Vec3),
    /// An enemy at a place, from a place.
    Enemy(Vec3, Vec3),
}

/// What a crowd's tick needs, beyond the scene.
pub struct Surround<'a> {
    /// Its tuning.
    pub definition: &'a CrowdDefinition,
    /// Everyone who can be seen.
    pub subjects: &'a [Subject],
    /// Whether a team is its enemy.
    pub is_enemy: &'a dyn Fn(i32) -> bool,
    /// Everyone's feet.
    pub grid: &'a Grid,
    /// Keys its random choices.
    pub seed: u64,
    /// A buffer for sorting.
    pub ranks: &'a mut Vec<(u32, u32)>,
    /// How many have chosen each exit.
    pub departures: &'a mut Vec<(Key, u32)>,
    /// Where its heroes report.
    pub findings: &'a mut Vec<Finding>,
}

/// Says how far through a stride that began at some tick a person is, some ticks before the present.
#[inline]
fn glide(clock: Clock, ticks_before: f32) -> impl Fn(u64) -> f32 + Copy {
    let per_tick = (clock.interval(STRIDES_PER_SECOND) as f32).recip();
    move |since| {
        let ticks = clock.tick.saturating_sub(since).min(1000) as u32 as f32;
        ((ticks - ticks_before) * per_tick).clamp(0.0, 1.0)
    }
}

impl CrowdState {
    /// Everyone, as they were some ticks before a tick began.
    pub fn people(
        &self,
        clock: Clock,
        ticks_before: f32,
    ) -> impl ExactSizeIterator<Item = Bystander> {
        let share_of = glide(clock, ticks_before);
        self.people.iter().map(move |person| {
            let Stride {
                from,
                to,
                since,
                activity,
            } = person.stride;
            let share = share_of(since);
            Bystander {
                position: from.0 + (to.0 - from.0) * share,
                yaw_degrees: from.1 + wrap_degrees(to.1 - from.1) * share,
                activity,
                tier: person.tier,
                appointment: person.routine.appointment(),
                suspicion: person.perception.suspicion(),
            }
        })
    }

    /// Everyone's present stride.
    pub fn strides(&self) -> impl ExactSizeIterator<Item = &Stride> {
        self.people.iter().map(|person| &person.stride)
    }

    /// On a client: has someone glide from where they are shown to where the server has them.
    pub fn mimic(&mut self, seat: usize, to: (Vec3, f32), activity: Activity, clock: Clock) {
        if seat >= self.people.len() {
            let mut unknown = Person::default();
            unknown.stride.activity = Activity::Gone;
            self.people.resize(seat.min(PEOPLE - 1) + 1, unknown);
        }
        if let Some(Person { stride, .. }) = self.people.get_mut(seat) {
            let share = (clock.since(stride.since) * STRIDES_PER_SECOND).min(1.0);
            let shown = (
                stride.from.0.lerp(stride.to.0, share),
                stride.from.1 + wrap_degrees(stride.to.1 - stride.from.1) * share,
            );
            let from = if stride.activity == Activity::Gone || shown.0.distance(to.0) > 5.0 {
                to
            } else {
                shown
            };
            *stride = Stride {
                from,
                to,
                since: clock.tick,
                activity,
            };
        }
    }

    /// Drops whoever is beyond a count.
    pub fn truncate(&mut self, count: usize) {
        self.people.truncate(count);
    }

    /// Adds everyone who is present to a grid.
    pub fn mark(&self, grid: &mut Grid) {
        self.people
            .iter()
            .filter(|person| person.is_present())
            .for_each(|person| grid.add(person.feet()));
    }

    /// Runs a tick.
    pub fn step(&mut self, around: &mut Surround, scene: &Surroundings, paths: &mut Paths) {
        let clock = scene.clock;
        let definition = around.definition;
        let interval = clock.interval(STRIDES_PER_SECOND);
        let seconds = interval as f32 * clock.rate.dt();
        let mut turn = Turn {
            definition,
            scene,
            paths,
            grid: around.grid,
            departures: around.departures,
            seed: around.seed,
            seconds,
        };
        self.truncate(definition.count as usize);
        for seat in self.people.len()..definition.count as usize {
            self.people.push(Person::new(seat, &mut turn));
        }
        // The first to decide changes, so that nobody always waits for a search.
        let seats =
            ((clock.tick % interval) as usize..self.people.len()).step_by(interval as usize);
        let first =
            ((clock.tick / interval).wrapping_mul(7919) % seats.len().max(1) as u64) as usize;
        for seat in seats.clone().skip(first).chain(seats.take(first)) {
            let person = &mut self.people[seat];
            if !person.is_present() {
                continue;
            }
            person.decide(seat, &mut turn);
            if person.tier == Tier::Hero && person.is_awake() {
                let eyes = person.eyes();
                let feet = person.feet();
                let mut perceiver = Perceiver {
                    state: &mut person.perception,
                    definition: &definition.perception,
                    clock,
                };
                perceiver.look_around(
                    scene,
                    eyes,
                    around.subjects,
                    |subject| (around.is_enemy)(subject.team),
                    seconds,
                );
                let bodies = around
                    .subjects
                    .iter()
                    .filter(|subject| subject.is_down && !(around.is_enemy)(subject.team));
                let seen = bodies.filter(|body| {
                    scene
                        .look(&definition.perception, eyes, body, false)
                        .is_some()
                });
                around
                    .findings
                    .extend(seen.map(|body| Finding::Body(body.key.clone(), feet)));
            }
        }
        for person in self
            .people
            .iter_mut()
            .filter(|person| person.tier == Tier::Hero)
        {
            let changed = Perceiver {
                state: &mut person.perception,
                definition: &definition.perception,
                clock,
            }
            .step()
            .is_some();
            let Some(place) = person.perception.last_known_position().filter(|_| changed) else {
                continue;
            };
            match person.perception.awareness() {
                Awareness::Hostile => around.findings.push(Finding::Enemy(place, person.feet())),
                Awareness::Alert => person.stare = (place, clock.after(STARE_SECONDS)),
                _ => {}
            }
        }
        if clock.is_turn(0, interval * 5) {
            self.rank(around);
        }
    }

    /// Gives the nearest to an enemy the most thought.
    fn rank(&mut self, around: &mut Surround) {
        let definition = around.definition;
        around.ranks.clear();
        around
            .ranks
            .extend((0..self.people.len() as u32).map(|seat| (u32::MAX, seat)));
        for enemy in around
            .subjects
            .iter()
            .filter(|subject| !subject.is_down && (around.is_enemy)(subject.team))
        {
            for (rank, person) in around
                .ranks
                .iter_mut()
                .zip(&self.people)
                .filter(|(_, person)| person.is_awake())
            {
                rank.0 = rank.0.min(enemy.feet.distance(person.feet()).to_bits());
            }
        }
        around.ranks.sort_unstable();
        let mut spent = 0;
        for &(distance, seat) in &*around.ranks {
            let (tier, work) = match f32::from_bits(distance) {
                distance
                    if distance <= definition.hero_range
                        && spent + HERO_WORK <= definition.work_budget / 2 =>
                {
                    (Tier::Hero, HERO_WORK)
                }
                distance
                    if distance <= definition.hero_range * 2.0
                        && spent < definition.work_budget =>
                {
                    (Tier::Medium, 1)
                }
                _ => (Tier::Background, 0),
            };
            spent += work;
            let person = &mut self.people[seat as usize];
            if std::mem::replace(&mut person.tier, tier) == Tier::Hero && tier != Tier::Hero {
                person.perception = Default::default();
            }
        }
    }

    /// Turns the heads of those who hear a noise. Returns where the nearest of them stands.
    pub fn hear(
        &mut self,
        definition: &CrowdDefinition,
        noise: &Stimulus,
        radius: f32,
        scene: &Surroundings,
    ) -> Option<Vec3> {
        let mut nearest: Option<Vec3> = None;
        let distance = |feet: Vec3| feet.distance(noise.position);
        for person in self
            .people
            .iter_mut()
            .filter(|person| person.tier != Tier::Background && person.is_awake())
        {
            let loudness = match person.tier {
                Tier::Hero => scene.loudness(noise.position, radius, person.eyes().position),
                _ => {
                    1.0 - distance(person.feet())
                        / (radius
                            * scene.settings.weather_noise_scale
                            * scene.settings.wall_muffling)
                }
            };
            if loudness > 0.0 {
                person.stare = (
                    noise.position,
                    scene.clock.after(STARE_SECONDS).max(person.stare.1),
                );
                nearest = nearest
                    .filter(|other| distance(*other) <= distance(person.feet()))
                    .or(Some(person.feet()));
                if person.tier == Tier::Hero {
                    let mut heard = noise.clone();
                    heard.strength *= loudness;
                    heard.sense = Sense::Hearing;
                    Perceiver {
                        state: &mut person.perception,
                        definition: &definition.perception,
                        clock: scene.clock,
                    }
                    .notice(&heard, 0.5);
                }
            }
        }
        nearest
    }

    /// Has those who are awake, and whose eyes pass a test, stop and stare at a place until a tick.
    pub fn turn_heads(&mut self, notices: impl Fn(Eyes) -> bool, place: Vec3, until: u64) {
        for person in &mut self.people {
            if person.is_awake() && notices(person.eyes()) {
                person.stare = (place, until);
            }
        }
    }

    /// Puts to sleep, until a tick, everyone whose feet pass a test.
    pub fn put_to_sleep(&mut self, is_reached: impl Fn(Vec3) -> bool, until: u64) {
        self.people
            .iter_mut()
            .filter(|person| person.is_awake() && is_reached(person.feet()))
            .for_each(|person| person.wakes = until);
    }

    /// Checks a crowd that came from a file.
    pub fn check_stored(&self) -> Result<(), Invalid> {
        limits::count("the number of people", self.people.len(), 0..=PEOPLE)?;
        self.people.iter().try_for_each(Person::check_stored)
    }
}

fn civilian_senses() -> PerceptionDefinition {
    let mut senses = PerceptionDefinition::default();
    senses.kind = Name::fixed("civilian");
    senses.detection_seconds = 6.0;
    senses.sight_range = 8.0;
    senses.touch_weight = 0.0;
    senses
}
