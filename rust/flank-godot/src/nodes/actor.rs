//! The actor node: its properties and its life in the tree.

use flank::Presence;
use std::rc::Rc;

use flank::{Actor, ActorDefinition, Gait, Invalid, Key, Stance, Validate, attribute};
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;

use super::{FlankWeapon, FlankWorld, OfActor};
use crate::bridge::{ActorLink, Bridge};
use crate::class::Tuned;
use crate::convert::{Property, ToEngine, ToSim};
use crate::events::{FlankActivation, FlankDamage, FlankRespawn};
use crate::lists::{AnyTable, Resources};
use crate::lookup::Registration;
use crate::report::{self, Report};
use crate::resources::{FlankAbility, FlankAttribute, Slots};

flank_class! {
    /// Someone who can be seen, hit and killed. Its components are its children.
    ///
    /// With a [FlankMotor], Flank moves it, and setting its position teleports it. Without one,
    /// Flank follows the node, so it can live under your own [CharacterBody3D] or on a
    /// [FlankMover]. Its origin is at its feet, and it faces -Z. It has a human's hitboxes until it
    /// is given [FlankHitbox] children, or a [FlankAnimator] with a rig.
    ///
    /// Its actions are requests for the next tick, and one that cannot be done emits
    /// [signal refused]. Damage, effects and teleports act at once.
    class FlankActor: Node3D {
        pub(super) rules: ActorDefinition,
        #[init(val = PackedStringArray::from(["tactical".into()]))]
        pub(super) genre_names: PackedStringArray,
        pub(super) attribute_slots: Slots<FlankAttribute>,
        pub(super) ability_slots: Slots<FlankAbility>,
        pub(super) declared: Dictionary<StringName, Variant>,
        pub(crate) clothes: Option<Gd<crate::resources::FlankDisguise>>,
        wanted: GString,
        #[init(val = 1)]
        pub(crate) peer: u32,
        pub(super) fields: Dictionary<StringName, Variant>,
        pub(super) replicated: PackedStringArray,
        link: Rc<ActorLink>,
        registration: Option<Registration>,
    }
    live {
        /// Taken off each hit, less the hit's piercing. In the editor, and before the node enters
        /// the tree, this sets the armor that it spawns with.
        #[export(range = (0.0, 100.0, 0.1, or_greater))]
        armor: f32 => Self::read_armor, Self::write_armor;
        /// It dies at 0. Setting it stays within [member max_health], except before the node enters
        /// the tree, when it raises that. The dead need [method respawn].
        health: f32 => |this| this.read(Actor::health), Self::write_health;
        /// Where it wants to go: `(0, -1)` is where it looks, and `(1, 0)` is to its right. It is
        /// shortened to a length of 1, and stays until it is changed.
        move_input: Vector2 => |this| this.read(|actor| actor.intent().movement().engine()),
            |this, value| this.control(|intent| intent.set_movement(value.sim()).map_err(|error| error.renamed("move_input")));
        /// Where it looks, without recoil: `Vector2(yaw, pitch)` in degrees, positive to the left
        /// and up. Turning the node turns this too.
        look_angles: Vector2 => |this| this.read(|actor| actor.intent().look().engine()),
            |this, value| this.control(|intent| intent.set_look(value.sim()).map_err(|error| error.renamed("look_angles")));
        /// Whether [member move_input] is the world's x and z, whatever the look, as for a top-down camera.
        #[export]
        moves_in_world_space: bool => |this| this.read(|actor| actor.intent().moves_in_world_space),
            |this, value| { this.simulated().inspect(|simulated| simulated.control(|intent| intent.moves_in_world_space = value)); };
        /// Whether it works on the goal of a [FlankMatch] that it stands at: it plants, defuses, frees or hacks. It stays until it is changed.
        interacts: bool => |this| this.read(|actor| actor.intent().interacts),
            |this, value| {
                this.simulated().inspect(|simulated| simulated.control(|intent| intent.interacts = value));
            };
        /// Where a third-person camera is, in the space of [member view_transform]. Shots still leave
        /// the eye, toward whatever is in the middle of that camera's picture.
        view_offset: Vector3 => |this| this.read(|actor| actor.intent().view_offset().engine()),
            |this, value| this.control(|intent| intent.set_view_offset(value.sim()));
        /// The same as [member FlankMotor.stance], for an actor that has no motor.
        stance: i64 => |this| this.read(|actor| actor.stance().show()),
            |this, value| this.control(|intent| Stance::read("stance", value).map(|stance| intent.request_stance(stance)));
        /// The same as [member FlankMotor.gait], for an actor that has no motor.
        gait: i64 => |this| this.read(|actor| actor.gait().show()),
            |this, value| this.control(|intent| Gait::read("gait", value).map(|gait| intent.gait = gait));
    }
    tuning {
        /// Its health at spawn, and the most that it can have.
        #[export(range = (1.0, 500.0, 0.1, or_greater))]
        max_health: f32 => rules.max_health;
        /// Its side. See [method FlankWorld.is_hostile].
        #[export]
        team: i64 => rules.team;
        /// What it wears at first. It scales the suspicion of its enemies, and they can take it.
        #[export]
        disguise: Option<Gd<crate::resources::FlankDisguise>> => clothes;
        /// The genres whose attributes it has and whose abilities it can use. Weapons, aim, cover
        /// and sprinting need `tactical`.
        #[export_group(name = "Rules")]
        #[export]
        genres: PackedStringArray => genre_names;
        /// Its own attributes, beside the built-in ones.
        #[export]
        attributes: Resources<FlankAttribute> => attribute_slots;
        /// Its own abilities, and the terms of built-in actions.
        #[export]
        abilities: Resources<FlankAbility> => ability_slots;
        /// State for hooks, which is saved and hashed. Each has an initial value that fixes its type:
        /// a bool, an int, a float, a [Vector3] or a text. A respawn goes back to that value.
        #[export]
        slots: AnyTable => declared;
        /// What saves call it, when that should not be its path from the level's root. Set it
        /// before the node enters the tree.
        #[export_group(name = "Identity")]
        #[export]
        key_override: GString => wanted;
        /// The multiplayer peer whose input drives it. Under a [FlankNetwork] the server sets it, and
        /// that peer predicts it. A bot of a [FlankMatch] has 0. See [method is_locally_controlled].
        #[export_group(name = "Network")]
        #[export(range = (1.0, 16.0, 1.0, or_greater))]
        controller_peer: i64 => peer;
        /// Controls of your own, which reach the server with the rest of its input, and which hooks can
        /// read. Each has an initial value that fixes its type: a bool, an int, a float or a [Vector3].
        /// They hold up to 12 numbers in all.
        #[export]
        intent_fields: AnyTable => fields;
        /// Variables of its script that a server copies to every client when they change. They are not
        /// predicted: keep what must be in [member slots].
        #[export]
        replicated_properties: PackedStringArray => replicated;
    }
    readings {
        /// Its eye after the latest tick, looking along -Z with recoil. Shots leave from here.
        eye_transform: Transform3D => |this| this.simulated().map(|simulated| simulated.eye(0.0)).unwrap_or_default();
        /// Its eye for this frame: smooth between ticks, and with the latest mouse movement. Put the camera here.
        view_transform: Transform3D => |this| this.simulated().map(|simulated| simulated.view()).unwrap_or_default();
        /// Its feet after the latest tick. The node itself trails this by up to a tick, to move smoothly.
        simulated_position: Vector3 => |this| this.read(|actor| actor.position().engine());
        /// The weapon in hand, or being drawn.
        weapon: Option<Gd<FlankWeapon>> => Self::read_weapon;
        /// The world that simulates it. It is null outside the tree.
        world: Option<Gd<FlankWorld>> => |this| this.simulated()?.bridge.world();
        /// How much a client is told of it, such as [constant PRESENCE_PING]. Its node is hidden unless it is here.
        presence: i64 => |this| this.read(|actor| actor.presence().show());
    }
    enums {
        Presence {
            /// All that can be seen of it is known. Outside a client, every actor is here.
            PRESENCE_HERE = 0 => Here;
            /// Only its position is known, to 4 m.
            PRESENCE_PING = 1 => Ping;
            /// Nothing is known. Its state is as it was last told.
            PRESENCE_ABSENT = 2 => Absent;
        }
    }
    signals {
        /// It was hit, or an effect took health. The amount is 0 if its armor stopped the hit.
        damaged(damage: Gd<FlankDamage>);
        /// It died of this damage.
        died(damage: Gd<FlankDamage>);
        /// It began a new life.
        respawned(respawn: Gd<FlankRespawn>);
        /// Its state was replaced, with none of the other signals: by [method FlankWorld.load_state], or
        /// on a client as it comes to be [constant PRESENCE_HERE].
        state_loaded();
        /// A [FlankWeapon] has come under it or left it. This comes before a new weapon's first signal.
        weapons_changed();
        /// Emitted when [method is_locally_controlled] has changed, and once after the actor enters the tree. It comes before the
        /// scripts' `_process`, so a script that serves the local player can turn its processing on and off by it.
        control_changed();
        /// An action changed nothing. The reason is a word such as `no-ammo`, `reload-empty`,
        /// `lean-blocked`, `no-room`, `wrong-genre` or `cooldown`. On a client, a change to
        /// the server's state is refused as `not-authority`.
        refused(action: StringName, reason: StringName);
        /// It has begun a blow. See [method strike].
        strike_began(event: Gd<crate::gear::FlankGearEvent>);
        /// Its blow has met the actor `other`, or with null the level, at `position`.
        strike_landed(event: Gd<crate::gear::FlankGearEvent>);
        /// It now has `amount` of the item `label`.
        items_changed(event: Gd<crate::gear::FlankGearEvent>);
        /// A hook has something to show.
        cue_raised(cue: Gd<crate::events::FlankCue>);
        /// It used one of its own [member abilities].
        ability_activated(activation: Gd<FlankActivation>);
        /// It lost consciousness, at the hands of `other` if that is not null.
        knocked_out(incident: Gd<crate::events::FlankIncident>);
        /// It came round.
        woke_up(incident: Gd<crate::events::FlankIncident>);
        /// It now wears the disguise named `label`, or none when that is empty.
        disguise_changed(incident: Gd<crate::events::FlankIncident>);
    }
}

