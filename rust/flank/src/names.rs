//! The built-in names: genres, attributes, actions and reasons for refusal.

/// The genres that come with a set of attributes.
pub mod genre {
    use flank_core::Name;

    pub use flank_combat::action::TACTICAL;
    /// Sneaking.
    pub const STEALTH: Name = Name::fixed("stealth");
    /// Commanding a party.
    pub const TACTICS: Name = Name::fixed("tactics");
}

/// The built-in attributes. Reserve ammunition is `ammo.<type>`.
pub mod attribute {
    use flank_core::Name;

    /// Every actor: it dies at 0.
    pub const HEALTH: Name = Name::fixed("health");
    /// Every actor: taken off each hit.
    pub const ARMOR: Name = Name::fixed("armor");
    /// Every actor: scales its speed.
    pub const MOVE_SPEED: Name = Name::fixed("move_speed");
    /// Tactical: spent by sprinting.
    pub const STAMINA: Name = Name::fixed("stamina");
    /// Tactical: raised by hits, and widens spread.
    pub const SUPPRESSION: Name = Name::fixed("suppression");
    /// Tactical: scales the times to raise and lower the sights.
    pub const AIM_TIME: Name = Name::fixed("aim_time");
    /// Stealth: scales how readily the actor is noticed.
    pub const DETECTION: Name = Name::fixed("detection");
    /// Stealth: how good its disguise is.
    pub const DISGUISE: Name = Name::fixed("disguise");
    /// Stealth: scales the radius of its footsteps.
    pub const NOISE: Name = Name::fixed("noise");
    /// Tactics: spent by abilities that cost them.
    pub const ACTION_POINTS: Name = Name::fixed("action_points");
    /// Tactics: scales how far it sees.
    pub const VISION: Name = Name::fixed("vision");
}

/// Why an action did not happen.
pub mod refusal {
    use flank_core::Refusal;

    pub use flank_combat::action::refusal::*;
    pub use flank_core::refusal::*;
    pub use flank_tactics::refusal::*;

