//! The node that makes an actor fight.

use flank::combat_ai::{
    CombatEvent, CombatStyle, Combatant, CombatantDefinition, Directive, Reason, Tactic,
};
use flank::prelude::*;
use flank::{AnyEvent, Invalid, Key};
use godot::prelude::*;

use super::style::FlankCombatStyle;
use crate::bridge::{emit, tree};
use crate::convert::{Property, ToEngine, ToSim};
use crate::events::{FlankStateChange, Handle};
use crate::nodes::FlankActor;
use crate::nodes::OfActor;
use crate::nodes::component::Membership;
use crate::nodes::component_table::ComponentNode;
use crate::report;

flank_class! {
    /// Makes a [FlankActor] fight whoever is hostile to its team: an enemy, or with a [member leader] a companion.
    ///
    /// It uses what the actor has: a [FlankMotor] to move, weapons, the grenades of a [FlankGear], a [FlankCover] for anchors,
    /// and a [FlankTraversal] for ledges. On a guard, a bot or a member of a squad, only [member style] counts.
    class FlankCombatant: Node {
        rules: CombatantDefinition,
        manner: Option<Gd<FlankCombatStyle>>,
        followed: Handle,
        pub(super) is_electronic: bool,
        membership: Membership,
    }
    tuning {
        /// How it fights. When empty, it fights as a rifleman.
        #[export]
        style: Option<Gd<FlankCombatStyle>> => manner;
        /// The actor whom it follows, as a companion does.
        #[export]
        leader: Option<Gd<FlankActor>> => followed;
        /// Whether it decides for itself. If not, it only does what [method attack] and [method set_post] say, and a script or a behaviour tree has its controls otherwise.
        #[export]
        is_autonomous: bool => rules.is_autonomous;
        /// How far it goes from its leader or its post. With 0 there is no limit, or 14 m from a leader.
        #[export(range = (0.0, 100.0, 0.01, or_greater, suffix = "m"))]
        roam_radius: f32 => rules.roam_radius;
        /// Whether it always knows where the nearest enemy is, as one of a wave does.
        #[export]
        hunts: bool => rules.hunts;
        /// Whether its reserve of rounds is kept full. It still has to reload.
        #[export]
        has_endless_ammo: bool => rules.has_endless_ammo;
        /// Whether it is a machine, as a turret is. A pulse then stops it, and gas, flashes and takedowns do not.
        #[export]
        is_machine: bool => is_electronic;
    }
    readings {
        /// What it is doing, such as [constant TACTIC_PEEK].
        tactic: i64 => |this| Self::ask(this, |state| Some(state.tactic())).unwrap_or_default().show();
        /// Why, such as [constant REASON_UNDER_FIRE].
        reason: i64 => |this| Self::ask(this, |state| Some(state.reason())).unwrap_or_default().show();
        /// The actor whom it fights, or null. A client is not told.
        enemy: Option<Gd<FlankActor>> => |this| this.simulated()?.bridge.keyed_actor(Self::ask(this, |state| state.enemy().cloned()).as_ref()).get();
        /// Where it believes its enemy to be, or else its own feet.
        enemy_position: Vector3 => |this| Self::ask(this, Combatant::enemy_position).unwrap_or_else(|| this.read(flank::Actor::position)).engine();
        /// Whether it is still on its way after [method set_post]. That ends when it arrives, or finds no way.
        is_on_its_way: bool => |this| Self::ask(this, |state| Some(state.is_sent())).unwrap_or_default();
        /// Whether it stays at the post that [method set_post] has given it. A client is not told.
        is_holding: bool => |this| Self::ask(this, |state| Some(state.is_holding())).unwrap_or_default();
        /// Whether it was told to [method hold_fire]. A client is not told.
        is_holding_fire: bool => |this| Self::ask(this, |state| Some(state.is_holding_fire())).unwrap_or_default();
        /// Whether it has its enemy in view.
        sees_enemy: bool => |this| Self::ask(this, |state| Some(state.sees_enemy())).unwrap_or_default();
    }
    enums {
        Tactic {
            /// It is in no fight.
            TACTIC_IDLE = 0 => Idle;
            /// It keeps up with its leader, or goes back to its post.
            TACTIC_FOLLOW = 1 => Follow;
            /// It closes in.
            TACTIC_ADVANCE = 2 => Advance;
            /// It fires in the open.
            TACTIC_ATTACK = 3 => Attack;
            /// It holds its fire in the open.
            TACTIC_WAIT = 4 => Wait;
            /// It is on its way to cover.
            TACTIC_TAKE_COVER = 5 => TakeCover;
            /// It keeps down in cover.
            TACTIC_HIDE = 6 => Hide;
            /// It looks out of cover, and fires at whom it sees.
            TACTIC_PEEK = 7 => Peek;
            /// It fires at where an enemy is hidden.
            TACTIC_SUPPRESS = 8 => Suppress;
            /// It goes round the enemy.
            TACTIC_FLANK = 9 => Flank;
            /// It throws a grenade.
            TACTIC_THROW = 10 => Throw;
            /// It runs from a grenade.
            TACTIC_EVADE = 11 => Evade;
            /// It falls back.
            TACTIC_RETREAT = 12 => Retreat;
            /// It goes to an ally who is down, and revives them.
            TACTIC_REVIVE = 13 => Revive;
            /// It runs at the enemy, to strike.
            TACTIC_CHARGE = 14 => Charge;
        }
        Reason {
            /// It knows of no enemy.
            REASON_NO_ENEMY = 0 => NoEnemy;
            /// It sees an enemy.
            REASON_ENEMY_IN_VIEW = 1 => EnemyInView;
            /// The enemy is out of its sight.
            REASON_ENEMY_HIDDEN = 2 => EnemyHidden;
            /// The enemy has not moved for a while.
            REASON_ENEMY_STAYS_PUT = 3 => EnemyStaysPut;
            /// The enemy is further than it likes, or than its weapon carries.
            REASON_TOO_FAR = 4 => TooFar;
            /// The enemy is nearer than it likes.
            REASON_TOO_NEAR = 5 => TooNear;
            /// It is being shot at.
            REASON_UNDER_FIRE = 6 => UnderFire;
            /// It is reloading.
            REASON_RELOADING = 7 => Reloading;
            /// Enough of its side are attacking, or one of them is in the way.
            REASON_ALLYS_TURN = 8 => AllysTurn;
            /// It has little health left.
            REASON_HURT = 9 => Hurt;
            /// A grenade is near.
            REASON_GRENADE = 10 => Grenade;
            /// An ally is down.
            REASON_ALLY_DOWN = 11 => AllyDown;
            /// It has nothing to shoot with.
            REASON_UNARMED = 12 => Unarmed;
            /// It is too far from its leader or its post.
            REASON_STRAYED = 13 => Strayed;
        }
    }
    signals {
        /// It has taken up the tactic `state`.
        tactic_changed(change: Gd<FlankStateChange>);
    }
}

