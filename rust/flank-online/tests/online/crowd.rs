//! Players of one fake Steam, or of one LAN.

use std::ops::{Index, IndexMut};
use std::time::{Duration, Instant};

use flank_online::lan::{Lan, Reach};
use flank_online::lobby::{Event, Lobby, Settings, State};
use flank_online::steam::Steam;
use flank_online::steam::fake::FakeSteam;
use flank_online::{Problem, Reason};

const FRAME: Duration = Duration::from_millis(25);

pub struct Crowd {
    pub accounts: Vec<FakeSteam>,
    pub lobbies: Vec<Lobby>,
    pub events: Vec<Vec<Event>>,
    pub now: Duration,
    /// On the LAN, time is real.
    start: Option<Instant>,
}

impl Index<usize> for Crowd {
    type Output = Lobby;

    fn index(&self, player: usize) -> &Lobby {
        &self.lobbies[player]
    }
}

impl IndexMut<usize> for Crowd {
    fn index_mut(&mut self, player: usize) -> &mut Lobby {
        &mut self.lobbies[player]
    }
}

impl Crowd {
    pub fn new(seed: u64, count: usize, settings: &Settings) -> Self {
        let steam = FakeSteam::new(seed, "Nobody");
        let accounts: Vec<_> = (0..count)
            .map(|player| steam.add_player(&format!("P{player}")))
            .collect();
        let lobby = |account: &FakeSteam| {
            Lobby::new(
                Steam::new(account.clone()).unwrap().rooms().unwrap(),
                settings.clone(),
                Duration::ZERO,
            )
        };
        Self {
            lobbies: accounts.iter().map(lobby).collect(),
            accounts,
            events: vec![Vec::new(); count],
            now: Duration::ZERO,
            start: None,
        }
    }

    /// Each test has ports of its own.
    pub fn on_lan(port: u16, count: usize, settings: &Settings) -> Self {
        let lobby = |player| {
            let settings = Settings {
                player_name: format!("P{player}"),
                game: format!("test {}", std::process::id()),
                ..settings.clone()
            };
            Lobby::new(
                Lan::new(Reach::Loopback, port).unwrap(),
                settings,
                Duration::ZERO,
            )
        };
        Self {
            accounts: Vec::new(),
            lobbies: (0..count).map(lobby).collect(),
            events: vec![Vec::new(); count],
            now: Duration::ZERO,
            start: Some(Instant::now()),
        }
    }

    pub fn step(&mut self) {
        self.now = self.start.map_or(self.now + FRAME, |start| {
            std::thread::sleep(Duration::from_millis(2));
            start.elapsed()
        });
        for (lobby, events) in self.lobbies.iter_mut().zip(&mut self.events) {
            events.extend(
                lobby
                    .update(self.now)
                    .into_iter()
                    .filter(|event| *event != Event::Changed),
            );
            if let Some(peer) = lobby.peer() {
                peer.borrow_mut().poll(self.now);
            }
        }
    }

    pub fn wait(&mut self, seconds: u64) {
        let end = self.now + Duration::from_secs(seconds);
        while self.now < end {
            self.step();
        }
    }

    #[track_caller]
    pub fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        let end = self.now + Duration::from_secs(if self.start.is_some() { 30 } else { 120 });
        self.step();
        while !holds(self) {
            let states = || {
                self.lobbies
                    .iter()
                    .map(|lobby| (lobby.state(), lobby.view().members.len()))
                    .collect::<Vec<_>>()
            };
            assert!(self.now < end, "it never happened: {:?}", states());
            self.step();
        }
    }

    pub fn code(&self, player: usize) -> String {
        self[player].view().listing.code.clone()
    }

    /// The first hosts, and the others join in turn.
    pub fn gather(&mut self, players: &[usize]) {
        self[players[0]].host().unwrap();
        for (count, &player) in players.iter().enumerate() {
            if count > 0 {
                let code = self.code(players[0]);
                self[player].join(&code).unwrap();
            }
            self.until(|crowd| {
                players[..=count]
                    .iter()
                    .all(|other| crowd[*other].view().members.len() == count + 1)
            });
        }
    }

    /// Everyone gets ready, the first starts, and all connect.
    pub fn play(&mut self, players: &[usize]) {
        players
            .iter()
            .for_each(|player| self[*player].set_ready(true).unwrap());
        self.until(|crowd| {
            crowd[players[0]]
                .view()
                .members
                .iter()
                .all(|member| member.is_ready && (member.is_owner || member.peer == 0))
        });
        self[players[0]].start_match().unwrap();
        self.until(|crowd| players.iter().all(|player| crowd.is_connected(*player)));
    }

    pub fn is_connected(&self, player: usize) -> bool {
        self[player].state() == State::Playing
            && self[player]
                .peer()
                .is_some_and(|peer| peer.borrow().is_connected())
    }

    pub fn names(&self, player: usize) -> Vec<&str> {
        self[player]
            .view()
            .members
            .iter()
            .map(|member| member.name.as_str())
            .collect()
    }

    pub fn chat(&self, player: usize) -> Vec<String> {
        let said = |event: &Event| {
            if let Event::Said(member, line) = event {
                Some(format!("{}: {line}", member.name))
            } else {
                None
            }
        };
        self.events[player].iter().filter_map(said).collect()
    }

    /// Waits for a failure or an ending, and takes the events up to it.
    #[track_caller]
    pub fn problem(&mut self, player: usize) -> Problem {
        let of = |event: &Event| match event {
            Event::Failed(why) | Event::Left(why) | Event::MatchEnded(why) => Some(why.clone()),
            _ => None,
        };
        self.until(|crowd| crowd.events[player].iter().any(|event| of(event).is_some()));
        let place = self.events[player]
            .iter()
            .position(|event| of(event).is_some())
            .unwrap();
        of(&self.events[player].drain(..=place).next_back().unwrap()).unwrap()
    }

    pub fn browse(
        &mut self,
        player: usize,
        filters: flank_online::rooms::Query,
    ) -> Vec<flank_online::lobby::Listing> {
        self.events[player].clear();
        self[player].browse(filters).unwrap();
        self.until(|crowd| {
            crowd.events[player]
                .iter()
                .any(|event| matches!(event, Event::Listed(_)))
        });
        self.events[player]
            .drain(..)
            .find_map(|event| {
                if let Event::Listed(found) = event {
                    Some(found)
                } else {
                    None
                }
            })
            .unwrap()
    }
}

#[track_caller]
pub fn refused<T>(outcome: Result<T, Problem>) -> Reason {
    outcome.err().expect("it was accepted").reason
}
