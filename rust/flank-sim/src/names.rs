//! The built-in names: genres, attributes, actions and reasons for refusal.

/// The genre that the kernel has a set of attributes for. See [`AttributeSet`](crate::AttributeSet) for others.
pub mod genre {

    pub use flank_combat::action::TACTICAL;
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

    /// If it has this: scales the radius of its footsteps.
    pub const NOISE: Name = Name::fixed("noise");

    /// If it has this: scales how far it sees.
    pub const VISION: Name = Name::fixed("vision");
}

/// Why an action did not happen.
pub mod refusal {
    use flank_core::Refusal;

    pub use flank_combat::action::refusal::*;
    pub use flank_core::refusal::*;

    /// The actor is gone.
    pub const NO_ACTOR: Refusal = Refusal::new("no-actor");
    /// There is no way there.
    pub const NO_PATH: Refusal = Refusal::new("no-path");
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
    /// The actor is held, or is doing something that needs their hands.
    pub const BUSY: Refusal = Refusal::new("busy");
    /// No enemy is in reach or in sight.
    pub const NO_TARGET: Refusal = Refusal::new("no-target");
    /// The other is neither knocked out nor dead.
    pub const NOT_DOWN: Refusal = Refusal::new("not-down");
    /// No door is in reach.
    pub const NO_DOOR: Refusal = Refusal::new("no-door");
    /// The actor waits to be revived.
    pub const DOWNED: Refusal = Refusal::new("downed");
    /// The door is locked.
    pub const LOCKED: Refusal = Refusal::new("locked");
    /// The match holds the actor still.
    pub const FROZEN: Refusal = Refusal::new("frozen");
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
