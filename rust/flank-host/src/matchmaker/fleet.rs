//! The servers that are registered, and the matches that they have.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;

use flank::modes::Ruleset;
use flank_online::quic::JoinCode;

use super::Refusal;
use super::queue::{Entry, Lineup, Venue};
use crate::protocol::{Heartbeat, MOST_MATCHES, MOST_MODES, MatchId, Mode, PlayerId, is_word};

const SERVERS: usize = 1024;
const MATCHES: usize = 50_000;
/// A server that is silent for this long gets no more matches.
const DOUBT: Duration = Duration::from_secs(3);
/// After this it is forgotten, and its players are free. Its results still count.
const SILENCE: Duration = Duration::from_secs(15);
/// How long a server may take to open a match.
const OPENING: Duration = Duration::from_secs(5);

/// One run of a server: its public key, and its [`Heartbeat::run`].
pub type Run = (String, u64);

/// A match that its server has yet to open.
pub struct Offer {
    pub run: Run,
    pub lineup: Lineup,
    pub made: Duration,
}

impl Offer {
    /// Each player, with their team.
    pub fn places(&self) -> impl Iterator<Item = (PlayerId, usize)> {
        self.lineup
            .teams
            .iter()
            .enumerate()
            .flat_map(|(team, entries)| {
                entries
                    .iter()
                    .flat_map(move |entry| entry.members.iter().map(move |member| (*member, team)))
            })
    }
}

/// A match that a server has opened.
#[derive(Clone)]
pub struct Sitting {
    pub id: MatchId,
    pub run: Run,
    pub join_code: String,
    pub level: String,
    pub mode: String,
    pub teams: usize,
    /// When its result is no longer taken.
    pub expires: Duration,
    /// Each player, with their team.
    pub places: Vec<(PlayerId, usize)>,
}

