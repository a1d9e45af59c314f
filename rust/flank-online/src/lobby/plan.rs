//! What members tell the owner, in cards, and what the owner makes of them, in a plan.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Settings, teams};
use crate::rooms::{Door, MOST_MEMBERS, Visibility};
use crate::{PlayerId, Reason};

/// The most refusals that a plan remembers.
const MOST_REFUSED: usize = 48;

/// What a member says of themselves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub version: String,
    pub name: String,
    /// Their rating, or the mean of the party that they lead.
    pub skill: i32,
    pub is_ready: bool,
    /// The team that they would like.
    pub team: Option<u8>,
    /// Those whom they need seats for.
    pub followers: Vec<PlayerId>,
    /// Whether they come for a seat that their leader got.
    pub is_following: bool,
    /// In a party's own lobby, whether they are in another.
    pub is_away: bool,
    /// Whether they have read a plan that names them as the next owner.
    pub is_heir: bool,
    /// The latest roll call that they answered.
    pub answer: u32,
    /// Their id in the match, or 0.
    pub peer: i32,
    pub data: BTreeMap<String, String>,
}

/// Each member in the order that they came, with their card once it can be read.
pub type Cards = Vec<(PlayerId, Option<Card>)>;

pub fn card_of(cards: &Cards, player: PlayerId) -> Option<&Card> {
    cards.iter().find(|(id, _)| *id == player)?.1.as_ref()
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Seat {
    pub player: PlayerId,
    /// The leader of their party, or themselves.
    pub leader: PlayerId,
    pub team: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    #[default]
    Waiting,
    /// Everyone has to answer before the match starts. Whoever has answered looks for no other lobby, so nobody ends up in two matches.
    Calling,
    /// With the host, and what else the service needs to reach them.
    Playing(PlayerId, Vec<u8>),
}

/// Where a party's leader wants the party.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Destination {
    #[default]
    None,
    Searching,
    /// The code of the lobby that has seats for it.
    Follow(String),
}

/// What the owner has decided. Whoever inherits the lobby goes on from it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub visibility: Visibility,
    pub size: u8,
    pub least: u8,
    pub teams: u8,
    pub allows_late_join: bool,
    /// Whether quick match fills it, and starts it without being asked.
    pub is_gathering: bool,
    pub seats: Vec<Seat>,
    pub refused: Vec<(PlayerId, Reason)>,
    pub phase: Phase,
    /// The number of the latest roll call.
    pub round: u32,
    #[serde(rename = "errand")]
    pub destination: Destination,
    /// The member whom the lobby is being handed to.
    pub heir: Option<PlayerId>,
}

impl Plan {
    pub fn new(settings: &Settings, is_gathering: bool) -> Self {
        Self {
            visibility: if is_gathering {
                Visibility::Unlisted
            } else {
                settings.visibility
            },
            size: settings.max_players as u8,
            least: settings.min_players.min(settings.max_players) as u8,
            teams: settings.team_count as u8,
            allows_late_join: settings.allows_late_join,
            is_gathering,
            ..Self::default()
        }
    }

    /// Whether a plan from another machine can be worked with.
    pub fn is_sound(&self) -> bool {
        (1..=MOST_MEMBERS).contains(&self.size.into())
            && self.teams > 0
            && self.seats.len() <= self.size.into()
            && self.seats.iter().all(|seat| seat.team < self.teams)
    }

    pub fn is_playing(&self) -> bool {
        matches!(self.phase, Phase::Playing(..))
    }

    pub fn host(&self) -> Option<PlayerId> {
        match self.phase {
            Phase::Playing(host, _) => Some(host),
            _ => None,
        }
    }

    /// The most bytes that it can come to as text, with Steam's ids.
    pub fn most_bytes(&self) -> usize {
        let player = u64::MAX >> 1;
        let seat = Seat {
            player,
            leader: player,
            team: 63,
        };
        let largest = Self {
            seats: vec![seat; self.size.into()],
            refused: vec![(player, Reason::Kicked); MOST_REFUSED],
            phase: Phase::Playing(player, vec![0; 19]),
            round: u32::MAX,
            destination: Destination::Follow("X".repeat(80)),
            heir: Some(player),
            ..Self::default()
        };
        crate::text::pack(&largest).len()
    }

    pub fn seat(&self, player: PlayerId) -> Option<&Seat> {
        self.seats.iter().find(|seat| seat.player == player)
    }

    pub fn refusal(&self, player: PlayerId) -> Option<Reason> {
        self.refused
            .iter()
            .find(|(id, _)| *id == player)
            .map(|(_, reason)| *reason)
    }

    pub fn door(&self) -> Door {
        let is_shut =
            self.destination != Destination::None || (self.is_playing() && !self.allows_late_join);
        Door {
            visibility: self.visibility,
            limit: self.size.into(),
            is_shut,
        }
    }

