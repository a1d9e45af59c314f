//! The fake's lobbies. Each client reads its own copy of a room, which trails the servers'.

use std::rc::Rc;
use std::time::Duration;

use super::{FIRST_ROOM, Notice, World, no_connection};
use crate::problem::ensure;
use crate::rate_limit::RateLimit;
use crate::rooms::{
    Distance, Door, Edit, Occupant, Query, Record, Request, Room, RoomEvent, RoomId, Visibility,
    entry_bytes,
};
use crate::steam::LOBBY_DATA_BYTES;
use crate::{PlayerId, Problem, Reason};

/// Valve does not publish its limit on joins, so this one is our guess.
pub type JoinLimit = RateLimit<20, 60>;
/// The client sends a room's data and cards once it has had no new write for this long. The length is our guess.
const BATCH_DELAY: Duration = Duration::from_millis(100);

impl World {
    pub(super) fn ask(&mut self, me: PlayerId, request: Request) -> Result<(), Problem> {
        let outcome = ensure(!self.fails(), no_connection());
        match request {
            Request::Create(number, door) => self.on_servers(me, move |world| {
                let created = outcome.and_then(|()| world.create(me, door));
                world.report(me, RoomEvent::Created(number, created));
            }),
            Request::Search(number, query) => {
                self.player(me).search = number;
                self.on_servers(me, move |world| {
                    if world.player(me).search == number {
                        let found = outcome.map(|()| world.search(me, &query));
                        world.report(me, RoomEvent::Found(number, found));
                    }
                });
            }
            Request::Join(room) => {
                let (now, player) = (self.now, self.player(me));
                player.join_count += 1;
                let outcome = outcome.and(ensure(
                    player.joins.admit(now),
                    Reason::Steam.because("you have joined too many lobbies in a short time"),
                ));
                self.on_servers(me, move |world| {
                    if let Err(why) = outcome.and_then(|()| world.join(me, room)) {
                        world.report(me, RoomEvent::Barred(room, why));
                    }
                });
            }
            Request::Leave(room) => self.leave(me, room),
            Request::Edit(room, edit) => {
                // Steam's call for a member's data returns nothing, so it is the one that cannot fail.
                outcome.or_else(|why| ensure(matches!(edit, Edit::Card(_)), why))?;
                let owner = self
                    .player(me)
                    .rooms
                    .get(&room)
                    .ok_or(Reason::NoLobby)?
                    .owner;
                ensure(
                    owner == me || matches!(edit, Edit::Card(_) | Edit::Say(_)),
                    Reason::NotOwner,
                )?;
                match edit {
                    Edit::Data(..) | Edit::Card(_) => self.batch(me, room, edit),
                    _ => self.on_servers(me, move |world| world.edit(me, room, vec![edit])),
                }
            }
            Request::Invite(room, friend) => {
                outcome?;
                let invited = self
                    .players
                    .iter_mut()
                    .filter(|(id, _)| friend.map_or(**id != me, |friend| friend == **id));
                invited.for_each(|(_, player)| player.invitations.push(room));
            }
        }
        Ok(())
    }

    /// Each write puts off the whole batch. Other calls overtake it, and it is lost if the player leaves first.
    fn batch(&mut self, me: PlayerId, room: RoomId, edit: Edit) {
        let serial = self.next_serial();
        let (edits, latest) = self.player(me).unsent.entry(room).or_default();
        edits.push(edit);
        *latest = serial;
        self.at(self.now + BATCH_DELAY, move |world| {
            let unsent = &mut world.player(me).unsent;
            if unsent
                .get(&room)
                .is_some_and(|(_, latest)| *latest == serial)
                && let Some((edits, _)) = unsent.remove(&room)
            {
                world.on_servers(me, move |world| world.edit(me, room, edits));
            }
        });
    }

    fn report(&mut self, id: PlayerId, room_events: RoomEvent) {
        self.tell(id, Notice::Lobby(room_events));
    }

    pub(super) fn rooms_of(&self, id: PlayerId) -> Vec<RoomId> {
        self.rooms
            .values()
            .filter(|record| record.room.has(id))
            .map(|record| record.room.id)
            .collect()
    }

    /// A player can be in one ordinary room and two unlisted ones.
    fn occupant(&mut self, me: PlayerId, room: RoomId, door: Door) -> Result<Occupant, Problem> {
        let is_unlisted = |door: Door| door.visibility == Visibility::Unlisted;
        let alike = self.rooms.values().filter(|record| {
            record.room.id != room
                && record.room.has(me)
                && is_unlisted(record.door) == is_unlisted(door)
        });
        ensure(
            alike.count() < 1 + usize::from(is_unlisted(door)),
            Reason::NotAllowed.because("you are in too many lobbies"),
        )?;
        ensure(self.player(me).reaches_servers(), no_connection())?;
        Ok(Occupant {
            id: me,
            name: self.player(me).profile.name.clone(),
            card: String::new(),
        })
    }