    /// The actor is dead.
    pub const DEAD: Refusal = Refusal::new("dead");
    /// The actor has no motor, aim or cover, whichever the action needs.
    pub const NO_COMPONENT: Refusal = Refusal::new("no-component");
    /// The level leaves no room for that stance.
    pub const NO_ROOM: Refusal = Refusal::new("no-room");
    /// A jump needs a floor.
    pub const AIRBORNE: Refusal = Refusal::new("airborne");
    /// On a client, only the server can change this.
    pub const NOT_AUTHORITY: Refusal = Refusal::new("not-authority");
    /// The actor is out of breath.
    pub const NO_STAMINA: Refusal = Refusal::new("no-stamina");
    /// The actor is knocked out.
    pub const UNCONSCIOUS: Refusal = Refusal::new("unconscious");
    /// The actor is in a takedown, changing clothes, looking through a gadget, or has a body in tow.
    pub const BUSY: Refusal = Refusal::new("busy");
    /// No enemy is in reach or in sight.
    pub const NO_TARGET: Refusal = Refusal::new("no-target");
    /// The takedown must begin from further behind.
    pub const WRONG_ANGLE: Refusal = Refusal::new("wrong-angle");
    /// The enemy is hostile and sees the actor, so only a lethal takedown works.
    pub const TARGET_AWARE: Refusal = Refusal::new("target-aware");
    /// No body is in reach, or in tow.
    pub const NO_BODY: Refusal = Refusal::new("no-body");
    /// No container is in reach.
    pub const NO_CONTAINER: Refusal = Refusal::new("no-container");
    /// The container holds no more.
    pub const CONTAINER_FULL: Refusal = Refusal::new("container-full");
    /// Nobody in reach has clothes to take.
    pub const NO_DISGUISE: Refusal = Refusal::new("no-disguise");
    /// The wearer is neither knocked out nor dead.
    pub const NOT_DOWN: Refusal = Refusal::new("not-down");
    /// The wearer has not been dragged.
    pub const NOT_DRAGGED: Refusal = Refusal::new("not-dragged");
    /// The wearer has not been hidden.
    pub const NOT_HIDDEN: Refusal = Refusal::new("not-hidden");
    /// The gadget is used up.
    pub const NO_CHARGES: Refusal = Refusal::new("no-charges");
    /// The gadget would change nothing, as a medkit at full health.
    pub const NOT_NEEDED: Refusal = Refusal::new("not-needed");
    /// The actor has no mark to place, or has placed none.
    pub const NO_MARKS: Refusal = Refusal::new("no-marks");
    /// No door is in reach.
    pub const NO_DOOR: Refusal = Refusal::new("no-door");
    /// The actor waits to be revived.
    pub const DOWNED: Refusal = Refusal::new("downed");
    /// Nothing in reach can hold the gadget.
    pub const NO_SURFACE: Refusal = Refusal::new("no-surface");
    /// The gadget needs a wall that it can work on.
    pub const NO_WALL: Refusal = Refusal::new("no-wall");
    /// Only the defending team can do this.
    pub const DEFENDERS_ONLY: Refusal = Refusal::new("defenders-only");
    /// This can be done only during setup.
    pub const SETUP_ONLY: Refusal = Refusal::new("setup-only");
    /// The gadget has no fuse to cook.
    pub const NO_FUSE: Refusal = Refusal::new("no-fuse");
    /// The team has no camera or drone that works.
    pub const NO_VIEW: Refusal = Refusal::new("no-view");
    /// No weapon or attachment is in reach.
    pub const NO_PICKUP: Refusal = Refusal::new("no-pickup");
    /// Only hostiles can be suppressed.
    pub const NOT_HOSTILE: Refusal = Refusal::new("not-hostile");
    /// Only one who gave up can be cuffed.
    pub const NOT_SURRENDERED: Refusal = Refusal::new("not-surrendered");
    /// The actor is not at work.
    pub const IDLE: Refusal = Refusal::new("idle");
    /// The door is locked.
    pub const LOCKED: Refusal = Refusal::new("locked");
    /// The match holds the actor still.
    pub const FROZEN: Refusal = Refusal::new("frozen");
    /// No match has been started.
    pub const NO_MATCH: Refusal = Refusal::new("no-match");
    /// No round is under way.
    pub const NO_ROUND: Refusal = Refusal::new("no-round");
    /// The match or the team has no free seat.
    pub const FULL: Refusal = Refusal::new("full");
    /// A player of this id is in the match.
    pub const REPEATED_ID: Refusal = Refusal::new("repeated-id");
    /// The ruleset has no such loadout or part for the player's side.
    pub const NOT_OFFERED: Refusal = Refusal::new("not-offered");
    /// An ally has the operator.
    pub const TAKEN: Refusal = Refusal::new("taken");
    /// The loadout costs too much.
    pub const OVER_BUDGET: Refusal = Refusal::new("over-budget");
    /// The loadout has no weapon or more than two, a part twice, or two attachments for one slot.
    pub const BAD_LOADOUT: Refusal = Refusal::new("bad-loadout");
    /// The player has earned none.
    pub const NO_REWARD: Refusal = Refusal::new("no-reward");
}

/// The built-in actions of movement.
pub(crate) mod action {
    use flank_core::{Action, Name};

    pub use flank_combat::action::{AIM, COVER, FIRE, LEAN, RELOAD, SWITCH};

    const fn action(name: &'static str, genre: Option<Name>) -> Action {
        Action {
            name: Name::fixed(name),
            genre,
        }
    }

    pub static JUMP: Action = action("jump", None);
    pub static SPRINT: Action = action("sprint", Some(super::genre::TACTICAL));
    /// In the order of `Stance`.
    pub static STANCES: [Action; 3] = [
        action("stand", None),
        action("crouch", None),
        action("prone", None),
    ];

    pub fn is_built_in(name: &Name) -> bool {
        [&AIM, &COVER, &FIRE, &LEAN, &RELOAD, &SWITCH, &JUMP, &SPRINT]
            .into_iter()
            .chain(&STANCES)
            .any(|action| action.name == *name)
    }
}
