//! The aim node.

use flank::AimPhase;
use flank::{Actor, AimDefinition};
use godot::prelude::*;

use super::component::Membership;
use crate::convert::Property;
use crate::nodes::OfActor;

flank_class! {
    /// Raises and lowers the sights of a [FlankActor].
    ///
    /// Both times are scaled by the weapon's [member FlankWeaponDefinition.aim_time_scale] and by the
    /// actor's attribute `aim_time`. A change of mind reverses from where the sights are.
    class FlankAimComponent: Node { rules: AimDefinition, membership: Membership, }
    tuning {
        /// The time to raise the sights. With 0 they snap.
        #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
        hip_to_ads_seconds: f32 => rules.hip_to_ads_seconds;
        /// The time to lower them.
        #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
        ads_to_hip_seconds: f32 => rules.ads_to_hip_seconds;
        /// Scales the speed of movement with the sights up.
        #[export(range = (0.0, 1.0, 0.01))]
        move_speed_scale: f32 => rules.move_speed_scale;
    }
    readings {
        /// Where the sights are, such as [constant STATE_ADS].
        state: i64 => |this| this.read(|actor| actor.aim_phase().show());
        /// From 0 at the hip to 1 with the sights up, after the latest tick.
        ads_alpha: f32 => |this| this.read(Actor::aim_alpha);
        /// [member ads_alpha] for this frame, smooth between ticks. Use it for the camera and the weapon.
        view_alpha: f32 => |this| this.simulated().map_or(0.0, |simulated| simulated.read(|actor| actor.aim_alpha_before(simulated.bridge.view_delay())));
        /// The magnification with the sights up. It is 1 at the hip.
        zoom: f32 => |this| this.read(Actor::zoom).max(1.0);
    }
    enums {
        AimPhase {
            /// The sights are down.
            STATE_HIP = 0 => Hip;
            /// They are on their way up.
            STATE_ENTERING = 1 => Entering;
            /// They are up.
            STATE_ADS = 2 => Aimed;
            /// They are on their way down.
            STATE_EXITING = 3 => Exiting;
        }
    }
    signals {
        /// The sights set off or arrived.
        state_changed(change: Gd<crate::events::FlankStateChange>);
    }
}

#[flank_api(secondary)]
impl FlankAimComponent {
    /// Raises the sights, and keeps them up. The zoom is clamped to 1..8.
    #[func(gd_self)]
    fn begin_aim(this: Gd<Self>, #[opt(default = 1.0)] zoom: f32) {
        this.control(|intent| intent.begin_aim(zoom));
    }

    /// Lowers the sights.
    #[func(gd_self)]
    fn end_aim(this: Gd<Self>) {
        this.press(flank::Intent::end_aim);
    }
}

impl FlankAimComponent {
    pub fn build(&self) -> AimDefinition {
        self.rules.clone()
    }

    fn problem(&self) -> Option<String> {
        super::component::genre_warning(&self.to_gd().upcast())
    }
}

component!(FlankAimComponent: INode, NodeNotification);
