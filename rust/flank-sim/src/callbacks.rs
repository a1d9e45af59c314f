//! Every point at which the kernel calls a plug-in.

use std::any::Any;
use std::ops::Range;

use flank_core::envelope::FileError;
use flank_core::{Key, Refusal};
use flank_world::{Agent, BodyId};
use glam::Vec3;

use crate::net::{
    ClientRequest, Fact, Item, Memory, Onlooker, PeerId, PlayerSeat, Publisher, Target, Viewpoint,
};
use crate::{Act, Actor, ActorId, Bullet, Fixture, Fixtures, Hit, Kernel, Round, Shot, Support};

/// A point in the tick. Within one, Flank's plug-ins run first, and then a game's in the order of their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Before anything else. Intents that are set here act in this tick.
    Start,
    /// After effects, abilities, shots and their damage, and before anything moves.
    AfterShots,
    /// After movers and actors have moved.
    AfterMovement,
    /// After movers have moved, and before actors do.
    AfterMovers,
    /// After the actors' hands have acted: things in the level fly and go off.
    Items,
    /// Conditions wear off, and actors notice what has happened.
    Senses,
    /// Those whom the computer controls fill in their intents for the next tick.
    Decisions,
    /// Those who make way for the actors move, as crowds do.
    AfterDecisions,
    /// Goals and scores. The hooks that are called here run before the next stage.
    Rules,
    /// After every hook.
    End,
}

/// Whether what is being done counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Authority {
    /// It does. This is a server, or a game with no network.
    Server,
    /// It is a guess at what the server will do. Nobody is hurt.
    Predicted,
}

/// A part of each tick.
#[derive(Clone, Copy)]
pub struct TickStep {
    pub(crate) stage: Stage,
    pub(crate) run: fn(&mut Kernel),
    pub(crate) is_predicted: bool,
}

impl TickStep {
    /// One that runs only where the game is decided.
    pub const fn on_server(stage: Stage, run: fn(&mut Kernel)) -> Self {
        Self {
            stage,
            run,
            is_predicted: false,
        }
    }

    /// One that clients run too, in each tick that they predict.
    pub const fn predicted(stage: Stage, run: fn(&mut Kernel)) -> Self {
        Self {
            stage,
            run,
            is_predicted: true,
        }
    }
}

/// The terms of play that a plug-in can put in place of the settings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rules {
    /// Whether an actor's damage hurts actors that are not hostile to it.
    pub friendly_fire: bool,
    /// Whether nobody can be hurt.
    pub is_truce: bool,
    /// The team that defends.
    pub defending_team: i32,
    /// The share of their worth that supplies have.
    pub supply_scale: f32,
    /// Scales the number of enemies whom spawners and directors send.
    pub wave_scale: f32,
    /// Whether spawners go on after their last wave.
    pub has_endless_waves: bool,
    /// What makes a fight easier or harder for one team.
    pub handicap: Handicap,
}

/// Scales on the fight between one team and its enemies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Handicap {
    /// That team.
    pub team: i32,
    /// On how fast its enemies notice it, and react to it.
    pub perception_scale: f32,
    /// On how far their aim strays.
    pub aim_error_scale: f32,
    /// On what their shots, blasts and blows do to it.
    pub taken_damage_scale: f32,
    /// On what its own do to them.
    pub dealt_damage_scale: f32,
}

impl Handicap {
    /// One that changes nothing.
    pub const NONE: Self = Self {
        team: 0,
        perception_scale: 1.0,
        aim_error_scale: 1.0,
        taken_damage_scale: 1.0,
        dealt_damage_scale: 1.0,
    };
}

/// An act that an actor is about to do.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ActRequest {
    /// Who does it.
    pub actor: ActorId,
    /// What they do.
    pub act: Act,
    /// With this, no other actor is chosen for it.
    pub target: Option<ActorId>,
    /// Whether a rule has ordered it. The actor then needs no tuning for it.
    pub is_ordered: bool,
    /// Whether it counts.
    pub authority: Authority,
}

/// Is given the place of something that lies on a floor, and what ties it to that floor.
pub type LyingVisitor<'a> = &'a mut dyn FnMut(&Kernel, &mut Vec3, &mut Option<Support>);

