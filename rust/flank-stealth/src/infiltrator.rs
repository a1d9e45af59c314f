//! What a player can do in stealth.

use flank_core::limits::{self, SECONDS};
use flank_core::{Invalid, Key, Name};
use flank_sim::{Act, Component, Movement, MovementMode, Status, Tag, Turn, TurnWorld, register};
use flank_world::tuning::{Any, METRES, SHARE, Sound};
use flank_world::{Pose, turn};
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::InfiltratorQueries;
use crate::routine::yaw_of;

/// Between the feet of the two in a takedown.
const EMBRACE: f32 = 0.72;

flank_world::tuning! {
    /// A way to bring someone down at arm's length. The default is a choke.
    Takedown {
        /// What the game calls it.
        name: Name = Name::fixed("choke"), Sound;
        /// From feet to feet.
        reach: f32 = 1.6, 0.0..=20.0;
        /// How far from straight behind the victim it can begin. With 180 it works from the front.
        half_angle_degrees: f32 = 70.0, 0.0..=180.0;
        /// How long both are held.
        seconds: f32 = 2.0, SECONDS;
        /// How far the struggle is heard.
        noise_radius: f32 = 2.5, METRES;
        /// Whether it kills.
        is_lethal: bool = false, Any;
        /// How long a victim who lives stays down. With 0 they never wake.
        knockout_seconds: f32 = 0.0, SECONDS;
    }
}

impl Takedown {
    /// Lethal and almost silent, from close behind.
    pub fn garrote() -> Self {
        Self {
            name: Name::fixed("garrote"),
            half_angle_degrees: 45.0,
            seconds: 2.5,
            noise_radius: 1.0,
            is_lethal: true,
            ..Self::default()
        }
    }

    /// Lethal, quick and louder, from any side.
    pub fn knife() -> Self {
        Self {
            name: Name::fixed("knife"),
            half_angle_degrees: 180.0,
            seconds: 0.7,
            noise_radius: 5.0,
            is_lethal: true,
            ..Self::default()
        }
    }
}

/// The poses of the attacker and the victim, if the attacker is within a takedown's angle.
pub fn embrace(
    takedown: &Takedown,
    attacker: Vec3,
    victim: Vec3,
    victim_yaw: f32,
) -> Option<[Pose; 2]> {
    let facing = turn(Vec3::NEG_Z, victim_yaw);
    let toward = (victim - attacker).with_y(0.0).normalize_or(facing);
    (toward.angle_between(facing).to_degrees() <= takedown.half_angle_degrees + 0.1).then(|| {
        [
            Pose::at((victim - toward * EMBRACE).with_y(attacker.y)).turned(yaw_of(toward)),
            Pose::at(victim).turned(victim_yaw),
        ]
    })
}

flank_world::tuning! {
    /// What an actor can do in stealth.
    InfiltratorDefinition {
        /// Their takedowns.
        takedowns: Vec<Takedown> = vec![Takedown::default(), Takedown::garrote(), Takedown::knife()], Sound;
        /// How near a body, a container or a door must be.
        reach: f32 = 2.0, 0.0..=20.0;
        /// Their speed with a body in tow.
        drag_speed_scale: f32 = 0.5, SHARE;
        /// The time to change clothes, which is at least 2 s.
        swap_seconds: f32 = 2.0, 2.0..=86_400.0;
        /// The most marks that they can hold.
        max_marks: u32 = 4, 0..=64;
        /// The marks that they start with.
        starting_marks: u32 = 0, 0..=64;
        /// How far they can mark and execute.
        mark_range: f32 = 30.0, METRES;
        /// Scales the damage of the rounds of an execution.
        execute_damage_scale: f32 = 4.0, 0.0..=1000.0;
        /// Whether their weapon is out of sight at first.
        starts_holstered: bool = true, Any;
    }
}

/// Something that holds an infiltrator still for a while.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Deed {
    /// The index of the takedown. With `None` it is a change of clothes.
    pub takedown: Option<u8>,
    /// Who it is done to.
    pub victim: Key,
    /// Where the infiltrator stands for it.
    pub pose: Pose,
    /// Its first and last tick.
    pub ticks: [u64; 2],
}

/// An actor's takedowns and marks, and the body that it has in tow.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Infiltrator {
    /// The body in tow.
    pub(crate) dragging: Option<Key>,
    /// What holds them still.
    pub(crate) deed: Option<Deed>,
    /// The marks that they hold, once that has changed.
    pub(crate) marks: Option<u32>,
    /// Whom they have marked.
    pub(crate) marked: Vec<Key>,
    /// Set once the weapon has been drawn or put away.
    #[doc(hidden)]
    pub holstered: Option<bool>,
}

/// How fast an attacker steps into the pose of a takedown, in metres a second.
const STEP_IN_SPEED: f32 = 4.0;

impl Component for Infiltrator {
    const NAME: &'static str = "infiltrator";
    const TAGS: &'static [Tag<Self>] = &[
        ("state.dragging", |it, _| it.dragging.is_some()),
        ("state.takedown", |it, _| it.deed.is_some()),
        ("state.holstered", |_, actor| actor.is_holstered()),
    ];
    const OUTLIVES_TUNING: bool = true;

    type Tuning = InfiltratorDefinition;
    type Visible = Self;

    /// A body in tow slows them, and a takedown takes them to its pose.
    fn movement(
        &mut self,
        tuning: &InfiltratorDefinition,
        turn: &mut Turn,
        world: TurnWorld,
    ) -> Movement {
        let actor = &mut *turn.actor;
        match &self.deed {
            Some(Deed {
                takedown: Some(_),
                pose,
                ..
            }) if actor.definition().motor.is_some() => {
                actor.face(pose.yaw());
                let velocity = (pose.position - actor.position()).xz() / world.clock.rate.dt();
                Movement::taken_over(MovementMode::Slide(
                    velocity.clamp_length_max(STEP_IN_SPEED),
                ))
            }
            _ if self.dragging.is_some() => Movement::scaled(tuning.drag_speed_scale),
            _ => Movement::FREE,
        }
    }

    fn status(&self, _: &InfiltratorDefinition) -> Status {
        if self.deed.is_some() {
            Status::BUSY
        } else {
            Status::empty()
        }
    }

    fn allows(&self, act: Act) -> bool {
        let takes_one_hand = matches!(
            act,
            Act::Drop | Act::Hide | Act::UseDoor | Act::Holster | Act::Mark | Act::TakeDisguise
        );
        self.deed.is_none() && (self.dragging.is_none() || takes_one_hand)
    }

    fn visible(&self) -> Self {
        Self {
            marks: None,
            ..self.clone()
        }
    }

    fn mimic(&mut self, visible: Self) {
        *self = visible;
    }

    fn validate(&self) -> Result<(), Invalid> {
        limits::list("marked", &self.marked)?;
        self.deed.iter().try_for_each(|deed| deed.pose.validate())
    }
}

register!(component Infiltrator);

/// A takedown or a change of clothes that is under way.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Struggle<'a> {
    /// Who it is done to.
    pub victim: &'a Key,
    /// The takedown. With `None` it is a change of clothes.
    pub takedown: Option<&'a Takedown>,
    /// From 0 to 1.
    pub progress: f32,
}
