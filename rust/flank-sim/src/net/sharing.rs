//! What a plug-in uses to say which parts of its state each client may know.

use std::any::Any;

use flank_core::Key;
use flank_net::{FactKey, PeerId};
use glam::Vec3;
use serde::Serialize;

use super::Target;
use crate::{ActorId, Event, PlayerId};

/// How many kinds of fact one plug-in can have.
pub const FACT_KINDS: u8 = 8;

/// A value that a server tells its clients, reliably and whenever it changes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Fact<'a> {
    /// The plug-in's own number for such facts, below [`FACT_KINDS`]. Those of a lower kind are taken in first.
    pub kind: u8,
    /// What tells it from the others of its kind.
    pub id: u64,
    /// The value. With `None` it has been withdrawn.
    pub bytes: Option<&'a [u8]>,
}

/// Takes one plug-in's facts.
pub struct Publisher<'a> {
    /// The events since the last call, while any client is there.
    pub events: &'a [Event],
    pub(super) first_kind: u8,
    pub(super) post: Post<'a>,
}

type Post<'a> = &'a mut dyn FnMut(FactKey, Option<&[u8]>, Privacy);

pub(super) enum Privacy {
    Public,
    Item,
}

pub(super) fn fact_key(first_kind: u8, kind: u8, id: u64) -> FactKey {
    (first_kind + kind % FACT_KINDS, id)
}

impl Publisher<'_> {
    /// Sets a fact that every client has, or with `None` withdraws it. Only a change costs bandwidth.
    pub fn set(&mut self, kind: u8, id: u64, bytes: Option<&[u8]>) {
        (self.post)(fact_key(self.first_kind, kind, id), bytes, Privacy::Public);
    }

    /// The same, for a value that [`decode`](flank_core::envelope::decode) reads back.
    pub fn write(&mut self, kind: u8, id: u64, value: &impl Serialize) {
        self.set(kind, id, Some(&flank_core::envelope::encode(value)));
    }

    /// Sets or withdraws the fact about an [`Item`]. A client has it only while it may know of that.
    pub fn set_item(&mut self, kind: u8, id: u64, bytes: Option<&[u8]>) {
        (self.post)(fact_key(self.first_kind, kind, id), bytes, Privacy::Item);
    }
}

/// What a server keeps for one plug-in from tick to tick, such as what clients have been told.
#[derive(Default)]
pub struct Memory(Option<Box<dyn Any + Send + Sync>>);

impl Memory {
    /// The value, which is the default at first.
    pub fn get<T: Any + Default + Send + Sync>(&mut self) -> &mut T {
        self.0.take_if(|held| !held.is::<T>());
        let held = self.0.get_or_insert_with(|| Box::new(T::default()));
        held.downcast_mut().expect("it was just given this type")
    }
}

/// A thing in the level that an enemy is told of only while they could notice it.
#[derive(Clone)]
#[non_exhaustive]
pub struct Item {
    pub(super) key: FactKey,
    /// Where it is.
    pub target: Target,
    /// Those who are not hostile to this team always know of it.
    pub team: Option<i32>,
    /// With this, it is known whenever this actor is.
    pub carrier: Option<Key>,
    /// Whether it has just appeared, so that it cannot wait for its turn to be looked for.
    pub is_new: bool,
    /// With this, it is heard from so far away.
    pub earshot: Option<f32>,
}

impl Item {
    /// One of nobody's, whose fact has this kind and id.
    pub fn new(kind: u8, id: u64, target: Target) -> Self {
        Self {
            key: (kind, id),
            target,
            team: None,
            carrier: None,
            is_new: false,
            earshot: None,
        }
    }
}

/// The place that a client has in a game whose plug-in hands out places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayerSeat {
    /// It has none, and may see nothing.
    Outside,
    /// It has one.
    Inside {
        /// With `None` it looks on.
        team: Option<i32>,
        /// Whether play is under way, so that one who is out may not see all.
        is_contested: bool,
    },
}

/// Where a client can look from, beside the eyes of its own actors.
#[derive(Default)]
#[non_exhaustive]
pub struct Viewpoint {
    /// Its actors.
    pub own: Vec<ActorId>,
    /// If it is out of play, the team whose members it may follow.
    pub followed_team: Option<i32>,
    /// Set this if nothing is hidden from it, as in a view from above.
    pub sees_all: bool,
    /// Add the places of cameras that it looks through.
    pub cameras: Vec<Vec3>,
    /// Add the actors through whose eyes it can look.
    pub followed: Vec<ActorId>,
}

/// Someone to whom actors may be shown through walls.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Onlooker<'a> {
    /// Their team.
    pub team: Option<i32>,
    /// The actors that they control.
    pub own: &'a [ActorId],
}

/// Something that a player can [ask](super::Client::ask) of a plug-in.
pub trait Request: Serialize {
    /// The [name](crate::Plugin::NAME) of that plug-in.
    const PLUGIN: &'static str;
}

/// A [`Request`], as it has reached the server. Nothing in it is checked yet.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct ClientRequest<'a> {
    /// Who has sent it.
    pub peer: PeerId,
    /// For whom they say that they ask.
    pub player: PlayerId,
    /// What [`decode`](flank_core::envelope::decode) reads it from.
    pub bytes: &'a [u8],
    /// The server's tuning.
    pub options: &'a super::ServerOptions,
}

impl crate::Kernel {
    /// Whether some plug-in shows an actor to a team through walls, as a radar does.
    pub fn is_revealed(&self, key: &Key, team: i32) -> bool {
        let (team, mut is_shown) = (Some(team), false);
        self.visit_revealed(Onlooker { team, own: &[] }, &mut |shown| {
            is_shown |= shown == key
        });
        is_shown
    }

    pub(super) fn visit_revealed(&self, onlooker: Onlooker, visit: &mut dyn FnMut(&Key)) {
        for revealed in self.plugins.each(|it| it.revealed) {
            revealed(self, onlooker, visit);
        }
    }
}
