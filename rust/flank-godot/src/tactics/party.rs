//! The party node.

use std::rc::Rc;

use flank::prelude::*;
use flank::tactics::{Directive, PartyRules};
use flank::{Invalid, Key, Validate, refusal};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::events::{FlankLure, FlankOrderEvent};
use super::{FlankOrder, FlankSpecialist};
use crate::bridge::{Bridge, INVALID, WorldLink};
use crate::class::Tuned;
use crate::convert::ToEngine;
use crate::events::FlankIncident;
use crate::nodes::{FlankActor, assembly};
use crate::report;

flank_class! {
    /// The specialists that the player leads, and their orders. A level has one.
    ///
    /// Its [FlankActor] children join when it is ready. A member who dies or is freed fails the mission, so call
    /// [method remove_member] first for one who leaves. Methods that can be refused return the reason, or an empty name.
    class FlankParty: Node3D { rules: PartyRules, world_link: WorldLink, has_paused: bool, }
    live {
        /// The member who is selected. It is their player's turn, and only a member of that player can be chosen.
        focus: Option<Gd<FlankActor>> =>
            |this| this.bind().world_link.read(|bridge, sim| bridge.keyed_actor(sim.party().focus.as_ref()).get()),
            |this, actor| {
                let reason = Self::direct(&this, actor, Directive::Focus);
                if !reason.is_empty() {
                    report::error(&this, format!("focus is refused: {reason}"));
                }
            };
        /// Pauses the scene tree, for giving orders at leisure. It is refused online, and ends when this node leaves the tree.
        is_paused: bool => |this| this.bind().has_paused && this.bind().base().get_tree().is_paused(), Self::pause;
    }
    tuning {
        /// The most members.
        #[export(range = (1.0, 64.0, 1.0))]
        max_members: i64 => rules.max_members;
        /// The most orders of one specialist, planned ones included.
        #[export(range = (1.0, 64.0, 1.0))]
        queue_length: i64 => rules.queue_length;
    }
    readings {
        /// The hot-seat player whose turn it is.
        player: i64 => |this| this.bind().world_link.read(|_, sim| sim.party().player().into());
        /// Whether a member was lost. No more orders are taken.
        has_failed: bool => |this| this.bind().world_link.read(|_, sim| sim.party().lost.is_some());
    }
    signals {
        /// A specialist began an order.
        order_started(event: Gd<FlankOrderEvent>);
        /// An order is done, was blocked, failed or was cancelled.
        order_ended(event: Gd<FlankOrderEvent>);
        /// The verb `label` of `actor` took effect at `position`.
        verb_landed(incident: Gd<FlankIncident>);
        /// `actor` is in focus, and it is the turn of player `number`.
        focus_changed(incident: Gd<FlankIncident>);
        /// The member `actor` has died, or is null and was freed.
        mission_failed(incident: Gd<FlankIncident>);
    }
}

#[flank_api(secondary)]
impl FlankParty {
    /// Adds a member for a hot-seat player, or hands one over to that player.
    #[func(gd_self)]
    fn add_member(
        this: Gd<Self>,
        actor: Option<Gd<FlankActor>>,
        #[opt(default = 0)] player: i64,
    ) -> StringName {
        let player = report::Report::or_report(
            <u32 as crate::convert::Property<i64>>::read("player", player),
            &this,
        );
        player.map_or(INVALID.as_str().into(), |player| {
            Self::direct(&this, actor, |key| Directive::Join(key, player))
        })
    }

    /// Lets a member go, and cancels their orders.
    #[func(gd_self)]
    fn remove_member(this: Gd<Self>, actor: Option<Gd<FlankActor>>) -> StringName {
        Self::direct(&this, actor, Directive::Leave)
    }

    /// The members, in the order in which they joined.
    #[func]
    fn get_members(&self) -> Array<Gd<FlankActor>> {
        self.world_link.read(|bridge, sim| {
            sim.party()
                .members
                .iter()
                .filter_map(|member| bridge.keyed_actor(Some(&member.key)).get::<FlankActor>())
                .collect()
        })
    }

    /// Those who take orders now: the members of the player whose turn it is, then the guards whose minds they control.
    #[func]
    fn get_commanded(&self) -> Array<Gd<FlankActor>> {
        self.world_link.read(|bridge, sim| {
            let leads = |key: &Key| sim.party().check_command(key).is_ok();
            let members = sim
                .party()
                .members
                .iter()
                .map(|member| &member.key)
                .filter(|key| leads(key));
            let puppets = sim
                .actors()
                .filter(|(.., actor)| !actor.is_down() && actor.master().is_some_and(leads))
                .map(|(_, key, _)| key);
            members
                .chain(puppets)
                .filter_map(|key| bridge.keyed_actor(Some(key)).get::<FlankActor>())
                .collect()
        })
    }

    /// Hands over to the next hot-seat player.
    #[func(gd_self)]
    fn pass_turn(this: Gd<Self>) {
        Self::running(&this).map(|bridge| bridge.direct_party(&this, Directive::PassTurn));
    }

