//! Every decision of the matchmaker. Times are since 1970, and the caller tells them.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::Context;
use flank_online::text;
use serde_json::{Value, json};

use super::fleet::{Engagement, Fleet, Offer, Sitting};
use super::parties::Parties;
use super::queue::{Entry, Queue};
use super::ratings::{self, Part};
use super::store::{Settlement, Store};
use super::throttle::Throttle;
use super::{Config, Refusal};
use crate::protocol::{Answer, Booking, Heartbeat, MatchId, Place, PlayerId, Report, Ticket};
use crate::secret;
use crate::signed::{self, Message, Signer};

/// An entry leaves the queue when none of its members has asked about it for this long.
const SILENCE: Duration = Duration::from_secs(15);
/// How long past its expiry a match is remembered.
const MEMORY: Duration = Duration::from_secs(7 * 86_400);
const CLEANING: Duration = Duration::from_secs(60);
const LEADERS: u32 = 100;
/// The most in one answer, which keeps that under the size that a server reads.
const BOOKINGS: usize = 32;

type Reply<T = Value> = Result<T, Refusal>;

fn tidy(name: &str) -> Reply<String> {
    Some(text::line(name, text::NAME_BYTES))
        .filter(|name| !name.is_empty())
        .ok_or_else(|| Refusal::invalid("a name needs at least one character that can be shown"))
}

fn open<T: Message>(text: &[u8]) -> Reply<(String, T)> {
    signed::open(text).ok_or_else(|| {
        Refusal::new(
            403,
            "forged",
            format!("that is no {} with a good signature", T::KIND),
        )
    })
}

/// The matchmaker without its HTTP. What it returns as JSON is the body of a route's answer.
pub struct Matchmaker {
    config: Config,
    signer: Signer,
    store: Store,
    players: u32,
    throttle: Throttle<PlayerId>,
    parties: Parties,
    queue: Queue,
    fleet: Fleet,
    last_ticket: u64,
    cleaned: Duration,
}

impl Matchmaker {
    /// Opens or makes the key and the database, and takes up the matches that were running.
    pub fn open(config: &Config, now: Duration) -> anyhow::Result<Self> {
        let restore = || {
            let store = Store::open(&config.database)?;
            let mut fleet = Fleet::default();
            for id in store.running()? {
                store
                    .sitting(id, true)?
                    .into_iter()
                    .for_each(|(sitting, _)| fleet.seat(sitting, now));
            }
            anyhow::Ok((store.count_players()?, store, fleet))
        };
        let (players, store, fleet) =
            restore().with_context(|| format!("cannot use {}", config.database.display()))?;
        Ok(Self {
            config: config.clone(),
            signer: Signer::new(&secret::read_or_make(&config.key_file)?)?,
            store,
            players,
            throttle: Throttle::new(Duration::from_millis(100), 40),
            parties: Parties::default(),
            queue: Queue::default(),
            fleet,
            last_ticket: 0,
            cleaned: now,
        })
    }

    /// Makes a player. Only a hash of their token is kept.
    pub fn register(&mut self, name: &str) -> Reply {
        if self.players >= self.config.max_players {
            return Err(Refusal::full("players"));
        }
        let token = secret::fresh()?;
        let id = self
            .store
            .add_player(secret::hash("token", &token), &tidy(name)?)?;
        self.players += 1;
        Ok(json!({"id": id, "token": token}))
    }

    /// Whose a token is. It counts as one of their requests.
    pub fn identify(&mut self, token: &str, now: Duration) -> Reply<PlayerId> {
        let player = self.store.find_player(secret::hash("token", token))?;
        let player =
            player.ok_or_else(|| Refusal::new(401, "unauthorized", "no player has that token"))?;
        match self.throttle.allows(player, now) {
            true => Ok(player),
            false => Err(Refusal::new(
                429,
                "too-fast",
                "this player has sent too many requests",
            )),
        }
    }

