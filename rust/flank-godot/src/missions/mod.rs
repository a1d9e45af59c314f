//! The nodes of objectives, triggers, the director and campaigns.

mod action;
mod barks;
mod campaign;
mod difficulty;
mod director;
mod events;
mod objective;
mod operation;
mod plugin;
mod stage;
mod targets;
mod trigger;
mod weather;

use flank::missions::Directive;
use flank::{Kernel, Key};
use godot::obj::{Bounds, bounds};
use godot::prelude::*;

use crate::nodes::fixture::FixtureLink;
use crate::report::Report;

/// What the nodes of a mission share.
trait MissionNode: Inherits<Node3D> + Inherits<Object> + Bounds<Declarer = bounds::DeclUser> {
    fn link(&self) -> &FixtureLink;

    fn ask<R: Default>(this: &Gd<Self>, read: impl FnOnce(&Kernel, &Key) -> R) -> R {
        this.bind()
            .link()
            .read(&this.clone().upcast(), read)
            .unwrap_or_default()
    }

    fn direct(this: &Gd<Self>, make: impl FnOnce(Key) -> Directive) {
        let found = this
            .bind()
            .link()
            .simulated(&this.clone().upcast())
            .map(|(bridge, key)| (bridge.clone(), key));
        if let Some((bridge, key)) = found.ok_or("it is not in a running game").or_report(this) {
            bridge.flush_level();
            targets::resolve(&bridge);
            bridge.apply(this, make(key).into());
            bridge.deliver();
        }
    }
}

macro_rules! mission_node {
    ($($class:ty),+) => {$(
        impl MissionNode for $class {
            fn link(&self) -> &FixtureLink {
                &self.fixture_link
            }
        }
    )+};
}

mission_node!(
    objective::FlankObjective,
    trigger::FlankLevelTrigger,
    operation::FlankOperation,
    director::FlankDirector
);
