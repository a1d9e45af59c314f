//! A player's time in one room: getting in, reading it, and as its owner keeping its plan.

mod handover;
mod rejoin;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::plan::{Card, Cards, Phase, Plan, card_of};
use super::{Settings, keys};
use crate::problem::ensure;
use crate::rooms::{Door, Edit, Request, Room, RoomId, Service, Visibility, entry_bytes};
use crate::{PlayerId, Problem, Reason, text};

/// How long getting a seat may take.
const ENTRY_PATIENCE: Duration = Duration::from_secs(15);
/// How long a roll call waits for answers, and an owner for a handover.
const CALL_PATIENCE: Duration = Duration::from_secs(8);
/// A room is read this often even without news, since names arrive without any.
const REREAD: Duration = Duration::from_secs(1);
/// How soon a write that failed is tried again.
const RETRY: Duration = Duration::from_millis(250);

/// A value of the game's own is given up after this many tries.
const TRIES: u32 = 8;

/// What only the owner has.
#[derive(Default)]
struct Office {
    /// The data that the room should have, beside what follows from the plan.
    data: BTreeMap<String, String>,
    written: BTreeMap<String, String>,
    door: Option<Door>,
    /// When the seats or the phase last changed.
    changed: Duration,
    seen: (usize, Phase),
    /// Until then the room is on its way to a new owner.
    handover: Duration,
    has_handed_over: bool,
    /// Who served a match when this player inherited the room.
    lost_host: Option<PlayerId>,
}

#[derive(Default)]
pub struct Membership {
    /// It is 0 while the room is being made.
    pub id: RoomId,
    /// The number of the request that makes it.
    pub request: u32,
    pub since: Duration,
    pub room: Room,
    pub plan: Plan,
    pub cards: Cards,
    /// This player's own.
    pub card: Card,
    pub has_seat: bool,
    pub next_read: Duration,
    /// Set when a roll call went unanswered or a value was refused, for the lobby to report.
    pub failure: Option<Problem>,
    /// The host whom this player has dialled, and when their plan last had the match.
    pub hosted: Option<(PlayerId, Duration)>,
    /// The round that its host has ended, and until when the plan may still show it.
    pub ended: Option<(u32, Duration)>,
    /// The plan's phase, while this player serves the match.
    pub serving: Option<Phase>,
    /// Those who are still in the match, as far as this player knows.
    pub connected: BTreeSet<PlayerId>,
    /// Those in `room` whom the service no longer has in it.
    absent: BTreeSet<PlayerId>,
    rejoin: Option<rejoin::Rejoin>,
    /// How often in a row a value of the game's own was refused.
    refusals: u32,
    me: PlayerId,
    written_card: Option<Card>,
    next_write: Duration,
    office: Option<Office>,
}

impl Membership {
    pub fn join(
        service: &mut dyn Service,
        id: RoomId,
        card: Card,
        now: Duration,
    ) -> Result<Self, Problem> {
        service.ask(Request::Join(id))?;
        Ok(Self {
            id,
            card,
            since: now,
            next_read: Duration::MAX,
            me: service.me(),
            ..Self::default()
        })
    }

    pub fn create(
        service: &mut dyn Service,
        request: u32,
        plan: Plan,
        card: Card,
        settings: &Settings,
        now: Duration,
    ) -> Result<Self, Problem> {
        service.ask(Request::Create(request, plan.door()))?;
        let data = [
            (keys::GAME, settings.game_key()),
            (keys::VERSION, settings.version_key()),
            (keys::MODE, settings.mode.clone()),
            (keys::TITLE, text::line(&settings.title, text::NAME_BYTES)),
        ];
        let office = Office {
            data: data.map(|(key, value)| (key.into(), value)).into(),
            door: Some(plan.door()),
            changed: now,
            ..Office::default()
        };
        Ok(Self {
            request,
            plan,
            card,
            since: now,
            me: service.me(),
            office: Some(office),
            ..Self::default()
        })
    }

    pub fn is_owner(&self) -> bool {
        self.office.is_some()
    }

    /// Whether this player owns it, and is not handing it over.
    pub fn can_decide(&self, now: Duration) -> bool {
        self.office
            .as_ref()
            .is_some_and(|office| now >= office.handover)
    }

    /// The room's data. The owner has their own changes at once.
    pub fn data(&self) -> &BTreeMap<String, String> {
        self.office
            .as_ref()
            .map_or(&self.room.data, |office| &office.data)
    }

