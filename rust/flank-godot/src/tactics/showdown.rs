//! The Showdown node.

use std::rc::Rc;

use flank::prelude::*;
use flank::tactics::{Directive, PartyRules, Phase};
use flank::{Invalid, Validate};
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::FlankOrder;
use super::events::FlankShowdownChange;
use super::preview::FlankPreview;
use crate::bridge::{Bridge, INVALID, WorldLink};
use crate::class::Tuned;
use crate::report::{self, Report};

flank_class! {
    /// Plans several orders in slow motion, shows what will come of them, and fires them at once. A level has one.
    ///
    /// It works with or without a [FlankParty], and only offline. Methods that can be refused return the reason, or an empty name.
    class FlankShowdown: Node {
        rules: PartyRules,
        #[init(val = 0.125)]
        speed: f32,
        world_link: WorldLink,
    }
    live {
        /// While it is on, [member Engine.time_scale] is slowed. Turning it off discards the plan. So does losing a specialist,
        /// or this node leaving the tree.
        active: bool =>
            |this| this.bind().world_link.read(|bridge, sim| sim.party().is_planning && !bridge.screening.is_watching()),
            |this, is_on| {
                let reason = Self::running(&this).map(|bridge| bridge.direct_party(&this, Directive::SetPlanning(is_on)));
                reason.filter(|reason| !reason.is_empty()).inspect(|reason| report::error(&this, format!("a Showdown is refused: {reason}")));
            };
    }
    tuning {
        /// The speed of the world while it is active.
        #[export(range = (0.01, 1.0, 0.005))]
        time_scale: f32 => speed;
        /// The most orders of a plan.
        #[export(range = (1.0, 64.0, 1.0))]
        max_orders: i64 => rules.plan_length;
    }
    readings {
        /// Whether the orders of a trigger are being carried out.
        is_firing: bool => |this| this.bind().world_link.read(|_, sim| sim.party().is_firing);
        /// Whether there is a Showdown to [method watch].
        has_recording: bool => |this| this.bind().world_link.read(|bridge, _| bridge.tactics().footage.exists());
        /// Whether the nodes show the recording, and not the game.
        is_watching: bool => |this| this.bind().world_link.read(|bridge, _| bridge.screening.is_watching());
    }
    signals {
        /// Time was slowed or restored, by any route. Bend your audio here.
        active_changed(change: Gd<FlankShowdownChange>);
        /// The last order of a trigger has ended.
        finished();
        /// The recording is over, and the game is back.
        watch_ended();
    }
}

#[flank_api(secondary)]
impl FlankShowdown {
    /// Adds an order to the plan. It is checked for range, line of sight and stock, from where the specialist's earlier orders end.
    /// A plan can also be made while it is not [member active].
    #[func(gd_self)]
    fn queue(this: Gd<Self>, order: Option<Gd<FlankOrder>>) -> StringName {
        Self::running(&this).map_or(INVALID.as_str().into(), |bridge| {
            bridge.queue_order(&this, order, true)
        })
    }

    /// What [method queue] would say.
    #[func(gd_self)]
    fn check(this: Gd<Self>, order: Option<Gd<FlankOrder>>) -> StringName {
        Self::running(&this).map_or(INVALID.as_str().into(), |bridge| {
            bridge.check_order(&this, order, true)
        })
    }

    /// The orders of the plan, oldest first.
    #[func]
    fn get_orders(&self) -> Array<Gd<FlankOrder>> {
        self.world_link
            .bridge()
            .map(|bridge| bridge.orders(|queued| queued.phase == Phase::Planned))
            .unwrap_or_default()
    }

    /// Plays the plan on a copy of the simulation, as if it were triggered now. The game does not change.
    ///
    /// With `ticks` of 0 or more it plays only so many, and [method FlankPreview.advance] plays the rest in later frames.
    #[func(gd_self)]
    fn preview(this: Gd<Self>, #[opt(default = -1)] ticks: i64) -> Option<Gd<FlankPreview>> {
        let bridge = Self::running(&this)?;
        bridge.settle().or_report(&this)?;
        let preview = FlankPreview::of(&bridge);
        FlankPreview::play(preview.clone(), u32::try_from(ticks).unwrap_or(u32::MAX));
        Some(preview)
    }

    /// Restores time and carries out the plan. Each order that is blocked ends at once, with its reason.
    #[func(gd_self)]
    fn trigger(this: Gd<Self>) {
        Self::running(&this).map(|bridge| bridge.direct_party(&this, Directive::Trigger));
    }

    /// Shows the latest Showdown again, while the game waits. Shots, steps, verbs and cues are signalled again, and nothing that
    /// scores is. Each actor emits `state_loaded` at both ends, and when it falls.
    #[func(gd_self)]
    fn watch(this: Gd<Self>) -> StringName {
        Self::running(&this)
            .map_or(Err(INVALID), |bridge| {
                bridge.tactics().footage.watch(&bridge)
            })
            .err()
            .map(|reason| reason.as_str().into())
            .unwrap_or_default()
    }

    /// Returns to the game. So does any order, save or load, and any actor who joins or leaves.
    #[func(gd_self)]
    fn stop_watching(this: Gd<Self>) {
        Self::running(&this).inspect(|bridge| bridge.return_to_game());
    }
}

impl FlankShowdown {
    pub fn plan_length(&self) -> u32 {
        self.rules.plan_length
    }

    pub fn slowness(&self) -> f32 {
        self.speed
    }

    fn running(this: &Gd<Self>) -> Option<Rc<Bridge>> {
        this.bind().world_link.bridge_or_report(this)
    }
}

impl Tuned for FlankShowdown {
    fn check(&self) -> Result<(), Invalid> {
        let is_sound = (0.01..=1.0).contains(&self.speed);
        is_sound
            .then_some(())
            .ok_or_else(|| Invalid::new("time_scale", self.speed, "from 0.01 to 1"))?;
        self.rules
            .validate()
            .map_err(|error| error.renamed("max_orders"))
    }

    fn retuned(&mut self) {
        self.world_link.bridge().inspect(|bridge| bridge.retune());
    }
}

#[flank_api]
impl INode for FlankShowdown {
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::ENTER_TREE {
            let node = self.to_gd().upcast();
            self.world_link
                .enter(&node)
                .inspect(|bridge| bridge.seat_tactician(&bridge.tactics().showdown, &node));
        } else if let Some(bridge) = (what == NodeNotification::EXIT_TREE)
            .then(|| self.world_link.exit())
            .flatten()
        {
            let node = self.to_gd().upcast();
            let _unbound = self.base_mut();
            bridge.close_showdown(&node);
        }
    }
}
