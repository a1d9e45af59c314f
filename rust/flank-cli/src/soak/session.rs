//! A server and its clients, who come and go while links fail and saves are restored.

use std::time::Duration;

use flank::gear::Device;
use flank::kit::{Match, Player, Scenario, checked, tuned};
use flank::modes::{Directive, Seat};
use flank::net::{ClientNotice, Conditions, Farewell, Notice, PeerId, ServerOptions};
use flank::prelude::*;
use flank::replay::Recorder;
use flank::{ActorId, Command, Intent, Key, Pose, SaveLabel, Sim};

use super::director::Director;
use super::invariant::{Invariant, Verdict};
use super::rng::Rng;
use super::watch::Watch;
use super::{Genre, Trial, random_player, replays, walkers};

const MOST_CLIENTS: usize = 3;
/// How long clients have to come to the server's state.
const CALM_SECONDS: u32 = 20;
/// A blackout of this long may end a connection.
const FATAL: Duration = Duration::from_secs(12);
/// How long a restored copy is played beside the original.
const TWIN_TICKS: u32 = 20;

pub struct Session {
    pub game: Match,
    /// The game as it began.
    pub level: Sim,
    pub director: Director,
    rng: Rng,
    hides_unseen: bool,
    watch: Watch,
    progress: walkers::Progress,
    recorder: Recorder,
    save: Option<Vec<u8>>,
    /// The peers that had cause to be dropped.
    excused: Vec<PeerId>,
    /// Until then a link is dark.
    dark_until: Duration,
    ticks: u64,
}

/// `plant` may spoil the session after each tick, whose number it gets, and before the checks.
pub fn play(trial: Trial, mut plant: impl FnMut(&mut Session, u64)) -> Verdict {
    let mut session = Session::new(trial);
    let rate = session.level.settings().tick_rate.per_second();
    let verdict = (0..trial.seconds * rate).try_for_each(|_| {
        session.stir(rate as usize)?;
        session.tick(&mut plant)
    });
    let verdict = verdict.and_then(|()| session.calm(rate, &mut plant));
    let ticks = session.ticks;
    verdict
        .and_then(|()| session.replay())
        .map_err(|failure| failure.at(ticks))
}

impl Session {
    fn new(trial: Trial) -> Self {
        let mut rng = Rng::new(trial.seed, 1);
        let mut scene = Scenario::at_rate(rng.pick(&[20, 30, 30, 60, 60, 60]));
        let mut settings = scene.sim.settings().clone();
        settings.seed = trial.seed as i64;
        scene.apply(Command::Configure(checked(settings)));
        let director = Director::stage(trial.genre, &mut scene, &mut rng);
        let mut game = Match::new(scene);
        let hides_unseen = !trial.seed.is_multiple_of(3);
        let options = tuned(|options: &mut ServerOptions| options.hides_unseen = hides_unseen);
        game.server.set_options(checked(options));
        game.connect(rng.link());
        Self {
            hides_unseen,
            level: game.scene.sim.clone(),
            recorder: Recorder::start(&mut game.scene.sim, SaveLabel::default()),
            game,
            director,
            rng,
            watch: Watch::default(),
            progress: walkers::Progress::default(),
            save: None,
            excused: Vec::new(),
            dark_until: Duration::ZERO,
            ticks: 0,
        }
    }

    /// What comes from outside before a tick.
    fn stir(&mut self, rate: usize) -> Verdict {
        for Player { client, scene, .. } in &mut self.game.players {
            for id in client.own_actors() {
                let mut intent = *scene[id].intent();
                let eye = scene[id].figure().eye();
                random_player::fidget(&mut intent, &mut self.rng, |rng| {
                    Some(rng.any(scene.sim.actors())?.2.figure().eye() - eye)
                });
                *scene.intent(id) = intent;
            }
        }
        if self.rng.one_in(rate / 2)
            && let Some(command) = self.director.meddle(&self.game.scene.sim, &mut self.rng)
        {
            self.ask(command);
        }
        if self.rng.one_in(rate)
            && let Some(command) = walkers::send_messenger(&self.game.scene.sim, &mut self.rng)
        {
            self.ask(command);
        }
        if self.rng.one_in(rate) {
            self.seat_everyone();
        }
        if self.rng.one_in(rate * 4) {
            self.disrupt()?;
        }
        Ok(())
    }

    /// A refusal is as good an answer as any.
    fn ask(&mut self, command: Command) {
        _ = self.game.scene.sim.apply(command);
    }

