//! The weapon node.

use flank::{
    Actor, Change, Checked, Intent, Invalid, Refusal, Weapon, WeaponDefinition, WeaponPhase,
};
use godot::prelude::*;

use super::component::{Membership, genre_warning};
use crate::bridge::SimulatedActor;
use crate::convert::Property;
use crate::events::{FlankHit, FlankShot, FlankWeaponEvent};
use crate::lists::Resources;
use crate::nodes::OfActor;
use crate::report::Report;
use crate::resources::{FlankAttachment, FlankWeaponDefinition, Slots};

const NOT_EQUIPPED: Refusal = Refusal::new("not-equipped");

flank_class! {
    /// A weapon that a [FlankActor] carries.
    ///
    /// An actor can have several. It starts with the first in hand, and switches with
    /// [method FlankActor.equip]. Shots are traced from the actor's eye, wherever this node is.
    /// It keeps its magazine when it is moved to another actor. A [FlankGear] frees and makes these nodes as weapons are dropped and picked up.
    class FlankWeapon: Node3D { rules: super::component::Unchecked, tuning: Option<Gd<FlankWeaponDefinition>>, parts: Slots<FlankAttachment>, membership: Membership, rounds: std::cell::Cell<Option<u32>>, }
    live {
        /// The rounds in its magazine.
        ammo: i64 => |this| this.read_own(|_, weapon| weapon.ammo().into()),
            |this, rounds| Self::write(&this, "ammo", rounds, |weapon, rounds| Change::SetAmmo(weapon.name().clone(), rounds));
        /// The rounds that the actor has of its ammo type, outside the magazine.
        reserve: i64 => |this| this.read_own(|actor, weapon| actor.reserve(weapon).into()),
            |this, rounds| Self::write(&this, "reserve", rounds, |weapon, rounds| Change::SetAttribute(weapon.reserve_attribute().clone(), rounds as f32));
        /// Whether the actor's trigger works [member FlankWeaponDefinition.secondary]. A weapon that
        /// has none is then refused, as `no-fire-mode`.
        use_secondary: bool => |this| this.read(|actor| actor.intent().secondary),
            |this, secondary| this.press(|intent| intent.secondary = secondary);
    }
    tuning {
        /// Its tuning. When empty it is the default rifle.
        #[export]
        definition: Option<Gd<FlankWeaponDefinition>> => tuning;
        /// What is fitted. Of two for one slot, the later counts. After a change in place, assign the list again.
        #[export]
        attachments: Resources<FlankAttachment> => parts;
    }
    readings {
        /// The rounds in a full magazine, with its attachments.
        magazine_size: i64 => |this| this.read_own(|_, weapon| weapon.definition().magazine_size.into());
        /// What it is doing, such as [constant STATE_RELOADING]. It is idle while put away.
        state: i64 => |this| this.read_own(phase).show();
        /// From 0 to 1 during a reload, and 0 otherwise.
        reload_progress: f32 => |this| this.progress(WeaponPhase::Reloading).unwrap_or(0.0);
        /// From 0 to 1 while it is drawn, and 1 otherwise.
        equip_progress: f32 => |this| this.progress(WeaponPhase::Equipping).unwrap_or(1.0);
        /// From 0 to 1, as its hooks have set it with [method FlankContext.set_gauge]. The shipped HUD shows it.
        gauge: f32 => |this| this.read_own(|_, weapon| weapon.gauge());
        /// The spread of the next shot, from the middle of the cone to its edge.
        spread_degrees: f32 => |this| this.read_own(Actor::spread_degrees);
    }
    enums {
        WeaponPhase {
            /// It does nothing.
            STATE_IDLE = 0 => Idle;
            /// From the first shot until the trigger is released, the burst ends or the magazine is empty.
            STATE_FIRING = 1 => Firing;
            /// It is being reloaded.
            STATE_RELOADING = 2 => Reloading;
            /// It is being drawn.
            STATE_EQUIPPING = 3 => Equipping;
        }
    }
    signals {
        /// A round left.
        fired(shot: Gd<FlankShot>);
        /// A run of shots ended.
        firing_stopped(event: Gd<FlankWeaponEvent>);
        /// The trigger met an empty magazine.
        dry_fired(event: Gd<FlankWeaponEvent>);
        /// A reload began.
        reload_started(event: Gd<FlankWeaponEvent>);
        /// A reload moved its rounds. One that is cut short by a switch or by death does not finish.
        reload_finished(event: Gd<FlankWeaponEvent>);
        /// It is drawn and ready.
        equipped(event: Gd<FlankWeaponEvent>);
        /// A bullet met an actor or a prop, as this machine traced it.
        hit_predicted(hit: Gd<FlankHit>);
        /// A bullet met an actor or a prop, and that is final. Offline it follows [signal hit_predicted] at once.
        hit_confirmed(hit: Gd<FlankHit>);
    }
}

fn is_in_hand(actor: &Actor, weapon: &Weapon) -> bool {
    actor
        .weapon()
        .is_some_and(|held| held.name() == weapon.name())
}

