//! What floors are made of, and how loud feet are on them.

use flank::{Footsteps, Invalid, Surface, Validate};
use godot::prelude::*;

use super::Usage;
use crate::convert::ToSim;

flank_class! {
    /// How far an actor's footsteps are heard.
    ///
    /// Each radius is for concrete, and is scaled by the loudness of the surface. Give it to a
    /// [FlankMotor]. The steps arrive as [signal FlankWorld.noise_made].
    class FlankFootsteps: Resource { rules: Footsteps, usage: Usage, }
    tuning {
        /// When sprinting.
        #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m"))]
        sprint_radius: f32 => rules.sprint_radius;
        /// When running.
        #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m"))]
        run_radius: f32 => rules.run_radius;
        /// When walking.
        #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m"))]
        walk_radius: f32 => rules.walk_radius;
        /// When crouched, at any gait.
        #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m"))]
        crouch_radius: f32 => rules.crouch_radius;
        /// When prone, at any gait.
        #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m"))]
        crawl_radius: f32 => rules.crawl_radius;
    }
}

impl FlankFootsteps {
    pub fn build(&self) -> Footsteps {
        *self.usage.read(&self.rules)
    }
}

flank_class! {
    /// A material of the level: how it sounds underfoot, and how it stops bullets.
    ///
    /// A collider is made of the surface that the metadata `flank_surface` names, on itself or on
    /// the nearest node above it. List your own in [member FlankWorld.surfaces].
    ///
    /// Built in, with their loudness: `concrete` (1, the default), `metal` (1.35), `gravel` (1.45),
    /// `water` (1.6) and `carpet` (0.55) stop bullets. `wood` (1.15), `drywall` (1) and `glass`
    /// (1.2) have a resistance of 1, 0.4 and 0.25.
    class FlankSurface: Resource {
        #[init(val = { let mut rules = Surface::new("surface"); rules.resistance = Some(1.0); rules })]
        rules: Surface,
        name: StringName,
        can_be_pierced: bool,
        usage: Usage,
    }
    tuning {
        /// What the metadata calls it. A built-in name replaces that surface.
        #[export]
        surface_name: StringName => name;
        /// Scales the radius of footsteps.
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        loudness: f32 => rules.loudness;
        /// Whether bullets can pass through it.
        #[export]
        pierceable: bool => can_be_pierced;
        /// How many metres of wood one metre of it equals. See [member FlankFireMode.penetration].
        #[export(range = (0.0, 10.0, 0.01, or_greater))]
        resistance: f32 => rules.resistance;
        /// The share of sight and light that passes through it. Glass has 1, and foliage 0.25.
        #[export(range = (0.0, 1.0, 0.01))]
        transparency: f32 => rules.transparency;
    }
}

impl crate::convert::Property<f32> for Option<f32> {
    fn show(&self) -> f32 {
        self.unwrap_or_default()
    }

    fn read(_: &str, value: f32) -> Result<Self, Invalid> {
        Ok(Some(value))
    }
}

impl FlankSurface {
    pub fn build(&self) -> Result<Surface, Invalid> {
        let mut surface = self.usage.read(&self.rules).clone();
        surface.name = self.name.sim();
        surface.resistance = surface.resistance.filter(|_| self.can_be_pierced);
        surface
            .validate()
            .map(|()| surface)
            .map_err(|error| error.renamed("surface_name"))
    }
}

tuned_resource!(FlankFootsteps, FlankSurface);
