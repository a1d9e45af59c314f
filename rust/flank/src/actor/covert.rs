//! An actor's share of the state of stealth.

use flank_core::{Checked, Invalid, Key, Refusal, Validate, limits};
use flank_stealth::{
    Awareness, Clock, Condition, Deed, Disguise, Duty, Eyes, Guard, Kit, Mind, Perception,
    PerceptionDefinition, Stimulus, Task, Wish, check_guard, check_perception,
};
use flank_world::{Pose, Stance, check_point, turn};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{Actor, ActorDefinition};
use crate::refusal;
use crate::stealth::Struggle;

/// The share of the range of sight that perfume leaves.
const DAZZLED: f32 = 0.12;

/// Only actors that take part in stealth have one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Covert {
    pub condition: Condition,
    pub perception: Perception,
    pub guard: Guard,
    pub wish: Wish,
    pub kit: Kit,
    /// In the space of the body.
    pub eyes: Option<Pose>,
    /// In the grip of a takedown, or jammed.
    pub is_held: bool,
    /// A guard who is passing through an ally.
    pub squeezes: bool,
    /// One who has crouched to pass under something, and will stand up again.
    #[serde(default)]
    pub ducks: bool,
}

/// What other players are told of it. Suspicion is in 64ths.
#[derive(Serialize, Deserialize)]
pub(super) struct Glimpse {
    mind: (u8, Awareness, Option<Key>),
    guard: (Duty, Task),
    flags: [bool; 3],
    hidden_in: Option<Key>,
    worn: Option<Option<Disguise>>,
    holstered: Option<bool>,
    dragging: Option<Key>,
    deed: Option<Deed>,
    marked: Vec<Key>,
}

impl Actor {
    #[inline]
    pub(crate) fn covert(&self) -> Option<&Covert> {
        self.state.covert.as_deref()
    }

    #[inline]
    pub(crate) fn covert_mut(&mut self) -> &mut Covert {
        self.state.covert.get_or_insert_default()
    }

    /// Its tuning, its senses and its state together, if it has senses.
    #[inline]
    pub(crate) fn watcher(
        &mut self,
    ) -> Option<(&ActorDefinition, &PerceptionDefinition, &mut Covert)> {
        let senses = self.definition.perception.as_ref()?;
        Some((
            &self.definition,
            senses,
            self.state.covert.get_or_insert_default(),
        ))
    }

    /// Gives its senses a stimulus, which cannot lift suspicion beyond `most`.
    pub(crate) fn notice(&mut self, stimulus: &Stimulus, most: f32, clock: Clock) {
        if !self.is_down()
            && !self.is_helpless()
            && self.master().is_none()
            && let Some((_, definition, covert)) = self.watcher()
        {
            Mind {
                state: &mut covert.perception,
                definition,
                clock,
            }
            .notice(stimulus, most);
        }
    }

    /// What it has noticed, once it has senses and a tick has run.
    pub fn perception(&self) -> Option<&Perception> {
        self.definition
            .perception
            .as_ref()
            .and(self.covert())
            .map(|covert| &covert.perception)
    }

    /// What it does as a guard, once a tick has run.
    pub fn guard(&self) -> Option<&Guard> {
        self.definition
            .guard
            .as_ref()
            .and(self.covert())
            .map(|covert| &covert.guard)
    }

    /// Whether it is alive and knocked out.
    #[inline]
    pub fn is_unconscious(&self) -> bool {
        self.covert()
            .is_some_and(|covert| covert.condition.wakes.is_some())
            && self.is_alive()
    }

    /// Whether it is dead, downed or unconscious.
    #[inline]
    pub fn is_down(&self) -> bool {
        !self.is_alive() || self.is_unconscious() || self.is_downed()
    }

    /// Whether it is in the grip of a takedown, stunned or captive, or is electronic and jammed.
    #[inline]
    pub fn is_helpless(&self) -> bool {
        self.covert().is_some_and(|covert| covert.is_held) || self.is_captive()
    }

    /// Who has taken over its mind.
    #[inline]
    pub fn master(&self) -> Option<&Key> {
        Some(&self.covert()?.condition.master.as_ref()?.0)
    }

    /// Whether perfume or a flash has cut its sight short.
    #[inline]
    pub fn is_dazzled(&self) -> bool {
        self.covert()
            .is_some_and(|covert| covert.condition.dazzled_until > 0)
    }