    /// The bytes that are left for one key of the game's own and its value, if the room's data can have `limit`.
    pub fn bytes_left_for(&self, key: &str, limit: usize) -> usize {
        let is_other = |other: &str| other != key && !other.starts_with(keys::PREFIX);
        let others = self.data().iter().filter(|(other, _)| is_other(other));
        let taken: usize = others.map(|(key, value)| entry_bytes(key, value)).sum();
        limit.saturating_sub(taken + keys::MOST_BYTES + self.plan.most_bytes())
    }

    pub fn set_data(&mut self, key: &str, value: &str) {
        match &mut self.office {
            Some(office) if value.is_empty() => _ = office.data.remove(key),
            Some(office) => _ = office.data.insert(key.into(), value.into()),
            None => {}
        }
    }

    pub fn name_of(&self, player: PlayerId) -> String {
        let given = self
            .room
            .members
            .iter()
            .find(|member| member.id == player && !member.name.is_empty());
        text::name(
            given
                .map(|member| &member.name)
                .or_else(|| Some(&card_of(&self.cards, player)?.name))
                .map_or("", String::as_str),
        )
    }

    /// The mean of those who have seats.
    pub fn skill(&self) -> i32 {
        let skills: Vec<_> = self
            .plan
            .seats
            .iter()
            .filter_map(|seat| card_of(&self.cards, seat.leader))
            .map(|card| i64::from(card.skill))
            .collect();
        (skills.iter().sum::<i64>() / skills.len().max(1) as i64) as i32
    }

    /// Fails when the stay is over.
    pub fn update(
        &mut self,
        service: &mut dyn Service,
        settings: &Settings,
        now: Duration,
    ) -> Result<(), Problem> {
        ensure(
            self.has_seat || now < self.since + ENTRY_PATIENCE,
            Reason::Unreachable.because("the lobby did not answer"),
        )?;
        if self.id != 0 && now >= self.next_read {
            self.next_read = now + REREAD;
            self.read(service, settings, now)?;
        }
        if self.room.id == 0 || self.is_rejoining() {
            return Ok(());
        }
        self.update_handover(service, now);
        if self.plan.phase == Phase::Calling
            && (self.card.is_ready || self.plan.is_gathering || self.is_owner())
        {
            self.card.answer = self.plan.round;
        }
        self.cards
            .iter_mut()
            .filter(|(id, card)| *id == self.me && card.as_ref() != Some(&self.card))
            .for_each(|(_, card)| *card = Some(self.card.clone()));
        if self.can_decide(now) {
            self.preside(settings, now);
        }
        if let Some(reason) = self.plan.refusal(self.me) {
            // An owner who turns their own party away leaves the others a plan without it.
            let _ = self.write(service);
            return Err(reason.into());
        }
        self.has_seat |= self.plan.seat(self.me).is_some();
        if now >= self.next_write {
            match self.write(service) {
                Ok(true) => self.next_write = now + service.limits().write_interval,
                Ok(false) => {}
                Err(_) => self.next_write = now + RETRY,
            }
        }
        Ok(())
    }

    fn read(
        &mut self,
        service: &mut dyn Service,
        settings: &Settings,
        now: Duration,
    ) -> Result<(), Problem> {
        let Some(mut room) = service.read(self.id).filter(|room| room.has(self.me)) else {
            return match self.room.id {
                0 => Ok(()),
                _ => self.try_to_rejoin(service, now),
            };
        };
        self.rejoin = None;
        let plan = text::unpack(room.get(keys::PLAN)).filter(Plan::is_sound);
        if room.owner != self.me {
            self.office = None;
        }
        if self.office.is_none() {
            // The plan is written last, so a room without one is not yet set up.
            if room.get(keys::PLAN).is_empty() && room.owner != self.me {
                return Ok(());
            }
            ensure(!room.get(keys::PLAN).is_empty(), Reason::Gone)?;
            if !self.has_seat {
                settings.suit(&room)?;
            }
            self.plan = plan.ok_or(Reason::Version)?;
            if room.owner == self.me {
                self.inherit(&room, now);
            }
        }
        self.keep_absent(&mut room);
        self.cards = room
            .members
            .iter()
            .map(|member| (member.id, text::unpack(&member.card)))
            .collect();
        self.room = room;
        Ok(())
    }

