//! What a watcher has noticed, and how sure he is.

mod definition;
pub(crate) mod watcher;

pub use definition::{Awareness, PerceptionDefinition, Sense};

use flank_core::{Clock, Invalid, Key, Name, Validate, limits};
use flank_world::check_point;
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::sight::LOSE_SCALE;
use crate::{Eyes, Scene, Subject};

/// The causes that a watcher remembers.
const CAUSES: usize = 8;
/// Nobody turns hostile on a noise or on hearsay.
const UNSEEN: f32 = 0.95;
/// Between the axes of two who touch.
const TOUCH: f32 = 0.8;
/// The suspicion that a touch adds in a second.
const TOUCH_RATE: f32 = 2.0;
/// Further than this beyond his sight, nobody can reach a watcher's cone between two slow thoughts.
const DISTANT: f32 = 8.0;

static ENEMY: Name = Name::fixed("enemy");
static DISGUISE: Name = Name::fixed("disguise");
static TRESPASS: Name = Name::fixed("trespass");
static RECOGNIZED: Name = Name::fixed("recognized");
static TOUCHED: Name = Name::fixed("touch");

/// Something to notice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stimulus {
    /// The sense that it reaches.
    pub sense: Sense,
    /// What it was, such as `footstep` or `body`.
    pub label: Name,
    /// Who caused it.
    pub source: Option<Key>,
    /// Where it seemed to come from.
    pub position: Vec3,
    /// The suspicion that it adds, before the weight of the sense. A faction's word raises suspicion to this much.
    pub strength: f32,
}

impl Stimulus {
    /// A stimulus that nobody caused.
    pub fn new(sense: Sense, label: impl Into<Name>, position: Vec3, strength: f32) -> Self {
        Self {
            sense,
            label: label.into(),
            source: None,
            position,
            strength,
        }
    }

    /// The same, caused by someone.
    pub fn by(self, source: Option<Key>) -> Self {
        Self { source, ..self }
    }
}

impl Validate for Stimulus {
    fn validate(&self) -> Result<(), Invalid> {
        self.label.validate("label")?;
        check_point("position", self.position)?;
        limits::range("strength", self.strength, 0.0..=1e6)
    }
}

/// A reason for a watcher's suspicion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cause {
    /// Its latest instance. Its strength is all the suspicion that it has added.
    pub stimulus: Stimulus,
    /// When that was.
    pub tick: u64,
}

/// The state of a watcher's mind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Perception {
    suspicion: f32,
    awareness: Awareness,
    target: Option<Key>,
    last_known: Option<Vec3>,
    /// What he has in view or in touch. Its strength is per second.
    contact: Option<Stimulus>,
    causes: Vec<Cause>,
    /// When he last noticed anything.
    noticed: u64,
    /// Whether the last thing to raise his suspicion was hearsay, which he does not pass on.
    is_secondhand: bool,
    is_distant: bool,
}

impl Perception {
    /// From 0 to 1.
    #[inline]
    pub fn suspicion(&self) -> f32 {
        self.suspicion
    }

    /// The level of his suspicion.
    #[inline]
    pub fn awareness(&self) -> Awareness {
        self.awareness
    }

    /// Whom he suspects.
    pub fn target(&self) -> Option<&Key> {
        self.target.as_ref()
    }

    /// Where he last noticed something.
    pub fn last_known_position(&self) -> Option<Vec3> {
        self.last_known
    }

    /// Whether he had his target in view or in touch at his last thought.
    pub fn has_contact(&self) -> bool {
        self.contact.is_some()
    }

    /// Whether he has noticed anything from a tick on.
    #[doc(hidden)]
    pub fn has_noticed_since(&self, since: u64) -> bool {
        self.noticed >= since
    }

    /// Whether he has only been told.
    #[doc(hidden)]
    pub fn is_secondhand(&self) -> bool {
        self.is_secondhand
    }

    /// Where an enemy stood who last wounded him, and when that was.
    #[doc(hidden)]
    pub fn latest_attack(&self) -> Option<(Vec3, u64)> {
        let is_attack = |cause: &&Cause| {
            cause.stimulus.sense == Sense::Damage && cause.stimulus.source.is_some()
        };
        let cause = self.causes.iter().rfind(is_attack)?;
        Some((cause.stimulus.position, cause.tick))
    }

    /// What has raised his suspicion since it was last 0, oldest first.
    pub fn causes(&self) -> &[Cause] {
        &self.causes
    }
}

/// The steps of a watcher's tick. They are apart from `Perception`, which games can read.
pub struct Perceiver<'a> {
    /// The state.
    pub state: &'a mut Perception,
    /// The tuning.
    pub definition: &'a PerceptionDefinition,
    /// The present.
    pub clock: Clock,
}