    /// Queues an order that runs as soon as it can. Its specialist walks into range, reloads, and waits for a cooldown.
    #[func(gd_self)]
    fn queue(this: Gd<Self>, order: Option<Gd<FlankOrder>>) -> StringName {
        Self::running(&this).map_or(INVALID.as_str().into(), |bridge| {
            bridge.queue_order(&this, order, false)
        })
    }

    /// What [method queue] would say.
    #[func(gd_self)]
    fn check(this: Gd<Self>, order: Option<Gd<FlankOrder>>) -> StringName {
        Self::running(&this).map_or(INVALID.as_str().into(), |bridge| {
            bridge.check_order(&this, order, false)
        })
    }

    /// Every order that is queued or planned, oldest first.
    #[func]
    fn get_orders(&self) -> Array<Gd<FlankOrder>> {
        self.world_link
            .bridge()
            .map(|bridge| bridge.orders(|_| true))
            .unwrap_or_default()
    }

    /// The verbs that are in the air or still at work, for drawing.
    #[func]
    fn get_lures(&self) -> Array<Gd<FlankLure>> {
        self.world_link.read(|bridge, sim| {
            let lures = sim.party().lures.iter().map(|lure| {
                let place = lure.place(sim.tick(), 1.0 + bridge.view_delay()).engine();
                FlankLure::of(
                    (
                        lure.verb.name.engine(),
                        place,
                        lure.verb.radius,
                        sim.tick() > lure.flight[1],
                    ),
                    (
                        bridge.keyed_actor(Some(&lure.owner)),
                        bridge.keyed_actor(lure.target.as_ref()),
                    ),
                )
            });
            lures.collect()
        })
    }
}

impl FlankParty {
    pub fn limits(&self) -> &PartyRules {
        &self.rules
    }

    fn running(this: &Gd<Self>) -> Option<Rc<Bridge>> {
        this.bind().world_link.bridge_or_report(this)
    }

    fn direct(
        this: &Gd<Self>,
        actor: Option<Gd<FlankActor>>,
        make: impl FnOnce(Key) -> Directive,
    ) -> StringName {
        let Some(bridge) = Self::running(this) else {
            return INVALID.as_str().into();
        };
        actor
            .and_then(|actor| bridge.key_of(&actor))
            .map_or(refusal::NO_ACTOR.as_str().into(), |key| {
                bridge.direct_party(this, make(key))
            })
    }

    fn pause(mut this: Gd<Self>, pauses: bool) {
        match Self::running(&this) {
            Some(bridge) if pauses && bridge.online.is_active() => {
                report::error(&this, "an online game cannot be paused")
            }
            Some(_) if pauses || this.bind().has_paused => {
                this.bind_mut().has_paused = pauses;
                this.get_tree().set_pause(pauses);
            }
            _ => {}
        }
    }

    fn candidates(&self) -> Vec<Gd<FlankActor>> {
        self.base()
            .get_children()
            .iter_shared()
            .filter_map(|child| child.try_cast().ok())
            .collect()
    }

    fn enlist(this: &Gd<Self>, actors: Vec<Gd<FlankActor>>) {
        for actor in actors {
            let player = assembly::components::<FlankSpecialist>(&actor)
                .first()
                .map_or(0, |skills| skills.bind().leader());
            let reason = Self::direct(this, Some(actor.clone()), |key| {
                Directive::Join(key, player)
            });
            if !reason.is_empty() && reason != refusal::NOT_AUTHORITY.as_str() {
                report::error(&actor, format!("it cannot join the party: {reason}"));
            }
        }
    }
}

impl Tuned for FlankParty {
    fn check(&self) -> Result<(), Invalid> {
        self.rules.validate()
    }

    fn retuned(&mut self) {
        self.world_link.bridge().inspect(|bridge| bridge.retune());
        self.base_mut().update_configuration_warnings();
    }
}

#[flank_api]
impl INode3D for FlankParty {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                let node = self.to_gd().upcast();
                self.world_link
                    .enter(&node)
                    .inspect(|bridge| bridge.seat_tactician(&bridge.tactics().party, &node));
            }
            Node3DNotification::READY if self.world_link.bridge().is_some() => {
                let this = self.to_gd();
                let actors = self.candidates();
                let _unbound = self.base_mut();
                Self::enlist(&this, actors);
            }
            Node3DNotification::EXIT_TREE => {
                let node = self.to_gd().upcast();
                self.world_link
                    .exit()
                    .inspect(|bridge| _ = bridge.unseat_tactician(&bridge.tactics().party, &node));
                if std::mem::take(&mut self.has_paused) {
                    let mut tree = self.base().get_tree();
                    let _unbound = self.base_mut();
                    tree.set_pause(false);
                }
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let count = self.candidates().len();
        let most = self.rules.max_members as usize;
        report::warnings([(count > most).then(|| format!("It has {count} actors, and only {most} can join. Remove some, or raise max_members."))])
    }
}