    /// A player's name, trust and ratings.
    pub fn profile(&self, player: PlayerId) -> Reply {
        let (name, trust) = self.store.player(player)?;
        let standings = self.store.standings(player)?.into_iter();
        let ratings: BTreeMap<_, _> = standings
            .map(|(mode, rating, matches)| {
                (
                    mode,
                    json!({"rating": rating.round() as i64, "matches": matches}),
                )
            })
            .collect();
        Ok(json!({"id": player, "name": name, "trust": trust, "ratings": ratings}))
    }

    /// Changes a player's name.
    pub fn rename(&mut self, player: PlayerId, name: &str) -> Reply {
        self.store.rename(player, &tidy(name)?)?;
        self.profile(player)
    }

    /// The best of a mode.
    pub fn leaderboard(&self, mode: &str) -> Reply {
        let leaders = self.store.leaders(mode, LEADERS)?.into_iter();
        let row = |(name, rating, matches): (String, f64, u32)| json!({"name": name, "rating": rating.round() as i64, "matches": matches});
        Ok(json!({"players": leaders.map(row).collect::<Vec<_>>()}))
    }

    /// What the servers offer, and where.
    pub fn modes(&self) -> Value {
        let mut modes = BTreeMap::<_, BTreeSet<_>>::new();
        self.fleet
            .modes()
            .for_each(|(mode, region)| _ = modes.entry(&mode.name).or_default().insert(region));
        let modes = modes
            .iter()
            .map(|(name, regions)| json!({"name": name, "regions": regions}));
        json!({"modes": modes.collect::<Vec<_>>()})
    }

    /// A player's party.
    pub fn party(&mut self, player: PlayerId, now: Duration) -> Reply {
        let (code, members) = self.parties.of(player, now).unzip();
        let names = members
            .unwrap_or_default()
            .iter()
            .map(|member| Ok(self.store.player(*member)?.0));
        Ok(json!({"code": code, "members": names.collect::<Reply<Vec<_>>>()?}))
    }

    /// Makes a party, which the player leads.
    pub fn found_party(&mut self, player: PlayerId, now: Duration) -> Reply {
        self.parties.found(player, now)?;
        self.stop_waiting(player, now);
        self.party(player, now)
    }

    /// Adds a player to a party. Whoever of them was waiting no longer is.
    pub fn join_party(&mut self, player: PlayerId, code: &str, now: Duration) -> Reply {
        if let Some(leader) = self.parties.join(player, code)? {
            self.stop_waiting(player, now);
            self.stop_waiting(leader, now);
        }
        self.party(player, now)
    }

    /// Takes a player out of their party, which stops waiting.
    pub fn leave_party(&mut self, player: PlayerId, now: Duration) -> Reply {
        if self.parties.leave(player) {
            self.stop_waiting(player, now);
        }
        self.party(player, now)
    }

    /// The others of a match that was being opened go back into the queue, and keep their turn.
    fn stop_waiting(&mut self, player: PlayerId, now: Duration) {
        self.fleet
            .withdraw_offer_of(player)
            .into_iter()
            .for_each(|entry| self.queue.add(entry, now));
        self.queue.remove(player);
    }

    /// How a player stands. In a match, that has a new ticket each time.
    pub fn state(&mut self, player: PlayerId, now: Duration) -> Value {
        self.parties.of(player, now);
        let entry = match self.fleet.engagement(player) {
            Some(Engagement::Seated(sitting)) => {
                self.last_ticket = (self.last_ticket + 1).max(now.as_micros() as u64);
                let ticket = self.signer.sign(&Ticket {
                    run: sitting.run.1,
                    match_id: sitting.id,
                    player,
                    issued: self.last_ticket,
                    expires: (now + self.config.ticket_life).as_micros() as u64,
                });
                return json!({"state": "matched", "join_code": sitting.join_code, "ticket": ticket, "mode": sitting.mode, "level": sitting.level});
            }
            Some(Engagement::Offered(entry)) => Some(entry),
            None => self.queue.ask(player, now),
        };
        match entry {
            Some(entry) => {
                json!({"state": "waiting", "seconds": now.saturating_sub(entry.since).as_secs()})
            }
            None => json!({"state": "idle"}),
        }
    }

