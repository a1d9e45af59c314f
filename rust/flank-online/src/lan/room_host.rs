//! A room on the machine of the player who made it. The others reach it over QUIC.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Reach;
use super::discovery::Responder;
use crate::peer::{Change, Mode, Peer};
use crate::quic::{self, Identity, JoinCode};
use crate::rooms::{Door, Edit, MOST_MEMBERS, Occupant, Record, Room, RoomEvent};
use crate::{PlayerId, Problem, Reason, text};

/// A guest who makes more edits than this in a second is sent away.
const EDITS_PER_SECOND: u32 = 500;
/// The least time between two copies of the room.
const PACE: Duration = Duration::from_millis(30);

/// From the host to a guest. A guest sends [`Edit`]s.
#[derive(Serialize, Deserialize)]
pub enum Update {
    /// The room, and where its guests are.
    Room(Room, Vec<(PlayerId, IpAddr)>),
    Said(PlayerId, String),
}

pub struct RoomHost {
    pub record: Record,
    pub code: JoinCode,
    pub peer: Peer,
    responder: Responder,
    /// Each peer's player, and their edits in this second.
    guests: BTreeMap<i32, (PlayerId, u32)>,
    second: u64,
    is_changed: bool,
    next_copy: Duration,
}

impl RoomHost {
    pub fn open(
        reach: Reach,
        discovery_port: u16,
        door: Door,
        owner: PlayerId,
    ) -> Result<Self, Problem> {
        let responder = Responder::start(reach, discovery_port)?;
        let (peer, code) = quic::listen(
            (reach.address(), 0).into(),
            &Identity::random()?,
            MOST_MEMBERS,
        )?;
        let record = Record::new(
            code.fingerprint.player(),
            door,
            Occupant {
                id: owner,
                ..Occupant::default()
            },
        );
        Ok(Self {
            record,
            code,
            peer,
            responder,
            guests: BTreeMap::new(),
            second: 0,
            is_changed: true,
            next_copy: Duration::ZERO,
        })
    }

    pub fn edit(
        &mut self,
        player: PlayerId,
        edit: Edit,
        room_events: &mut Vec<RoomEvent>,
    ) -> Result<(), Problem> {
        self.record.edit(player, &edit)?;
        if let Edit::Say(line) = edit {
            let line = text::line(&line, text::CHAT_BYTES);
            self.tell_all(&Update::Said(player, line.clone()));
            room_events.push(RoomEvent::Said(self.record.room.id, player, line));
        } else {
            self.is_changed = true;
        }
        Ok(())
    }

    fn tell_all(&mut self, update: &Update) {
        // The limits on keys and values keep a room far below the longest packet.
        let _ = self.peer.send(0, 0, Mode::Reliable, &text::encode(update));
    }

    pub fn update(&mut self, now: Duration, room_events: &mut Vec<RoomEvent>) {
        if std::mem::replace(&mut self.second, now.as_secs()) != now.as_secs() {
            self.guests.values_mut().for_each(|(_, edits)| *edits = 0);
        }
        for change in self.peer.poll(now) {
            self.is_changed = true;
            match change {
                Change::Connected(peer) => self.admit(peer),
                Change::Disconnected(peer) => self
                    .guests
                    .remove(&peer)
                    .into_iter()
                    .for_each(|(player, _)| self.record.remove(player)),
            }
        }
        while let Some(packet) = self.peer.inbox().pop_front() {
            let Some((player, edits)) = self.guests.get_mut(&packet.from) else {
                continue;
            };
            *edits += 1;
            let player = *player;
            let is_calm = *edits <= EDITS_PER_SECOND;
            match text::decode(&packet.bytes).filter(|_| is_calm) {
                // As on Steam, an edit by someone who has just lost the room is ignored.
                Some(edit) => _ = self.edit(player, edit, room_events),
                None => {
                    _ = self
                        .peer
                        .disconnect(packet.from, Reason::Rubbish.into(), false)
                }
            }
        }
        if self.is_changed && now >= self.next_copy {
            (self.is_changed, self.next_copy) = (false, now + PACE);
            self.tell_all(&Update::Room(self.record.room.clone(), self.addresses()));
            self.responder.show(self.code, self.record.listing());
            room_events.push(RoomEvent::Changed(self.record.room.id));
        }
    }

    /// Where the guests on other machines are.
    pub fn addresses(&self) -> Vec<(PlayerId, IpAddr)> {
        self.peer
            .others()
            .filter_map(|(_, player, address)| {
                Some((player, address.filter(|ip| !ip.is_loopback())?))
            })
            .collect()
    }

    fn admit(&mut self, peer: i32) {
        let Some((_, id, _)) = self.peer.others().find(|(other, ..)| *other == peer) else {
            return;
        };
        match self.record.admit(Occupant {
            id,
            ..Occupant::default()
        }) {
            Ok(()) => _ = self.guests.insert(peer, (id, 0)),
            Err(why) => _ = self.peer.disconnect(peer, why, true),
        }
    }
}
