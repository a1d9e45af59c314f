//! What plug-ins and components do to an actor directly. A game that is outside the tick uses commands.

use flank_combat::WeaponPhase;
use flank_core::Name;
use flank_world::Stance;
use glam::{Vec2, Vec3};

use super::Actor;
use crate::attribute::HEALTH;

impl Actor {
    /// Moves it as part of a continuous motion that its motor has no say in.
    #[doc(hidden)]
    pub fn shift(&mut self, to: Vec3) {
        self.state.motor.teleport(to);
    }

    /// Has its motor slide it along the ground in the next tick. Says whether it has one.
    #[doc(hidden)]
    pub fn haul(&mut self, velocity: Vec2) -> bool {
        let has_motor = self.definition.motor.is_some();
        if has_motor {
            self.state.driven = Some(velocity);
        }
        has_motor
    }

    /// Has it lie down or get up.
    #[doc(hidden)]
    pub fn set_lying(&mut self, is_lying: bool) {
        self.state.chosen_stance = if is_lying {
            Stance::Prone
        } else {
            Stance::Standing
        };
    }

    /// Has it kneel or stand up.
    #[doc(hidden)]
    pub fn set_kneeling(&mut self, is_kneeling: bool) {
        self.state.chosen_stance = if is_kneeling {
            Stance::Crouched
        } else {
            Stance::Standing
        };
    }

    /// Turns its body, and not its look.
    #[doc(hidden)]
    pub fn face(&mut self, yaw: f32) {
        self.state.yaw = yaw;
    }

    /// Sets its health with no event.
    pub fn set_health(&mut self, health: f32) {
        self.stats.update(&HEALTH, |_| health);
        self.state.told_health = self.stats.base(&HEALTH).unwrap_or_default();
    }

    /// Sets its reserve for the weapon in a slot, and draws that with a magazine.
    #[doc(hidden)]
    pub fn take_up(&mut self, slot: usize, ammo: u32, reserve: u32) -> Option<()> {
        let weapon = self.weapons().get(slot)?.clone();
        self.stats
            .update(weapon.reserve_attribute(), |_| reserve as f32);
        self.inventory.set_ammo(weapon.name(), ammo);
        self.inventory.mimic(slot, WeaponPhase::Equipping, 0.0);
        Some(())
    }

    /// Has the weapon in hand go on from how it was when it was dropped, some seconds ago.
    #[doc(hidden)]
    pub fn resume_weapon(&mut self, state: flank_combat::FiringState, seconds: f32) {
        self.inventory.resume(state, seconds);
    }

    /// The place of the weapon in hand among its weapons.
    #[doc(hidden)]
    pub fn weapon_slot(&self) -> Option<usize> {
        self.weapon().map(|_| self.inventory.slot())
    }

    /// Adds to an attribute, up to a value. Says whether that changed it.
    #[doc(hidden)]
    pub fn top_up(&mut self, name: &Name, amount: f32, most: f32) -> bool {
        let before = self.stats.base(name);
        self.stats
            .update(name, |now| (now + amount).min(most).max(now));
        self.state.told_health = self.stats.base(&HEALTH).unwrap_or_default();
        self.stats.base(name) != before
    }

    /// Ends every effect on it.
    #[doc(hidden)]
    pub fn end_effects(&mut self) {
        self.stats.end_effects();
    }

    /// Where its body faces.
    #[doc(hidden)]
    #[inline]
    pub fn yaw(&self) -> f32 {
        self.state.yaw
    }

    /// Where the eyes in its head are. Unlike [`Actor::figure`], this is cheap.
    #[doc(hidden)]
    #[inline]
    pub fn eye_position(&self) -> Vec3 {
        self.position()
            + Vec3::Y * self.state.motor.eye_height(self.definition.body())
            + self.state.cover.offset()
    }
}