impl FlankActor {
    pub fn link(&self) -> Rc<ActorLink> {
        self.link.attach(|| self.to_gd());
        self.link.clone()
    }

    /// Sets its `controller_peer`, and retunes nothing.
    pub fn give_to(&mut self, peer: u32) {
        self.peer = peer;
        self.link.set_peer(peer);
    }

    pub fn wanted_key(&self) -> Option<Key> {
        (!self.wanted.is_empty()).then(|| self.wanted.to_string().into())
    }

    /// The lists that it shares with scripts.
    pub fn lists(&self) -> [AnyArray; 2] {
        [
            self.attribute_slots.clone().upcast_any_array(),
            self.ability_slots.clone().upcast_any_array(),
        ]
    }

    /// Takes the properties that a game changes in play from a loaded state.
    pub fn adopt(&mut self, saved: &ActorDefinition) {
        (self.rules.team, self.rules.max_health, self.rules.armor) =
            (saved.team, saved.max_health, saved.armor);
    }

    /// Notes whether play has changed its weapons. Says whether they have now, or had before.
    pub fn note_trade(&mut self, is_rearmed: bool) -> bool {
        let by_script = self.link.is_rearmed_by_script.take();
        std::mem::replace(&mut self.rules.is_rearmed, is_rearmed) || is_rearmed || by_script
    }

