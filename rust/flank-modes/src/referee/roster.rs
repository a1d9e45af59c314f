//! Who sits where: joining, leaving, and the bots that fill the gaps.

use flank_core::teams::Load;
use flank_core::{Invalid, Refusal};
use flank_sim::net::PeerId;
use flank_sim::{Command, CommandError, PlayerId};

use super::{Kernel, Referee};
use crate::{
    MatchEventKind, MatchState, Objective, Phase, Player, PlayerKind, Seat, Skill, refusal,
};

const CALLSIGNS: [&str; 16] = [
    "Alder", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Juniper", "Larch", "Maple", "Oak", "Pine",
    "Rowan", "Spruce", "Teak", "Willow", "Yew",
];

/// One line of at most 64 bytes.
fn tidy(name: &str) -> String {
    let mut name: String = name
        .trim()
        .chars()
        .filter(|letter| !letter.is_control())
        .take(64)
        .collect();
    name.truncate(name.floor_char_boundary(64));
    if name.is_empty() {
        "Player".into()
    } else {
        name
    }
}

impl Referee {
    fn members(&self, team: i32) -> impl Iterator<Item = &Player> {
        self.game
            .players
            .iter()
            .filter(move |player| player.is_seated() && player.team == Some(team))
    }

    /// A bot gives up its seat to a person.
    fn find_seat(&self, seat: Seat, kind: PlayerKind) -> Result<Option<i32>, CommandError> {
        let (teams, seats) = self.rules.seating();
        let taken = |team: i32| {
            self.members(team)
                .filter(|member| kind == PlayerKind::Bot || member.kind == PlayerKind::Human)
                .count()
        };
        let team = match seat {
            Seat::Spectator => return Ok(None),
            Seat::Team(team) => {
                flank_core::limits::range("team", team, 0..=teams as i32 - 1).map(|()| team)?
            }
            Seat::Any | Seat::AnyOrSpectator => {
                // Of two teams with as many people, the one with fewer bots counts as the weaker.
                let load = |team| Load {
                    players: taken(team),
                    skill: self.members(team).count() as i64,
                };
                let mut loads: Vec<_> = (0..teams as i32).map(load).collect();
                match flank_core::teams::deal(&[Load::ONE], &mut loads, seats as usize) {
                    Some(chosen) => chosen[0] as i32,
                    None if seat == Seat::AnyOrSpectator => return Ok(None),
                    None => return Err(refusal::FULL.into()),
                }
            }
        };
        if taken(team) < seats as usize {
            Ok(Some(team))
        } else {
            Err(refusal::FULL.into())
        }
    }

    /// Makes room in the list, by forgetting one who has left.
    fn make_room(&mut self) -> Result<(), Refusal> {
        // The rest is kept for waves and the hostage.
        if self.game.players.len() >= MatchState::ROOM - 32 {
            let place = self
                .game
                .players
                .iter()
                .position(|player| player.has_left)
                .ok_or(refusal::FULL)?;
            self.game.players.remove(place);
        }
        Ok(())
    }

    pub(super) fn join(
        &mut self,
        sim: &mut Kernel,
        id: PlayerId,
        name: &str,
        peer: Option<PeerId>,
        seat: Seat,
    ) -> Result<(), CommandError> {
        if id <= 0 {
            return Err(Invalid::new("the id of a player", id, "above 0").into());
        }
        let known = self.game.player(id).cloned();
        if known.as_ref().is_some_and(|player| !player.has_left) {
            return Err(refusal::REPEATED_ID.into());
        }
        let former = known
            .as_ref()
            .and_then(|player| player.team)
            .filter(|_| matches!(seat, Seat::Any | Seat::AnyOrSpectator));
        let team = former
            .and_then(|team| self.find_seat(Seat::Team(team), PlayerKind::Human).ok())
            .map_or_else(|| self.find_seat(seat, PlayerKind::Human), Ok)?;
        if known.is_none() {
            self.make_room()?;
            self.game.players.push(Player {
                id,
                ..Player::default()
            });
        }
        for player in self
            .game
            .players
            .iter_mut()
            .filter(|player| player.id == id)
        {
            (player.name, player.peer, player.has_left, player.team) =
                (tidy(name), peer, false, None);
        }
        self.take_seat(sim, id, team, known.is_some());
        self.game
            .player(id)
            .inspect(|player| sim.raise(MatchEventKind::Joined.of(player)));
        self.wake(sim);
        Ok(())
    }

