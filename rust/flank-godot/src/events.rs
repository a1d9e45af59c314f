//! The objects that signals carry. They hold nodes by id, so a node that was freed reads as null.

use flank::{Damage, Invalid, Key, Zone};
use godot::prelude::*;

use crate::convert::{Property, ToSim};
use crate::nodes::{FlankActor, FlankWeapon};

/// A node that may be gone.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Handle(Option<InstanceId>);

impl<T: GodotClass> Property<Option<Gd<T>>> for Handle {
    fn show(&self) -> Option<Gd<T>> {
        self.get()
    }

    fn read(_: &str, node: Option<Gd<T>>) -> Result<Self, Invalid> {
        Ok(Self::of(node.as_ref()))
    }
}

impl Handle {
    pub fn of<T: GodotClass>(node: Option<&Gd<T>>) -> Self {
        Self(node.map(Gd::instance_id_unchecked))
    }

    pub fn id(self) -> Option<InstanceId> {
        self.0
    }

    pub fn get<T: GodotClass>(self) -> Option<Gd<T>> {
        Gd::try_from_instance_id(self.0?).ok()
    }
}

/// Damage to an actor.
///
/// [signal FlankActor.damaged] and [signal FlankActor.died] carry one. To deal damage with a source,
/// a zone or a type, make one and pass it to [method FlankActor.apply_hit]. Its `type` says what
/// kind it is: `bullet`, `effect`, `generic`, or a word of your own.
#[derive(GodotClass)]
#[class(init)]
pub struct FlankDamage {
    /// Health to take, before armor. In a signal, what got through the armor.
    #[var]
    pub amount: f32,
    /// Armor that it ignores.
    #[var]
    pub armor_piercing: f32,
    /// The actor who dealt it, if any.
    #[var(get, set)]
    source: PhantomVar<Option<Gd<FlankActor>>>,
    pub dealer: Handle,
    /// Where on the body it landed, such as [constant FlankHitbox.ZONE_HEAD]. The amount is not scaled by it.
    #[var]
    #[init(val = 1)]
    pub zone: i64,
    #[var(rename = type)]
    #[init(val = "generic".into())]
    pub kind: StringName,
    /// Where in the world it landed.
    #[var]
    pub position: Vector3,
    /// Which way it was going.
    #[var]
    pub direction: Vector3,
    /// Whether it killed.
    #[var(no_set)]
    pub lethal: bool,
}

#[godot_api]
impl FlankDamage {
    #[func]
    fn get_source(&self) -> Option<Gd<FlankActor>> {
        self.dealer.get()
    }

    #[func]
    fn set_source(&mut self, source: Option<Gd<FlankActor>>) {
        self.dealer = Handle::of(source.as_ref());
    }
}

impl FlankDamage {
    pub fn of(damage: &Damage, dealer: Handle, lethal: bool) -> Gd<Self> {
        Gd::from_object(Self {
            amount: damage.amount,
            armor_piercing: damage.piercing,
            source: PhantomVar::default(),
            dealer,
            zone: damage.zone.show(),
            kind: damage.kind.show(),
            position: damage.position.show(),
            direction: damage.direction.show(),
            lethal,
        })
    }

    pub fn build(&self, source: Option<Key>) -> Result<Damage, Invalid> {
        let mut damage = Damage::new(self.amount);
        (damage.piercing, damage.source, damage.kind) =
            (self.armor_piercing, source, self.kind.sim());
        (damage.position, damage.direction) = (self.position.sim(), self.direction.sim());
        damage.zone = Zone::read("zone", self.zone)?;
        Ok(damage)
    }
}