    fn is_playing(this: &Gd<Self>) -> bool {
        this.is_inside_tree() && !crate::in_editor()
    }

    /// Changes its own tuning, unless that is refused.
    fn retune(this: &mut Gd<Self>, change: impl FnOnce(&mut ActorDefinition)) {
        let mut rules = this.bind().rules.clone();
        change(&mut rules);
        if rules.validate().or_report(this).is_some() {
            this.bind_mut().rules = rules;
            this.bind().link.touch();
        }
    }

    fn read_armor(this: &Gd<Self>) -> f32 {
        if Self::is_playing(this) {
            this.read_with_lists(|actor| actor.attribute(attribute::ARMOR).unwrap_or_default())
        } else {
            this.bind().rules.armor
        }
    }

    fn write_armor(mut this: Gd<Self>, armor: f32) {
        if !Self::is_playing(&this) {
            return Self::retune(&mut this, |rules| rules.armor = armor);
        }
        Self::write_amount(&this, attribute::ARMOR, armor);
    }

    fn write_health(mut this: Gd<Self>, health: f32) {
        if !this.is_inside_tree() && health > this.bind().rules.max_health {
            return Self::retune(&mut this, |rules| rules.max_health = health);
        }
        // `health -= 30` may well overshoot.
        Self::write_amount(
            &this,
            attribute::HEALTH,
            if health.is_finite() {
                health.max(0.0)
            } else {
                health
            },
        );
    }