    /// Seats people, starts the roll call of a quick match, and gives up on one that is not answered.
    fn preside(&mut self, settings: &Settings, now: Duration) {
        self.release_absent();
        let (Some(office), plan, cards) = (&mut self.office, &mut self.plan, &self.cards) else {
            return;
        };
        plan.review(cards, &self.card.version);
        if office.seen.0 != plan.seats.len() || office.seen.1 != plan.phase {
            (office.seen, office.changed) = ((plan.seats.len(), plan.phase.clone()), now);
        }
        let waited = now - office.changed;
        match plan.phase {
            Phase::Waiting
                if plan.is_gathering
                    && plan.has_enough()
                    && (plan.seats.len() == plan.size.into()
                        || waited.as_secs_f32() >= settings.fill_seconds) =>
            {
                plan.call_roll();
                (office.seen.1, office.changed) = (Phase::Calling, now);
            }
            Phase::Calling if waited > CALL_PATIENCE && plan.is_gathering => {
                plan.phase = Phase::Waiting;
                for leader in plan.silent(cards).into_iter().map(|seat| seat.leader) {
                    plan.seats.retain(|seat| seat.leader != leader);
                    plan.refuse(leader, Reason::TimedOut);
                }
            }
            Phase::Calling if waited > CALL_PATIENCE => {
                plan.phase = Phase::Waiting;
                self.failure = Some(
                    Reason::NotReady
                        .because("the match did not start, because not everyone answered"),
                );
            }
            _ => {}
        }
    }

    /// Writes whatever differs from what was written, and says whether anything did.
    fn write(&mut self, service: &mut dyn Service) -> Result<bool, Problem> {
        let id = self.id;
        let plan = &self.plan;
        let skill = self.skill();
        let name = self.name_of(self.me);
        let mut edit = |edit| service.ask(Request::Edit(id, edit));
        let is_card_new = self.written_card.as_ref() != Some(&self.card);
        if is_card_new {
            edit(Edit::Card(text::pack(&self.card)))?;
            self.written_card = Some(self.card.clone());
        }
        let Some(office) = &mut self.office else {
            return Ok(is_card_new);
        };
        let flag = |is_set| if is_set { "1" } else { "" }.to_string();
        let title = office
            .data
            .get(keys::TITLE)
            .filter(|title| !title.is_empty())
            .cloned();
        let derived = [
            (
                keys::TITLE,
                title.unwrap_or_else(|| {
                    if plan.is_gathering {
                        "Quick match".into()
                    } else {
                        format!("{name}'s lobby")
                    }
                }),
            ),
            (keys::SKILL, skill.to_string()),
            (keys::TAKEN, plan.seats.len().to_string()),
            (keys::SEATS, plan.size.to_string()),
            (keys::GATHERING, flag(plan.is_gathering)),
            (
                keys::UNLISTED,
                flag(plan.visibility == Visibility::Unlisted),
            ),
            (keys::PLAYING, flag(plan.is_playing())),
            (keys::PLAN, text::pack(plan)),
        ];
        office
            .data
            .extend(derived.map(|(key, value)| (key.into(), value)));
        office.data.retain(|_, value| !value.is_empty());
        let removed = office
            .written
            .keys()
            .filter(|key| !office.data.contains_key(*key))
            .map(|key| (key.clone(), String::new()));
        let changed = office
            .data
            .iter()
            .filter(|(key, value)| office.written.get(*key) != Some(value))
            .map(|(key, value)| (key.clone(), value.clone()));
        let mut changes: Vec<_> = removed.chain(changed).collect();
        let has_written = is_card_new || !changes.is_empty();
        // Searches ask for the game, so they find no room that is half set up. What shrinks makes room for what grows.
        changes.sort_by_key(|(key, value)| {
            let grows = value.len() > office.written.get(key).map_or(0, String::len);
            (key == keys::PLAN, key == keys::GAME, grows)
        });
        for (key, value) in changes {
            let change = Edit::Data(key.clone(), value.clone());
            // A former owner may have left a value that cannot be written again.
            let outcome = change.check().map_or(Ok(()), |()| edit(change));
            if !key.starts_with(keys::PREFIX) {
                self.refusals = if outcome.is_ok() {
                    0
                } else {
                    self.refusals + 1
                };
            }
            match outcome {
                // The plan must not wait for it for ever.
                Err(why) if self.refusals >= TRIES => {
                    self.refusals = 0;
                    self.failure = Some(why.reason.because(format!(
                        "the lobby's value {key:?} was not stored: {}",
                        why.message
                    )));
                }
                outcome => outcome?,
            }
            if value.is_empty() {
                office.written.remove(&key);
            } else {
                office.written.insert(key, value);
            }
        }
        // Those whose seats are held must be able to come back. The plan still turns anyone else away.
        let door = Door {
            is_shut: plan.door().is_shut && self.absent.is_empty(),
            ..plan.door()
        };
        if office.door != Some(door) {
            edit(Edit::Door(door))?;
            office.door = Some(door);
        }
        Ok(has_written)
    }
}