    /// The container that its body is in.
    #[inline]
    pub fn hidden_in(&self) -> Option<&Key> {
        self.covert()?.condition.hidden_in.as_ref()
    }

    /// What it wears.
    pub fn disguise(&self) -> Option<&Checked<Disguise>> {
        self.covert()
            .and_then(|covert| covert.condition.worn.as_ref())
            .unwrap_or(&self.definition.disguise)
            .as_ref()
    }

    /// The body that it has in tow.
    #[inline]
    pub fn dragging(&self) -> Option<&Key> {
        self.covert()?.kit.dragging.as_ref()
    }

    /// The takedown or change of clothes that it is busy with at a tick.
    pub fn struggle(&self, tick: u64) -> Option<Struggle<'_>> {
        let Deed {
            takedown,
            victim,
            ticks: [first, last],
            ..
        } = self.covert()?.kit.deed.as_ref()?;
        let takedown =
            takedown.and_then(|index| self.definition.kit().takedowns.get(usize::from(index)));
        let progress = (tick.saturating_sub(*first) as f32
            / last.saturating_sub(*first).max(1) as f32)
            .min(1.0);
        Some(Struggle {
            victim,
            takedown,
            progress,
        })
    }

    /// Whether its weapon is out of sight.
    pub fn is_holstered(&self) -> bool {
        let chosen = self.covert().and_then(|covert| covert.kit.holstered);
        self.definition
            .infiltrator
            .as_ref()
            .is_some_and(|kit| chosen.unwrap_or(kit.starts_holstered))
    }

    /// The marks that it holds, including those that it has placed.
    pub fn marks(&self) -> u32 {
        let earned = self.covert().and_then(|covert| covert.kit.marks);
        self.definition.infiltrator.as_ref().map_or(0, |kit| {
            earned.unwrap_or(kit.starting_marks).min(kit.max_marks)
        })
    }

    /// Whom it has marked.
    pub fn marked(&self) -> &[Key] {
        self.covert().map_or(&[], |covert| &covert.kit.marked)
    }

    /// Where its eyes were placed, in the space of its body.
    pub fn eye_pose(&self) -> Option<Pose> {
        self.covert()?.eyes
    }

    /// Where its senses are, and where they face.
    #[inline]
    pub fn eyes(&self) -> (Vec3, Vec3) {
        let (feet, yaw) = (self.position(), self.state.yaw);
        match self.covert().and_then(|covert| covert.eyes) {
            Some(pose) => (
                feet + turn(pose.position, yaw),
                turn(pose.rotation * Vec3::NEG_Z, yaw),
            ),
            None => (
                feet + Vec3::Y * self.state.motor.eye_height(self.definition.body())
                    + self.state.cover.offset(),
                turn(Vec3::NEG_Z, yaw),
            ),
        }
    }

    #[inline]
    pub(crate) fn senses(&self) -> Eyes {
        let (position, direction) = self.eyes();
        Eyes {
            position,
            direction,
            keenness: match self.covert().map(|covert| &covert.condition) {
                Some(Condition {
                    dazzled_until: 1.., ..
                }) => DAZZLED,
                _ => 1.0,
            } * self.attribute(crate::attribute::VISION).unwrap_or(1.0),
        }
    }

    /// Whether something keeps it from moving and fighting.
    #[inline]
    pub(super) fn is_restrained(&self) -> bool {
        self.covert().is_some_and(|covert| {
            covert.is_held || covert.condition.wakes.is_some() || covert.kit.deed.is_some()
        }) || self.is_downed()
            || self.is_captive()
            || self.remote_view().is_some()
            || self.state.is_frozen
    }

    /// Whether it can move and fight: it is not down, held, busy or looking through a gadget.
    #[inline]
    pub fn can_act(&self) -> bool {
        self.able().is_ok()
    }

    #[inline]
    pub(crate) fn able(&self) -> Result<(), Refusal> {
        self.living()?;
        match self.is_restrained() {
            false => Ok(()),
            true if self.is_unconscious() => Err(refusal::UNCONSCIOUS),
            true if self.is_downed() => Err(refusal::DOWNED),
            true if self.state.is_frozen => Err(refusal::FROZEN),
            true => Err(refusal::BUSY),
        }
    }

    /// Moves it as part of a continuous motion that its motor has no say in.
    pub(crate) fn shift(&mut self, to: Vec3) {
        self.state.motor.teleport(to);
    }

    /// Has its motor slide it along the ground in the next tick. Says whether it has one.
    pub(crate) fn haul(&mut self, velocity: Vec2) -> bool {
        let has_motor = self.definition.motor.is_some();
        if has_motor {
            self.state.driven = Some(velocity);
        }
        has_motor
    }

    /// Turns an attacker into the pose of his takedown, and returns the velocity that takes him there.
    #[inline]
    pub(super) fn step_into_pose(&mut self, dt: f32) -> Option<Vec2> {
        let pose = self
            .covert()?
            .kit
            .deed
            .as_ref()
            .filter(|deed| deed.takedown.is_some() && self.definition.motor.is_some())?
            .pose;
        self.state.yaw = pose.yaw();
        Some(((pose.position - self.position()).xz() / dt).clamp_length_max(4.0))
    }

    /// Has it lie down or get up.
    pub(crate) fn set_lying(&mut self, is_lying: bool) {
        self.state.chosen_stance = if is_lying {
            Stance::Prone
        } else {
            Stance::Standing
        };
    }

    /// Has it kneel or stand up.
    pub(crate) fn set_kneeling(&mut self, is_kneeling: bool) {
        self.state.chosen_stance = if is_kneeling {
            Stance::Crouched
        } else {
            Stance::Standing
        };
    }

    /// The tick at which it can see again.
    pub fn dazzled_until(&self) -> u64 {
        self.covert()
            .map_or(0, |covert| covert.condition.dazzled_until)
    }

    pub(crate) fn face(&mut self, yaw: f32) {
        self.state.yaw = yaw;
    }

    pub(super) fn glimpse(&self) -> Option<Glimpse> {
        let Covert {
            condition,
            perception,
            guard,
            kit,
            is_held,
            ..
        } = self.covert()?;
        Some(Glimpse {
            mind: (
                (perception.suspicion() * 64.0).ceil() as u8,
                perception.awareness(),
                perception.target().cloned(),
            ),
            guard: (guard.duty(), guard.task()),
            flags: [
                condition.wakes.is_some(),
                *is_held,
                perception.has_contact(),
            ],
            hidden_in: condition.hidden_in.clone(),
            worn: condition.worn.as_ref().map(|worn| worn.as_deref().cloned()),
            holstered: kit.holstered,
            dragging: kit.dragging.clone(),
            deed: kit.deed.clone(),
            marked: kit.marked.clone(),
        })
    }

    pub(super) fn mimic_glimpse(&mut self, glimpse: Option<Glimpse>) -> Result<(), Invalid> {
        let eyes = self.covert().and_then(|covert| covert.eyes);
        let Some(glimpse) = glimpse else {
            self.state.covert = eyes.map(|_| {
                Box::new(Covert {
                    eyes,
                    ..Covert::default()
                })
            });
            return Ok(());
        };
        let Glimpse {
            mind: (suspicion, awareness, target),
            guard: (duty, task),
            flags: [is_unconscious, is_held, has_contact],
            hidden_in,
            worn,
            holstered,
            dragging,
            deed,
            marked,
        } = glimpse;
        let worn = worn
            .map(|worn| worn.map(Checked::new).transpose())
            .transpose()?;
        let covert = Covert {
            condition: Condition {
                wakes: is_unconscious.then_some(u64::MAX),
                hidden_in,
                worn,
                ..Condition::default()
            },
            perception: flank_stealth::mimic_perception(
                f32::from(suspicion.min(64)) / 64.0,
                awareness,
                target,
                has_contact,
            ),
            guard: flank_stealth::mimic_guard(duty, task),
            kit: Kit {
                holstered,
                dragging,
                deed,
                marked,
                ..Kit::default()
            },
            eyes,
            is_held,
            ..Covert::default()
        };
        covert.validate()?;
        *self.covert_mut() = covert;
        Ok(())
    }
}

impl Validate for Covert {
    fn validate(&self) -> Result<(), Invalid> {
        check_perception(&self.perception)?;
        check_guard(&self.guard)?;
        self.kit.check_stored()?;
        limits::range("pace", self.wish.pace, 0.0..=1.0)?;
        self.wish
            .toward
            .iter()
            .try_for_each(|corner| check_point("a corner", *corner))?;
        self.eyes.iter().try_for_each(Pose::validate)
    }
}
