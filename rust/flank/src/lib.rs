//! Flank's simulation, which needs no engine.
//!
//! A [`Sim`] holds a level and its actors. [`Intent`]s drive the actors, [`Command`]s make every
//! other change, and [`step`](Kernel::step) runs one tick and reports [`Event`]s. The same inputs give the
//! same [`state_hash`](Kernel::state_hash).
//!
//! The [`kit`] sets up a test in a few lines:
//!
//! ```
//! use flank::kit::Scenario;
//!
//! let mut scene = Scenario::new();
//! let shooter = scene.shooter([0.0, 0.0, 0.0]);
//! let target = scene.target([0.0, 0.0, -10.0]);
//! scene.wall([-2.0, 0.0, -5.0], [2.0, 3.0, -5.05], "wood");
//! scene.aim_at(shooter, [0.0, 1.1, -10.0]);
//! scene.intent(shooter).pull_trigger();
//! scene.run(1.0);
//! assert_eq!(scene.shots(shooter).count(), 11);
//! assert!(!scene[target].is_alive(), "a plank does not stop a rifle");
//! ```
//!
//! Each genre is a Cargo feature: `stealth`, `tactics` and `rts`. The [`prelude`] has the methods that
//! Flank's plug-ins add to a simulation and to an actor.
//!
//! Lengths are metres and times are seconds. Y is up, forward is -Z, and an actor's position is at
//! its feet. Angles are degrees: a look is `(yaw, pitch)`, positive to the left and up.

mod first_version;
pub mod kit;
pub mod paths;
#[cfg(feature = "rts")]
pub mod rts;
mod sim;

pub use sim::Sim;

pub use flank_combat::table;
pub use flank_combat::{
    AimDefinition, AimPhase, Anchor, Attachment, AttachmentSlot, Category, CoverDefinition,
    CoverHeight, CoverSpot, Damage, FireMode, Lean, RecoilCurve, RecoilKey, SpreadDefinition,
    Trigger, Weapon, WeaponDefinition, WeaponPhase,
};
pub use flank_core::envelope::FileError;
pub use flank_core::files::write_file;
pub use flank_core::threads::set_thread_count;
pub use flank_core::{
    AbilityDefinition, AttributeDefinition, Checked, Clock, EffectDefinition, EffectKind, Hook,
    Invalid, Key, Modifier, Name, Operation, Random, Refusal, Stacking, TickRate, Validate, Value,
};
pub use flank_modes::telemetry;
pub use flank_net::lockstep;
pub use flank_sim::{
    Act, Actor, ActorDefinition, ActorId, AnyEvent, Change, Command, CommandError, Context, Cue,
    Event, Fixture, Hit, HookCall, Intent, Kernel, MoverState, Noise, NoiseKind, PlacedActor,
    Presence, Prop, PropDefinition, RayHit, Respawner, RespawnerDefinition, SaveLabel, Settings,
    Shot, Stage, Step, Stored, Struck, System, TraceHit, Verdict, WeaponChange, register, replay,
};
pub use flank_world::{
    BodyDefinition, BodyEdit, Figure, Footsteps, Gait, HeightField, Hitbox, HitboxRig, HitboxShape,
    MotorDefinition, Mount, MoverDefinition, MoverMode, Part, Pose, RootMotion, Shape, Stance,
    Surface, Zone,
};
pub use glam::{Affine3A, Quat, Vec2, Vec3};

/// The methods that Flank's plug-ins add to a [`Sim`] and to an [`Actor`].
pub mod prelude {
    pub use flank_ai::{AiQueries, ConditionQueries, WatcherQueries};
    pub use flank_combat_ai::{CombatQueries, SpawnerQueries};
    pub use flank_gear::{DeviceQueries, GearQueries, ItemQueries, PeopleQueries};
    pub use flank_missions::MissionQueries;
    pub use flank_modes::MatchQueries;
    #[cfg(feature = "stealth")]
    pub use flank_stealth::{InfiltratorQueries, StealthQueries};
    #[cfg(feature = "tactics")]
    pub use flank_tactics::{breach::BreachQueries, party::PartyQueries};
    pub use flank_traversal::TraversalQueries;
}

/// The two ways into the kernel, which Flank's own genres use too: a [`Plugin`](plugin::Plugin) has state of its own, and a
/// [`Component`](plugin::Component) lives in an actor.
pub mod plugin {
    pub use flank_core::envelope::{decode, encode};
    pub use flank_sim::net::{
        ClientRequest, Fact, Item, Memory, Onlooker, PlayerSeat, Publisher, Request, Target,
        Viewpoint,
    };
    pub use flank_sim::{
        ActRequest, Audience, Authority, Callbacks, Component, CustomEvent, CustomFixture,
        CustomSettings, Guarding, Handicap, Movement, MovementMode, Payload, Plugin, Rules,
        Scratch, Status, Tag, TickStep, Turn, TurnWorld,
    };
}

/// Client-server play, with no I/O and no clock. The caller carries packets and says what time it is.
///
/// A [`Server`](net::Server) decides everything in its [`Sim`]. A [`Client`](net::Client) predicts its own actors in a
/// copy of the level, and shows the others a little in the past. [`Match`](kit::Match) joins them by a simulated link, for tests.
pub mod net {
    pub use flank_sim::net::{
        Channel, Client, ClientNotice, ClientStats, Conditions, Content, DATAGRAM_BYTES, Farewell,
        LOCAL_PREFIX, Link, NetworkOptions, Notice, Packet, PeerId, PeerStats, Server,
        ServerOptions, ShotView, Suspicion, Token, Traffic, content_of, is_flank_packet,
    };
}