pub enum Engagement<'a> {
    Offered(&'a Entry),
    Seated(&'a Sitting),
}

#[derive(Default)]
pub struct Fleet {
    servers: BTreeMap<Run, (Heartbeat, Duration)>,
    offers: BTreeMap<MatchId, Offer>,
    /// Each with the last time that its server listed it.
    sittings: HashMap<MatchId, (Sitting, Duration)>,
    of_run: HashMap<Run, BTreeSet<MatchId>>,
    of_player: HashMap<PlayerId, MatchId>,
}

fn check(beat: &Heartbeat) -> Result<(), Refusal> {
    let is_sound = |mode: &Mode| {
        is_word(&mode.name)
            && (1..=Ruleset::SEATS as usize).contains(&mode.teams.saturating_mul(mode.team_size))
    };
    let checks = [
        ("run", beat.run < 1 << 53),
        (
            "join_code",
            beat.join_code.len() <= 128 && beat.join_code.parse::<JoinCode>().is_ok(),
        ),
        ("region", is_word(&beat.region)),
        ("level", beat.level.len() <= 255),
        (
            "modes",
            beat.modes.len() <= MOST_MODES && beat.modes.iter().all(is_sound),
        ),
        (
            "matches",
            beat.free.saturating_add(beat.matches.len()) <= MOST_MATCHES as usize,
        ),
    ];
    match checks.iter().find(|(_, holds)| !holds) {
        Some((field, _)) => Err(Refusal::invalid(format!(
            "the heartbeat's `{field}` is malformed or out of range"
        ))),
        None => Ok(()),
    }
}

impl Fleet {
    pub fn hear(&mut self, run: &Run, beat: &Heartbeat, now: Duration) -> Result<(), Refusal> {
        check(beat)?;
        if !self.servers.contains_key(run) {
            if self.servers.len() >= SERVERS {
                return Err(Refusal::full("servers"));
            }
            tracing::info!(
                "a server in {} has registered, with the level {:?}",
                beat.region,
                beat.level
            );
        }
        self.servers.insert(run.clone(), (beat.clone(), now));
        for id in &beat.matches {
            if let Some((_, listed)) = self
                .sittings
                .get_mut(id)
                .filter(|(sitting, _)| sitting.run == *run)
            {
                *listed = now;
            }
        }
        Ok(())
    }

    /// Each mode on offer, with its region.
    pub fn modes(&self) -> impl Iterator<Item = (&Mode, &str)> {
        let open = self.servers.values().filter(|(beat, _)| !beat.is_draining);
        open.flat_map(|(beat, _)| beat.modes.iter().map(|mode| (mode, beat.region.as_str())))
    }

    pub fn venues(&self, now: Duration) -> (Vec<&Run>, Vec<Venue<'_>>) {
        let mut offered = HashMap::<&Run, usize>::new();
        self.offers
            .values()
            .for_each(|offer| *offered.entry(&offer.run).or_default() += 1);
        let mut room = MATCHES.saturating_sub(self.offers.len() + self.sittings.len());
        let open = self
            .servers
            .iter()
            .filter(|(_, (beat, heard))| !beat.is_draining && now <= *heard + DOUBT);
        open.map(|(run, (beat, _))| {
            let free = beat
                .free
                .saturating_sub(offered.get(run).copied().unwrap_or(0))
                .min(room);
            room -= free;
            (
                run,
                Venue {
                    region: &beat.region,
                    modes: &beat.modes,
                    free,
                },
            )
        })
        .unzip()
    }

    pub fn engagement(&self, player: PlayerId) -> Option<Engagement<'_>> {
        let id = self.of_player.get(&player)?;
        let Some(offer) = self.offers.get(id) else {
            return Some(Engagement::Seated(&self.sittings.get(id)?.0));
        };
        let mut entries = offer.lineup.teams.iter().flatten();
        entries
            .find(|entry| entry.members.contains(&player))
            .map(Engagement::Offered)
    }

    pub fn offer(&mut self, id: MatchId, offer: Offer) {
        self.of_player
            .extend(offer.places().map(|(player, _)| (player, id)));
        self.offers.insert(id, offer);
    }

    pub fn offers_to<'a>(&'a self, run: &'a Run) -> impl Iterator<Item = (MatchId, &'a Offer)> {
        self.offers
            .iter()
            .filter(move |(_, offer)| offer.run == *run)
            .map(|(id, offer)| (*id, offer))
    }

    /// Takes back the offer that a player is in. Returns everyone who was in it.
    pub fn withdraw_offer_of(&mut self, player: PlayerId) -> Vec<Entry> {
        self.of_player
            .get(&player)
            .copied()
            .map_or_else(Vec::new, |id| self.withdraw(id))
    }

    fn withdraw(&mut self, id: MatchId) -> Vec<Entry> {
        let offer = self.offers.remove(&id);
        offer
            .iter()
            .flat_map(Offer::places)
            .for_each(|(player, _)| _ = self.of_player.remove(&player));
        offer.map_or_else(Vec::new, |offer| offer.lineup.teams.concat())
    }

    /// Takes back the offers that no server took up. Returns everyone who was in them.
    pub fn withdraw_stale(&mut self, now: Duration) -> Vec<Entry> {
        let stale = self
            .offers
            .iter()
            .filter(|(_, offer)| now > offer.made + OPENING);
        let stale: Vec<_> = stale.map(|(id, _)| *id).collect();
        stale.into_iter().flat_map(|id| self.withdraw(id)).collect()
    }

    pub fn seat(&mut self, sitting: Sitting, now: Duration) {
        self.offers.remove(&sitting.id);
        self.of_player.extend(
            sitting
                .places
                .iter()
                .map(|(player, _)| (*player, sitting.id)),
        );
        self.of_run
            .entry(sitting.run.clone())
            .or_default()
            .insert(sitting.id);
        self.sittings.insert(sitting.id, (sitting, now));
    }

    /// Frees a player from the match that they are seated in.
    pub fn excuse(&mut self, player: PlayerId) {
        self.of_player.remove(&player);
    }

    /// Forgets a match, and frees its players.
    pub fn release(&mut self, id: MatchId) {
        let Some((sitting, _)) = self.sittings.remove(&id) else {
            return;
        };
        if let Some(ids) = self.of_run.get_mut(&sitting.run)
            && ids.remove(&id)
            && ids.is_empty()
        {
            self.of_run.remove(&sitting.run);
        }
        for (player, _) in &sitting.places {
            if self.of_player.get(player) == Some(&id) {
                self.of_player.remove(player);
            }
        }
    }

    /// The matches that a server had, and no longer lists.
    pub fn unlisted(&self, run: &Run, listed: &BTreeSet<MatchId>) -> Vec<MatchId> {
        self.of_run
            .get(run)
            .map_or_else(Vec::new, |ids| ids.difference(listed).copied().collect())
    }

    /// Forgets the silent servers. Returns the matches that are lost with them, or have expired.
    pub fn drop_silent(&mut self, now: Duration) -> Vec<MatchId> {
        self.servers.retain(|_, (_, heard)| now <= *heard + SILENCE);
        let lost = self
            .sittings
            .values()
            .filter(|(sitting, listed)| now > sitting.expires.min(*listed + SILENCE));
        lost.map(|(sitting, _)| sitting.id).collect()
    }
}