fn phase(actor: &Actor, weapon: &Weapon) -> WeaponPhase {
    if is_in_hand(actor, weapon) {
        actor.weapon_phase()
    } else {
        WeaponPhase::Idle
    }
}

#[flank_api(secondary)]
impl FlankWeapon {
    /// Presses the trigger and holds it. The first shot leaves in the next tick, even if the trigger
    /// is released before that.
    #[func(gd_self)]
    fn pull_trigger(this: Gd<Self>) {
        this.work("fire", Intent::pull_trigger);
    }

    /// Lets go of the actor's trigger, whichever weapon is in hand. Until then it stays held, also
    /// through a switch or a respawn.
    #[func(gd_self)]
    fn release_trigger(this: Gd<Self>) {
        this.press(Intent::release_trigger);
    }

    /// Fills the magazine from the reserve, as far as that goes.
    #[func(gd_self)]
    fn reload(this: Gd<Self>) {
        this.work("reload", Intent::reload);
    }

    /// Whether it is in hand, or being drawn.
    #[func(gd_self)]
    fn is_equipped(this: Gd<Self>) -> bool {
        this.read_own(is_in_hand)
    }
}

impl FlankWeapon {
    pub fn build(&self) -> Result<Checked<WeaponDefinition>, Invalid> {
        let bare = self.tuning.as_ref().map_or_else(
            || Ok(Checked::default()),
            |definition| definition.bind().build(),
        )?;
        let mut weapon = bare.bare();
        self.parts
            .iter_shared()
            .flatten()
            .for_each(|part| weapon.fit(part.bind().build()));
        Checked::new(weapon)
    }

    /// Takes on the resources that make a weapon of the simulation.
    pub fn adopt(&mut self, weapon: &WeaponDefinition) {
        let built = self.build().ok();
        if built
            .as_ref()
            .is_none_or(|built| built.bare() != weapon.bare())
        {
            self.tuning = Some(FlankWeaponDefinition::of(weapon));
        }
        if built.is_none_or(|built| built.attachments != weapon.attachments) {
            self.parts = weapon
                .attachments
                .iter()
                .map(|part| Some(FlankAttachment::of(part)))
                .collect();
        }
    }

    /// The resource whose script has its hooks.
    pub fn script_holder(&self) -> Option<Gd<Object>> {
        self.tuning.clone().map(Gd::upcast)
    }

    pub fn resources(&self) -> impl Iterator<Item = Gd<Resource>> {
        self.parts
            .iter_shared()
            .flatten()
            .map(Gd::upcast)
            .chain(self.tuning.clone().map(Gd::upcast))
    }

    /// The rounds that it had when it last left an actor.
    pub fn carried_rounds(&self) -> Option<u32> {
        self.rounds.take()
    }

    fn remember_rounds(&mut self) {
        let rounds = self
            .membership
            .link()
            .and_then(|link| link.ammo_of(crate::events::Handle::of(Some(&self.to_gd()))));
        self.rounds.set(rounds.or(self.rounds.get()));
    }

    /// Its place among the weapons of an actor.
    pub fn slot(this: &Gd<Self>, simulated: &SimulatedActor) -> Option<usize> {
        simulated
            .link
            .components
            .borrow()
            .weapons
            .iter()
            .position(|(_, node)| *node == crate::events::Handle::of(Some(this)))
    }

    fn write(this: &Gd<Self>, field: &str, rounds: i64, change: fn(&Weapon, u32) -> Change) {
        if let Some((simulated, rounds)) = this
            .simulated_or_report()
            .zip(u32::read(field, rounds).or_report(this))
        {
            this.read_own(|_, weapon| Some(change(weapon, rounds)))
                .map(|change| simulated.change(change));
        }
    }

    fn problem(&self) -> Option<String> {
        self.build()
            .err()
            .map(|error| format!("In the definition, {error}."))
            .or_else(|| genre_warning(&self.to_gd().upcast()))
    }
}

#[easy_ext::ext]
impl Gd<FlankWeapon> {
    fn read_own<R: Default>(&self, read: impl FnOnce(&Actor, &Weapon) -> R) -> R {
        let found = self.simulated().and_then(|simulated| {
            simulated.read(|actor| {
                Some(read(
                    actor,
                    actor.weapons().get(FlankWeapon::slot(self, &simulated)?)?,
                ))
            })
        });
        found.unwrap_or_default()
    }

    fn progress(&self, during: WeaponPhase) -> Option<f32> {
        self.read_own(|actor, weapon| {
            (phase(actor, weapon) == during).then(|| actor.weapon_progress())
        })
    }

    /// Works the controls, if it is in hand or about to be.
    fn work(&self, action: &'static str, work: fn(&mut Intent)) {
        let Some(simulated) = self.simulated_or_report() else {
            return;
        };
        let next = simulated.read(|actor| actor.intent().requested_weapon());
        if next.map_or_else(
            || self.read_own(is_in_hand),
            |next| Some(next) == FlankWeapon::slot(self, &simulated),
        ) {
            simulated.control(work);
        } else {
            simulated.refuse(action, NOT_EQUIPPED);
        }
    }
}

component!(FlankWeapon: INode3D, Node3DNotification, EXIT_TREE => Self::remember_rounds);
