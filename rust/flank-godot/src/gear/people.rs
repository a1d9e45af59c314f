//! The nodes of those who can be revived, and those who can be taken into custody.

use flank::gear::Custody;
use flank::gear::{Captive, Directive, Occupant, Revivable, Revival};
use flank::prelude::*;
use flank::{Actor, Command};
use godot::prelude::*;

use super::FlankGearEvent;
use crate::convert::Property;
use crate::events::FlankDamage;
use crate::nodes::OfActor;
use crate::nodes::component::Membership;
use crate::nodes::component_table::ComponentNode;

flank_class! {
    /// Has a [FlankActor] go down in place of dying. They bleed out unless an ally with a [FlankGear] revives them, and can be dragged.
    class FlankRevival: Node { rules: Revival, membership: Membership, }
    tuning {
        /// How long it lasts without help.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        bleed_seconds: f32 => rules.bleed_seconds;
        /// The damage that finishes it.
        #[export(range = (0.0, 500.0, 0.1, or_greater))]
        downed_health: f32 => rules.downed_health;
        /// The time that a revive takes. It does not bleed meanwhile.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        revive_seconds: f32 => rules.revive_seconds;
        /// Its health afterwards.
        #[export(range = (0.0, 500.0, 0.1, or_greater))]
        revive_health: f32 => rules.revive_health;
        /// How often it can go down in one life.
        #[export(range = (0.0, 20.0, 1.0, or_greater))]
        max_downs: i64 => rules.max_downs;
    }
    readings {
        /// Such as [constant STATE_DOWNED].
        state: i64 => |this| this.read(|actor| if actor.is_alive() { i64::from(actor.is_downed()) + i64::from(actor.is_being_revived()) } else { 3 });
        /// The seconds until the actor bleeds out, or 0.
        seconds_left: f32 => |this| this.read(Actor::bleed_seconds).unwrap_or_default();
    }
    constants {
        /// On their feet.
        STATE_ALIVE = 0;
        /// Bleeding out.
        STATE_DOWNED = 1;
        /// Somebody is at work on them.
        STATE_BEING_REVIVED = 2;
        /// Beyond help.
        STATE_DEAD = 3;
    }
    signals {
        /// The actor went down under this damage.
        downed(damage: Gd<FlankDamage>);
        /// The actor is up again, thanks to `other` if that is not null.
        revived(event: Gd<FlankGearEvent>);
    }
}

#[flank_api(secondary)]
impl FlankRevival {
    /// Revives the actor at once, if they are downed.
    #[func(gd_self)]
    fn revive_now(this: Gd<Self>) {
        let simulated = this
            .bind()
            .simulated_or_report()
            .filter(|simulated| simulated.read(Actor::is_downed));
        simulated
            .inspect(|simulated| simulated.command(|key| Command::from(Directive::Revive(key))));
    }
}

impl FlankRevival {
    fn problem(&self) -> Option<String> {
        (self.rules.max_downs == 0)
            .then(|| "Raise max_downs. As it is, the actor dies at once.".into())
    }
}

flank_class! {
    /// Makes a [FlankActor] someone whom a squad can take into custody: a hostile who may give up, or a hostage.
    ///
    /// Put a hostage on the team of those who hold them, so that its guards leave them alone.
    class FlankOccupant: Node { rules: Occupant, membership: Membership, }
    tuning {
        /// Whether they are to be secured.
        #[export]
        is_hostage: bool => rules.is_hostage;
        /// A shout makes a hostile give up under this much pressure: suppression, 60 if blinded, and 40 below half health.
        #[export(range = (0.0, 500.0, 0.1, or_greater))]
        nerve: f32 => rules.nerve;
        /// One who gave up and is not cuffed fights again after this long.
        #[export(range = (0.0, 60.0, 0.01, or_greater, suffix = "s"))]
        patience_seconds: f32 => rules.patience_seconds;
    }
    readings {
        /// Such as [constant CUSTODY_CUFFED].
        custody: i64 => |this| this.read(Actor::custody).show();
    }
    enums {
        Custody {
            /// Nothing yet.
            CUSTODY_FREE = 0 => Free;
            /// A hostile has given up.
            CUSTODY_SURRENDERED = 1 => Surrendered;
            /// A hostile is cuffed.
            CUSTODY_CUFFED = 2 => Cuffed;
            /// A hostage is safe.
            CUSTODY_SECURED = 3 => Secured;
        }
    }
    signals {
        /// [member custody] is now `amount`, at the hands of `other` if that is not null.
        custody_changed(event: Gd<FlankGearEvent>);
    }
}

impl FlankOccupant {
    fn problem(&self) -> Option<String> {
        let gives_up = !self.rules.is_hostage && self.rules.nerve <= 200.0;
        (gives_up && self.rules.patience_seconds == 0.0).then(|| {
            "Raise patience_seconds. As it is, he fights again before he can be cuffed.".into()
        })
    }
}

impl ComponentNode for FlankRevival {
    type Component = Revivable;

    fn tuning(&self) -> Result<Revival, flank::Invalid> {
        Ok(self.rules.clone())
    }
}

crate::register_component_node!(FlankRevival);
component!(FlankRevival: INode, NodeNotification);
impl ComponentNode for FlankOccupant {
    type Component = Captive;

    fn tuning(&self) -> Result<Occupant, flank::Invalid> {
        Ok(self.rules.clone())
    }
}

crate::register_component_node!(FlankOccupant);
component!(FlankOccupant: INode, NodeNotification);