/// Perception, and the light, smoke and disguises that bear on it.
pub mod ai {
    pub use flank_ai::{
        AiEvent, Awareness, Brightness, Cause, Cloud, Disguise, Light, LightKind, Machine,
        Perception, PerceptionDefinition, PerceptionSettings, Sense, Sighting, Stimulus, Weather,
    };
}

/// Gadgets, projectiles, pickups, breakable panels, revival and custody.
///
/// An actor works them through [`Intent::act`]. Panels and pickups are [`Fixture`]s.
pub mod gear {
    pub use flank_combat::{
        Activation, Delivery, Gadget, GadgetEffect, GadgetEffectKind, GearDefinition,
    };
    pub use flank_gear::{
        Belongings, Captive, CarriedShield, CarriedShieldDefinition, Custody, Device, Directive,
        DroppedItem, DroppedWeapon, Gear, GearEvent, GearEventKind, Items, ItemsDefinition,
        Occupant, Panel, Pickup, PickupKind, Revivable, Revival, Ruin, StrikeDefinition,
        StrikeEvent, Striker, Usable,
    };
}

/// Ladders, ledges, slides, water and falls.
///
/// Ladders and water are [`Fixture`]s, which every actor with a motor uses. The rest needs the tuning of a [`Traversal`](traversal::Traversal).
pub mod traversal {
    pub use flank_traversal::{
        Ladder, Traversal, TraversalDefinition, TraversalEvent, TraversalMode, Water,
    };
}

/// How those whom the computer controls fight, ready-made enemies, and spawners that send them in waves.
pub mod combat_ai {
    pub use flank_combat_ai::{
        CombatEvent, CombatStyle, Combatant, CombatantDefinition, Directive, Enemy, Reason,
        Spawner, SpawnerEvent, SpawnerState, Tactic, WaveEntry,
    };
}

/// Missions: objectives, triggers, flags, the report, and the director that paces a fight.
///
/// Each [`Objective`](missions::Objective), [`Trigger`](missions::Trigger) and [`Director`](missions::Director) is a [fixture](Fixture).
pub mod missions {
    pub use flank_missions::{
        Action, ActionKind, Bark, BarkChooser, Branch, Briefing, Campaign, CampaignError, Chapter,
        ChosenBark, Condition, Cutscene, Difficulty, Directive, Director, DirectorEvent,
        DirectorState, Fault, Member, Members, Mission, MissionEvent, Mode, Objective,
        ObjectiveKind, ObjectiveState, Operation, Pace, Played, Progress, Report, Status, Trigger,
        member_name, week_of,
    };
}

/// Whole matches: rulesets, players, bots, loadouts and rewards.
///
/// A level needs [`SpawnPoint`](modes::SpawnPoint)s, and the [`Site`](modes::Site)s of its objective, as [fixtures](Fixture).
/// [`Directive::Start`](modes::Directive::Start) opens a match, and [`Sim::contest`] says how it stands.
pub mod modes {
    pub use flank_modes::{
        Directive, Goal, GoalKind, Interlude, Loadout, MatchEvent, MatchEventKind, MatchState,
        Objective, Outcome, Perk, Phase, Picks, Player, PlayerKind, Playlist, Request, Reward,
        RewardKind, Ruleset, Seat, Site, Skill, Team,
    };
    pub use flank_sim::{PlayerId, Side, SpawnPoint};
}

/// Guards, takedowns, clothes, schedules and crowds.
#[cfg(feature = "stealth")]
pub mod stealth {
    #[doc(no_inline)]
    pub use crate::ai::Awareness;
    pub use flank_stealth::{
        ALARM, Activity, Alarm, Appointment, Area, Bystander, Clothes, Concern, Container,
        CrowdDefinition, Directive, Duty, Exit, Guard, GuardDefinition, Infiltrator,
        InfiltratorDefinition, ROUTINE, Route, Schedule, StealthEvent, Struggle, Takedown, Task,
        Tier, Waypoint,
    };
}

#[cfg(feature = "tactics")]
pub use flank_tactics::{breach, party as tactics};

/// The genres that come with a set of attributes.
pub mod genre {
    pub use flank_sim::genre::*;
    #[cfg(feature = "stealth")]
    pub use flank_stealth::attribute::STEALTH;
    #[cfg(feature = "tactics")]
    pub use flank_tactics::attribute::TACTICS;
}

/// The built-in attributes. Reserve ammunition is `ammo.<type>`.
pub mod attribute {
    pub use flank_sim::attribute::*;
    #[cfg(feature = "stealth")]
    pub use flank_stealth::attribute::{DETECTION, DISGUISE};
    #[cfg(feature = "tactics")]
    pub use flank_tactics::attribute::ACTION_POINTS;
}

/// Why an action did not happen.
pub mod refusal {
    pub use flank_modes::refusal::*;
    #[cfg(feature = "stealth")]
    pub use flank_stealth::refusal::*;
    #[cfg(feature = "tactics")]
    pub use flank_tactics::refusal::*;
}

/// Runs the examples of the manual.
#[cfg(all(doctest, feature = "tactics", feature = "rts"))]
#[doc = include_str!("../../../docs/rust.md")]
#[doc = include_str!("../../../docs/netcode.md")]
#[doc = include_str!("../../../docs/stealth.md")]
#[doc = include_str!("../../../docs/tactics.md")]
#[doc = include_str!("../../../docs/lockstep.md")]
#[doc = include_str!("../../../docs/gadgets.md")]
#[doc = include_str!("../../../docs/planning.md")]
#[doc = include_str!("../../../docs/matches.md")]
#[doc = include_str!("../../../docs/paths.md")]
#[doc = include_str!("../../../docs/enemies.md")]
#[doc = include_str!("../../../docs/campaigns.md")]
struct Manual;