impl Perceiver<'_> {
    /// The ticks between his thoughts.
    #[inline]
    pub fn interval(&self, [near, distant]: [u64; 2]) -> u64 {
        if self.state.is_distant && self.state.suspicion == 0.0 {
            distant
        } else {
            near
        }
    }

    /// Takes in a stimulus, which cannot lift suspicion beyond `most`.
    pub fn notice(&mut self, stimulus: &Stimulus, most: f32) {
        let before = self.state.suspicion;
        let strength = stimulus.strength * self.definition.weight(stimulus.sense);
        if strength <= 0.0 {
            return;
        }
        let after = match stimulus.sense {
            Sense::Faction => strength.min(UNSEEN),
            Sense::Hearing => (before + strength).min(UNSEEN),
            _ => before + strength,
        };
        // What he sees now matters more than anything he hears.
        if self.state.contact.is_none()
            || stimulus.sense == Sense::Damage && self.state.awareness < Awareness::Hostile
        {
            self.state.last_known = Some(stimulus.position);
            if stimulus.sense != Sense::Hearing && stimulus.source.is_some() {
                self.state.target.clone_from(&stimulus.source);
            }
        }
        self.raise(stimulus, after.min(most) - before);
    }

    fn raise(&mut self, stimulus: &Stimulus, by: f32) {
        let state = &mut *self.state;
        let by = by.min(1.0 - state.suspicion);
        state.noticed = self.clock.tick;
        // A wound is kept even when he can get no surer, since it says where the fire comes from.
        if by <= 0.0 && stimulus.sense != Sense::Damage {
            return;
        }
        let by = by.max(0.0);
        state.suspicion += by;
        state.is_secondhand = stimulus.sense == Sense::Faction;
        let is_same = |cause: &Cause| {
            (
                cause.stimulus.sense,
                &cause.stimulus.label,
                &cause.stimulus.source,
            ) == (stimulus.sense, &stimulus.label, &stimulus.source)
        };
        let mut cause = match state.causes.iter().rposition(is_same) {
            Some(at) => state.causes.remove(at),
            None => Cause {
                stimulus: Stimulus {
                    strength: 0.0,
                    ..stimulus.clone()
                },
                tick: 0,
            },
        };
        if state.causes.len() >= CAUSES {
            state.causes.remove(0);
        }
        cause.stimulus.strength = (cause.stimulus.strength + by).min(1e6);
        (cause.stimulus.position, cause.tick) = (stimulus.position, self.clock.tick);
        state.causes.push(cause);
    }

    /// Looks at every enemy, and keeps the one who stands out most. `seconds` have passed since the last look.
    pub fn look_around(
        &mut self,
        scene: &Scene,
        eyes: Eyes,
        subjects: &[Subject],
        is_enemy: impl Fn(&Subject) -> bool,
        seconds: f32,
    ) {
        let far = scene.sight_range(self.definition, eyes) * LOSE_SCALE + DISTANT;
        let mut best: Option<(f32, Sense, &'static Name, &Subject)> = None;
        self.state.is_distant = true;
        for subject in subjects.iter().filter(|subject| {
            subject.feet.distance_squared(eyes.position) < far * far
                && !subject.is_down
                && is_enemy(subject)
        }) {
            self.state.is_distant = false;
            if let Some((rate, sense, label)) = self
                .regard(scene, eyes, subject)
                .filter(|found| best.is_none_or(|best| found.0 > best.0))
            {
                best = Some((rate, sense, label, subject));
            }
        }
        let (Some((rate, sense, label, subject)), old) = (best, self.state.contact.take()) else {
            return;
        };
        let before = old.as_ref().map_or(0.0, |contact| contact.strength);
        // A key is costly to copy, so one that is still right is kept.
        let source = old
            .and_then(|old| old.source)
            .filter(|key| *key == subject.key);
        let contact = Stimulus::new(sense, label.clone(), subject.feet, rate.min(1e6))
            .by(source.or_else(|| Some(subject.key.clone())));
        if self.state.target != contact.source {
            self.state.target.clone_from(&contact.source);
        }
        self.state.last_known = Some(contact.position);
        // The change came half an interval ago on average, so the time to be spotted does not depend on the interval.
        self.raise(
            &contact,
            (contact.strength - before) * (seconds - self.clock.rate.dt()) * 0.5,
        );
        self.state.contact = Some(contact);
    }

    /// The suspicion a second that someone causes, and why.
    #[inline]
    fn regard(
        &self,
        scene: &Scene,
        eyes: Eyes,
        subject: &Subject,
    ) -> Option<(f32, Sense, &'static Name)> {
        let definition = self.definition;
        let is_target = self.state.target.as_ref() == Some(&subject.key);
        // Clothes no longer fool one who is hunting their wearer.
        let disguise = subject
            .disguise
            .as_ref()
            .filter(|_| !is_target || self.state.awareness < Awareness::Hostile);
        let seen = scene
            .look(
                definition,
                eyes,
                subject,
                is_target && self.state.contact.is_some(),
            )
            .map(|sighting| {
                let plain = sighting.weight * sighting.exposure;
                let (share, sense, label) = match disguise {
                    Some((worn, scale))
                        if sighting.distance <= worn.enforcer_range
                            && worn.enforcers.contains(&definition.kind) =>
                    {
                        ((plain * scale).max(2.0), Sense::Disguise, &RECOGNIZED)
                    }
                    Some((_, scale)) => (
                        plain * scale,
                        Sense::Disguise,
                        if *scale >= 1.75 { &TRESPASS } else { &DISGUISE },
                    ),
                    None => (plain, Sense::Sight, &ENEMY),
                };
                (
                    share * subject.detection * definition.weight(sense)
                        / definition.detection_seconds,
                    sense,
                    label,
                )
            });
        let nearest = subject.nearest(eyes.position);
        let touches = definition.touch_weight > 0.0
            && nearest.xz().distance_squared(eyes.position.xz()) <= TOUCH * TOUCH
            && (nearest.y - eyes.position.y).abs() < 1.2
            && scene
                .level
                .is_line_clear(eyes.position, nearest, scene.mask);
        let felt = touches.then(|| {
            (
                TOUCH_RATE * definition.touch_weight * disguise.map_or(1.0, |(_, scale)| *scale),
                Sense::Touch,
                &TOUCHED,
            )
        });
        seen.into_iter()
            .chain(felt)
            .filter(|found| found.0 > 0.0)
            .reduce(|a, b| if b.0 > a.0 { b } else { a })
    }

    /// Lets a tick pass. Returns the awareness that he had, when it has changed.
    #[inline]
    pub fn step(&mut self) -> Option<Awareness> {
        if self.state.suspicion == 0.0
            && self.state.contact.is_none()
            && self.state.awareness == Awareness::Calm
        {
            return None;
        }
        let dt = self.clock.rate.dt();
        if let Some(contact) = self.state.contact.take() {
            self.raise(&contact, contact.strength * dt);
            self.state.contact = Some(contact);
        } else if self.state.noticed != self.clock.tick {
            let fall = dt / self.definition.decay_seconds(self.state.awareness).max(dt);
            self.state.suspicion = Some(self.state.suspicion - fall)
                .filter(|left| *left > 1e-5)
                .unwrap_or_default();
            if self.state.suspicion == 0.0 {
                self.state.causes.clear();
                self.state.target = None;
            }
        }
        let now = self
            .definition
            .awareness(self.state.suspicion, self.state.awareness);
        Some(std::mem::replace(&mut self.state.awareness, now)).filter(|before| *before != now)
    }

    /// What he tells his allies on reaching his level from another. Hearsay is not passed on, so it dies out.
    pub fn word(&self, before: Awareness) -> Option<Stimulus> {
        let state = &*self.state;
        let position = state
            .last_known
            .filter(|_| state.awareness > before.max(Awareness::Curious) && !state.is_secondhand)?;
        Some(
            Stimulus::new(Sense::Faction, Name::fixed("told"), position, 0.7)
                .by(state.target.clone()),
        )
    }

    /// When he last noticed anything.
    pub fn noticed(&self) -> u64 {
        self.state.noticed
    }

    /// Forgets everything. His awareness follows at the next step.
    pub fn forget(&mut self) {
        *self.state = Perception {
            awareness: self.state.awareness,
            ..Perception::default()
        };
    }
}

/// Checks a perception that came from a file or a packet.
pub fn check_perception(state: &Perception) -> Result<(), Invalid> {
    limits::range("suspicion", state.suspicion, 0.0..=1.001)?;
    limits::count("the number of causes", state.causes.len(), 0..=CAUSES)?;
    check_point("last_known_position", state.last_known.unwrap_or_default())?;
    state
        .causes
        .iter()
        .map(|cause| &cause.stimulus)
        .chain(&state.contact)
        .try_for_each(Stimulus::validate)
}

/// As much of a perception as a client is told.
fn mimic_perception(
    suspicion: f32,
    awareness: Awareness,
    target: Option<Key>,
    has_contact: bool,
) -> Perception {
    let contact = has_contact.then(|| Stimulus::new(Sense::Sight, ENEMY.clone(), Vec3::ZERO, 0.0));
    Perception {
        suspicion,
        awareness,
        target,
        contact,
        ..Perception::default()
    }
}
