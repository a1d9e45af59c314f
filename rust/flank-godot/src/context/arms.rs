//! What a hook does with the trigger and the weapon in hand.

use flank::Change;
use godot::prelude::*;

use super::{FlankContext, InHook};

#[flank_api(secondary)]
impl FlankContext {
    /// Whether its trigger is down.
    #[func(gd_self)]
    fn is_trigger_held(this: Gd<Self>) -> bool {
        this.read(|actor| actor.intent().is_trigger_held())
    }

    /// Whether its trigger went down for this tick, even if it is up again.
    #[func(gd_self)]
    fn was_trigger_pulled(this: Gd<Self>) -> bool {
        this.read(|actor| actor.intent().was_trigger_pulled())
    }

    /// Why the weapon in hand would fire nothing in this tick, such as `no-ammo` or `reloading`, or an empty name.
    #[func(gd_self)]
    fn check_fire(this: Gd<Self>) -> StringName {
        let reason = this.with(|simulated| {
            let rate = simulated.bridge.sim.borrow().settings().tick_rate;
            simulated.read(|actor| actor.check_fire(rate).err())
        });
        reason
            .map(|reason| reason.as_str().into())
            .unwrap_or_default()
    }

    /// Keeps the trigger from firing in this tick.
    #[func(gd_self)]
    fn hold_fire(this: Gd<Self>) {
        this.with(|simulated| simulated.change(Change::HoldFire));
    }

    /// Fires the weapon in hand in this tick, as one pull of the trigger would: with its ammunition, spread, recoil and signals.
    /// Its damage to actors is scaled.
    #[func(gd_self)]
    fn fire(this: Gd<Self>, #[opt(default = 1.0)] damage_scale: f32) {
        this.with(|simulated| simulated.request("fire", Change::Fire(damage_scale)));
    }

    /// Sets the [member FlankWeapon.gauge] of the weapon whose hook this is, or else of the one in hand. It is clamped to 0..1.
    #[func(gd_self)]
    fn set_gauge(this: Gd<Self>, value: f32) {
        let own = this.visit().map(|visit| visit.name.clone());
        let weapon = this.read(|actor| {
            let named = actor
                .weapons()
                .iter()
                .find(|weapon| Some(weapon.name()) == own.as_ref());
            Some(named.or(actor.weapon())?.name().clone())
        });
        this.with(|simulated| {
            weapon.map(|weapon| simulated.change(Change::SetGauge(weapon, value.clamp(0.0, 1.0))))
        });
    }
}
