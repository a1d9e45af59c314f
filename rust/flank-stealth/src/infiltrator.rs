//! What a player can do in stealth, and what can be done to a body.

use flank_core::limits::{self, SECONDS};
use flank_core::{Checked, Invalid, Key, Name};
use flank_world::{Pose, turn};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Disguise;
use crate::routine::yaw_of;
use crate::tuning::{Any, METRES, SHARE, Sound};

/// Between the feet of the two in a takedown.
const EMBRACE: f32 = 0.72;

crate::tuning! {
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

crate::tuning! {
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

/// A press of a control for the hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Act {
    /// The takedown of this index, on the nearest enemy in front.
    Takedown(u8),
    /// Uses the gadget of this index, throws the one that is cooking, or ends a remote view.
    Gadget(u8),
    /// Takes hold of the nearest body.
    Drag,
    /// Lets go of it.
    Drop,
    /// Puts it in the nearest container.
    Hide,
    /// Takes the clothes of the nearest body.
    TakeDisguise,
    /// Marks or unmarks the enemy nearest to the middle of the view.
    Mark,
    /// Fires at each marked enemy in sight.
    Execute,
    /// Puts the weapon away.
    Holster,
    /// Takes it out. So does aiming or firing.
    Draw,
    /// Opens or shuts the nearest door.
    UseDoor,
    /// Starts the fuse of the gadget of this index, and keeps it in hand.
    Cook(u8),
    /// Looks through the team's next camera or drone.
    Watch,
    /// Kicks the nearest door open, or a barrier.
    Kick,
    /// Takes the nearest weapon or attachment.
    PickUp,
    /// Puts the weapon in hand on the floor.
    DropWeapon,
    /// Revives the nearest ally who is downed.
    Revive,
    /// Shouts at the hostile in the middle of the view to give up.
    Suppress,
    /// Cuffs the nearest one who gave up.
    Cuff,
    /// Secures the nearest hostage.
    Secure,
    /// Breaks off placing, reviving or cuffing.
    Cancel,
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

/// An infiltrator's state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Kit {
    /// The body in tow.
    pub dragging: Option<Key>,
    /// What holds them still.
    pub deed: Option<Deed>,
    /// The marks that they hold, once that has changed.
    pub marks: Option<u32>,
    /// Whom they have marked.
    pub marked: Vec<Key>,
    /// Set once the weapon has been drawn or put away.
    pub holstered: Option<bool>,
}

/// What has been done to an actor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    /// Set while unconscious.
    pub wakes: Option<u64>,
    /// In the grip of a takedown, or jammed, before this tick.
    pub helpless_until: u64,
    /// Whether the body has been dragged.
    pub was_dragged: bool,
    /// The container that the body is in.
    pub hidden_in: Option<Key>,
    /// Whether the body has been found.
    pub is_found: bool,
    /// What they wear, once that has changed.
    #[serde(with = "change")]
    pub worn: Option<Option<Checked<Disguise>>>,
    /// Can hardly see before this tick.
    pub dazzled_until: u64,
    /// Who has taken over their mind, and until which tick.
    pub master: Option<(Key, u64)>,
}

impl Kit {
    /// Checks a kit that came from a file or a packet.
    pub fn check_stored(&self) -> Result<(), Invalid> {
        limits::list("marked", &self.marked)?;
        self.deed.iter().try_for_each(|deed| deed.pose.validate())
    }
}

/// Stores a change to nothing apart from no change.
mod change {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<T: Serialize, S: Serializer>(
        value: &Option<T>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        value.as_ref().map(|value| (value,)).serialize(to)
    }

    pub fn deserialize<'a, T: Deserialize<'a>, D: Deserializer<'a>>(
        from: D,
    ) -> Result<Option<T>, D::Error> {
        Ok(Option::<(T,)>::deserialize(from)?.map(|(value,)| value))
    }
}
