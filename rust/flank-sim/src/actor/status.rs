//! What keeps an actor from moving and fighting.

use flank_core::Refusal;

use super::Actor;
use crate::{Act, Status, refusal};

const RESTRAINTS: Status = Status::UNCONSCIOUS
    .union(Status::DOWNED)
    .union(Status::HELPLESS)
    .union(Status::BUSY);

impl Actor {
    /// Whether it is alive and knocked out.
    #[inline]
    pub fn is_unconscious(&self) -> bool {
        self.status().contains(Status::UNCONSCIOUS) && self.is_alive()
    }

    /// Whether it is alive, and waits to be revived.
    #[inline]
    pub fn is_downed(&self) -> bool {
        self.status().contains(Status::DOWNED) && self.is_alive()
    }

    /// Whether it is dead, downed or unconscious.
    #[inline]
    pub fn is_down(&self) -> bool {
        let fallen = Status::UNCONSCIOUS | Status::DOWNED;
        !self.is_alive() || self.status().intersects(fallen)
    }

    /// Whether it is in someone's grip, stunned or captive, or is electronic and jammed.
    #[inline]
    pub fn is_helpless(&self) -> bool {
        self.status().contains(Status::HELPLESS)
    }

    /// Whether it is inside something, such as a container.
    #[inline]
    pub fn is_hidden(&self) -> bool {
        self.status().contains(Status::HIDDEN)
    }

    /// Whether it can move and fight: it is not down, held, busy or frozen.
    #[inline]
    pub fn can_act(&self) -> bool {
        self.able().is_ok()
    }

    /// Why it cannot move and fight.
    #[inline]
    pub fn able(&self) -> Result<(), Refusal> {
        self.living()?;
        match self.status().intersects(RESTRAINTS) || self.state.is_frozen {
            false => Ok(()),
            true if self.is_unconscious() => Err(refusal::UNCONSCIOUS),
            true if self.is_downed() => Err(refusal::DOWNED),
            true if self.state.is_frozen => Err(refusal::FROZEN),
            true => Err(refusal::BUSY),
        }
    }

    /// Why it cannot aim and work its weapons.
    #[inline]
    pub fn check_arms(&self) -> Result<(), Refusal> {
        self.able()?;
        if self.status().contains(Status::HANDS_FULL) {
            return Err(refusal::BUSY);
        }
        Ok(())
    }

    /// Why its hands are not free for an act.
    pub fn check_hands(&self, act: Act) -> Result<(), Refusal> {
        self.living()?;
        if self.is_unconscious() {
            Err(refusal::UNCONSCIOUS)
        } else if self.is_downed() {
            Err(refusal::DOWNED)
        } else if self
            .status()
            .intersects(Status::HELPLESS | Status::HANDS_FULL)
            || !self.components_allow(act)
        {
            Err(refusal::BUSY)
        } else {
            Ok(())
        }
    }
}