    pub(super) fn rename(&mut self, id: PlayerId, name: &str) -> Option<()> {
        let place = self.place_of(id)?;
        self.game.players[place].name = tidy(name);
        Some(())
    }

    pub(super) fn add_bot(
        &mut self,
        sim: &mut Kernel,
        seat: Seat,
        skill: Skill,
    ) -> Result<(), CommandError> {
        let team = self
            .find_seat(seat, PlayerKind::Bot)?
            .ok_or_else(|| Invalid::new("the seat of a bot", "a spectator's", "in a team"))?;
        self.make_room()?;
        let id = self.recruit(PlayerKind::Bot, skill);
        self.take_seat(sim, id, Some(team), false);
        self.wake(sim);
        Ok(())
    }

    /// Adds a player whom the match drives, in no team yet.
    pub(super) fn recruit(&mut self, kind: PlayerKind, skill: Skill) -> PlayerId {
        let id = -i64::from(self.number());
        let is_free = |name: &&str| self.game.players.iter().all(|player| player.name != *name);
        let name = match kind {
            PlayerKind::Invader => "Invader".into(),
            PlayerKind::Hostage => "Hostage".into(),
            _ => CALLSIGNS
                .into_iter()
                .find(is_free)
                .map_or_else(|| format!("Bot {}", -id), String::from),
        };
        self.game.players.push(Player {
            id,
            name,
            kind,
            skill,
            ..Player::default()
        });
        id
    }

    /// The first player starts the warm-up.
    pub(super) fn wake(&mut self, sim: &mut Kernel) {
        if self.game.phase == Phase::Waiting {
            self.enter(sim, Phase::WarmUp, Some(self.rules.warm_up_seconds));
        }
    }

    /// What is left to someone of this round: the lives that they have lost, and when they are next in play.
    fn prospects(&self, sim: &Kernel, player: &Player) -> (u32, Option<u64>) {
        let is_alive = super::body_of(sim, player).is_some_and(|(_, actor)| actor.is_alive());
        (
            player.spent,
            if is_alive {
                Some(sim.tick)
            } else {
                player.respawn
            },
        )
    }

    /// One who takes a bot's seat gets what was left to it. One who comes back waits as the dead do, so that leaving is no way to heal.
    fn take_seat(&mut self, sim: &mut Kernel, id: PlayerId, team: Option<i32>, is_back: bool) {
        let Some((team, player)) = team.zip(self.game.player(id)) else {
            return;
        };
        let bot = self.bot_to_replace(team, player.spent);
        let inherited = bot.map(|bot| self.prospects(sim, bot));
        if let Some(bot) = bot.map(|bot| bot.id) {
            self.remove(sim, bot);
        }
        let Some(place) = self.place_of(id) else {
            return;
        };
        let rules = &self.rules;
        let phase = self.game.phase;
        let is_late =
            rules.lives > 0 && phase == Phase::Play && rules.objective != Objective::Waves;
        let (spent, respawn) = inherited.unwrap_or(if is_late {
            (rules.lives, None)
        } else {
            (0, Some(sim.tick))
        });
        let player = &mut self.game.players[place];
        player.team = Some(team);
        player.spent = player.spent.max(spent);
        let wait = if is_back && phase == Phase::Play {
            rules.respawn_seconds
        } else {
            0.0
        };
        let may_spawn = matches!(phase, Phase::Setup | Phase::Play)
            && (rules.lives == 0 || player.spent < rules.lives);
        player.respawn = respawn
            .filter(|_| may_spawn)
            .map(|due| due.max(sim.clock().after(wait)));
    }

    /// The bot that leaves a full team for someone who has spent so many lives.
    fn bot_to_replace(&self, team: i32, spent: u32) -> Option<&Player> {
        if self.members(team).count() < self.rules.seating().1 as usize {
            return None;
        }
        let is_out = |spent| {
            self.rules.lives > 0 && spent >= self.rules.lives && self.game.phase == Phase::Play
        };
        // One who is out takes no life from the team. A bot too many goes at the next round.
        self.members(team)
            .filter(|member| member.kind == PlayerKind::Bot)
            .filter(|bot| is_out(bot.spent) || !is_out(spent))
            .min_by_key(|bot| (is_out(bot.spent), bot.points))
    }

