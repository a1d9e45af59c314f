//! An RTS match in lockstep, whose peers come and go while links fail.

use std::collections::BTreeMap;
use std::time::Duration;

use flank::lockstep::{Hosting, Notice, Rig, Session, Status, Wish, self_check, state_hash};
use flank::net::Conditions;
use flank::rts::{
    Battle, Cell, Item, Map, Order, OrderKind, Replay, Setup, TICK_RATE, Unit, World,
};

use super::Trial;
use super::invariant::{Invariant, Verdict};
use super::rng::Rng;

const MOST_PEERS: usize = 8;
const STIR: Duration = Duration::from_millis(500);

pub struct War {
    pub rig: Rig<Battle>,
    /// The battle as it began.
    pub first: Battle,
    rng: Rng,
    /// Of the latest ticks, as the first peer to run each had it.
    hashes: BTreeMap<u32, u64>,
    /// The peers that left.
    gone: Vec<usize>,
    returned: Vec<usize>,
    dark_until: Duration,
}

/// `plant` may spoil the match twice a second, with the host's tick.
pub fn play(trial: Trial, mut plant: impl FnMut(&mut War, u64)) -> Verdict {
    let mut war = War::new(trial.seed);
    let verdict = (0..trial.seconds * 2).try_for_each(|_| {
        war.stir()?;
        let tick = war.rig.peers[0].tick();
        plant(&mut war, tick.into());
        war.run(STIR)
    });
    let verdict = verdict.and_then(|()| war.end());
    verdict.map_err(|failure| failure.at(war.rig.peers[0].tick().into()))
}