#[flank_api(secondary)]
impl FlankCombatant {
    /// Has it fight an actor until they are down, wherever they go. Null ends that.
    #[func(gd_self)]
    fn attack(this: Gd<Self>, target: Option<Gd<FlankActor>>) {
        let enemy = target.as_ref().and_then(|target| target.simulated()?.key());
        if target.is_some() && enemy.is_none() {
            return report::error(&this, "attack needs an actor that is in the level");
        }
        Self::direct(&this, |key| Directive::Attack(key, enemy));
    }

    /// Tells it that an enemy is at a place.
    #[func(gd_self)]
    fn alert(this: Gd<Self>, position: Vector3) {
        Self::direct(&this, |key| Directive::Alert(key, position.sim()));
    }

    /// Gives it another post, which at first is where it stood. It goes there whenever it knows of no enemy, unless it hunts.
    /// A companion holds that place until [method follow], and leaves it only to revive its leader.
    #[func(gd_self)]
    fn set_post(this: Gd<Self>, position: Vector3) {
        Self::direct(&this, |key| Directive::SetPost(key, position.sim()));
    }

    /// Has a companion leave its post and the enemy that it was given, and keep up with its [member leader] again.
    #[func(gd_self)]
    fn follow(this: Gd<Self>) {
        Self::direct(&this, Directive::Follow);
    }

    /// With true, it starts no fight. It still answers an attack, and obeys [method attack].
    #[func(gd_self)]
    fn hold_fire(this: Gd<Self>, #[opt(default = true)] holds: bool) {
        Self::direct(&this, |key| Directive::HoldFire(key, holds));
    }
}

impl FlankCombatant {
    fn ask<R>(this: &Gd<Self>, read: impl FnOnce(&Combatant) -> Option<R>) -> Option<R> {
        this.read(|actor| read(actor.combatant()?))
    }

    fn direct(this: &Gd<Self>, make: impl FnOnce(Key) -> Directive) {
        if let Some(simulated) = this.simulated_or_report() {
            simulated.command(|key| make(key).into());
        }
    }

    pub(super) fn adopt(&mut self, tuning: &CombatantDefinition, leader: Handle) {
        if self.built_style() != tuning.style {
            self.manner = Some(FlankCombatStyle::of(tuning.style.clone()));
        }
        (self.rules, self.followed) = (tuning.clone(), leader);
    }

    fn built_style(&self) -> CombatStyle {
        self.manner
            .as_ref()
            .map(|style| style.bind().build())
            .unwrap_or_default()
    }

    fn leader_key(&self) -> Option<Key> {
        let leader = self
            .followed
            .get::<FlankActor>()
            .filter(|leader| leader.is_inside_tree())?;
        let link = crate::lookup::find::<crate::bridge::ActorLink>(&leader)?;
        let key = link.key();
        if key.is_none() && link.is_playing() {
            // The leader joins after it, so it is read once more.
            self.actor_link()?.touch();
        }
        key
    }

    fn problem(&self) -> Option<String> {
        let actor = tree::above::<FlankActor>(&self.to_gd().upcast())?;
        let leader = self.followed.get::<FlankActor>()?;
        let is_stranger = leader.get("team") != actor.get("team");
        let problem = if leader == actor {
            "Choose another actor as its leader."
        } else {
            "Give it its leader's team. As it is, it fights them."
        };
        (leader == actor || is_stranger).then(|| problem.into())
    }
}

impl ComponentNode for FlankCombatant {
    type Component = Combatant;

    fn tuning(&self) -> Result<CombatantDefinition, Invalid> {
        let mut tuning = self.rules.clone();
        tuning.style = self.built_style();
        tuning.leader = self.leader_key();
        Ok(tuning)
    }

    fn on_event(this: Gd<Self>, event: &AnyEvent) {
        if let Some(event) = event.get::<CombatEvent>() {
            let actor = tree::above::<FlankActor>(&this.clone().upcast());
            emit(Handle::of(Some(&this)), "tactic_changed", || {
                [
                    FlankStateChange::of((event.now.show(),), (Handle::of(actor.as_ref()),))
                        .to_variant(),
                ]
            });
        }
    }
}

crate::register_component_node!(FlankCombatant);
component!(FlankCombatant: INode, NodeNotification);
