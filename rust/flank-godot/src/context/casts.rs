//! The rays and spheres that a hook casts.

use flank::{Invalid, Struck};
use flank_sim::WIDEST_SWEEP;
use godot::prelude::*;

use super::{FlankContext, InHook};
use crate::convert::{Property, ToEngine, ToSim, check_point};
use crate::report::Report;

event! {
    /// What a ray or a sphere of a [FlankContext] has met.
    FlankCast {
        /// The point.
        position: Vector3,
        /// Of the surface, toward the start.
        normal: Vector3,
        /// The actor that it has met, or null for the level.
        actor: Option<Gd<FlankContext>>,
        /// The zone of the actor, such as [constant FlankHitbox.ZONE_HEAD]. It is -1 for the level.
        zone: i64,
        /// What the level is made of there. It is empty for an actor.
        surface: StringName,
    }
    nodes {}
}

fn check(from: Vector3, to: Vector3, radius: f32) -> Result<(), Invalid> {
    check_point("from", from)?;
    check_point("to", to)?;
    let fits = (0.0..=WIDEST_SWEEP).contains(&radius);
    fits.then_some(())
        .ok_or_else(|| Invalid::new("radius", radius, format!("from 0 to {WIDEST_SWEEP}")))
}

#[flank_api(secondary)]
impl FlankContext {
    /// The first part of the level or other living actor between two points, or null.
    /// Online it meets the others where this actor's player saw them, as a shot does.
    #[func(gd_self)]
    fn cast_ray(this: Gd<Self>, from: Vector3, to: Vector3) -> Option<Gd<FlankCast>> {
        Self::cast_sphere(this, from, to, 0.0)
    }

    /// As [method cast_ray], for a sphere that moves from one point to the other.
    #[func(gd_self)]
    fn cast_sphere(
        this: Gd<Self>,
        from: Vector3,
        to: Vector3,
        radius: f32,
    ) -> Option<Gd<FlankCast>> {
        check(from, to, radius).or_report(&this)?;
        let simulated = this.simulated()?;
        let hit = simulated.bridge.sim.borrow().sweep_as_seen(
            simulated.id,
            [from.sim(), to.sim()],
            radius,
        )?;
        let (actor, zone, surface) = match hit.struck {
            Struck::Actor(id, zone) => (
                Some(this.visit()?.context(id)),
                zone.show(),
                StringName::default(),
            ),
            Struck::Body(_, surface) => (None, -1, surface.engine()),
            _ => return None,
        };
        Some(FlankCast::of(
            (
                hit.position.engine(),
                hit.normal.engine(),
                actor,
                zone,
                surface,
            ),
            (),
        ))
    }
}