impl War {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed, 1);
        let first = battle(seed, &mut rng);
        let seats = (0..first.world().players().len() as u8).collect();
        let host = Session::host(
            first.clone(),
            first.content(),
            "Host",
            Hosting::new(seats, seed),
        );
        let mut war = Self {
            rig: Rig::new(host),
            first,
            rng,
            hashes: BTreeMap::new(),
            gone: Vec::new(),
            returned: Vec::new(),
            dark_until: Duration::ZERO,
        };
        war.join(Wish::Play);
        war.rig.run(Duration::from_secs(3), |_, _| {});
        war.rig.peers[0].start();
        war
    }

    fn join(&mut self, wish: Wish) {
        if self.rig.peers.len() < MOST_PEERS {
            let guest = Session::join(self.first.clone(), self.first.content(), "Guest", wish);
            _ = self.rig.add(guest, self.rng.link());
        }
    }

    fn stir(&mut self) -> Verdict {
        for peer in &mut self.rig.peers {
            let order = peer
                .player()
                .and_then(|player| order(peer.game().world(), player, &mut self.rng));
            if let Some(order) = order.filter(|_| self.rng.one_in(3)) {
                _ = peer.submit(order.encode());
            }
        }
        let guest = 1 + self.rng.below(self.rig.links.len());
        let is_there = !self.gone.contains(&guest);
        match self.rng.below(160) {
            0 if self.rig.peers.len() - self.gone.len() < 4 => self.join(Wish::Watch),
            1 if is_there => {
                self.rig.peers[guest].leave();
                self.gone.push(guest);
            }
            // A second return would take the seat from the first.
            2 | 3 if !is_there && !self.returned.contains(&guest) => {
                self.returned.push(guest);
                if let Some(token) = self.rig.peers[guest].token() {
                    self.join(Wish::Return(token));
                }
            }
            4..8 if self.rig.now > self.dark_until + Duration::from_secs(5) => {
                self.dark_until =
                    self.rig.now + Duration::from_secs_f32(self.rng.between(0.1, 5.0));
                self.rig.links[guest - 1][self.rng.below(2)].black_out(self.dark_until);
            }
            8 => self.rig.peers[0].pause(true),
            9..60 => self.rig.peers[0].pause(false),
            60..64 => {
                // It writes the state, reads it into a new game, and steps both.
                let mut copy = self.rig.peers[0].game().clone();
                self_check(&mut copy, [Vec::new(), Vec::new()])
                    .or_else(|(_, what)| Invariant::Saves.broken(what))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn run(&mut self, time: Duration) -> Verdict {
        let mut verdict = Ok(());
        self.rig.run(time, |peer, game| {
            if verdict.is_ok() {
                let tick = game.world().tick();
                let hash = state_hash(game);
                let is_alike = *self.hashes.entry(tick).or_insert(hash) == hash;
                verdict = Invariant::Agreement.check(is_alike, || {
                    format!("peer {peer} differs in its tick {tick}")
                });
            }
            if verdict.is_ok() && peer == 0 {
                verdict = check(game.world(), self.first.world());
            }
        });
        verdict?;
        self.hashes = self
            .hashes
            .split_off(&self.rig.peers[0].tick().saturating_sub(60 * TICK_RATE));
        for (peer, notices) in self.rig.notices.iter_mut().enumerate() {
            for (_, notice) in notices.drain(..) {
                match notice {
                    Notice::Desync(report) => Invariant::Agreement.broken(&report.difference)?,
                    Notice::Closed(why) => Invariant::Connections
                        .check(self.gone.contains(&peer), || format!("peer {peer}: {why}"))?,
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn end(&mut self) -> Verdict {
        for link in self.rig.links.iter_mut().flatten() {
            _ = link.set_conditions(Conditions::PERFECT);
        }
        self.rig.peers[0].pause(true);
        self.run(Duration::from_secs(20))?;
        let host = &self.rig.peers[0];
        for (place, peer) in self.rig.peers.iter().enumerate() {
            let is_alike = peer.status() == Status::Closed
                || state_hash(peer.game()) == state_hash(host.game());
            Invariant::Agreement.check(is_alike, || {
                format!("peer {place} ends at its tick {}", peer.tick())
            })?;
        }
        match Replay::load(&Replay::of(host).save()).and_then(|replay| replay.play(())) {
            Err(error) => Invariant::Replays.broken(error),
            Ok(mut playback) => {
                while playback.step() {}
                let is_alike = playback.parted_at().is_none()
                    && state_hash(playback.game()) == state_hash(host.game());
                Invariant::Replays.check(is_alike, || "its last hash differs".into())
            }
        }
    }
}

/// The sample game, with random cliffs that leave room for every town.
fn battle(seed: u64, rng: &mut Rng) -> Battle {
    loop {
        let mut setup = Setup::skirmish(2 + rng.below(3));
        (setup.seed, setup.rules.supply_limit) = (seed, 20 + rng.below(40) as u32);
        for _ in 0..rng.below(8) {
            let Cell(x, y) = cell(rng);
            setup.map.fill(
                Cell(x, y),
                Cell(x + rng.below(6) as i32, y + rng.below(6) as i32),
                Map::CLIFF,
            );
        }
        if let Ok(battle) = Battle::new(setup) {
            return battle;
        }
    }
}

fn cell(rng: &mut Rng) -> Cell {
    Cell(rng.below(96) as i32, rng.below(96) as i32)
}

fn order(world: &World, player: u8, rng: &mut Rng) -> Option<Order> {
    use OrderKind::*;

    let own = world.units().filter(|unit| unit.owner() == Some(player));
    let one = rng.any(own.clone())?;
    let other = rng.any(world.units())?;
    let place = cell(rng);
    let Cell(x, y) = one.position().cell();
    let kind = match (rng.below(14), rng.any(world.products(one))) {
        (0, _) => Move(place.centre()),
        (1, _) => AttackMove(other.position()),
        (2, _) => Attack(other.id()),
        (3, _) => Patrol(place.centre()),
        (4, _) => rng.pick(&[Stop, Hold, Cancel(0), Rally(place.centre())]),
        (5, _) => Construct(other.id()),
        (6 | 7, _) => Build(
            rng.any(own.clone())?.kind(),
            Cell(x + rng.below(9) as i32 - 4, y + rng.below(9) as i32 - 4),
        ),
        (8..12, Some(Item::Unit(kind))) => Train(kind),
        (8..12, Some(Item::Tech(tech))) => Research(tech),
        _ => Gather(other.id()),
    };
    let others = own.filter(|unit| unit.id() != one.id() && rng.one_in(6));
    let order = Order::new([one].into_iter().chain(others).map(Unit::id), kind);
    Some(if rng.one_in(4) { order.queued() } else { order })
}

fn check(world: &World, first: &World) -> Verdict {
    for unit in world.units() {
        let id = unit.id();
        let cell = unit.position().cell();
        let is_free = world.stats(unit).speed.to_f32() == 0.0 || world.is_open(cell);
        Invariant::OutOfWalls.check(
            is_free && first.setup().map.terrain_at(cell) != Map::CLIFF,
            || format!("{id:?} is at {cell:?}"),
        )?;
    }
    for (number, (player, start)) in world.players().iter().zip(first.players()).enumerate() {
        let is_earned = (0..player.stock.len())
            .all(|at| player.stock[at] <= start.stock[at] + player.gathered[at]);
        Invariant::Stock.check(is_earned, || {
            format!(
                "player {number} has {:?}, and gathered {:?}",
                player.stock, player.gathered
            )
        })?;
    }
    Ok(())
}