    pub fn team_size(&self) -> usize {
        self.size.div_ceil(self.teams.max(1)).into()
    }

    pub fn refuse(&mut self, player: PlayerId, reason: Reason) {
        self.seats.retain(|seat| seat.player != player);
        self.refused.push((player, reason));
        let excess = self.refused.len().saturating_sub(MOST_REFUSED);
        self.refused.drain(..excess);
    }

    /// Frees the seats of those who have gone, seats those who have come, and grants wishes for teams.
    pub fn review(&mut self, cards: &Cards, version: &str) {
        let is_here = |player| cards.iter().any(|(id, _)| *id == player);
        let is_promised = |seat: &Seat| {
            card_of(cards, seat.leader).is_some_and(|card| card.followers.contains(&seat.player))
        };
        let is_gathering = self.is_gathering;
        let before = self.seats.len();
        self.seats.retain(|seat| {
            is_promised(seat)
                || (is_here(seat.player) && (seat.leader == seat.player || !is_gathering))
        });
        self.refused
            .retain(|(player, reason)| *reason == Reason::Kicked || is_here(*player));
        if self.phase == Phase::Calling {
            if self.seats.len() == before {
                return;
            }
            self.phase = Phase::Waiting;
        }
        if is_gathering && self.seats.len() != before {
            self.seats =
                teams::deal(self, self.seats.clone(), cards).unwrap_or_else(|| self.seats.clone());
        }
        for (player, card) in cards
            .iter()
            .filter_map(|(id, card)| Some((*id, card.as_ref()?)))
        {
            if self.seat(player).is_none()
                && self.refusal(player).is_none()
                && let Err(reason) = self.admit(player, card, cards, version)
            {
                self.refuse(player, reason);
            }
            if let Some(team) = card
                .team
                .filter(|_| self.phase == Phase::Waiting && !is_gathering)
            {
                self.move_to(player, team);
            }
        }
    }

    fn admit(
        &mut self,
        leader: PlayerId,
        card: &Card,
        cards: &Cards,
        version: &str,
    ) -> Result<(), Reason> {
        if self.seats.len() + card.followers.len() >= self.size.into() {
            return Err(Reason::Full);
        }
        let mut party = vec![leader];
        for follower in &card.followers {
            if self.seat(*follower).is_some() || party.contains(follower) {
                return Err(Reason::Busy);
            }
            party.push(*follower);
        }
        match () {
            () if card.version != version => return Err(Reason::Version),
            () if party
                .iter()
                .any(|player| self.refusal(*player) == Some(Reason::Kicked)) =>
            {
                return Err(Reason::Kicked);
            }
            () if self.door().is_shut
                || (party.len() > 1 && self.visibility != Visibility::Unlisted) =>
            {
                return Err(Reason::NotAllowed);
            }
            () if card.is_following => {
                return Err(Reason::Full);
            }
            () => {}
        }
        let newcomers = party
            .into_iter()
            .map(|player| Seat {
                player,
                leader,
                team: 0,
            })
            .collect();
        self.seats = teams::add(self, newcomers, cards).ok_or(Reason::Full)?;
        Ok(())
    }

    pub fn has_room_on(&self, team: u8) -> bool {
        team < self.teams
            && self.seats.iter().filter(|seat| seat.team == team).count() < self.team_size()
    }

    fn move_to(&mut self, player: PlayerId, team: u8) {
        if self.has_room_on(team) {
            self.seats
                .iter_mut()
                .filter(|seat| seat.player == player)
                .for_each(|seat| seat.team = team);
        }
    }

    /// Whether there are enough players, and where there are teams, someone to play against.
    pub fn has_enough(&self) -> bool {
        let has_rivals = self.teams == 1
            || self.least == 1
            || self
                .seats
                .iter()
                .any(|seat| seat.team != self.seats[0].team);
        self.seats.len() >= self.least.into() && (has_rivals || !self.is_gathering)
    }

    pub fn call_roll(&mut self) {
        (self.phase, self.round) = (Phase::Calling, self.round.wrapping_add(1).max(1));
    }

    /// The seats that have not answered the roll call.
    pub fn silent(&self, cards: &Cards) -> Vec<Seat> {
        self.seats
            .iter()
            .filter(|seat| card_of(cards, seat.player).is_none_or(|card| card.answer != self.round))
            .copied()
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_plan_fits_a_steam_lobby_with_our_other_keys() {
        let plan = Plan {
            size: MOST_MEMBERS as u8,
            ..Plan::default()
        };
        let bytes = plan.most_bytes() + crate::lobby::keys::MOST_BYTES;
        assert!(bytes < crate::steam::LOBBY_DATA_BYTES, "{bytes}");
    }
}
