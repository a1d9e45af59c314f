//! What a hook can ask about zones.

use flank::prelude::*;
use godot::prelude::*;

use crate::context::{FlankContext, InHook};

#[flank_api(secondary)]
impl FlankContext {
    /// The [member FlankZone.zone_name] of each zone that its feet are in.
    #[func(gd_self)]
    fn get_zones(this: Gd<Self>) -> PackedStringArray {
        let feet = this.read(flank::Actor::position);
        this.with(|simulated| {
            simulated
                .bridge
                .sim
                .borrow()
                .zones_at(feet)
                .map(|zone| zone.as_str().into())
                .collect()
        })
    }
}
