//! The lamp node.

use crate::bridge::{Bridge, emit};
use crate::events::Handle;
use std::cell::Cell;

use flank::ai::{Light, LightKind};
use flank::prelude::*;
use flank::stealth::Directive;
use flank::{Command, Fixture};
use godot::classes::light_3d::Param;
use godot::classes::{DirectionalLight3D, Light3D, SpotLight3D};
use godot::prelude::*;

use crate::bridge::{FixtureKeys, tree};
use crate::convert::split;
use crate::events::FlankIncident;
use crate::nodes::fixture::{FixtureLink, children};

flank_class! {
    /// Makes one of Godot's lights count for stealth. Put it under, or directly above, an omni, spot or directional light.
    ///
    /// It takes that light's place, range, angle and energy, and hides it while it is out. A light that the game hides lights nothing. Light falls with the square of the
    /// share of the range that is left. A level with no [FlankLight] is lit everywhere.
    class FlankLight: Node3D {
        rules: Light,
        fixture_link: FixtureLink,
        /// Whether Flank has hidden the light, because the lamp is out.
        is_put_out: Cell<bool>,
        /// Whether it was last shown to shine.
        was_on: Cell<Option<bool>>,
    }
    live {
        /// Whether it shines. Switching it on also mends it.
        is_on: bool => |this| this.bind().fixture_link.read(&this.bind().node(), flank::Kernel::is_light_on).flatten().unwrap_or(this.bind().rules.starts_on), Self::switch;
    }
    tuning {
        /// Scales the light's energy, for stealth only.
        #[export(range = (0.0, 4.0, 0.01, or_greater))]
        intensity_scale: f32 => rules.intensity;
        /// Whether it shines at first.
        #[export]
        starts_on: bool => rules.starts_on;
        /// Whether a shot puts it out.
        #[export_group(name = "Breaking")]
        #[export]
        is_breakable: bool => rules.is_breakable;
        /// What a bullet must pass through. What is this near the bulb casts no shadow.
        #[export(range = (0.0, 10.0, 0.01, suffix = "m"))]
        bulb_radius: f32 => rules.bulb_radius;
        /// How far its breaking is heard.
        #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
        break_noise_radius: f32 => rules.break_noise_radius;
        /// The time until it is mended. With 0 it stays out.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        restore_seconds: f32 => rules.restore_seconds;
    }
    signals {
        /// It went out or came on, for any reason. `succeeded` says whether it now shines.
        switched(incident: Gd<FlankIncident>);
        /// It was shot out.
        broken(incident: Gd<FlankIncident>);
    }
}

#[flank_api(secondary)]
impl FlankLight {
    /// How far from the bulb it still adds so much light, from 0 to 1, with nothing in the way.
    #[func]
    fn get_reach(&self, light: f32) -> f32 {
        let fixture = self.build(&|_| None);
        fixture.get::<Light>().map_or(0.0, |lamp| lamp.reach(light))
    }
}

impl FlankLight {
    pub fn source(&self) -> Option<Gd<Light3D>> {
        self.base()
            .get_parent()
            .and_then(|parent| parent.try_cast().ok())
            .or_else(|| children(&self.node()).next())
    }

    /// Hides its light as the lamp goes out, and shows it again unless the game had hidden it.
    /// A lamp that is out from the start may have been saved with its light hidden.
    fn show_source(this: &Gd<Self>, is_on: bool, was_switched: bool) {
        let Some(mut source) = this.bind().source() else {
            return;
        };
        let was_put_out = this.bind().is_put_out.take();
        if !is_on {
            let is_ours = was_put_out || source.is_visible() || !was_switched;
            this.bind().is_put_out.set(is_ours);
            source.hide();
        } else if was_put_out {
            source.show();
        }
    }

    /// Whether a player would see its light while the lamp is on.
    fn is_shown(&self) -> bool {
        let Some(source) = self.source() else {
            return self.base().is_visible_in_tree();
        };
        let holder = source.get_parent_node_3d();
        !source.is_editor_only()
            && (source.is_visible() || self.is_put_out.get())
            && holder.is_none_or(|holder| holder.is_visible_in_tree())
    }

    fn switch(mut this: Gd<Self>, is_on: bool) {
        let simulated = this
            .bind()
            .fixture_link
            .simulated(&this.clone().upcast())
            .map(|(bridge, key)| (bridge.clone(), key));
        match simulated {
            Some((bridge, key)) => {
                bridge.apply(&this, Command::from(Directive::SwitchLight(key, is_on)));
                bridge.show_fixtures(None);
            }
            None => this.bind_mut().rules.starts_on = is_on,
        }
    }

    pub(super) fn build(&self, _: FixtureKeys) -> Fixture {
        let mut light = self.rules.clone();
        let source = self.source();
        let pose = source.as_ref().map_or_else(
            || self.pose(),
            |source| split(tree::placement(&source.clone().upcast())).0,
        );
        (light.position, light.direction) = (pose.position, pose.rotation * flank::Vec3::NEG_Z);
        if let Some(source) = source {
            light.intensity = (light.intensity * source.get_param(Param::ENERGY)).clamp(0.0, 100.0);
            if source.is_negative() {
                light.intensity = 0.0;
            }
            light.range = source.get_param(Param::RANGE);
            if source.clone().try_cast::<SpotLight3D>().is_ok() {
                (light.kind, light.half_angle_degrees) =
                    (LightKind::Spot, source.get_param(Param::SPOT_ANGLE));
            } else if source.try_cast::<DirectionalLight3D>().is_ok() {
                light.kind = LightKind::Directional;
            }
        }
        if !self.is_shown() {
            (light.intensity, light.is_breakable) = (0.0, false);
        }
        Fixture::new(light)
    }

    fn problems(&self) -> [Option<String>; 1] {
        [self.source().is_none().then(|| "Make it a child of an OmniLight3D, a SpotLight3D or a DirectionalLight3D. As it is, it lights 8 m for guards and nothing for players.".into())]
    }
}

fixture!(FlankLight {
    const IS_SHOWN: bool = true;
    // Godot does not say when a light's range or energy changes.
    const IS_POLLED: bool = true;

    fn is_visible(&self) -> bool {
        self.is_shown()
    }

    fn show(this: Gd<Self>, bridge: &Bridge, key: &flank::Key, _: Option<f32>) {
        let Some(is_on) = bridge.sim.borrow().is_light_on(key) else {
            return;
        };
        let was_on = this.bind().was_on.replace(Some(is_on));
        if was_on == Some(is_on) {
            return;
        }
        Self::show_source(&this, is_on, was_on.is_some());
        if was_on.is_some() && this.is_instance_valid() && this.is_inside_tree() {
            let lamp = Handle::of(Some(&this));
            let fields = (StringName::default(), this.get_global_position(), 0, is_on);
            emit(lamp, "switched", || {
                [FlankIncident::of(fields, (Handle::default(), lamp)).to_variant()]
            });
        }
    }

    fn forget(&mut self) {
        self.was_on.take();
    }
});