    fn check_offered(&self, mode: &str, region: &str, party: usize) -> Reply<()> {
        let offers = || {
            self.fleet
                .modes()
                .filter(|(offered, _)| offered.name == mode)
        };
        let here = offers().filter(|(_, offered)| *offered == region);
        match here.map(|(mode, _)| mode.team_size).max() {
            None if offers().next().is_none() => {
                Err(Refusal::new(404, "no-mode", "no server offers that mode"))
            }
            None => Err(Refusal::new(
                404,
                "no-region",
                "no server in that region offers that mode",
            )),
            Some(seats) if seats < party => Err(Refusal::new(
                409,
                "party-too-large",
                format!("the party has {party} members, and a team of that mode has {seats}"),
            )),
            Some(_) => Ok(()),
        }
    }

    /// Queues a player, with the party that they lead. Asking again for the same keeps their turn.
    pub fn enqueue(&mut self, player: PlayerId, mode: &str, region: &str, now: Duration) -> Reply {
        let members = self
            .parties
            .of(player, now)
            .map_or(vec![player], |(_, members)| members.to_vec());
        let is_same = |entry: &Entry| entry.mode == mode && entry.region == region;
        let is_settled = match self.fleet.engagement(player) {
            Some(Engagement::Seated(_)) => true,
            Some(Engagement::Offered(entry)) => is_same(entry),
            None => self.queue.ask(player, now).is_some_and(is_same),
        };
        if is_settled {
            return Ok(self.state(player, now));
        }
        if members[0] != player {
            return Err(Refusal::new(
                403,
                "not-leader",
                "only the party's leader can queue",
            ));
        }
        if members
            .iter()
            .any(|member| matches!(self.fleet.engagement(*member), Some(Engagement::Seated(_))))
        {
            return Err(Refusal::new(
                409,
                "in-match",
                "a member of the party is still in a match",
            ));
        }
        self.check_offered(mode, region, members.len())?;
        if !self.queue.has_room(members.len()) {
            return Err(Refusal::full("players in its queue"));
        }
        let (mut rating, mut trust) = (0.0, i64::MAX);
        for member in &members {
            rating += self.store.rating(*member, mode)?.rating / members.len() as f64;
            trust = trust.min(self.store.player(*member)?.1);
        }
        members
            .iter()
            .for_each(|member| self.stop_waiting(*member, now));
        let entry = Entry {
            members,
            mode: mode.into(),
            region: region.into(),
            rating,
            trust: trust as f64,
            since: now,
        };
        self.queue.add(entry, now);
        Ok(self.state(player, now))
    }

    /// Ends the wait of a player and their party, or gives up their match. What that costs is up to the server's report.
    pub fn dequeue(&mut self, player: PlayerId, now: Duration) -> Reply {
        if let Some(Engagement::Seated(sitting)) = self.fleet.engagement(player) {
            self.store.give_up(sitting.id, player)?;
            self.fleet.excuse(player);
        }
        self.stop_waiting(player, now);
        Ok(self.state(player, now))
    }

    fn release(&mut self, ids: &[MatchId]) -> Reply<()> {
        self.store.release(ids)?;
        ids.iter().for_each(|id| self.fleet.release(*id));
        Ok(())
    }

    /// Takes in a signed [`Heartbeat`], from a caller who has shown the servers' secret.
    pub fn heartbeat(&mut self, text: &[u8], now: Duration) -> Reply<Answer> {
        let (key, beat) = open::<Heartbeat>(text)?;
        let run = (key, beat.run);
        let listed = beat.matches.iter().copied().collect::<BTreeSet<_>>();
        self.fleet.hear(&run, &beat, now)?;
        self.release(&self.fleet.unlisted(&run, &listed))?;
        let opened = self
            .fleet
            .offers_to(&run)
            .filter(|(id, _)| listed.contains(id));
        let sittings: Vec<_> = opened
            .map(|(id, offer)| Sitting {
                id,
                run: run.clone(),
                join_code: beat.join_code.clone(),
                level: beat.level.clone(),
                mode: offer.lineup.mode.name.clone(),
                teams: offer.lineup.mode.teams,
                expires: now + self.config.result_life,
                places: offer.places().collect(),
            })
            .collect();
        // No ticket is given for a match that a restart would forget.
        self.store.add_matches(&sittings)?;
        sittings
            .into_iter()
            .for_each(|sitting| self.fleet.seat(sitting, now));
        let place = |(player, team)| {
            Ok(Place {
                player,
                name: self.store.player(player)?.0,
                team,
            })
        };
        let bookings = self
            .fleet
            .offers_to(&run)
            .take(BOOKINGS)
            .map(|(id, offer)| {
                Ok(Booking {
                    id,
                    mode: offer.lineup.mode.name.clone(),
                    places: offer.places().map(place).collect::<Reply<_>>()?,
                })
            });
        Ok(Answer {
            ticket_key: self.signer.public_key(),
            now: now.as_micros() as u64,
            bookings: bookings.collect::<Reply<_>>()?,
        })
    }

