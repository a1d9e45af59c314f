//! The prop node.

use std::rc::Rc;

use flank::{Command, Damage, Invalid, Key, PropDefinition, Validate};
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use crate::bridge::Bridge;
use crate::class::Tuned;
use crate::events::FlankDamage;
use crate::report::{self, Report};

/// What hiding a broken body sets, where the body has that property.
fn hidden() -> [(&'static str, Variant); 4] {
    [
        ("visible", false.to_variant()),
        ("collision_layer", 0.to_variant()),
        ("collision_mask", 0.to_variant()),
        ("freeze", true.to_variant()),
    ]
}

flank_class! {
    /// Gives a body of the level health, so that shots break it.
    ///
    /// Make it a child of a body, a CSG root or a [GridMap]. Its health is saved and hashed. Where
    /// Godot's physics has moved the body is not. Shots push any [RigidBody3D], with or without this.
    ///
    /// Let a broken prop hide rather than free it, so that a load can bring it back. Other bodies
    /// under its body are hidden with it, but stay solid.
    class FlankProp: Node {
        rules: PropDefinition,
        bridge: Option<Rc<Bridge>>,
        /// Its health while it is out of the tree.
        parked: Option<f32>,
        /// The body's own values of the properties that hiding it changed.
        stashed: Vec<(&'static str, Variant)>,
    }
    live {
        /// It is broken at 0. Setting it emits no signal.
        health: f32 => |this| this.bind().read_health(), Self::write_health;
    }
    tuning {
        /// Its health when whole.
        #[export(range = (1.0, 500.0, 0.1, or_greater))]
        max_health: f32 => rules.max_health;
        /// Taken off each hit, less the hit's piercing.
        #[export(range = (0.0, 100.0, 0.1, or_greater))]
        armor: f32 => rules.armor;
        /// Whether the body is hidden, and stops nothing, while it is broken.
        #[export]
        hides_when_broken: bool => rules.vanishes;
    }
    signals {
        /// It was hit. The amount is what got through its armor.
        damaged(damage: Gd<FlankDamage>);
        /// It broke under this damage.
        broken(damage: Gd<FlankDamage>);
    }
}

#[flank_api(secondary)]
impl FlankProp {
    /// Whether its health is 0.
    #[func]
    fn is_broken(&self) -> bool {
        self.read_health() <= 0.0
    }

    /// Hurts it, through its armor.
    #[func(gd_self)]
    fn apply_damage(this: Gd<Self>, amount: f32) {
        let mut damage = Damage::new(amount);
        let bridge = this.bind().bridge.clone();
        damage.position = this
            .bind()
            .body()
            .map(|body| crate::convert::ToSim::sim(&crate::bridge::tree::placement(&body).origin))
            .unwrap_or_default();
        Self::command(&this, |key| Command::DamageProp(key, damage));
        bridge.inspect(|bridge| bridge.deliver());
    }

    /// Makes it whole again.
    #[func(gd_self)]
    fn repair(this: Gd<Self>) {
        let health = this.bind().rules.max_health;
        Self::command(&this, |key| Command::SetPropHealth(key, health));
    }
}

impl FlankProp {
    pub fn build(&self) -> PropDefinition {
        self.rules.clone()
    }

    fn body(&self) -> Option<Gd<Node3D>> {
        self.base().get_parent()?.try_cast().ok()
    }

    fn simulated(&self) -> Option<(Rc<Bridge>, Key)> {
        let bridge = self.bridge.clone()?;
        bridge.flush_level();
        let key = bridge.props.borrow().key(&self.to_gd())?;
        Some((bridge, key))
    }

    fn read_health(&self) -> f32 {
        let health = self
            .simulated()
            .and_then(|(bridge, key)| Some(bridge.sim.borrow().prop(&key)?.health()));
        health.or(self.parked).unwrap_or(self.rules.max_health)
    }

    fn write_health(mut this: Gd<Self>, health: f32) {
        if !this.is_inside_tree() && health >= 0.0 {
            this.bind_mut().parked = Some(health);
        } else {
            Self::command(&this, |key| Command::SetPropHealth(key, health));
        }
    }

    fn command(this: &Gd<Self>, make: impl FnOnce(Key) -> Command) {
        let simulated = this
            .bind()
            .simulated()
            .ok_or("it works only under a body of the level, in a running game");
        if simulated
            .or_report(this)
            .is_some_and(|(bridge, key)| bridge.apply(this, make(key)))
        {
            Self::show(this);
        }
    }

    /// Hides the body or brings it back, as the simulation has it.
    pub fn show(this: &Gd<Self>) {
        let is_gone = this.bind().is_broken() && this.bind().rules.vanishes;
        let bridge = this.bind().bridge.clone();
        let Some(mut body) = this
            .bind()
            .body()
            .filter(|_| is_gone == this.bind().stashed.is_empty())
        else {
            return;
        };
        let changes = if is_gone {
            hidden()
                .into_iter()
                .filter(|(name, _)| !body.get(*name).is_nil())
                .collect()
        } else {
            std::mem::take(&mut this.clone().bind_mut().stashed)
        };
        if is_gone {
            this.clone().bind_mut().stashed = changes
                .iter()
                .map(|(name, _)| (*name, body.get(*name)))
                .collect();
        }
        changes
            .iter()
            .for_each(|(name, value)| body.set(*name, value));
        bridge.inspect(|bridge| bridge.mirror.borrow().refresh(&body.upcast()));
    }
}

impl Tuned for FlankProp {
    fn check(&self) -> Result<(), Invalid> {
        self.rules.validate()
    }

    fn retuned(&mut self) {
        self.bridge
            .iter()
            .for_each(|bridge| bridge.props.borrow_mut().touch(&self.to_gd()));
    }
}

#[flank_api]
impl INode for FlankProp {
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::ENTER_TREE {
            self.bridge = self.body().and_then(|body| Bridge::of(&body.upcast()));
            self.bridge
                .iter()
                .for_each(|bridge| bridge.props.borrow_mut().add(self.to_gd(), self.parked));
        } else if let Some(bridge) = self.bridge.take_if(|_| what == NodeNotification::EXIT_TREE) {
            self.parked = bridge
                .props
                .borrow_mut()
                .remove(&self.to_gd(), &mut bridge.sim.borrow_mut());
            let body = self.body();
            let stashed = std::mem::take(&mut self.stashed);
            let _unbound = self.base_mut();
            body.into_iter().for_each(|mut body| {
                stashed
                    .iter()
                    .for_each(|(name, value)| body.set(*name, value))
            });
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_solid = self.body().is_some_and(|body| {
            ["PhysicsBody3D", "CSGShape3D", "GridMap"]
                .into_iter()
                .any(|class| body.is_class(class))
        });
        report::warnings([
            (!is_solid).then(|| "Make it a child of a body, a CSG root or a GridMap.".into())
        ])
    }
}