    pub(super) fn despawn(&mut self, sim: &mut Kernel, place: usize) {
        let player = &mut self.game.players[place];
        (player.respawn, player.streak, player.wants_out) = (None, 0, false);
        player
            .key
            .take()
            .map(|key| sim.enact(Command::Despawn(key)));
        self.bots.retain(|bot_state| bot_state.player != player.id);
    }

    pub(super) fn remove(&mut self, sim: &mut Kernel, id: PlayerId) -> Option<Player> {
        let place = self.place_of(id)?;
        self.despawn(sim, place);
        Some(self.game.players.remove(place))
    }

    /// Takes a player's actor away, and has a bot go on in their seat.
    fn vacate(&mut self, sim: &mut Kernel, place: usize) -> Option<()> {
        let (spent, respawn) = self.prospects(sim, &self.game.players[place]);
        self.despawn(sim, place);
        let team = self.game.players[place].team.filter(|team| {
            self.rules.fills_with_bots
                && self.members(*team).count() <= self.rules.seating().1 as usize
                && matches!(self.game.phase, Phase::Setup | Phase::Play | Phase::Break)
                && self.game.players.len() < MatchState::ROOM - 16
        })?;
        self.recruit(PlayerKind::Bot, self.rules.bot_skill);
        let bot = self.game.players.last_mut()?;
        (bot.team, bot.spent, bot.respawn) = (Some(team), spent, respawn);
        Some(())
    }

    pub(super) fn leave(&mut self, sim: &mut Kernel, id: PlayerId) -> Option<()> {
        let place = self.place_of(id)?;
        let player = Some(&self.game.players[place]).filter(|player| {
            !player.has_left && (player.is_seated() || player.kind == PlayerKind::Human)
        })?;
        sim.raise(MatchEventKind::Left.of(player));
        if player.kind == PlayerKind::Bot
            || matches!(self.game.phase, Phase::Waiting | Phase::WarmUp)
        {
            return self.remove(sim, id).map(drop);
        }
        self.vacate(sim, place);
        (
            self.game.players[place].has_left,
            self.game.players[place].peer,
        ) = (true, None);
        Some(())
    }

    pub(super) fn change_seat(
        &mut self,
        sim: &mut Kernel,
        place: usize,
        seat: Seat,
    ) -> Result<(), CommandError> {
        let player = &self.game.players[place];
        let (id, old) = (player.id, player.team);
        if self.rules.lives > 0
            && self.game.phase == Phase::Play
            && super::body_of(sim, player).is_some_and(|(_, actor)| actor.is_alive())
        {
            return Err(refusal::BUSY.into());
        }
        if old.is_some_and(|old| [Seat::Any, Seat::AnyOrSpectator, Seat::Team(old)].contains(&seat))
        {
            return Ok(());
        }
        let team = self.find_seat(seat, PlayerKind::Human)?;
        self.vacate(sim, place);
        self.game.players[place].team = None;
        self.take_seat(sim, id, team, true);
        Ok(())
    }

    pub(super) fn fill_seats(&mut self, sim: &mut Kernel) {
        let (teams, seats) = self.rules.seating();
        while let Some(spare) = self.game.players.iter().rfind(|player| {
            player.kind == PlayerKind::Bot
                && player
                    .team
                    .is_some_and(|team| self.members(team).count() > seats as usize)
        }) {
            self.remove(sim, spare.id);
        }
        if !self.rules.fills_with_bots {
            return;
        }
        for team in 0..teams as i32 {
            while self.members(team).count() < seats as usize && self.make_room().is_ok() {
                self.recruit(PlayerKind::Bot, self.rules.bot_skill);
                self.game
                    .players
                    .last_mut()
                    .into_iter()
                    .for_each(|bot| bot.team = Some(team));
            }
        }
    }

    /// Takes out the waves and the hostage.
    pub(super) fn dismiss_extras(&mut self, sim: &mut Kernel) {
        while let Some(extra) = self
            .game
            .players
            .iter()
            .find(|player| matches!(player.kind, PlayerKind::Invader | PlayerKind::Hostage))
        {
            self.remove(sim, extra.id);
        }
    }
}