    fn parts(&self, sitting: &Sitting, report: &Report) -> Reply<Vec<Part>> {
        let fits = |ranks: &Vec<usize>| {
            ranks.len() == sitting.teams && ranks.iter().all(|rank| *rank < sitting.teams)
        };
        if !report.ranks.as_ref().is_none_or(fits) {
            return Err(Refusal::invalid(
                "the report's ranks do not fit the teams of the match",
            ));
        }
        let part = |(player, team): &(PlayerId, usize)| {
            let reported = report.players.iter().find(|(other, _)| other == player);
            let (_, attendance) = *reported.ok_or_else(|| {
                Refusal::invalid(format!("the report leaves out player {player}"))
            })?;
            Ok(Part {
                team: *team,
                rating: self.store.rating(*player, &sitting.mode)?,
                attendance,
            })
        };
        sitting.places.iter().map(part).collect()
    }

    /// Takes in a signed [`Report`], likewise. When it returns, the result is on disk.
    pub fn report(&mut self, text: &[u8], now: Duration) -> Reply {
        let (key, report) = open::<Report>(text)?;
        let sitting = match self.store.sitting(report.match_id, false)? {
            None => Err(Refusal::new(404, "no-match", "there is no such match")),
            Some((sitting, _)) if sitting.run.0 != key => {
                Err(Refusal::new(403, "forged", "another server had that match"))
            }
            Some((_, true)) => Err(Refusal::new(
                409,
                "reused",
                "that match has its result already",
            )),
            Some((sitting, _)) if now > sitting.expires => Err(Refusal::new(
                410,
                "expired",
                "the time for that match's result has passed",
            )),
            Some((sitting, _)) => Ok(sitting),
        }?;
        let parts = self.parts(&sitting, &report)?;
        let rated = report
            .ranks
            .as_ref()
            .map_or(vec![None; parts.len()], |ranks| {
                ratings::rate(&parts, ranks)
            });
        let settlements: Vec<_> = sitting
            .places
            .iter()
            .zip(parts.iter().zip(rated))
            .map(|((player, _), (part, rating))| Settlement {
                player: *player,
                trust_change: ratings::trust_change(part.attendance, report.ranks.is_some()),
                rating,
            })
            .collect();
        self.store.settle(&sitting, &settlements)?;
        self.fleet.release(sitting.id);
        Ok(json!({}))
    }

    /// Forgets who has gone silent, and forms matches. Call it every [`ROUND`](super::ROUND).
    pub fn tick(&mut self, now: Duration) -> Reply<()> {
        self.queue.drop_silent(now.saturating_sub(SILENCE));
        self.fleet
            .withdraw_stale(now)
            .into_iter()
            .for_each(|entry| self.queue.add(entry, now));
        let lost = self.fleet.drop_silent(now);
        self.release(&lost)?;
        let (runs, mut venues) = self.fleet.venues(now);
        let lineups = self
            .queue
            .form(&mut venues, self.config.patience, now)
            .into_iter();
        let offers: Vec<_> = lineups
            .map(|lineup| Offer {
                run: runs[lineup.venue].clone(),
                lineup,
                made: now,
            })
            .collect();
        for offer in offers {
            self.fleet.offer(secret::number()?, offer);
        }
        if now >= self.cleaned + CLEANING {
            self.cleaned = now;
            self.parties.drop_silent(now);
            self.store.forget_matches(now.saturating_sub(MEMORY))?;
        }
        Ok(())
    }
}