/// Declares each callback once, with `None` as its default.
macro_rules! callbacks {
    ($($(#[$doc:meta])* $name:ident: $kind:ty;)+) => {
        /// The functions of a [`Plugin`](crate::Plugin). Name those that it has, and end with `..Callbacks::NONE`.
        #[derive(Clone, Copy)]
        pub struct Callbacks {
            /// What it does in each tick.
            pub steps: &'static [TickStep],
            /// Whether every client is sent all its state. To tell less, have `publish` instead.
            pub is_shared: bool,
            $($(#[$doc])* pub $name: Option<$kind>,)+
        }

        impl Callbacks {
            /// A plug-in that takes part in nothing.
            pub const NONE: Self = Self { steps: &[], is_shared: false, $($name: None,)+ };
        }
    };
}

callbacks! {
    /// Reacts to these of [`Kernel::events`], on the server. It is given each event once.
    listen: fn(&mut Kernel, Range<usize>);
    /// Reacts to what another plug-in [broadcasts](Kernel::broadcast).
    handle: fn(&mut Kernel, &dyn Any);
    /// Answers what another plug-in [asks](Kernel::ask), by filling it in.
    answer: fn(&Kernel, &mut dyn Any);
    /// Changes the terms of play.
    rules: fn(&Kernel, &mut Rules);

    /// Says whether an act would be accepted, and what it would be done to. `None` leaves it to another plug-in.
    check_act: fn(&Kernel, ActRequest) -> Option<Result<Option<Key>, Refusal>>;
    /// Does an act. `None` leaves it to another plug-in.
    act: fn(&mut Kernel, ActRequest) -> Option<Result<(), Refusal>>;

    /// Takes over a round that needs time to fly, with its direction.
    launch_round: fn(&mut Kernel, &Round, Vec3);
    /// Says how far along a ray, and within a reach, something of its own would stop a bullet.
    bullet_obstacle: fn(&Kernel, &flank_world::Ray, f32) -> Option<f32>;
    /// A bullet has hit the body with this key, so far along its ray.
    bullet_hit_body: fn(&mut Kernel, &Bullet, &Hit, &Key, f32);
    /// A bullet has stopped, so far along its ray.
    bullet_ended: fn(&mut Kernel, &Bullet, f32);

    /// A fixture was set, removed, mounted or freed. It is given the one that had the key before.
    fixture_changed: fn(&mut Kernel, &Key, Option<&Fixture>);
    /// Puts a copy of a fixture back as it was placed, for a level file.
    fixture_as_placed: fn(&Kernel, &Key, &mut Fixture);
    /// Whether the body with this key follows from its state, and so is no part of a level file.
    owns_body: fn(&Kernel, &Key) -> bool;
    /// Visits its things that lie on a floor and are only a point. The kernel carries, pushes and drops them.
    visit_lying: fn(&mut Kernel, LyingVisitor);
    /// Brings its other things to where the bodies under them are.
    carry: fn(&mut Kernel);
    /// Puts each of those things on this body, if the function has a new place for it.
    lift: fn(&mut Kernel, BodyId, &dyn Fn(Vec3) -> Option<Vec3>);
    /// Adds those who will ask for paths, each with its place, so that their meshes are made ahead.
    walkers: fn(&Kernel, &mut Vec<(Agent, Vec3)>);

    /// All state was replaced, as by a load. It is given its own state and the fixtures from before.
    loaded: fn(&mut Kernel, &dyn Any, &Fixtures);
    /// A replay is over, and play goes on from where it was.
    take_over: fn(&mut Kernel);

    /// On the server, after each tick: says what clients may know of its state.
    publish: fn(&Kernel, &mut Memory, &mut Publisher);
    /// On the server: lists its things that a client is told of only while it can see them.
    items: fn(&Kernel, &mut Vec<Item>);
    /// On the server: says what place a client has in the game, if the plug-in hands out places.
    seat: fn(&Kernel, PeerId) -> Option<PlayerSeat>;
    /// On the server: gives the player of each actor that it has made for one.
    controllers: fn(&Kernel, &mut dyn FnMut(ActorId, Option<PeerId>));
    /// On the server: adds the places that a client can look from, beside its actors' eyes.
    viewpoint: fn(&Kernel, &mut Viewpoint);
    /// Visits the actors who are shown through walls.
    revealed: fn(&Kernel, Onlooker, &mut dyn FnMut(&Key));
    /// On the server: something that gives a hidden actor away when it is seen, as the beam of a torch does.
    telltale: fn(&Kernel, &Key, &Actor) -> Option<Target>;
    /// On the server: answers what a client [asks](crate::net::Client::ask) of it.
    request: fn(&mut Kernel, ClientRequest) -> Result<(), FileError>;

    /// The simulation has become a client's, or has stopped being one.
    role_changed: fn(&mut Kernel);
    /// On a client: takes in what `publish` has said.
    receive: fn(&mut Kernel, Fact) -> Result<(), FileError>;
    /// On a client: takes back what it has predicted from this tick on, which is about to run.
    forget_guesses: fn(&mut Kernel);
    /// On a client: another's round has left, and has hit nothing yet.
    told_round: fn(&mut Kernel, &Shot);
}