/// Declares an event that scripts only read. `nodes` are held by [`Handle`].
macro_rules! event {
    (
        $(#[$($doc:tt)*])*
        $class:ident { $($(#[$($field_doc:tt)*])* $field:ident: $ty:ty,)* }
        nodes { $($(#[$($node_doc:tt)*])* $node:ident: $node_ty:ty,)* }
    ) => {
        pastey::paste! {
            $(#[$($doc)*])*
            #[derive(GodotClass)]
            #[class(init)]
            pub struct $class {
                $($(#[$($field_doc)*])* #[var(no_set)] $field: $ty,)*
                $($(#[$($node_doc)*])* #[var(get, no_set)] $node: PhantomVar<Option<Gd<$node_ty>>>, [<$node _handle>]: Handle,)*
            }

            #[godot_api]
            impl $class {
                $(
                    #[func]
                    fn [<get_ $node>](&self) -> Option<Gd<$node_ty>> {
                        self.[<$node _handle>].get()
                    }
                )*
            }

            impl $class {
                pub fn of(($($field,)*): ($($ty,)*), ($($node,)*): ($(event!(@handle $node),)*)) -> Gd<Self> {
                    Gd::from_object(Self { $($field,)* $($node: PhantomVar::default(), [<$node _handle>]: $node,)* })
                }
            }
        }
    };
    (@handle $node:ident) => { Handle };
}

event! {
    /// Where a bullet met an actor or the level.
    ///
    /// A collider, or a node above it, whose script has a method `_on_flank_hit(hit: FlankHit)` has
    /// that method called for each bullet, and counts as a prop.
    FlankHit {
        /// The point.
        position: Vector3,
        /// Of the surface, toward the bullet.
        normal: Vector3,
        /// Which way the bullet was going.
        direction: Vector3,
        /// The zone of the actor, such as [constant FlankHitbox.ZONE_HEAD]. It is -1 for the level.
        zone: i64,
        /// What the level is made of there. It is empty for an actor.
        surface: StringName,
        /// What the actor or the [FlankProp] took. For the rest of the level, what the bullet would have done to a chest.
        damage: f32,
        /// Whether it killed an actor or broke a prop.
        lethal: bool,
    }
    nodes {
        /// The node that was hit: a body, a CSG root, a [GridMap] or an actor.
        collider: Node3D,
        /// The actor that was hit, or null for the level.
        actor: FlankActor,
        /// The actor who fired.
        shooter: FlankActor,
    }
}

event! {
    /// One round from a weapon, however many pellets it has.
    FlankShot {
        /// The shooter's eye, which shots are traced from. Start effects at the muzzle instead.
        origin: Vector3,
        /// With recoil and spread.
        direction: Vector3,
        /// Every impact. A bullet that pierces has several.
        hits: Array<Gd<FlankHit>>,
        /// For each pellet, where it stopped or ran out of range.
        ends: PackedVector3Array,
        /// Whether the secondary mode fired it.
        secondary: bool,
    }
    nodes {
        /// The weapon that fired.
        weapon: FlankWeapon,
    }
}

event! {
    /// Something that a weapon did, other than fire.
    FlankWeaponEvent {
        /// The rounds in its magazine after that tick.
        ammo: i64,
    }
    nodes {
        /// The weapon.
        weapon: FlankWeapon,
    }
}

event! {
    /// Feet meeting the floor: a footstep, a jump or a landing.
    FlankStep {
        /// Where.
        position: Vector3,
        /// What the floor is made of.
        surface: StringName,
        /// In metres a second: along the ground, or of the fall for a landing.
        speed: f32,
    }
    nodes {
        /// Whose feet.
        actor: FlankActor,
    }
}

event! {
    /// A sound that matters to the game.
    FlankNoise {
        /// Where it was made.
        position: Vector3,
        /// How far it carries, in metres.
        radius: f32,
    }
    nodes {
        /// The actor who made it, if any.
        source: FlankActor,
    }
}

event! {
    /// A place in cover, from [method FlankCover.find_best] or [signal FlankCover.anchor_changed].
    FlankCoverSpot {
        /// Where to stand.
        position: Vector3,
    }
    nodes {
        /// The anchor. It is null for an actor who has left cover.
        anchor: crate::nodes::FlankCoverAnchor,
    }
}

event! {
    /// A change of an actor's stance, or of where its sights are.
    FlankStateChange {
        /// The new state: one of the constants of the component that signalled.
        state: i64,
    }
    nodes {
        /// Whose state.
        actor: FlankActor,
    }
}

event! {
    /// The start of an actor's new life.
    FlankRespawn {
        /// Where its feet are.
        position: Vector3,
    }
    nodes {
        /// Who respawned.
        actor: FlankActor,
    }
}

event! {
    /// A use of one of a game's own abilities.
    FlankActivation {
        /// The ability's [member FlankAbility.ability_name].
        ability_name: StringName,
    }
    nodes {
        /// Who used it.
        actor: FlankActor,
    }
}

event! {
    /// A [FlankMover] reaching one of its ends.
    FlankArrival {
        /// Whether it is the far end.
        is_far_end: bool,
    }
    nodes {
        /// The mover.
        mover: crate::nodes::FlankMover,
    }
}

event! {
    /// Something to show or to play, from [method FlankContext.cue]. It arrives once.
    FlankCue {
        /// What it is.
        cue_name: StringName,
        /// Where the actor's feet were.
        position: Vector3,
        /// The detail that came with it, or null.
        value: Variant,
    }
    nodes {
        /// The actor that it is about, if any.
        actor: FlankActor,
    }
}

event! {
    /// A change that a client has asked for, and that only its server can make.
    FlankRefusedChange {
        /// What it was to: `gear`, `combat`, `stealth`, `mission`, `mover` or `prop`.
        action: StringName,
        /// Why not: `not-authority`.
        reason: StringName,
    }
    nodes {
        /// The node that was called.
        node: Node,
    }
}

event! {
    /// Something that happened to a player of a [FlankNetwork].
    FlankPeerEvent {
        /// The player's multiplayer peer. A host is 1.
        peer_id: i64,
        /// On the server, what tells the player from all others, and is the same when they come back on another connection.
        /// It is their [member FlankMatchPlayer.id] in a match. A host is 1. It is 0 on a client, and for one who was refused.
        player_id: i64,
        /// The name that they gave. It is their own text: show it in a [Label], and never as markup.
        player_name: GString,
        /// A word for why. A connection ends as `closed`, `timed-out`, `mismatch`, `full`, `kicked`,
        /// `rubbish`, `flood` or `unreachable`. A player is flagged for `aim`, `origin` or `foreign-actor`.
        reason: StringName,
        /// The reason in a sentence, such as what differs between the two games.
        message: GString,
    }
    nodes {
        /// The first actor that they control, if any.
        actor: FlankActor,
    }
}

event! {
    /// How a connection of a [FlankNetwork] is doing. Rates are those of the last second.
    FlankNetworkStats {
        /// Seconds there and back.
        round_trip: f32,
        /// The share of incoming datagrams that was lost lately.
        loss: f32,
        /// Without the transport's headers.
        bytes_sent_per_second: f32,
        /// Without the transport's headers.
        bytes_received_per_second: f32,
        /// On a client, how often the server's state was not the predicted one. Being hurt counts.
        corrections: i64,
        /// On a client, the ticks that it has run again.
        replayed_ticks: i64,
        /// On a client, the seconds by which the others are drawn behind its own actor. The server rewinds a shot by this.
        rewind: f32,
    }
    nodes {}
}

event! {
    /// Something that happened in stealth or tactics. Each signal says which members it fills in.
    FlankIncident {
        /// The name of the disguise or the verb.
        label: StringName,
        /// Where it happened.
        position: Vector3,
        /// A team, a count or a task.
        number: i64,
        /// Whether it went as meant.
        succeeded: bool,
    }
    nodes {
        /// Whom it happened to, or who did it.
        actor: FlankActor,
        /// The other party, or null.
        other: Node3D,
    }
}