    fn disrupt(&mut self) -> Verdict {
        let now = self.game.now();
        let count = self.game.players.len();
        let player = &mut self.game.players[self.rng.below(count)];
        match self.rng.below(10) {
            0 | 1 if count < MOST_CLIENTS => _ = self.game.connect(self.rng.link()),
            2 if count > 1 => {
                self.excused.push(player.peer);
                player.client.close();
            }
            3 | 4 if now > self.dark_until + FATAL => {
                let is_fatal = self.rng.one_in(6);
                let dark = Duration::from_secs_f32(self.rng.between(0.1, 3.0));
                self.dark_until = now + if is_fatal { FATAL } else { dark };
                self.excused.extend(is_fatal.then_some(player.peer));
                let ways = self.rng.pick(&[[true, true], [true, false], [false, true]]);
                for (link, is_dark) in [&mut player.up, &mut player.down].into_iter().zip(ways) {
                    if is_dark {
                        link.black_out(self.dark_until);
                    }
                }
            }
            5 => player.set_conditions(self.rng.link()),
            6 | 7 => return self.check_save(),
            8 if self.rng.one_in(2) => {
                if let Some(Err(error)) = self
                    .save
                    .as_ref()
                    .map(|save| self.game.scene.sim.load(save))
                {
                    return Invariant::Saves.broken(error);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Gives each client an actor or a seat, which a restored save may have taken away.
    fn seat_everyone(&mut self) {
        for peer in self.game.server.peers().collect::<Vec<_>>() {
            if self.director.genre == Genre::Shooter {
                self.ask(
                    Directive::Join(peer.into(), format!("Player {peer}"), Some(peer), Seat::Any)
                        .into(),
                );
                continue;
            }
            if self.game.scene.sim.actor_id(&key_of(peer)).is_none() {
                let tuning = self.director.player(&mut self.rng);
                let at = self.director.yard.spot(&mut self.rng);
                self.ask(Command::Spawn(key_of(peer), checked(tuning), Pose::at(at)));
            }
            if let Some(id) = self.game.scene.sim.actor_id(&key_of(peer)) {
                _ = self.game.server.set_controller(id, Some(peer));
            }
        }
    }

    fn tick(&mut self, plant: &mut impl FnMut(&mut Self, u64)) -> Verdict {
        self.watch.note(&self.game.scene.sim);
        self.game.step(1);
        self.ticks += 1;
        plant(self, self.ticks);
        let scene = &mut self.game.scene;
        self.recorder.add(&mut scene.sim);
        self.watch
            .check(&scene.sim, &scene.events, &self.director.yard)?;
        self.progress.check(&scene.sim, &scene.events)?;
        scene.events.clear();
        self.check_connections()
    }

    fn check_connections(&mut self) -> Verdict {
        let mut gone = Vec::new();
        for notice in std::mem::take(&mut self.game.notices) {
            match notice {
                Notice::Left(peer, why) | Notice::Refused(peer, why) => gone.push((peer, why)),
                Notice::Unsent(what) => Invariant::Connections.broken(what)?,
                _ => {}
            }
        }
        for player in &mut self.game.players {
            player.scene.events.clear();
            for notice in player.notices.drain(..) {
                if let ClientNotice::Ended(why) = notice
                    && why != Farewell::Closed
                {
                    gone.push((player.peer, why));
                }
            }
        }
        for (peer, why) in gone {
            let is_excused = self.excused.contains(&peer)
                && matches!(why, Farewell::Closed | Farewell::TimedOut);
            Invariant::Connections.check(is_excused, || format!("peer {peer}: {why}"))?;
            self.game.server.disconnect(peer, why);
            self.game.players.retain(|player| player.peer != peer);
            if self.game.players.is_empty() {
                self.game.connect(self.rng.link());
            }
            self.ask(Directive::Leave(peer.into()).into());
            self.ask(Command::Despawn(key_of(peer)));
        }
        Ok(())
    }

    fn check_save(&mut self) -> Verdict {
        let mut original = self.game.scene.sim.clone();
        let mut copy = self.level.clone();
        let save = self.save.insert(original.save());
        copy.load(save)
            .or_else(|error| Invariant::Saves.broken(error))?;
        (0..=TWIN_TICKS).try_for_each(|tick| {
            let is_alike = copy.state_hash() == original.state_hash();
            Invariant::Saves.check(is_alike, || format!("they differ after {tick} ticks"))?;
            _ = (copy.step(), original.step());
            Ok(())
        })
    }

    /// Hands come off the controls and links mend, until each client has had the server's state.
    fn calm(&mut self, rate: u32, plant: &mut impl FnMut(&mut Self, u64)) -> Verdict {
        while self.game.now() < self.dark_until + Duration::from_secs(1) {
            self.tick(plant)?;
        }
        let mut agreed = Vec::new();
        let mut complaint = None;
        for tick in 0..CALM_SECONDS * rate {
            for player in &mut self.game.players {
                player.set_conditions(Conditions::PERFECT);
                for id in player.client.own_actors() {
                    *player.scene.intent(id) = Intent::default();
                }
            }
            self.tick(plant)?;
            if tick < rate * 2 || tick % 8 != 0 {
                continue;
            }
            complaint = None;
            for player in &self.game.players {
                match self
                    .disagreement(player)
                    .filter(|_| !agreed.contains(&player.peer))
                {
                    Some(what) => complaint = Some(format!("peer {}: {what}", player.peer)),
                    None => agreed.push(player.peer),
                }
            }
            if complaint.is_none() {
                break;
            }
        }
        complaint.map_or(Ok(()), |what| Invariant::Agreement.broken(what))
    }

    fn disagreement(&self, player: &Player) -> Option<String> {
        let server = &self.game.scene.sim;
        let own: Vec<&Key> = server
            .actors()
            .filter(|(id, ..)| self.game.server.controller(*id) == Some(player.peer))
            .map(|(_, key, _)| key)
            .collect();
        let client = &player.scene.sim;
        let team = own
            .first()
            .and_then(|key| server.actor(server.actor_id(key)?));
        let team = team.map(|actor| actor.definition().team);
        // The rest may be out of its sight.
        let is_due = |device: &Device| {
            !self.hides_unseen
                || Some(device.team()) == team
                || client.devices().any(|known| known.id() == device.id())
        };
        let has_weapon =
            |id| !self.hides_unseen || client.dropped_weapons().iter().any(|known| known.id == id);
        let [here, there] = [client, server].map(|sim| summary(sim, &own, is_due, has_weapon));
        let (here, there) = here
            .into_iter()
            .zip(there)
            .find(|(here, there)| here != there)?;
        Some(format!("it has {here}, and the server has {there}"))
    }

    fn replay(mut self) -> Verdict {
        let sim = &mut self.game.scene.sim;
        let file = self.recorder.finish(sim).save();
        replays::check(&file, &self.level, sim.state_hash())
    }
}

fn key_of(peer: PeerId) -> Key {
    format!("player{peer}").into()
}

/// What a client who controls these actors must know as the server does.
fn summary(
    sim: &Sim,
    own: &[&Key],
    is_due: impl Fn(&Device) -> bool,
    has_weapon: impl Fn(u64) -> bool,
) -> [String; 6] {
    let actor = |id: ActorId| {
        let actor = sim.actor(id)?;
        let rounds: Vec<_> = actor
            .weapons()
            .iter()
            .map(|weapon| (weapon.name(), weapon.ammo()))
            .collect();
        // One who rides a lift is predicted ahead of the server.
        let place = actor
            .mount()
            .is_none()
            .then(|| (actor.position().with_y(0.0) * 2.0).round() / 2.0);
        Some((place, actor.health().round(), actor.stance(), rounds))
    };
    let own: Vec<_> = own
        .iter()
        .map(|key| sim.actor_id(key).and_then(actor))
        .collect();
    let keys: Vec<_> = sim.actors().map(|(_, key, _)| key).collect();
    let mut devices: Vec<_> = sim
        .devices()
        .filter(|device| is_due(device))
        .map(Device::id)
        .collect();
    let dropped = sim
        .dropped_weapons()
        .iter()
        .filter(|weapon| has_weapon(weapon.id));
    devices.sort_unstable();
    let scores = sim.contest().map(|contest| {
        let points: Vec<_> = contest
            .players
            .iter()
            .map(|player| (player.id, player.points))
            .collect();
        (contest.phase, contest.round, &contest.teams, points)
    });
    [
        format!("the actors {keys:?}"),
        format!("its own actors as {own:?}"),
        format!("the gadgets {devices:?}"),
        format!(
            "the soft wall as {:?}",
            sim.panel(&"panel".into()).map(|panel| panel.1)
        ),
        format!("{} dropped weapons", dropped.count()),
        format!("the match as {scores:?}"),
    ]
}