    fn create(&mut self, me: PlayerId, door: Door) -> Result<RoomId, Problem> {
        // Ids say nothing of a room's age.
        let room = FIRST_ROOM + u64::from(self.next_serial().wrapping_mul(0x9e37_79b1));
        let owner = self.occupant(me, room, door)?;
        self.rooms.insert(room, Record::new(room, door, owner));
        self.spread(room);
        self.report(me, RoomEvent::Entered(room));
        Ok(room)
    }

    fn join(&mut self, me: PlayerId, room: RoomId) -> Result<(), Problem> {
        let newcomer = self.occupant(me, room, self.rooms.get(&room).ok_or(Reason::Gone)?.door)?;
        self.rooms
            .get_mut(&room)
            .ok_or(Reason::Gone)?
            .admit(newcomer)?;
        self.spread(room);
        self.report(me, RoomEvent::Entered(room));
        Ok(())
    }

    fn leave(&mut self, me: PlayerId, room: RoomId) {
        self.player(me).rooms.remove(&room);
        self.player(me).unsent.remove(&room);
        self.player(me).leaves.entry(room).or_default().0 += 1;
        self.on_servers(me, move |world| {
            world.player(me).leaves.entry(room).or_default().1 += 1;
            if let Some(record) = world
                .rooms
                .get_mut(&room)
                .filter(|record| record.room.has(me))
            {
                record.remove(me);
                if record.room.members.is_empty() {
                    world.rooms.remove(&room);
                }
                world.spread(room);
            }
        });
    }

    pub(super) fn lose_rooms(&mut self, me: PlayerId) {
        for room in self.rooms_of(me) {
            self.leave(me, room);
            self.report(me, RoomEvent::Changed(room));
        }
    }

    /// An edit that the servers refuse is dropped, and nobody is told.
    fn edit(&mut self, me: PlayerId, room: RoomId, edits: Vec<Edit>) {
        let mut has_changed = false;
        for edit in edits {
            let Some(record) = self.rooms.get_mut(&room) else {
                return;
            };
            if !fits(&record.room, &edit) || record.edit(me, &edit).is_err() {
                continue;
            }
            let Edit::Say(line) = edit else {
                has_changed = true;
                continue;
            };
            let members: Vec<_> = record.room.members.iter().map(|member| member.id).collect();
            for id in members {
                let said = Notice::Lobby(RoomEvent::Said(room, me, line.clone()));
                self.on_client(id, move |world| world.player(id).inbox.push(said));
            }
        }
        if has_changed {
            self.spread(room);
        }
    }

    /// Sends every member a copy. One that has left the room meanwhile drops it.
    fn spread(&mut self, id: RoomId) {
        let Some(room) = self
            .rooms
            .get(&id)
            .map(|record| Rc::new(record.room.clone()))
        else {
            return;
        };
        for member in room.members.iter().map(|member| member.id) {
            let copy = room.clone();
            let heard = self.player(member).leaves.entry(id).or_default().1;
            self.on_client(member, move |world| {
                let player = world.player(member);
                if player.leaves.entry(id).or_default().0 == heard {
                    player
                        .known_names
                        .extend(copy.members.iter().map(|member| member.id));
                    player.rooms.insert(id, copy);
                }
            });
            self.report(member, RoomEvent::Changed(id));
        }
    }

    fn search(&self, me: PlayerId, query: &Query) -> Vec<Room> {
        let region = |id| {
            self.players
                .get(&id)
                .map_or(0, |player| player.profile.region)
        };
        let gap = |record: &Record| region(me).abs_diff(region(record.room.owner));
        let widest = match query.distance {
            Distance::Close => 0,
            Distance::Near => 1,
            Distance::Far => 3,
            Distance::Worldwide => u32::MAX,
        };
        let mut records: Vec<_> = self
            .rooms
            .values()
            .filter(|record| gap(record) <= widest)
            .collect();
        records.sort_by_key(|record| gap(record));
        let mut rooms = records.into_iter().filter_map(Record::listing).collect();
        query.sift(&mut rooms);
        rooms
    }
}

/// Whether a room's data stays within Steam's limit after an edit.
fn fits(room: &Room, edit: &Edit) -> bool {
    let Edit::Data(key, value) = edit else {
        return true;
    };
    let others = room.data.iter().filter(|(other, _)| *other != key);
    let bytes: usize = others.map(|(key, value)| entry_bytes(key, value)).sum();
    bytes + entry_bytes(key, value) <= LOBBY_DATA_BYTES
}