    fn write_amount(this: &Gd<Self>, name: flank::Name, value: f32) {
        if value < 0.0 {
            return report::error(this, Invalid::new(name.as_str(), value, "at least 0"));
        }
        this.simulated()
            .into_iter()
            .for_each(|simulated| simulated.set_attribute(name.clone(), value));
    }

    fn read_weapon(this: &Gd<Self>) -> Option<Gd<FlankWeapon>> {
        let simulated = this.simulated()?;
        let components = simulated.link.components.borrow();
        simulated.read(|actor| components.weapon(actor.weapon()?.name()).get())
    }
}

impl OfActor for FlankActor {
    fn actor_link(&self) -> Option<Rc<ActorLink>> {
        Some(self.link())
    }

    fn node_for_errors(&self) -> Gd<Node> {
        self.to_gd().upcast()
    }
}

/// A link and its bridge own each other until the link leaves.
impl Drop for FlankActor {
    fn drop(&mut self) {
        self.link.leave();
    }
}

impl Tuned for FlankActor {
    fn check(&self) -> Result<(), Invalid> {
        self.wanted_key().iter().try_for_each(Key::validate)?;
        self.rules.validate()
    }

    fn retuned(&mut self) {
        self.link.set_peer(self.peer);
        self.link.touch();
        if crate::in_editor() {
            self.base_mut().update_configuration_warnings();
        }
    }
}

#[flank_api]
impl INode3D for FlankActor {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            self.link.set_peer(self.peer);
            self.registration = Some(Registration::new(&self.to_gd(), &self.link()));
        } else if what == Node3DNotification::EXIT_TREE {
            self.registration = None;
        }
        match what {
            // A ghost's actor is no part of the game, so it keeps a simulation of its own.
            Node3DNotification::ENTER_TREE if super::FlankGhost::is_parent_of(&self.base()) => {
                self.link.leave()
            }
            Node3DNotification::ENTER_TREE => match Bridge::of(&self.to_gd().upcast()) {
                Some(bridge) => self.link().join(bridge),
                None => self.link.leave(),
            },
            Node3DNotification::EXIT_TREE => self.link.leave(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let (definition, _, mut problems) = self.assemble(&Default::default());
        problems.extend(definition.validate().err().map(|error| error.to_string()));
        #[cfg(feature = "editor")]
        problems.extend(crate::spelling::warnings_of(self.to_gd()));
        if self.base().get_scale().distance_to(Vector3::ONE) > 1e-3 {
            problems.push("Set the scale back to 1: Flank ignores it. Change the size on the FlankMotor and the hitboxes.".into());
        }
        report::warnings(problems.into_iter().map(Some))
    }
}
